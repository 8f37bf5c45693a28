//! `triglot trace`.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::arguments::{Opening, Output, Reading};
use super::log::{self, Log, is_piped};
use super::{files, terminal};
use crate::base::wording::count;
use crate::base::{Code, Diagnostic, Sources, Status};
use crate::project::Project;
use crate::reports::{human, json};
use crate::runs::{Finding, Layout, Line, Protocol, Steps, Tracer, advice, select};

/// Later findings get one line each, without the lines of the spec.
const IN_FULL: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot trace door.md door.log
  triglot trace orders.md app.jsonl --field event --by order --coverage
  triglot trace orders.md export.csv --field status --by order --states --midway
  triglot trace agent.md --gate        answer allow or deny to each line of input")]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// One event on each line; `-` is standard input
    #[arg(default_value = "-")]
    log: PathBuf,
    /// Read JSON Lines or CSV, with the event in this field; `a.b` is a field within a field
    #[arg(long)]
    field: Option<String>,
    /// Tell interleaved runs apart by this field
    #[arg(long, value_name = "FIELD", requires = "field")]
    by: Option<String>,
    /// Read CSV whose cells are separated by this character, or by `tab` [default: ,]
    #[arg(long, value_name = "CHARACTER", requires = "field", value_parser = log::delimiter)]
    delimiter: Option<u8>,
    /// Each line names the state that was entered, instead of an event
    #[arg(long)]
    states: bool,
    /// Let runs begin in any state, as those do that began before the log
    #[arg(long)]
    midway: bool,
    /// Take this off each event that begins with it
    #[arg(long, value_name = "PREFIX")]
    strip_prefix: Option<String>,
    /// Answer `allow` or `deny` to each line at once; a denied event does not happen
    #[arg(long, conflicts_with_all = ["coverage", "partial", "skip_unknown", "strict"])]
    gate: bool,
    /// Warn of each transition that no run takes
    #[arg(long)]
    coverage: bool,
    /// Fail on a transition that no run takes
    #[arg(long, requires = "coverage")]
    strict: bool,
    /// Let runs stop short of an end, as in the log of a system that is still running
    #[arg(long)]
    partial: bool,
    /// Pass over events that the spec does not have anywhere, and lines that have no event
    #[arg(long)]
    skip_unknown: bool,
    /// `json` prints one line for each finding or answer
    #[arg(long, value_enum, default_value = "human")]
    format: Output,
}

/// Which spec to run.
#[derive(clap::Args)]
pub struct Choice {
    /// A document, an encoding or a folder
    #[arg(value_name = "SPEC")]
    pub path: PathBuf,
    /// The spec to run, if there are several
    #[arg(long, value_name = "NAME")]
    spec: Option<String>,
    #[command(flatten)]
    opening: Opening,
    #[command(flatten)]
    reading: Reading,
}

impl Choice {
    pub fn load(&self) -> Project {
        files::workspace(std::slice::from_ref(&self.path), &self.reading).load()
    }

    /// Says on standard error what is wrong with the spec, if anything.
    pub fn protocol(&self, project: &Project, steps: Steps) -> Option<Protocol> {
        let mut diagnostics = Vec::new();
        let detail = (self.opening.detail(project))
            .map_err(|error| diagnostics = [&project.diagnostics[..], &[error]].concat());
        let name = self.spec.as_deref();
        let protocol =
            detail.ok().and_then(|it| select(project, name, &it, steps, &mut diagnostics));
        terminal::complain(&diagnostics, &project.sources);
        protocol
    }
}

pub fn run(arguments: &Arguments) -> Status {
    if is_piped(&arguments.choice.path) && is_piped(&arguments.log) {
        let message = "the spec and the log cannot both come from standard input";
        let error = Diagnostic::error(Code::Usage, message);
        return terminal::complain(&[error], &Sources::default());
    }
    let project = arguments.choice.load();
    let steps = if arguments.states { Steps::States } else { Steps::Events };
    let Some(protocol) = arguments.choice.protocol(&project, steps) else {
        return Status::Undecided;
    };
    let layout = Layout {
        protocol: &protocol,
        event: arguments.field.as_deref(),
        run: arguments.by.as_deref(),
        prefix: arguments.strip_prefix.as_deref().unwrap_or_default(),
    };
    let tracer = Tracer::new(&protocol, arguments.by.is_some(), arguments.midway);
    let follow = |log| match arguments.gate {
        true => gate(arguments.format, tracer, log),
        false => trace(arguments, &project, &protocol, tracer, log),
    };
    let followed = Log::open(&arguments.log, layout, arguments.delimiter).and_then(follow);
    followed.unwrap_or_else(|error| terminal::complain(&[error], &project.sources))
}

