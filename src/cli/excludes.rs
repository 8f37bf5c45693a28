//! Patterns for the files that a project leaves unchecked, written as in `.gitignore`.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::input;

#[derive(Clone, Default)]
pub struct Excludes(Option<(PathBuf, Gitignore)>);

impl Excludes {
    /// `folder` is the one that the patterns are relative to.
    pub fn new(folder: &Path, patterns: &[String]) -> Result<Self, String> {
        if patterns.is_empty() {
            return Ok(Self::default());
        }
        let mut builder = GitignoreBuilder::new(".");
        for pattern in patterns {
            // Shells complete paths with `./`, which in `.gitignore` would match nothing.
            let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
            builder.add_line(None, anchored.unwrap_or(pattern)).map_err(|e| e.to_string())?;
        }
        let matcher = builder.build().map_err(|error| error.to_string())?;
        Ok(Self(Some((input::absolute(folder), matcher))))
    }

    /// The pattern, or what is wrong with it.
    pub fn pattern(pattern: &str) -> Result<String, String> {
        Self::new(Path::new("."), &[pattern.to_owned()]).map(|_| pattern.to_owned())
    }

    /// Whether the first of `sets` that says anything of `path` itself excludes it.
    pub fn hit(sets: &[&Self], path: &Path, is_folder: bool) -> bool {
        sets.iter().find_map(|set| set.verdict(path, is_folder)) == Some(true)
    }

    /// Whether they exclude the file at `path`, or a folder that the path passes through.
    pub fn cover(sets: &[&Self], path: &Path) -> bool {
        let steps = path.ancestors().enumerate().take_while(|(_, step)| step.file_name().is_some());
        steps.into_iter().any(|(up, step)| Self::hit(sets, step, up > 0))
    }

    /// Whether `path` itself is excluded, or taken back in by a `!`. `None` if no pattern says.
    fn verdict(&self, path: &Path, is_folder: bool) -> Option<bool> {
        let (folder, matcher) = self.0.as_ref()?;
        let path = input::absolute(path);
        // Outside the folder, a pattern with no slash still names a file.
        let outside =
            || Some(Path::new("..").join(path.file_name().filter(|_| !folder.starts_with(&path))?));
        let within = path.strip_prefix(folder).ok().map(Path::to_owned).or_else(outside)?;
        let found = matcher.matched(&within, is_folder);
        (!found.is_none() && !within.as_os_str().is_empty()).then(|| found.is_ignore())
    }
}
