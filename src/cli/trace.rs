//! `triglot trace`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;

use super::arguments::{Opening, Output, Reading};
use super::{files, terminal};
use crate::base::wording::count;
use crate::base::{Code, Diagnostic, Limit, Limits, Sources, Status};
use crate::project::Project;
use crate::reports::{human, json};
use crate::runs::{Fields, Finding, Protocol, Tracer, select};

/// Later findings get one line each, without the lines of the spec.
const IN_FULL: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot trace door.md door.log
  triglot trace orders.md app.jsonl --field event --by order --coverage
  triglot trace agent.md --gate        answer allow or deny to each line of input")]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// One event on each line; `-` is standard input
    #[arg(default_value = "-")]
    log: PathBuf,
    /// Read JSON Lines, with the event in this field; `a.b` is a field within a field
    #[arg(long)]
    field: Option<String>,
    /// Tell interleaved runs apart by this field
    #[arg(long, value_name = "FIELD", requires = "field")]
    by: Option<String>,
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
    /// Pass over events that the spec does not have anywhere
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
    pub fn protocol(&self, project: &Project) -> Option<Protocol> {
        let mut diagnostics = Vec::new();
        let detail = (self.opening.detail(project))
            .map_err(|error| diagnostics = [&project.diagnostics[..], &[error]].concat());
        let name = self.spec.as_deref();
        let protocol = detail.ok().and_then(|it| select(project, name, &it, &mut diagnostics));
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
    let Some(protocol) = arguments.choice.protocol(&project) else { return Status::Undecided };
    let follow = |log| match arguments.gate {
        true => gate(arguments, &protocol, log),
        false => trace(arguments, &project, &protocol, log),
    };
    let followed = Log::open(&arguments.log, &project.limits).and_then(follow);
    followed.unwrap_or_else(|error| terminal::complain(&[error], &project.sources))
}

impl Arguments {
    fn fields(&self) -> Fields<'_> {
        Fields { event: self.field.as_deref(), run: self.by.as_deref() }
    }
}

/// Prints each finding as soon as it is known.
fn trace(
    arguments: &Arguments,
    project: &Project,
    protocol: &Protocol,
    mut log: Log,
) -> Result<Status, Diagnostic> {
    let mut tracer = Tracer::new(protocol, arguments.by.is_some());
    let mut summary = Summary { spec: &protocol.name, ..Summary::default() };
    let (name, mut printed) = (log.name.clone(), 0);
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
    while log.advance()? {
        let entry = arguments.fields().read(&log.line);
        let Some(entry) = entry.map_err(|reason| log.error(Code::Syntax, &reason))? else {
            continue;
        };
        if arguments.skip_unknown && protocol.events.find(&entry.event).is_none() {
            summary.skipped += 1;
            continue;
        }
        summary.events += 1;
        if let Some(finding) = tracer.observe(entry, log.number) {
            summary.not_allowed += 1;
            print(finding);
            // The only run is lost, or the reader is, and a live log may never end.
            if arguments.by.is_none() || terminal::is_closed() {
                break;
            }
        }
    }
    summary.runs = tracer.runs();
    if !arguments.partial {
        summary.unfinished = tracer.unfinished().map(&mut print).count();
    }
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
    Ok(if fails { Status::Fails } else { Status::Holds })
}

/// Every line gets one answer, whatever it holds, and nothing goes to standard error meanwhile:
/// the program that asks is waiting for the one and may not be draining the other.
fn gate(arguments: &Arguments, protocol: &Protocol, mut log: Log) -> Result<Status, Diagnostic> {
    let mut tracer = Tracer::new(protocol, arguments.by.is_some());
    let (mut status, mut unreadable) = (Status::Holds, None);
    while log.advance()? {
        let entry = arguments.fields().read(&log.line);
        let entry = entry.and_then(|entry| entry.ok_or_else(|| "this line is blank".to_owned()));
        let answer = entry.map(|entry| tracer.ask(&entry, log.number));
        let allow = answer.as_ref().is_ok_and(|answer| answer.allow);
        match (arguments.format, &answer) {
            (Output::Human, _) => terminal::emit(if allow { "allow\n" } else { "deny\n" }),
            (Output::Json, Ok(answer)) => terminal::emit(&json::line(answer)),
            (Output::Json, Err(reason)) => {
                terminal::emit(&json::line(&json!({ "allow": false, "error": reason })));
            }
        }
        if terminal::is_closed() {
            return Ok(Status::Undecided);
        }
        if !allow {
            status = Status::Fails;
        }
        unreadable = unreadable.or_else(|| Some(log.error(Code::Syntax, &answer.err()?)));
    }
    unreadable.map_or(Ok(status), Err)
}

#[derive(Default, Serialize)]
struct Summary<'a> {
    spec: &'a str,
    events: usize,
    skipped: usize,
    runs: usize,
    not_allowed: usize,
    unfinished: usize,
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
        ];
        let counts = counts.into_iter().filter(|&(number, _)| number > 0);
        facts.extend(counts.map(|(number, what)| format!("{number} {what}")));
        facts.extend(self.coverage.map(|Coverage { taken, transitions }| {
            format!("{taken} of {} taken", count(transitions, "transition"))
        }));
        format!("{}: {verdict} ({})\n", human::one_line(self.spec), facts.join(", "))
    }
}

/// A log, of which one line is held at a time.
struct Log<'a> {
    name: String,
    reader: Box<dyn BufRead>,
    limits: &'a Limits,
    line: Vec<u8>,
    number: usize,
}

impl<'a> Log<'a> {
    fn open(path: &Path, limits: &'a Limits) -> Result<Self, Diagnostic> {
        let name = if is_piped(path) { "<stdin>".into() } else { path.display().to_string() };
        let reader: Box<dyn BufRead> = if is_piped(path) {
            Box::new(io::stdin().lock())
        } else {
            Box::new(BufReader::new(File::open(path).map_err(|error| unreadable(&name, &error))?))
        };
        Ok(Self { name, reader, limits, line: Vec::new(), number: 0 })
    }

    /// Reads the next line, if there is one.
    fn advance(&mut self) -> Result<bool, Diagnostic> {
        self.line.clear();
        self.number += 1;
        let most = self.limits.get(Limit::FileSize);
        let read = self.reader.by_ref().take(most as u64 + 1).read_until(b'\n', &mut self.line);
        if read.map_err(|error| unreadable(&self.name, &error))? > most {
            let error = self.error(Code::Limit, &format!("this line has more than {most} bytes"));
            return Err(Diagnostic { help: self.limits.refusal(Limit::FileSize).help, ..error });
        }
        Ok(!self.line.is_empty())
    }

    fn error(&self, code: Code, reason: &str) -> Diagnostic {
        Diagnostic::error(code, format!("{}:{}: {reason}", self.name, self.number))
    }
}

fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(Code::Io, format!("cannot read {name}: {error}"))
}

fn is_piped(path: &Path) -> bool {
    path == Path::new("-")
}
