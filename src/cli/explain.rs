//! `triglot explain`.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::terminal;
use crate::base::{Code, Status};
use crate::lints::Level;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot explain unreachable    what `error[unreachable]` means
  triglot explain                every code, and the level of each lint")]
pub struct Arguments {
    /// The word in brackets at the head of a message
    #[arg(value_parser = code(), hide_possible_values = true)]
    code: Option<Code>,
}

pub fn run(arguments: &Arguments) -> Status {
    terminal::emit(&match arguments.code {
        Some(code) => page(code),
        None => Code::ALL.iter().map(|&code| row(code)).collect(),
    });
    Status::Holds
}

/// Names the codes to clap, which then suggests and completes them.
fn code() -> impl TypedValueParser<Value = Code> {
    let names = PossibleValuesParser::new(Code::ALL.iter().map(|code| code.name()));
    names.try_map(|name| Code::named(&name).ok_or("no diagnostic has this code"))
}

fn page(code: Code) -> String {
    let level = match Level::of(code) {
        Some(level) => format!("\nThis is a lint, at the level `{}` by default.\n", level.name()),
        None => String::new(),
    };
    format!("{}\n{level}", code.explanation())
}

fn row(code: Code) -> String {
    format!("{:18} {:8} {}\n", code.name(), Level::of(code).map_or("", Level::name), code.summary())
}
