//! Compares the encodings of each spec, and says where they differ.
//!
//! The members of a spec are first read in each other's light: they take names and markers from one
//! another ([`naming`], [`remarks`], [`roles`], [`twins`]), and their labels come apart ([`labels`]).
//! Each gets a reading ([`readings`]). Then [`spec`] puts them, two by two, through the one
//! comparison in [`pair`], and [`messages`] words what it returns. Two grammars have no states to
//! draw, and are compared on the text that they match ([`grammars`]).
//!
//! A spec is equivalent only if every step ran to its end and found nothing.

mod cautions;
mod check;
mod code;
mod collected;
mod facet;
mod facets;
mod forbidden;
mod gather;
pub mod grammars;
mod hints;
mod labels;
mod lone;
mod marks;
mod member;
mod messages;
mod naming;
mod outcome;
pub mod pair;
mod pins;
mod readings;
mod remarks;
mod roles;
mod spec;
#[cfg(test)]
mod tests;
mod twins;
mod verify;
mod waivers;

pub use check::{Check, Options, check, sum, sum_apart};
pub use gather::{share, share_markers};
pub use labels::split as split_labels;
pub use member::{Clauses, Member};
pub use outcome::{Checked, Outcome, Pair, Verdict};
pub use readings::{Chosen, Members};
pub use verify::{examine, verify};
