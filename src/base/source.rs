//! Source files, and places in them.

use std::ops::{Index, Range};
use std::sync::{Arc, OnceLock};

/// A named text to check: a document, or one encoding.
#[derive(Debug, Clone)]
pub struct Source {
    name: String,
    text: Arc<String>,
    has_undecoded: bool,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// The extension of `name` says what `text` holds, as it would for a file.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let (name, text) = (name.into(), Arc::new(text.into()));
        Self { name, text, has_undecoded: false, line_starts: OnceLock::new() }
    }

    /// Takes a file as it was saved: in UTF-8, or in UTF-16 with a byte order mark. Other bytes are
    /// an error only if they stand in a name or a label.
    pub fn decode(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        // A clean file, which may be very large, is not copied.
        let bytes = match String::from_utf8(bytes) {
            Ok(text) if !text.starts_with('\u{feff}') => return Self::new(name, text),
            Ok(marked) => marked.into_bytes(),
            Err(other) => other.into_bytes(),
        };
        let (text, _, has_undecoded) = encoding_rs::UTF_8.decode(&bytes);
        Self { has_undecoded, ..Self::new(name, text) }
    }

    pub(crate) fn renamed(self, name: String) -> Self {
        Self { name, ..self }
    }

    /// Whether U+FFFD stands in the text for bytes that could not be decoded.
    pub(crate) fn has_undecoded(&self) -> bool {
        self.has_undecoded
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn shared_text(&self) -> Arc<String> {
        self.text.clone()
    }

    /// A line ends with LF, CRLF or CR.
    pub(crate) fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
            let ends = ends.filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let starts = self.line_starts();
        let offset = self.text.floor_char_boundary(offset);
        let line = starts.partition_point(|&start| start as usize <= offset);
        let before = &self.text[starts[line - 1] as usize..offset];
        Position { line, column: before.chars().count() + 1 }
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceId(u32);

/// Every source of one invocation.
#[derive(Debug, Clone, Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    pub fn add(&mut self, source: Source) -> SourceId {
        self.0.push(source);
        SourceId(self.0.len() as u32 - 1)
    }

    /// Where `span` begins.
    pub fn position(&self, span: Span) -> Position {
        self[span.source].position(span.start as usize)
    }
}

impl Index<SourceId> for Sources {
    type Output = Source;

    fn index(&self, id: SourceId) -> &Source {
        &self.0[id.0 as usize]
    }
}

/// A range of bytes in one source. The limit on file size keeps offsets within 32 bits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(source: SourceId, range: Range<usize>) -> Self {
        Self { source, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The smallest span that covers both. They must be in one source.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end), ..self }
    }
}
