//! What a comparison left unverified, whatever its verdict.

use super::outcome::Pair;
use super::readings::{Chosen, Members};
use super::twins::Overlap;
use crate::base::wording::list;
use crate::base::{Code, Diagnostic, Severity};
use crate::lints::{drawing, grammar};
use crate::meaning::Figure;
use crate::models::Reading;

/// Of the lints, only those that bear on what was proved are here, since every command that
/// verifies a spec should report them. `check` adds the others.
pub fn of_spec(all: &Members, chosen: &Chosen, pairs: &[Pair]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let any_ends = chosen.graphs.iter().any(|graph| graph.has_end());
    for (at, side) in chosen.sides.iter().enumerate() {
        let member = side.member;
        let mut pairs =
            pairs.iter().filter_map(|it| Some((it, it.members.iter().position(|&m| m == at)?)));
        if any_ends && !chosen.graphs[at].has_end() {
            let message = format!("{} marks no end, so only its runs are compared", member.title);
            let help = "mark an end, or name the states that are ends with `triglot: end NAME`";
            found.push(Diagnostic::warning(Code::NoEnd, message).at(side.span(), "").help(help));
        }
        if let Some(figure) = member.figure() {
            let is_listed = pairs.clone().any(|(pair, own)| {
                let listed = pair.differences.arrows.as_ref().map(|it| &it.sides[own].listed);
                listed.is_some_and(|listed| side.machine.unreached.iter().all(|&it| listed[it]))
            });
            let severity = if is_listed { Severity::Warning } else { Severity::Error };
            found.extend(drawing::unreachable(figure, &side.machine, severity));
            found.extend(drawing::headless(figure));
            let checked_by_twin = pairs.any(|(pair, own)| {
                let other = &chosen.sides[pair.members[1 - own]];
                pair.overlap == Overlap::Twins && other.reading == side.reading
            });
            let chosen = member.encoding.directives().read.is_some();
            if side.reading == Some(Reading::Boxes) && !checked_by_twin && !chosen {
                found.extend(unverified_labels(figure, &member.title));
            }
        }
        if let (Some(rules), Some(written)) = (member.subject.rules(), member.encoding.grammar()) {
            let unused = grammar::unused(rules, |_| false);
            found.extend(unused.map(|found| found.note("what it does not reach is not verified")));
            found.extend(grammar::duplicates(written));
        }
    }
    if chosen.graphs.iter().all(|graph| graph.keys().is_empty()) {
        found.push(
            Diagnostic::error(
                Code::NoSymbols,
                "this spec has no symbols, so there is nothing to compare",
            )
            .at(chosen.sides[all.authority].span(), ""),
        );
    }
    found
}

fn unverified_labels(figure: &Figure, title: &str) -> Option<Diagnostic> {
    let labels: Vec<_> =
        figure.arrow_labels().filter(|&(_, arrow)| !figure.is_answer(arrow)).collect();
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
