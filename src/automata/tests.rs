//! The engine against slow, obvious algorithms.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

const KEYS: [&str; 3] = ["a", "b", "c"];

/// State 0 is the start. A symbol past the keys is silent.
#[derive(Debug, Clone)]
struct Sample {
    ends: Vec<bool>,
    edges: Vec<(State, usize, State)>,
}

type States = BTreeSet<State>;

impl Sample {
    fn nfa(&self) -> Nfa {
        let edge = |&(from, key, to): &(State, usize, State)| {
            let symbol = if key < KEYS.len() { key as Symbol } else { SILENT };
            Edge { symbol, ..Edge::silent(from, to) }
        };
        let edges: Vec<_> = self.edges.iter().map(edge).collect();
        Nfa::new(vec![0], self.ends.clone(), &edges)
    }

    fn graph(&self) -> Graph {
        Graph::new(&self.nfa(), &KEYS.map(Key::event), 10_000).unwrap()
    }

    fn along(&self, states: &States, key: usize) -> States {
        let taken = self.edges.iter().filter(|e| e.1 == key && states.contains(&e.0));
        taken.map(|edge| edge.2).collect()
    }

    fn closed(&self, mut states: States) -> States {
        for _ in &self.ends {
            states.extend(self.along(&states, KEYS.len()));
        }
        states
    }

    fn after(&self, run: &[String]) -> States {
        let keys = run.iter().map(|key| KEYS.iter().position(|known| known == key).unwrap());
        keys.fold(self.closed([0].into()), |states, key| self.closed(self.along(&states, key)))
    }

    /// Whether the run that led to `states` is allowed, and whether it may end.
    fn outcome(&self, states: &States, ends: Ends) -> (bool, bool) {
        let may_end = states.iter().any(|&state| self.ends[state as usize]);
        (!states.is_empty(), may_end && ends == Ends::Compared)
    }
}

/// Tries runs by length and then in key order, until they bring no new pair of state sets.
fn naive_witness(left: &Sample, right: &Sample, ends: Ends) -> Option<Vec<String>> {
    let mut runs = VecDeque::from([Vec::new()]);
    let mut seen = HashSet::new();
    while let Some(run) = runs.pop_front() {
        let (a, b) = (left.after(&run), right.after(&run));
        if left.outcome(&a, ends) != right.outcome(&b, ends) {
            return Some(run);
        }
        if seen.insert((a, b)) {
            runs.extend(KEYS.map(|key| [run.clone(), vec![key.to_owned()]].concat()));
        }
    }
    None
}

fn as_sample(graph: &Graph, start: State) -> Sample {
    let swap = |state| match state {
        0 => start,
        _ if state == start => 0,
        _ => state,
    };
    let states = 0..graph.dfa().states() as State;
    let key =
        |symbol: Symbol| KEYS.iter().position(|&key| key == graph.keys()[symbol as usize].text());
    let edges = states.clone().flat_map(|from| {
        let transitions = graph.dfa().transitions(from).iter();
        transitions.map(move |&(symbol, to)| (swap(from), key(symbol).unwrap(), swap(to)))
    });
    let edges = edges.collect();
    Sample { ends: states.map(|state| graph.dfa().may_end(swap(state))).collect(), edges }
}

fn sample() -> impl Strategy<Value = Sample> {
    (1..6 as State).prop_flat_map(|states| {
        let ends = prop::collection::vec(any::<bool>(), states as usize);
        let edges = prop::collection::vec((0..states, 0..=KEYS.len(), 0..states), 0..14);
        (ends, edges).prop_map(|(ends, edges)| Sample { ends, edges })
    })
}

/// Up to 24 states, with few ends and few missing transitions, so that they are hard to tell apart.
fn deterministic() -> impl Strategy<Value = Sample> {
    (1..24 as State).prop_flat_map(|states| {
        let ends = prop::collection::vec(prop::bool::weighted(0.1), states as usize);
        let targets = prop::option::weighted(0.95, 0..states);
        (ends, prop::collection::vec(targets, 2 * states as usize)).prop_map(|(ends, targets)| {
            let edge = |(at, to): (usize, Option<State>)| Some((at as State / 2, at % 2, to?));
            Sample { ends, edges: targets.into_iter().enumerate().filter_map(edge).collect() }
        })
    })
}

/// The number of classes among the reachable states of a deterministic sample.
fn moore(sample: &Sample) -> usize {
    let mut classes: Vec<_> = sample.ends.iter().map(|&end| usize::from(end)).collect();
    for _ in &sample.ends {
        let signature = |state: usize| {
            let own = sample.edges.iter().filter(|edge| edge.0 as usize == state);
            (classes[state], Vec::from_iter(own.map(|&(_, key, to)| (key, classes[to as usize]))))
        };
        let all: Vec<_> = (0..classes.len()).map(signature).collect();
        classes = all.iter().map(|own| all.iter().position(|it| it == own).unwrap()).collect();
    }
    let reached = classes.iter().zip(sample.nfa().reachable()).filter(|(_, reached)| *reached);
    BTreeSet::from_iter(reached).len()
}

