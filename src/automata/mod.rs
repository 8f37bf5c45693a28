//! Finite automata over integers. Nothing here knows a notation.
//!
//! An automaton stands for its **runs**, the symbols along any path from a start, and for which of
//! them may **end**. So, unlike in the textbook, a state that cannot reach an end is not dead: a
//! branch into an endless loop is part of the behaviour, and every operation keeps it.

mod canonical;
mod determinize;
mod dfa;
mod interleave;
mod key;
mod minimize;
mod nfa;
mod partition;
mod reach;
#[cfg(test)]
mod tests;
mod witness;

pub use canonical::{Checksum, Graph};
pub use dfa::Dfa;
pub use interleave::{Marking, Sync, interleave};
pub use key::{Key, texts};
pub use nfa::{Closure, Edge, Nfa};
pub use reach::reachable;
pub use witness::{Difference, Ends, Side, witness};

pub type State = u32;
pub type Symbol = u32;

/// The symbol of an edge that is taken without a step in the run.
pub const SILENT: Symbol = Symbol::MAX;

/// Stands in a table for a state that has no number yet.
const UNNUMBERED: State = State::MAX;

/// An automaton grew past the number of states that its caller allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Exhausted;

/// Items grouped by an integer, in the order in which they came.
#[derive(Debug, Clone)]
struct Grouped<T> {
    offsets: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Grouped<T> {
    /// Each item comes with its group, which is below `groups`. A counting sort, in linear time.
    fn new(groups: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // A group's cursor stands one place on, where it ends as the start of the next group.
        let mut offsets = vec![0; groups + 1];
        pairs.clone().for_each(|(group, _)| offsets[group as usize + 1] += 1);
        let mut total = 0;
        for offset in &mut offsets {
            total += std::mem::replace(offset, total);
        }
        let mut items = vec![T::default(); total as usize];
        pairs.for_each(|(group, item)| {
            let cursor = &mut offsets[group as usize + 1];
            items[*cursor as usize] = item;
            *cursor += 1;
        });
        Self { offsets, items }
    }

    fn get(&self, group: u32) -> &[T] {
        let group = group as usize;
        &self.items[self.offsets[group] as usize..self.offsets[group + 1] as usize]
    }
}
