//! Follows the heads through each net, to find one route for every source and target they join.
//!
//! Every stretch must lie on some route. The work is bounded by the limit on arrows, which here
//! counts each stretch that a search enters.

use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::{Findings, ambiguous, loose_end};
use super::grid::{Dir, Grid};
use super::stretches::{End, StretchId, Stretches, Terminals};
use super::wires::{Link, Wires};
use crate::base::{Code, Diagnostic, Limit, Limits};
use crate::models::drawing::Heads;

pub struct Route {
    pub from: Link,
    pub to: Link,
    /// The end by which each stretch is entered, in the order travelled.
    pub path: Vec<End>,
    pub heads: Heads,
    /// Cleared by a later stage that finds its ends or its label unclear.
    pub is_sure: bool,
}

impl Route {
    /// The end at which it arrives.
    pub fn last(&self) -> End {
        self.path[self.path.len() - 1].other()
    }

    /// Whether it ends in the headless branch of a fork.
    pub fn is_headless_branch(&self) -> bool {
        self.heads == Heads::None && self.path.len() > 1
    }
}

/// A net that is unclear anywhere gives no routes. Only a limit is an error.
pub fn follow(
    grid: &Grid,
    wires: &Wires,
    stretches: &Stretches,
    limits: &Limits,
    findings: &mut Findings,
) -> Result<Vec<Route>, Diagnostic> {
    let arms = findings.unclear_strokes.iter().flat_map(|&id| Dir::ALL.map(|arm| (id, arm)));
    let unclear: FxHashSet<usize> =
        arms.filter_map(|(id, arm)| Some(stretches.net_of[stretches.leaving(id, arm)?])).collect();
    let mut router = Router { grid, wires, stretches, limits, work: 0 };
    let mut routes = Vec::new();
    for (_, net) in stretches.nets.iter().enumerate().filter(|(net, _)| !unclear.contains(net)) {
        let found = match net[..] {
            [stretch] if !stretches.all[stretch].tips[0].is_junction => router.single(stretch),
            _ => router.branching(net),
        };
        match found {
            Ok(found) => routes.extend(found),
            Err(error) if error.code == Code::Limit => return Err(error),
            Err(spot) => findings.doubt(spot),
        }
    }
    Ok(routes)
}

/// How many routes leave and enter each of the nodes.
pub fn degrees(routes: &[Route], nodes: usize) -> Vec<[usize; 2]> {
    let mut degrees = vec![[0, 0]; nodes];
    for route in routes {
        for (side, link) in [route.from, route.to].into_iter().enumerate() {
            link.node().into_iter().for_each(|node| degrees[node][side] += 1);
        }
    }
    degrees
}

struct Router<'a> {
    grid: &'a Grid<'a>,
    wires: &'a Wires,
    stretches: &'a Stretches,
    limits: &'a Limits,
    work: usize,
}

/// For each stretch, whether some route enters it by its first end, and by its second.
type Usage = FxHashMap<StretchId, [bool; 2]>;

fn usage(routes: &[Route]) -> Usage {
    let mut usage = Usage::default();
    for end in routes.iter().flat_map(|route| &route.path) {
        usage.entry(end.stretch).or_default()[end.side] = true;
    }
    usage
}

