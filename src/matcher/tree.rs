//! The parse of a text that takes, from left to right, the first alternative that leads to a match.
//!
//! A chart shows what has come so far, and this needs to know what can still follow. So the chart
//! reads the text backwards, with every rule mirrored, and its sets are kept at one number a
//! character. The parse then walks forwards. At each choice it takes the first branch that has an
//! item, and so never has to turn back.

use std::ops::Range;

use super::chart::Chart;
use super::fragment::{Fragment, Step};
use super::items::{Cause, Item};
use super::network::{ACCEPT, Call, Network};
use super::terms::{Language, Term, TermId};
use super::text::Text;
use crate::automata::{Exhausted, State};
use crate::base::{Diagnostic, Limits};
use crate::meaning::RuleId;
use crate::models::grammar::Count;

/// A repetition with more optional copies than this settles their number first, the greatest that
/// fits. Otherwise each set would have an item for every copy.
const FEW_COPIES: u32 = 64;

/// A rule and the text that it matches. In a parse, each comes before those within it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Branch {
    pub rule: RuleId,
    pub depth: usize,
    pub range: Range<usize>,
}

pub struct Parser {
    chart: Chart,
    /// By state, what comes next in the grammar as it is written.
    next: Vec<Next>,
}

#[derive(Clone)]
enum Next {
    /// One of these states, the first if it can be.
    Choice(Vec<State>),
    Call(u32),
    /// A character, or the end of the rule.
    Other,
}

/// Indexes of items with one state, each of which leads to a match. They differ in where their
/// rule ends, which later choices settle.
type Goals = Vec<usize>;

impl Parser {
    pub fn new(language: &Language, rule: RuleId, limits: &Limits) -> Result<Self, Diagnostic> {
        let network = Network::of(language, &[rule], limits, |rule, budget| {
            mirrored(language, rule, budget)
        })?;
        let mut next = vec![Next::Other; network.nodes.len()];
        next[ACCEPT as usize] = Next::Call(rule as u32);
        for (state, node) in (0..).zip(&network.nodes) {
            node.calls.iter().for_each(|call| next[call.back as usize] = Next::Call(call.rule));
            for &before in &node.skips {
                match &mut next[before as usize] {
                    Next::Choice(states) => states.push(state),
                    Next::Call(_) => {}
                    other => *other = Next::Choice(vec![state]),
                }
            }
        }
        Ok(Self { chart: Chart::new(network), next })
    }

    /// `text` must match. Leaves out the rules that match no text.
    pub fn parse(
        &mut self,
        rule: RuleId,
        text: Text,
        budget: usize,
    ) -> Result<Vec<Branch>, Exhausted> {
        let chart = &mut self.chart;
        chart.restart(budget);
        let mut set = chart.first(rule)?;
        let mut trail =
            Vec::from_iter(text.each().map(|(offset, unit)| (set, unit, offset as u32)));
        for (after, unit, _) in trail.iter_mut().rev() {
            *after = set;
            set = chart.next(set, *unit)?;
            if chart.remembered() > budget / 2 {
                return Err(Exhausted);
            }
        }

        let mut walk = Walk { open: Vec::new(), branches: Vec::new(), offset: 0 };
        let mut wanted = vec![Item { state: ACCEPT, frame: 0 }];
        for &(after, unit, offset) in &trail {
            self.chart.advance(after, unit)?;
            walk.offset = offset as usize;
            wanted = self.walk(&wanted, &mut walk, None)?;
        }
        self.chart.begin(rule)?;
        walk.offset = text.end();
        self.walk(&wanted, &mut walk, Some(rule))?;

        let mut branches = walk.branches;
        if branches.is_empty() {
            branches.push(Branch { rule, depth: 0, range: 0..0 });
        }
        branches.reverse();
        branches.sort_by_key(|branch| branch.range.start);
        let mut ends = Vec::new();
        for branch in &mut branches {
            while ends.pop_if(|end| *end <= branch.range.start).is_some() {}
            branch.depth = ends.len();
            ends.push(branch.range.end);
        }
        Ok(branches)
    }

