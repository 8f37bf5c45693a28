//! Compares the encodings of each spec, and says where they differ.
//!
//! The steps run in this order: names ([`naming`]), twins ([`twins`]), readings and the level of
//! detail ([`settle`]), behaviour ([`behaviour`]), and names again ([`names`], [`state_rules`]).
//! A spec is equivalent only if every step ran to its end and found nothing.

mod advice;
mod behaviour;
mod cautions;
mod check;
mod collected;
mod forbidden;
pub mod grammars;
mod member;
mod mismatch;
mod names;
mod naming;
mod outcome;
mod pins;
mod settle;
mod state_rules;
#[cfg(test)]
mod tests;
mod twins;
mod unmatched;
mod verify;

pub use check::{Check, Options, check, sum};
pub use outcome::{Checked, Outcome, Verdict};
pub use verify::verify;

// The steps themselves, for comparing two versions and for replaying a run.
pub use member::Member;
pub use mismatch::run as show_run;
pub use naming::use_ids;
pub use outcome::Findings;
pub use settle::{Cast, Failure};
pub use state_rules::compare as compare_state_rules;
pub use twins::{borrow_markers, box_names, find as find_twins};
