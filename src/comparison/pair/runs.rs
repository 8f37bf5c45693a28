//! The shortest run that one of two machines allows and the other does not.
//!
//! [`witness`] decides in near-linear time whether there is any, and finds the shortest. The
//! shortest the other way takes a search over pairs of states, which can be quadratic and so has a
//! budget.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::side::{Policy, Refusal};
use crate::automata::{self, Difference, Ends, Exhausted, Graph, Key, State, witness};
use crate::base::{Limit, Limits, Mark, Span};
use crate::meaning::{Keying, Machine, Symbol};

/// A longer run is shown by this many symbols at either end.
const SHOWN: usize = 12;

#[derive(Debug, Clone)]
pub struct Run {
    /// The side that allows it.
    pub side: usize,
    pub keys: Vec<Key>,
    /// Both sides allow the run, and only one lets it end.
    pub on_ending: bool,
    /// The names of states are among its steps, since without them the sides agree.
    pub by_names: bool,
    pub trails: [Trail; 2],
}

impl Run {
    pub fn shown(&self) -> String {
        self.trails[self.side].shown()
    }
}

/// The way that a run takes through one encoding, for as long as the encoding allows it.
#[derive(Debug, Clone)]
pub struct Trail {
    /// Each symbol, and where it is taken.
    pub steps: Vec<Mark>,
    /// What the encoding allows after those, in source order.
    pub next: Vec<Mark>,
    /// Where the run's last symbol is taken, or else where the run is refused.
    pub last: Span,
    pub complete: bool,
    pub may_end: bool,
    /// The arrow by which the run may end, if there is one.
    pub end: Option<Span>,
}

impl Trail {
    /// `whole` stands for the encoding.
    pub fn new(machine: &Machine, run: &[Key], keying: &Keying, whole: Span) -> Self {
        let standing = machine.follow(run, keying);
        let mark = |&(symbol, span): &(&Symbol, Span)| Mark { span, text: symbol.shown() };
        let [steps, next] =
            [&standing.taken, &standing.next].map(|all| Vec::from_iter(all.iter().map(mark)));
        let complete = steps.len() == run.len();
        let last = next.first().filter(|_| !complete).or(steps.last()).map_or(whole, |it| it.span);
        Self { steps, next, last, complete, may_end: standing.may_end, end: standing.end }
    }

    /// `begin → commit`, with the middle of a long run left out.
    pub fn shown(&self) -> String {
        let joined = |steps: &[Mark]| Vec::from_iter(steps.iter().map(|it| &*it.text)).join(" → ");
        match self.steps.len() {
            0 => "(empty)".to_owned(),
            length if length <= 2 * SHOWN + 1 => joined(&self.steps),
            length => {
                let [first, last] =
                    [&self.steps[..SHOWN], &self.steps[length - SHOWN..]].map(joined);
                format!("{first} → … {} more … → {last}", length - 2 * SHOWN)
            }
        }
    }
}

/// The runs that tell two machines apart, and whether the search for the second was given up.
/// `wholes` stand for the two encodings.
pub fn between(
    machines: [&Machine; 2],
    wholes: [Span; 2],
    keying: &Keying,
    limits: &Limits,
    policy: Policy,
) -> Result<(Vec<Run>, bool), Refusal> {
    let left = machines[0].graph(keying, limits).map_err(|error| Refusal(0, error))?;
    let right = machines[1].graph_expecting(Some(&left), keying, limits);
    let graphs = [left, right.map_err(|error| Refusal(1, error))?];
    let graphs = graphs.each_ref().map(|graph| match policy {
        Policy::Copies(_) => Cow::Borrowed(&**graph),
        Policy::Versions => ended(graph),
    });
    let Some(first) = difference(&graphs[0], &graphs[1]) else { return Ok(Default::default()) };
    let side = usize::from(first.side == automata::Side::Right);
    let second = match policy {
        Policy::Copies(_) => Ok(None),
        Policy::Versions => only_in(&graphs[1 - side], &graphs[side], limits.get(Limit::States)),
    };
    let run = |side: usize, Difference { run, on_ending, .. }: Difference| {
        let trails = [0, 1].map(|at| Trail::new(machines[at], &run, keying, wholes[at]));
        Run { side, keys: run, on_ending, by_names: false, trails }
    };
    let cut_short = second.is_err();
    let second = second.unwrap_or_default().map(|second| run(1 - side, second));
    Ok(([run(side, first)].into_iter().chain(second).collect(), cut_short))
}

/// An encoding with no end is compared on its runs only.
pub fn difference(left: &Graph, right: &Graph) -> Option<Difference> {
    let ends = if left.has_end() && right.has_end() { Ends::Compared } else { Ends::Ignored };
    witness(left, right, ends)
}

/// Where no end is marked, every state may end.
pub fn ended(graph: &Graph) -> Cow<'_, Graph> {
    if graph.has_end() { Cow::Borrowed(graph) } else { Cow::Owned(graph.ending_anywhere()) }
}

/// The shortest run that `has` allows, or lets end, and `lacks` does not.
fn only_in(has: &Graph, lacks: &Graph, budget: usize) -> Result<Option<Difference>, Exhausted> {
    let ends = |[a, b]: [State; 2]| has.dfa().may_end(a) && !lacks.dfa().may_end(b);
    if ends([0, 0]) {
        return Ok(Some(Difference {
            run: Vec::new(),
            side: automata::Side::Left,
            on_ending: true,
        }));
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
            return Ok(Some(Difference {
                run,
                side: automata::Side::Left,
                on_ending: next.is_some(),
            }));
        }
        if pairs.len() > budget {
            return Err(Exhausted);
        }
        at += 1;
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::automata::{Edge, Nfa};

    /// Arrows among four states, as the state left, the label and the state entered.
    fn arrows() -> impl Strategy<Value = Vec<(u32, u32, u32)>> {
        prop::collection::vec((0..4u32, 0..2u32, 0..4u32), 1..8)
    }

    fn graph(arrows: &[(u32, u32, u32)]) -> Graph {
        let edges: Vec<_> = arrows
            .iter()
            .map(|&(from, symbol, to)| Edge { symbol, ..Edge::silent(from, to) })
            .collect();
        let nfa = Nfa::new(vec![0], vec![false, false, true, true], &edges);
        Graph::new(&nfa, &["a", "b"].map(Key::event), 100).unwrap()
    }

    /// Whether the arrows allow a run, and whether it may end.
    fn answer(arrows: &[(u32, u32, u32)], run: &[u32]) -> (bool, bool) {
        let states = run.iter().fold(vec![0], |states, &symbol| {
            arrows
                .iter()
                .filter(|arrow| arrow.1 == symbol && states.contains(&arrow.0))
                .map(|arrow| arrow.2)
                .collect()
        });
        (!states.is_empty(), states.iter().any(|&state| state >= 2))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn the_run_in_one_direction_is_the_first_of_all_runs(has in arrows(), lacks in arrows()) {
            let all = (0..=7).flat_map(|length| (0..1u32 << length).map(move |bits| {
                Vec::from_iter((0..length).rev().map(|at| bits >> at & 1))
            }));
            let expected = all.into_iter().find(|run| {
                let (has, lacks) = (answer(&has, run), answer(&lacks, run));
                has.0 && !lacks.0 || has.1 && !lacks.1
            });
            let found = only_in(&graph(&has), &graph(&lacks), 1000).unwrap();
            let found = found.map(|found| Vec::from_iter(found.run.iter().map(|key| u32::from(key.text() == "b"))));
            prop_assert_eq!(found.filter(|run| run.len() <= 7), expected);
        }
    }
}
