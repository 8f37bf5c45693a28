//! Holds a check to a lock, and renews a lock from a check.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::entries::{Finding, Group, IN_FILE};
use super::file::{Entry, Kind, Lock};
use super::scope::Scope;
use crate::base::wording::{count, list, quoted};
use crate::base::{Code, Diagnostic, Severity, Span, Status};
use crate::comparison::{Check, Outcome};
use crate::notations::Notation;
use crate::project::Project;

/// A diagnostic points at no more entries than this.
const MARKS: usize = 10;

/// Takes the findings that `lock` holds out of `check`, or makes notes of them if `verbose`. Adds an
/// error for what is no longer compared, and a note for the entries that can go.
pub fn apply(lock: &Lock, project: &Project, check: &mut Check, scope: &Scope, verbose: bool) {
    let groups = Group::all(project, check, lock, scope);
    let mut held = take_held(lock, &groups[0], &mut check.loose, false);
    let mut failing = FxHashSet::default();
    for (outcome, group) in check.specs.iter_mut().zip(&groups[1..]) {
        held.extend(judge_spec(lock, group, outcome));
        if Status::of(&outcome.diagnostics) != Status::Holds {
            failing.extend(group.entries().next().map(spec_of));
        }
    }
    check.locked = held.len();
    if verbose {
        let noted =
            |found| Diagnostic { severity: Severity::Note, ..found }.note("the lock holds this");
        check.loose.extend(held.into_iter().map(noted));
    }

    let present: FxHashSet<_> = groups.iter().flat_map(Group::entries).collect();
    let unseen = Unseen::new(lock, project, scope);
    let gone = lock.0.iter().filter(|(entry, _)| !present.contains(entry) && !unseen.has(entry));
    let (lost, mut mended): (Vec<_>, Vec<_>) =
        gone.partition(|(entry, _)| entry.kind.is_coverage());
    let specs: FxHashSet<_> = present.iter().map(|entry| spec_of(entry)).collect();
    for entries in lost.chunk_by(|a, b| spec_of(a.0) == spec_of(b.0)) {
        let spec = spec_of(entries[0].0);
        // A spec that fails has said why it proves less.
        if !failing.contains(&spec) || entries[0].0.kind == Kind::Member {
            check.loose.push(lost_coverage(entries, specs.contains(&spec)));
            failing.insert(spec);
        }
    }
    mended.retain(|(entry, _)| !failing.contains(&spec_of(entry)));
    if !mended.is_empty() {
        let message = format!("{} of the lock can go", count(mended.len(), "line"));
        let note = marked(Diagnostic::new(Severity::Note, Code::Mended, message), &mended);
        check.loose.push(note.help("run `triglot lock`, so that what was mended cannot come back"));
    }
}

/// Whether the lock has a spec, with as many members as it has now.
pub fn holds(lock: &Lock, project: &Project, outcome: &Outcome, scope: &Scope) -> bool {
    let file = |id: usize| (scope.path_of)(project.name(project.encodings[id].span()));
    let files = FxHashSet::from_iter(outcome.encodings.iter().map(|checked| file(checked.id)));
    let is_member = |it: &&Entry| {
        it.kind == Kind::Member && it.spec == outcome.name && files.contains(&it.file)
    };
    lock.0.keys().filter(is_member).count() >= outcome.encodings.len()
}

/// The lock that holds `check`, with what `old` has of the files beyond `scope`.
///
/// # Errors
///
/// Those that no lock can hold, such as a file that could not be opened.
pub fn renewed(
    old: &Lock,
    project: &Project,
    check: &Check,
    scope: &Scope,
) -> Result<Lock, Vec<Diagnostic>> {
    let groups = Group::all(project, check, old, scope);
    let findings = check.diagnostics().zip(groups.iter().flat_map(|group| &group.findings));
    let errors = findings.filter(|(found, finding)| {
        found.severity == Severity::Error && matches!(finding, Finding::Unlockable)
    });
    let errors = Vec::from_iter(errors.map(|(found, _)| found.clone()));
    if !errors.is_empty() {
        return Err(errors);
    }
    let unseen = Unseen::new(old, project, scope);
    let kept = old.0.keys().filter(|entry| unseen.has(entry));
    let new = groups.iter().flat_map(Group::entries).filter(|entry| !unseen.has(entry));
    Ok(Lock(BTreeMap::from_iter(kept.chain(new).map(|entry| (entry.clone(), Span::default())))))
}

