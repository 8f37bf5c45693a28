//! Makes up runs: a few that take every transition, and near misses that must be refused.
//!
//! The cover is greedy, so it is small but not always the smallest. Each event of it costs at most
//! one bounded search. The runs of `n` states can need `n²` events in all, so there is a budget.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Protocol;
use super::events::Event;
use super::protocol::TransitionId;
use crate::automata::State;
use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic, Limit, Limits};

/// A run looks this many transitions ahead for one that is not yet taken, and then ends.
const LOOKAHEAD: usize = 1024;
/// A state has at most this many near misses that skip a step, found among this many exits.
const SKIPS: usize = 3;
const EXITS: usize = 16;

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Example<'a> {
    pub run: Vec<&'a str>,
    pub expect: Expect,
}

/// What `trace` says of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expect {
    Conforms,
    Unfinished,
    /// Of its last event.
    NotAllowed,
}

/// Runs that take every transition. Each reaches an end, unless it goes where none can be reached.
pub fn valid<'a>(protocol: &'a Protocol, limits: &Limits) -> Result<Vec<Example<'a>>, Diagnostic> {
    let mut examples = Examples::new(protocol, limits);
    let mut cover = Cover::new(protocol);
    for state in protocol.states() {
        while cover.untaken_exit(state).is_some() {
            let run = cover.run_through(state);
            let ends = protocol.may_end(cover.destination(&run));
            examples.add(&run, None, if ends { Expect::Conforms } else { Expect::Unfinished })?;
        }
    }
    Ok(examples.all)
}

/// For each state, a shortest run to it that then skips a step, repeats one or stops short.
pub fn invalid<'a>(
    protocol: &'a Protocol,
    limits: &Limits,
) -> Result<Vec<Example<'a>>, Diagnostic> {
    let mut examples = Examples::new(protocol, limits);
    for state in protocol.states() {
        let events = wrong_events(protocol, state);
        let stops_short = state != Protocol::START && !protocol.may_end(state);
        if events.is_empty() && !stops_short {
            continue;
        }
        let run = way_to(protocol, state);
        for event in events {
            examples.add(&run, Some(event), Expect::NotAllowed)?;
        }
        if stops_short {
            examples.add(&run, None, Expect::Unfinished)?;
        }
    }
    Ok(examples.all)
}

/// Events that `state` refuses: those that come one step later and the one just before, else any.
fn wrong_events(protocol: &Protocol, state: State) -> Vec<Event> {
    let exits = |state| protocol.transitions[protocol.exits(state)].iter().take(EXITS);
    let refused = |&event: &Event| protocol.exit(state, event).is_none();
    let later = exits(state).flat_map(|exit| exits(exit.to)).map(|next| next.event);
    let mut events: Vec<_> = later.filter(refused).collect();
    events.sort_unstable();
    events.dedup();
    events.truncate(SKIPS);
    let last = protocol.way_back(state).next().map(|last| protocol.transitions[last].event);
    events.extend(last.filter(|last| refused(last) && !events.contains(last)));
    if events.is_empty() {
        events.extend((0..protocol.events.names().len() as Event).find(refused));
    }
    events
}

fn way_to(protocol: &Protocol, state: State) -> Vec<TransitionId> {
    let mut run: Vec<_> = protocol.way_back(state).collect();
    run.reverse();
    run
}

/// Collects examples, and confirms each from its text as `trace` would read it.
struct Examples<'a, 'l> {
    protocol: &'a Protocol,
    limits: &'l Limits,
    all: Vec<Example<'a>>,
    events: usize,
}

impl<'a, 'l> Examples<'a, 'l> {
    fn new(protocol: &'a Protocol, limits: &'l Limits) -> Self {
        Self { protocol, limits, all: Vec::new(), events: 0 }
    }

    fn add(
        &mut self,
        steps: &[TransitionId],
        wrong: Option<Event>,
        expect: Expect,
    ) -> Result<(), Diagnostic> {
        let protocol = self.protocol;
        let events = steps.iter().map(|&step| protocol.transitions[step].event).chain(wrong);
        let run: Vec<_> = events.map(|event| protocol.events.name(event)).collect();
        self.events += run.len();
        let most = self.limits.get(Limit::States);
        if self.events > most {
            let message = format!("the examples need more than {most} events");
            return Err(Diagnostic { message, ..self.limits.refusal(Limit::States) });
        }
        let taken = run.iter().scan(Protocol::START, |state, text| {
            protocol.step(*state, text).inspect(|&step| *state = protocol.transitions[step].to)
        });
        if !taken.eq(steps.iter().copied()) {
            let message = format!("a log cannot spell the run {}", quoted(&run.join(" → ")));
            let help = "two symbols of the spec are written alike; rename one";
            return Err(Diagnostic::error(Code::Undecided, message).help(help));
        }
        self.all.push(Example { run, expect });
        Ok(())
    }
}

