//! Proves that the encodings of one machine agree, or shows the shortest run on which they differ.
#![allow(dead_code, unused_imports)]

mod automata;
mod base;
mod cli;
mod documents;
mod layout;
mod meaning;
mod models;
mod notations;
mod reports;
mod specs;
#[cfg(test)]
mod testing;

#[doc(hidden)]
pub use cli::run as run_command;
