//! The goal of a drawing whose authority has other states, or none: a grammar, for instance.
//!
//! The drawing and the authority's automaton are walked side by side from their starts, and each
//! box comes to stand for the state in which it is reached. A step that the drawing lacks waits
//! until the walk has run dry, so that it can lead to a box that is there already.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::goal::{Goal, Step};
use super::routes::{Drawn, Point, Route, Routes, events};
use crate::base::{Diagnostic, Limits};
use crate::generate::chart::Chart;
use crate::generate::fold::{self, label_for, label_of};
use crate::meaning::{Form, Level, Machine, Rules, Show, Symbol};
use crate::models::drawing::{Kind, Node, NodeId};
use crate::models::pairing::Matching;
use crate::models::{key, label};

/// If any box is a symbol, those are the boxes that count. Otherwise all the named states do.
pub fn routes<'a>(
    stale: Drawn<'a>,
    exact: bool,
    limits: &'a Limits,
) -> Result<Routes<'a>, Diagnostic> {
    let of_steps = stale.view.boxes.contains(&Show::Symbol);
    let counts = |node: NodeId| match of_steps {
        true => {
            stale.view.boxes[node] == Show::Symbol
                && stale.figure.name(node).is_some_and(|name| !name.is_hidden())
        }
        false => stale.figure.twin_name(node).is_some(),
    };
    Routes::new(stale, counts, exact, limits)
}

/// What the drawing says in one label, such as `operation+`, is one step of the automaton too.
pub fn of_rules(
    rules: &Rules,
    level: &Level,
    stale: &Routes,
    limits: &Limits,
) -> Result<Chart, Diagnostic> {
    let figure = stale.figure;
    let names = figure.ids().filter_map(|node| Some(figure.name(node)?.meaning()));
    let labels = figure.arrow_labels().flat_map(|(label, _)| events(label.meaning()));
    let compound = names.chain(labels).filter(|it| Symbol::of(it).is_none() && !it.is_empty());
    let compound = Vec::from_iter(compound.filter_map(|it| Some((label_for(it)?, it.clone()))));
    let mut rules = rules.clone();
    fold::fold(&mut rules, level, &compound);
    let machine = Machine::of_rules(&rules, level, limits, stale.span())?;
    let opened = machine.entries.iter().filter(|(rule, _)| rules.recursion.state[*rule]);
    let names = opened.map(|&(rule, _)| (rule, rules.rules[rule].name.clone()));
    let names = names.filter(|_| !has_steps(stale)).collect();
    Chart::whole(&machine, |symbol| spelled(symbol, stale), &names, limits, stale.span())
}

pub fn of_machine(machine: &Machine, stale: &Routes, limits: &Limits) -> Result<Chart, Diagnostic> {
    let label = |symbol: &Symbol| spelled(symbol, stale);
    Chart::whole(machine, label, &FxHashMap::default(), limits, stale.span())
}

/// Whether the boxes are symbols, and not states.
fn has_steps(stale: &Routes) -> bool {
    stale.view.boxes.contains(&Show::Symbol)
}

/// A string that is a word goes without its quotes, unless the drawing has quotes itself.
fn spelled(symbol: &Symbol, stale: &Routes) -> String {
    let is_word = symbol.spelling.starts_with(char::is_alphanumeric)
        && symbol.spelling.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    let has_quotes = || stale.figure.labels.iter().any(|label| label.text.starts_with('"'));
    let is_bare = symbol.form == Form::String { exact_case: false } && is_word && !stale.exact;
    if is_bare && !has_quotes() { symbol.spelling.clone() } else { label_of(symbol) }
}

pub fn goal(stale: &Routes, chart: Chart) -> Goal {
    let mut walk = Walk::new(stale, chart);
    walk.visit(Point::Start);
    loop {
        while let Some(point) = walk.queue.pop_front() {
            walk.follow(point);
        }
        let Some((at, need)) = walk.lacking.pop_front() else { break };
        walk.supply(at, &need);
    }
    walk.keep_unreached();
    walk.goal
}

/// A step of the automaton: its label, the key of that, and the state that it leads to.
#[derive(Clone)]
struct Move {
    text: String,
    key: String,
    to: usize,
}

/// Steps that one route should take, and the state after them, or `None` for the end.
struct Need {
    moves: Vec<Move>,
    to: Option<usize>,
}

