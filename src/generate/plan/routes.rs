//! The ways through a drawing from each box that counts to the next, with the arrows along them.
//!
//! With a decision `Q` that nothing compares, `Test --> Q` and `Q -->|yes| Ship` are the one route
//! from `Test` to `Ship`. An arrow with a list of events, such as `stop | abort`, is on one route
//! for each.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{Diagnostic, Limit, Limits, Span};
use crate::comparison::Clauses;
use crate::generate::fold::{label_for, label_of};
use crate::meaning::{Figure, Flow, Form, Label, Symbol, View};
use crate::models::drawing::{Heads, NodeId};
use crate::models::grammar::{Expr, ExprKind};
use crate::models::key;

/// A drawing, and the way in which it was read when it was compared.
#[derive(Clone, Copy)]
pub struct Drawn<'a> {
    pub figure: &'a Figure<'a>,
    pub view: &'a View,
    /// The guards and actions, by the indexes of their arrows.
    pub clauses: &'a BTreeMap<usize, Clauses>,
}

/// Where a route begins or ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Point {
    Start,
    Box(NodeId),
    End,
}

#[derive(Debug, Clone)]
pub struct Route {
    pub from: Point,
    pub to: Point,
    /// Indexes of the figure's arrows. A start or an end that goes without saying has none.
    pub arrows: Vec<usize>,
    pub events: Vec<Event>,
}

/// A label that counts, or one of the events that it lists.
#[derive(Debug, Clone)]
pub struct Event {
    pub arrow: usize,
    pub text: String,
    pub key: String,
    pub is_listed: bool,
}

pub struct Routes<'a> {
    pub figure: &'a Figure<'a>,
    pub view: &'a View,
    /// The start, and then the boxes that count.
    pub points: Vec<Point>,
    /// For each arrow of the figure that was drawn and not borrowed from a twin: its index in the
    /// drawing, and whether it is the way back along a link with two heads.
    pub drawn: Vec<(usize, bool)>,
    pub exact: bool,
    clauses: &'a BTreeMap<usize, Clauses>,
    leaving: FxHashMap<Point, Vec<Route>>,
    is_point: Vec<bool>,
    flow: Flow,
    /// For each place of the flow, the places that follow it and the arrows to them.
    next: Vec<Vec<(u32, Option<u32>)>>,
    limits: &'a Limits,
}

impl<'a> Routes<'a> {
    /// `counts` says which boxes are points. With `exact`, quotes and spelling tell events apart.
    pub fn new(
        Drawn { figure, view, clauses }: Drawn<'a>,
        counts: impl Fn(NodeId) -> bool,
        exact: bool,
        limits: &'a Limits,
    ) -> Result<Self, Diagnostic> {
        let flow = Flow::new(figure, view.merge)?;
        let mut next = vec![Vec::new(); flow.zones.len()];
        flow.links.iter().for_each(|link| next[link.from as usize].push((link.to, link.arrow)));
        for sync in &flow.syncs {
            for &from in &sync.needs {
                next[from as usize].extend(sync.puts.iter().map(|&to| (to, None)));
            }
        }
        let mut names = FxHashSet::default();
        let mut is_first = |node| !view.merge || names.insert(figure.name(node).map(|it| &it.key));
        let is_point = Vec::from_iter(figure.ids().map(|node| counts(node) && is_first(node)));
        let boxes = figure.ids().filter(|&node| is_point[node]).map(Point::Box);
        let points = Vec::from_iter([Point::Start].into_iter().chain(boxes));
        let drawn = figure.drawing.arrows.iter().enumerate().flat_map(|(index, arrow)| {
            [(index, false)]
                .into_iter()
                .chain((arrow.heads == Heads::Both).then_some((index, true)))
        });
        let drawn = drawn.enumerate().filter(|(at, _)| figure.omitted.get(*at) != Some(&true));
        let (drawn, leaving) = (drawn.map(|(_, way)| way).collect(), FxHashMap::default());
        let mut routes = Self {
            figure,
            view,
            points,
            drawn,
            exact,
            clauses,
            leaving,
            is_point,
            flow,
            next,
            limits,
        };
        let mut count = 0;
        for from in routes.points.clone() {
            let found = routes.follow(from)?;
            count += found.len();
            limits.check(Limit::Arrows, count, routes.span())?;
            routes.leaving.insert(from, found);
        }
        Ok(routes)
    }

