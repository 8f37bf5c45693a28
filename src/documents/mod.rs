//! Finds the blocks, directives and pins in a file. Nothing here knows what a block means.

mod block;
mod directive;
mod format;
mod markdown;
mod outline;
mod pin;
#[cfg(test)]
mod tests;

pub use block::{Block, Slot};
pub use directive::{Directives, Word};
pub use format::Format;
pub use outline::{Outline, SectionId};
pub use pin::{Pin, PinValue};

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

pub fn read(source: SourceId, text: &str, format: Format, _limits: &Limits) -> Document {
    let notation = match format {
        Format::Markdown => return markdown::read(source, text),
        Format::Encoding(notation) => Some(notation),
        Format::Text => None,
    };
    let slot = Slot { span: Span::new(source, 0..text.len()), indent: String::new() };
    let opening = Span::new(source, 0..0);
    let mut block = Block::new(Excerpt::whole(source, text), notation, opening, Outline::ROOT);
    block.slot = Some(slot);
    block.is_file = true;
    Document { blocks: vec![block], ..Document::default() }
}
