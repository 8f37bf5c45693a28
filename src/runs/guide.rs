//! The encoding that a protocol is made from, as an automaton over what a log says.
//!
//! The comparison may have left `pay [n < 3] / n++` one symbol. A log says `pay`, so here every
//! label comes apart into a [`Letter`]: its event, and the clause that goes with it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::events::{Event, Events};
use crate::automata::{Edge, Key, Nfa, SILENT, State};
use crate::base::{Code, Diagnostic, Limits, Span};
use crate::comparison::{Checked, Member};
use crate::meaning::{
    ClauseId, Figure, Form, Guards, Keying, Labels, Level, Machine, Role, Show, Symbol, View,
};
use crate::models::drawing::NodeId;
use crate::models::parts::Parts;
use crate::models::{key, label};
use crate::project::Subject;

/// What each line of a log names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Steps {
    Events,
    /// The state that was entered.
    States,
}

/// What an edge asks of a run. One with no event is taken unseen, if its guard lets it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Letter {
    pub event: Option<Event>,
    pub clause: Option<ClauseId>,
    /// What else a log may call it: its whole label, or the id of a state.
    pub label: Option<Event>,
}

pub struct Guide<'a> {
    /// As it is written, with its own names for its states.
    subject: &'a Subject<'a>,
    pub machine: Arc<Machine>,
    /// Has the machine's states, and indexes into `letters` for its symbols.
    pub nfa: Nfa,
    /// In order, each with the key that it has in the spec's canonical graph.
    pub letters: Vec<(Letter, Option<Key>)>,
    pub events: Events,
    pub guards: Guards,
}

/// A letter before the events are numbered.
#[derive(Default)]
struct Draft {
    event: Option<Symbol>,
    clause: Option<ClauseId>,
    label: Option<String>,
    key: Option<Key>,
}

impl<'a> Guide<'a> {
    /// Beside a grammar, the comparison has cut the labels into just its symbols.
    pub fn of_events(
        subject: &'a Subject<'a>,
        member: &Member,
        (machine, keying): &(Arc<Machine>, Arc<Keying>),
        has_grammar: bool,
    ) -> Self {
        let (machine, guards) = (machine.rolled.as_ref().unwrap_or(machine), member.guards());
        let (mut drafts, mut numbers) = (Vec::new(), FxHashMap::default());
        let edges = relettered(&machine.nfa, |edge| {
            let arrow = member.figure().zip(machine.arrow(edge));
            let clause = arrow.and_then(|(_, arrow)| guards.of_arrow(arrow));
            let symbol = machine.step(edge).map(|(symbol, _)| symbol);
            if symbol.is_none() && clause.is_none() {
                return SILENT;
            }
            let written = arrow.map(|(figure, arrow)| written(figure, arrow));
            *numbers.entry((edge.symbol, clause, written)).or_insert_with_key(|(.., written)| {
                let is_whole =
                    |it: &&Symbol| !has_grammar && arrow.is_some() && it.form == Form::Name;
                let event = symbol.filter(is_whole).map_or(symbol.cloned(), event_in);
                let label = written.map(|it| it.to_string()).filter(|label| {
                    event.as_ref().is_none_or(|event| event.key != key(label))
                        && label::annotated(label, Span::default()).is_none()
                });
                drafts.push(Draft { event, clause, label, key: symbol.map(|it| keying.key(it)) });
                drafts.len() as u32 - 1
            })
        });
        let nfa = (machine.nfa.starts.clone(), machine.nfa.ends.clone(), edges);
        Self::new(subject, machine.clone(), nfa, drafts, keying, guards)
    }

    /// Entering a state is the event, and the arrows keep only their clauses.
    pub fn of_states(
        subject: &'a Subject<'a>,
        member: &Member,
        checked: &Checked,
        limits: &Limits,
    ) -> Result<Self, Diagnostic> {
        let guide = match (member.figure(), &checked.machine) {
            (Some(figure), _) => {
                let is_state = |node| {
                    figure.twin_name(node).is_some() && figure.nodes[node].role == Role::Plain
                };
                let boxes =
                    figure.ids().map(|it| if is_state(it) { Show::Symbol } else { Show::Silent });
                let merge = checked.view.as_ref().is_some_and(|view| view.merge);
                let view = View { boxes: boxes.collect(), labels: Labels::None, merge };
                let machine = member.machine(Some(&view), None, &Level::default(), limits)?;
                Some(Self::of_boxes(subject, figure, machine, member.guards()))
            }
            (None, made) => {
                made.as_ref().map(|(machine, _)| Self::of_state_rules(subject, machine))
            }
        };
        guide.filter(|guide| !guide.events.names().is_empty()).ok_or_else(|| {
            Diagnostic::error(Code::Usage, "this spec names no states, so a log cannot")
                .at(member.encoding.span(), "")
                .help("leave out `--states` if the log records events")
        })
    }

    fn of_boxes(
        subject: &'a Subject<'a>,
        figure: &Figure,
        machine: Arc<Machine>,
        guards: Guards,
    ) -> Self {
        let ids = figure.drawing.iter().filter(|_| figure.notation.has_ids());
        let ids = ids.filter_map(|(node, it)| Some((&*figure.name(node)?.key, it.id.to_string())));
        let ids = FxHashMap::from_iter(ids.filter(|(name, id)| key(id) != *name));
        let mut drafts = Vec::new();
        let edges = relettered(&machine.nfa, |edge| {
            let clause = machine.arrow(edge).and_then(|arrow| guards.of_arrow(arrow));
            let event = machine.step(edge).map(|(symbol, _)| symbol.clone());
            if event.is_none() && clause.is_none() {
                return SILENT;
            }
            let label = event.as_ref().and_then(|event| ids.get(&*event.key).cloned());
            drafts.push(Draft { event, clause, label, key: None });
            drafts.len() as u32 - 1
        });
        let (nfa, keying) = (
            (machine.nfa.starts.clone(), machine.nfa.ends.clone(), edges),
            Keying::of([&*machine]),
        );
        Self::new(subject, machine, nfa, drafts, &keying, guards)
    }

