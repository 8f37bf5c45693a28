//! Writes texts that a rule derives, by way of a chosen term.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::alphabet::readable;
use super::terms::{Language, Term, TermId};
use crate::meaning::RuleId;
use crate::models::grammar::Count;

/// No text is written that takes more terms than this.
const MOST_TERMS: usize = 1 << 20;

/// The shortest way from a rule down to each term that some text of the rule passes through.
pub struct Routes {
    /// Nearest first.
    pub terms: Vec<TermId>,
    above: FxHashMap<TermId, Option<TermId>>,
}

impl Routes {
    pub fn new(language: &Language, rule: RuleId) -> Self {
        let mut routes = Self { terms: Vec::new(), above: FxHashMap::default() };
        let mut pending = VecDeque::from([(language.bodies[rule], None)]);
        while let Some((term, above)) = pending.pop_front() {
            if language.shortest[term].is_some() && !routes.above.contains_key(&term) {
                routes.above.insert(term, above);
                routes.terms.push(term);
                pending.extend(language.parts(term).iter().map(|&part| (part, Some(term))));
            }
        }
        routes
    }

    /// The terms from the rule's body to `term`.
    pub fn to(&self, term: TermId) -> Option<Vec<TermId>> {
        self.above.get(&term)?;
        let mut route: Vec<_> =
            std::iter::successors(Some(term), |term| self.above[term]).collect();
        route.reverse();
        Some(route)
    }
}

/// Makes the choices that the route leaves open. By default each gives the shortest text.
pub trait Chooser {
    fn code(&mut self, first: u32, last: u32) -> u32 {
        readable(first, last).1
    }

    fn letter(&mut self, letter: u8) -> u8 {
        letter
    }

    /// An alternative that has a text, other than the shortest. There must be an end to these.
    fn alternative(&mut self, _choice: TermId, _written: usize) -> Option<TermId> {
        None
    }

    /// How often to write the item of a repetition, which must be `least` times or more.
    fn copies(&mut self, _repeat: TermId, least: u32, _most: u32, _written: usize) -> u32 {
        least
    }

    /// Hears of each term that is written.
    fn passes(&mut self, _term: TermId) {}
}

pub struct Least;

impl Chooser for Least {}

/// A text of the first term of `route` that passes through the rest. If there is a `filling`, it
/// stands for the last. Gives nothing if the text would be too long.
pub fn derive(
    language: &Language,
    route: &[TermId],
    filling: Option<&[u32]>,
    chooser: &mut impl Chooser,
) -> Option<Vec<u32>> {
    let mut text = Vec::new();
    // Each term comes with its place in the route, if it is on it.
    let mut pending = vec![(*route.first()?, Some(0))];
    let mut room = MOST_TERMS;
    while let Some((term, place)) = pending.pop() {
        room = room.checked_sub(1)?;
        if let Some(filling) = filling.filter(|_| place == Some(route.len() - 1)) {
            text.extend(filling);
            continue;
        }
        chooser.passes(term);
        let next = place.and_then(|place| Some((*route.get(place + 1)?, Some(place + 1))));
        let placed = |part| next.filter(|&(next, _)| next == part).unwrap_or((part, None));
        match &language.terms[term] {
            &Term::Range(first, last) => text.push(chooser.code(first, last)),
            &Term::Letter(letter) => text.push(chooser.letter(letter).into()),
            Term::Unknown(_) => return None,
            Term::Rule(_) | Term::Sequence(_) => {
                pending.extend(language.parts(term).iter().rev().map(|&part| placed(part)));
            }
            Term::Choice(_) => {
                let shortest = language.shortest[term]?.by;
                let free = || (chooser.alternative(term, text.len()).unwrap_or(shortest), None);
                pending.push(next.unwrap_or_else(free));
            }
            &Term::Repeat(Count { min, max }, item) => {
                let most = language.shortest[item].map_or(0, |_| max.unwrap_or(u32::MAX));
                let least = min.max(next.is_some().into());
                let copies = chooser.copies(term, least, most, text.len()) as usize;
                room = room.checked_sub(copies)?;
                pending.extend(
                    (0..copies).map(|copy| if copy == 0 { placed(item) } else { (item, None) }),
                );
            }
        }
    }
    Some(text)
}
