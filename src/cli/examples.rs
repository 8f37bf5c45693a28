//! `triglot examples`.

use serde::Serialize;

use super::terminal;
use super::trace::Choice;
use crate::base::Status;
use crate::reports::{human, json};
use crate::runs::examples::{self, Example, Expect};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot examples door.md
  triglot examples door.md --invalid --format json
  triglot examples door.md --format log | triglot trace door.md --field event --by run")]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// Print near misses, which must be refused
    #[arg(long)]
    invalid: bool,
    /// How to print the examples
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// One example on each line
    Human,
    /// One JSON object for each example
    Json,
    /// A log for `trace --field event --by run`
    Log,
}

pub fn run(arguments: &Arguments) -> Status {
    let project = arguments.choice.load();
    let Some(protocol) = arguments.choice.protocol(&project) else { return Status::Undecided };
    let make = if arguments.invalid { examples::invalid } else { examples::valid };
    match make(&protocol, &project.limits) {
        Ok(examples) => {
            for (number, example) in (1..).zip(&examples) {
                terminal::emit(&written(example, number, arguments.format));
            }
            Status::Holds
        }
        Err(error) => terminal::complain(&[error], &project.sources),
    }
}

fn written(example: &Example, run: usize, format: Format) -> String {
    #[derive(Serialize)]
    struct Line<'a> {
        run: usize,
        event: &'a str,
    }
    match format {
        Format::Human => {
            let remark = match example.expect {
                Expect::Conforms => "",
                Expect::Unfinished => "  (unfinished)",
                Expect::NotAllowed => "  (not allowed)",
            };
            format!("{}{remark}\n", human::inert(&example.run.join(" → ")))
        }
        Format::Json => json::line(example),
        Format::Log => example.run.iter().map(|event| json::line(&Line { run, event })).collect(),
    }
}
