//! Joins the items of `grammars/dot.pest` into statements, and makes the drawing from those.

use std::ops::Range;
use std::rc::Rc;

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;
use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Attributes;
use super::text::Id;
use super::text::{self, RULE};
use crate::base::{Code, Diagnostic, Excerpt, Limit, Span};
use crate::models::drawing::{Direction, Drawing, Heads, Kind, Node, NodeId};
use crate::notations::Context;
use crate::notations::errors::{syntax, unsupported};

#[derive(pest_derive::Parser)]
#[grammar = "../grammars/dot.pest"]
struct Syntax;

/// Where things are written, for the editor. Ranges are in the excerpt's text.
#[derive(Default)]
pub struct Layout {
    pub statements: Vec<Statement>,
    /// For each node of the drawing, its first mention, and its attributes.
    pub nodes: Vec<(Id, Attributes)>,
    /// The defaults for nodes at the end of the graph, and its closing brace.
    pub defaults: Attributes,
    pub end: usize,
}

/// `a`, `a, b [shape=box]` or `a -> {b c} -> d [label=go]`.
#[derive(Default)]
pub struct Statement {
    /// With its semicolon.
    pub range: Range<usize>,
    /// The nodes between its arrows, and where they are written.
    pub ends: Vec<(Vec<NodeId>, Range<usize>)>,
    pub attributes: Attributes,
    /// Its lists of attributes, brackets included.
    pub lists: Range<usize>,
    /// Each edge from its tail to its head, and its arrow in the drawing unless it is invisible.
    pub edges: Vec<([NodeId; 2], Option<usize>)>,
    /// Whether it stands in a subgraph.
    pub is_nested: bool,
}

/// The graph or a subgraph, while it is being read.
#[derive(Default)]
struct Scope {
    name: Option<Rc<str>>,
    start: usize,
    /// For nodes and for edges.
    defaults: [Attributes; 2],
    members: Vec<NodeId>,
    /// The cluster that it is or lies in.
    cluster: Option<NodeId>,
    statement: Statement,
    /// The `->` or the comma that waits for a node.
    joint: Option<Rule>,
}

struct Reader<'a, 'c> {
    excerpt: &'a Excerpt,
    context: &'a mut Context<'c>,
    drawing: Drawing,
    layout: Layout,
    ids: FxHashMap<Rc<str>, NodeId>,
    /// The members of each subgraph that has a name, and its node if it is a cluster.
    subgraphs: FxHashMap<Rc<str>, (Vec<NodeId>, Option<NodeId>)>,
    /// In a `strict` graph, the arrow between each two nodes.
    strict: Option<FxHashMap<[NodeId; 2], usize>>,
    /// How many nodes the lists and subgraphs have stood for.
    work: usize,
    scope: Scope,
    outer: Vec<Scope>,
}

pub fn is_directed(text: &str) -> bool {
    // Most blocks are turned away without parsing.
    let may_be = text.trim_start().starts_with(['d', 'D', 's', 'S', '/', '#', '@', '\u{feff}']);
    let header = may_be.then(|| Syntax::parse(Rule::beginning, text).ok()).flatten();
    header.is_some_and(|pairs| pairs.flatten().any(|pair| pair.as_rule() == Rule::directed))
}

pub fn read(excerpt: &Excerpt, context: &mut Context) -> Result<(Drawing, Layout), Diagnostic> {
    let text = excerpt.text();
    context.limits.check(Limit::Cells, text.len(), excerpt.span(0..0))?;
    let items = Syntax::parse(Rule::file, text).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let word = text[at..].split_whitespace().next().unwrap_or("");
        let message = match word.to_lowercase().trim_end_matches('{') {
            "digraph" | "graph" | "strict" => "only one graph can be read from a block or a file",
            _ => "DOT does not allow this here",
        };
        syntax(message, excerpt.span(at..text.ceil_char_boundary(at + 1)))
            .help("a name with a blank or a sign in it needs double quotes")
    })?;
    let (drawing, layout, ids, subgraphs, strict, work, scope, outer) = Default::default();
    let mut reader =
        Reader { excerpt, context, drawing, layout, ids, subgraphs, strict, work, scope, outer };
    for item in items.filter(|item| item.as_rule() != Rule::EOI) {
        if reader.layout.end > 0 && item.as_rule() != Rule::semicolon {
            return Err(unsupported(
                "this stands after the end of the graph",
                excerpt.span(range(&item)),
            ));
        }
        reader.item(item)?;
    }
    if reader.layout.end == 0 {
        let brace = reader.scope.start;
        return Err(syntax("this is never closed by a `}`", excerpt.span(brace..brace + 1)));
    }
    Ok(reader.finish())
}

