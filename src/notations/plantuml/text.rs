//! From a label to the text that PlantUML shows, and back.

/// Creole's marks, which stand on both sides of what they style.
const MARKS: [&str; 6] = ["**", "//", "\"\"", "--", "__", "~~"];
/// The tags that only style their content.
const TAGS: [&str; 14] = [
    "b", "i", "u", "s", "w", "color", "size", "font", "back", "sub", "sup", "plain", "strike",
    "del",
];
/// Parts an event from its action.
pub const RULE: &str = "----";

pub fn shown(label: &str) -> String {
    let mut pieces = label.split("/'");
    let first = pieces.next().unwrap_or("").to_owned();
    let bare = pieces.fold(first, |out, piece| match piece.split_once("'/") {
        Some((_, after)) => out + after,
        None => out + "/'" + piece,
    });
    let (mut text, mut chars) = (String::new(), bare.chars());
    while let Some(c) = chars.next() {
        match (c == '\\').then(|| chars.next()).flatten() {
            Some('n' | 'l' | 'r') => text.push('\n'),
            Some('t') => text.push(' '),
            Some('\\') => text.push('\\'),
            Some('\n') => {}
            other => text.extend([c].into_iter().chain(other)),
        }
    }
    let lines = text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
    let lines = lines.map(|line| if line == RULE { line } else { unstyled(&line) });
    Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n")
}

fn unstyled(line: &str) -> String {
    let mut rest = if line.starts_with('=') && !line.starts_with("==>") {
        line.trim_matches(['=', ' '])
    } else {
        line
    };
    let (mut out, mut open) = (String::new(), [false; MARKS.len()]);
    while let Some(c) = rest.chars().next() {
        let mark = MARKS.iter().position(|mark| rest.starts_with(mark));
        let mark =
            mark.filter(|&at| open[at] || rest.get(3..).is_some_and(|it| it.contains(MARKS[at])));
        let after = &rest[c.len_utf8()..];
        rest = if let Some(at) = mark {
            open[at] = !open[at];
            &rest[2..]
        } else if let Some((text, after)) = markup(rest) {
            out += &text;
            after
        } else if c == '~' && after.starts_with(|c: char| c.is_ascii_punctuation()) {
            out += &after[..1];
            &after[1..]
        } else {
            out.push(c);
            after
        };
    }
    out.trim().to_owned()
}

/// What a tag, a code or a link at the start of `text` shows, and the text after it.
fn markup(text: &str) -> Option<(String, &str)> {
    /// No markup is sought further than this many bytes.
    const LONGEST: usize = 300;
    let between = |open: &str, close: &str| {
        let rest = text.strip_prefix(open)?;
        let length = rest[..rest.floor_char_boundary(LONGEST)].find(close)?;
        Some((&rest[..length], &rest[length + close.len()..]))
    };
    let code =
        |digits, radix| char::from_u32(u32::from_str_radix(digits, radix).ok()?).map(String::from);
    if let Some((digits, after)) = between("<U+", ">") {
        Some((code(digits, 16)?, after))
    } else if let Some((digits, after)) = between("&#", ";") {
        Some((code(digits, 10)?, after))
    } else if let Some((link, after)) = between("[[", "]]") {
        Some((link.split_once(' ').map_or(link, |(_, text)| text).to_owned(), after))
    } else {
        let (tag, after) = between("<", ">")?;
        let name = tag.trim_start_matches('/').split([':', ' ']).next()?.to_lowercase();
        (TAGS.contains(&&*name) || tag.starts_with('&')).then_some((String::new(), after))
    }
}

/// `text` with a code for each character that PlantUML would not show as it is.
pub fn escaped(text: &str) -> String {
    let line = |line: &str| {
        let each = line.char_indices().map(|(at, c)| {
            let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
            let is_taken = match c {
                '\\' | '~' | '"' => true,
                '<' => !after.starts_with([' ', '=']),
                '&' => after.starts_with('#'),
                '%' | '$' => after.starts_with(char::is_alphabetic),
                '\'' => before.ends_with('/'),
                '*' | '#' | '=' | '|' | '.' if at == 0 => true,
                '*' | '/' | '-' | '_' | '[' => after.starts_with(c),
                _ => c.is_control() || c.is_whitespace() && (c != ' ' || before.ends_with(' ')),
            };
            if is_taken { format!("<U+{:04X}>", u32::from(c)) } else { c.to_string() }
        });
        String::from_iter(each)
    };
    Vec::from_iter(text.lines().map(line)).join("\\n")
}
