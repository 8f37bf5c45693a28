//! From the routes that a drawing should have to the arrows that must change.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::goal::{Goal, Step};
use super::losses;
use super::routes::{Point, Route, Routes};
use crate::base::{Diagnostic, Mark};
use crate::meaning::Role;
use crate::models::drawing::{Arrow, Heads, Kind, Node, NodeId};
use crate::models::pairing::Matching;
use crate::models::patch::Patch;

/// How much a plan spells out. Authors leave much unsaid, so the lightest that agrees is taken.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// A drawing that marks no start gains a marker.
    start: bool,
    /// A drawing that marks no end gains a marker.
    end: bool,
    /// Quotes and spelling count, and a state under another name is renamed.
    pub(super) exact: bool,
}

impl Effort {
    /// Lightest first.
    pub const ALL: [Self; 6] = [
        Self { start: false, end: false, exact: false },
        Self { start: true, end: false, exact: false },
        Self { start: false, end: true, exact: false },
        Self { start: true, end: true, exact: false },
        Self { start: false, end: false, exact: true },
        Self { start: true, end: true, exact: true },
    ];
}

pub fn patch(
    routes: &Routes,
    goal: &Goal,
    effort: Effort,
) -> Result<(Patch, Vec<Mark>), Diagnostic> {
    let wanted = goal.steps.iter().flat_map(|(from, steps)| {
        steps.iter().map(move |step| (*from, step.keys.clone(), step.to))
    });
    let mut plan = Plan {
        routes,
        goal,
        effort,
        wanted: wanted.collect(),
        kept: FxHashSet::default(),
        carried: FxHashSet::default(),
        nodes: goal.boxes.clone(),
        markers: [Point::Start, Point::End].map(|point| marker(routes, point)),
    };
    let holding = plan.keep();
    let mut new = Vec::new();
    for (from, steps) in &goal.steps {
        new.extend(plan.supply(*from, steps, &holding)?);
    }
    let corrected = plan.correct(&mut new);
    let patch = plan.finish(&corrected, new);
    let losses = losses::of(routes, &patch, &plan.carried);
    Ok((patch, losses))
}

/// A route, by its ends and the keys of its events.
type Way = (Point, Vec<String>, Point);

fn way(route: &Route) -> Way {
    (route.from, route.keys(), route.to)
}

/// An arrow that the drawing lacks.
struct New {
    keys: Vec<String>,
    arrow: Arrow,
}

/// The arrow to correct on a route that does not hold: the first that fails, or a later one that has
/// the last event.
struct Failing<'a> {
    arrow: usize,
    route: &'a Route,
    /// The keys of the route's events as far as this arrow.
    keys: Vec<String>,
}

struct Plan<'a> {
    routes: &'a Routes<'a>,
    goal: &'a Goal,
    effort: Effort,
    wanted: FxHashSet<Way>,
    /// The arrows of the figure that stay as they are.
    kept: FxHashSet<usize>,
    /// Arrows of the drawing whose whole label lives on in a new arrow.
    carried: FxHashSet<usize>,
    /// The goal's new boxes, and then any new markers.
    nodes: Vec<Node>,
    /// The nodes that mark the start and the end.
    markers: [Option<NodeId>; 2],
}

