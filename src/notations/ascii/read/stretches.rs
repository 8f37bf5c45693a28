//! Cuts the lines into stretches, which run between nodes and junctions, and groups them in nets.
//!
//! Four arms at one spot are a crossing if both lines are one-way arrows in their own right, and a
//! junction otherwise. Two whole bends that touch are told apart in the same way.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::{Findings, ambiguous, untraceable};
use super::glyph::Glyph;
use super::grid::{Dir, Grid};
use super::wires::{Link, StrokeId, Wires};

pub type StretchId = usize;

/// Where a stretch stops: at a junction, or at the last stroke before a node or nowhere.
#[derive(Debug, Clone, Copy)]
pub struct Tip {
    pub stroke: StrokeId,
    /// The arm by which the stretch leaves its junction, or else reaches its node.
    pub arm: Dir,
    pub is_junction: bool,
    /// Whether some head on the stretch points this way.
    pub is_pointed_at: bool,
}

#[derive(Debug, Clone)]
pub struct Stretch {
    pub tips: [Tip; 2],
    /// A head, or else any stroke, to point at in messages.
    pub shown_at: StrokeId,
    /// Whether two of its heads point at each other.
    pub clashes: bool,
}

/// One end of a stretch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct End {
    pub stretch: StretchId,
    pub side: usize,
}

impl End {
    pub fn other(self) -> Self {
        Self { side: 1 - self.side, ..self }
    }
}

pub struct Stretches {
    pub all: Vec<Stretch>,
    /// The stretch of each stroke that is not a junction: its vertical and its horizontal one.
    of_stroke: Vec<[Option<u32>; 2]>,
    pub at_junction: FxHashMap<StrokeId, Vec<End>>,
    /// Stretches that are joined by junctions.
    pub nets: Vec<Vec<StretchId>>,
    pub net_of: Vec<usize>,
}

/// The ends of a net that are not junctions, by what the heads say of them.
#[derive(Default)]
pub struct Terminals {
    pub sources: Vec<End>,
    pub targets: Vec<End>,
}

pub fn cut(grid: &Grid, wires: &mut Wires, findings: &mut Findings) -> Stretches {
    let mut junctions = FxHashSet::default();
    let mut stretches = Stretches::new(wires, &junctions);
    let one_way: Vec<bool> = stretches.nets.iter().map(|net| stretches.is_one_way(net)).collect();
    let net = |id: StrokeId, dir| stretches.through(id, dir).map(|s| stretches.net_of[s]);
    let branch_rows = |net: &Vec<StretchId>| -> FxHashSet<i32> {
        let tips = stretches.terminals(net).targets.into_iter().map(|end| stretches.tip(end));
        tips.filter(|tip| tip.arm.is_vertical()).map(|tip| wires[tip.stroke].at.row).collect()
    };
    let branch_rows: Vec<_> = stretches.nets.iter().map(branch_rows).collect();
    let mut joined_to_arrow = vec![false; one_way.len()];
    for id in wires.ids().into_iter().filter(|&id| wires[id].degree() == 4) {
        let (Some(one), Some(two)) = (net(id, Dir::Up), net(id, Dir::Left)) else { continue };
        let help = "draw a crossing as `-|-`, and a junction with three arms";
        let unclear = || ambiguous(grid, wires[id].at, "these lines may cross or join", help);
        // In `┌─┼─┐` with three heads below, the middle line may be a branch or only pass through.
        let is_branch =
            stretches.nets[two].len() > 1 && !branch_rows[one].is_disjoint(&branch_rows[two]);
        // Two slants on the same side fan out: they are no straight line.
        let [above, below] =
            Dir::VERTICAL.map(|dir| wires.next(id, dir).map(|(next, _)| wires[next].at.col));
        let fans_out = above == below && above != Some(wires[id].at.col);
        if one_way[one] && one_way[two] && (is_branch || fans_out) {
            findings.doubt_line(id, unclear());
        }
        for (own, other) in [(one, two), (two, one)].into_iter().filter(|&(own, _)| !one_way[own]) {
            junctions.insert(id);
            if one_way[other] && std::mem::replace(&mut joined_to_arrow[own], true) {
                findings.doubt_line(id, unclear());
            }
        }
    }
    let mut changed = !junctions.is_empty();
    for (one, dir, two) in std::mem::take(&mut wires.touching_bends) {
        let is_whole = |id: StrokeId| {
            let at_junction = || stretches.at_junction.get(&id)?.first().map(|end| end.stretch);
            let stretch = stretches.through(id, dir).or_else(at_junction);
            stretch.is_some_and(|stretch| one_way[stretches.net_of[stretch]])
        };
        let is_open = !wires[one].is_linked(dir) && !wires[two].is_linked(dir.back());
        if is_open && wires.exists(one) && wires.exists(two) && !(is_whole(one) && is_whole(two)) {
            wires.join(one, dir, two);
            junctions.extend([one, two]);
            changed = true;
        }
    }
    if changed {
        stretches = Stretches::new(wires, &junctions);
    }
    doubt_hidden_forks(grid, wires, &stretches, findings);
    let is_traced = |id: &StrokeId| {
        stretches.at_junction.contains_key(id)
            || wires[*id].arms().all(|arm| stretches.through(*id, arm).is_some())
    };
    if let Some(id) = wires.ids().into_iter().find(|id| !is_traced(id)) {
        let help = "draw a box as a rectangle with no arrowhead on its border";
        findings.doubt(untraceable(grid, wires[id].at, "this line runs in a ring", help));
    }
    stretches
}

