//! Makes the drawing from the states and the routes between them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::Distances;
use super::grid::{Dir, Strip};
use super::names::{BareNode, States};
use super::routes::Route;
use super::text;
use super::wires::Link;
use crate::models::drawing::{Arrow, Direction, Drawing, Heads, Kind, Node, NodeId};

/// Left to right if that is how most arrows arrive, but for those that lead back.
fn direction(routes: &[Route], distances: &Distances) -> Direction {
    let onward = || routes.iter().filter(|route| route.from != route.to);
    let count = |dir| onward().filter(|r| distances.stretches.tip(r.last()).arm == dir).count();
    if count(Dir::Right) > 2 * count(Dir::Down) { Direction::Right } else { Direction::Down }
}

/// A node before the nodes are put in reading order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    State(usize),
    Start,
    End,
}

/// `labels` holds the lines of text on each stretch.
pub fn drawing(
    distances: &Distances,
    states: &States,
    bare: &[BareNode],
    routes: &[Route],
    labels: &[Vec<Strip>],
) -> Drawing {
    let Distances { grid, wires, stretches, .. } = distances;
    let box_count = states.of_node.len() - bare.len();
    let mut found: Vec<_> =
        (0..box_count).map(|n| (states.all[n].clone(), Slot::State(n))).collect();
    let mut seen: FxHashSet<Slot> = found.iter().map(|&(_, slot)| slot).collect();
    let mut arrows = Vec::new();
    for route in routes {
        let last = route.last();
        let ends = [
            (route.from, route.path[0], Kind::Start, Slot::Start),
            (route.to, last, Kind::End, Slot::End),
        ];
        let [sources, targets] = ends.map(|(link, end, kind, marker): (Link, _, _, _)| {
            let named = link.node().map_or(&[][..], |node| &states.of_node[node]);
            for &state in named.iter().filter(|&&state| seen.insert(Slot::State(state))) {
                found.push((states.all[state].clone(), Slot::State(state)));
            }
            if !named.is_empty() {
                return named.iter().map(|&state| Slot::State(state)).collect();
            }
            if seen.insert(marker) {
                let tip = wires[stretches.tip(end).stroke].at.into();
                let place = link.node().map_or(tip, |node| bare[node - box_count].lines[0]);
                found.push(((place, Node::new("", kind, "", grid.span(place))), marker));
            }
            vec![marker]
        });
        let lines: Vec<Strip> =
            route.path.iter().flat_map(|end| labels[end.stretch].iter().copied()).collect();
        let head = wires[stretches.all[last.stretch].shown_at].at;
        let span = grid.span(lines.first().copied().unwrap_or(head.into()));
        // Shared lines and repeated names say which nodes are joined, not how often.
        let is_bare = |link: Link| {
            link.node().is_some_and(|n| n >= box_count && !states.of_node[n].is_empty())
        };
        let is_shared = route.path.len() > 1 || is_bare(route.from) || is_bare(route.to);
        for slots in sources.iter().flat_map(|&from| targets.iter().map(move |&to| [from, to])) {
            let label = (text::join(grid, &lines), text::lines_above_rule(grid, &lines));
            arrows.push((is_shared, slots, label, route.heads, span));
        }
    }
    arrows.sort_by_key(|&(is_shared, ..)| is_shared);
    let mut known = FxHashSet::default();
    arrows.retain(|(is_shared, slots, label, ..)| {
        known.insert((*slots, label.0.clone())) || !is_shared
    });

    found.sort_by_key(|((place, _), _)| *place);
    let mut drawing = Drawing::default();
    drawing.direction = direction(routes, distances);
    let mut ids: FxHashMap<Slot, NodeId> = FxHashMap::default();
    let mut number = 0;
    for ((_, node), slot) in found {
        let id = match slot {
            Slot::Start => "[*]start".to_owned(),
            Slot::End => "[*]end".to_owned(),
            Slot::State(_) => {
                number += 1;
                format!("n{number}")
            }
        };
        ids.insert(slot, drawing.add(Node { id: id.into(), ..node }));
    }
    for (is_shared, slots, (label, rule), heads, span) in arrows {
        let [mut from, mut to] = slots.map(|slot| ids[&slot]);
        if heads == Heads::None && !is_shared && to < from {
            std::mem::swap(&mut from, &mut to);
        }
        drawing.arrows.push(Arrow { from, to, label: label.into(), rule, heads, span });
    }
    drawing.arrows.sort_by_key(|arrow| (arrow.from, arrow.span, arrow.to));
    drawing
}