impl<'a> Plan<'a> {
    /// Keeps the arrows of the routes that hold, and gives those routes.
    fn keep(&mut self) -> FxHashMap<Way, &'a Route> {
        let (right, wrong): (Vec<_>, Vec<_>) =
            self.routes.all().partition(|route| self.wanted.contains(&way(route)));
        let used: FxHashSet<_> = right.iter().flat_map(|route| &route.arrows).collect();
        let staying: FxHashSet<_> = self.goal.steps.iter().map(|(point, _)| point).collect();
        // A wrong route may have no arrow to itself, as with `a | b` where only `a` holds. Then one
        // is cut, and the right routes along it are drawn again.
        let shared = wrong.iter().filter(|route| {
            staying.contains(&route.from) && route.arrows.iter().all(|arrow| used.contains(arrow))
        });
        let cut = shared.filter_map(|route| {
            let list = route.events.iter().find(|event| event.is_listed);
            list.map(|event| event.arrow).or(route.arrows.first().copied())
        });
        let cut: FxHashSet<_> = cut.collect();
        let holding = right.into_iter().filter(|it| !it.arrows.iter().any(|it| cut.contains(it)));
        // Of two routes alike, one that is drawn counts before one that goes without saying.
        let mut holding = Vec::from_iter(holding);
        holding.sort_by_key(|route| !route.arrows.is_empty());
        self.kept.extend(holding.iter().flat_map(|route| &route.arrows));
        holding.into_iter().map(|route| (way(route), route)).collect()
    }

    /// The arrows that `from` lacks.
    fn supply(
        &mut self,
        from: Point,
        steps: &[Step],
        holding: &FxHashMap<Way, &Route>,
    ) -> Result<Vec<New>, Diagnostic> {
        let is_end = |step: &Step| step.to == Point::End && step.keys.is_empty();
        let is_sink = steps.iter().all(is_end);
        let is_lacking = |step: &&Step| {
            let held = holding.get(&(from, step.keys.clone(), step.to));
            match (from, held) {
                (_, Some(route)) if !route.arrows.is_empty() => false,
                (Point::Start, _) if self.markers[0].is_none() => self.effort.start,
                (Point::Box(_), None) if is_sink => self.markers[1].is_some() && !step.is_unsaid,
                (Point::Box(node), _) if is_end(step) => {
                    let figure = self.routes.figure;
                    let is_marked = self.routes.is_point(node) && figure.nodes[node].terminal;
                    !is_sink && !is_marked && (self.markers[1].is_some() || self.effort.end)
                }
                (_, held) => held.is_none(),
            }
        };
        let mut seen = FxHashSet::default();
        let lacking = steps.iter().filter(is_lacking).filter(|it| seen.insert((&it.keys, it.to)));
        let mut lacking = Vec::from_iter(lacking);
        if lacking.is_empty() {
            return Ok(Vec::new());
        }
        let (source, span) = (self.node(from), self.routes.span());
        let mut new = Vec::new();
        while let Some(junction) = self.junction(from, &mut lacking)? {
            new.push(New { keys: Vec::new(), arrow: Arrow::new(source, junction, "", span) });
        }
        let mut lists = FxHashSet::default();
        for step in &lacking {
            let is_alike = |other: &&&Step| (other.to, &other.list) == (step.to, &step.list);
            let label = match &step.list {
                Some((whole, count)) if lacking.iter().filter(is_alike).count() == *count => {
                    lists.insert((step.to, whole)).then(|| whole.clone())
                }
                _ => Some(self.own_label(from, step).unwrap_or_else(|| step.label.clone())),
            };
            if let Some(label) = label {
                let arrow = Arrow::new(source, self.node(step.to), label, span);
                new.push(New { keys: step.keys.clone(), arrow });
            }
        }
        Ok(new)
    }

    /// The label of a route that was right, but ran along an arrow that had to be cut.
    fn own_label(&mut self, from: Point, step: &Step) -> Option<String> {
        let figure = self.routes.figure;
        let mut routes = self.routes.from(from).iter();
        let route = routes.find(|route| route.to == step.to && route.keys() == step.keys)?;
        let labelled = route.arrows.iter().filter(|&&arrow| !figure.written(arrow).is_empty());
        let (&[&arrow], false) = (&Vec::from_iter(labelled)[..], is_listed(route)) else {
            return None;
        };
        self.carried.insert(self.routes.drawn[arrow].0);
        Some(figure.written(arrow).to_owned())
    }

    /// A decision or a junction that already leads where `from` should. One arrow to it then
    /// stands for several of the `lacking` steps, or saves a decision that would be lost.
    fn junction(
        &mut self,
        from: Point,
        lacking: &mut Vec<&Step>,
    ) -> Result<Option<NodeId>, Diagnostic> {
        let figure = self.routes.figure;
        let is_junction = |&node: &NodeId| {
            let drawn = &figure.nodes[node];
            matches!(drawn.kind, Kind::Box | Kind::Decision | Kind::Choice)
                && drawn.linked
                && drawn.role != Role::Terminus
                && !self.routes.is_point(node)
                && !(self.routes.view.merge && figure.twin_name(node).is_some())
        };
        for node in figure.drawing.ids().filter(is_junction) {
            let (alive, dead): (Vec<_>, Vec<_>) = (self.routes.follow(Point::Box(node))?)
                .into_iter()
                .partition(|route| route.arrows.iter().all(|arrow| self.kept.contains(arrow)));
            let is_saved = figure.name(node).is_some() && {
                let mut kept = self.kept.iter();
                !kept.any(|&arrow| figure.arrow(arrow).to == node)
            };
            let onward = if alive.is_empty() { dead } else { alive };
            let covers =
                |step: &Step| onward.iter().any(|it| it.to == step.to && it.keys() == step.keys);
            let gain = lacking.iter().filter(|step| covers(step)).count();
            let holds = onward.iter().all(|it| self.wanted.contains(&(from, it.keys(), it.to)));
            if holds && gain > usize::from(!is_saved) {
                lacking.retain(|step| !covers(step));
                self.kept.extend(onward.iter().flat_map(|route| &route.arrows));
                return Ok(Some(node));
            }
        }
        Ok(None)
    }

    /// The node of a point. A marker is made if the drawing has none.
    fn node(&mut self, point: Point) -> NodeId {
        let (at, id, kind) = match point {
            Point::Box(node) => return node,
            Point::Start => (0, "[*]start", Kind::Start),
            Point::End => (1, "[*]end", Kind::End),
        };
        *self.markers[at].get_or_insert_with(|| {
            self.nodes.push(Node::new(id, kind, "", self.routes.span()));
            NodeId::new(self.routes.figure.drawing.nodes.len() + self.nodes.len() - 1)
        })
    }

    /// Each failing arrow that only one point leads to, so that changing it changes no other.
    fn failing(&self) -> Vec<Failing<'a>> {
        let mut sources: FxHashMap<usize, FxHashSet<Point>> = FxHashMap::default();
        for route in self.routes.all() {
            route
                .arrows
                .iter()
                .for_each(|&it| _ = sources.entry(it).or_default().insert(route.from));
        }
        let mut seen = FxHashSet::default();
        let failing = self.routes.all().filter_map(|route| {
            let at = route.arrows.iter().position(|arrow| !self.kept.contains(arrow))?;
            let is_last_event =
                |it: &usize| route.events.last().is_some_and(|last| last.arrow == *it);
            let at = route.arrows.iter().position(is_last_event).map_or(at, |last| last.max(at));
            let (arrow, so_far) = (route.arrows[at], &route.arrows[..=at]);
            let events = route.events.iter().filter(|event| so_far.contains(&event.arrow));
            let keys = events.map(|event| event.key.clone()).collect();
            (sources[&arrow].len() == 1 && !self.kept.contains(&arrow) && seen.insert(arrow))
                .then_some(Failing { arrow, route, keys })
        });
        failing.collect()
    }

    /// Takes out of `new` the arrows that are a failing one with one thing put right, so that they
    /// keep its place, its wording and its guard.
    fn correct(&mut self, new: &mut Vec<New>) -> BTreeMap<usize, Arrow> {
        let (figure, failing) = (self.routes.figure, self.failing());
        let [start, end] = self.markers;
        let node = |point| match point {
            Point::Box(node) => Some(node),
            Point::Start => start,
            Point::End => end,
        };
        // Each side's source, keys and target, where that part may be relied on.
        let parts = |side: usize, at: usize| match side {
            0 => {
                let Failing { route, keys, .. } = &failing[at];
                let to = node(route.to).filter(|_| route.arrows.len() == 1);
                (node(route.from), (!is_listed(route)).then_some(keys), to)
            }
            _ => (Some(new[at].arrow.from), Some(&new[at].keys), Some(new[at].arrow.to)),
        };
        let events = |side, at| parts(side, at).1.filter(|keys| !keys.is_empty());
        let mut matching = Matching::new([failing.len(), new.len()]);
        matching.by_key(|side, at| Some((parts(side, at).0?, events(side, at)?)));
        matching.by_key(|side, at| Some((events(side, at)?, parts(side, at).2?)));
        matching.by_key(|side, at| Some((parts(side, at).0?, parts(side, at).2?)));
        // An arrow with no event stays only for a step that is put in before its old target.
        let leads_to: FxHashSet<_> = new.iter().map(|it| (it.arrow.from, it.arrow.to)).collect();
        matching.by_score(|old, at| {
            let Failing { arrow, route, keys } = &failing[old];
            let (drawn, New { keys: new_keys, arrow: lacking }) = (figure.arrow(*arrow), &new[at]);
            let is_before = leads_to.contains(&(lacking.to, drawn.to));
            let is_free =
                drawn.label.is_none() && lacking.label.is_empty() || figure.is_answer(drawn);
            let fits =
                node(route.from) == Some(lacking.from) && keys.is_empty() && new_keys.is_empty();
            (fits && (is_before || is_free)).then_some(f64::from(is_before))
        });
        matching.by_key(|side, at| {
            let is_bare = match side {
                0 => figure.written(failing[at].arrow).is_empty(),
                _ => new[at].arrow.label.is_empty(),
            };
            parts(side, at).2.filter(|_| is_bare)
        });

        let mut corrected = BTreeMap::new();
        let all = std::mem::take(new).into_iter().enumerate();
        for (at, lacking) in all {
            let Some(old) = matching.partner(1, at).map(|old| &failing[old]) else {
                new.push(lacking);
                continue;
            };
            let (drawn, mut arrow) = (figure.arrow(old.arrow), lacking.arrow);
            if node(old.route.from) == Some(arrow.from) {
                arrow.from = drawn.from;
                self.kept.extend(old.route.arrows.iter().take_while(|&&it| it != old.arrow));
            }
            let written = figure.written(old.arrow);
            if old.keys == lacking.keys && !is_listed(old.route) && !written.is_empty() {
                arrow.label = written.into();
            }
            corrected.insert(old.arrow, Arrow { span: drawn.span, ..arrow });
        }
        corrected
    }

    fn finish(&self, corrected: &BTreeMap<usize, Arrow>, new: Vec<New>) -> Patch {
        let (figure, drawing) = (self.routes.figure, self.routes.figure.drawing);
        let staying: FxHashSet<_> = self.goal.steps.iter().map(|(point, _)| *point).collect();
        let is_gone = |node| self.routes.is_point(node) && !staying.contains(&Point::Box(node));
        let mut failed: FxHashSet<_> = self.routes.all().flat_map(|route| &route.arrows).collect();
        // A composite state keeps its own start, whatever leads to it.
        let opens =
            |node: NodeId| figure.nodes[node].kind == Kind::Start && figure.parent(node).is_some();
        failed.retain(|&&arrow| !self.kept.contains(&arrow) && !opens(figure.arrow(arrow).from));

        let mut patch = Patch { added_nodes: self.nodes.clone(), ..Patch::default() };
        patch.added.extend(new.into_iter().map(|new| new.arrow));
        let ways = Vec::from_iter(self.routes.drawn.iter().map(|&(index, _)| index).enumerate());
        for ways in ways.chunk_by(|a, b| a.1 == b.1) {
            let old = &drawing.arrows[ways[0].1];
            let is_failed =
                |way: &usize| failed.contains(way) || is_gone(old.from) || is_gone(old.to);
            if ways.iter().any(|(way, _)| is_failed(way)) {
                // Of a link with two heads, the way that still holds becomes an arrow of its own.
                let mut left = ways.iter().filter_map(|(way, _)| {
                    let drawn = figure.arrow(*way);
                    let same =
                        Arrow { from: drawn.from, to: drawn.to, heads: Heads::One, ..old.clone() };
                    corrected.get(way).cloned().or((!is_failed(way)).then_some(same))
                });
                patch.changed.insert(ways[0].1, left.next());
                patch.added.extend(left);
            }
        }
        self.rename(&mut patch);

        let touched: FxHashSet<_> = patch.arrows(drawing).flat_map(|it| [it.from, it.to]).collect();
        let was_touched: FxHashSet<_> =
            drawing.arrows.iter().flat_map(|it| [it.from, it.to]).collect();
        let is_removed = |&node: &NodeId| {
            let is_left = was_touched.contains(&node) && !staying.contains(&Point::Box(node));
            let is_group = matches!(figure.nodes[node].kind, Kind::Composite | Kind::Subgraph);
            let is_renamed = self.goal.renamed.contains_key(&node);
            !touched.contains(&node) && (is_left && !is_group || is_gone(node) || is_renamed)
        };
        patch.removed_nodes = drawing.ids().filter(is_removed).collect();
        patch
    }

    fn rename(&self, patch: &mut Patch) {
        let drawing = self.routes.figure.drawing;
        let renamed = |arrow: &Arrow| {
            let [from, to] =
                [arrow.from, arrow.to].map(|it| *self.goal.renamed.get(&it).unwrap_or(&it));
            Arrow { from, to, ..arrow.clone() }
        };
        for index in 0..drawing.arrows.len() {
            let old = patch.arrow(drawing, index);
            let new = old.map(renamed);
            if new.as_ref() != old {
                patch.changed.insert(index, new);
            }
        }
        patch.added = patch.added.iter().map(renamed).collect();
    }
}

fn is_listed(route: &Route) -> bool {
    route.events.iter().any(|event| event.is_listed)
}

/// The marker, or the box called `Start` or `End`, that the drawing has for the start or the end.
fn marker(routes: &Routes, point: Point) -> Option<NodeId> {
    let figure = routes.figure;
    let nodes = routes.all().filter_map(|route| match point {
        Point::Start if route.from == point => Some(figure.arrow(*route.arrows.first()?).from),
        Point::End if route.to == point => Some(figure.arrow(*route.arrows.last()?).to),
        _ => None,
    });
    let is_marker = |&node: &NodeId| {
        let is_inner =
            figure.parent(node).is_some_and(|it| figure.nodes[it].kind != Kind::Subgraph);
        let node = &figure.nodes[node];
        !is_inner && (matches!(node.kind, Kind::Start | Kind::End) || node.role == Role::Terminus)
    };
    nodes.into_iter().find(is_marker)
}
