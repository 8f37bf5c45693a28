//! Blocks and comments that stand in Markdown in some other syntax: HTML, shortcodes, MyST, JSX.

use std::ops::Range;

use super::fences::{Fence, tag};
use crate::base::{Code, Diagnostic, Excerpt};
use crate::documents::builder::{self, Builder, Line};
use crate::documents::slot::Enclosure;
use crate::documents::{Slot, escapes, rst, sphinx};

/// Ranges are in the cleaned text of the document.
pub struct Embedded<'a> {
    pub whole: Range<usize>,
    pub content: Range<usize>,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Comment,
    /// A colon fence, or one of MyST's directives.
    Directive(Fence<'a>),
    /// Code in an HTML element, a shortcode or a JSX attribute.
    Enclosed {
        tag: &'a str,
        host: Host,
    },
    Unclosed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Host {
    Pre,
    /// Any other element. Markdown ends it at a blank line.
    Html,
    Shortcode,
    Script,
}

pub struct Opener<'a> {
    pub content_start: usize,
    pub closer: &'static str,
    pub kind: Kind<'a>,
}

/// What the first of `lines` opens, if it is something that a closer ends.
pub fn opener<'a>(text: &'a str, lines: &[Line<'a>]) -> Option<Opener<'a>> {
    let line = lines.first()?;
    let start = line.text.trim_start();
    let opener = |rest: &str, closer, kind| {
        Some(Opener { content_start: line.offset_of(rest), closer, kind })
    };
    let comments = [("{/*", "*/}"), ("{::comment}", "{:/"), ("{% comment %}", "{% endcomment")];
    if let Some((rest, closer)) =
        comments.iter().find_map(|(open, close)| Some((start.strip_prefix(open)?, close)))
    {
        return opener(rest, closer, Kind::Comment);
    }
    if start.starts_with("<Mermaid") {
        // `<Mermaid chart={` and a template string, which may begin a line or two below.
        let tag_end = lines[..lines.len().min(3)].last()?.end;
        let (before, _) = text[line.start..tag_end]
            .split_once("{`")
            .filter(|(before, _)| !before.contains('>'))?;
        let kind = Kind::Enclosed { tag: "mermaid", host: Host::Script };
        return Some(Opener { content_start: line.start + before.len() + 2, closer: "`}", kind });
    }
    let (rest, closer, tag, host) = shortcode(start).or_else(|| element(start))?;
    opener(rest, closer, Kind::Enclosed { tag, host })
}

/// The content in `found`, which ends where a closer's name was found.
pub fn before_closer(text: &str, found: Range<usize>) -> Range<usize> {
    let inside = &text[found.clone()];
    let openers = ["{{<", "{{%", "{%-", "{%", "</code>"];
    let content = openers.iter().find_map(|opener| inside.trim_end().strip_suffix(opener));
    found.start..found.start + content.unwrap_or(inside).len()
}

/// Hugo's `{{< mermaid >}}` and `{{< highlight abnf >}}`, and the same in Jekyll's `{% … %}`.
fn shortcode(line: &str) -> Option<(&str, &'static str, &str, Host)> {
    let forms = [("{{<", ">}}"), ("{{%", "%}}"), ("{%", "%}")];
    let (inside, rest) =
        forms.iter().find_map(|(open, close)| line.strip_prefix(open)?.split_once(close))?;
    let mut words = inside.trim_matches('-').split_whitespace().map(|word| word.trim_matches('"'));
    let is_hugo = line.starts_with("{{");
    let (closer, tag) = match words.next()? {
        _ if inside.trim_end().ends_with('/') => return None,
        "mermaid" => (if is_hugo { "/mermaid" } else { "endmermaid" }, "mermaid"),
        "highlight" => (if is_hugo { "/highlight" } else { "endhighlight" }, words.next()?),
        _ => return None,
    };
    Some((rest, closer, tag, Host::Shortcode))
}

/// `<pre>` with or without a language, and `<div class="mermaid">`.
fn element(line: &str) -> Option<(&str, &'static str, &str, Host)> {
    let (opening, rest) = line.strip_prefix('<')?.split_once('>')?;
    let name = opening.split_whitespace().next()?;
    let code = rest.trim_start().strip_prefix("<code").and_then(|code| code.split_once('>'));
    let language = language(opening).or(code.and_then(|(attributes, _)| language(attributes)));
    match name {
        "pre" => {
            Some((code.map_or(rest, |(_, rest)| rest), "</pre>", language.unwrap_or(""), Host::Pre))
        }
        "div" if language == Some("mermaid") => Some((rest, "</div>", "mermaid", Host::Html)),
        _ => None,
    }
}

/// The language that some attributes give, in HTML or in one of kramdown's attribute lists.
pub fn language(attributes: &str) -> Option<&str> {
    let words = || {
        attributes
            .split(|c: char| c.is_whitespace() || "\"'={}".contains(c))
            .filter(|word| !word.is_empty())
    };
    let named =
        words().zip(words().skip(1)).find(|(name, _)| *name == "lang" || name.ends_with("-type"));
    let mut classes = words().map(|word| word.trim_start_matches([':', '.']));
    let class = classes.find_map(|word| {
        word.strip_prefix("language-")
            .or((word == "mermaid" && attributes.contains("class")).then_some(word))
    });
    class.or(named.map(|(_, language)| language))
}

pub fn add(builder: &mut Builder, clean: &Excerpt, embedded: Embedded) {
    let text = builder.text;
    let offset = |at: usize| text.ceil_char_boundary(clean.span(at..at).start as usize);
    // A cleaned line end is the last byte of the saved one, so an end is found from the left.
    let after = |at: usize| {
        if at == 0 { 0 } else { text.ceil_char_boundary(clean.span(at - 1..at).end as usize) }
    };
    let whole = offset(embedded.whole.start)..after(embedded.whole.end);
    let content = after(embedded.content.start)..after(embedded.content.end);
    let lines = Vec::from_iter(builder::lines_in(text, content.clone()));
    match embedded.kind {
        Kind::Comment => builder.comment(content),
        Kind::Directive(fence) => directive(builder, &fence, whole, content.end, &lines),
        Kind::Enclosed { tag, host } => enclosed(builder, tag, host, whole, &lines),
        Kind::Unclosed => builder.report(
            Diagnostic::warning(Code::Syntax, "this block is never closed, and is not checked")
                .at(builder.span(whole.start..whole.start), ""),
        ),
    }
}

fn directive(
    builder: &mut Builder,
    fence: &Fence,
    whole: Range<usize>,
    end: usize,
    lines: &[Line],
) {
    let name = tag(fence.info);
    if name == "eval-rst" {
        return rst::walk(builder, lines);
    }
    let argument = fence.info.split_once('}').map_or("", |(_, argument)| argument.trim());
    // In Mermaid, the lines between `---` are the diagram's own settings.
    let is_rule = |line: &Line| line.text.trim() == "---";
    let yaml = lines.split_first().filter(|(first, _)| is_rule(first) && name != "mermaid");
    let count = yaml.and_then(|(_, rest)| rest.iter().position(is_rule)).map(|closer| closer + 2);
    let (options, content) = lines.split_at(count.unwrap_or_else(|| sphinx::option_count(lines)));
    let content = if options.is_empty() { content } else { builder::unpadded(content) };
    let start = content.first().map_or(end, |first| first.start);
    let (text, margin) = builder.dedented(content, start);
    let margin = if content.is_empty() { super::indent(builder.text, whole.start) } else { margin };
    let slot =
        Slot::new(builder.span(start..end), &margin, Enclosure::Fence(fence.marks.to_owned()));
    let slot = Some(slot).filter(|_| builder.text[..start].ends_with(['\n', '\r']));
    sphinx::Directive { name, argument, options }.add(builder, "", text, whole, slot);
}

fn enclosed(builder: &mut Builder, tag: &str, host: Host, whole: Range<usize>, lines: &[Line]) {
    // The rest of the opener's line and the start of the closer's are no lines of the content.
    let (lines, is_apart) = match lines {
        [first, inner @ ..] if first.is_blank() && first.end > first.start + first.text.len() => {
            match inner {
                [inner @ .., last]
                    if last.is_blank() && last.end == last.start + last.text.len() =>
                {
                    (inner, true)
                }
                _ => {
                    (inner, inner.last().is_none_or(|last| last.end > last.start + last.text.len()))
                }
            }
        }
        _ => (lines, false),
    };
    let after_opener =
        builder::lines_in(builder.text, whole.clone()).next().map_or(whole.end, |line| line.end);
    let range = lines
        .first()
        .zip(lines.last())
        .map_or(after_opener..after_opener, |(first, last)| first.start..last.end);
    let (content, margin) = builder.dedented(lines, range.start);
    let enclosure = match host {
        Host::Pre if !content.text().contains('<') => Some(Enclosure::XmlText),
        Host::Shortcode => builder::lines_in(builder.text, range.end..whole.end)
            .next()
            .map(|closer| Enclosure::Delimiter(closer.text.trim().to_owned())),
        _ => None,
    };
    let slot = enclosure
        .filter(|_| is_apart)
        .map(|enclosure| Slot::new(builder.span(range), &margin, enclosure));
    let content = if matches!(host, Host::Pre | Host::Html) {
        escapes::without_entities(&content)
    } else {
        content
    };
    builder.code(tag, content, whole, slot);
}