struct Walk<'a> {
    stale: &'a Routes<'a>,
    has_steps: bool,
    chart: Chart,
    moves: Vec<Vec<Move>>,
    /// The state that each point stands for.
    states: FxHashMap<Point, usize>,
    /// The first box for each state. Where boxes are symbols, for each name and state.
    boxes: FxHashMap<(String, usize), NodeId>,
    /// The states that a box has by name, and that no other may stand for.
    named: FxHashSet<usize>,
    /// The drawing's own text for each key, if it has one without a guard or an action.
    wording: FxHashMap<String, String>,
    visited: FxHashSet<Point>,
    queue: VecDeque<Point>,
    /// Needs that no route meets, each with an index into the goal's steps.
    lacking: VecDeque<(usize, Need)>,
    goal: Goal,
}

impl<'a> Walk<'a> {
    fn new(stale: &'a Routes<'a>, chart: Chart) -> Self {
        let figure = stale.figure;
        let labels = stale.all().flat_map(|route| &route.events).filter(|event| !event.is_listed);
        let labels = labels.filter(|event| !figure.written(event.arrow).contains(['[', '/']));
        let labels = labels.map(|event| (event.key.clone(), figure.written(event.arrow).into()));
        let (states, boxes, named, visited, queue, lacking) = Default::default();
        let mut walk = Self {
            stale,
            has_steps: has_steps(stale),
            moves: moves(&chart, stale),
            chart,
            states,
            boxes,
            named,
            wording: labels.collect(),
            visited,
            queue,
            lacking,
            goal: Goal::new(stale),
        };
        if walk.has_steps {
            let names =
                walk.points().map(|it| (walk.name(it), figure.drawing.nodes[it].label.to_string()));
            walk.wording.extend(Vec::from_iter(names));
        } else {
            walk.place_states();
        }
        // In `[*] --> Open: begin` the marker is itself the first state.
        let is_first = stale.from(Point::Start).iter().all(|route| !route.events.is_empty());
        let is_first = walk.has_steps || is_first && !walk.named.contains(&0);
        walk.moves.push(vec![Move { text: String::new(), key: String::new(), to: 0 }]);
        walk.states.insert(Point::Start, if is_first { 0 } else { walk.moves.len() - 1 });
        walk
    }

