//! What all formats share: sections, directives that wait for their block, and pins in prose.

use std::ops::Range;

use super::{Block, Document, Outline, SectionId, Slot, Word, directive, pin};
use crate::base::{Code, Diagnostic, Excerpt, SourceId, Span};
use crate::notations::Notation;

/// Tags that say nothing about what a block holds.
const PLAIN_TAGS: [&str; 6] = ["", "text", "txt", "plain", "plaintext", "none"];

/// Takes the parts of a document in source order.
pub struct Builder<'a> {
    pub source: SourceId,
    pub text: &'a str,
    document: Document,
    /// The insides of directive comments that wait for their block.
    comments: Vec<Range<usize>>,
    section_starts: Vec<usize>,
    /// Where a pin is an example or belongs to a block, and markup that would hide one.
    not_prose: Vec<Range<usize>>,
}

/// A line without its line end.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub start: usize,
    /// Where the next line starts.
    pub end: usize,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// The number of blanks that lead it.
    pub fn indent(&self) -> usize {
        self.text.chars().take_while(|c| c.is_whitespace()).count()
    }

    /// Where `rest`, which the line ends with, starts.
    pub fn offset_of(&self, rest: &str) -> usize {
        self.start + self.text.len() - rest.len()
    }
}

impl<'a> Builder<'a> {
    pub fn new(source: SourceId, text: &'a str) -> Self {
        Self {
            source,
            text,
            document: Document::default(),
            comments: Vec::new(),
            section_starts: vec![0],
            not_prose: Vec::new(),
        }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.source, range)
    }

    pub fn verbatim(&self, range: Range<usize>) -> Excerpt {
        let mut content = Excerpt::at(self.source, range.start);
        content.push(&self.text[range.clone()], range.start);
        content
    }

    /// The text of `lines` without the margin that they share, and that margin.
    pub fn dedented(&self, lines: &[Line], at: usize) -> (Excerpt, String) {
        let filled = lines.iter().filter(|line| !line.is_blank());
        let least = filled.min_by_key(|line| line.indent());
        let width = least.map_or(0, Line::indent);
        let mut content = Excerpt::at(self.source, at);
        for line in lines {
            let margin: usize = line.text.chars().take(width).map(char::len_utf8).sum();
            content.push(&self.text[line.start + margin..line.end], line.start + margin);
        }
        (content, least.iter().flat_map(|line| line.text.chars().take(width)).collect())
    }

    pub fn heading(&mut self, level: usize, title: &str, at: usize) {
        self.prose();
        self.document.outline.open(level, title.trim().to_owned());
        self.section_starts.push(at);
    }

    /// The inside of a comment, any line of which may be a directive.
    pub fn comment(&mut self, inside: Range<usize>) {
        for line in lines(&self.text[inside.clone()]) {
            if line.text.trim_start().starts_with(directive::PREFIX) {
                let start = inside.start + line.start;
                self.comments.push(start..start + line.text.trim_end().len());
            }
        }
    }

    /// Something other than a block, so the waiting directives are for nothing.
    pub fn prose(&mut self) {
        let source = self.source;
        self.document.diagnostics.extend(self.comments.drain(..).map(|comment| {
            Diagnostic::error(Code::Directive, "no block follows this directive")
                .at(Span::new(source, comment), "")
                .help("put it just before a grammar, a diagram or a table")
        }));
    }

    /// Leaves a range out of the search for pins.
    pub fn hide(&mut self, range: Range<usize>) {
        self.not_prose.push(range);
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.document.diagnostics.push(diagnostic);
    }

    /// A code block that takes up `whole`. One in another language gives no block.
    pub fn code(
        &mut self,
        tag: &str,
        content: Excerpt,
        whole: Range<usize>,
        slot: Option<Slot>,
    ) -> Option<&mut Block> {
        let notation = Notation::tagged(tag);
        if !is_plain(tag) {
            self.hide(whole.clone());
            if notation.is_none() {
                self.prose();
                return None;
            }
        }
        let first = lines(&self.text[whole.clone()]).next().map_or("", |line| line.text.trim_end());
        let opening = self.span(whole.start..whole.start + first.len());
        let mut block = Block::new(content, notation, opening, self.document.outline.current());
        for comment in std::mem::take(&mut self.comments) {
            let span = |part: Range<usize>| {
                self.span(comment.start + part.start..comment.start + part.end)
            };
            block.directives.add(&self.text[comment.clone()], span);
        }
        block.slot = slot;
        if let Some(path) = included(&block.text) {
            block.take_content_from(path);
        }
        self.document.blocks.push(block);
        self.document.blocks.last_mut()
    }

    pub fn finish(self) -> Document {
        let prose = pin::may_hold_pins(self.text).then(|| Excerpt::whole(self.source, self.text));
        self.finish_with(prose)
    }

    /// Ends the document, looking for pins in what is not hidden of `prose`.
    pub fn finish_with(mut self, prose: Option<Excerpt>) -> Document {
        self.prose();
        let Some(prose) = prose else { return self.document };
        let in_blocks = self.document.blocks.iter().flat_map(|block| &block.comment_lines);
        self.not_prose.extend(in_blocks.map(|line| line.range()));
        self.not_prose.sort_by_key(|range| range.start);
        let mut shown = Vec::new();
        let mut from = 0;
        for hidden in &self.not_prose {
            let [start, end] = [hidden.start, hidden.end].map(|offset| prose.offset_of(offset));
            shown.extend((from < start).then_some(from..start));
            from = from.max(end);
        }
        shown.push(from..prose.text().len());
        for pin in pin::scan(&prose.select(shown)) {
            let section = self.section_at(pin.span().start as usize);
            self.document.pins.push((section, pin));
        }
        self.document
    }

    fn section_at(&self, offset: usize) -> SectionId {
        let after = self.section_starts.partition_point(|&start| start <= offset);
        after.checked_sub(1).unwrap_or(Outline::ROOT)
    }
}

/// The lines of a text, each ended by LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (end, text.get(end..).filter(|rest| !rest.is_empty())?);
        let (line, after) = rest.split_at(rest.find(['\n', '\r']).unwrap_or(rest.len()));
        end += line.len() + if after.starts_with("\r\n") { 2 } else { after.len().min(1) };
        Some(Line { text: line, start, end })
    })
}

pub fn is_plain(tag: &str) -> bool {
    PLAIN_TAGS.iter().any(|plain| tag.eq_ignore_ascii_case(plain))
}

/// The path in content that is only kramdown-rfc's `{::include PATH}` or AsciiDoc's
/// `include::PATH[]`.
fn included(content: &Excerpt) -> Option<Word> {
    let text = content.text().trim();
    let forms = [("{::include ", "}"), ("{::include-fold ", "}"), ("include::", "[]")];
    let path =
        forms.iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))?;
    let start = content.text().len() - content.text().trim_start().len();
    let span = content.span(start..start + text.len());
    (!path.contains('\n')).then(|| Word { text: path.trim().to_owned(), span })
}
