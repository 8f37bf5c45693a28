//! Every standing that runs get to, and what each event does there: the map that examples walk.
//!
//! It is made by taking real steps, so a run along it gets the verdict that `trace` would give.
//! Counters are unrolled as far as the guards can tell their values apart, and a little further.
//! An event is tried with each field of its guards below, at and above each of its numbers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::{Diagnostic, Limit};
use crate::models::guard::{Comparison, Guard, samples};
use crate::models::variable::Value;
use crate::runs::Protocol;
use crate::runs::events::Event;
use crate::runs::protocol::TransitionId;
use crate::runs::standing::{Standing, Step, Values};

/// A move takes as much room as this many states.
const STATES_PER_MOVE: usize = 4;

/// Indexes into [`Map::stops`] and [`Map::moves`].
pub type StopId = usize;
pub type MoveId = usize;

pub struct Map<'a> {
    pub protocol: &'a Protocol,
    /// Breadth-first. The start is 0.
    pub stops: Vec<Stop>,
    /// By the stop that they leave, and then by event.
    pub moves: Vec<Move>,
}

pub struct Stop {
    pub standing: Standing,
    pub may_end: bool,
    /// `None` for a stop whose counters have strayed, which is not explored.
    moves: Option<Range<MoveId>>,
    reached_by: Option<MoveId>,
}

pub struct Move {
    pub from: StopId,
    pub event: Event,
    pub values: Values,
    /// `None` if a guard refuses it.
    pub to: Option<StopId>,
    pub takes: Vec<TransitionId>,
}

impl<'a> Map<'a> {
    pub fn new(protocol: &'a Protocol) -> Result<Self, Diagnostic> {
        let (guards, limits) = (&protocol.guards, &protocol.limits);
        let mut map = Self { protocol, stops: Vec::new(), moves: Vec::new() };
        let mut numbers = FxHashMap::default();
        let mut number = |stops: &mut Vec<Stop>, standing: &Standing, reached_by| {
            let mut standing = standing.clone();
            standing.spots.iter_mut().for_each(|it| it.counts = guards.capped(it.counts.clone()));
            *numbers.entry(standing).or_insert_with_key(|standing| {
                let may_end = protocol.outlook(standing).may_end;
                stops.push(Stop { standing: standing.clone(), may_end, moves: None, reached_by });
                stops.len() - 1
            })
        };
        number(&mut map.stops, &Standing::start(protocol), None);
        let (mut step, mut next) = (Step::default(), 0);
        while let Some(standing) = map.stops.get(next).map(|stop| stop.standing.clone()) {
            let (from, first) = (next, map.moves.len());
            next += 1;
            if standing.spots.iter().all(|spot| guards.stray(&spot.counts).is_some()) {
                continue;
            }
            for (event, comparisons) in map.tests(from) {
                for values in map.inputs(&comparisons, from) {
                    let taken = protocol.step(&standing, Some(event), &values, &mut step);
                    taken.map_err(|overflow| guards.refusal(overflow, limits))?;
                    let to = step
                        .is_allowed()
                        .then(|| number(&mut map.stops, &step.to, Some(map.moves.len())));
                    let after = protocol
                        .reach(&step.to)
                        .into_iter()
                        .filter(|lead| protocol.is_end(lead.spot.state));
                    let takes =
                        step.taken.iter().copied().chain(after.flat_map(|lead| lead.via)).collect();
                    map.moves.push(Move { from, event, values, to, takes });
                    if map.moves.len() * STATES_PER_MOVE > limits.get(Limit::States) {
                        return Err(limits.refusal(Limit::States));
                    }
                }
            }
            map.stops[from].moves = Some(first..map.moves.len());
        }
        Ok(map)
    }

