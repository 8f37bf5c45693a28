//! GitLab's code quality report.

use serde_json::json;

use super::location::{Location, headline};
use super::{Report, json};
use crate::base::{Diagnostic, Severity};

pub fn report(report: &Report) -> String {
    let issue = |(found, fingerprint): (&Diagnostic, String)| {
        let Location { path, range } = report.filed_at(found);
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
                "path": path,
                "lines": { "begin": begin, "end": end },
            },
        })
    };
    let issues = report.diagnostics().into_iter().zip(report.fingerprints()).map(issue);
    json::line(&Vec::from_iter(issues))
}
