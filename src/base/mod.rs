//! What every layer shares: source text, places in it, diagnostics and limits.

mod code;
mod diagnostic;
mod excerpt;
mod limits;
pub mod parallel;
mod source;
pub mod wording;

pub use code::Code;
pub use diagnostic::{Diagnostic, Fix, Mark, Severity, Status};
pub use excerpt::Excerpt;
pub use limits::{Limit, Limits};
pub use source::{Position, Source, SourceId, Sources, Span};

/// A string that needs no allocation while it is short, and whose clones share it when it is long.
pub type Text = ecow::EcoString;
