//! Splits a drawing into connected parts, which are laid out one at a time.
//!
//! Each arrow gets a marker of its own, so markers join nothing and never need a long line.

use petgraph::unionfind::UnionFind;

use super::Point;
use crate::models::drawing::{Drawing, Kind, NodeId};

/// The top or the bottom of a box, or of a row of boxes.
pub type Face = usize;
pub const TOP: Face = 0;
pub const BOTTOM: Face = 1;

pub type Side = usize;
pub const LEFT: Side = 0;
pub const RIGHT: Side = 1;

/// Boxes that stood fewer lines apart than this were in one row.
const ROW_PITCH: isize = 4;

/// The other face, or the other side.
pub fn opposite(face_or_side: usize) -> usize {
    1 - face_or_side
}

#[derive(Clone, Default)]
pub struct Part {
    pub members: Vec<Member>,
    pub links: Vec<Link>,
    /// Whether the first member must come first in reading order.
    pub pinned: bool,
}

/// A box, or one arrow's marker.
#[derive(Clone)]
pub struct Member {
    pub node: NodeId,
    pub marker: bool,
    pub row: usize,
    /// Where it stood in an earlier picture: along its row, and in which row.
    pub earlier: Option<Point>,
    /// The arrows that are drawn at the side of the box: to itself, or to a marker.
    pub hangers: Vec<usize>,
}

/// An arrow between two members, which stand in different rows.
#[derive(Clone, Copy)]
pub struct Link {
    pub arrow: usize,
    /// By face, the member whose face it meets: `at[BOTTOM]` is the upper one.
    pub at: [usize; 2],
    /// The face that it leaves. `BOTTOM` if it points down.
    pub tail: Face,
    /// Whether it is on the main path.
    pub main: bool,
}

impl Link {
    pub fn from(&self) -> usize {
        self.at[self.tail]
    }

    pub fn to(&self) -> usize {
        self.at[opposite(self.tail)]
    }
}

impl Part {
    pub fn add(&mut self, node: NodeId, marker: bool) -> usize {
        self.members.push(Member { node, marker, row: 0, earlier: None, hangers: Vec::new() });
        self.members.len() - 1
    }

    pub fn link(&mut self, arrow: usize, from: usize, to: usize) {
        self.links.push(Link { arrow, at: [to, from], tail: BOTTOM, main: false });
    }

    /// Makes a link of each hanger that leads to a marker.
    pub fn link_markers(&mut self, drawing: &Drawing) {
        for member in 0..self.members.len() {
            while self.link_marker(member, drawing) {}
        }
    }

    /// Makes a link of the first hanger of `member` that leads to a marker, and says if it has one.
    pub fn link_marker(&mut self, member: usize, drawing: &Drawing) -> bool {
        let hangers = &mut self.members[member].hangers;
        let to_marker = |&arrow: &usize| drawing.arrows[arrow].to != drawing.arrows[arrow].from;
        let Some(at) = hangers.iter().position(to_marker) else { return false };
        let arrow = hangers.remove(at);
        let marker = self.add(drawing.arrows[arrow].to, true);
        self.link(arrow, member, marker);
        true
    }

    /// Notes the rows that its boxes had at these `places`. If they ran `across`, those were columns.
    pub fn remember(&mut self, places: &[Option<Point>], across: bool) {
        // A character is half as wide as it is high.
        let turned = |at: Point| if across { Point { x: at.y, y: at.x / 2 } } else { at };
        let mut placed: Vec<_> = (self.members.iter_mut())
            .filter_map(|member| Some((turned(places[member.node]?), member)))
            .collect();
        placed.sort_by_key(|(at, _)| at.y);
        let (mut row, mut top) = (0, placed.first().map_or(0, |(at, _)| at.y));
        for (at, member) in placed {
            if at.y - top >= ROW_PITCH {
                (row, top) = (row + 1, at.y);
            }
            member.earlier = Some(Point { x: at.x, y: row });
        }
        // Whatever was drawn, a pinned box comes first.
        if let Some(first) = self.members[0].earlier.as_mut().filter(|_| self.pinned) {
            first.y = 0;
        }
    }

    /// The row in which `link` meets a `face`.
    pub fn row(&self, link: usize, face: Face) -> usize {
        self.members[self.links[link].at[face]].row
    }

    /// How many gaps between rows `link` crosses.
    pub fn span(&self, link: usize) -> usize {
        self.row(link, TOP) - self.row(link, BOTTOM)
    }

    /// The links at each face of each member, in source order.
    pub fn faces(&self) -> Vec<[Vec<usize>; 2]> {
        let mut faces = vec![[Vec::new(), Vec::new()]; self.members.len()];
        for (index, link) in self.links.iter().enumerate() {
            for face in [TOP, BOTTOM] {
                faces[link.at[face]][face].push(index);
            }
        }
        faces
    }
}

/// The parts, in the order of their first boxes. A marker with no arrow is left out.
pub fn split(drawing: &Drawing) -> Vec<Part> {
    let is_marker = |node: NodeId| matches!(drawing.nodes[node].kind, Kind::Start | Kind::End);
    let mut joined = UnionFind::<usize>::new(drawing.nodes.len());
    for arrow in drawing.arrows.iter().filter(|a| !is_marker(a.from) && !is_marker(a.to)) {
        joined.union(arrow.from.index(), arrow.to.index());
    }

    let mut parts: Vec<Part> = Vec::new();
    let mut part_of = vec![None; drawing.nodes.len()];
    let mut places = vec![None; drawing.nodes.len()];
    for node in drawing.ids().filter(|&node| !is_marker(node)) {
        let part = *part_of[joined.find_mut(node.index())].get_or_insert_with(|| {
            parts.push(Part::default());
            parts.len() - 1
        });
        places[node] = Some((part, parts[part].add(node, false)));
    }
    if let Some(first) = parts.first_mut() {
        first.pinned = drawing.arrows.iter().all(|a| drawing.nodes[a.from].kind != Kind::Start);
    }

    for (index, arrow) in drawing.arrows.iter().enumerate() {
        let (from, to) = (places[arrow.from], places[arrow.to]);
        let part = from.or(to).map_or(parts.len(), |(part, _)| part);
        if part == parts.len() {
            parts.push(Part::default());
        }
        let part = &mut parts[part];
        let from = from.map_or_else(|| part.add(arrow.from, true), |(_, member)| member);
        match to {
            Some((_, to)) if to != from => part.link(index, from, to),
            None if !arrow.label.is_empty() => {
                let marker = part.add(arrow.to, true);
                part.link(index, from, marker);
            }
            _ => part.members[from].hangers.push(index),
        }
    }
    parts
}
