//! The guards and actions of a figure, ready to be run.
//!
//! A variable that a guard reads and an action sets or steps by a whole number is a **counter**.
//! Any other variable is a **field**, whose value comes with an event or is unknown.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoVec;
use rustc_hash::FxHashMap;

use super::Figure;
use crate::base::wording::quoted;
use crate::base::{Diagnostic, Limit, Limits, Text};
use crate::models::action::{self, Change};
use crate::models::guard::{Comparison, Guard};
use crate::models::key;
use crate::models::parts::Parts;
use crate::models::variable::{Value, Variable};

/// The value of each counter, if it is known.
pub type Counts = EcoVec<Option<i64>>;

/// An index into [`Guards::clauses`].
pub type ClauseId = u32;

#[derive(Debug, Default)]
pub struct Guards {
    pub clauses: Vec<Clause>,
    /// Both in key order.
    pub counters: Vec<Counter>,
    pub fields: Vec<Variable>,
    /// Whether some action does more than count.
    pub does_more: bool,
    of_arrow: FxHashMap<usize, ClauseId>,
}

/// The guard of an arrow, and what the arrow does to the counters.
#[derive(Debug)]
pub struct Clause {
    /// The guard as it was written.
    pub text: String,
    pub guard: Option<Guard>,
    changes: Vec<(usize, Change)>,
}

#[derive(Debug)]
pub struct Counter {
    pub variable: Variable,
    /// Every number that it is set to or compared with lies strictly between these.
    bounds: [i64; 2],
    /// The largest step down, and up.
    steps: [i64; 2],
    /// Whether it is compared with another variable, so that no two of its values are alike.
    is_paired: bool,
}

/// The index of a counter that an action would take past the limit.
#[derive(Debug, Clone, Copy)]
pub struct Overflow(usize);

