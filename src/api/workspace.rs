//! What every operation starts from.

use std::fmt;

use super::options::Options;
use crate::base::{Code, Diagnostic, Source, parallel};
use crate::lock::Scope;
use crate::project::{Hit, Input, Project, Sift};

type Loader<'a> = Box<dyn Fn(&str, &str) -> Result<Source, String> + 'a>;

type Searcher<'a> = Box<dyn Fn(Sift) -> Vec<Option<Hit>> + 'a>;

/// Sources, options and a way to load included files.
///
/// It keeps no results: each operation reads the sources afresh, and none changes them.
#[derive(Default)]
pub struct Workspace<'a> {
    pub(crate) inputs: Vec<Input>,
    /// Files that only lend their rules.
    pub(crate) with: Vec<Input>,
    pub(crate) options: Options,
    /// Why some files are not among the inputs.
    pub(crate) failures: Vec<Diagnostic>,
    /// The file or folder that was named. In a diff, files pair by their paths below it.
    pub(crate) root: Option<String>,
    /// Where the sources come from, if they are not on disk under their names.
    pub(crate) revision: Option<String>,
    pub(crate) loader: Option<Loader<'a>>,
    /// Source files that are too many to be among the inputs, for the option `code`.
    pub(crate) searcher: Option<Searcher<'a>>,
    pub(crate) lock: Option<Source>,
    /// How the sources lie in the lock's project, if their names alone do not say.
    pub(crate) scope: Option<Scope<'a>>,
}

impl<'a> Workspace<'a> {
    /// Takes `sources` as files that are named together on the command line: those that are one
    /// encoding each form one spec, and each must hold something.
    pub fn new(sources: impl IntoIterator<Item = Source>) -> Self {
        let inputs = sources.into_iter().map(|source| Input::new(source, None, true));
        Self { inputs: inputs.collect(), ..Self::default() }
    }

    /// Adds `sources` as files that were found in a folder, which may be about anything.
    #[must_use]
    pub fn with_found(mut self, sources: impl IntoIterator<Item = Source>) -> Self {
        self.inputs.extend(sources.into_iter().map(|source| Input::new(source, None, false)));
        self
    }

    /// Replaces the default options.
    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Lets `include` reach beyond the sources.
    ///
    /// `loader` is given the name of the including source and the path as it is written there. It
    /// gives the file, always under the same name, or the reason why not. Messages quote what they
    /// read, so it should refuse a path that leads out of the project.
    #[must_use]
    pub fn with_loader(self, loader: impl Fn(&str, &str) -> Result<Source, String> + 'a) -> Self {
        Self { loader: Some(Box::new(loader)), ..self }
    }

    pub(crate) fn load(&self) -> Project {
        self.load_as(Source::clone)
    }

    /// The project as it would be if each source were `changed`.
    pub(super) fn load_as(&self, changed: impl Fn(&Source) -> Source) -> Project {
        let among_sources = |from: &str, path: &str| Input::among(&self.inputs, from, path);
        let loader = self.loader.as_deref().unwrap_or(&among_sources);
        let loader = &|from: &str, path: &str| loader(from, path).map(|source| changed(&source));
        let inputs =
            self.inputs.iter().map(|it| Input { source: changed(&it.source), ..it.clone() });
        let load = |inputs| Project::load(inputs, self.options.limits.clone(), loader);
        let is_searched =
            |it: &Input| self.options.code && it.language().is_some() && it.symbol.is_none();
        let (searched, others): (Vec<_>, _) = inputs.clone().partition(is_searched);
        let mut project = load(others);
        if self.options.code {
            let search = |sift: Sift| {
                let mut hits =
                    parallel::map(&searched, |it| sift(it.source.clone(), it.language()?, true));
                hits.extend(self.searcher.iter().flat_map(|searcher| searcher(sift)));
                hits
            };
            project.search(&search, loader);
            // With no drawing to search for, a file that was named is meant for its table.
            if project.encodings.is_empty() && searched.iter().any(|input| input.named) {
                project = load(inputs.collect());
            }
        }
        project.lend_to_all(&self.with, loader);
        project.diagnostics.splice(0..0, self.failures.iter().cloned());
        // In a spec an unreachable arrow stands in the way of the verdict, so a setting that allows
        // it must reach the comparison, as if each block had the directive.
        if self.options.judging.levels.allows(Code::Unreachable) {
            let blocks = project.encodings.iter_mut().map(|encoding| &mut encoding.block);
            blocks.for_each(|block| block.directives.allow.push(Code::Unreachable));
        }
        project
    }
}

impl fmt::Debug for Workspace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sources = Vec::from_iter(self.inputs.iter().map(|input| input.source.name()));
        f.debug_struct("Workspace").field("sources", &sources).finish_non_exhaustive()
    }
}
