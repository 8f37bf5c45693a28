//! Undoes what a document does to a block's text: entities, and the folding of long lines.

use crate::base::Excerpt;

/// XML's own entities, and those of HTML and xml2rfc that figures use.
const ENTITIES: [(&str, char); 18] = [
    ("lt", '<'),
    ("gt", '>'),
    ("amp", '&'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", ' '),
    ("nbhy", '-'),
    ("ndash", '–'),
    ("mdash", '—'),
    ("larr", '←'),
    ("uarr", '↑'),
    ("rarr", '→'),
    ("darr", '↓'),
    ("harr", '↔'),
    ("equiv", '≡'),
    ("le", '≤'),
    ("ge", '≥'),
    ("ne", '≠'),
];

/// No entity has a longer name.
const LONGEST_NAME: usize = 10;

/// The character that `&name;` stands for.
pub fn entity(name: &str) -> Option<char> {
    let Some(number) = name.strip_prefix('#') else {
        return ENTITIES.iter().find(|(known, _)| *known == name).map(|&(_, c)| c);
    };
    let (digits, radix) = number.strip_prefix('x').map_or((number, 10), |digits| (digits, 16));
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}

pub fn without_entities(content: &Excerpt) -> Excerpt {
    let text = content.text();
    content.edited(text.match_indices('&').filter_map(|(at, _)| {
        let length = text[at..].bytes().take(LONGEST_NAME).position(|byte| byte == b';')?;
        let c = entity(&text[at + 1..at + length]).filter(|c| !c.is_control())?;
        Some((at..at + length + 1, c.to_string()))
    }))
}

/// The figure in a comment that is HTML, as Javadoc is, if its arrowheads are spelled `--&gt;`.
pub fn figure(content: &Excerpt) -> Option<Excerpt> {
    let text = content.text();
    let has_head =
        text.contains('&') && ["-&gt;", "&lt;-", "=&gt;"].iter().any(|head| text.contains(head));
    (has_head && !text.contains("->") && !text.contains("<-")).then(|| without_entities(content))
}

/// The text with its long lines joined again, if it says that they were folded as in RFC 8792.
pub fn unfolded(content: &Excerpt) -> Option<Excerpt> {
    let text = content.text();
    let (start, header) = content.lines().find(|(_, line)| !line.trim().is_empty())?;
    let (before, _) = header.split_once("' line wrapping per RFC 8792")?;
    let has_second_backslash = before.ends_with("\\\\");
    let body = text.len() - text[start + header.len()..].trim_start_matches('\n').len();
    let folds = text[body..].match_indices("\\\n").filter_map(|(at, fold)| {
        let rest = text[body + at + fold.len()..].trim_start_matches(' ');
        let rest = if has_second_backslash { rest.strip_prefix('\\')? } else { rest };
        Some(body + at..text.len() - rest.len())
    });
    // The second backslash of one fold is not the first of the next.
    let mut done = 0;
    let cuts = std::iter::once(0..body)
        .chain(folds)
        .filter(|cut| cut.start >= std::mem::replace(&mut done, cut.end));
    Some(content.edited(cuts.map(|cut| (cut, ""))))
}
