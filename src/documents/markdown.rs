//! Markdown: code blocks, tables, headings, and the comments before a block.

use std::ops::Range;

use memchr::memmem;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::builder::{Builder, is_plain};
use super::slot::{self, Enclosure};
use super::{Document, Slot, pin};
use crate::base::{Excerpt, Source, SourceId};
use crate::notations::Notation;

pub fn read(id: SourceId, source: &Source) -> Document {
    // Markdown takes a no-break space for a letter, so one that a paste left would undo a fence or
    // a table. The parser therefore sees the cleaned text, and its offsets are mapped back.
    let clean = Excerpt::of(id, source);
    if holds_nothing(clean.text()) {
        return Document::default();
    }
    parse(Builder::new(id, source.text()), &clean)
}

/// Whether the text is plainly no more than prose and fenced code in other languages, as most pages
/// are, so that it need not be parsed.
pub(super) fn holds_nothing(text: &str) -> bool {
    let has = |text: &str, sign: &str| memmem::find(text.as_bytes(), sign.as_bytes()).is_some();
    // A table has a bar, and other code is fenced or indented. HTML or front matter may hide a fence.
    let is_prose = |text: &str| {
        memchr::memchr3(b'|', b'\t', b'<', text.as_bytes()).is_none()
            && !["~~~", "    ", "---"].iter().any(|sign| has(text, sign))
    };
    let is_foreign = |code: &str| {
        let info = code.lines().next().unwrap_or("");
        let is_word = info.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_word && !is_plain(info) && Notation::tagged(info).is_none()
    };
    let mut fences = memmem::find_iter(text.as_bytes(), "```");
    let mut prose = 0;
    while let Some(open) = fences.next() {
        let Some(close) = fences.next() else { return false };
        let are_lines = [open, close].iter().all(|&at| text[..at].ends_with('\n'))
            && text[close..].lines().next() == Some("```");
        if !(are_lines && is_prose(&text[prose..open]) && is_foreign(&text[open + 3..close])) {
            return false;
        }
        prose = close;
    }
    is_prose(&text[prose..]) && !pin::may_hold_pins(text)
}

pub(super) fn parse(mut builder: Builder, clean: &Excerpt) -> Document {
    let text = builder.text;
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut events = Parser::new_ext(clean.text(), options).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let range = || {
            let range = clean.span(range).range();
            range.start..text.ceil_char_boundary(range.end)
        };
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                let pieces = events
                    .by_ref()
                    .map_while(|(event, range)| matches!(event, Event::Text(_)).then_some(range));
                let content = clean.select(pieces);
                code_block(&mut builder, &kind, content, range());
            }
            Event::Start(Tag::Table(_)) => table(&mut builder, range()),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => html(&mut builder, range()),
            Event::Start(Tag::Heading { level, .. }) => {
                let inside = events.by_ref().map(|(event, _)| event);
                let inside = inside.take_while(|e| !matches!(e, Event::End(TagEnd::Heading(_))));
                let title = inside.filter_map(|event| match event {
                    Event::Text(text) | Event::Code(text) => Some(text.into_string()),
                    _ => None,
                });
                builder.heading(level as usize, &title.collect::<String>(), range().start);
            }
            Event::Start(Tag::Paragraph) => builder.prose(),
            _ => {}
        }
    }
    builder.finish()
}

fn code_block(builder: &mut Builder, kind: &CodeBlockKind, content: Excerpt, range: Range<usize>) {
    let text = builder.text;
    let CodeBlockKind::Fenced(info) = kind else {
        let slot = whole_lines(builder, &range, Enclosure::Open);
        builder.code("", content, range, Some(slot));
        return;
    };
    let opening = text[range.clone()].trim_start();
    let rest = opening.trim_start_matches(if opening.starts_with('~') { '~' } else { '`' });
    let fence = &opening[..opening.len() - rest.len()];

    // The closing fence may be missing.
    let start = line_end(text, range.start);
    let all_end = lines(text, &range).end.max(start);
    let last = line_start(text, all_end.saturating_sub(1)).max(start);
    let last_line = text[last..all_end].trim_start_matches(|c: char| c == '>' || c.is_whitespace());
    let end = if slot::closes_fence(last_line, fence) { last } else { all_end };
    let enclosure = Enclosure::Fence(fence.to_owned());
    let slot = Slot::new(builder.span(start..end), &indent(text, range.start), enclosure);
    let slot = if text[..start].ends_with(['\n', '\r']) { slot } else { slot.on_a_new_line() };
    let content =
        if content.text().is_empty() { Excerpt::at(builder.source, start) } else { content };
    builder.code(tag(info), content, range, Some(slot));
}

fn table(builder: &mut Builder, range: Range<usize>) {
    let lines = lines(builder.text, &range);
    let mut content = Excerpt::at(builder.source, range.start);
    let mut start = lines.start;
    for line in builder.text[lines.clone()].split_inclusive('\n') {
        let lead = line.len() - line.trim_start_matches([' ', '\t', '\u{a0}', '>']).len();
        let lead = if start == lines.start { range.start - start } else { lead };
        content.push(&line[lead..], start + lead);
        start += line.len();
    }
    let slot = whole_lines(builder, &range, Enclosure::Paragraph);
    builder.code("", content, range, Some(slot));
}

fn html(builder: &mut Builder, range: Range<usize>) {
    let mut at = range.start;
    while let Some(found) = builder.text[at..range.end].find("<!--") {
        let start = at + found + "<!--".len();
        at = builder.text[start..range.end].find("-->").map_or(range.end, |end| start + end);
        builder.comment(start..at);
    }
}

/// The slot of a block that has no fence, and so may share its first line with a list's bullet.
fn whole_lines(builder: &Builder, range: &Range<usize>, enclosure: Enclosure) -> Slot {
    let lines = lines(builder.text, range);
    let lead = builder.text[lines.start..range.start].to_owned();
    Slot { lead, ..Slot::new(builder.span(lines), &indent(builder.text, range.start), enclosure) }
}

/// What keeps a later line in the lists and quotations that hold `offset`.
fn indent(text: &str, offset: usize) -> String {
    let lead = text[line_start(text, offset)..offset].chars();
    lead.map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect()
}

/// The whole lines that `range` touches.
fn lines(text: &str, range: &Range<usize>) -> Range<usize> {
    line_start(text, range.start)..line_end(text, range.end.saturating_sub(1).max(range.start))
}

fn line_start(text: &str, offset: usize) -> usize {
    (0..offset).rfind(|&at| ends_line(text, at)).map_or(0, |at| at + 1)
}

fn line_end(text: &str, offset: usize) -> usize {
    (offset..text.len()).find(|&at| ends_line(text, at)).map_or(text.len(), |at| at + 1)
}

fn ends_line(text: &str, at: usize) -> bool {
    let byte = |at| text.as_bytes().get(at).copied();
    byte(at) == Some(b'\n') || byte(at) == Some(b'\r') && byte(at + 1) != Some(b'\n')
}

/// The language in an info string such as `abnf title="x"` or `{.mermaid}`.
pub fn tag(info: &str) -> &str {
    let info = info.trim_start_matches(['{', '.', ' ']);
    info.split([' ', '\t', ',', '{', '}', ':']).next().unwrap_or_default()
}
