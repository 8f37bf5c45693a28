//! The text that Mermaid's parsers see.
//!
//! Before it parses a diagram of any type, Mermaid takes out the front matter, `%%{…}%%`
//! directives and comment lines, and makes two changes meant for HTML and CSS that also strike
//! other text. A body is the result, with the way back to the source. It is a copy only if
//! something was changed.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memchr;

use super::data::Data;
use super::header::{Type, diagram_type};
use super::label;
use super::words::is_word;
use crate::base::{Code, Diagnostic, Excerpt, Span, Text};

pub struct Body<'a> {
    excerpt: Cow<'a, Excerpt>,
    /// The excerpt's text with the quotes of HTML attributes changed, if it has any.
    requoted: Option<String>,
    /// Where the header begins in [`Self::text`].
    pub start: usize,
    /// The front matter, directives and comments above the header, as written.
    pub preamble: &'a str,
    /// The comment lines and directives below the header.
    pub comments: Vec<(Span, &'a str)>,
    /// Every label is Markdown, as in a state diagram unless its settings say otherwise.
    all_markdown: bool,
}

impl<'a> Body<'a> {
    pub fn new(whole: &'a Excerpt) -> Result<Self, Diagnostic> {
        let text = whole.text();
        let start = header_start(whole)?;
        let preamble = &text[..start];
        let holes = comments(text, start);
        let comments: Vec<_> = holes
            .iter()
            .map(|hole| (whole.span(hole.clone()), text[hole.clone()].trim()))
            .collect();
        let settings =
            comments.iter().map(|(_, text)| *text).filter(|text| text.starts_with("%%{"));
        let all_markdown = (settings.rev().chain([preamble]).find_map(markdown_setting))
            .unwrap_or(text[start..].starts_with("stateDiagram"));

        let mut excerpt = without(Cow::Borrowed(whole), &holes);
        let semicolons = dropped_semicolons(excerpt.text(), start);
        excerpt = without(excerpt, &semicolons);
        let requoted = requote(excerpt.text(), start);
        Ok(Self { excerpt, requoted, start, preamble, comments, all_markdown })
    }

    pub fn diagram_type(&self) -> Result<Type, Diagnostic> {
        diagram_type(&self.excerpt, self.start)
    }

    pub fn text(&self) -> &str {
        self.requoted.as_deref().unwrap_or(self.excerpt.text())
    }

    /// Where the first line of a range of [`Self::text`] stands in the source.
    pub fn span(&self, range: Range<usize>) -> Span {
        let text = self.text().get(range.clone()).unwrap_or_default();
        let line = text.bytes().position(|byte| byte == b'\n').map_or(text, |end| &text[..end]);
        self.excerpt.span(range.start..range.start + line.trim_end().len())
    }

    /// As [`Self::span`], for a range within one line that has no blank at its end.
    pub fn exact_span(&self, range: Range<usize>) -> Span {
        self.excerpt.span(range)
    }

    /// The text that Mermaid shows for a label.
    pub fn shown(&self, written: &str, markdown: bool) -> Text {
        label::shown(written, markdown || self.all_markdown)
    }
}

/// Where the header begins, below any front matter, directives and comments.
pub fn header_start(excerpt: &Excerpt) -> Result<usize, Diagnostic> {
    let start = after_comments(excerpt.text(), 0);
    Ok(front_matter_end(excerpt, start)?.map_or(start, |end| after_comments(excerpt.text(), end)))
}

fn markdown_setting(settings: &str) -> Option<bool> {
    let (_, value) = settings.rsplit_once("markdownAlwaysOn")?;
    value.trim_start_matches(['"', '\'', ':', ' ']).split(|c| !is_word(c)).next()?.parse().ok()
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length)
}

/// Passes blanks, comments and directives.
fn after_comments(text: &str, mut at: usize) -> usize {
    loop {
        at = text.len() - text[at..].trim_start().len();
        if !text[at..].starts_with("%%") {
            return at;
        }
        at = directive_end(text, at).unwrap_or_else(|| line_end(text, at));
    }
}

/// The end of the directive at `at`. One that is never closed takes the rest of the text.
fn directive_end(text: &str, at: usize) -> Option<usize> {
    let inside = text[at..].strip_prefix("%%{")?;
    inside.trim_start().starts_with(is_word).then(|| {
        inside.find("}%%").map_or(text.len(), |length| at + "%%{".len() + length + "}%%".len())
    })
}

