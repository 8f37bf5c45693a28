//! Finds what each loose end of a line reaches.
//!
//! Most ends touch their box or text, or nearly. The others list what lies a little further off,
//! and take the nearest if no other is about as near. Two ends must each choose the other.

use rustc_hash::FxHashMap;

use super::glyph::{Glyph, is_arrow, is_diagonal_arrow, is_loop, upper_side};
use super::grid::{Dir, Grid, Owner, Pos};
use super::wires::{Link, StrokeId, Wires};

/// How many columns a line that has lost its place may be out.
const FARTHEST: i32 = 6;
/// By how many columns the nearest candidate must beat the next.
const MARGIN: i32 = 3;

/// The arm of a stroke.
pub type Arm = (StrokeId, Dir);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Box(u32),
    Phrase(usize),
    /// The rest of the same line.
    Line(Arm),
}

/// Every loose end, with what it reaches.
pub fn targets(grid: &Grid, wires: &Wires, has_boxes: bool) -> Vec<(Arm, Option<Target>)> {
    let sheet = Sheet { grid, wires };
    let mut ends: Vec<(Arm, Option<Target>)> = Vec::new();
    let mut tails: FxHashMap<(Pos, char, Dir), Target> = FxHashMap::default();
    for id in wires.ids() {
        let (at, ch) = (wires[id].at, grid.char(wires[id].at));
        for dir in sheet.loose_arms(id) {
            let mut target = sheet.touched(id, dir);
            // In a stack of `↘ a`, `\-> a` or `→ a`, each leaves from where the first does.
            let stacks = if dir == Dir::Up { upper_side(ch).is_some() } else { !has_boxes };
            if stacks && matches!(dir, Dir::Up | Dir::Left) && !wires[id].points(dir) {
                let above = [0, -1, 1].map(|by| (at.step(Dir::Up).go(Dir::Right, by), ch, dir));
                target = target.or_else(|| above.iter().find_map(|tail| tails.get(tail).copied()));
                tails.extend(target.map(|target| ((at, ch, dir), target)));
            }
            if !has_boxes && dir == Dir::Right && wires[id].points(dir) {
                target = target.or_else(|| sheet.start_of_next_row(at));
            }
            ends.push(((id, dir), target));
        }
    }
    let open = ends.iter().filter(|(_, target)| target.is_none());
    let choices: FxHashMap<Arm, Target> =
        open.filter_map(|&(arm, _)| Some((arm, clear_winner(sheet.candidates(arm))?))).collect();
    for (arm, target) in ends.iter_mut().filter(|(_, target)| target.is_none()) {
        *target = choices.get(arm).copied().filter(|choice| match choice {
            Target::Line(other) => choices.get(other) == Some(&Target::Line(*arm)),
            _ => true,
        });
    }
    ends
}

/// Whether an end has so much space before it that it cannot be meant to reach anything.
pub fn leads_nowhere(grid: &Grid, wires: &Wires, (id, dir): Arm, has_boxes: bool) -> bool {
    let stroke = &wires[id];
    let is_plain = match stroke.glyph {
        Glyph::Head(_) => {
            !is_diagonal_arrow(grid.char(stroke.at)) && !is_loop(grid.char(stroke.at))
        }
        Glyph::Joint => dir == Dir::Up && stroke.is_linked(Dir::Down),
        glyph => glyph == Glyph::straight(dir),
    };
    let (reach, spread) = if dir.is_vertical() { (2, 4) } else { (3, 1) };
    let near = (1..=reach).flat_map(|ahead| {
        (-spread..=spread).map(move |off| stroke.at.go(dir, ahead).go(dir.across()[0], off))
    });
    let is_target = |at: Pos| match grid.owner(at) {
        Owner::Box(_) => true,
        Owner::Stroke(other) => {
            let ahead = stroke.at.step(dir);
            let is_close = (at.row - ahead.row).abs() + (at.col - ahead.col).abs() <= 1;
            wires[other as usize].is_loose(dir.back()) || (is_close && dir.is_vertical())
        }
        // Among bare names, an arrow that begins a row may go on from the row above.
        Owner::Phrase(_) if dir == Dir::Left => !has_boxes && at.row < stroke.at.row,
        Owner::Phrase(_) => stroke.points(dir) && dir.is_vertical(),
        _ => false,
    };
    let ahead = grid.next_ink(stroke.at, dir, if dir.is_vertical() { 2 } else { 7 });
    let is_blocked =
        ahead.is_some_and(|at| grid.owner(at) != Owner::Frame || at == stroke.at.step(dir));
    is_plain && !stroke.is_port && !is_blocked && !near.into_iter().any(is_target)
}

