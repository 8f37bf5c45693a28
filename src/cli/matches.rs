//! `triglot match`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::arguments::{Output, Reading};
use super::{files, input, terminal};
use crate::base::{Code, Diagnostic, Source, Span, Status};
use crate::matcher::{Language, Matcher, Text, Units};
use crate::project::{Project, Subjects};
use crate::reports::human;
use crate::reports::matched::{self, Judged};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot match json.abnf data.json --rule JSON-text
  triglot match uri.abnf links.txt --rule URI --lines
  printf 192.168.0.1 | triglot match uri.abnf --rule IPv4address --tree")]
pub struct Arguments {
    /// A grammar, or a document that holds one
    grammar: PathBuf,
    /// The texts to judge; `-` is standard input
    #[arg(default_value = "-", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The rule that the text must match [default: the start rule]
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
    /// Read octets, not the code points of UTF-8
    #[arg(long)]
    bytes: bool,
    /// Judge each line, without its line break
    #[arg(long)]
    lines: bool,
    /// Let LF stand for CRLF
    #[arg(long, conflicts_with = "lines")]
    lf: bool,
    /// Print a parse of each text that matches
    #[arg(long)]
    tree: bool,
    /// `json` prints one line for each text
    #[arg(long, value_enum, default_value = "human")]
    format: Output,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Status {
    let piped =
        arguments.files.iter().chain([&arguments.grammar]).filter(|path| *path == Path::new("-"));
    if piped.count() > 1 {
        let error = Diagnostic::error(Code::Usage, "standard input can be read only once");
        return terminal::complain(&[error], &Default::default());
    }
    let mut project =
        files::workspace(std::slice::from_ref(&arguments.grammar), &arguments.reading).load();
    let Some(language) = language(&project, arguments.rule.as_deref()) else {
        return Status::Undecided;
    };
    let limits = project.limits.clone();
    let mut matcher = match Matcher::new(&language, language.rules.start, &limits) {
        Ok(matcher) => matcher,
        Err(refusal) => return terminal::complain(&[refusal], &project.sources),
    };
    let statuses = arguments.files.iter().map(|path| {
        judge_file(arguments, path, &mut project, &language, &mut matcher)
            .unwrap_or_else(|error| terminal::complain(&[error], &project.sources))
    });
    statuses.max().unwrap_or(Status::Holds)
}

/// The grammar that `rule` is of, with that as its start rule. What is wrong with it is printed.
pub fn language(project: &Project, rule: Option<&str>) -> Option<Language> {
    let mut remarks = project.diagnostics.clone();
    remarks.retain(|found| found.code.prevents_verdict());
    let chosen = Language::chosen(&Subjects::new(project), rule, &mut remarks);
    if terminal::complain(&remarks, &project.sources) != Status::Holds {
        return None;
    }
    let has_grammar = project.encodings.iter().any(|encoding| encoding.grammar().is_some());
    let known = rule.filter(|_| has_grammar).map_or(Ok(()), |rule| project.known_rule(rule));
    known.and(chosen).map_err(|error| terminal::complain(&[error], &project.sources)).ok()
}

fn judge_file(
    arguments: &Arguments,
    path: &Path,
    project: &mut Project,
    language: &Language,
    matcher: &mut Matcher,
) -> Result<Status, Diagnostic> {
    let (name, octets) = input::octets(path, &project.limits)?;
    let source = project.sources.add(Source::new(&name, shown(&octets)));
    let chars = project.sources[source].text();
    if let (false, Err(error)) = (arguments.bytes, str::from_utf8(&octets)) {
        let at = error.valid_up_to();
        return Err(Diagnostic::error(Code::Io, format!("{name} is not UTF-8"))
            .at(Span::new(source, at..at + 1), format!("the octet %x{:02X}", octets[at]))
            .help("`--bytes` matches octets"));
    }
    let mut counts = [0; 3];
    for range in pieces(&octets, arguments.lines) {
        let span = Span::new(source, range.clone());
        let units = if arguments.bytes {
            Units::Octets(&octets[range])
        } else {
            Units::Chars(&chars[range])
        };
        let text = Text { units, lf: arguments.lf };
        let result = if arguments.tree {
            matcher.parse(text, span)
        } else {
            matcher.judge(text, span).map(|()| Vec::new())
        };
        let judged = Judged { span, result };
        counts[judged.status() as usize] += 1;
        match (arguments.format, &judged.result) {
            (Output::Json, _) => terminal::emit(&judged.json(project, language)),
            (_, Err(error)) => terminal::show(&human::diagnostic(error, &project.sources)),
            (_, Ok(_)) if arguments.tree => terminal::emit(&judged.tree(project, language)),
            (_, Ok(_)) => {}
        }
    }
    if arguments.format == Output::Human {
        let rule = language.name(language.rules.start);
        terminal::emit(&matched::summary(&name, rule, counts, arguments.lines));
    }
    Ok(match counts {
        [_, 0, 0] => Status::Holds,
        [_, _, 0] => Status::Fails,
        _ => Status::Undecided,
    })
}

/// A file as messages show it. Each octet that is not UTF-8 becomes `?`, so offsets still hold.
fn shown(octets: &[u8]) -> String {
    let mut text = String::with_capacity(octets.len());
    for chunk in octets.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    text
}

/// The whole file, or each line without its LF or CRLF.
fn pieces(octets: &[u8], by_line: bool) -> impl Iterator<Item = Range<usize>> {
    let lines = octets.split_inclusive(|&octet| octet == b'\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        let content = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line);
        Some(start..start + content.len())
    });
    by_line.then_some(lines).into_iter().flatten().chain((!by_line).then_some(0..octets.len()))
}