impl Reader<'_, '_> {
    fn item(&mut self, item: Pair<Rule>) -> Result<(), Diagnostic> {
        let (rule, at) = (item.as_rule(), range(&item));
        let span = self.excerpt.span(at.clone());
        let statement = &mut self.scope.statement;
        let is_open = !statement.ends.is_empty() && self.scope.joint.is_none();
        match rule {
            Rule::header => {
                if item.clone().into_inner().any(|part| part.as_rule() == Rule::undirected) {
                    return Err(unsupported("the lines of a `graph` have no direction", span));
                }
                let is_strict = item.into_inner().any(|part| part.as_rule() == Rule::strict);
                (self.strict, self.scope.start) = (is_strict.then(FxHashMap::default), at.start);
            }
            Rule::arrow | Rule::comma if is_open && statement.lists.is_empty() => {
                self.scope.joint = Some(rule)
            }
            Rule::attributes if is_open => {
                statement.lists =
                    if statement.lists.is_empty() { at.start } else { statement.lists.start }
                        ..at.end;
                statement.range.end = at.end;
                settings(item).for_each(|(name, value)| statement.attributes.set(&name, value));
            }
            Rule::arrow | Rule::comma | Rule::attributes => {
                return Err(syntax("a node must come before this", span));
            }
            Rule::node => {
                let mut ids = item.into_inner().map(id);
                let Some(id) = ids.next() else { return Ok(()) };
                let end = ids.next_back().map_or(id.range.end, |port| port.range.end);
                self.begin(at.start)?;
                let node = self.node(id)?;
                self.add_end(vec![node], at.start..end)?;
            }
            Rule::open => {
                self.begin(at.start)?;
                self.open(item)?;
            }
            Rule::close => self.close(at)?,
            Rule::semicolon => {
                statement.range.end = at.end;
                self.conclude()?;
            }
            _ => {
                self.conclude()?;
                self.set_defaults(item);
            }
        }
        Ok(())
    }

    /// A node or a subgraph begins a statement, unless one is waiting for it.
    fn begin(&mut self, at: usize) -> Result<(), Diagnostic> {
        if self.scope.joint.is_none() {
            self.conclude()?;
            self.scope.statement.range.start = at;
        }
        Ok(())
    }

    fn node(&mut self, id: Id) -> Result<NodeId, Diagnostic> {
        let node = match self.ids.get(&id.text) {
            Some(&node) => node,
            None => {
                let node = self.add(&id, Kind::Box, self.scope.defaults[0].clone())?;
                *self.ids.entry(id.text).or_insert(node)
            }
        };
        let parent = &mut self.drawing.nodes[node].parent;
        *parent = parent.or(self.scope.cluster);
        self.scope.members.push(node);
        Ok(node)
    }

    fn add(&mut self, id: &Id, kind: Kind, attributes: Attributes) -> Result<NodeId, Diagnostic> {
        let span = self.first_line(id.range.clone());
        self.context.limits.check(Limit::Boxes, self.drawing.nodes.len() + 1, span)?;
        self.layout.nodes.push((id.clone(), attributes));
        Ok(self
            .drawing
            .add(Node { parent: self.scope.cluster, ..Node::new(&*id.text, kind, "", span) }))
    }

    fn add_end(&mut self, nodes: Vec<NodeId>, at: Range<usize>) -> Result<(), Diagnostic> {
        self.work += nodes.len();
        self.context.limits.check(Limit::Cells, self.work, self.excerpt.span(at.clone()))?;
        let statement = &mut self.scope.statement;
        statement.range.end = at.end;
        match (self.scope.joint.take(), statement.ends.last_mut()) {
            (Some(Rule::comma), Some((last, range))) => {
                last.extend(nodes);
                range.end = at.end;
            }
            _ => statement.ends.push((nodes, at)),
        }
        Ok(())
    }

