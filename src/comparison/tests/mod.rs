//! Small specs, each of which pins one sentence of `docs/meaning.md` or `docs/specs.md`.
//!
//! In the `.cases` files, `==` begins a case. Each block is a tag and its text, which goes on in
//! indented lines or after `¦`. The `=>` lines are what checking gives, a diagnostic with the text
//! that it points at. `SNAPSHOTS=overwrite cargo test` rewrites them.

mod drift;
mod limits;
mod promises;

use std::fmt::Write;
use std::path::Path;

use super::{Check, Options, check};
use crate::automata::texts;
use crate::base::{Code, Diagnostic, Limits, Severity, Source};
use crate::project::{Input, Project};

/// The column in which a block's text begins.
const MARGIN: usize = 9;

/// The warnings that are about a comparison. Lints have their own tests.
const WARNINGS: [Code; 12] = [
    Code::Borrowed,
    Code::Forbidden,
    Code::Headless,
    Code::NamedById,
    Code::NoEnd,
    Code::Renamed,
    Code::Syntax,
    Code::Ungrouped,
    Code::Unreachable,
    Code::Unused,
    Code::Unverified,
    Code::UnverifiedLabels,
];

#[test]
fn symbols() {
    holds("symbols.cases");
}

#[test]
fn labels() {
    holds("labels.cases");
}

#[test]
fn drawings() {
    holds("drawings.cases");
}

#[test]
fn grammars() {
    holds("grammars.cases");
}

#[test]
fn verdicts() {
    holds("verdicts.cases");
}

#[test]
fn specs() {
    holds("specs.cases");
}

fn holds(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/comparison/tests").join(name);
    let mut cases = Vec::new();
    for case in std::fs::read_to_string(&path).unwrap().split("\n\n") {
        let lines: Vec<_> = case.lines().filter(|line| !line.starts_with("=>")).collect();
        let (project, found) = checked(&document(&lines[1..]), Limits::default());
        cases.push(format!("{}\n{}", lines.join("\n"), described(&project, &found)));
    }
    snapbox::assert_data_eq!(cases.join("\n"), snapbox::Data::read_from(&path, None).raw());
}

fn checked(markdown: &str, limits: Limits) -> (Project, Check) {
    let include = |_: &str, path: &str| match path {
        "job.abnf" => Ok(Source::new(path, "job = fetch build\n")),
        _ => Err("there is no such file".to_owned()),
    };
    let input = Input::new(Source::new("spec.md", markdown), None, true);
    let project = Project::load(vec![input], limits, &include);
    let found = check(&project, &Options::default());
    (project, found)
}

fn document(lines: &[&str]) -> String {
    let blocks = lines.chunk_by(|_, next| next.starts_with(' ')).map(|lines| {
        let text: Vec<_> = lines.iter().map(|line| &line[MARGIN..]).collect();
        block(lines[0][..MARGIN].trim(), &text.join("\n").replace(" ¦ ", "\n"))
    });
    blocks.collect()
}

fn block(tag: &str, text: &str) -> String {
    match tag {
        "prose" => format!("{text}\n\n"),
        "table" => {
            let (head, rows) = text.split_once('\n').unwrap();
            format!("{head}\n{}|\n{rows}\n\n", "|-".repeat(head.matches('|').count() - 1))
        }
        "flow" => block("mermaid", &format!("flowchart TD\n{text}")),
        "state" => block("mermaid", &format!("stateDiagram-v2\n{text}")),
        "sequence" => block("mermaid", &format!("sequenceDiagram\n{text}")),
        _ => format!("```{tag}\n{text}\n```\n\n"),
    }
}

fn described(project: &Project, found: &Check) -> String {
    let mut text = format!("=> exit {}", found.status() as u8);
    for (count, what) in [(found.lone, "lone"), (found.skipped, "skipped")] {
        text.extend((count > 0).then(|| format!(", {count} {what}")));
    }
    for spec in &found.specs {
        let members = spec.encodings.iter().map(|member| match member.reading {
            Some(reading) => reading.name(),
            None => project.encodings[member.id].notation.name(),
        });
        _ = write!(text, "; {} ({})", spec.verdict.name(), Vec::from_iter(members).join(" "));
        match (spec.checksum(), &spec.encodings[0].canonical) {
            (Some(_), Some((graph, _))) => {
                _ = write!(text, " on {}", texts(graph.keys()).join(" "))
            }
            _ => text.extend(
                spec.differences().iter().map(|run| format!(" [{}]", texts(run).join(" "))),
            ),
        }
        text.extend(spec.unmatched().iter().map(|[from, to]| format!(" {from}→{to}")));
    }
    let is_shown =
        |found: &&Diagnostic| found.severity != Severity::Warning || WARNINGS.contains(&found.code);
    for diagnostic in found.diagnostics().filter(is_shown) {
        let span = diagnostic.span().unwrap();
        let marked = project.sources[span.source].text()[span.range()].lines().next();
        let (severity, code) = (diagnostic.severity.name(), diagnostic.code.name());
        _ = write!(text, "\n=> {severity}[{code}] at {}", marked.unwrap_or("nothing"));
    }
    text + "\n"
}
