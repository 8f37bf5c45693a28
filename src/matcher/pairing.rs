//! Which rule of one grammar stands for which of another.
//!
//! A pair is only a guess that two rules match the same texts. Nothing rests on it until it is
//! proved, so a bad guess costs a proof at most.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Language;
use crate::meaning::RuleId;
use crate::models::key;

pub type PairId = usize;

#[derive(Debug)]
pub struct Pairing {
    pub pairs: Vec<[RuleId; 2]>,
    /// By side and rule.
    pub pair_of: [Vec<Option<PairId>>; 2],
    /// The pairs from this one on have different names, and were guessed from where they are used.
    pub first_guess: PairId,
}

impl Pairing {
    /// Pairs the `given` rules, and then those that share a name.
    pub fn new(sides: [&Language; 2], given: Option<[RuleId; 2]>) -> Self {
        let pair_of = sides.map(|side| vec![None; side.bodies.len()]);
        let mut pairing = Self { pairs: Vec::new(), pair_of, first_guess: 0 };
        given.into_iter().for_each(|rules| pairing.add(rules));
        // EBNF has no `-` in names, so keys come second.
        for spelling in [str::to_lowercase, key] {
            let names = |side: usize| {
                (0..sides[side].bodies.len())
                    .map(move |rule| (spelling(sides[side].name(rule)), rule))
            };
            let free = names(1).rev().filter(|&(_, rule)| pairing.pair_of[1][rule].is_none());
            let rights: FxHashMap<_, _> = free.collect();
            for (name, left) in names(0) {
                let is_written =
                    |&&right: &&RuleId| sides[0].place(left).or(sides[1].place(right)).is_some();
                if let Some(&right) = rights.get(&name).filter(is_written) {
                    pairing.add([left, right]);
                }
            }
        }
        pairing.first_guess = pairing.pairs.len();
        pairing.guess_renames(sides);
        pairing
    }

    /// A recursive rule cannot be opened, so without a pair it would defeat every proof.
    fn guess_renames(&mut self, sides: [&Language; 2]) {
        let mut at = 0;
        while let Some(&rules) = self.pairs.get(at) {
            let [lefts, rights] = [0, 1].map(|side| {
                let (mut found, mut pending) = (Vec::new(), vec![rules[side]]);
                let mut seen = FxHashSet::default();
                while let Some(rule) = pending.pop() {
                    for used in sides[side].uses(rule) {
                        if self.pair_of[side][used].is_none() && seen.insert(used) {
                            let is_recursive = sides[side].rules.recursion.recursive[used];
                            if is_recursive { found.push(used) } else { pending.push(used) }
                        }
                    }
                }
                found
            });
            if lefts.len() == rights.len() {
                lefts.into_iter().zip(rights).for_each(|rules| self.add(rules.into()));
            }
            at += 1;
        }
    }

    fn add(&mut self, [left, right]: [RuleId; 2]) {
        if self.pair_of[0][left].or(self.pair_of[1][right]).is_none() {
            self.pair_of[0][left] = Some(self.pairs.len());
            self.pair_of[1][right] = Some(self.pairs.len());
            self.pairs.push([left, right]);
        }
    }
}
