//! The text outside boxes: what is protected from being read as strokes, what is set aside, and
//! the phrases that the rest falls into.

use super::findings::{Findings, untraceable};
use super::glyph::{Glyph, is_box_drawing, is_horizontal, is_vertical, reaches};
use super::grid::{Dir, Grid, Owner, Pos, Strip};
use crate::base::Diagnostic;

/// Text with no two blanks in a row, or a rule line inside a label.
#[derive(Debug, Clone, Copy)]
pub struct Phrase {
    pub strip: Strip,
    pub is_rule: bool,
    /// Whether it holds a piece of drawing that could not be traced.
    pub is_unclear: bool,
    /// Whether it has become a node or a label.
    pub taken: bool,
}

/// The lines of a label as one string.
pub fn join(grid: &Grid, lines: &[Strip]) -> String {
    lines.iter().map(|&line| unquote(grid.text(line))).collect::<Vec<_>>().join("\n")
}

/// How many of a label's lines stand above a rule line, or 0 if it has none.
pub fn lines_above_rule(grid: &Grid, lines: &[Strip]) -> u8 {
    let is_ruled = |pair: &[Strip]| {
        let is_rule = |at: Pos| {
            matches!(grid.owner(at), Owner::Phrase(_))
                && (is_horizontal(grid.char(at)) || grid.char(at) == '~')
        };
        pair[1].row == pair[0].row + 2 && pair[0].step(Dir::Down).cells().any(is_rule)
    };
    lines.windows(2).position(is_ruled).and_then(|at| u8::try_from(at + 1).ok()).unwrap_or(0)
}

/// Removes the backticks round a whole line. They stay round a plain word, which needs no
/// protection, so there they are the author's own.
fn unquote(line: &str) -> &str {
    let inner = line.trim_matches('`');
    let ticks = line.len() - line.trim_start_matches('`').len();
    let closes_early = inner.split(|ch| ch != '`').any(|run| run.len() == ticks);
    let is_word = inner.starts_with(char::is_alphabetic)
        && inner.chars().nth(1).is_some()
        && inner.chars().all(|ch| ch.is_alphanumeric() || "_()".contains(ch));
    if line.len() != inner.len() + 2 * ticks || ticks == 0 || closes_early || ticks == 1 && is_word
    {
        return line;
    }
    let padded = inner.strip_prefix(' ').and_then(|inner| inner.strip_suffix(' '));
    padded.filter(|text| !text.trim().is_empty()).unwrap_or(inner)
}

/// Whether the text reads as a sentence would, and not as a name.
pub fn is_prose(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.clone().nth(1).is_some() && words.any(|word| word.starts_with(char::is_lowercase))
}

/// As `(after a while)` is, but not the number `(2)`.
pub fn is_in_parentheses(text: &str) -> bool {
    let inside = text.strip_prefix(['(', '（']).and_then(|rest| rest.strip_suffix([')', '）']));
    inside.is_some_and(|inside| !inside.starts_with(|ch: char| ch.is_ascii_digit()))
}

/// Whether as many brackets are closed as are opened.
pub fn is_balanced(text: &str) -> bool {
    text.matches(['(', '[']).count() == text.matches([')', ']']).count()
}

/// Marks what stands in brackets as text, as in `--[n >= 3]-->`, unless a line passes through it.
pub fn protect_brackets(grid: &mut Grid) {
    for row in 0..grid.height() {
        let mut open = Vec::new();
        // Of nested brackets, only the outer ones are kept.
        let mut strips: Vec<Strip> = Vec::new();
        for at in grid.row(row).cells() {
            let (ch, next) = (grid.char(at), at.step(Dir::Right));
            let is_wide_gap = grid.is_blank(at) && grid.is_blank(next);
            let is_shaft = ch == '-'
                && grid.char(next) == '-'
                && "->".contains(grid.char(next.step(Dir::Right)));
            let is_line = is_shaft || is_line_passing(grid, at);
            if is_wide_gap || is_line || !(grid.is_text(at) || grid.is_blank(at)) {
                open.clear();
            } else if let Some(kind) = "([{".find(ch) {
                open.push((kind, at.col));
            } else if let Some(kind) = ")]}".find(ch)
                && let Some((_, left)) = open.pop_if(|(opened, _)| *opened == kind)
            {
                strips.truncate(strips.partition_point(|inner| inner.left < left));
                strips.push(Strip::new(row, left, at.col));
            }
        }
        for strip in strips {
            grid.claim(strip, Owner::Quoted);
        }
    }
}

