//! Takes a last look at the nodes that have no box, since text is only weak evidence of a node.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use super::blocks::Distances;
use super::findings::{Findings, ambiguous};
use super::glyph::{Glyph, is_arrow};
use super::grid::{Dir, Strip};
use super::names::{self, BareNode, States};
use super::routes::Route;
use super::text;
use super::wires::Link;
use crate::base::Diagnostic;
use crate::models::Vocabulary;
use crate::models::drawing::Heads;
use crate::notations::Words;

pub struct BareText<'a> {
    pub distances: &'a Distances<'a>,
    pub box_count: usize,
    pub nodes: &'a [BareNode],
    /// How many arrows leave and enter each box and bare node.
    pub degrees: &'a [[usize; 2]],
    pub vocabulary: &'a Vocabulary,
}

impl BareText<'_> {
    /// Removes the lines that only tie a note to the drawing: `| a |<--- set by the timer`.
    pub fn remove_notes(&self, routes: &mut Vec<Route>, findings: &mut Findings) {
        if routes.iter().all(|route| route.to == Link::Nowhere) {
            return;
        }
        routes.retain(|route| {
            let note = self.note(route);
            note.inspect(|&line| findings.set_aside(self.distances.grid, line)).is_none()
        });
    }

    /// Marks the routes at which text could as well be a label or a note.
    pub fn check(&self, states: &States, routes: &mut [Route], findings: &mut Findings) {
        let Distances { grid, stretches, interrupted, .. } = self.distances;
        let is_astray = self.unconnected(states, routes);
        let is_known: Vec<bool> = states
            .all
            .iter()
            .map(|(_, node)| names::is_known(&node.label, self.vocabulary))
            .collect();
        // The vocabulary is only a guide if it knows most of the boxes, or else most of the names.
        let sample = if self.box_count > 0 { &is_known[..self.box_count] } else { &is_known };
        let is_guide = 2 * sample.iter().filter(|&&is| is).count() > sample.len();
        let mut joined = FxHashSet::default();
        for route in routes.iter_mut() {
            let first = route.path[0].stretch;
            let is_two_way = stretches.all[first].tips.iter().all(|tip| tip.is_pointed_at);
            let is_repeated = !joined.insert((route.from.node(), route.to.node()));
            let objection = |link: Link| {
                let (node, number) = (self.node(link)?, link.node()?);
                let line = node.lines[0];
                if node.is_marker {
                    let message = "this marker is neither a start nor an end";
                    let help = "give a marker arrows that all leave it, or all end at it";
                    let is_unclear =
                        route.heads == Heads::None || !self.degrees[number].contains(&0);
                    return is_unclear.then(|| ambiguous(grid, line, message, help));
                }
                let is_state =
                    states.of_node[number].iter().all(|&s| s < self.box_count || is_known[s]);
                let is_weak = || {
                    is_astray[number]
                        || (is_guide && self.may_be_no_state(number, line))
                        || (is_repeated && grid.text(line).contains(' '))
                        || self.is_no_name(node)
                        || self.box_count > 0
                            && node.lines.iter().any(|&line| self.distances.lies_along_line(line))
                };
                let is_unclear = (route.heads == Heads::None && !route.is_headless_branch())
                    || (is_two_way && interrupted.contains(&first))
                    || (!is_state && is_weak());
                let message = "it is not clear that this text is one node";
                let help = "draw a box round each node, and end each line with an arrowhead";
                is_unclear.then(|| ambiguous(grid, line, message, help))
            };
            let spot = objection(route.from).or_else(|| objection(route.to));
            if let Some(spot) = spot.or_else(|| self.may_be_note(route, states)) {
                route.is_sure = false;
                findings.doubt(spot);
            }
        }
    }

    /// Whether a name that the document lacks stands where no state need stand: at the tail of an
    /// arrow that nothing leads to, or as a phrase at the end of one among boxes.
    fn may_be_no_state(&self, number: usize, line: Strip) -> bool {
        let (text, [leaving, entering]) = (self.distances.grid.text(line), self.degrees[number]);
        let is_phrase = !names::is_identifier(text) || text::is_in_parentheses(text);
        let is_start = Words::Start.has(&text.trim_matches(['(', ')', '[', ']']).to_lowercase());
        match self.box_count {
            _ if is_start => false,
            0 => entering == 0 && (is_phrase || is_wildcard(text)),
            _ => entering == 0 || leaving == 0 && is_phrase,
        }
    }

    fn node(&self, link: Link) -> Option<&BareNode> {
        self.nodes.get(link.node()?.checked_sub(self.box_count)?)
    }

    /// The text at an end, if it is no marker, no known state, and no other line meets it.
    fn loose_text(&self, link: Link) -> Option<Strip> {
        let line = self.node(link).filter(|node| !node.is_marker)?.lines[0];
        let is_known = names::is_known(self.distances.grid.text(line), self.vocabulary);
        (self.degrees[link.node()?].iter().sum::<usize>() == 1 && !is_known).then_some(line)
    }

    /// Whether the route is one straight line, and in which direction.
    fn runs(&self, route: &Route) -> Option<Dir> {
        let Distances { wires, stretches, .. } = self.distances;
        let [from, to] = [route.path[0], route.last()].map(|end| stretches.tip(end));
        let is_level = wires[from.stroke].at.row == wires[to.stroke].at.row;
        (route.path.len() == 1 && is_level && from.arm == to.arm.back()).then_some(to.arm)
    }

    fn note(&self, route: &Route) -> Option<Strip> {
        let Distances { grid, stretches, interrupted, .. } = self.distances;
        if route.to == Link::Nowhere {
            return self
                .loose_text(route.from)
                .filter(|_| !stretches.tip(route.last()).arm.is_vertical());
        }
        // Under a known state, `↓ (2 seconds)` only remarks on it.
        let remark =
            self.loose_text(route.to).filter(|&line| text::is_in_parentheses(grid.text(line)));
        let leaves_state = self
            .node(route.from)
            .is_some_and(|node| self.vocabulary.has_state(grid.text(node.lines[0])));
        if remark.is_some() && leaves_state && route.path.len() == 1 {
            return remark;
        }
        let line = match (self.runs(route)?, route.heads) {
            (Dir::Left, _) => self.loose_text(route.from)?,
            (Dir::Right, Heads::None) => self.loose_text(route.to)?,
            _ => return None,
        };
        let is_note = text::is_prose(grid.text(line)) && !is_wildcard(grid.text(line));
        (is_note && !interrupted.contains(&route.path[0].stretch)).then_some(line)
    }

    fn may_be_note(&self, route: &Route, states: &States) -> Option<Diagnostic> {
        let Distances { grid, stretches, .. } = self.distances;
        let line = self.loose_text(route.from)?;
        let is_remark =
            grid.text(line).contains(' ') || !grid.text(line).starts_with(char::is_uppercase);
        let is_repeat = states.of_node[route.from.node()?].iter().all(|&s| states.all[s].0 != line);
        // The twig of a tree, `├── text`, would otherwise pass for a line that merges.
        let [start, joint] = [route.path[0], route.path[0].other()].map(|end| stretches.tip(end));
        let is_twig = [start.arm, joint.arm] == [Dir::Right; 2]
            && joint.is_junction
            && !joint.is_pointed_at
            && !"^vV".contains(grid.char(self.distances.wires[joint.stroke].at));
        let runs_left = start.arm == Dir::Right && joint.arm == Dir::Left && self.is_level(route);
        let help = "draw a box round a node, or begin a note with a lone `←`";
        (is_twig || runs_left && is_remark && !is_repeat)
            .then(|| ambiguous(grid, line, "this text could be a node or a margin note", help))
    }

    fn is_level(&self, route: &Route) -> bool {
        let Distances { wires, stretches, .. } = self.distances;
        let [one, two] = stretches.all[route.path[0].stretch].tips;
        wires[one.stroke].at.row == wires[two.stroke].at.row
    }

    /// Whether the text has an arrow outside brackets, is cut off inside them, or is only signs.
    fn is_no_name(&self, node: &BareNode) -> bool {
        let grid = self.distances.grid;
        let is_arrow =
            |word: &str| ["->", "<-", "=>"].contains(&word) || word.chars().all(is_arrow);
        let has_arrow = |line: &Strip| {
            let before_brackets = grid.text(*line).split(['(', '[']).next().unwrap_or("");
            before_brackets.split_whitespace().any(is_arrow)
        };
        let first = node.lines[0];
        node.lines.iter().any(has_arrow)
            || !text::is_balanced(&text::join(grid, &node.lines))
            || !first.cells().any(|at| grid.is_letter(at))
                && first.cells().any(|at| Glyph::of(grid.char(at)).is_some())
    }

    /// For each node, whether it is text that no arrows tie to the main drawing, as in a legend.
    /// In a figure without boxes, a second part is believed if it is made of names and not of prose.
    fn unconnected(&self, states: &States, routes: &[Route]) -> Vec<bool> {
        let mut parts = UnionFind::<usize>::new(states.all.len());
        let of = |link: Link| link.node().map_or(&[][..], |node| &states.of_node[node]);
        for route in routes {
            let ends: Vec<usize> = of(route.from).iter().chain(of(route.to)).copied().collect();
            ends.windows(2).for_each(|pair| _ = parts.union(pair[0], pair[1]));
        }
        let mut main: FxHashSet<usize> =
            (0..self.box_count).map(|state| parts.find(state)).collect();
        if main.is_empty() {
            main.extend(
                routes
                    .iter()
                    .flat_map(|r| of(r.from).iter().chain(of(r.to)))
                    .take(1)
                    .map(|&s| parts.find(s)),
            );
        }
        let wires = self.distances.wires;
        let is_list = wires.ids().iter().all(|&id| !wires[id].arms().any(Dir::is_vertical));
        let is_astray = |&state: &usize| {
            let name = &states.all[state].1.label;
            let is_name =
                !text::is_prose(name) && !name.contains(['\n', ':', '=']) || is_wildcard(name);
            !main.contains(&parts.find(state)) && (self.box_count > 0 || !(is_list || is_name))
        };
        states.of_node.iter().map(|states| states.iter().any(is_astray)).collect()
    }
}

/// Whether the text may stand for several states, as `(any open state)` does.
fn is_wildcard(text: &str) -> bool {
    text.starts_with('*') || Words::Any.find(text).is_some_and(|word| word.start < 8)
}
