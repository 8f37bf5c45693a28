//! Finds the spec that is meant, and refuses to run one that does not hold.

use std::cmp::Reverse;

use super::protocol::{Guide, Protocol};
use crate::base::wording::{NOTHING_FOUND, count, list, quoted};
use crate::base::{Code, Diagnostic, Limit, Severity, Status};
use crate::comparison::{Checked, Outcome, Verdict, verify};
use crate::meaning::Detail;
use crate::models::key;
use crate::project::{Groups, Project, Spec, Subjects};

/// The spec called `name`, else the only one. A lone encoding counts if no spec does. Adds to
/// `diagnostics` what `check` would say of it and, if there is no protocol, an error that prevents
/// a verdict.
pub fn select(
    project: &Project,
    name: Option<&str>,
    detail: &Detail,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Protocol> {
    let subjects = Subjects::new(project);
    let groups = Groups::new(&subjects);
    let mut found = [&project.diagnostics[..], &groups.diagnostics].concat();
    let protocol = match choose(&subjects, &groups, name, detail) {
        Ok(outcome) => {
            found.extend(outcome.diagnostics.iter().cloned());
            let holds =
                outcome.verdict != Verdict::Different && Status::of(&found) == Status::Holds;
            let made = holds.then(|| protocol(&subjects, &outcome)).flatten();
            Some(made.unwrap_or_else(|| {
                let message = format!("spec {} is not verified", quoted(&outcome.name));
                Err(Diagnostic::error(Code::Undecided, message + ", so it is not run"))
            }))
        }
        // What could not be read is the reason why nothing was found.
        Err(_) if Status::of(&found) == Status::Undecided => None,
        Err(error) => Some(Err(error)),
    };
    diagnostics.extend(found.into_iter().filter(|found| found.severity != Severity::Note));
    protocol?.map_err(|error| diagnostics.push(error)).ok()
}

fn choose(
    subjects: &Subjects,
    groups: &Groups,
    name: Option<&str>,
    detail: &Detail,
) -> Result<Outcome, Diagnostic> {
    let wanted = name.map(key);
    let specs = groups.specs.iter().map(|spec| verify(subjects, spec, detail));
    let lone = groups.lone.iter().map(|&id| {
        let mut outcome = verify(subjects, &Spec::of(id), detail);
        // Only a spec has to show that every arrow was compared.
        let unreached = outcome.diagnostics.iter_mut().filter(|it| it.code == Code::Unreachable);
        unreached.for_each(|found| found.severity = Severity::Warning);
        outcome
    });
    let mut names = Vec::new();
    let mut is_meant = |outcome: &Outcome| {
        names.push(outcome.name.clone());
        wanted.as_ref().is_none_or(|wanted| *wanted == key(&outcome.name))
    };
    let mut meant: Vec<_> = specs.filter(&mut is_meant).collect();
    if meant.is_empty() {
        meant.extend(lone.filter(&mut is_meant));
    }
    let usage = |message: String| Diagnostic::error(Code::Usage, message);
    let (several, names) = (count(meant.len(), "spec"), list(&names, "and"));
    Err(match (meant.pop(), name.map(quoted)) {
        (Some(only), _) if meant.is_empty() => return Ok(only),
        (Some(_), Some(name)) => usage(format!("{several} are called {name}"))
            .help("give each its own name with `triglot: spec NAME`"),
        (Some(_), None) => {
            usage(format!("there are {several}: {names}")).help("choose one with `--spec NAME`")
        }
        (None, Some(name)) if !names.is_empty() => {
            usage(format!("there is no spec {name}, only {names}"))
        }
        (None, _) => usage(NOTHING_FOUND.to_owned()),
    })
}

/// `None` if no encoding could be compared.
fn protocol(subjects: &Subjects, outcome: &Outcome) -> Option<Result<Protocol, Diagnostic>> {
    let project = subjects.project;
    // Boxes name states best, and a line of Mermaid or of a table is the easiest to quote.
    let merit = |checked: &&Checked| {
        let encoding = &project.encodings[checked.id];
        let has_states = encoding.drawing().is_some_and(|drawing| drawing.script.is_none());
        let leads = outcome.authority == Some(checked.id);
        Reverse((has_states, leads, !encoding.notation.repeats_states()))
    };
    let checked = outcome.encodings.iter().min_by_key(merit)?;
    let ((graph, _), (machine, keying)) = (checked.canonical.as_ref()?, checked.machine.as_ref()?);
    let span = project.encodings[checked.id].span();
    let guide = Guide { subject: &subjects.get(checked.id).ok()?, machine, keying, span };
    let made = Protocol::new(&outcome.name, graph, &guide, project.limits.get(Limit::States));
    Some(made.map_err(|_| project.limits.refusal(Limit::States).at(span, "")))
}
