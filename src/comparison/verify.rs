//! Runs the steps of the comparison on one spec.

use super::grammars::{self, Party, Scope};
use super::member::Member;
use super::outcome::{Checked, Outcome, Verdict};
use super::pair::Refusal;
use super::readings::Members;
use super::twins::Related;
use super::{naming, pins, spec, twins};
use crate::base::{Code, Diagnostic, Severity};
use crate::matcher::Language;
use crate::meaning::{Detail, Level};
use crate::project::{EncodingId, Project, Spec, Subjects, stem, title};

/// `detail` applies to a grammar that is the only member.
pub fn verify(subjects: &Subjects, spec: &Spec, detail: &Detail) -> Outcome {
    examine(subjects, spec, detail).0
}

/// As [`verify`], and also gives the members that were compared.
pub fn examine<'a>(
    subjects: &Subjects<'a>,
    spec: &Spec,
    detail: &Detail,
) -> (Outcome, Vec<Member<'a>>) {
    let project = subjects.project;
    let mut diagnostics = Vec::new();
    let mut members = gather(subjects, spec, &mut diagnostics);
    let unread = |&id| Checked {
        id,
        reading: None,
        view: None,
        canonical: None,
        machine: None,
        stale: false,
    };
    let mut outcome = Outcome {
        name: name(project, spec, &members),
        verdict: Verdict::Undecided,
        encodings: spec.members.iter().map(unread).collect(),
        authority: None,
        level: Level::default(),
        kept: Vec::new(),
        pairs: Vec::new(),
        texts: Vec::new(),
        pins: spec.pins.clone(),
        diagnostics,
    };
    let grammars = compare_grammars(subjects, &mut members, &mut outcome);
    let mut related = share(&mut members, &mut outcome.diagnostics);
    // A member that cannot be compared drops out, and the rest still are.
    while !members.is_empty() {
        let (authority, limits) = (authority(&members), &project.limits);
        let all = Members { members: &members, authority, related: &related, limits };
        let Err(Refusal(at, error)) = spec::compare_all(&all, detail, &mut outcome) else { break };
        outcome.diagnostics.push(error);
        members.remove(at);
        related = twins::find(&members);
    }

    let mut grammars_differ = false;
    if let Some((leading, others)) = &grammars {
        follow_leading(&mut outcome, *leading, others);
        grammars_differ = others.iter().any(|&(_, verdict)| verdict == Verdict::Different);
    }
    outcome.diagnostics.retain(|found| !is_allowed(project, spec, found));
    if grammars_differ || !outcome.pairs.is_empty() {
        outcome.verdict = Verdict::Different;
    } else if outcome.diagnostics.iter().all(|found| found.severity != Severity::Error) {
        outcome.verdict = Verdict::Equivalent;
    }
    outcome.diagnostics.extend(pins::check(&outcome));
    outcome.diagnostics.sort_by_key(|found| std::cmp::Reverse(found.severity));
    (outcome, members)
}

/// Lets the members take names and markers from one another, and gives those that share names.
pub fn share(members: &mut [Member], diagnostics: &mut Vec<Diagnostic>) -> Vec<Related> {
    naming::use_ids(members, diagnostics);
    let related = twins::find(members);
    twins::borrow_markers(members, &related, diagnostics);
    related
}

