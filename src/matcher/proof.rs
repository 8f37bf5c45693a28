//! Proves that paired rules match the same texts.
//!
//! Every pair is first assumed equal. The two rules of a pair are opened into fragments, in which
//! an assumed pair is one symbol on both sides, and the fragments are compared as automata. A pair
//! that fails is assumed no more, and the pairs that relied on it are tried again.
//!
//! What is left is proved: the two grammars have been rewritten into one and the same system of
//! equations, by steps that keep its least solution (unfolding a rule, and Arden's rule). For
//! regular rules the fragments have no calls, so a failure there is a difference.
//!
//! An unknown is one more symbol, so a proof holds whatever it stands for, provided that the same
//! words stand for the same thing on both sides.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::alphabet::Alphabet;
use super::fragment::{Fragment, Loops, Opening, Step};
use super::pairing::{PairId, Pairing};
use super::terms::{Language, Term};
use crate::automata::{Ends, Exhausted, Key, witness};
use crate::base::{Limit, Limits};
use crate::meaning::RuleId;

/// The states that an attempt may make when its failure would not show a difference.
const ATTEMPT: usize = 30_000;
/// One edge of an automaton takes about as long as this many steps of the matcher.
const WORK_PER_EDGE: usize = 8;

pub struct Prover<'a> {
    sides: [&'a Language; 2],
    pairing: &'a Pairing,
    loops: [Loops; 2],
    /// By pair. Once [`Self::prove`] has run, what is still assumed is proved.
    pub assumed: Vec<bool>,
    /// By pair, what was learnt from its failure.
    pub failures: Vec<Failure>,
    unknowns: FxHashMap<Option<String>, usize>,
    states: usize,
    work: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Failure {
    /// Runs on which the fragments differ. A call is of a side and a rule.
    pub runs: Vec<Vec<Piece>>,
    /// The limit that kept an exact answer from being found.
    pub limit: Option<Limit>,
}

#[derive(Debug, Clone, Copy)]
pub enum Piece {
    Read(u32, u32),
    Call(usize, RuleId),
    Unknown,
}

struct Attempt {
    /// The pairs that stood as symbols.
    relied_on: BTreeSet<PairId>,
    difference: Option<Vec<Piece>>,
}

impl<'a> Prover<'a> {
    pub fn new(sides: [&'a Language; 2], pairing: &'a Pairing, limits: &Limits) -> Self {
        Self {
            sides,
            pairing,
            loops: sides.map(Loops::new),
            assumed: vec![false; pairing.pairs.len()],
            failures: vec![Failure::default(); pairing.pairs.len()],
            unknowns: FxHashMap::default(),
            states: limits.get(Limit::States),
            work: limits.get(Limit::Work),
        }
    }

    /// Tries to prove `pairs`, which is quickest if each comes after those that it uses.
    pub fn prove(&mut self, pairs: &[PairId]) {
        pairs.iter().for_each(|&pair| self.assumed[pair] = true);
        let mut reliers = vec![Vec::new(); self.assumed.len()];
        let mut is_pending = self.assumed.clone();
        let mut pending = VecDeque::from(pairs.to_vec());
        while let Some(pair) = pending.pop_front() {
            is_pending[pair] = false;
            match self.try_pair(pair) {
                Ok(relied_on) => relied_on.into_iter().for_each(|other| reliers[other].push(pair)),
                Err(failure) => {
                    (self.assumed[pair], self.failures[pair]) = (false, failure);
                    for other in std::mem::take(&mut reliers[pair]) {
                        if self.assumed[other] && !std::mem::replace(&mut is_pending[other], true) {
                            pending.push_back(other);
                        }
                    }
                }
            }
        }
    }

    pub fn is_regular(&self, pair: PairId) -> bool {
        (0..2).all(|side| self.loops[side].regular[self.pairing.pairs[pair][side]])
    }

    /// Whether a pair that failed would pass if the pairs beneath it had, and if letters had no
    /// case where `caseless` is set. This chooses what to report, and proves nothing.
    pub fn is_locally_equal(&mut self, pair: PairId, caseless: bool) -> bool {
        let budget = self.states.min(ATTEMPT);
        let keeps: [fn(&Self, PairId) -> bool; 2] =
            [|_, _| true, |prover, other| !prover.assumed[other] || prover.is_nested(other)];
        keeps.into_iter().any(|keeps| {
            let kept = |other| self.is_credible(other) && keeps(self, other);
            let attempt = self.fragments(pair, &kept, budget).and_then(|mut fragments| {
                fragments.iter_mut().filter(|_| caseless).for_each(ignore_case);
                self.attempt(fragments, Self::is_credible, budget)
            });
            attempt.is_ok_and(|attempt| attempt.difference.is_none())
        })
    }

    /// A guess that failed says nothing about the rules above it.
    fn is_credible(&self, pair: PairId) -> bool {
        pair < self.pairing.first_guess || self.assumed[pair]
    }

    fn is_nested(&self, pair: PairId) -> bool {
        let is_recursive = |side: usize| {
            self.sides[side].rules.recursion.recursive[self.pairing.pairs[pair][side]]
        };
        !self.is_regular(pair) && (0..2).any(is_recursive)
    }

    /// Opens more and more: no assumed pair, then those that are not nested in themselves, then all.
    fn try_pair(&mut self, pair: PairId) -> Result<BTreeSet<PairId>, Failure> {
        let is_regular = self.is_regular(pair);
        let levels: [fn(&Self, PairId) -> bool; 3] = [|_, _| true, Self::is_nested, |_, _| false];
        let mut failure = Failure::default();
        let mut kept_before: Option<BTreeSet<PairId>> = None;
        for (level, keeps) in levels.into_iter().enumerate().take(if is_regular { 2 } else { 3 }) {
            if kept_before.as_ref().is_some_and(|kept| kept.iter().all(|&other| keeps(self, other)))
            {
                continue;
            }
            let is_exact = is_regular && level == 1;
            let budget = if is_exact { self.states } else { self.states.min(ATTEMPT) };
            let kept = |other| self.assumed[other] && keeps(self, other);
            let attempt = self.fragments(pair, &kept, budget).and_then(|fragments| {
                self.attempt(fragments, |prover, other| prover.assumed[other], budget)
            });
            match attempt {
                Ok(Attempt { relied_on, difference: None }) => return Ok(relied_on),
                Ok(Attempt { relied_on, difference: Some(run) }) => {
                    failure.runs.push(run);
                    kept_before = Some(relied_on);
                }
                Err(Exhausted) if self.work == 0 => failure.limit = Some(Limit::Work),
                Err(Exhausted) => {
                    self.work = self.work.saturating_sub(budget * WORK_PER_EDGE);
                    if is_exact {
                        failure.limit = Some(Limit::States);
                        // The rules above this one would all reach the same limit.
                        self.states = self.states.min(ATTEMPT);
                    }
                }
            }
        }
        Err(failure)
    }

    fn fragments(
        &self,
        pair: PairId,
        keeps: &dyn Fn(PairId) -> bool,
        budget: usize,
    ) -> Result<[Fragment; 2], Exhausted> {
        if self.work == 0 {
            return Err(Exhausted);
        }
        let fragment = |side: usize| {
            let opens = |rule: RuleId| !self.pairing.pair_of[side][rule].is_some_and(keeps);
            let (language, loops) = (self.sides[side], Some(&self.loops[side]));
            Opening { language, opens: &opens, loops, budget }
                .fragment(self.pairing.pairs[pair][side])
        };
        Ok([fragment(0)?, fragment(1)?])
    }

    /// Compares two fragments, in which the calls of a pair are one symbol if it is `shared`.
    fn attempt(
        &mut self,
        mut fragments: [Fragment; 2],
        shared: fn(&Self, PairId) -> bool,
        budget: usize,
    ) -> Result<Attempt, Exhausted> {
        let mut relied_on = BTreeSet::new();
        // A call becomes `2 * rule + side`, and that of a shared pair goes by its left rule.
        for (side, fragment) in fragments.iter_mut().enumerate() {
            for (_, step, _) in &mut fragment.edges {
                *step = match *step {
                    Step::Call(rule) => match self.pairing.pair_of[side][rule] {
                        Some(pair) if shared(self, pair) => {
                            relied_on.insert(pair);
                            Step::Call(2 * self.pairing.pairs[pair][0])
                        }
                        _ => Step::Call(2 * rule + side),
                    },
                    Step::Unknown(term) => {
                        Step::Unknown(self.unknown(&self.sides[side].terms[term]))
                    }
                    step => step,
                };
            }
            self.work = self.work.saturating_sub(fragment.edges.len());
        }
        let [left, right] = &fragments;
        if left == right {
            return Ok(Attempt { relied_on, difference: None });
        }
        let alphabet = Alphabet::of(&[left, right]);
        let graphs = [alphabet.graph(left, true, budget)?, alphabet.graph(right, true, budget)?];
        let edges: usize =
            graphs.iter().map(|graph| graph.dfa().states() * graph.keys().len()).sum();
        self.work = self.work.saturating_sub(edges * WORK_PER_EDGE);
        let piece = |key: &Key| match alphabet.keyed(key) {
            Step::Read(first, last) => Piece::Read(first, last),
            Step::Call(call) => Piece::Call(call % 2, call / 2),
            Step::Unknown(_) | Step::Silent => Piece::Unknown,
        };
        let difference = witness(&graphs[0], &graphs[1], Ends::Compared);
        let difference = difference.map(|found| found.run.iter().map(piece).collect());
        Ok(Attempt { relied_on, difference })
    }

    /// One number for the same name or the same words, on either side.
    fn unknown(&mut self, term: &Term) -> usize {
        let next = self.unknowns.len();
        *self.unknowns.entry(term.unknown()).or_insert(next)
    }
}

fn ignore_case(fragment: &mut Fragment) {
    for at in 0..fragment.edges.len() {
        let (from, Step::Read(first, last), to) = fragment.edges[at] else { continue };
        for (low, high) in [(0x41, 0x5A), (0x61, 0x7A)] {
            let (first, last) = (first.max(low), last.min(high));
            if first <= last {
                fragment.edges.push((from, Step::Read(first ^ 0x20, last ^ 0x20), to));
            }
        }
    }
}
