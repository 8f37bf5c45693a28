//! What the writers of state diagrams and flowcharts share.
//!
//! Their output reads back with the same labels, and means the same to Mermaid 11 and 13. Nothing
//! in a line depends on far parts of the drawing, so a small change makes a small difference.

mod escape;
mod outline;
mod page;
#[cfg(test)]
mod tests;

pub use escape::{Place, escape, escape_label, push_code};
pub use outline::{Item, Mention, outline};
pub use page::{Page, guard_colons};
