//! Puts a verified spec to work on runs of events: follows them, and makes them up.
//!
//! [`select()`] finds a spec and refuses one that does not hold. What it gives is a [`Protocol`],
//! in which a run has a [`Standing`](standing::Standing): its state and its counters. A [`Tracer`]
//! follows the runs of a log, a [`Monitor`] one run of a program, and [`examples`] makes some up.

mod events;
pub mod examples;
mod finding;
mod guide;
mod log;
mod monitor;
mod protocol;
mod select;
mod standing;
#[cfg(test)]
mod tests;
mod tracer;

pub use finding::{Finding, advice};
pub use guide::Steps;
pub use log::{Columns, Entry, Layout, Line};
pub use monitor::{Monitor, MonitorError};
pub use protocol::Protocol;
pub use select::select;
pub use tracer::Tracer;
