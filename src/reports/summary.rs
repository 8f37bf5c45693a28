//! The report for a person: the diagnostics, each spec's verdict, and the totals.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::human::{self, inert, one_line};
use super::{Report, Results, changes};
use crate::base::wording::{count, list};
use crate::base::{Severity, Status};
use crate::comparison::{Check, Outcome, Verdict};
use crate::project::Project;

const HOW_TO_GROUP: &str = "\
help: a spec is two or more encodings of one machine. Name its files together, or give each of its
      blocks the directive `triglot: spec NAME`. `triglot lint` judges a lone block.

";

pub fn report(report: &Report) -> String {
    let project = report.project;
    if let Results::Diff(diff) = report.results {
        return changes::report(diff) + &totals(report) + "\n";
    }
    let diagnostics = report.diagnostics().into_iter();
    let mut out: String =
        diagnostics.map(|found| human::diagnostic(found, &project.sources)).collect();
    if let Results::Check(check) = report.results {
        out.extend(check.specs.iter().map(|outcome| spec(project, outcome) + "\n"));
        if check.specs.is_empty() && check.lone > 0 {
            out += HOW_TO_GROUP;
        }
    }
    out + &totals(report) + "\n"
}

fn spec(project: &Project, outcome: &Outcome) -> String {
    let holds = Status::of(&outcome.diagnostics) == Status::Holds;
    let colour = match outcome.verdict {
        Verdict::Equivalent if holds => AnsiColor::Green,
        Verdict::Different => AnsiColor::Red,
        _ => AnsiColor::Yellow,
    };
    let (style, bold) = (colour.on_default().bold(), Style::new().bold());
    let mut out = format!(
        "{bold}{}{bold:#}: {style}{}{style:#}",
        one_line(&outcome.name),
        outcome.verdict.name()
    );
    if let Some(checksum) = outcome.checksum() {
        _ = write!(out, ", checksum {checksum}");
        out += match (holds, outcome.pins.is_empty()) {
            (false, _) => ", but see the errors above",
            (true, false) => ", as pinned",
            (true, true) => "",
        };
    }
    out.push('\n');
    let places: Vec<_> =
        outcome.encodings.iter().map(|checked| one_line(&project.place(checked.id))).collect();
    let width = places.iter().map(|place| place.chars().count()).max().unwrap_or(0);
    for (checked, place) in outcome.encodings.iter().zip(places) {
        let encoding = &project.encodings[checked.id];
        let mut facts = Vec::new();
        match checked.checksum() {
            None if checked.stale => facts.push("matches other texts".to_owned()),
            None => facts.push("not compared".to_owned()),
            Some(checksum) if outcome.checksum().is_none() => facts.push(checksum.to_string()),
            Some(_) => {}
        }
        facts.extend(checked.reading.map(|reading| format!("read as {}", reading.name())));
        if outcome.authority == Some(checked.id) {
            facts.push("authority".to_owned());
        }
        let hidden = &encoding.directives().hide;
        if !hidden.is_empty() {
            facts.push(format!("hiding {}", list(hidden.iter().map(|word| &word.text), "and")));
        }
        let line = format!(
            "  {:7}  {place:width$}  {}",
            encoding.notation.name(),
            inert(&facts.join(", "))
        );
        _ = writeln!(out, "{}", line.trim_end());
    }
    out
}

/// The one line that sums a report up.
pub fn totals(report: &Report) -> String {
    let diagnostics = report.diagnostics();
    let found = [Severity::Error, Severity::Warning].into_iter().filter_map(|severity| {
        let number = diagnostics.iter().filter(|found| found.severity == severity).count();
        (number > 0).then(|| count(number, severity.name()))
    });
    let found = found.collect::<Vec<_>>().join(", ");
    let done = match report.results {
        Results::Check(check) => compared(check),
        Results::Diff(diff) => return changes::totals(diff),
        Results::Lint(_) => format!("{} linted", count(report.project.encodings.len(), "encoding")),
    };
    if found.is_empty() { done } else { format!("{done}; {found}") }
}

fn compared(check: &Check) -> String {
    let verdicts = [Verdict::Equivalent, Verdict::Different, Verdict::Undecided]
        .into_iter()
        .filter_map(|verdict| {
            let number = check.specs.iter().filter(|spec| spec.verdict == verdict).count();
            (number > 0).then(|| format!("{number} {}", verdict.name()))
        });
    let specs = match check.specs.len() {
        0 => "Nothing was compared: no spec".to_owned(),
        specs => format!("{} ({})", count(specs, "spec"), verdicts.collect::<Vec<_>>().join(", ")),
    };
    let unreadable = match check.unreadable {
        0 => String::new(),
        unreadable => format!(" ({unreadable} unreadable)"),
    };
    format!(
        "{specs}, {}{unreadable}, {}",
        count(check.lone, "lone block"),
        count(check.skipped, "skipped block")
    )
}
