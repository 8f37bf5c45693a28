//! From drawing to grammar. Each state is an equation: it is any of its arrows, each followed by
//! the state that it leads to.
//!
//! Named states become one rule each. Other states are substituted into one another, with a loop
//! on a state solved as a repetition (Arden's rule), for as long as that stays short. All rules
//! that remain are state rules, so the grammar has the drawing's checksum even on its own.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::simplify::{either, leaf, nothing, repeat, sequence, size};
use super::terms::Terms;
use crate::automata::{Graph, State, reachable};
use crate::base::Span;
use crate::models::drawing::Kind;
use crate::models::grammar::{Count, Definition, Expr, ExprKind};
use crate::models::{Drawing, Grammar, key, label};

/// A substitution may copy this many symbols, and make an alternative this long.
const COPIED: usize = 4;
const LONGEST: usize = 24;

/// Each alternative, and the state that follows it or `None` for the end.
type Equation = Vec<(Expr, Option<usize>)>;

/// One rule for each box of a flat drawing that is read as `arrows`.
pub fn by_state(drawing: &Drawing, terms: &mut Terms, title: &str) -> Grammar {
    let nodes = &drawing.nodes;
    let start = nodes.len();
    let mut equations = vec![Equation::new(); nodes.len() + 1];
    let mut entered = vec![false; nodes.len()];
    for arrow in &drawing.arrows {
        let from = if nodes[arrow.from].kind == Kind::Start { start } else { arrow.from.index() };
        let to = Some(arrow.to.index()).filter(|&to| nodes[to].kind != Kind::End);
        equations[from].push((terms.of_label(&label::meaning(&arrow.label, Span::default())), to));
        entered[arrow.to] = true;
    }
    if equations[start].is_empty() {
        let sources =
            (0..nodes.len()).filter(|&node| !entered[node] && !equations[node].is_empty());
        equations[start] = sources.map(|node| (nothing(), Some(node))).collect();
    }
    for sink in equations.iter_mut().filter(|equation| equation.is_empty()) {
        sink.push((nothing(), None));
    }
    let first = match &equations[start][..] {
        [(label, Some(only))] if label.is_empty() => *only,
        _ => start,
    };

    // A rule with a box's name is held to that box, so only a box's own rule may have its key.
    let titles: Vec<_> =
        nodes.iter().map(|node| label::title(&node.label, &node.body).name).collect();
    let mut keys: Vec<_> = titles.iter().map(|title| key(title)).collect();
    keys.sort();
    let is_unique = |text: &str| {
        let (key, from) = (key(text), keys.partition_point(|other| *other < key(text)));
        keys.get(from + 1) != Some(&key)
    };
    let mut names: Vec<_> =
        titles.iter().map(|title| is_unique(title).then(|| terms.claim(title)).flatten()).collect();
    names.push(None);
    keys.into_iter()
        .chain(nodes.iter().map(|node| key(&node.id)))
        .for_each(|key| terms.reserve(key));
    let name = |state: usize, terms: &mut Terms| {
        let text = titles
            .get(state)
            .map_or(title, |title| if title.is_empty() { "junction" } else { title });
        names[state].take().unwrap_or_else(|| terms.invent(text))
    };
    rules(&equations, first, terms, name)
}

/// The runs of a graph, as compactly as they can be put.
pub fn compact(graph: &Graph, terms: &mut Terms, title: &str) -> Grammar {
    let states = graph.dfa().states();
    let mut solver =
        Solver { equations: vec![Equation::new(); states], users: vec![BTreeSet::new(); states] };
    let mut reached_by = vec![None; states];
    for state in 0..states {
        let mut transitions = graph.dfa().transitions(state as State).to_vec();
        transitions.sort_by_key(|&(symbol, _)| terms.rank(&graph.keys()[symbol as usize]));
        for (symbol, to) in transitions {
            let key = &graph.keys()[symbol as usize];
            solver.add(state, terms.of_key(key), Some(to as usize));
            reached_by[to as usize] = Some(key);
        }
        if graph.dfa().may_end(state as State) {
            solver.add(state, nothing(), None);
        }
    }
    solver.solve();
    let name = |state: usize, terms: &mut Terms| {
        let text = match reached_by[state].map(|key| terms.of_key(key).kind) {
            _ if state == 0 => title.to_owned(),
            Some(ExprKind::Name(text) | ExprKind::String { text, .. }) => format!("after {text}"),
            _ => "state".to_owned(),
        };
        terms.invent(&text)
    };
    rules(&solver.equations, 0, terms, name)
}

/// The alternative of an equation that leads to `next`. The solver keeps one at most.
fn leading_to(equation: &Equation, next: usize) -> Option<usize> {
    equation.iter().position(|(_, known)| *known == Some(next))
}

struct Solver {
    equations: Vec<Equation>,
    /// The other states whose equations name each state.
    users: Vec<BTreeSet<usize>>,
}

