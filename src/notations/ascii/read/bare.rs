//! Takes a last look at the nodes that have no box, since text is only weak evidence of a node.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use super::blocks::Distances;
use super::findings::{Findings, ambiguous};
use super::glyph::{Glyph, is_arrow};
use super::grid::{Dir, Strip};
use super::names::{self, BareNode, States};
use super::routes::Route;
use super::stretches::StretchId;
use super::text;
use super::wires::Link;
use crate::base::Diagnostic;
use crate::models::Vocabulary;
use crate::models::drawing::{Heads, Node};
use crate::notations::Words;

pub struct BareText<'a> {
    pub distances: &'a Distances<'a>,
    pub boxed: &'a [(Strip, Node)],
    /// Whether the vocabulary has most of the boxes.
    pub knows_boxes: bool,
    /// How many texts stand by a line, or in one.
    pub labels: usize,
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

    /// The bare nodes that are no states but say what starts the machine, as `create()` does over
    /// the first box. Each comes with the line that leaves it, whose label it is.
    pub fn entries(&self, routes: &[Route]) -> Vec<(usize, StretchId)> {
        let grid = self.distances.grid;
        let are_capitals =
            self.boxed.iter().all(|(_, it)| it.label.starts_with(char::is_uppercase));
        // So they are in a state diagram, and in no flowchart.
        let are_labelled = self.labels + 1 >= routes.len();
        let entry = |route: &Route| {
            let line = self.loose_text(route.from).filter(|_| route.heads == Heads::One)?;
            let text = text::join(grid, &self.node(route.from)?.lines);
            let is_call =
                text.ends_with(')') && text.split(' ').next()?.find('(').is_some_and(|at| at > 0);
            let is_word =
                names::is_identifier(&text) && are_capitals && text.starts_with(char::is_lowercase);
            let is_event = is_call || is_word || self.vocabulary.has_event(&text);
            // Read alone, such text may be the first step of a flowchart.
            let is_sure = self.knows_boxes
                && self.vocabulary.has_state(&self.boxed.get(route.to.node()?)?.1.label)
                || is_call && self.runs(route) == Some(Dir::Left)
                || self.boxed.len() > 2 && are_labelled;
            (is_event
                && is_sure
                && route.to.node()? < self.boxed.len()
                && !is_wildcard(grid.text(line))
                && !self.mentions_state(&text))
            .then_some((route.from.node()? - self.boxed.len(), route.path[0].stretch))
        };
        routes.iter().filter_map(entry).collect()
    }

    fn mentions_state(&self, text: &str) -> bool {
        let mut words = text.split(|ch: char| !ch.is_alphanumeric() && ch != '_');
        words.any(|word| !word.is_empty() && self.vocabulary.has_state(word))
    }

    /// Whether the text at the end of a line says what comes of a state, and is none itself:
    /// `(the seller is paid)`, or a sentence after a box that nothing else leaves.
    fn is_consequence(&self, route: &Route) -> Option<bool> {
        self.loose_text(route.to)?;
        let text = text::join(self.distances.grid, &self.node(route.to)?.lines);
        let (source, is_set_off) = (route.from.node()?, text::is_in_parentheses(&text));
        let is_known = match self.node(route.from) {
            Some(node) => self.vocabulary.has_state(self.distances.grid.text(node.lines[0])),
            None => self.knows_boxes,
        };
        let is_sentence = text::is_prose(&text) && text.split_whitespace().count() > 2;
        let is_last = source < self.boxed.len() && self.degrees[source][0] == 1;
        Some(match route.heads {
            _ if route.path.len() > 1 || names::referred(&text).is_some() && is_set_off => false,
            Heads::None => is_set_off && text::is_prose(&text),
            _ => is_known && !self.mentions_state(&text) && (is_set_off || is_sentence && is_last),
        })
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
        let sample = if !self.boxed.is_empty() { &is_known[..self.boxed.len()] } else { &is_known };
        let is_guide = 2 * sample.iter().filter(|&&is| is).count() > sample.len();
        let is_weak = |(number, node): (usize, &BareNode)| {
            let is_state =
                states.of_node[number].iter().all(|&s| s < self.boxed.len() || is_known[s]);
            let lies_along_line =
                node.lines.iter().any(|&line| self.distances.lies_along_line(line));
            !is_state
                && (is_astray[number]
                    || (is_guide && self.may_be_no_state(number, node.lines[0]))
                    || (!self.boxed.is_empty() && lies_along_line)
                    || self.is_no_name(node))
        };
        let is_weak: Vec<bool> = (self.boxed.len()..).zip(self.nodes).map(is_weak).collect();
        // Two lines between the same texts may be meant for two names with one blank between them.
        let has_blank: Vec<bool> = self
            .nodes
            .iter()
            .map(|node| {
                grid.text(node.lines[0]).contains(' ')
                    && !self.vocabulary.contains(grid.text(node.lines[0]))
            })
            .collect();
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
                // In `--> success --> [SUCCESS]` the word is more likely a label than a second box.
                let is_echo = self.degrees[number] == [1, 1]
                    && route.to.node().is_some_and(|to| to < self.boxed.len())
                    && states.at(route.from) == states.at(route.to);
                let is_unclear = (route.heads == Heads::None && !route.is_headless_branch())
                    || is_echo
                    || (is_two_way && interrupted.contains(&first))
                    || is_weak[number - self.boxed.len()]
                    || (is_repeated && has_blank[number - self.boxed.len()]);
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
        let is_start = Words::Start.strip(text.trim_matches(['(', ')', '[', ']'])).is_some();
        match self.boxed.len() {
            _ if is_start && entering == 0 => false,
            0 => entering == 0 && (is_phrase || is_wildcard(text)),
            _ => entering == 0 || leaving == 0 && is_phrase,
        }
    }

    fn node(&self, link: Link) -> Option<&BareNode> {
        self.nodes.get(link.node()?.checked_sub(self.boxed.len())?)
    }

    /// The text at an end, if it is no marker, no known state, and no other line meets it.
    fn loose_text(&self, link: Link) -> Option<Strip> {
        let line = self.node(link).filter(|node| !node.is_marker)?.lines[0];
        let is_leaf = self.degrees[link.node()?].iter().sum::<usize>() == 1;
        (is_leaf && !names::is_known(self.distances.grid.text(line), self.vocabulary))
            .then_some(line)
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
        if self.is_consequence(route) == Some(true) {
            return self.loose_text(route.to);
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
        let of = |link: Link| states.at(link);
        for route in routes {
            let ends: Vec<usize> = of(route.from).iter().chain(of(route.to)).copied().collect();
            ends.windows(2).for_each(|pair| _ = parts.union(pair[0], pair[1]));
        }
        let mut main: FxHashSet<usize> =
            (0..self.boxed.len()).map(|state| parts.find(state)).collect();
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
            !main.contains(&parts.find(state)) && (!self.boxed.is_empty() || !(is_list || is_name))
        };
        states.of_node.iter().map(|states| states.iter().any(is_astray)).collect()
    }
}

/// Whether the text may stand for several states, as `(any open state)` does.
fn is_wildcard(text: &str) -> bool {
    text.starts_with('*') || Words::Any.find(text).is_some_and(|word| word.start < 8)
}
