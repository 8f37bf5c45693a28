//! Where a run stands, and one step from there. `trace`, the gate, the monitor and the examples all
//! take their steps here.
//!
//! A guard that cannot be evaluated allows either way, so a run may stand in several [`Spot`]s. A
//! transition with no event, such as a way out of a choice, lies between two lines of a log. It is
//! tried once the second is there, and either line may give its guard a value.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoVec;
use rustc_hash::FxHashSet;

use super::events::Event;
use super::protocol::{Protocol, TransitionId};
use crate::automata::State;
use crate::meaning::{Counts, Overflow};
use crate::models::guard::Guard;
use crate::models::variable::Value;

/// A run in more spots than this forgets its counters, so that its memory stays bounded.
const MOST_SPOTS: usize = 256;

/// The value of each of the guards' fields, or nothing if none is known.
pub type Values = Vec<Option<Value>>;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub state: State,
    pub counts: Counts,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Standing {
    /// In order. None, after an event that is not allowed.
    pub spots: Vec<Spot>,
    /// What the last line gave, if a transition with no event may need it.
    earlier: Values,
}

/// What came of one event. It is kept for the next, so that a step seldom allocates.
#[derive(Debug, Default)]
pub struct Step {
    pub to: Standing,
    pub taken: Vec<TransitionId>,
    /// Whether it passed a guard that could not be evaluated.
    pub is_unsure: bool,
    /// The transitions that would have served but for their guards, and the counts there.
    pub barred: Vec<(TransitionId, Counts)>,
}

/// A spot that a run has, or gets to with no event.
#[derive(Clone)]
pub struct Lead {
    pub spot: Spot,
    pub via: EcoVec<TransitionId>,
    pub is_unsure: bool,
}

/// What may happen next, as far as the counters tell.
#[derive(Debug)]
pub struct Outlook<'a> {
    pub names: Vec<&'a str>,
    /// A transition for each event.
    pub exits: Vec<TransitionId>,
    pub may_end: bool,
}

impl Step {
    pub fn is_allowed(&self) -> bool {
        !self.to.spots.is_empty()
    }
}

impl Standing {
    pub fn start(protocol: &Protocol) -> Self {
        Self::of(vec![Spot { state: Protocol::START, counts: protocol.guards.zeros() }])
    }

    /// In any state, with any counts.
    pub fn anywhere(protocol: &Protocol) -> Self {
        let counts = Counts::from_elem(None, protocol.guards.counters.len());
        Self::of(protocol.states().map(|state| Spot { state, counts: counts.clone() }).collect())
    }

    pub fn of(mut spots: Vec<Spot>) -> Self {
        spots.sort_unstable();
        spots.dedup();
        Self { spots, earlier: Values::new() }
    }
}

impl Protocol {
    pub fn step(
        &self,
        from: &Standing,
        event: Option<Event>,
        values: &[Option<Value>],
        step: &mut Step,
    ) -> Result<(), Overflow> {
        step.to.spots.clear();
        step.taken.clear();
        step.barred.clear();
        step.is_unsure = false;
        let Some(event) = event else { return Ok(()) };
        if self.has_unseen {
            let mut barred = Vec::new();
            for lead in self.leads(from, values, &mut barred)? {
                if self.leave(&lead.spot, event, values, step)? {
                    step.taken.splice(..0, lead.via);
                    step.is_unsure |= lead.is_unsure;
                }
            }
            let serves = |id: TransitionId| {
                self.exits_by(self.transitions[id].to, Some(event)).next().is_some()
            };
            step.barred.extend(barred.into_iter().filter(|&(id, _)| serves(id)));
            values.clone_into(&mut step.to.earlier);
        } else {
            for spot in &from.spots {
                self.leave(spot, event, values, step)?;
            }
        }
        let spots = &mut step.to.spots;
        if spots.len() > MOST_SPOTS {
            spots.iter_mut().for_each(|spot| spot.counts.make_mut().fill(None));
        }
        spots.sort_unstable();
        spots.dedup();
        Ok(())
    }

    /// Says whether `event` leads anywhere from `spot`.
    fn leave(
        &self,
        spot: &Spot,
        event: Event,
        values: &[Option<Value>],
        step: &mut Step,
    ) -> Result<bool, Overflow> {
        let before = step.to.spots.len();
        for id in self.exits_by(spot.state, Some(event)) {
            let letter = self.transitions[id].letter;
            match letter
                .clause
                .map_or(Some(true), |it| self.guards.decide(it, &spot.counts, values))
            {
                Some(false) => step.barred.push((id, spot.counts.clone())),
                holds => {
                    step.to.spots.push(self.through(id, spot)?);
                    step.taken.push(id);
                    // A log that gives the whole label says that its guard held.
                    step.is_unsure |= holds.is_none()
                        && !(letter.clause.is_some() && letter.label == Some(event));
                }
            }
        }
        Ok(step.to.spots.len() > before)
    }

