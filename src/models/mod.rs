//! The two models in which readers and writers meet, and the symbols that they hold.

pub mod action;
pub mod affixes;
pub mod annotation;
pub mod characters;
pub mod citation;
pub mod directive;
mod doubt;
pub mod drawing;
pub mod grammar;
pub mod guard;
mod key;
pub mod label;
mod node_id;
pub mod pairing;
pub mod parts;
pub mod patch;
pub mod railroad;
pub mod variable;
pub mod vocabulary;

pub use affixes::words;
pub use directive::{Directives, Word};
pub use doubt::Doubt;
pub use drawing::{Drawing, Reading};
pub use grammar::Grammar;
pub use key::{key, key_text};
pub use vocabulary::Vocabulary;

/// What a reader makes of a block.
#[derive(Debug, Clone)]
pub enum Model {
    Grammar(Grammar),
    Drawing(Drawing),
}