    /// Each event that has a transition from a stop, and the comparisons that bear on it there.
    pub fn tests(&self, stop: StopId) -> BTreeMap<Event, Vec<&'a Comparison>> {
        let protocol = self.protocol;
        let standing = &self.stops[stop].standing;
        let states = Vec::from_iter(standing.spots.iter().map(|spot| spot.state));
        let before = self.unseen_from(&states);
        let states = states.into_iter().chain(before.iter().map(|&id| protocol.transitions[id].to));
        let mut tests: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for id in states.flat_map(|state| protocol.exits(state)) {
            let transition = &protocol.transitions[id];
            let Some(event) = transition.letter.event else { continue };
            // Elsewhere, the line before has given the guards that come first their values.
            let before = before.iter().copied().filter(|_| stop == 0);
            let all = before.chain([id]).chain(self.unseen_from(&[transition.to]));
            let guards = all.filter_map(|id| protocol.guard(id));
            tests.entry(event).or_default().extend(guards.flat_map(Guard::comparisons));
        }
        tests
    }

    /// The transitions with no event that may follow from `states`, guards aside.
    fn unseen_from(&self, states: &[u32]) -> BTreeSet<TransitionId> {
        let (mut found, mut pending) = (BTreeSet::new(), states.to_vec());
        while let Some(state) = pending.pop() {
            let new = self.protocol.exits_by(state, None).filter(|&id| found.insert(id));
            pending.extend(new.map(|id| self.protocol.transitions[id].to));
        }
        found
    }

    /// Every combination of telling values for the fields in `comparisons`.
    fn inputs(
        &self,
        comparisons: &[&Comparison],
        stop: StopId,
    ) -> impl Iterator<Item = Values> + use<> {
        let guards = &self.protocol.guards;
        let counts = &self.stops[stop].standing.spots[0].counts;
        let mut others: BTreeMap<usize, Vec<Value>> = BTreeMap::new();
        for comparison in comparisons {
            for (side, operand) in comparison.operands.iter().enumerate() {
                let Some(field) = guards.field(&operand.key) else { continue };
                let other = match &comparison.operands[..] {
                    _ if comparison.is_atom() => Value::Truth(true),
                    [_] => Value::Number(comparison.number),
                    pair => {
                        let known = pair[1 - side]
                            .constant()
                            .or_else(|| guards.value(&pair[1 - side].key, counts, &[]));
                        known.unwrap_or(Value::Number(1.0))
                    }
                };
                others.entry(field).or_default().push(other);
            }
        }
        let choices = Vec::from_iter(others.into_iter().map(|(field, all)| (field, around(all))));
        let cases = choices.iter().fold(1usize, |cases, (_, all)| cases.saturating_mul(all.len()));
        let fields = if choices.is_empty() { 0 } else { guards.fields.len() };
        (0..cases).map(move |mut case| {
            let mut values = vec![None; fields];
            for (field, all) in &choices {
                values[*field] = Some(all[case % all.len()].clone());
                case /= all.len();
            }
            values
        })
    }

    pub fn is_explored(&self, stop: StopId) -> bool {
        self.stops[stop].moves.is_some()
    }

    pub fn tried(&self, stop: StopId) -> Range<MoveId> {
        self.stops[stop].moves.clone().unwrap_or_default()
    }

    /// The moves that are allowed, and where each leads.
    pub fn exits(&self, stop: StopId) -> impl Iterator<Item = (MoveId, StopId)> + Clone {
        self.tried(stop).filter_map(|id| Some((id, self.moves[id].to?)))
    }

    /// The moves that try `event`. With none, it has no transition there.
    pub fn tries(&self, stop: StopId, event: Event) -> Range<MoveId> {
        let (first, all) = (self.tried(stop).start, &self.moves[self.tried(stop)]);
        first + all.partition_point(|it| it.event < event)
            ..first + all.partition_point(|it| it.event <= event)
    }

    pub fn way_into(&self, stop: StopId) -> Option<MoveId> {
        self.stops[stop].reached_by
    }

    /// A shortest run to `stop`.
    pub fn way_to(&self, stop: StopId) -> Vec<MoveId> {
        let before = |&step: &MoveId| self.way_into(self.moves[step].from);
        let mut run = Vec::from_iter(std::iter::successors(self.way_into(stop), before));
        run.reverse();
        run
    }

    /// The explored stops, grouped where they differ only in their counts.
    pub fn by_state(&self) -> Vec<Vec<StopId>> {
        let (mut groups, mut numbers) = (Vec::<Vec<StopId>>::new(), FxHashMap::default());
        for (id, stop) in self.stops.iter().enumerate().filter(|&(id, _)| self.is_explored(id)) {
            let leads = self.protocol.reach(&stop.standing);
            let states = BTreeSet::from_iter(leads.iter().map(|lead| lead.spot.state));
            let group = *numbers.entry(states).or_insert(groups.len());
            groups.extend((group == groups.len()).then(Vec::new));
            groups[group].push(id);
        }
        groups
    }
}

/// Values that fall on every side of each of `others`.
fn around(others: Vec<Value>) -> Vec<Value> {
    let (mut numbers, mut values) = (Vec::new(), Vec::new());
    for other in others {
        let sides = match other {
            Value::Number(number) => {
                numbers.push(number);
                continue;
            }
            Value::Truth(_) => [Value::Truth(true), Value::Truth(false)],
            Value::Text(_) => [other, Value::Text("something else".to_owned())],
        };
        values.extend(Vec::from_iter(sides.into_iter().filter(|it| !values.contains(it))));
    }
    samples(numbers, false).into_iter().map(Value::Number).chain(values).collect()
}
