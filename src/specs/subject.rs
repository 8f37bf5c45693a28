//! An encoding made ready for comparison.

use super::{EncodingId, Project};
use crate::base::{Code, Diagnostic};
use crate::meaning::{Figure, Index, Keys, Rules};
use crate::models::Model;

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
    indexes: Vec<Option<Index<'a>>>,
}

impl<'a> Subjects<'a> {
    pub fn new(project: &'a Project) -> Self {
        let indexes = project.encodings.iter().map(|encoding| encoding.grammar().map(Rules::index));
        Self { project, indexes: indexes.collect() }
    }

    pub fn get(&self, id: EncodingId) -> Result<Subject<'a>, Diagnostic> {
        let encoding = &self.project.encodings[id];
        let directives = encoding.directives();
        match encoding.model() {
            Some(Model::Grammar(grammar)) => {
                let others = self.other_grammars(id);
                let others: Vec<_> = others.iter().flat_map(|&id| &self.indexes[id]).collect();
                let rules = Rules::new(grammar, &others, directives, &self.project.limits)?;
                Ok(Subject::Grammar(Box::new(rules)))
            }
            Some(Model::Drawing(drawing)) => {
                Figure::new(drawing, encoding.notation, directives).map(Subject::Drawing)
            }
            None => Err(encoding.failure().unwrap_or_else(|| {
                Diagnostic::error(Code::Syntax, "this block cannot be read").at(encoding.span(), "")
            })),
        }
    }

    /// The grammars whose rules `id` sees, nearest first. [`Rules::borrowed_from`] indexes this.
    pub fn other_grammars(&self, id: EncodingId) -> Vec<EncodingId> {
        let document = self.project.files[self.project.encodings[id].file].encodings.clone();
        let mut others: Vec<_> =
            document.filter(|&other| other != id && self.indexes[other].is_some()).collect();
        others.sort_by_key(|other| other.abs_diff(id));
        others
    }
}
