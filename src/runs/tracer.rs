//! Follows the runs of a log. Memory grows with the number of runs, and not with their length.

use std::collections::HashMap;

use serde::Serialize;

use super::protocol::TransitionId;
use super::{Entry, Finding, Protocol};
use crate::automata::State;
use crate::base::Code;

#[derive(Debug)]
pub struct Tracer<'a> {
    protocol: &'a Protocol,
    /// A log chooses these keys, so the hasher is one that resists collisions.
    runs: HashMap<Option<String>, Run>,
    taken: Vec<bool>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Run {
    /// The last transition that it took, and on which line.
    last: Option<(TransitionId, usize)>,
    /// It had an event that is not allowed, after which its state is unknown.
    lost: bool,
}

/// What the gate says to one event, and where the run then stands.
#[derive(Debug, Serialize)]
pub struct Answer<'a> {
    pub allow: bool,
    pub state: &'a [String],
    pub allowed: Vec<&'a str>,
    pub may_end: bool,
}

impl<'a> Tracer<'a> {
    /// A log that is not `interleaved` is one run, even if it is empty.
    pub fn new(protocol: &'a Protocol, interleaved: bool) -> Self {
        let runs = HashMap::from_iter((!interleaved).then_some((None, Run::default())));
        Self { protocol, runs, taken: vec![false; protocol.transitions.len()] }
    }

    pub fn runs(&self) -> usize {
        self.runs.len()
    }

    /// Takes in an event that has happened. A run is followed up to its first fault.
    pub fn observe(&mut self, entry: Entry, line: usize) -> Option<Finding<'a>> {
        let run = self.run(&entry);
        if run.lost || self.advance(&entry, line) {
            return None;
        }
        let finding = self.finding(Code::NotAllowed, &entry.run, run);
        self.runs.insert(entry.run, Run { lost: true, ..run });
        Some(Finding { line: Some(line), event: Some(entry.event.into_owned()), ..finding })
    }

    /// Takes in an event that is asked for. One that is denied does not happen, so the run stays.
    pub fn ask(&mut self, entry: &Entry, line: usize) -> Answer<'a> {
        let allow = self.advance(entry, line);
        let (protocol, state) = (self.protocol, self.state(self.run(entry)));
        let allowed = protocol.allowed(state).collect();
        Answer { allow, state: protocol.names(state), allowed, may_end: protocol.may_end(state) }
    }

    /// The runs that stand short of an end, in the order in which they stopped.
    pub fn unfinished(&self) -> impl Iterator<Item = Finding<'a>> {
        let mut runs = Vec::from_iter(&self.runs);
        runs.retain(|&(_, &run)| !run.lost && !self.protocol.may_end(self.state(run)));
        runs.sort_by_key(|(_, run)| run.last.map(|(_, line)| line));
        runs.into_iter().map(|(name, &run)| self.finding(Code::Unfinished, name, run))
    }

    /// The transitions that no run has taken.
    pub fn uncovered(&self) -> impl Iterator<Item = Finding<'a>> {
        let protocol = self.protocol;
        (0..self.taken.len()).filter(|&id| !self.taken[id]).map(move |id| {
            let state = protocol.transitions[id].from;
            Finding {
                event: Some(protocol.event_name(id).to_owned()),
                after: protocol.way_back(state).next(),
                ..Finding::new(Code::Uncovered, protocol, state)
            }
        })
    }

    fn run(&self, entry: &Entry) -> Run {
        self.runs.get(&entry.run).copied().unwrap_or_default()
    }

    fn state(&self, run: Run) -> State {
        run.last.map_or(Protocol::START, |(last, _)| self.protocol.transitions[last].to)
    }

    fn advance(&mut self, entry: &Entry, line: usize) -> bool {
        let step = self.protocol.step(self.state(self.run(entry)), &entry.event);
        if let Some(step) = step {
            self.taken[step] = true;
            self.runs.insert(entry.run.clone(), Run { last: Some((step, line)), lost: false });
        }
        step.is_some()
    }

    fn finding(&self, code: Code, name: &Option<String>, run: Run) -> Finding<'a> {
        let (after, line) = run.last.unzip();
        let finding = Finding::new(code, self.protocol, self.state(run));
        Finding { run: name.clone(), line, after, ..finding }
    }
}
