//! Whether two blocks of a document look like encodings of one machine.

use rustc_hash::{FxHashMap, FxHashSet};

use super::encoding::sample;
use super::{Encoding, EncodingId, Subject, Subjects};
use crate::documents::{Block, SectionId};
use crate::meaning::Keys;
use crate::models::drawing::{Kind, NodeId};
use crate::models::grammar::{Definition, Grammar};
use crate::models::parts::Parts;
use crate::models::{Drawing, key, label, vocabulary};

/// How many blocks on either side are searched for a copy, where not all can be.
pub const NEARBY: usize = 40;
/// In a block that cannot be read, any few words in a row may be a name.
const WORDS_IN_A_NAME: usize = 4;
/// This many arrows are enough to tell a copy from an excerpt.
const MOST_ARROWS: usize = 500;

/// Two drawings are twins if they share more than half of the smaller one's box names.
pub fn are_twins(shared: usize, names: [usize; 2]) -> bool {
    2 * shared > names[0].min(names[1])
}

/// The key by which two blocks know a state, whatever remark or picture stands beside it.
pub fn name_key(name: &str) -> String {
    key(vocabulary::bare(name))
}

/// How many states two drawings show, and how many of those both do.
#[derive(Debug, Clone, Copy)]
pub struct Overlap {
    pub names: [usize; 2],
    pub shared: usize,
}

impl Overlap {
    pub fn fewer(self) -> usize {
        self.names[0].min(self.names[1])
    }

    pub fn more(self) -> usize {
        self.names[0].max(self.names[1])
    }

    /// Whether they show the same states, but for one in five.
    pub fn is_nearly_all(self) -> bool {
        self.shared > 2 && self.shared * 5 >= self.more() * 4
    }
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
    /// The keys of the two states of each arrow, for the first few.
    arrows: FxHashSet<[String; 2]>,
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
            profile.guess_keys(sample(&block.text));
            profile.partial = encoding.is_vast();
            encoding.sure_part().inspect(|drawing| profile.add_sure_part(drawing));
            return profile;
        };
        profile.keys = subject.keys();
        profile.size = profile.keys.len();
        if let Some(figure) = subject.figure() {
            // Another block knows `fail [n < 3] / n++` by its event.
            for (label, _) in figure.arrow_labels() {
                let events = Parts::new(&label.text).events;
                if !events.is_empty() && events != label.text && profile.keys.remove(&*label.key) {
                    profile.keys.insert(key(events));
                }
            }
            profile.size = profile.keys.len();
            for (id, node) in figure.drawing.iter() {
                let composite = (node.kind == Kind::Composite).then_some(&*node.label);
                let Some(name) = figure.twin_name(id).map(|it| &*it.text).or(composite) else {
                    continue;
                };
                let name = name_key(name);
                if encoding.notation.has_ids() && node.id != node.label && key(&node.id) != name {
                    profile.ids.insert(name.clone(), key(&node.id));
                }
                profile.box_names.insert(name);
            }
            profile.add_arrows(figure.drawing);
        }
        profile
    }

    /// For a block in no notation.
    pub fn of_words(block: &Block) -> Self {
        let mut profile = Self::default();
        profile.guess_keys(sample(&block.text));
        profile
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.box_names.contains(&name_key(name))
    }

    /// `None` unless both are drawings with names.
    pub fn overlap(&self, other: &Self) -> Option<Overlap> {
        let names = [self.box_names.len(), other.box_names.len()];
        let fewer = names[0].min(names[1]);
        let shared = || self.shared(other, |profile| &profile.box_names).min(fewer);
        (fewer > 0).then(|| Overlap { names, shared: shared() })
    }

    pub fn arrow_count(&self) -> usize {
        self.arrows.len()
    }

    pub fn name_count(&self) -> usize {
        self.box_names.len()
    }

    /// Whether the two have enough arrows in common to be copies, and not two halves of a machine.
    pub fn repeats(&self, other: &Self) -> bool {
        let shared = self.arrows.intersection(&other.arrows).count();
        shared * 3 > self.arrows.len().min(other.arrows.len()) || self.arrows.len() >= MOST_ARROWS
    }

    /// Whether two drawings have no more than half of the larger one's names, and of its words.
    pub fn is_far_from(&self, other: &Self) -> bool {
        self.overlap(other).is_some_and(|overlap| overlap.shared * 2 <= overlap.more())
            && !self.shares_most_keys(other)
            && !self.has_as_steps(other)
            && !other.has_as_steps(self)
    }

    /// Whether half of these boxes are labels in the other, as a flowchart's are in a table.
    fn has_as_steps(&self, other: &Self) -> bool {
        let labels =
            self.box_names.difference(&other.box_names).filter(|it| other.keys.contains(*it));
        labels.count() * 2 >= self.box_names.len()
    }

    /// Whether the two share more than half of the larger one's names and labels.
    pub fn shares_most_keys(&self, other: &Self) -> bool {
        self.shared(other, |profile| &profile.keys) * 2 > self.size.max(other.size)
    }

    /// Whether the other's states make up a good part of this block, as they do not in a log.
    pub fn is_mainly_of(&self, other: &Self) -> bool {
        self.mentions(other) * 6 >= self.size
    }

    /// How many of the other's states are among the words of this block.
    pub fn mentions(&self, other: &Self) -> usize {
        let words = if self.box_names.is_empty() { &self.keys } else { &self.box_names };
        words.intersection(&other.box_names).count()
    }

    pub fn mentions_most(&self, other: &Self) -> bool {
        let shared = self.mentions(other);
        shared > 2 && shared * 2 > other.box_names.len()
    }

    fn add_sure_part(&mut self, drawing: &Drawing) {
        let boxes = drawing.nodes.iter().filter(|node| node.kind == Kind::Box);
        let names = boxes.map(|node| name_key(&label::title(&node.label, &node.body).name));
        self.box_names.extend(names.filter(|name| !name.is_empty()));
        self.add_arrows(drawing);
    }

    fn add_arrows(&mut self, drawing: &Drawing) {
        let name = |node: NodeId| {
            let node = &drawing.nodes[node];
            name_key(&label::title(&node.label, &node.body).name)
        };
        let ends = drawing.arrows.iter().take(MOST_ARROWS).map(|it| [it.from, it.to].map(name));
        self.arrows = ends.filter(|ends| ends.iter().all(|name| !name.is_empty())).collect();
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
