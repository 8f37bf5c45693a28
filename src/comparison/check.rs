//! Checks a whole project: its specs, and what is left outside them.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::{FxHashMap, FxHashSet};

use super::hints::{offer_directives, offer_sync};
use super::verify::{examine, verify};
use super::{Member, Outcome, Verdict, collected, forbidden, lone};
use crate::base::wording::{list, quoted};
use crate::base::{Code, Diagnostic, Severity, Status, parallel};
use crate::lints::{Levels, Linter};
use crate::meaning::Detail;
use crate::notations::Notation;
use crate::project::{EncodingId, Groups, Project, Spec, Subjects};

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Warnings fail the check.
    pub strict: bool,
    /// What is otherwise only counted is listed.
    pub verbose: bool,
    /// Notations that every spec must have.
    pub require: Vec<Notation>,
    pub levels: Levels,
    /// Told, as each spec is taken up, how many came before it and how many there are.
    pub watch: Option<fn(usize, usize)>,
}

#[derive(Debug)]
pub struct Check {
    pub specs: Vec<Outcome>,
    /// Blocks that are in no spec, and how many of those could not be read.
    pub lone: usize,
    pub unreadable: usize,
    pub skipped: usize,
    /// How many errors and warnings a lock has taken out.
    pub locked: usize,
    /// Those that belong to no spec.
    pub loose: Vec<Diagnostic>,
    strict: bool,
}

impl Check {
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.loose.iter().chain(self.specs.iter().flat_map(|spec| &spec.diagnostics))
    }

    pub fn status(&self) -> Status {
        Status::judged(self.diagnostics(), self.strict)
    }
}

pub fn check(project: &Project, options: &Options) -> Check {
    let subjects = Subjects::new(project);
    let groups = Groups::new(&subjects);
    let mut loose = [&project.diagnostics[..], &groups.diagnostics].concat();
    loose.retain(|found| !lone::allows(project, &groups, found));
    let of_lone = parallel::map(&groups.lone, |&id| lone::examine(&subjects, id));
    let is_shown = |found: &Diagnostic| options.verbose || found.severity != Severity::Note;
    loose.extend(of_lone.into_iter().flatten().filter(is_shown));
    loose
        .extend(groups.forbidden.iter().flat_map(|&id| forbidden::compare(&subjects, id, &groups)));
    let unparsed = project.searched.iter().flat_map(|searched| &searched.unparsed);
    loose.extend(unparsed.filter(|it| is_shown(it)).cloned());
    loose.extend(collected::compare(&subjects, &groups.specs));
    options.levels.apply_in_check(&mut loose);
    let (linter, done) = (Linter::new(&subjects), AtomicUsize::new(0));
    let check_spec = |spec: &Spec| {
        options.watch.inspect(|watch| watch(done.fetch_add(1, Relaxed), groups.specs.len()));
        let (mut outcome, members) = examine(&subjects, spec, &Detail::default());
        offer_directives(&subjects, spec, &members, &mut outcome);
        offer_sync(project, &members, &mut outcome);
        add_lints(&linter, spec, &members, &options.levels, &mut outcome);
        outcome.diagnostics.extend(incomplete(project, &outcome.name, &spec.members, options));
        outcome
    };
    let specs = parallel::map(&groups.specs, check_spec);
    for &id in &groups.lone {
        let name = project.encodings[id].directives().spec.as_ref();
        loose.extend(name.and_then(|name| incomplete(project, &name.text, &[id], options)));
    }
    if specs.is_empty() && !options.require.is_empty() {
        loose.push(Diagnostic::error(
            Code::Incomplete,
            "notations are required, but no spec was found",
        ));
    }
    let skipped = project.skipped + groups.forbidden.len();
    let unreadable =
        groups.lone.iter().filter(|&&id| project.encodings[id].model().is_none()).count();
    Check {
        specs,
        lone: groups.lone.len(),
        unreadable,
        skipped,
        locked: 0,
        loose,
        strict: options.strict,
    }
}

/// Each encoding with its checksum, grouped as [`check`] groups them, and what belongs to none.
pub fn sum(project: &Project, detail: &Detail) -> (Vec<Outcome>, Vec<Diagnostic>) {
    let subjects = Subjects::new(project);
    let mut groups = Groups::new(&subjects);
    groups.specs.extend(groups.lone.iter().map(|&id| Spec::of(id)));
    groups.specs.sort_by_key(|spec| spec.members[0]);
    let outcomes = parallel::map(&groups.specs, |spec| {
        let (mut outcome, members) = examine(&subjects, spec, detail);
        offer_sync(project, &members, &mut outcome);
        outcome
    });
    (outcomes, project.diagnostics.clone())
}

/// A grammar that matches other texts than its spec's leading one gets no checksum there. It gets
/// the one that it would have as the spec's only grammar, and is the first in what this gives.
pub fn sum_apart(
    subjects: &Subjects,
    outcome: &Outcome,
    id: EncodingId,
    detail: &Detail,
) -> Outcome {
    let members = outcome.encodings.iter().map(|checked| checked.id);
    let drawings = members.filter(|&other| subjects.project.encodings[other].drawing().is_some());
    let members = [id].into_iter().chain(drawings).collect();
    verify(subjects, &Spec { members, pins: Vec::new() }, detail)
}

/// Adds what the comparison has not said already, and sets the level of every lint.
fn add_lints(
    linter: &Linter,
    spec: &Spec,
    members: &[Member],
    levels: &Levels,
    outcome: &mut Outcome,
) {
    let Outcome { diagnostics, verdict, .. } = outcome;
    let said: FxHashSet<_> = diagnostics
        .iter()
        .flat_map(|found| found.marks.iter().map(|mark| (found.code, Some(mark.span))))
        .collect();
    let unchanged: FxHashMap<_, _> =
        members.iter().filter(|it| !it.amended).map(|it| (it.id, it)).collect();
    let lint = |&id: &EncodingId| match unchanged.get(&id) {
        Some(member) => linter.subject(id, &member.subject, member.paths(), &spec.members),
        None => linter.block(id, &spec.members),
    };
    // The comparison has reported each block that has no meaning.
    let lints = spec.members.iter().flat_map(lint).flatten();
    diagnostics.extend(lints.filter(|found| match found.code {
        // It knows best what is reached, since it chooses readings and borrowed markers.
        Code::Unreachable => false,
        // A name that the drawings lack is most likely the very difference that it found.
        Code::Undefined if *verdict == Verdict::Different => false,
        code => !said.contains(&(code, found.span())),
    }));
    levels.apply_in_check(diagnostics);
    diagnostics.sort_by_key(|found| std::cmp::Reverse(found.severity));
}

fn incomplete(
    project: &Project,
    name: &str,
    members: &[EncodingId],
    options: &Options,
) -> Option<Diagnostic> {
    let has = |notation: &&Notation| {
        members.iter().any(|&id| project.encodings[id].notation == **notation)
    };
    let missing: Vec<_> = options
        .require
        .iter()
        .filter(|notation| !has(notation))
        .map(|notation| notation.name())
        .collect();
    (!missing.is_empty()).then(|| {
        Diagnostic::error(
            Code::Incomplete,
            format!("spec {} has no encoding in {}", quoted(name), list(missing, "or")),
        )
        .at(project.encodings[members[0]].span(), "")
        .help("add an empty block with that tag, and `triglot sync` fills it in")
    })
}
