//! Cuts the text of a cell at its arrows, separators and remarks.

use std::ops::Range;

use super::markup::{among, unsealed, words};

pub const CROSSES: [char; 9] = ['✗', '✘', '✕', '×', '❌', '✖', '🚫', '⛔', '🔴'];

const ARROWS: [&str; 14] =
    ["<-->", "<->", "↔", "⇄", "⟷", "-->", "->", "=>", "→", "⟶", "⇒", "➜", "➔", "➡"];
/// How many of [`ARROWS`] have two heads.
const TWO_HEADED: usize = 5;

const SEPARATORS: [&str; 11] =
    [",", ";", "\n", "|", " / ", " or ", " OR ", " · ", "、", "；", "，"];

/// The first arrow outside brackets, and whether it has two heads.
pub fn find_arrow(text: &str) -> Option<(Range<usize>, bool)> {
    let (range, which) = outside_brackets(text, &ARROWS).next()?;
    Some((range, which < TWO_HEADED))
}

/// The parts of a cell between the separators that always list.
pub fn pieces(cell: &str) -> Vec<&str> {
    let mut pieces: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    let breaks = outside_brackets(cell, &SEPARATORS).map(|(range, _)| range);
    for gap in breaks.chain(std::iter::once(cell.len()..cell.len())) {
        let text = cell[start..gap.start].trim();
        // A remark may stand on a line of its own.
        match pieces.last_mut().filter(|_| text.starts_with('(') && cell[..start].ends_with('\n')) {
            Some(last) => last.end = gap.start,
            None if text.is_empty() => {}
            None => pieces.push(start..gap.start),
        }
        start = gap.end;
    }
    let bare = |range: Range<usize>| {
        let text = cell[range].trim();
        undecorated(["or ", "and "].iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text))
    };
    pieces.into_iter().map(bare).collect()
}

/// The parts of `text` between those of `separators` that are outside brackets.
pub fn split<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (gap, _) in outside_brackets(text, separators) {
        parts.push(text[start..gap.start].trim());
        start = gap.end;
    }
    parts.push(text[start..].trim());
    parts
}

/// A state without the arrow, bullet, emoji or footnote sign beside it.
pub fn undecorated(text: &str) -> &str {
    let is_picture = |c: char| {
        matches!(c, '\u{2300}'..='\u{23ff}' | '\u{25a0}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}')
            || matches!(c, '\u{1f000}'..='\u{1faff}' | '\u{fe0f}' | '\u{200d}' | '•' | ' ' | '\n')
    };
    let text = text.trim();
    let rest = ARROWS[TWO_HEADED..].iter().chain(&["- "]).find_map(|lead| text.strip_prefix(lead));
    let bare = rest.unwrap_or(text).trim_start_matches(is_picture);
    let bare = bare.trim_end_matches(|c| is_picture(c) || "¹²³⁴⁵†‡.".contains(c));
    let unstarred = bare.trim_end_matches('*');
    let bare = if unstarred.ends_with(char::is_alphanumeric) { unstarred } else { bare };
    if bare.is_empty() { text } else { bare }
}

/// Whether a cell holds only a dash, or a sign like one.
pub fn is_absent(text: &str) -> bool {
    let signs = "-–—―−∅·✗✘✕×❌✖🚫⛔\u{fe0f} ";
    !text.is_empty() && text.chars().all(|c| signs.contains(c)) || among(text, "N/A|n/a")
}

pub fn is_ditto(text: &str) -> bool {
    among(text, "\"|''|”|〃|↑|^|^^") || among(&words(text), "ditto|same as above")
}

/// A piece without the remark that follows it, and the remark.
pub fn without_remark(piece: &str) -> (&str, &str) {
    let openers = [" (", "\n(", " [", "（", " — ", " – ", " - ", " if ", " when "];
    let mut starts = outside_brackets(piece, &openers).map(|(gap, _)| gap.start);
    let start = starts.find(|&start| start > 0).unwrap_or(piece.len());
    let (head, remark) = piece.split_at(start);
    (undecorated(head), remark)
}

/// Where each of `patterns` stands outside brackets, and which it is. Matches do not overlap.
/// No pattern begins with a letter or a digit.
fn outside_brackets<'a>(
    text: &'a str,
    patterns: &'a [&str],
) -> impl Iterator<Item = (Range<usize>, usize)> + 'a {
    let (mut depth, mut done) = (0usize, 0);
    text.char_indices().filter_map(move |(at, c)| {
        let is_outside = depth == 0 && at >= done;
        match c {
            '(' | '[' | '{' | '（' => depth += 1,
            ')' | ']' | '}' | '）' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let may_begin = is_outside && !c.is_ascii_alphanumeric();
        let found = |pattern: &&str| text[at..].starts_with(pattern);
        let which = may_begin.then(|| patterns.iter().position(found))??;
        done = at + patterns[which].len();
        Some((at..done, which))
    })
}

/// The label that an event's cell gives.
pub fn label(cell: &str) -> String {
    let is_none = cell.chars().all(|c| "-–—―".contains(c)) || among(cell, "(none)|N/A|n/a");
    if is_none { String::new() } else { unsealed(cell) }
}

/// The sources and targets on either side of each arrow in `A → B → C` or `A → B; C → D`.
pub fn steps(cell: &str) -> Vec<(&str, &str)> {
    let has_arrow = |part: &&str| find_arrow(part).is_some();
    let lists =
        [&[";", "；", "\n", ",", "，"][..], &[";", "；", "\n"]].map(|breaks| split(cell, breaks));
    let parts = lists.into_iter().find(|parts| parts.iter().all(has_arrow));
    let mut steps = Vec::new();
    for mut rest in parts.unwrap_or_else(|| vec![cell]) {
        while let Some((arrow, two_heads)) = find_arrow(rest) {
            let from = rest[..arrow.start].trim();
            rest = &rest[arrow.end..];
            let to = rest[..find_arrow(rest).map_or(rest.len(), |(next, _)| next.start)].trim();
            steps.push((if from.is_empty() { "[*]" } else { from }, to));
            steps.extend(two_heads.then_some((to, from)));
        }
    }
    steps
}
