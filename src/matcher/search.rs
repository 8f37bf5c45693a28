//! Looks for a text that only one of two rules matches. Whatever suggests a text, it counts only
//! once one matcher has accepted it and the other has refused it.

use rustc_hash::FxHashSet;

use super::alphabet::{Alphabet, readable};
use super::chart::{Answer, Chart, DEAD};
use super::derive::{Least, Routes, derive};
use super::expected::expected;
use super::fragment::Step;
use super::network::{Network, Opened};
use super::proof::Piece;
use super::samples::Sampler;
use super::terms::Language;
use super::text::{Text, Unit};
use crate::automata::Exhausted;
use crate::base::{Diagnostic, Limit, Limits};
use crate::meaning::RuleId;

/// The work that one walk through all short texts may take, and the samples tried for one rule.
const WALK: usize = 2_000_000;
const SAMPLES: usize = 2_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Witness {
    /// Code points, or numbers that the grammar uses as such.
    pub text: Vec<u32>,
    /// The side that matches it.
    pub side: usize,
    /// How far the other side gets, and what it expects there.
    pub stop: usize,
    pub expected: String,
}

pub struct Search<'a> {
    sides: [&'a Language; 2],
    charts: [Chart; 2],
    /// One code point of each class, the most readable first.
    codes: Vec<u32>,
    work: usize,
}

impl<'a> Search<'a> {
    /// Only `pairs` can be searched.
    pub fn new(
        sides: [&'a Language; 2],
        pairs: &[[RuleId; 2]],
        limits: &Limits,
    ) -> Result<Self, Diagnostic> {
        let chart = |side: usize| {
            let roots: Vec<_> = pairs.iter().map(|rules| rules[side]).collect();
            Network::new(sides[side], &roots, Opened::Core, limits).map(Chart::new)
        };
        let charts = [chart(0)?, chart(1)?];
        let alphabet = Alphabet::new(charts.iter().flat_map(|chart| chart.network.reads()));
        let best = |class| match alphabet.step(class) {
            Step::Read(first, last) => Some(readable(first, last)),
            _ => None,
        };
        let mut codes: Vec<_> = (0..alphabet.classes()).filter_map(best).collect();
        codes.sort_unstable();
        let codes = codes.into_iter().map(|(_, code)| code).collect();
        Ok(Self { sides, charts, codes, work: limits.get(Limit::Work) / 2 })
    }

    /// Tries a run on which the fragments differ, with the shortest text in place of each call.
    pub fn follow(&mut self, rules: [RuleId; 2], run: &[Piece]) -> Option<Witness> {
        let mut text = Vec::new();
        for &piece in run {
            match piece {
                Piece::Read(first, last) => text.push(readable(first, last).1),
                Piece::Call(side, rule) => {
                    let language = self.sides[side];
                    text.extend(derive(language, &[language.bodies[rule]], None, &mut Least)?);
                }
                Piece::Unknown => return None,
            }
            if text.len() > self.work {
                return None;
            }
        }
        self.confirm(rules, text)
    }

    /// Tries the witnesses of other pairs, each in the shortest text that has room for it.
    pub fn embed(
        &mut self,
        rules: [RuleId; 2],
        inner: &[([RuleId; 2], Witness)],
    ) -> Option<Witness> {
        let routes = [0, 1].map(|side| Routes::new(self.sides[side], rules[side]));
        self.work = self.work.checked_sub(routes[0].terms.len() + routes[1].terms.len())?;
        let sides = self.sides;
        let texts = inner.iter().filter_map(|(rules, Witness { text, side, .. })| {
            let route = routes[*side].to(sides[*side].bodies[rules[*side]])?;
            derive(sides[*side], &route, Some(text), &mut Least)
        });
        self.shortest(rules, texts.take(16))
    }

    /// Tries texts that take every alternative of either side.
    pub fn sample(&mut self, rules: [RuleId; 2]) -> Option<Witness> {
        let sides = self.sides;
        let texts = (0..2).flat_map(|side| Sampler::new(sides[side], rules[side], 0).take(SAMPLES));
        self.shortest(rules, texts)
    }

    /// Tries all texts, shortest first, so what this finds is a shortest witness. Texts that lead
    /// both matchers to the same sets are tried as one.
    pub fn walk(&mut self, rules: [RuleId; 2]) -> Option<Witness> {
        let budget = self.work.min(WALK);
        self.charts.iter_mut().for_each(|chart| chart.restart(budget));
        let text = self.first_difference(rules);
        let spent = self.charts.iter().map(|chart| budget - chart.budget).sum();
        self.work = self.work.saturating_sub(spent);
        self.confirm(rules, text.ok()??)
    }

    fn first_difference(&mut self, rules: [RuleId; 2]) -> Result<Option<Vec<u32>>, Exhausted> {
        /// The set of each side after a text, and whether it has met an unknown in it.
        type Spot = [(u32, bool); 2];
        let [left, right] = &mut self.charts;
        let start: Spot = [(left.first(rules[0])?, false), (right.first(rules[1])?, false)];
        let mut spots = vec![(start, None::<(usize, u32)>)];
        let mut seen = FxHashSet::from_iter([start]);
        let mut at = 0;
        while let Some(&([(a, a_open), (b, b_open)], before)) = spots.get(at) {
            let (a_open, b_open) =
                (a_open || left.unknown(a).is_some(), b_open || right.unknown(b).is_some());
            let (a_matches, b_matches) = (left.accepts(a), right.accepts(b));
            if a_matches != b_matches && !(if a_matches { b_open } else { a_open }) {
                let steps = std::iter::successors(before, |&(from, _)| spots[from].1);
                let mut text: Vec<_> = steps.map(|(_, code)| code).collect();
                text.reverse();
                return Ok(Some(text));
            }
            left.budget = left.budget.checked_sub(self.codes.len()).ok_or(Exhausted)?;
            for &code in &self.codes {
                let (a, b) = (left.next(a, Unit::Code(code))?, right.next(b, Unit::Code(code))?);
                let spot = [(a, a_open), (b, b_open)];
                let may_differ = (a != DEAD && !b_open) || (b != DEAD && !a_open);
                if may_differ && seen.insert(spot) {
                    spots.push((spot, Some((at, code))));
                }
            }
            at += 1;
        }
        Ok(None)
    }

    fn shortest(
        &mut self,
        rules: [RuleId; 2],
        texts: impl Iterator<Item = Vec<u32>>,
    ) -> Option<Witness> {
        let mut best: Option<Witness> = None;
        for text in texts {
            self.work = self.work.saturating_sub(text.len());
            if self.work == 0 {
                break;
            }
            if best.as_ref().is_none_or(|best| text.len() < best.text.len()) {
                best = self.confirm(rules, text).or(best);
            }
        }
        best
    }

    fn confirm(&mut self, rules: [RuleId; 2], text: Vec<u32>) -> Option<Witness> {
        let mut answer = |side: usize| {
            let answer = self.charts[side].run(rules[side], Text::codes(&text), self.work);
            self.work = self.charts[side].budget;
            answer.ok()
        };
        let (side, stop, set) = match (answer(0)?, answer(1)?) {
            (Answer::Match, Answer::NoMatch(stop, set)) => (0, stop, set),
            (Answer::NoMatch(stop, set), Answer::Match) => (1, stop, set),
            _ => return None,
        };
        let expected = expected(&mut self.charts[1 - side], set);
        Some(Witness { text, side, stop, expected })
    }
}
