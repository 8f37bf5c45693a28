//! `triglot check`.

use std::path::PathBuf;

use super::arguments::Reading;
use super::files;
use super::output::Printing;
use crate::base::Status;
use crate::comparison::{Options, check};
use crate::models::Notation;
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
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Fail on a spec that lacks any of these notations
    #[arg(long, value_name = "NOTATION", value_delimiter = ',', value_parser = notation)]
    require: Vec<Notation>,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Status {
    let project = files::load(&arguments.paths, &arguments.reading);
    let check =
        check(&project, &Options { strict: arguments.strict, require: arguments.require.clone() });
    arguments.printing.print(&project, Results::Check(&check));
    check.status()
}

fn notation(name: &str) -> Result<Notation, String> {
    let found =
        Notation::ALL.into_iter().find(|notation| notation.name().eq_ignore_ascii_case(name));
    found.ok_or(format!("the notations are {}", Notation::ALL.map(Notation::name).join(", ")))
}
