//! The two models in which readers and writers meet, and the symbols that they hold.

pub mod annotation;
pub mod drawing;
pub mod grammar;
mod key;
pub mod label;
mod notation;
pub mod pairing;

pub use drawing::{Drawing, Reading};
pub use grammar::Grammar;
pub use key::key;
pub use notation::Notation;

/// What a reader makes of a block.
#[derive(Debug, Clone)]
pub enum Model {
    Grammar(Grammar),
    Drawing(Drawing),
}
