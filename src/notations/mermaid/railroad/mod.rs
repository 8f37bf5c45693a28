//! Railroad diagrams, whose source is a grammar.

mod read;
mod write;

pub use read::read;
pub use write::write;
