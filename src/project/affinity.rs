//! Whether two blocks of a document look like encodings of one machine.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Encoding, EncodingId, Subject, Subjects};
use crate::documents::SectionId;
use crate::meaning::Keys;
use crate::models::grammar::{Definition, Grammar};
use crate::models::key;

/// In a block that cannot be read, any few words in a row may be a name.
const WORDS_IN_A_NAME: usize = 4;

/// Two drawings are twins if they share more than half of the smaller one's box names.
pub fn are_twins(shared: usize, names: [usize; 2]) -> bool {
    2 * shared > names[0].min(names[1])
}

/// The grammars among `blocks` that only supply rules to another of them, and so are a part of that
/// encoding. That leaves at least one block.
pub fn fragments(blocks: &[EncodingId], subjects: &Subjects) -> FxHashSet<EncodingId> {
    let grammar = |id: EncodingId| subjects.project.encodings[id].grammar();
    let grammars: Vec<_> = blocks.iter().filter_map(|&id| Some((id, grammar(id)?))).collect();
    let mut fragments = FxHashSet::default();
    for &(id, whole) in grammars.iter().filter(|_| grammars.len() > 1) {
        if fragments.contains(&id) {
            continue;
        }
        let Ok(Subject::Grammar(rules)) = subjects.get(id) else { continue };
        let own = whole.by_name();
        let adds = |rule: &Definition| {
            let restates = !rule.incremental && own.contains_key(&rule.name.to_lowercase());
            rules.find(&rule.name).is_some() && !restates
        };
        let is_part = |part: &Grammar| part.definitions.iter().all(adds);
        let lenders = rules.borrowed_from.iter().copied();
        fragments.extend(lenders.filter(|&lender| grammar(lender).is_some_and(is_part)));
    }
    fragments
}

/// The words of one block.
#[derive(Debug, Default)]
pub struct Profile {
    section: SectionId,
    keys: Keys,
    /// How many names and labels `keys` stands for.
    size: usize,
    box_names: Keys,
    /// The id of each Mermaid box that has a label of its own, by the key of that label.
    ids: FxHashMap<String, String>,
    empty: bool,
    /// Not all its words are known, so it may be like any block.
    partial: bool,
}

impl Profile {
    /// `subject` is `None` for a block that cannot be read.
    pub fn new(encoding: &Encoding, subject: Option<&Subject>) -> Self {
        let block = &encoding.block;
        let mut profile =
            Self { section: block.section, empty: block.is_empty(), ..Self::default() };
        let Some(subject) = subject else {
            profile.guess_keys(encoding.sample());
            profile.partial = encoding.is_vast();
            return profile;
        };
        profile.keys = subject.keys();
        profile.size = profile.keys.len();
        if let Some(figure) = subject.figure() {
            for (id, node) in figure.drawing.iter() {
                let Some(name) = figure.twin_name(id) else { continue };
                profile.box_names.insert(name.key.to_string());
                if encoding.notation.has_ids() && key(&node.id) != name.key {
                    profile.ids.insert(name.key.to_string(), key(&node.id));
                }
            }
        }
        profile
    }

    fn guess_keys(&mut self, text: &str) {
        let mut single = Keys::default();
        for line in text.lines() {
            let words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            single.extend(words.iter().map(|word| key(word)));
            for length in 2..=WORDS_IN_A_NAME {
                self.keys.extend(words.windows(length).map(|run| key(&run.join(" "))));
            }
        }
        self.size = single.len();
        self.keys.extend(single);
    }

    /// The number of keys in common, if the two blocks may join.
    pub fn affinity(&self, other: &Self) -> Option<usize> {
        let shared = self.shared(other, |profile| &profile.keys);
        let shared_names = self.shared(other, |profile| &profile.box_names);
        let twins = are_twins(shared_names, [self.box_names.len(), other.box_names.len()]);
        let alike = shared > 0 && 2 * shared >= self.size.min(other.size);
        let beside = self.section == other.section && (shared > 0 || self.empty != other.empty);
        (twins || alike || beside || self.partial || other.partial).then_some(shared)
    }

    /// Counts a Mermaid box too if the other block has its id in place of its label.
    fn shared(&self, other: &Self, keys: impl Fn(&Self) -> &Keys) -> usize {
        let by_id = |a: &Self, b: &Self| {
            let known = |key: &String| keys(b).contains(key);
            a.ids
                .iter()
                .filter(|(label, id)| !known(label) && known(id) && !keys(a).contains(*id))
                .count()
        };
        keys(self).intersection(keys(other)).count() + by_id(self, other) + by_id(other, self)
    }
}
