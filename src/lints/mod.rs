//! Finds what looks unintended in one encoding, with no comparison.
//!
//! Every rule reports a warning, and [`Levels`] then settles how much that matters. A lint never
//! changes a verdict. The rules take time in step with the block, once it has its meaning.

pub mod drawing;
pub mod grammar;
mod guards;
mod levels;
mod linter;
#[cfg(test)]
mod tests;

pub use levels::{Level, Levels};
pub use linter::{Linted, Linter, is_judged, lint};

use crate::base::{Diagnostic, Span};

/// The most places that one message points at.
const MARKS: usize = 10;

/// Points `found` at the first few of `places`.
fn at_each(found: Diagnostic, places: impl IntoIterator<Item = (Span, String)>) -> Diagnostic {
    places.into_iter().take(MARKS).fold(found, |found, (span, text)| found.at(span, text))
}
