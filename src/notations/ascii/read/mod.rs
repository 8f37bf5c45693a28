//! Traces a text diagram.

use crate::base::{Code, Diagnostic, Excerpt, Limits};
use crate::models::Drawing;

pub fn read(
    excerpt: &Excerpt,
    _limits: &Limits,
    _warnings: &mut Vec<Diagnostic>,
) -> Result<Drawing, Diagnostic> {
    Err(Diagnostic::error(Code::Unsupported, "text diagrams are not read yet")
        .at(excerpt.span(0..0), ""))
}

/// Whether a block that nobody tagged as a diagram is meant as one, readable or not.
pub fn is_flow_diagram(_excerpt: &Excerpt, _limits: &Limits) -> bool {
    false
}
