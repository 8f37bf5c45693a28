//! Chooses each drawing's reading and the grammar's level of detail, and makes the machines.

use std::sync::Arc;

use super::member::Member;
use super::pair::{Refusal, Setting, Side, difference};
use super::twins::{Overlap, Related};
use crate::automata::Graph;
use crate::base::Limits;
use crate::meaning::{Detail, Figure, Keying, Keys, Level, Machine, Rules, View};
use crate::models::Reading;

/// The overlap of a reading with no symbols. It ranks last, since its mismatch would explain nothing.
const NO_SYMBOLS: f64 = -1.0;

/// The members of a spec, and how they stand to one another.
pub struct Members<'a> {
    pub members: &'a [Member<'a>],
    pub authority: usize,
    pub related: &'a [Related],
    pub limits: &'a Limits,
}

/// Each member as it is compared, with its graph.
pub struct Chosen<'a> {
    pub sides: Vec<Side<'a>>,
    pub graphs: Vec<Arc<Graph>>,
    pub setting: Setting<'a>,
}

#[derive(Clone, Copy)]
struct Choice {
    reading: Reading,
    /// Whether decisions and `start` boxes that the authority does not name are silent.
    bare: bool,
}

impl<'a> Members<'a> {
    pub fn grammar(&self) -> Option<(usize, &'a Rules)> {
        self.members.iter().enumerate().find_map(|(at, member)| Some((at, member.subject.rules()?)))
    }

