//! The text that a grammar matches, as RFC 5234 defines it: alternatives have no order, and
//! repetition gives back.
//!
//! A [`Language`] is a grammar's rules as [`terms`]. Each rule opens into a [`fragment`], an
//! automaton over ranges of code points. The [`Matcher`] joins fragments into a [`network`] and
//! runs a [`chart`] on it. To find the [`changes()`] between two grammars, their rules are paired
//! ([`pairing`]) and proved equal ([`proof`]), or else told apart by a text ([`search`]).

mod alphabet;
mod changes;
mod chart;
mod derive;
mod expected;
mod fragment;
mod items;
mod load;
mod matching;
mod network;
mod pairing;
mod pool;
mod proof;
mod samples;
mod search;
mod terms;
#[cfg(test)]
mod tests;
mod text;
mod tree;

pub use changes::{Change, Changes, Doubt, Scope, changes};
pub use matching::Matcher;
pub use samples::samples;
pub use search::Witness;
pub use terms::Language;
pub use text::{Text, Units};
pub use tree::Branch;
