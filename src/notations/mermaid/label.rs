//! From a label as it is written to the text that Mermaid shows.
//!
//! Entity codes are decoded, breaks become LF, blanks collapse, and formatting tags, links and
//! Markdown marks leave only their text. Every search ahead is bounded or remembered, so the cost
//! is linear.

use super::words::{entity_code, is_word, starts_any_case};
use crate::base::Text;

const FORMATTING: [&str; 12] =
    ["b", "br", "del", "em", "i", "ins", "s", "strike", "strong", "sub", "sup", "u"];

/// The names that HTML decodes even without their `;`.
const BARE_NAMES: &str = "amp& cent¢ copy© deg° divide÷ gt> laquo« lt< middot· nbsp\u{a0} para¶ \
    plusmn± pound£ quot\" raquo» reg® sect§ shy\u{ad} times× yen¥";

/// The other names that Mermaid knows. Each is followed by its character. HTML has some two thousand
/// more, which Mermaid leaves as they are written: `#alpha;` is not `α`. So no HTML decoder will do.
const NAMES: &str = "apos' ast* bsol\\ bull• check✓ colon: comma, commat@ darr↓ dollar$ equals= \
    euro€ excl! ge≥ grave` hArr⇔ harr↔ hearts♥ hellip… infin∞ lArr⇐ larr← lcub{ ldquo“ le≤ \
    lowbar_ lpar( lsqb[ lsquo‘ mdash— ndash– ne≠ num# percnt% period. plus+ quest? rArr⇒ rarr→ \
    rcub} rdquo” rpar) rsqb] rsquo’ semi; sol/ trade™ uarr↑ verbar| vert|";

/// The longest link that is looked for.
const LINK_LENGTH: usize = 2048;

pub fn shown(written: &str, markdown: bool) -> Text {
    let written = written.trim();
    if is_plain(written, markdown) {
        return written.into();
    }
    let quoted = written.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    let (written, markdown) = match quoted.and_then(markdown_string) {
        Some(inside) if !markdown => (inside, true),
        _ => (written, markdown),
    };
    let mut in_link = false;
    let mut lines = String::with_capacity(written.len() + 1);
    let mut top_bullet = None;
    for line in with_line_ends(&with_references(written)).split('\n') {
        let mut text = String::with_capacity(line.len());
        let mut rest = line.trim_start();
        if markdown && rest.is_empty() {
            continue;
        }
        if markdown && let Some(item) = bullet_item(rest) {
            let indent = line.len() - rest.len();
            let top = top_bullet.insert(top_bullet.map_or(indent, |top: usize| top.min(indent)));
            text.push_str(if indent > *top { "◦ " } else { "• " });
            rest = item;
        }
        Line { text: rest, markdown, in_link: &mut in_link, open: [false; 2] }.show(&mut text);
        text.retain(|c| c != '\u{ad}');
        for (at, word) in text.split_whitespace().enumerate() {
            lines.extend([if at > 0 { " " } else { "" }, word]);
        }
        lines.push('\n');
    }
    lines.trim().into()
}

/// The inside of `` `text` ``.
pub fn markdown_string(text: &str) -> Option<&str> {
    text.trim().strip_prefix('`')?.strip_suffix('`').filter(|inside| !inside.contains('`'))
}

fn is_plain(text: &str, markdown: bool) -> bool {
    let bytes = text.as_bytes();
    let word_at = |at: usize| bytes.get(at).is_some_and(|&byte| is_word(byte.into()));
    bytes.iter().enumerate().all(|(at, byte)| match byte {
        // 0xC2 begins a soft hyphen.
        b'#' | b'&' | b'<' | b'\\' | b'`' | b'\n' | b'\t' | 0xC2 => false,
        b' ' => bytes.get(at + 1) != Some(&b' '),
        b'*' => !markdown,
        b'-' => !markdown || at > 0,
        b']' => !markdown || bytes.get(at + 1) != Some(&b'('),
        b'_' => !markdown || (at > 0 && word_at(at - 1) && word_at(at + 1)),
        _ => true,
    })
}

fn bullet_item(line: &str) -> Option<&str> {
    let item = line.strip_prefix(['-', '*'])?.strip_prefix(' ')?.trim_start();
    (!item.is_empty()).then_some(item)
}

