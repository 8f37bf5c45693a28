//! Keeps a guarded loop a loop when `sync` holds it to a grammar.
//!
//! The planner knows no counters, and would draw `*3fail` as three states. So it is given the
//! grammar with `*fail` instead, and then the numbers in the guards are moved. Each result is only a
//! proposal, which `sync` compares with the counters on.

use std::collections::BTreeSet;

use super::plan::{Authority, Drawn, Effort, plan};
use super::translate::Translator;
use crate::base::{Diagnostic, Limits, Mark};
use crate::meaning::{Figure, Guards, Label, Level, Rules};
use crate::models::drawing::{Arrow, Clauses};
use crate::models::grammar::{Count, Expr, ExprKind};
use crate::models::guard::Guard;
use crate::models::parts::Parts;
use crate::models::patch::Patch;
use crate::models::{Drawing, Grammar};

/// Each costs a comparison.
const MOST_PROPOSALS: usize = 200;

/// The patches to try on a drawing with counters, lightest first, each with what it loses.
pub fn patches(
    stale: Drawn,
    guards: &Guards,
    (rules, level): (&Rules, &Level),
    limits: &Limits,
) -> Result<Vec<(Patch, Vec<Mark>)>, Diagnostic> {
    let drawing = stale.figure.drawing;
    let (mut shapes, mut bounds) = (vec![(Patch::default(), Vec::new())], BTreeSet::new());
    for least in [0, 1] {
        let mut looped = rules.clone();
        looped.rules.iter_mut().for_each(|rule| loosen(&mut rule.body, least, &mut bounds));
        for effort in Effort::ALL {
            let (patch, losses) = plan(stale, &Authority::Grammar(&looped, level), effort, limits)?;
            for patch in with_guards(patch, drawing) {
                if shapes.iter().all(|(known, _)| *known != patch) {
                    shapes.push((patch, losses.clone()));
                }
            }
        }
    }
    let shifts = shifts(guards, &bounds);
    let all = shapes.iter().flat_map(|(patch, losses)| {
        let shifted = shifts.iter().map(|shift| shift.apply(patch.clone(), drawing));
        [patch.clone()].into_iter().chain(shifted).map(|patch| (patch, losses.clone()))
    });
    Ok(all.filter(|(patch, _)| *patch != Patch::default()).take(MOST_PROPOSALS).collect())
}

/// Lets each bounded repetition go on for ever, and require no more than `least`.
fn loosen(expr: &mut Expr, least: u32, bounds: &mut BTreeSet<u32>) {
    match &mut expr.kind {
        ExprKind::Sequence(items) | ExprKind::Choice(items) => {
            items.iter_mut().for_each(|item| loosen(item, least, bounds));
        }
        ExprKind::Repeat(count, item) => {
            bounds.extend(count.max.into_iter().chain([count.min]));
            if count.max.unwrap_or(count.min) > 1 {
                *count = Count { min: count.min.min(least), max: None };
            }
            loosen(item, least, bounds);
        }
        _ => {}
    }
}

/// `patch`, and the same with each guard of the drawing on the new arrows that leave its state.
fn with_guards(patch: Patch, drawing: &Drawing) -> Vec<Patch> {
    let beside =
        drawing.arrows.iter().filter(|old| patch.added.iter().any(|it| it.from == old.from));
    let guards = BTreeSet::from_iter(beside.map(|old| (old.from, Parts::new(&old.label).guard)));
    let guarded = guards.into_iter().filter(|(_, guard)| !guard.is_empty()).map(|(from, guard)| {
        let mut patch = patch.clone();
        for new in patch.added.iter_mut().filter(|new| new.from == from) {
            new.label = Parts { events: &new.label, guard, action: "" }.to_string().into();
        }
        patch
    });
    [patch.clone()].into_iter().chain(guarded).collect()
}

/// Moves some of the numbers that one counter is compared with.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shift<'a> {
    distance: u64,
    by: i64,
    counter: &'a str,
    numbers: BTreeSet<i64>,
}

