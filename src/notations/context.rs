//! What readers and writers are given beside their text or model.

use std::sync::LazyLock;

use crate::base::{Diagnostic, Excerpt, Limits, Mark};
use crate::models::{Directives, Drawing, Vocabulary};

/// What stands around a block, for its recogniser and its reader.
pub struct Context<'a> {
    pub limits: &'a Limits,
    pub directives: &'a Directives,
    /// The title of the block's section.
    pub heading: &'a str,
    /// The sentence just before the block.
    pub introduction: &'a str,
    /// Whether the nearest headings or the introduction speak of states or transitions. False
    /// while blocks are read alone.
    pub about_states: bool,
    /// Whether the block is a whole file.
    pub is_file: bool,
    /// Whether its tag or extension names a notation, so that it is meant to be checked.
    pub is_tagged: bool,
    /// The names in the document's blocks of other notations. Empty while blocks are read alone.
    pub vocabulary: &'a Vocabulary,
    pub warnings: &'a mut Vec<Diagnostic>,
}

impl<'a> Context<'a> {
    /// For a text with nothing around it.
    pub fn new(limits: &'a Limits, warnings: &'a mut Vec<Diagnostic>) -> Self {
        static NOTHING: LazyLock<(Directives, Vocabulary)> = LazyLock::new(Default::default);
        let (directives, vocabulary) = &*NOTHING;
        Self {
            limits,
            directives,
            heading: "",
            introduction: "",
            about_states: false,
            is_file: false,
            is_tagged: false,
            vocabulary,
            warnings,
        }
    }
}

/// Whether a block that nobody tagged is in a notation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recognition {
    Yes,
    No,
    /// It has this notation's shape, and so is in no other, but nothing shows that it is a machine.
    /// The question is put again once the document's vocabulary is known.
    Perhaps,
}

impl From<bool> for Recognition {
    fn from(is_recognized: bool) -> Self {
        if is_recognized { Self::Yes } else { Self::No }
    }
}

/// What a writer is asked for.
pub struct Writing<'a> {
    /// The text that is to be replaced, from which the writer keeps what it can.
    pub old: Option<&'a Excerpt>,
    /// Those of the block that is to be replaced.
    pub directives: &'a Directives,
    /// The most columns that a picture should take.
    pub width: usize,
    pub limits: &'a Limits,
    pub warnings: &'a mut Vec<Diagnostic>,
    /// Each piece of the old text that the writer could not keep.
    pub losses: &'a mut Vec<Mark>,
}

/// What an editor is given beside its patch.
pub struct Editing<'a> {
    /// The block's text, the drawing that was read from it, and what it was read with.
    pub old: &'a Excerpt,
    pub drawing: &'a Drawing,
    pub context: Context<'a>,
    /// The most columns that a picture should take.
    pub width: usize,
    /// Each text that the edit deletes although the drawing knows nothing of it, such as a note.
    pub losses: &'a mut Vec<Mark>,
}
