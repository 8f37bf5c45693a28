//! How rules use one another: the start rule, state rules, and the kinds of recursion.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rule::{Rule, RuleId};
use crate::automata::Exhausted;
use crate::models::grammar::{Count, Expr, ExprKind};

/// Walks from rule to rule make no states, so this many of their steps count as one.
pub const STEPS_PER_STATE: usize = 8;

/// Where an expression stands in its rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    /// Nothing can come before it.
    pub first: bool,
    /// Nothing can come after it.
    pub last: bool,
}

impl Position {
    pub const WHOLE: Self = Self { first: true, last: true };
    pub const INNER: Self = Self { first: false, last: false };

    pub fn of_item(self, index: usize, items: usize) -> Self {
        Self { first: self.first && index == 0, last: self.last && index + 1 == items }
    }

    pub fn of_repeated(self, count: Count) -> Self {
        if count.max == Some(1) { self } else { Self::INNER }
    }
}

/// For each rule, the rules that its body names.
pub type Uses = Vec<Vec<(RuleId, Position)>>;

#[derive(Debug, Clone)]
pub struct Recursion {
    pub uses: Uses,
    /// Whether the start rule reaches each rule.
    pub reached: Vec<bool>,
    /// Rules that reach one another have the same number here.
    pub component: Vec<usize>,
    /// Whether each rule reaches itself.
    pub recursive: Vec<bool>,
    /// Whether each can come to stand within itself, by another way than through the start rule.
    pub nests: Vec<bool>,
    /// Whether each is a state rule. The start rule is one only if the grammar has any.
    pub state: Vec<bool>,
    /// Sets of rules that begin with one another, and the set of each rule that is in one.
    pub left_groups: Vec<Vec<RuleId>>,
    pub left_group: Vec<Option<usize>>,
}

impl Recursion {
    pub fn new(rules: &[Rule], uses: Uses, start: RuleId) -> Self {
        let mut reached = vec![false; rules.len()];
        reach(&uses, [start], |_| true).into_iter().for_each(|rule| reached[rule] = true);
        let (component, recursive) = cycles(&uses, |_, _| true);
        let state = state_rules(rules, &uses, &reached, start);

        let nests = nesting(&uses, start);

        // `a = b "x"` with `b = a "y"` is left recursion. `a = b` with `b = a` is not, since each is
        // also used last, and so loops as right recursion does.
        let (beginning, _) = cycles(&uses, |_, (_, at)| at.first);
        let mut group_of = FxHashMap::default();
        for (user, used) in uses.iter().enumerate() {
            if used.iter().any(|&(to, at)| at.first && !at.last && beginning[to] == beginning[user])
            {
                let next = group_of.len();
                group_of.entry(beginning[user]).or_insert(next);
            }
        }
        let left_group: Vec<_> = beginning.iter().map(|set| group_of.get(set).copied()).collect();
        let mut left_groups = vec![Vec::new(); group_of.len()];
        for (rule, group) in left_group.iter().enumerate() {
            group.iter().for_each(|&group| left_groups[group].push(rule));
        }
        Self { uses, reached, component, recursive, nests, state, left_groups, left_group }
    }
}

pub fn uses(rules: &[Rule], by_name: &FxHashMap<String, RuleId>) -> Uses {
    fn visit<'a>(expr: &'a Expr, at: Position, found: &mut Vec<(&'a str, Position)>) {
        match &expr.kind {
            ExprKind::Name(name) => found.push((name, at)),
            ExprKind::Choice(items) => items.iter().for_each(|item| visit(item, at, found)),
            ExprKind::Sequence(items) => {
                for (index, item) in items.iter().enumerate() {
                    visit(item, at.of_item(index, items.len()), found);
                }
            }
            ExprKind::Repeat(count, item) => visit(item, at.of_repeated(*count), found),
            _ => {}
        }
    }
    let of_rule = |rule: &Rule| {
        let mut found = Vec::new();
        visit(&rule.body, Position::WHOLE, &mut found);
        let defined = |(name, at): (&str, _)| Some((*by_name.get(&name.to_lowercase())?, at));
        found.into_iter().filter_map(defined).collect()
    };
    rules.iter().map(of_rule).collect()
}

