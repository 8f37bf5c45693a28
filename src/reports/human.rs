//! Diagnostics for a terminal, with the source lines that they point at.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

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
    let (snippets, places): (Vec<_>, Vec<_>) = snippets.unzip();
    let notes = diagnostic.notes.iter().map(|note| Level::NOTE.message(inert(note)));
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(inert(help)));
    let group = Group::with_title(title).elements(snippets).elements(notes.chain(help));
    let text = Renderer::styled().render(&[group]) + "\n\n";
    places.iter().flatten().fold(text, |text, [shown, real]| text.replacen(shown, real, 1))
}

/// Only the text around the mark is handed over, so that the cost grows with neither the file nor
/// the line. The renderer counts the column from where the line is cut, so if it is, this also gives
/// the place that the renderer will show, and the real one.
fn snippet<'a>(
    mark: &'a Mark,
    kind: AnnotationKind,
    sources: &'a Sources,
) -> (Snippet<'a, Annotation<'a>>, Option<[String; 2]>) {
    let source = &sources[mark.span.source];
    let text = source.text();
    let start = text.floor_char_boundary(mark.span.start as usize);
    let end = text.ceil_char_boundary((mark.span.end as usize).min(start + REACH));
    let end = text[start..end].match_indices('\n').nth(LINES - 1).map_or(end, |(at, _)| start + at);
    let before = text.floor_char_boundary(start.saturating_sub(REACH));
    let after = text.ceil_char_boundary(end + REACH);
    let first = text[before..start].rfind(['\r', '\n']).map_or(before, |at| before + at + 1);
    let last = text[end..after].find(['\r', '\n']).map_or(after, |at| end + at);
    let label = Some(inert(&mark.text)).filter(|label| !label.is_empty());
    let (path, position) = (one_line(source.name()), sources.position(mark.span));
    let columns = [text[first..start].chars().count() + 1, position.column];
    let places = (columns[0] != columns[1])
        .then(|| columns.map(|column| format!("{path}:{}:{column}\n", position.line)));
    let snippet = Snippet::source(&text[first..last]).path(path).line_start(position.line);
    (snippet.annotation(kind.span(start - first..end - first).label(label)), places)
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
    colourless(diagnostic(found, sources).trim_end())
}

pub fn colourless(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Users' text, inert and on one line.
pub fn one_line(text: &str) -> String {
    inert(&text.replace('\n', " "))
}
