//! From text to a label that shows exactly that text.
//!
//! A character becomes an entity code only where the syntax, HTML or Markdown would take it. Every
//! label is treated as Markdown, because some versions of Mermaid read every label so.

use std::fmt::Write;

use crate::models::drawing::Arrow;
use crate::notations::mermaid::flowchart::DIRECTIONS;
use crate::notations::mermaid::words::{entity_code, is_word, starts_any_case};

/// Where a label stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// Between double quotes.
    Quoted,
    /// After the `:` of a state diagram.
    AfterColon,
}

pub fn escape(text: &str, place: Place) -> String {
    let lines =
        text.trim().split('\n').map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    let text = lines.collect::<Vec<_>>().join("\n");
    let lasts = ['*', '_', '~', '`', '$'].map(|mark| (mark, text.rfind(mark)));
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let paired = lasts.iter().any(|&(mark, last)| mark == c && last > Some(at));
        if c == '\n' {
            out.push_str("<br>");
        } else if is_syntax(before, c, after, place)
            || is_html(&text[at..], c, after)
            || is_markdown(before, c, after, paired)
        {
            push_code(&mut out, c);
        } else {
            out.push(c);
        }
    }
    out
}

/// An arrow's label. Mermaid has no rule line, so the line above one is underlined.
pub fn escape_label(arrow: &Arrow, place: Place) -> String {
    let text = escape(&arrow.label, place);
    let line = |(number, line): (usize, &str)| match number == usize::from(arrow.rule) {
        true => format!("<u>{line}</u>"),
        false => line.to_owned(),
    };
    Vec::from_iter((1..).zip(text.split("<br>")).map(line)).join("<br>")
}

pub fn push_code(out: &mut String, c: char) {
    match c {
        '"' => out.push_str("#quot;"),
        '&' => out.push_str("#amp;"),
        '<' => out.push_str("#lt;"),
        _ => _ = write!(out, "#{};", u32::from(c)),
    }
}

fn is_syntax(before: &str, c: char, after: &str, place: Place) -> bool {
    match c {
        '"' => place == Place::Quoted,
        '`' => place == Place::Quoted && before.is_empty(),
        '[' => {
            before.ends_with('[')
                && ["fork]]", "join]]", "choice]]"].iter().any(|word| starts_any_case(after, word))
        }
        ';' => place == Place::AfterColon,
        ':' if before.ends_with(is_word) && after.starts_with("fa-") => true,
        ':' => place == Place::AfterColon && (after.is_empty() || after.starts_with(':')),
        '%' => after.starts_with('%'),
        ' ' => {
            let word = before.len().checked_sub("direction".len()).and_then(|at| before.get(at..));
            word.is_some_and(|word| word.eq_ignore_ascii_case("direction"))
                && DIRECTIONS.iter().any(|code| starts_any_case(after, code))
        }
        _ => c.is_ascii_control(),
    }
}

fn is_html(rest: &str, c: char, after: &str) -> bool {
    match c {
        '<' => after.starts_with(|c| is_word(c) || matches!(c, '/' | '!' | '?')),
        '&' => {
            after.starts_with('#')
                || after.chars().take(2).filter(char::is_ascii_alphanumeric).count() == 2
        }
        '#' => entity_code(rest).is_some(),
        _ => false,
    }
}

/// `paired` says that the same mark comes again later.
fn is_markdown(before: &str, c: char, after: &str, paired: bool) -> bool {
    let opens = paired && after.starts_with(|c| c != ' ');
    let is_lone = before.is_empty() && after.is_empty();
    let bullet = (before.is_empty() || before.ends_with('\n')) && after.starts_with(' ');
    match c {
        '*' | '-' | '+' | '#' | '>' if is_lone => true,
        '*' => opens || bullet,
        '-' => bullet,
        '_' => {
            opens
                && !(before.ends_with(|c: char| c.is_ascii_alphanumeric())
                    && after.starts_with(|c: char| c.is_ascii_alphanumeric()))
        }
        '~' => opens,
        '`' => paired,
        '$' => after.starts_with('$'),
        '(' => before.ends_with(']'),
        '\\' => {
            after.starts_with(|c: char| c.is_ascii_punctuation() || matches!(c, 'n' | 'N' | '\n'))
        }
        _ => false,
    }
}
