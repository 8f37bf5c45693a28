//! Holds drawings to a table of the transitions that must not happen.

use rustc_hash::FxHashMap;

use super::twins::box_names;
use super::unmatched::{Route, routes};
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
    let (names, listed) = (box_names(&table), routes(&table, true, &project.limits)?);
    let banned: FxHashMap<_, &Route> = listed.iter().rev().map(|it| (it.ends(), it)).collect();
    let neighbours = project.files[project.encodings[id].file].encodings.clone();
    for other in neighbours.filter(|other| groups.forbidden.binary_search(other).is_err()) {
        // A block with no meaning is reported in its own right.
        let Ok(Subject::Drawing(figure)) = subjects.get(other) else { continue };
        let other_names = box_names(&figure);
        if !are_twins(names.intersection(&other_names).count(), [names.len(), other_names.len()]) {
            continue;
        }
        let mut unreported = banned.clone();
        let routes = routes(&figure, true, &project.limits).unwrap_or_else(|error| {
            found.push(unchecked(error, "so it is not held to the table of forbidden transitions"));
            Vec::new()
        });
        for drawn in routes {
            found.extend(unreported.remove(&drawn.ends()).map(|route| {
                let (noun, arrow) = (figure.notation.noun(), drawn.shown());
                let message = format!("the {noun} has {arrow}, which a table forbids");
                let warning = Diagnostic::warning(Code::Forbidden, message);
                warning.at(drawn.span, "").at(route.span, "forbidden here")
            }));
        }
    }
    Ok(())
}
