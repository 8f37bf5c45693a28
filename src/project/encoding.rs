//! A block, and what its notation's reader made of it.

use crate::base::{Code, Diagnostic, Limits, Span};
use crate::documents::{Block, Directives, Outline};
use crate::meaning::Symbol;
use crate::models::{Drawing, Grammar, Model, Notation, key, label};
use crate::notations::{abnf, ascii, ebnf, mermaid, table};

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
    /// Reads the blocks of one document, in which a table may be known by the blocks beside it.
    pub fn read_all(
        blocks: Vec<Block>,
        outline: &Outline,
        file: usize,
        limits: &Limits,
    ) -> Vec<Result<Self, Box<Block>>> {
        let read: Vec<_> =
            blocks.into_iter().map(|block| Self::read(block, file, limits)).collect();
        let is_doubtful =
            |block: &Block| may_be_table(block) && table::has_transition_headings(&block.text);
        if !read.iter().any(|read| read.as_ref().is_err_and(|block| is_doubtful(block))) {
            return read;
        }
        let boxes = read.iter().flatten().flat_map(Self::state_names).collect();
        let again = |block: Box<Block>| {
            let context = table::Context { heading: outline.title(block.section), boxes: &boxes };
            if is_doubtful(&block) && table::is_transition_table(&block.text, Some(&context)) {
                return Self::read_as(*block, Notation::Table, file, limits);
            }
            Err(block)
        };
        read.into_iter().map(|read| read.or_else(again)).collect()
    }

    /// The keys of whatever in this block a table might have as its states.
    fn state_names(&self) -> Vec<String> {
        let mut keys = Vec::new();
        match self.model() {
            Some(Model::Drawing(drawing)) => {
                for node in &drawing.nodes {
                    keys.extend([key(&label::title(&node.label, &node.body).name), key(&node.id)]);
                }
            }
            Some(Model::Grammar(grammar)) => {
                for rule in &grammar.definitions {
                    keys.push(key(&rule.name));
                    rule.body
                        .for_each_leaf(&mut |leaf| keys.extend(Symbol::of(leaf).map(|s| s.key)));
                }
            }
            None => {
                let words = self.sample().split(|c: char| !c.is_alphanumeric() && c != '_');
                keys.extend(words.filter(|word| !word.is_empty()).map(key));
            }
        }
        keys
    }

    /// Gives the block back if, seen alone, it holds no encoding.
    pub fn read(block: Block, file: usize, limits: &Limits) -> Result<Self, Box<Block>> {
        match notation(&block, limits) {
            Some(notation) => Self::read_as(block, notation, file, limits),
            None => Err(Box::new(block)),
        }
    }

    fn read_as(
        block: Block,
        notation: Notation,
        file: usize,
        limits: &Limits,
    ) -> Result<Self, Box<Block>> {
        let mut warnings = Vec::new();
        let text = &block.text;
        let read = match notation {
            _ if block.is_empty() => {
                return Ok(Self { block, notation, content: Content::Empty, warnings, file });
            }
            Notation::Abnf => abnf::read(text, limits, &mut warnings).map(Model::Grammar).map(Some),
            Notation::Ascii => {
                ascii::read(text, limits, &mut warnings).map(Model::Drawing).map(Some)
            }
            Notation::Mermaid => mermaid::read(text, limits, &mut warnings),
            Notation::Table => {
                let columns = block.directives.columns.as_ref();
                table::read(text, columns, limits, &mut warnings).map(Model::Drawing).map(Some)
            }
            Notation::Ebnf => ebnf::read(text, limits, &mut warnings).map(Model::Grammar).map(Some),
        };
        let content = match read {
            Ok(Some(model)) => Content::Read(model),
            Ok(None) => return Err(Box::new(block)),
            Err(error) => Content::Unreadable(error),
        };
        Ok(Self { block, notation, content, warnings, file })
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

/// The notation that the block's tag names, else the one that its content shows.
fn notation(block: &Block, limits: &Limits) -> Option<Notation> {
    let text = &block.text;
    let may_be_table = may_be_table(block);
    let is_headed = may_be_table && table::has_transition_headings(text);
    if block.directives.columns.is_some()
        || is_headed && (block.directives.first.is_some() || table::is_transition_table(text, None))
    {
        Some(Notation::Table)
    } else if is_headed || may_be_table && table::is_pipe_table(text) {
        None
    } else if block.notation.is_some() {
        block.notation
    } else if matches!(mermaid::read(text, limits, &mut Vec::new()), Ok(Some(_))) {
        Some(Notation::Mermaid)
    } else if block.is_file && abnf::read(text, limits, &mut Vec::new()).is_ok() {
        Some(Notation::Abnf)
    } else if block.is_file
        && has_ebnf_signs(text.text())
        && ebnf::read(text, limits, &mut Vec::new()).is_ok()
    {
        Some(Notation::Ebnf)
    } else {
        ascii::is_flow_diagram(text, limits).then_some(Notation::Ascii)
    }
}

/// A grid is drawn in text, so it may well be tagged as a text diagram.
fn may_be_table(block: &Block) -> bool {
    block.notation.is_none_or(|notation| notation == Notation::Ascii)
}

/// The EBNF reader would take `key: value` and much else for a rule.
fn has_ebnf_signs(text: &str) -> bool {
    text.contains("::=") || text.contains('=') && text.trim_end().ends_with([';', ')'])
}
