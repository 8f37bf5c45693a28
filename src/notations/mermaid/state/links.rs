//! Takes the arrows of a state diagram apart again, for an edit. The reader keeps only their spans.

use crate::base::Span;
use crate::models::Drawing;
use crate::notations::mermaid::extras::Link;

/// The spans of `drawing` must be offsets into `text`.
pub fn links<'a>(drawing: &Drawing, text: &'a str) -> Vec<Link<'a>> {
    let link = |(index, span): (usize, Span)| {
        let (start, end) = (span.range().start, span.range().end);
        let mention = |start: usize| {
            let rest = &text[start..];
            let id =
                rest.split(|c: char| c.is_whitespace() || ":-".contains(c)).next().unwrap_or("");
            let length = id.len() + class_length(&rest[id.len()..]);
            (id, Span::new(span.source, start..start + length))
        };
        let (_, target) = text[start..end].split_once("-->").unwrap_or_default();
        let ends = [mention(start), mention(end - target.trim_start().len())];
        let written = text.get(ends[1].1.range().end..end).unwrap_or("");
        Link { arrow: Some(index), statement: index, ends, written, ..Link::default() }
    };
    drawing.arrows.iter().map(|arrow| arrow.span).enumerate().map(link).collect()
}

/// The length of the `:::class` with which `text` begins, if it does.
pub fn class_length(text: &str) -> usize {
    let Some(name) = text.strip_prefix(":::") else { return 0 };
    ":::".len() + name.find(|c: char| c.is_whitespace() || ":-".contains(c)).unwrap_or(name.len())
}
