//! Texts that between them take every alternative of a rule, after Purdom (1972).
//!
//! Each text heads for one alternative that none has taken, and takes others on the way while it
//! is short. An option counts as two alternatives: there, and left out.

use rustc_hash::FxHashSet;

use super::alphabet::{READABLE, readable};
use super::chart::Answer;
use super::derive::{Chooser, Routes, derive};
use super::terms::{Language, Term, TermId};
use super::{Matcher, Text};
use crate::automata::Exhausted;
use crate::base::wording::{count, quoted};
use crate::base::{Code, Diagnostic, Limit, Limits};
use crate::meaning::RuleId;

/// A text of this many characters takes on nothing more than it must.
const FULL: usize = 40;
/// A warning points at this many of the alternatives that no text takes.
const MARKED: usize = 5;

#[derive(Debug)]
pub struct Samples {
    /// No two are the same, and the matcher has accepted each.
    pub texts: Vec<String>,
    /// Says which alternatives in the rule's reach no text takes, if any.
    pub warning: Option<Diagnostic>,
}

/// The same `seed` gives the same texts.
pub fn samples(
    language: &Language,
    rule: RuleId,
    seed: u64,
    limits: &Limits,
) -> Result<Samples, Diagnostic> {
    let mut matcher = Matcher::new(language, rule, limits)?;
    let name = quoted(language.name(rule));
    let located = |error| language.at_rule(rule, error);
    let refusal = |Exhausted| located(limits.refusal(Limit::Work));
    let mut sampler = Sampler::new(language, rule, seed);
    let (mut texts, mut seen, mut written) = (Vec::new(), FxHashSet::default(), 0);
    for codes in &mut sampler {
        written += codes.len();
        if written > limits.get(Limit::FileSize) {
            return Err(located(limits.refusal(Limit::FileSize)));
        }
        if matcher.answer(Text::codes(&codes)).map_err(refusal)? != Answer::Match {
            let message = format!("the matcher does not confirm a sample of {name}");
            return Err(located(Diagnostic::error(Code::Undecided, message)));
        }
        let text: String = codes.into_iter().filter_map(char::from_u32).collect();
        texts.extend(seen.insert(text.clone()).then_some(text));
    }
    let why = "each needs an undefined rule, prose, a number that is no character, or a text too long to write";
    if texts.is_empty() {
        let error =
            Diagnostic::error(Code::Undecided, format!("no sample of {name} can be written"));
        return Err(located(error).note(why));
    }
    let missed: Vec<_> =
        sampler.goals.iter().filter(|goal| !sampler.taken.contains(goal)).collect();
    let warning = (!missed.is_empty()).then(|| {
        let message =
            format!("the samples of {name} leave out {}", count(missed.len(), "alternative"));
        let spans = missed.iter().take(MARKED).map(|goal| language.spans[goal.term()]);
        let warning = Diagnostic::warning(Code::Uncovered, message).note(why);
        spans.fold(warning, |warning, span| warning.at(span, ""))
    });
    Ok(Samples { texts, warning })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    Take(TermId),
    /// Of a repetition that may be empty.
    LeaveOut(TermId),
}

impl Goal {
    fn term(self) -> TermId {
        let (Self::Take(term) | Self::LeaveOut(term)) = self;
        term
    }
}

/// Gives the texts one at a time. They hold only characters, and are not yet confirmed.
pub(super) struct Sampler<'a> {
    language: &'a Language,
    rule: RuleId,
    routes: Routes,
    /// Those of the outermost rules come first.
    goals: Vec<Goal>,
    /// How many texts have been tried: one with no goal, and then one for each.
    tried: usize,
    taken: FxHashSet<Goal>,
    /// What the text in hand has added to `taken`.
    fresh: Vec<Goal>,
    random: u64,
}

impl<'a> Sampler<'a> {
    pub fn new(language: &'a Language, rule: RuleId, seed: u64) -> Self {
        let written =
            language.reach([rule]).into_iter().rev().filter(|&rule| language.place(rule).is_some());
        let mut goals = Vec::new();
        for term in written.flat_map(|rule| language.terms_of(rule)) {
            match &language.terms[term] {
                Term::Choice(parts) => goals.extend(parts.iter().copied().map(Goal::Take)),
                Term::Repeat(count, item) if count.min == 0 => {
                    goals.extend([Goal::Take(*item), Goal::LeaveOut(term)])
                }
                _ => {}
            }
        }
        let routes = Routes::new(language, rule);
        let (taken, fresh) = Default::default();
        Self { language, rule, routes, goals, tried: 0, taken, fresh, random: seed }
    }

    /// SplitMix64, written out so that no new version of a library changes what a seed gives.
    fn below(&mut self, bound: u64) -> u64 {
        self.random = self.random.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.random ^ (self.random >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed ^ (mixed >> 31)) % bound
    }

    fn take(&mut self, goal: Goal) {
        self.fresh.extend(self.taken.insert(goal).then_some(goal));
    }

    /// Whether a text that has come so far should go out of its way for `term`.
    fn wants(&self, term: TermId, written: usize) -> bool {
        let fits =
            self.language.shortest[term].is_some_and(|shortest| shortest.length <= FULL as u64);
        fits && written < FULL && !self.taken.contains(&Goal::Take(term))
    }
}

impl Iterator for Sampler<'_> {
    type Item = Vec<u32>;

    fn next(&mut self) -> Option<Vec<u32>> {
        loop {
            let goal = match self.tried.checked_sub(1) {
                Some(at) => *self.goals.get(at)?,
                None => Goal::Take(self.language.bodies[self.rule]),
            };
            self.tried += 1;
            if self.taken.contains(&goal) {
                continue;
            }
            let Some(route) = self.routes.to(goal.term()) else { continue };
            self.fresh.clear();
            let filling = matches!(goal, Goal::LeaveOut(_)).then_some(&[][..]);
            self.take(goal);
            match derive(self.language, &route, filling, self) {
                Some(text) if text.iter().all(|&code| char::from_u32(code).is_some()) => {
                    return Some(text);
                }
                _ => self.fresh.iter().for_each(|goal| _ = self.taken.remove(goal)),
            }
        }
    }
}

impl Chooser for Sampler<'_> {
    fn code(&mut self, first: u32, last: u32) -> u32 {
        let (rank, first) = readable(first, last);
        let last = READABLE.get(rank).map_or(last, |band| last.min(band.1));
        first + self.below(u64::from(last - first).min(63) + 1) as u32
    }

    fn alternative(&mut self, choice: TermId, written: usize) -> Option<TermId> {
        let language = self.language;
        let parts = language.parts(choice);
        let (before, after) = parts.split_at(self.below(parts.len().max(1) as u64) as usize);
        // Any single character will do as well as the shortest text.
        let is_as_short = |&part: &TermId| {
            language.shortest[choice].is_some_and(|shortest| shortest.length == 1)
                && matches!(language.terms[part], Term::Range(first, _) if (0x20..0x7F).contains(&first))
        };
        let parts = after.iter().chain(before).copied().take(64);
        parts.clone().find(|&part| self.wants(part, written)).or(parts.take(1).find(is_as_short))
    }

    fn copies(&mut self, repeat: TermId, least: u32, most: u32, written: usize) -> u32 {
        let copies = match self.language.parts(repeat) {
            &[item] if self.wants(item, written) => {
                least.max(1).saturating_add(self.below(3) as u32).min(most)
            }
            _ => least,
        };
        if copies == 0 {
            self.take(Goal::LeaveOut(repeat));
        }
        copies
    }

    fn passes(&mut self, term: TermId) {
        self.take(Goal::Take(term));
    }
}
