//! Makes up runs: a few that take every transition, near misses that must be refused, or a case for
//! every state and event.
//!
//! The runs of `n` states can need `n²` events in all, so there is a budget.

mod cover;
mod map;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use self::cover::Cover;
use self::map::{Map, MoveId, StopId};
use super::Protocol;
use super::events::Event;
use super::standing::{Standing, Step};
use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic, Limit};
use crate::models::guard::Comparison;
use crate::models::variable::Value;

/// A state has at most this many near misses that skip a step, found among this many exits.
const SKIPS: usize = 3;
const EXITS: usize = 16;

#[derive(Debug, PartialEq, Serialize)]
pub struct Example<'a> {
    /// All of its events, but for that of a `trial`.
    pub run: Vec<&'a str>,
    #[serde(flatten)]
    pub trial: Option<Trial<'a>>,
    pub expect: Expect,
    /// What each event gives the guards, if any gives them anything.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<BTreeMap<&'a str, Value>>,
}

/// One event, tried where a run has come to.
#[derive(Debug, PartialEq, Serialize)]
pub struct Trial<'a> {
    pub state: Vec<&'a str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub counters: BTreeMap<&'a str, i64>,
    pub event: &'a str,
    /// `None` if it is not allowed.
    pub to: Option<Vec<&'a str>>,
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

/// An event, and the values of the fields that come with it.
type Input<'m> = (Event, &'m [Option<Value>]);

impl<'a> Example<'a> {
    /// Every event, with its fields if it has any.
    pub fn events(&self) -> impl Iterator<Item = (&'a str, Option<&BTreeMap<&'a str, Value>>)> {
        let events = self.run.iter().copied().chain(self.trial.as_ref().map(|trial| trial.event));
        events
            .enumerate()
            .map(|(at, event)| (event, self.fields.get(at).filter(|it| !it.is_empty())))
    }
}

/// Runs that take every transition. Each reaches an end, unless it goes where none can be reached.
pub fn valid(protocol: &Protocol) -> Result<Vec<Example<'_>>, Diagnostic> {
    let map = Map::new(protocol)?;
    let (mut examples, mut cover) = (Examples::new(&map), Cover::new(&map));
    for stop in 0..map.stops.len() {
        while let Some(exit) = cover.untaken_exit(stop) {
            examples.add(&cover.run_through(exit), None)?;
        }
    }
    Ok(examples.all)
}

/// For each state, a shortest run to it that then skips a step, repeats one, fails a guard or stops
/// short.
pub fn invalid(protocol: &Protocol) -> Result<Vec<Example<'_>>, Diagnostic> {
    let map = Map::new(protocol)?;
    let mut examples = Examples::new(&map);
    for stops in map.by_state() {
        let stop = stops[0];
        for event in wrong_events(&map, stop) {
            examples.add(&map.way_to(stop), Some((event, &[])))?;
        }
        let mut events = BTreeSet::new();
        let tried = stops.iter().flat_map(|&stop| &map.moves[map.tried(stop)]);
        for barred in tried.filter(|it| it.to.is_none() && events.insert(it.event)) {
            examples.add(&map.way_to(barred.from), Some((barred.event, &barred.values)))?;
        }
        if stop != 0 && !map.stops[stop].may_end {
            examples.add(&map.way_to(stop), None)?;
        }
    }
    Ok(examples.all)
}

/// Tries every event in every state, and each guard at its bounds.
pub fn exhaustive(protocol: &Protocol) -> Result<Vec<Example<'_>>, Diagnostic> {
    let map = Map::new(protocol)?;
    let mut examples = Examples::new(&map);
    for stops in map.by_state() {
        let tests = map.tests(stops[0]);
        for event in 0..protocol.events.names().len() as Event {
            let Some(comparisons) = tests.get(&event) else {
                examples.add_trial(stops[0], (event, &[]))?;
                continue;
            };
            for tried in telling_moves(&map, &stops, event, comparisons).map(|id| &map.moves[id]) {
                examples.add_trial(tried.from, (event, &tried.values))?;
            }
        }
    }
    Ok(examples.all)
}

