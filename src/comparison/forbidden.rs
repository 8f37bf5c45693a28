//! Holds drawings to a table of the transitions that must not happen.

use rustc_hash::FxHashMap;

use super::pair::Transitions;
use super::twins::box_names;
use super::verify::is_allowed;
use crate::base::{Code, Diagnostic, Severity};
use crate::project::{EncodingId, Groups, Spec, Subject, Subjects, are_twins};

/// Warns of each arrow that the table `id` forbids and one of its twins draws, or that this could
/// not be found out.
pub fn compare(subjects: &Subjects, id: EncodingId, groups: &Groups) -> Vec<Diagnostic> {
    let project = subjects.project;
    let mut found = project.encodings[id].directives().errors.clone();
    if let Err(error) = find_drawn(subjects, id, groups, &mut found) {
        found
            .push(unchecked(error, "so no drawing is held to this table of forbidden transitions"));
    }
    found.retain(|found| !is_allowed(project, &Spec::of(id), found));
    found
}

/// Such a table is in no spec, so only a refusal or a bad directive fails the check.
fn unchecked(error: Diagnostic, note: &str) -> Diagnostic {
    let fails = matches!(error.code, Code::Limit | Code::Directive);
    let severity = if fails { Severity::Error } else { Severity::Warning };
    Diagnostic { severity, ..error }.note(note)
}

fn find_drawn(
    subjects: &Subjects,
    id: EncodingId,
    groups: &Groups,
    found: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let project = subjects.project;
    let Subject::Drawing(table) = subjects.get(id)? else { return Ok(()) };
    let (names, listed) = (box_names(&table), Transitions::new(&table, true, &project.limits)?);
    let rows = listed.arrows.iter().rev().filter(|row| row.is_between_states());
    let banned: FxHashMap<_, _> =
        rows.filter_map(|row| Some((listed.keys(row), row.span?))).collect();
    let neighbours = project.files[project.encodings[id].file].encodings.clone();
    for other in neighbours.filter(|other| groups.forbidden.binary_search(other).is_err()) {
        // A block with no meaning is reported in its own right.
        let Ok(Subject::Drawing(figure)) = subjects.get(other) else { continue };
        let other_names = box_names(&figure);
        if !are_twins(names.intersection(&other_names).count(), [names.len(), other_names.len()]) {
            continue;
        }
        let drawn = match Transitions::new(&figure, true, &project.limits) {
            Ok(drawn) => drawn,
            Err(error) => {
                found.push(unchecked(
                    error,
                    "so it is not held to the table of forbidden transitions",
                ));
                continue;
            }
        };
        let mut unreported = banned.clone();
        for arrow in &drawn.arrows {
            let Some((here, row)) = arrow.span.zip(unreported.remove(&drawn.keys(arrow))) else {
                continue;
            };
            let (noun, arrow) = (figure.notation.noun(), drawn.shown(arrow));
            let message = format!("the {noun} has {arrow}, which a table forbids");
            found.push(
                Diagnostic::warning(Code::Forbidden, message)
                    .at(here, "")
                    .at(row, "forbidden here"),
            );
        }
    }
    Ok(())
}
