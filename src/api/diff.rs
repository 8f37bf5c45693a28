//! `diff`.

use super::report::{Found, Report};
use super::workspace::Workspace;
use crate::base::{Code, Diagnostic};
use crate::diff::{NEW, OLD, Options, Snapshot, diff, is_grammar};
use crate::models::Word;
use crate::project::Project;
use crate::reports;

impl Workspace<'_> {
    /// Finds what has changed in meaning since `old`, in everything or in one `rule`.
    ///
    /// Sources pair by name, unless each version is one source.
    ///
    /// # Errors
    ///
    /// If neither version defines `rule`.
    pub fn diff(&self, old: &Workspace, rule: Option<&str>) -> Result<Report, reports::Diagnostic> {
        let mut projects = [old.load(), self.load()];
        if let Some(rule) = rule {
            start_at(rule, &mut projects).map_err(reports::Diagnostic::unplaced)?;
        }
        let names = match (&old.inputs[..], &self.inputs[..]) {
            ([old], [new]) => [old.source.name(), new.source.name()],
            _ => ["", ""],
        };
        let roots = [old.root.as_deref(), self.root.as_deref()];
        let snapshots = [OLD, NEW].map(|side| Snapshot {
            project: &projects[side],
            root: roots[side].unwrap_or(names[side]),
        });
        let diff = diff(snapshots, &Options { rule, revision: old.revision.as_deref() });
        let [_, new] = projects;
        Ok(Report::new(new, diff.status(), Found::Diff(diff)))
    }
}

/// Makes `rule` the start of each grammar that defines it, so that a drawing is compared with it.
fn start_at(rule: &str, projects: &mut [Project; 2]) -> Result<(), Diagnostic> {
    let (mut defined, mut readable) = (false, true);
    for project in projects.iter_mut() {
        readable &= project.diagnostics.iter().all(|found| !found.code.prevents_verdict());
        for encoding in &mut project.encodings {
            readable &= encoding.model().is_some() || !is_grammar(encoding);
            let mut definitions =
                encoding.grammar().into_iter().flat_map(|grammar| &grammar.definitions);
            let Some(found) = definitions.find(|found| found.name.eq_ignore_ascii_case(rule))
            else {
                continue;
            };
            encoding.block.directives.start =
                vec![Word { text: found.name.clone(), span: found.name_span }];
            defined = true;
        }
    }
    if defined || !readable {
        return Ok(());
    }
    projects[NEW].known_rule(rule)?;
    Err(Diagnostic::error(Code::Usage, format!("neither version defines the core rule `{rule}`")))
}
