//! One line for each diagnostic, in the form that editors jump to.

use std::fmt::Write;

use super::location::{headline, place};
use super::{Report, summary};

pub fn report(report: &Report) -> String {
    let sources = report.sources();
    let mut out = String::new();
    for found in report.diagnostics() {
        if let Some(span) = found.span() {
            _ = write!(out, "{}:{}: ", place(sources, span), sources.position(span).column);
        }
        let message = headline(found);
        _ = writeln!(out, "{}[{}]: {message}", found.severity.name(), found.code.name());
    }
    out + &summary::totals(report) + "\n"
}
