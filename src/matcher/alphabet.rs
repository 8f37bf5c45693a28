//! Classes of code points that no range tells apart, by which fragments become plain automata.

use super::fragment::{Fragment, Step};
use crate::automata::{Edge, Exhausted, Graph, Key, Nfa, SILENT, State, Symbol};

/// The code points that a person would rather see in an example, best first.
pub const READABLE: [(u32, u32); 8] = [
    (0x61, 0x7A),
    (0x30, 0x39),
    (0x41, 0x5A),
    (0x21, 0x7E),
    (0x20, 0x20),
    (0xA1, 0xD7FF),
    (0xE000, 0x10_FFFF),
    (0, 0x10_FFFF),
];

/// The most readable code point of a range, after its rank in [`READABLE`].
pub fn readable(first: u32, last: u32) -> (usize, u32) {
    let rank = READABLE.iter().position(|&(low, high)| low <= last && first <= high);
    rank.map_or((READABLE.len(), first), |rank| (rank, first.max(READABLE[rank].0)))
}

/// Symbols are the classes, in order, and then the calls and unknowns.
#[derive(Debug)]
pub struct Alphabet {
    /// The first code point of each class.
    starts: Vec<u32>,
    others: Vec<Step>,
}

/// A wide range is an edge for each class in it, so edges count against the budget too.
const EDGES_PER_STATE: usize = 8;

impl Alphabet {
    pub fn new(steps: impl IntoIterator<Item = Step>) -> Self {
        let (mut starts, mut others) = (vec![0], Vec::new());
        for step in steps {
            match step {
                Step::Silent => {}
                Step::Read(first, last) => starts.extend([first, last.wrapping_add(1)]),
                Step::Call(_) | Step::Unknown(_) => others.push(step),
            }
        }
        starts.sort_unstable();
        starts.dedup();
        others.sort_unstable();
        others.dedup();
        Self { starts, others }
    }

    pub fn of(fragments: &[&Fragment]) -> Self {
        Self::new(fragments.iter().flat_map(|fragment| &fragment.edges).map(|&(_, step, _)| step))
    }

    pub fn classes(&self) -> usize {
        self.starts.len()
    }

    pub fn class(&self, code: u32) -> usize {
        self.starts.partition_point(|&start| start <= code) - 1
    }

    pub fn step(&self, symbol: usize) -> Step {
        let Some(&first) = self.starts.get(symbol) else {
            return self.others[symbol - self.starts.len()];
        };
        Step::Read(first, self.starts.get(symbol + 1).map_or(u32::MAX, |next| next - 1))
    }

    /// Keys sort the readable symbols first, and so a witness is made of them.
    fn key(&self, symbol: usize) -> String {
        let rank = match self.step(symbol) {
            Step::Read(first, last) => readable(first, last).0,
            _ => READABLE.len() + 1,
        };
        format!("{rank}{symbol:010}")
    }

    /// The step that a key of [`Self::graph`] stands for.
    pub fn keyed(&self, key: &Key) -> Step {
        key.text()[1..].parse().map_or(Step::Silent, |symbol| self.step(symbol))
    }

    /// The minimal automaton of a fragment. In a `total` one every text is a run, so that two
    /// can differ only in where they end: that is, in the texts that they match.
    pub fn graph(
        &self,
        fragment: &Fragment,
        total: bool,
        budget: usize,
    ) -> Result<Graph, Exhausted> {
        let symbols = self.starts.len() + self.others.len();
        let edge =
            |from, symbol: usize, to| Edge { symbol: symbol as Symbol, ..Edge::silent(from, to) };
        let mut edges = Vec::new();
        for &(from, step, to) in &fragment.edges {
            let (first, last) = match step {
                Step::Silent => (SILENT as usize, SILENT as usize),
                Step::Read(first, last) => (self.class(first), self.class(last)),
                _ => {
                    let symbol =
                        self.starts.len() + self.others.partition_point(|&other| other < step);
                    (symbol, symbol)
                }
            };
            edges.extend((first..=last).map(|symbol| edge(from, symbol, to)));
            if edges.len() / EDGES_PER_STATE > budget {
                return Err(Exhausted);
            }
        }
        let (mut starts, mut ends) = (vec![0], fragment.ends.clone());
        if total {
            let sink = ends.len() as State;
            edges.extend((0..symbols).map(|symbol| edge(sink, symbol, sink)));
            starts.push(sink);
            ends.push(false);
        }
        let keys: Vec<_> = (0..symbols).map(|symbol| Key::event(self.key(symbol))).collect();
        Graph::new(&Nfa::new(starts, ends, &edges), &keys, budget)
    }
}

impl Fragment {
    /// The same texts, by the least deterministic automaton.
    pub fn minimal(&self, budget: usize) -> Result<Self, Exhausted> {
        let alphabet = Alphabet::of(&[self]);
        let graph = alphabet.graph(self, false, budget)?;
        let steps: Vec<_> = graph.keys().iter().map(|key| alphabet.keyed(key)).collect();
        let states = 0..graph.dfa().states() as State;
        let mut edges = Vec::new();
        for from in states.clone() {
            let transitions = graph.dfa().transitions(from).iter();
            edges.extend(transitions.map(|&(symbol, to)| (from, steps[symbol as usize], to)));
        }
        edges.sort_unstable();
        edges.dedup_by(|next, kept| match (next.1, &mut kept.1) {
            (Step::Read(first, last), Step::Read(_, end))
                if (next.0, next.2) == (kept.0, kept.2) && *end + 1 == first =>
            {
                *end = last;
                true
            }
            _ => false,
        });
        Ok(Self { ends: states.map(|state| graph.dfa().may_end(state)).collect(), edges })
    }
}
