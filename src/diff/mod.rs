//! What changed in meaning between two versions of a project.
//!
//! Each version is cut into [`units`]: its specs and lone blocks. Units are [`pairing`] paired
//! across the versions, and then the encodings within them ([`compare`]). Two [`drawings`] are
//! compared on their runs and names, two [`grammars`] on the text that each rule matches.
//!
//! "No change in meaning" is a proof, as "equivalent" is. Pairing and the guesses at renames only
//! decide how a change is worded: whatever finds no partner is itself a change.

mod change;
mod compare;
mod directives;
mod drawings;
mod grammars;
mod pairing;
pub mod picture;
#[cfg(test)]
mod tests;
mod units;

pub use change::{Change, Compared, Effect, Entry, How, Item, Pair, Part, Run};
pub use units::{extent, is_grammar};

use self::units::Version;
use crate::base::{Diagnostic, Severity, Source, SourceId, Sources, Span, Status};
use crate::project::Project;

/// The indexes of the two sides, wherever something comes in twos.
pub const OLD: usize = 0;
pub const NEW: usize = 1;

/// One version of a project.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub project: &'a Project,
    /// The file or folder that was named. Files pair by their paths below it.
    pub root: &'a str,
}

#[derive(Default)]
pub struct Options<'a> {
    /// Compare this rule, and nothing else.
    pub rule: Option<&'a str>,
    /// The revision that the old files come from, if they are not on disk under their names.
    pub revision: Option<&'a str>,
}

#[derive(Debug)]
pub struct Diff {
    /// The sources of both versions. Every span in a diff is in these.
    pub sources: Sources,
    /// The specs and lone blocks that were compared.
    pub specs: Vec<Compared>,
    /// How many others lie in files that are the same, byte for byte.
    pub untouched: usize,
    /// Faults that belong to no spec.
    pub loose: Vec<Diagnostic>,
    /// If the old version is in history only: its first source, and what its names begin with.
    history: Option<(SourceId, String)>,
}

impl Diff {
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let of_specs = self.specs.iter().flat_map(|spec| spec.findings.iter().chain(&spec.faults));
        self.loose.iter().chain(of_specs)
    }

    /// How many specs and lone blocks have this effect.
    pub fn count(&self, effect: Effect) -> usize {
        let untouched = if effect == Effect::Same { self.untouched } else { 0 };
        untouched + self.specs.iter().filter(|spec| spec.effect == effect).count()
    }

    pub fn status(&self) -> Status {
        let undecided = self.specs.iter().any(Compared::is_undecided);
        if undecided { Status::Undecided } else { Status::of(self.diagnostics()) }
    }

    /// The path of a span's file, if the span is in a version that is no longer there to be opened.
    pub fn former_path(&self, span: Span) -> Option<&str> {
        let (_, prefix) = self.history.as_ref().filter(|(first, _)| span.source >= *first)?;
        self.sources[span.source].name().strip_prefix(prefix)
    }
}

pub fn diff(snapshots: [Snapshot; 2], options: &Options) -> Diff {
    let mut versions = snapshots.map(Version::new);
    let mut sources = snapshots[NEW].project.sources.clone();
    let prefix = options.revision.map(|revision| format!("{revision}:"));
    let first_old = versions[OLD].move_into(&mut sources, |source| {
        Source::new([prefix.as_deref().unwrap_or(""), source.name()].concat(), source.text())
    });
    units::mark_untouched(&mut versions);

    let (mut specs, mut untouched) = (Vec::new(), 0);
    // A version that could not be opened would seem to lack all that the other one has.
    let is_unread = |Snapshot { project, .. }: Snapshot| {
        project.files.is_empty() && Status::of(&project.diagnostics) == Status::Undecided
    };
    let pairs =
        if snapshots.into_iter().any(is_unread) { Vec::new() } else { pairing::units(&versions) };
    for pair in pairs {
        if units::is_untouched(&versions, pair) {
            untouched += 1;
        } else {
            specs.extend(compare::units(&versions, pair, options.rule));
        }
    }
    let mut loose: Vec<_> = versions.iter().flat_map(Version::faults).collect();
    loose.dedup();
    loose.sort_by_key(|found| found.severity != Severity::Error);
    Diff { sources, specs, untouched, loose, history: first_old.zip(prefix) }
}
