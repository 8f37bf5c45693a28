//! A stretch of a document that may hold an encoding.

use super::include::Part;
use super::{Directives, Pin, SectionId, Slot, Word, directive, escapes, pin};
use crate::base::{Excerpt, Span};
use crate::notations::Notation;

#[derive(Debug)]
pub struct Block {
    /// The content, without its directive and pin lines.
    pub text: Excerpt,
    /// `None` if nothing names one. Such a block counts only if it is a diagram or a table.
    pub notation: Option<Notation>,
    /// The line that introduces the block, such as its fence.
    pub opening: Span,
    pub section: SectionId,
    /// Whether the block is a whole file.
    pub is_file: bool,
    /// Whether it is a list or some headings of the document itself, and so can hold no comment.
    pub is_prose: bool,
    pub directives: Directives,
    /// Pins that stand in the block's own comments.
    pub pins: Vec<Pin>,
    /// The directive and pin lines that were taken out of `text`.
    pub comment_lines: Vec<Span>,
    /// `None` where the block cannot be rewritten in place.
    pub slot: Option<Slot>,
    /// The file that holds the content, where the block only names one. See [`Self::fill`].
    pub content_from: Option<Word>,
    /// An SVG that shows the same, and that `sync` cannot renew.
    pub picture: Option<Span>,
    /// How much of that file.
    part: Part,
    /// Whether lines were unfolded or entities decoded, so that `text` is not as it was saved.
    is_decoded: bool,
}

impl Block {
    pub fn new(
        content: Excerpt,
        notation: Option<Notation>,
        opening: Span,
        section: SectionId,
    ) -> Self {
        let mut block = Self {
            text: Excerpt::default(),
            notation,
            opening,
            section,
            is_file: false,
            is_prose: false,
            directives: Directives::default(),
            pins: Vec::new(),
            comment_lines: Vec::new(),
            slot: None,
            content_from: None,
            picture: None,
            part: Part::default(),
            is_decoded: false,
        };
        block.fill(content);
        block
    }

    /// Sets the content, taking the directives and pins out of it.
    pub fn fill(&mut self, content: Excerpt) {
        let content = self.part.of(content);
        let is_text = self.notation.is_none_or(|notation| notation.is_traced());
        let decoded =
            escapes::unfolded(&content).or_else(|| escapes::figure(&content).filter(|_| is_text));
        self.is_decoded = decoded.is_some();
        let content = decoded.unwrap_or(content);
        let text = content.text();
        if !text.contains(directive::PREFIX) && !text.contains(pin::PREFIX) {
            self.text = content;
            return;
        }
        let mut kept = Vec::new();
        for (start, line) in content.lines() {
            let end = start + line.len();
            if Notation::comment(line)
                .is_some_and(|said| self.take(&content, said, end - said.len()))
            {
                self.comment_lines.push(content.span(start..end));
            } else {
                kept.push(start..text.len().min(end + 1));
            }
        }
        self.text = content.select(kept);
    }

    pub(super) fn set_slot(&mut self, slot: Option<Slot>) {
        self.slot = slot.filter(|_| !self.is_decoded);
    }

    pub(super) fn take_content_from(&mut self, path: Word, part: Part) {
        self.part = part;
        self.content_from = Some(path);
        self.slot = None;
    }

    /// Takes a comment that begins at `start`, if it is a directive or a pin.
    fn take(&mut self, content: &Excerpt, comment: &str, start: usize) -> bool {
        let span =
            |range: std::ops::Range<usize>| content.span(start + range.start..start + range.end);
        self.directives.add(comment, span)
            || pin::verify_line(comment, span).map(|pin| self.pins.push(pin)).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.text.text().trim().is_empty()
    }
}
