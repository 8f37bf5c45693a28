//! Turns results into text for people and for programs.
//!
//! `check`, `lint` and `diff` each make a [`Report`], and every [`Format`] is written from that.
//! In every format, users' text stays text: it can neither add markup nor drive a terminal.

pub mod changes;
mod concise;
mod diagnostic;
mod github;
mod gitlab;
mod graph;
mod html;
pub mod human;
pub mod json;
mod location;
mod markdown;
pub mod matched;
pub mod parsed;
pub mod runner;
mod sarif;
mod spec_summary;
mod summary;

use std::path::Path;

pub use diagnostic::{Diagnostic, Edit, Location, Mark};
pub use graph::Picture;

use self::runner::{HTML, TEXT, defused};
use crate::base::{self, Sources};
use crate::comparison::Check;
use crate::diff::Diff;
use crate::lints::Linted;
use crate::project::Project;

/// A way to write a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// Each finding with its source lines, then a summary
    Human,
    /// One line for each finding
    Concise,
    /// One JSON object
    Json,
    /// Workflow commands, which GitHub Actions shows as annotations
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// A GitLab code quality report
    Gitlab,
    /// A comment for a pull request, with pictures
    Markdown,
    /// One self-contained page
    Html,
}

/// What one command found in a project.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// For a diff, the new version.
    pub project: &'a Project,
    pub results: Results<'a>,
    /// The folder that the names of the sources are relative to.
    pub folder: &'a Path,
    /// The folder that paths are given from, in the formats that a service matches to its files.
    pub top: &'a Path,
}

#[derive(Clone, Copy)]
pub enum Results<'a> {
    Check(&'a Check),
    Lint(&'a Linted),
    Diff(&'a Diff),
}

impl<'a> Report<'a> {
    /// Only `human` holds colour codes.
    pub fn write(&self, format: Format) -> String {
        match format {
            Format::Human => summary::report(self),
            Format::Concise => defused(&concise::report(self), &TEXT).into_owned(),
            Format::Json => json::report(self),
            Format::Github => github::report(self),
            Format::Sarif => sarif::report(self),
            Format::Gitlab => gitlab::report(self),
            Format::Markdown => defused(&markdown::report(self), &TEXT).into_owned(),
            Format::Html => defused(&html::report(self), &HTML).into_owned(),
        }
    }

    fn command(&self) -> &'static str {
        match self.results {
            Results::Check(_) => "check",
            Results::Lint(_) => "lint",
            Results::Diff(_) => "diff",
        }
    }

    pub fn sources(&self) -> &'a Sources {
        match self.results {
            Results::Diff(diff) => &diff.sources,
            _ => &self.project.sources,
        }
    }

    pub fn diagnostics(&self) -> Vec<&'a base::Diagnostic> {
        match self.results {
            Results::Check(check) => check.diagnostics().collect(),
            Results::Lint(linted) => linted.diagnostics.iter().collect(),
            Results::Diff(diff) => diff.diagnostics().collect(),
        }
    }

    /// The diagnostics that belong to no spec.
    fn loose(&self) -> &'a [base::Diagnostic] {
        match self.results {
            Results::Check(check) => &check.loose,
            Results::Lint(linted) => &linted.diagnostics,
            Results::Diff(diff) => &diff.loose,
        }
    }
}
