//! Which files may share a spec, so that an edit checks those and not the whole workspace.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::models::{directive, key};

/// Files that have one in common are checked together.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Link {
    /// A path without its extension, which `door.abnf` and `door.mmd` share. A file that includes
    /// another has that one's too.
    Stem(String),
    /// The key of the name in a `spec` directive.
    Spec(String),
}

#[derive(Default)]
pub struct Links {
    of_file: HashMap<String, Vec<Link>>,
    files: HashMap<Link, BTreeSet<String>>,
}

impl Links {
    /// Sets the links of the file `name`, given its text and the files that it was seen to load.
    pub fn set<'a>(&mut self, name: &'a str, text: &str, loaded: impl Iterator<Item = &'a String>) {
        let said = text.split(directive::PREFIX).skip(1).filter_map(|rest| rest.lines().next());
        let specs = said.filter_map(|said| said.trim_start().strip_prefix("spec"));
        // The end of a comment, and quotes, are no part of the name.
        let specs = specs.map(|name| name.trim_matches(|c: char| !c.is_alphanumeric()));
        let stems = [name].into_iter().chain(loaded.map(String::as_str)).map(stem);
        let links = Vec::from_iter(stems.chain(specs.map(|name| Link::Spec(key(name)))));
        for link in self.of_file.insert(name.to_owned(), links.clone()).unwrap_or_default() {
            self.files.entry(link).or_default().remove(name);
        }
        for link in links {
            self.files.entry(link).or_default().insert(name.to_owned());
        }
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.of_file.contains_key(name)
    }

    /// Whether `name` has its links set, or some file loads it.
    pub fn has(&self, name: &str) -> bool {
        self.files.get(&stem(name)).is_some_and(|files| !files.is_empty())
    }

    /// `names`, and all the files that are linked to them, however indirectly.
    pub fn around(&self, names: &BTreeSet<String>) -> BTreeSet<String> {
        let mut found = names.clone();
        let mut pending = Vec::from_iter(names.iter().cloned());
        let mut followed = std::collections::HashSet::new();
        while let Some(name) = pending.pop() {
            let own = self.of_file.get(&name).into_iter().flatten().cloned();
            let links = own.chain([stem(&name)]).filter(|link| followed.insert(link.clone()));
            let linked = links.filter_map(|link| self.files.get(&link)).flatten();
            pending.extend(linked.filter(|&it| found.insert(it.clone())).cloned());
        }
        found
    }
}

fn stem(name: &str) -> Link {
    Link::Stem(Path::new(name).with_extension("").to_string_lossy().into_owned())
}
