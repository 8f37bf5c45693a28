//! The command line. Only this module touches files or the terminal.

mod arguments;
mod check;
mod config;
mod convert;
mod diff;
mod examples;
mod excludes;
mod explain;
mod files;
mod git;
mod lint;
mod manual;
mod matches;
mod new;
mod output;
mod parse;
mod process;
mod progress;
mod roots;
mod save;
mod sum;
mod sync;
mod terminal;
mod trace;

use std::process::ExitCode;

use clap::Parser;

use crate::base::Status;
use arguments::{Arguments, Command};

/// Runs the `triglot` command on the arguments of this process.
pub fn run() -> ExitCode {
    let command = Arguments::parse().command;
    ExitCode::from(process::within_means(move || dispatch(command)) as u8)
}

fn dispatch(command: Command) -> Status {
    // These two may wait on their input for as long as it lasts, which is no long run.
    if !matches!(command, Command::Match(_) | Command::Trace(_)) {
        progress::start();
    }
    let status = match command {
        Command::Lint(arguments) => lint::run(&arguments),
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
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Completions(arguments) => manual::completions(&arguments),
        Command::Man(_) => manual::man(),
    };
    progress::stop();
    status
}
