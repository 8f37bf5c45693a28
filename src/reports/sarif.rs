//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::human::inert;
use super::location::{Location, whole_text};
use super::spec_summary::{self, Flow};
use super::{Report, json};
use crate::base::{Code, Diagnostic};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ENCODED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// GitHub refuses the whole log if a result has over 1,000 places, or 10,000 steps in all its flows.
const MOST_PLACES: usize = 999;
const MOST_FLOWS: usize = 10;

pub fn report(report: &Report) -> String {
    let diagnostics = report.diagnostics();
    let codes = Vec::from_iter(BTreeSet::from_iter(diagnostics.iter().map(|found| found.code)));
    let flows = spec_summary::flows(report);
    let results = diagnostics.iter().zip(report.fingerprints()).map(|(&found, fingerprint)| {
        let mut result = result(report, found);
        result["ruleIndex"] = json!(codes.partition_point(|&code| code < found.code));
        result["partialFingerprints"] = json!({ "triglot/v1": fingerprint });
        let flows = flows.get(&std::ptr::from_ref(found)).into_iter().flatten();
        let flows: Vec<_> =
            flows.filter_map(|flow| code_flow(report, flow)).take(MOST_FLOWS).collect();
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
        "locations": [location(report.filed_at(found), "")],
    });
    let others = found.marks.iter().enumerate().skip(1);
    let present = others.filter(|(_, mark)| report.locate(mark.span).range.is_some());
    let related = Vec::from_iter(present.take(MOST_PLACES).map(|(id, mark)| {
        let mut location = location(report.locate(mark.span), &mark.text);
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
    let steps = trail.steps.iter().skip(trail.steps.len().saturating_sub(MOST_PLACES));
    let steps = steps.map(|step| (step.span, step.text.as_str()));
    // An empty run has no step, and a flow needs one.
    let last = match (trail.complete, trail.steps.is_empty(), trail.may_end) {
        (false, ..) => Some("the run is refused here"),
        (true, true, true) => Some("the run may end here"),
        (true, true, false) => Some("the run must go on here"),
        (true, false, _) => None,
    };
    let steps = steps.chain(last.map(|text| (trail.last, text)));
    let steps: Vec<_> = steps
        .map(|(span, text)| json!({ "location": location(report.locate(span), text) }))
        .collect();
    let message = message(&format!("the run in {title}"));
    Some(json!({ "message": message, "threadFlows": [{ "locations": steps }] }))
}

fn location(Location { path, range }: Location, text: &str) -> Value {
    let encoded = |path| utf8_percent_encode(path, ENCODED);
    let artifact = match path.split_once(":/") {
        _ if path.starts_with('/') => json!({ "uri": format!("file://{}", encoded(&path)) }),
        Some((drive, rest)) if drive.len() == 1 => {
            json!({ "uri": format!("file:///{}:/{}", encoded(drive), encoded(rest)) })
        }
        _ => json!({ "uri": encoded(&path).to_string(), "uriBaseId": "%SRCROOT%" }),
    };
    let region = range.map_or(json!({ "startLine": 1 }), |[start, end]| {
        json!({
            "startLine": start.line,
            "startColumn": start.column,
            "endLine": end.line,
            "endColumn": end.column,
        })
    });
    let mut location =
        json!({ "physicalLocation": { "artifactLocation": artifact, "region": region } });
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
