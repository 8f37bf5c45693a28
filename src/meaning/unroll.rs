//! Unrolls counters: a state for each state of a machine and each value that they have there.
//!
//! An edge stays unless its guard is false for those values. So `fail [n < 3] / n++` on a loop
//! becomes a chain of three. The states can be endlessly many, and the walk has a budget.

use rustc_hash::FxHashMap;

use super::{Counts, Guards, Machine};
use crate::automata::{Edge, State};
use crate::base::wording::quoted;
use crate::base::{Diagnostic, Limit, Limits};

/// A state with its counts takes as much room as this many plain ones, and an edge as one.
const WEIGHT: usize = 8;

pub struct Unrolled {
    /// Breadth-first, from the starts.
    pub states: Vec<(State, Counts)>,
    pub starts: Vec<State>,
    pub edges: Vec<Edge>,
    /// Why the walk stopped early, if it did. A run gets to each of the states all the same.
    pub refusal: Option<Diagnostic>,
}

impl Unrolled {
    /// `budget` is in states, as their limit is.
    pub fn new(machine: &Machine, guards: &Guards, limits: &Limits, budget: usize) -> Self {
        let mut numbers = FxHashMap::default();
        let mut number = |states: &mut Vec<_>, pair: (State, Counts)| {
            *numbers.entry(pair).or_insert_with_key(|pair| {
                states.push(pair.clone());
                states.len() as State - 1
            })
        };
        let (mut states, mut edges, mut refusal, mut from) = (Vec::new(), Vec::new(), None, 0);
        let starts = machine.nfa.starts.iter().map(|&it| number(&mut states, (it, guards.zeros())));
        let starts = starts.collect();
        while let Some((state, counts)) = states.get(from).cloned().filter(|_| refusal.is_none()) {
            for edge in machine.nfa.edges(state) {
                let after = match machine.arrow(edge).and_then(|arrow| guards.of_arrow(arrow)) {
                    None => Ok(counts.clone()),
                    Some(id) if guards.decide(id, &counts, &[]) == Some(false) => continue,
                    Some(id) => guards.apply(id, &counts, limits),
                };
                match after {
                    Ok(after) => {
                        let to = number(&mut states, (edge.to, guards.capped(after)));
                        edges.push(Edge { from: from as State, to, ..*edge });
                    }
                    Err(overflow) => refusal = Some(guards.refusal(overflow, limits)),
                }
            }
            if states.len() * (WEIGHT + counts.len()) + edges.len() > budget {
                let growing = guards.stray(&counts).map(|it| quoted(&it.name));
                let note = growing.map_or("each value of a counter takes a state".to_owned(), |name| {
                    format!("no guard bounds the counter {name}, and each of its values takes a state")
                });
                refusal = Some(limits.refusal(Limit::States).note(note));
            }
            from += 1;
        }
        Self { states, starts, edges, refusal }
    }
}