/// A line with two heads that bends right against a node may as well be a fork from that node.
fn doubt_hidden_forks(grid: &Grid, wires: &Wires, stretches: &Stretches, findings: &mut Findings) {
    let is_fork = |&id: &StrokeId| {
        let stroke = &wires[id];
        let abuts = |arm: Dir| {
            let behind = stroke.at.step(arm.back());
            !stroke.is_linked(arm.back())
                && (grid.is_box(behind) || arm == Dir::Down && grid.is_text(behind))
        };
        let has_two_heads =
            |s: StretchId| stretches.all[s].tips.iter().all(|tip| tip.is_pointed_at);
        grid.char(stroke.at) == '+'
            && stroke.arms().any(abuts)
            && stretches.through(id, Dir::Up).is_some_and(has_two_heads)
    };
    let help = "leave a blank between a bend and a node, or a piece of line before a fork";
    for id in wires.ids().into_iter().filter(is_fork) {
        findings.doubt_line(
            id,
            ambiguous(grid, wires[id].at, "this `+` may be a bend or a fork", help),
        );
    }
}

impl Stretches {
    fn new(wires: &Wires, junctions: &FxHashSet<StrokeId>) -> Self {
        let mut this = Self {
            all: Vec::new(),
            of_stroke: vec![[None; 2]; wires.capacity()],
            at_junction: FxHashMap::default(),
            nets: Vec::new(),
            net_of: Vec::new(),
        };
        let is_junction = |id: StrokeId| wires[id].degree() == 3 || junctions.contains(&id);
        let mut done = FxHashSet::default();
        for id in wires.ids() {
            for arm in wires[id].arms() {
                let is_tip = is_junction(id) || wires.next(id, arm).is_none();
                if is_tip && done.insert((id, arm as u8)) {
                    let last = this.walk(wires, id, arm, &is_junction);
                    done.insert((last.stroke, last.arm as u8));
                }
            }
        }
        let mut sets = UnionFind::<usize>::new(this.all.len());
        for pair in this.at_junction.values().flat_map(|ends| ends.windows(2)) {
            sets.union(pair[0].stretch, pair[1].stretch);
        }
        let mut numbers = FxHashMap::default();
        for stretch in 0..this.all.len() {
            let net = *numbers.entry(sets.find_mut(stretch)).or_insert_with(|| {
                this.nets.push(Vec::new());
                this.nets.len() - 1
            });
            this.nets[net].push(stretch);
            this.net_of.push(net);
        }
        this
    }