/// The start rule, and the other candidates for it. A candidate is one of the first `own` rules that
/// nothing uses, except in a cycle through it. The one that reaches most rules is the start. Each
/// is walked from, and the walks together must fit in the `budget` of states.
pub fn start_rule(
    rules: &[Rule],
    uses: &Uses,
    own: usize,
    budget: usize,
) -> Result<(RuleId, Vec<RuleId>), Exhausted> {
    let (component, _) = cycles(uses, |_, _| true);
    let mut passed = vec![false; uses.len()];
    for (user, used) in uses.iter().enumerate() {
        used.iter().for_each(|&(to, _)| passed[component[to]] |= component[to] != component[user]);
    }
    let mut candidates: Vec<_> =
        (0..own).filter(|&rule| !std::mem::replace(&mut passed[component[rule]], true)).collect();
    let (mut start, mut most, mut work) = (0, 0, 0);
    for &candidate in &candidates {
        let reached = reach(uses, [candidate], |_| true);
        work += reached.iter().map(|&rule| 1 + uses[rule].len()).sum::<usize>();
        if work / STEPS_PER_STATE > budget {
            return Err(Exhausted);
        }
        // Core rules do not count, or a stray `blank = LWSP` would outweigh a small grammar.
        let size = reached.iter().filter(|&&rule| !rules[rule].core).count();
        if size > most {
            (start, most) = (candidate, size);
        }
    }
    candidates.retain(|&rule| rule != start);
    Ok((start, candidates))
}

/// `from`, and the rules that they reach by the uses that `follow` allows.
pub fn reach(
    uses: &Uses,
    from: impl IntoIterator<Item = RuleId>,
    follow: impl Fn((RuleId, Position)) -> bool,
) -> FxHashSet<RuleId> {
    let mut pending: Vec<_> = from.into_iter().collect();
    let mut reached: FxHashSet<_> = pending.iter().copied().collect();
    while let Some(rule) = pending.pop() {
        let next = uses[rule].iter().filter(|&&used| follow(used) && reached.insert(used.0));
        pending.extend(next.map(|&(to, _)| to));
    }
    reached
}

/// For each rule, the rules that use it.
pub fn users(uses: &Uses) -> Uses {
    let mut users = vec![Vec::new(); uses.len()];
    for (user, used) in uses.iter().enumerate() {
        used.iter().for_each(|&(to, at)| users[to].push((user, at)));
    }
    users
}

/// Each rule's strongly connected component, and whether it is on a cycle, by the uses kept.
fn cycles(
    uses: &Uses,
    keep: impl Fn(RuleId, (RuleId, Position)) -> bool,
) -> (Vec<usize>, Vec<bool>) {
    let mut graph = DiGraph::<(), (), usize>::default();
    uses.iter().for_each(|_| _ = graph.add_node(()));
    let mut cyclic = vec![false; uses.len()];
    for (user, used) in uses.iter().enumerate() {
        for &(to, _) in used.iter().filter(|&&used| keep(user, used)) {
            graph.add_edge(user.into(), to.into(), ());
            cyclic[user] |= to == user;
        }
    }
    let mut component = vec![0; uses.len()];
    for (number, rules) in kosaraju_scc(&graph).iter().enumerate() {
        for rule in rules {
            component[rule.index()] = number;
            cyclic[rule.index()] |= rules.len() > 1;
        }
    }
    (component, cyclic)
}

/// Recursion that is not all on the left, nor all on the right, may be nested.
fn nesting(uses: &Uses, start: RuleId) -> Vec<bool> {
    let (component, _) = cycles(uses, |_, (to, _)| to != start);
    let mut always = vec![Position::WHOLE; uses.len()];
    for (user, used) in uses.iter().enumerate() {
        for (_, at) in
            used.iter().filter(|&&(to, _)| to != start && component[to] == component[user])
        {
            let always = &mut always[component[user]];
            *always = Position { first: always.first && at.first, last: always.last && at.last };
        }
    }
    component.iter().map(|&component| always[component] == Position::INNER).collect()
}

/// A state rule is only ever used last, in the start rule or another state rule, and leads by such
/// uses to a cycle or to an empty rule. Both of `idle = "go" busy` and `busy = "stop" idle` are.
fn state_rules(rules: &[Rule], uses: &Uses, reached: &[bool], start: RuleId) -> Vec<bool> {
    let in_reach = (0..rules.len()).filter(|&rule| reached[rule]);
    let used_inside = in_reach.clone().flat_map(|rule| &uses[rule]).filter(|(_, at)| !at.last);
    let used_inside = used_inside.map(|&(rule, _)| rule).filter(|&rule| rule != start);
    let spoiled = reach(uses, used_inside, |(rule, _)| rule != start);
    let only_last = |rule: RuleId| reached[rule] && !spoiled.contains(&rule);

    let (_, cyclic) = cycles(uses, |user, (to, at)| at.last && only_last(user) && only_last(to));
    let goals =
        in_reach.filter(|&rule| only_last(rule) && (cyclic[rule] || rules[rule].body.is_empty()));
    let leading = reach(&users(uses), goals, |(user, at)| at.last && only_last(user));
    (0..rules.len()).map(|rule| leading.contains(&rule)).collect()
}