/// Marks whatever stands between double quotes or backticks as text.
pub fn protect_quotes(grid: &mut Grid) {
    for row in 0..grid.height() {
        let quotes = quotes_in(grid, row);
        let mut done = -1;
        for (index, &open) in quotes.iter().enumerate() {
            let (mark, before) = (grid.text(open), open.end(Dir::Left).step(Dir::Left));
            let is_code = mark != "\"";
            if open.left <= done || grid.is_letter(before) || (is_code && grid.is_text(before)) {
                continue;
            }
            // A label has few quotes; the bound keeps a row of nothing else cheap.
            let close = quotes[index + 1..].iter().take(32).find(|&&close| {
                let after = close.end(Dir::Right).step(Dir::Right);
                grid.text(close) == mark && !(is_code && grid.is_text(after))
            });
            let Some(close) = close else { continue };
            let quoted = Strip { right: close.right, ..open };
            let has_gap = !is_code && grid.text(quoted).contains("  ");
            let parts_labels = |at: Pos| {
                matches!(grid.owner(at), Owner::Box(_) | Owner::Frame)
                    || has_gap && is_line_passing(grid, at)
            };
            if !quoted.cells().any(parts_labels) {
                grid.claim(quoted, Owner::Quoted);
                done = quoted.right;
            }
        }
    }
}

/// Each double quote and each run of backticks that is not the bend of a line.
fn quotes_in(grid: &Grid, row: i32) -> Vec<Strip> {
    let mut quotes: Vec<Strip> = Vec::new();
    for at in grid.row(row).cells().filter(|&at| grid.is_free(at)) {
        let is_line = |dir, length| (1..=length).all(|by| is_horizontal(grid.char(at.go(dir, by))));
        let hangs = |from: Pos| is_vertical(grid.char(from.step(Dir::Up)));
        let is_bend = Dir::HORIZONTAL.into_iter().any(|dir| {
            hangs(at) && is_line(dir, 1) || hangs(at.step(dir.back())) && is_line(dir, 4)
        });
        match (grid.char(at), quotes.last_mut()) {
            ('`', Some(run)) if run.right + 1 == at.col && grid.char(run.end(Dir::Left)) == '`' => {
                run.right = at.col;
            }
            ('`', _) if !is_bend => quotes.push(at.into()),
            ('"', _) => quotes.push(at.into()),
            _ => {}
        }
    }
    quotes
}

/// Blanks out margin notes, braces with their remarks, rulings, a banner and a closing legend.
pub fn set_notes_aside(grid: &mut Grid, has_boxes: bool, findings: &mut Findings) {
    let marks: Vec<Pos> =
        grid.inked().filter(|&at| matches!(grid.char(at), '←' | '/' | '\\')).collect();
    for at in marks {
        if !grid.is_free(at) {
            continue;
        }
        if let Some(note) = margin_note(grid, at, has_boxes) {
            // Right after a name, it could have been meant as an arrow.
            if grid.next_ink(at, Dir::Left, 1).is_some_and(|at| grid.is_letter(at)) {
                findings.set_aside(grid, note);
            }
            grid.claim(note, Owner::Blank);
        } else if let Some(rows) = brace(grid, at) {
            findings
                .set_aside(grid, rows.iter().copied().find(|r| r.width() > 1).unwrap_or(at.into()));
            rows.into_iter().for_each(|row| grid.claim(row, Owner::Blank));
        }
    }
    for row in 0..grid.height() {
        if is_ruling(grid, row) {
            grid.claim(grid.row(row), Owner::Blank);
        }
    }
    if let Some(title) = banner(grid) {
        findings.set_aside(grid, title);
        grid.claim(title, Owner::Blank);
    }
    if let Some(heading) = legend(grid) {
        findings.set_aside(grid, heading);
        for row in heading.row..grid.height() {
            grid.claim(grid.row(row), Owner::Blank);
        }
    }
}