    /// Goes from `wanted` up to the next character, and gives the items after that. At the end of
    /// the text, it goes until the rule `last` has ended.
    fn walk(
        &mut self,
        wanted: &[Item],
        walk: &mut Walk,
        last: Option<RuleId>,
    ) -> Result<Vec<Item>, Exhausted> {
        let (chart, mut budget) = (&self.chart, self.chart.budget);
        let all = &chart.items.all;
        let find = |is_wanted: &dyn Fn(Item) -> bool| -> Goals {
            let first = all.iter().find(|&&(item, _)| is_wanted(item)).map(|(item, _)| item.state);
            (0..all.len())
                .filter(|&at| Some(all[at].0.state) == first && is_wanted(all[at].0))
                .collect()
        };
        let mut goals = find(&|item| wanted.contains(&item));
        let mut is_visited = vec![false; all.len()];
        while let Some(&first) = goals.first() {
            budget = budget.checked_sub(goals.len() * (1 + all.len() / 64)).ok_or(Exhausted)?;
            // What is preferred can lead round in a circle, and what was found first cannot.
            let is_new = !std::mem::replace(&mut is_visited[first], true);
            goals.truncate(if is_new { usize::MAX } else { 1 });
            let ((Item { state, .. }, cause), items) =
                (all[first], Vec::from_iter(goals.iter().map(|&at| all[at].0)));
            let preferred = match &self.next[state as usize] {
                Next::Choice(states) if is_new => {
                    let each = states.iter().map(|&next| {
                        find(&|it| it.state == next && items.contains(&Item { state, ..it }))
                    });
                    each.into_iter().find(|goals| !goals.is_empty())
                }
                &Next::Call(rule) if is_new => {
                    let returns = |item: Item, is_direct: bool| {
                        let node = &chart.network.nodes[item.state as usize];
                        node.ends
                            && (node.rule == rule) == is_direct
                            && chart.waiting_for(item).any(|it| items.contains(&it))
                    };
                    let mut each = [true, false]
                        .into_iter()
                        .map(|is_direct| find(&|it| returns(it, is_direct)));
                    each.find(|goals| !goals.is_empty())
                        .inspect(|_| walk.open.push((items.clone(), walk.offset)))
                }
                _ => None,
            };
            goals = match (preferred, cause) {
                (Some(goals), _) => goals,
                (_, Cause::Read(reader)) => {
                    let readers = goals.iter().filter_map(|&at| match all[at].1 {
                        Cause::Read(other) if other.state == reader.state => Some(other),
                        _ => None,
                    });
                    let readers = readers.collect();
                    self.chart.budget = budget;
                    return Ok(readers);
                }
                (_, Cause::Skipped(from)) => vec![from as usize],
                (_, Cause::Returned(from)) => {
                    walk.open.push((vec![items[0]], walk.offset));
                    vec![from as usize]
                }
                (_, Cause::Called) => {
                    let Some((backs, start)) = walk.open.pop() else { break };
                    let called = chart.network.nodes[state as usize].rule;
                    let branch =
                        Branch { rule: called as RuleId, depth: 0, range: start..walk.offset };
                    walk.branches.extend((start < walk.offset).then_some(branch));
                    if last == Some(called as RuleId) && backs[0].state == ACCEPT {
                        break;
                    }
                    let calls = |item: Item| {
                        chart.network.nodes[item.state as usize]
                            .calls
                            .iter()
                            .filter(|it| it.rule == called)
                    };
                    let direct = find(&|item| {
                        calls(item).any(|it| backs.contains(&Item { state: it.back, ..item }))
                    });
                    // Left recursion is a tail call here, whose caller returns where it did.
                    let is_tail = |call: &Call| call.is_tail;
                    let around = find(&|item| {
                        calls(item).any(is_tail)
                            && chart.waiting_for(item).any(|it| backs.contains(&it))
                    });
                    if direct.is_empty() || is_new && !around.is_empty() {
                        walk.open.push((backs, start));
                        around
                    } else {
                        direct
                    }
                }
            };
        }
        Ok(Vec::new())
    }
}

