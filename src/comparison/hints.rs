//! Help that has been tried: a directive is offered only if the spec, with it, loses the finding.
//!
//! `hide` is never offered. It would make any extra step go away, and most are real.

use std::collections::BTreeMap;

use super::gather::Variant;
use super::member::Member;
use super::outcome::{Outcome, Verdict};
use super::twins::marks;
use super::verify::examine_as;
use crate::base::wording::{nearest, shell_words};
use crate::base::{Code, Diagnostic, Severity};
use crate::meaning::Figure;
use crate::models::drawing::Kind;
use crate::models::{self, directive};
use crate::project::{Encoding, Project, Spec, Subjects};

/// No more lines than this are offered at once.
const MOST_LINES: usize = 6;
/// Each trial compares the spec again, so a large one gets none.
const MOST_ARROWS: usize = 2000;
const MOST_MEMBERS: usize = 8;

/// Adds to each finding the directives that would mend it, if there are any.
pub fn offer_directives(
    subjects: &Subjects,
    spec: &Spec,
    members: &[Member],
    outcome: &mut Outcome,
) {
    let figures = members.iter().filter_map(|member| Some((member, member.figure()?)));
    if members.len() > MOST_MEMBERS
        || figures.clone().any(|(_, it)| it.arrows().len() > MOST_ARROWS)
    {
        return;
    }
    let mut tried = Vec::new();
    for at in 0..outcome.diagnostics.len() {
        let found = &outcome.diagnostics[at];
        if tried.contains(&found.code) {
            continue;
        }
        tried.push(found.code);
        let candidates = figures.clone().rev().filter_map(|(member, figure)| {
            let (reason, lines) = candidate(found, member, figure, members, outcome)?;
            (1..=MOST_LINES).contains(&lines.len()).then_some((member, reason, lines))
        });
        let mut working = candidates
            .filter(|(member, _, lines)| mends(subjects, spec, member, lines, found, outcome));
        if let Some((member, reason, lines)) = working.next() {
            let Encoding { file, block, notation, .. } = member.encoding;
            let hint = subjects.project.hint(*file, block, Some(*notation), &lines);
            let (place, lines) = (hint.place, hint.lines.join("\n"));
            let found = &mut outcome.diagnostics[at];
            found.help = vec![format!("{reason}, add {place} {}:\n{lines}", member.title)];
            found.fixes.extend(hint.fix());
        }
    }
}

/// When the directives are right, and what they are.
fn candidate(
    found: &Diagnostic,
    member: &Member,
    figure: &Figure,
    members: &[Member],
    outcome: &Outcome,
) -> Option<(&'static str, Vec<String>)> {
    let others = || members.iter().filter(|other| other.id != member.id);
    let named = |directive: &str, names: Vec<&str>| {
        let names = names.iter().map(|name| format!("\"{}\"", name.replace('\n', " ")));
        vec![format!("{directive} {}", Vec::from_iter(names).join(", "))]
    };
    let name = |node| figure.twin_name(node).map(|name| &*name.text);
    Some(match found.code {
        Code::Mismatch | Code::Unmatched | Code::Renamed => {
            ("if that is only wording", aliases(member, members, outcome))
        }
        Code::UnverifiedLabels => ("if that is meant", vec!["read boxes".to_owned()]),
        Code::Unverified if !member.clauses.is_empty() => {
            ("if that is meant", vec!["guards ignore".to_owned()])
        }
        Code::NoEnd => {
            let ends = others().filter_map(Member::figure).flat_map(|it| marks(it, Kind::End));
            let ends = Vec::from_iter(ends.filter_map(|mark| mark.name));
            let is_end =
                |&node: &_| figure.twin_name(node).is_some_and(|name| ends.contains(&name.key));
            (
                "if runs end there",
                named("end", figure.ids().filter(is_end).filter_map(name).collect()),
            )
        }
        Code::Unreachable => {
            let (machine, _) =
                outcome.encodings.iter().find(|it| it.id == member.id)?.machine.as_ref()?;
            let lost = figure.arrow(*machine.unreached.first()?).from;
            let starts = figure.arrows().filter(|it| {
                figure.twin_name(it.from).is_none()
                    && figure.arrows().all(|other| other.to != it.from)
            });
            (
                "if runs may begin there too",
                named("start", starts.map(|it| it.to).chain([lost]).filter_map(name).collect()),
            )
        }
        _ => return None,
    })
}

