//! Workflow commands, which GitHub Actions shows as annotations.

use std::fmt::Write;

use super::human::inert;
use super::location::{Location, whole_text};
use super::runner::{TEXT, defused};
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
    escaped(text, &[])
}

fn property(text: &str) -> String {
    escaped(text, &[(':', "%3A"), (',', "%2C")])
}

fn escaped(text: &str, more: &[(char, &str)]) -> String {
    let escapes = [('%', "%25"), ('\r', "%0D"), ('\n', "%0A")].iter().chain(more);
    let text = escapes.fold(text.to_owned(), |text, &(c, escape)| text.replace(c, escape));
    defused(&inert(&text), &TEXT).into_owned()
}
