//! Between a grammar and a drawing: is a state where its rule is?
//!
//! Where a state shares its name with a state rule, a run that enters the rule must be able to
//! stand in the state, and may stand there only while that is the last state rule it entered. Both
//! machines are followed together, breadth-first, through every pair of state sets that a run
//! reaches.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::runs::Trail;
use super::side::{Refusal, Setting, Side};
use crate::automata::{Closure, Key, SILENT, State};
use crate::base::{Limit, Mark, Text};
use crate::meaning::{Machine, RuleId, Show};
use crate::models::drawing::NodeId;

/// Pairs of sets are larger than states, so fewer of them fit in the limit.
const STATES_PER_PAIR: usize = 2;

/// A run after which the drawing is in one state, and the grammar in the rule of another.
#[derive(Debug)]
pub struct Misplaced {
    /// The side that is the drawing, and the run's way through it.
    pub side: usize,
    pub trail: Trail,
    pub keys: Vec<Key>,
    /// The names of the boxes that the run leads to.
    pub boxes: Vec<Text>,
    pub rule: Mark,
}

/// The boxes of a drawing that have the name of a state rule, with that rule.
pub fn named_rules(written: &Side, drawn: &Side) -> FxHashMap<NodeId, RuleId> {
    let rules =
        written.member.subject.rules().filter(|rules| rules.recursion.state.contains(&true));
    let Some((rules, (figure, view))) = rules.zip(drawn.drawn()) else { return Default::default() };
    let opened = |rule: &RuleId| {
        written.machine.entries.binary_search_by_key(rule, |&(rule, _)| rule).is_ok()
    };
    let rule_of = |node| Some((node, rules.spelled(&figure.name(node)?.text).filter(opened)?));
    figure.ids().filter(|&node| view.boxes[node] == Show::Silent).filter_map(rule_of).collect()
}

/// The sides must have the same runs.
pub fn compare(sides: [&Side; 2], setting: &Setting) -> Result<Option<Misplaced>, Refusal> {
    let side = usize::from(sides[1].drawn().is_some());
    let [written, drawn] = [sides[1 - side], sides[side]];
    let rule_of = named_rules(written, drawn);
    let both = written.member.subject.rules().zip(drawn.member.figure());
    let Some((rules, figure)) = both.filter(|_| !rule_of.is_empty()) else { return Ok(None) };
    let walk = Walk::new([&written.machine, &drawn.machine], rule_of);
    let keys = walk.machines.map(|machine| machine.alphabet(&setting.keying));
    let refusal = || Refusal(side, setting.limits.refusal(Limit::States).at(drawn.span(), ""));
    let found = walk.search(&keys, setting.limits.get(Limit::States)).ok_or_else(refusal)?;
    Ok(found.map(|(keys, Fault { boxes, rule })| {
        let boxes = boxes.into_iter().filter(|node| node.index() < figure.nodes.len());
        Misplaced {
            side,
            trail: Trail::new(&drawn.machine, &keys, &setting.keying, drawn.span()),
            keys,
            boxes: boxes.filter_map(|node| Some(figure.name(node)?.text.clone())).collect(),
            rule: Mark { span: rules.rules[rule].span, text: rules.rules[rule].name.clone() },
        }
    }))
}

/// The boxes that the drawing is in, where it should not be, and the rule that the grammar is in.
struct Fault {
    boxes: Vec<NodeId>,
    rule: RuleId,
}

struct Walk<'a> {
    /// The grammar's and the drawing's.
    machines: [&'a Machine; 2],
    rule_of: FxHashMap<NodeId, RuleId>,
    /// The rule that each entry state enters, and whether a box has its name.
    entered: FxHashMap<State, (RuleId, bool)>,
}

impl<'a> Walk<'a> {
    fn new(machines: [&'a Machine; 2], rule_of: FxHashMap<NodeId, RuleId>) -> Self {
        let drawn: FxHashSet<_> = rule_of.values().collect();
        let entries = machines[0].entries.iter();
        let entered =
            entries.map(|&(rule, entry)| (entry, (rule, drawn.contains(&rule)))).collect();
        Self { machines, rule_of, entered }
    }

    /// The least run with a fault, if any. `None` if the budget runs out first.
    fn search(&self, keys: &[Vec<Key>; 2], budget: usize) -> Option<Option<(Vec<Key>, Fault)>> {
        let mut closures = self.machines.map(|machine| Closure::new(&machine.nfa));
        let first = self.machines.map(|machine| machine.nfa.starts.clone());
        let mut seen = FxHashSet::from_iter([first.clone()]);
        let mut pairs: Vec<(_, Option<(usize, &Key)>)> = vec![(first, None)];
        let (mut at, mut work) = (0, 0);
        while let Some((seeds, _)) = pairs.get_mut(at) {
            let seeds = std::mem::take(seeds);
            let sets = [0, 1].map(|side| closures[side].of(seeds[side].iter().copied()).to_vec());
            if let Some(fault) = self.fault(&sets) {
                let steps = std::iter::successors(pairs[at].1, |&(from, _)| pairs[from].1);
                let mut run: Vec<_> = steps.map(|(_, key)| key.clone()).collect();
                run.reverse();
                return Some(Some((run, fault)));
            }
            let mut moves: BTreeMap<&Key, [Vec<State>; 2]> = BTreeMap::new();
            for side in [0, 1] {
                let edges =
                    sets[side].iter().flat_map(|&state| self.machines[side].nfa.edges(state));
                for edge in edges.filter(|edge| edge.symbol != SILENT) {
                    moves.entry(&keys[side][edge.symbol as usize]).or_default()[side].push(edge.to);
                }
            }
            for (key, mut next) in moves {
                next.iter_mut().for_each(|states| {
                    states.sort_unstable();
                    states.dedup();
                });
                if seen.insert(next.clone()) {
                    work += STATES_PER_PAIR + (next[0].len() + next[1].len()) / 8;
                    pairs.push((next, Some((at, key))));
                }
            }
            if work > budget {
                return None;
            }
            at += 1;
        }
        Some(None)
    }

    fn fault(&self, [written, drawn]: &[Vec<State>; 2]) -> Option<Fault> {
        let [grammar, drawing] = self.machines;
        let boxes =
            || drawn.iter().flat_map(|state| drawing.nodes(state)).map(|&node| NodeId(node));
        let stood: FxHashSet<_> = boxes().filter_map(|node| self.rule_of.get(&node)).collect();
        let mut entered = written.iter().filter_map(|state| self.entered.get(state));
        if let Some(&(rule, _)) = entered.find(|(rule, drawn)| *drawn && !stood.contains(rule)) {
            return Some(Fault { boxes: boxes().collect(), rule });
        }
        // A state that only hands over to the next rule is not one that a run stays in.
        let stays = |state: &&State| {
            let steps = || grammar.nfa.edges(**state).iter().any(|edge| edge.symbol != SILENT);
            self.entered.contains_key(state) || grammar.nfa.ends[**state as usize] || steps()
        };
        let within: Vec<_> = written
            .iter()
            .filter(stays)
            .map(|&state| grammar.zones[state as usize] as RuleId)
            .collect();
        let stray = boxes()
            .find(|node| self.rule_of.get(node).is_some_and(|rule| !within.contains(rule)))?;
        Some(Fault { boxes: vec![stray], rule: *within.first()? })
    }
}
