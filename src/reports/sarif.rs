//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::human::inert;
use super::location::{Location, whole_text};
use super::spec_summary::{self, Flow};
use super::{Report, json};
use crate::base::{Code, Diagnostic, Span};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ENCODED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// A flow shows this many of its last steps at most, since services refuse longer ones.
const MOST_STEPS: usize = 1000;

pub fn report(report: &Report) -> String {
    let diagnostics = report.diagnostics();
    let codes = Vec::from_iter(BTreeSet::from_iter(diagnostics.iter().map(|found| found.code)));
    let flows = spec_summary::flows(report);
    let results = diagnostics.iter().zip(report.fingerprints()).map(|(&found, fingerprint)| {
        let mut result = result(report, found);
        result["ruleIndex"] = json!(codes.partition_point(|&code| code < found.code));
        result["partialFingerprints"] = json!({ "triglot/v1": fingerprint });
        let flows = flows.get(&std::ptr::from_ref(found)).into_iter().flatten();
        let flows: Vec<_> = flows.filter_map(|flow| code_flow(report, flow)).collect();
        if !flows.is_empty() {
            result["codeFlows"] = json!(flows);
        }
        result
    });
    json::line(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "triglot",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": codes.iter().copied().map(rule).collect::<Vec<_>>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Vec<_>>(),
        }],
    }))
}

fn rule(code: Code) -> Value {
    let explanation = without_placeholders(&code.explanation());
    json!({
        "id": code.name(),
        "shortDescription": { "text": without_placeholders(code.summary()) },
        "fullDescription": { "text": explanation },
        "help": { "text": explanation, "markdown": explanation },
    })
}

fn result(report: &Report, found: &Diagnostic) -> Value {
    let mut result = json!({
        "ruleId": found.code.name(),
        "level": found.severity.name(),
        "message": message(&whole_text(found, report.sources())),
        "locations": Vec::from_iter(found.span().map(|span| location(report, span, ""))),
    });
    let others = found.marks.iter().enumerate().skip(1);
    let present = others.filter(|(_, mark)| report.locate(mark.span).range.is_some());
    let related = Vec::from_iter(present.map(|(id, mark)| {
        let mut location = location(report, mark.span, &mark.text);
        location["id"] = json!(id);
        location
    }));
    if !related.is_empty() {
        result["relatedLocations"] = json!(related);
    }
    result
}

/// A run through one encoding, unless that is in a former version of its file.
fn code_flow(report: &Report, Flow { title, trail }: &Flow) -> Option<Value> {
    report.locate(trail.last).range?;
    let steps = trail.steps.iter().skip(trail.steps.len().saturating_sub(MOST_STEPS));
    let steps = steps.map(|step| (step.span, step.text.as_str()));
    // An empty run has no step, and a flow needs one.
    let last = match (trail.complete, trail.steps.is_empty(), trail.may_end) {
        (false, ..) => Some("the run is refused here"),
        (true, true, true) => Some("the run may end here"),
        (true, true, false) => Some("the run must go on here"),
        (true, false, _) => None,
    };
    let steps = steps.chain(last.map(|text| (trail.last, text)));
    let steps: Vec<_> =
        steps.map(|(span, text)| json!({ "location": location(report, span, text) })).collect();
    let message = message(&format!("the run in {title}"));
    Some(json!({ "message": message, "threadFlows": [{ "locations": steps }] }))
}

fn location(report: &Report, span: Span, text: &str) -> Value {
    let Location { path, range } = report.locate(span);
    let uri = utf8_percent_encode(&path, ENCODED).to_string();
    let artifact = match path.starts_with('/') {
        true => json!({ "uri": format!("file://{uri}") }),
        false => json!({ "uri": uri, "uriBaseId": "%SRCROOT%" }),
    };
    let mut location = json!({ "physicalLocation": { "artifactLocation": artifact } });
    if let Some([start, end]) = range {
        location["physicalLocation"]["region"] = json!({
            "startLine": start.line,
            "startColumn": start.column,
            "endLine": end.line,
            "endColumn": end.column,
        });
    }
    if !text.is_empty() {
        location["message"] = message(text);
    }
    location
}

/// Even in plain text, SARIF reads `[text](target)` as a link.
fn message(text: &str) -> Value {
    let mut text = without_placeholders(&inert(text));
    if text.contains("](") {
        text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    }
    json!({ "text": text })
}

/// SARIF reads `{0}` as a placeholder, and a doubled brace as a brace.
fn without_placeholders(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
