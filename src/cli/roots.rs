//! Keeps what a document pulls in within its project.
//!
//! Messages quote the files that they are about, and CI prints messages for anyone who opens a
//! pull request. So a document may name no file that its author could not have committed.

use std::path::{Path, PathBuf};

use super::{git, input};

/// The file that holds a project's settings, and marks its root.
pub const SETTINGS: &str = "triglot.toml";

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
        if !is_within(&known, &root) {
            return Err(format!("{name} leads outside the project"));
        }
        let real = real.map_err(unreadable)?;
        if !real.is_file() {
            return Err(format!("{name} is not a file"));
        }
        if self.is_ignored(&real, &root) {
            return Err(format!("{name} is ignored by git, so it is read only if you name it"));
        }
        Ok(())
    }

    /// A file that git ignores may hold secrets. The user can vouch for it by naming it, or by
    /// naming something in the ignored folder that holds it.
    fn is_ignored(&self, file: &Path, root: &Path) -> bool {
        let repository = repository(root);
        let top = repository.unwrap_or(root);
        let mut rules = ignore::WalkBuilder::new(top);
        rules.hidden(false).ignore(false).require_git(repository.is_some()).current_dir(top);
        let mut matcher = rules.build_matchers().remove(0);
        let mut matches = |path: &Path| {
            path.strip_prefix(top)
                .is_ok_and(|within| matcher.matched(within, path.is_dir()).is_ignore())
        };
        if !matches(file) {
            return false;
        }
        let named = self.0.iter().map(PathBuf::as_path).chain(self.folders());
        let is_vouched_for = named
            .flat_map(Path::canonicalize)
            .any(|named| file.starts_with(&named) && matches(&named));
        !is_vouched_for && !file.strip_prefix(top).is_ok_and(|within| git::is_tracked(top, within))
    }

    fn folders(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|path| if path.is_dir() { path } else { input::folder_of(path) })
    }

    /// The root of the project that holds `folder`. Neither has a link in it.
    fn of(&self, folder: &Path) -> PathBuf {
        let is_root = |root: &&Path| root.join(SETTINGS).is_file() || root.join(".git").exists();

        let mut others =
            [Path::new(".")].into_iter().chain(self.folders()).flat_map(Path::canonicalize);
        let marked = folder.ancestors().find(is_root).map(Path::to_owned);
        marked
            .or_else(|| others.find(|root| folder.starts_with(root)))
            .unwrap_or_else(|| folder.to_owned())
    }
}

/// Whether a message may quote the project's own file at `path`, such as its settings. Anyone can
/// commit a link under that name, so a link must lead to a file that they could have committed too.
pub fn may_quote(path: &Path) -> bool {
    if !path.is_symlink() {
        return true;
    }
    let [Ok(folder), Ok(real)] = [input::folder_of(path), path].map(Path::canonicalize) else {
        return false;
    };
    let root = repository(&folder).unwrap_or(&folder);
    is_within(&real, root) && !Roots::new(&[]).is_ignored(&real, root)
}

/// The top of the git repository that holds `folder`, which is absolute.
pub fn repository(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

fn is_within(path: &Path, root: &Path) -> bool {
    let within = path.strip_prefix(root);
    within.is_ok_and(|within| !within.iter().any(|step| step.eq_ignore_ascii_case(".git")))
}
