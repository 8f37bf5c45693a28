//! The library's interface to `check`. All of it must keep working, so it shows results and nothing
//! of how they were reached.

use std::fmt;

use crate::base::{self, Severity, Source, Status};
use crate::comparison::{self, Options, Verdict};
use crate::project::Project;
use crate::reports::human::one_line;
use crate::reports::{self, Format, Results};

/// Checks documents and encodings, as `triglot check` does when they are named together.
///
/// An `include` directive can name only another of the `sources`.
pub fn check(sources: impl IntoIterator<Item = Source>) -> Report {
    let project = Project::in_memory(sources);
    let check = comparison::check(&project, &Options::default());
    let spec = |outcome: &comparison::Outcome| Spec {
        name: outcome.name.clone(),
        verdict: outcome.verdict,
        checksum: outcome.checksum().map(ToString::to_string),
        difference: outcome.differences().first().map(|run| crate::automata::texts(run)),
    };
    let text =
        reports::Report { project: &project, results: Results::Check(&check), folder: "".as_ref() }
            .write(Format::Human);
    Report {
        specs: check.specs.iter().map(spec).collect(),
        diagnostics: check.diagnostics().map(|found| Diagnostic::new(found, &project)).collect(),
        passed: check.status() == Status::Holds,
        text: anstream::adapter::strip_str(&text).to_string(),
    }
}

/// What [`check`] found. It displays as the command's report does, without colour.
#[derive(Debug, Clone)]
pub struct Report {
    specs: Vec<Spec>,
    diagnostics: Vec<Diagnostic>,
    passed: bool,
    text: String,
}

impl Report {
    /// Whether there is no error. That is also so if [`Self::specs`] is empty, and nothing was
    /// compared.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Each group of encodings that was compared, in source order.
    pub fn specs(&self) -> &[Spec] {
        &self.specs
    }

    /// The errors, warnings and notes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A group of encodings that should agree.
#[derive(Debug, Clone)]
pub struct Spec {
    name: String,
    verdict: Verdict,
    checksum: Option<String>,
    difference: Option<Vec<String>>,
}

impl Spec {
    /// The name in its `spec` directive, else its start rule, its heading or its file's stem.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether its encodings agree.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The 16 hex digits that its encodings share, if they are equivalent.
    pub fn checksum(&self) -> Option<&str> {
        self.checksum.as_deref()
    }

    /// The shortest run on which two encodings differ, as the keys of its symbols.
    pub fn difference(&self) -> Option<&[String]> {
        self.difference.as_deref()
    }
}

/// An error, a warning or a note. It displays as `NAME:LINE:COLUMN: severity[code]: message`.
#[derive(Debug, Clone)]
pub struct Diagnostic {
    code: &'static str,
    severity: Severity,
    message: String,
    location: Option<Location>,
}

impl Diagnostic {
    fn new(found: &base::Diagnostic, project: &Project) -> Self {
        let location = found.span().map(|span| {
            let position = project.sources.position(span);
            Location {
                source: project.name(span).to_owned(),
                line: position.line,
                column: position.column,
            }
        });
        Self {
            code: found.code.name(),
            severity: found.severity,
            message: found.message.clone(),
            location,
        }
    }

    /// The stable name of its kind, such as `mismatch`.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What it says, in words that may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where it points, if it is about one place.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Location { source, line, column }) = &self.location {
            write!(f, "{}:{line}:{column}: ", one_line(source))?;
        }
        write!(f, "{}[{}]: {}", self.severity.name(), self.code, one_line(&self.message))
    }
}

/// A place in a source.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The source's name.
    pub source: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
}
