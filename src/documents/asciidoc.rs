//! AsciiDoc: listing and literal blocks, section titles, and `//` comments.

use std::ops::Range;

use super::builder::{self, Builder, Line};
use super::slot::Enclosure;
use super::{Document, Slot, markdown};
use crate::base::SourceId;

/// Block styles whose content is shown as it stands or drawn from text, in no named language.
const PLAIN_STYLES: [&str; 6] = ["listing", "literal", "ditaa", "svgbob", "a2s", "goat"];

pub fn read(source: SourceId, text: &str) -> Document {
    let mut builder = Builder::new(source, text);
    let lines: Vec<_> = builder::lines(text).collect();
    // The language that an attribute list has given the next block, and where that list starts.
    let mut style: Option<(&str, usize)> = None;
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        at += 1;
        let rest = &lines[at..];
        let text = line.text.trim_end();
        let end_of = |closer: &str| rest.iter().position(|line| line.text.trim_end() == closer);
        if let Some(closer) = closer(text, style.is_some()) {
            let count = end_of(closer).unwrap_or(rest.len());
            let end = rest.get(count).map_or(builder.text.len(), |closer| closer.start);
            at += count + 1;
            if text.starts_with('/') {
                builder.comment(line.end..end);
                continue;
            }
            let (tag, start) = match style.take() {
                _ if text.starts_with('+') => ("raw", line.start),
                Some(style) => style,
                None => (text.strip_prefix("```").map_or("", markdown::tag), line.start),
            };
            let enclosure = Enclosure::Delimiter(closer.to_owned());
            block(&mut builder, tag, start, line.end..end, enclosure);
        } else if let Some(comment) = line.text.strip_prefix("//") {
            builder.hide(line.start..line.offset_of(comment));
            builder.comment(line.offset_of(comment)..line.end);
        } else if let Some(list) = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')) {
            style = language(list).map(|tag| (tag, line.start)).or(style);
        } else if let Some((level, title, underlined)) = title(line, rest.first()) {
            builder.heading(level, title, line.start);
            at += usize::from(underlined);
            style = None;
        } else if text.is_empty() || text == "+" || is_caption(text) {
            // These may stand between a block and what is said of it.
        } else if let Some((tag, start)) = style.take() {
            let count = rest.iter().take_while(|line| !line.is_blank()).count();
            at += count;
            block(&mut builder, tag, start, line.start..lines[at - 1].end, Enclosure::Paragraph);
        } else {
            builder.prose();
        }
    }
    builder.finish()
}

fn block(
    builder: &mut Builder,
    tag: &str,
    start: usize,
    lines: Range<usize>,
    enclosure: Enclosure,
) {
    let content = builder.verbatim(lines.clone());
    let slot = Slot::new(builder.span(lines.clone()), "", enclosure);
    let slot = if builder.text[..lines.start].ends_with(['\n', '\r']) {
        slot
    } else {
        slot.on_a_new_line()
    };
    builder.code(tag, content, start..lines.end, Some(slot));
}

/// The line that ends a verbatim block, if `line` opens one.
fn closer(line: &str, is_styled: bool) -> Option<&str> {
    let is_run = |mark| line.len() >= 4 && line.chars().all(|c| c == mark);
    if ['-', '.', '/', '+'].into_iter().any(is_run) || is_styled && line == "--" {
        return Some(line);
    }
    line.starts_with("```").then_some("```")
}

/// The language in an attribute list such as `source,abnf`, if it is that of a verbatim block.
fn language(list: &str) -> Option<&str> {
    let mut values = list.split(',').map(|value| value.trim().trim_matches('"'));
    let style = values.next()?.split(['#', '.', '%']).next()?;
    let language = values.next().map(|value| value.strip_prefix("language=").unwrap_or(value));
    let language = language.filter(|value| !value.contains('=')).map(|tag| tag.trim_matches('"'));
    let is = |name: &str| style.eq_ignore_ascii_case(name);
    match style {
        "" => language,
        _ if is("source") => language.or(Some("")),
        _ if PLAIN_STYLES.into_iter().any(is) => Some(""),
        _ => ["mermaid", "plantuml", "graphviz"].into_iter().any(is).then_some(style),
    }
}

/// A section's level and title, and whether it takes up the next line too.
fn title<'a>(line: &Line<'a>, next: Option<&Line>) -> Option<(usize, &'a str, bool)> {
    let title = line.text.trim_start_matches(['=', '#']);
    let level = line.text.len() - title.len();
    if level > 0 && title.starts_with(char::is_whitespace) && !title.trim().is_empty() {
        return Some((level, title, false));
    }
    // An underline looks like a delimiter, but matches its title in length.
    let under = next?.text.trim_end();
    let level =
        ['=', '-', '~', '^'].into_iter().position(|mark| under.chars().all(|c| c == mark))?;
    let fits = under.len() > 1 && line.text.trim_end().chars().count().abs_diff(under.len()) < 2;
    let is_title =
        line.text.starts_with(char::is_alphanumeric) && !line.text.trim_end().ends_with(':');
    (fits && is_title).then_some((level + 1, line.text, true))
}

fn is_caption(line: &str) -> bool {
    line.strip_prefix('.').is_some_and(|rest| !rest.starts_with([' ', '.']))
}
