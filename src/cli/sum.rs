//! `triglot sum`.

use std::cell::LazyCell;
use std::path::PathBuf;

use super::arguments::{Opening, Output, Reading};
use super::{files, terminal};
use crate::base::wording::{NOTHING_FOUND, list};
use crate::base::{Code, Diagnostic, Severity, Status};
use crate::comparison::{Outcome, sum, sum_apart};
use crate::project::Subjects;
use crate::reports::{human, json};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot sum door.abnf door.mmd
  triglot sum --canonical door.mmd | sha256sum")]
pub struct Arguments {
    /// Documents or encodings; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the canonical text that the checksum is of
    #[arg(long, conflicts_with = "format")]
    canonical: bool,
    /// `json` prints one line for each encoding
    #[arg(long, value_enum, default_value = "human")]
    format: Output,
    #[command(flatten)]
    opening: Opening,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Status {
    let project = files::workspace(&arguments.files, &arguments.reading).load();
    let detail = match arguments.opening.detail(&project) {
        Ok(detail) => detail,
        Err(error) => {
            let errors = [&project.diagnostics[..], &[error]].concat();
            return terminal::complain(&errors, &project.sources);
        }
    };
    let (outcomes, mut diagnostics) = sum(&project, &detail);
    if outcomes.is_empty() && diagnostics.is_empty() {
        diagnostics.push(Diagnostic::error(Code::Usage, NOTHING_FOUND));
    }
    let subjects = LazyCell::new(|| Subjects::new(&project));
    for outcome in &outcomes {
        let mut printed = Vec::new();
        diagnostics.extend(remarks(outcome));
        for checked in &outcome.encodings {
            let apart = (checked.stale && checked.canonical.is_none())
                .then(|| sum_apart(&subjects, outcome, checked.id, &detail));
            let checked = apart.as_ref().map_or(checked, |apart| &apart.encodings[0]);
            for remark in apart.iter().flat_map(remarks) {
                diagnostics.extend((!diagnostics.contains(&remark)).then_some(remark));
            }
            let Some((graph, checksum)) = &checked.canonical else { continue };
            if arguments.format == Output::Json {
                terminal::emit(&json::sum(
                    &project,
                    outcome,
                    checked,
                    &apart.as_ref().unwrap_or(outcome).kept,
                ));
            } else if !arguments.canonical {
                let place = human::one_line(&project.place(checked.id));
                terminal::emit(&format!("{checksum}  {place}\n"));
            } else if !printed.contains(checksum) {
                // Encodings that agree have one text, and a pipe to `sha256sum` needs it once.
                printed.push(checksum.clone());
                terminal::emit(&graph.text());
            }
        }
    }
    terminal::complain(&diagnostics, &project.sources)
}

/// What bears on the checksums. Whether they agree, with each other or a pin, is for `check`.
fn remarks(outcome: &Outcome) -> impl Iterator<Item = Diagnostic> {
    let kept = (!outcome.kept.is_empty()).then(|| {
        let message = format!(
            "the checksum of `{}` covers {} by name only",
            outcome.name,
            list(&outcome.kept, "and")
        );
        Diagnostic::new(Severity::Note, Code::Kept, message)
    });
    let relevant = outcome.diagnostics.iter().filter_map(|found| match found.code {
        Code::Unreachable | Code::NoSymbols => {
            Some(Diagnostic { severity: Severity::Warning, ..found.clone() })
        }
        code if found.severity == Severity::Error && !code.prevents_verdict() => None,
        _ => Some(found.clone()),
    });
    relevant.chain(kept)
}
