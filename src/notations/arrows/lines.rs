//! Cuts a list into lines, and tells it from a figure in two dimensions.

use std::ops::Range;

use super::syntax::{self, Statement, advance, has_arrow};
use crate::base::Excerpt;

/// What may begin every line of a list that stands in a program's comment. Longer ones come first.
const MARGINS: [&str; 12] =
    ["///", "//!", "//", "###", "##", "#", ";;", ";", "%%", "%", "-- ", "> "];
const COMMENTS: [&str; 5] = ["#", "//", ";", "%%", "<!--"];

#[derive(Debug)]
pub struct Line<'a> {
    /// Without its margin, its bullet and the blanks round it.
    pub text: &'a str,
    pub range: Range<usize>,
    /// The column of its bullet, or else of its text.
    pub indent: usize,
    pub has_bullet: bool,
    pub kind: LineKind<'a>,
}

#[derive(Debug)]
pub enum LineKind<'a> {
    /// Nothing, or a rule such as `-----`.
    Blank,
    Comment,
    /// Only the upright lines that lead down to a branch.
    Rails,
    Arrows(Statement<'a>),
    /// Words without an arrow, which are parsed if they begin with a name.
    Words(Option<Statement<'a>>),
    /// It has an arrow, but not the form of a statement.
    Unparsed,
}

impl Line<'_> {
    /// The arrow that the line begins with.
    pub fn leading_sign(&self) -> Option<&syntax::Sign<'_>> {
        let LineKind::Arrows(statement) = &self.kind else { return None };
        let is_first = statement.first.is_empty() && statement.event.is_none();
        statement.steps.first().map(|step| &step.sign).filter(|_| is_first)
    }

    pub fn is_caption(&self) -> bool {
        self.text.trim_end_matches('*').ends_with([':', '：'])
    }

    /// Whether it breaks off after an arrow or a comma, and so goes on in the next line.
    pub fn is_unfinished(&self) -> bool {
        match &self.kind {
            LineKind::Arrows(statement) | LineKind::Words(Some(statement)) => {
                statement.tail.0.trim_start_matches(['`', '*']) == ","
                    || statement.steps.last().is_some_and(|step| step.terms.is_empty())
            }
            _ => false,
        }
    }
}

/// The lines of a list. It is lazy, so that a figure is turned away at its first stroke.
pub fn lines(excerpt: &Excerpt) -> impl Iterator<Item = Line<'_>> {
    let text = excerpt.text();
    let filled =
        || text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_bracket(line));
    let is_margin =
        |margin: &&str| filled().all(|line| line.starts_with(margin) || line == margin.trim_end());
    let star = is_margin(&"*") && are_stars_a_margin(text);
    let margin =
        MARGINS.into_iter().find(is_margin).unwrap_or(if star { "*" } else { "" }).trim_end();
    let are_stars_bullets = !star && filled().next().is_some_and(|line| line.starts_with("* "));
    excerpt.lines().map(move |(start, whole)| {
        let whole = whole.trim_end();
        let outer = whole.trim_start().strip_prefix(margin);
        let outer = outer.filter(|_| !is_bracket(whole.trim_start())).unwrap_or("").trim_start();
        let inner = after_bullet(outer, are_stars_bullets);
        let content = inner.unwrap_or(outer);
        let range = start + whole.len() - content.len()..start + whole.len();
        Line {
            text: content,
            indent: whole[..whole.len() - outer.len()].chars().fold(0, advance),
            has_bullet: inner.is_some(),
            kind: kind(text, start, range.clone()),
            range,
        }
    })
}

/// Whether a line only opens or closes a block comment.
fn is_bracket(line: &str) -> bool {
    matches!(line, "/*" | "/**" | "/*!" | "*/")
}

/// Whether the stars that begin every line are those of a block comment. Bullets are all followed
/// by words, at one distance.
fn are_stars_a_margin(text: &str) -> bool {
    let mut rests = text.lines().filter_map(|line| line.trim().strip_prefix('*'));
    let gap = |rest: &str| rest.len() - rest.trim_start().len();
    let first = rests.clone().next().map(gap);
    rests.any(|rest| {
        Some(gap(rest)) != first || rest.split_whitespace().next().is_some_and(is_stroke)
    })
}

fn is_stroke(word: &str) -> bool {
    let is_drawing = |c| matches!(c, '\u{2502}'..='\u{254f}' | '\u{2551}'..='\u{257f}' | '↑' | '↓');
    word.starts_with(is_drawing)
        || word.chars().all(|c| "|^vV/\\+<>-_.'".contains(c))
            && word.contains(|c| "|^vV/\\+".contains(c))
}

