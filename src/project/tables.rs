//! Makes an encoding of a transition table in code.

use super::load::File;
use super::{Content, Encoding, EncodingId, Input, Project};
use crate::base::{Code, Diagnostic, Excerpt, SourceId, Span};
use crate::documents::{Block, Format, Outline};
use crate::models::Model;
use crate::notations::Notation;
use crate::notations::code::{self, Language, Table};

impl Project {
    /// Adds the table that `input` names, or says why it has none. One that cannot be parsed is an
    /// encoding that cannot be read.
    pub(super) fn add_linked(
        &mut self,
        input: &Input,
        language: Language,
    ) -> Result<EncodingId, String> {
        let (text, symbol) = (input.source.text(), input.symbol.as_deref());
        match code::tables(text, language, &self.limits) {
            Ok(tables) => {
                let table = code::select(&tables, symbol)?;
                Ok(self.add_table(input, table))
            }
            Err(fault) => {
                let source = self.sources.add(input.source.clone());
                let error = fault.diagnostic(source, text, language, &self.limits);
                let opening = error.span().unwrap_or_default();
                let block = Block::new(
                    Excerpt::at(source, opening.range().start),
                    None,
                    opening,
                    Outline::ROOT,
                );
                Ok(self.add_code(
                    input,
                    block,
                    Content::Unreadable(error),
                    symbol.unwrap_or_default(),
                ))
            }
        }
    }

    /// Adds a source file that was named as an encoding is.
    pub(super) fn add_named(&mut self, input: &Input, language: Language) {
        if let Err(reason) = self.add_linked(input, language) {
            let message = format!("cannot read {}: {reason}", input.source.name());
            let source = self.sources.add(input.source.clone());
            self.diagnostics
                .push(Diagnostic::error(Code::Usage, message).at(Span::new(source, 0..0), ""));
        }
    }

    /// A table that is reached twice is one encoding.
    pub(super) fn add_table(&mut self, input: &Input, table: &Table) -> EncodingId {
        let (name, text) = (input.source.name(), input.source.text());
        let place = (name.to_owned(), table.body);
        if let Some(&id) = self.tables.get(&place) {
            return id;
        }
        let source = self.sources.add(input.source.clone());
        let opening = code::first_line(source, text, &table.at);
        let mut block = Block::new(Excerpt::default(), None, opening, Outline::ROOT);
        block.text = extent(source, text, table, opening);
        let content = Content::new(table.drawing(source, text, &self.limits).map(Model::Drawing));
        let id = self.add_code(input, block, content, &table.symbol());
        self.tables.insert(place, id);
        id
    }

    fn add_code(
        &mut self,
        input: &Input,
        mut block: Block,
        content: Content,
        symbol: &str,
    ) -> EncodingId {
        let (id, source) = (self.encodings.len(), block.opening.source);
        let Input { format, named, .. } = *input;
        (block.notation, block.is_file) = (Some(Notation::Code), named);
        self.encodings.push(Encoding::new(block, Notation::Code, content, self.files.len()));
        let (outline, pins, unread) = Default::default();
        self.files.push(File {
            with: Vec::new(),
            source,
            format,
            named,
            outline,
            pins,
            encodings: id..id + 1,
            unread,
        });
        self.symbols.insert(id, symbol.to_owned());
        id
    }
}

impl Input {
    pub fn language(&self) -> Option<Language> {
        match self.format {
            Format::Code(language) => Some(language),
            _ => None,
        }
    }
}

/// The lines from a table's name to its last row.
fn extent(source: SourceId, text: &str, table: &Table, opening: Span) -> Excerpt {
    let start = opening.range().start;
    let last = table.rows.iter().map(|row| row.at.end).fold(start, usize::max);
    let last = text.floor_char_boundary(last);
    let end = text[last..].find('\n').map_or(text.len(), |length| last + length + 1);
    let mut excerpt = Excerpt::at(source, start);
    excerpt.push(&text[start..end], start);
    excerpt
}
