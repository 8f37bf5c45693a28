//! The protocol counts lines from 0 and columns in UTF-16 code units. The library gives bytes.

use std::cell::OnceCell;
use std::ops::Range;

use lsp_types::Position;

use crate::Source;

/// A file as it was last checked.
pub struct Text {
    pub source: Source,
    line_starts: OnceCell<Vec<usize>>,
}

impl Text {
    pub fn new(source: Source) -> Self {
        Self { source, line_starts: OnceCell::new() }
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// A position past the end of its line stands for that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let text = self.source.text();
        let Some(&start) = self.line_starts().get(line as usize) else { return text.len() };
        let mut units = 0;
        let is_there = |c: char| {
            units += c.len_utf16();
            units > character as usize || matches!(c, '\n' | '\r')
        };
        text[start..].find(is_there).map_or(text.len(), |at| start + at)
    }

    fn position(&self, offset: usize) -> Position {
        let (text, starts) = (self.source.text(), self.line_starts());
        let offset = text.floor_char_boundary(offset);
        let line = starts.partition_point(|&start| start <= offset) - 1;
        Position::new(line as u32, text[starts[line]..offset].encode_utf16().count() as u32)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.source.text().as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
            let ends = ends.filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            [0].into_iter().chain(ends.map(|at| at + 1)).collect()
        })
    }
}