/// Two samples that differ in one edge, and so agree on most runs.
fn near_pair() -> impl Strategy<Value = (Sample, Sample)> {
    (sample(), any::<prop::sample::Index>()).prop_map(|(sample, index)| {
        let mut other = sample.clone();
        if !other.edges.is_empty() {
            other.edges.remove(index.index(sample.edges.len()));
        }
        (sample, other)
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_graph_has_the_same_runs_and_no_state_to_spare(sample in sample()) {
        let graph = sample.graph();
        prop_assert_eq!(naive_witness(&sample, &as_sample(&graph, 0), Ends::Compared), None);
        for a in 0..graph.dfa().states() as State {
            for b in 0..a {
                let (a, b) = (as_sample(&graph, a), as_sample(&graph, b));
                prop_assert!(naive_witness(&a, &b, Ends::Compared).is_some());
            }
        }
    }

    #[test]
    fn the_witness_is_the_least_and_replays((left, right) in prop_oneof![near_pair(), (sample(), sample())]) {
        for ends in [Ends::Compared, Ends::Ignored] {
            let found = witness(&left.graph(), &right.graph(), ends);
            prop_assert_eq!(found.as_ref().map(|d| texts(&d.run)), naive_witness(&left, &right, ends));
            if let Some(Difference { run, side, on_ending }) = found {
                let run = texts(&run);
                let (has, lacks) = if side == Side::Left { (&left, &right) } else { (&right, &left) };
                let (has, lacks) = (has.outcome(&has.after(&run), ends), lacks.outcome(&lacks.after(&run), ends));
                prop_assert!(has.0 && (has.1 || !on_ending));
                prop_assert_eq!(lacks, (on_ending, false));
            }
        }
    }

    #[test]
    fn an_expected_graph_is_shared_only_if_it_is_the_result((left, right) in near_pair()) {
        for (left, right) in [(&left, &right), (&right, &left)] {
            let expected = Arc::new(left.graph());
            let found = Graph::expecting(&expected, &right.nfa(), &KEYS.map(Key::event), 10_000);
            let found = found.unwrap();
            prop_assert_eq!(&*found, &right.graph());
            prop_assert_eq!(Arc::ptr_eq(&found, &expected), found == expected);
        }
    }

    #[test]
    fn a_larger_graph_has_as_many_states_as_moore_finds(sample in deterministic()) {
        let graph = sample.graph();
        prop_assert_eq!(graph.dfa().states(), moore(&sample));
        prop_assert_eq!(naive_witness(&sample, &as_sample(&graph, 0), Ends::Compared), None);
    }

    #[test]
    fn checksums_are_equal_exactly_for_isomorphic_graphs((left, right) in near_pair()) {
        let (a, b) = (left.graph(), right.graph());
        let same_runs = naive_witness(&left, &right, Ends::Compared).is_none();
        prop_assert_eq!(a.checksum() == b.checksum(), same_runs);
        prop_assert_eq!(isomorphic(&as_sample(&a, 0), &as_sample(&b, 0)), same_runs);
    }
}

/// By VF2, which knows nothing of canonical order. Parallel edges become one, with a set of keys.
fn isomorphic(a: &Sample, b: &Sample) -> bool {
    let [a, b] = [a, b].map(|sample| {
        let mut graph = petgraph::Graph::<(bool, bool), u8>::new();
        for (state, &end) in sample.ends.iter().enumerate() {
            graph.add_node((state == 0, end));
        }
        for &(from, key, to) in &sample.edges {
            let keys = graph.find_edge(from.into(), to.into()).map_or(0, |edge| graph[edge]);
            graph.update_edge(from.into(), to.into(), keys | 1 << key);
        }
        graph
    });
    petgraph::algo::is_isomorphic_matching(&a, &b, PartialEq::eq, PartialEq::eq)
}

#[test]
fn the_canonical_text_is_as_documented() {
    let keys = ["rollback", "operation", "commit", "begin", "unused"].map(Key::event);
    let edges = [(0, 3, 1), (1, 1, 2), (2, 1, 2), (2, 0, 3), (2, 2, 4)];
    let edges = edges.map(|(from, symbol, to)| Edge { symbol, ..Edge::silent(from, to) });
    let nfa = Nfa::new(vec![0], vec![false, false, false, true, true], &edges);
    let graph = Graph::new(&nfa, &keys, 10).unwrap();
    let text = "triglot 1\n0 \"begin\" 1\n1 \"operation\" 2\n2 \"commit\" 3\n2 \"operation\" 2\n\
                2 \"rollback\" 3\n3 end\n";
    assert_eq!(graph.text(), text);
    assert_eq!(graph.checksum().to_string(), "49d26e6c51991e40");
    assert_eq!(Graph::new(&nfa, &keys, 3), Err(Exhausted));
}
