//! A verified spec as an automaton that knows its state names and its source.
//!
//! It is made from one encoding, the [`Guide`], by the subset construction and within the limit on
//! states. It is not minimised, since a reader knows states with equal futures by different names
//! and expects to see them covered apart. One event has several transitions from a state only
//! where their guards, actions or labels differ. Counters are not unrolled: a run carries them.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::events::{Event, Events};
use super::guide::{Guide, Letter, Steps};
use crate::automata::{Closure, Exhausted, Graph, Key, SILENT, State};
use crate::base::{Limit, Limits, Span};
use crate::meaning::Guards;

/// A few large sets of the guide's states cost as much as many small ones.
const VISITS_PER_STATE: usize = 16;

/// An index into [`Protocol::transitions`].
pub type TransitionId = usize;

#[derive(Debug)]
pub struct Protocol {
    /// The spec's name.
    pub name: String,
    pub steps: Steps,
    pub events: Events,
    pub guards: Guards,
    pub limits: Limits,
    /// By the state that they leave, and then by letter.
    pub transitions: Vec<Transition>,
    /// Whether some transition has no event.
    pub has_unseen: bool,
    /// In breadth-first order from [`Protocol::START`].
    states: Vec<StateInfo>,
}

#[derive(Debug, Clone, Copy)]
pub struct Transition {
    pub from: State,
    pub letter: Letter,
    pub to: State,
    /// Where the guide has it.
    pub span: Span,
}

#[derive(Debug)]
struct StateInfo {
    may_end: bool,
    names: Vec<String>,
    exits: Range<TransitionId>,
    /// The last step of a shortest run to the state.
    reached_by: Option<TransitionId>,
}

/// A state of the canonical graph, and states of the guide.
type Pair = (State, Arc<[State]>);

impl Protocol {
    pub const START: State = 0;

    /// A guide with no end is walked together with the spec's canonical `graph`, which has them.
    pub fn new(
        name: &str,
        steps: Steps,
        guide: Guide,
        graph: &Graph,
        limits: &Limits,
    ) -> Result<Self, Exhausted> {
        let (nfa, budget) = (&guide.nfa, limits.get(Limit::States));
        let reached = nfa.reachable();
        let has_end = nfa.ends.iter().zip(reached).any(|(&ends, reached)| ends && reached);
        let is_picky = || (0..graph.dfa().states()).any(|it| !graph.dfa().may_end(it as State));
        let graph = Some(graph).filter(|_| !has_end && steps == Steps::Events && is_picky());

        let mut pairs = Pairs::new(&guide);
        pairs.number(0, nfa.starts.clone(), None);
        let (mut states, mut transitions) = (Vec::new(), Vec::new());
        while let Some(((canonical, in_guide), reached_by)) = pairs.all.get(states.len()).cloned() {
            let edges = in_guide.iter().flat_map(|&state| nfa.edges(state));
            let mut edges = Vec::from_iter(edges.filter(|edge| edge.symbol != SILENT));
            edges.sort_by_key(|edge| (edge.symbol, edge.to));
            let (from, first) = (states.len() as State, transitions.len());
            for edges in edges.chunk_by(|a, b| a.symbol == b.symbol) {
                let (letter, key) = &guide.letters[edges[0].symbol as usize];
                let next = graph.zip(key.as_ref()).map(|(graph, key)| after(graph, canonical, key));
                let Some(next) = next.unwrap_or(Some(canonical)) else { continue };
                let targets = edges.iter().map(|edge| edge.to).collect();
                let to = pairs.number(next, targets, Some(transitions.len()));
                let span = guide.machine.place(edges[0]);
                transitions.push(Transition { from, letter: *letter, to, span });
                if pairs.all.len() > budget || pairs.visits / VISITS_PER_STATE > budget {
                    return Err(Exhausted);
                }
            }
            let ends = || !has_end || in_guide.iter().any(|&state| nfa.ends[state as usize]);
            states.push(StateInfo {
                may_end: graph.map_or_else(ends, |graph| graph.dfa().may_end(canonical)),
                names: guide.names(&in_guide),
                exits: first..transitions.len(),
                reached_by,
            });
        }
        let has_unseen = transitions.iter().any(|it| it.letter.event.is_none());
        let (name, Guide { events, guards, .. }, limits) = (name.to_owned(), guide, limits.clone());
        Ok(Self { name, steps, events, guards, limits, transitions, has_unseen, states })
    }

