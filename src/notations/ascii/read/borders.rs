//! Finds closed outlines.
//!
//! Exact rectangles are taken first. Ragged and cornerless boxes are then made from the cells that
//! are left, so tolerance never takes a border away from a well-drawn box. A budget in step with
//! the size of the sheet bounds the search.

use super::boxes::Outline;
use super::glyph::{Glyph, is_box_drawing, is_dash, is_edge, is_horizontal, is_vertical, reaches};
use super::grid::{Dir, Grid, Owner, Pos, Strip};
use super::{other_art, shapes};
use crate::base::Diagnostic;

/// How many columns a ragged border may stray from its corner.
const SLACK: i32 = 4;
/// The same for the right side of a Unicode box, where wide characters are often miscounted.
const WIDE_SLACK: i32 = 12;
const STEPS_PER_CELL: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Exact,
    Ragged,
    Cornerless,
}

/// The outlines in reading order. Each border is claimed as a frame, until it proves to be a box.
pub fn search(grid: &mut Grid) -> Result<Vec<Outline>, Diagnostic> {
    let mut outlines = Vec::new();
    let mut budget = STEPS_PER_CELL * grid.size() + 100_000;
    let starts: Vec<Pos> = grid.inked().filter(|&at| may_begin_box(grid, at)).collect();
    for style in [Style::Exact, Style::Ragged, Style::Cornerless] {
        for &start in &starts {
            let mut search = Search { grid, style, budget };
            let found = search.outline(start);
            budget = search.budget;
            if budget == 0 {
                return Err(other_art::too_dense(grid, start));
            }
            let Some(outline) = found else { continue };
            if outline.border().all(|at| grid.owner(at) != Owner::Frame) {
                outline.border().for_each(|at| grid.claim(at, Owner::Frame));
                outlines.push(outline);
            } else if outlines.last().is_some_and(|last| last.top().end(Dir::Right) == start) {
                return Err(other_art::not_a_flow(grid, start, "a table"));
            }
        }
    }
    for start in grid.inked().collect::<Vec<_>>() {
        if let Some(outline) = shapes::outline(grid, start) {
            outline.border().for_each(|at| grid.claim(at, Owner::Frame));
            outlines.push(outline);
        }
    }
    outlines.sort_by_key(Outline::top);
    Ok(outlines)
}

/// The character at `at`, with the gaps of a dashed border, `+ - - +`, filled in. So is the
/// place where a line begins in a border, `--|--`.
fn border_char(grid: &Grid, at: Pos) -> char {
    let meets = |dir: Dir| reaches(grid.char(at.step(dir)), dir.back());
    let is_lone_dash =
        |dir: Dir| is_horizontal(grid.char(at.step(dir))) && grid.char(at.go(dir, 2)) == ' ';
    match grid.char(at) {
        ' ' if Dir::HORIZONTAL.into_iter().all(meets)
            && Dir::HORIZONTAL.into_iter().any(is_lone_dash) =>
        {
            '-'
        }
        '|' if Dir::HORIZONTAL.iter().all(|&dir| grid.char(at.step(dir)) == '-')
            && meets(Dir::Up) != meets(Dir::Down) =>
        {
            '-'
        }
        ch => ch,
    }
}

fn may_begin_box(grid: &Grid, at: Pos) -> bool {
    let (ch, next) = (grid.char(at), border_char(grid, at.step(Dir::Right)));
    (is_corner(ch, Dir::Right, Dir::Down)
        && is_edge(next, Dir::Down)
        && !is_crossing(grid, at, Dir::Left))
        || ((is_bare_edge(ch) || "vV".contains(ch) && next == '_')
            && (is_bare_edge(next) || "vV".contains(next))
            && grid.is_blank(at.step(Dir::Left)))
}

