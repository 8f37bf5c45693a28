//! One version of a project, cut into the units that are paired with the other version's.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sides::{NEW, OLD};
use crate::base::{Diagnostic, Severity, Source, SourceId, Sources, Span};
use crate::project::{Content, Encoding, EncodingId, Groups, Project, Subjects, stem, title};

/// One version of a project, as it was given.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub project: &'a Project,
    /// The file or folder that was named. Files pair by their paths below it.
    pub root: &'a str,
}

pub struct Version<'a> {
    pub project: &'a Project,
    pub subjects: Subjects<'a>,
    pub units: Vec<Unit>,
    root: &'a str,
    /// The id that each source has among the sources of both versions, where that is another.
    moved: FxHashMap<SourceId, SourceId>,
    /// The files that the other version has too, byte for byte.
    untouched: FxHashSet<SourceId>,
}

/// A spec, a lone drawing, or all the lone grammars of a document, between which rules may move.
pub struct Unit {
    pub name: String,
    /// Whether an author chose the name, rather than its being the file's.
    pub titled: bool,
    pub members: Vec<EncodingId>,
    /// Whether the members should agree.
    pub is_spec: bool,
}

impl<'a> Version<'a> {
    pub fn new(Snapshot { project, root }: Snapshot<'a>) -> Self {
        let subjects = Subjects::new(project);
        let groups = Groups::new(&subjects);
        let mut grammars: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut lone = Vec::new();
        for &id in groups.lone.iter().chain(&groups.forbidden) {
            let encoding = &project.encodings[id];
            if is_grammar(encoding) && encoding.directives().spec.is_none() {
                grammars.entry(encoding.file).or_default().push(id);
            } else {
                lone.push(vec![id]);
            }
        }
        let specs = groups.specs.into_iter().map(|spec| (spec.members, true));
        let lone = lone.into_iter().chain(grammars.into_values()).map(|members| (members, false));
        let units = specs.chain(lone).filter_map(|(mut members, is_spec)| {
            members.retain(|&id| !matches!(project.encodings[id].content, Content::Empty));
            let (name, titled) = name(&subjects, &members)?;
            Some(Unit { name, titled, members, is_spec })
        });
        let mut units: Vec<_> = units.collect();
        units.sort_by_key(|unit| unit.members[0]);
        let (moved, untouched) = Default::default();
        Self { project, subjects, units, root, moved, untouched }
    }

    /// Adds this version's sources to `all`, each as `copy` makes it, and gives the first new id.
    pub fn move_into(
        &mut self,
        all: &mut Sources,
        copy: impl Fn(&Source) -> Source,
    ) -> Option<SourceId> {
        let project = self.project;
        let files = project.files.iter().map(|file| file.source);
        for id in files.chain(project.encodings.iter().map(|encoding| extent(encoding).source)) {
            self.moved.entry(id).or_insert_with(|| all.add(copy(&project.sources[id])));
        }
        self.moved.values().min().copied()
    }

    /// The same place, among the sources of both versions.
    pub fn place(&self, span: Span) -> Span {
        Span { source: self.moved.get(&span.source).copied().unwrap_or(span.source), ..span }
    }

    pub fn placed(&self, mut found: Diagnostic) -> Diagnostic {
        found.marks.iter_mut().for_each(|mark| mark.span = self.place(mark.span));
        found
    }

    /// The path of an encoding's file, below what was named.
    pub fn path(&self, id: EncodingId) -> &'a Path {
        self.path_of(self.project.encodings[id].span().source)
    }

    fn path_of(&self, source: SourceId) -> &'a Path {
        let path = Path::new(self.project.sources[source].name());
        path.strip_prefix(self.root).unwrap_or(path)
    }

    /// Every readable grammar in the file at `path`.
    pub fn grammars_in(&self, path: &Path) -> impl Iterator<Item = EncodingId> {
        let file = self.project.files.iter().find(|file| self.path_of(file.source) == path);
        let blocks = file.map_or(0..0, |file| file.encodings.clone());
        blocks.filter(|&id| self.project.encodings[id].grammar().is_some())
    }

    /// What kept a file, or a part of one, from being read.
    pub fn faults(&self) -> impl Iterator<Item = Diagnostic> {
        let matters = |found: &&Diagnostic| {
            let touched = found.span().is_none_or(|span| !self.untouched.contains(&span.source));
            touched && found.code.prevents_verdict() && found.severity != Severity::Note
        };
        self.project.diagnostics.iter().filter(matters).map(|found| self.placed(found.clone()))
    }

    /// Each file that was found in a folder: its text, and that of its blocks, which may come from
    /// other files. A file that the user named is read closely whether or not it changed.
    fn contents(&self) -> FxHashMap<&'a Path, (SourceId, Vec<&'a str>)> {
        let project = self.project;
        let found = project.files.iter().filter(|file| !file.named).map(|file| {
            let blocks = project.encodings[file.encodings.clone()].iter();
            let texts = blocks.map(|encoding| encoding.block.text.text());
            let texts = texts.chain([project.sources[file.source].text()]).collect();
            (self.path_of(file.source), (file.source, texts))
        });
        found.collect()
    }
}

pub fn mark_untouched(versions: &mut [Version; 2]) {
    let [old, new] = versions.each_ref().map(Version::contents);
    for (path, (old, texts)) in old {
        if let Some((new, _)) = new.get(path).filter(|(_, others)| texts == *others) {
            versions[OLD].untouched.insert(old);
            versions[NEW].untouched.insert(*new);
        }
    }
}

/// Whether two units are the same blocks of the same unchanged files.
pub fn is_untouched(versions: &[Version; 2], pair: [Option<&Unit>; 2]) -> bool {
    let [old, new] = [OLD, NEW].map(|side| {
        let version = &versions[side];
        let block = |&id: &EncodingId| {
            let encoding = &version.project.encodings[id];
            let Span { source, start, .. } = encoding.span();
            let included =
                encoding.directives().include.is_empty() || encoding.directives().errors.is_empty();
            (included && version.untouched.contains(&source)).then(|| (version.path(id), start))
        };
        pair[side]?.members.iter().map(block).collect::<Option<Vec<_>>>()
    });
    old.is_some() && old == new
}

/// Whether a block is a grammar, or by its tag was meant to be.
pub fn is_grammar(encoding: &Encoding) -> bool {
    encoding.grammar().is_some() || encoding.notation.is_grammar()
}

/// All the text of an encoding.
pub fn extent(encoding: &Encoding) -> Span {
    encoding.block.text.span(0..encoding.block.text.text().len())
}

/// As `check` names a spec: by its directive, else its start rule, its heading or its file's stem.
fn name(subjects: &Subjects, members: &[EncodingId]) -> Option<(String, bool)> {
    let project = subjects.project;
    let first = *members.first()?;
    let start = || {
        let mut grammars = members.iter().filter(|&&id| project.encodings[id].grammar().is_some());
        grammars.find_map(|&id| {
            let subject = subjects.get(id).ok()?;
            subject.rules().map(|rules| rules.rules[rules.start].name.clone())
        })
    };
    let titled = title(project, members, start).map(|name| (name, true));
    Some(titled.unwrap_or_else(|| (stem(project, first), false)))
}
