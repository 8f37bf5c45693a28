//! Railroad diagrams, whose source is a grammar.

mod read;
#[cfg(test)]
mod tests;
mod write;

pub use read::read;
pub use write::write;