/// The end of the front matter, if its opening `---` is at `at`.
fn front_matter_end(excerpt: &Excerpt, at: usize) -> Result<Option<usize>, Diagnostic> {
    let text = excerpt.text();
    let first = line_end(text, at);
    if text[at..first].trim_end() != "---" {
        return Ok(None);
    }
    let fence = &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..at + "---".len()];
    let below = || excerpt.lines().skip_while(|&(start, _)| start <= first);
    let closer = below().find(|(_, line)| [fence, "---"].contains(&line.trim_end()));
    let Some((end, closer)) = closer else {
        return Err(Diagnostic::error(Code::Syntax, "the front matter is never closed")
            .at(excerpt.span(at..first), "")
            .help("end it with a line `---`"));
    };
    if let Err(fault) = Data::parse(&text[first + 1..end]) {
        let lines = below().take_while(|&(start, _)| start < end);
        let (start, line) = lines.take(fault.line).last().unwrap_or((end, closer));
        return Err(Diagnostic::error(Code::Syntax, "the front matter is not valid YAML")
            .at(excerpt.span(start..start + line.len()), fault.reason)
            .help("indent the keys of a map alike, and quote a value that holds `: `"));
    }
    Ok(Some(end + closer.len()))
}

/// Directives, and lines that are comments. A bare `%%` is not a comment.
fn comments(text: &str, start: usize) -> Vec<Range<usize>> {
    let mut holes = Vec::new();
    let mut at = start;
    while let Some(found) = memchr(b'%', &text.as_bytes()[at..]).map(|length| at + length) {
        let before = text[..found].trim_end_matches([' ', '\t']);
        let has_text = text[found..].starts_with("%%")
            && !matches!(text.as_bytes().get(found + 2), None | Some(b'\n' | b'{'));
        let hole = match directive_end(text, found) {
            Some(end) => found..end,
            None if has_text && before.ends_with('\n') => {
                before.len()..text.len().min(line_end(text, found) + 1)
            }
            None => {
                at = found + 1;
                continue;
            }
        };
        at = hole.end;
        holes.push(hole);
    }
    holes
}

fn without<'a>(excerpt: Cow<'a, Excerpt>, holes: &[Range<usize>]) -> Cow<'a, Excerpt> {
    if holes.is_empty() {
        return excerpt;
    }
    let starts = std::iter::once(0).chain(holes.iter().map(|hole| hole.end));
    let ends = holes.iter().map(|hole| hole.start).chain([excerpt.text().len()]);
    Cow::Owned(excerpt.select(starts.zip(ends).map(|(start, end)| start..end)))
}

fn dropped_semicolons(text: &str, start: usize) -> Vec<Range<usize>> {
    if memchr(b';', text.as_bytes()).is_none() {
        return Vec::new();
    }
    let mut holes = Vec::new();
    let mut at = start;
    for line in text[start..].split_inclusive('\n') {
        if let (Some(last), Some(_)) = (line.rfind(';'), colour_colon(line)) {
            holes.push(at + last..at + last + 1);
        }
        at += line.len();
    }
    holes
}

/// The `:` that makes Mermaid take a line for CSS such as `style a fill:#f00;`, and drop its last
/// `;` so that the colour is not read as an entity code.
pub fn colour_colon(line: &str) -> Option<usize> {
    let last = line.rfind(';')?;
    let mut at = ["style", "classDef"].iter().filter_map(|word| line[..last].find(word)).min()?;
    for word in line[at..last].split_inclusive(char::is_whitespace) {
        if let Some(colon) = word.find(':').filter(|&colon| word[colon..].contains('#')) {
            return Some(at + colon);
        }
        at += word.len();
    }
    None
}

/// Turns `<a href="x">` into `<a href='x'>`, so that it can stand in a quoted label.
fn requote(text: &str, start: usize) -> Option<String> {
    if !text.contains("=\"") {
        return None;
    }
    let mut changed = text[..start].to_owned();
    for piece in text[start..].split_inclusive('>') {
        let opens = |&at: &usize| piece[at + 1..].starts_with(is_word) && piece.ends_with('>');
        let tag = piece.match_indices('<').map(|(at, _)| at).find(opens).unwrap_or(piece.len());
        changed.push_str(&piece[..tag]);
        let mut rest = &piece[tag..];
        while let Some((name, tail)) = rest.split_once("=\"")
            && let Some((value, tail)) = tail.split_once('"')
        {
            changed.extend([name, "='", value, "'"]);
            rest = tail;
        }
        changed.push_str(rest);
    }
    Some(changed)
}
