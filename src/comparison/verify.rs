//! Runs the steps of the comparison on one spec.

use std::sync::Arc;

use super::grammars::{self, Party, Scope};
use super::member::Member;
use super::outcome::{Checked, Findings, Outcome, Verdict};
use super::settle::{Cast, Failure};
use super::{behaviour, cautions, names, naming, pins, state_rules, twins};
use crate::automata::Key;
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
    let mut findings = Findings::default();
    let mut members = gather(subjects, spec, &mut findings.diagnostics);
    let grammars = compare_grammars(subjects, &mut members, &mut findings);
    let unsettled =
        |&id| Checked { id, reading: None, canonical: None, machine: None, stale: false };
    let mut outcome = Outcome {
        name: name(project, spec, &members),
        verdict: Verdict::Undecided,
        encodings: spec.members.iter().map(unsettled).collect(),
        authority: None,
        level: Level::default(),
        kept: Vec::new(),
        differences: Vec::new(),
        unmatched: Vec::new(),
        pins: spec.pins.clone(),
        diagnostics: Vec::new(),
    };
    naming::use_ids(&mut members, &mut findings.diagnostics);
    let mut pairs = twins::find(&members);
    twins::borrow_markers(&mut members, &pairs, &mut findings.diagnostics);
    // A member that cannot be compared drops out, and the rest still are.
    while !members.is_empty() {
        let cast = Cast {
            members: &members,
            authority: authority(&members),
            twins: &pairs,
            limits: &project.limits,
        };
        let Err(Failure(at, error)) = compare(&cast, detail, &mut outcome, &mut findings) else {
            break;
        };
        findings.diagnostics.push(error);
        members.remove(at);
        pairs = twins::find(&members);
    }

    let mut grammars_differ = false;
    if let Some((leading, others)) = &grammars {
        follow_leading(&mut outcome, *leading, others);
        grammars_differ = others.iter().any(|&(_, verdict)| verdict == Verdict::Different);
    }

    let mut diagnostics = findings.diagnostics;
    diagnostics.retain(|found| !is_allowed(project, spec, found));
    if grammars_differ || !findings.differing.is_empty() {
        outcome.verdict = Verdict::Different;
    } else if diagnostics.iter().all(|found| found.severity != Severity::Error) {
        outcome.verdict = Verdict::Equivalent;
    }
    (outcome.differences, outcome.unmatched) = (findings.differences, findings.unmatched);
    outcome.differences.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    outcome.unmatched.sort();
    outcome.unmatched.dedup();
    diagnostics.extend(pins::check(&outcome));
    diagnostics.sort_by_key(|found| std::cmp::Reverse(found.severity));
    outcome.diagnostics = diagnostics;
    (outcome, members)
}

fn compare(
    cast: &Cast,
    detail: &Detail,
    outcome: &mut Outcome,
    findings: &mut Findings,
) -> Result<(), Failure> {
    let settlement = cast.settle(detail)?;
    let graphs = behaviour::compare(&outcome.name, cast, &settlement, findings);
    for check in [names::compare, state_rules::compare] {
        if let Err(refusal) = check(&outcome.name, cast, &settlement, findings) {
            findings.diagnostics.push(refusal);
        }
    }
    findings.diagnostics.extend(cautions::of_spec(cast, &settlement));

    let keying = Arc::new(settlement.keying);
    let first = graphs[0].checksum();
    for (at, graph) in graphs.iter().enumerate() {
        let checksum = if *graph == graphs[0] { first.clone() } else { graph.checksum() };
        let stale = at != cast.authority
            && findings
                .differing
                .iter()
                .any(|pair| pair.contains(&at) && pair.contains(&cast.authority));
        let (id, reading) = (cast.members[at].id, settlement.members[at].reading);
        if let Some(checked) = outcome.encodings.iter_mut().find(|checked| checked.id == id) {
            let canonical = Some((graph.clone(), checksum));
            let machine = Some((settlement.members[at].machine.clone(), keying.clone()));
            *checked = Checked { id, reading, canonical, machine, stale };
        }
    }
    if let Some((at, rules)) = cast.grammar() {
        let kept = settlement.members[at].machine.kept.iter().map(|&(rule, _)| &rules.rules[rule]);
        outcome.kept = kept.filter(|rule| !rule.core).map(|rule| rule.name.clone()).collect();
    }
    outcome.authority = Some(cast.members[cast.authority].id);
    outcome.level = settlement.level;
    Ok(())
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
        let mut title = format!("the {}", encoding.notation.noun());
        if spec
            .members
            .iter()
            .any(|&other| other != id && project.encodings[other].notation == encoding.notation)
        {
            title += &format!(" at {}", project.place(id));
        }
        match subjects.get(id) {
            Ok(subject) => members.push(Member::new(id, encoding, subject, title)),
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
    findings: &mut Findings,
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
                findings.diagnostics.push(error.clone());
                return (other.id, Verdict::Undecided);
            }
        };
        let parties = [
            Party { language: first, title: &title },
            Party { language: second, title: &other.title },
        ];
        let compared =
            grammars::compare(parties, Scope::Whole, Code::Mismatch, &subjects.project.limits);
        findings.diagnostics.extend(compared.diagnostics);
        if compared.verdict == Verdict::Different {
            let starts = [first, second].map(|language| language.name(language.rules.start));
            let of_start = compared.changes.iter().find(|change| starts.contains(&&*change.rule));
            let text = of_start.and_then(|change| change.text.as_ref());
            findings.differences.extend(text.map(|text| text.chars().map(Key::event).collect()));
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

/// A grammar that matches the same texts as the leading one shares its checksum and its effect.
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
