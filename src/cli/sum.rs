//! `triglot sum`.

use std::path::PathBuf;

use super::arguments::{Opening, Output, Reading};
use super::{files, terminal};
use crate::base::wording::list;
use crate::base::{Code, Diagnostic, Severity, Status};
use crate::comparison::{Outcome, sum};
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
    let project = files::load(&arguments.files, &arguments.reading);
    let (outcomes, mut diagnostics) = match arguments.opening.detail(&project) {
        Ok(detail) => sum(&project, &detail),
        Err(error) => (Vec::new(), [&project.diagnostics[..], &[error]].concat()),
    };
    if outcomes.is_empty() && diagnostics.is_empty() {
        diagnostics.push(Diagnostic::error(Code::Usage, "no grammar, diagram or table was found"));
    }
    for outcome in &outcomes {
        let mut printed = Vec::new();
        for checked in &outcome.encodings {
            let Some((graph, checksum)) = &checked.canonical else { continue };
            if arguments.format == Output::Json {
                terminal::emit(&json::sum(&project, outcome, checked));
            } else if !arguments.canonical {
                terminal::emit(&format!(
                    "{checksum}  {}\n",
                    human::inert(&project.place(checked.id))
                ));
            } else if !printed.contains(&checksum) {
                // Encodings that agree have one text, and a pipe to `sha256sum` needs it once.
                printed.push(checksum);
                terminal::emit(&graph.text());
            }
        }
        diagnostics.extend(remarks(outcome));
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
