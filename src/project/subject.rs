//! An encoding made ready for comparison.

use std::borrow::Cow;
use std::path::Path;

use super::load::File;
use super::{EncodingId, Project};
use crate::base::{Code, Diagnostic};
use crate::documents::Word;
use crate::meaning::{Figure, Keys, Lender, Neighbours, RuleIndex, Rules};
use crate::models::{Grammar, Model};

#[derive(Debug)]
pub enum Subject<'a> {
    Grammar(Box<Rules>),
    Drawing(Figure<'a>),
}

impl<'a> Subject<'a> {
    pub fn rules(&self) -> Option<&Rules> {
        match self {
            Self::Grammar(rules) => Some(rules),
            Self::Drawing(_) => None,
        }
    }

    pub fn figure(&self) -> Option<&Figure<'a>> {
        match self {
            Self::Drawing(figure) => Some(figure),
            Self::Grammar(_) => None,
        }
    }

    /// The key of every name and label.
    pub fn keys(&self) -> Keys {
        match self {
            Self::Grammar(rules) => rules.keys(),
            Self::Drawing(figure) => figure.keys(),
        }
    }
}

/// Makes the subjects of a project, in which a grammar sees the other grammars of its document.
pub struct Subjects<'a> {
    pub project: &'a Project,
    /// One for each file.
    indexes: Vec<RuleIndex<'a>>,
    lenders: Vec<Lender<'a>>,
}

impl<'a> Subjects<'a> {
    pub fn new(project: &'a Project) -> Self {
        let grammar = |id: EncodingId| Some((id, project.encodings[id].grammar()?));
        let index = |file: &File| RuleIndex::new(file.encodings.clone().filter_map(grammar));
        let lenders = project.lenders.iter().map(|file| {
            let name =
                Path::new(project.sources[file.source].name()).file_stem().unwrap_or_default();
            let grammars = Vec::from_iter(file.grammars.iter().filter_map(|it| it.grammar()));
            Lender::new(name.to_string_lossy().into_owned(), &grammars)
        });
        Self {
            project,
            indexes: project.files.iter().map(index).collect(),
            lenders: lenders.collect(),
        }
    }

    pub fn get(&self, id: EncodingId) -> Result<Subject<'a>, Diagnostic> {
        self.starting_at(id, None)
    }

    /// The subject, with `rule` as its start rule if it is a grammar.
    pub fn starting_at(
        &self,
        id: EncodingId,
        rule: Option<&str>,
    ) -> Result<Subject<'a>, Diagnostic> {
        let encoding = &self.project.encodings[id];
        let mut directives = Cow::Borrowed(encoding.directives());
        match encoding.model() {
            Some(Model::Grammar(grammar)) => {
                if let Some(rule) = rule {
                    directives.to_mut().start =
                        vec![Word { text: rule.to_owned(), span: encoding.span() }];
                }
                let rules =
                    Rules::new(grammar, &self.seen_by(id), &directives, &self.project.limits)?;
                Ok(Subject::Grammar(Box::new(rules)))
            }
            Some(Model::Drawing(drawing)) => {
                Figure::new(drawing, encoding.notation, &directives).map(Subject::Drawing)
            }
            None => Err(encoding.failure().unwrap_or_else(|| {
                Diagnostic::error(Code::Syntax, "this block cannot be read").at(encoding.span(), "")
            })),
        }
    }

    /// The definitions behind `rules`, as they were written in this block and in those that it
    /// borrows from. Unless the `whole` grammar is wanted, only those that the start rule reaches.
    pub fn definitions(&self, id: EncodingId, rules: &Rules, whole: bool) -> Grammar {
        let blocks = [id].into_iter().chain(rules.borrowed_from.iter().copied());
        let mut based = vec![None; rules.rules.len()];
        let mut definitions = Vec::new();
        for (block, grammar) in
            blocks.filter_map(|block| Some((block, self.project.encodings[block].grammar()?)))
        {
            for definition in &grammar.definitions {
                let Some(rule) = rules.find(&definition.name) else { continue };
                let restated =
                    !definition.incremental && *based[rule].get_or_insert(block) != block;
                if !restated && (whole || rules.recursion.reached[rule]) {
                    definitions.push(definition.clone());
                }
            }
        }
        definitions
            .sort_by_key(|definition| !whole && rules.find(&definition.name) != Some(rules.start));
        Grammar { definitions }
    }

    /// The grammars whose rules `id` sees.
    pub fn seen_by(&self, id: EncodingId) -> Neighbours<'_> {
        let file = self.project.encodings[id].file;
        let mut seen = self.indexes[file].around(id);
        seen.lenders
            .extend(self.project.files[file].with.iter().map(|&lender| &self.lenders[lender]));
        seen
    }
}
