//! `check` and `lint`, and the report that they share with `diff`.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::{Serialize, Serializer};

use super::workspace::Workspace;
use crate::automata::texts;
use crate::base::{Source, Status};
use crate::comparison::{self, Check, Checked, Outcome, Verdict};
use crate::diff::Diff;
use crate::lints::{self, Linted};
use crate::project::Project;
use crate::reports::{self, Diagnostic, Format, Location, Picture, Results, human, json};

/// Checks documents and encodings, as `triglot check` does when they are named together.
///
/// This is short for `Workspace::new(sources).check()`, so an `include` directive can name only
/// another of the `sources`.
pub fn check(sources: impl IntoIterator<Item = Source>) -> Report {
    Workspace::new(sources).check()
}

impl Workspace<'_> {
    /// Verifies that the encodings of each spec agree.
    pub fn check(&self) -> Report {
        let mut project = self.load();
        let mut check = comparison::check(&project, &self.options.judging);
        self.apply_lock(&mut project, &mut check);
        Report::new(project, check.status(), Found::Check(check))
    }

    /// Finds the faults that each encoding has on its own.
    pub fn lint(&self) -> Report {
        let (project, judging) = (self.load(), &self.options.judging);
        let linted = lints::lint(&project, &judging.levels, judging.verbose);
        let status = Status::judged(&linted.diagnostics, judging.strict);
        Report::new(project, status, Found::Lint(linted))
    }
}

/// What a check, a lint or a diff found.
///
/// It displays as the command's report does, without colour, and serialises as `--format json`.
#[derive(Clone)]
pub struct Report {
    found: Arc<(Project, Found)>,
    status: Status,
    specs: OnceLock<Vec<Spec>>,
    diagnostics: OnceLock<Vec<Diagnostic>>,
}

pub(super) enum Found {
    Check(Check),
    Lint(Linted),
    Diff(Diff),
}

impl Report {
    /// Whether the command would exit with 0. That is also so if nothing was compared.
    pub fn passed(&self) -> bool {
        self.status == Status::Holds
    }

    /// What the command's exit status would be.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Each group of encodings that a check compared, in source order. Other reports have none.
    pub fn specs(&self) -> &[Spec] {
        self.specs.get_or_init(|| match &*self.found {
            (project, Found::Check(check)) => {
                check.specs.iter().map(|outcome| Spec::new(project, outcome)).collect()
            }
            _ => Vec::new(),
        })
    }

    /// The errors, warnings and notes. In a diff, each change in meaning is one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        let report = self.paths_from(Path::new(""));
        self.diagnostics.get_or_init(|| Diagnostic::all(report.diagnostics(), report.sources()))
    }

    /// The report as `--format` would print it, without colour.
    pub fn render(&self, format: Format) -> String {
        let text = self.paths_from(Path::new("")).write(format);
        if format == Format::Human { human::colourless(&text) } else { text }
    }

    /// Draws the spec at this index of [`Self::specs`], within `width` columns of text if it can.
    ///
    /// There is no picture if too little of the spec was read, and an error if it is past a limit.
    pub fn picture(&self, spec: usize, width: usize) -> Result<Option<Picture>, Diagnostic> {
        let report = self.paths_from(Path::new(""));
        report.picture(spec, width).map_err(|found| Diagnostic::new(&found, report.sources()))
    }

    /// `folder` is the one that the names of the sources are relative to.
    pub(crate) fn paths_from<'a>(&'a self, folder: &'a Path) -> reports::Report<'a> {
        let (project, found) = &*self.found;
        let results = match found {
            Found::Check(check) => Results::Check(check),
            Found::Lint(linted) => Results::Lint(linted),
            Found::Diff(diff) => Results::Diff(diff),
        };
        reports::Report { project, results, folder, top: folder }
    }

    pub(super) fn new(project: Project, status: Status, found: Found) -> Self {
        let found = Arc::new((project, found));
        Self { found, status, specs: OnceLock::new(), diagnostics: OnceLock::new() }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(Format::Human))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (f.debug_struct("Report"))
            .field("status", &self.status)
            .field("specs", &self.specs())
            .field("diagnostics", &self.diagnostics())
            .finish()
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json::document(&self.paths_from(Path::new(""))).serialize(serializer)
    }
}

/// A group of encodings that should agree.
#[derive(Debug, Clone)]
pub struct Spec {
    name: String,
    verdict: Verdict,
    checksum: Option<String>,
    difference: Option<Vec<String>>,
    encodings: Vec<Encoding>,
}

/// One member of a [`Spec`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Encoding {
    /// Its name, such as `mermaid`.
    pub notation: &'static str,
    /// The whole block.
    pub location: Location,
    /// Whether the others were held to this one.
    pub is_authority: bool,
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

    /// Its members, in source order.
    pub fn encodings(&self) -> &[Encoding] {
        &self.encodings
    }

    fn new(project: &Project, outcome: &Outcome) -> Self {
        let encoding = |checked: &Checked| {
            let encoding = &project.encodings[checked.id];
            let text = &encoding.block.text;
            Encoding {
                notation: encoding.notation.name(),
                location: Location::new(&project.sources, text.span(0..text.text().len())),
                is_authority: outcome.authority == Some(checked.id),
            }
        };
        Self {
            name: outcome.name.clone(),
            verdict: outcome.verdict,
            checksum: outcome.checksum().map(ToString::to_string),
            difference: outcome.differences().first().map(|run| texts(run)),
            encodings: outcome.encodings.iter().map(encoding).collect(),
        }
    }
}
