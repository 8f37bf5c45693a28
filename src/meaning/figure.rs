//! A drawing as its directives say to read it.
//!
//! A figure borrows its drawing, and adds the name that each box goes by and what each label
//! stands for, after `alias` and `hide`. A link with two heads counts as two arrows.

use std::borrow::Cow;
use std::num::NonZeroU32;

use arcstr::ArcStr;
use rustc_hash::FxHashMap;

use super::label::Label;
use super::rewrite::{Rewriter, no_match};
use super::symbol::Keys;
use crate::base::{Code, Diagnostic, Span};
use crate::documents::{Directives, Word};
use crate::models::directive::Scope;
use crate::models::drawing::{self, Heads, Kind, NodeId};
use crate::models::grammar::Expr;
use crate::models::{Drawing, Reading, key, label};
use crate::notations::Notation;

/// One of [`Figure::labels`], counted from 1 so that an optional one takes four bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct LabelId(NonZeroU32);

impl LabelId {
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Debug)]
pub struct Figure<'a> {
    pub drawing: &'a Drawing,
    pub notation: Notation,
    /// One for each node of the drawing, and then any borrowed markers.
    pub nodes: Vec<Node>,
    /// Where to point for each borrowed marker.
    markers: Vec<Span>,
    /// The drawing's arrows, copied only if some are added, and the label of each.
    drawn: Cow<'a, [drawing::Arrow]>,
    drawn_labels: Vec<Option<LabelId>>,
    /// Which of the arrows that it began with are left out. Empty if none is.
    pub omitted: Vec<bool>,
    pub labels: Vec<Label>,
    /// The boxes that a `start` directive names.
    pub starts: Vec<NodeId>,
    pub exits: Exits,
    /// Whether boxes of one name are one state, however the figure is read.
    pub merges: bool,
    /// Whether every link has exactly one head.
    pub one_headed: bool,
    /// From a `read` directive.
    read: Option<Reading>,
}

/// What a figure knows of a node, beyond what is drawn.
#[derive(Debug, Clone)]
pub struct Node {
    pub kind: Kind,
    /// Only a box with text has one, and only if it is `linked`: a box on its own is a legend.
    pub name: Option<LabelId>,
    pub role: Role,
    pub initial: bool,
    pub terminal: bool,
    /// Whether an arrow touches the node, something in it, or a subgraph around it.
    pub linked: bool,
    /// Whether an alias or `hide` names the box, so that it never goes by its id.
    pub rewritten: bool,
}

/// When an arrow with a label may leave a composite state that has an inner end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exits {
    /// At that end, as an arrow without a label does.
    AtEnd,
    /// From any inner state, until an arrow without a label takes the run on from that end.
    Uml,
    /// From any inner state, and from that end too. Some stored specs mean this by `exit any`.
    Anywhere,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// A diamond, or a plain name that ends in `?`.
    Decision,
    /// A source named `start` or a sink named `end`.
    Terminus,
}

#[derive(Debug, Clone, Copy)]
pub struct Arrow {
    pub from: NodeId,
    pub to: NodeId,
    pub label: Option<LabelId>,
    pub span: Span,
}

impl Arrow {
    fn of(drawn: &drawing::Arrow, label: Option<LabelId>) -> Self {
        Self { from: drawn.from, to: drawn.to, label, span: drawn.span }
    }
}

impl Node {
    fn new(kind: Kind, linked: bool) -> Self {
        let (initial, terminal, rewritten) = (false, false, false);
        Self { kind, name: None, role: Role::Plain, initial, terminal, linked, rewritten }
    }
}

impl<'a> Figure<'a> {
    pub fn new(
        drawing: &'a Drawing,
        notation: Notation,
        directives: &Directives,
    ) -> Result<Self, Diagnostic> {
        let error = |message: &str, span| Diagnostic::error(Code::Directive, message).at(span, "");
        directives.fit(Scope::Drawings)?;
        let one_headed = drawing.arrows.iter().all(|arrow| arrow.heads == Heads::One);
        let is_split = !one_headed && drawing.script.is_none();
        let mut figure = Self {
            drawing,
            notation,
            nodes: Vec::new(),
            markers: Vec::new(),
            drawn: if is_split { one_way(drawing).into() } else { drawing.arrows[..].into() },
            one_headed,
            drawn_labels: Vec::new(),
            omitted: Vec::new(),
            labels: Vec::new(),
            starts: Vec::new(),
            exits: directives.exit_any.map_or(Exits::AtEnd, |_| Exits::Uml),
            merges: false,
            read: directives.read.map(|(reading, _)| reading),
        };
        let mut rewriter = Rewriter::new(directives)?;
        let guarded = figure.label_arrows(&mut rewriter, directives.guards_ignore.is_some());
        figure.add_nodes(&mut rewriter);
        rewriter.finish(figure.labels.iter().map(|label| label.text.as_str()))?;
        if let Some(span) =
            directives.guards_ignore.filter(|_| !guarded && drawing.clauses.is_empty())
        {
            return Err(error("no label in this block has a guard or an action", span));
        }
        if let Some(span) = directives.exit_any.filter(|_| !figure.has_composite()) {
            return Err(error("this block has no composite state", span));
        }
        for word in &directives.start {
            figure.starts.extend(figure.called(word)?);
        }
        for word in &directives.end {
            figure.called(word)?.into_iter().for_each(|node| figure.nodes[node].terminal = true);
        }
        Ok(figure)
    }

