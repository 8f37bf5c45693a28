//! Gives each block of text to a stretch of line, sets it aside, or reports it as unclear.
//!
//! This lists the lines that a block may belong to, has [`placing`] choose among them, and then
//! checks that the labels of each line read as one.

use std::ops::RangeInclusive;

use super::blocks::{A_ROW_APART, ALONG, BESIDE, Block, Bounds, Distance, Distances};
use super::ends::Inset;
use super::findings::{Findings, ambiguous, untraceable};
use super::grid::{Dir, Strip};
use super::notes::{self, Role};
use super::placing::{self, Cost, Label, MARGIN, Pair, SECOND_CHOICE};
use super::routes::Route;
use super::stretches::{StretchId, Tip};
use super::text::Phrase;
use super::wires::Link;
use crate::base::Diagnostic;

/// How far a block may be from a line that takes it over from a nearer one with another label.
const FARTHEST_SECOND: Distance = 9;

/// The lines of text on each stretch, top to bottom. A route whose label is unclear is marked.
/// `rows` are those of the drawing itself.
pub fn assign(
    distances: &Distances,
    phrases: &[Phrase],
    insets: Vec<Inset>,
    routes: &mut [Route],
    rows: RangeInclusive<i32>,
    findings: &mut Findings,
) -> Vec<Vec<Strip>> {
    let (grid, count) = (distances.grid, distances.stretches.all.len());
    let mut routes_on = vec![Vec::new(); count];
    for (index, route) in routes.iter().enumerate() {
        route.path.iter().for_each(|end| routes_on[end.stretch].push(index));
    }
    let mut free = distances.blocks(phrases);
    free.retain(|block| !block.lines.is_empty());
    let roles = notes::roles(grid, phrases, &free, rows);
    let (mut blocks, mut others) = (Vec::new(), Vec::new());
    for (block, role) in free.into_iter().zip(roles) {
        if role == Role::Label { blocks.push(block) } else { others.push((block, role)) }
    }
    blocks.extend(insets.into_iter().filter_map(|Inset { lines, stroke, arm }| {
        let near = vec![(0, distances.stretches.leaving(stroke, arm)?)];
        Some(Block { bounds: Bounds::of(&lines), lines, near })
    }));
    blocks.sort_by_key(|block| block.bounds);

    let mut state = Assignment {
        distances,
        routes_on,
        on: vec![Vec::new(); count],
        is_labelled: vec![false; count],
        unclear: Vec::new(),
        findings,
    };
    state.place_all(&blocks, routes.len());
    state.place_or_set_aside(&others, routes);
    state.share_along_merges(routes);
    for &route in state.unclear.iter().flat_map(|&stretch| &state.routes_on[stretch]) {
        routes[route].is_sure = false;
    }
    let lines =
        |blocks: &Vec<&Block>| blocks.iter().flat_map(|block| block.lines.clone()).collect();
    state.on.iter().map(lines).collect()
}

fn is_clearly_nearer(near: Distance, far: Distance) -> bool {
    far >= near + 2 && 2 * far > 3 * near
}

fn is_inset(block: &Block) -> bool {
    matches!(block.near[..], [(0, _)])
}

struct Assignment<'a> {
    distances: &'a Distances<'a>,
    /// For each stretch: the routes along it, its blocks, and whether any of its routes has a label.
    routes_on: Vec<Vec<usize>>,
    on: Vec<Vec<&'a Block>>,
    is_labelled: Vec<bool>,
    /// The stretches whose labels may be other than those that they were given.
    unclear: Vec<StretchId>,
    findings: &'a mut Findings,
}