/// Whether a line leaves the corner at `at` towards `dir`.
fn goes_on(grid: &Grid, at: Pos, dir: Dir) -> bool {
    let next = at.step(dir);
    let ch = grid.char(next);
    let in_word = || Dir::HORIZONTAL.iter().any(|&side| grid.is_letter(next.step(side)));
    reaches(grid.char(at), dir)
        && reaches(ch, dir.back())
        && !grid.char(at).is_alphabetic()
        && ch != '+'
        && !(ch.is_alphabetic() && in_word())
}

/// Whether lines go on from a top corner both upwards and towards `side`.
fn is_crossing(grid: &Grid, at: Pos, side: Dir) -> bool {
    goes_on(grid, at, Dir::Up) && goes_on(grid, at, side)
}

/// Whether `ch` can be the corner from which borders run in these two directions.
fn is_corner(ch: char, along: Dir, side: Dir) -> bool {
    match Glyph::of(ch) {
        Some(Glyph::Slant(upper)) => (upper == along) == (side == Dir::Down),
        Some(Glyph::Head(_)) => false,
        Some(glyph) => glyph.offers(along) && glyph.offers(side),
        None => matches!(ch, '◆' | '◇' | '*' | '#'),
    }
}

fn is_bare_edge(ch: char) -> bool {
    matches!(ch, '-' | '_' | '=')
}

struct Search<'a> {
    grid: &'a Grid<'a>,
    style: Style,
    budget: usize,
}

