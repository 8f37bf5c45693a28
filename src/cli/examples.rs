//! `triglot examples`.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use super::trace::Choice;
use super::{matches, terminal};
use crate::base::{Code, Diagnostic, Status};
use crate::matcher::samples;
use crate::models::variable::Value;
use crate::project::Project;
use crate::reports::{human, json};
use crate::runs::Steps;
use crate::runs::examples::{self, Example, Expect};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot examples door.md
  triglot examples door.md --invalid --format json
  triglot examples door.md --exhaustive --format json
  triglot examples door.md --format log | triglot trace door.md --field event --by run
  triglot examples uri.abnf --text --rule URI --seed 7")]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// Print near misses, which must be refused
    #[arg(long)]
    invalid: bool,
    /// Try every event in every state, and each guard at its bounds
    #[arg(long, conflicts_with = "invalid")]
    exhaustive: bool,
    /// Print texts that cover every alternative of a grammar, instead of runs
    #[arg(long, conflicts_with_all = ["invalid", "exhaustive", "spec", "depth", "open", "keep"])]
    text: bool,
    /// The rule that the texts match [default: the start rule]
    #[arg(long, value_name = "NAME", requires = "text")]
    rule: Option<String>,
    /// Each seed gives its own texts, and the same ones every time
    #[arg(long, value_name = "N", default_value_t = 0, requires = "text")]
    seed: u64,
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
    let printed =
        if arguments.text { texts(arguments, &project) } else { runs(arguments, &project) };
    printed.unwrap_or_else(|error| terminal::complain(&[error], &project.sources))
}

fn runs(arguments: &Arguments, project: &Project) -> Result<Status, Diagnostic> {
    let Some(protocol) = arguments.choice.protocol(project, Steps::Events) else {
        return Ok(Status::Undecided);
    };
    let make = match (arguments.invalid, arguments.exhaustive) {
        (true, _) => examples::invalid,
        (_, true) => examples::exhaustive,
        _ => examples::valid,
    };
    for (number, example) in (1..).zip(&make(&protocol)?) {
        terminal::emit_file(&written(example, number, arguments.format));
    }
    Ok(Status::Holds)
}

fn texts(arguments: &Arguments, project: &Project) -> Result<Status, Diagnostic> {
    if arguments.format == Format::Log {
        return Err(Diagnostic::error(Code::Usage, "a log holds runs, not texts")
            .help("`--format json` prints texts for a program"));
    }
    let Some(language) = matches::language(project, arguments.rule.as_deref()) else {
        return Ok(Status::Undecided);
    };
    let samples = samples(&language, language.rules.start, arguments.seed, &project.limits)?;
    // Bare lines can be piped to `match --lines`. If one text cannot be bare, none is, so that a
    // quoted text is never taken for a text with quotes.
    let is_plain = |text: &String| !text.contains('\n') && human::inert(text) == *text;
    let bare = samples.texts.iter().all(is_plain);
    for text in &samples.texts {
        terminal::emit_file(&match arguments.format {
            Format::Json => json::line(&json!({ "text": text })),
            _ if bare => format!("{text}\n"),
            _ => human::inert(&json::line(text)),
        });
    }
    Ok(terminal::complain(samples.warning.as_slice(), &project.sources))
}

fn written(example: &Example, run: usize, format: Format) -> String {
    #[derive(Serialize)]
    struct Line<'a> {
        run: usize,
        event: &'a str,
        #[serde(flatten)]
        fields: Option<&'a BTreeMap<&'a str, Value>>,
    }
    match format {
        Format::Human => human::inert(&said(example)) + "\n",
        Format::Json => json::line(example),
        Format::Log => example
            .events()
            .map(|(event, fields)| json::line(&Line { run, event, fields }))
            .collect(),
    }
}

fn said(example: &Example) -> String {
    let events = example.events().map(|(event, fields)| {
        let fields = Vec::from_iter(
            fields.into_iter().flatten().map(|(name, value)| format!("{name}: {value}")),
        );
        if fields.is_empty() {
            event.to_owned()
        } else {
            format!("{event} {{{}}}", fields.join(", "))
        }
    });
    let verdict = match example.expect {
        Expect::Conforms => "",
        Expect::Unfinished => "unfinished",
        Expect::NotAllowed => "not allowed",
    };
    let remark = match example.trial.as_ref().map(|trial| (&trial.state, &trial.to)) {
        Some((state, None)) if !state.is_empty() => format!("{verdict} in {}", state.join(", ")),
        Some((_, Some(to))) if !to.is_empty() => format!("to {}", to.join(", ")),
        _ => verdict.to_owned(),
    };
    let run = Vec::from_iter(events).join(" → ");
    if remark.is_empty() { run } else { format!("{run}  ({remark})") }
}
