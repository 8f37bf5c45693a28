//! Stacks the remaining phrases into blocks, and measures how far each is from the lines round it.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ends::Inset;
use super::glyph::Glyph;
use super::grid::{Dir, Grid, Owner, Pos, Strip};
use super::stretches::{StretchId, Stretches};
use super::text::Phrase;
use super::wires::Wires;

/// A measure of how loosely text sits by a line. Each further blank column adds two.
pub type Distance = i32;

/// Next to a vertical line, or one blank from it.
pub const BESIDE: Distance = 2;
/// In the row above or below a horizontal line.
pub const ALONG: Distance = 3;
/// The same, but over less than half of its length.
pub const PARTLY_ALONG: Distance = 5;
/// With a row in between.
pub const A_ROW_APART: Distance = 8;
/// The most blanks between a vertical line and text that is still measured against it.
const REACH: i32 = 10;

/// Lines of text that stand one above the other.
pub struct Block {
    /// Without rule lines.
    pub lines: Vec<Strip>,
    pub bounds: Bounds,
    /// The stretches in sight, nearest first.
    pub near: Vec<(Distance, StretchId)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bounds {
    /// The first row, as wide as the whole block.
    pub top: Strip,
    pub bottom: i32,
}

impl Bounds {
    /// `lines` are in reading order, and there is at least one.
    pub fn of(lines: &[Strip]) -> Self {
        let top = lines.iter().fold(lines[0], |top, line| {
            Strip::new(top.row, top.left.min(line.left), top.right.max(line.right))
        });
        Self { top, bottom: lines[lines.len() - 1].row }
    }
}

/// Whether the lines of adjacent rows share enough columns to be written as one text.
fn are_stacked(upper: Strip, lower: Strip) -> bool {
    2 * upper.overlap(lower) >= upper.width().min(lower.width())
}

pub struct Distances<'a> {
    pub grid: &'a Grid<'a>,
    pub wires: &'a Wires,
    pub stretches: &'a Stretches,
    /// The stretch of each phrase that interrupts a horizontal line.
    inset_phrases: FxHashMap<u32, StretchId>,
    pub interrupted: FxHashSet<StretchId>,
}

impl<'a> Distances<'a> {
    pub fn new(
        grid: &'a Grid,
        wires: &'a Wires,
        stretches: &'a Stretches,
        insets: &[Inset],
    ) -> Self {
        let (mut inset_phrases, mut interrupted) = (FxHashMap::default(), FxHashSet::default());
        for inset in insets {
            let Some(stretch) = stretches.leaving(inset.stroke, inset.arm) else { continue };
            interrupted.insert(stretch);
            if let Owner::Phrase(phrase) = grid.owner(inset.lines[0].end(Dir::Left))
                && !inset.arm.is_vertical()
            {
                inset_phrases.insert(phrase, stretch);
            }
        }
        Self { grid, wires, stretches, inset_phrases, interrupted }
    }

    pub fn blocks(&self, phrases: &[Phrase]) -> Vec<Block> {
        let free = || phrases.iter().enumerate().filter(|(_, phrase)| !phrase.taken);
        let mut sets = UnionFind::<usize>::new(phrases.len());
        for (index, phrase) in free() {
            for at in phrase.strip.step(Dir::Down).cells() {
                if let Owner::Phrase(below) = self.grid.owner(at)
                    && let below = below as usize
                    && !phrases[below].taken
                    && at.col == phrase.strip.left.max(phrases[below].strip.left)
                    && are_stacked(phrase.strip, phrases[below].strip)
                    && !self.beside_different_lines(phrase.strip, phrases[below].strip)
                {
                    sets.union(index, below);
                }
            }
        }
        let mut members = vec![Vec::new(); phrases.len()];
        free().for_each(|(index, phrase)| members[sets.find_mut(index)].push(*phrase));
        let stacks = members.into_iter().filter(|stack| !stack.is_empty());
        let mut blocks: Vec<Block> = stacks.map(|stack| self.block(&stack)).collect();
        blocks.sort_by_key(|block| block.bounds);
        blocks
    }

