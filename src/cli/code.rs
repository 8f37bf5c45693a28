//! The source files that `--code` searches.

use std::path::{Path, PathBuf};

use super::input;
use crate::base::{Limit, Limits, Source, parallel};
use crate::notations::code::Language;
use crate::project::{Hit, Sift};

/// Folders of tests, of other people's code and of what a build makes.
const OTHER_FOLDERS: [&str; 14] = [
    "test",
    "tests",
    "__tests__",
    "__mocks__",
    "testdata",
    "fixtures",
    "seed",
    "seeds",
    "vendor",
    "node_modules",
    "third_party",
    "site-packages",
    "dist",
    "coverage",
];
/// How the names of such files end, without their extensions.
const OTHER_ENDINGS: [&str; 10] =
    ["_test", "_tests", "_spec", ".test", ".spec", "Test", "Tests", ".min", ".d", "-lock"];

/// Whether a file, by its path below the folder that is searched, is the project's own code. A
/// test often has a copy of a table, or one that is wrong on purpose.
pub fn is_searched(path: &Path) -> bool {
    let Some(stem) = path.file_stem().and_then(|stem| stem.to_str()) else { return false };
    let is_other =
        |folder: &std::ffi::OsStr| OTHER_FOLDERS.iter().any(|it| folder.eq_ignore_ascii_case(it));
    Language::of_file(&path.to_string_lossy()).is_some()
        && !stem.starts_with("test_")
        && !matches!(stem, "test" | "tests")
        && !OTHER_ENDINGS.iter().any(|ending| stem.ends_with(ending))
        && !path.parent().into_iter().flatten().any(is_other)
}

/// Reads the files on all cores, and drops each as soon as it is sifted. The flag beside a path
/// says that it lies among those that were given.
pub fn search(files: &[(PathBuf, bool)], limits: &Limits, sift: Sift) -> Vec<Option<Hit>> {
    parallel::map(files, |(path, is_given)| {
        let mut bytes = Vec::new();
        // Enough to tell that a file is past the limit, and to search its beginning.
        input::read_at_most(path, limits.get(Limit::CodeSize).saturating_add(1), &mut bytes)
            .ok()?;
        let name = input::name(path);
        let language = Language::of_file(&name)?;
        sift(Source::decode(name, bytes), language, *is_given)
    })
}
