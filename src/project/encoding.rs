//! A block, and what its notation's reader made of it.

use std::sync::Arc;

use crate::base::{Code, Diagnostic, Excerpt, Span};
use crate::documents::Block;
use crate::models::{Directives, Drawing, Grammar, Model, Vocabulary};
use crate::notations::Notation;

/// Bytes. A block may be unreadable because it is vast, and guessing at its words is dear.
const SAMPLE: usize = 200_000;

/// An index into [`super::Project::encodings`].
pub type EncodingId = usize;

#[derive(Debug)]
pub struct Encoding {
    pub block: Block,
    /// The further blocks of a machine that is split over several tables or lists.
    pub parts: Vec<Block>,
    pub notation: Notation,
    /// That of all the parts together.
    pub content: Content,
    /// What the reader had to say about text that it could read.
    pub warnings: Vec<Diagnostic>,
    /// An index into [`super::Project::files`].
    pub file: usize,
    pub sketch: Option<Sketch>,
    /// Whether it lists what must not happen.
    pub forbids: bool,
    /// Whether it counts only because of the blocks or the words around it.
    pub is_inferred: bool,
    /// The names that it was read with, unless it was read alone.
    pub vocabulary: Option<Arc<Vocabulary>>,
}

#[derive(Debug)]
pub enum Content {
    Read(Model),
    /// The arrows that are sure, and the spots that the reader could not make out.
    Unclear(Drawing),
    /// A tagged block with nothing in it, which `sync` can fill.
    Empty,
    Unreadable(Diagnostic),
}

/// Says that a drawing shows only a part of its machine, such as the happy path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sketch {
    /// Whether words in the document say so, and not the directive `partial`.
    pub inferred: bool,
    /// Those words, or the directive.
    pub span: Span,
}

impl Content {
    pub fn new(read: Result<Model, Diagnostic>) -> Self {
        match read {
            Ok(Model::Drawing(drawing)) if !drawing.unclear.is_empty() => Self::Unclear(drawing),
            Ok(model) => Self::Read(model),
            Err(error) => Self::Unreadable(error),
        }
    }

    /// The drawing, or as much of it as is sure.
    pub fn sure_part(&self) -> Option<&Drawing> {
        match self {
            Self::Read(Model::Drawing(drawing)) | Self::Unclear(drawing) => Some(drawing),
            _ => None,
        }
    }
}

impl Encoding {
    /// One block, read alone.
    pub fn new(block: Block, notation: Notation, content: Content, file: usize) -> Self {
        let sketch = block.directives.partial.map(|span| Sketch { inferred: false, span });
        let (parts, warnings, forbids, is_inferred, vocabulary) = Default::default();
        Self {
            block,
            parts,
            notation,
            content,
            warnings,
            file,
            sketch,
            forbids,
            is_inferred,
            vocabulary,
        }
    }

    /// Its block, and any further parts.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        [&self.block].into_iter().chain(&self.parts)
    }

    /// Whether it has more text than is searched for words.
    pub fn is_vast(&self) -> bool {
        self.block.text.text().len() > SAMPLE
    }

    pub fn model(&self) -> Option<&Model> {
        match &self.content {
            Content::Read(model) => Some(model),
            _ => None,
        }
    }

    pub fn grammar(&self) -> Option<&Grammar> {
        match self.model()? {
            Model::Grammar(grammar) => Some(grammar),
            Model::Drawing(_) => None,
        }
    }

    pub fn drawing(&self) -> Option<&Drawing> {
        match self.model()? {
            Model::Drawing(drawing) => Some(drawing),
            Model::Grammar(_) => None,
        }
    }

    /// As [`Self::drawing`], but also the sure arrows of one with unclear spots.
    pub fn sure_part(&self) -> Option<&Drawing> {
        self.content.sure_part()
    }

    /// Why there is no model, if there is none.
    pub fn failure(&self) -> Option<Diagnostic> {
        match &self.content {
            Content::Read(_) => None,
            Content::Unclear(drawing) => {
                let (first, others) = drawing.unclear.spots.split_first()?;
                let places = others.iter().filter_map(|spot| Some((spot.span()?, &spot.message)));
                Some(places.fold(first.clone(), |error, (span, message)| error.at(span, message)))
            }
            Content::Unreadable(error) => Some(error.clone()),
            Content::Empty => Some(
                Diagnostic::error(Code::Syntax, format!("this {} is empty", self.notation.noun()))
                    .at(self.span(), "")
                    .help("in a spec with a grammar or an `authority`, `triglot sync` fills it in"),
            ),
        }
    }

    pub fn directives(&self) -> &Directives {
        &self.block.directives
    }

    /// The place that stands for the whole encoding.
    pub fn span(&self) -> Span {
        self.block.opening
    }
}

/// As much of a block that cannot be read as is searched for words.
pub fn sample(text: &Excerpt) -> &str {
    &text.text()[..text.text().floor_char_boundary(SAMPLE)]
}

pub fn is_table(text: &str) -> bool {
    text.trim_start().starts_with('|')
}
