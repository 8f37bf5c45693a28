//! Builds the drawing from a state diagram's statements.
//!
//! An id names one state in the whole diagram. The state lies in the last composite that mentions
//! it, and its first mention fixes whether it is a choice, fork or join.

use rustc_hash::FxHashMap;

use super::ids::Ids;
use super::misreads::odd_id;
use super::plain::PlainArrow;
use crate::base::{Code, Diagnostic, Limit, Limits, Span, Text};
use crate::models::Drawing;
use crate::models::drawing::{Kind, Node, NodeId};
use crate::notations::mermaid::body::Body;
use crate::notations::mermaid::cursor::misread;
use crate::notations::mermaid::label::with_references;
use crate::notations::mermaid::words::brief;

/// This many plain arrows have their ids looked up together.
const BATCH: usize = 64;

/// One mention of a state, or of `[*]`.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub id: &'a str,
    pub span: Span,
}

pub enum Statement<'a> {
    State(Mention<'a>, Kind),
    Description(Mention<'a>, Text),
    Arrow {
        from: Mention<'a>,
        to: Mention<'a>,
        label: Text,
        span: Span,
    },
    /// `state id {`. It is `concurrent` if `--` parts it into regions.
    Open {
        state: Mention<'a>,
        concurrent: bool,
    },
    Divider(Span),
    Close,
}

/// The whole diagram, a composite state or a region.
#[derive(Default)]
struct Scope {
    node: Option<NodeId>,
    /// The start and end markers, once they are drawn.
    markers: [Option<NodeId>; 2],
    /// The composite, if this is one of its regions.
    region_of: Option<NodeId>,
}

pub struct Machine<'a> {
    body: &'a Body<'a>,
    limits: &'a Limits,
    drawing: Drawing,
    ids: Ids,
    queue: Vec<PlainArrow<'a>>,
    /// For each node, how many descriptions it has had.
    descriptions: Vec<u32>,
    regions: FxHashMap<NodeId, usize>,
    scope: Scope,
    outer: Vec<Scope>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Machine<'a> {
    pub fn new(body: &'a Body<'a>, limits: &'a Limits) -> Self {
        Self {
            body,
            limits,
            drawing: Drawing::default(),
            ids: Ids::default(),
            queue: Vec::new(),
            descriptions: Vec::new(),
            regions: FxHashMap::default(),
            scope: Scope::default(),
            outer: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn apply(&mut self, statement: Statement<'a>) -> Result<(), Diagnostic> {
        match statement {
            Statement::State(state, kind) => {
                let node = self.mention(state, kind, Kind::Start)?;
                if kind != Kind::Box && self.drawing.nodes[node].kind != kind {
                    self.warnings.push(
                        misread(
                            format!("Mermaid draws `{}` as a plain state", brief(state.id)),
                            state.span,
                        )
                        .at(self.drawing.nodes[node].span, "because it is mentioned here first")
                        .help("move this line above the first mention"),
                    );
                }
            }
            Statement::Description(state, text) => {
                let node = self.mention(state, Kind::Box, Kind::Start)?;
                self.describe(node, text, state.span);
            }
            Statement::Arrow { from, to, label, span } => {
                let from = self.mention(from, Kind::Box, Kind::Start)?;
                let to = self.mention(to, Kind::Box, Kind::End)?;
                self.add_arrow(from, to, &label, span)?;
            }
            Statement::Open { state, concurrent } => {
                let node = self.mention(state, Kind::Box, Kind::Start)?;
                self.drawing.nodes[node].kind = Kind::Composite;
                let inner = Scope { node: Some(node), ..Scope::default() };
                self.outer.push(std::mem::replace(&mut self.scope, inner));
                if concurrent {
                    self.begin_region(node, state.span);
                }
            }
            Statement::Divider(span) => {
                if let Some(composite) = self.scope.region_of {
                    self.begin_region(composite, span);
                }
            }
            Statement::Close => self.scope = self.outer.pop().unwrap_or_default(),
        }
        Ok(())
    }

    /// Applies an arrow at top level, by the next [`Self::flush`] at the latest.
    pub fn queue(&mut self, arrow: PlainArrow<'a>) -> Result<(), Diagnostic> {
        self.queue.push(arrow);
        if self.queue.len() < BATCH { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result<(), Diagnostic> {
        let mut queue = std::mem::take(&mut self.queue);
        let known = self.ids.get_all(queue.iter().flat_map(|arrow| arrow.ids));
        for (arrow, known) in queue.drain(..).zip(known.chunks(2)) {
            match *known {
                [Some(from), Some(to)] => {
                    self.add_arrow(from, to, arrow.label, arrow.span)?;
                }
                _ => self.apply(arrow.statement())?,
            }
        }
        self.queue = queue;
        Ok(())
    }

    fn add_arrow(
        &mut self,
        from: NodeId,
        to: NodeId,
        label: &str,
        span: Span,
    ) -> Result<(), Diagnostic> {
        self.limits.check(Limit::Arrows, self.drawing.arrows.len() + 1, span)?;
        self.drawing.connect(from, to, label, span);
        Ok(())
    }

    pub fn has(&self, id: &str) -> bool {
        self.ids.get(id).is_some()
    }

    pub fn finish(mut self, warnings: &mut Vec<Diagnostic>) -> Result<Drawing, Diagnostic> {
        warnings.append(&mut self.warnings);
        for (index, &descriptions) in self.drawing.ids().zip(&self.descriptions) {
            let Node { kind, parent, span, .. } = self.drawing.nodes[index];
            let within =
                || parent.map_or(String::new(), |it| format!(":{}", self.drawing.nodes[it].id));
            match kind {
                Kind::Start => {
                    self.drawing.nodes[index].id = format!("[*]start{}", within()).into()
                }
                Kind::End => self.drawing.nodes[index].id = format!("[*]end{}", within()).into(),
                Kind::Composite if descriptions > 1 => {
                    let message = "a composite state can have only one description";
                    return Err(Diagnostic::error(Code::Syntax, message)
                        .at(span, "")
                        .help("join the descriptions with `<br>`"));
                }
                Kind::Composite => _ = self.lies_in(parent, index, span)?,
                _ => {}
            }
        }
        Ok(self.drawing)
    }

    /// The node that a mention means. If it is new, it is of `kind`, or `marker` for `[*]`.
    fn mention(
        &mut self,
        state: Mention<'a>,
        kind: Kind,
        marker: Kind,
    ) -> Result<NodeId, Diagnostic> {
        if state.id == "[*]" {
            return Ok(self.marker(marker, state.span));
        }
        let Some(node) = self.ids.get(state.id) else {
            self.limits.check(Limit::Boxes, self.drawing.nodes.len() + 1, state.span)?;
            self.warnings.extend(odd_id(state));
            return Ok(self.add(state.id, kind, state.span));
        };
        if self.scope.node.is_none() || self.drawing.nodes[node].parent == self.scope.node {
            return Ok(node);
        }
        let Node { parent, kind, span, .. } = self.drawing.nodes[node];
        if kind != Kind::Composite || !self.lies_in(self.scope.node, node, state.span)? {
            self.drawing.nodes[node].parent = self.scope.node;
            if parent.is_some() {
                let message =
                    format!("Mermaid draws `{}` once, and moves it here", brief(state.id));
                self.warnings.push(
                    misread(message, state.span).at(span, "it was inside another state").help(
                        "give two states two ids; write an arrow between composites outside both",
                    ),
                );
            }
        }
        Ok(node)
    }

    /// Whether `inner` is `outer` or lies within it.
    fn lies_in(
        &self,
        inner: Option<NodeId>,
        outer: NodeId,
        span: Span,
    ) -> Result<bool, Diagnostic> {
        let mut depth = 0;
        for node in std::iter::successors(inner, |&node| self.drawing.nodes[node].parent) {
            if node == outer {
                return Ok(true);
            }
            depth += usize::from(self.drawing.nodes[node].kind != Kind::Region);
            self.limits.check(Limit::Nesting, depth, span)?;
        }
        Ok(false)
    }

    fn marker(&mut self, kind: Kind, span: Span) -> NodeId {
        let which = usize::from(kind == Kind::End);
        if let Some(node) = self.scope.markers[which] {
            return node;
        }
        // Mermaid's own id for a marker, which an author's id can collide with.
        let scope = self.scope.node.map_or("root", |node| &self.drawing.nodes[node].id);
        let id = format!("{scope}_{}", ["start", "end"][which]);
        let node = self.ids.get(&id).unwrap_or_else(|| self.add(&id, kind, span));
        if self.drawing.nodes[node].kind != kind {
            let state = &self.drawing.nodes[node];
            self.warnings.push(
                misread(format!("Mermaid takes this `[*]` for the state `{}`", state.id), span)
                    .at(state.span, "give this state another id"),
            );
        }
        *self.scope.markers[which].insert(node)
    }

    fn begin_region(&mut self, composite: NodeId, span: Span) {
        let count = self.regions.entry(composite).or_default();
        *count += 1;
        let id = format!("{}:region{count}", self.drawing.nodes[composite].id);
        self.scope.node = Some(composite);
        let node = Some(self.add(&id, Kind::Region, span));
        self.scope = Scope { node, markers: [None; 2], region_of: Some(composite) };
    }

    fn add(&mut self, id: &str, kind: Kind, span: Span) -> NodeId {
        let label = if kind == Kind::Box { self.body.shown(id, false) } else { Text::new() };
        let node =
            Node { parent: self.scope.node, ..Node::new(with_references(id), kind, label, span) };
        let node = self.drawing.add(node);
        self.descriptions.push(0);
        self.ids.insert(id, node);
        node
    }

    fn describe(&mut self, index: NodeId, text: Text, span: Span) {
        let node = &mut self.drawing.nodes[index];
        if !matches!(node.kind, Kind::Box | Kind::Composite) {
            node.kind = Kind::Box;
            self.warnings.push(
                misread("a description makes Mermaid draw this as a plain state", span)
                    .help("put the text in a note, or on the arrows"),
            );
        }
        self.descriptions[index] += 1;
        if self.descriptions[index] == 1 {
            (node.label, node.span) = (text, span);
        } else if !text.is_empty() {
            node.body.push_str(if node.body.is_empty() { "" } else { "\n" });
            node.body.push_str(&text);
        }
    }
}
