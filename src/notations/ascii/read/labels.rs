//! Gives each block of text to a stretch of line, sets it aside, or refuses it.
//!
//! A block goes to the line that is clearly nearest. Among lines that are about as near, it goes
//! to the only one that has no label yet. Whatever that leaves open is an error.

use std::ops::RangeInclusive;

use super::blocks::{A_ROW_APART, ALONG, BESIDE, Block, Bounds, Distance, Distances};
use super::ends::Inset;
use super::grid::{Dir, Grid, Owner, Pos, Strip};
use super::routes::Route;
use super::stretches::{StretchId, Tip};
use super::text::{self, Phrase};
use crate::base::{Code, Diagnostic};

/// Text further than this from every line is no label, or too doubtful a one.
const FARTHEST: Distance = 13;
/// How far a block may be from a bare line that takes it over from a line with another label.
const SECOND_CHOICE: Distance = 9;

const NOTE_HEADINGS: [&str; 3] = ["note:", "notes:", "legend:"];

/// The lines of text on each stretch, top to bottom. `rows` are those of the drawing itself.
pub fn assign(
    distances: &Distances,
    phrases: &[Phrase],
    insets: Vec<Inset>,
    routes: &[Route],
    rows: RangeInclusive<i32>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Vec<Strip>>, Diagnostic> {
    let (grid, count) = (distances.grid, distances.stretches.all.len());
    let mut state = Assignment {
        distances,
        blocks: Vec::new(),
        placed: Vec::new(),
        on: vec![Vec::new(); count],
        wanted_by: vec![Vec::new(); count],
        routes_on: vec![Vec::new(); count],
        is_labelled: vec![false; routes.len()],
    };
    for (index, route) in routes.iter().enumerate() {
        route.path.iter().for_each(|end| state.routes_on[end.stretch].push(index));
    }
    for Inset { lines, stroke, arm } in insets {
        let near = Vec::from_iter(distances.stretches.leaving(stroke, arm).map(|found| (0, found)));
        state.add(Block { bounds: Bounds::of(&lines), lines, near });
    }
    let (mut heading, mut asides): (Option<Strip>, Vec<Block>) = (None, Vec::new());
    for block in distances.blocks(phrases) {
        let Bounds { top, bottom } = block.bounds;
        let nearest = block.near.first().map(|&(distance, _)| distance);
        let is_apart = bottom + 1 < *rows.start() || top.row - 1 > *rows.end();
        let Some(&first) = block.lines.first() else { continue };
        let opening = grid.text(first).to_lowercase();
        let is_note = NOTE_HEADINGS.iter().any(|word| opening.starts_with(word));
        let is_headed = heading.is_some_and(|h| top.row <= h.row + 2 && h.overlap(top) > 0);
        if is_note && block.lines.len() == 1 && opening.ends_with(':') {
            heading = Some(first);
        }
        // A margin note may run on below its box, and so come level with a line.
        let in_margin = is_in_margin(grid, &block);
        let farthest = if in_margin { A_ROW_APART } else { FARTHEST };
        if is_note || is_headed {
            warnings.push(text::aside(grid, first));
        } else if !is_apart && nearest.is_some_and(|distance| distance <= farthest) {
            state.add(block);
        } else if bottom < *rows.start()
            || top.row > *rows.end()
            || in_margin && nearest.is_none_or(|distance| distance > FARTHEST)
        {
            asides.push(block);
        } else {
            return Err(stray(grid, first));
        }
    }
    state.place_all()?;
    // Where most arrows have labels, text in sight of one that has none may be its label after all.
    let is_usual = 2 * state.is_labelled.iter().filter(|&&is| is).count() > routes.len();
    for block in asides {
        if is_usual && block.near.iter().any(|&(_, stretch)| state.is_bare(stretch)) {
            return Err(stray(grid, block.lines[0]));
        }
        warnings.push(text::aside(grid, block.lines[0]));
    }
    let lines = |blocks: &Vec<usize>| {
        let mut blocks: Vec<&Block> = blocks.iter().map(|&block| &state.blocks[block]).collect();
        blocks.sort_by_key(|block| block.bounds);
        blocks.iter().flat_map(|block| block.lines.iter().copied()).collect()
    };
    Ok(state.on.iter().map(lines).collect())
}

fn stray(grid: &Grid, line: Strip) -> Diagnostic {
    Diagnostic::error(Code::Untraceable, "this text belongs to no box or arrow")
        .at(grid.span(line), "")
        .help("move a label next to its line, or begin a note with `←`")
}

/// Whether a block stands out in the margin, level with a box.
fn is_in_margin(grid: &Grid, block: &Block) -> bool {
    let next = |line: &Strip, dir: Dir| {
        let room = if dir == Dir::Left { line.left } else { grid.row(line.row).right - line.right };
        grid.next_ink(line.end(dir), dir, room).filter(|&at| grid.owner(at) != Owner::Frame)
    };
    Dir::HORIZONTAL.into_iter().any(|out| {
        block.lines.iter().all(|line| next(line, out).is_none())
            && block
                .lines
                .iter()
                .any(|line| next(line, out.back()).is_some_and(|at| grid.is_box(at)))
    })
}

fn is_clearly_nearer(near: Distance, far: Distance) -> bool {
    far >= near + 2 && 2 * far > 3 * near
}

struct Assignment<'a> {
    distances: &'a Distances<'a>,
    blocks: Vec<Block>,
    placed: Vec<bool>,
    /// For each stretch: its blocks, the blocks that may be its own, and the routes along it.
    on: Vec<Vec<usize>>,
    wanted_by: Vec<Vec<usize>>,
    routes_on: Vec<Vec<usize>>,
    /// For each route.
    is_labelled: Vec<bool>,
}

