//! The state names of a document, which help to recognise and read its other blocks.

use rustc_hash::FxHashSet;

use super::drawing::Kind;
use super::{Drawing, key, label};

/// Holds names and never arrows, so that no reader can be swayed towards agreeing with a twin.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Vocabulary {
    /// The keys of all boxes and rules.
    names: FxHashSet<String>,
    /// Those of `names` that are surely states, and not the parts of an architecture.
    states: FxHashSet<String>,
    events: FxHashSet<String>,
    /// The words of blocks that cannot be read.
    words: FxHashSet<String>,
}

impl Vocabulary {
    /// Whether no block has a name.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// Whether some block has `name`, whatever its case and spacing.
    pub fn contains(&self, name: &str) -> bool {
        !self.is_empty() && self.names.contains(&key(name))
    }

    /// Whether a block that plainly is about states has `name`.
    pub fn has_state(&self, name: &str) -> bool {
        self.states.contains(&key(name))
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// Whether some arrow has `text` as its label, or as the event in its label.
    pub fn has_event(&self, text: &str) -> bool {
        self.has_events() && event_spellings(text).any(|text| self.events.contains(&key(text)))
    }

    /// Whether some block has `name`, or may have it but cannot be read.
    pub fn may_contain(&self, name: &str) -> bool {
        self.contains(name) || self.words.contains(&key(name))
    }

    /// Adds a name as it is written, and without a remark or a picture beside it.
    pub fn add_name(&mut self, name: &str, is_state: bool) {
        let bare = Some(bare(name)).filter(|bare| *bare != name);
        for key in [name].into_iter().chain(bare).filter(|name| !name.is_empty()).map(key) {
            self.states.extend(is_state.then(|| key.clone()));
            self.names.insert(key);
        }
    }

    pub fn add_event(&mut self, label: &str) {
        self.events.extend(event_spellings(label).map(key));
    }

    pub fn add_word(&mut self, word: &str) {
        self.words.insert(key(word));
    }

    /// Adds the names of all boxes, linked or not, and all labels.
    pub fn add_drawing(&mut self, drawing: &Drawing, has_states: bool) {
        let is_named = |kind| matches!(kind, Kind::Box | Kind::Decision | Kind::Composite);
        for node in drawing.nodes.iter().filter(|node| is_named(node.kind)) {
            // The nodes of a sequence diagram are its participants.
            if drawing.script.is_none() {
                self.add_name(&label::title(&node.label, &node.body).name, has_states);
            }
        }
        let labels: FxHashSet<_> = drawing.arrows.iter().map(|arrow| &*arrow.label).collect();
        labels.into_iter().for_each(|label| self.add_event(label));
    }
}

impl<Name: AsRef<str>> FromIterator<Name> for Vocabulary {
    fn from_iter<Names: IntoIterator<Item = Name>>(states: Names) -> Self {
        let mut vocabulary = Self::default();
        states.into_iter().for_each(|name| vocabulary.add_name(name.as_ref(), true));
        vocabulary
    }
}

/// A name without a remark or a picture beside it: `Paid` for `✅ Paid (in full)`.
pub fn bare(name: &str) -> &str {
    let words = name.trim_start_matches(|c: char| !c.is_alphanumeric());
    let head = words.split(['(', '（', '[']).next().unwrap_or(words);
    Some(head.trim_end_matches(|c: char| !c.is_alphanumeric()))
        .filter(|it| !it.is_empty())
        .unwrap_or(name)
}

/// The whole label, and its event alone.
fn event_spellings(label: &str) -> impl Iterator<Item = &str> {
    let event = bare(label.split(" / ").next().unwrap_or(label));
    let event = (event != label).then_some(event);
    [label].into_iter().chain(event).filter(|text| !text.trim().is_empty())
}
