//! The goal of a drawing whose authority names the same boxes: that drawing's routes, box for box.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Effort;
use super::goal::{Goal, Step};
use super::routes::{Drawn, Point, Route, Routes, events};
use crate::base::{Diagnostic, Limits, Text};
use crate::meaning::{Figure, Labels, Role, Show};
use crate::models::drawing::{Kind, Node, NodeId};
use crate::models::pairing::{self, Pairing};
use crate::models::parts::Parts;
use crate::models::{key, label};

/// Every named box counts, but for a decision that only `own` shows and that is no symbol.
pub fn routes<'a>(
    own: Drawn<'a>,
    other: Drawn,
    exact: bool,
    limits: &'a Limits,
) -> Result<Routes<'a>, Diagnostic> {
    let names = other.figure.ids().filter_map(|node| other.figure.twin_name(node));
    let names: FxHashSet<_> = names.map(|name| &name.key).collect();
    let counts = |node: NodeId| {
        own.figure.twin_name(node).is_some_and(|name| {
            own.figure.nodes[node].role != Role::Decision
                || own.view.boxes[node] == Show::Symbol
                || names.contains(&name.key)
        })
    };
    Routes::new(own, counts, exact, limits)
}

pub fn goal(stale: &Routes, wanted: &Routes, effort: Effort) -> Goal {
    let has_actions = wanted.all().any(|route| !wanted.clauses(&route.arrows)[1].is_empty());
    let mut goal = Goal::new(stale);
    let pairing = pair([stale, wanted]);
    let mut places = FxHashMap::from_iter([(Point::Start, Point::Start), (Point::End, Point::End)]);
    for (at, &point) in wanted.points.iter().enumerate() {
        let Point::Box(node) = point else { continue };
        let partner = pairing.states.partner(1, at).and_then(|at| stale.points.get(at));
        let place = match partner {
            Some(&Point::Box(old)) => {
                let is_renamed = name(stale.figure, old) != name(wanted.figure, node);
                if is_renamed && (effort.exact || stale.view.boxes[old] == Show::Symbol) {
                    let new = goal.add(copy(wanted.figure, node, &goal));
                    goal.renamed.insert(old, new);
                }
                old
            }
            _ => goal.add(copy(wanted.figure, node, &goal)),
        };
        places.insert(point, Point::Box(place));
    }
    // A drawing with no labels at all is given none.
    let is_labelled = stale.view.labels != Labels::None
        || !effort.wordless && stale.figure.arrow_labels().next().is_some();
    for &point in &wanted.points {
        let step = |route: &Route| {
            let (mut label, list) = label(wanted, route);
            let mut clauses = wanted.clauses(&route.arrows);
            // A label that the stale drawing lacks was compared whole.
            let parts = if has_actions { Parts::with_action(&label) } else { Parts::new(&label) };
            if clauses == ["", ""] && !route.events.iter().any(|event| event.is_listed) {
                clauses = [parts.guard, parts.action].map(String::from);
            }
            if clauses != ["", ""] {
                label = parts.events.to_owned();
            }
            if !is_labelled && stale.figure.drawing.clauses.is_empty() {
                clauses = Default::default();
            }
            let (label, list) = if is_labelled { (label, list) } else { Default::default() };
            let is_unsaid = route.arrows.is_empty();
            Step { list, is_unsaid, clauses, ..Step::new(route.keys(), label, places[&route.to]) }
        };
        goal.steps.push((places[&point], wanted.from(point).iter().map(step).collect()));
    }
    goal
}

/// The states are each side's points, and then the end.
fn pair(sides: [&Routes; 2]) -> Pairing {
    let states = sides.map(|routes| {
        let state = |point: &Point| match *point {
            Point::Box(node) => {
                let id = || routes.figure.drawing.nodes[node].id.clone();
                let id = routes.figure.notation.has_ids().then(id);
                pairing::State { name: name(routes.figure, node), id }
            }
            // No key has a blank beside a letter.
            marker => pairing::State { name: Some(format!(" {marker:?}").into()), id: None },
        };
        Vec::from_iter(routes.points.iter().chain([&Point::End]).map(state))
    });
    let arrows = sides.map(|routes| {
        let numbers: FxHashMap<_, _> = routes.points.iter().chain([&Point::End]).zip(0..).collect();
        let arrow = |route: &Route| pairing::Arrow {
            ends: [numbers[&route.from], numbers[&route.to]],
            label: Text::from(route.keys().join(" ")),
        };
        Vec::from_iter(routes.all().map(arrow))
    });
    Pairing::new([&states[0], &states[1]], [&arrows[0], &arrows[1]])
}

fn name(figure: &Figure, node: NodeId) -> Option<Text> {
    figure.name(node).map(|name| name.key.clone())
}

/// A box with the name that the authority's goes by.
fn copy(figure: &Figure, node: NodeId, goal: &Goal) -> Node {
    let drawn = &figure.drawing.nodes[node];
    let title = label::title(&drawn.label, &drawn.body).name;
    let name = figure.name(node).map_or(&*title, |name| &name.text);
    let id = if figure.notation.has_ids() && key(&title) == key(name) { &*drawn.id } else { "" };
    let kind = if drawn.kind == Kind::Decision { Kind::Decision } else { Kind::Box };
    match goal.cased(name) {
        cased if cased != name && !name.contains(char::is_uppercase) => {
            Node::new("", kind, cased, drawn.span)
        }
        _ => Node::new(id, kind, name, drawn.span),
    }
}

/// The label of an arrow that stands for `route`, and the list of events that it is taken from.
fn label(routes: &Routes, route: &Route) -> (String, Option<(String, usize)>) {
    let figure = routes.figure;
    let shown = |arrow: usize| {
        let label = figure.label(figure.arrow(arrow)).filter(|label| !label.is_hidden())?;
        // An alias belongs to the authority's block, but a guard that it ignores can go along.
        let written = figure.written(arrow).trim();
        let is_cut = routes.clauses(&[arrow]) != ["", ""] && label.text != written;
        Some(if written.starts_with(&*label.text) && !is_cut { written } else { &label.text })
    };
    match &route.events[..] {
        [] => (route.arrows.iter().find_map(|&arrow| shown(arrow)).unwrap_or("").into(), None),
        [event] if event.is_listed => {
            let count = routes.counted(event.arrow).map_or(1, |it| events(it.meaning()).len());
            (event.text.clone(), shown(event.arrow).map(|whole| (whole.to_owned(), count)))
        }
        [event] => (shown(event.arrow).unwrap_or(&event.text).to_owned(), None),
        all => (Vec::from_iter(all.iter().map(|event| &*event.text)).join(" → "), None),
    }
}
