//! A grammar as automata that call one another: one for each rule that is not opened.

use super::fragment::{Fragment, Opening, Step};
use super::terms::{Language, Term, TermId, components};
use crate::automata::{Exhausted, State, reachable};
use crate::base::{Diagnostic, Limit, Limits};
use crate::meaning::RuleId;

/// The state that the whole text returns to.
pub const ACCEPT: State = 0;

/// A rule is opened for speed only if it has at most this many terms, with the rules opened in it.
const SMALL: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opened {
    /// Only core rules, so that a failure can name every other.
    Core,
    /// Every small rule that is not recursive.
    Small,
}

#[derive(Debug)]
pub struct Network {
    pub nodes: Vec<Node>,
    /// These are by rule, and mean something only for the roots and the rules that are called.
    pub starts: Vec<State>,
    pub matches_empty: Vec<bool>,
    /// Rules that may call one another before reading share a rank. Otherwise a rule that may
    /// begin with a call has a higher rank than the rule it calls.
    pub ranks: Vec<u32>,
}

#[derive(Debug, Clone, Default)]
pub struct Node {
    pub rule: u32,
    pub ends: bool,
    pub reads: Vec<(u32, u32, State)>,
    pub calls: Vec<Call>,
    /// Where silent edges lead, and calls of rules that match the empty text.
    pub skips: Vec<State>,
    pub unknown: Option<TermId>,
}

#[derive(Debug, Clone, Copy)]
pub struct Call {
    pub rule: u32,
    pub back: State,
    /// Right recursion: all that is left to do after this call is to return.
    pub is_tail: bool,
}

impl Network {
    pub fn new(
        language: &Language,
        roots: &[RuleId],
        opened: Opened,
        limits: &Limits,
    ) -> Result<Self, Diagnostic> {
        let opens = match opened {
            Opened::Core => language.rules.rules.iter().map(|rule| rule.core).collect(),
            Opened::Small => small_rules(language, roots),
        };
        Self::of(language, roots, limits, |rule, budget| {
            let opening = Opening { language, opens: &|rule| opens[rule], loops: None, budget };
            let fragment = opening.fragment(rule)?;
            // The matcher can do without a deterministic automaton, so a large one is not made.
            Ok(fragment.minimal(budget.min(4 * fragment.edges.len() + 64)).unwrap_or(fragment))
        })
    }

    /// `make` gives the automaton of a rule, with no more than so many states.
    pub fn of(
        language: &Language,
        roots: &[RuleId],
        limits: &Limits,
        make: impl Fn(RuleId, usize) -> Result<Fragment, Exhausted>,
    ) -> Result<Self, Diagnostic> {
        let rules = language.bodies.len();
        let mut network = Self {
            nodes: vec![Node::default()],
            starts: vec![ACCEPT; rules],
            matches_empty: (0..rules).map(|rule| language.matches_empty(rule)).collect(),
            ranks: Vec::new(),
        };
        let mut pending = roots.to_vec();
        while let Some(rule) = pending.pop() {
            if network.starts[rule] != ACCEPT {
                continue;
            }
            let budget = limits.get(Limit::States).saturating_sub(network.nodes.len());
            let refusal = |Exhausted| language.at_rule(rule, limits.refusal(Limit::States));
            network.add(rule, &make(rule, budget).map_err(refusal)?, &mut pending);
        }
        network.rank();
        network.find_tails();
        Ok(network)
    }

    /// Every step that reads a character.
    pub fn reads(&self) -> impl Iterator<Item = Step> {
        let reads = self.nodes.iter().flat_map(|node| &node.reads);
        reads.map(|&(first, last, _)| Step::Read(first, last))
    }

    fn add(&mut self, rule: RuleId, fragment: &Fragment, called: &mut Vec<RuleId>) {
        let start = self.nodes.len() as State;
        self.starts[rule] = start;
        let node = |&ends| Node { rule: rule as u32, ends, ..Node::default() };
        self.nodes.extend(fragment.ends.iter().map(node));
        for &(from, step, to) in &fragment.edges {
            let (node, to) = (&mut self.nodes[(start + from) as usize], start + to);
            match step {
                Step::Silent => node.skips.push(to),
                Step::Read(first, last) => node.reads.push((first, last, to)),
                Step::Unknown(term) => node.unknown = node.unknown.or(Some(term)),
                Step::Call(rule) => {
                    node.calls.push(Call { rule: rule as u32, back: to, is_tail: false });
                    node.skips.extend(self.matches_empty[rule].then_some(to));
                    called.push(rule);
                }
            }
        }
    }

    fn rank(&mut self) {
        let skips = |state: usize| self.nodes[state].skips.iter().map(|&to| to as usize);
        let early = reachable(self.nodes.len(), self.starts.iter().map(|&at| at as usize), skips);
        let early = self.nodes.iter().zip(early).filter(|&(_, early)| early);
        let calls = early.flat_map(|(node, _)| {
            node.calls.iter().map(|call| (node.rule as usize, call.rule as usize))
        });
        self.ranks = components(self.starts.len(), calls).iter().map(|&rank| rank as u32).collect();
    }

    fn find_tails(&mut self) {
        let mut before = vec![Vec::new(); self.nodes.len()];
        for (from, node) in self.nodes.iter().enumerate() {
            node.skips.iter().for_each(|&to| before[to as usize].push(from));
        }
        let skipping_to = |is_goal: fn(&Node) -> bool| {
            let goals = (0..before.len()).filter(|&state| is_goal(&self.nodes[state]));
            reachable(before.len(), goals, |state| before[state].iter().copied())
        };
        let may_end = skipping_to(|node| node.ends);
        let may_go_on = skipping_to(|node| {
            !node.reads.is_empty() || !node.calls.is_empty() || node.unknown.is_some()
        });
        let is_last = |call: &Call| may_end[call.back as usize] && !may_go_on[call.back as usize];
        let last_calls = self.nodes.iter().flat_map(|node| {
            let calls = node.calls.iter().filter(|call| is_last(call));
            calls.map(|call| (node.rule as usize, call.rule as usize))
        });
        let cycle = components(self.starts.len(), last_calls);
        for node in &mut self.nodes {
            for call in &mut node.calls {
                call.is_tail =
                    is_last(call) && cycle[node.rule as usize] == cycle[call.rule as usize];
            }
        }
    }
}

fn small_rules(language: &Language, roots: &[RuleId]) -> Vec<bool> {
    let mut small = vec![false; language.bodies.len()];
    let mut sizes = vec![0usize; language.terms.len()];
    for rule in language.reach(roots.iter().copied()) {
        for term in language.terms_of(rule) {
            let copies = match language.terms[term] {
                Term::Rule(used) => usize::from(small[used]),
                Term::Repeat(count, _) => count.max.unwrap_or(count.min.max(1)) as usize,
                _ => 1,
            };
            let parts: usize = language.parts(term).iter().map(|&part| sizes[part]).sum();
            sizes[term] = parts.saturating_mul(copies).min(SMALL) + 1;
        }
        small[rule] =
            sizes[language.bodies[rule]] <= SMALL && !language.rules.recursion.recursive[rule];
    }
    small
}
