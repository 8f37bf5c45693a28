//! The structure of a drawing that was made from an expression.

use super::node_id::NodeId;
use crate::base::Text;

/// Says what the arrows of its drawing say, in a form that can be drawn with no crossing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Railroad {
    pub start: NodeId,
    /// Between two boxes it has at most one way that passes no other box.
    pub track: Track<Part>,
    pub end: NodeId,
    /// The boxes that stand for a string or a range, in order.
    pub literals: Vec<NodeId>,
}

impl Railroad {
    pub fn is_literal(&self, node: NodeId) -> bool {
        self.literals.binary_search(&node).is_ok()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    Box(NodeId),
    /// The label of every arrow that passes here.
    Label(Text),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Track<Leaf> {
    Leaf(Leaf),
    /// With no items, a plain line.
    Sequence(Vec<Self>),
    Choice(Vec<Self>),
    Optional(Box<Self>),
    /// `body *(back body)`.
    Loop {
        body: Box<Self>,
        back: Box<Self>,
    },
}

impl<Leaf> Default for Track<Leaf> {
    fn default() -> Self {
        Self::Sequence(Vec::new())
    }
}

impl<Leaf> Track<Leaf> {
    /// The tracks directly within this one.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (items, last) = match self {
            Self::Leaf(_) => (&[][..], None),
            Self::Sequence(items) | Self::Choice(items) => (&items[..], None),
            Self::Optional(item) => (&[][..], Some(&**item)),
            Self::Loop { body, back } => (std::slice::from_ref(&**body), Some(&**back)),
        };
        items.iter().chain(last)
    }

    /// The same track with other leaves, which are made from left to right.
    pub fn map<New>(self, new: &mut impl FnMut(Leaf) -> New) -> Track<New> {
        let mut all = |items: Vec<Self>| items.into_iter().map(|item| item.map(new)).collect();
        match self {
            Self::Sequence(items) => Track::Sequence(all(items)),
            Self::Choice(items) => Track::Choice(all(items)),
            Self::Leaf(leaf) => Track::Leaf(new(leaf)),
            Self::Optional(item) => Track::Optional(item.map(new).into()),
            Self::Loop { body, back } => {
                Track::Loop { body: body.map(new).into(), back: back.map(new).into() }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Sequence(items) if items.is_empty())
    }

    /// Whether some way through it passes no leaf.
    pub fn may_be_skipped(&self) -> bool {
        match self {
            Self::Leaf(_) => false,
            Self::Sequence(items) => items.iter().all(Self::may_be_skipped),
            Self::Choice(items) => items.iter().any(Self::may_be_skipped),
            Self::Optional(_) => true,
            Self::Loop { body, .. } => body.may_be_skipped(),
        }
    }
}
