//! Mermaid diagrams.

use crate::base::{Code, Diagnostic, Excerpt, Limits};
use crate::models::Model;

/// `None` for a valid Mermaid type that describes no machine, such as a pie chart.
pub fn read(
    excerpt: &Excerpt,
    _limits: &Limits,
    _warnings: &mut Vec<Diagnostic>,
) -> Result<Option<Model>, Diagnostic> {
    Err(Diagnostic::error(Code::Unsupported, "Mermaid is not read yet").at(excerpt.span(0..0), ""))
}