impl<'a> Assignment<'a> {
    fn place_all(&mut self, blocks: &'a [Block], route_count: usize) {
        let nearest: Vec<_> = blocks.iter().map(|block| self.nearest(block)).collect();
        let mut claims = vec![0; self.on.len()];
        nearest.iter().flatten().for_each(|&(_, stretch)| claims[stretch] += 1);
        let label = |(block, nearest): (&Block, &Vec<_>)| Label {
            bounds: block.bounds,
            options: self.options(block, nearest, &claims),
        };
        let labels: Vec<Label> = blocks.iter().zip(&nearest).map(label).collect();
        let chosen =
            placing::choose(&labels, self.distances.stretches, &self.routes_on, route_count);
        let mut has_label = vec![false; route_count];
        for (block, mut stretches) in blocks.iter().zip(chosen) {
            self.on[stretches[0]].push(block);
            // Two stretches of the same arrows are no rivals.
            stretches.dedup_by(|one, two| self.routes_on[*one] == self.routes_on[*two]);
            if stretches.len() > 1 {
                self.contest(block, &stretches);
            }
        }
        for stretch in (0..self.on.len()).filter(|&stretch| !self.on[stretch].is_empty()) {
            self.routes_on[stretch].iter().for_each(|&route| has_label[route] = true);
        }
        let is_labelled =
            |routes: &Vec<usize>| routes.is_empty() || routes.iter().any(|&r| has_label[r]);
        self.is_labelled = self.routes_on.iter().map(is_labelled).collect();
        for stretch in 0..self.on.len() {
            if !self.routes_on[stretch].is_empty() {
                self.check_one_label(stretch);
                self.check_own_lines(stretch);
            }
        }
    }

    /// The nearest stretch, and those that are about as near.
    fn nearest(&self, block: &Block) -> Vec<(Distance, StretchId)> {
        let is_choice = |&(far, stretch): &(Distance, StretchId)| {
            let (least, nearest) = block.near[0];
            !is_clearly_nearer(least, far)
                || (far < A_ROW_APART && self.forks_into(stretch, nearest))
        };
        block.near.iter().copied().filter(is_choice).collect()
    }