    pub fn states(&self) -> Range<State> {
        0..self.states.len() as State
    }

    pub fn is_end(&self, state: State) -> bool {
        self.states[state as usize].may_end
    }

    /// None if the guide has no state there, and several if it is in several at once.
    pub fn names_of(&self, state: State) -> &[String] {
        &self.states[state as usize].names
    }

    pub fn exits(&self, state: State) -> Range<TransitionId> {
        self.states[state as usize].exits.clone()
    }

    /// The exits that a log means by `event`. With none, those that are taken unseen.
    pub fn exits_by(
        &self,
        state: State,
        event: Option<Event>,
    ) -> impl Iterator<Item = TransitionId> {
        let mut exits = self.exits(state);
        let label = event.filter(|&event| self.events.is_label(event));
        if label.is_none() {
            let all = &self.transitions[exits.clone()];
            exits.end = exits.start + all.partition_point(|it| it.letter.event <= event);
            exits.start += all.partition_point(|it| it.letter.event < event);
        }
        exits.filter(move |&exit| label.is_none() || self.transitions[exit].letter.label == label)
    }

    pub fn event_name(&self, transition: TransitionId) -> &str {
        let Letter { event, label, .. } = self.transitions[transition].letter;
        event.or(label).map_or_else(|| self.guard_text(transition), |event| self.events.name(event))
    }

    /// What tells a transition from the others of its state.
    pub fn label(&self, transition: TransitionId) -> &str {
        let Letter { label, clause, .. } = self.transitions[transition].letter;
        clause.and(label).map_or_else(|| self.event_name(transition), |it| self.events.name(it))
    }

    pub fn guard_text(&self, transition: TransitionId) -> &str {
        self.transitions[transition].letter.clause.map_or("", |it| &self.guards.clause(it).text)
    }

    /// The last step of a shortest run to `state`, guards aside.
    pub fn way_into(&self, state: State) -> Option<TransitionId> {
        self.states[state as usize].reached_by
    }
}

fn after(graph: &Graph, state: State, key: &Key) -> Option<State> {
    let (symbol, exits) = (graph.keys().binary_search(key).ok()?, graph.dfa().transitions(state));
    Some(exits[exits.binary_search_by_key(&symbol, |exit| exit.0 as usize).ok()?].1)
}

/// Numbers pairs in the order in which they are met.
struct Pairs<'a> {
    guide: &'a Guide<'a>,
    closure: Closure<'a>,
    all: Vec<(Pair, Option<TransitionId>)>,
    numbers: FxHashMap<Pair, State>,
    /// The same before silent edges are followed, so that each closure is computed once.
    by_targets: FxHashMap<(State, Vec<State>), State>,
    visits: usize,
}

impl<'a> Pairs<'a> {
    fn new(guide: &'a Guide<'a>) -> Self {
        let (numbers, by_targets) = Default::default();
        let closure = Closure::new(&guide.nfa);
        Self { guide, closure, all: Vec::new(), numbers, by_targets, visits: 0 }
    }

    fn number(&mut self, canonical: State, targets: Vec<State>, by: Option<TransitionId>) -> State {
        *self.by_targets.entry((canonical, targets)).or_insert_with_key(|(_, targets)| {
            let mut in_guide = self.closure.of(targets.iter().copied()).to_vec();
            self.visits += in_guide.len();
            in_guide.retain(|&state| self.guide.matters(state));
            in_guide.sort_unstable();
            *self.numbers.entry((canonical, in_guide.into())).or_insert_with_key(|pair| {
                self.all.push((pair.clone(), by));
                self.all.len() as State - 1
            })
        })
    }
}
