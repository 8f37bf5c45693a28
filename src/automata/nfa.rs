//! Nondeterministic automata with silent edges.

use super::{SILENT, State, Symbol, group_by};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
    offsets: Vec<u32>,
    edges: Vec<Edge>,
}

impl Nfa {
    pub fn new(starts: Vec<State>, ends: Vec<bool>, edges: &[Edge]) -> Self {
        let (offsets, edges) = group_by(edges, ends.len(), |edge| edge.from);
        Self { starts, ends, offsets, edges }
    }

    pub fn states(&self) -> usize {
        self.ends.len()
    }

    pub fn edges(&self, state: State) -> &[Edge] {
        &self.edges
            [self.offsets[state as usize] as usize..self.offsets[state as usize + 1] as usize]
    }

    /// Whether some run reaches each state.
    pub fn reachable(&self) -> Vec<bool> {
        let mut reached = vec![false; self.states()];
        let mut pending = self.starts.clone();
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut reached[state as usize], true) {
                let targets = self.edges(state).iter().map(|edge| edge.to);
                pending.extend(targets.filter(|&to| !reached[to as usize]));
            }
        }
        reached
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
