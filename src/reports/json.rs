//! Reports for programs. A field, once released, keeps its name and its meaning.

use serde::Serialize;

use super::{Report, Results};
use crate::base::{Diagnostic, Span};
use crate::comparison::{Checked, Outcome};
use crate::specs::Project;

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    body: Body<'a>,
    diagnostics: Vec<Finding<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body<'a> {
    Check { specs: Vec<Spec<'a>>, summary: Summary },
    Lint {},
}

#[derive(Serialize)]
struct Spec<'a> {
    name: &'a str,
    verdict: &'static str,
    encodings: Vec<Encoding<'a>>,
    differences: Vec<Difference<'a>>,
    unmatched: Vec<Arrow<'a>>,
    kept: &'a [String],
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
}

#[derive(Serialize)]
struct Difference<'a> {
    run: &'a [String],
}

#[derive(Serialize)]
struct Arrow<'a> {
    from: &'a str,
    to: &'a str,
}

#[derive(Serialize)]
struct Finding<'a> {
    code: &'static str,
    severity: &'static str,
    #[serde(flatten)]
    place: Place<'a>,
    message: &'a str,
    marks: Vec<Mark<'a>>,
    notes: &'a [String],
    help: &'a [String],
}

#[derive(Serialize)]
struct Mark<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    text: &'a str,
}

/// All null for a diagnostic that is about no place in a file.
#[derive(Serialize, Default)]
struct Place<'a> {
    file: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
}

#[derive(Serialize)]
struct Summary {
    specs: usize,
    lone: usize,
    skipped: usize,
}

pub fn report(report: &Report) -> String {
    let project = report.project;
    let body = match report.results {
        Results::Check(check) => Body::Check {
            specs: check.specs.iter().map(|outcome| spec(project, outcome)).collect(),
            summary: Summary { specs: check.specs.len(), lone: check.lone, skipped: check.skipped },
        },
        Results::Lint(_) => Body::Lint {},
    };
    let diagnostics = report.diagnostics().into_iter().map(|found| finding(project, found));
    line(&Document { body, diagnostics: diagnostics.collect() })
}

pub fn sum(project: &Project, outcome: &Outcome, checked: &Checked) -> String {
    #[derive(Serialize)]
    struct Sum<'a> {
        #[serde(flatten)]
        encoding: Encoding<'a>,
        kept: &'a [String],
    }
    line(&Sum { encoding: encoding(project, outcome, checked), kept: &outcome.kept })
}

/// One line of JSON. Serialising fails only for maps with keys that are not strings, and there
/// are none here.
pub fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default() + "\n"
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
        differences: outcome.differences.iter().map(|run| Difference { run }).collect(),
        unmatched: outcome.unmatched.iter().map(|[from, to]| Arrow { from, to }).collect(),
        kept: &outcome.kept,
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
        hidden: encoding.directives().hide.iter().map(|word| &*word.text).collect(),
    }
}

/// A diagnostic, for a command that has a report of its own.
pub fn diagnostic<'a>(project: &'a Project, found: &'a Diagnostic) -> impl Serialize + 'a {
    finding(project, found)
}

fn finding<'a>(project: &'a Project, found: &'a Diagnostic) -> Finding<'a> {
    let place = |span: Span| {
        let position = project.sources.position(span);
        Place {
            file: Some(project.name(span)),
            line: Some(position.line),
            column: Some(position.column),
        }
    };
    Finding {
        code: found.code.name(),
        severity: found.severity.name(),
        place: found.span().map(place).unwrap_or_default(),
        message: &found.message,
        marks: found
            .marks
            .iter()
            .map(|mark| Mark { place: place(mark.span), text: &mark.text })
            .collect(),
        notes: &found.notes,
        help: &found.help,
    }
}
