//! A verified spec as a deterministic automaton that knows its state names and its source.
//!
//! The canonical graph alone decides which runs are allowed and where they may end. But it merges
//! states with equal futures, which a reader knows by different names and expects to see covered
//! apart. So it is walked together with one encoding, the **guide**, and each of its states is
//! split by where the guide stands. That is a subset construction, within the limit on states.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::events::{Event, Events};
use crate::automata::{Closure, Exhausted, Graph, Key, SILENT, State};
use crate::base::Span;
use crate::meaning::{Keying, Machine, Role};
use crate::models::drawing::NodeId;
use crate::project::Subject;

/// A few large sets of the guide's states cost as much as many small ones.
const VISITS_PER_STATE: usize = 16;

/// An index into [`Protocol::transitions`].
pub type TransitionId = usize;

#[derive(Debug)]
pub struct Protocol {
    /// The spec's name.
    pub name: String,
    pub events: Events,
    /// By the state that they leave, and then by event.
    pub transitions: Vec<Transition>,
    /// In breadth-first order from [`Protocol::START`].
    states: Vec<StateInfo>,
}

#[derive(Debug, Clone, Copy)]
pub struct Transition {
    pub from: State,
    pub event: Event,
    pub to: State,
    /// Where the guide has the event.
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

/// The encoding that lends a protocol its state names, spellings and places.
pub struct Guide<'a> {
    pub subject: &'a Subject<'a>,
    pub machine: &'a Machine,
    pub keying: &'a Keying,
    pub span: Span,
}

/// A state of the canonical graph, and states of the guide.
type Pair = (State, Arc<[State]>);

impl Protocol {
    pub const START: State = 0;

    /// `guide` must have the runs of `graph`.
    pub fn new(name: &str, graph: &Graph, guide: &Guide, budget: usize) -> Result<Self, Exhausted> {
        let nfa = &guide.machine.nfa;
        let event = |key: &Key| graph.keys().binary_search(key).ok().map(|at| at as Event);
        let event_of: Vec<_> = guide.machine.alphabet(guide.keying).iter().map(event).collect();
        let mut symbols: Vec<_> = (guide.machine.symbols())
            .filter_map(|symbol| Some((event(&guide.keying.key(symbol))?, symbol.clone())))
            .collect();
        symbols.sort_by_key(|&(event, _)| event);
        symbols.dedup_by_key(|&mut (event, _)| event);

        let mut pairs = Pairs::new(guide);
        pairs.number(0, nfa.starts.clone(), None);
        let (mut states, mut transitions) = (Vec::new(), Vec::new());
        while let Some(((canonical, in_guide), reached_by)) = pairs.all.get(states.len()).cloned() {
            let edges = in_guide.iter().flat_map(|&state| nfa.edges(state));
            let mut moves: Vec<_> = edges
                .filter_map(|edge| Some(((*event_of.get(edge.symbol as usize)?)?, edge)))
                .collect();
            moves.sort_by_key(|&(event, edge)| (event, edge.to));
            let (from, first) = (states.len() as State, transitions.len());
            for &(event, to) in graph.dfa().transitions(canonical) {
                let rest = &moves[moves.partition_point(|&(other, _)| other < event)..];
                let edges = &rest[..rest.partition_point(|&(other, _)| other == event)];
                let step = edges.first().and_then(|(_, edge)| guide.machine.step(edge));
                let targets = edges.iter().map(|(_, edge)| edge.to).collect();
                let to = pairs.number(to, targets, Some(transitions.len()));
                let span = step.map_or(guide.span, |(_, span)| span);
                transitions.push(Transition { from, event, to, span });
                if pairs.all.len() > budget || pairs.visits / VISITS_PER_STATE > budget {
                    return Err(Exhausted);
                }
            }
            states.push(StateInfo {
                may_end: graph.dfa().may_end(canonical),
                names: guide.names(&in_guide),
                exits: first..transitions.len(),
                reached_by,
            });
        }
        let events = Events::new(symbols.into_iter().map(|(_, symbol)| symbol).collect());
        Ok(Self { name: name.to_owned(), events, transitions, states })
    }

    pub fn states(&self) -> Range<State> {
        0..self.states.len() as State
    }

    pub fn may_end(&self, state: State) -> bool {
        self.states[state as usize].may_end
    }

    /// None if the guide has no state there, and several if it is in several at once.
    pub fn names(&self, state: State) -> &[String] {
        &self.states[state as usize].names
    }

    pub fn exits(&self, state: State) -> Range<TransitionId> {
        self.states[state as usize].exits.clone()
    }

    /// The events that may come next.
    pub fn allowed(&self, state: State) -> impl Iterator<Item = &str> {
        self.exits(state).map(|exit| self.event_name(exit))
    }

    pub fn event_name(&self, transition: TransitionId) -> &str {
        self.events.name(self.transitions[transition].event)
    }

    pub fn exit(&self, state: State, event: Event) -> Option<TransitionId> {
        let exits = self.exits(state);
        let found = self.transitions[exits.clone()].binary_search_by_key(&event, |exit| exit.event);
        found.ok().map(|at| exits.start + at)
    }

    /// The transition that an event of a log takes, if it is allowed.
    pub fn step(&self, state: State, text: &str) -> Option<TransitionId> {
        self.exit(state, self.events.find(text)?)
    }

    /// A shortest run to `state`, last step first.
    pub fn way_back(&self, state: State) -> impl Iterator<Item = TransitionId> {
        let into = |state: State| self.states[state as usize].reached_by;
        std::iter::successors(into(state), move |&step| into(self.transitions[step].from))
    }
}

impl Guide<'_> {
    /// The names of a state of the machine, each with whether it is only a decision's.
    fn names_of<'s>(&'s self, state: &'s State) -> Vec<(bool, &'s str)> {
        match self.subject {
            Subject::Drawing(figure) => {
                let nodes = self.machine.nodes(state).iter().map(|&node| NodeId(node));
                let name = |node: NodeId| {
                    let decides = figure.nodes.get(node.index())?.role == Role::Decision;
                    Some((decides, &*figure.twin_name(node)?.text))
                };
                nodes.filter_map(name).collect()
            }
            // The start rule is always entered, and names a state only among state rules.
            Subject::Grammar(rules) if self.machine.entries.len() > 1 => {
                let rule = rules.rules.get(self.machine.zones[*state as usize] as usize);
                Vec::from_iter(rule.map(|rule| (false, &*rule.name)))
            }
            Subject::Grammar(_) => Vec::new(),
        }
    }

    fn names(&self, in_guide: &[State]) -> Vec<String> {
        let mut names: Vec<_> = in_guide.iter().flat_map(|state| self.names_of(state)).collect();
        names.sort_unstable();
        names.dedup();
        // A run that stands in a box is not said to be in the silent decision after it too.
        let best = names.chunk_by(|a, b| a.0 == b.0).next().unwrap_or_default();
        best.iter().map(|(_, name)| name.replace('\n', " ")).collect()
    }

    /// Whether a state is more than a link in a chain of silent edges.
    fn matters(&self, state: State) -> bool {
        let nfa = &self.machine.nfa;
        nfa.ends[state as usize]
            || nfa.edges(state).iter().any(|edge| edge.symbol != SILENT)
            || (self.subject.figure().is_some() && !self.names_of(&state).is_empty())
    }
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
        let closure = Closure::new(&guide.machine.nfa);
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
