//! Lists in AsciiDoc and reStructuredText, which are offered as Markdown would spell them.

use super::builder::{Builder, Line};
use crate::base::Excerpt;
use crate::notations::has_arrow;

/// Adds the list that `lines` begin with, if it holds an arrow. Returns its number of lines.
pub fn add(builder: &mut Builder, lines: &[Line]) -> usize {
    let item = |line: &Line| split(line.text.trim_start()).is_some();
    let is_text = |line: &Line| line.indent() > 0 && !line.text.trim_start().starts_with("..");
    // After a blank line only another item goes on with the list.
    let goes_on = |at: &usize| {
        let line = &lines[*at];
        item(line) || *at > 0 && (line.is_blank() || is_text(line) && !lines[at - 1].is_blank())
    };
    let lines = &lines[..(0..lines.len()).take_while(goes_on).count()];
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return 0 };
    if !has_arrow(&builder.text[first.start..last.end])
        || lines.iter().any(|line| line.text.contains(":: "))
    {
        return lines.len();
    }
    let mut content = Excerpt::at(builder.source, first.start);
    for line in lines.iter().filter(|line| !line.is_blank()) {
        let (depth, text) = split(line.text.trim_start()).unwrap_or((0, line.text.trim_start()));
        let start = line.offset_of(text);
        let margin = " ".repeat(line.indent() + depth) + if depth > 0 { "- " } else { "  " };
        // The margin is in no file, and takes no room there.
        margin.split_inclusive(|_| true).for_each(|blank| content.push(blank, start));
        // Code is in double backticks in reStructuredText.
        for piece in text
            .split_inclusive("``")
            .scan(start, |at, piece| Some((piece, std::mem::replace(at, *at + piece.len()))))
        {
            content.push(
                piece.0.strip_suffix('`').filter(|rest| rest.ends_with('`')).unwrap_or(piece.0),
                piece.1,
            );
        }
        content.push("\n", start + text.len());
    }
    let waiting = builder.begin(true);
    builder.list_of_arrows(waiting, content, first.start..last.end, None);
    lines.len()
}

/// The depth that a line's bullet shows, as AsciiDoc's `**` does, and the text after it.
pub fn split(line: &str) -> Option<(usize, &str)> {
    let (bullet, rest) = line.split_once([' ', '\t'])?;
    let number = bullet.strip_suffix(['.', ')']).filter(|number| !number.is_empty());
    let depth = match bullet {
        "-" | "+" | "•" | "." | "#." => 1,
        _ if number.is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit())) => 1,
        _ if !bullet.is_empty() && bullet.bytes().all(|byte| byte == b'*') => bullet.len(),
        _ => return None,
    };
    Some((depth, rest.trim_start()))
}
