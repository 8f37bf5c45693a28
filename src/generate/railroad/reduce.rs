//! Turns the machine of a grammar back into one expression, with its rules opened.
//!
//! The machine follows the grammar's structure, so joining ways that are in series or in parallel
//! gives the expression as it was written. Only where rules share their ends or are recursive must
//! a state be eliminated by copying its ways, and then the state that copies least goes first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::shape::{Labels, choice, optional, repeated, then};
use crate::automata::{Edge, State};
use crate::meaning::Machine;
use crate::models::railroad::Track;

/// Choices and loops nested deeper than this could not be followed by eye.
const DEEPEST: usize = 60;

/// `None` if some run can never end, or if the track would have over `most` boxes or nest too deep.
pub fn track<'a>(
    machine: &Machine,
    label: impl Fn(&Edge) -> Option<&'a str>,
    most: usize,
) -> Option<Labels<'a>> {
    let (nfa, ending) = (&machine.nfa, machine.nfa.ending());
    let (start, end) = (nfa.states(), nfa.states() + 1);
    let mut graph = Graph { states: vec![Links::default(); end + 1], boxes: 0 };
    for &first in &nfa.starts {
        graph.add(start, first as usize, Way::default());
    }
    let inner = || (0..start).filter(|&state| machine.reached[state]);
    for state in inner() {
        if !ending[state] || graph.boxes > most {
            return None;
        }
        for (rank, edge) in nfa.edges(state as State).iter().enumerate() {
            let leaf = label(edge).map(Track::Leaf);
            let boxes = usize::from(leaf.is_some());
            graph.add(state, edge.to as usize, Way::new(rank, leaf.unwrap_or_default(), boxes, 0));
        }
        if nfa.ends[state] {
            graph.add(state, end, Way::new(usize::MAX, Track::default(), 0, 0));
        }
    }

    let mut queue: BinaryHeap<_> =
        inner().map(|state| Reverse((graph.cost(state), state))).collect();
    while let Some(Reverse((cost, state))) = queue.pop() {
        let Links { from, to } = &graph.states[state];
        if from.is_empty() || cost != graph.cost(state) {
            continue;
        }
        let changed: Vec<_> = from.iter().chain(to.keys()).copied().chain([state]).collect();
        let depth = match graph.loop_end(state) {
            Some(last) => graph.close_loop(state, last),
            None => graph.eliminate(state),
        };
        if depth > DEEPEST || graph.boxes > most {
            return None;
        }
        let changed = changed.into_iter().filter(|&state| state < start);
        queue.extend(changed.map(|state| Reverse((graph.cost(state), state))));
    }
    Some(graph.take(start, end).into_track())
}

struct Graph<'a> {
    states: Vec<Links<'a>>,
    /// On all its ways.
    boxes: usize,
}

#[derive(Clone, Default)]
struct Links<'a> {
    from: BTreeSet<usize>,
    to: BTreeMap<usize, Way<'a>>,
}

/// What leads from one state to another.
#[derive(Clone, Default)]
struct Way<'a> {
    /// Each with its rank among the alternatives of the state that it leaves.
    alternatives: Vec<(usize, Labels<'a>)>,
    boxes: usize,
    depth: usize,
}

impl<'a> Way<'a> {
    fn new(rank: usize, track: Labels<'a>, boxes: usize, depth: usize) -> Self {
        Self { alternatives: vec![(rank, track)], boxes, depth }
    }

    fn rank(&self) -> usize {
        self.alternatives.iter().map(|&(rank, _)| rank).min().unwrap_or(0)
    }

    fn depth(&self) -> usize {
        self.depth + usize::from(self.alternatives.len() > 1)
    }

    fn into_track(mut self) -> Labels<'a> {
        self.alternatives.sort_by_key(|&(rank, _)| rank);
        let mut tracks: Vec<_> = self.alternatives.into_iter().map(|(_, track)| track).collect();
        if tracks.len() == 1 { tracks.remove(0) } else { choice(tracks) }
    }

    fn then(self, next: Self) -> Self {
        let (rank, boxes) = (self.rank(), self.boxes + next.boxes);
        let depth = self.depth().max(next.depth());
        Self::new(rank, then(self.into_track(), next.into_track()), boxes, depth)
    }

    fn looped(self, make: fn(Labels<'a>) -> Labels<'a>) -> Self {
        let (rank, boxes, depth) = (self.rank(), self.boxes, self.depth() + 1);
        Self::new(rank, make(self.into_track()), boxes, depth)
    }
}

impl<'a> Graph<'a> {
    fn add(&mut self, from: usize, to: usize, way: Way<'a>) {
        self.boxes += way.boxes;
        self.states[to].from.insert(from);
        let known = self.states[from].to.entry(to).or_default();
        known.alternatives.extend(way.alternatives);
        known.boxes += way.boxes;
        known.depth = known.depth.max(way.depth);
    }

    fn take(&mut self, from: usize, to: usize) -> Way<'a> {
        self.states[to].from.remove(&from);
        let way = self.states[from].to.remove(&to).unwrap_or_default();
        self.boxes -= way.boxes;
        way
    }

    /// The state that ends the body of a loop, if `first` begins one and the body is one way.
    fn loop_end(&self, first: usize) -> Option<usize> {
        let to = &self.states[first].to;
        let last = *to.keys().next().filter(|&&last| to.len() == 1 && last != first)?;
        let back = self.states[last].to.get(&first)?;
        (self.states[last].from.len() == 1 && back.boxes == 0).then_some(last)
    }

    /// Gives the depth of the loop.
    fn close_loop(&mut self, first: usize, last: usize) -> usize {
        self.take(last, first);
        let way = self.take(first, last).looped(repeated);
        let depth = way.depth;
        self.add(first, last, way);
        depth
    }

    /// Joins each way into `state` to each way out, and gives the depth of the deepest.
    fn eliminate(&mut self, state: usize) -> usize {
        let again = self.take(state, state).looped(|track| optional(repeated(track)));
        let Links { from, to } = &self.states[state];
        let (sources, targets) = (Vec::from_iter(from.clone()), Vec::from_iter(to.keys().copied()));
        let mut onward: Vec<_> = targets.into_iter().map(|to| (to, self.take(state, to))).collect();
        onward.sort_by_key(|(_, way)| way.rank());
        let mut deepest = 0;
        for (&from, onward) in sources.iter().zip(std::iter::repeat_n(onward, sources.len())) {
            let before = self.take(from, state).then(again.clone());
            for (before, (to, after)) in std::iter::repeat_n(before, onward.len()).zip(onward) {
                let way = before.then(after);
                deepest = deepest.max(way.depth);
                self.add(from, to, way);
            }
        }
        deepest
    }

    /// How much eliminating `state` would copy. It is 0 only if the structure stays as it is.
    fn cost(&self, state: usize) -> usize {
        let Links { from, to } = &self.states[state];
        let again = to.get(&state);
        let [ins, outs] = [from.len(), to.len()].map(|all| all - usize::from(again.is_some()));
        if ins * outs <= 1 || self.loop_end(state).is_some() {
            return 0;
        }
        // A wide choice is priced anew for each alternative, so only a few ways are weighed.
        if ins + outs > 16 {
            return usize::MAX;
        }
        let sources = from.iter().filter(|&&from| from != state);
        let before: usize = sources.map(|&from| self.states[from].to[&state].boxes + 1).sum();
        let after: usize = to.values().map(|way| way.boxes + 1).sum();
        before * (outs - 1) + after * (ins - 1) + again.map_or(0, |way| way.boxes * ins * outs)
    }
}