impl Router<'_> {
    fn single(&mut self, stretch: StretchId) -> Result<Vec<Route>, Diagnostic> {
        self.refuse_clash(stretch)?;
        let ends = [0, 1].map(|side| End { stretch, side });
        let pointed = ends.map(|end| self.stretches.tip(end).is_pointed_at);
        let open: Vec<End> = ends.into_iter().filter(|&end| self.is_open(end)).collect();
        if let Some(&end) = open.last().filter(|_| open.len() == 2 || pointed[0] == pointed[1]) {
            return Err(self.loose_end(end));
        }
        let place = |end: &End| self.wires[self.stretches.tip(*end).stroke].at;
        let (starts, heads) = match pointed {
            [false, false] => (Vec::from_iter(ends.into_iter().min_by_key(place)), Heads::None),
            _ => (ends.into_iter().filter(|end| pointed[1 - end.side]).collect(), Heads::One),
        };
        // The shadow of a box, or a stray piece of its border, would otherwise pass for a loop.
        let leaves_port = |end: &End| {
            let tip = self.stretches.tip(*end);
            let stroke = &self.wires[tip.stroke];
            let joint = stroke.at.step(tip.arm);
            let in_side = tip.arm.across().iter().all(|&dir| self.grid.is_box(joint.step(dir)));
            stroke.is_port || (self.grid.char(joint) == '+' && in_side)
        };
        let [one, two] = ends.map(|end| self.stretches.beyond(self.wires, end));
        if heads == Heads::None && one == two && !ends.iter().all(leaves_port) {
            return Err(self.unclear(stretch, "this line has no head and returns to its own box"));
        }
        self.spend(starts.len(), stretch)?;
        Ok(starts.into_iter().map(|start| self.route(vec![start], heads)).collect())
    }

    fn branching(&mut self, net: &[StretchId]) -> Result<Vec<Route>, Diagnostic> {
        let Terminals { mut sources, mut targets } = self.stretches.terminals(net);
        if let Some(&end) = sources.iter().find(|&&end| self.is_open(end))
            && (sources.len() > 1 || targets.iter().all(|&end| self.is_open(end)))
        {
            return Err(self.loose_end(end));
        }
        for &stretch in net {
            self.refuse_clash(stretch)?;
            if self.stretches.all[stretch].tips.iter().all(|tip| tip.is_pointed_at) {
                return Err(self.unclear(stretch, "a line with two heads joins other lines"));
            }
        }
        self.spend(sources.len().saturating_mul(targets.len()), net[0])?;
        let mut barred = FxHashSet::default();
        let mut routes = self.join(&sources, &targets, &barred)?;
        let mut used = usage(&routes);
        let branches: FxHashSet<End> =
            sources.extract_if(.., |source| self.may_have_lost_head(*source, &used)).collect();
        if !branches.is_empty() {
            targets.extend(&branches);
            routes = self.join(&sources, &targets, &barred)?;
            used = usage(&routes);
        }
        let two_way = net.iter().filter(|stretch| used.get(stretch) == Some(&[true, true]));
        barred.extend(two_way.filter_map(|&stretch| self.merging_end(stretch)));
        if !barred.is_empty() && !self.is_bus(&routes) {
            routes = self.join(&sources, &targets, &barred)?;
            used = usage(&routes);
        }
        for route in routes.iter_mut().filter(|route| branches.contains(&route.last())) {
            route.heads = Heads::None;
        }
        let is_bus = !routes.is_empty() && self.is_bus(&routes);
        for &stretch in net {
            match used.get(&stretch) {
                None => return Err(self.unclear(stretch, "no head says where this line leads")),
                Some([true, true]) if !is_bus => {
                    return Err(self.unclear(stretch, "this line could be followed either way"));
                }
                Some(_) => {}
            }
        }
        Ok(routes)
    }

    /// The end by which a line that could run either way is not entered. It flows into a line that
    /// passes its end, as the upright of `──┴──▶` does. If lines pass both ends, it flows down.
    fn merging_end(&self, stretch: StretchId) -> Option<End> {
        let ends = [0, 1].map(|side| End { stretch, side });
        let merges = |end: &End| {
            let (tip, wires) = (self.stretches.tip(*end), self.wires);
            tip.is_junction && !wires[tip.stroke].is_linked(tip.arm.back())
        };
        let is_lower = |end: &End| {
            self.stretches.tip(*end).arm == Dir::Up
                && self.stretches.tip(end.other()).arm == Dir::Down
        };
        ends.into_iter().find(|end| merges(end) && (!merges(&end.other()) || is_lower(end)))
    }

    /// A head that lands on the side of a line goes with that line's flow, so that is found first.
    /// No route enters a stretch by an end that is `barred`.
    fn join(
        &mut self,
        sources: &[End],
        targets: &[End],
        barred: &FxHashSet<End>,
    ) -> Result<Vec<Route>, Diagnostic> {
        let targets: FxHashSet<End> = targets.iter().copied().collect();
        let flow = usage(&self.search(sources, &targets, barred, None)?);
        self.search(sources, &targets, barred, Some(&flow))
    }

    /// The routes from `sources`. Without `flow`, they stop where a head lands on a line.
    fn search(
        &mut self,
        sources: &[End],
        targets: &FxHashSet<End>,
        barred: &FxHashSet<End>,
        flow: Option<&Usage>,
    ) -> Result<Vec<Route>, Diagnostic> {
        let mut routes = Vec::new();
        for &source in sources {
            let (mut path, mut seen) = (Vec::new(), FxHashSet::default());
            let mut pending = vec![(source, 0)];
            while let Some((entry, depth)) = pending.pop() {
                let exit = entry.other();
                if self.stretches.tip(entry).is_pointed_at || barred.contains(&entry) {
                    continue;
                }
                path.truncate(depth);
                path.push(entry);
                let tip = self.stretches.tip(exit);
                let arrives = targets.contains(&exit);
                self.spend(if arrives { path.len() } else { 1 }, entry.stretch)?;
                if arrives {
                    routes.push(self.route(path.clone(), Heads::One));
                }
                let ends = self.stretches.at_junction.get(&tip.stroke);
                let Some(ends) = ends.filter(|_| tip.is_junction) else { continue };
                if !seen.insert(tip.stroke) {
                    return Err(self.unclear(entry.stretch, "these lines part and meet again"));
                }
                let lands = self.lands(exit);
                let may_follow = |next: &End| match flow.map(|flow| flow.get(&next.stretch)) {
                    _ if !lands => true,
                    None => false,
                    Some(used) => used.is_none_or(|used| used[next.side]),
                };
                let onward = ends.iter().rev().filter(|&&next| next != exit && may_follow(&next));
                pending.extend(onward.map(|&next| (next, depth + 1)));
            }
        }
        Ok(routes)
    }

    /// Whether a stretch ends with a head against the side of a line that passes.
    fn lands(&self, end: End) -> bool {
        let tip = self.stretches.tip(end);
        tip.is_pointed_at && tip.arm.across().iter().all(|&d| self.wires[tip.stroke].is_linked(d))
    }

    /// Whether a source without a head hangs from the bar of a fork, like a branch that lost its head.
    fn may_have_lost_head(&self, source: End, used: &Usage) -> bool {
        let (foot, top) = (self.stretches.tip(source), self.stretches.tip(source.other()));
        let Some(ends) = self.stretches.at_junction.get(&top.stroke) else { return false };
        let is_trunk = |end: &End| {
            self.stretches.tip(*end).arm == Dir::Up
                && used.get(&end.stretch).is_some_and(|used| used[1 - end.side])
        };
        foot.arm == Dir::Down
            && !top.is_pointed_at
            && !self.wires[top.stroke].is_linked(Dir::Down)
            && ends.iter().any(is_trunk)
    }

    /// Whether every source is plainly meant to reach every target: each enters with a head of its
    /// own, or all come in on one side and go out on the other.
    fn is_bus(&self, routes: &[Route]) -> bool {
        let first = |route: &Route| route.path[0];
        let onward = self.stretches.tip(routes[0].last()).arm;
        routes.iter().all(|route| self.stretches.tip(first(route).other()).is_pointed_at)
            || routes.iter().all(|route| {
                self.stretches.tip(first(route)).arm == onward.back()
                    && self.stretches.tip(route.last()).arm == onward
            })
    }

    fn route(&self, path: Vec<End>, heads: Heads) -> Route {
        let from = self.stretches.beyond(self.wires, path[0]);
        let to = self.stretches.beyond(self.wires, path[path.len() - 1].other());
        Route { from, to, path, heads, is_sure: true }
    }

    fn is_open(&self, end: End) -> bool {
        !matches!(self.stretches.beyond(self.wires, end), Link::Node(_))
    }

    fn spend(&mut self, work: usize, stretch: StretchId) -> Result<(), Diagnostic> {
        self.work = self.work.saturating_add(work);
        if self.work <= self.limits.get(Limit::Arrows) {
            return Ok(());
        }
        let at = self.wires[self.stretches.all[stretch].shown_at].at;
        let refusal = self.limits.refusal(Limit::Arrows).at(self.grid.span(at), "");
        Err(refusal.note("an arrow counts once more for each junction that it passes"))
    }

    fn refuse_clash(&self, stretch: StretchId) -> Result<(), Diagnostic> {
        if self.stretches.all[stretch].clashes {
            return Err(self.unclear(stretch, "two heads on this line point at each other"));
        }
        Ok(())
    }

    fn loose_end(&self, end: End) -> Diagnostic {
        let tip = self.stretches.tip(end);
        loose_end(self.grid, self.wires, tip.stroke, tip.arm)
    }

    fn unclear(&self, stretch: StretchId, message: &str) -> Diagnostic {
        let at = self.wires[self.stretches.all[stretch].shown_at].at;
        ambiguous(
            self.grid,
            at,
            message,
            "give each arrow a line of its own, with one head where it ends",
        )
    }
}
