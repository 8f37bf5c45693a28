//! The one type behind every message, in every output format.

use super::{Code, Span};

/// How much a diagnostic matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing. It never fails a check.
    Note,
    /// Something went unverified or looks unintended. It fails a strict check.
    Warning,
    /// It fails the check.
    Error,
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    /// The first is where the diagnostic is filed.
    pub marks: Vec<Mark>,
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Vec<String>,
}

/// A place that a diagnostic points at, and what to say there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mark {
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code, severity, message, marks: Vec::new(), notes: Vec::new(), help: Vec::new() }
    }

    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    /// Points at `span`. `text` may be empty.
    #[must_use]
    pub fn at(mut self, span: Span, text: impl Into<String>) -> Self {
        self.marks.push(Mark { span, text: text.into() });
        self
    }

    #[must_use]
    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    #[must_use]
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help.push(text.into());
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.marks.first().map(|mark| mark.span)
    }
}

/// What a set of diagnostics comes to, as an exit status. The greater wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Holds = 0,
    Fails = 1,
    Undecided = 2,
}

impl Status {
    pub fn of<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Self {
        let errors = diagnostics.into_iter().filter(|found| found.severity == Severity::Error);
        let status =
            |code: Code| if code.prevents_verdict() { Self::Undecided } else { Self::Fails };
        errors.map(|error| status(error.code)).max().unwrap_or(Self::Holds)
    }
}
