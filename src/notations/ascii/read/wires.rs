//! The strokes outside boxes, and how they are linked.
//!
//! A stroke has four arms, whatever its shape: the ends of a slant count as up and down. A link
//! joins two arms and is stored on both, so later stages follow a line without any geometry.

use super::glyph::{Glyph, is_two_headed};
use super::grid::{Dir, Grid, Owner, Pos};

pub type StrokeId = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    None,
    /// Another stroke, and its arm.
    Stroke(u32, Dir),
    Node(u32),
    /// The open end of an arrow from or to nowhere.
    Nowhere,
}

impl Link {
    pub fn node(self) -> Option<usize> {
        if let Self::Node(index) = self { Some(index as usize) } else { None }
    }
}

#[derive(Debug, Clone)]
pub struct Stroke {
    pub at: Pos,
    pub glyph: Glyph,
    /// Whether it lies in the border of a box.
    pub is_port: bool,
    /// Whether it is a head that points both ways, as `↔` does.
    pub is_two_headed: bool,
    links: [Link; 4],
    erased: bool,
}

impl Stroke {
    pub fn link(&self, dir: Dir) -> Link {
        self.links[dir as usize]
    }

    pub fn is_linked(&self, dir: Dir) -> bool {
        self.link(dir) != Link::None
    }

    pub fn is_loose(&self, dir: Dir) -> bool {
        !self.erased && self.glyph.needs(dir) && !self.is_linked(dir)
    }

    pub fn arms(&self) -> impl Iterator<Item = Dir> {
        Dir::ALL.into_iter().filter(|&dir| self.is_linked(dir))
    }

    pub fn degree(&self) -> usize {
        self.arms().count()
    }

    pub fn points(&self, dir: Dir) -> bool {
        self.glyph == Glyph::Head(dir) || (self.is_two_headed && self.glyph.offers(dir))
    }
}

#[derive(Default)]
pub struct Wires {
    strokes: Vec<Stroke>,
    /// As in `--++--`, where each `+` also has a vertical line. The heads decide if they join.
    pub touching_bends: Vec<(StrokeId, Dir, StrokeId)>,
}

impl Wires {
    pub fn add(&mut self, grid: &mut Grid, at: Pos, glyph: Glyph) -> StrokeId {
        let (id, is_port) = (self.strokes.len(), grid.is_box(at));
        grid.claim(at, Owner::Stroke(id as u32));
        let (is_two_headed, links) = (is_two_headed(grid.char(at)), [Link::None; 4]);
        self.strokes.push(Stroke { at, glyph, is_port, is_two_headed, links, erased: false });
        id
    }

    /// Gives the cell of a stroke back, to be `owner`.
    pub fn erase(&mut self, grid: &mut Grid, id: StrokeId, owner: Owner) {
        for dir in Dir::ALL {
            if let Some((other, arm)) = self.next(id, dir) {
                self.attach(other, arm, Link::None);
            }
            self.attach(id, dir, Link::None);
        }
        self.strokes[id].erased = true;
        grid.claim(self[id].at, owner);
    }

    /// A bound on stroke ids.
    pub fn capacity(&self) -> usize {
        self.strokes.len()
    }

    pub fn ids(&self) -> Vec<StrokeId> {
        (0..self.strokes.len()).filter(|&id| self.exists(id)).collect()
    }

    pub fn exists(&self, id: StrokeId) -> bool {
        !self[id].erased
    }

    pub fn at(&self, grid: &Grid, at: Pos) -> Option<StrokeId> {
        match grid.owner(at) {
            Owner::Stroke(id) if self[id as usize].at == at => Some(id as usize),
            _ => None,
        }
    }

    /// The stroke at `at`, if it has a loose end towards `dir`.
    pub fn loose_at(&self, grid: &Grid, at: Pos, dir: Dir) -> Option<StrokeId> {
        self.at(grid, at).filter(|&id| self[id].is_loose(dir))
    }

    pub fn next(&self, id: StrokeId, dir: Dir) -> Option<(StrokeId, Dir)> {
        match self[id].link(dir) {
            Link::Stroke(other, arm) => Some((other as usize, arm)),
            _ => None,
        }
    }

    /// Whether the line that has an end at this arm has no head and no junction.
    pub fn is_plain_line(&self, id: StrokeId, end: Dir) -> bool {
        let mut line = std::iter::successors(Some((id, end)), |&(id, entry)| {
            self.next(id, self[id].arms().find(|&arm| arm != entry)?)
        });
        line.all(|(id, _)| self[id].degree() < 3 && !matches!(self[id].glyph, Glyph::Head(_)))
    }

    pub fn attach(&mut self, id: StrokeId, dir: Dir, link: Link) {
        self.strokes[id].links[dir as usize] = link;
    }

    /// Links the `dir` arm of `id` to the opposite arm of `other`.
    pub fn join(&mut self, id: StrokeId, dir: Dir, other: StrokeId) {
        self.join_arms(id, dir, other, dir.back());
    }

    pub fn join_arms(&mut self, id: StrokeId, dir: Dir, other: StrokeId, arm: Dir) {
        self.attach(id, dir, Link::Stroke(other as u32, arm));
        self.attach(other, arm, Link::Stroke(id as u32, dir));
    }

    pub fn reshape(&mut self, id: StrokeId, glyph: Glyph) {
        self.strokes[id].glyph = glyph;
    }
}

impl std::ops::Index<StrokeId> for Wires {
    type Output = Stroke;

    fn index(&self, id: StrokeId) -> &Stroke {
        &self.strokes[id]
    }
}
