//! Proves that the encodings of one machine agree, or shows the shortest run on which they differ.
#![allow(dead_code, unused_imports)]

mod base;
mod cli;
mod documents;
mod layout;
mod models;
mod notations;
mod reports;
mod specs;

#[doc(hidden)]
pub use cli::run as run_command;