    /// Says whether any label lost a guard or an action.
    fn label_arrows(&mut self, rewriter: &mut Rewriter, ignore_guards: bool) -> bool {
        let drawn = std::mem::take(&mut self.drawn);
        let mut known: FxHashMap<&ArcStr, Option<LabelId>> = FxHashMap::default();
        let mut guarded = false;
        let labels = drawn.iter().map(|arrow| {
            *known.entry(&arrow.label).or_insert_with(|| {
                let whole = Some(arrow.label.trim()).filter(|whole| !whole.is_empty())?;
                let text = if ignore_guards { label::event(whole) } else { whole };
                guarded |= text != whole;
                Some(self.rewrite(text, &[whole], rewriter).0)
            })
        });
        self.drawn_labels = labels.collect();
        self.drawn = drawn;
        guarded
    }

    fn add_nodes(&mut self, rewriter: &mut Rewriter) {
        let nodes = &self.drawing.nodes;
        let (mut entered, mut left) = (vec![false; nodes.len()], vec![false; nodes.len()]);
        for arrow in self.arrows() {
            (left[arrow.from], entered[arrow.to]) = (true, true);
        }
        let mut holds = vec![false; nodes.len()];
        let mut linked = vec![false; nodes.len()];
        let around = |node: NodeId| std::iter::successors(Some(node), |&node| nodes[node].parent);
        for (id, node) in self.drawing.iter() {
            node.parent.iter().for_each(|&parent| holds[parent] = true);
            let mut through =
                around(id).filter(|&outer| outer == id || nodes[outer].kind == Kind::Subgraph);
            if through.any(|outer| entered[outer] || left[outer]) {
                around(id).for_each(|outer| linked[outer] = true);
            }
        }
        // With nothing else to go by, a lone box is the drawing, or the inside of its composite.
        let mut lone = FxHashMap::default();
        let is_box = |id: NodeId| matches!(nodes[id].kind, Kind::Box | Kind::Decision);
        for id in self.drawing.ids().filter(|&id| nodes[id].kind != Kind::Subgraph) {
            let scope = around(id).skip(1).find(|&outer| nodes[outer].kind != Kind::Subgraph);
            lone.entry(scope).and_modify(|lone| *lone = None).or_insert(Some(id));
        }
        lone.into_values().flatten().for_each(|id| linked[id] = true);

        self.nodes.reserve(nodes.len());
        self.labels.reserve(nodes.len());
        for (id, node) in self.drawing.iter() {
            let hollow = node.kind == Kind::Subgraph && !holds[id];
            let kind = if hollow { Kind::Box } else { node.kind };
            let mut made = Node::new(kind, linked[id]);
            let title = label::title(&node.label, &node.body);
            (made.initial, made.terminal) = (title.initial, title.terminal);
            let named = (is_box(id) || hollow) && linked[id] && self.drawing.script.is_none();
            if named && !title.name.is_empty() {
                let own_id = if self.notation.has_ids() { node.id.as_str() } else { "" };
                let whole = if rewriter.is_idle() {
                    String::new()
                } else {
                    format!("{}\n{}", node.label, node.body)
                };
                let (name, rewritten) =
                    self.rewrite(&title.name, &[whole.trim(), own_id], rewriter);
                (made.name, made.rewritten) = (Some(name), rewritten);
                let label = &self.labels[name.index()];
                let asks = title.name.ends_with('?') && label.meaning().name().is_some();
                let terminus =
                    (label.key == "start" && !entered[id]) || (label.key == "end" && !left[id]);
                if terminus {
                    made.role = Role::Terminus;
                } else if asks {
                    made.role = Role::Decision;
                }
            }
            if matches!(kind, Kind::Decision | Kind::Choice) && made.role == Role::Plain {
                made.role = Role::Decision;
            }
            self.nodes.push(made);
        }
    }

