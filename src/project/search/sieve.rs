//! Says, without parsing it, whether a source file may hold the table of some drawing.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashMap;

use super::Sought;
use crate::models::{affixes, words};

/// Most states of a table stand within so many bytes, and so many more for each state.
const REACH: usize = 1000;
const REACH_PER_STATE: usize = 600;

/// With more spellings than this, the fastest automaton would take too much memory.
const MOST_FOR_SPEED: usize = 4000;

pub struct Sieve {
    spellings: Option<AhoCorasick>,
    /// For each spelling, the drawings that have it and which of their states it is.
    owners: Vec<Vec<(usize, usize)>>,
    /// The number of states in each drawing.
    sizes: Vec<usize>,
}

impl Sieve {
    pub fn new(sought: &[Sought]) -> Self {
        let mut owners: FxHashMap<String, Vec<(usize, usize)>> = FxHashMap::default();
        for (drawing, Sought { states, .. }) in sought.iter().enumerate() {
            let names = Vec::from_iter(states.iter().map(|it| &*it[0]));
            let shortened = affixes::shortenings(&names);
            for (state, all) in states.iter().enumerate() {
                let names =
                    all.iter().map(String::as_str).chain(shortened.iter().map(|it| it[state]));
                for name in names.filter(|name| words(name).next().is_some()) {
                    let joined = ["", "_", "-", " "].map(|it| Vec::from_iter(words(name)).join(it));
                    for spelling in joined.iter().map(String::as_str).chain([name]) {
                        let own = owners.entry(spelling.to_ascii_lowercase()).or_default();
                        own.extend(
                            (own.last() != Some(&(drawing, state))).then_some((drawing, state)),
                        );
                    }
                }
            }
        }
        let (spellings, owners): (Vec<_>, Vec<_>) = owners.into_iter().unzip();
        let kind = (spellings.len() <= MOST_FOR_SPEED).then_some(AhoCorasickKind::DFA);
        let built =
            AhoCorasick::builder().ascii_case_insensitive(true).kind(kind).build(&spellings);
        let sizes = sought.iter().map(|it| it.states.len()).collect();
        Self { spellings: built.ok().filter(|_| !spellings.is_empty()), owners, sizes }
    }

    /// The drawings of whose states `text` names most, close together and some of them twice.
    pub fn drawings(&self, text: &str) -> Vec<usize> {
        let bytes = text.as_bytes();
        let mut mentions: FxHashMap<usize, Vec<(usize, usize)>> = FxHashMap::default();
        for found in self.spellings.iter().flat_map(|all| all.find_overlapping_iter(bytes)) {
            let is_break = |at: usize| match (at.checked_sub(1).map(|it| bytes[it]), bytes.get(at))
            {
                (Some(before), Some(after))
                    if before.is_ascii_alphabetic() && after.is_ascii_alphabetic() =>
                {
                    after.is_ascii_uppercase()
                        && (before.is_ascii_lowercase()
                            || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
                }
                _ => true,
            };
            if is_break(found.start()) && is_break(found.end()) {
                for &(drawing, state) in &self.owners[found.pattern()] {
                    mentions.entry(drawing).or_default().push((found.end(), state));
                }
            }
        }
        let hits = mentions.iter().filter(|&(&drawing, all)| are_close(all, self.sizes[drawing]));
        hits.map(|(&drawing, _)| drawing).collect()
    }
}

/// `mentions` are offsets and states, in order.
fn are_close(mentions: &[(usize, usize)], size: usize) -> bool {
    let (mut counts, mut distinct, mut first) = (vec![0usize; size], 0, 0);
    mentions.iter().enumerate().any(|(last, &(at, state))| {
        distinct += usize::from(counts[state] == 0);
        counts[state] += 1;
        while at.saturating_sub(mentions[first].0) > REACH + REACH_PER_STATE * size {
            counts[mentions[first].1] -= 1;
            distinct -= usize::from(counts[mentions[first].1] == 0);
            first += 1;
        }
        2 * distinct > size && last - first >= distinct
    })
}
