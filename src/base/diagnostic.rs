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
    /// The file that it is about, if that was not read and so has no place to mark.
    pub file: Option<Box<str>>,
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Vec<String>,
    pub fixes: Vec<Fix>,
    /// The input is sound and triglot failed, as when its output does not read back the same.
    pub is_own_fault: bool,
}

/// An edit that does what a line of help says, for an editor to offer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub span: Span,
    /// What replaces the span.
    pub text: String,
}

/// A place that a diagnostic points at, and what to say there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mark {
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        let (marks, file, notes, help, fixes, is_own_fault) = Default::default();
        Self {
            code,
            severity,
            message: message.into(),
            marks,
            file,
            notes,
            help,
            fixes,
            is_own_fault,
        }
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
    pub fn about(self, file: &str) -> Self {
        Self { file: Some(file.into()), ..self }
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

    /// Help that is carried out by putting `text` in the place of `span`.
    #[must_use]
    pub fn fix(mut self, help: String, span: Span, text: impl Into<String>) -> Self {
        self.fixes.push(Fix { title: help.clone(), span, text: text.into() });
        self.help(help)
    }

    pub fn span(&self) -> Option<Span> {
        self.marks.first().map(|mark| mark.span)
    }
}

/// What a set of diagnostics comes to, as an exit status. The greater wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Nothing is wrong.
    Holds = 0,
    /// There is a difference, or another error in what was checked.
    Fails = 1,
    /// Something could not be read or compared.
    Undecided = 2,
}

impl Status {
    pub(crate) fn of<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Self {
        Self::judged(diagnostics, false)
    }

    /// If `strict`, a warning fails too.
    pub(crate) fn judged<'a>(
        found: impl IntoIterator<Item = &'a Diagnostic>,
        strict: bool,
    ) -> Self {
        let status = |found: &Diagnostic| match found.severity {
            Severity::Error if found.code.prevents_verdict() => Self::Undecided,
            Severity::Error => Self::Fails,
            Severity::Warning if strict => Self::Fails,
            _ => Self::Holds,
        };
        found.into_iter().map(status).max().unwrap_or(Self::Holds)
    }
}
