//! Minimisation of partial automata in O(m log n) time, for m transitions and n states.
//!
//! This is Hopcroft's algorithm (1971), in which a set of states splits the others on all symbols
//! at once. A missing transition differs from any present one, so no sink state is added and none
//! is removed; for that, every first set must split the others (Béal and Crochemore, 2008).

use super::partition::Partition;
use super::{Dfa, Grouped, State, UNNUMBERED};

/// The least automaton with the same runs and ends. Its states are numbered breadth-first, in
/// symbol order, so two results are isomorphic exactly if they are equal.
pub fn minimize(dfa: Dfa, symbols: usize) -> Dfa {
    let classes = classes(&dfa, symbols);
    if classes.sets() == dfa.states() {
        return dfa;
    }
    let mut numbers = vec![UNNUMBERED; classes.sets()];
    numbers[classes.set_of(0) as usize] = 0;
    let mut representatives = vec![0];
    let mut least = Dfa::new();
    while let Some(&state) = representatives.get(least.states()) {
        for &(symbol, to) in dfa.transitions(state) {
            let number = &mut numbers[classes.set_of(to) as usize];
            if *number == UNNUMBERED {
                *number = representatives.len() as State;
                representatives.push(to);
            }
            least.transitions.push((symbol, *number));
        }
        least.finish_state(dfa.may_end(state));
    }
    least
}

/// Whether [`minimize`] would make `least` of `dfa`, in O(m) time. It would exactly if each state
/// of `dfa` has an image in `least` that ends as it does, and has the same transitions to the
/// images of their targets.
pub fn minimizes_to(dfa: &Dfa, least: &Dfa) -> bool {
    let mut images = vec![UNNUMBERED; dfa.states()];
    images[0] = 0;
    // States are numbered as they are reached, so an earlier one has given each its image.
    (0..dfa.states() as State).all(|state| {
        let image = images[state as usize];
        let (own, wanted) = (dfa.transitions(state), least.transitions(image));
        dfa.may_end(state) == least.may_end(image)
            && own.len() == wanted.len()
            && own.iter().zip(wanted).all(|(&(symbol, to), &wanted)| {
                let image = &mut images[to as usize];
                if *image == UNNUMBERED {
                    *image = wanted.1;
                }
                (symbol, *image) == wanted
            })
    })
}

/// The sets of states that no run tells apart.
fn classes(dfa: &Dfa, symbols: usize) -> Partition {
    let backwards = (0..dfa.states() as State).flat_map(|from| {
        dfa.transitions(from).iter().map(move |&(symbol, to)| (to, (symbol, from)))
    });
    let incoming = Grouped::new(dfa.states(), backwards);
    let mut states = Partition::new(dfa.states(), 2, |state| dfa.may_end(state).into());
    let mut splitters: Vec<_> = (0..states.sets()).collect();
    // For each symbol, the states that it leads into the splitter from.
    let mut sources: Vec<Vec<State>> = vec![Vec::new(); symbols];
    let mut seen = Vec::new();
    while let Some(splitter) = splitters.pop().filter(|_| states.sets() < dfa.states()) {
        for &state in states.members(splitter) {
            for &(symbol, from) in incoming.get(state) {
                let sources = &mut sources[symbol as usize];
                if sources.is_empty() {
                    seen.push(symbol);
                }
                sources.push(from);
            }
        }
        let before = states.sets();
        for symbol in seen.drain(..) {
            sources[symbol as usize].drain(..).for_each(|from| states.mark(from));
            states.split();
        }
        // A new set is the smaller half of an old one, so a state is in O(log n) splitters.
        splitters.extend(before..states.sets());
    }
    states
}
