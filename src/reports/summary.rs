//! The report for a person: the diagnostics, each spec's verdict, and the totals.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::human::{self, inert, one_line};
use super::{Report, Results, changes};
use crate::base::wording::{count, list};
use crate::base::{Severity, Status};
use crate::comparison::{Check, Outcome, Verdict};
use crate::models::drawing::Kind;
use crate::project::Project;

const HOW_TO_GROUP: &str = "\
help: a spec is two or more encodings of one machine. Give each of its blocks the directive
      `triglot: spec NAME`, or one of them `triglot: include FILE`. Files that hold one encoding each
      need only be named together. `triglot lint` judges a lone block.
";
const HOW_TO_FIND_CODE: &str = "\
help: the other copy is often in the code. `--code` searches source files for each drawing's table.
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
        if check.specs.is_empty() && check.lone > check.unreadable {
            out += HOW_TO_GROUP;
            out += if project.searched.is_none() { HOW_TO_FIND_CODE } else { "" };
            out += "\n";
        }
        out += &searched(project);
    }
    out + &totals(report) + "\n"
}

/// What `--code` did not find.
fn searched(project: &Project) -> String {
    const MOST_LISTED: usize = 20;
    let Some(searched) = &project.searched else { return String::new() };
    let mut out = format!("{} searched", count(searched.files, "source file"));
    if !searched.unparsed.is_empty() {
        _ = write!(
            out,
            ", of which {} could not be parsed (`--verbose` shows why)",
            searched.unparsed.len()
        );
    }
    if !searched.tableless.is_empty() {
        _ = write!(out, "; no table was found for {}:", count(searched.tableless.len(), "drawing"));
    }
    for &id in searched.tableless.iter().take(MOST_LISTED) {
        _ = write!(out, "\n  {}", one_line(&project.place(id)));
    }
    out + if searched.tableless.len() > MOST_LISTED { "\n  …\n\n" } else { "\n\n" }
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
        if !holds {
            out += ", but see the errors above";
        } else if let Some((_, left_out)) = outcome.held.first() {
            out += ", as pinned";
            out.extend(
                (!left_out.is_empty())
                    .then(|| format!(" (but for {})", one_line(&joined(left_out)))),
            );
        }
    }
    out += &coverage(outcome);
    if !outcome.waived.is_empty() {
        let arrows = Vec::from_iter(outcome.waived.iter().map(|ends| ends.join(" → ")));
        _ = write!(out, "; except {}", one_line(&arrows.join(", ")));
    }
    out.push('\n');
    let places: Vec<_> =
        outcome.encodings.iter().map(|checked| one_line(&project.place(checked.id))).collect();
    let width = places.iter().map(|place| place.chars().count()).max().unwrap_or(0);
    for (checked, place) in outcome.encodings.iter().zip(places) {
        let encoding = &project.encodings[checked.id];
        let symbol = project.symbols.get(&checked.id).filter(|symbol| !symbol.is_empty());
        let mut facts = Vec::from_iter(symbol.map(|symbol| one_line(symbol).to_string()));
        match checked.checksum() {
            None if checked.stale => facts.push("matches other texts".to_owned()),
            None => facts.push("not compared".to_owned()),
            Some(_) if encoding.model().is_none() => facts.push("partly unclear".to_owned()),
            Some(checksum) if outcome.checksum().is_none() => facts.push(checksum.to_string()),
            Some(_) => {}
        }
        facts.extend(checked.reading.map(|reading| format!("read as {}", reading.name())));
        facts.extend(encoding.sketch.map(|sketch| match sketch.inferred {
            true => {
                format!("taken for a sketch by line {}", project.sources.position(sketch.span).line)
            }
            false => "a sketch".to_owned(),
        }));
        if outcome.as_uml
            && encoding
                .drawing()
                .is_some_and(|it| it.nodes.iter().any(|it| it.kind == Kind::Composite))
        {
            facts.push("composite states left as in UML".to_owned());
        }
        let start = outcome.starts.iter().find(|(id, _)| *id == checked.id);
        facts.extend(start.map(|(_, name)| format!("`{}` taken for the start", one_line(name))));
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

/// What the verdict covers: "; verified: arrows and events; unverified: states".
fn coverage(outcome: &Outcome) -> String {
    let agreed = match outcome.verdict {
        Verdict::Equivalent => ("verified:", outcome.verified()),
        Verdict::Undecided => ("the encodings that were read whole agree in", outcome.compared()),
        Verdict::Different => ("", Vec::new()),
    };
    let said = [agreed, ("unverified:", outcome.unverified())].into_iter();
    let said = said.filter(|(_, facets)| !facets.is_empty());
    said.map(|(what, facets)| format!("; {what} {}", joined(&facets))).collect()
}

/// "arrows, states and events".
fn joined(words: &[impl AsRef<str>]) -> String {
    let words = Vec::from_iter(words.iter().map(AsRef::as_ref));
    match words.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => words.concat(),
    }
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
        Results::Lint(linted) => {
            let done = format!("{} linted", count(linted.judged, "encoding"));
            match linted.unjudged {
                0 => done,
                rest => format!("{done}, {} passed over", count(rest, "untagged block")),
            }
        }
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
    let locked = match check.locked {
        0 => String::new(),
        locked => format!(", {}", count(locked, "locked finding")),
    };
    format!(
        "{specs}, {}{unreadable}, {}{locked}",
        count(check.lone, "lone block"),
        count(check.skipped, "skipped block")
    )
}
