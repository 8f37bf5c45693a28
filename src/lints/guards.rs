//! The rules for guards: one that cannot hold, and those of one event that leave a gap or overlap.
//!
//! A counter is held only to the values that runs give it in that state, so `n < 3` and `n == 3`
//! leave no gap where `n` stops at 3.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::at_each;
use super::drawing::{called, spelling};
use crate::base::wording::{list, quoted};
use crate::base::{Code, Diagnostic, Limit, Limits, Span};
use crate::meaning::{Counts, Figure, Guards, Machine, Unrolled};
use crate::models::drawing::{Kind, NodeId};
use crate::models::guard::{Case, Guard, cases};
use crate::models::key;
use crate::models::parts::Parts;

/// Counters are followed through no more states than this.
const BUDGET: usize = 100_000;
/// No more guards of one event than this are held against one another.
const MOST: usize = 32;

/// `machine` has the figure's paths, unless it is for a twin to say where they start.
pub fn check(figure: &Figure, machine: Option<&Machine>, limits: &Limits) -> Vec<Diagnostic> {
    let guards = Guards::alone(figure);
    if guards.clauses.is_empty() {
        return Vec::new();
    }
    let mut rules =
        Rules { figure, guards: &guards, counts: FxHashMap::default(), is_whole: false };
    if let Some(machine) = machine.filter(|_| !guards.counters.is_empty()) {
        let unrolled =
            Unrolled::new(machine, &guards, limits, BUDGET.min(limits.get(Limit::States)));
        for (state, counts) in &unrolled.states {
            for arrow in machine.nfa.edges(*state).iter().filter_map(|edge| machine.arrow(edge)) {
                rules.counts.entry(arrow).or_default().insert(counts.clone());
            }
        }
        rules.is_whole = unrolled.refusal.is_none();
    }
    let mut choices: BTreeMap<(NodeId, String), Vec<Option<Way>>> = BTreeMap::new();
    for (index, arrow) in figure.arrows().enumerate() {
        let event = figure.label(arrow).map_or("", |label| Parts::new(&label.text).events);
        let way = guards.of_arrow(index).map(|id| guards.clause(id)).and_then(|clause| {
            let (text, span) =
                (&clause.text, figure.drawing.clauses_of(index).map_or(arrow.span, |it| it.span));
            Some(Way { index, event, guard: clause.guard.as_ref()?, text, span })
        });
        choices.entry((arrow.from, key(event))).or_default().push(way);
    }
    let mut found = Vec::new();
    for (&(from, _), all) in &choices {
        let ways = Vec::from_iter(all.iter().flatten());
        found.extend(ways.iter().filter_map(|way| rules.dead(way)));
        if ways.len() <= MOST && figure.nodes[from].kind != Kind::Fork {
            found.extend(rules.overlap(from, &ways));
            found.extend((ways.len() == all.len()).then(|| rules.gap(from, &ways)).flatten());
        }
    }
    found
}

/// An arrow with a guard.
struct Way<'a> {
    index: usize,
    event: &'a str,
    guard: &'a Guard,
    text: &'a str,
    span: Span,
}

struct Rules<'a> {
    figure: &'a Figure<'a>,
    guards: &'a Guards,
    /// The counts with which runs come to each arrow, and whether those are all.
    counts: FxHashMap<usize, BTreeSet<Counts>>,
    is_whole: bool,
}

impl<'a> Rules<'a> {
    fn dead(&self, way: &Way<'a>) -> Option<Diagnostic> {
        let never_holds = |cases: &[Case]| !cases.iter().any(|case| way.guard.holds(case));
        let message = format!("the guard {} can never hold", quoted(way.text));
        let found = Diagnostic::warning(Code::DeadGuard, message);
        if never_holds(&self.all_cases(&[way])?) {
            return Some(found.at(way.span, "no value passes it"));
        }
        let counts = self.counts.get(&way.index).filter(|_| self.is_whole)?;
        let range = |key: &str| {
            let at = self.guards.counter(key)?;
            let values = || counts.iter().filter_map(|counts| counts[at]);
            let name = quoted(&self.guards.counters[at].variable.name);
            Some(match (values().min()?, values().max()?) {
                (low, high) if low == high => format!("{name} is always {low} here"),
                _ => format!("no run gives {name} such a value here"),
            })
        };
        let ranges = Vec::from_iter(way.guard.variables().into_iter().filter_map(range));
        never_holds(&self.cases(&[way])?).then(|| found.at(way.span, ranges.join(", and ")))
    }