    /// Adds a label that directives may also call by `other_names`, and says whether one does.
    fn rewrite(
        &mut self,
        text: &str,
        other_names: &[&str],
        rewriter: &mut Rewriter,
    ) -> (LabelId, bool) {
        if rewriter.is_idle() {
            return (self.add_label(Label::new(text)), false);
        }
        let names = || {
            [text].into_iter().chain(other_names.iter().copied()).filter(|name| !name.is_empty())
        };
        let alias = names().find_map(|name| rewriter.alias(name));
        let hidden = names().any(|name| rewriter.hides(name));
        let text = alias.unwrap_or(text);
        let span = Span::default();
        let mut meaning =
            if hidden { Expr::sequence(Vec::new(), span) } else { label::meaning(text, span) };
        rewriter.leaves(&mut meaning, alias.is_none());
        (self.add_label(Label::standing_for(text, meaning)), hidden || alias.is_some())
    }

    pub fn add_label(&mut self, label: Label) -> LabelId {
        let id = LabelId(NonZeroU32::MIN.saturating_add(self.labels.len() as u32));
        self.labels.push(label);
        id
    }

    pub fn relabel(&mut self, arrow: usize, label: Label) {
        self.drawn_labels[arrow] = Some(self.add_label(label));
    }

    /// Adds a start or an end that the drawing lacks.
    pub fn add_marker(&mut self, kind: Kind, span: Span) -> NodeId {
        self.nodes.push(Node::new(kind, true));
        self.markers.push(span);
        NodeId::new(self.nodes.len() - 1)
    }

    pub fn add_arrow(&mut self, Arrow { from, to, label, span }: Arrow) {
        let text = label.map_or("", |label| &self.labels[label.index()].text);
        self.drawn.to_mut().push(drawing::Arrow::new(from, to, text, span));
        self.drawn_labels.push(label);
    }

    /// Leaves out the arrows with these indexes, which are in order, and the nodes that only they
    /// touch. The arrows that stay are numbered anew.
    pub fn omit(&mut self, arrows: &[usize]) {
        let is_omitted = |at: usize| arrows.binary_search(&at).is_ok();
        self.omitted.resize(self.omitted.len().max(self.drawn.len()), false);
        let present = self.omitted.iter_mut().filter(|omitted| !**omitted);
        present.enumerate().for_each(|(at, omitted)| *omitted = is_omitted(at));
        let mut stranded = vec![false; self.nodes.len()];
        for is_gone in [true, false] {
            for (_, arrow) in self.arrows().enumerate().filter(|it| is_omitted(it.0) == is_gone) {
                (stranded[arrow.from], stranded[arrow.to]) = (is_gone, is_gone);
            }
        }
        for (node, _) in
            self.nodes.iter_mut().zip(stranded).filter(|it| it.1 && it.0.kind != Kind::Composite)
        {
            *node = Node::new(node.kind, false);
        }
        let all = self.drawn.iter().cloned().zip(self.drawn_labels.iter().copied()).enumerate();
        let (drawn, labels): (Vec<_>, _) =
            all.filter(|it| !is_omitted(it.0)).map(|it| it.1).unzip();
        (self.drawn, self.drawn_labels) = (drawn.into(), labels);
    }

    pub fn drop_label(&mut self, arrow: usize) {
        self.drawn_labels[arrow] = None;
    }

    pub fn set_label(&mut self, arrow: usize, label: Label) {
        self.drawn_labels[arrow] = Some(self.add_label(label));
    }

