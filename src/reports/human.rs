//! Diagnostics for a terminal, with the source lines that they point at.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::base::{Diagnostic, Mark, Severity, Sources};

/// A mark covers at most this many lines, and shows this many bytes of a line on either side.
const LINES: usize = 3;
const REACH: usize = 400;

/// The text holds colour codes, which the stream that prints it removes where they are unwanted.
pub fn diagnostic(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level.primary_title(inert(&diagnostic.message)).id(diagnostic.code.name());
    let marks = diagnostic.marks.iter().enumerate();
    let snippets = marks.map(|(index, mark)| {
        let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        snippet(mark, kind, sources)
    });
    let notes = diagnostic.notes.iter().map(|note| Level::NOTE.message(inert(note)));
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(inert(help)));
    let group = Group::with_title(title).elements(snippets).elements(notes.chain(help));
    Renderer::styled().render(&[group]) + "\n\n"
}

/// Only the marked lines are handed over, so that the cost does not grow with the file.
fn snippet<'a>(
    mark: &'a Mark,
    kind: AnnotationKind,
    sources: &'a Sources,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let source = &sources[mark.span.source];
    let text = source.text();
    let start = text.floor_char_boundary(mark.span.start as usize);
    let end = text.ceil_char_boundary((mark.span.end as usize).min(start + REACH));
    let end = text[start..end].match_indices('\n').nth(LINES - 1).map_or(end, |(at, _)| start + at);
    let first = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let last = text[end..].find(['\r', '\n']).map_or(text.len(), |at| end + at);
    let last = text.ceil_char_boundary(last.min(end + REACH));
    let label = Some(inert(&mark.text)).filter(|label| !label.is_empty());
    Snippet::source(&text[first..last])
        .path(one_line(source.name()))
        .line_start(sources.position(mark.span).line)
        .annotation(kind.span(start - first..end - first).label(label))
}

/// Users' text with its control characters made visible, so that it cannot drive a terminal.
pub fn inert(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) && c != '\n' {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Whether a character controls a terminal, or reorders the text around it.
pub fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A diagnostic as a terminal shows it, without colours.
pub fn plain(found: &Diagnostic, sources: &Sources) -> String {
    anstream::adapter::strip_str(diagnostic(found, sources).trim_end()).to_string()
}

/// Users' text, inert and on one line.
pub fn one_line(text: &str) -> String {
    inert(&text.replace('\n', " "))
}
