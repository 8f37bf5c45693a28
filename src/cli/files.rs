//! Finds and reads the input files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::arguments::Reading;
use crate::base::{Code, Diagnostic, Limit, Limits, Source};
use crate::documents::Format;
use crate::specs::{Input, Project};

const STANDARD_INPUT: &str = "<stdin>";

/// Reads the named files, and those in the named directories. A failure becomes a diagnostic.
pub fn load(paths: &[PathBuf], reading: &Reading) -> Project {
    let limits = reading.limits();
    let mut inputs = Vec::new();
    let mut failures = Vec::new();
    let mut add = |path: &Path, named: bool| match read(path, &limits) {
        Ok(source) => inputs.push(Input::new(source, reading.from.filter(|_| named), named)),
        Err(failure) => failures.push(failure),
    };
    let mut walk_failures = Vec::new();
    for path in paths {
        if !path.is_dir() {
            add(path, true);
            continue;
        }
        for entry in
            ignore::WalkBuilder::new(path).require_git(false).sort_by_file_name(Ord::cmp).build()
        {
            match entry {
                Ok(entry) if is_candidate(&entry) => add(entry.path(), false),
                Ok(_) => {}
                Err(error) => walk_failures.push(Diagnostic::error(Code::Io, error.to_string())),
            }
        }
    }
    let include = |from: &str, path: &str| {
        let path = Path::new(from).parent().unwrap_or(Path::new("")).join(path);
        read(&path, &limits).map_err(|failure| failure.message)
    };
    let mut project = Project::load(inputs, limits.clone(), &include);
    project.diagnostics.splice(0..0, failures.into_iter().chain(walk_failures));
    project
}

fn is_candidate(entry: &ignore::DirEntry) -> bool {
    Format::of_file(&entry.file_name().to_string_lossy()).is_some() && entry.path().is_file()
}

fn read(path: &Path, limits: &Limits) -> Result<Source, Diagnostic> {
    let (name, bytes) = octets(path, limits)?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    Ok(Source::new(name, text))
}

/// The name of a file in messages, and its content exactly as it was saved.
pub fn octets(path: &Path, limits: &Limits) -> Result<(String, Vec<u8>), Diagnostic> {
    let piped = path == Path::new("-");
    let name = if piped { STANDARD_INPUT.to_owned() } else { name(path) };
    let most = limits.get(Limit::FileSize);
    let mut bytes = Vec::new();
    let read = if piped {
        io::stdin().take(most as u64 + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes))
    };
    read.map_err(|error| Diagnostic::error(Code::Io, format!("cannot read {name}: {error}")))?;
    if bytes.len() > most {
        let mut refusal = limits.refusal(Limit::FileSize);
        refusal.message = format!("{name}: {}", refusal.message);
        return Err(refusal);
    }
    Ok((name, bytes))
}

/// One spelling for a path, so that a file which is reached twice is read once.
fn name(path: &Path) -> String {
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
    plain.to_string_lossy().into_owned()
}
