//! `triglot parse`.

use std::path::PathBuf;

use rayon::prelude::*;

use super::arguments::{Output, Reading};
use super::{files, process, terminal};
use crate::base::wording::NOTHING_FOUND;
use crate::base::{Code, Diagnostic, Status};
use crate::reports::parsed;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  triglot parse --from ascii figure.txt")]
pub struct Arguments {
    /// Documents or encodings; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// `json` prints one line for each block
    #[arg(long, value_enum, default_value = "human")]
    format: Output,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Status {
    let project = files::workspace(&arguments.files, &arguments.reading).load();
    let mut diagnostics = project.diagnostics.clone();
    if project.encodings.is_empty() && diagnostics.is_empty() {
        let warning = Diagnostic::warning(Code::Usage, NOTHING_FOUND);
        diagnostics.push(warning.help("tag a block `abnf`, `ascii` or `mermaid` to have it read"));
    }
    let defined = parsed::defined(&project);
    let show = if arguments.format == Output::Json { parsed::json } else { parsed::human };
    let shown = project.encodings.par_iter().enumerate().filter_map(|(id, encoding)| {
        Some(show(&project, id, encoding.model()?, &defined[encoding.file]))
    });
    terminal::emit(&String::from_par_iter(shown));
    for encoding in &project.encodings {
        diagnostics.extend(encoding.directives().errors.iter().chain(&encoding.warnings).cloned());
        diagnostics.extend(encoding.failure());
    }
    process::ending_with(terminal::complain(&diagnostics, &project.sources), project)
}