    fn of_state_rules(subject: &'a Subject<'a>, machine: &Arc<Machine>) -> Self {
        let rules = subject.rules().filter(|rules| rules.recursion.state.contains(&true));
        let (mut drafts, mut entering) = (Vec::new(), FxHashMap::default());
        for (rule, entry) in
            machine.entries.iter().filter_map(|&(it, entry)| Some((&rules?.rules[it], entry)))
        {
            entering.insert(entry, drafts.len() as u32);
            drafts.push(Draft {
                event: Some(Symbol::new(&rule.name, Form::Name, rule.span)),
                ..Draft::default()
            });
        }
        let letter = |to: State| entering.get(&to).copied().unwrap_or(SILENT);
        let mut edges = relettered(&machine.nfa, |edge| letter(edge.to));
        // The start rule is entered too, from one state more.
        let before = machine.nfa.states() as State;
        edges.extend(
            machine
                .nfa
                .starts
                .iter()
                .map(|&to| Edge { symbol: letter(to), ..Edge::silent(before, to) }),
        );
        let nfa = (vec![before], [&machine.nfa.ends[..], &[false]].concat(), edges);
        Self::new(subject, machine.clone(), nfa, drafts, &Keying::default(), Guards::default())
    }

    /// Numbers the events in key order, and then the letters.
    fn new(
        subject: &'a Subject<'a>,
        machine: Arc<Machine>,
        (starts, ends, mut edges): (Vec<State>, Vec<bool>, Vec<Edge>),
        drafts: Vec<Draft>,
        keying: &Keying,
        guards: Guards,
    ) -> Self {
        let symbols = drafts.iter().rev().filter_map(|draft| draft.event.as_ref());
        let symbols =
            BTreeMap::from_iter(symbols.map(|symbol| (keying.key(symbol), symbol.clone())));
        let (keys, symbols): (Vec<_>, _) = symbols.into_iter().unzip();
        let mut events = Events::new(symbols);
        let letter = |draft: Draft| {
            let event = draft.event.and_then(|it| keys.binary_search(&keying.key(&it)).ok());
            let label = draft.label.and_then(|label| events.add_label(&label));
            (Letter { event: event.map(|it| it as Event), clause: draft.clause, label }, draft.key)
        };
        let drafted = Vec::from_iter(drafts.into_iter().map(letter));
        let mut letters = drafted.clone();
        letters.sort_unstable();
        letters.dedup();
        for edge in edges.iter_mut().filter(|edge| edge.symbol != SILENT) {
            edge.symbol = letters.partition_point(|it| *it < drafted[edge.symbol as usize]) as u32;
        }
        Self { subject, machine, nfa: Nfa::new(starts, ends, &edges), letters, events, guards }
    }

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
                let zone = self.machine.zones.get(*state as usize);
                let rule = zone.and_then(|&zone| rules.rules.get(zone as usize));
                Vec::from_iter(rule.map(|rule| (false, &*rule.name)))
            }
            Subject::Grammar(_) => Vec::new(),
        }
    }

    pub fn names(&self, states: &[State]) -> Vec<String> {
        let mut names: Vec<_> = states.iter().flat_map(|state| self.names_of(state)).collect();
        names.sort_unstable();
        names.dedup();
        // A run that stands in a box is not said to be in the silent decision after it too.
        let best = names.chunk_by(|a, b| a.0 == b.0).next().unwrap_or_default();
        best.iter().map(|(_, name)| name.replace('\n', " ")).collect()
    }

    /// Whether a state is more than a link in a chain of silent edges.
    pub fn matters(&self, state: State) -> bool {
        self.nfa.ends[state as usize]
            || self.nfa.edges(state).iter().any(|edge| edge.symbol != SILENT)
            || (self.subject.figure().is_some() && !self.names_of(&state).is_empty())
    }
}

/// The edges that some run takes, each with the symbol that `letter` gives it.
fn relettered(nfa: &Nfa, mut letter: impl FnMut(&Edge) -> u32) -> Vec<Edge> {
    let reached = (0..).zip(nfa.reachable()).filter(|&(_, is_reached)| is_reached);
    let edges = reached.flat_map(|(state, _)| nfa.edges(state));
    edges.map(|edge| Edge { symbol: letter(edge), ..*edge }).collect()
}

/// An arrow's whole label, with what stands in the columns beside it.
fn written<'f>(figure: &'f Figure, arrow: usize) -> Parts<'f> {
    let apart = figure.drawing.clauses_of(arrow);
    let (guard, action) = apart.map_or(("", ""), |it| (&it.guard, &it.action));
    Parts { events: figure.written(arrow), guard, action }
}

/// The event of a label that was compared whole, if it has one.
fn event_in(label: &Symbol) -> Option<Symbol> {
    let events = Parts::new(&label.spelling).events;
    let event =
        events.split_once(" / ").filter(|_| events == label.spelling).map_or(events, |it| it.0);
    (!event.is_empty()).then(|| Symbol::new(event.trim(), Form::Name, label.span))
}
