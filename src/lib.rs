//! Proves that the encodings of one machine agree, or shows the shortest run on which they differ.
#![allow(dead_code, unused_imports)]

mod automata;
mod base;
mod changes;
mod cli;
mod comparison;
mod compiler;
mod documents;
mod language;
mod layout;
mod lints;
mod meaning;
mod models;
mod notations;
mod reports;
mod runs;
mod specs;
#[cfg(test)]
mod testing;

pub use base::Source;
#[doc(hidden)]
pub use cli::run as run_command;
pub use runs::{Monitor, MonitorError};
