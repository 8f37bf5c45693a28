//! What an editor asks about a place in a source.

use super::workspace::Workspace;
use crate::navigate;
use crate::reports::{Diagnostic, Edit, Location};

impl Workspace<'_> {
    /// Where the other encodings of a spec have the state, arrow or event that stands `offset` bytes
    /// into the source with this name.
    pub fn counterparts(&self, source: &str, offset: usize) -> Vec<Location> {
        let project = self.load();
        let found = navigate::counterparts(&project, source, offset);
        found.into_iter().map(|span| Location::new(&project.sources, span)).collect()
    }

    /// The edits, in source order, that give the state at that place a new `name` in every encoding
    /// of its spec but code.
    ///
    /// # Errors
    ///
    /// If no state stands there, the name is taken, or some encoding cannot be given it.
    pub fn rename(&self, source: &str, offset: usize, name: &str) -> Result<Vec<Edit>, Diagnostic> {
        let project = self.load();
        let edits = navigate::rename(&project, source, offset, name);
        let edits = edits.map_err(|error| Diagnostic::new(&error, &project.sources))?;
        let edit = |(span, text)| Edit {
            title: format!("Rename to {name}"),
            location: Location::new(&project.sources, span),
            text,
        };
        Ok(edits.into_iter().map(edit).collect())
    }
}