/// Turns Mermaid's `#quot;` and `#34;` into HTML's references. An unknown name stays as it is.
pub fn with_references(mut text: &str) -> Text {
    if !text.bytes().any(|byte| byte == b'#') {
        return text.into();
    }
    let mut out = Text::new();
    while let Some(at) = text.find('#') {
        out.push_str(&text[..at]);
        let code = entity_code(&text[at..]).unwrap_or("#");
        let name = &code[1..];
        if name.len() > 1 && name.trim_start_matches(|c: char| c.is_ascii_digit()) == ";" {
            out.push('&');
            out.push_str(code);
        } else if reference(name).is_some() {
            out.push('&');
            out.push_str(name);
        } else {
            out.push_str(code);
        }
        text = &text[at + code.len()..];
    }
    out + text
}

/// Decodes Mermaid's entity codes, and nothing else.
pub fn without_codes(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let code = entity_code(rest).and_then(|code| {
            let html = with_references(code);
            let (character, length) = reference(html.strip_prefix('&')?)?;
            (length + 1 == html.len()).then_some((character, code.len()))
        });
        let (character, length) = code.unwrap_or((next, next.len_utf8()));
        out.push(character);
        rest = &rest[length..];
    }
    out
}

/// Decodes the reference whose `&` comes just before `text`, and gives its length.
fn reference(text: &str) -> Option<(char, usize)> {
    if let Some(number) = text.strip_prefix('#') {
        let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |hex| (hex, 16));
        let after = digits.trim_start_matches(|c: char| c.is_digit(radix));
        let digits =
            digits.get(..digits.len() - after.len()).filter(|digits| !digits.is_empty())?;
        let code = u32::from_str_radix(digits, radix).ok().filter(|&code| code > 0);
        let length = text.len() - after.strip_prefix(';').unwrap_or(after).len();
        return Some((code.and_then(char::from_u32).unwrap_or('\u{fffd}'), length));
    }
    let entries = |table: &'static str| {
        table.split(' ').filter_map(|entry| {
            let (at, character) = entry.char_indices().next_back()?;
            Some((character, at, text.strip_prefix(&entry[..at])?.starts_with(';')))
        })
    };
    let mut found = entries(NAMES).filter(|&(.., closed)| closed).chain(entries(BARE_NAMES));
    found.next().map(|(character, length, closed)| (character, length + usize::from(closed)))
}

/// Turns `<br>` and a written `\n` into LF, and drops the blank lines of the source.
fn with_line_ends(text: &str) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let text = lines.join("\n");
    let last_math = text.contains('$').then(|| text.rfind("$$")).flatten();
    let mut out = String::with_capacity(text.len());
    let mut in_math = false;
    let mut rest = text.as_str();
    while let Some(next) = rest.chars().next() {
        let line_end = if starts_any_case(rest, "<br") {
            let tail = rest["<br".len()..].trim_start();
            tail.strip_prefix('>').or_else(|| tail.strip_prefix("/>"))
        } else {
            (!in_math && starts_any_case(rest, "\\n")).then(|| &rest[2..])
        };
        if let Some(tail) = line_end {
            out.push('\n');
            rest = tail;
        } else if let Some(tail) = rest.strip_prefix("$$") {
            in_math = !in_math && last_math >= Some(text.len() - tail.len());
            out.push_str("$$");
            rest = tail;
        } else {
            let plain = up_to(rest, next.len_utf8(), b"<\\$");
            out.push_str(plain);
            rest = &rest[plain.len()..];
        }
    }
    out
}

/// The start of `text`, up to the first of the ASCII `marks` at or after `from`.
fn up_to<'a, const N: usize>(text: &'a str, from: usize, marks: &[u8; N]) -> &'a str {
    let mark = text.bytes().skip(from).position(|byte| marks.contains(&byte));
    mark.map_or(text, |at| &text[..from + at])
}

struct Line<'a> {
    text: &'a str,
    markdown: bool,
    /// An `<a>` is open. It may have been opened on an earlier line.
    in_link: &'a mut bool,
    /// Whether italics and bold are open.
    open: [bool; 2],
}

