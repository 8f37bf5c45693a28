//! Workflow commands, which GitHub Actions shows as annotations.

use std::fmt::Write;

use super::human::inert;
use super::location::{Location, whole_text};
use super::{Report, summary};
use crate::base::Severity;

pub fn report(report: &Report) -> String {
    let mut out = String::new();
    for found in report.diagnostics() {
        out += match found.severity {
            Severity::Error => "::error ",
            Severity::Warning => "::warning ",
            Severity::Note => "::notice ",
        };
        if let Some(Location { path, range }) = found.span().map(|span| report.locate(span)) {
            _ = write!(out, "file={},", property(&path));
            if let Some([start, end]) = range {
                _ = write!(out, "line={},endLine={},", start.line, end.line);
                // GitHub takes columns only within one line.
                if start.line == end.line {
                    _ = write!(out, "col={},endColumn={},", start.column, end.column);
                }
            }
        }
        let title = property(&format!("triglot: {}", found.code.name()));
        _ = writeln!(out, "title={title}::{}", data(&whole_text(found, report.sources())));
    }
    out + &summary::totals(report) + "\n"
}

fn data(text: &str) -> String {
    inert(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
