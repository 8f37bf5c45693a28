//! The subset construction (Rabin and Scott, 1959).
//!
//! `n` states can give 2ⁿ subsets, so the caller sets a budget. A subset is named by the states
//! that its last symbol led to, before silent edges are followed. That may leave duplicates for
//! minimisation to merge, but each closure is computed once, and a deterministic input needs no
//! hashing.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Closure, Dfa, Exhausted, Nfa, SILENT, State, Symbol};

/// A few large subsets cost as much as many small ones, so edges visited count as well.
const EDGES_PER_STATE: usize = 48;
const TRANSITIONS_PER_STATE: usize = 8;

/// Symbol `s` of `nfa` becomes `renamed[s]`, so that several may become one.
pub fn determinize(nfa: &Nfa, renamed: &[Symbol], budget: usize) -> Result<Dfa, Exhausted> {
    let mut subsets = Subsets::new(nfa.states());
    subsets.number(&nfa.starts);
    let mut dfa = Dfa::new();
    let mut closure = Closure::new(nfa);
    let mut moves: Vec<(Symbol, State)> = Vec::new();
    let mut targets = Vec::new();
    let mut visited = 0;
    while let Some(subset) = subsets.all.get(dfa.states()) {
        let mut end = false;
        moves.clear();
        for &state in closure.of(subset.states().iter().copied()) {
            end |= nfa.ends[state as usize];
            visited += 1 + nfa.edges(state).len() / 2;
            let steps = nfa.edges(state).iter().filter(|edge| edge.symbol != SILENT);
            moves.extend(steps.map(|edge| (renamed[edge.symbol as usize], edge.to)));
        }
        moves.sort_unstable();
        moves.dedup();
        for same_symbol in moves.chunk_by(|a, b| a.0 == b.0) {
            targets.clear();
            targets.extend(same_symbol.iter().map(|&(_, to)| to));
            dfa.transitions.push((same_symbol[0].0, subsets.number(&targets)));
        }
        dfa.finish_state(end);
        if subsets.all.len() > budget
            || visited / EDGES_PER_STATE > budget
            || dfa.transitions.len() / TRANSITIONS_PER_STATE > budget
        {
            return Err(Exhausted);
        }
    }
    Ok(dfa)
}

enum Subset {
    One(State),
    Many(Rc<[State]>),
}

impl Subset {
    fn states(&self) -> &[State] {
        match self {
            Self::One(state) => std::slice::from_ref(state),
            Self::Many(states) => states,
        }
    }
}

/// Numbers subsets in the order in which they are met.
struct Subsets {
    all: Vec<Subset>,
    of_one: Vec<Option<State>>,
    of_many: FxHashMap<Rc<[State]>, State>,
}

impl Subsets {
    fn new(states: usize) -> Self {
        Self { all: Vec::new(), of_one: vec![None; states], of_many: FxHashMap::default() }
    }

    fn number(&mut self, states: &[State]) -> State {
        let next = self.all.len() as State;
        if let [state] = *states {
            return *self.of_one[state as usize].get_or_insert_with(|| {
                self.all.push(Subset::One(state));
                next
            });
        }
        if let Some(&known) = self.of_many.get(states) {
            return known;
        }
        let states: Rc<[State]> = states.into();
        self.of_many.insert(states.clone(), next);
        self.all.push(Subset::Many(states));
        next
    }
}
