//! Minimisation of partial automata in O(m log n) time, for m transitions and n states
//! (Valmari and Lehtinen, 2008).
//!
//! States and transitions are partitioned side by side, each refining the other. A missing
//! transition differs from any present one, so no sink state is added and none is removed.

use super::partition::Partition;
use super::{Dfa, State, group_by};

/// The least automaton with the same runs and ends. Its states are numbered breadth-first, in
/// symbol order, so two results are isomorphic exactly if they are equal.
pub fn minimize(dfa: &Dfa, symbols: usize) -> Dfa {
    let classes = classes(dfa, symbols);
    let mut numbers: Vec<Option<State>> = vec![None; classes.sets()];
    numbers[classes.set_of(0) as usize] = Some(0);
    let mut representatives = vec![0];
    let mut least = Dfa::new();
    while let Some(&state) = representatives.get(least.states()) {
        for &(symbol, to) in dfa.transitions(state) {
            let number = numbers[classes.set_of(to) as usize].get_or_insert_with(|| {
                representatives.push(to);
                representatives.len() as State - 1
            });
            least.transitions.push((symbol, *number));
        }
        least.finish_state(dfa.may_end(state));
    }
    least
}

/// The sets of states that no run tells apart.
fn classes(dfa: &Dfa, symbols: usize) -> Partition {
    let all = &dfa.transitions;
    let sources: Vec<State> = (0..dfa.states() as State)
        .flat_map(|state| std::iter::repeat_n(state, dfa.transitions(state).len()))
        .collect();
    let numbers: Vec<u32> = (0..all.len() as u32).collect();
    let (offsets, incoming) = group_by(&numbers, dfa.states(), |&number| all[number as usize].1);
    drop(numbers);

    let mut states = Partition::new(dfa.states(), 2, |state| dfa.may_end(state).into());
    let mut transitions = Partition::new(all.len(), symbols, |number| all[number as usize].0);
    // The first set of states need not split anything: it is what the others leave over.
    let (mut next_states, mut next_transitions) = (1, 0);
    while next_transitions < transitions.sets() && states.sets() < dfa.states() {
        for &number in transitions.members(next_transitions) {
            states.mark(sources[number as usize]);
        }
        states.split();
        next_transitions += 1;
        while next_states < states.sets() {
            for &state in states.members(next_states) {
                let into = offsets[state as usize] as usize..offsets[state as usize + 1] as usize;
                incoming[into].iter().for_each(|&number| transitions.mark(number));
            }
            transitions.split();
            next_states += 1;
        }
    }
    states
}