/// The members that can be compared. Each of the others leaves an error.
fn gather<'a>(
    subjects: &Subjects<'a>,
    spec: &Spec,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Member<'a>> {
    let project = subjects.project;
    let mut members = Vec::new();
    for &id in &spec.members {
        let encoding = &project.encodings[id];
        diagnostics.extend(encoding.directives().errors.iter().chain(&encoding.warnings).cloned());
        let is_alike =
            |&other: &usize| other != id && project.encodings[other].notation == encoding.notation;
        match Member::new(subjects, id) {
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

/// Takes out every grammar but the leading one, and compares each with that on the text that they
/// match. Gives the leading grammar, and the verdict on each other.
fn compare_grammars(
    subjects: &Subjects,
    members: &mut Vec<Member>,
    outcome: &mut Outcome,
) -> Option<(EncodingId, Vec<(EncodingId, Verdict)>)> {
    let is_grammar = |member: &Member| member.subject.rules().is_some();
    let grammars = members.iter().filter(|member| is_grammar(member));
    let leading = grammars.min_by_key(|member| member.encoding.directives().authority.is_none())?;
    let (leading, title) = (leading.id, leading.title.clone());
    let others: Vec<_> =
        members.extract_if(.., |member| is_grammar(member) && member.id != leading).collect();
    let verdict = |other: &Member| {
        let languages = Language::of(subjects, leading, None).and_then(|first| {
            let start = shared_start(other, first.name(first.rules.start));
            let second = Language::of(subjects, other.id, start)?;
            Ok([first, second])
        });
        let [first, second] = match &languages {
            Ok(languages) => languages,
            Err(error) => {
                outcome.diagnostics.push(error.clone());
                return (other.id, Verdict::Undecided);
            }
        };
        let parties = [
            Party { language: first, title: &title },
            Party { language: second, title: &other.title },
        ];
        let compared =
            grammars::compare(parties, Scope::Whole, Code::Mismatch, &subjects.project.limits);
        outcome.diagnostics.extend(compared.diagnostics);
        if compared.verdict == Verdict::Different {
            let starts = [first, second].map(|language| language.name(language.rules.start));
            let of_start = compared.changes.iter().find(|change| starts.contains(&&*change.rule));
            outcome.texts.extend(of_start.and_then(|it| Some(it.evidence.as_ref()?.keys.clone())));
        }
        (other.id, compared.verdict)
    };
    Some((leading, others.iter().map(verdict).collect()))
}

/// The leading grammar's start rule, if `other` might as well have started there.
fn shared_start<'a>(other: &Member, start: &'a str) -> Option<&'a str> {
    let rules = other.subject.rules()?;
    rules.other_starts.contains(&rules.find(start)?).then_some(start)
}

/// A grammar that matches the same texts as the leading one shares its checksum.
fn follow_leading(outcome: &mut Outcome, leading: EncodingId, others: &[(EncodingId, Verdict)]) {
    let Some(lead) = outcome.encodings.iter().find(|checked| checked.id == leading) else { return };
    let (canonical, machine, stale) = (lead.canonical.clone(), lead.machine.clone(), lead.stale);
    for checked in &mut outcome.encodings {
        match others.iter().find(|&&(id, _)| id == checked.id) {
            Some((_, Verdict::Equivalent)) => {
                (checked.canonical, checked.machine, checked.stale) =
                    (canonical.clone(), machine.clone(), stale);
            }
            Some((_, Verdict::Different)) => checked.stale = true,
            Some((_, Verdict::Undecided)) | None => {}
        }
    }
}

/// The member marked `authority`, else the grammar, else the first.
fn authority(members: &[Member]) -> usize {
    let marked = members.iter().position(|member| member.encoding.directives().authority.is_some());
    marked.or(members.iter().position(|member| member.subject.rules().is_some())).unwrap_or(0)
}

fn name(project: &Project, spec: &Spec, members: &[Member]) -> String {
    let rules = members.iter().find_map(|member| member.subject.rules());
    let start = || rules.map(|rules| rules.rules[rules.start].name.clone());
    title(project, &spec.members, start).unwrap_or_else(|| stem(project, spec.members[0]))
}

/// Whether an `allow` in the block that a lint points at silences it. No difference can be allowed.
pub fn is_allowed(project: &Project, spec: &Spec, found: &Diagnostic) -> bool {
    let is_lint = found.severity != Severity::Error || found.code == Code::Unreachable;
    let allowing = spec.members.iter().map(|&id| &project.encodings[id].block);
    let allowing = allowing.filter(|block| is_lint && block.directives.allow.contains(&found.code));
    let mut extents =
        allowing.map(|block| block.opening.to(block.text.span(0..block.text.text().len())));
    extents.any(|extent| {
        found
            .marks
            .iter()
            .any(|mark| extent.source == mark.span.source && extent.to(mark.span) == extent)
    })
}
