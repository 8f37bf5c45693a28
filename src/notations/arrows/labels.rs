//! The label of an arrow, from the places where it may be written.

use super::words;

/// What may part a label from the state before it. Longer ones come first.
const OPENERS: [&str; 14] =
    ["--", "//", "/*", ":", "：", "—", "–", "-", "#", ";", "；", ",", ".", "。"];
const COMMENTS: [&str; 4] = ["#", "//", "/*", ";"];
const CONDITIONS: [&str; 3] = ["if ", "when ", "["];

/// The text after the last state of a line.
#[derive(Debug, Default)]
pub struct Tail<'a> {
    pub text: &'a str,
    /// Whether a sign such as a colon says that it belongs to the arrow.
    pub is_introduced: bool,
    pub is_comment: bool,
    /// Whether a full stop stands before it.
    pub is_sentence: bool,
}

impl<'a> Tail<'a> {
    pub fn new(raw: &'a str) -> Self {
        // A mark that touches the state closes it. One after a blank belongs to the label.
        let raw = raw.trim_start_matches(['`', '*']);
        if raw.starts_with("  ") && raw.trim_start().starts_with('←') {
            return Self::default();
        }
        let raw = raw.trim_start();
        let opened = OPENERS.iter().find_map(|opener| raw.strip_prefix(opener));
        let text = opened.map_or(raw, |rest| rest.trim_start_matches(['`', '*']).trim_start());
        let is_comment = COMMENTS.iter().any(|opener| raw.starts_with(opener));
        let is_decoration = opened.is_none() && !text.contains(char::is_alphanumeric);
        Self {
            text: if is_decoration { "" } else { text },
            is_introduced: opened.is_some(),
            is_comment,
            is_sentence: raw.starts_with(['.', '。']),
        }
    }

    /// Its text in square brackets, if it is a condition.
    pub fn guard(&self) -> Option<String> {
        let condition = CONDITIONS.iter().find_map(|word| self.text.strip_prefix(word))?;
        Some(if self.text.starts_with('[') {
            self.text.to_owned()
        } else {
            format!("[{condition}]")
        })
    }

    pub fn is_literal(&self) -> bool {
        inside_literal(self.text).is_some()
    }
}

/// The label that these pieces make, without Markdown's marks or parentheses round it all.
pub fn label<'a>(pieces: impl IntoIterator<Item = &'a str>) -> String {
    let pieces: Vec<_> =
        pieces.into_iter().map(str::trim).filter(|piece| !piece.is_empty()).collect();
    if let Some(inside) =
        pieces.first().filter(|_| pieces.len() == 1).and_then(|only| inside_literal(only))
    {
        return words::unescaped(inside);
    }
    let text = pieces.join(" ").replace("**", "").replace('`', "");
    let inside = text.strip_prefix(['(', '（']).and_then(|text| text.strip_suffix([')', '）']));
    // `(a) or (b)` is not in one pair of them.
    let is_whole =
        |inside: &&str| inside.find(['(', ')']).is_none_or(|at| inside[at..].starts_with('('));
    inside.filter(is_whole).unwrap_or(&text).trim().to_owned()
}

fn inside_literal(text: &str) -> Option<&str> {
    text.strip_prefix("``")?.strip_suffix("``")
}
