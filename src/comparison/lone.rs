//! What `check` says of a block that is in no spec.
//!
//! Documents are full of pictures that have nothing to do with any machine. So a fault is reported
//! only where someone is likely to care, and is otherwise counted.

use super::verify::is_allowed;
use crate::base::{Code, Diagnostic, Severity};
use crate::lints::drawing::Paths;
use crate::lints::is_judged;
use crate::project::{EncodingId, Groups, Project, Spec, Subject, Subjects};

/// Its notes are for `--verbose` alone.
pub fn examine(subjects: &Subjects, id: EncodingId) -> Vec<Diagnostic> {
    let project = subjects.project;
    let encoding = &project.encodings[id];
    let mut found = encoding.directives().errors.clone();
    let unreachable = subjects.get(id).and_then(|subject| {
        let Subject::Drawing(figure) = subject else { return Ok(None) };
        Ok(Paths::new(&figure, None, &project.limits, encoding.span())?.unreachable())
    });
    match unreachable {
        Ok(Some(warning)) if !is_judged(subjects, id) => found.push(noted(warning)),
        Ok(warning) => found.extend(warning),
        Err(error) if project.is_meant(id) || encoding.is_vast() => found.push(error),
        Err(error) if matches!(error.code, Code::Limit | Code::NotText) => found.push(error),
        Err(error) if error.code == Code::Syntax && encoding.notation.is_rendered() => {
            let warning = Diagnostic { severity: Severity::Warning, ..error };
            found.push(warning.note("readers see an error in the place of this diagram"));
        }
        Err(error) => found.push(noted(error)),
    }
    found.retain(|found| !is_allowed(project, &Spec::of(id), found));
    found
}

/// Whether an `allow` in a lone block silences what the grouping had to say of it.
pub fn allows(project: &Project, groups: &Groups, found: &Diagnostic) -> bool {
    let mut allowing =
        groups.lone.iter().filter(|&&id| !project.encodings[id].directives().allow.is_empty());
    allowing.any(|&id| is_allowed(project, &Spec::of(id), found))
}

fn noted(found: Diagnostic) -> Diagnostic {
    let note = Diagnostic { severity: Severity::Note, help: Vec::new(), ..found };
    note.note("this block is in no spec, so it fails nothing")
}
