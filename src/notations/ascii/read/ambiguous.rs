//! Refuses routes that are each well drawn, but that together suggest another reading.
//!
//! Every check is one pass over the routes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::Distances;
use super::boxes::Outline;
use super::routes::Route;
use super::stretches::End;
use crate::base::{Code, Diagnostic};
use crate::models::drawing::Heads;

pub fn refuse(
    distances: &Distances,
    boxes: &[Outline],
    routes: &[Route],
) -> Result<(), Diagnostic> {
    let error = |end: End, message: &str, help: &str| {
        let at = distances.wires[distances.stretches.all[end.stretch].shown_at].at;
        Err(Diagnostic::error(Code::Ambiguous, message).at(distances.grid.span(at), "").help(help))
    };
    if let Some(end) = headless_branch(routes) {
        let help = "give each arrow a line of its own, with one head where it ends";
        return error(end, "this branch has no head, so it may lead either way", help);
    }
    if let Some(end) = half_of_frame(distances, routes) {
        let help = "remove the frame, or give the line a head";
        return error(end, "this line may be part of a frame that passes behind boxes", help);
    }
    if let Some(end) = other_compartment(distances, boxes, routes) {
        let help = "draw each box with a border of its own";
        return error(end, "this line meets what may be one box or a stack of them", help);
    }
    Ok(())
}

/// A fork's branch with no head leads down only if its node has a way out and no other way in.
fn headless_branch(routes: &[Route]) -> Option<End> {
    let others =
        || routes.iter().filter(|route| !route.is_headless_branch() && route.from != route.to);
    let entered: FxHashSet<_> = others().map(|route| route.to.node()).collect();
    let left: FxHashSet<_> = others().filter_map(|route| route.from.node()).collect();
    let is_sure = |node: usize| left.contains(&node) && !entered.contains(&Some(node));
    let mut branches = routes.iter().filter(|route| route.is_headless_branch());
    branches.find(|route| !route.to.node().is_some_and(is_sure)).map(Route::last)
}

/// Two headless lines that go round from one box to another, one on either side, make a ring.
fn half_of_frame(distances: &Distances, routes: &[Route]) -> Option<End> {
    let mut detours = FxHashSet::default();
    routes.iter().filter(|route| route.heads == Heads::None).find_map(|route| {
        let [from, to] = [route.path[0], route.last()].map(|end| distances.stretches.tip(end).arm);
        let [one, two] = [route.from.node(), route.to.node()];
        let pair = (one.min(two), one.max(two));
        let is_ring = from == to && detours.contains(&(pair, from.back()));
        detours.extend((from == to).then_some((pair, from)));
        is_ring.then(|| route.last())
    })
}

/// One divider parts a name from a body. With more, lines that meet the sides of different
/// compartments take them for boxes of their own.
fn other_compartment(distances: &Distances, boxes: &[Outline], routes: &[Route]) -> Option<End> {
    let dividers: Vec<_> = boxes.iter().map(|outline| outline.dividers(distances.grid)).collect();
    let mut met = FxHashMap::default();
    let mut ends = routes.iter().flat_map(|r| [(r.from, r.path[0]), (r.to, r.last())]);
    ends.find_map(|(link, end)| {
        let (node, tip) = (link.node()?, distances.stretches.tip(end));
        let rows = dividers.get(node).filter(|rows| rows.len() > 1 && !tip.arm.is_vertical())?;
        let compartment = rows.partition_point(|&row| row < distances.wires[tip.stroke].at.row);
        (*met.entry(node).or_insert(compartment) != compartment).then_some(end)
    })
}