/// `← text`, up to the next box, line or wide gap. Between two bare names it is an arrow.
fn margin_note(grid: &Grid, arrow: Pos, has_boxes: bool) -> Option<Strip> {
    let is_word = |at: Pos| grid.is_text(at) && !is_line_passing(grid, at);
    let first = grid.next_ink(arrow, Dir::Right, 2)?;
    if grid.char(arrow) != '←'
        || !is_word(first)
        || reaches(grid.char(first), Dir::Left) && first == arrow.step(Dir::Right)
    {
        return None;
    }
    let follows_word = |gap| grid.next_ink(arrow, Dir::Left, gap).is_some_and(is_word);
    if has_boxes && follows_word(1) {
        return None;
    }
    let goes_on = |at: &Pos| is_word(*at) && (has_boxes || grid.char(*at) != '←');
    let words =
        std::iter::successors(Some(first), |&at| grid.next_ink(at, Dir::Right, 2).filter(goes_on));
    let note = Strip::new(arrow.row, first.col, words.last()?.col);
    let is_name = !is_prose(grid.text(note)) && !is_in_parentheses(grid.text(note));
    let is_met = |dir: Dir| {
        note.step(dir).cells().any(|at| {
            grid.is_blank(at.step(Dir::Left))
                && grid.is_blank(at.step(Dir::Right))
                && reaches(grid.char(at), dir)
        })
    };
    let in_line = grid.next_ink(arrow, Dir::Left, 0).is_some()
        || follows_word(3) && Dir::VERTICAL.into_iter().any(is_met);
    (has_boxes || !(is_name && follows_word(3) || in_line))
        .then_some(Strip { left: arrow.col, ..note })
}

/// Whether a row only underlines a heading or parts two sections, and touches no line.
fn is_ruling(grid: &Grid, row: i32) -> bool {
    let Some(ruling) = grid.trim(grid.row(row)) else { return false };
    let around =
        Dir::VERTICAL.map(|dir| Strip::new(row, ruling.left - 1, ruling.right + 1).step(dir));
    let is_drawn = |at: Pos| {
        let in_word = Dir::HORIZONTAL.iter().any(|&dir| grid.is_letter(at.step(dir)));
        grid.is_box(at) || Glyph::of(grid.char(at)).is_some() && !in_word
    };
    // Between two lines of text, a short one is the rule of a label.
    let is_in_label = ruling.width() < 30 && around.iter().all(|&row| grid.trim(row).is_some());
    ruling.width() >= 5
        && ruling
            .cells()
            .all(|at| grid.is_blank(at) || grid.is_free(at) && is_horizontal(grid.char(at)))
        && !is_in_label
        && !around.iter().any(|row| row.cells().any(is_drawn))
}

fn is_line_passing(grid: &Grid, at: Pos) -> bool {
    let goes_on = |&dir: &Dir| reaches(grid.char(at.step(dir)), dir.back());
    is_box_drawing(grid.char(at)) || (grid.char(at) == '|' && Dir::VERTICAL.iter().any(goes_on))
}

/// The rows of a tall bracket that begins at `top` and touches nothing, each with its remark.
fn brace(grid: &Grid, top: Pos) -> Option<Vec<Strip>> {
    let Some(Glyph::Slant(inner)) = Glyph::of(grid.char(top)) else { return None };
    let height = (1..).find(|&down| grid.char(top.go(Dir::Down, down)) != '|')?;
    let bottom = top.go(Dir::Down, height);
    let is_clear = |tip: Pos, dir: Dir| {
        (0..=2).all(|off| grid.is_blank(tip.step(dir).go(inner, off)))
            && grid.is_blank(tip.step(inner))
    };
    let is_brace = height > 1
        && Glyph::of(grid.char(bottom)) == Some(Glyph::Slant(inner.back()))
        && is_clear(top, Dir::Up)
        && is_clear(bottom, Dir::Down);
    let row = |down| {
        let at = top.go(Dir::Down, down);
        let end = grid.text_from(at, inner.back()).last().unwrap_or(at);
        Strip::new(at.row, at.col.min(end.col), at.col.max(end.col))
    };
    is_brace.then(|| (0..=height).map(row).collect())
}

