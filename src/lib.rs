//! Proves that the encodings of one machine agree, or shows the shortest run on which they differ.
//!
//! A specification often states one machine several times: as a grammar, a text diagram, Mermaid or
//! a table. [`check`] reads each into a canonical state graph and compares them. It takes text and
//! returns values, and touches no file.
//!
//! ```
//! use triglot::{Source, Verdict};
//!
//! let report = triglot::check([
//!     Source::new("job.abnf", "job = fetch 1*build ship"),
//!     Source::new("job.mmd", "flowchart LR\n  Fetch --> Build --> Ship"),
//! ]);
//!
//! let spec = &report.specs()[0];
//! assert_eq!(spec.verdict(), Verdict::Different);
//! assert_eq!(spec.difference().unwrap(), ["fetch", "build", "build"]);
//! assert_eq!(report.diagnostics()[0].code(), "mismatch");
//! assert!(report.diagnostics()[0].to_string().starts_with("job.abnf:1:15: error[mismatch]: "));
//! assert!(!report.passed());
//! ```
//!
//! A [`Workspace`] adds options and a loader for included files, and can also lint, convert, sync
//! and diff, and write a lock. A [`Monitor`] holds a running program to a spec.
//!
//! The default feature, `cli`, builds the command and spreads work over all cores. Without it the
//! crate uses no threads, signals, clock or file system. The default feature `code` brings the
//! parsers for transition tables in source code, which need a C compiler.

// Some commands, such as `match`, have no counterpart in the library.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod automata;
mod base;
#[cfg(feature = "cli")]
mod cli;
mod comparison;
mod diff;
mod documents;
#[cfg(all(feature = "cli", any(fuzzing, test)))]
pub mod fuzzing;
mod generate;
mod layout;
mod lints;
mod lock;
mod matcher;
mod meaning;
mod models;
mod navigate;
mod notations;
mod project;
mod reports;
mod runs;
#[cfg(test)]
mod testing;

pub use api::{
    ConvertOptions, Encoding, Options, Report, Rewritten, Spec, Synced, Workspace, Written, check,
};
pub use base::{Severity, Source, Status};
pub use comparison::Verdict;
pub use generate::SyncOptions;
pub use reports::{Diagnostic, Edit, Format, Location, Mark, Picture};
pub use runs::{Monitor, MonitorError};

/// The `triglot` binary's entry point, which is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_command;
