//! Makes the drawing from the nodes and routes, after a last look at the nodes that have no box.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::Distances;
use super::boxes::Outline;
use super::ends::BareNode;
use super::glyph::{Glyph, is_arrow};
use super::grid::{Dir, Strip};
use super::routes::Route;
use super::text;
use super::wires::Link;
use crate::base::{Code, Diagnostic};
use crate::models::drawing::{Arrow, Direction, Drawing, Heads, Kind, Node, NodeId};

/// The boxes, then the bare nodes, as [`Link::Node`] numbers them.
pub struct Nodes {
    pub boxes: Vec<Outline>,
    pub bare: Vec<BareNode>,
}

impl Nodes {
    fn count(&self) -> usize {
        self.boxes.len() + self.bare.len()
    }

    fn bare(&self, link: Link) -> Option<&BareNode> {
        self.bare.get(link.node()?.checked_sub(self.boxes.len())?)
    }

    /// The text at an end, if it is neither a box nor a marker.
    fn words(&self, link: Link) -> Option<Strip> {
        self.bare(link).filter(|node| !node.is_marker).map(|node| node.lines[0])
    }

    /// Text is only weak evidence of a node. This drops the notes that merely point at the
    /// drawing, and refuses what could as well be a label or a note.
    pub fn check_bare(
        &self,
        distances: &Distances,
        routes: &mut Vec<Route>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let Distances { grid, wires, stretches, .. } = distances;
        let mut degrees = vec![[0, 0]; self.count()];
        let mut parts = UnionFind::<usize>::new(self.count());
        for route in routes.iter() {
            let ends = [route.from, route.to].map(Link::node);
            (0..2).for_each(|side| ends[side].into_iter().for_each(|n| degrees[n][side] += 1));
            if let [Some(from), Some(to)] = ends {
                parts.union(from, to);
            }
        }
        let is_leaf = |link: Link| link.node().is_some_and(|node| degrees[node] == [1, 0]);
        let is_pointer = |route: &Route| {
            route.to == Link::Nowhere
                && !stretches.tip(route.last()).arm.is_vertical()
                && is_leaf(route.from)
                && self.words(route.from).is_some()
        };
        if !routes.iter().all(is_pointer) {
            let notes = routes.extract_if(.., |route| is_pointer(route));
            warnings.extend(notes.filter_map(|r| Some(text::aside(grid, self.words(r.from)?))));
        }

        let unclear = |line: Strip, message: &str, help: &str| {
            Err(Diagnostic::error(Code::Ambiguous, message).at(grid.span(line), "").help(help))
        };
        let anchored: FxHashSet<usize> =
            (0..self.boxes.len()).map(|node| parts.find(node)).collect();
        let mut main = None;
        let is_list = self.boxes.is_empty()
            && wires.ids().iter().all(|&id| !wires[id].arms().any(Dir::is_vertical));
        let mut joined = FxHashSet::default();
        for route in routes.iter() {
            let first = stretches.all[route.path[0].stretch].tips;
            let is_two_way = first.iter().all(|tip| tip.is_pointed_at);
            let is_repeated = !joined.insert((route.from.node(), route.to.node()));
            for link in [route.from, route.to] {
                let (Some(node), Some(number)) = (self.bare(link), link.node()) else { continue };
                let line = node.lines[0];
                if node.is_marker {
                    if route.heads == Heads::None || !degrees[number].contains(&0) {
                        let help = "give a marker arrows that all leave it, or all end at it";
                        return unclear(line, "this marker is neither a start nor an end", help);
                    }
                    continue;
                }
                let part = parts.find(number);
                let is_unconnected = match anchored.is_empty() {
                    true => *main.get_or_insert(part) != part && !is_list,
                    false => !anchored.contains(&part),
                };
                let holds_arrow = node.lines.iter().any(|&line| {
                    let is_arrow =
                        |w: &str| ["->", "<-", "=>"].contains(&w) || w.chars().all(is_arrow);
                    grid.text(line).split_whitespace().any(is_arrow)
                });
                let is_split = is_two_way && distances.interrupted.contains(&route.path[0].stretch);
                let is_merged = is_repeated && grid.text(line).contains(' ');
                let lies_along_line = !self.boxes.is_empty()
                    && node.lines.iter().any(|&line| distances.lies_along_line(line));
                let is_wordless = !line.cells().any(|at| grid.is_letter(at))
                    && line.cells().any(|at| Glyph::of(grid.char(at)).is_some());
                let objections = [
                    is_wordless,
                    is_unconnected,
                    holds_arrow,
                    is_split,
                    is_merged,
                    lies_along_line,
                ];
                if (route.heads == Heads::None && !route.is_headless_branch())
                    || objections.contains(&true)
                {
                    let help = "draw a box round each node, and end each line with an arrowhead";
                    return unclear(line, "it is not clear that this text is one node", help);
                }
            }
            let is_remark = |line: &Strip| {
                let text = grid.text(*line);
                text.contains(' ') || !text.starts_with(char::is_uppercase)
            };
            let runs_left = first[route.path[0].side].arm == Dir::Right
                && first[1 - route.path[0].side].arm == Dir::Left
                && wires[first[0].stroke].at.row == wires[first[1].stroke].at.row;
            // The twig of a tree, `├── text`, would otherwise pass for a line that merges.
            let is_twig = first[route.path[0].side].arm == Dir::Right
                && first[1 - route.path[0].side].arm == Dir::Right
                && first[1 - route.path[0].side].is_junction
                && !first[1 - route.path[0].side].is_pointed_at;
            if let Some(line) = self.words(route.from)
                && (is_twig || runs_left && is_remark(&line))
                && is_leaf(route.from)
            {
                let help = "draw a box round a node, or begin a note with a lone `←`";
                return unclear(line, "this text could be a node or a margin note", help);
            }
        }
        Ok(())
    }

