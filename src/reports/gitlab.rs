//! GitLab's code quality report.

use serde_json::json;

use super::location::headline;
use super::{Report, json};
use crate::base::{Diagnostic, Severity};

pub fn report(report: &Report) -> String {
    let issue = |(found, fingerprint): (&Diagnostic, String)| {
        // GitLab refuses the whole report if one issue has no path or no line.
        let location = found.span().map(|span| report.locate(span));
        let range = location.as_ref().and_then(|at| at.range);
        let [begin, end] = range.map_or([1, 1], |range| range.map(|at| at.line));
        json!({
            "type": "issue",
            "check_name": found.code.name(),
            "description": headline(found),
            "severity": match found.severity {
                Severity::Error if found.code.prevents_verdict() => "critical",
                Severity::Error => "major",
                Severity::Warning => "minor",
                Severity::Note => "info",
            },
            "fingerprint": fingerprint,
            "location": {
                "path": location.as_ref().map_or(".", |at| &at.path),
                "lines": { "begin": begin, "end": end },
            },
        })
    };
    let issues = report.diagnostics().into_iter().zip(report.fingerprints()).map(issue);
    json::line(&Vec::from_iter(issues))
}
