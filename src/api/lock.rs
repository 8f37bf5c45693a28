//! `lock`, and how a lock bears on `check`.

use super::convert::Written;
use super::workspace::Workspace;
use crate::base::{Diagnostic, Source};
use crate::comparison::{self, Check};
use crate::lock::{self, Lock, Scope};
use crate::project::Project;

impl Workspace<'_> {
    /// Holds [`Self::check`] to a lock, whose paths are from the folder in its name. Its entries for
    /// files that are not among the sources are left alone.
    #[must_use]
    pub fn with_lock(self, lock: Source) -> Self {
        Self { lock: Some(lock), ..self }
    }

    /// Writes the lock that holds all that a check now compares and finds.
    pub fn lock(&self) -> Written {
        let mut project = self.load();
        let check = comparison::check(&project, &self.options.judging);
        let new = self.read_lock(&mut project).map_err(|error| vec![error]).and_then(|old| {
            self.in_scope(|scope| lock::renewed(&old.unwrap_or_default(), &project, &check, scope))
        });
        let text = new.as_ref().ok().map(Lock::to_string);
        Written { text, found: new.err().unwrap_or_default(), sources: project.sources }
    }

    pub(super) fn apply_lock(&self, project: &mut Project, check: &mut Check) {
        let verbose = self.options.judging.verbose;
        match self.read_lock(project) {
            Ok(Some(old)) => {
                self.in_scope(|scope| lock::apply(&old, project, check, scope, verbose))
            }
            Ok(None) => {}
            Err(error) => check.loose.insert(0, error),
        }
    }

    pub(super) fn read_lock(&self, project: &mut Project) -> Result<Option<Lock>, Diagnostic> {
        let read = |lock: &Source| Lock::read(project.sources.add(lock.clone()), lock);
        self.lock.as_ref().map(read).transpose()
    }

    pub(super) fn in_scope<T>(&self, work: impl FnOnce(&Scope) -> T) -> T {
        let of_sources = Scope::of_sources(self.lock.as_ref().map_or("", Source::name));
        work(self.scope.as_ref().unwrap_or(&of_sources))
    }
}
