//! Turns results into text for people and for programs.
//!
//! `check`, `lint` and `diff` each make a [`Report`], and every [`Format`] is written from that.

pub mod human;
pub mod json;
pub mod matched;
pub mod parsed;
mod summary;

use crate::base::Diagnostic;
use crate::comparison::Check;
use crate::specs::Project;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with its source lines, then a summary
    Human,
    /// One JSON object
    Json,
}

/// What one command found in a project.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub project: &'a Project,
    pub results: Results<'a>,
}

#[derive(Clone, Copy)]
pub enum Results<'a> {
    Check(&'a Check),
    Lint(&'a [Diagnostic]),
}

impl<'a> Report<'a> {
    /// Only `human` and `concise` hold colour codes.
    pub fn write(&self, format: Format) -> String {
        match format {
            Format::Human => summary::report(self),
            Format::Json => json::report(self),
        }
    }

    fn diagnostics(&self) -> Vec<&'a Diagnostic> {
        match self.results {
            Results::Check(check) => check.diagnostics().collect(),
            Results::Lint(diagnostics) => diagnostics.iter().collect(),
        }
    }
}
