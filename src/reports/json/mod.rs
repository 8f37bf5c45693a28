//! Reports for programs. A field, once released, keeps its name and its meaning.

mod changes;

use std::fmt::Write;

use serde::Serialize;

use super::human::is_active;
use super::runner::{JSON, defused};
use super::{Diagnostic, Report, Results};
use crate::automata::texts;
use crate::comparison::{Checked, Outcome};
use crate::lints::Linted;
use crate::project::Project;

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    body: Body<'a>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body<'a> {
    Check { specs: Vec<Spec<'a>>, summary: Summary },
    Lint { summary: LintSummary },
    Diff { specs: Vec<changes::Spec<'a>>, summary: changes::Summary },
}

#[derive(Serialize)]
struct Spec<'a> {
    name: &'a str,
    verdict: &'static str,
    encodings: Vec<Encoding<'a>>,
    differences: Vec<Difference>,
    unmatched: Vec<Arrow<'a>>,
    waived: Vec<Arrow<'a>>,
    kept: &'a [String],
    verified: Vec<&'static str>,
    unverified: Vec<&'static str>,
}

#[derive(Serialize)]
struct Encoding<'a> {
    notation: &'static str,
    file: &'a str,
    line: usize,
    reading: Option<&'static str>,
    checksum: Option<String>,
    authority: bool,
    hidden: Vec<&'a str>,
    sketch: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<&'a str>,
}

#[derive(Serialize)]
struct Difference {
    run: Vec<String>,
}

#[derive(Serialize)]
struct Arrow<'a> {
    from: &'a str,
    to: &'a str,
}

#[derive(Serialize)]
struct Summary {
    specs: usize,
    lone: usize,
    unreadable: usize,
    skipped: usize,
    locked: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<Searched>,
}

#[derive(Serialize)]
struct Searched {
    searched: usize,
    unparsed: usize,
    tableless: Vec<String>,
}

#[derive(Serialize)]
struct LintSummary {
    judged: usize,
    unjudged: usize,
}

pub fn report(report: &Report) -> String {
    line(&document(report))
}

pub fn document<'a>(report: &Report<'a>) -> impl Serialize + use<'a> {
    let project = report.project;
    let body = match report.results {
        Results::Check(check) => Body::Check {
            specs: check.specs.iter().map(|outcome| spec(project, outcome)).collect(),
            summary: Summary {
                specs: check.specs.len(),
                lone: check.lone,
                unreadable: check.unreadable,
                skipped: check.skipped,
                locked: check.locked,
                code: project.searched.as_ref().map(|it| Searched {
                    searched: it.files,
                    unparsed: it.unparsed.len(),
                    tableless: it.tableless.iter().map(|&id| project.place(id)).collect(),
                }),
            },
        },
        Results::Lint(&Linted { judged, unjudged, .. }) => {
            Body::Lint { summary: LintSummary { judged, unjudged } }
        }
        Results::Diff(diff) => Body::Diff {
            specs: diff.specs.iter().map(|spec| changes::Spec::new(spec, &diff.sources)).collect(),
            summary: changes::Summary::new(diff),
        },
    };
    Document { body, diagnostics: Diagnostic::all(report.diagnostics(), report.sources()) }
}

pub fn sum(project: &Project, outcome: &Outcome, checked: &Checked, kept: &[String]) -> String {
    #[derive(Serialize)]
    struct Sum<'a> {
        #[serde(flatten)]
        encoding: Encoding<'a>,
        kept: &'a [String],
    }
    line(&Sum { encoding: encoding(project, outcome, checked), kept })
}

/// One line of JSON.
pub fn line(value: &impl Serialize) -> String {
    let text = serde_json::to_string(value).expect("every map in a report has strings as its keys");
    let text = defused(&text, &JSON).into_owned();
    if text.is_ascii() && !text.contains('\x7f') {
        return text + "\n";
    }
    let mut line = String::with_capacity(text.len() + 1);
    // JSON lets some characters that drive a terminal stand as they are.
    for c in text.chars() {
        match is_active(c) {
            true => _ = write!(line, "\\u{:04x}", u32::from(c)),
            false => line.push(c),
        }
    }
    line + "\n"
}

fn spec<'a>(project: &'a Project, outcome: &'a Outcome) -> Spec<'a> {
    Spec {
        name: &outcome.name,
        verdict: outcome.verdict.name(),
        encodings: outcome
            .encodings
            .iter()
            .map(|checked| encoding(project, outcome, checked))
            .collect(),
        differences: outcome
            .differences()
            .iter()
            .map(|run| Difference { run: texts(run) })
            .collect(),
        unmatched: outcome.unmatched().into_iter().map(|[from, to]| Arrow { from, to }).collect(),
        waived: outcome.waived.iter().map(|[from, to]| Arrow { from, to }).collect(),
        kept: &outcome.kept,
        verified: outcome.verified(),
        unverified: outcome.unverified(),
    }
}

fn encoding<'a>(project: &'a Project, outcome: &Outcome, checked: &Checked) -> Encoding<'a> {
    let encoding = &project.encodings[checked.id];
    Encoding {
        notation: encoding.notation.name(),
        file: project.name(encoding.span()),
        line: project.sources.position(encoding.span()).line,
        reading: checked.reading.map(|reading| reading.name()),
        checksum: checked.checksum().map(ToString::to_string),
        authority: outcome.authority == Some(checked.id),
        sketch: encoding.sketch.is_some(),
        symbol: project.symbols.get(&checked.id).map(String::as_str),
        hidden: encoding.directives().hide.iter().map(|word| &*word.text).collect(),
    }
}
