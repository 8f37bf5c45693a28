//! Collects the states, edges and symbols of a machine, within the limit on states.

use rustc_hash::FxHashMap;

use super::{Form, Symbol};
use crate::automata::{self, Edge, Exhausted, State, Sync};
use crate::base::Span;

/// Wide choices make edges without states, so edges count as well.
const EDGES_PER_STATE: usize = 4;

pub const NO_ARROW: u32 = u32::MAX;

#[derive(Debug, Default)]
pub struct Builder {
    pub ends: Vec<bool>,
    /// For each state, the composite state or the state rule that it lies in.
    pub zones: Vec<u32>,
    pub edges: Vec<Edge>,
    pub syncs: Vec<Sync>,
    /// The states from which a box's name is read.
    pub box_entries: Vec<State>,
    pub origins: Vec<Span>,
    /// For each origin, the arrow that its edge begins, or `NO_ARROW`. It may stop short.
    pub arrows: Vec<u32>,
    pub symbols: Vec<Symbol>,
    numbers: FxHashMap<(Form, String), automata::Symbol>,
    pub budget: usize,
}

impl Builder {
    pub fn new(budget: usize) -> Self {
        Self { budget, ..Self::default() }
    }

    pub fn reserve(&mut self, edges: usize) {
        self.edges.reserve(edges);
        self.origins.reserve(edges);
    }

    pub fn state(&mut self, zone: u32) -> Result<State, Exhausted> {
        if self.ends.len() >= self.budget || self.edges.len() / EDGES_PER_STATE > self.budget {
            return Err(Exhausted);
        }
        self.ends.push(false);
        self.zones.push(zone);
        Ok(self.ends.len() as State - 1)
    }

    pub fn end(&mut self, zone: u32) -> Result<State, Exhausted> {
        let state = self.state(zone)?;
        self.ends[state as usize] = true;
        Ok(state)
    }

    pub fn silent(&mut self, from: State, to: State) {
        self.edges.push(Edge::silent(from, to));
    }

    pub fn edge(&mut self, from: State, to: State, symbol: automata::Symbol, origin: Span) {
        self.edges.push(Edge { from, to, symbol, origin: self.origins.len() as u32 });
        self.origins.push(origin);
    }

    /// Notes that the edges from the `first` on that leave `from` begin `arrow`, which is at `span`.
    pub fn begin(&mut self, arrow: u32, first: usize, from: State, span: Span) {
        for edge in self.edges[first..].iter_mut().filter(|edge| edge.from == from) {
            if edge.origin == Edge::NO_ORIGIN {
                edge.origin = self.origins.len() as u32;
                self.origins.push(span);
            }
            self.arrows.resize(self.origins.len(), NO_ARROW);
            self.arrows[edge.origin as usize] = arrow;
        }
    }

    pub fn symbol(&mut self, symbol: Symbol) -> automata::Symbol {
        *self.numbers.entry((symbol.form, symbol.spelling.clone())).or_insert_with(|| {
            self.symbols.push(symbol);
            self.symbols.len() as automata::Symbol - 1
        })
    }
}