    fn points(&self) -> impl Iterator<Item = NodeId> + use<'a> {
        let stale = self.stale;
        stale.figure.ids().filter(|&node| stale.is_point(node))
    }

    /// The key that a box adds to the routes into it. A state adds none.
    fn name(&self, node: NodeId) -> String {
        let name = self.stale.figure.name(node).filter(|_| self.has_steps);
        name.map(|name| self.stale.key(name.meaning())).unwrap_or_default()
    }

    fn keys(&self, route: &Route) -> Vec<String> {
        let name = if let Point::Box(node) = route.to { self.name(node) } else { String::new() };
        route.keys().into_iter().chain((!name.is_empty()).then_some(name)).collect()
    }

    /// Before the walk, a state goes to the box with its name, or with its very events.
    fn place_states(&mut self) {
        let points = Vec::from_iter(self.points());
        let mut matching = Matching::new([points.len(), self.chart.states.len()]);
        matching.by_key(|side, at| match side {
            0 => Some(self.stale.figure.name(points[at])?.key.to_string()),
            _ => self.chart.states[at].name.as_deref().map(key),
        });
        self.named.extend(matching.pairs().into_iter().filter_map(|[old, new]| old.and(new)));
        matching.by_unique_key(|side, at| {
            let mut keys = match side {
                0 => self.first_keys(points[at]),
                _ => self.moves[at].iter().map(|it| it.key.clone()).collect(),
            };
            keys.sort();
            Some(keys).filter(|keys| !keys.is_empty())
        });
        for [point, state] in matching.pairs() {
            if let (Some(point), Some(state)) = (point, state) {
                self.place(points[point], String::new(), state);
            }
        }
    }

    fn first_keys(&self, node: NodeId) -> Vec<String> {
        let routes = self.stale.from(Point::Box(node)).iter();
        routes.filter_map(|route| Some(route.events.first()?.key.clone())).collect()
    }

    fn place(&mut self, node: NodeId, name: String, state: usize) {
        self.states.insert(Point::Box(node), state);
        self.boxes.entry((name, state)).or_insert(node);
    }

    fn visit(&mut self, point: Point) {
        if point != Point::End && self.visited.insert(point) {
            self.queue.push_back(point);
        }
    }

    fn is_final(&self, state: usize) -> bool {
        self.moves[state].is_empty() && self.chart.states[state].end
    }

    /// Keeps the routes from `point` that meet a need, and notes the needs that none meets.
    fn follow(&mut self, point: Point) {
        let routes = Vec::from_iter(self.stale.from(point).iter().map(|it| (self.keys(it), it)));
        let words: Vec<&[String]> = routes.iter().map(|(keys, _)| &keys[..]).collect();
        let (mut needs, mut steps) = (Vec::new(), Vec::new());
        self.needs(self.states[&point], &[], &words, &mut needs);
        for need in needs {
            let before = steps.len();
            for (keys, route) in &routes {
                if keys.iter().eq(need.moves.iter().map(|it| &it.key))
                    && self.fits(route.to, need.to)
                {
                    self.visit(route.to);
                    let texts = Vec::from_iter(route.events.iter().map(|event| &*event.text));
                    steps.push(Step::new(route.keys(), texts.join(" → "), route.to));
                }
            }
            if steps.len() == before {
                self.lacking.push_back((self.goal.steps.len(), need));
            }
        }
        // A loop with no symbol changes nothing, and an authority with no end says nothing of ends.
        let is_harmless = |route: &Route| match route.to {
            Point::End => !self.chart.states.iter().any(|state| state.end),
            to => to == point,
        };
        let harmless = routes.iter().filter(|(keys, route)| keys.is_empty() && is_harmless(route));
        steps.extend(harmless.map(|(_, route)| Step::new(Vec::new(), String::new(), route.to)));
        self.goal.steps.push((point, steps));
    }

    /// The needs of `state`, each after the moves `before`. Where one of `words`, the keys of the
    /// routes, goes on after a move, the need goes on with it.
    fn needs(&self, state: usize, before: &[Move], words: &[&[String]], needs: &mut Vec<Need>) {
        for next in &self.moves[state] {
            let mut moves = before.to_vec();
            if next.key.is_empty() {
                needs.push(Need { moves, to: Some(next.to) });
                continue;
            }
            moves.push(next.clone());
            let rests = words.iter().filter_map(|word| word.split_first());
            let rests = Vec::from_iter(rests.filter(|it| *it.0 == next.key).map(|it| it.1));
            let goes_on = !rests.is_empty() && rests.iter().all(|rest| !rest.is_empty());
            if goes_on && !self.named.contains(&next.to) {
                self.needs(next.to, &moves, &rests, needs);
            } else {
                needs.push(Need { moves, to: Some(next.to) });
            }
        }
        if self.chart.states.get(state).is_some_and(|state| state.end) {
            needs.push(Need { moves: before.to_vec(), to: None });
        }
    }

    /// Whether `point` stands for `state`. A box that stands for nothing yet is made to.
    fn fits(&mut self, point: Point, state: Option<usize>) -> bool {
        match (point, state) {
            (Point::Box(node), Some(state)) => {
                if !self.states.contains_key(&point) && !self.named.contains(&state) {
                    self.place(node, self.name(node), state);
                }
                self.states.get(&point) == Some(&state)
            }
            (Point::End, Some(state)) => self.is_final(state) && !self.named.contains(&state),
            (point, _) => point == Point::End,
        }
    }

    /// Adds a step for a need that no route meets.
    fn supply(&mut self, at: usize, need: &Need) {
        let last = need.moves.last().filter(|_| self.has_steps && need.to.is_some());
        let events = &need.moves[..need.moves.len() - usize::from(last.is_some())];
        let from = self.goal.steps[at].0;
        let to = need.to.map_or(Point::End, |state| match last {
            Some(last) => Point::Box(self.step_for(last)),
            None => self.state_for(from, state, !events.is_empty()),
        });
        self.visit(to);
        let texts = events.iter().map(|it| self.wording.get(&it.key).unwrap_or(&it.text).as_str());
        let label = Vec::from_iter(texts).join(" → ");
        let keys = events.iter().map(|it| it.key.clone()).collect();
        self.goal.steps[at].1.push(Step::new(keys, label, to));
    }

    fn free(&self) -> impl Iterator<Item = NodeId> {
        self.points().filter(|&node| !self.states.contains_key(&Point::Box(node)))
    }

    /// The box for a move, where boxes are symbols.
    fn step_for(&mut self, step: &Move) -> NodeId {
        let known = self.boxes.get(&(step.key.clone(), step.to)).copied();
        let found = known.or_else(|| self.free().find(|&node| self.name(node) == step.key));
        let node = found.unwrap_or_else(|| {
            let own = self.wording.get(&step.key).cloned();
            self.add(own.unwrap_or_else(|| self.goal.cased(&step.text)))
        });
        self.place(node, step.key.clone(), step.to);
        node
    }

    /// The box for a state that `from` should lead to.
    fn state_for(&mut self, from: Point, state: usize, has_event: bool) -> Point {
        let name = self.chart.states[state].name.clone();
        let is_nameless_end = name.is_none() && self.is_final(state);
        // A drawing that goes by the rules' names gets the new one too.
        let may_reuse = name.is_none() || self.named.is_empty();
        let shared = |node: NodeId| {
            let keys = self.first_keys(node);
            let is_next = || self.stale.from(from).iter().any(|it| it.to == Point::Box(node));
            match self.is_final(state) {
                true => usize::from(keys.is_empty() && is_next()),
                false => self.moves[state].iter().filter(|it| keys.contains(&it.key)).count(),
            }
        };
        let alike = || {
            let scored = self.free().map(|node| (shared(node), std::cmp::Reverse(node)));
            scored.max().filter(|&(count, _)| count > 0 && may_reuse).map(|(_, node)| node.0)
        };
        // All final states are one to the automaton, but `timeout` should not lead to `Saved`.
        let known = self.boxes.get(&(String::new(), state)).filter(|_| !is_nameless_end).copied();
        let node = match known.or_else(alike) {
            Some(node) => node,
            None if is_nameless_end && has_event => return Point::End,
            None => self.add(name.map_or_else(|| self.numbered(), |name| self.goal.cased(&name))),
        };
        self.place(node, String::new(), state);
        Point::Box(node)
    }

    fn add(&mut self, name: String) -> NodeId {
        self.goal.add(Node::new("", Kind::Box, name, self.stale.span()))
    }

    /// The first of `S1`, `S2`, … that no box has.
    fn numbered(&self) -> String {
        let nodes = self.stale.figure.drawing.nodes.iter().chain(&self.goal.boxes);
        let taken: FxHashSet<_> =
            nodes.flat_map(|node| [key(&node.label), key(&node.id)]).collect();
        let mut names = (1..).map(|number| format!("S{number}"));
        names.find(|name| !taken.contains(&key(name))).unwrap_or_default()
    }

    /// What no run reached before was not compared, and so stays.
    fn keep_unreached(&mut self) {
        let (mut reached, mut pending) = (FxHashSet::from_iter([Point::Start]), vec![Point::Start]);
        while let Some(point) = pending.pop() {
            let next = self.stale.from(point).iter().map(|route| route.to);
            pending.extend(next.filter(|&to| reached.insert(to)));
        }
        let stays =
            |to: &Point| *to == Point::End || self.visited.contains(to) || !reached.contains(to);
        for &point in &self.stale.points {
            if !reached.contains(&point) && !self.visited.contains(&point) {
                let routes = self.stale.from(point).iter().filter(|route| stays(&route.to));
                let steps = routes.map(|route| Step::new(route.keys(), String::new(), route.to));
                self.goal.steps.push((point, steps.collect()));
            }
        }
    }
}

/// The moves from each state. With `a = "x" b / "x" c` the chart has a nameless state after `x`,
/// which only hands over to `b` and `c`. A drawing has two arrows in its place.
fn moves(chart: &Chart, stale: &Routes) -> Vec<Vec<Move>> {
    let targets = |to: usize| {
        let state = &chart.states[to];
        let is_silent = state.steps.iter().all(|(label, _)| label.is_empty());
        match is_silent && state.name.is_none() && !state.end && !state.steps.is_empty() {
            true => state.steps.iter().map(|&(_, to)| to).collect(),
            false => vec![to],
        }
    };
    let moves = |(text, to): &(String, usize)| {
        let meaning = label::meaning(text, stale.span());
        let key = if text.is_empty() { String::new() } else { stale.key(&meaning) };
        let text = text.clone();
        targets(*to).into_iter().map(move |to| Move { text: text.clone(), key: key.clone(), to })
    };
    chart.states.iter().map(|state| state.steps.iter().flat_map(moves).collect()).collect()
}
