//! The text of a cell without its Markdown.
//!
//! Text in two or more backticks is literal: it never lists states or stands for a marker. Such
//! text is carried *sealed*, as hex digits between NULs, so that no pattern can match inside it.
//! Markdown itself never yields a NUL.

pub use crate::notations::words::among;
use pulldown_cmark::{Event, Parser};

use super::sheet::is_bar;

const SEAL: char = '\0';

/// HTML that only styles its content. Any other tag, such as `<CRLF>`, is text.
const STYLES: [&str; 14] = [
    "a", "b", "code", "em", "font", "i", "kbd", "nobr", "small", "span", "strong", "sub", "u", "ul",
];

/// What a typed cell shows, with LF for `<br>` and literal text sealed.
pub fn shown(typed: &str) -> String {
    if !typed.contains(['*', '_', '`', '\\', '<', '&', '[', SEAL]) {
        return typed.trim().to_owned();
    }
    // After a word, `-` or `#` cannot begin a list or a heading.
    const LEAD: &str = "a ";
    let mut source = String::from(LEAD);
    for c in typed.chars() {
        if is_bar(c) && source.ends_with('\\') {
            source.pop();
        }
        source.push(if c == SEAL { char::REPLACEMENT_CHARACTER } else { c });
    }
    let mut shown = String::new();
    for (event, range) in Parser::new(&source).into_offset_iter() {
        match event {
            Event::Code(code) if source[range].starts_with("``") => shown += &seal(&code),
            Event::Text(text) if &*text == "\n" => shown += &seal(&text),
            Event::Text(text) | Event::Code(text) => shown += &text,
            Event::InlineHtml(tag) => shown += html(&tag),
            _ => {}
        }
    }
    let lines: Vec<_> =
        shown.get(LEAD.len()..).unwrap_or("").trim().lines().map(str::trim).collect();
    lines.join("\n")
}

/// Shown text with its literal parts restored.
pub fn unsealed(shown: &str) -> String {
    let part = |(number, part): (usize, &str)| match hex::decode(part) {
        Ok(bytes) if number % 2 == 1 => String::from_utf8_lossy(&bytes).into_owned(),
        _ => part.to_owned(),
    };
    shown.split(SEAL).enumerate().map(part).collect()
}

/// The words of a text in lower case, with one blank between them.
pub fn words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != SEAL).filter(|w| !w.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Whether any word of `words` is in `list`.
pub fn mentions(words: &str, list: &str) -> bool {
    words.split(' ').any(|word| among(word, list))
}

fn seal(text: &str) -> String {
    format!("{SEAL}{}{SEAL}", hex::encode(text))
}

fn html(tag: &str) -> &str {
    let name = tag.trim_start_matches(['<', '/']).split([' ', '/', '>']).next().unwrap_or("");
    match (name.to_ascii_lowercase().as_str(), tag.starts_with("</")) {
        ("br" | "li", false) => "\n",
        // A footnote's number becomes a remark.
        ("sup", false) => " (",
        ("sup", true) => ")",
        ("li" | "!--", _) => "",
        (name, _) if STYLES.contains(&name) => "",
        _ => tag,
    }
}