    fn open(&mut self, item: Pair<Rule>) -> Result<(), Diagnostic> {
        let at = range(&item);
        self.context.limits.check(
            Limit::Nesting,
            self.outer.len() + 1,
            self.excerpt.span(at.clone()),
        )?;
        let name = item.into_inner().find(|part| part.as_rule() == Rule::id).map(id);
        let (members, mut cluster) =
            name.as_ref().and_then(|it| self.subgraphs.remove(&it.text)).unwrap_or_default();
        if let Some(name) =
            name.as_ref().filter(|it| cluster.is_none() && it.text.starts_with("cluster"))
        {
            cluster = Some(self.add(name, Kind::Subgraph, Attributes::default())?);
        }
        let inner = Scope {
            name: name.map(|name| name.text),
            start: at.start,
            defaults: self.scope.defaults.clone(),
            members,
            cluster: cluster.or(self.scope.cluster),
            ..Scope::default()
        };
        self.outer.push(std::mem::replace(&mut self.scope, inner));
        Ok(())
    }

    fn close(&mut self, at: Range<usize>) -> Result<(), Diagnostic> {
        self.conclude()?;
        let Some(outer) = self.outer.pop() else {
            (self.layout.end, self.layout.defaults) = (at.start, self.scope.defaults[0].clone());
            return Ok(());
        };
        let Scope { name, start, mut members, cluster, .. } =
            std::mem::replace(&mut self.scope, outer);
        let mut seen = FxHashSet::default();
        members.retain(|&node| seen.insert(node));
        let own = cluster.filter(|_| cluster != self.scope.cluster);
        self.subgraphs.extend(name.map(|name| (name, (members.clone(), own))));
        self.scope.members.extend(&members);
        self.add_end(members, start..at.end)
    }

    /// `node […]`, `edge […]`, `graph […]` or `name = value`.
    fn set_defaults(&mut self, item: Pair<Rule>) {
        let of = item.clone().into_inner().next().map(|first| first.as_rule());
        let is_cluster = self.outer.last().is_some_and(|outer| outer.cluster != self.scope.cluster);
        for (name, value) in settings(item) {
            match (of, self.scope.cluster.filter(|_| is_cluster)) {
                (Some(Rule::of_nodes), _) => self.scope.defaults[0].set(&name, value),
                (Some(Rule::of_edges), _) => self.scope.defaults[1].set(&name, value),
                (_, Some(cluster)) if &*name == "label" => {
                    self.drawing.nodes[cluster].label = text::shown(&value, "", false).into();
                }
                _ if &*name == "rankdir" && self.outer.is_empty() => {
                    self.drawing.direction = Direction::of_code(&value.text);
                }
                _ => {}
            }
        }
    }

    /// Carries out the statement that has been gathered.
    fn conclude(&mut self) -> Result<(), Diagnostic> {
        let mut statement = std::mem::take(&mut self.scope.statement);
        let span = self.first_line(statement.range.clone());
        if self.scope.joint.is_some() {
            return Err(syntax("this statement lacks its last node", span));
        }
        match &statement.ends[..] {
            [] => return Ok(()),
            [(_, at)] if self.excerpt.text()[at.clone()].ends_with('}') => return Ok(()),
            [(nodes, _)] => {
                nodes.iter().for_each(|&it| self.layout.nodes[it].1.extend(&statement.attributes))
            }
            _ => {}
        }
        let mut look = self.scope.defaults[1].clone();
        look.extend(&statement.attributes);
        let label = look.edge_label().map_or(String::new(), |label| text::shown(label, "", false));
        let rule = label.lines().position(|line| line == RULE).and_then(|at| u8::try_from(at).ok());
        let label =
            if rule.is_some() { label.replacen(&format!("{RULE}\n"), "", 1) } else { label };
        for pair in statement.ends.windows(2) {
            let count = pair[0].0.len().saturating_mul(pair[1].0.len());
            self.work = self.work.saturating_add(count);
            self.context.limits.check(Limit::Cells, self.work, span)?;
            self.context.limits.check(Limit::Arrows, self.drawing.arrows.len() + count, span)?;
            for ends in
                pair[0].0.iter().flat_map(|&tail| pair[1].0.iter().map(move |&head| [tail, head]))
            {
                let arrow = (!look.is_invisible()).then(|| self.connect(ends, &look, &label, span));
                arrow.iter().for_each(|&it| self.drawing.arrows[it].rule = rule.unwrap_or(0));
                statement.edges.push((ends, arrow));
            }
        }
        let is_cut = ["lhead", "ltail"].iter().any(|name| look.get(name).is_some());
        if is_cut && statement.edges.iter().any(|(_, arrow)| arrow.is_some()) {
            let message = "this arrow is drawn to the border of a cluster, but is read as one between its two nodes";
            self.context
                .warnings
                .push(Diagnostic::warning(Code::Unsupported, message).at(span, ""));
        }
        self.layout.statements.push(Statement { is_nested: !self.outer.is_empty(), ..statement });
        Ok(())
    }

