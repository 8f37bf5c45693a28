//! A short cut for the line that large diagrams are made of: `from --> to: some words`.
//!
//! It takes a line only if none of the rules of the full reader could apply to it, and gives what
//! that reader would.

use super::machine::{Mention, Statement};
use crate::base::Span;
use crate::notations::mermaid::cursor::Cursor;

/// Each begins an id that may be a keyword.
const KEYWORDS: [&[u8; 4]; 10] =
    [b"accd", b"acct", b"clas", b"clic", b"defa", b"href", b"merm", b"note", b"scal", b"styl"];

const ARROW: &str = " --> ";

pub struct PlainArrow<'a> {
    pub ids: [&'a str; 2],
    pub label: &'a str,
    pub span: Span,
}

impl<'a> PlainArrow<'a> {
    pub fn statement(&self) -> Statement<'a> {
        let &Self { ids: [from, to], label, span } = self;
        let mention = |id: &'a str, indent: usize| {
            let start = span.range().start + indent;
            Mention { id, span: Span::new(span.source, start..start + id.len()) }
        };
        let (from, to) = (mention(from, 0), mention(to, from.len() + ARROW.len()));
        Statement::Arrow { from, to, label: label.into(), span }
    }
}

/// Takes the arrow at the cursor, up to the end of its line.
pub fn plain_arrow<'a>(cursor: &mut Cursor<'a>) -> Option<PlainArrow<'a>> {
    let (text, start) = (cursor.text, cursor.at);
    let bytes = text.as_bytes();
    let from = start..id_end(bytes, start)?;
    let to_start = from.end + ARROW.len();
    bytes.get(from.end..to_start).filter(|&arrow| arrow == ARROW.as_bytes())?;
    let to = to_start..id_end(bytes, to_start)?;
    let colon = to.end + usize::from(bytes.get(to.end) == Some(&b' '));
    bytes.get(colon..colon + 2).filter(|colon| colon == b": ")?;
    let label = colon + 2..label_end(bytes, colon + 2)?;

    // The places of the ids follow from this span, unless cleaning has changed the line's length.
    let span = cursor.body.exact_span(start..label.end);
    (span.range().len() == label.end - start).then(|| {
        cursor.at = label.end;
        PlainArrow { ids: [&text[from], &text[to]], label: &text[label], span }
    })
}

fn id_end(bytes: &[u8], start: usize) -> Option<usize> {
    let rest = bytes.get(start..)?;
    let id =
        &rest[..rest.iter().position(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')?];
    let head = id.first_chunk().map(|head: &[u8; 4]| head.map(|byte| byte | 0x20));
    let may_be_keyword = head.is_some_and(|head| KEYWORDS.contains(&&head))
        || id.eq_ignore_ascii_case(b"state")
        || id.eq_ignore_ascii_case(b"stateDiagram");
    (!id.is_empty() && !may_be_keyword).then_some(start + id.len())
}

/// The end of a line of words, each of which is one blank or `_` from the next.
fn label_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut in_word = false;
    for (at, &byte) in bytes.iter().enumerate().skip(start) {
        match byte {
            b'\n' if in_word => return Some(at),
            b' ' | b'_' if in_word => in_word = false,
            _ if byte.is_ascii_alphanumeric() => in_word = true,
            _ => break,
        }
    }
    None
}