/// Of the moves by `event` from `stops`, for each set of fields and each outcome: the first, and
/// those whose counters are nearest to each number that they are compared with, from either side.
fn telling_moves(
    map: &Map,
    stops: &[StopId],
    event: Event,
    comparisons: &[&Comparison],
) -> impl Iterator<Item = MoveId> + use<> {
    let guards = &map.protocol.guards;
    let mut nearest = BTreeMap::new();
    for &stop in stops {
        let counts = &map.stops[stop].standing.spots[0].counts;
        for (case, id) in map.tries(stop, event).enumerate() {
            let gaps = comparisons.iter().enumerate().filter_map(|(at, comparison)| {
                let count = |side: usize| {
                    guards.value(&comparison.operands.get(side)?.key, counts, &[])?.number()
                };
                let gap = count(0)? - count(1).unwrap_or(comparison.number);
                Some((Some((at, gap.partial_cmp(&0.0))), gap.abs()))
            });
            for (bound, gap) in gaps.chain([(None, 0.0)]) {
                let best = nearest.entry((case, &map.moves[id].takes, bound)).or_insert((gap, id));
                if gap < best.0 {
                    *best = (gap, id);
                }
            }
        }
    }
    BTreeSet::from_iter(nearest.into_values().map(|(_, id)| id)).into_iter()
}

/// Events that have no transition from `stop`: those that come one step later and the one just
/// before, else any.
fn wrong_events(map: &Map, stop: StopId) -> Vec<Event> {
    let exits = |stop| map.exits(stop).take(EXITS);
    let refused = |&event: &Event| map.tries(stop, event).is_empty();
    let later = exits(stop).flat_map(|(_, to)| exits(to)).map(|(next, _)| map.moves[next].event);
    let mut events: Vec<_> = later.filter(refused).collect();
    events.sort_unstable();
    events.dedup();
    events.truncate(SKIPS);
    let last = map.way_into(stop).map(|last| map.moves[last].event);
    events.extend(last.filter(|last| refused(last) && !events.contains(last)));
    if events.is_empty() {
        events.extend((0..map.protocol.events.names().len() as Event).find(refused));
    }
    events
}

/// Collects examples. Each is traced from its text, and expects what came of that.
struct Examples<'a, 'm> {
    map: &'m Map<'a>,
    all: Vec<Example<'a>>,
    events: usize,
}

impl<'a, 'm> Examples<'a, 'm> {
    fn new(map: &'m Map<'a>) -> Self {
        Self { map, all: Vec::new(), events: 0 }
    }

    /// Gives where the run stands before its last event, and after it.
    fn add(&mut self, moves: &[MoveId], last: Option<Input>) -> Result<[Standing; 2], Diagnostic> {
        let (protocol, limits) = (self.map.protocol, &self.map.protocol.limits);
        let inputs =
            moves.iter().map(|&id| (self.map.moves[id].event, &self.map.moves[id].values[..]));
        let inputs = Vec::from_iter(inputs.chain(last));
        let run = Vec::from_iter(inputs.iter().map(|&(event, _)| protocol.events.name(event)));
        self.events += run.len();
        let most = limits.get(Limit::States);
        if self.events > most {
            let message = format!("the examples need more than {most} events");
            return Err(Diagnostic { message, ..limits.refusal(Limit::States) });
        }
        let (mut before, mut step) =
            (Standing::default(), Step { to: Standing::start(protocol), ..Step::default() });
        for (&(event, values), text) in inputs.iter().zip(&run) {
            if protocol.events.find(text) != Some(event) {
                let message = format!("a log cannot spell the run {}", quoted(&run.join(" → ")));
                let help = "two symbols of the spec are written alike; rename one";
                return Err(Diagnostic::error(Code::Undecided, message).help(help));
            }
            std::mem::swap(&mut before, &mut step.to);
            let taken = protocol.step(&before, Some(event), values, &mut step);
            taken.map_err(|overflow| protocol.guards.refusal(overflow, limits))?;
        }
        let expect = match protocol.outlook(&step.to).may_end {
            _ if !step.is_allowed() => Expect::NotAllowed,
            true => Expect::Conforms,
            false => Expect::Unfinished,
        };
        let named = |&(_, values): &Input| {
            let all = protocol.guards.fields.iter().zip(values);
            all.filter_map(|(field, value)| Some((&*field.name, value.clone()?))).collect()
        };
        let has_fields = inputs.iter().any(|(_, values)| !values.is_empty());
        let fields = inputs.iter().filter(|_| has_fields).map(named).collect();
        self.all.push(Example { run, trial: None, expect, fields });
        Ok([before, step.to])
    }

    fn add_trial(&mut self, stop: StopId, input: Input) -> Result<(), Diagnostic> {
        let protocol = self.map.protocol;
        let [before, after] = self.add(&self.map.way_to(stop), Some(input))?;
        if let Some(example) = self.all.last_mut() {
            example.trial = example.run.pop().map(|event| Trial {
                state: protocol.outlook(&before).names,
                counters: protocol.counters(&before),
                event,
                to: (!after.spots.is_empty()).then(|| protocol.outlook(&after).names),
            });
        }
        Ok(())
    }
}
