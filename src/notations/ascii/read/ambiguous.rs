//! Finds the routes that are each well drawn, but that together suggest another reading.
//!
//! Every check is one pass over the routes, and gives the ends that it finds unclear.

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::Distances;
use super::boxes::Outline;
use super::findings::{Findings, ambiguous};
use super::routes::Route;
use super::stretches::End;
use crate::models::drawing::Heads;

pub fn check(
    distances: &Distances,
    boxes: &[Outline],
    routes: &mut [Route],
    findings: &mut Findings,
) {
    let checks = [
        (
            headless_branches(routes),
            "this branch has no head, so it may lead either way",
            "give each arrow a line of its own, with one head where it ends",
        ),
        (
            halves_of_frames(distances, routes),
            "this line may be part of a frame that passes behind boxes",
            "remove the frame, or give the line a head",
        ),
        (
            other_compartments(distances, boxes, routes),
            "this line meets what may be one box or a stack of them",
            "draw each box with a border of its own",
        ),
    ];
    let mut nodes = FxHashSet::default();
    for (ends, message, help) in checks {
        for end in ends {
            let at = distances.wires[distances.stretches.all[end.stretch].shown_at].at;
            findings.doubt(ambiguous(distances.grid, at, message, help));
            nodes.extend(distances.stretches.beyond(distances.wires, end).node());
        }
    }
    for route in routes {
        route.is_sure &= ![route.from, route.to]
            .iter()
            .filter_map(|end| end.node())
            .any(|node| nodes.contains(&node));
    }
}

/// A fork's branch with no head leads down only if its node has a way out and no other way in.
fn headless_branches(routes: &[Route]) -> Vec<End> {
    let others =
        || routes.iter().filter(|route| !route.is_headless_branch() && route.from != route.to);
    let entered: FxHashSet<_> = others().map(|route| route.to.node()).collect();
    let left: FxHashSet<_> = others().filter_map(|route| route.from.node()).collect();
    let is_sure = |node: usize| left.contains(&node) && !entered.contains(&Some(node));
    let branches = routes.iter().filter(|route| route.is_headless_branch());
    branches.filter(|route| !route.to.node().is_some_and(is_sure)).map(Route::last).collect()
}

/// Two headless lines that go round from one box to another, one on either side, make a ring.
fn halves_of_frames(distances: &Distances, routes: &[Route]) -> Vec<End> {
    let mut detours = FxHashSet::default();
    routes
        .iter()
        .filter(|route| route.heads == Heads::None)
        .filter_map(|route| {
            let [from, to] =
                [route.path[0], route.last()].map(|end| distances.stretches.tip(end).arm);
            let [one, two] = [route.from.node(), route.to.node()];
            let pair = (one.min(two), one.max(two));
            let is_ring = from == to && detours.contains(&(pair, from.back()));
            detours.extend((from == to).then_some((pair, from)));
            is_ring.then(|| route.last())
        })
        .collect()
}

/// One divider parts a name from a body. With more, lines that meet the sides of different
/// compartments take them for boxes of their own.
fn other_compartments(distances: &Distances, boxes: &[Outline], routes: &[Route]) -> Vec<End> {
    let dividers: Vec<_> = boxes.iter().map(|outline| outline.dividers(distances.grid)).collect();
    let mut met = FxHashMap::default();
    let ends = routes.iter().flat_map(|r| [(r.from, r.path[0]), (r.to, r.last())]);
    ends.filter_map(|(link, end)| {
        let (node, tip) = (link.node()?, distances.stretches.tip(end));
        let rows = dividers.get(node).filter(|rows| rows.len() > 1 && !tip.arm.is_vertical())?;
        let compartment = rows.partition_point(|&row| row < distances.wires[tip.stroke].at.row);
        (*met.entry(node).or_insert(compartment) != compartment).then_some(end)
    })
    .collect()
}
