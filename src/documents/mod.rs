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

use crate::base::{Diagnostic, Excerpt, Limits, SourceId, Span};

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

pub fn read(source: SourceId, text: &str, format: Format, limits: &Limits) -> Document {
    let (text, notation) = match format {
        Format::Markdown => return markdown::read(source, text),
        Format::AsciiDoc => return asciidoc::read(source, text),
        Format::ReStructuredText => return rst::read(source, text),
        Format::Xml if xml::is_rfc(text) => return xml::read(source, text, limits),
        Format::Text if plain::is_document(text) => return plain::read(source, text),
        Format::Encoding(notation) => (text, Some(notation)),
        Format::Text => (text, None),
        Format::Xml => ("", None),
    };
    let slot = Slot::new(Span::new(source, 0..text.len()), "", slot::Enclosure::Open);
    let opening = Span::new(source, 0..0);
    let mut block = Block::new(Excerpt::whole(source, text), notation, opening, Outline::ROOT);
    block.slot = Some(slot);
    block.is_file = true;
    Document { blocks: vec![block], ..Document::default() }
}