    fn through(&self, id: TransitionId, from: &Spot) -> Result<Spot, Overflow> {
        let transition = &self.transitions[id];
        let counts =
            transition.letter.clause.map(|it| self.guards.apply(it, &from.counts, &self.limits));
        Ok(Spot {
            state: transition.to,
            counts: counts.unwrap_or_else(|| Ok(from.counts.clone()))?,
        })
    }

    /// `values` are those of the line to come.
    fn leads(
        &self,
        from: &Standing,
        values: &[Option<Value>],
        barred: &mut Vec<(TransitionId, Counts)>,
    ) -> Result<Vec<Lead>, Overflow> {
        let mut leads = own_leads(from);
        let (mut seen, mut next) = (FxHashSet::from_iter(from.spots.iter().cloned()), 0);
        while let Some(lead) = leads.get(next).cloned() {
            for id in self.exits_by(lead.spot.state, None) {
                let clause = self.transitions[id].letter.clause;
                let by = |values| {
                    clause
                        .map_or(Some(true), |it| self.guards.decide(it, &lead.spot.counts, values))
                };
                let holds = by(&from.earlier).max(by(values));
                if holds == Some(false) {
                    barred.push((id, lead.spot.counts.clone()));
                    continue;
                }
                let mut spot = self.through(id, &lead.spot)?;
                if leads.len() > MOST_SPOTS + from.spots.len() {
                    spot.counts.make_mut().fill(None);
                }
                if seen.insert(spot.clone()) {
                    let via = lead.via.iter().copied().chain([id]).collect();
                    leads.push(Lead { spot, via, is_unsure: lead.is_unsure || holds.is_none() });
                }
            }
            next += 1;
        }
        Ok(leads)
    }

    /// Where a run may be before another event. A counter past its limit is for that to report.
    pub fn reach(&self, from: &Standing) -> Vec<Lead> {
        self.leads(from, &[], &mut Vec::new()).unwrap_or_else(|_| own_leads(from))
    }

    pub fn outlook(&self, from: &Standing) -> Outlook<'_> {
        let (mut names, mut exits, mut may_end) = (BTreeSet::new(), BTreeMap::new(), false);
        for Lead { spot, .. } in self.reach(from) {
            names.extend(self.names_of(spot.state).iter().map(String::as_str));
            may_end |= self.is_end(spot.state);
            for id in self.exits(spot.state) {
                let letter = self.transitions[id].letter;
                let holds = letter.clause.and_then(|it| self.guards.decide(it, &spot.counts, &[]));
                if let Some(event) = letter.event.filter(|_| holds != Some(false)) {
                    exits.entry(event).or_insert(id);
                }
            }
        }
        Outlook { names: Vec::from_iter(names), exits: exits.into_values().collect(), may_end }
    }

    /// The counters whose values are the same in every spot.
    pub fn counters(&self, standing: &Standing) -> BTreeMap<&str, i64> {
        let count = |at: usize| {
            let first = standing.spots.first()?.counts[at];
            first.filter(|_| standing.spots.iter().all(|spot| spot.counts[at] == first))
        };
        let counters = self.guards.counters.iter().enumerate();
        counters.filter_map(|(at, it)| Some((&*it.variable.name, count(at)?))).collect()
    }

    pub fn guard(&self, id: TransitionId) -> Option<&Guard> {
        self.guards.clause(self.transitions[id].letter.clause?).guard.as_ref()
    }

    /// The values that the guard of a barred transition saw, by their variables' names.
    pub fn seen_by(
        &self,
        (id, counts): &(TransitionId, Counts),
        from: &Standing,
        values: &[Option<Value>],
    ) -> BTreeMap<&str, Value> {
        let earlier = self.transitions[*id].letter.event.map_or(&from.earlier[..], |_| &[]);
        let value =
            |key| [values, earlier].into_iter().find_map(|it| self.guards.value(key, counts, it));
        let comparisons = self.guard(*id).into_iter().flat_map(Guard::comparisons);
        let variables = comparisons.flat_map(|comparison| comparison.variables());
        variables.filter_map(|it| Some((&*it.name, value(&it.key)?))).collect()
    }
}

fn own_leads(from: &Standing) -> Vec<Lead> {
    let lead = |spot: &Spot| Lead { spot: spot.clone(), via: EcoVec::new(), is_unsure: false };
    from.spots.iter().map(lead).collect()
}
