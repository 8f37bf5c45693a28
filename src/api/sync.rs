//! `sync`, as edits that the caller makes.

use rustc_hash::FxHashMap;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::workspace::Workspace;
use crate::base::{self, Source};
use crate::generate::{self, Rewrite, SyncOptions};
use crate::lock;
use crate::project::Project;
use crate::reports::{Diagnostic, Edit, Location, Mark};

impl Workspace<'_> {
    /// Works out how to bring stale blocks and pins into line with their authority.
    pub fn sync(&self, options: &SyncOptions) -> Synced {
        let mut project = self.load();
        let lock = self.read_lock(&mut project).ok().flatten().unwrap_or_default();
        let is_locked = |project: &Project, outcome: &_| {
            self.in_scope(|scope| lock::holds(&lock, project, outcome, scope))
        };
        let (mut rewrites, mut found) = generate::sync(&mut project, options, &is_locked);
        if !rewrites.is_empty() {
            let texts: FxHashMap<_, _> =
                rewrites.iter().map(|it| (project.sources[it.source].name(), &it.text)).collect();
            let after = self.load_as(|old| {
                texts.get(old.name()).map_or(old.clone(), |text| Source::new(old.name(), *text))
            });
            found.extend(generate::confirm(&project, &mut rewrites, &after));
        }
        Synced { project, rewrites, found }
    }
}

/// What [`Workspace::sync`] would change. It serialises as its `files` and `diagnostics`.
pub struct Synced {
    pub(crate) project: Project,
    pub(crate) rewrites: Vec<Rewrite>,
    pub(crate) found: Vec<base::Diagnostic>,
}

/// A source that `sync` changes.
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Rewritten {
    /// The whole of its new text.
    pub text: String,
    /// The one edit that gives that text. It spans the lines from the first change to the last.
    pub edit: Edit,
    /// Each block and pin that changes, and what is done to it.
    pub changes: Vec<Mark>,
}

impl Synced {
    /// The sources that change.
    pub fn files(&self) -> Vec<Rewritten> {
        let sources = &self.project.sources;
        let rewritten = |Rewrite { source, text, changes, .. }: &Rewrite| Rewritten {
            text: text.clone(),
            edit: edit(&sources[*source], text),
            changes: changes.iter().map(|(span, done)| Mark::new(sources, *span, done)).collect(),
        };
        self.rewrites.iter().map(rewritten).collect()
    }

    /// What is still wrong after the changes, and why a block was left as it is.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        Diagnostic::all(&self.found, &self.project.sources)
    }
}

impl Serialize for Synced {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Synced", 2)?;
        fields.serialize_field("files", &self.files())?;
        fields.serialize_field("diagnostics", &self.diagnostics())?;
        fields.end()
    }
}

fn edit(source: &Source, new: &str) -> Edit {
    fn shared<'a>(a: impl Iterator<Item = &'a str>, b: impl Iterator<Item = &'a str>) -> usize {
        a.zip(b).take_while(|(a, b)| a == b).map(|(line, _)| line.len()).sum()
    }
    let old = source.text();
    let head = shared(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let [old_rest, new_rest] = [old, new].map(|text| text[head..].split_inclusive('\n').rev());
    let tail = shared(old_rest, new_rest);
    Edit {
        title: "triglot sync".to_owned(),
        location: Location::within(source, head..old.len() - tail),
        text: new[head..new.len() - tail].to_owned(),
    }
}