struct Walk {
    /// The rules that have begun: the items that called each, and its start.
    open: Vec<(Vec<Item>, usize)>,
    /// Those that have ended, each after those within it.
    branches: Vec<Branch>,
    offset: usize,
}

/// A rule from its end to its start. As it is written, a state has either silent edges, to states
/// that are numbered in the order of preference, or one character or call.
fn mirrored(language: &Language, rule: RuleId, budget: usize) -> Result<Fragment, Exhausted> {
    let mut mirror = Mirror {
        language,
        budget,
        fragment: Fragment { ends: vec![false, true], edges: Vec::new() },
    };
    let end = mirror.term(language.bodies[rule], 1)?;
    mirror.silent(end, 0);
    Ok(mirror.fragment)
}

struct Mirror<'a> {
    language: &'a Language,
    budget: usize,
    fragment: Fragment,
}

impl Mirror<'_> {
    /// Adds a term after `from`, and gives the state after it. The readers bound how deep one is.
    fn term(&mut self, term: TermId, from: State) -> Result<State, Exhausted> {
        let language = self.language;
        let read = |code: u8| Step::Read(code.into(), code.into());
        match language.terms[term] {
            Term::Range(first, last) => self.after([(from, Step::Read(first, last))]),
            Term::Letter(letter) => self.after(
                [letter.to_ascii_lowercase(), letter.to_ascii_uppercase()]
                    .map(|it| (from, read(it))),
            ),
            Term::Rule(rule) if language.rules.rules[rule].core => {
                self.term(language.bodies[rule], from)
            }
            Term::Rule(rule) => self.after([(from, Step::Call(rule))]),
            Term::Unknown(_) => self.after([]),
            Term::Sequence(ref parts) => {
                parts.iter().try_fold(from, |from, &part| self.term(part, from))
            }
            Term::Choice(ref parts) => {
                let ends = parts.iter().map(|&part| Ok((self.branch(part, from)?, Step::Silent)));
                let ends = ends.collect::<Result<Vec<_>, _>>()?;
                self.after(ends)
            }
            Term::Repeat(count, item) => self.repeat(count, item, from),
        }
    }

    fn repeat(
        &mut self,
        Count { min, max }: Count,
        item: TermId,
        from: State,
    ) -> Result<State, Exhausted> {
        let from = (0..min).try_fold(from, |from, _| self.term(item, from))?;
        let Some(copies) = max.map(|max| max - min) else {
            let top = self.after([(from, Step::Silent)])?;
            let end = self.branch(item, top)?;
            self.silent(end, top);
            return self.after([(top, Step::Silent)]);
        };
        let (mut stops, mut end) = (vec![from], from);
        for _ in 0..copies {
            let start = self.after([(end, Step::Silent)])?;
            if copies > FEW_COPIES && end != from {
                self.silent(from, start);
            }
            end = self.term(item, start)?;
            stops.truncate(if copies > FEW_COPIES { 1 } else { usize::MAX });
            stops.push(end);
        }
        self.after(stops.into_iter().map(|stop| (stop, Step::Silent)))
    }

    /// Adds a term as the next choice at `from`.
    fn branch(&mut self, term: TermId, from: State) -> Result<State, Exhausted> {
        let start = self.after([(from, Step::Silent)])?;
        self.term(term, start)
    }

    /// A new state that these steps lead to.
    fn after(
        &mut self,
        steps: impl IntoIterator<Item = (State, Step)>,
    ) -> Result<State, Exhausted> {
        let Fragment { ends, edges } = &mut self.fragment;
        let state = ends.len() as State;
        ends.push(false);
        edges.extend(steps.into_iter().map(|(from, step)| (state, step, from)));
        if ends.len() > self.budget { Err(Exhausted) } else { Ok(state) }
    }

    fn silent(&mut self, from: State, to: State) {
        self.fragment.edges.push((to, Step::Silent, from));
    }
}
