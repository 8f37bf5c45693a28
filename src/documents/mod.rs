//! Finds the blocks, directives and pins in a file. Nothing here knows what a block means.

mod asciidoc;
mod block;
mod builder;
mod directive;
mod format;
mod markdown;
mod outline;
mod pin;
mod plain;
mod rst;
mod rules;
mod slot;
#[cfg(test)]
mod tests;
mod xml;

pub use block::Block;
pub use directive::{Directives, Word};
pub use format::Format;
pub use outline::{Outline, SectionId};
pub use pin::Pin;
pub use slot::Slot;

use crate::base::{Diagnostic, Excerpt, Limits, Source, SourceId, Span};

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

pub fn read(id: SourceId, source: &Source, format: Format, limits: &Limits) -> Document {
    let text = source.text();
    let (content, notation) = match format {
        Format::Markdown => return markdown::read(id, source),
        Format::AsciiDoc => return asciidoc::read(id, text),
        Format::ReStructuredText => return rst::read(id, text),
        Format::Xml if xml::is_rfc(text) => return xml::read(id, text, limits),
        Format::Text if plain::is_document(text) => return plain::read(id, text),
        Format::Encoding(notation) => (Excerpt::of(id, source), Some(notation)),
        Format::Text => (Excerpt::of(id, source), None),
        Format::Xml => (Excerpt::at(id, 0), None),
    };
    let length = if format == Format::Xml { 0 } else { text.len() };
    let slot = Slot::new(Span::new(id, 0..length), "", slot::Enclosure::Open);
    let opening = Span::new(id, 0..0);
    let mut block = Block::new(content, notation, opening, Outline::ROOT);
    block.slot = Some(slot);
    block.is_file = true;
    Document { blocks: vec![block], ..Document::default() }
}
