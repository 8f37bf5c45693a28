//! `triglot lint`.

use std::path::PathBuf;

use super::arguments::{Judging, Reading};
use super::files;
use super::output::Printing;
use crate::base::Status;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot lint docs                        every block in a folder
  triglot lint --strict uri.abnf           fail on warnings too
  triglot lint --lint stuck-error=warning  turn on a lint that is off")]
pub struct Arguments {
    /// Documents, encodings or folders; `-` is standard input
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Status {
    let Arguments { paths, judging, printing, reading } = arguments;
    let report = files::workspace(paths, reading).with_options(judging.options(reading)).lint();
    printing.print(&report);
    report.status()
}
