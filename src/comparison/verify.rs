//! Runs the steps of the comparison on one spec.

use std::collections::BTreeMap;

use super::gather::{Variant, gather, share};
use super::grammars::{self, Party, Scope};
use super::member::Member;
use super::outcome::{Checked, Facet, Outcome, Verdict};
use super::pair::Refusal;
use super::readings::Members;
use super::{pins, spec, twins};
use crate::base::{Code, Diagnostic, Severity};
use crate::matcher::Language;
use crate::meaning::{Detail, Exits, Figure, Level};
use crate::notations::Notation;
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
    examine_as(subjects, spec, detail, Variant::default())
}

/// If the members differ and one has a composite state, the other ways to leave it are tried, and
/// the one with the fewest differences stands.
pub fn examine_as<'a>(
    subjects: &Subjects<'a>,
    spec: &Spec,
    detail: &Detail,
    variant: Variant<'a>,
) -> (Outcome, Vec<Member<'a>>) {
    let faults = |outcome: &Outcome| {
        (
            outcome.verdict != Verdict::Equivalent,
            outcome.unmatched().len(),
            outcome.differences().len(),
        )
    };
    let mut best = attempt(subjects, spec, detail, variant);
    let has_composite = best.1.iter().filter_map(Member::figure).any(Figure::has_composite);
    let says_any = best.1.iter().any(|member| member.directives.exit_any.is_some());
    for exits in [Some(Exits::Uml), says_any.then_some(Exits::Anywhere)] {
        if has_composite && exits.is_some() && best.0.verdict == Verdict::Different {
            let mut other = attempt(subjects, spec, detail, Variant { exits, ..variant });
            other.0.as_uml = !says_any;
            if other.0.verdict != Verdict::Undecided && faults(&other.0) < faults(&best.0) {
                best = other;
            }
        }
    }
    let (mut outcome, members) = best;
    pins::check(subjects, spec, &members, &mut outcome);
    outcome.diagnostics.sort_by_key(|found| std::cmp::Reverse(found.severity));
    (outcome, members)
}

fn attempt<'a>(
    subjects: &Subjects<'a>,
    spec: &Spec,
    detail: &Detail,
    variant: Variant<'a>,
) -> (Outcome, Vec<Member<'a>>) {
    let project = subjects.project;
    let mut diagnostics = Vec::new();
    let mut members = gather(subjects, spec, variant, &mut diagnostics);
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
        facets: BTreeMap::new(),
        as_uml: false,
        waived: Vec::new(),
        starts: Vec::new(),
        held: Vec::new(),
        diagnostics,
    };
    let grammars = compare_grammars(subjects, &mut members, &mut outcome);
    let mut related = share(&mut members, project, &mut outcome.diagnostics);
    outcome.waived = members.iter().flat_map(|member| member.waived.clone()).collect();
    outcome.starts =
        members.iter().filter_map(|it| Some((it.id, it.taken_for_start.clone()?))).collect();
    // A member that cannot be compared drops out, and the rest still are.
    while !members.is_empty() {
        let (authority, limits) = (authority(&members), &project.limits);
        let all = Members { members: &members, authority, related: &related, limits };
        let Err(Refusal(at, error)) = spec::compare_all(project, &all, detail, &mut outcome) else {
            break;
        };
        outcome.diagnostics.push(error);
        members.remove(at);
        related = twins::find(&members);
    }

    let mut grammars_differ = false;
    if let Some((leading, others)) = &grammars {
        follow_leading(&mut outcome, *leading, others);
        for facet in [Facet::Arrows, Facet::Events].into_iter().filter(|_| !others.is_empty()) {
            let compared = others.iter().all(|&(_, verdict)| verdict != Verdict::Undecided);
            *outcome.facets.entry(facet).or_insert(true) &= compared;
        }
        grammars_differ = others.iter().any(|&(_, verdict)| verdict == Verdict::Different);
    }
    outcome.diagnostics.retain(|found| !is_allowed(project, spec, found));
    // A waived arrow may have been the only way into a state.
    let is_cut_off =
        |found: &Diagnostic| found.code == Code::Unreachable && found.severity != Severity::Error;
    outcome.diagnostics.retain(|found| outcome.waived.is_empty() || !is_cut_off(found));
    if grammars_differ || !outcome.pairs.is_empty() {
        outcome.verdict = Verdict::Different;
    } else if outcome.diagnostics.iter().all(|found| found.severity != Severity::Error) {
        outcome.verdict = Verdict::Equivalent;
    }
    (outcome, members)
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

/// The member marked `authority`, else the code, else the grammar, else the first that shows the whole machine.
fn authority(members: &[Member]) -> usize {
    let marked = members.iter().position(|member| member.encoding.directives().authority.is_some());
    let grammar = members.iter().position(|member| member.subject.rules().is_some());
    let code = members.iter().position(|member| member.encoding.notation == Notation::Code);
    marked
        .or(code)
        .or(grammar)
        .or(members.iter().position(|member| !member.is_partial()))
        .unwrap_or(0)
}

fn name(project: &Project, spec: &Spec, members: &[Member]) -> String {
    let rules = members.iter().find_map(|member| member.subject.rules());
    let start = || rules.map(|rules| rules.rules[rules.start].name.clone());
    title(project, &spec.members, start).unwrap_or_else(|| stem(project, spec.members[0]))
}

/// Whether an `allow` in the block that a lint points at silences it. No difference can be allowed.
pub fn is_allowed(project: &Project, spec: &Spec, found: &Diagnostic) -> bool {
    let is_lint = found.severity != Severity::Error || found.code == Code::Unreachable;
    let members = spec.members.iter().map(|&id| &project.encodings[id]);
    let allowing = members.filter(|it| is_lint && it.directives().allow.contains(&found.code));
    let allowing = allowing.flat_map(|encoding| encoding.blocks());
    let mut extents =
        allowing.map(|block| block.opening.to(block.text.span(0..block.text.text().len())));
    extents.any(|extent| {
        found
            .marks
            .iter()
            .any(|mark| extent.source == mark.span.source && extent.to(mark.span) == extent)
    })
}
