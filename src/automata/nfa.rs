//! Nondeterministic automata with silent edges.

use std::collections::VecDeque;

use super::{Grouped, SILENT, State, Symbol};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Edge {
    pub from: State,
    pub to: State,
    pub symbol: Symbol,
    /// The caller's record of where the edge came from.
    pub origin: u32,
}

impl Edge {
    pub const NO_ORIGIN: u32 = u32::MAX;

    pub fn silent(from: State, to: State) -> Self {
        Self { from, to, symbol: SILENT, origin: Self::NO_ORIGIN }
    }
}

#[derive(Debug, Clone)]
pub struct Nfa {
    pub starts: Vec<State>,
    /// Whether a run may end in each state.
    pub ends: Vec<bool>,
    edges: Grouped<Edge>,
}

impl Nfa {
    pub fn new(starts: Vec<State>, ends: Vec<bool>, edges: &[Edge]) -> Self {
        let edges = Grouped::new(ends.len(), edges.iter().map(|&edge| (edge.from, edge)));
        Self { starts, ends, edges }
    }

    pub fn states(&self) -> usize {
        self.ends.len()
    }

    pub fn edges(&self, state: State) -> &[Edge] {
        self.edges.get(state)
    }

    /// Whether some run reaches each state.
    pub fn reachable(&self) -> Vec<bool> {
        self.spread(self.starts.iter().copied(), |state| self.edges(state).iter().map(|e| e.to))
    }

    /// Whether an end can be reached from each state.
    pub fn ending(&self) -> Vec<bool> {
        let backwards = self.edges.items.iter().map(|edge| (edge.to, edge.from));
        let sources = Grouped::new(self.states(), backwards);
        let ends = (0..self.states() as State).filter(|&state| self.ends[state as usize]);
        self.spread(ends, |state| sources.get(state).iter().copied())
    }

    /// Marks `seeds`, and all that `next` leads to from them.
    fn spread<Next: Iterator<Item = State>>(
        &self,
        seeds: impl Iterator<Item = State>,
        next: impl Fn(State) -> Next,
    ) -> Vec<bool> {
        let mut marked = vec![false; self.states()];
        let mut is_new = |&state: &State| !std::mem::replace(&mut marked[state as usize], true);
        let mut queue: VecDeque<_> = seeds.filter(&mut is_new).collect();
        while let Some(state) = queue.pop_front() {
            next(state).filter(&mut is_new).for_each(|state| queue.push_back(state));
        }
        marked
    }
}

/// Follows silent edges. It is kept between uses, so that each costs only what it visits.
#[derive(Debug)]
pub struct Closure<'a> {
    nfa: &'a Nfa,
    inside: Vec<bool>,
    states: Vec<State>,
}

impl<'a> Closure<'a> {
    pub fn new(nfa: &'a Nfa) -> Self {
        Self { nfa, inside: vec![false; nfa.states()], states: Vec::new() }
    }

    /// `seeds` and every state that silent edges lead to from them.
    pub fn of(&mut self, seeds: impl IntoIterator<Item = State>) -> &[State] {
        self.states.drain(..).for_each(|state| self.inside[state as usize] = false);
        seeds.into_iter().for_each(|seed| self.add(seed));
        let mut next = 0;
        while let Some(&state) = self.states.get(next) {
            for edge in self.nfa.edges(state).iter().filter(|edge| edge.symbol == SILENT) {
                self.add(edge.to);
            }
            next += 1;
        }
        &self.states
    }

    fn add(&mut self, state: State) {
        if !std::mem::replace(&mut self.inside[state as usize], true) {
            self.states.push(state);
        }
    }
}
