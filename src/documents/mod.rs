//! Finds the blocks, directives and pins in a file. Nothing here knows what a block means.

mod asciidoc;
mod block;
mod builder;
mod bullets;
mod comments;
mod escapes;
mod format;
mod include;
mod markdown;
mod outline;
mod pin;
mod plain;
mod rst;
mod rules;
mod slot;
mod sphinx;
#[cfg(test)]
mod tests;
mod vouching;
mod xml;

pub use block::Block;
pub use comments::has_diagram;
pub use format::Format;
pub use outline::{Outline, SectionId};
pub use pin::Pin;
pub use slot::Slot;

use crate::base::{Diagnostic, Excerpt, Limit, Limits, Source, SourceId, Span};
use crate::models::directive;
pub use crate::models::{Directives, Word};
use crate::notations::Notation;

#[derive(Debug, Default)]
pub struct Document {
    /// In source order.
    pub blocks: Vec<Block>,
    /// The pins that stand outside blocks, each with its section.
    pub pins: Vec<(SectionId, Pin)>,
    pub outline: Outline,
    /// Faults of the document itself, such as a directive with no block after it.
    pub diagnostics: Vec<Diagnostic>,
}

impl Document {
    pub fn refused(refusal: Diagnostic) -> Self {
        Self { diagnostics: vec![refusal], ..Self::default() }
    }
}

pub fn read(id: SourceId, source: &Source, format: Format, limits: &Limits) -> Document {
    let text = source.text();
    let within_limit = |read: &dyn Fn() -> Document| match limits.check(
        Limit::DocumentSize,
        text.len(),
        Span::new(id, 0..0),
    ) {
        Ok(()) => read(),
        Err(refusal) => Document::refused(refusal),
    };
    match format {
        Format::Markdown => within_limit(&|| markdown::read(id, source)),
        Format::AsciiDoc => within_limit(&|| asciidoc::read(id, text)),
        Format::ReStructuredText => within_limit(&|| rst::read(id, text)),
        Format::Xml if xml::is_rfc(text) => within_limit(&|| xml::read(id, text, limits)),
        Format::Text if plain::is_document(text) => within_limit(&|| plain::read(id, text)),
        Format::Encoding(notation) => one_block(id, source, Some(notation)),
        Format::Code(language) | Format::Comments(language) => comments::read(id, text, language),
        Format::Text => one_block(id, source, None),
        Format::Xml => one_block(id, &Source::new("", ""), None),
    }
}

fn one_block(id: SourceId, source: &Source, notation: Option<Notation>) -> Document {
    let slot = Slot::new(Span::new(id, 0..source.text().len()), "", slot::Enclosure::Open);
    let opening = Span::new(id, 0..0);
    let mut block = Block::new(Excerpt::of(id, source), notation, opening, Outline::ROOT);
    block.set_slot(Some(slot));
    block.is_file = true;
    Document { blocks: vec![block], ..Document::default() }
}
