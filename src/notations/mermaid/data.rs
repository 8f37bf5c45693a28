//! The YAML in a diagram: the flat maps of `@{ … }`, and a check on front matter.
//!
//! Nested values are passed over, since none of them changes what a diagram means.

use rustc_hash::FxHashSet;

/// What the author should do.
type Fault = &'static str;

const QUOTE_IT: Fault = "put the value in double quotes";
const REPEATED: Fault = "give each key once";

/// The entries of one `@{ … }`. A key with no value has an empty one.
#[derive(Default)]
pub struct Data(Vec<(String, String)>);

impl Data {
    /// On one line commas part the entries; on several, line ends do.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let quoted_line_ends = text.split('"').enumerate().map(|(index, piece)| match index % 2 {
            0 => piece.to_owned(),
            _ => piece.split('\n').collect::<Vec<_>>().join("<br>"),
        });
        let text = quoted_line_ends.collect::<Vec<_>>().join("\"");
        let separator = if text.contains('\n') { '\n' } else { ',' };
        let mut entries = Vec::new();
        let mut keys = FxHashSet::default();
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            if rest.starts_with('#') {
                rest = rest.split_once('\n').unwrap_or_default().1.trim_start();
                continue;
            }
            let key = scalar(&mut rest, separator)?;
            let mut value = String::new();
            if let Some(tail) = rest.strip_prefix(':') {
                rest = tail;
                value = scalar(&mut rest, separator)?;
            }
            if !rest.is_empty() && !rest.starts_with([separator, '#']) {
                return Err(match separator {
                    ',' => "put `,` between entries, and quotes around a value with `:` in it",
                    _ => "write one `key: value` on each line, with no commas",
                });
            }
            rest = rest.strip_prefix(separator).unwrap_or(rest).trim_start();
            if !keys.insert(key.clone()) {
                return Err(REPEATED);
            }
            entries.push((key, value));
        }
        Ok(Self(entries))
    }

    /// The value of `key`, unless it is empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.entries()
            .find(|&(name, value)| name == key && !value.is_empty())
            .map(|(_, value)| value)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }
}

/// Takes a key or a value, and the blanks around it.
fn scalar(rest: &mut &str, separator: char) -> Result<String, Fault> {
    let text = rest.trim_start_matches([' ', '\t']);
    let (value, tail) = match text.chars().next() {
        Some('"') => double_quoted(&text[1..])?,
        Some('\'') => single_quoted(&text[1..])?,
        Some('[') => (String::new(), text.split_once(']').ok_or("close the `[`")?.1),
        Some('`' | '@' | '%' | '*' | '{') => return Err(QUOTE_IT),
        _ => {
            let ends = |&(at, c): &(usize, char)| match c {
                ':' => text[at + 1..].chars().next().is_none_or(char::is_whitespace),
                '#' => at == 0 || text[..at].ends_with(' '),
                '[' | ']' | '{' => separator == ',',
                _ => c == separator,
            };
            let end = text.char_indices().find(ends).map_or(text.len(), |(at, _)| at);
            let value = text[..end].trim();
            let value = if matches!(value, "null" | "~" | "false") { "" } else { value };
            (value.to_owned(), &text[end..])
        }
    };
    *rest = tail.trim_start_matches([' ', '\t']);
    Ok(value)
}

fn double_quoted(text: &str) -> Result<(String, &str), Fault> {
    const BAD_ESCAPE: Fault = "write a backslash as `\\\\`";
    let mut value = String::new();
    let mut chars = text.chars();
    loop {
        value.push(match chars.next().ok_or("close the `\"`")? {
            '"' => return Ok((value, chars.as_str())),
            '\\' => match chars.next().ok_or(BAD_ESCAPE)? {
                'n' | 'r' => '\n',
                't' | '_' => ' ',
                same @ ('"' | '\\' | '/' | ' ') => same,
                kind @ ('x' | 'u' | 'U') => {
                    let length = [('x', 2), ('u', 4)].iter().find(|(known, _)| *known == kind);
                    let digits: String =
                        chars.by_ref().take(length.map_or(8, |entry| entry.1)).collect();
                    let code = u32::from_str_radix(&digits, 16).map_err(|_| BAD_ESCAPE)?;
                    char::from_u32(code).unwrap_or('\u{fffd}')
                }
                _ => return Err(BAD_ESCAPE),
            },
            other => other,
        });
    }
}

fn single_quoted(mut text: &str) -> Result<(String, &str), Fault> {
    let mut value = String::new();
    loop {
        let (piece, tail) = text.split_once('\'').ok_or("close the `'`")?;
        value.push_str(piece);
        let Some(more) = tail.strip_prefix('\'') else { return Ok((value, tail)) };
        value.push('\'');
        text = more;
    }
}

/// Finds the slips that authors make in front matter, a line at a time. It is no YAML validator.
#[derive(Default)]
pub struct FrontMatter<'a> {
    /// The indent and the keys of each open map, outermost first.
    maps: Vec<(usize, FxHashSet<&'a str>)>,
    last: Value,
}

/// What the last key was given.
#[derive(Default, PartialEq)]
enum Value {
    /// Nothing yet, so a map may follow.
    #[default]
    Open,
    Plain,
    /// A list, a block of text or the like, whose lines are not checked.
    Unchecked,
}

impl<'a> FrontMatter<'a> {
    pub fn check(&mut self, line: &'a str) -> Result<(), Fault> {
        let entry = line.trim();
        let indent = line.len() - line.trim_start().len();
        let deeper = self.maps.last().is_none_or(|(open, _)| indent > *open);
        if entry.is_empty() || entry.starts_with('#') || (deeper && self.last == Value::Unchecked) {
            return Ok(());
        }
        if entry.starts_with(['-', '?', '{', '}', '[', ']', '"', '\'']) {
            self.last = Value::Unchecked;
            return Ok(());
        }
        let pair = entry.split_once(": ").or_else(|| entry.strip_suffix(':').map(|key| (key, "")));
        let Some((key, value)) = pair else {
            self.last = Value::Plain;
            return if deeper { Ok(()) } else { Err("write `key: value`") };
        };
        if deeper && self.last == Value::Open {
            self.maps.push((indent, FxHashSet::default()));
        }
        while self.maps.pop_if(|(open, _)| *open > indent).is_some() {}
        let Some((_, keys)) = self.maps.last_mut().filter(|(open, _)| *open == indent) else {
            return Err("indent this key like the others of its map");
        };
        if !keys.insert(key) {
            return Err(REPEATED);
        }
        let mut rest = value.trim();
        self.last = match rest.chars().next() {
            None | Some('#' | '&' | '!') => Value::Open,
            Some('|' | '>' | '{' | '[' | '*') => Value::Unchecked,
            Some(quote @ ('"' | '\'')) if !rest[1..].contains(quote) => Value::Unchecked,
            _ => {
                scalar(&mut rest, '\n')?;
                if !rest.is_empty() && !rest.starts_with('#') {
                    return Err(QUOTE_IT);
                }
                Value::Plain
            }
        };
        Ok(())
    }
}
