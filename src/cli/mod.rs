//! The command line. Only this module touches files or the terminal.

mod arguments;
mod files;
mod parse;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};

/// Runs the `triglot` command on the arguments of this process.
pub fn run() -> ExitCode {
    let status = match Arguments::parse().command {
        Command::Parse(arguments) => parse::run(&arguments),
    };
    ExitCode::from(status as u8)
}
