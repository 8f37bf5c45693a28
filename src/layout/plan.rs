//! The choices that are left once a part is in order: which ends of links use the side of a box,
//! and where each label stands.
//!
//! ```text
//! ┌───────┐
//! │ Check ├─ an arm ───┐
//! └───┬───┘            │
//!     │ a port         │
//! ```

use super::order::Frame;
use super::part::{BOTTOM, Face, LEFT, RIGHT, Side, TOP, opposite};
use super::words::{Wording, Words};

/// How far from its box an arm turns, or a loop with no label in its line.
pub const ARM: isize = 3;
/// What a label adds to the line that it interrupts: a blank each side.
pub const INTERRUPTION: isize = 2;
pub const MARKER_WIDTH: isize = 3;

#[derive(Clone, PartialEq, Eq)]
pub struct Plan {
    /// By member, face and side, how many of the outermost links are arms.
    pub arms: Vec<[[usize; 2]; 2]>,
    /// The side of each member that its hangers take.
    pub hangers: Vec<Side>,
    /// Where the label of each link stands.
    pub spots: Vec<Spot>,
    /// The width to press the part into, at the price of bends.
    pub squeeze: Option<isize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spot {
    /// In the line of the arm at this end.
    Arm(Face),
    /// Beside the line, just above or below a row.
    Beside { row: usize, face: Face, side: Side },
}

/// A part with its words, and the room that it has.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub frame: &'a Frame,
    pub wording: &'a Wording,
    pub width: isize,
    pub cells: isize,
}

impl Plan {
    /// No arms, and each label where it is least in the way.
    pub fn plain(frame: &Frame) -> Self {
        let members = frame.part.members.len();
        Self {
            arms: vec![[[0; 2]; 2]; members],
            hangers: vec![RIGHT; members],
            spots: (0..frame.part.links.len()).map(|link| roomy_spot(frame, link)).collect(),
            squeeze: None,
        }
    }

    /// The arms at one corner of a member, outermost first.
    pub fn arms_at<'a>(
        &self,
        frame: &'a Frame,
        member: usize,
        face: Face,
        side: Side,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let ports = &frame.ports[member][face];
        (0..self.arms[member][face][side]).map(move |depth| from_side(ports, side, depth))
    }

    /// The links that meet the face itself.
    pub fn ports_at<'a>(&self, frame: &'a Frame, member: usize, face: Face) -> &'a [usize] {
        let (ports, arms) = (&frame.ports[member][face], self.arms[member][face]);
        &ports[arms[LEFT]..ports.len() - arms[RIGHT]]
    }

    /// Makes the next port at this corner an arm, if there is one, and returns its link.
    pub fn add_arm(
        &mut self,
        frame: &Frame,
        member: usize,
        face: Face,
        side: Side,
    ) -> Option<usize> {
        let ports = self.ports_at(frame, member, face);
        if ports.is_empty() || frame.part.members[member].marker {
            return None;
        }
        self.arms[member][face][side] += 1;
        Some(from_side(ports, side, 0))
    }

    pub fn remove_arm(&mut self, frame: &Frame, member: usize, face: Face, side: Side) {
        if let Some(link) = self.arms_at(frame, member, face, side).last() {
            self.arms[member][face][side] -= 1;
            if self.spots[link] == Spot::Arm(face) {
                self.spots[link] = roomy_spot(frame, link);
            }
        }
    }

    pub fn is_arm(&self, frame: &Frame, link: usize, face: Face) -> bool {
        !self.ports_at(frame, frame.part.links[link].at[face], face).contains(&link)
    }

    /// The rows that a side needs: upward arms, each hanger and downward arms, a row apart so that
    /// their corners do not touch.
    pub fn side_height(&self, wording: &Wording, member: usize, side: Side) -> isize {
        let arms = self.arms[member].iter().map(|arms| arms[side] as isize).filter(|&n| n > 0);
        let hangers = wording.boxes[member].hangers.iter().filter(|_| self.hangers[member] == side);
        let groups = arms.chain(hangers.map(|hanger| hanger_size(hanger.as_ref()).1));
        (groups.map(|rows| rows + 1).sum::<isize>() - 1).max(0)
    }
}

/// How far a hanger reaches from its box, and its height. `label` is there if it is a loop.
pub fn hanger_size(label: Option<&Words>) -> (isize, isize) {
    match label.map(|label| (label.width, label.height())) {
        None => (ARM + MARKER_WIDTH, 1),
        Some((_, 0)) => (ARM, 2),
        Some((width, 1)) => (ARM + INTERRUPTION + width, 2),
        Some((width, height)) => (ARM + 1 + width, height + 2),
    }
}

fn from_side(links: &[usize], side: Side, depth: usize) -> usize {
    links[if side == LEFT { depth } else { links.len() - 1 - depth }]
}

/// By the end that shares its face with fewer links, else on the lane next to the tail.
pub fn roomy_spot(frame: &Frame, index: usize) -> Spot {
    let link = &frame.part.links[index];
    let crowd = |face: Face| frame.ports[link.at[face]][face].len();
    let head = opposite(link.tail);
    let end = if crowd(head) < crowd(link.tail) { head } else { link.tail };
    let (row, face) = match (frame.part.row(index, link.tail), link.tail) {
        _ if crowd(end) == 1 || frame.part.span(index) == 1 => (frame.part.row(index, end), end),
        (row, BOTTOM) => (row + 1, TOP),
        (row, _) => (row - 1, BOTTOM),
    };
    Spot::Beside { row, face, side: RIGHT }
}
