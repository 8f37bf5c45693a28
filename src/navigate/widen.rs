//! Puts a name of another length into a text diagram, and keeps its lines joined.
//!
//! A shorter name is padded. For a longer one the whole figure is cut along a column, and the cut is
//! filled with more of whatever crosses it. The caller reads the result back.

use std::ops::Range;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// What a horizontal line is made of.
const LEVEL: &str = "-=_~─━═┄┈╌";

/// The edits that put each name in its place, one for each line that changes.
pub fn redrawn(text: &str, names: Vec<(Range<usize>, String)>) -> Vec<(Range<usize>, String)> {
    let old = text.split('\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len() + 1);
        Some(start..start + line.len())
    });
    let old = Vec::from_iter(old);
    let mut lines = Vec::from_iter(old.iter().map(|line| text[line.clone()].to_owned()));
    let placed = names.into_iter().map(|(place, name)| {
        let row = old.partition_point(|line| line.end < place.start);
        (text[old[row].start..place.start].width(), row, text[place].width(), name)
    });
    let mut placed = Vec::from_iter(placed);
    // From the right, so that the columns of those still to come stay as they are.
    placed.sort_by_key(|&(column, ..)| std::cmp::Reverse(column));
    let mut cut_at = usize::MAX;
    for (column, row, width, name) in placed {
        let free = lines[row][offset(&lines[row], column + width)..].chars();
        let free = free.take_while(|&c| c == ' ').count().saturating_sub(1);
        let is_last = lines[row].trim_end().width() <= column + width;
        let lacking = name.width().saturating_sub(width + free);
        if lacking > 0 && !is_last && cut_at != column + width {
            cut_at = column + width;
            lines.iter_mut().for_each(|line| cut(line, cut_at, lacking));
        }
        let line = &mut lines[row];
        let room = width.max(name.width());
        let (start, end) = (offset(line, column), offset(line, column + room));
        let padding = if is_last { 0 } else { room - name.width() };
        line.replace_range(start..end, &(name + &" ".repeat(padding)));
    }
    old.into_iter().zip(lines).filter(|(place, new)| text[place.clone()] != *new).collect()
}

/// Moves all that is right of `column` on by `width`. Words are not parted.
fn cut(line: &mut String, column: usize, width: usize) {
    let at = offset(line, column);
    let (before, after) = line.split_at(at);
    let in_words = before.trim_end().ends_with(char::is_alphanumeric);
    let words =
        after.find(|c: char| !c.is_alphanumeric() && !" _".contains(c)).unwrap_or(after.len());
    let at = at + if in_words { after[..words].trim_end().len() } else { 0 };
    if line[at..].trim().is_empty() {
        return;
    }
    let sides = [line[..at].chars().next_back(), line[at..].chars().next()];
    let is_joined = sides.iter().flatten().all(|c| !c.is_whitespace() && !c.is_alphanumeric());
    let level = sides.into_iter().flatten().find(|&c| is_joined && LEVEL.contains(c));
    line.insert_str(at, &level.unwrap_or(' ').to_string().repeat(width));
}

/// Where a column of the screen begins in `line`, or else its end.
fn offset(line: &str, column: usize) -> usize {
    let mut next = 0;
    let is_there = |&(_, c): &(usize, char)| {
        next += c.width().unwrap_or(0);
        next > column
    };
    line.char_indices().find(is_there).map_or(line.len(), |(at, _)| at)
}
