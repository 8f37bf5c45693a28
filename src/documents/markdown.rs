//! Markdown: code blocks, tables, headings, and the comments before a block.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{Block, Document, Outline, SectionId, Slot, directive, pin};
use crate::base::{Code, Diagnostic, Excerpt, SourceId, Span};
use crate::models::Notation;

/// Tags that say nothing about what a block holds.
const PLAIN_TAGS: [&str; 5] = ["", "text", "txt", "plain", "plaintext"];

pub fn read(source: SourceId, text: &str) -> Document {
    let mut reader = Reader {
        source,
        text,
        document: Document::default(),
        comments: Vec::new(),
        section_starts: vec![0],
        not_prose: Vec::new(),
    };
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut events = Parser::new_ext(text, options).into_offset_iter();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                let content = reader.content(&mut events, range.clone());
                reader.code_block(&kind, content, range);
            }
            Event::Start(Tag::Table(_)) => reader.table(range),
            Event::Start(Tag::HtmlBlock) => reader.html(range),
            Event::InlineHtml(_) => reader.html(range),
            Event::Start(Tag::Heading { level, .. }) => {
                reader.drop_comments();
                let inside = events.by_ref().map(|(event, _)| event);
                let inside = inside.take_while(|e| !matches!(e, Event::End(TagEnd::Heading(_))));
                let title = inside.filter_map(|event| match event {
                    Event::Text(text) | Event::Code(text) => Some(text.into_string()),
                    _ => None,
                });
                reader.document.outline.open(level as usize, title.collect());
                reader.section_starts.push(range.start);
            }
            Event::Start(Tag::Paragraph) => reader.drop_comments(),
            _ => {}
        }
    }
    reader.drop_comments();
    reader.find_pins();
    reader.document
}

struct Reader<'a> {
    source: SourceId,
    text: &'a str,
    document: Document,
    /// The insides of directive comments that wait for their block.
    comments: Vec<Range<usize>>,
    section_starts: Vec<usize>,
    /// Tagged code blocks, in which a pin is an example or belongs to the block.
    not_prose: Vec<Range<usize>>,
}

