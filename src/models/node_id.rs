//! The number of a node, by which any list with an item for each node can be indexed.

use std::ops::{Index, IndexMut};

/// An index into a drawing's nodes, or into any other list that has an item for each node.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    /// The limit on file size keeps `index` within 32 bits.
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The ids of the first `count` nodes.
    pub fn first(count: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..count).map(Self::new)
    }
}

impl<T> Index<NodeId> for [T] {
    type Output = T;

    fn index(&self, id: NodeId) -> &T {
        &self[id.index()]
    }
}

impl<T> Index<NodeId> for Vec<T> {
    type Output = T;

    fn index(&self, id: NodeId) -> &T {
        &self[id.index()]
    }
}

impl<T> IndexMut<NodeId> for [T] {
    fn index_mut(&mut self, id: NodeId) -> &mut T {
        &mut self[id.index()]
    }
}

impl<T> IndexMut<NodeId> for Vec<T> {
    fn index_mut(&mut self, id: NodeId) -> &mut T {
        &mut self[id.index()]
    }
}
