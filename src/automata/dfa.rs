//! Deterministic automata, in which a missing transition means that the run stops being one.

use super::{State, Symbol};

/// Transitions are in symbol order, and states are numbered breadth-first from the start, 0.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dfa {
    pub(super) ends: Vec<bool>,
    offsets: Vec<u32>,
    pub(super) transitions: Vec<(Symbol, State)>,
}

impl Dfa {
    pub(super) fn new() -> Self {
        Self { ends: Vec::new(), offsets: vec![0], transitions: Vec::new() }
    }

    /// Completes the next state, whose transitions have just been pushed.
    pub(super) fn finish_state(&mut self, end: bool) {
        self.ends.push(end);
        self.offsets.push(self.transitions.len() as u32);
    }

    pub fn states(&self) -> usize {
        self.ends.len()
    }

    pub fn may_end(&self, state: State) -> bool {
        self.ends[state as usize]
    }

    pub fn transitions(&self, state: State) -> &[(Symbol, State)] {
        let state = state as usize;
        &self.transitions[self.offsets[state] as usize..self.offsets[state + 1] as usize]
    }
}
