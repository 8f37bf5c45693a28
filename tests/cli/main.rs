//! End-to-end tests: each runs the `triglot` binary as a user would.

mod adoption;
mod check;
mod code;
mod convert;
mod counters;
mod diff;
mod examples;
mod formats;
mod grammars;
mod limits;
mod lint;
mod lock;
mod logs;
mod lsp;
mod manual;
mod matches;
mod noise;
mod services;
mod support;
mod sync;
mod sync_edits;
mod sync_writes;
mod trace;
