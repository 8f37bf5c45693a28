//! Finds and reads the input files.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;

use super::arguments::Reading;
use super::excludes::Excludes;
use super::progress;
use super::roots::Roots;
use crate::base::wording::count;
use crate::base::{Code, Diagnostic, Limit, Limits, Source};
use crate::documents::Format;
use crate::lints::Levels;
use crate::project::{Input, Project};
use crate::reports::human::inert;

const STANDARD_INPUT: &str = "<stdin>";

/// Reads the named files, and those in the named directories. A failure becomes a diagnostic.
pub fn load(paths: &[PathBuf], reading: &Reading) -> Project {
    load_at_levels(paths, reading, &reading.config().levels)
}

/// As [`load`], for a command whose flags may change the levels in the settings.
pub fn load_at_levels(paths: &[PathBuf], reading: &Reading, levels: &Levels) -> Project {
    let limits = reading.limits();
    let roots = Roots::new(paths);
    let mut inputs = Vec::new();
    let mut failures = Vec::new();
    let [flags, _] = reading.patterns();
    for path in paths {
        let named = !path.is_dir();
        let found = match named {
            // Naming a file wins over the settings, but not over `--exclude`: a shell may name it.
            true if Excludes::cover(&[flags], path) => Vec::new(),
            true => vec![Ok(path.clone())],
            false => walk(path, reading, &roots),
        };
        let from = reading.from.filter(|_| named);
        let input = |path: Result<PathBuf, _>| Ok(Input::new(read(&path?, &limits)?, from, named));
        for input in Vec::from_par_iter(found.into_par_iter().map(input)) {
            match input {
                Ok(input) => inputs.push(input),
                Err(failure) => failures.push(failure),
            }
        }
    }
    let include = |from: &str, path: &str| {
        let folder = folder_of(Path::new(from));
        let path = folder.join(path);
        roots.admit(folder, &path)?;
        read(&path, &limits).map_err(|failure| failure.message)
    };
    progress::say(|| format!("reading the blocks of {}", count(inputs.len(), "file")));
    let mut project = Project::load(inputs, limits.clone(), &include);
    project.diagnostics.splice(0..0, failures);
    allow_unreachable(&mut project, levels);
    progress::say(String::new);
    project
}

/// In a spec an unreachable arrow stands in the way of the verdict, so a setting that allows it
/// must reach the comparison, as if each block had the directive.
fn allow_unreachable(project: &mut Project, levels: &Levels) {
    if levels.allows(Code::Unreachable) {
        let blocks = project.encodings.iter_mut().map(|encoding| &mut encoding.block);
        blocks.for_each(|block| block.directives.allow.push(Code::Unreachable));
    }
}

/// The files in `folder` that may hold an encoding and are not hidden, ignored or excluded.
fn walk(folder: &Path, reading: &Reading, roots: &Roots) -> Vec<Result<PathBuf, Diagnostic>> {
    let [flags, settings] = reading.patterns().map(Excludes::clone);
    let wanted = move |entry: &ignore::DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        !Excludes::hit(&[&flags, &settings], entry.path(), is_folder)
    };
    let mut walker = ignore::WalkBuilder::new(folder);
    // Only the entries of one folder are compared, so their paths need not be taken apart.
    let by_name = |a: &Path, b: &Path| a.as_os_str().cmp(b.as_os_str());
    walker.require_git(false).sort_by_file_path(by_name).filter_entry(wanted);
    let found = walker.build().filter_map(|entry| match entry {
        Err(error) => Some(Err(Diagnostic::error(Code::Io, error.to_string()))),
        Ok(entry) if !is_candidate(&entry) => None,
        Ok(entry) if !entry.path_is_symlink() => Some(Ok(entry.into_path())),
        // Messages quote what they read, so a link must not do what an `include` may not.
        Ok(entry) => Some(match roots.admit(folder_of(entry.path()), entry.path()) {
            Ok(()) => Ok(entry.into_path()),
            Err(reason) => Err(Diagnostic::warning(Code::Io, reason)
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

/// `-` is standard input.
pub fn read(path: &Path, limits: &Limits) -> Result<Source, Diagnostic> {
    let (name, bytes) = octets(path, limits)?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    Ok(Source::copied(name, &text))
}

/// The name of a file in messages, and its content exactly as it was saved.
pub fn octets(path: &Path, limits: &Limits) -> Result<(String, Vec<u8>), Diagnostic> {
    let piped = path == Path::new("-");
    let name = if piped { STANDARD_INPUT.to_owned() } else { name(path) };
    progress::say(|| format!("reading {}", inert(&name)));
    if piped && io::stdin().is_terminal() {
        progress::stop();
    }
    let most = limits.get(Limit::FileSize);
    let mut bytes = Vec::new();
    let read = if piped {
        io::stdin().take(most as u64 + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| {
            bytes.try_reserve(most.min(file.metadata()?.len() as usize))?;
            file.take(most as u64 + 1).read_to_end(&mut bytes)
        })
    };
    read.map_err(|error| Diagnostic::error(Code::Io, format!("cannot read {name}: {error}")))?;
    if bytes.len() > most {
        let mut refusal = limits.refusal(Limit::FileSize);
        refusal.message = format!("{name}: {}", refusal.message);
        return Err(refusal);
    }
    Ok((name, bytes))
}

/// The folder that holds the file at `path`. It is never the empty path, which does not open.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path from the root of the file system, with its links left as they are.
pub fn absolute(path: &Path) -> PathBuf {
    plain(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// One spelling for a path, so that a file which is reached twice is read once.
pub fn name(path: &Path) -> String {
    plain(path).to_string_lossy().into_owned()
}

fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() && !plain.is_symlink() => {
                plain.pop();
            }
            other => plain.push(other),
        }
    }
    plain
}
