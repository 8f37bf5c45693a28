//! From the routes that a drawing should have to the arrows that must change.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::goal::{Goal, Step};
use super::guards::Guards;
use super::losses;
use super::routes::{Point, Route, Routes};
use crate::base::{Diagnostic, Mark};
use crate::meaning::Role;
use crate::models::drawing::{Arrow, Heads, Kind, Node, NodeId};
use crate::models::key;
use crate::models::pairing::Matching;
use crate::models::parts::Parts;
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
    /// Where labels were too unlike to compare, new arrows get none. A few of the authority's could
    /// make them alike enough, and then each of the others would be a difference.
    pub(super) wordless: bool,
}

impl Effort {
    const LEAST: Self = Self { start: false, end: false, exact: false, wordless: false };

    /// Lightest first.
    pub const ALL: [Self; 7] = [
        Self::LEAST,
        Self { start: true, ..Self::LEAST },
        Self { end: true, ..Self::LEAST },
        Self { start: true, end: true, ..Self::LEAST },
        Self { exact: true, ..Self::LEAST },
        Self { start: true, end: true, exact: true, ..Self::LEAST },
        Self { wordless: true, ..Self::LEAST },
    ];
}

pub fn patch(
    routes: &Routes,
    goal: &Goal,
    guards: &Guards,
    effort: Effort,
) -> Result<(Patch, Vec<Mark>), Diagnostic> {
    let mut wanted = FxHashMap::<Way, Vec<&str>>::default();
    for (from, steps) in &goal.steps {
        for step in steps {
            wanted.entry((*from, step.keys.clone(), step.to)).or_default().push(&step.clauses[0]);
        }
    }
    let mut disputed = FxHashMap::<Way, Vec<String>>::default();
    for route in routes.all().filter(|_| guards.compared[0]) {
        let [guard, _] = routes.clauses(&route.arrows);
        disputed.entry(way(route)).or_default().push(guard);
    }
    disputed.retain(|way, own| {
        let own = Vec::from_iter(own.iter().map(String::as_str));
        wanted.get(way).is_some_and(|right| guards.clash(&own, right))
    });
    let mut plan = Plan {
        routes,
        goal,
        effort,
        wanted,
        guards,
        disputed,
        parts: BTreeMap::new(),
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
    let losses = losses::of(routes, &patch, &plan.carried, guards.compared);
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
    guard: String,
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
    /// The ways that the drawing should have, each with its guards.
    wanted: FxHashMap<Way, Vec<&'a str>>,
    guards: &'a Guards,
    /// The ways on which the guards clash, each with the drawing's own.
    disputed: FxHashMap<Way, Vec<String>>,
    parts: BTreeMap<String, [String; 3]>,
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
            self.routes.all().partition(|route| self.holds(route));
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

    fn holds(&self, route: &Route) -> bool {
        let ([guard, _], way) = (self.routes.clauses(&route.arrows), way(route));
        let is_right = |right: &Vec<&str>| right.iter().any(|it| self.guards.are_same(&guard, it));
        self.wanted.get(&way).is_some_and(|it| !self.disputed.contains_key(&way) || is_right(it))
    }

    /// A whole label, whose parts the patch remembers.
    fn label(&mut self, events: &str, [guard, action]: &[String; 2]) -> String {
        if guard.is_empty() && action.is_empty() {
            return events.to_owned();
        }
        let whole = Parts { events, guard, action }.to_string();
        self.parts.insert(whole.clone(), [events, guard, action].map(String::from));
        whole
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
            let way = (from, step.keys.clone(), step.to);
            let is_met =
                |own: &Vec<String>| own.iter().any(|it| self.guards.are_same(it, &step.clauses[0]));
            match (from, holding.get(&way).filter(|_| self.disputed.get(&way).is_none_or(is_met))) {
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
        let lacking = steps
            .iter()
            .filter(is_lacking)
            .filter(|it| seen.insert((&it.keys, it.to, &it.clauses[0])));
        let mut lacking = Vec::from_iter(lacking);
        if lacking.is_empty() {
            return Ok(Vec::new());
        }
        let (source, span) = (self.node(from), self.routes.span());
        let mut new = Vec::new();
        while let Some(junction) = self.junction(from, &mut lacking)? {
            let arrow = Arrow::new(source, junction, "", span);
            new.push(New { keys: Vec::new(), guard: String::new(), arrow });
        }
        let (mut lists, mut redrawn) = (FxHashSet::default(), FxHashSet::default());
        let own = Vec::from_iter(lacking.iter().map(|step| self.own_route(from, step)));
        for (step, route) in lacking.iter().zip(&own) {
            let is_alike = |other: &&&Step| {
                (other.to, &other.list, &other.clauses) == (step.to, &step.list, &step.clauses)
            };
            let label = match (route, &step.list) {
                (Some((_, arrow)), _) if !redrawn.insert((*arrow, step.to)) => continue,
                (Some((route, arrow)), _) => {
                    let beside =
                        own.iter().flatten().filter(|it| (it.1, it.0.to) == (*arrow, route.to));
                    self.own_label(*arrow, beside.map(|it| it.0))
                }
                (_, Some((whole, count))) if lacking.iter().filter(is_alike).count() == *count => {
                    if !lists.insert((step.to, whole, &step.clauses)) {
                        continue;
                    }
                    self.label(whole, &step.clauses)
                }
                _ => self.label(&step.label, &step.clauses),
            };
            let arrow = Arrow::new(source, self.node(step.to), label, span);
            new.push(New { keys: step.keys.clone(), guard: step.clauses[0].clone(), arrow });
        }
        Ok(new)
    }

    /// A route that was right, but ran along an arrow that had to be cut, and its one labelled arrow.
    fn own_route(&self, from: Point, step: &Step) -> Option<(&'a Route, usize)> {
        let is_it = |route: &&Route| route.to == step.to && route.keys() == step.keys;
        let is_undisputed = !self.disputed.contains_key(&(from, step.keys.clone(), step.to));
        let route = self.routes.from(from).iter().find(is_it).filter(|_| is_undisputed)?;
        let labelled =
            route.arrows.iter().filter(|&&it| !self.routes.figure.written(it).is_empty());
        let [&arrow] = Vec::from_iter(labelled)[..] else { return None };
        Some((route, arrow))
    }

    /// The label of such an arrow, or of a list of events as much as `routes` still need.
    fn own_label(&mut self, arrow: usize, routes: impl Iterator<Item = &'a Route>) -> String {
        let written = self.routes.figure.written(arrow);
        let listed = routes.flat_map(|route| &route.events).filter(|event| event.is_listed);
        let events = Vec::from_iter(listed.map(|event| &*event.text));
        let separator =
            [" | ", ", ", " or ", " / ", "/"].into_iter().find(|it| written.contains(it));
        let is_apart = self.routes.figure.drawing.clauses_of(self.routes.drawn[arrow].0).is_some();
        if events.is_empty() {
            self.carried.insert(self.routes.drawn[arrow].0);
        }
        match events.is_empty() {
            true if !is_apart => written.to_owned(),
            true => self.label(written, &self.routes.clauses(&[arrow])),
            false => {
                self.label(&events.join(separator.unwrap_or(", ")), &self.routes.clauses(&[arrow]))
            }
        }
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
            let holds = onward.iter().all(|it| self.wanted.contains_key(&(from, it.keys(), it.to)));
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
        let guard = |side: usize, at: usize| match side {
            0 => key(&self.routes.clauses(&failing[at].route.arrows)[0]),
            _ => key(&new[at].guard),
        };
        matching.by_key(|side, at| Some((parts(side, at).0?, events(side, at)?, guard(side, at))));
        matching
            .by_key(|side, at| Some((parts(side, at).0?, events(side, at)?, parts(side, at).2?)));
        matching.by_key(|side, at| Some((parts(side, at).0?, events(side, at)?)));
        matching.by_key(|side, at| Some((events(side, at)?, parts(side, at).2?)));
        matching.by_key(|side, at| Some((parts(side, at).0?, parts(side, at).2?)));
        // An arrow with no event stays only for a step that is put in before its old target.
        let leads_to: FxHashSet<_> = new.iter().map(|it| (it.arrow.from, it.arrow.to)).collect();
        matching.by_score(|old, at| {
            let Failing { arrow, route, keys } = &failing[old];
            let (drawn, New { keys: new_keys, arrow: lacking, .. }) =
                (figure.arrow(*arrow), &new[at]);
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
                let [guard, action] = self.routes.clauses(&[old.arrow]);
                let events = Parts::new(figure.label(drawn).map_or(written, |it| &it.text)).events;
                arrow.label = match self.guards.clash(&[&guard], &[&lacking.guard]) {
                    true => self.label(events, &[lacking.guard, action]).into(),
                    false => written.into(),
                };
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

        let mut patch = Patch {
            added_nodes: self.nodes.clone(),
            parts: self.parts.clone(),
            ..Patch::default()
        };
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
