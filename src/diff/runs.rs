//! The shortest run that each of two machines allows and the other does not.
//!
//! [`witness`] settles in near-linear time whether there is any, and finds the shorter. The other
//! takes a breadth-first search over pairs of states, which can be quadratic and so has a budget.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::{NEW, OLD, Run};
use crate::automata::{Difference, Ends, Exhausted, Graph, Key, Side, State, texts, witness};
use crate::base::{Diagnostic, Limit, Limits, Mark, Span};
use crate::comparison::show_run;
use crate::meaning::{Keying, Machine};

/// The way that a run takes through one encoding, for as long as the encoding allows it.
#[derive(Debug, Clone, Default)]
pub struct Trail {
    /// Each symbol, and where it is taken.
    pub steps: Vec<Mark>,
    /// Where the run's last symbol is taken, or else where the run is refused.
    pub last: Span,
    pub complete: bool,
    pub may_end: bool,
}

impl Trail {
    /// `whole` stands for the encoding.
    pub fn new(machine: &Machine, run: &[Key], keying: &Keying, whole: Span) -> Self {
        let standing = machine.follow(run, keying);
        let complete = standing.taken.len() == run.len();
        let instead = standing.next.first().filter(|_| !complete);
        let last = instead.or(standing.taken.last()).map_or(whole, |&(_, span)| span);
        let steps =
            standing.taken.iter().map(|&(symbol, span)| Mark { span, text: symbol.shown() });
        Self { steps: steps.collect(), last, complete, may_end: standing.may_end }
    }
}

/// The runs that tell two machines apart, the newly allowed one first.
#[derive(Default)]
pub struct Runs {
    pub runs: Vec<Run>,
    /// Whether the search for the longer of the two was given up.
    pub cut_short: bool,
}

/// `wholes` stand for the two encodings.
pub fn between(
    machines: [&Machine; 2],
    wholes: [Span; 2],
    limits: &Limits,
) -> Result<Runs, (usize, Diagnostic)> {
    let keying = Keying::of(machines);
    let graph = |side: usize| machines[side].graph(&keying, limits).map_err(|error| (side, error));
    let graphs = [graph(OLD)?, graph(NEW)?];
    let graphs = graphs.each_ref().map(|graph| ended(graph));
    let Some(first) = witness(&graphs[OLD], &graphs[NEW], Ends::Compared) else {
        return Ok(Runs::default());
    };
    let side = if first.side == Side::Left { OLD } else { NEW };
    let second = only_in(&graphs[1 - side], &graphs[side], limits.get(Limit::States));
    let cut_short = second.is_err();
    let found = [(side, Some(first)), (1 - side, second.unwrap_or_default())];
    let runs = found.into_iter().filter_map(|(side, found)| {
        let Difference { run, on_ending, .. } = found?;
        let taken = machines[side].follow(&run, &keying).taken;
        Some(Run {
            side,
            shown: show_run(taken.iter().map(|&(symbol, _)| symbol)),
            on_ending,
            encoding: 0,
            trails: [OLD, NEW].map(|side| Trail::new(machines[side], &run, &keying, wholes[side])),
            keys: texts(&run),
        })
    });
    let mut runs: Vec<_> = runs.collect();
    runs.sort_by_key(|run| run.side == OLD);
    Ok(Runs { runs, cut_short })
}

/// Where no end is marked, every state may end.
pub fn ended(graph: &Graph) -> Cow<'_, Graph> {
    if graph.has_end() { Cow::Borrowed(graph) } else { Cow::Owned(graph.ending_anywhere()) }
}

/// The shortest run that `has` allows, or lets end, and `lacks` does not.
pub fn only_in(has: &Graph, lacks: &Graph, budget: usize) -> Result<Option<Difference>, Exhausted> {
    let ends = |[a, b]: [State; 2]| has.dfa().may_end(a) && !lacks.dfa().may_end(b);
    if ends([0, 0]) {
        return Ok(Some(Difference { run: Vec::new(), side: Side::Left, on_ending: true }));
    }
    let same: Vec<_> = has.keys().iter().map(|key| lacks.keys().binary_search(key).ok()).collect();
    // Each pair of states, with the pair and the symbol that it was reached by.
    let mut pairs = vec![([0, 0], None)];
    let mut seen = FxHashSet::from_iter([[0, 0]]);
    let mut at = 0;
    while let Some(&([a, b], _)) = pairs.get(at) {
        let others = lacks.dfa().transitions(b);
        for &(symbol, to) in has.dfa().transitions(a) {
            let other = same[symbol as usize]
                .and_then(|same| others.binary_search_by_key(&same, |&(s, _)| s as usize).ok());
            let next = other.map(|other| [to, others[other].1]);
            if let Some(next) = next.filter(|&next| !ends(next)) {
                pairs.extend(seen.insert(next).then_some((next, Some((at, symbol)))));
                continue;
            }
            let steps = std::iter::successors(Some((at, symbol)), |&(from, _)| pairs[from].1);
            let mut run: Vec<_> =
                steps.map(|(_, symbol)| has.keys()[symbol as usize].clone()).collect();
            run.reverse();
            return Ok(Some(Difference { run, side: Side::Left, on_ending: next.is_some() }));
        }
        if pairs.len() > budget {
            return Err(Exhausted);
        }
        at += 1;
    }
    Ok(None)
}
