//! The command line. Only this module touches files or the terminal.

mod arguments;
mod check;
mod convert;
mod diff;
mod examples;
mod files;
mod matches;
mod new;
mod output;
mod parse;
mod save;
mod sum;
mod sync;
mod terminal;
mod trace;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};

/// Runs the `triglot` command on the arguments of this process.
pub fn run() -> ExitCode {
    let status = match Arguments::parse().command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Sum(arguments) => sum::run(&arguments),
        Command::Parse(arguments) => parse::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Sync(arguments) => sync::run(&arguments),
        Command::New(arguments) => new::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Match(arguments) => matches::run(&arguments),
        Command::Trace(arguments) => trace::run(&arguments),
        Command::Examples(arguments) => examples::run(&arguments),
    };
    ExitCode::from(status as u8)
}
