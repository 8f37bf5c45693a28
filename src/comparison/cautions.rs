//! What a comparison left unverified, whatever its verdict.

use super::outcome::Pair;
use super::readings::{Chosen, Members};
use crate::base::{Code, Diagnostic, Severity};
use crate::lints::{drawing, grammar};
use crate::notations::Notation;
use crate::project::Project;

/// Of the lints, only those that bear on what was proved are here, since every command that
/// verifies a spec should report them. `check` adds the others.
pub fn of_spec(
    project: &Project,
    all: &Members,
    chosen: &Chosen,
    pairs: &[Pair],
) -> Vec<Diagnostic> {
    let (mut found, mut warned) = (Vec::new(), false);
    let any_ends = chosen
        .graphs
        .iter()
        .zip(&chosen.sides)
        .any(|(graph, side)| graph.has_end() && !side.member.is_partial());
    for (at, side) in chosen.sides.iter().enumerate().filter(|(_, side)| !side.member.is_partial())
    {
        let member = side.member;
        let mut pairs =
            pairs.iter().filter_map(|it| Some((it, it.members.iter().position(|&m| m == at)?)));
        // Code has no way to mark one.
        if any_ends && !chosen.graphs[at].has_end() && member.encoding.notation != Notation::Code {
            let message = format!("{} marks no end, so only its runs are compared", member.title);
            let help = "mark where runs end";
            found.push(Diagnostic::warning(Code::NoEnd, message).at(side.span(), "").help(help));
        }
        if let Some(figure) = member.figure() {
            let is_listed = pairs.any(|(pair, own)| {
                let is_whole = !chosen.sides[pair.members[1 - own]].member.is_partial();
                let listed = pair
                    .differences
                    .arrows
                    .as_ref()
                    .filter(|_| is_whole)
                    .map(|it| &it.sides[own].listed);
                listed.is_some_and(|listed| side.machine.unreached.iter().all(|&it| listed[it]))
            });
            let lost = drawing::unreachable(figure, &side.machine, Severity::Error);
            // Twins were compared on such arrows too, so one warning does for both.
            if let Some(lost) = lost.clone().filter(|_| is_listed) {
                let message = format!("no run reaches a part of {}", member.title);
                let is_first = !std::mem::replace(&mut warned, true);
                found.extend(is_first.then_some(Diagnostic {
                    severity: Severity::Warning,
                    message,
                    ..lost
                }));
            } else {
                found.extend(lost);
            }
            found.extend(drawing::headless(figure));
        }
        if let (Some(rules), Some(written)) = (member.subject.rules(), member.encoding.grammar()) {
            let unused = grammar::unused(rules, |_| false);
            let unused = unused.map(|found| grammar::offer_start(found, project, member.id, rules));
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
