//! The text that a grammar matches, as RFC 5234 defines it: alternatives have no order, and
//! repetition gives back.
//!
//! A [`Language`] is a grammar's rules as [`terms`]. Each rule opens into a [`fragment`], an
//! automaton over ranges of code points. The [`Matcher`] joins fragments into a [`network`] and
//! runs a [`chart`] on it.

mod alphabet;
mod chart;
mod fragment;
mod load;
mod matcher;
mod network;
mod terms;
#[cfg(test)]
mod tests;
mod text;
mod tree;

pub use matcher::Matcher;
pub use terms::Language;
pub use text::{Text, Units};
pub use tree::Branch;
