//! Finds the input files.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::arguments::Reading;
use super::excludes::Excludes;
use super::input::{absolute, folder_of, read, split};
use super::roots::{self, Roots};
use super::{code, progress};
use crate::api::Workspace;
use crate::base::wording::count;
use crate::base::{Code, Diagnostic, parallel};
use crate::documents::Format;
use crate::project::{Input, Sift};

/// Reads the named files, and those in the named directories. A failure becomes a diagnostic.
pub fn workspace<'a>(paths: &'a [PathBuf], reading: &Reading) -> Workspace<'a> {
    let limits = reading.limits();
    let roots = Roots::new(paths);
    let mut inputs = Vec::new();
    let mut failures = Vec::new();
    let mut sources = Vec::new();
    let [flags, _] = reading.patterns();
    for path in paths {
        let named = !path.is_dir();
        let found = match named {
            // Naming a file wins over the settings, but not over `--exclude`: a shell may name it.
            true if Excludes::cover(&[flags], path) => Vec::new(),
            true => vec![Ok(path.clone())],
            false => walk(path, reading, &roots, &mut sources),
        };
        let from = reading.from.filter(|_| named);
        let input = |path: Result<PathBuf, _>| {
            let path = path?;
            let (file, symbol) = if named { split(&path) } else { (&*path, None) };
            Ok(Input {
                symbol: symbol.map(str::to_owned),
                ..Input::new(read(file, &limits)?, from, named)
            })
        };
        for input in parallel::map(found, input) {
            match input {
                Ok(input) => inputs.push(input),
                Err(failure) => failures.push(failure),
            }
        }
    }
    // The setting holds a project's drawings to all of its code, whichever of them are checked.
    let root = reading.config().code.as_ref();
    let mut sources = Vec::from_iter(sources.into_iter().map(|path| (path, true)));
    if let Some(root) = root.filter(|root| !paths.iter().any(|it| absolute(it) == absolute(root))) {
        let given: FxHashSet<_> =
            sources.iter().map(|it| &it.0).chain(paths).map(|it| absolute(it)).collect();
        let mut all = Vec::new();
        walk(root, reading, &roots, &mut all);
        sources.extend(
            all.into_iter().filter(|it| !given.contains(&absolute(it))).map(|it| (it, false)),
        );
    }
    let searcher = {
        let limits = limits.clone();
        move |sift: Sift| code::search(&sources, &limits, sift)
    };
    let lent = reading.with.iter().map(|path| read(path, &limits).map_err(|it| failures.push(it)));
    let with = lent.flatten().map(|source| Input::new(source, None, true)).collect();
    let include = move |from: &str, path: &str| {
        let folder = folder_of(Path::new(from));
        let path = folder.join(path);
        roots.admit(folder, &path)?;
        read(&path, &limits).map_err(|failure| failure.message)
    };
    progress::say(|| format!("reading the blocks of {}", count(inputs.len(), "file")));
    Workspace {
        inputs,
        with,
        failures,
        options: reading.options(),
        searcher: Some(Box::new(searcher)),
        ..Workspace::default()
    }
    .with_loader(include)
}

/// The files in `folder` that may hold an encoding and are not hidden, ignored or excluded. Those
/// that `--code` searches go to `sources`.
pub fn walk(
    folder: &Path,
    reading: &Reading,
    roots: &Roots,
    sources: &mut Vec<PathBuf>,
) -> Vec<Result<PathBuf, Diagnostic>> {
    let [flags, settings] = reading.patterns().map(Excludes::clone);
    let wanted = move |entry: &ignore::DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        !Excludes::hit(&[&flags, &settings], entry.path(), is_folder)
    };
    let mut walker = ignore::WalkBuilder::new(folder);
    // Only the entries of one folder are compared, so their paths need not be taken apart.
    let by_name = |a: &Path, b: &Path| a.as_os_str().cmp(b.as_os_str());
    // Git reads no ignore file above a repository. Outside one, those that are there still count.
    let in_repository = roots::repository(&super::input::absolute(folder)).is_some();
    walker.require_git(in_repository).sort_by_file_path(by_name).filter_entry(wanted);
    let found = walker.build().filter_map(|entry| match entry {
        Err(error) => Some(Err(Diagnostic::error(Code::Io, error.to_string()))),
        Ok(entry) if !is_candidate(&entry) => {
            let is_file =
                reading.searches_code() && entry.file_type().is_some_and(|it| it.is_file());
            let is_source =
                is_file && entry.path().strip_prefix(folder).is_ok_and(code::is_searched);
            sources.extend(is_source.then(|| entry.into_path()));
            None
        }
        Ok(entry) if !entry.path_is_symlink() => Some(Ok(entry.into_path())),
        // Messages quote what they read, so a link must not do what an `include` may not.
        Ok(entry) => Some(match roots.admit(folder_of(entry.path()), entry.path()) {
            Ok(()) => Ok(entry.into_path()),
            Err(reason) => Err(Diagnostic::warning(Code::Io, reason)
                .about(&super::input::name(entry.path()))
                .help("to check it, name it on the command line")),
        }),
    });
    found.collect()
}

fn is_candidate(entry: &ignore::DirEntry) -> bool {
    // The walk knows the type of all but what a link leads to, which saves asking for each file.
    let is_file = || entry.file_type().is_some_and(|kind| kind.is_file()) || entry.path().is_file();
    Format::of_file(&entry.file_name().to_string_lossy()).is_some() && is_file()
}
