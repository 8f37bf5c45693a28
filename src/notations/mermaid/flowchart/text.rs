//! The labels of a flowchart: between brackets, between bars, or standing in a link.
//!
//! A label is a quoted string, bare text, or a string and then bare text.

use super::shapes::{BRACKETS, Shape};
use super::tokens::{Stroke, link_end};
use crate::base::{Code, Diagnostic, Text};
use crate::notations::mermaid::cursor::Cursor;

const QUOTE_IT: &str = "put the whole label in double quotes, and write a `\"` in it as `#quot;`";

/// A label in its brackets.
pub fn shape(cursor: &mut Cursor) -> Result<(Text, Shape), Diagnostic> {
    let opener = cursor.at;
    // The old `[|borders:lt|text]`.
    if cursor.eat("[|") {
        cursor.take_until("|", opener)?;
        return Ok((bracketed(cursor, opener, &["]"])?, Shape::Brackets("[")));
    }
    let Some(&(open, closers)) = BRACKETS.iter().find(|(open, _)| cursor.eat(open)) else {
        return Err(cursor.expected("a shape"));
    };
    let label = bracketed(cursor, opener, closers).map_err(|error| {
        if !cursor.text[..=opener].ends_with("->") {
            return error;
        }
        let span = cursor.body.span(opener - 1..opener + 1);
        Diagnostic::error(Code::Syntax, "`->` is not a link").at(span, "").help("write `-->`")
    })?;
    Ok((label, Shape::Brackets(open)))
}

/// Reads up to one of `closers`, and gives the label as shown. The opening bracket
/// is at `opener`.
pub fn bracketed(
    cursor: &mut Cursor,
    opener: usize,
    closers: &[&'static str],
) -> Result<Text, Diagnostic> {
    let (opener, slanted) = (opener..cursor.at, closers.contains(&"/]"));
    let (quoted, markdown) = string(cursor)?;
    let start = cursor.at;
    let wanted = closers.first().copied().unwrap_or_default();
    let closer = loop {
        if let Some(closer) = closers.iter().find(|closer| cursor.sees(closer)) {
            break closer;
        }
        let stops = match cursor.peek() {
            None => return Err(cursor.unclosed(opener, wanted)),
            Some(b'"') => {
                !slanted || cursor.at == start || cursor.text_since(start).ends_with(['/', '\\'])
            }
            Some(b'|') => closers.len() == 1,
            Some(byte) => b"[](){}".contains(&byte),
        };
        if stops && cursor.text_since(start).contains('\n') {
            return Err(cursor.unclosed(opener, wanted));
        } else if stops {
            return Err(cursor.expected(&format!("`{wanted}`")).help(QUOTE_IT));
        }
        cursor.take_char();
    };
    let label = joined(cursor, quoted, start, markdown)?;
    cursor.take(closer.len());
    Ok(label)
}

/// Reads up to the rest of the link that began at `opener`, and gives the label and that rest.
pub fn in_link<'a>(
    cursor: &mut Cursor<'a>,
    opener: usize,
    stroke: Stroke,
) -> Result<(Text, &'a str), Diagnostic> {
    let (line, wanted) = match stroke {
        Stroke::Thin => ("--", "-->"),
        Stroke::Thick => ("=", "==>"),
        Stroke::Dotted => (".", ".->"),
    };
    let opener = opener..cursor.at;
    let (quoted, markdown) = string(cursor)?;
    let start = cursor.at;
    while !link_end(&mut { *cursor }, stroke) {
        let stops = cursor.sees(line) || cursor.sees("\"");
        if cursor.peek().is_none() || (stops && cursor.text_since(start).contains('\n')) {
            return Err(cursor.unclosed(opener, wanted));
        } else if stops {
            return Err(cursor.expected(&format!("`{wanted}`")).help(QUOTE_IT));
        }
        cursor.take_char();
    }
    let label = joined(cursor, quoted, start, markdown)?;
    let end = cursor.at;
    link_end(cursor, stroke);
    Ok((label, cursor.text_since(end)))
}

/// Takes a quoted string, if one is here, and says whether it is Markdown.
pub fn string<'a>(cursor: &mut Cursor<'a>) -> Result<(&'a str, bool), Diagnostic> {
    while cursor.eat("\"\"") {}
    let opener = cursor.at;
    if cursor.eat("\"`") {
        let text = cursor.take_while(|c| c != '`' && c != '"');
        if !cursor.eat("`\"") {
            let help =
                "a label that begins with a backtick is Markdown; write other backticks as `#96;`";
            return Err(cursor.expected("a backtick and `\"`").help(help));
        }
        return Ok((text, true));
    }
    Ok((if cursor.eat("\"") { cursor.take_until("\"", opener)? } else { "" }, false))
}

fn joined(cursor: &Cursor, quoted: &str, start: usize, markdown: bool) -> Result<Text, Diagnostic> {
    match (quoted, cursor.text_since(start)) {
        ("", "") => Err(cursor.expected("a label").help("for no text, write `\" \"`")),
        (text, "") | ("", text) => Ok(cursor.body.shown(text, markdown)),
        (quoted, bare) => Ok(cursor.body.shown(&[quoted, bare].concat(), markdown)),
    }
}
