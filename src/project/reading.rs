//! Reads the blocks of one document together.
//!
//! Each is first read alone. The names that this gives are the vocabulary, with which the others
//! are recognised and read again. A block is only lent the names of other notations, so that its
//! own misreading cannot confirm itself, and it is never lent an arrow.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::captions::Captions;
use super::encoding::{is_table, sample};
use super::{Content, Encoding, stray_rows};
use crate::base::{Diagnostic, Limits};
use crate::documents::Block;
use crate::meaning::Symbol;
use crate::models::drawing::Kind;
use crate::models::{Drawing, Model, Vocabulary, label};
use crate::notations::{self, Context, Notation, mermaid};

/// A list may count by its heading, lend its names to a figure, and that in turn to a table.
const ROUNDS: usize = 3;

/// One document, as its readers see it.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub captions: Captions<'a>,
    pub limits: &'a Limits,
    /// An index into [`super::Project::files`].
    pub file: usize,
}

/// What one reading of a block gave.
struct Read {
    notation: Notation,
    content: Content,
    warnings: Vec<Diagnostic>,
    vocabulary: Option<Arc<Vocabulary>>,
}

/// The vocabulary for each notation, and under `None` for the blocks that are in none.
type Vocabularies = FxHashMap<Option<Notation>, Arc<Vocabulary>>;

impl<'a> Reader<'a> {
    /// Gives the encodings, and the blocks that hold none.
    pub fn read_all(&self, blocks: Vec<Block>) -> (Vec<Encoding>, Vec<Block>) {
        let mut reads: Vec<_> = blocks.iter().map(|block| self.read(block, None)).collect();
        let inferred: Vec<_> = reads.iter().map(Option::is_none).collect();
        let mut lent = Vocabularies::default();
        for _ in 0..ROUNDS {
            if !self.read_again(&blocks, &mut reads, &mut lent) {
                break;
            }
        }
        let (mut encodings, mut others) = (Vec::new(), Vec::new());
        for ((block, read), is_inferred) in blocks.into_iter().zip(reads).zip(inferred) {
            match read {
                Some(read) => {
                    encodings.push(Encoding { is_inferred, ..self.encoding(block, read) })
                }
                None => others.push(block),
            }
        }
        self.apply_captions(&mut encodings);
        (encodings, others)
    }

    /// What `blocks` would be in the place of `old`, read with the same names.
    pub fn read_instead(&self, blocks: Vec<Block>, old: &Encoding) -> Option<Encoding> {
        let part = |block| {
            let read = self.read(&block, old.vocabulary.as_ref())?;
            Some(Encoding {
                sketch: old.sketch,
                is_inferred: old.is_inferred,
                ..self.encoding(block, read)
            })
        };
        self.read_together(blocks.into_iter().map(part).collect::<Option<_>>()?)
    }

    /// The one encoding that these are the parts of.
    pub fn read_together(&self, mut parts: Vec<Encoding>) -> Option<Encoding> {
        if parts.len() < 2 {
            return parts.pop();
        }
        let read = match parts[0].notation {
            Notation::Table => notations::read_tables,
            _ => notations::read_lists,
        };
        // Each part has had its say when it was read by itself.
        let mut warnings: Vec<_> = parts.iter().map(|_| Vec::new()).collect();
        let texts = parts.iter().zip(&mut warnings).map(|(part, warnings)| {
            (&part.block.text, self.context(&part.block, part.vocabulary.as_deref(), warnings))
        });
        let read = read(&mut texts.collect::<Vec<_>>(), self.limits);
        let mut parts = parts.into_iter();
        let mut whole =
            Encoding { content: Content::new(read.map(Model::Drawing)), ..parts.next()? };
        for part in parts {
            whole.warnings.extend(part.warnings);
            whole.sketch = whole.sketch.filter(|_| part.sketch.is_some());
            whole.is_inferred &= part.is_inferred;
            whole.vocabulary = whole.vocabulary.or(part.vocabulary);
            whole.parts.push(part.block);
        }
        Some(whole)
    }

