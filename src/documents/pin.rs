//! Pins: lines that record a spec's checksum.

use std::ops::Range;

use super::directive::without_closer;
use crate::base::{Excerpt, Span};

pub const PREFIX: &str = "VERIFY";
const HEADING: &str = "ENCODING_VERIFICATION";
const NOTATIONS: [&str; 6] = ["ABNF", "ASCII", "MERMAID", "Mermaid", "EBNF", "TABLE"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pin {
    /// Never empty.
    pub values: Vec<PinValue>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PinValue {
    pub text: String,
    pub span: Span,
}

impl PinValue {
    pub fn is_placeholder(&self) -> bool {
        is_placeholder(&self.text)
    }

    pub fn is_checksum(&self) -> bool {
        (8..=64).contains(&self.text.len()) && self.text.bytes().all(|b| b.is_ascii_hexdigit())
    }

    /// Whether this can hardly be anything but a pin's value, right or wrong.
    fn is_unmistakable(&self) -> bool {
        self.is_placeholder() || self.is_checksum() || resembles_checksum(&self.text)
    }

    /// Whether this is the beginning of the full `digest`, in either case.
    pub fn holds(&self, digest: &str) -> bool {
        self.is_checksum() && digest.starts_with(&self.text.to_ascii_lowercase())
    }
}

impl Pin {
    pub fn span(&self) -> Span {
        self.values[0].span
    }
}

pub fn may_hold_pins(text: &str) -> bool {
    [PREFIX, HEADING]
        .iter()
        .any(|word| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some())
}

/// The pins among lines of prose.
pub fn scan(prose: &Excerpt) -> Vec<Pin> {
    let mut pins = Vec::new();
    // Whether the heading is above, and whether no sentence has come since.
    let (mut under_heading, mut directly) = (false, false);
    for (start, line) in prose.lines() {
        let span = |range: Range<usize>| prose.span(start + range.start..start + range.end);
        let field = NOTATIONS.iter().find_map(|name| after_field(line, name));
        if let Some(rest) = field.filter(|_| under_heading) {
            let value = value(line, line.len() - rest.len()..line.len(), span);
            pins.extend((directly || value.is_unmistakable()).then(|| Pin { values: vec![value] }));
        } else if line.contains(char::is_alphanumeric) {
            directly = line.trim_matches(|c: char| !c.is_alphanumeric()) == HEADING;
            under_heading = directly || (under_heading && !line.starts_with('#'));
            pins.extend(verify_line(line, span));
        }
    }
    pins
}

/// The pin in a line such as `VERIFY: a ≡ b`. `span` places a range of `line`.
pub fn verify_line(line: &str, span: impl Fn(Range<usize>) -> Span) -> Option<Pin> {
    let line = without_closer(line);
    let step = without_step_number(line);
    let mut start = line.len() - after_field(step.unwrap_or(line), PREFIX)?.len();
    let mut values = Vec::new();
    loop {
        let signs = ["≡", "=="].map(|sign| line[start..].find(sign).map(|at| (start + at, sign)));
        let sign = signs.into_iter().flatten().min();
        values.push(value(line, start..sign.map_or(line.len(), |(at, _)| at), &span));
        let Some((at, sign)) = sign else { break };
        start = at + sign.len();
    }
    // `VERIFY: count == 0` is a sentence, and so is the step `2. VERIFY: signature`.
    let is_word = |value: &PinValue| value.text.split_whitespace().count() == 1;
    let is_hex = |value: &PinValue| value.text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let terse = values.iter().all(is_word)
        && (values.len() == 1 || line.contains('≡') || values.iter().all(is_hex));
    let meant = (terse && step.is_none()) || values.iter().any(PinValue::is_unmistakable);
    meant.then_some(Pin { values })
}

/// What follows the number of an item in a list.
fn without_step_number(line: &str) -> Option<&str> {
    let number = line.trim_start().strip_prefix(|c: char| c.is_ascii_digit())?;
    number.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['.', ')'])
}

/// What follows `name:` at the start of a line.
fn after_field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let rest = bare(line).strip_prefix(name)?.trim_start_matches(['*', '`']);
    after_tags(rest).strip_prefix(':')
}

/// A line without the markup that may lead it.
fn bare(line: &str) -> &str {
    let line = line.trim_start_matches(|c: char| c.is_whitespace() || "#>*-+`~_".contains(c));
    let comment = ["<!--", "{/*", "%"].iter().find_map(|opener| line.strip_prefix(opener));
    let mut line = comment.unwrap_or(line).trim_start();
    while let Some((_, rest)) = line.strip_prefix('<').and_then(|tag| tag.split_once('>')) {
        line = rest.trim_start_matches(|c: char| c.is_whitespace() || "*`_".contains(c));
    }
    line
}

fn value(line: &str, range: Range<usize>, span: impl Fn(Range<usize>) -> Span) -> PinValue {
    let is_markup = |c: char| c.is_whitespace() || "*`".contains(c);
    let rest = after_tags(line[range.clone()].trim_start_matches(is_markup));
    let start = range.end - rest.len();
    let text = rest.trim_end().trim_end_matches("-->").trim_end_matches("*/}");
    let text = text.split("</").next().unwrap_or(text).trim_end_matches(is_markup);
    PinValue { text: text.to_owned(), span: span(start..start + text.len()) }
}

/// What follows the HTML tags that dress a pin, such as `</b> <code>`.
fn after_tags(mut text: &str) -> &str {
    let is_dress = |(name, _): &(&str, &str)| {
        name.starts_with('/') || ["code", "tt", "kbd", "samp"].contains(name)
    };
    while let Some((_, rest)) =
        text.strip_prefix('<').and_then(|tag| tag.split_once('>')).filter(is_dress)
    {
        text = rest.trim_start();
    }
    text
}

fn is_placeholder(text: &str) -> bool {
    let inner = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
    inner.is_some_and(|inner| !inner.contains(['[', ']']))
}

/// Whether the first word is a checksum, or one with a slip in it.
fn resembles_checksum(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default();
    let digits = word.bytes().filter(u8::is_ascii_hexdigit).count();
    digits >= 6 && digits + 2 >= word.len() && word.contains(|c: char| c.is_ascii_digit())
}
