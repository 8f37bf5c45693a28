//! The two models in which readers and writers meet, and the symbols that they hold.

pub mod drawing;
pub mod grammar;

pub use drawing::Drawing;
pub use grammar::Grammar;

/// What a reader makes of a block.
#[derive(Debug, Clone)]
pub enum Model {
    Grammar(Grammar),
    Drawing(Drawing),
}
