//! The guards and actions of two drawings, arrow by arrow.

use std::collections::{BTreeMap, BTreeSet};

use super::arrows::Arrows;
use super::side::{Policy, Side};
use super::transitions::Transition;
use crate::base::{Mark, Text};
use crate::models::action::counters;
use crate::models::guard::Guard;
use crate::models::key;

/// The guards, or the actions, of one arrow on each side. A side that gives none has an empty text.
#[derive(Debug)]
pub struct Clash {
    pub texts: [Mark; 2],
    /// The names of the states that the arrow leaves and enters, and its event.
    pub ends: [Text; 2],
    pub event: Text,
}

#[derive(Debug, Default)]
pub struct Clashes {
    /// Guards that are proved to say different things.
    pub guards: Vec<Clash>,
    /// Guards that are worded differently, or that only one side gives.
    pub unverified_guards: Vec<Clash>,
    pub actions: Vec<Clash>,
}

/// The guard and the action of one transition.
struct Entry {
    arrow: usize,
    text: String,
    guard: Option<Guard>,
    action: String,
}

impl Clashes {
    pub(super) fn new(arrows: &Arrows, sides: [&Side; 2], policy: Policy) -> Self {
        let all = |at: usize| sides[at].member.clauses.values();
        let counters = all(0).chain(all(1)).flat_map(|it| counters(&it.action)).collect();
        let variables = [0, 1].map(|at| {
            let guards = all(at).flat_map(|it| &it.guards).map(|text| Guard::new(text));
            BTreeSet::from_iter(
                guards.flat_map(|it| Vec::from_iter(it.variables().into_iter().map(str::to_owned))),
            )
        });
        let mut found = Self::default();
        for group in groups(arrows, sides) {
            let (side, first) = (&arrows.sides[1], &arrows.sides[1].arrows[group[1][0].arrow]);
            let clash = |entries: [&Entry; 2], text: fn(&Entry) -> &String| Clash {
                ends: first.ends.map(|end| side.states[end].name.clone()),
                event: side.arrows[entries[1].arrow].label.clone(),
                texts: [0, 1].map(|at| Mark {
                    span: arrows.sides[at].arrows[entries[at].arrow]
                        .span
                        .unwrap_or(sides[at].span()),
                    text: text(entries[at]).clone(),
                }),
            };
            let actions = group
                .each_ref()
                .map(|all| BTreeSet::from_iter(all.iter().map(|it| key(&it.action))));
            if actions[0] != actions[1] {
                let odd = |at: usize| {
                    group[at]
                        .iter()
                        .find(|it| !actions[1 - at].contains(&key(&it.action)))
                        .unwrap_or(&group[at][0])
                };
                found.actions.push(clash([odd(0), odd(1)], |it| &it.action));
            }
            let Some(entries) = unequal(&group, &counters) else { continue };
            let differ = |[a, b]: &[&Entry; 2]| {
                let Some((a, b)) = a.guard.as_ref().zip(b.guard.as_ref()) else { return false };
                // `ok` against `bad` may be a rewording, but not if each side has both words.
                let is_known = |it: &Guard, at: usize| {
                    it.variables().iter().all(|&it| variables[at].contains(it))
                };
                is_known(a, 1) && is_known(b, 0) && a.equals(b, &counters) == Some(false)
            };
            match entries.iter().find(|entries| differ(entries)) {
                Some(&entries) => found.guards.push(clash(entries, |it| &it.text)),
                None if policy == Policy::Versions => {
                    found.guards.push(clash(entries[0], |it| &it.text))
                }
                None => found.unverified_guards.push(clash(entries[0], |it| &it.text)),
            }
        }
        found
    }
}

/// The transitions that both sides have between two states: first by their event, and then those
/// whose events are worded differently.
fn groups(arrows: &Arrows, sides: [&Side; 2]) -> Vec<[Vec<Entry>; 2]> {
    let mut by_event: BTreeMap<([usize; 2], &Text), [Vec<Entry>; 2]> = BTreeMap::new();
    for at in [0, 1] {
        let all = &arrows.sides[at].arrows;
        let clauses = |arrow: &Transition| {
            let drawn = BTreeSet::from_iter(arrow.drawn.into_iter().flatten());
            drawn.into_iter().filter_map(|it| sides[at].member.clauses.get(&it))
        };
        let texts = all
            .iter()
            .map(|it| Vec::from_iter(clauses(it).flat_map(|it| &it.guards).map(|it| &**it)));
        let texts = Vec::from_iter(texts);
        let guards = Guard::of_arrows(&texts, |it| (all[it].ends[0], &all[it].key));
        for (index, (arrow, guard)) in all.iter().zip(guards).enumerate() {
            let action = clauses(arrow).map(|it| &*it.action).collect();
            let ends = arrow.ends.map(|end| arrows.pairing.states.id(at, end));
            let entry = Entry { arrow: index, text: texts[index].join(" and "), guard, action };
            by_event.entry((ends, &arrow.key)).or_default()[at].push(entry);
        }
    }
    let (mut groups, mut by_ends) = (Vec::new(), BTreeMap::<_, [Vec<Entry>; 2]>::new());
    for ((ends, _), [left, right]) in by_event {
        if left.is_empty() || right.is_empty() {
            let group = by_ends.entry(ends).or_default();
            group[0].extend(left);
            group[1].extend(right);
        } else {
            groups.push([left, right]);
        }
    }
    groups.extend(by_ends.into_values().filter(|group| group.iter().all(|side| !side.is_empty())));
    groups
}

/// The pairs of entries whose guards may be at odds, unless the sides allow the step in just the
/// same cases. One side may have two arrows where the other has `a || b`.
fn unequal<'a>(
    group: &'a [Vec<Entry>; 2],
    counters: &BTreeSet<String>,
) -> Option<Vec<[&'a Entry; 2]>> {
    /// The entries of a group are held against one another only up to this many.
    const MOST: usize = 32;
    let same = |a: &Entry, b: &Entry| match (&a.guard, &b.guard) {
        (Some(a), Some(b)) => a.equals(b, counters) == Some(true),
        (a, b) => a.is_none() && b.is_none(),
    };
    let odd = [0, 1].map(|at| {
        let odd =
            group[at].iter().filter(|own| !group[1 - at].iter().take(MOST).any(|it| same(own, it)));
        Vec::from_iter(odd.take(MOST))
    });
    let [left, right] = group
        .each_ref()
        .map(|all| Some(Guard::Any(all.iter().map(|it| it.guard.clone()).collect::<Option<_>>()?)));
    let are_equal = left.zip(right).is_some_and(|(a, b)| a.equals(&b, counters) == Some(true));
    if are_equal || odd.iter().all(Vec::is_empty) {
        return None;
    }
    let [left, right] =
        [0, 1].map(|at| if odd[at].is_empty() { vec![&group[at][0]] } else { odd[at].clone() });
    Some(left.iter().flat_map(|&a| right.iter().map(move |&b| [a, b])).collect())
}