fn clear_winner(mut candidates: Vec<(i32, Target)>) -> Option<Target> {
    candidates.sort_by_key(|&(distance, _)| distance);
    let &(least, winner) = candidates.first()?;
    let is_rival =
        |&(distance, other): &(i32, Target)| other != winner && distance < least + MARGIN;
    (!candidates.iter().any(is_rival)).then_some(winner)
}

struct Sheet<'a> {
    grid: &'a Grid<'a>,
    wires: &'a Wires,
}

impl Sheet<'_> {
    /// The arms of a stroke that must still meet something.
    fn loose_arms(&self, id: StrokeId) -> Vec<Dir> {
        let (grid, stroke) = (self.grid, &self.wires[id]);
        if !matches!(stroke.glyph, Glyph::Joint | Glyph::Bend(_)) {
            return Dir::ALL.into_iter().filter(|&dir| stroke.is_loose(dir)).collect();
        }
        let touches_box = |&dir: &Dir| stroke.glyph.offers(dir) && grid.is_box(stroke.at.step(dir));
        match stroke.arms().collect::<Vec<_>>()[..] {
            [only] => {
                let ways = [only.back(), only.across()[0], only.across()[1]];
                let touches = |&dir: &Dir| !grid.is_blank(stroke.at.step(dir));
                let way = ways.into_iter().find(touches_box).or(ways.into_iter().find(touches));
                vec![way.unwrap_or(only.back())]
            }
            // A `+` in a straight line, `--+--`, taps the box that it touches.
            [one, two] if one == two.back() => {
                one.across().into_iter().filter(touches_box).collect()
            }
            _ => {
                // A branch may leave in the very first row after the `+` of a border.
                let is_tee = |dir: &Dir| {
                    let tee = stroke.at.step(*dir);
                    let in_border = dir.across().iter().all(|&side| grid.is_box(tee.step(side)));
                    touches_box(dir)
                        && stroke.is_linked(dir.back())
                        && grid.char(tee) == '+'
                        && in_border
                };
                Dir::ALL.into_iter().filter(is_tee).collect()
            }
        }
    }

    /// The box or phrase that a cell belongs to, as the stroke `from` sees it.
    fn node_at(&self, at: Pos, from: StrokeId) -> Option<Target> {
        match self.grid.owner(at) {
            Owner::Stroke(port) if self.wires[port as usize].is_port && port as usize != from => {
                let mut links = Dir::ALL.iter().map(|&arm| self.wires[port as usize].link(arm));
                links.find_map(
                    |link| if let Link::Node(n) = link { Some(Target::Box(n)) } else { None },
                )
            }
            Owner::Box(node) => Some(Target::Box(node)),
            Owner::Phrase(phrase) => Some(Target::Phrase(phrase as usize)),
            _ => None,
        }
    }

    /// The box or phrase that an end touches, give or take a few blanks.
    fn touched(&self, id: StrokeId, dir: Dir) -> Option<Target> {
        let (grid, at, is_head) = (self.grid, self.wires[id].at, self.wires[id].points(dir));
        let node_at = |at: Pos| self.node_at(at, id);
        if is_loop(grid.char(at)) {
            // Text after the mark is its label.
            let ways = [(Dir::Left, 2), (Dir::Up, 0), (Dir::Right, 2), (Dir::Down, 0)];
            let found = ways.map(|(way, gap)| grid.next_ink(at, way, gap).and_then(node_at));
            let first_box = found.into_iter().flatten().find(|node| matches!(node, Target::Box(_)));
            // Between two names, one above the other, it may be the arrow from one to the other.
            return first_box.or(found[0]).or(found[1].filter(|_| found[3].is_none()));
        }
        if !dir.is_vertical() {
            let next = grid.next_ink(at, dir, if is_head { 7 } else { 4 })?;
            return node_at(next).filter(|_| grid.is_box(next) || (next.col - at.col).abs() <= 4);
        }
        let ahead = at.step(dir);
        if let Some(upper) = upper_side(grid.char(at)) {
            let side = if dir == Dir::Up { upper } else { upper.back() };
            return match is_diagonal_arrow(grid.char(at)) {
                true => self.touched_by_diagonal(id, dir, side),
                false => [1, 0, 2].into_iter().find_map(|by| node_at(ahead.go(side, by))),
            };
        }
        if !grid.is_blank(ahead) {
            return node_at(ahead);
        }
        for shift in 1..=2 {
            let found = Dir::HORIZONTAL.map(|side| {
                let near = ahead.go(side, shift);
                let labels_line = grid.next_ink(at, side, 1).is_some_and(|at| grid.is_text(at));
                let may_be_text = is_head || (shift == 1 && !labels_line);
                node_at(near).filter(|_| may_be_text || !grid.is_text(near))
            });
            match found {
                [None, None] => {}
                [Some(one), None] | [None, Some(one)] => return Some(one),
                [Some(_), Some(_)] => return None,
            }
        }
        node_at(ahead.step(dir)).filter(|node| is_head || matches!(node, Target::Box(_)))
    }

    /// `↘` reaches a name in the next row or in its own, but there must not be one in both.
    fn touched_by_diagonal(&self, id: StrokeId, dir: Dir, side: Dir) -> Option<Target> {
        let (grid, at) = (self.grid, self.wires[id].at);
        let beside = grid.next_ink(at, side, 2).and_then(|at| self.node_at(at, id));
        let ahead = |by: i32| at.step(dir).go(side, by);
        let is_stacked = (-1..=1).any(|by| grid.char(ahead(by)) == grid.char(at));
        let mut across: Vec<Target> =
            (0..FARTHEST).filter_map(|by| self.node_at(ahead(by), id)).collect();
        across.dedup();
        let only = (across.len() == 1).then(|| across[0]);
        match (self.node_at(ahead(1), id).or(only).filter(|_| !is_stacked), beside) {
            (Some(node @ Target::Box(_)), _) | (Some(node), None) | (None, Some(node)) => {
                Some(node)
            }
            _ => None,
        }
    }

    /// Where a chain goes on whose row ends in an arrow.
    fn start_of_next_row(&self, head: Pos) -> Option<Target> {
        let grid = self.grid;
        if head.col != grid.row(head.row).right {
            return None;
        }
        let [own, next] = [head.row, head.row + 1].map(|row| grid.trim(grid.row(row)));
        let first = next?.end(Dir::Left);
        let Owner::Phrase(phrase) = grid.owner(first) else { return None };
        (first.col <= own?.left + FARTHEST).then_some(Target::Phrase(phrase as usize))
    }

    /// What an end that touches nothing may be meant to reach, and how far off each is.
    fn candidates(&self, (id, dir): Arm) -> Vec<(i32, Target)> {
        let (grid, wires) = (self.grid, self.wires);
        let (at, is_head) = (wires[id].at, wires[id].points(dir));
        // A head may go on into more line, but two heads do not face each other.
        let line_at = |at: Pos, arm: Dir| {
            let other = wires.loose_at(grid, at, arm)?;
            (!(is_head && wires[other].points(arm))).then_some(Target::Line((other, arm)))
        };
        let mut found = Vec::new();
        if is_diagonal_arrow(grid.char(at)) || is_loop(grid.char(at)) {
            return found;
        }
        if !dir.is_vertical() {
            let next = grid.next_ink(at, dir, FARTHEST);
            found.extend(next.and_then(|next| {
                let gap = (next.col - at.col).abs();
                let line = line_at(next, dir.back()).filter(|_| gap <= 3);
                Some((gap, line.or_else(|| self.node_at(next, id).filter(|_| is_head))?))
            }));
            // A head may come down a column or two past the end of the line that it joins.
            for (by, arm) in (1..=2).flat_map(|by| Dir::VERTICAL.map(|arm| (by, arm))) {
                let head = wires.loose_at(grid, at.go(dir, by).step(arm.back()), arm);
                let head = head.filter(|&head| !is_head && wires[head].points(arm));
                found.extend(head.map(|head| (by, Target::Line((head, arm)))));
            }
            return found;
        }
        let ahead = at.step(dir);
        let is_whole_arrow = is_arrow(grid.char(at)) && wires[id].degree() == 0;
        for side in Dir::HORIZONTAL {
            let is_open = grid.is_blank(ahead) || grid.is_box(ahead) && wires[id].is_port;
            let Some(next) = grid.next_ink(ahead, side, FARTHEST - 1).filter(|_| is_open) else {
                continue;
            };
            let shift = (next.col - at.col).abs();
            let node = self.node_at(next, id).filter(|node| {
                shift <= 4 && (matches!(node, Target::Box(_)) || is_head || is_whole_arrow)
            });
            let corner = line_at(next, side.back()).filter(|_| shift <= 2 && is_head);
            found.extend(
                line_at(next, dir.back()).or(node).or(corner).map(|target| (shift, target)),
            );
        }
        if grid.is_blank(ahead) {
            // A dashed line leaves out every other row.
            let beyond = ahead.step(dir);
            let node = self.node_at(beyond, id).filter(|_| wires[id].degree() == 0);
            found.extend(line_at(beyond, dir.back()).or(node).map(|target| (1, target)));
        }
        found
    }
}
