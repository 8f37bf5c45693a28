//! The columns of the table of notations.

use super::context::{Context, Editing, Recognition, Writing};
use crate::base::{Diagnostic, Excerpt};
use crate::models::patch::Patch;
use crate::models::{Drawing, Grammar, Model};

/// All that the rest of triglot knows of one notation.
pub struct Row {
    pub name: &'static str,
    /// What a message calls an encoding in this notation.
    pub noun: &'static str,
    /// The tags of code blocks and the extensions of files. With none, it stands in the prose.
    pub tags: &'static [&'static str],
    /// Tags of other notations that may be on it too. A grid table is drawn in text, for instance.
    pub shared_tags: &'static [&'static str],
    /// What opens and closes a comment. The first is the one that is written.
    pub comments: &'static [(&'static str, &'static str)],
    /// The words that begin a line which must stand above any comment.
    pub headers: &'static [&'static str],
    pub traits: &'static [Trait],
    /// An untagged block is offered to the notations in this order, lowest first.
    pub turn: u8,
    pub recognize: fn(&Excerpt, &mut Context) -> Recognition,
    /// Gives `None` for valid text that describes no machine, such as a pie chart.
    pub read: fn(&Excerpt, &mut Context) -> Result<Option<Model>, Diagnostic>,
    pub writers: &'static [Writer],
    /// A grammar has none, since its writer edits the old text.
    pub edit: Option<Editor>,
}

/// Gives the text of a drawing once a patch is applied, with all else as it was.
pub type Editor = fn(&Patch, &mut Editing) -> Result<String, Diagnostic>;

/// Each is described at the method of [`super::Notation`] that asks for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trait {
    HasIds,
    IsGrammar,
    RepeatsStates,
    OmitsMarkers,
    IsTraced,
    IsRendered,
    UsesVocabulary,
}

/// One way to write a notation.
#[derive(Debug)]
pub struct Writer {
    /// As `--to` takes it.
    pub name: &'static str,
    pub form: Form,
    /// Whether a block is written this way now. The flag says that it stands in an RFC. Of the
    /// writers that suit a block, the last one rewrites it.
    pub suits: fn(&Excerpt, bool) -> bool,
    pub write: Write,
}

#[derive(Debug, Clone, Copy)]
pub enum Write {
    Grammar(fn(&Grammar, &mut Writing) -> Result<String, Diagnostic>),
    Drawing(fn(&Drawing, &mut Writing) -> Result<String, Diagnostic>),
}

/// What a writer's text is made of, which decides the model that it is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Rules,
    /// Rules in which the case of every string counts.
    ExactRules,
    /// Boxes and arrows, none inside another.
    Boxes,
    /// The same, but laid out by another program, which gives each arrow a line of its own.
    Graph,
    /// States, which may be nested or concurrent.
    StateDiagram,
    /// Steps, which may be grouped. Its start and ends are boxes too.
    Flowchart,
    /// Whichever of the last two fits the drawing.
    StatesOrSteps,
    /// Arrows between names, so that one name is one state.
    Transitions,
}
