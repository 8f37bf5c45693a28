//! From a label to the text that Graphviz shows, and back.

use std::ops::Range;
use std::rc::Rc;

use pulldown_cmark::{Event, Parser};

/// An id, without its quotes or angle brackets.
#[derive(Debug, Clone)]
pub struct Id {
    pub text: Rc<str>,
    pub is_html: bool,
    pub range: Range<usize>,
}

/// Parts a name from what stands below it, and an event from its action.
pub const RULE: &str = "─────";

/// `name` is what `\N` stands for. A record's fields, and a table's rows, have a rule between them.
pub fn shown(label: &Id, name: &str, is_record: bool) -> String {
    let text =
        if label.is_html { untagged(&label.text) } else { unescaped(&label.text, name, is_record) };
    let lines = text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
    let mut lines =
        Vec::from_iter(lines.filter(|line| !line.is_empty()).map(|line| decoded(&line)));
    lines.dedup_by(|a, b| a == b && a == RULE);
    let is_text = |line: &String| line != RULE;
    let first = lines.iter().position(is_text).unwrap_or(0);
    lines[first..lines.iter().rposition(is_text).map_or(0, |last| last + 1)].join("\n")
}

fn unescaped(text: &str, name: &str, is_record: bool) -> String {
    let (mut out, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next() {
                Some('n' | 'l' | 'r') => out.push('\n'),
                Some('N') => out += name,
                other => out.extend(other),
            },
            '|' if is_record => out.extend(["\n", RULE, "\n"]),
            '{' | '}' if is_record => {}
            // The name of a port.
            '<' if is_record => _ = chars.find(|&c| c == '>'),
            _ => out.push(c),
        }
    }
    out
}

fn untagged(html: &str) -> String {
    let (mut out, mut rest) = (String::new(), html);
    while let Some((text, after)) = rest.split_once('<') {
        let closer = if after.starts_with("!--") { "-->" } else { ">" };
        let (tag, after) = after.split_once(closer).unwrap_or((after, ""));
        out += &text.replace('\n', " ");
        match &*tag
            .split([' ', '\n', '\t'])
            .next()
            .unwrap_or("")
            .trim_end_matches('/')
            .to_lowercase()
        {
            "br" => out.push('\n'),
            "/td" => out.push(' '),
            "/tr" => out.extend(["\n", RULE, "\n"]),
            _ => {}
        }
        rest = after;
    }
    out + &rest.replace('\n', " ")
}

/// Without HTML's entities, which the Markdown parser knows.
fn decoded(text: &str) -> String {
    let mut pieces = text.split('&');
    let first = pieces.next().unwrap_or("").to_owned();
    pieces.fold(first, |out, piece| {
        let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '#');
        let Some((name, rest)) = piece.split_once(';').filter(|(name, _)| is_name(name)) else {
            return out + "&" + piece;
        };
        let entity = format!("&{name};");
        let text =
            |event| if let Event::Text(text) = event { Some(text.into_string()) } else { None };
        out + &String::from_iter(Parser::new(&entity).filter_map(text)) + rest
    })
}

/// Graphviz reads escapes such as `\N`, and entities, even within quotes.
pub fn quoted(text: &str) -> String {
    let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("&", "&amp;"), ("\n", "\\n")];
    let escaped = escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    format!("\"{escaped}\"")
}
