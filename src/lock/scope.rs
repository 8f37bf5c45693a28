//! The part of a locked project that one run has looked at.

use std::path::{MAIN_SEPARATOR, Path};

pub struct Scope<'a> {
    /// From a source's name to its path from the lock's folder, with `/` between the parts.
    pub path_of: Box<dyn Fn(&str) -> String + 'a>,
    /// Whether the run would have read the file at such a path, were it still there.
    pub reaches: Box<dyn Fn(&str) -> bool + 'a>,
}

impl<'a> Scope<'a> {
    /// Reaches only the sources that were read. They are named from the same folder as `lock`.
    pub fn of_sources(lock: &'a str) -> Self {
        let folder = Path::new(lock).parent().unwrap_or(Path::new(""));
        let path_of = move |name: &str| {
            let path = Path::new(name).strip_prefix(folder).unwrap_or(Path::new(name));
            path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
        };
        Self { path_of: Box::new(path_of), reaches: Box::new(|_| false) }
    }
}