/// Prints each finding as soon as it is known.
fn trace(
    arguments: &Arguments,
    project: &Project,
    protocol: &Protocol,
    mut tracer: Tracer,
    mut log: Log,
) -> Result<Status, Diagnostic> {
    let mut summary = Summary { spec: &protocol.name, ..Summary::default() };
    let (name, mut printed) = (log.place.name.clone(), 0);
    let mut print = |finding: Finding| {
        printed += 1;
        match arguments.format {
            Output::Json => terminal::emit(&json::line(&finding.record(&name))),
            Output::Human => {
                let found = if printed > IN_FULL { Finding::brief } else { Finding::full };
                terminal::show(&human::diagnostic(&found(&finding, &name), &project.sources));
            }
        }
    };
    // Why lines were skipped, in case all are: an unknown event, else a line with none.
    let (mut unknown, mut other) = (None, None);
    let mut has_warned = false;
    while let Some((line, place)) = log.next()? {
        let entry = match line.map_err(|reason| place.error(Code::Syntax, &reason))? {
            Line::Blank => continue,
            Line::Entry(entry) if entry.event.is_some() || !arguments.skip_unknown => entry,
            Line::Other(reason) if !arguments.skip_unknown => {
                return Err(place
                    .error(Code::Syntax, &reason)
                    .help("`--skip-unknown` passes over such lines"));
            }
            Line::Entry(entry) => {
                summary.skipped += 1;
                unknown.get_or_insert_with(|| entry.text.into_owned());
                continue;
            }
            Line::Other(reason) => {
                summary.skipped += 1;
                other.get_or_insert_with(|| place.error(Code::Syntax, &reason).message);
                continue;
            }
        };
        summary.events += 1;
        let unevaluated = tracer.unevaluated;
        if let Some(finding) = tracer.observe(&entry, place.line).map_err(|it| place.locate(it))? {
            summary.not_allowed += 1;
            print(finding);
            // The only run is lost, or the reader is, and a live log may never end.
            if arguments.by.is_none() || terminal::is_closed() {
                break;
            }
        }
        if let Some(warning) = (!has_warned && tracer.unevaluated > unevaluated)
            .then(|| entry.misfit(protocol))
            .flatten()
        {
            terminal::complain(&[place.locate(warning)], &project.sources);
            has_warned = true;
        }
    }
    summary.runs = tracer.runs();
    summary.unfinished = tracer.finish().take_while(|_| !arguments.partial).map(&mut print).count();
    summary.unevaluated = tracer.unevaluated;
    if arguments.coverage {
        let transitions = protocol.transitions.len();
        let taken = transitions - tracer.uncovered().map(&mut print).count();
        summary.coverage = Some(Coverage { taken, transitions });
    }
    match arguments.format {
        Output::Json => terminal::emit(&json::line(&json!({ "summary": summary }))),
        Output::Human => terminal::emit(&summary.text()),
    }
    let has_gaps = summary.coverage.is_some_and(|it| it.taken < it.transitions);
    let fails = summary.not_allowed + summary.unfinished > 0 || (arguments.strict && has_gaps);
    if summary.events == 0 {
        let mut error =
            Diagnostic::error(Code::Undecided, format!("{name} has no event of the spec"));
        error.help.extend(unknown.as_ref().and_then(|text| advice(protocol, text)));
        error.notes.extend(other.filter(|_| unknown.is_none()));
        terminal::complain(&[error], &project.sources);
    }
    Ok(match fails {
        true => Status::Fails,
        false if summary.events == 0 => Status::Undecided,
        false => Status::Holds,
    })
}

/// Every line gets one answer, whatever it holds, and nothing goes to standard error meanwhile:
/// the program that asks is waiting for the one and may not be draining the other.
fn gate(format: Output, mut tracer: Tracer, mut log: Log) -> Result<Status, Diagnostic> {
    let (mut status, mut first_error) = (Status::Holds, None);
    while let Some((line, place)) = log.next()? {
        let asked = match line {
            Ok(Line::Entry(entry)) => tracer.ask(&entry, place.line).map(|denial| (entry, denial)),
            Ok(Line::Blank) => Err(Diagnostic::error(Code::Syntax, "this line is blank")),
            Ok(Line::Other(reason)) | Err(reason) => Err(Diagnostic::error(Code::Syntax, reason)),
        };
        let allow = matches!(asked, Ok((_, None)));
        terminal::emit(&match (format, &asked) {
            (Output::Human, _) => if allow { "allow\n" } else { "deny\n" }.to_owned(),
            (Output::Json, Ok((entry, denial))) => {
                json::line(&tracer.answer(entry, denial.as_ref()))
            }
            (Output::Json, Err(error)) => {
                json::line(&json!({ "allow": false, "error": error.message }))
            }
        });
        if terminal::is_closed() {
            return Ok(Status::Undecided);
        }
        if !allow {
            status = Status::Fails;
        }
        first_error = first_error.or_else(|| Some(place.locate(asked.err()?)));
    }
    first_error.map_or(Ok(status), Err)
}

#[derive(Default, Serialize)]
struct Summary<'a> {
    spec: &'a str,
    events: usize,
    skipped: usize,
    runs: usize,
    not_allowed: usize,
    unfinished: usize,
    /// Events that passed a guard which could not be evaluated.
    unevaluated: usize,
    coverage: Option<Coverage>,
}

#[derive(Clone, Copy, Serialize)]
struct Coverage {
    taken: usize,
    transitions: usize,
}

impl Summary<'_> {
    fn text(&self) -> String {
        let verdict = match self.not_allowed + self.unfinished {
            0 if self.events == 0 => "nothing was traced",
            0 => "the log conforms",
            _ => "the log does not conform",
        };
        let mut facts =
            vec![format!("{} in {}", count(self.events, "event"), count(self.runs, "run"))];
        let counts = [
            (self.not_allowed, "not allowed"),
            (self.unfinished, "unfinished"),
            (self.skipped, "skipped as unknown"),
            (self.unevaluated, "past a guard that could not be evaluated"),
        ];
        let counts = counts.into_iter().filter(|&(number, _)| number > 0);
        facts.extend(counts.map(|(number, what)| format!("{number} {what}")));
        facts.extend(self.coverage.map(|Coverage { taken, transitions }| {
            format!("{taken} of {} taken", count(transitions, "transition"))
        }));
        format!("{}: {verdict} ({})\n", human::one_line(self.spec), facts.join(", "))
    }
}