struct Cover<'a> {
    protocol: &'a Protocol,
    taken: Vec<bool>,
    /// The exits of each state, the one to take first at the back.
    exits: Vec<Vec<TransitionId>>,
    /// The first step of a shortest run from each state to an end.
    to_end: Vec<Option<TransitionId>>,
}

impl<'a> Cover<'a> {
    fn new(protocol: &'a Protocol) -> Self {
        let (states, transitions) = (protocol.states().len(), &protocol.transitions);
        let mut entrances = vec![Vec::new(); states];
        transitions.iter().enumerate().for_each(|(id, it)| entrances[it.to as usize].push(id));
        let mut distance: Vec<_> =
            protocol.states().map(|state| protocol.may_end(state).then_some(0)).collect();
        let mut queue = VecDeque::from_iter(protocol.states().filter(|&it| protocol.may_end(it)));
        let mut to_end = vec![None; states];
        while let Some(state) = queue.pop_front() {
            for &id in &entrances[state as usize] {
                let from = transitions[id].from as usize;
                if distance[from].is_none() {
                    distance[from] = distance[state as usize].map(|steps: usize| steps + 1);
                    to_end[from] = Some(id);
                    queue.push_back(from as State);
                }
            }
        }
        // Loops first, and then away from the ends, so that one run takes in as much as it can.
        let exits = protocol.states().map(|state| {
            let mut exits = Vec::from_iter(protocol.exits(state));
            exits.sort_by_key(|&id| {
                let to = transitions[id].to;
                (to == state, !protocol.exits(to).is_empty(), distance[to as usize], Reverse(id))
            });
            exits
        });
        Self { protocol, taken: vec![false; transitions.len()], exits: exits.collect(), to_end }
    }

    fn untaken_exit(&mut self, state: State) -> Option<TransitionId> {
        let exits = &mut self.exits[state as usize];
        while exits.pop_if(|&mut exit| self.taken[exit]).is_some() {}
        exits.last().copied()
    }

    fn destination(&self, run: &[TransitionId]) -> State {
        run.last().map_or(Protocol::START, |&last| self.protocol.transitions[last].to)
    }

    /// Goes to `state`, takes untaken transitions for as long as it finds any, and then ends.
    fn run_through(&mut self, state: State) -> Vec<TransitionId> {
        let mut run = Vec::new();
        let mut leg = way_to(self.protocol, state);
        loop {
            leg.iter().for_each(|&step| self.taken[step] = true);
            run.append(&mut leg);
            let state = self.destination(&run);
            match self.way_to_untaken(state) {
                Some(way) => leg = way,
                None if self.to_end[state as usize].is_none() => return run,
                None => {
                    let next = |&step: &_| self.to_end[self.destination(&[step]) as usize];
                    leg.extend(std::iter::successors(self.to_end[state as usize], next));
                }
            }
        }
    }

    /// A shortest way from `start` whose last step is untaken, if there is one nearby.
    fn way_to_untaken(&mut self, start: State) -> Option<Vec<TransitionId>> {
        let transitions = &self.protocol.transitions;
        let mut reached_by = FxHashMap::from_iter([(start, None)]);
        let mut queue = VecDeque::from([start]);
        let mut left = LOOKAHEAD;
        while let Some(state) = queue.pop_front() {
            if let Some(exit) = self.untaken_exit(state) {
                let before = |&step: &TransitionId| reached_by[&transitions[step].from];
                let mut way: Vec<_> = std::iter::successors(Some(exit), before).collect();
                way.reverse();
                return Some(way);
            }
            for exit in self.protocol.exits(state).take(left) {
                left -= 1;
                reached_by.entry(transitions[exit].to).or_insert_with_key(|&to| {
                    queue.push_back(to);
                    Some(exit)
                });
            }
        }
        None
    }
}
