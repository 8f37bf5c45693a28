//! The workspace as the editor has it: files on disk, under the buffers that are open.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use lsp_types::Url;

use super::links::Links;
use super::positions;
use crate::base::parallel;
use crate::cli::arguments::Reading;
use crate::cli::roots::Roots;
use crate::cli::{code, files, input, lock};
use crate::documents::Format;
use crate::notations::code::Language;
use crate::project::Sift;
use crate::{Diagnostic, Location, Report, Source, Spec, Workspace};

/// Files go by their paths from the working directory, which is the root of the workspace.
pub struct Project {
    pub reading: Reading,
    pub buffers: HashMap<String, Buffer>,
    links: Links,
    /// The source files that `code = true` searches.
    sources: BTreeSet<String>,
    /// For each document, the files in which the last search found its tables.
    tables: HashMap<String, Vec<String>>,
}

pub struct Buffer {
    pub uri: Url,
    pub source: Source,
}

/// Some linked files, and those that they loaded.
#[derive(Default)]
pub struct Snapshot {
    pub texts: BTreeMap<String, Source>,
    /// By the name of the file that loaded them.
    loaded: HashMap<String, Vec<String>>,
}

impl Project {
    pub fn new(reading: Reading) -> Self {
        let (buffers, links, sources, tables) = Default::default();
        Self { reading, buffers, links, sources, tables }
    }

    pub fn name(uri: &Url) -> String {
        let Ok(path) = uri.to_file_path() else { return uri.to_string() };
        input::name(path.strip_prefix(input::absolute(Path::new("."))).unwrap_or(&path))
    }

    pub fn uri(&self, name: &str) -> Option<Url> {
        let open = self.buffers.get(name).map(|buffer| buffer.uri.clone());
        open.or_else(|| Url::from_file_path(input::absolute(Path::new(name))).ok())
    }

    /// The files in some folders that `check` would read.
    pub fn walk(&mut self, folders: &[PathBuf]) -> Vec<String> {
        let mut sources = Vec::new();
        let walk = |it: &PathBuf| files::walk(it, &self.reading, &Roots::new(&[]), &mut sources);
        let found = Vec::from_iter(folders.iter().flat_map(walk).flatten());
        self.sources = sources.iter().map(|path| input::name(path)).collect();
        found.iter().chain(&sources).map(|path| input::name(path)).collect()
    }

    /// The files beside `name` that share its stem. No walk has found those of a file from elsewhere.
    pub fn namesakes(name: &str) -> impl Iterator<Item = String> {
        let path = Path::new(name);
        let entries = input::folder_of(path).read_dir().into_iter().flatten().flatten();
        let alike =
            entries.map(|it| it.path()).filter(move |it| it.file_stem() == path.file_stem());
        alike.filter(|it| it.is_file() && !it.is_symlink()).map(|it| input::name(&it))
    }

    /// Checks `names` and all that is linked to them, before their last change or since. It gives
    /// those files, and the findings of `check` and, in an open file's lone blocks, of `lint`.
    ///
    /// With `search`, tables are sought in all source files, and not only where they were before.
    pub fn check(
        &mut self,
        names: BTreeSet<String>,
        search: bool,
    ) -> (BTreeSet<String>, Snapshot, Vec<Diagnostic>) {
        let mut names = self.links.around(&names);
        loop {
            let (report, snapshot) = self.run(&names, search, |workspace| workspace.check());
            if search {
                self.tables.retain(|document, _| !names.contains(document));
                report.specs().iter().for_each(|spec| self.note_tables(spec));
            }
            for name in &names {
                let loaded = snapshot.loaded.get(name).into_iter().chain(self.tables.get(name));
                let text = snapshot.texts.get(name).map_or("", Source::text);
                self.links.set(name, text, loaded.flatten());
            }
            let linked = self.links.around(&snapshot.texts.keys().chain(&names).cloned().collect());
            if linked.iter().all(|name| names.contains(name) || !self.is_input(name)) {
                let found = [report.diagnostics(), &self.lints(&linked, &report)].concat();
                return (linked, snapshot, found);
            }
            names = linked;
        }
    }

    /// Whether a change to this file may change a finding.
    pub fn knows(&self, name: &str) -> bool {
        self.links.has(name)
    }

    pub fn is_unknown_input(&self, name: &str) -> bool {
        let is_source = self.reading.searches_code() && code::is_searched(Path::new(name));
        !self.links.has_file(name) && (is_source || self.is_input(name))
    }