    /// `detail` applies if there is no drawing to set the level.
    pub fn read(&self, detail: &Detail) -> Result<Chosen<'a>, Refusal> {
        let shared = self.shared_readings();
        let led = shared[self.authority].map(|reading| Choice { reading, bare: false });
        let mut choices = Vec::new();
        for (at, member) in self.members.iter().enumerate() {
            choices.push(match (member.figure(), shared[at]) {
                (None, _) => None,
                (Some(_), Some(reading)) => Some(Choice { reading, bare: false }),
                (Some(figure), None) => Some(self.choose(at, figure, led)?),
            });
        }
        let level = match self.grammar() {
            Some((_, rules)) if self.members.len() == 1 => Level::alone(rules, detail),
            _ => self.level(choices.iter().copied().enumerate()),
        };
        let (_, leader) = self.machine(self.authority, led, &level, &Keys::default())?;
        let known = leader.keys();
        let made = choices
            .iter()
            .enumerate()
            .map(|(at, &choice)| self.machine(at, choice, &level, &known));
        let made = made.collect::<Result<Vec<_>, _>>()?;
        let keying = Keying::of(made.iter().map(|(_, machine)| &**machine));
        let leading = self.graph(self.authority, &leader, None, &keying)?;
        let graph = |at: usize| self.graph(at, &made[at].1, Some(&leading), &keying);
        let graphs = (0..made.len()).map(graph).collect::<Result<_, _>>()?;
        let sides = made.into_iter().zip(self.members).zip(choices);
        let sides = sides.map(|(((view, machine), member), choice)| Side {
            member,
            reading: choice.map(|choice| choice.reading),
            view,
            machine,
        });
        let rules = self.grammar().map(|(_, rules)| rules);
        let setting = Setting { rules, level, keying: Arc::new(keying), limits: self.limits };
        Ok(Chosen { sides: sides.collect(), graphs, setting })
    }

    /// The reading of a drawn authority and, if there is no grammar, of its twins.
    fn shared_readings(&self) -> Vec<Option<Reading>> {
        let mut readings = vec![None; self.members.len()];
        let twins =
            self.related.iter().filter(|it| it.overlap.are_twins() && self.grammar().is_none());
        let mut circle: Vec<_> = twins.filter_map(|twins| twins.other(self.authority)).collect();
        circle.push(self.authority);
        let own: Vec<_> = circle
            .iter()
            .filter_map(|&at| {
                self.members[at]
                    .figure()
                    .map(|own| self.fixed(at).unwrap_or_else(|| own.own_reading()))
            })
            .collect();
        let within = |twins: &&Related| twins.pair.iter().all(|at| circle.contains(at));
        let reworded = self.related.iter().filter(within).any(|it| it.overlap == Overlap::Reworded);
        let shared = self.fixed(self.authority).unwrap_or(match () {
            () if reworded || own.iter().all(|&own| own == Reading::Boxes) => Reading::Boxes,
            () if own.contains(&Reading::Both) => Reading::Both,
            () => Reading::Arrows,
        });
        for at in circle.into_iter().filter(|_| !own.is_empty()) {
            readings[at] = Some(self.fixed(at).unwrap_or(shared));
        }
        readings
    }

    fn fixed(&self, at: usize) -> Option<Reading> {
        let member = &self.members[at];
        let scripted = member.figure().is_some_and(|figure| figure.drawing.script.is_some());
        let read = member.encoding.directives().read.map(|(reading, _)| reading);
        read.or(scripted.then_some(Reading::Arrows))
    }

    /// The first choice that agrees with the authority, else the one whose symbols overlap most.
    fn choose(&self, at: usize, figure: &Figure, led: Option<Choice>) -> Result<Choice, Refusal> {
        let alone =
            Choice { reading: self.fixed(at).unwrap_or_else(|| figure.own_reading()), bare: false };
        if self.attempt(at, alone, led)?.is_none() {
            return Ok(alone);
        }
        let allowed = |&reading: &Reading| match self.fixed(at) {
            Some(fixed) => reading == fixed,
            None => reading != Reading::Boxes || !self.labels_matter(figure),
        };
        let mut best = (alone, f64::MIN);
        for reading in Reading::ALL.into_iter().filter(allowed) {
            let choice = Choice { reading, bare: true };
            match self.attempt(at, choice, led)? {
                None => return Ok(choice),
                Some(overlap) if overlap > best.1 => best = (choice, overlap),
                Some(_) => {}
            }
            if reading == Reading::Arrows && best.1 > 0.0 && self.names_are_foreign(figure, led)? {
                break;
            }
        }
        Ok(best.0)
    }

    /// Whether counting the figure's box names could only add symbols that the authority lacks, in
    /// which case `arrows` is the reading to report a difference in.
    fn names_are_foreign(&self, figure: &Figure, led: Option<Choice>) -> Result<bool, Refusal> {
        if self.grammar().is_some() || View::merges(figure, Reading::Arrows) {
            return Ok(false);
        }
        let (_, leader) = self.machine(self.authority, led, &Level::default(), &Keys::default())?;
        let (known, mut foreign) = (leader.keys(), true);
        for name in figure.ids().filter_map(|node| figure.name(node)) {
            name.for_each_key(|key| foreign &= !known.contains(key));
        }
        Ok(foreign)
    }

    /// Whether the authority has one of the figure's arrow labels, which `boxes` would drop.
    fn labels_matter(&self, figure: &Figure) -> bool {
        let known = self.members[self.authority].subject.keys();
        let mut labels: Keys = figure.arrow_labels().flat_map(|(label, _)| label.keys()).collect();
        labels.retain(|key| known.contains(key));
        for name in figure.ids().filter_map(|node| figure.name(node)) {
            labels.remove(&*name.key);
        }
        !labels.is_empty()
    }

    /// `None` if the member agrees with the authority, else the share of symbols that both have.
    fn attempt(
        &self,
        at: usize,
        choice: Choice,
        led: Option<Choice>,
    ) -> Result<Option<f64>, Refusal> {
        let level = self.level([(self.authority, led), (at, Some(choice))]);
        let (_, leader) = self.machine(self.authority, led, &level, &Keys::default())?;
        let known = leader.keys();
        let (_, machine) = self.machine(at, Some(choice), &level, &known)?;
        let keys = machine.keys();
        if keys == known {
            let keying = Keying::of([&*leader, &*machine]);
            let left = self.graph(self.authority, &leader, None, &keying)?;
            let right = self.graph(at, &machine, Some(&left), &keying)?;
            if difference(&left, &right).is_none() {
                return Ok(None);
            }
        }
        if keys.is_empty() {
            return Ok(Some(NO_SYMBOLS));
        }
        let shared = keys.intersection(&known).count();
        Ok(Some(shared as f64 / (keys.len() + known.len() - shared) as f64))
    }

    fn level(&self, choices: impl IntoIterator<Item = (usize, Option<Choice>)>) -> Level {
        let Some((_, rules)) = self.grammar() else { return Level::default() };
        let shown = |(at, choice): (usize, Option<Choice>)| {
            let (figure, Choice { reading, bare }) = (self.members[at].figure()?, choice?);
            Some(
                if bare { View::whole(figure, reading) } else { View::alone(figure, reading) }
                    .meanings(figure),
            )
        };
        Level::shown(rules, &choices.into_iter().filter_map(shown).collect::<Vec<_>>())
    }

    /// `known` has the authority's symbols.
    fn machine(
        &self,
        at: usize,
        choice: Option<Choice>,
        level: &Level,
        known: &Keys,
    ) -> Result<(Option<View>, Arc<Machine>), Refusal> {
        let member = &self.members[at];
        let view = member.figure().zip(choice).map(|(figure, Choice { reading, bare })| {
            if bare {
                View::without_scaffolding(figure, reading, known)
            } else {
                View::alone(figure, reading)
            }
        });
        let machine = member.machine(
            view.as_ref(),
            self.grammar().map(|(_, rules)| rules),
            level,
            self.limits,
        );
        Ok((view, machine.map_err(|error| Refusal(at, error))?))
    }

    fn graph(
        &self,
        at: usize,
        machine: &Machine,
        expected: Option<&Arc<Graph>>,
        keying: &Keying,
    ) -> Result<Arc<Graph>, Refusal> {
        machine.graph_expecting(expected, keying, self.limits).map_err(|error| Refusal(at, error))
    }
}