/// Leaves in `outcome` what is new, and gives the rest.
fn judge_spec(lock: &Lock, group: &Group, outcome: &mut Outcome) -> Vec<Diagnostic> {
    let new = Vec::from_iter(group.drift.iter().filter(|(entry, _)| !lock.0.contains_key(entry)));
    // A report of arrows would bury the new ones among the old, so they get one of their own.
    let stand_out = new.len() < group.drift.len() && new.iter().all(|(_, span)| span.is_some());
    let held = take_held(lock, group, &mut outcome.diagnostics, stand_out);
    if !new.is_empty() && (stand_out || Status::of(&outcome.diagnostics) == Status::Holds) {
        let (name, new_ones) = (quoted(&outcome.name), count(new.len(), "difference"));
        let message = format!("spec {name}: the lock does not hold {new_ones}");
        let places = new.iter().filter_map(|(entry, span)| Some(((*span)?, &entry.what)));
        let error = Diagnostic::error(Code::Mismatch, message);
        let error = places.take(MARKS).fold(error, |error, (span, what)| error.at(span, what));
        outcome.diagnostics.insert(0, error.help("`--no-lock` shows all that differs"));
    }
    // No report may say "as pinned" of a pin that only the lock excuses.
    if held.iter().any(|found| matches!(found.code, Code::StalePin | Code::BadPin)) {
        outcome.held.clear();
    }
    held
}

/// `drift` says whether those that tell of the group's drift are taken too.
fn take_held(
    lock: &Lock,
    group: &Group,
    all: &mut Vec<Diagnostic>,
    drift: bool,
) -> Vec<Diagnostic> {
    let mut is_held = group.findings.iter().map(|finding| match finding {
        Finding::Drift => drift,
        Finding::Own(entries) => entries.iter().all(|entry| lock.0.contains_key(entry)),
        Finding::Unlockable => false,
    });
    all.extract_if(.., |_| is_held.next() == Some(true)).collect()
}

fn lost_coverage(entries: &[(&Entry, &Span)], is_still_a_spec: bool) -> Diagnostic {
    let (file, name) = spec_of(entries[0].0);
    let members = entries.iter().filter(|(entry, _)| entry.kind == Kind::Member);
    // The facets that go with a member are no news.
    let members = Vec::from_iter(members.copied());
    let entries = if members.is_empty() { entries } else { &members };
    let loss = match is_still_a_spec {
        true => format!("no longer compares {}", list(entries.iter().map(|it| &it.0.what), "or")),
        false => "is no longer compared".to_owned(),
    };
    let message = format!("spec {} of {file} {loss}", quoted(name));
    let mut error = marked(Diagnostic::error(Code::Lost, message), entries);
    if entries.iter().any(|it| it.0.what.split(' ').next() == Some(Notation::Code.name())) {
        error = error
            .help("a table that no `include` links is found only with `--code`, or `code = true`");
    }
    error.help("if it was meant to go, or was renamed or moved, run `triglot lock`")
}

fn marked(found: Diagnostic, entries: &[(&Entry, &Span)]) -> Diagnostic {
    entries.iter().take(MARKS).fold(found, |found, (_, span)| found.at(**span, ""))
}

fn spec_of(entry: &Entry) -> (&str, &str) {
    (&entry.file, &entry.spec)
}

/// The specs of a lock, and its files' loose findings, that a run has not seen the whole of.
struct Unseen<'a>(FxHashSet<(&'a str, &'a str)>);

impl<'a> Unseen<'a> {
    fn new(lock: &'a Lock, project: &Project, scope: &Scope) -> Self {
        let names = project.files.iter().map(|file| project.sources[file.source].name());
        let read: FxHashSet<_> = names.map(&scope.path_of).collect();
        let is_seen = |file: &str| read.contains(file) || (scope.reaches)(file);
        let unseen = lock.0.keys().filter(|entry| {
            let elsewhere = entry.what.split_once(IN_FILE).filter(|_| entry.kind == Kind::Member);
            !is_seen(&entry.file) || elsewhere.is_some_and(|(_, file)| !is_seen(file))
        });
        Self(unseen.map(spec_of).collect())
    }

    fn has(&self, entry: &Entry) -> bool {
        self.0.contains(&spec_of(entry))
    }
}