    pub fn from(&self, point: Point) -> &[Route] {
        self.leaving.get(&point).map_or(&[], Vec::as_slice)
    }

    pub fn all(&self) -> impl Iterator<Item = &Route> + Clone {
        self.points.iter().flat_map(|&point| self.from(point))
    }

    pub fn is_point(&self, node: NodeId) -> bool {
        self.is_point.get(node.index()) == Some(&true)
    }

    /// A place to point at, for what concerns the whole drawing.
    pub fn span(&self) -> Span {
        self.figure.drawing.nodes.first().map(|node| node.span).unwrap_or_default()
    }

    /// The routes that leave any node, whether or not it is a point, in the order of their arrows.
    pub fn follow(&self, from: Point) -> Result<Vec<Route>, Diagnostic> {
        let empty = Route { from, to: Point::End, arrows: Vec::new(), events: Vec::new() };
        // The flag says that the route has only just left its place.
        let mut pending = match from {
            Point::Box(node) => vec![(node.0, empty, true)],
            _ => self.flow.starts.iter().map(|&start| (start, empty.clone(), false)).collect(),
        };
        let (mut found, mut seen, mut work) = (Vec::new(), FxHashSet::default(), 0);
        while let Some((place, route, is_first)) = pending.pop() {
            work += 1 + route.arrows.len();
            self.limits.check(Limit::Arrows, work, self.span())?;
            if !is_first && self.is_point(NodeId(place)) {
                found.push(Route { to: Point::Box(NodeId(place)), ..route });
                continue;
            }
            // Every arrow into a junction is followed once, and a loop of junctions ends.
            let taken =
                (route.events.first().map(|it| it.key.clone()), route.arrows.last().copied());
            if !seen.insert((place, taken)) {
                continue;
            }
            for &(to, arrow) in &self.next[place as usize] {
                let longer = self.along(&route, arrow.map(|arrow| arrow as usize));
                pending.extend(longer.into_iter().rev().map(|route| (to, route, false)));
            }
            found.extend(self.flow.ends[place as usize].then_some(route));
        }
        found.sort_by_key(|route| route.arrows.first().copied().unwrap_or(usize::MAX));
        Ok(found)
    }

    /// `route` with one more arrow, once for each event on that.
    fn along(&self, route: &Route, arrow: Option<usize>) -> Vec<Route> {
        let mut route = route.clone();
        let Some(arrow) = arrow else { return vec![route] };
        route.arrows.extend((arrow < self.drawn.len()).then_some(arrow));
        let Some(label) = self.counted(arrow) else { return vec![route] };
        let events = events(label.meaning());
        let with = |event: &Expr| {
            let is_listed = events.len() > 1;
            let text = is_listed.then(|| label_for(event)).flatten();
            let text = text.unwrap_or_else(|| label.text.to_string());
            let mut route = route.clone();
            route.events.push(Event { arrow, text, key: self.key(event), is_listed });
            route
        };
        events.iter().map(with).collect()
    }

    /// The guard and the action along some arrows. Either may be empty.
    pub fn clauses(&self, arrows: &[usize]) -> [String; 2] {
        let all = || arrows.iter().filter_map(|arrow| self.clauses.get(arrow));
        let guards = Vec::from_iter(all().flat_map(|it| &it.guards).map(|it| &**it));
        let actions = Vec::from_iter(all().map(|it| &*it.action).filter(|it| !it.is_empty()));
        [guards.join(" and "), actions.join(", ")]
    }

    /// An arrow's label, if it was compared.
    pub fn counted(&self, arrow: usize) -> Option<&'a Label> {
        self.view.label(self.figure, self.figure.arrow(arrow)).filter(|label| !label.is_hidden())
    }

    /// What two labels share if they say the same.
    pub fn key(&self, meaning: &Expr) -> String {
        match Symbol::of(meaning) {
            Some(symbol) if self.exact && matches!(symbol.form, Form::String { .. }) => {
                label_of(&symbol)
            }
            Some(symbol) => symbol.key,
            None => key(&label_for(meaning).unwrap_or_default()),
        }
    }
}

impl Route {
    pub fn keys(&self) -> Vec<String> {
        self.events.iter().map(|event| event.key.clone()).collect()
    }
}

/// The alternatives that a label lists, or else all of it.
pub fn events(meaning: &Expr) -> &[Expr] {
    match &meaning.kind {
        ExprKind::Choice(events) => events,
        _ => std::slice::from_ref(meaning),
    }
}