impl Line<'_> {
    fn show(mut self, out: &mut String) {
        let has_marks = self.markdown && self.text.contains(['*', '_']);
        let last = |mark| has_marks.then(|| self.text.rfind(mark)).flatten();
        let last_marks = ["*", "**", "_", "__"].map(|mark| (mark, last(mark)));
        // Where the text of the current Markdown link ends, and where the link does.
        let mut link = None;
        let mut at = 0;
        while let Some(next) = self.text[at..].chars().next() {
            if let Some((_, end)) = link.take_if(|&mut (text_end, _)| text_end <= at) {
                at = at.max(end);
                continue;
            }
            let rest = &self.text[at..];
            let after = &rest[next.len_utf8()..];
            let skipped = match next {
                '<' => self.tag(rest),
                '&' => reference(after).map(|(character, length)| {
                    out.push(character);
                    1 + length
                }),
                _ if !self.markdown => None,
                '\\' if after.starts_with(|c: char| c.is_ascii_punctuation()) => {
                    out.push_str(&after[..1]);
                    Some(2)
                }
                '`' => after.find('`').filter(|&length| length > 0).map(|length| {
                    out.push_str(&after[..length]);
                    length + 2
                }),
                '[' if link.is_none() && !self.text[..at].ends_with('!') => {
                    link = markdown_link(rest).map(|(text_end, end)| (at + text_end, at + end));
                    link.map(|_| 1)
                }
                '*' | '_' => self.emphasis(at, &last_marks),
                _ => None,
            };
            at += skipped.unwrap_or_else(|| {
                let plain = up_to(rest, next.len_utf8(), b"<&\\`[]*_");
                out.push_str(plain);
                plain.len()
            });
        }
    }

    /// The length of the tag with which `text` begins, if it is one that is not shown.
    fn tag(&mut self, text: &str) -> Option<usize> {
        let length = 1 + text[1..].find(['<', '>'])?;
        let inside = text[..=length].strip_suffix('>')?.strip_prefix('<')?;
        let (closes, inside) =
            inside.strip_prefix('/').map_or((false, inside), |name| (true, name));
        let name = inside.split(char::is_whitespace).next()?;
        if name.eq_ignore_ascii_case("a") && closes == *self.in_link {
            *self.in_link = !closes;
            return Some(length + 1);
        }
        let name = name.strip_suffix('/').unwrap_or(name);
        FORMATTING.iter().any(|known| known.eq_ignore_ascii_case(name)).then_some(length + 1)
    }

    /// The length of the mark at `at`, if it opens or closes emphasis.
    fn emphasis(&mut self, at: usize, last_marks: &[(&str, Option<usize>)]) -> Option<usize> {
        let &(mark, last) =
            last_marks.iter().rfind(|(mark, _)| self.text[at..].starts_with(mark))?;
        let before = self.text[..at].chars().next_back().unwrap_or(' ');
        let after = self.text[at + mark.len()..].chars().next().unwrap_or(' ');
        let open = &mut self.open[mark.len() - 1];
        let fits = match *open {
            true => !before.is_whitespace(),
            false => !after.is_whitespace() && last > Some(at + mark.len()),
        };
        let within_word = mark.starts_with('_') && is_word(before) && is_word(after);
        (fits && !within_word).then(|| {
            *open = !*open;
            mark.len()
        })
    }
}

/// For `[text](address "title")`, the offsets of the `]` and of the end.
fn markdown_link(text: &str) -> Option<(usize, usize)> {
    let text = &text[..text.floor_char_boundary(LINK_LENGTH)];
    let text_end = closer(text, b'[', b']').filter(|&end| end > 1)?;
    let tail = &text[text_end + 1..];
    let end = closer(tail, b'(', b')')?;
    let mut words = tail[1..end].split_whitespace();
    let titled = |title: &str| title.starts_with(['"', '\'']);
    (words.next().is_some() && words.next().is_none_or(titled))
        .then_some((text_end, text_end + end + 2))
}

/// The offset of the bracket that closes the one with which `text` begins.
fn closer(text: &str, open: u8, close: u8) -> Option<usize> {
    text.bytes().next().filter(|&first| first == open)?;
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    })
}