impl Solver {
    fn add(&mut self, state: usize, expr: Expr, next: Option<usize>) {
        match self.equations[state].iter_mut().find(|(_, known)| *known == next) {
            Some((known, _)) => *known = either(std::mem::replace(known, nothing()), expr),
            None => self.equations[state].push((expr, next)),
        }
        if let Some(next) = next.filter(|&next| next != state) {
            self.users[next].insert(state);
        }
    }

    /// Substitutes the cheapest state first, and of those the last.
    fn solve(&mut self) {
        let all =
            (1..self.equations.len()).filter_map(|state| Some((Reverse(self.cost(state)?), state)));
        let mut queue: BinaryHeap<_> = all.collect();
        while let Some((Reverse(cost), state)) = queue.pop() {
            if self.cost(state) != Some(cost) {
                continue;
            }
            self.unloop(state);
            let equation = std::mem::take(&mut self.equations[state]);
            let users = std::mem::take(&mut self.users[state]);
            for &user in &users {
                let Some(at) = leading_to(&self.equations[user], state) else { continue };
                let later = self.equations[user].split_off(at + 1);
                let before = self.equations[user].pop().map_or_else(nothing, |(before, _)| before);
                for (expr, next) in &equation {
                    self.add(user, sequence([before.clone(), expr.clone()]), *next);
                }
                later.into_iter().for_each(|(expr, next)| self.add(user, expr, next));
            }
            let nexts: Vec<_> = equation.iter().filter_map(|(_, next)| *next).collect();
            nexts.iter().for_each(|&next| _ = self.users[next].remove(&state));
            for changed in users.into_iter().chain(nexts).filter(|&changed| changed != 0) {
                queue.extend(self.cost(changed).map(|cost| (Reverse(cost), changed)));
            }
        }
        self.unloop(0);
    }

    /// How many symbols substituting `state` would copy, if it is worth doing.
    fn cost(&self, state: usize) -> Option<usize> {
        let (equation, users) = (&self.equations[state], &self.users[state]);
        let ways_on = equation.iter().filter(|(_, next)| *next != Some(state)).count();
        let own: usize = equation.iter().map(|(expr, _)| size(expr)).sum();
        if ways_on == 0 || users.is_empty() || own * (users.len() - 1) > COPIED {
            return None;
        }
        let into = |from: &Equation| leading_to(from, state).map(|at| size(&from[at].0));
        let sizes: Vec<_> = users.iter().filter_map(|&user| into(&self.equations[user])).collect();
        let looping = into(equation).unwrap_or(0);
        let copied =
            own * (users.len() - 1) + (sizes.iter().sum::<usize>() + looping) * (ways_on - 1);
        let short = own == 0 || sizes.iter().all(|size| size + own <= LONGEST);
        (copied <= COPIED && short).then_some(copied)
    }

    /// A state that loops for ever has no other way on, and stays a rule that names itself.
    fn unloop(&mut self, state: usize) {
        let equation = &mut self.equations[state];
        if let Some(at) = leading_to(equation, state).filter(|_| equation.len() > 1) {
            let again = repeat(Count::ANY, equation.remove(at).0);
            for (expr, _) in equation {
                *expr = sequence([again.clone(), expr.clone()]);
            }
        }
    }
}

/// The rules of the states that `first` reaches.
fn rules(
    equations: &[Equation],
    first: usize,
    terms: &mut Terms,
    mut name: impl FnMut(usize, &mut Terms) -> String,
) -> Grammar {
    let nexts = |state: usize| equations[state].iter().filter_map(|(_, next)| *next);
    let reached = reachable(equations.len(), [first], nexts);
    let others = (0..equations.len()).filter(|&state| reached[state] && state != first);
    let order: Vec<_> = [first].into_iter().chain(others).collect();
    let mut names = vec![String::new(); equations.len()];
    order.iter().for_each(|&state| names[state] = name(state, terms));

    // A rule that only ends is no state rule, unless it ends in an empty one.
    let only_ends = |state: usize| equations[state].iter().all(|(_, next)| next.is_none());
    let is_empty = |state: usize| equations[state].iter().all(|(expr, _)| expr.is_empty());
    let needs_done = |state: usize| state != first && only_ends(state) && !is_empty(state);
    let done = order.iter().any(|&state| needs_done(state)).then(|| terms.invent("done"));
    let definition = |name: &str, body| Definition {
        name: name.to_owned(),
        name_span: Span::default(),
        incremental: false,
        body,
    };
    let rule = |&state: &usize| {
        let mut alternatives = Vec::new();
        for (expr, next) in &equations[state] {
            let next =
                next.map(|next| &names[next]).or(done.as_ref().filter(|_| needs_done(state)));
            let next = next.map(|next| leaf(ExprKind::Name(next.clone())));
            let alternative = sequence([expr.clone()].into_iter().chain(next));
            alternatives.extend((!alternatives.contains(&alternative)).then_some(alternative));
        }
        // A state with no way on and no end can only be left for itself.
        alternatives
            .extend(alternatives.is_empty().then(|| leaf(ExprKind::Name(names[state].clone()))));
        definition(&names[state], Expr::choice(alternatives, Span::default()))
    };
    let last = done.iter().map(|done| definition(done, nothing()));
    Grammar { definitions: order.iter().map(rule).chain(last).collect() }
}
