//! The errors that readers and writers give most, each pointing at one place.

use crate::base::{Code, Diagnostic, Span};

/// The text breaks the rules of its notation.
pub fn syntax(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error(Code::Syntax, message).at(span, "")
}

/// The text is sound, but no model can hold what it says.
pub fn unsupported(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error(Code::Unsupported, message).at(span, "")
}

/// The notation that is being written has no way to say this.
pub fn lossy(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error(Code::Lossy, message).at(span, "")
}