    /// A value of one variable that passes no guard, whatever the others are.
    fn gap(&self, from: NodeId, ways: &[&Way<'a>]) -> Option<Diagnostic> {
        let [first, _, ..] = ways else { return None };
        let cases = self.cases(ways)?;
        let is_shared = |variable: &str| {
            ways.iter().filter(|way| way.guard.variables().contains(variable)).count() > 1
        };
        let passed =
            Vec::from_iter(cases.iter().filter(|it| ways.iter().any(|way| way.guard.holds(it))));
        let comparisons = ways.iter().flat_map(|way| way.guard.comparisons());
        let mut compared = comparisons.filter(|it| it.is_ordered() && is_shared(&it.variable));
        let (comparison, case) = compared.find_map(|comparison| {
            let value = |case: &Case| case[&*comparison.variable].to_bits();
            let taken = BTreeSet::from_iter(passed.iter().map(|case| value(case)));
            Some((comparison, cases.iter().find(|case| !taken.contains(&value(case)))?))
        })?;
        let (from, value) = (quoted(called(self.figure, from)), comparison.said(case));
        let message = format!("{} leads nowhere from {from} if {value}", event(first));
        let found = at_each(
            Diagnostic::warning(Code::GuardGap, message),
            ways.iter().map(|way| (way.span, quoted(way.text))),
        );
        Some(found.help("widen a guard, or add an arrow with `[else]`"))
    }

    /// `valid` and `invalid` may well exclude each other. So one guard of the two must speak only
    /// of the other's variables.
    fn overlap(&self, from: NodeId, ways: &[&Way<'a>]) -> Option<Diagnostic> {
        let target = |way: &Way| called(self.figure, self.figure.arrow(way.index).to);
        let mut pairs = (0..ways.len()).flat_map(|b| (0..b).map(move |a| [ways[a], ways[b]]));
        pairs.find_map(|[a, b]| {
            let [left, right] = [a, b].map(|way| way.guard.variables());
            let are_akin = left.is_subset(&right) || right.is_subset(&left);
            // The rule for plain labels reports two that are written alike.
            let is_repeated = spelling(self.figure, a.index) == spelling(self.figure, b.index);
            if !are_akin || key(target(a)) == key(target(b)) || is_repeated {
                return None;
            }
            let cases = self.cases(&[a, b])?;
            let case = cases.iter().find(|case| a.guard.holds(case) && b.guard.holds(case))?;
            let comparisons = [a, b].into_iter().flat_map(|way| way.guard.comparisons());
            let values = BTreeSet::from_iter(comparisons.map(|it| it.said(case)));
            let (from, values) =
                (quoted(called(self.figure, from)), Vec::from_iter(values).join(" and "));
            let message = format!("{} leads two ways from {from} if {values}", event(a));
            let found = Diagnostic::warning(Code::TwoWays, message)
                .at(b.span, format!("to {}", quoted(target(b))))
                .at(a.span, format!("and to {}", quoted(target(a))));
            Some(found.help(format!("make {} exclude each other", list([a.text, b.text], "and"))))
        })
    }

    /// `None` if there are too many.
    fn all_cases(&self, ways: &[&Way<'a>]) -> Option<Vec<Case<'a>>> {
        let guards = Vec::from_iter(ways.iter().map(|way| way.guard));
        Some(cases(&guards, |variable| self.guards.counter(variable).is_some())?.collect())
    }

    /// Those that a run can bring about, with the values that its counters then have.
    fn cases(&self, ways: &[&Way<'a>]) -> Option<Vec<Case<'a>>> {
        let all = self.all_cases(ways)?;
        let Some(counts) = self.counts.get(&ways[0].index) else { return Some(all) };
        let comparisons = Vec::from_iter(ways.iter().flat_map(|way| way.guard.comparisons()));
        let mut by_orders = BTreeMap::new();
        for counts in counts {
            let orders = comparisons.iter().map(|it| self.guards.order(it, counts, &[]));
            by_orders.entry(Vec::from_iter(orders)).or_insert(counts);
        }
        let possible = all.into_iter().filter_map(|mut case| {
            let (_, counts) = by_orders.iter().find(|(orders, _)| {
                let mut known =
                    comparisons.iter().zip(*orders).filter(|(_, order)| order.is_some());
                known.all(|(comparison, order)| comparison.order_in(&case) == *order)
            })?;
            for (variable, value) in &mut case {
                let count = self.guards.counter(variable).and_then(|at| counts[at]);
                *value = count.map_or(*value, |count| count as f64);
            }
            Some(case)
        });
        Some(possible.collect())
    }
}

fn event(way: &Way) -> String {
    if way.event.is_empty() { "the choice".to_owned() } else { quoted(way.event) }
}
