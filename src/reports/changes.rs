//! The report of `diff` for a person, and the differences between canonical texts.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use similar::TextDiffConfig;

use super::human::{self, inert, one_line};
use super::location::place;
use crate::base::wording::{count, quoted};
use crate::base::{Sources, Status};
use crate::diff::{Change, Compared, Diff, Effect, Entry, How, NEW, OLD, Part};

/// Past this many, a spec's changes are counted and left to the JSON report.
const LISTED: usize = 200;

const DIM: Style = Style::new().dimmed();
const BOLD: Style = Style::new().bold();

pub(super) fn report(diff: &Diff) -> String {
    let faults = diff.loose.iter().chain(diff.specs.iter().flat_map(|spec| &spec.faults));
    let mut out: String = faults.map(|found| human::diagnostic(found, &diff.sources)).collect();
    let specs =
        diff.specs.iter().filter(|spec| spec.effect != Effect::Same || !spec.changes.is_empty());
    out.extend(specs.map(|compared| spec(compared, &diff.sources) + "\n"));
    out
}

fn spec(spec: &Compared, sources: &Sources) -> String {
    let style = match spec.effect {
        Effect::Same | Effect::Added => AnsiColor::Green,
        Effect::Removed => AnsiColor::Red,
        Effect::Changed | Effect::Undecided => AnsiColor::Yellow,
    };
    let style = style.on_default().bold();
    let mut out =
        format!("{BOLD}{}{BOLD:#}: {style}{}{style:#}\n", one_line(&spec.name), spec.effect.name());
    let entries = spec
        .encodings
        .iter()
        .filter_map(|pair| Some((pair.effect, pair.sides.iter().flatten().last()?)));
    let mut entries: Vec<_> =
        entries.map(|(effect, entry)| (effect, entry, place(sources, entry.span))).collect();
    // A document may hold scores of grammar blocks.
    if entries.len() > 5 && entries.iter().any(|(effect, ..)| *effect != Effect::Same) {
        entries.retain(|(effect, ..)| *effect != Effect::Same);
    }
    let width = entries.iter().map(|(.., place)| place.chars().count()).max().unwrap_or(0);
    for (effect, entry, place) in entries {
        _ = writeln!(out, "  {:7}  {place:width$}  {}", entry.notation.name(), effect.name());
    }
    for change in listed(&spec.changes).take(LISTED) {
        let (sign, colour) = match change.how {
            How::Added => ('+', AnsiColor::Green),
            How::Removed => ('-', AnsiColor::Red),
            _ => ('~', AnsiColor::Yellow),
        };
        let style = if change.matters { colour.on_default() } else { DIM };
        let at = change.span().map_or(String::new(), |span| place(sources, span));
        _ = writeln!(
            out,
            "  {style}{sign} {}{style:#}  {DIM}({at}){DIM:#}",
            one_line(&change.sentence(&quoted))
        );
        change.remarks.iter().for_each(|remark| _ = writeln!(out, "      {}", one_line(remark)));
    }
    if spec.changes.len() > LISTED {
        _ = writeln!(
            out,
            "  … and {} more, which `--format json` lists",
            spec.changes.len() - LISTED
        );
    }
    for run in &spec.runs {
        _ = writeln!(out, "  {BOLD}{}:{BOLD:#} {}", run.title(), one_line(&run.run.shown()));
    }
    out
}

/// That a spec came or went is its verdict, and needs no line of its own.
pub(super) fn listed(changes: &[Change]) -> impl Iterator<Item = &Change> {
    changes
        .iter()
        .filter(|change| change.part != Part::Spec || change.sides.iter().all(Option::is_some))
}

pub(super) fn totals(diff: &Diff) -> String {
    let fates = [Effect::Changed, Effect::Added, Effect::Removed, Effect::Undecided, Effect::Same];
    let numbers = fates.into_iter().filter(|&effect| diff.count(effect) > 0);
    let numbers =
        Vec::from_iter(numbers.map(|effect| format!("{} {}", diff.count(effect), effect.name())));
    let all = count(diff.specs.len() + diff.untouched, "spec");
    let changed = fates[..3].iter().any(|&effect| diff.count(effect) > 0);
    match diff.status() {
        Status::Holds if numbers.is_empty() => {
            "Nothing was compared: neither version has a grammar, diagram or table".to_owned()
        }
        Status::Holds => format!("{all}: no change in meaning"),
        _ if numbers.is_empty() => "Nothing was compared".to_owned(),
        Status::Undecided if changed || diff.count(Effect::Undecided) == 0 => {
            format!("{all} ({}); not everything could be compared", numbers.join(", "))
        }
        _ => format!("{all} ({})", numbers.join(", ")),
    }
}

/// A unified diff of the canonical texts that changed. What those do not show is a `#` line.
pub fn unified(diff: &Diff, differ: &TextDiffConfig) -> String {
    let mut out = String::new();
    for spec in diff.specs.iter().filter(|spec| spec.effect != Effect::Same) {
        let mut shown = Vec::new();
        for pair in spec
            .encodings
            .iter()
            .filter(|pair| pair.effect == spec.effect && pair.effect != Effect::Undecided)
        {
            let canonical = pair
                .sides
                .each_ref()
                .map(|side| side.as_ref().map(|entry| entry.canonical.as_ref()));
            let checksums = canonical.map(|side| side.flatten().map(|(_, checksum)| checksum));
            if canonical.iter().any(|side| matches!(side, Some(None)))
                || checksums[OLD] == checksums[NEW]
                || shown.contains(&checksums)
            {
                continue;
            }
            shown.push(checksums);
            let [old, new] = canonical.map(|side| {
                side.flatten().map_or(String::new(), |(graph, _)| inert(&graph.text()))
            });
            let name = |entry: &Option<Entry>| {
                entry
                    .as_ref()
                    .map_or("/dev/null".to_owned(), |entry| place(&diff.sources, entry.span))
            };
            let texts = differ.diff_lines(&old, &new);
            _ = write!(
                out,
                "{}",
                texts.unified_diff().header(&name(&pair.sides[OLD]), &name(&pair.sides[NEW]))
            );
        }
        let unseen = |change: &&Change| {
            change.matters && (shown.is_empty() || matches!(change.part, Part::Rule | Part::String))
        };
        for change in spec.changes.iter().filter(unseen) {
            _ = writeln!(
                out,
                "# {}: {}",
                one_line(&spec.name),
                one_line(&change.sentence(&quoted))
            );
        }
        for run in spec.runs.iter().filter(|_| shown.is_empty()) {
            _ = writeln!(
                out,
                "# {}: {}: {}",
                one_line(&spec.name),
                run.title(),
                one_line(&run.run.shown())
            );
        }
    }
    out
}