    /// `claims` counts the blocks that have each stretch among their nearest.
    fn options(
        &self,
        block: &Block,
        nearest: &[(Distance, StretchId)],
        claims: &[usize],
    ) -> Vec<(Cost, StretchId)> {
        let usual = self.at_fork(nearest, claims).or_else(|| self.at_merge(nearest));
        let is_crowded = nearest.iter().all(|&(_, stretch)| claims[stretch] > 1);
        let option = |&(far, stretch): &(Distance, StretchId)| {
            if nearest.contains(&(far, stretch)) {
                return Some((
                    if usual.is_some_and(|usual| usual != stretch) { MARGIN } else { 0 },
                    stretch,
                ));
            }
            let extra = (far - nearest[0].0) as Cost / 2;
            (is_crowded && far <= FARTHEST_SECOND).then_some((SECOND_CHOICE + extra, stretch))
        };
        let mut options: Vec<_> = block.near.iter().filter_map(option).collect();
        options.sort_by_key(|&(cost, _)| cost);
        options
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

    /// Text in both corners of a fork belongs to the branches. Text in one corner belongs to the
    /// trunk if it keeps close to it.
    fn at_fork(&self, nearest: &[(Distance, StretchId)], claims: &[usize]) -> Option<StretchId> {
        let [one, two] = *nearest else { return None };
        let mut pairs = [(one, two), (two, one)].into_iter();
        let ((far, trunk), (_, branch)) = pairs.find(|(a, b)| self.forks_into(a.1, b.1))?;
        if claims[trunk] > 1 { Some(branch) } else { (far == BESIDE).then_some(trunk) }
    }

    /// Where a branch meets a shared line, text beside the branch is its own, and text that lies
    /// across the junction is shared.
    fn at_merge(&self, nearest: &[(Distance, StretchId)]) -> Option<StretchId> {
        let [(near, one), (ALONG, two)] = *nearest else { return None };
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

    /// The blocks of a stretch must read as one label, or else each keep close to the line.
    fn check_one_label(&mut self, stretch: StretchId) {
        let grid = self.distances.grid;
        let is_close =
            |block: &Block| block.near.iter().any(|&(far, s)| s == stretch && far <= ALONG);
        let are_one = |upper: &Block, lower: &Block| {
            let (one, two, first) = (upper.bounds, lower.bounds, grid.text(upper.lines[0]));
            let is_level = [one.bottom, two.top.row, two.bottom] == [one.top.row; 3];
            if is_inset(upper) && is_inset(lower) && is_level {
                // Whatever stands between the two may be text too, unless the first is a step's number.
                return first.len() <= 4 && first.starts_with('(') && first.ends_with(')');
            }
            Pair::of(one, two) != Pair::Apart
                || (is_level && one.top.overlap(two.top) >= -3)
                || (is_close(upper) && is_close(lower) && !(is_inset(upper) && is_inset(lower)))
        };
        if let Some(pair) = self.on[stretch].windows(2).find(|pair| !are_one(pair[0], pair[1])) {
            let help = "write them as one label, or move one nearer to the line it is meant for";
            let spot = ambiguous(grid, pair[1].lines[0], "two labels stand by the same line", help);
            self.findings.doubt(spot.at(grid.span(pair[0].lines[0]), "the other"));
            self.unclear
                .extend(pair.iter().flat_map(|block| &block.near).map(|&(_, stretch)| stretch));
        }
    }

    /// No line of a label may sit nearer to an arrow that has been left with none.
    fn check_own_lines(&mut self, stretch: StretchId) {
        for block in self.on[stretch].clone() {
            // A long label may run over another line, and then only seems to be set into it.
            let within = if is_inset(block) { BESIDE } else { ALONG + 2 };
            let rival = block.lines.iter().find_map(|&line| {
                let near = self.distances.near(line);
                let own = near.iter().filter(|&&(_, s)| s == stretch).map(|&(far, _)| far).min();
                near.into_iter().find(|&(far, other)| {
                    far <= within && own.is_none_or(|own| far < own) && !self.is_labelled[other]
                })
            });
            if let Some((_, other)) = rival {
                self.contest(block, &[stretch, other]);
            }
        }
    }

    /// Where most arrows have labels, a likely note in sight of one that has none may be its label.
    /// It is, if that is the only one.
    fn place_or_set_aside(&mut self, others: &'a [(Block, Role)], routes: &[Route]) {
        let grid = self.distances.grid;
        let is_bare = |route: &&Route| route.path.iter().all(|end| self.on[end.stretch].is_empty());
        let is_usual = 2 * routes.iter().filter(is_bare).count() < routes.len();
        let mut missing =
            routes.iter().filter(is_bare).filter(|route| route.from != Link::Nowhere).count();
        for (block, role) in others {
            let first = block.lines[0];
            let bare =
                block.near.iter().find(|&&(_, stretch)| is_usual && !self.is_labelled[stretch]);
            let is_title = grid.text(first).to_lowercase().starts_with("fig");
            match (role, bare) {
                (Role::Note, _) | (Role::LikelyNote, None) => self.findings.set_aside(grid, first),
                (Role::LikelyNote, _) if is_title => self.findings.set_aside(grid, first),
                (Role::LikelyNote, Some(&(A_ROW_APART, stretch))) if missing == 1 => {
                    self.on[stretch].push(block);
                    missing = 0;
                }
                _ => {
                    let help = "move a label next to its line, or begin a note with `←`";
                    self.findings.doubt(untraceable(
                        grid,
                        first,
                        "this text belongs to no box or arrow",
                        help,
                    ));
                    self.unclear.extend(block.near.iter().map(|&(_, stretch)| stretch));
                }
            }
        }
    }

    /// The only label of a line that collects several others, `└──┴──┴──┘`, is for all of them.
    fn share_along_merges(&mut self, routes: &[Route]) {
        for net in &self.distances.stretches.nets {
            let labelled: Vec<_> =
                net.iter().filter(|&&stretch| !self.on[stretch].is_empty()).collect();
            let [&stretch] = labelled[..] else { continue };
            let ([block], [route, _, ..]) = (&self.on[stretch][..], &self.routes_on[stretch][..])
            else {
                continue;
            };
            let last = routes[*route].last().stretch;
            let all_merge = net
                .iter()
                .all(|&s| self.routes_on[s].iter().all(|&r| routes[r].last().stretch == last));
            if all_merge && block.near.contains(&(ALONG, stretch)) {
                self.on.swap(stretch, last);
            }
        }
    }

    fn contest(&mut self, block: &Block, rivals: &[StretchId]) {
        let Distances { grid, wires, stretches, .. } = self.distances;
        let help = "move it nearer to its own line, or set it into the line: `-- label -->`";
        let spot =
            ambiguous(grid, block.lines[0], "this label could belong to either of two lines", help);
        let mark = |spot: Diagnostic, (&stretch, text): (&StretchId, &str)| {
            spot.at(grid.span(wires[stretches.all[stretch].shown_at].at), text)
        };
        self.findings.doubt(rivals.iter().zip(["this one", "or this"]).fold(spot, mark));
        self.unclear.extend(rivals);
    }
}