    /// `labels` holds the lines of text on each stretch.
    pub fn drawing(
        &self,
        distances: &Distances,
        routes: &[Route],
        labels: &[Vec<Strip>],
    ) -> Drawing {
        let Distances { grid, wires, stretches, .. } = distances;
        let boxes = self.boxes.iter().map(|outline| (outline.top(), outline.node(grid)));
        let mut found: Vec<_> = boxes.enumerate().map(|(n, node)| (node, Slot::Node(n))).collect();
        let mut seen = FxHashSet::default();
        let mut arrows = Vec::new();
        for route in routes {
            let last = route.last();
            let ends = [(route.from, route.path[0], Kind::Start), (route.to, last, Kind::End)];
            let slots = ends.map(|(link, end, kind)| {
                let bare = self.bare(link);
                let place = bare.map_or(wires[stretches.tip(end).stroke].at.into(), |n| n.lines[0]);
                let (slot, kind, lines) = match (link.node(), bare) {
                    (Some(node), None) => return Slot::Node(node),
                    (Some(node), Some(bare)) if !bare.is_marker => {
                        (Slot::Node(node), Kind::Box, &bare.lines[..])
                    }
                    _ => (if kind == Kind::Start { Slot::Start } else { Slot::End }, kind, &[][..]),
                };
                if seen.insert(slot) {
                    let node = Node::new("", kind, text::join(grid, lines), grid.span(place));
                    found.push(((place, node), slot));
                }
                slot
            });
            let lines: Vec<Strip> =
                route.path.iter().flat_map(|end| labels[end.stretch].iter().copied()).collect();
            let head = wires[stretches.all[last.stretch].shown_at].at;
            let span = grid.span(lines.first().copied().unwrap_or(head.into()));
            let label = (text::join(grid, &lines), text::lines_above_rule(grid, &lines));
            arrows.push((route.path.len() > 1, slots, label, route.heads, span));
        }
        // Shared lines say which nodes are joined, not how often, so they add no second copy.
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
                Slot::Node(_) => {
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
}

/// Left to right if that is how most arrows arrive, but for those that lead back.
fn direction(routes: &[Route], distances: &Distances) -> Direction {
    let onward = || routes.iter().filter(|route| route.from != route.to);
    let count = |dir| onward().filter(|r| distances.stretches.tip(r.last()).arm == dir).count();
    if count(Dir::Right) > 2 * count(Dir::Down) { Direction::Right } else { Direction::Down }
}

/// A node before the nodes are put in reading order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    Node(usize),
    Start,
    End,
}
