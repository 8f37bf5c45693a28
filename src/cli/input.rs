//! Reads one file, and spells its path.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Component, Path, PathBuf};

use super::progress;
use crate::base::{Code, Diagnostic, Limit, Limits, Source};
use crate::notations::code::split_link;
use crate::reports::human::inert;

const STANDARD_INPUT: &str = "<stdin>";

/// `-` is standard input.
pub fn read(path: &Path, limits: &Limits) -> Result<Source, Diagnostic> {
    let (name, bytes) = octets(path, limits)?;
    Ok(Source::decode(name, bytes))
}

/// The name of a file in messages, and its content exactly as it was saved.
pub fn octets(path: &Path, limits: &Limits) -> Result<(String, Vec<u8>), Diagnostic> {
    let piped = path == Path::new("-");
    let name = name(path);
    progress::say(|| format!("reading {}", inert(&name)));
    if piped && io::stdin().is_terminal() {
        progress::stop();
    }
    let most = limits.get(Limit::FileSize);
    let mut bytes = Vec::new();
    let read = if piped {
        io::stdin().take(most as u64 + 1).read_to_end(&mut bytes)
    } else {
        read_at_most(path, most + 1, &mut bytes)
    };
    read.map_err(|error| {
        Diagnostic::error(Code::Io, format!("cannot read {name}: {error}")).about(&name)
    })?;
    if bytes.len() > most {
        let mut refusal = limits.refusal(Limit::FileSize);
        refusal.message = format!("{name}: {}", refusal.message);
        return Err(refusal.about(&name));
    }
    Ok((name, bytes))
}

pub fn read_at_most(path: &Path, most: usize, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let file = File::open(path)?;
    bytes.try_reserve(most.min(file.metadata()?.len() as usize))?;
    file.take(most as u64).read_to_end(bytes)
}

/// The file of `FILE#SYMBOL`, and the symbol. Any other path is all file.
pub fn split(path: &Path) -> (&Path, Option<&str>) {
    let link = path.to_str().map(split_link);
    link.map_or((path, None), |(file, symbol)| (Path::new(file), symbol))
}

/// The folder that holds the file at `path`. It is never the empty path, which does not open.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path from the root of the file system, with its links left as they are.
pub fn absolute(path: &Path) -> PathBuf {
    plain(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// A Windows path without the `\\?\` that `canonicalize` and some tools put before it. With that
/// prefix it would begin with no path that git or the user spells.
pub fn ordinary(path: &Path) -> PathBuf {
    let rest = path.to_str().and_then(|path| path.strip_prefix(r"\\?\"));
    rest.map_or(path.to_owned(), |rest| match rest.strip_prefix(r"UNC\") {
        Some(share) => format!(r"\\{share}").into(),
        None => rest.into(),
    })
}

/// One spelling for a path, so that a file which is reached twice is read once.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") {
        return STANDARD_INPUT.to_owned();
    }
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