/// An alias for each word that only `member` has, to a like one that only the others have.
fn aliases(member: &Member, members: &[Member], outcome: &Outcome) -> Vec<String> {
    let has_twin = members.iter().filter_map(Member::figure).count() > 1;
    let words = |member: &Member| {
        let machine = outcome
            .encodings
            .iter()
            .find(|it| it.id == member.id)
            .and_then(|it| it.machine.as_ref());
        let symbols = machine.into_iter().flat_map(|(machine, _)| machine.symbols());
        let figure = member.figure().filter(|_| has_twin);
        let names =
            figure.into_iter().flat_map(|it| it.ids().filter_map(|node| it.twin_name(node)));
        let names =
            names.map(|name| (name.key.to_string(), name.text.replace("\n", " ").to_string()));
        BTreeMap::from_iter(symbols.map(|symbol| (symbol.key.clone(), symbol.shown())).chain(names))
    };
    let mut own = words(member);
    let others = members.iter().filter(|other| other.id != member.id);
    let mut theirs = BTreeMap::from_iter(others.flat_map(words));
    theirs.retain(|key, _| own.remove(key).is_none());
    // `n > 3` against `n < 3` is never wording.
    let is_words =
        |text: &&str| !text.contains(|c: char| c.is_ascii_digit() || "<>=![".contains(c));
    let alias = |(key, text): (&String, &String)| {
        let all = || theirs.values().map(String::as_str).filter(is_words).take(8 * MOST_LINES);
        let holds = |other: &&str| key.contains(&models::key(other.trim_matches('"')));
        let only = all().next().filter(|_| own.len() == 1 && theirs.len() == 1);
        let near = nearest(text, all()).or_else(|| all().find(holds)).or(only)?;
        is_words(&&**text).then(|| format!("alias \"{}\" = {near}", text.trim_matches('"')))
    };
    own.iter().take(2 * MOST_LINES).filter_map(alias).collect()
}

/// Whether the spec is equivalent and without the finding, once `member` has these directives.
fn mends(
    subjects: &Subjects,
    spec: &Spec,
    member: &Member,
    lines: &[String],
    found: &Diagnostic,
    before: &Outcome,
) -> bool {
    let mut directives = member.directives.clone();
    for line in lines {
        directives.add(&format!("{} {line}", directive::PREFIX), |_| member.encoding.span());
    }
    let variant = Variant { directives: Some((member.id, &directives)), ..Variant::default() };
    let (after, _) = examine_as(subjects, spec, &Default::default(), variant);
    let errors = |outcome: &Outcome| {
        outcome.diagnostics.iter().filter(|it| it.severity == Severity::Error).count()
    };
    directives.errors.is_empty()
        && after.verdict == Verdict::Equivalent
        && errors(&after) <= errors(before)
        && after.diagnostics.iter().all(|it| it.code != found.code)
}

pub fn offer_sync(project: &Project, members: &[Member], outcome: &mut Outcome) {
    if let Some(checksum) = outcome.checksum() {
        let help = format!("the checksum is {checksum}; `triglot sync` pins it");
        let all = outcome.diagnostics.iter_mut();
        let of_pins = all.filter(|found| matches!(found.code, Code::BadPin | Code::StalePin));
        of_pins.for_each(|found| found.help.push(help.clone()));
    }
    // Without a grammar or a marked authority, `sync` cannot know which member is right.
    let is_known = |member: &&Member| {
        member.subject.rules().is_some() || member.directives.authority.is_some()
    };
    let authority = members.iter().find(|member| Some(member.id) == outcome.authority);
    let mismatch = outcome
        .diagnostics
        .iter_mut()
        .find(|found| matches!(found.code, Code::Mismatch | Code::Unmatched | Code::Guards));
    if let Some((authority, mismatch)) = authority.filter(is_known).zip(mismatch) {
        let spans = outcome.encodings.iter().map(|checked| project.encodings[checked.id].span());
        let mut files: Vec<_> = spans.map(|span| project.name(span)).collect();
        files.dedup();
        mismatch.help.push(format!(
            "if {} is right, `triglot sync {}` rewrites the rest from it",
            authority.title,
            shell_words(files)
        ));
    }
}
