//! Turns an automaton in which several states are active at once into an ordinary one.
//!
//! The input is a Petri net: each active state holds a token, an edge moves one token, and a
//! [`Sync`] moves several. The output has a state for each reachable marking, of which there can
//! be exponentially many, so the caller sets a budget.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Edge, Exhausted, Nfa, State};

/// A few large markings cost as much as many small ones, so the tokens in them count as well.
const TOKENS_PER_STATE: usize = 32;

/// A silent step of several tokens: a fork, a join, or leaving a concurrent state.
#[derive(Debug, Clone, Default)]
pub struct Sync {
    /// A token is taken from each of these, of which there is at least one.
    pub needs: Vec<State>,
    /// So is every other token in these zones.
    pub clears: Vec<u32>,
    /// The step waits until those other tokens too are on states in `needs`.
    pub waits: bool,
    pub puts: Vec<State>,
}

/// The active states, in order.
pub type Marking = Arc<[State]>;

/// The automaton, and the marking that each of its states stands for. A run may end when every
/// token is on an end.
pub fn interleave(
    net: &Nfa,
    syncs: &[Sync],
    zones: &[u32],
    budget: usize,
) -> Result<(Nfa, Vec<Marking>), Exhausted> {
    let mut led_by: FxHashMap<State, Vec<&Sync>> = FxHashMap::default();
    for sync in syncs {
        led_by.entry(sync.needs[0]).or_default().push(sync);
    }
    let mut markings = Markings { all: Vec::new(), numbers: FxHashMap::default(), work: 0, budget };
    let starts = net.starts.iter().map(|&start| markings.number(vec![start]));
    let starts = starts.collect::<Result<_, _>>()?;
    let (mut edges, mut ends) = (Vec::new(), Vec::new());
    while let Some(marking) = markings.all.get(ends.len()).cloned() {
        let from = ends.len() as State;
        ends.push(marking.iter().all(|&token| net.ends[token as usize]));
        for (index, token) in marking.iter().enumerate() {
            for edge in net.edges(*token) {
                let mut next = marking.to_vec();
                next[index] = edge.to;
                // Finished branches gather on one token, or a fork in a loop would never repeat.
                let finished = net.ends[edge.to as usize] && net.edges(edge.to).is_empty();
                if finished && edge.to != *token && marking.contains(&edge.to) {
                    next.remove(index);
                }
                edges.push(Edge { from, to: markings.number(next)?, ..*edge });
            }
            for sync in led_by.get(token).into_iter().flatten() {
                if let Some(next) = fire(sync, &marking, zones) {
                    edges.push(Edge::silent(from, markings.number(next)?));
                }
            }
        }
    }
    Ok((Nfa::new(starts, ends, &edges), markings.all))
}

fn fire(sync: &Sync, marking: &[State], zones: &[u32]) -> Option<Vec<State>> {
    let mut next = marking.to_vec();
    for needed in &sync.needs {
        next.swap_remove(next.iter().position(|token| token == needed)?);
    }
    let cleared = |token: &State| sync.clears.contains(&zones[*token as usize]);
    if sync.waits && next.iter().any(|token| cleared(token) && !sync.needs.contains(token)) {
        return None;
    }
    next.retain(|token| !cleared(token));
    next.extend(&sync.puts);
    Some(next)
}

struct Markings {
    all: Vec<Marking>,
    numbers: FxHashMap<Marking, State>,
    work: usize,
    budget: usize,
}

impl Markings {
    fn number(&mut self, mut tokens: Vec<State>) -> Result<State, Exhausted> {
        // Each call also makes an edge, which costs about as much as four tokens.
        self.work += tokens.len() + 4;
        if self.all.len() > self.budget || self.work / TOKENS_PER_STATE > self.budget {
            return Err(Exhausted);
        }
        tokens.sort_unstable();
        if let Some(&known) = self.numbers.get(&tokens[..]) {
            return Ok(known);
        }
        let marking: Marking = tokens.into();
        self.numbers.insert(marking.clone(), self.all.len() as State);
        self.all.push(marking);
        Ok(self.all.len() as State - 1)
    }
}
