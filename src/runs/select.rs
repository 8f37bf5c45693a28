//! Finds the spec that is meant, and refuses to run one that does not hold.

use std::cmp::Reverse;

use super::guide::{Guide, Steps};
use super::protocol::Protocol;
use crate::base::wording::{NOTHING_FOUND, count, list, quoted};
use crate::base::{Code, Diagnostic, Limit, Severity, Status};
use crate::comparison::{Checked, Member, Outcome, Verdict, examine};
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
    steps: Steps,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Protocol> {
    let subjects = Subjects::new(project);
    let groups = Groups::new(&subjects);
    let mut found = [&project.diagnostics[..], &groups.diagnostics].concat();
    let protocol = match choose(&subjects, &groups, name, detail) {
        Ok((outcome, members)) => {
            found.extend(outcome.diagnostics.iter().cloned());
            let holds =
                outcome.verdict != Verdict::Different && Status::of(&found) == Status::Holds;
            let made = holds.then(|| protocol(&subjects, &outcome, &members, steps)).flatten();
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

fn choose<'a>(
    subjects: &Subjects<'a>,
    groups: &Groups,
    name: Option<&str>,
    detail: &Detail,
) -> Result<(Outcome, Vec<Member<'a>>), Diagnostic> {
    let wanted = name.map(key);
    let specs = groups.specs.iter().map(|spec| examine(subjects, spec, detail));
    let lone = groups.lone.iter().map(|&id| {
        let (mut outcome, members) = examine(subjects, &Spec::of(id), detail);
        // Only a spec has to show that every arrow was compared.
        let unreached = outcome.diagnostics.iter_mut().filter(|it| it.code == Code::Unreachable);
        unreached.for_each(|found| found.severity = Severity::Warning);
        (outcome, members)
    });
    let mut names = Vec::new();
    let mut is_meant = |(outcome, _): &(Outcome, _)| {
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
fn protocol(
    subjects: &Subjects,
    outcome: &Outcome,
    members: &[Member],
    steps: Steps,
) -> Option<Result<Protocol, Diagnostic>> {
    let limits = &subjects.project.limits;
    // The guide is a whole machine, with as many of the guards as any has. Boxes name states best,
    // and a line of Mermaid or of a table is the easiest to quote.
    let merit = |&(checked, member): &(&Checked, &Member)| {
        let (encoding, guards) = (member.encoding, member.guards());
        let has_states = encoding.drawing().is_some_and(|drawing| drawing.script.is_none());
        let (leads, enforces) =
            (outcome.authority == Some(checked.id), (guards.counters.len(), guards.fields.len()));
        Reverse((
            !member.is_partial(),
            enforces,
            has_states,
            leads,
            !encoding.notation.repeats_states(),
        ))
    };
    let member = |checked: &Checked| members.iter().find(|member| member.id == checked.id);
    let compared = outcome.encodings.iter().filter_map(|checked| Some((checked, member(checked)?)));
    let (checked, member) = compared.min_by_key(merit)?;
    let ((graph, _), machine) = (checked.canonical.as_ref()?, checked.machine.as_ref()?);
    let subject = subjects.get(checked.id).ok()?;
    let has_grammar = members.iter().any(|member| member.subject.rules().is_some());
    let guide = match steps {
        Steps::Events => Ok(Guide::of_events(&subject, member, machine, has_grammar)),
        Steps::States => Guide::of_states(&subject, member, checked, limits),
    };
    Some(guide.and_then(|guide| {
        let made = Protocol::new(&outcome.name, steps, guide, graph, limits);
        made.map_err(|_| limits.refusal(Limit::States).at(member.encoding.span(), ""))
    }))
}
