//! The library's interface, which the command line uses too. All that is public here must keep
//! working, so it shows results and nothing of how they were reached.

mod convert;
mod diff;
mod lock;
mod navigate;
mod options;
mod report;
mod sync;
#[cfg(test)]
mod tests;
mod workspace;

pub use convert::{ConvertOptions, Written};
pub use options::Options;
pub use report::{Encoding, Report, Spec, check};
pub use sync::{Rewritten, Synced};
pub use workspace::Workspace;

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Manual;