impl Assignment<'_> {
    fn add(&mut self, block: Block) {
        self.blocks.push(block);
        self.placed.push(false);
        let index = self.blocks.len() - 1;
        match self.choices(index)[..] {
            [(_, only)] => self.place(index, only),
            ref several => several.iter().for_each(|&(_, s)| self.wanted_by[s].push(index)),
        }
    }

    /// The nearest stretch, and those that are about as near.
    fn choices(&self, block: usize) -> Vec<(Distance, StretchId)> {
        let near = &self.blocks[block].near;
        let is_choice = |&(far, stretch): &(Distance, StretchId)| {
            let (least, nearest) = near[0];
            !is_clearly_nearer(least, far)
                || (far < A_ROW_APART && self.forks_into(stretch, nearest))
        };
        near.iter().copied().filter(is_choice).collect()
    }

    /// Whether `trunk` is the upright of a `┌─┴─┐`, and `branch` its left or right half.
    fn forks_into(&self, trunk: StretchId, branch: StretchId) -> bool {
        let Distances { wires, stretches, .. } = self.distances;
        self.routes_on[trunk].len() > self.routes_on[branch].len()
            && stretches.all[trunk].tips.iter().any(|tip| {
                tip.is_junction
                    && tip.arm == Dir::Up
                    && (!wires[tip.stroke].is_linked(Dir::Down) || wires[tip.stroke].degree() == 4)
                    && Dir::HORIZONTAL
                        .iter()
                        .any(|&d| stretches.leaving(tip.stroke, d) == Some(branch))
            })
    }

    fn place(&mut self, block: usize, stretch: StretchId) {
        self.placed[block] = true;
        if self.on[stretch].is_empty() {
            self.routes_on[stretch].iter().for_each(|&route| self.is_labelled[route] = true);
        }
        self.on[stretch].push(block);
    }

    /// Whether no arrow along the stretch has a label anywhere.
    fn is_bare(&self, stretch: StretchId) -> bool {
        !self.routes_on[stretch].iter().any(|&route| self.is_labelled[route])
    }

    /// Whether a block stands right under the last label of a stretch.
    fn continues(&self, block: usize, stretch: StretchId) -> bool {
        let top = self.blocks[block].bounds.top;
        self.on[stretch].last().map(|&upper| self.blocks[upper].bounds).is_some_and(|upper| {
            upper.bottom + 1 == top.row && 2 * upper.top.overlap(top) >= top.width()
        })
    }

    fn is_inset(&self, block: usize) -> bool {
        matches!(self.blocks[block].near[..], [(0, _)])
    }

    /// Whether a block is a tag such as `(A)`, which goes with the text that follows it.
    fn is_step_number(&self, block: usize) -> bool {
        let text = self.distances.grid.text(self.blocks[block].lines[0]);
        text.len() <= 4 && text.starts_with('(') && text.ends_with(')')
    }

    fn place_all(&mut self) -> Result<(), Diagnostic> {
        self.eliminate((0..self.blocks.len()).rev().collect());
        for block in 0..self.blocks.len() {
            if !self.placed[block]
                && let Some(stretch) = self
                    .least_labelled(block)
                    .or_else(|| self.at_fork(block))
                    .or_else(|| self.at_merge(block))
            {
                self.place(block, stretch);
                self.eliminate(self.wanted_by[stretch].clone());
            }
        }
        if let Some(block) = self.placed.iter().position(|placed| !placed) {
            return Err(self.contested(block, self.choices(block).iter().map(|&(_, s)| s)));
        }
        (0..self.on.len()).try_for_each(|stretch| self.keep_one_label(stretch))?;
        (0..self.on.len()).try_for_each(|stretch| self.refuse_mixed_blocks(stretch))
    }

    /// Places each block that has only one empty stretch left to choose from.
    fn eliminate(&mut self, mut pending: Vec<usize>) {
        while let Some(block) = pending.pop() {
            let mut empty = self.choices(block);
            empty.retain(|&(_, stretch)| self.on[stretch].is_empty());
            if let ([(_, stretch)], false) = (&empty[..], self.placed[block]) {
                self.place(block, *stretch);
                pending.extend(&self.wanted_by[*stretch]);
            }
        }
    }

    fn least_labelled(&self, block: usize) -> Option<StretchId> {
        let load = |stretch: StretchId| (self.on[stretch].len(), !self.is_bare(stretch));
        let mut loads: Vec<_> = self.choices(block).iter().map(|&(_, s)| (load(s), s)).collect();
        loads.sort_unstable();
        match loads[..] {
            [(least, stretch), (next, _), ..] if least < next => Some(stretch),
            _ => None,
        }
    }

    /// Text in both corners of a fork belongs to the branches. Text in one corner belongs to the
    /// trunk if it keeps close to it.
    fn at_fork(&self, block: usize) -> Option<StretchId> {
        let [one, two] = self.choices(block)[..] else { return None };
        let mut pairs = [(one, two), (two, one)].into_iter();
        let ((far, trunk), (_, branch)) = pairs.find(|(a, b)| self.forks_into(a.1, b.1))?;
        if self.wanted_by[trunk].len() > 1 {
            Some(branch)
        } else {
            (far == BESIDE).then_some(trunk)
        }
    }

    /// Where a branch meets a shared line, text beside the branch is its own, and text that lies
    /// across the junction is shared.
    fn at_merge(&self, block: usize) -> Option<StretchId> {
        let [(near, one), (ALONG, two)] = self.choices(block)[..] else { return None };
        let stretches = self.distances.stretches;
        let is_level = |tip: &Tip| {
            tip.is_junction
                && Dir::HORIZONTAL.iter().any(|&d| stretches.leaving(tip.stroke, d) == Some(two))
        };
        let tip = stretches.all[one].tips.into_iter().find(is_level)?;
        let is_within = |part: StretchId, whole: StretchId| {
            self.routes_on[part]
                .iter()
                .all(|route| self.routes_on[whole].binary_search(route).is_ok())
        };
        match (near, tip.arm.is_vertical()) {
            (BESIDE, true) => is_within(one, two).then_some(one),
            (ALONG, false) if is_within(one, two) => Some(two),
            (ALONG, false) => is_within(two, one).then_some(one),
            _ => None,
        }
    }

    /// A stretch has one label. If it has been given blocks that do not read as one, then one of
    /// them must be able to move to a line that has none, or whose label it continues.
    fn keep_one_label(&mut self, stretch: StretchId) -> Result<(), Diagnostic> {
        let mut held = self.on[stretch].clone();
        held.sort_by_key(|&block| self.blocks[block].bounds);
        let stacked = |pair: &[usize]| {
            let [upper, lower] = [pair[0], pair[1]].map(|block| self.blocks[block].bounds);
            let mut near = self.blocks[pair[1]].near.iter();
            let strays = near.any(|&(_, other)| other != stretch && self.continues(pair[1], other));
            (1..=2).contains(&(lower.top.row - upper.bottom))
                && upper.top.overlap(lower.top) > if strays { 0 } else { -4 }
        };
        if held.windows(2).all(|pair| {
            stacked(pair) || pair.iter().all(|&b| self.is_inset(b)) && self.is_step_number(pair[0])
        }) {
            return Ok(());
        }
        let may_take = |block: usize, other: StretchId| {
            self.is_bare(other) || (other != stretch && self.continues(block, other))
        };
        let second_choices = |&block: &usize| {
            let near = self.blocks[block].near.iter().filter(|&&(far, _)| far <= SECOND_CHOICE);
            near.map(move |&(_, other)| (block, other))
        };
        let moves: Vec<_> = held
            .iter()
            .flat_map(second_choices)
            .filter(|&(block, other)| may_take(block, other))
            .collect();
        let level = |pair: &[usize]| {
            let [left, right] = [pair[0], pair[1]].map(|block| self.blocks[block].bounds);
            [left.bottom, right.top.row, right.bottom] == [left.top.row; 3]
                && left.top.overlap(right.top) >= -3
        };
        match moves[..] {
            [] if held.windows(2).all(level) => Ok(()),
            [(block, other)] if held.len() == 2 => {
                self.on[stretch].retain(|&kept| kept != block);
                self.place(block, other);
                Ok(())
            }
            _ => {
                let mark =
                    |index: usize| self.distances.grid.span(self.blocks[held[index]].lines[0]);
                Err(Diagnostic::error(Code::Ambiguous, "two labels stand by the same line")
                    .at(mark(1), "")
                    .at(mark(0), "the other")
                    .help(
                        "write them as one label, or move one nearer to the line it is meant for",
                    ))
            }
        }
    }

    /// Refuses a block in which one line of text sits by an arrow that has been left with no label.
    fn refuse_mixed_blocks(&self, stretch: StretchId) -> Result<(), Diagnostic> {
        for &block in &self.on[stretch] {
            // A long label may run over another line, and then only seems to be set into it.
            let within = if self.is_inset(block) { BESIDE } else { ALONG + 2 };
            for &line in &self.blocks[block].lines {
                let near = self.distances.near(line);
                let own = near.iter().filter(|&&(_, s)| s == stretch).map(|&(far, _)| far).min();
                let rival = near.iter().find(|&&(far, other)| {
                    far <= within && own.is_none_or(|own| far < own) && self.is_bare(other)
                });
                if let Some(&(_, other)) = rival {
                    return Err(self.contested(block, [stretch, other].into_iter()));
                }
            }
        }
        Ok(())
    }

    fn contested(&self, block: usize, rivals: impl Iterator<Item = StretchId>) -> Diagnostic {
        let Distances { grid, wires, stretches, .. } = self.distances;
        let error =
            Diagnostic::error(Code::Ambiguous, "this label could belong to either of two lines")
                .at(grid.span(self.blocks[block].lines[0]), "")
                .help("move it nearer to its own line, or set it into the line: `-- label -->`");
        let place = |stretch: StretchId| -> Pos { wires[stretches.all[stretch].shown_at].at };
        rivals
            .zip(["this one", "or this"])
            .fold(error, |e, (s, text)| e.at(grid.span(place(s)), text))
    }
}
