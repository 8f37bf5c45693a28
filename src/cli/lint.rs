//! `triglot lint`.

use std::path::PathBuf;

use super::arguments::{Judging, Reading};
use super::output::Printing;
use super::{files, progress};
use crate::base::{Severity, Status};
use crate::lints::lint;
use crate::reports::Results;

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
    let levels = arguments.judging.levels(&arguments.reading);
    let project = files::load_at_levels(&arguments.paths, &arguments.reading, &levels);
    progress::say(|| "linting".to_owned());
    let found = lint(&project, &levels);
    arguments.printing.print(&project, Results::Lint(&found));
    let warned = found.iter().any(|found| found.severity == Severity::Warning);
    let least = if warned && arguments.judging.strict { Status::Fails } else { Status::Holds };
    Status::of(&found).max(least)
}