    fn connect(&mut self, ends: [NodeId; 2], look: &Attributes, label: &str, span: Span) -> usize {
        let next = self.drawing.arrows.len();
        let index = self.strict.as_mut().map_or(next, |known| *known.entry(ends).or_insert(next));
        if index < next {
            // The one edge takes on what a later statement says of it.
            let arrow = &mut self.drawing.arrows[index];
            arrow.label = if label.is_empty() { arrow.label.clone() } else { label.into() };
            return index;
        }
        let ([from, to], heads) = match look.heads() {
            [true, true] => (ends, Heads::Both),
            [true, false] => ([ends[1], ends[0]], Heads::One),
            [false, true] => (ends, Heads::One),
            [false, false] => (ends, Heads::None),
        };
        self.drawing.connect(from, to, label, span).heads = heads;
        index
    }

    /// Gives each node its text and its kind, now that all its attributes and arrows are known.
    fn finish(self) -> (Drawing, Layout) {
        let Self { mut drawing, layout, .. } = self;
        let mut ways = vec![[false; 2]; drawing.nodes.len()];
        drawing
            .arrows
            .iter()
            .for_each(|arrow| (ways[arrow.to][0], ways[arrow.from][1]) = (true, true));
        let mut marks = FxHashSet::default();
        for ((node, (id, look)), ways) in drawing.nodes.iter_mut().zip(&layout.nodes).zip(ways) {
            if node.kind == Kind::Subgraph {
                continue;
            }
            (node.label, node.kind) = (look.node_text(id).into(), look.kind());
            if node.label.is_empty() && look.is_mark() {
                let (kind, name) = match ways {
                    [false, true] => (Kind::Start, "start"),
                    [true, false] => (Kind::End, "end"),
                    _ => (Kind::Box, "point"),
                };
                let own = if marks.insert(name) { String::new() } else { format!(" {}", id.text) };
                (node.kind, node.id) = (kind, format!("[*]{name}{own}").into());
            } else if look.is_final() && ways[1] {
                node.body = "(terminal)".into();
            }
        }
        (drawing, layout)
    }

    fn first_line(&self, at: Range<usize>) -> Span {
        let length = self.excerpt.text()[at.clone()].find('\n').unwrap_or(at.len());
        self.excerpt.span(at.start..at.start + length)
    }
}

/// Each `name = value` in an item, or the one that it is.
fn settings(item: Pair<'_, Rule>) -> impl Iterator<Item = (Rc<str>, Id)> {
    let all = [item.clone()].into_iter().chain(item.into_inner().flatten());
    all.filter(|pair| pair.as_rule() == Rule::attribute).filter_map(|pair| {
        let mut ids = pair.into_inner().map(id);
        Some((ids.next()?.text, ids.next()?))
    })
}

fn id(pair: Pair<Rule>) -> Id {
    let (mut text, mut is_html, mut at) = (String::new(), false, range(&pair));
    for part in pair.into_inner() {
        let inside = || &part.as_str()[1..part.as_str().len() - 1];
        match part.as_rule() {
            Rule::quoted => text += &inside().replace("\\\n", "").replace("\\\"", "\""),
            Rule::html => (text, is_html) = (inside().to_owned(), true),
            _ => text += part.as_str(),
        }
        at.end = range(&part).end;
    }
    Id { text: text.into(), is_html, range: at }
}

fn range(pair: &Pair<Rule>) -> Range<usize> {
    pair.as_span().start()..pair.as_span().end()
}
