//! AsciiDoc: listing and literal blocks, section titles, and `//` comments.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::builder::{self, Builder, Line};
use super::include::{self, Part};
use super::slot::Enclosure;
use super::{Document, Slot, Word, bullets, markdown};
use crate::base::{Excerpt, SourceId};

/// Block styles whose content is shown as it stands or drawn from text, in no named language.
const PLAIN_STYLES: [&str; 6] = ["listing", "literal", "ditaa", "svgbob", "a2s", "goat"];

const CONDITIONALS: [&str; 4] = ["ifdef::", "ifndef::", "ifeval::", "endif::"];

/// The document's attributes, such as `:source-language: abnf`.
type Attributes<'a> = FxHashMap<&'a str, &'a str>;

pub fn read(source: SourceId, text: &str) -> Document {
    let mut builder = Builder::new(source, text);
    let lines: Vec<_> = builder::lines(text).collect();
    // The language that an attribute list has given the next block, and where that list starts.
    let mut style: Option<(&str, usize)> = None;
    let mut attributes = Attributes::default();
    // The lines before this one have been looked at for a list.
    let mut listed = 0;
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        at += 1;
        let rest = &lines[at..];
        let text = line.text.trim_end();
        let default = attributes.get("source-language").copied().unwrap_or("");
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
                None if text.starts_with('-') => (default, line.start),
                None => (text.strip_prefix("```").map_or("", markdown::tag), line.start),
            };
            let enclosure = Enclosure::Delimiter(closer.to_owned());
            block(&mut builder, &attributes, tag, start, line.end..end, enclosure);
        } else if let Some(comment) = line.text.strip_prefix("//") {
            builder.hide(line.start..line.offset_of(comment));
            builder.comment(line.offset_of(comment)..line.end);
        } else if let Some(list) = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')) {
            style = language(list, default).map(|tag| (tag, line.start)).or(style);
        } else if let Some((name, value)) = attribute(text) {
            attributes.insert(name, value);
        } else if let Some((path, _)) =
            text.strip_prefix("mermaid::").and_then(|rest| rest.split_once('['))
        {
            let empty = Excerpt::at(source, line.start);
            if let Some(block) = builder.code("mermaid", empty, line.start..line.end, None) {
                let path = Word { text: expanded(path, &attributes), span: block.opening };
                block.take_content_from(path, Part::default());
            }
        } else if CONDITIONALS.iter().any(|name| text.starts_with(name)) {
            // Every branch is read, since each is shown somewhere.
        } else if let Some((level, title, underlined)) = title(line, rest.first()) {
            builder.title_of_arrow(level, line);
            builder.heading(level, title, line.start);
            at += usize::from(underlined);
            style = None;
        } else if text.is_empty() || text == "+" || is_caption(text) {
            // These may stand between a block and what is said of it.
        } else if let Some((tag, start)) = style.take() {
            let count = rest.iter().take_while(|line| !line.is_blank()).count();
            at += count;
            let paragraph = line.start..lines[at - 1].end;
            block(&mut builder, &attributes, tag, start, paragraph, Enclosure::Paragraph);
        } else {
            if at > listed {
                listed = at - 1 + bullets::add(&mut builder, &lines[at - 1..]);
            }
            builder.prose();
        }
    }
    builder.finish()
}

fn block(
    builder: &mut Builder,
    attributes: &Attributes,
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
    let block = builder.code(tag, content, start..lines.end, Some(slot));
    if let Some(path) = block.and_then(|block| block.content_from.as_mut()) {
        path.text = expanded(&path.text, attributes);
    }
}

/// The name and the value in a line such as `:examples: ../grammars`.
fn attribute(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    (!name.is_empty() && !name.contains(' ')).then(|| (name, value.trim()))
}

/// A path with the attribute that begins it put in, as in `{examples}/door.abnf`.
fn expanded(path: &str, attributes: &Attributes) -> String {
    let expanded =
        path.strip_prefix('{').and_then(|path| path.split_once('}')).and_then(|(name, rest)| {
            let value = attributes.get(name).copied().or((name == "docdir").then_some("."))?;
            Some([value, rest].concat())
        });
    expanded.unwrap_or_else(|| path.to_owned())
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
fn language<'a>(list: &'a str, default: &'a str) -> Option<&'a str> {
    let mut values = list.split(',').map(|value| value.trim().trim_matches('"'));
    let style = values.next()?.split(['#', '.', '%']).next()?;
    let language =
        include::attribute(list, "language").or(values.next().filter(|value| !value.contains('=')));
    let is = |name: &str| style.eq_ignore_ascii_case(name);
    match style {
        "" => language,
        _ if is("source") => language.or(Some(default)),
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