/// A first row such as `=== Title ===`, from which no line leads down.
fn banner(grid: &Grid) -> Option<Strip> {
    let row = grid.trim(grid.row(grid.inked().next()?.row))?;
    let title = grid.text(row).trim_matches(is_horizontal);
    let is_ruled = Dir::HORIZONTAL.iter().all(|&dir| is_horizontal(grid.char(row.end(dir))));
    let below = Strip::new(row.row + 1, row.left - 1, row.right + 1);
    let is_banner = is_ruled
        && title.contains(char::is_alphanumeric)
        && !title.contains(['<', '>', '+'])
        && row.cells().all(|at| grid.is_text(at) || grid.is_blank(at))
        && title.chars().all(|ch| ch.is_ascii() || Glyph::of(ch).is_none())
        && below.cells().all(|at| {
            !grid.is_free(at) || grid.is_letter(at) && Glyph::of(grid.char(at)).is_none()
        });
    is_banner.then_some(row)
}

/// The heading of a legend that follows the last box, after a blank row.
fn legend(grid: &Grid) -> Option<Strip> {
    let has_box = |row: &i32| grid.row(*row).cells().any(|at| grid.is_box(at));
    let rows = (1..grid.height()).rev().take_while(|row| !has_box(row));
    let headings = rows.filter_map(|row| grid.trim(grid.row(row))).filter(|&line| {
        let text = grid.text(line).to_lowercase();
        (text == "legend" || ["legend:", "key:"].iter().any(|word| text.starts_with(word)))
            && grid.trim(grid.row(line.row - 1)).is_none()
    });
    headings.last()
}

/// Cuts what is still free into phrases, in reading order, and claims their cells.
pub fn phrases(grid: &mut Grid, findings: &mut Findings) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    for row in 0..grid.height() {
        let mut at = Pos::new(row, 0);
        while at.col <= grid.row(row).right {
            let is_rule = grid.owner(at) == Owner::Rule;
            if is_rule || grid.is_text(at) {
                let (mut strip, mut stray) = (Strip::from(at), None);
                if is_rule {
                    while grid.owner(strip.end(Dir::Right).step(Dir::Right)) == Owner::Rule {
                        strip.right += 1;
                    }
                } else {
                    strip.right = grid.text_from(at, Dir::Right).last().unwrap_or(at).col;
                    stray = stray_stroke(grid, strip);
                }
                grid.claim(strip, Owner::Phrase(phrases.len() as u32));
                phrases.push(Phrase { strip, is_rule, is_unclear: stray.is_some(), taken: false });
                stray.into_iter().for_each(|spot| findings.doubt(spot));
                at.col = strip.right;
            }
            at.col += 1;
        }
    }
    phrases
}

/// A phrase must not hide a piece of drawing that could not be traced.
fn stray_stroke(grid: &Grid, phrase: Strip) -> Option<Diagnostic> {
    let is_stroke = |at: Pos| {
        let ch = grid.char(at);
        grid.is_free(at) && (Glyph::of(ch).is_some() || "_:~*#".contains(ch))
    };
    let all_strokes = phrase.cells().all(|at| grid.is_blank(at) || is_stroke(at))
        && !matches!(grid.text(phrase), "-" | "--" | "*" | "..." | "+" | "=" | ",");
    let stray = phrase.cells().filter(|&at| grid.is_free(at)).find(|&at| {
        let ch = grid.char(at);
        let alone = Dir::HORIZONTAL.iter().all(|&dir| !grid.is_text(at.step(dir)));
        let repeated = (1..4).all(|ahead| grid.char(at.go(Dir::Right, ahead)) == ch);
        all_strokes
            || matches!(ch, '\u{2500}'..='\u{259f}' | '↩' | '↪' | '↰'..='↴' | '⤴'..='⤷')
            || (ch == '\\' && alone)
            || (is_stroke(at) && repeated)
    })?;
    let message = format!("this `{}` is no part of any box or arrow", grid.text(stray.into()));
    let help = "join it to a line, or put the label in backticks if it is text";
    Some(untraceable(grid, stray, &message, help))
}