    /// Adds the stretch that has a tip at this arm, and returns its other tip.
    fn walk(
        &mut self,
        wires: &Wires,
        start: StrokeId,
        arm: Dir,
        is_junction: &dyn Fn(StrokeId) -> bool,
    ) -> Tip {
        let index = self.all.len();
        let tip = |stroke, arm, is_junction| Tip { stroke, arm, is_junction, is_pointed_at: false };
        let first = tip(start, arm, is_junction(start));
        let mut stretch = Stretch { tips: [first; 2], shown_at: start, clashes: false };
        let mut next = if first.is_junction { wires.next(start, arm) } else { Some((start, arm)) };
        // A junction that touches a node has a stretch of no length between them.
        let mut last = tip(start, arm, false);
        let mut pointed = [false; 2];
        while let Some((id, entry)) = next {
            if is_junction(id) {
                last = tip(id, entry, true);
                break;
            }
            if is_junction(stretch.shown_at) {
                stretch.shown_at = id;
            }
            let stroke = &wires[id];
            let straight = stroke.is_linked(entry.back()).then_some(entry.back());
            let exit = straight.or(stroke.arms().find(|&arm| arm != entry)).unwrap_or(entry.back());
            for (slot, is_vertical) in self.of_stroke[id].iter_mut().zip([true, false]) {
                if stroke.degree() < 4 || is_vertical == entry.is_vertical() {
                    *slot = Some(index as u32);
                }
            }
            if let Glyph::Head(towards) = stroke.glyph {
                stretch.clashes |= pointed[1] && towards != exit;
                pointed[usize::from(towards == exit)] = true;
                pointed = pointed.map(|is_pointed| is_pointed || stroke.is_two_headed);
                stretch.shown_at = id;
            }
            last = tip(id, exit, false);
            next = wires.next(id, exit);
        }
        stretch.tips[1] = last;
        for (side, tip) in stretch.tips.iter_mut().enumerate() {
            tip.is_pointed_at = pointed[side];
            if tip.is_junction {
                self.at_junction.entry(tip.stroke).or_default().push(End { stretch: index, side });
            }
        }
        self.all.push(stretch);
        last
    }

    /// The stretch that runs through a stroke along `dir`.
    pub fn through(&self, id: StrokeId, dir: Dir) -> Option<StretchId> {
        self.of_stroke[id][usize::from(!dir.is_vertical())].map(|stretch| stretch as usize)
    }

    /// The stretch that leaves a stroke by `arm`, even if the stroke is a junction.
    pub fn leaving(&self, id: StrokeId, arm: Dir) -> Option<StretchId> {
        let by_arm = |ends: &Vec<End>| ends.iter().copied().find(|&end| self.tip(end).arm == arm);
        self.through(id, arm).or_else(|| Some(by_arm(self.at_junction.get(&id)?)?.stretch))
    }

    pub fn tip(&self, end: End) -> Tip {
        self.all[end.stretch].tips[end.side]
    }

    /// What lies beyond an end that is not a junction.
    pub fn beyond(&self, wires: &Wires, end: End) -> Link {
        wires[self.tip(end).stroke].link(self.tip(end).arm)
    }

    pub fn terminals(&self, net: &[StretchId]) -> Terminals {
        let ends = net.iter().flat_map(|&stretch| [0, 1].map(|side| End { stretch, side }));
        let (targets, mut sources): (Vec<End>, Vec<End>) = ends
            .filter(|&end| !self.tip(end).is_junction)
            .partition(|&end| self.tip(end).is_pointed_at);
        // In `a -->+<-- b` with a line down from the `+`, that line's end is the target.
        let is_plain = |end: &End| !self.tip(end.other()).is_pointed_at;
        if targets.is_empty() && sources.iter().filter(|end| is_plain(end)).count() == 1 {
            let targets = sources.extract_if(.., |end| is_plain(end)).collect();
            return Terminals { sources, targets };
        }
        Terminals { sources, targets }
    }

    fn is_one_way(&self, net: &[StretchId]) -> bool {
        let Terminals { sources, targets } = self.terminals(net);
        !sources.is_empty() && !targets.is_empty()
    }
}
