//! What a comparison left unverified, whatever its verdict.

use rustc_hash::FxHashMap;

use super::settle::{Cast, Settlement};
use crate::base::wording::{count, list, quoted};
use crate::base::{Code, Diagnostic, Severity};
use crate::meaning::{Figure, Machine, Rules};
use crate::models::drawing::{Heads, Kind};
use crate::models::{Grammar, Reading};

/// The most places that one message points at.
const MARKS: usize = 10;

pub fn of_spec(cast: &Cast, settlement: &Settlement) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (at, (member, settled)) in cast.members.iter().zip(&settlement.members).enumerate() {
        if let Some(figure) = member.figure() {
            found.extend(unreachable(figure, &settled.machine, Severity::Error));
            found.extend(headless(figure));
            let checked_by_twin = cast.twins.iter().filter(|twins| !twins.reworded).any(|twins| {
                twins
                    .other(at)
                    .is_some_and(|other| settlement.members[other].reading == settled.reading)
            });
            let chosen = member.encoding.directives().read.is_some();
            if settled.reading == Some(Reading::Boxes) && !checked_by_twin && !chosen {
                found.extend(unverified_labels(figure, &member.title));
            }
        }
        if let (Some(rules), Some(grammar)) = (member.subject.rules(), member.encoding.grammar()) {
            found.extend(second_start(rules));
            found.extend(duplicates(grammar));
        }
    }
    if settlement.members.iter().all(|settled| settled.graph.keys().is_empty()) {
        found.push(
            Diagnostic::error(
                Code::NoSymbols,
                "this spec has no symbols, so there is nothing to compare",
            )
            .at(cast.members[cast.authority].encoding.span(), ""),
        );
    }
    found
}

pub fn unreachable(figure: &Figure, machine: &Machine, severity: Severity) -> Option<Diagnostic> {
    let arrows = machine.unreached.iter().map(|&arrow| &figure.arrows[arrow]);
    let is_marker = |node: usize| matches!(figure.nodes[node].kind, Kind::Start | Kind::End);
    let lost: Vec<_> =
        arrows.filter(|a| a.label.is_some() || !(is_marker(a.from) || is_marker(a.to))).collect();
    let message = match lost.len() {
        0 => return None,
        1 => "no run reaches this arrow, so nothing verifies it".to_owned(),
        many => format!("no run reaches {}, so nothing verifies them", count(many, "arrow")),
    };
    let mut found = Diagnostic::new(severity, Code::Unreachable, message);
    for arrow in lost.iter().take(MARKS) {
        let source =
            figure.name(arrow.from).map(|name| format!("no run gets to {}", quoted(&name.text)));
        found = found.at(arrow.span, source.unwrap_or_default());
    }
    Some(found.help(
        "draw the way there, or name the boxes where runs begin with `triglot: start NAME, …`",
    ))
}

fn headless(figure: &Figure) -> Option<Diagnostic> {
    let mut links = figure.drawing.arrows.iter().filter(|arrow| arrow.heads == Heads::None);
    let first = links.next().filter(|_| figure.drawing.script.is_none())?;
    let more = match links.count() {
        0 => String::new(),
        more => format!("and {}", count(more, "more link")),
    };
    let message = "this link has no head, so it is taken to run in reading order";
    Some(
        Diagnostic::warning(Code::Headless, message).at(first.span, more).help("draw a head on it"),
    )
}

fn unverified_labels(figure: &Figure, title: &str) -> Option<Diagnostic> {
    let labels: Vec<_> =
        figure.arrow_labels().filter(|(_, arrow)| !figure.is_answer(arrow)).collect();
    let (_, first) = labels.first()?;
    Some(
        Diagnostic::warning(
            Code::UnverifiedLabels,
            format!("only the boxes of {title} are compared, and its arrow labels are not"),
        )
        .at(first.span, "")
        .note(format!(
            "nothing verifies {}",
            list(labels.iter().map(|(label, _)| &label.text), "or")
        ))
        .help("use the same words in each encoding, or accept this with `triglot: read boxes`"),
    )
}

fn second_start(rules: &Rules) -> Option<Diagnostic> {
    let first = &rules.rules[*rules.other_starts.first()?];
    let others = list(rules.other_starts.iter().map(|&rule| &rules.rules[rule].name), "or");
    let start = &rules.rules[rules.start];
    Some(
        Diagnostic::warning(
            Code::Unused,
            format!("the start rule does not reach {others}, so nothing verifies that"),
        )
        .at(first.span, "no other rule uses this")
        .at(start.span, "this is taken as the start rule")
        .help(format!("if that is right, say so with `triglot: start {}`", start.name)),
    )
}

fn duplicates(grammar: &Grammar) -> Vec<Diagnostic> {
    let mut firsts = FxHashMap::default();
    let bases = grammar.definitions.iter().filter(|rule| !rule.incremental);
    let again = bases.filter_map(|rule| {
        let first = *firsts.entry(rule.name.to_lowercase()).or_insert(rule.name_span);
        (first != rule.name_span).then(|| {
            Diagnostic::warning(
                Code::Duplicate,
                format!("{} is defined twice, and is read as either", quoted(&rule.name)),
            )
            .at(rule.name_span, "")
            .at(first, "first defined here")
            .help("remove one, or add alternatives with `=/`")
        })
    });
    again.collect()
}