    /// The boxes and composite states that a directive means by `word`.
    pub fn called(&self, word: &Word) -> Result<Vec<NodeId>, Diagnostic> {
        let wanted = key(&word.text);
        let states = || {
            let is_state = |id: &NodeId| {
                matches!(self.nodes[*id].kind, Kind::Box | Kind::Decision | Kind::Composite)
            };
            self.drawing.ids().filter(is_state).filter(|_| self.drawing.script.is_none())
        };
        let by_name = |&id: &NodeId| {
            let node = &self.drawing.nodes[id];
            self.name(id).is_some_and(|name| name.key == wanted)
                || key(&label::title(&node.label, &node.body).name) == wanted
        };
        let mut found: Vec<_> = states().filter(by_name).collect();
        if found.is_empty() && self.notation.has_ids() {
            found.extend(states().filter(|&id| key(&self.drawing.nodes[id].id) == wanted));
        }
        let known = states().map(|id| self.drawing.nodes[id].label.as_str());
        if found.is_empty() { Err(no_match(word, "box", known)) } else { Ok(found) }
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone + use<> {
        NodeId::first(self.nodes.len())
    }

    pub fn span(&self, node: NodeId) -> Span {
        let drawn = &self.drawing.nodes;
        drawn
            .get(node.index())
            .map_or_else(|| self.markers[node.index() - drawn.len()], |it| it.span)
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.drawing.nodes.get(node.index())?.parent
    }

    pub fn name(&self, node: NodeId) -> Option<&Label> {
        self.nodes[node].name.map(|name| &self.labels[name.index()])
    }

    /// In a sequence diagram, one for each message.
    pub fn arrows(&self) -> impl ExactSizeIterator<Item = Arrow> + Clone {
        self.drawn.iter().zip(&self.drawn_labels).map(|(drawn, &label)| Arrow::of(drawn, label))
    }

    pub fn arrow(&self, index: usize) -> Arrow {
        Arrow::of(&self.drawn[index], self.drawn_labels[index])
    }

    /// An arrow's label as it was written, before any directive.
    pub fn written(&self, index: usize) -> &str {
        &self.drawn[index].label
    }

    pub fn label(&self, arrow: Arrow) -> Option<&Label> {
        arrow.label.map(|label| &self.labels[label.index()])
    }

    /// The name by which a twin may know a box. Hidden boxes, `start` and `end` have none.
    pub fn twin_name(&self, node: NodeId) -> Option<&Label> {
        self.name(node).filter(|name| !name.is_hidden() && self.nodes[node].role != Role::Terminus)
    }

    /// Each arrow label that is not hidden, once, with the first arrow that has it.
    pub fn arrow_labels(&self) -> impl Iterator<Item = (&Label, Arrow)> {
        let mut seen = vec![false; self.labels.len()];
        let first = move |arrow: &Arrow| {
            arrow.label.is_some_and(|label| !std::mem::replace(&mut seen[label.index()], true))
        };
        let labelled =
            self.arrows().filter(first).filter_map(|arrow| Some((self.label(arrow)?, arrow)));
        labelled.filter(|(label, _)| !label.is_hidden())
    }

    /// Whether an arrow is a `yes` or a `no` that leaves a decision.
    pub fn is_answer(&self, arrow: Arrow) -> bool {
        let answers =
            |label: &Label| ["yes", "no", "y", "n", "true", "false"].contains(&&*label.key);
        self.nodes[arrow.from].role == Role::Decision && self.label(arrow).is_some_and(answers)
    }

    pub fn has_composite(&self) -> bool {
        self.nodes.iter().any(|node| node.kind == Kind::Composite)
    }

    /// The key of every name and label, and of every symbol in an annotation.
    pub fn keys(&self) -> Keys {
        let names = self.ids().filter_map(|node| self.twin_name(node));
        let mut keys = Keys::default();
        for label in names.chain(self.arrow_labels().map(|(label, _)| label)) {
            label.for_each_key(|key| _ = keys.insert(key.to_owned()));
        }
        keys
    }

    /// The reading that a directive gives, else the figure's own.
    pub fn reading(&self) -> Reading {
        self.read.unwrap_or_else(|| self.own_reading())
    }

    /// The reading that applies when nothing else decides.
    pub fn own_reading(&self) -> Reading {
        let is_box = |node: NodeId| {
            let node = &self.nodes[node];
            node.kind == Kind::Subgraph || (node.name.is_some() && node.role != Role::Terminus)
        };
        let bare = |arrow: Arrow| arrow.label.is_none() && is_box(arrow.from) && is_box(arrow.to);
        let decides = |node: &Node| node.role == Role::Decision && node.name.is_some();
        if self.drawing.script.is_some() {
            Reading::Arrows
        } else if self.arrows().all(|arrow| arrow.label.is_none()) {
            Reading::Boxes
        } else if self.arrows().any(bare) || self.nodes.iter().any(decides) {
            Reading::Both
        } else {
            Reading::Arrows
        }
    }
}

/// The drawing's arrows, with a link that has two heads as two.
fn one_way(drawing: &Drawing) -> Vec<drawing::Arrow> {
    let ways = drawing.arrows.iter().flat_map(|arrow| {
        let back = drawing::Arrow { from: arrow.to, to: arrow.from, ..arrow.clone() };
        std::iter::once(arrow.clone()).chain((arrow.heads == Heads::Both).then_some(back))
    });
    ways.collect()
}
