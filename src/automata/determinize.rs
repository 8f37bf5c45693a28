//! The subset construction (Rabin and Scott, 1959).
//!
//! `n` states can give 2ⁿ subsets, so the caller sets a budget. A subset is named by the states
//! that its last symbol led to, before silent edges are followed. That may leave duplicates for
//! minimisation to merge, but each closure is computed once, and a deterministic input needs no
//! hashing.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Closure, Dfa, Exhausted, Nfa, SILENT, State, Symbol, UNNUMBERED};

/// A few large subsets cost as much as many small ones, so edges visited count as well.
const EDGES_PER_STATE: usize = 48;
const TRANSITIONS_PER_STATE: usize = 8;
const MEMBERS_PER_STATE: usize = 16;

/// Symbol `s` of `nfa` becomes `renamed[s]`, so that several may become one.
pub fn determinize(nfa: &Nfa, renamed: &[Symbol], budget: usize) -> Result<Dfa, Exhausted> {
    let mut subsets = Subsets::new(nfa.states());
    subsets.number(&nfa.starts);
    let mut dfa = Dfa::new();
    let mut closure = Closure::new(nfa);
    // A symbol in the high half and a target in the low half, since integers sort fastest.
    let mut moves: Vec<u64> = Vec::new();
    let mut targets = Vec::new();
    let mut visited = 0;
    while dfa.states() < subsets.list.len() {
        let mut end = false;
        moves.clear();
        for &state in closure.of(subsets.list.get(dfa.states() as State).iter().copied()) {
            end |= nfa.ends[state as usize];
            visited += 1 + nfa.edges(state).len() / 2;
            for edge in nfa.edges(state).iter().filter(|edge| edge.symbol != SILENT) {
                moves.push(u64::from(renamed[edge.symbol as usize]) << 32 | u64::from(edge.to));
            }
        }
        moves.sort_unstable();
        moves.dedup();
        for same_symbol in moves.chunk_by(|a, b| a >> 32 == b >> 32) {
            targets.clear();
            targets.extend(same_symbol.iter().map(|&step| step as State));
            dfa.transitions.push(((same_symbol[0] >> 32) as Symbol, subsets.number(&targets)));
        }
        dfa.finish_state(end);
        if subsets.list.len() > budget
            || subsets.list.members.len() / MEMBERS_PER_STATE > budget
            || visited / EDGES_PER_STATE > budget
            || dfa.transitions.len() / TRANSITIONS_PER_STATE > budget
        {
            return Err(Exhausted);
        }
    }
    Ok(dfa)
}

/// Sets of states, end to end in one vector.
struct List {
    members: Vec<State>,
    offsets: Vec<u32>,
}

impl List {
    fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    fn get(&self, number: State) -> &[State] {
        let number = number as usize;
        &self.members[self.offsets[number] as usize..self.offsets[number + 1] as usize]
    }

    fn push(&mut self, states: &[State]) -> State {
        self.members.extend_from_slice(states);
        self.offsets.push(self.members.len() as u32);
        self.len() as State - 1
    }
}

/// Numbers subsets in the order in which they are met.
struct Subsets {
    list: List,
    of_one: Vec<State>,
    /// Each with its hash, so that the table can grow without reading the subsets again.
    of_many: HashTable<(u64, State)>,
}

impl Subsets {
    fn new(states: usize) -> Self {
        let list = List { members: Vec::new(), offsets: vec![0] };
        Self { list, of_one: vec![UNNUMBERED; states], of_many: HashTable::new() }
    }

    fn number(&mut self, states: &[State]) -> State {
        let Self { list, of_one, of_many } = self;
        if let [state] = *states {
            let number = &mut of_one[state as usize];
            if *number == UNNUMBERED {
                *number = list.push(states);
            }
            return *number;
        }
        let hash = FxBuildHasher.hash_one(states);
        let is_same = |&(other, known): &(u64, State)| other == hash && list.get(known) == states;
        let entry = of_many.entry(hash, is_same, |&(hash, _)| hash);
        entry.or_insert_with(|| (hash, list.push(states))).get().1
    }
}
