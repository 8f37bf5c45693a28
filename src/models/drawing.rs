//! Boxes and arrows as they were drawn, before they are given a meaning.

use arcstr::ArcStr;
use rustc_hash::FxHashSet;

use super::Doubt;
pub use super::node_id::NodeId;
use super::railroad::Railroad;
use crate::base::{Span, Text};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Drawing {
    pub direction: Direction,
    /// Set for a drawing that was made from an expression. It holds only while the arrows stay.
    pub railroad: Option<Railroad>,
    /// In the order in which the source first shows them.
    pub nodes: Vec<Node>,
    /// In source order, duplicates kept.
    pub arrows: Vec<Arrow>,
    /// Set for a sequence diagram, whose nodes are participants and whose arrows are messages.
    pub script: Option<Vec<Step>>,
    /// The spots that the reader could not make out. With any, `arrows` holds only those that are
    /// sure, and the source may show more.
    pub unclear: Box<Doubt>,
    /// The guards and actions that stand apart from their labels, in the order of their arrows.
    pub clauses: Vec<Clauses>,
    /// One copy of each label, which all the arrows that have it share.
    labels: FxHashSet<ArcStr>,
}

impl Drawing {
    pub fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId::new(self.nodes.len() - 1)
    }

    /// Adds an arrow with one head. It shares its label with the others that were added this way.
    pub fn connect(&mut self, from: NodeId, to: NodeId, label: &str, span: Span) -> &mut Arrow {
        let label = self.labels.get(label).cloned().unwrap_or_else(|| {
            let new = ArcStr::from(label);
            self.labels.insert(new.clone());
            new
        });
        self.arrows.push_mut(Arrow { from, to, label, rule: 0, heads: Heads::One, span })
    }

    /// What stands apart from the label of the arrow with this index.
    pub fn clauses_of(&self, arrow: usize) -> Option<&Clauses> {
        let at = self.clauses.binary_search_by_key(&arrow, |clauses| clauses.arrow).ok()?;
        Some(&self.clauses[at])
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone + use<> {
        NodeId::first(self.nodes.len())
    }

    /// Each node with its id.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &Node)> + Clone {
        self.ids().zip(&self.nodes)
    }

    /// The first node that is `wanted`.
    #[cfg(test)]
    pub fn find(&self, wanted: impl Fn(&Node) -> bool) -> Option<NodeId> {
        self.nodes.iter().position(wanted).map(NodeId::new)
    }
}

/// A box, a marker, or something that holds other nodes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Node {
    /// Unique in its drawing. Mermaid's ids are the author's; other readers make theirs up.
    pub id: Text,
    pub kind: Kind,
    /// The text as it is shown, down to the first rule line, with LF between lines.
    pub label: Text,
    /// The text below the first rule line.
    pub body: Text,
    pub parent: Option<NodeId>,
    /// Within one line.
    pub span: Span,
}

impl Node {
    pub fn new(id: impl Into<Text>, kind: Kind, label: impl Into<Text>, span: Span) -> Self {
        Self { id: id.into(), kind, label: label.into(), body: Text::new(), parent: None, span }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A state or a step. With no text it is a junction.
    Box,
    /// A box drawn as a diamond.
    Decision,
    /// `[*]`, `●`, or the nowhere that an arrow comes from. At top level its id is `[*]start`.
    Start,
    /// `[*]`, `◉`, or the nowhere that an arrow goes to. At top level its id is `[*]end`.
    End,
    Choice,
    Fork,
    Join,
    /// A state that holds states, or concurrent regions.
    Composite,
    Region,
    /// A flowchart's group of boxes.
    Subgraph,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Arrow {
    pub from: NodeId,
    pub to: NodeId,
    /// The text as it is shown, with LF between lines. Empty if there is none.
    pub label: ArcStr,
    /// How many of its lines stand above a rule line, as an event does over its action, or 0.
    pub rule: u8,
    pub heads: Heads,
    /// Within one line: the statement, the row or, in a text diagram, the label or else the head.
    pub span: Span,
}

impl Arrow {
    pub fn new(from: NodeId, to: NodeId, label: impl AsRef<str>, span: Span) -> Self {
        Self { from, to, label: label.as_ref().into(), rule: 0, heads: Heads::One, span }
    }

    /// The label's text above its rule line, and that below.
    pub fn ruled(&self) -> Option<(&str, &str)> {
        let (at, _) = self.label.match_indices('\n').nth(usize::from(self.rule).checked_sub(1)?)?;
        Some((&self.label[..at], &self.label[at + 1..]))
    }
}

/// The way in which most arrows are meant to point. It means nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Direction {
    #[default]
    Down,
    Up,
    Right,
    Left,
}

impl Direction {
    /// As Mermaid and Graphviz write it.
    pub fn code(self) -> &'static str {
        match self {
            Self::Down => "TD",
            Self::Up => "BT",
            Self::Right => "LR",
            Self::Left => "RL",
        }
    }

    /// The direction with this code, or `Down` if there is none.
    pub fn of_code(code: &str) -> Self {
        let is_meant = |direction: &Self| direction.code().eq_ignore_ascii_case(code);
        [Self::Up, Self::Right, Self::Left].into_iter().find(is_meant).unwrap_or_default()
    }

    pub fn is_level(self) -> bool {
        matches!(self, Self::Right | Self::Left)
    }
}

/// The guard and the action of an arrow, where they have columns of their own. Either may be empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clauses {
    /// An index into [`Drawing::arrows`].
    pub arrow: usize,
    pub guard: Text,
    pub action: Text,
    /// The guard's cell, else the action's.
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Heads {
    /// `from` is the end that comes first in reading order.
    None,
    One,
    Both,
}

/// One statement of a sequence diagram.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    /// An index into [`Drawing::arrows`].
    Message(usize),
    /// Exactly one branch runs.
    Alt(Vec<Vec<Step>>),
    Opt(Vec<Step>),
    /// Zero or more times.
    Loop(Vec<Step>),
    /// The branches interleave.
    Par(Vec<Vec<Step>>),
    /// If these run, the whole diagram ends after them.
    Break(Vec<Step>),
}

/// Which texts of a drawing are its symbols.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reading {
    Arrows,
    Boxes,
    Both,
}

impl Reading {
    /// In the order in which they are tried.
    pub const ALL: [Self; 3] = [Self::Arrows, Self::Boxes, Self::Both];

    pub fn name(self) -> &'static str {
        match self {
            Self::Arrows => "arrows",
            Self::Boxes => "boxes",
            Self::Both => "both",
        }
    }
}
