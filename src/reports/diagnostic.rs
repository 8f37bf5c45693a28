//! A diagnostic as programs see it, through the library or as JSON.

use std::fmt;
use std::ops::Range;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::human::one_line;
use crate::base::{self, Severity, Source, Sources, Span};

/// An error, a warning or a note. It displays as `NAME:LINE:COLUMN: severity[code]: message`.
#[derive(Debug, Clone)]
pub struct Diagnostic {
    pub(crate) found: Box<base::Diagnostic>,
    marks: Vec<Mark>,
    fixes: Vec<Edit>,
}

/// A stretch of a source.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The source's name.
    #[serde(rename = "file")]
    pub source: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The line of the character after the last.
    pub end_line: usize,
    /// The column of the character after the last.
    pub end_column: usize,
    /// The same stretch, as offsets in the source's text.
    #[serde(skip)]
    pub bytes: Range<usize>,
}

/// A place, and what is said of it.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Mark {
    /// The place.
    #[serde(flatten)]
    pub location: Location,
    /// It may be empty.
    pub text: String,
}

/// A change to a source.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Edit {
    /// What it does, for a menu.
    pub title: String,
    /// What is replaced. For an insertion it is empty.
    #[serde(flatten)]
    pub location: Location,
    /// What is put in its place.
    pub text: String,
}

impl Diagnostic {
    /// The stable name of its kind, such as `mismatch`.
    pub fn code(&self) -> &'static str {
        self.found.code.name()
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.found.severity
    }

    /// What it says, in words that may change between releases.
    pub fn message(&self) -> &str {
        &self.found.message
    }

    /// Where it points, if it is about one place.
    pub fn location(&self) -> Option<&Location> {
        self.marks.first().map(|mark| &mark.location)
    }

    /// Its location, and then the related places, such as those in the other encodings.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// What else there is to know.
    pub fn notes(&self) -> &[String] {
        &self.found.notes
    }

    /// What to do about it.
    pub fn help(&self) -> &[String] {
        &self.found.help
    }

    /// The edits that its help describes. Each is a whole remedy, so make one at most.
    pub fn fixes(&self) -> &[Edit] {
        &self.fixes
    }

    pub(crate) fn new(found: &base::Diagnostic, sources: &Sources) -> Self {
        let mark = |mark: &base::Mark| Mark::new(sources, mark.span, &mark.text);
        let fix = |fix: &base::Fix| Edit {
            title: fix.title.clone(),
            location: Location::new(sources, fix.span),
            text: fix.text.clone(),
        };
        Self {
            found: Box::new(found.clone()),
            marks: found.marks.iter().map(mark).collect(),
            fixes: found.fixes.iter().map(fix).collect(),
        }
    }

    pub(crate) fn all<'a>(
        found: impl IntoIterator<Item = &'a base::Diagnostic>,
        sources: &Sources,
    ) -> Vec<Self> {
        found.into_iter().map(|found| Self::new(found, sources)).collect()
    }

    /// For one that points at no place.
    pub(crate) fn unplaced(found: base::Diagnostic) -> Self {
        Self { found: Box::new(found), marks: Vec::new(), fixes: Vec::new() }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Location { source, line, column, .. }) = self.location() {
            write!(f, "{}:{line}:{column}: ", one_line(source))?;
        }
        write!(f, "{}[{}]: {}", self.severity().name(), self.code(), one_line(self.message()))
    }
}

impl std::error::Error for Diagnostic {}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let at = self.location();
        let mut fields = serializer.serialize_struct("Diagnostic", 10)?;
        fields.serialize_field("code", self.code())?;
        fields.serialize_field("severity", self.severity().name())?;
        fields.serialize_field("file", &at.map(|at| &at.source))?;
        fields.serialize_field("line", &at.map(|at| at.line))?;
        fields.serialize_field("column", &at.map(|at| at.column))?;
        fields.serialize_field("message", self.message())?;
        fields.serialize_field("marks", &self.marks)?;
        fields.serialize_field("notes", self.notes())?;
        fields.serialize_field("help", self.help())?;
        fields.serialize_field("fixes", &self.fixes)?;
        fields.end()
    }
}

impl Location {
    pub(crate) fn new(sources: &Sources, span: Span) -> Self {
        Self::within(&sources[span.source], span.range())
    }

    pub(crate) fn within(source: &Source, bytes: Range<usize>) -> Self {
        let text = source.text();
        let bytes = text.floor_char_boundary(bytes.start)..text.ceil_char_boundary(bytes.end);
        let (start, end) = (source.position(bytes.start), source.position(bytes.end));
        Self {
            source: source.name().to_owned(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            bytes,
        }
    }
}

impl Mark {
    pub(crate) fn new(sources: &Sources, span: Span, text: &str) -> Self {
        Self { location: Location::new(sources, span), text: text.to_owned() }
    }
}
