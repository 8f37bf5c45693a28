//! `triglot check`.

use std::path::PathBuf;

use super::arguments::{Judging, Reading, notation};
use super::output::Printing;
use super::{files, process, progress};
use crate::base::Status;
use crate::comparison::{Options, check};
use crate::notations::Notation;
use crate::reports::Results;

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
    #[arg(long, value_name = "NOTATION", value_delimiter = ',', value_parser = notation)]
    require: Vec<Notation>,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Status {
    let Arguments { paths, judging, require, reading, .. } = arguments;
    let options = Options {
        strict: judging.strict,
        require: if require.is_empty() { &reading.config().require } else { require }.clone(),
        levels: judging.levels(reading),
        watch: Some(|at, all| progress::say(|| format!("verifying spec {} of {all}", at + 1))),
    };
    let project = files::load_at_levels(paths, reading, &options.levels);
    let check = check(&project, &options);
    arguments.printing.print(&project, Results::Check(&check));
    process::ending_with(check.status(), (check, project))
}
