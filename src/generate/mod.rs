//! Regenerates one encoding from another.
//!
//! The writers know one model each, so the work here is to get from model to model:
//!
//! - grammar to drawing: [`fold`] counted repetitions into annotations, and make a [`railroad`] of
//!   the expression, or a [`chart`] of the states and [`draw`] that;
//! - drawing to drawing: [`flatten`] what the target cannot nest, and keep all else;
//! - drawing to grammar: solve its [`equations`].
//!
//! `sync` changes only what differs: it makes a [`plan`] for a drawing, and [`amend`]s a grammar.
//!
//! Nothing is trusted. [`convert()`] and [`sync()`] read back what they wrote, and compare it.

mod amend;
mod catalogue;
mod chart;
mod choose;
mod confirm;
mod convert;
mod copies;
mod counted;
mod draw;
mod edits;
mod equations;
mod extract;
mod flatten;
mod fold;
mod gaps;
mod plan;
mod railroad;
mod rewrite;
mod shares;
mod simplify;
mod starter;
mod sync;
mod target;
mod terms;
#[cfg(test)]
mod tests;
mod translate;

pub use catalogue::catalogue;
pub use choose::choose;
pub use confirm::confirm;
pub use convert::{Request, convert};
pub use edits::Rewrite;
pub use rewrite::WIDTH;
pub use starter::starter;
pub use sync::{SyncOptions, sync};

pub use crate::notations::Target;
