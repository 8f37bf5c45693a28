//! The command line. Only this module touches files or the terminal.

mod arguments;
mod check;
mod code;
mod config;
mod convert;
mod diff;
mod driver;
mod examples;
mod excludes;
mod exit;
mod explain;
mod files;
mod git;
mod input;
mod lint;
mod lock;
mod log;
mod lsp;
mod manual;
mod matches;
mod new;
mod output;
mod parse;
mod process;
mod progress;
mod revisions;
mod roots;
mod save;
mod sum;
mod sync;
mod terminal;
mod trace;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::Status;

/// Proves that a spec's ABNF, text diagram and Mermaid describe the same machine.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  triglot new door > door.md           start a spec
  triglot check docs                   verify every spec in a folder
  triglot convert door.abnf --to mermaid
  triglot sync docs                    redraw what has gone stale
  triglot diff --git main              what a branch changes in meaning
  triglot explain mismatch             what a message means

Settings come from the nearest triglot.toml, and flags win over them.

Exit status:
  0  all holds
  1  a mismatch, or another error in what was checked
  2  bad usage, unreadable input, a limit, or undecided";

#[derive(Subcommand)]
enum Command {
    /// Verify that the encodings of each spec agree
    Check(check::Arguments),
    /// Find faults in each encoding on its own
    Lint(lint::Arguments),
    /// Record what is compared and what is wrong today, so that only new faults fail
    Lock(lock::Arguments),
    /// Print the checksum of each encoding
    Sum(sum::Arguments),
    /// Show what was read from each block
    Parse(parse::Arguments),
    /// Write an encoding in another notation
    Convert(convert::Arguments),
    /// Rewrite stale blocks and pins from the authority
    Sync(sync::Arguments),
    /// Print a starter spec
    New(new::Arguments),
    /// Show what changed in meaning
    Diff(diff::Arguments),
    /// Decide whether a text can be derived from a rule
    Match(matches::Arguments),
    /// Hold an event log to a spec
    Trace(trace::Arguments),
    /// Print runs or texts that cover a spec
    Examples(examples::Arguments),
    /// Say what a diagnostic's code means
    Explain(explain::Arguments),
    /// Serve an editor, as a language server
    Lsp(lsp::Arguments),
    /// Print completions for a shell
    Completions(manual::Completions),
    /// Print the man page
    Man(manual::Page),
}

/// Runs the `triglot` command on the arguments of this process.
pub fn run() -> ExitCode {
    let status = match Arguments::try_parse() {
        Ok(Arguments { command }) => process::within_means(move || dispatch(command)),
        Err(help) if !help.use_stderr() => help.exit(),
        // The refusal quotes an argument, which may be the name of any file.
        Err(refusal) => {
            terminal::show_error(&refusal.render().ansi().to_string());
            if driver::is_asked_for() { Status::Holds } else { Status::Undecided }
        }
    };
    ExitCode::from(status as u8)
}

fn dispatch(command: Command) -> Status {
    // These may wait on their input for as long as it lasts, which is no long run.
    if !matches!(command, Command::Match(_) | Command::Trace(_) | Command::Lsp(_)) {
        progress::start();
    }
    let status = match command {
        Command::Lint(arguments) => lint::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Lock(arguments) => lock::run(&arguments),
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
        Command::Completions(arguments) => manual::completions(&arguments, Arguments::command()),
        Command::Lsp(arguments) => lsp::run(arguments),
        Command::Man(_) => manual::man(Arguments::command()),
    };
    progress::stop();
    status
}
