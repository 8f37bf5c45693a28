//! A block, and what its notation's reader made of it.

use crate::base::{Code, Diagnostic, Limits, Span};
use crate::documents::{Block, Directives, Outline};
use crate::meaning::Symbol;
use crate::models::{Drawing, Grammar, Model, Vocabulary, label};
use crate::notations::{Context, Notation, Recognition};

/// Bytes. A block may be unreadable because it is vast, and guessing at its words is dear.
const SAMPLE: usize = 200_000;

/// An index into [`super::Project::encodings`].
pub type EncodingId = usize;

#[derive(Debug)]
pub struct Encoding {
    pub block: Block,
    pub notation: Notation,
    pub content: Content,
    /// What the reader had to say about text that it could read.
    pub warnings: Vec<Diagnostic>,
    /// An index into [`super::Project::files`].
    pub file: usize,
}

#[derive(Debug)]
pub enum Content {
    Read(Model),
    /// A tagged block with nothing in it, which `sync` can fill.
    Empty,
    Unreadable(Diagnostic),
}

impl Encoding {
    /// Reads the blocks of one document: first each alone, and then, with the names that those
    /// gave, each that could not be recognised alone. One that holds no encoding is given back.
    pub fn read_all(
        blocks: Vec<Block>,
        outline: &Outline,
        file: usize,
        limits: &Limits,
    ) -> Vec<Result<Self, Box<Block>>> {
        let read_with = |block: Block, vocabulary: &Vocabulary| {
            let heading = outline.title(block.section);
            Self::read_with(block, heading, vocabulary, file, limits)
        };
        let mut vocabulary = Vocabulary::default();
        let alone: Vec<_> = blocks.into_iter().map(|block| read_with(block, &vocabulary)).collect();
        if alone.iter().any(|read| matches!(read, Err((_, Recognition::Perhaps)))) {
            vocabulary = alone.iter().flatten().flat_map(Self::state_names).collect();
        }
        let again = |(block, recognition): (Box<Block>, _)| match recognition {
            Recognition::Perhaps => read_with(*block, &vocabulary).map_err(|(block, _)| block),
            _ => Err(block),
        };
        alone.into_iter().map(|read| read.or_else(again)).collect()
    }

    /// Gives the block back if, seen alone, it holds no encoding.
    pub fn read(block: Block, file: usize, limits: &Limits) -> Result<Self, Box<Block>> {
        Self::read_with(block, "", &Vocabulary::default(), file, limits).map_err(|(block, _)| block)
    }

    fn read_with(
        block: Block,
        heading: &str,
        vocabulary: &Vocabulary,
        file: usize,
        limits: &Limits,
    ) -> Result<Self, (Box<Block>, Recognition)> {
        let mut warnings = Vec::new();
        let mut context = Context {
            limits,
            directives: &block.directives,
            heading,
            is_file: block.is_file,
            vocabulary,
            warnings: &mut warnings,
        };
        let notation = match Notation::of(&block.text, block.notation, &mut context) {
            Ok(notation) => notation,
            Err(recognition) => return Err((Box::new(block), recognition)),
        };
        let content = match (!block.is_empty()).then(|| notation.read(&block.text, &mut context)) {
            None => Content::Empty,
            Some(Ok(Some(model))) => Content::Read(model),
            Some(Ok(None)) => return Err((Box::new(block), Recognition::No)),
            Some(Err(error)) => Content::Unreadable(error),
        };
        Ok(Self { block, notation, content, warnings, file })
    }

    /// Whatever in this block another might have as its states.
    fn state_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        match self.model() {
            Some(Model::Drawing(drawing)) => {
                for node in &drawing.nodes {
                    names.push(label::title(&node.label, &node.body).name.to_string());
                    names.push(node.id.to_string());
                }
            }
            Some(Model::Grammar(grammar)) => {
                for rule in &grammar.definitions {
                    names.push(rule.name.clone());
                    rule.body.for_each_leaf(&mut |leaf| {
                        names.extend(Symbol::of(leaf).map(|symbol| symbol.spelling));
                    });
                }
            }
            None => {
                let words = self.sample().split(|c: char| !c.is_alphanumeric() && c != '_');
                names.extend(words.filter(|word| !word.is_empty()).map(str::to_owned));
            }
        }
        names
    }

    /// As much of a block that cannot be read as is searched for words.
    pub fn sample(&self) -> &str {
        let text = self.block.text.text();
        &text[..text.floor_char_boundary(SAMPLE)]
    }

    /// Whether it has more text than its sample.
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

    /// Why there is no model, if there is none.
    pub fn failure(&self) -> Option<Diagnostic> {
        match &self.content {
            Content::Read(_) => None,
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
