//! Follows the runs of a log. Memory grows with the number of runs, and not with their length.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::guide::Steps;
use super::protocol::TransitionId;
use super::standing::{Spot, Standing, Step};
use super::{Entry, Finding, Protocol};
use crate::base::{Code, Diagnostic};

#[derive(Debug)]
pub struct Tracer<'a> {
    protocol: &'a Protocol,
    start: Standing,
    /// Just inside the first state, which a log of states need not name.
    entered: Option<Standing>,
    /// Whether the runs have names. Otherwise the only one is called "".
    interleaved: bool,
    /// A log chooses these keys, so the hasher is one that resists collisions.
    runs: HashMap<Box<str>, Run>,
    taken: Vec<bool>,
    step: Step,
    /// How many events passed a guard that could not be evaluated.
    pub unevaluated: usize,
}

#[derive(Debug, Clone)]
struct Run {
    /// `None` after an event that is not allowed, when its state is unknown.
    standing: Option<Standing>,
    /// The last transition that it took, and on which line.
    last: Option<(TransitionId, usize)>,
}

/// What the gate says to one event, and where the run then stands.
#[derive(Debug, Serialize)]
pub struct Answer<'a> {
    allow: bool,
    state: Vec<&'a str>,
    allowed: Vec<&'a str>,
    may_end: bool,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    counters: BTreeMap<&'a str, i64>,
    /// Why a guard denies it.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl<'a> Tracer<'a> {
    /// A log that is not `interleaved` is one run, even if it is empty. With `midway`, a run may
    /// have begun before the log did.
    pub fn new(protocol: &'a Protocol, interleaved: bool, midway: bool) -> Self {
        let start = if midway { Standing::anywhere(protocol) } else { Standing::start(protocol) };
        let entered = (protocol.steps == Steps::States && !midway).then(|| {
            let exits =
                |spot: Spot| protocol.exits(spot.state).map(move |id| (id, spot.counts.clone()));
            let all = protocol.reach(&start).into_iter().flat_map(|lead| exits(lead.spot));
            let all = all.map(|(id, counts)| (protocol.transitions[id], counts));
            let named = all.filter(|(transition, _)| transition.letter.event.is_some());
            Standing::of(named.map(|(it, counts)| Spot { state: it.to, counts }).collect())
        });
        let only =
            (!interleaved).then(|| ("".into(), Run { standing: Some(start.clone()), last: None }));
        let (runs, taken) = (HashMap::from_iter(only), vec![false; protocol.transitions.len()]);
        Self {
            protocol,
            start,
            entered,
            interleaved,
            runs,
            taken,
            step: Step::default(),
            unevaluated: 0,
        }
    }

    pub fn runs(&self) -> usize {
        self.runs.len()
    }

    /// Takes in an event that has happened. A run is followed up to its first fault.
    pub fn observe(
        &mut self,
        entry: &Entry,
        line: usize,
    ) -> Result<Option<Finding<'a>>, Diagnostic> {
        let finding = self.ask(entry, line)?;
        if finding.is_some() {
            self.runs.insert((*entry.run).into(), Run { standing: None, last: None });
        }
        Ok(finding)
    }

    /// Takes in an event that is asked for. One that is denied does not happen, so the run stays.
    /// The error is that of a counter past its limit.
    pub fn ask(&mut self, entry: &Entry, line: usize) -> Result<Option<Finding<'a>>, Diagnostic> {
        let (protocol, step) = (self.protocol, &mut self.step);
        let run = self.runs.get_mut(&*entry.run);
        let last = run.as_ref().and_then(|run| run.last);
        let Some(mut from) = run.as_ref().map_or(Some(&self.start), |run| run.standing.as_ref())
        else {
            return Ok(None);
        };
        let take = |from: &Standing, step: &mut Step| {
            let taken = protocol.step(from, entry.event, &entry.values, step);
            taken.map_err(|overflow| protocol.guards.refusal(overflow, &protocol.limits))
        };
        take(from, step)?;
        if let Some(entered) =
            self.entered.as_ref().filter(|_| last.is_none() && !step.is_allowed())
        {
            from = entered;
            take(from, step)?;
        }
        if !step.is_allowed() {
            let finding = Finding::refused(protocol, from, entry, step);
            let run = self.interleaved.then(|| entry.run.to_string());
            return Ok(Some(Finding {
                run,
                line: Some(line),
                after: last.map(|it| it.0),
                ..finding
            }));
        }
        step.taken.iter().for_each(|&id| self.taken[id] = true);
        self.unevaluated += usize::from(step.is_unsure);
        let last = step.taken.last().map(|&id| (id, line));
        match run {
            Some(run) => {
                run.last = last;
                run.standing.iter_mut().for_each(|it| std::mem::swap(it, &mut step.to));
            }
            None => {
                _ = self
                    .runs
                    .insert((*entry.run).into(), Run { standing: Some(step.to.clone()), last })
            }
        }
        Ok(None)
    }

    /// `denial` is what [`Self::ask`] gave for `entry`.
    pub fn answer(&self, entry: &Entry, denial: Option<&Finding>) -> Answer<'a> {
        let protocol = self.protocol;
        let standing = self.runs.get(&*entry.run).and_then(|run| run.standing.as_ref());
        let standing = standing.unwrap_or(&self.start);
        let outlook = protocol.outlook(standing);
        Answer {
            allow: denial.is_none(),
            state: outlook.names,
            allowed: outlook.exits.iter().map(|&exit| protocol.event_name(exit)).collect(),
            may_end: outlook.may_end,
            counters: protocol.counters(standing),
            reason: denial.and_then(Finding::reason),
        }
    }

    /// Ends every run, and gives those that stand short of an end in the order in which they stopped.
    pub fn finish(&mut self) -> impl Iterator<Item = Finding<'a>> {
        let (protocol, interleaved, mut short) = (self.protocol, self.interleaved, Vec::new());
        for (name, run) in &self.runs {
            let Some(standing) = &run.standing else { continue };
            let mut ends = protocol.reach(standing);
            ends.retain(|lead| protocol.is_end(lead.spot.state));
            ends.iter().flat_map(|lead| &lead.via).for_each(|&id| self.taken[id] = true);
            self.unevaluated += usize::from(!ends.is_empty() && ends.iter().all(|it| it.is_unsure));
            short.extend(ends.is_empty().then_some((name, standing, run.last.unzip())));
        }
        short.sort_by_key(|&(.., (_, line))| line);
        short.into_iter().map(move |(name, standing, (after, line))| {
            let finding = Finding::new(Code::Unfinished, protocol, standing);
            Finding { run: interleaved.then(|| name.to_string()), line, after, ..finding }
        })
    }

    /// The transitions that no run has taken.
    pub fn uncovered(&self) -> impl Iterator<Item = Finding<'a>> {
        let untaken = (0..self.taken.len()).filter(|&id| !self.taken[id]);
        untaken.map(|id| Finding::uncovered(self.protocol, id))
    }
}
