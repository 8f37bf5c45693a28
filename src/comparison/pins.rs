//! Holds a spec to its pins.
//!
//! A pin outlives a change in how its spec is read. One that was made while labels stayed whole, or
//! while a twin made the boxes count, still holds for as long as the authority is the same.

use super::gather::{Variant, prepare};
use super::member::Member;
use super::outcome::Outcome;
use super::pair::{Side, ended};
use crate::automata::Checksum;
use crate::base::wording::{list, quoted};
use crate::base::{Code, Diagnostic};
use crate::meaning::{Exits, Keying, Labels, Show, View};
use crate::models::Reading;
use crate::project::{Spec, Subjects};

/// Adds an error for each pin that does not hold, and notes what the others leave out. A spec that
/// is not equivalent has no checksum to hold a pin to, and has failed already.
pub fn check(subjects: &Subjects, spec: &Spec, members: &[Member], outcome: &mut Outcome) {
    let mut faults = Vec::new();
    for pin in &spec.pins {
        if let Some(value) = pin.values.iter().find(|value| !value.is_checksum()) {
            let message = if value.is_placeholder() {
                "this pin is still a placeholder"
            } else {
                "this pin is not a checksum, which is 8 to 64 hex digits"
            };
            faults.push(Diagnostic::error(Code::BadPin, message).at(value.span, ""));
            continue;
        }
        let Some(checksum) = outcome.checksum() else { continue };
        let holds =
            |checksum: &Checksum| pin.values.iter().all(|value| value.holds(checksum.digits()));
        let stale = pin.values.iter().find(|value| !value.holds(checksum.digits()));
        let left_out = match stale {
            None => Some(left_out_now(members, outcome)),
            Some(_) => other_readings(subjects, spec, outcome)
                .into_iter()
                .find(|(it, _)| holds(it))
                .map(|it| it.1),
        };
        match (left_out, stale) {
            (Some(left_out), _) => outcome.held.push((pin.span(), left_out)),
            (None, stale) => {
                faults.push(stale_pin(outcome).at(stale.map_or(pin.span(), |it| it.span), ""))
            }
        }
    }
    outcome.diagnostics.extend(faults);
}

fn stale_pin(outcome: &Outcome) -> Diagnostic {
    let message =
        format!("spec {}: its meaning is not the one that was pinned", quoted(&outcome.name));
    let error = Diagnostic::error(Code::StalePin, message);
    match &outcome.kept[..] {
        [] => error,
        kept => error.note(format!("the checksum covers {} by name only", list(kept, "and"))),
    }
}

/// The checksum of a drawn authority under every reading, and what each leaves out.
fn other_readings(
    subjects: &Subjects,
    spec: &Spec,
    outcome: &Outcome,
) -> Vec<(Checksum, Vec<String>)> {
    let limits = &subjects.project.limits;
    let mut found = Vec::new();
    let is_drawn = |&id: &usize| subjects.project.encodings[id].drawing().is_some();
    let Some(authority) = outcome.authority.filter(is_drawn) else { return found };
    for exits in [None, Some(Exits::Uml), Some(Exits::Anywhere)] {
        for whole_labels in [true, false] {
            let variant = Variant { exits, whole_labels, directives: None };
            let members = prepare(subjects, spec, variant);
            let Some(member) = members.iter().find(|member| member.id == authority) else {
                continue;
            };
            let fixed = member.directives.read.map(|(reading, _)| reading);
            for reading in
                Reading::ALL.into_iter().filter(|&it| fixed.is_none_or(|fixed| it == fixed))
            {
                // A reading that reaches a limit gave nobody a checksum to pin.
                let Ok(side) = Side::alone(member, Some(reading), limits) else { continue };
                let Ok(graph) = side.machine.graph(&Keying::of([&*side.machine]), limits) else {
                    continue;
                };
                let left_out = side.view.map(|view| left_out(member, &view)).unwrap_or_default();
                found.push((
                    ended(&graph).checksum(),
                    left_out.into_iter().map(str::to_owned).collect(),
                ));
            }
            if exits.is_none()
                && !whole_labels
                && !member.figure().is_some_and(|it| it.has_composite())
            {
                return found;
            }
        }
    }
    found
}

fn left_out_now(members: &[Member], outcome: &Outcome) -> Vec<String> {
    let view =
        |member: &Member| outcome.encodings.iter().find(|it| it.id == member.id)?.view.as_ref();
    let wholes = members.iter().filter(|member| !member.is_partial());
    let mut all = Vec::from_iter(wholes.filter_map(|it| Some(left_out(it, view(it)?))).flatten());
    all.sort_unstable();
    all.dedup();
    // A grammar's checksum covers the counters that were held to it.
    let mut machines = outcome.encodings.iter().filter_map(|it| it.machine.as_ref());
    if machines.any(|(machine, _)| machine.rolled.is_some()) {
        let guards = Vec::from_iter(members.iter().map(Member::guards));
        all.retain(|&part| part != "guards" || guards.iter().any(|it| !it.fields.is_empty()));
        all.retain(|&part| part != "actions" || guards.iter().any(|it| it.does_more));
    }
    let kept = (!outcome.kept.is_empty())
        .then(|| format!("the definition of {}", list(&outcome.kept, "and")));
    all.into_iter().map(str::to_owned).chain(kept).collect()
}

/// What a drawing shows that is no symbol in this view.
fn left_out(member: &Member, view: &View) -> Vec<&'static str> {
    let Some(figure) = member.figure() else { return Vec::new() };
    let silent_labels =
        figure.arrow_labels().filter(|&(_, arrow)| view.label(figure, arrow).is_none());
    let (answers, events): (Vec<_>, Vec<_>) =
        silent_labels.partition(|&(_, arrow)| figure.is_answer(arrow));
    let clauses =
        || member.clauses.values().filter(|it| !it.is_symbol || view.labels == Labels::None);
    let is_silent = |node| view.boxes[node] == Show::Silent && figure.twin_name(node).is_some();
    let ignores = member.directives.guards_ignore.is_some();
    let parts = [
        ("box names", figure.ids().any(is_silent)),
        ("events", !events.is_empty()),
        ("answers", !answers.is_empty()),
        ("guards", ignores || clauses().any(|it| !it.guards.is_empty())),
        ("actions", clauses().any(|it| !it.action.is_empty())),
    ];
    parts.into_iter().filter(|(_, is_left_out)| *is_left_out).map(|(part, _)| part).collect()
}
