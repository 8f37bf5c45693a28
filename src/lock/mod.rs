//! `triglot.lock`: what is compared today, and what is wrong today.
//!
//! A check is turned into a set of [`entries`], which the [`mod@file`] stores one to a line. To [`judge`]
//! a later check is to compare two such sets: a finding must be in the stored one, and what was
//! compared must be in the new one.

mod entries;
mod file;
mod judge;
mod scope;
#[cfg(test)]
mod tests;

pub use file::{FILE_NAME, Lock};
pub use judge::{apply, holds, renewed};
pub use scope::Scope;
