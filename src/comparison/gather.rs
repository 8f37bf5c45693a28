//! Makes the members of a spec, and lets them read one another's names.

use super::member::Member;
use super::twins::Related;
use super::{code, labels, naming, remarks, roles, twins, waivers};
use crate::base::{Code, Diagnostic};
use crate::documents::Directives;
use crate::meaning::{Exits, Figure};
use crate::project::{EncodingId, Project, Spec, Subject, Subjects};

/// A way to read a spec other than the one that its blocks ask for.
#[derive(Clone, Copy, Default)]
pub struct Variant<'a> {
    /// How composite states are left.
    pub exits: Option<Exits>,
    /// Members take only ids and markers from one another, as they did when `triglot 1` was new.
    pub whole_labels: bool,
    /// A member, and the directives that it is to have.
    pub directives: Option<(EncodingId, &'a Directives)>,
}

/// The members, as they would be compared.
pub fn prepare<'a>(subjects: &Subjects<'a>, spec: &Spec, variant: Variant<'a>) -> Vec<Member<'a>> {
    let mut members = gather(subjects, spec, variant, &mut Vec::new());
    match variant.whole_labels {
        true => share_markers(&mut members),
        false => _ = share(&mut members, subjects.project, &mut Vec::new()),
    }
    members
}

/// Reads the members in each other's light, and gives those that share names.
pub fn share(
    members: &mut [Member],
    project: &Project,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Related> {
    if members.len() > 1 {
        code::fit_names(members);
        remarks::set_aside(members);
        naming::use_ids(members, diagnostics);
        roles::assign(members, project);
        code::fit_start(members);
    }
    labels::split(members, true);
    waivers::apply(members, diagnostics);
    let related = twins::find(members);
    twins::merge_repeats(members, &related);
    twins::borrow_markers(members, &related, diagnostics);
    related
}

/// Lets the members take only ids and markers from one another.
pub fn share_markers(members: &mut [Member]) {
    naming::use_ids(members, &mut Vec::new());
    twins::borrow_markers(members, &twins::find(members), &mut Vec::new());
}

/// The members that can be compared. Each of the others leaves an error.
pub fn gather<'a>(
    subjects: &Subjects<'a>,
    spec: &Spec,
    variant: Variant<'a>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Member<'a>> {
    let project = subjects.project;
    let mut members = Vec::new();
    for &id in &spec.members {
        let encoding = &project.encodings[id];
        diagnostics.extend(encoding.directives().errors.iter().chain(&encoding.warnings).cloned());
        let is_alike =
            |&other: &usize| other != id && project.encodings[other].notation == encoding.notation;
        diagnostics.extend(encoding.content.sure_part().and_then(|_| encoding.failure()));
        match member(subjects, id, variant) {
            Ok(mut member) => {
                if spec.members.iter().any(is_alike) {
                    member.title += &format!(" at {}", project.place(id));
                }
                members.push(member);
            }
            Err(error) => diagnostics.push(error),
        }
    }
    let mut marks =
        spec.members.iter().filter_map(|&id| project.encodings[id].directives().authority);
    if let (Some(first), Some(second)) = (marks.next(), marks.next()) {
        let error = Diagnostic::error(Code::Directive, "this spec has two authorities");
        diagnostics.push(error.at(second, "").at(first, "the other"));
    }
    members
}

fn member<'a>(
    subjects: &Subjects<'a>,
    id: EncodingId,
    variant: Variant<'a>,
) -> Result<Member<'a>, Diagnostic> {
    let encoding = &subjects.project.encodings[id];
    let Some(drawing) = encoding.content.sure_part() else { return Member::new(subjects, id) };
    let tried = variant.directives.filter(|&(member, _)| member == id);
    let directives = tried.map_or(encoding.directives(), |(_, directives)| directives);
    let mut figure = Figure::new(drawing, encoding.notation, directives)?;
    figure.exits = variant.exits.unwrap_or(figure.exits);
    let mut member = Member::of(id, encoding, Subject::Drawing(figure));
    (member.directives, member.amended) = (directives, variant.exits.is_some());
    Ok(member)
}
