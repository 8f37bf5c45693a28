//! Diagrams drawn in text, with ASCII or Unicode strokes.

mod edit;
mod read;
mod write;

pub use edit::edit;
pub use read::{is_flow_diagram, read};
pub use write::{Strokes, write};
