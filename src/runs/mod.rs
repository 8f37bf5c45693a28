//! Puts a verified spec to work on runs of events: follows them, and makes them up.
//!
//! [`select()`] finds a spec and refuses one that does not hold. What it gives is a [`Protocol`],
//! which allows exactly the runs of the spec's canonical graph. A [`Tracer`] follows the runs of a
//! log through it, a [`Monitor`] one run of a program, and [`examples`] walks it.

mod events;
pub mod examples;
mod finding;
mod log;
mod monitor;
mod protocol;
mod select;
#[cfg(test)]
mod tests;
mod tracer;

pub use finding::Finding;
pub use log::{Entry, Fields};
pub use monitor::{Monitor, MonitorError};
pub use protocol::Protocol;
pub use select::select;
pub use tracer::Tracer;
