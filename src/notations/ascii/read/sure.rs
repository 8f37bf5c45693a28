//! Parts the arrows that are sure from those at an unclear spot, and finds the states it touches.

use rustc_hash::FxHashSet;

use super::blocks::Distances;
use super::names::{self, BareNode, States};
use super::routes::Route;
use super::stretches::End;
use super::text::Phrase;
use super::wires::Link;
use crate::models::drawing::Heads;
use crate::models::{Doubt, Vocabulary};

/// Takes out the routes that are not sure, and gives them. Where something is unclear, a line with
/// no head may be a piece of a broken box, and an open end or text at a tail may be a gap in a
/// longer line.
pub fn keep(
    routes: &mut Vec<Route>,
    states: &States,
    box_count: usize,
    vocabulary: &Vocabulary,
) -> Vec<Route> {
    let mut unsure =
        Vec::from_iter(routes.extract_if(.., |it| !it.is_sure || it.heads == Heads::None));
    let mut is_state: Vec<bool> = (0..states.all.len())
        .map(|state| state < box_count || names::is_known(&states.all[state].1.label, vocabulary))
        .collect();
    routes.iter().flat_map(|route| states.at(route.to)).for_each(|&state| is_state[state] = true);
    let is_sure =
        |link| !states.at(link).is_empty() && states.at(link).iter().all(|&state| is_state[state]);
    unsure.extend(routes.extract_if(.., |route| !is_sure(route.from) || !is_sure(route.to)));
    unsure
}

pub struct Drawn<'a> {
    pub distances: &'a Distances<'a>,
    pub phrases: &'a [Phrase],
    pub bare: &'a [BareNode],
    pub states: &'a States,
}

impl Drawn<'_> {
    /// Puts in doubt the nodes at every line that gave no sure arrow, and all text that is no node.
    pub fn touch(&self, sure: &[Route], unsure: &[Route], doubt: &mut Doubt) {
        let Distances { grid, wires, stretches, .. } = self.distances;
        let net = |route: &Route| stretches.net_of[route.path[0].stretch];
        let routed = FxHashSet::from_iter(sure.iter().chain(unsure).map(net));
        let mut links = Vec::from_iter(unsure.iter().flat_map(|route| [route.from, route.to]));
        for (_, net) in stretches.nets.iter().enumerate().filter(|(net, _)| !routed.contains(net)) {
            let ends = stretches.terminals(net);
            let beyond = |end: &End| stretches.beyond(wires, *end);
            let is_open = |ends: &[End]| ends.iter().any(|end| beyond(end).node().is_none());
            // An arrow that reaches nothing at either end may be between any two states.
            if is_open(&ends.sources) && is_open(&ends.targets) {
                doubt.touch_all();
            }
            links.extend(ends.sources.iter().chain(&ends.targets).map(beyond));
        }
        let touched = links.into_iter().flat_map(|link: Link| self.states.at(link));
        FxHashSet::from_iter(touched)
            .into_iter()
            .for_each(|&it| doubt.touch(&self.states.all[it].1.label));

        let box_count = self.states.of_node.len() - self.bare.len();
        let ends = sure.iter().flat_map(|route| [route.from, route.to]);
        let nodes = ends.filter_map(|link| self.bare.get(link.node()?.checked_sub(box_count)?));
        let names = FxHashSet::from_iter(
            nodes.flat_map(|node| &node.lines).map(|line| (line.row, line.left)),
        );
        for Phrase { strip, is_unclear, .. } in self.phrases {
            if *is_unclear {
                doubt.touch_all();
            } else if !names.contains(&(strip.row, strip.left)) {
                doubt.touch(grid.text(*strip));
            }
        }
    }
}