impl Guards {
    /// `written` has the guards and the action of each arrow that has any, by its index.
    pub fn new<'a>(
        figure: &Figure,
        written: impl Iterator<Item = (usize, &'a [Text], &'a str)>,
    ) -> Self {
        // The condition of an `alt` holds as its branch begins, and not at each message.
        let written = Vec::from_iter(written.filter(|_| figure.drawing.script.is_none()));
        let guards = parse(figure, &written);
        let comparisons = Vec::from_iter(guards.iter().flatten().flat_map(Guard::comparisons));
        let read = comparisons.iter().flat_map(|comparison| comparison.variables());
        let read = BTreeMap::from_iter(read.map(|variable| (&*variable.key, variable)));
        // `reset tries = 0` changes `tries`.
        let changed = |statement: Option<(Variable, Change)>| {
            let (variable, change) = statement?;
            let last = || key(variable.name.rsplit(' ').next().unwrap_or_default());
            Some((*read.get(&*variable.key).or_else(|| read.get(&*last()))?, change))
        };
        let changes = |action| action::statements(action).map(changed);
        let all = || written.iter().flat_map(|&(_, _, action)| changes(action));
        let counted = all().flatten().filter(|(_, change)| *change != Change::Other);
        let counted = BTreeSet::from_iter(counted.map(|(variable, _)| &variable.key));
        let (counters, fields): (Vec<_>, _) =
            read.values().map(|&it| it.clone()).partition(|it| counted.contains(&it.key));
        let counters = counters.into_iter().map(Counter::new).collect();
        let mut this = Self { counters, fields, ..Self::default() };
        this.does_more = all().any(|it| it.is_none_or(|(_, change)| change == Change::Other));
        comparisons.iter().for_each(|comparison| this.note(comparison));

        let mut numbers = FxHashMap::default();
        for (&(arrow, texts, action), guard) in written.iter().zip(&guards) {
            let changes = changes(action).flatten();
            let changes = changes.filter_map(|(it, change)| Some((this.counter(&it.key)?, change)));
            let clause = Clause {
                text: texts.join(" and "),
                guard: guard.clone(),
                changes: changes.collect(),
            };
            if clause.guard.is_some() || !clause.changes.is_empty() {
                let next = this.clauses.len() as ClauseId;
                let id = *numbers.entry(format!("{clause:?}")).or_insert(next);
                clause.changes.iter().for_each(|&(at, change)| this.counters[at].note(change));
                this.clauses.extend((id == next).then_some(clause));
                this.of_arrow.insert(arrow, id);
            }
        }
        this
    }

    /// Those that a figure has for sure, whatever stands beside it.
    pub fn alone(figure: &Figure) -> Self {
        // Many arrows share a label, and most labels are the names of boxes.
        let mut known = FxHashMap::default();
        let written = figure.arrows().enumerate().filter_map(|(index, arrow)| {
            let parts = arrow.label.map_or(Parts::default(), |label| {
                *known
                    .entry(label)
                    .or_insert_with(|| Parts::new(&figure.labels[label.index()].text))
            });
            let apart = figure.drawing.clauses_of(index);
            if apart.is_none() && parts.guard.is_empty() && parts.action.is_empty() {
                return None;
            }
            let (guard, action) = apart.map_or(("", ""), |it| (&it.guard, &it.action));
            let guards = [parts.guard, guard].into_iter().filter(|guard| !guard.is_empty());
            Some((index, Vec::from_iter(guards.map(Text::from)), [parts.action, action].join("\n")))
        });
        let written = Vec::from_iter(written);
        Self::new(figure, written.iter().map(|(at, guards, action)| (*at, &guards[..], &**action)))
    }

    fn note(&mut self, comparison: &Comparison) {
        for variable in comparison.variables() {
            let Some(at) = self.counter(&variable.key) else { continue };
            self.counters[at].is_paired |= comparison.operands.len() > 1;
            self.counters[at].widen(comparison.number.floor() as i64);
        }
    }

    pub fn of_arrow(&self, arrow: usize) -> Option<ClauseId> {
        self.of_arrow.get(&arrow).copied()
    }

    pub fn clause(&self, id: ClauseId) -> &Clause {
        &self.clauses[id as usize]
    }

    pub fn counter(&self, key: &str) -> Option<usize> {
        self.counters.binary_search_by(|counter| (*counter.variable.key).cmp(key)).ok()
    }

    pub fn field(&self, key: &str) -> Option<usize> {
        self.fields.binary_search_by(|field| (*field.key).cmp(key)).ok()
    }

    pub fn zeros(&self) -> Counts {
        self.counters.iter().map(|_| Some(0)).collect()
    }

    /// `fields` has a value for each field, or is empty.
    pub fn value(&self, key: &str, counts: &Counts, fields: &[Option<Value>]) -> Option<Value> {
        match self.counter(key) {
            Some(at) => Some(Value::Number(counts[at]? as f64)),
            None => fields.get(self.field(key)?)?.clone(),
        }
    }

    pub fn order(
        &self,
        comparison: &Comparison,
        counts: &Counts,
        fields: &[Option<Value>],
    ) -> Option<Ordering> {
        comparison.order(|key| self.value(key, counts, fields))
    }

    /// Whether a guard holds. `None` if that hangs on a value which is unknown.
    pub fn decide(&self, id: ClauseId, counts: &Counts, fields: &[Option<Value>]) -> Option<bool> {
        let guard = self.clause(id).guard.as_ref();
        guard.map_or(Some(true), |guard| guard.decide(&|it| self.order(it, counts, fields)))
    }

    /// The counts after an arrow has been taken.
    pub fn apply(
        &self,
        id: ClauseId,
        counts: &Counts,
        limits: &Limits,
    ) -> Result<Counts, Overflow> {
        let mut counts = counts.clone();
        for &(at, change) in &self.clause(id).changes {
            let count = match change {
                Change::Set(number) => Some(number),
                Change::Add(by) => counts[at].map(|count| count.saturating_add(by)),
                Change::Other => None,
            };
            if count.is_some_and(|it| it.unsigned_abs() > limits.get(Limit::Counter) as u64) {
                return Err(Overflow(at));
            }
            counts.make_mut()[at] = count;
        }
        Ok(counts)
    }

    pub fn refusal(&self, Overflow(at): Overflow, limits: &Limits) -> Diagnostic {
        let name = quoted(&self.counters[at].variable.name);
        let message = format!("the counter {name} would pass ±{}", limits.get(Limit::Counter));
        Diagnostic { message, ..limits.refusal(Limit::Counter) }
    }

    /// Stops each counter that has passed all of its numbers and cannot come back, since no guard
    /// tells its further values apart. So a count with no upper bound takes finitely many states.
    pub fn capped(&self, mut counts: Counts) -> Counts {
        for (at, counter) in self.counters.iter().enumerate().filter(|(_, it)| !it.is_paired) {
            let capped = counts[at].map(|count| match counter.steps {
                [0, _] => count.min(counter.bounds[1]),
                [_, 0] => count.max(counter.bounds[0]),
                _ => count,
            });
            if capped != counts[at] {
                counts.make_mut()[at] = capped;
            }
        }
        counts
    }

    /// A counter that is further from all of its numbers than a step down and a step up.
    pub fn stray(&self, counts: &Counts) -> Option<&Variable> {
        let is_stray = |(counter, count): &(&Counter, &Option<i64>)| {
            let ([low, high], reach) =
                (counter.bounds, counter.steps[1].saturating_sub(counter.steps[0]));
            count
                .is_some_and(|it| it < low.saturating_sub(reach) || it > high.saturating_add(reach))
        };
        self.counters.iter().zip(counts).find(is_stray).map(|(counter, _)| &counter.variable)
    }
}

impl Counter {
    fn new(variable: Variable) -> Self {
        Self { variable, bounds: [-1, 1], steps: [0, 0], is_paired: false }
    }

    fn widen(&mut self, number: i64) {
        let [low, high] = self.bounds;
        self.bounds = [low.min(number.saturating_sub(1)), high.max(number.saturating_add(1))];
    }

    fn note(&mut self, change: Change) {
        match change {
            Change::Set(number) => self.widen(number),
            Change::Add(by) => self.steps = [self.steps[0].min(by), self.steps[1].max(by)],
            Change::Other => {}
        }
    }
}

/// The guard of each arrow.
fn parse(figure: &Figure, written: &[(usize, &[Text], &str)]) -> Vec<Option<Guard>> {
    let choice = |at: usize| {
        let arrow = figure.arrow(written[at].0);
        let event = figure.label(arrow).map(|label| key(Parts::new(&label.text).events));
        (arrow.from, event.unwrap_or_default())
    };
    Guard::of_arrows(&Vec::from_iter(written.iter().map(|it| it.1)), choice)
}
