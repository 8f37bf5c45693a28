//! Finds boxes, and the frames that hold other boxes.
//!
//! Exact rectangles are taken first. Ragged and cornerless boxes are then made from the cells that
//! are left, so tolerance never takes a border away from a well-drawn box. A budget in step with
//! the size of the sheet bounds the search.

use super::glyph::{Glyph, is_horizontal, is_vertical, reaches};
use super::grid::{Dir, Grid, Owner, Pos, Strip};
use super::text;
use crate::base::{Code, Diagnostic};
use crate::models::drawing::{Kind, Node};

/// How many columns a ragged border may stray from its corner.
const SLACK: i32 = 4;
const STEPS_PER_CELL: usize = 32;

pub struct Outline {
    /// From the top border to the bottom one, borders included.
    rows: Vec<Strip>,
    /// Text set into the top border.
    title: Option<Strip>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Exact,
    Ragged,
    Cornerless,
}

/// A border cell that is also the end of a line: a head, or a tee that points outwards.
pub struct Port {
    pub at: Pos,
    pub outward: Dir,
}

/// The boxes in reading order. Their cells, and the borders of frames, are claimed.
pub fn find(grid: &mut Grid, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Outline>, Diagnostic> {
    let mut outlines = Vec::new();
    let mut budget = STEPS_PER_CELL * grid.size() + 10_000;
    let starts: Vec<Pos> = grid.inked().filter(|&at| may_begin_box(grid, at)).collect();
    for style in [Style::Exact, Style::Ragged, Style::Cornerless] {
        for &start in &starts {
            let mut search = Search { grid, style, budget };
            let found = search.outline(start);
            budget = search.budget;
            if budget == 0 {
                return Err(Diagnostic::error(
                    Code::Untraceable,
                    "these strokes are too dense to be boxes and arrows",
                )
                .at(grid.span(start), ""));
            }
            let Some(outline) = found else { continue };
            if outline.border().all(|at| grid.owner(at) != Owner::Frame) {
                outline.border().for_each(|at| grid.claim(at, Owner::Frame));
                outlines.push(outline);
            } else if outlines.last().is_some_and(|last| last.top().end(Dir::Right) == start) {
                return Err(Diagnostic::error(
                    Code::Unsupported,
                    "boxes that share their borders make a table, not a flow diagram",
                )
                .at(grid.span(start), "")
                .help("draw each box with a border of its own"));
            }
        }
    }
    outlines.sort_by_key(Outline::top);

    let alone = outlines.len() == 1;
    let (frames, boxes): (Vec<_>, Vec<_>) = outlines
        .into_iter()
        .partition(|outline| outline.holds_box(grid) || (alone && outline.holds_arrows(grid)));
    if let Some(frame) = frames.iter().find(|frame| !boxes.iter().all(|b| frame.surrounds(b))) {
        return Err(Diagnostic::error(
            Code::Unsupported,
            "this frame holds only some of the boxes",
        )
        .at(grid.span(frame.top()), "")
        .help("remove the frame, or draw it round the whole diagram"));
    }
    for frame in &frames {
        if let Some(title) = frame.title {
            warnings.push(text::aside(grid, title));
        }
        for inside in frame.inside() {
            if is_divider(grid, inside) {
                grid.claim(inside, Owner::Frame);
            }
        }
    }
    for (index, outline) in boxes.iter().enumerate() {
        outline.rows.iter().for_each(|&row| grid.claim(row, Owner::Box(index as u32)));
    }
    Ok(boxes)
}

impl Outline {
    pub fn top(&self) -> Strip {
        self.rows[0]
    }

    fn bottom(&self) -> Strip {
        self.rows[self.rows.len() - 1]
    }

    fn sides(&self) -> &[Strip] {
        &self.rows[1..self.rows.len() - 1]
    }

    fn inside(&self) -> impl Iterator<Item = Strip> {
        self.sides().iter().map(|row| Strip::new(row.row, row.left + 1, row.right - 1))
    }

    fn border(&self) -> impl Iterator<Item = Pos> {
        let sides = self.sides().iter().flat_map(|row| Dir::HORIZONTAL.map(|dir| row.end(dir)));
        self.top().cells().chain(sides).chain(self.bottom().cells())
    }

    fn surrounds(&self, other: &Self) -> bool {
        self.top().row < other.top().row
            && other.bottom().row < self.bottom().row
            && self.top().overlap(other.top()) > 0
    }

    fn holds_box(&self, grid: &Grid) -> bool {
        self.inside().flat_map(Strip::cells).any(|at| grid.owner(at) == Owner::Frame)
    }

    /// Whether this is a frame round a diagram of bare text: arrows inside, and nothing attached.
    fn holds_arrows(&self, grid: &Grid) -> bool {
        let is_arrow = |at: Pos| match Glyph::of(grid.char(at)) {
            Some(Glyph::Head(dir)) => (1..=if dir.is_vertical() { 1 } else { 2 })
                .all(|back| Glyph::of(grid.char(at.go(dir, -back))) == Some(Glyph::straight(dir))),
            _ => false,
        };
        let is_quoted = |row: &Strip| grid.text(*row).contains(['`', '"']);
        let is_inside = |at: Pos| {
            let row = self.rows.get((at.row - self.top().row) as usize);
            row.is_some_and(|row| row.overlap(at.into()) > 0)
        };
        self.inside().filter(|row| !is_quoted(row)).flat_map(Strip::cells).any(is_arrow)
            && !grid.inked().any(|at| !is_inside(at) && is_arrow(at))
    }

    pub fn ports(&self, grid: &Grid) -> Vec<Port> {
        let untitled = |at: &Pos| self.title.is_none_or(|title| title.overlap((*at).into()) <= 0);
        let top = self.top().cells().filter(untitled).map(|at| (at, Dir::Up));
        let bottom = self.bottom().cells().map(|at| (at, Dir::Down));
        let sides = self.sides().iter().flat_map(|row| Dir::HORIZONTAL.map(|d| (row.end(d), d)));
        let is_port = |&(at, outward): &(Pos, Dir)| match Glyph::of(grid.char(at)) {
            Some(Glyph::Line(arms)) => arms.has(outward) && !is_vertical(grid.char(at)),
            Some(Glyph::Head(dir)) => dir == outward.back(),
            _ => false,
        };
        let ends = top.chain(bottom).chain(sides).filter(is_port);
        ends.map(|(at, outward)| Port { at, outward }).collect()
    }

    /// The box as a node without an id.
    pub fn node(&self, grid: &Grid) -> Node {
        let (mut label, mut body) = (Vec::from_iter(self.title), Vec::new());
        let mut ruled = false;
        for (row, mut inside) in self.sides().iter().zip(self.inside()) {
            if !is_edge(grid.char(row.end(Dir::Right)), Dir::Left) {
                inside.right += 1;
            }
            let Some(line) = grid.trim(inside) else { continue };
            if is_rule(grid, line) || is_divider(grid, inside) {
                ruled = !label.is_empty();
            } else {
                if ruled { &mut body } else { &mut label }.push(line);
            }
        }
        let is_decision = matches!(grid.char(self.top().end(Dir::Left)), '◆' | '◇' | '/');
        let kind = if is_decision { Kind::Decision } else { Kind::Box };
        let span = grid.span(label.first().copied().unwrap_or(self.top()));
        let body = text::join(grid, &body);
        Node { body, ..Node::new("", kind, text::join(grid, &label), span) }
    }
}

fn is_rule(grid: &Grid, line: Strip) -> bool {
    let is_dash = |at| is_horizontal(grid.char(at)) || grid.char(at) == '_';
    line.width() >= 3 && line.cells().all(is_dash)
}

/// Whether the inside of a row is a rule line that joins both borders.
fn is_divider(grid: &Grid, inside: Strip) -> bool {
    reaches(grid.char(inside.end(Dir::Left).step(Dir::Left)), Dir::Right)
        && inside.cells().all(|at| is_edge(grid.char(at), Dir::Down))
        && inside.cells().any(|at| is_horizontal(grid.char(at)))
}

fn may_begin_box(grid: &Grid, at: Pos) -> bool {
    let (ch, next) = (grid.char(at), grid.char(at.step(Dir::Right)));
    (is_corner(ch, Dir::Right, Dir::Down) && is_edge(next, Dir::Down))
        || (is_bare_edge(ch) && is_bare_edge(next) && grid.is_blank(at.step(Dir::Left)))
}

/// Whether `ch` can be the corner from which borders run in these two directions.
fn is_corner(ch: char, along: Dir, side: Dir) -> bool {
    match Glyph::of(ch) {
        Some(Glyph::Slant(upper)) => (upper == along) == (side == Dir::Down),
        Some(Glyph::Head(_)) => false,
        Some(glyph) => glyph.offers(along) && glyph.offers(side),
        None => matches!(ch, '◆' | '◇' | '*'),
    }
}

/// Whether `ch` can be part of the border that has the inside of its box towards `inward`.
fn is_edge(ch: char, inward: Dir) -> bool {
    match Glyph::of(ch) {
        Some(Glyph::Head(dir)) => dir == inward,
        _ => inward.across().iter().all(|&dir| reaches(ch, dir)),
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
        let visible = self.budget > 0 && (self.style == Style::Exact || self.grid.is_free(at));
        if visible { self.grid.char(at) } else { ' ' }
    }

    /// The box whose top border begins at `start`.
    fn outline(&mut self, start: Pos) -> Option<Outline> {
        let Pos { row, col: left } = start;
        let first = self.char(row, left);
        if self.style == Style::Cornerless {
            let right = (left..).find(|&col| !is_bare_edge(self.char(row, col)))? - 1;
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
            if dashed && is_corner(ch, Dir::Left, Dir::Down) {
                let top = Strip::new(row, left, col);
                if self.style == Style::Ragged {
                    tops.push((top, title));
                } else if let Some(outline) = self.close(top, None) {
                    return Some(outline);
                }
            }
            dashed |= is_horizontal(ch);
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
                closed = rows.len();
                // It is only a divider if the sides go on.
                if !reaches(self.char(row, bottom.left), Dir::Down)
                    || !is_edge(self.char(row + 1, bottom.left), Dir::Right)
                {
                    break;
                }
                slack = SLACK;
                continue;
            }
            let Some(left) = self.side(row, top.left, slack, Dir::Right) else { break };
            let right = self.side(row, top.right, slack, Dir::Left).filter(|&right| right > left);
            let Some(right) = right.or_else(|| self.overrun(below)) else { break };
            rows.push(Strip::new(row, left, right));
        }
        rows.truncate(closed);
        let outline = (closed > 0).then_some(Outline { rows, title })?;
        (!self.is_made_of_lines(&outline)).then_some(outline)
    }

    /// The column of the side border nearest to `col`.
    fn side(&mut self, row: i32, col: i32, slack: i32, inward: Dir) -> Option<i32> {
        let ch = self.char(row, col);
        if is_edge(ch, inward) {
            return Some(col);
        }
        let at = Pos::new(row, col);
        let in_word = Dir::HORIZONTAL.iter().any(|&dir| self.grid.is_letter(at.step(dir)));
        if matches!(Glyph::of(ch), Some(Glyph::Head(dir)) if dir.is_vertical()) && !in_word {
            return None;
        }
        let near = (1..=slack).flat_map(|off| [at.go(inward, off).col, at.go(inward, -off).col]);
        near.into_iter().find(|&col| {
            let ch = self.char(row, col);
            is_edge(ch, inward) && !matches!(Glyph::of(ch), Some(Glyph::Head(_)))
        })
    }

    /// The last column of a row whose text has run over the right border.
    fn overrun(&mut self, row: Strip) -> Option<i32> {
        let border = row.end(Dir::Right);
        let over = [border, border.step(Dir::Left)].into_iter().any(|at| self.grid.is_letter(at));
        if self.style != Style::Ragged || !over {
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
        let (mut end, mut dashed) = (None, false);
        for col in start + 1..=right + slack {
            let ch = self.char(row, col);
            if dashed && col >= right - slack && is_end(ch, Dir::Left) {
                end = Some(col);
            }
            dashed |= is_horizontal(ch) || ch == '_';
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
        let goes_on = |at: Pos, dir: Dir| {
            let next = at.step(dir);
            let ch = self.grid.char(next);
            let in_word = Dir::HORIZONTAL.iter().any(|&side| self.grid.is_letter(next.step(side)));
            reaches(self.grid.char(at), dir)
                && reaches(ch, dir.back())
                && !(ch.is_alphabetic() && in_word)
                && ch != '+'
        };
        let corners =
            [(outline.top(), Dir::Up), (outline.bottom(), Dir::Down)].map(|(row, out)| {
                Dir::HORIZONTAL.map(|side| [side, out].map(|dir| goes_on(row.end(side), dir)))
            });
        let corners = corners.as_flattened();
        let branching = corners.iter().filter(|arms| arms.contains(&true)).count();
        corners.contains(&[true, true])
            || (branching > 0 && outline.inside().all(|row| self.grid.trim(row).is_none()))
    }
}
