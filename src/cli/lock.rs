//! `triglot lock`, and where the lock is.

use std::collections::BTreeSet;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use super::arguments::Reading;
use super::excludes::Excludes;
use super::{files, input, roots, save, terminal};
use crate::api::Workspace;
use crate::base::wording::count;
use crate::base::{Code, Diagnostic, Source, Sources, Status};
use crate::lock::{FILE_NAME, Scope};
use crate::reports::human::inert;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot lock                 accept today's findings, and hold on to what is compared
  triglot lock docs/order.md   the same for one file, leaving the rest of the lock as it is")]
pub struct Arguments {
    /// Documents, encodings or folders
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(Arguments { paths, reading }: &Arguments) -> Status {
    if paths.iter().any(|path| path == Path::new("-")) {
        let error = Diagnostic::error(Code::Usage, "standard input cannot be locked");
        return terminal::complain(&[error], &Sources::default());
    }
    let workspace = with_lock(files::workspace(paths, reading), paths, reading);
    let written = workspace.lock();
    let Some(text) = written.text() else {
        terminal::complain(&written.found, &written.sources);
        return Status::Undecided;
    };
    let saved = match &workspace.lock {
        // Git may have checked it out with CRLF.
        Some(old) if old.text().contains("\r\n") => save::replace(old, &text.replace('\n', "\r\n")),
        Some(old) => save::replace(old, text),
        None => save::create(&place(), text),
    };
    match saved {
        Ok(()) => terminal::emit(&account(workspace.lock.as_ref(), text)),
        Err(error) => return terminal::complain(&[error], &Sources::default()),
    }
    Status::Holds
}

/// Adds the project's lock, if it has one, to a workspace that was read from `paths`.
pub fn with_lock<'a>(
    mut workspace: Workspace<'a>,
    paths: &'a [PathBuf],
    reading: &'a Reading,
) -> Workspace<'a> {
    let place = place();
    if place.symlink_metadata().is_ok() {
        let admitted = roots::may_quote(&place).then_some(()).ok_or_else(|| {
            let message =
                format!("{} leads outside the project, or to an ignored file", input::name(&place));
            Diagnostic::error(Code::Io, message)
        });
        match admitted.and_then(|()| input::read(&place, &reading.limits())) {
            Ok(lock) => workspace.lock = Some(lock),
            Err(failure) => workspace.failures.push(failure),
        }
    }
    let root = real(input::folder_of(&place));
    let named = Vec::from_iter(paths.iter().map(|path| real(path)));
    let path_of = {
        let root = root.clone();
        move |name: &str| relative(&real(Path::new(name)), &root)
    };
    // A file that the settings have come to exclude is lost, but `--exclude` only narrows this run.
    let reaches = move |file: &str| {
        let path = input::absolute(&root.join(file));
        let is_excluded = || {
            let [flags, _] = reading.patterns();
            Excludes::cover(&[flags], Path::new(&relative(&path, &real(Path::new(".")))))
        };
        named.iter().any(|named| path.starts_with(named)) && !is_excluded()
    };
    workspace.scope = Some(Scope { path_of: Box::new(path_of), reaches: Box::new(reaches) });
    workspace
}

/// The lock is in the nearest folder, in or above the working directory, that has one or is the
/// root of a project. Without either it is in the working directory.
fn place() -> PathBuf {
    let is_root = |folder: &Path| {
        [FILE_NAME, roots::SETTINGS, ".git"].iter().any(|it| folder.join(it).exists())
    };
    let up = input::absolute(Path::new(".")).ancestors().position(is_root).unwrap_or(0);
    std::iter::repeat_n("..", up).chain([FILE_NAME]).collect()
}

/// The absolute path with no linked folder in it, so that a file has one however it is reached.
fn real(path: &Path) -> PathBuf {
    let resolved = match path.file_name().filter(|_| !path.is_dir()) {
        Some(name) => input::folder_of(path).canonicalize().map(|folder| folder.join(name)),
        None => path.canonicalize(),
    };
    resolved.unwrap_or_else(|_| input::absolute(path))
}

fn relative(path: &Path, folder: &Path) -> String {
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let path = PathBuf::from_iter(up.chain(path.components().skip(shared)));
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The entries that a renewal changes, and their numbers.
fn account(old: Option<&Source>, new: &str) -> String {
    let [before, after] = [old.map_or("", Source::text), new].map(|text| {
        let lines = text.lines().map(str::trim);
        BTreeSet::from_iter(lines.filter(|line| line.contains('|') && !line.starts_with('#')))
    });
    let removed = Vec::from_iter(before.difference(&after).map(|line| format!("- {line}\n")));
    let added = Vec::from_iter(after.difference(&before).map(|line| format!("+ {line}\n")));
    let changes =
        if old.is_some() { inert(&(removed.concat() + &added.concat())) } else { String::new() };
    let (name, added) = (input::name(&place()), count(added.len(), "line"));
    format!("{changes}{name}: {added} added, {} removed\n", removed.len())
}
