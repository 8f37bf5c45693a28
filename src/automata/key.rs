//! What a step of a run is called.

use crate::base::Text;

/// The name by which a symbol is compared. The state `open` and the event `open` have two keys.
///
/// Keys are ordered by their text, in UTF-8 byte order, which is part of the `triglot 1` format.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    text: Text,
    is_state: bool,
}

impl Key {
    /// The key of a label, a string or any other symbol that a run is made of.
    pub fn event(text: impl Into<Text>) -> Self {
        Self { text: text.into(), is_state: false }
    }

    /// The key of entering a state, which is a step only while the names of states are compared.
    pub fn state(text: impl Into<Text>) -> Self {
        Self { text: text.into(), is_state: true }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_state(&self) -> bool {
        self.is_state
    }
}

/// The text of each key of a run.
pub fn texts(run: &[Key]) -> Vec<String> {
    run.iter().map(|key| key.text().to_owned()).collect()
}
