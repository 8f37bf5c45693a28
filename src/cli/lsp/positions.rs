//! The protocol counts lines from 0 and columns in UTF-16 code units. The library gives bytes.

use std::ops::Range;

use lsp_types::Position;

use crate::Source;

pub fn range(source: &Source, bytes: &Range<usize>) -> lsp_types::Range {
    lsp_types::Range::new(position(source, bytes.start), position(source, bytes.end))
}

/// A position past the end of its line stands for that end.
pub fn offset(source: &Source, Position { line, character }: Position) -> usize {
    let text = source.text();
    let Some(&start) = source.line_starts().get(line as usize) else { return text.len() };
    let mut units = 0;
    let is_there = |c: char| {
        units += c.len_utf16();
        units > character as usize || matches!(c, '\n' | '\r')
    };
    text[start as usize..].find(is_there).map_or(text.len(), |at| start as usize + at)
}

fn position(source: &Source, offset: usize) -> Position {
    let (text, line) = (source.text(), source.position(offset).line - 1);
    let before = &text[source.line_starts()[line] as usize..text.floor_char_boundary(offset)];
    Position::new(line as u32, before.encode_utf16().count() as u32)
}
