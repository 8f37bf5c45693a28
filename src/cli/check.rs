//! `triglot check`.

use std::path::PathBuf;

use super::arguments::{Judging, Reading};
use super::output::Printing;
use super::{files, process, progress};
use crate::base::Status;
use crate::notations::Notation;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot check docs                   every spec in a folder
  triglot check door.abnf door.mmd     two files as one spec
  triglot check --strict --require abnf,ascii,mermaid")]
pub struct Arguments {
    /// Documents, encodings or folders; `-` is standard input
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    judging: Judging,
    /// Fail on a spec that lacks any of these notations
    #[arg(long, value_name = "NOTATION", value_delimiter = ',', value_parser = Notation::named)]
    require: Vec<Notation>,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Status {
    let Arguments { paths, judging, require, reading, .. } = arguments;
    let mut options = judging.options(reading);
    if !require.is_empty() {
        options.judging.require.clone_from(require);
    }
    options.judging.watch =
        Some(|at, all| progress::say(|| format!("verifying spec {} of {all}", at + 1)));
    let report = files::workspace(paths, reading).with_options(options).check();
    arguments.printing.print(&report);
    process::ending_with(report.status(), report)
}
