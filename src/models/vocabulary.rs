//! The state names of a document, which help to recognise and read its other blocks.

use rustc_hash::FxHashSet;

use super::key;

/// Holds names and never arrows, so that no reader can be swayed towards agreeing with a twin.
#[derive(Debug, Clone, Default)]
pub struct Vocabulary {
    keys: FxHashSet<String>,
}

impl Vocabulary {
    /// Whether some block has `name`, whatever its case and spacing.
    pub fn contains(&self, name: &str) -> bool {
        self.keys.contains(&key(name))
    }
}

impl<Name: AsRef<str>> FromIterator<Name> for Vocabulary {
    fn from_iter<Names: IntoIterator<Item = Name>>(names: Names) -> Self {
        Self { keys: names.into_iter().map(|name| key(name.as_ref())).collect() }
    }
}