    /// What a block's reader is given. Without a vocabulary, the block is read alone.
    pub fn context(
        &self,
        block: &'a Block,
        vocabulary: Option<&'a Vocabulary>,
        warnings: &'a mut Vec<Diagnostic>,
    ) -> Context<'a> {
        let alone = Context::new(self.limits, warnings);
        Context {
            directives: &block.directives,
            heading: self.captions.heading(block),
            introduction: self.captions.introduction(block),
            about_states: vocabulary.is_some() && self.captions.is_about_states(block),
            is_file: block.is_file,
            is_tagged: block.notation.is_some(),
            vocabulary: vocabulary.unwrap_or(alone.vocabulary),
            ..alone
        }
    }

    fn read(&self, block: &Block, vocabulary: Option<&Arc<Vocabulary>>) -> Option<Read> {
        let mut warnings = Vec::new();
        let context = &mut self.context(block, vocabulary.map(Arc::as_ref), &mut warnings);
        let notation = Notation::of(&block.text, block.notation, context).ok()?;
        let content = match block.is_empty() {
            true => Content::Empty,
            false => Content::new(notation.read(&block.text, context).transpose()?),
        };
        Some(Read { notation, content, warnings, vocabulary: vocabulary.cloned() })
    }

    /// Reads each block that new names may help. Says whether that gave any names in turn.
    fn read_again(
        &self,
        blocks: &[Block],
        reads: &mut [Option<Read>],
        lent: &mut Vocabularies,
    ) -> bool {
        let earlier = std::mem::take(lent);
        let mut is_new = FxHashMap::default();
        let mut better = Vec::new();
        for (at, (block, read)) in blocks.iter().zip(&*reads).enumerate() {
            let notation = read.as_ref().map(|read| read.notation);
            if block.is_file || !notation.or(block.notation).is_none_or(Notation::uses_vocabulary) {
                continue;
            }
            let vocabulary = lent.entry(notation).or_insert_with(|| {
                let others = if blocks.len() > 1 { blocks } else { &[] };
                Arc::new(self.vocabulary(others, reads, notation))
            });
            let is_new = *is_new
                .entry(notation)
                .or_insert_with(|| earlier.get(&notation) != Some(vocabulary));
            let is_bare = **vocabulary == Vocabulary::default();
            let may_help = is_new
                && match read.as_ref().map(|read| &read.content) {
                    Some(Content::Read(Model::Drawing(it))) => {
                        !is_bare && !is_settled(it, vocabulary)
                    }
                    Some(_) => !is_bare,
                    // A table has been given its heading already.
                    None if is_bare && is_table(block.text.text()) => false,
                    None => !is_bare || self.captions.is_about_states(block),
                };
            better.extend(
                may_help.then(|| Some((at, self.read(block, Some(vocabulary))?))).flatten(),
            );
        }
        let has_news = !better.is_empty() && blocks.len() > 1;
        better.into_iter().for_each(|(at, read)| reads[at] = Some(read));
        has_news
    }

    /// The names that a block in this notation is lent.
    fn vocabulary(
        &self,
        blocks: &[Block],
        reads: &[Option<Read>],
        of: Option<Notation>,
    ) -> Vocabulary {
        let mut vocabulary = Vocabulary::default();
        for (block, read) in blocks.iter().zip(reads) {
            match read {
                Some(read) if Some(read.notation) == of || self.captions.forbids(block) => {}
                Some(read) => self.lend(block, read, &mut vocabulary),
                None if block.notation.is_some() => {}
                None => {
                    let is_about_states = || self.captions.is_about_states(block);
                    let states = notations::described_states(&block.text, is_about_states);
                    states.iter().for_each(|name| vocabulary.add_name(name, true));
                }
            }
        }
        vocabulary
    }

    fn lend(&self, block: &Block, read: &Read, vocabulary: &mut Vocabulary) {
        if let Some(drawing) = read.content.sure_part() {
            let has_states = self.shows_states(block, drawing);
            vocabulary.add_drawing(drawing, has_states);
            for node in drawing.nodes.iter().filter(|_| read.notation.has_ids()) {
                // An id such as `A` or `s1` is seldom meant as a name.
                match node.kind == Kind::Box && node.id.len() > 2 && drawing.script.is_none() {
                    true => vocabulary.add_name(&node.id, has_states),
                    false => vocabulary.add_word(&node.id),
                }
            }
        }
        match &read.content {
            Content::Read(Model::Grammar(grammar)) => {
                for rule in &grammar.definitions {
                    vocabulary.add_name(&rule.name, false);
                    rule.body.for_each_leaf(&mut |leaf| {
                        let Some(symbol) = Symbol::of(leaf) else { return };
                        vocabulary.add_event(&symbol.spelling);
                        vocabulary.add_word(&symbol.spelling);
                    });
                }
            }
            Content::Unclear(_) | Content::Unreadable(_) => {
                let words = sample(&block.text).split(|c: char| !c.is_alphanumeric() && c != '_');
                words.filter(|word| !word.is_empty()).for_each(|word| vocabulary.add_word(word));
            }
            Content::Read(Model::Drawing(_)) | Content::Empty => {}
        }
    }

    /// Whether the boxes of a drawing plainly are states, and not the parts of a system.
    pub fn shows_states(&self, block: &Block, drawing: &Drawing) -> bool {
        drawing.script.is_none()
            && (self.captions.is_within_states(block)
                || drawing.nodes.iter().any(|node| node.kind == Kind::Start)
                || mermaid::form(&block.text) == Some(mermaid::Form::State))
    }

    fn encoding(&self, block: Block, read: Read) -> Encoding {
        let Read { notation, content, mut warnings, vocabulary } = read;
        if let Some(drawing) = content.sure_part().filter(|_| notation == Notation::Table) {
            warnings.extend(stray_rows::warning(&self.captions, &block, drawing));
        }
        Encoding { warnings, vocabulary, ..Encoding::new(block, notation, content, self.file) }
    }

    /// Marks the sketches and the lists of what must not happen. A directive outranks such words.
    fn apply_captions(&self, encodings: &mut [Encoding]) {
        let outline = self.captions.outline;
        let sections = encodings.iter().map(|encoding| encoding.block.section);
        let Some(common) = sections.reduce(|a, b| outline.common(a, b)) else { return };
        let is_alone = encodings.len() == 1;
        for encoding in encodings.iter_mut().filter(|it| !it.notation.is_grammar()) {
            let Encoding { block, notation, .. } = &*encoding;
            let is_named = block.directives.spec.is_some();
            let forbids = notation.uses_vocabulary() && !is_named && self.captions.forbids(block);
            if block.directives.first.is_none() && !is_alone && encoding.grammar().is_none() {
                let is_path = encoding.drawing().is_some_and(is_path);
                encoding.sketch = self.captions.sketch(block, block.section != common, is_path);
            }
            encoding.forbids = forbids;
        }
    }
}

/// Whether no state has two ways out.
fn is_path(drawing: &Drawing) -> bool {
    let mut sources = FxHashSet::default();
    drawing.arrows.iter().all(|arrow| sources.insert(arrow.from))
}

/// Whether other blocks have all the names and most of the labels, so that nothing is in doubt.
fn is_settled(drawing: &Drawing, vocabulary: &Vocabulary) -> bool {
    const ENOUGH: usize = 200;
    let mut boxes = drawing.nodes.iter().filter(|node| node.kind == Kind::Box);
    let labels = drawing.arrows.iter().take(ENOUGH).map(|arrow| &arrow.label);
    let known = labels.clone().filter(|label| vocabulary.has_event(label)).count();
    boxes.all(|node| vocabulary.contains(&label::title(&node.label, &node.body).name))
        && (!vocabulary.has_events() || known * 2 > labels.count())
}
