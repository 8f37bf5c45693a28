//! `triglot new`.

use super::terminal;
use crate::base::{Sources, Status};
use crate::generate::starter;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  triglot new upload > docs/upload.md")]
pub struct Arguments {
    /// The spec's name
    name: String,
}

pub fn run(arguments: &Arguments) -> Status {
    let printed = starter(&arguments.name).map(|text| terminal::emit(&text));
    terminal::complain(printed.err().as_slice(), &Sources::default())
}
