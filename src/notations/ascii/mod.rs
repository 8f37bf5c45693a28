//! Diagrams drawn in text, with ASCII or Unicode strokes.

mod read;
mod write;

pub use read::{is_flow_diagram, read};
pub use write::{Strokes, write};
