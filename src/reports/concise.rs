//! One line for each diagnostic, in the form that editors jump to.

use std::fmt::Write;

use super::human::one_line;
use super::location::place;
use super::{Report, summary};

pub fn report(report: &Report) -> String {
    let sources = report.sources();
    let mut out = String::new();
    for found in report.diagnostics() {
        if let Some(span) = found.span() {
            _ = write!(out, "{}:{}: ", place(sources, span), sources.position(span).column);
        }
        let message = one_line(&found.message.replace('\n', "; "));
        _ = writeln!(out, "{}[{}]: {message}", found.severity.name(), found.code.name());
    }
    out + &summary::totals(report) + "\n"
}
