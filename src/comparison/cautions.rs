//! What a comparison left unverified, whatever its verdict.

use super::settle::{Cast, Settlement};
use crate::base::wording::list;
use crate::base::{Code, Diagnostic, Severity};
use crate::lints::{drawing, grammar};
use crate::meaning::Figure;
use crate::models::Reading;

/// Of the lints, only those that bear on what was proved are here, since every command that
/// verifies a spec should report them. `check` adds the others.
pub fn of_spec(cast: &Cast, settlement: &Settlement) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (at, (member, settled)) in cast.members.iter().zip(&settlement.members).enumerate() {
        if let Some(figure) = member.figure() {
            found.extend(drawing::unreachable(figure, &settled.machine, Severity::Error));
            found.extend(drawing::headless(figure));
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
        if let (Some(rules), Some(written)) = (member.subject.rules(), member.encoding.grammar()) {
            let unused = grammar::unused(rules, |_| false);
            found.extend(unused.map(|found| found.note("what it does not reach is not verified")));
            found.extend(grammar::duplicates(written));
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
