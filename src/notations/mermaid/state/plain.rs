//! A short cut for the line that large diagrams are made of: `from --> to: some words`.
//!
//! It takes a line only if none of the rules of the full reader could apply to it, and gives what
//! that reader would.

use super::statement::{Mention, Statement};
use crate::base::Span;
use crate::notations::mermaid::cursor::Cursor;

/// An id that begins like this, in any case, may be a keyword.
const KEYWORDS: [[u8; 4]; 10] = [
    *b"accd", *b"acct", *b"clas", *b"clic", *b"defa", *b"href", *b"merm", *b"note", *b"scal",
    *b"styl",
];

const ARROW: &str = " --> ";

/// Takes the arrow at the cursor, up to the end of its line.
pub fn plain_arrow<'a>(cursor: &mut Cursor<'a>) -> Option<Statement<'a>> {
    let (text, start) = (cursor.text, cursor.at);
    let from = id(&text[start..])?;
    let rest = text[start + from.len()..].strip_prefix(ARROW)?;
    let to = id(rest)?;
    let rest = &rest[to.len()..];
    let rest = rest.strip_prefix(": ").or_else(|| rest.strip_prefix(" : "))?;
    let label = words(rest)?;
    let end = text.len() - rest.len() + label.len();

    // The places of the ids follow from this span, unless cleaning has changed the line's length.
    let span =
        Some(cursor.body.exact_span(start..end)).filter(|it| it.range().len() == end - start)?;
    let mention = |id: &'a str, offset: usize| {
        let start = span.range().start + offset;
        Mention { id, span: Span::new(span.source, start..start + id.len()) }
    };
    cursor.at = end;
    let (from, to) = (mention(from, 0), mention(to, from.len() + ARROW.len()));
    Some(Statement::Arrow { from, to, label: label.into(), span })
}

/// The id with which `text` begins, if it is no keyword.
fn id(text: &str) -> Option<&str> {
    let id =
        &text[..text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_')?];
    let head = id.as_bytes().first_chunk().map(|head: &[u8; 4]| head.map(|byte| byte | 0x20));
    let may_be_keyword = head.is_some_and(|head| KEYWORDS.contains(&head))
        || id.eq_ignore_ascii_case("state")
        || id.eq_ignore_ascii_case("stateDiagram");
    (!id.is_empty() && !may_be_keyword).then_some(id)
}

/// The first line of `text`, if it is words that are each one blank or `_` from the next.
fn words(text: &str) -> Option<&str> {
    let mut in_word = false;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'\n' if in_word => return Some(&text[..at]),
            b' ' | b'_' if in_word => in_word = false,
            _ if byte.is_ascii_alphanumeric() => in_word = true,
            _ => break,
        }
    }
    None
}
