//! Keeps what a document pulls in within its project.
//!
//! Messages quote the files that they are about, and CI prints messages for anyone who opens a
//! pull request. So a document may name no file that its author could not have committed.

use std::path::{Path, PathBuf};

use super::{config, input};

/// The folders that stand in for a project root where nothing marks one: the working directory,
/// then those that the user named, or named a file in.
pub struct Roots<'a>(&'a [PathBuf]);

impl<'a> Roots<'a> {
    pub fn new(named: &'a [PathBuf]) -> Self {
        Self(named)
    }

    /// Says why a document in `folder` may not read `path`, unless it may.
    pub fn admit(&self, folder: &Path, path: &Path) -> Result<(), String> {
        let name = input::name(path);
        let unreadable = |error| format!("cannot read {name}: {error}");
        let root = self.of(&folder.canonicalize().map_err(unreadable)?);
        let real = path.canonicalize();
        // A missing file is judged by the nearest folder above it, so that the answer does not tell
        // which files there are outside.
        let known = path.ancestors().find_map(|step| step.canonicalize().ok()).unwrap_or_default();
        let within = known.strip_prefix(&root).ok();
        if within.is_none_or(|within| within.iter().any(|step| step.eq_ignore_ascii_case(".git"))) {
            return Err(format!("{name} leads outside the project"));
        }
        if real.map_err(unreadable)?.is_file() {
            Ok(())
        } else {
            Err(format!("{name} is not a file"))
        }
    }

    /// The root of the project that holds `folder`. Neither has a link in it.
    fn of(&self, folder: &Path) -> PathBuf {
        let is_root =
            |root: &&Path| root.join(config::FILE_NAME).is_file() || root.join(".git").exists();
        let named =
            self.0.iter().map(|path| if path.is_dir() { path } else { input::folder_of(path) });
        let mut others = [Path::new(".")].into_iter().chain(named).flat_map(Path::canonicalize);
        let marked = folder.ancestors().find(is_root).map(Path::to_owned);
        marked
            .or_else(|| others.find(|root| folder.starts_with(root)))
            .unwrap_or_else(|| folder.to_owned())
    }
}
