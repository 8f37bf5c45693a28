//! EBNF: ISO 14977, the `::=` dialect of the W3C, and the mixtures of them that people write.
//!
//! The dialects give `[`, `?` and blanks different meanings, and a grammar seldom says which it is
//! in. So the text is cut into tokens by hand, with an eye on the names that it defines.

mod literals;
mod lower;
mod parse;
mod spell;
#[cfg(test)]
mod tests;
mod tokens;
mod write;

pub use lower::{is_grammar, read};
pub use write::write;