    /// Asks `question` of the file `name` and those that are linked to it.
    pub fn ask<T>(&self, name: &str, question: impl FnOnce(&Workspace) -> T) -> (T, Snapshot) {
        self.run(&self.links.around(&[name.to_owned()].into()), false, question)
    }

    fn note_tables(&mut self, spec: &Spec) {
        let files = spec.encodings().iter().map(|it| &it.location.source);
        let code = Vec::from_iter(files.clone().filter(|it| self.sources.contains(*it)).cloned());
        for file in files.filter(|_| !code.is_empty()) {
            self.tables.entry(file.clone()).or_default().extend(code.iter().cloned());
        }
    }

    /// `check` only counts the faults of a lone block, but whoever edits it wants to see them.
    fn lints(&self, names: &BTreeSet<String>, report: &Report) -> Vec<Diagnostic> {
        let open = names.iter().filter(|name| self.buffers.contains_key(*name)).cloned().collect();
        let (mut lints, _) =
            self.run(&open, false, |workspace| workspace.lint().diagnostics().to_vec());
        let is_new = |at: &Location| {
            // A finding about a whole block stands on its fence, a line above the block.
            let holds = |it: &Location| {
                it.source == at.source && (it.line - 1..=it.end_line).contains(&at.line)
            };
            open.contains(&at.source)
                && !report.specs().iter().flat_map(Spec::encodings).any(|it| holds(&it.location))
                && report.diagnostics().iter().all(|found| found.location() != Some(at))
        };
        lints.retain(|found| found.location().is_some_and(is_new));
        lints
    }

    /// Whether a file is read for its own sake, and not only where another loads it.
    fn is_input(&self, name: &str) -> bool {
        let is_unsaved = self.buffers.get(name).is_some_and(|it| it.uri.scheme() != "file");
        is_unsaved || Format::of_file(name).is_some() && !self.reading.excludes(Path::new(name))
    }

    fn run<T>(
        &self,
        names: &BTreeSet<String>,
        search: bool,
        work: impl FnOnce(&Workspace) -> T,
    ) -> (T, Snapshot) {
        let (buffers, limits) = (&self.buffers, self.reading.limits());
        let read = |name: &str| match buffers.get(name) {
            Some(buffer) => Ok(buffer.source.clone()),
            None => input::read(Path::new(name), &limits).map_err(|failure| failure.message),
        };
        let searched = if search { &self.sources } else { &(names & &self.sources) };
        let inputs = Vec::from_iter(names.iter().filter(|name| self.is_input(name)));
        // A file that has gone has no findings any more.
        let sources =
            Vec::from_iter(parallel::map(&inputs, |name| read(name)).into_iter().flatten());
        let text = |source: &Source| (source.name().to_owned(), source.clone());
        let texts = sources.iter().map(text).collect();
        let snapshot = RefCell::new(Snapshot { texts, ..Snapshot::default() });
        let load = |from: &str, path: &str| {
            let folder = input::folder_of(Path::new(from));
            let (path, mut snapshot) = (folder.join(path), snapshot.borrow_mut());
            let name = input::name(&path);
            snapshot.loaded.entry(from.to_owned()).or_default().push(name.clone());
            Roots::new(&[]).admit(folder, &path)?;
            let source = read(&name)?;
            snapshot.texts.extend([text(&source)]);
            Ok(source)
        };
        let searcher = |sift: Sift| {
            let hits = parallel::map(searched, |name| {
                let source = read(name).ok()?;
                Some((
                    sift(source.clone(), Language::of_file(name)?, names.contains(name))?,
                    source,
                ))
            });
            let (hits, sources): (Vec<_>, Vec<_>) = hits.into_iter().flatten().unzip();
            snapshot.borrow_mut().texts.extend(sources.iter().map(text));
            hits.into_iter().map(Some).collect()
        };
        let paths = Vec::from_iter(names.iter().map(PathBuf::from));
        let workspace = Workspace { searcher: Some(Box::new(searcher)), ..Workspace::default() };
        let workspace = workspace.with_found(sources).with_loader(load);
        let workspace = workspace.with_options(self.reading.options());
        let answer = work(&lock::with_lock(workspace, &paths, &self.reading));
        (answer, snapshot.into_inner())
    }
}

impl Snapshot {
    pub fn locate(&self, project: &Project, at: &Location) -> Option<lsp_types::Location> {
        let range = positions::range(self.texts.get(&at.source)?, &at.bytes);
        Some(lsp_types::Location::new(project.uri(&at.source)?, range))
    }
}