impl Reader<'_> {
    /// The text of a code block, without the indentation of whatever holds it.
    fn content<'e>(
        &self,
        events: impl Iterator<Item = (Event<'e>, Range<usize>)>,
        block: Range<usize>,
    ) -> Excerpt {
        let mut content = Excerpt::at(self.source, self.line_end(block.start));
        for (event, range) in events {
            let Event::Text(piece) = event else { break };
            content.push(&piece, range.start);
        }
        content
    }

    fn code_block(&mut self, kind: &CodeBlockKind, content: Excerpt, range: Range<usize>) {
        let (tag, lines) = match kind {
            CodeBlockKind::Fenced(info) => (tag(info), self.between_fences(&range)),
            CodeBlockKind::Indented => ("", self.lines(&range)),
        };
        let notation = Notation::tagged(tag);
        let plain = PLAIN_TAGS.iter().any(|plain| tag.eq_ignore_ascii_case(plain));
        if !plain {
            self.not_prose.push(range.clone());
        }
        if plain || notation.is_some() {
            self.add(content, notation, range.start, lines);
        } else {
            self.drop_comments();
        }
    }

    fn table(&mut self, range: Range<usize>) {
        let lines = self.lines(&range);
        let margin = range.start - lines.start;
        let mut content = Excerpt::at(self.source, range.start);
        let mut start = lines.start;
        for line in self.text[lines.clone()].split_inclusive('\n') {
            let lead = line.len() - line.trim_start_matches([' ', '\t', '>']).len();
            let lead = if start == lines.start { margin } else { lead };
            content.push(&line[lead..], start + lead);
            start += line.len();
        }
        self.add(content, None, range.start, lines);
    }

    fn add(&mut self, text: Excerpt, notation: Option<Notation>, at: usize, lines: Range<usize>) {
        let opening = at..at + self.text[at..self.line_end(at)].trim_end().len();
        let section = self.document.outline.current();
        let mut block = Block::new(text, notation, Span::new(self.source, opening), section);
        // A list's bullet stands on the first line only.
        let lead = self.text[self.line_start(at)..at].chars();
        let indent = lead.map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect();
        block.slot = Some(Slot { span: Span::new(self.source, lines), indent });
        for comment in self.comments.drain(..) {
            let span = |range: Range<usize>| {
                Span::new(self.source, comment.start + range.start..comment.start + range.end)
            };
            block.directives.add(&self.text[comment.clone()], span);
        }
        self.document.blocks.push(block);
    }

    fn html(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while let Some(found) = self.text[at..range.end].find("<!--") {
            let mut start = at + found + "<!--".len();
            at = self.text[start..range.end].find("-->").map_or(range.end, |end| start + end);
            for line in self.text[start..at].split_inclusive('\n') {
                if line.trim_start().starts_with(directive::PREFIX) {
                    self.comments.push(start..start + line.trim_end().len());
                }
                start += line.len();
            }
        }
    }

    /// Reports the waiting directives, now that something other than a block has followed them.
    fn drop_comments(&mut self) {
        self.document.diagnostics.extend(self.comments.drain(..).map(|comment| {
            Diagnostic::error(Code::Directive, "no block follows this directive")
                .at(Span::new(self.source, comment), "")
                .help("put it just before a grammar, a diagram or a table")
        }));
    }

    fn find_pins(&mut self) {
        if !pin::may_hold_pins(self.text) {
            return;
        }
        let in_blocks = self.document.blocks.iter().flat_map(|block| &block.comment_lines);
        let mut left_out: Vec<_> = in_blocks.map(|line| line.range()).collect();
        left_out.append(&mut self.not_prose);
        left_out.sort_by_key(|range| range.start);
        let mut prose = Excerpt::at(self.source, 0);
        let mut start = 0;
        let end = self.text.len();
        for range in left_out.into_iter().chain(std::iter::once(end..end)) {
            prose.push(&self.text[start..range.start.max(start)], start);
            start = range.end.max(start);
        }
        for pin in pin::scan(&prose) {
            let section = self.section_at(pin.span().start as usize);
            self.document.pins.push((section, pin));
        }
    }

    fn section_at(&self, offset: usize) -> SectionId {
        let after = self.section_starts.partition_point(|&start| start <= offset);
        after.checked_sub(1).unwrap_or(Outline::ROOT)
    }

    /// The whole lines of a fenced block's content. The closing fence may be missing.
    fn between_fences(&self, block: &Range<usize>) -> Range<usize> {
        let start = self.line_end(block.start);
        let all = self.lines(block);
        let last = self.line_start(all.end.saturating_sub(1)).max(start);
        let fence = self.text[block.start..].trim_start().get(..3).unwrap_or("```");
        let closed = self.text[last..all.end.max(last)].trim_end().ends_with(fence);
        start..if closed { last } else { all.end.max(start) }
    }

    /// The whole lines that `range` touches.
    fn lines(&self, range: &Range<usize>) -> Range<usize> {
        self.line_start(range.start)..self.line_end(range.end.saturating_sub(1).max(range.start))
    }

    fn line_start(&self, offset: usize) -> usize {
        let before = &self.text.as_bytes()[..offset];
        before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1)
    }

    fn line_end(&self, offset: usize) -> usize {
        let after = &self.text.as_bytes()[offset..];
        after.iter().position(|&byte| byte == b'\n').map_or(self.text.len(), |at| offset + at + 1)
    }
}

/// The language in an info string such as `abnf title="x"` or `{.mermaid}`.
fn tag(info: &str) -> &str {
    let info = info.trim_start_matches(['{', '.', ' ']);
    info.split([' ', '\t', ',', '{', '}', ':']).next().unwrap_or_default()
}