/// Those that bring a number to one of the grammar's `bounds` or beside it, the shortest first.
fn shifts<'a>(guards: &'a Guards, bounds: &BTreeSet<u32>) -> BTreeSet<Shift<'a>> {
    let all = guards.clauses.iter().filter_map(|clause| clause.guard.as_ref());
    let comparisons = Vec::from_iter(all.flat_map(Guard::comparisons));
    let mut shifts = BTreeSet::new();
    for counter in guards.counters.iter().map(|counter| &*counter.variable.key) {
        let own = comparisons.iter().filter(|it| it.variable == counter);
        let numbers = BTreeSet::from_iter(own.map(|it| it.number as i64));
        for &number in numbers.iter().take(MOST_PROPOSALS) {
            let near = bounds
                .iter()
                .take(MOST_PROPOSALS)
                .flat_map(|&it| [-1, 0, 1].map(|by| i64::from(it) + by));
            for by in near.map(|bound| bound - number).filter(|&by| by != 0) {
                // `n <= 2` and `n == 3` move together.
                for numbers in
                    [numbers.range(number..=number + 1).copied().collect(), [number].into()]
                {
                    shifts.insert(Shift { distance: by.unsigned_abs(), by, counter, numbers });
                }
            }
        }
    }
    shifts
}

impl Shift<'_> {
    fn apply(&self, mut patch: Patch, drawing: &Drawing) -> Patch {
        for (index, old) in drawing.arrows.iter().enumerate() {
            let Some(arrow) = patch.arrow(drawing, index).cloned() else { continue };
            let apart = drawing.clauses_of(index).filter(|_| arrow.label == old.label);
            if let Some(new) = self.arrow(&arrow, apart, &mut patch) {
                patch.changed.insert(index, Some(new));
            }
        }
        for (at, arrow) in patch.added.clone().iter().enumerate() {
            patch.added[at] = self.arrow(arrow, None, &mut patch).unwrap_or_else(|| arrow.clone());
        }
        patch
    }

    /// `None` if its guard has none of the numbers. That may stand `apart`, in a column.
    fn arrow(&self, old: &Arrow, apart: Option<&Clauses>, patch: &mut Patch) -> Option<Arrow> {
        let in_columns =
            apart.map(|it| Parts { events: &old.label, guard: &it.guard, action: &it.action });
        let parts = in_columns.unwrap_or(Parts::new(&old.label));
        let guard = self.guard(parts.guard)?;
        let label = match apart {
            Some(_) => Parts { guard: &guard, ..parts }.to_string(),
            None => old.label.replacen(parts.guard, &guard, 1),
        };
        patch.parts.insert(label.clone(), [parts.events, &guard, parts.action].map(String::from));
        Some(Arrow { label: label.into(), ..old.clone() })
    }

    fn guard(&self, guard: &str) -> Option<String> {
        let is_word = |c: char| c.is_alphanumeric() || "_.".contains(c);
        let moved = |piece: &str| {
            let word = piece.trim_end_matches(|c| !is_word(c));
            let number = word.parse().ok().filter(|number| self.numbers.contains(number));
            number.map_or(piece.to_owned(), |it: i64| {
                format!("{}{}", it + self.by, &piece[word.len()..])
            })
        };
        let new = String::from_iter(guard.split_inclusive(|c| !is_word(c)).map(moved));
        (new != guard && Guard::new(guard).variables().contains(self.counter)).then_some(new)
    }
}

/// The grammar of the runs that a drawing's counters allow, if it has any.
pub fn write_up(
    translator: &Translator,
    figure: &mut Figure,
    title: &str,
) -> Result<Option<Grammar>, Diagnostic> {
    let (guards, reading) = (Guards::alone(figure), figure.reading());
    if guards.counters.is_empty() {
        return Ok(None);
    }
    for id in Vec::from_iter(figure.arrows().filter_map(|arrow| arrow.label)) {
        let label = &mut figure.labels[id.index()];
        let events = Parts::new(&label.text).events;
        if events != label.text {
            *label = Label::new(events);
        }
    }
    let machine = translator.machine(figure, reading)?.unrolled(&guards, translator.limits)?;
    translator.write_up_runs(&machine, title, &[], true).map(Some)
}
