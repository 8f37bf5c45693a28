//! Finite automata over integers. Nothing here knows a notation.
//!
//! An automaton stands for its **runs**, the symbols along any path from a start, and for which of
//! them may **end**. So, unlike in the textbook, a state that cannot reach an end is not dead: a
//! branch into an endless loop is part of the behaviour, and every operation keeps it.

mod canonical;
mod determinize;
mod dfa;
mod interleave;
mod minimize;
mod nfa;
mod partition;
#[cfg(test)]
mod tests;
mod witness;

pub use canonical::{Checksum, Graph};
pub use dfa::Dfa;
pub use interleave::{Marking, Sync, interleave};
pub use nfa::{Closure, Edge, Nfa};
pub use witness::{Difference, Ends, Side, witness};

pub type State = u32;
pub type Symbol = u32;

/// The symbol of an edge that is taken without a step in the run.
pub const SILENT: Symbol = Symbol::MAX;

/// An automaton grew past the number of states that its caller allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Exhausted;

/// Groups `items` by a key below `groups`, keeping their order: group `g` is
/// `sorted[offsets[g]..offsets[g + 1]]`. A counting sort, so it takes linear time.
fn group_by<T: Copy>(items: &[T], groups: usize, key: impl Fn(&T) -> u32) -> (Vec<u32>, Vec<T>) {
    let mut offsets = vec![0u32; groups + 1];
    items.iter().for_each(|item| offsets[key(item) as usize] += 1);
    let mut total = 0;
    for offset in &mut offsets {
        total += *offset;
        *offset = total;
    }
    let mut sorted = items.to_vec();
    for item in items.iter().rev() {
        let offset = &mut offsets[key(item) as usize];
        *offset -= 1;
        sorted[*offset as usize] = *item;
    }
    (offsets, sorted)
}
