//! Markdown: code blocks, tables, lists, headings, and the comments before a block.

mod embedded;
mod extensions;
mod fences;

use std::ops::Range;

use memchr::memmem;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use self::fences::Fence;
pub use self::fences::tag;
use super::builder::{self, Builder, Waiting, is_plain};
use super::slot::{self, Enclosure};
use super::{Document, Slot, directive, pin};
use crate::base::{Excerpt, Source, SourceId};
use crate::notations::{Notation, has_arrow};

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
            && !["~~~", "    ", "---", ":::"].iter().any(|sign| has(text, sign))
            && (memchr::memchr2(b'{', b'%', text.as_bytes()).is_none()
                || !["{%", "{:", "{/*", directive::PREFIX].iter().any(|sign| has(text, sign)))
            && !has_arrow(text)
    };
    let is_foreign = |code: &str| {
        let mut lines = code.lines();
        let info = lines.next().unwrap_or("");
        let first = lines.find(|line| !line.trim().is_empty()).unwrap_or("");
        let is_word = info.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_word
            && !is_plain(info)
            && Notation::tagged(info).is_none()
            && fences::meant(info, first).is_none()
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

pub(super) fn parse(mut builder: Builder, saved: &Excerpt) -> Document {
    let text = builder.text;
    let (edited, embedded) = extensions::commonmark(saved);
    let clean = edited.as_ref().unwrap_or(saved);
    let mut embedded = embedded.into_iter().peekable();
    let mut events = Parser::new_ext(clean.text(), Options::ENABLE_TABLES).into_offset_iter();
    let mut list: Option<List> = None;
    let mut depth = 0;
    while let Some((event, within)) = events.next() {
        let range = || {
            let range = clean.span(within.clone()).range();
            range.start..text.ceil_char_boundary(range.end)
        };
        let is_before = |next: &embedded::Embedded| {
            saved.span(next.whole.clone()).range().start < range().start
        };
        while let Some(next) = embedded.next_if(is_before) {
            embedded::add(&mut builder, saved, next);
        }
        if let (Some(list), Event::Start(Tag::CodeBlock(_) | Tag::Table(_) | Tag::HtmlBlock)) =
            (&mut list, &event)
        {
            list.blocks.push(within.clone());
        }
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
                let first = builder::lines_in(text, range()).next().filter(|_| depth == 0);
                first.iter().for_each(|line| builder.title_of_arrow(level as usize, line));
                builder.heading(level as usize, &title.collect::<String>(), range().start);
            }
            Event::Start(Tag::List(_)) => {
                let items = &clean.text()[within.clone()];
                if depth == 0 && has_arrow(items) {
                    // A directive before a list is for the code in it, if it has any.
                    let has_code = items.contains("```") || items.contains("~~~");
                    list = Some(List { waiting: builder.begin(!has_code), blocks: Vec::new() });
                }
                depth += 1;
            }
            Event::End(TagEnd::List(_)) => {
                depth -= 1;
                if let Some(list) = list.take_if(|_| depth == 0) {
                    list.add(&mut builder, clean, within.clone());
                }
            }
            Event::Start(Tag::Paragraph) if is_broken_table(&clean.text()[within.clone()]) => {
                table(&mut builder, range());
            }
            Event::Start(Tag::Paragraph) => {
                if depth == 0 && has_arrow(&clean.text()[within.clone()]) {
                    builder.paragraph_of_arrows(range());
                }
                builder.prose();
            }
            _ => {}
        }
    }
    embedded.for_each(|next| embedded::add(&mut builder, saved, next));
    builder.finish()
}

/// A list that may hold arrows, and is still being parsed.
struct List {
    waiting: Waiting,
    /// The code, tables and HTML in it, which are no part of its text.
    blocks: Vec<Range<usize>>,
}

impl List {
    fn add(self, builder: &mut Builder, clean: &Excerpt, within: Range<usize>) {
        let text = clean.text();
        let within =
            within.start..within.start + text[within].trim_end_matches(['\n', ' ', '>']).len();
        let margin = within.start - line_start(text, within.start);
        let mut blocks = self.blocks.iter().peekable();
        let own = builder::lines_in(text, lines(text, &within)).filter_map(|line| {
            while blocks.next_if(|block| block.end <= line.start).is_some() {}
            let lead = line.text.bytes().take(margin).take_while(|byte| b" \t>".contains(byte));
            let start = within.start.max(line.start + lead.count());
            blocks.peek().is_none_or(|block| block.start >= line.end).then_some(start..line.end)
        });
        let content = clean.select(own);
        let range = clean.span(within).range();
        let range = range.start..builder.text.ceil_char_boundary(range.end);
        // Only a list that is its lines as they were saved can be written back.
        let is_whole =
            builder::lines_in(builder.text, range.clone()).count() == content.lines().count();
        let slot = is_whole.then(|| whole_lines(builder, &range, Enclosure::Open));
        builder.list_of_arrows(self.waiting, content, range, slot);
    }
}

fn code_block(builder: &mut Builder, kind: &CodeBlockKind, content: Excerpt, range: Range<usize>) {
    let text = builder.text;
    let CodeBlockKind::Fenced(info) = kind else {
        let slot = whole_lines(builder, &range, Enclosure::Open);
        builder.code(listed_tag(text, &range), content, range, Some(slot));
        return;
    };
    let opening = text[range.clone()].trim_start();
    let rest = opening.trim_start_matches(if opening.starts_with('~') { '~' } else { '`' });
    let fence = &opening[..opening.len() - rest.len()];
    let first = builder::lines_in(text, range.clone()).next().map_or(0, |line| line.text.len());
    let opening = builder.span(range.start..range.start + first);
    if let Some(slip) = fences::slip(&Fence { marks: fence, info }, opening, &content) {
        builder.warn_unless_skipped(slip);
    }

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
    let tag = if info.is_empty() { listed_tag(text, &range) } else { tag(info) };
    builder.code(tag, content, range, Some(slot));
}

/// The tag in one of kramdown's attribute lists, such as `{: .language-abnf}`, next to a block.
fn listed_tag<'a>(text: &'a str, block: &Range<usize>) -> &'a str {
    let Range { start, end } = lines(text, block);
    let beside = [end..line_end(text, end), line_start(text, start.saturating_sub(1))..start];
    let lists = beside.into_iter().filter_map(|line| text[line].trim().strip_prefix("{:"));
    lists.filter_map(embedded::language).find(|tag| Notation::tagged(tag).is_some()).unwrap_or("")
}

/// Markdown takes a table for a paragraph if its rule has more or fewer cells than its headings.
fn is_broken_table(paragraph: &str) -> bool {
    let rows = || paragraph.lines().map(str::trim);
    let is_rule = |row: &str| row.contains('-') && row.chars().all(|c| "|-: ".contains(c));
    rows().all(|row| row.starts_with('|')) && rows().nth(1).is_some_and(is_rule)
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