    fn block(&self, stack: &[Phrase]) -> Block {
        let strips: Vec<Strip> = stack.iter().map(|phrase| phrase.strip).collect();
        let bounds = Bounds::of(&strips);
        let mut near: Vec<_> = strips.iter().flat_map(|&strip| self.near(strip)).collect();
        // A ragged block faces a line with its whole width.
        let faces =
            [(bounds.top, Dir::Up), (Strip { row: bounds.bottom, ..bounds.top }, Dir::Down)];
        for (face, dir) in faces {
            near.extend(self.facing(face, dir).into_iter().map(|(distance, s)| (distance + 2, s)));
        }
        near.sort_unstable_by_key(|&(distance, stretch)| (stretch, distance));
        near.dedup_by_key(|&mut (_, stretch)| stretch);
        near.sort_unstable();
        let lines = stack.iter().filter(|phrase| !phrase.is_rule).map(|phrase| phrase.strip);
        Block { lines: lines.collect(), bounds, near }
    }

    /// The stretches in sight of one line of text.
    pub fn near(&self, line: Strip) -> Vec<(Distance, StretchId)> {
        let sides = Dir::HORIZONTAL.into_iter().filter_map(|dir| self.sideways(line, dir));
        sides.chain(Dir::VERTICAL.into_iter().flat_map(|dir| self.facing(line, dir))).collect()
    }

    /// Whether text sits where the label of a horizontal line would.
    pub fn lies_along_line(&self, line: Strip) -> bool {
        let mut lines = Dir::VERTICAL.into_iter().flat_map(|dir| self.facing(line, dir));
        lines.any(|(distance, _)| distance == ALONG)
            && !Dir::HORIZONTAL.iter().any(|&dir| {
                let next = self.grid.next_ink(line.end(dir), dir, 3);
                next.and_then(|at| self.wires.at(self.grid, at))
                    .is_some_and(|id| self.wires[id].is_linked(dir.back()))
            })
    }

    fn beside_different_lines(&self, one: Strip, two: Strip) -> bool {
        let [one, two] = [one, two].map(|line| {
            let sides = Dir::HORIZONTAL.into_iter().filter_map(|dir| self.sideways(line, dir));
            sides.filter(|&(distance, _)| distance == BESIDE).collect::<Vec<_>>()
        });
        !one.is_empty() && !two.is_empty() && !one.iter().any(|line| two.contains(line))
    }

    fn sideways(&self, line: Strip, dir: Dir) -> Option<(Distance, StretchId)> {
        let at = self.grid.next_ink(line.end(dir), dir, REACH)?;
        let Owner::Stroke(id) = self.grid.owner(at) else { return None };
        let stroke = &self.wires[id as usize];
        let gap = (at.col - line.end(dir).col).abs() - 1;
        let is_upright = Dir::VERTICAL.iter().all(|&dir| stroke.is_linked(dir));
        let distance = if gap <= 1 { BESIDE } else { 2 * gap + 1 } + i32::from(!is_upright);
        let stretch = self.stretches.through(id as usize, Dir::Up).filter(|_| !stroke.is_port)?;
        Some((distance, stretch))
    }

    /// The horizontal lines, and the labels set into them, that `line` lies along.
    fn facing(&self, line: Strip, dir: Dir) -> Vec<(Distance, StretchId)> {
        let mut seen: Vec<(StretchId, bool)> = line
            .cells()
            .filter_map(|from| {
                let at = self.grid.next_ink(from, dir, 1)?;
                Some((self.horizontal_at(at)?, at == from.step(dir)))
            })
            .collect();
        seen.sort_unstable();
        // Text across a junction is as near to the line on one side as on the other.
        let straddles =
            seen.iter().filter(|&&(_, is_next)| is_next).count() as i32 + 1 >= line.width();
        let measure = |cells: &[(StretchId, bool)]| {
            let ((stretch, is_next), covered) = (cells[0], cells.len() as i32);
            match is_next {
                true if 2 * covered >= line.width() || straddles && 4 * covered >= line.width() => {
                    Some((ALONG, stretch))
                }
                true => Some((PARTLY_ALONG, stretch)),
                false => {
                    (3 * covered >= line.width() || covered > 3).then_some((A_ROW_APART, stretch))
                }
            }
        };
        seen.chunk_by(|a, b| a == b).filter_map(measure).collect()
    }

    fn horizontal_at(&self, at: Pos) -> Option<StretchId> {
        if let Owner::Phrase(phrase) = self.grid.owner(at) {
            return self.inset_phrases.get(&phrase).copied();
        }
        let id = self.wires.at(self.grid, at)?;
        let stroke = &self.wires[id];
        let is_level = Dir::HORIZONTAL.iter().any(|&dir| stroke.is_linked(dir))
            || matches!(stroke.glyph, Glyph::Slant(_));
        self.stretches.through(id, Dir::Left).filter(|_| is_level && !stroke.is_port)
    }
}