impl Search<'_> {
    /// Past the budget everything reads as blank, which ends the search. So do the borders that
    /// are already taken, unless the search is exact.
    fn char(&mut self, row: i32, col: i32) -> char {
        self.budget = self.budget.saturating_sub(1);
        let at = Pos::new(row, col);
        let visible =
            self.budget > 0 && (self.style == Style::Exact || self.grid.owner(at) != Owner::Frame);
        if visible { border_char(self.grid, at) } else { ' ' }
    }

    /// The box whose top border begins at `start`.
    fn outline(&mut self, start: Pos) -> Option<Outline> {
        let Pos { row, col: left } = start;
        let first = self.char(row, left);
        if self.style == Style::Cornerless {
            // A line may come down into a border of underscores: `___|___`.
            let past = (left..).find(|&col| {
                let ch = self.char(row, col);
                let is_head = "vV".contains(ch) && self.char(row, col - 1) == '_';
                !(is_bare_edge(ch)
                    || is_head
                    || "|vV".contains(ch) && self.char(row, col + 1) == '_')
            })?;
            let right = past - i32::from(self.char(row, past) != '+');
            return self.close(Strip::new(row, left, right), None).filter(|_| right > left + 1);
        }
        // In `++`, the first `+` may close the box that this one touches.
        let abuts = !self.grid.is_free(start) && self.char(row, left + 1) == '+';
        if !is_corner(first, Dir::Right, Dir::Down) || abuts {
            return None;
        }
        let slack = if self.style == Style::Exact { 0 } else { SLACK };
        self.side(row + 1, left, slack, Dir::Right)?;
        let (mut tops, mut title, mut dashed) = (Vec::new(), None, false);
        let mut col = left + 1;
        loop {
            let ch = self.char(row, col);
            if dashed
                && is_corner(ch, Dir::Left, Dir::Down)
                && !is_crossing(self.grid, Pos::new(row, col), Dir::Right)
            {
                let top = Strip::new(row, left, col);
                if self.style == Style::Ragged {
                    tops.push((top, title));
                } else if let Some(outline) = self.close(top, None) {
                    return Some(outline);
                }
            }
            dashed |= is_dash(ch);
            if is_edge(ch, Dir::Down) {
                col += 1;
            } else if self.style == Style::Ragged && title.is_none() && tops.is_empty() {
                let found = self.title(row, col)?;
                title = self.grid.trim(found);
                col = found.right + 1;
            } else {
                return tops.into_iter().rev().find_map(|(top, title)| self.close(top, title));
            }
        }
    }

    /// The text that interrupts a top border at `left`.
    fn title(&mut self, row: i32, left: i32) -> Option<Strip> {
        let mut col = left;
        loop {
            let (ch, next) = (self.char(row, col), self.char(row, col + 1));
            let resumes =
                is_horizontal(ch) && (is_horizontal(next) || is_corner(next, Dir::Left, Dir::Down));
            if resumes {
                let title = Strip::new(row, left, col - 1);
                let has_head = self.grid.text(title).trim().starts_with(['<', '>']);
                let has_word = title.cells().any(|at| self.grid.is_letter(at));
                return (has_word && !has_head).then_some(title);
            }
            if (ch == ' ' && next == ' ') || (!ch.is_ascii() && Glyph::of(ch).is_some()) {
                return None;
            }
            col += 1;
        }
    }

    /// Follows both sides down from `top` to the last bottom border that joins them.
    fn close(&mut self, top: Strip, title: Option<Strip>) -> Option<Outline> {
        let mut slack = match self.style {
            Style::Exact => 0,
            Style::Ragged => SLACK,
            Style::Cornerless => 1,
        };
        let (mut rows, mut closed) = (vec![top], 0);
        for row in top.row + 1.. {
            let below = Strip { row, ..top };
            if let Some(bottom) = self.bottom(below, slack) {
                if rows.len() == 1 || rows.len() == closed {
                    break;
                }
                rows.push(bottom);
                let needs_more = |dir| {
                    let corner = self.grid.char(bottom.end(dir));
                    is_box_drawing(corner) && reaches(corner, Dir::Down)
                };
                if !Dir::HORIZONTAL.into_iter().all(needs_more) {
                    closed = rows.len();
                }
                // It is only a divider if the sides go on.
                let goes_on = reaches(self.char(row, bottom.left), Dir::Down)
                    && is_edge(self.char(row + 1, bottom.left), Dir::Right);
                if closed == rows.len() && !goes_on {
                    break;
                }
                slack = SLACK;
                continue;
            }
            let Some(left) = self.side(row, top.left, slack, Dir::Right) else { break };
            // A row that is indented too far has both of its sides out by as much.
            let moved = if self.style == Style::Cornerless { 0 } else { left - top.left };
            let mut right = self.side(row, top.right + moved, slack, Dir::Left);
            if right.is_none() && slack >= SLACK {
                right = self.overrun(below);
                if right.is_none() && is_box_drawing(self.grid.char(top.end(Dir::Right))) {
                    right = self.side(row, top.right + moved, WIDE_SLACK, Dir::Left);
                }
            }
            let Some(right) = right.filter(|&right| right > left) else { break };
            rows.push(Strip::new(row, left, right));
        }
        rows.truncate(closed);
        let is_decision = matches!(self.grid.char(top.end(Dir::Left)), '◆' | '◇' | '/');
        let outline = (closed > 0).then(|| Outline { is_decision, ..Outline::new(rows, title) })?;
        let is_sound = self.style == Style::Exact || outline.holds_words(self.grid);
        (is_sound && !self.is_made_of_lines(&outline)).then_some(outline)
    }

    /// The column of the side border nearest to `col`.
    fn side(&mut self, row: i32, col: i32, slack: i32, inward: Dir) -> Option<i32> {
        let at = Pos::new(row, col);
        let ch = self.char(row, col);
        let in_word = Dir::HORIZONTAL.iter().any(|&dir| self.grid.is_letter(at.step(dir)));
        if matches!(Glyph::of(ch), Some(Glyph::Head(dir)) if dir.is_vertical()) && !in_word {
            return None;
        }
        let near = (1..=slack).flat_map(|off| [at.go(inward, off), at.go(inward, -off)]);
        let found = std::iter::once(at).chain(near).find(|&near| {
            let ch = self.char(row, near.col);
            // Other characters are too common in text to be trusted out of place.
            let is_sure = match Glyph::of(ch) {
                Some(Glyph::Head(_)) => near == at,
                Some(_) => true,
                None => slack == 0,
            };
            is_edge(ch, inward) && is_sure && !self.leads_to_side(near, inward)
        });
        found.map(|at| at.col)
    }

    /// Whether a head or `+` is part of a line that meets the real border further in.
    fn leads_to_side(&mut self, from: Pos, inward: Dir) -> bool {
        let mut chars = (0..=2 * SLACK).map(|by| self.char(from.row, from.go(inward, by).col));
        chars.next().is_some_and(|first| reaches(first, inward))
            && chars.find(|&ch| ch == '+' || !reaches(ch, inward)).is_some_and(is_vertical)
    }

    /// The last column of a row whose text has run over the right border.
    fn overrun(&mut self, row: Strip) -> Option<i32> {
        let border = row.end(Dir::Right);
        let over = [border, border.step(Dir::Left)].into_iter().any(|at| self.grid.is_letter(at));
        if !over {
            return None;
        }
        let mut last = row.right - 1;
        loop {
            let next = (last + 1..=last + 2).find(|&col| self.char(row.row, col) != ' ');
            let Some(next) = next else { return (last >= row.right).then_some(last) };
            match self.char(row.row, next) {
                ch if is_vertical(ch) => return Some(next),
                ch if is_horizontal(ch) && !self.grid.is_letter(Pos::new(row.row, next + 1)) => {
                    return None;
                }
                _ => last = next,
            }
        }
    }

    /// The bottom border that lies within `slack` columns of `under`.
    fn bottom(&mut self, under: Strip, slack: i32) -> Option<Strip> {
        let Strip { row, left, right } = under;
        let cornerless = self.style == Style::Cornerless;
        let is_end = |ch, along| is_corner(ch, along, Dir::Up) || (cornerless && is_bare_edge(ch));
        let start = (left - slack..=left + slack).find(|&col| {
            let next = self.char(row, col + 1);
            is_end(self.char(row, col), Dir::Right) && (is_edge(next, Dir::Up) || next == '_')
        })?;
        // Where the side goes on outside it, this is the bottom of a box within.
        if start > left && is_vertical(self.char(row, left)) && !cornerless {
            return None;
        }
        let (mut end, mut dashed) = (None, false);
        for col in start + 1..=right + slack {
            let ch = self.char(row, col);
            // The last corner is sometimes typed as one more dash.
            let is_mistyped = self.style == Style::Ragged
                && col == right
                && ch == '-'
                && self.char(row, col + 1) == ' ';
            if dashed && col >= right - slack && (is_end(ch, Dir::Left) || is_mistyped) {
                end = Some(col);
            }
            dashed |= is_dash(ch) || ch == '_';
            if !(is_edge(ch, Dir::Up) || (cornerless && ch == '_')) {
                break;
            }
        }
        let mut bottom = Strip::new(row, start, end?);
        if cornerless {
            // `|___|` closes a box with its own sides.
            bottom.left -= i32::from(self.char(row, bottom.left - 1) == '|');
            bottom.right += i32::from(self.char(row, bottom.right + 1) == '|');
        }
        Some(bottom)
    }

    /// Whether the rectangle is only the space between lines that cross or branch at its corners.
    fn is_made_of_lines(&self, outline: &Outline) -> bool {
        let corners =
            [(outline.top(), Dir::Up), (outline.bottom(), Dir::Down)].map(|(row, out)| {
                Dir::HORIZONTAL
                    .map(|side| [side, out].map(|dir| goes_on(self.grid, row.end(side), dir)))
            });
        let corners = corners.as_flattened();
        let branching = corners.iter().filter(|arms| arms.contains(&true)).count();
        // A line that turns away at a corner is no ragged border, however near another line runs.
        let (rows, last) = (&outline.rows, outline.rows.len() - 1);
        let turns_away =
            [(0, 1, Dir::Up), (last, last - 1, Dir::Down)].iter().any(|&(edge, next, out)| {
                Dir::HORIZONTAL.iter().any(|&side| {
                    goes_on(self.grid, rows[edge].end(side), out)
                        && rows[edge].end(side).col != rows[next].end(side).col
                })
            });
        turns_away
            || corners.contains(&[true, true])
            || (branching > 1 && outline.inside().all(|row| self.grid.trim(row).is_none()))
    }
}