/// The lines, unless they need two dimensions: a stroke that no list has, or a label that stands
/// above or below its arrow.
pub fn flat_lines(excerpt: &Excerpt) -> Option<Vec<Line<'_>>> {
    let mut all: Vec<Line> = Vec::new();
    let mut in_bullet = false;
    for line in lines(excerpt) {
        in_bullet = line.has_bullet || in_bullet && line.text.contains(char::is_alphanumeric);
        if !in_bullet && is_drawn(&line, all.last()) {
            return None;
        }
        all.push(line);
    }
    let ends_in_rails = all.last().is_some_and(|line| matches!(line.kind, LineKind::Rails));
    (!ends_in_rails && (is_bulleted(&all) || !has_label_apart(&all))).then_some(all)
}

pub fn is_bulleted(lines: &[Line]) -> bool {
    let mut filled = lines.iter().filter(|line| !matches!(line.kind, LineKind::Blank));
    filled.next().is_some_and(|line| line.has_bullet)
}

fn kind(text: &str, line_start: usize, range: Range<usize>) -> LineKind<'_> {
    let content = &text[range.clone()];
    if content.chars().all(|c| "-=─━═".contains(c)) || content == "*" {
        LineKind::Blank
    } else if COMMENTS.iter().any(|opener| content.starts_with(opener)) {
        LineKind::Comment
    } else if content.chars().all(|c| is_rail(c) || c.is_whitespace()) {
        LineKind::Rails
    } else {
        match syntax::parse(text, line_start, range) {
            Some(statement) if !statement.steps.is_empty() => LineKind::Arrows(statement),
            _ if has_arrow(content) => LineKind::Unparsed,
            statement => LineKind::Words(statement),
        }
    }
}

fn after_bullet(line: &str, are_stars_bullets: bool) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match line.len() - after_number.len() {
        0 => line.strip_prefix(['-', '+', '•', '*'])?,
        _ => after_number.strip_prefix(['.', ')'])?,
    };
    let rest = rest.strip_prefix([' ', '\t'])?.trim_start();
    // In `* → Closed` the star is any state.
    let is_wildcard = line.starts_with('*')
        && !are_stars_bullets
        && (rest.starts_with(['→', '-', '─', '=']) || rest.starts_with("except "));
    let checked = ["[ ] ", "[x] ", "[X] "].iter().find_map(|mark| rest.strip_prefix(mark));
    (!is_wildcard).then_some(checked.unwrap_or(rest))
}

fn is_drawn(line: &Line, above: Option<&Line>) -> bool {
    let is_branch = line.leading_sign().is_some_and(|sign| sign.is_branch);
    let follows_rails = above.is_some_and(|above| matches!(above.kind, LineKind::Rails));
    let has_stroke = || {
        line.text.contains("+-")
            || line.text.contains(|c| {
                matches!(c, '\u{2502}'..='\u{254f}' | '\u{2551}'..='\u{257f}')
                    || matches!(c, '↑' | '↓' | '▲' | '▼' | '\u{2195}'..='\u{2199}')
            })
    };
    match &line.kind {
        LineKind::Rails => false,
        _ if follows_rails && !is_branch => true,
        LineKind::Blank | LineKind::Comment => false,
        LineKind::Arrows(statement) => {
            let last = statement.tail.0.split_whitespace().next_back();
            !is_branch && line.text.starts_with(is_rail)
                || last.is_some_and(|word| word != "+" && word.is_ascii() && is_stroke(word))
        }
        LineKind::Words(_) | LineKind::Unparsed => {
            let mut words = line.text.split_whitespace();
            has_stroke()
                || words.next().is_some_and(is_stroke)
                || words.next_back().is_some_and(is_stroke)
        }
    }
}

/// Whether words are set in beside a line of arrows, and are neither its source nor its rest.
fn has_label_apart(lines: &[Line]) -> bool {
    let has_arrows = |line: &&Line| matches!(line.kind, LineKind::Arrows(_));
    lines.iter().enumerate().any(|(at, line)| {
        let (above, below) = (lines[..at].last(), lines.get(at + 1));
        let is_set_in = |beside: &Line| line.indent > beside.indent;
        let is_in_columns = line.text.contains("  ") && !line.text.contains(':');
        matches!(line.kind, LineKind::Words(_))
            && !line.has_bullet
            && !above.is_some_and(Line::is_unfinished)
            && below.is_none_or(|below| below.leading_sign().is_none())
            && [above, below].into_iter().flatten().filter(has_arrows).any(|beside| {
                is_set_in(beside) || is_in_columns && !line.text.ends_with([']', ')'])
            })
    })
}

fn is_rail(c: char) -> bool {
    matches!(c, '|' | '│' | '┃')
}
