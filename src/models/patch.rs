//! The edits that turn one drawing into another.

use std::collections::{BTreeMap, BTreeSet};

use super::Drawing;
use super::drawing::{Arrow, Node, NodeId};
use super::parts::Parts;

/// Whatever a patch does not mention stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Patch {
    /// Their ids follow those of the drawing's own nodes.
    pub added_nodes: Vec<Node>,
    /// No arrow that stays touches one, and none holds other nodes.
    pub removed_nodes: BTreeSet<NodeId>,
    /// By an arrow's index, the arrow that takes its place, or `None` if it is removed.
    pub changed: BTreeMap<usize, Option<Arrow>>,
    pub added: Vec<Arrow>,
    /// The events, the guard and the action of each new label that has more than events.
    pub parts: BTreeMap<String, [String; 3]>,
}

impl Patch {
    /// What becomes of an arrow of `drawing`.
    pub fn arrow<'a>(&'a self, drawing: &'a Drawing, index: usize) -> Option<&'a Arrow> {
        self.changed.get(&index).map_or(Some(&drawing.arrows[index]), Option::as_ref)
    }

    /// The parts of a label, for a notation that writes them apart.
    pub fn parts<'a>(&'a self, label: &'a str) -> Parts<'a> {
        match self.parts.get(label) {
            Some([events, guard, action]) => Parts { events, guard, action },
            None => Parts { events: label, ..Parts::default() },
        }
    }

    /// Every arrow that the patched drawing has.
    pub fn arrows<'a>(&'a self, drawing: &'a Drawing) -> impl Iterator<Item = &'a Arrow> {
        (0..drawing.arrows.len()).filter_map(|index| self.arrow(drawing, index)).chain(&self.added)
    }

    /// `drawing` with the new nodes too, so that every id in the patch can be looked up.
    pub fn extended(&self, mut drawing: Drawing) -> Drawing {
        drawing.nodes.extend(self.added_nodes.iter().cloned());
        drawing
    }

    pub fn apply(&self, drawing: &Drawing) -> Drawing {
        let mut new = self.extended(drawing.clone());
        let removed = Vec::from_iter(self.removed_nodes.iter().copied());
        let moved = |id: NodeId| NodeId::new(id.index() - removed.partition_point(|&it| it < id));
        let nodes = new.iter().filter(|(id, _)| !self.removed_nodes.contains(id));
        let nodes = nodes.map(|(_, it)| Node { parent: it.parent.map(moved), ..it.clone() });
        new.nodes = nodes.collect();
        let arrow = |it: &Arrow| Arrow { from: moved(it.from), to: moved(it.to), ..it.clone() };
        new.arrows = self.arrows(drawing).map(arrow).collect();
        new
    }
}
