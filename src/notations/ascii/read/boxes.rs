//! Boxes, and the frames that hold them: their text, and the lines that begin in their borders.

use rustc_hash::FxHashSet;

use super::findings::Findings;
use super::glyph::{Glyph, SIDES, is_edge, is_horizontal, is_vertical, reaches};
use super::grid::{Dir, Grid, Owner, Pos, Strip};
use super::text;
use crate::base::{Code, Diagnostic};
use crate::models::drawing::{Kind, Node};

pub struct Outline {
    /// From the top border to the bottom one, borders included.
    pub rows: Vec<Strip>,
    /// Text set into the top border.
    pub title: Option<Strip>,
    pub is_decision: bool,
    /// The borders of boxes drawn inside this one, whose text counts as its own.
    pub inner: FxHashSet<Pos>,
}

/// A border cell that is also the end of a line: a head, or a tee that points outwards.
pub struct Port {
    pub at: Pos,
    pub outward: Dir,
}

/// The boxes in reading order. Their cells, and the borders of frames, are claimed.
pub fn claim(
    grid: &mut Grid,
    outlines: Vec<Outline>,
    findings: &mut Findings,
) -> Result<Vec<Outline>, Diagnostic> {
    let alone = outlines.len() == 1;
    let (mut frames, mut boxes) = (Vec::new(), Vec::new());
    for mut outline in outlines {
        if grid.is_box(outline.top().end(Dir::Left)) {
            continue;
        }
        let is_frame = match outline.holds_box(grid) {
            true => !outline.is_wired(grid) || outline.holds_lines(grid),
            false => alone && outline.holds_arrows(grid),
        };
        // Text that has run over a border is still text.
        let is_border = |grid: &Grid, at: Pos| {
            Glyph::of(grid.char(at)).is_some() || "():~*#_◆◇ ".contains(grid.char(at))
        };
        if is_frame {
            for at in outline.sides().iter().map(|row| row.end(Dir::Right)) {
                if !is_border(grid, at) {
                    grid.claim(at, Owner::Free);
                }
            }
            frames.push(outline);
            continue;
        }
        let cells = outline.inside().flat_map(Strip::cells);
        outline.inner =
            cells.filter(|&at| grid.owner(at) == Owner::Frame && is_border(grid, at)).collect();
        outline.rows.iter().for_each(|&row| grid.claim(row, Owner::Box(boxes.len() as u32)));
        boxes.push(outline);
    }
    if let Some(frame) = frames.iter().find(|frame| !boxes.iter().all(|b| frame.surrounds(b))) {
        let error = Diagnostic::error(Code::Unsupported, "this frame holds only some of the boxes");
        let help = "remove the frame, or draw it round the whole diagram";
        return Err(error.at(grid.span(frame.top()), "").help(help));
    }
    for frame in &frames {
        if let Some(title) = frame.title {
            findings.set_aside(grid, title);
        }
        for inside in frame.inside() {
            if is_divider(grid, inside) {
                grid.claim(inside, Owner::Frame);
            }
        }
    }
    Ok(boxes)
}

impl Outline {
    pub fn new(rows: Vec<Strip>, title: Option<Strip>) -> Self {
        Self { rows, title, is_decision: false, inner: FxHashSet::default() }
    }

    pub fn top(&self) -> Strip {
        self.rows[0]
    }

    pub fn bottom(&self) -> Strip {
        self.rows[self.rows.len() - 1]
    }

    fn sides(&self) -> &[Strip] {
        &self.rows[1..self.rows.len() - 1]
    }

    pub fn inside(&self) -> impl Iterator<Item = Strip> {
        self.sides().iter().map(|row| Strip::new(row.row, row.left + 1, row.right - 1))
    }

    pub fn border(&self) -> impl Iterator<Item = Pos> {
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

    /// Whether a loosely drawn outline holds what a box would, and no border that it has missed.
    pub fn holds_words(&self, grid: &Grid) -> bool {
        let is_word = |at: Pos| grid.is_letter(at) && Glyph::of(grid.char(at)).is_none();
        let has_second_side = |inside: Strip| {
            Dir::HORIZONTAL.iter().any(|&dir| {
                grid.is_free(inside.end(dir)) && is_vertical(grid.char(inside.end(dir)))
            })
        };
        self.inside().flat_map(Strip::cells).any(is_word) && !self.inside().any(has_second_side)
    }

    /// Whether a line ends at the outside of the border.
    fn is_wired(&self, grid: &Grid) -> bool {
        self.faces().any(|(at, outward)| {
            grid.next_ink(at, outward, 1).is_some_and(|at| is_stroke(grid, at, outward.back()))
        })
    }

    /// Whether there is an arrow inside, or a line that reaches the border or a box within.
    fn holds_lines(&self, grid: &Grid) -> bool {
        let meets_border = |at: Pos, dir: Dir| {
            is_stroke(grid, at, dir)
                && grid.next_ink(at, dir, 1).is_some_and(|at| grid.owner(at) == Owner::Frame)
        };
        let mut cells = self.inside().filter(|&row| !is_divider(grid, row)).flat_map(Strip::cells);
        cells.any(|at| is_arrow(grid, at) || Dir::ALL.into_iter().any(|dir| meets_border(at, dir)))
    }

    /// Whether this is a frame round a diagram of bare text: arrows inside, and nothing attached.
    fn holds_arrows(&self, grid: &Grid) -> bool {
        let is_quoted = |row: &Strip| grid.text(*row).contains(['`', '"']);
        let is_inside = |at: Pos| {
            let row = self.rows.get((at.row - self.top().row) as usize);
            row.is_some_and(|row| row.overlap(at.into()) > 0)
        };
        let mut cells = self.inside().filter(|row| !is_quoted(row)).flat_map(Strip::cells);
        cells.any(|at| is_arrow(grid, at))
            && !grid.inked().any(|at| !is_inside(at) && is_arrow(grid, at))
    }

    /// Each cell of the border, with the way out from it.
    fn faces(&self) -> impl Iterator<Item = (Pos, Dir)> {
        let untitled = |at: &Pos| self.title.is_none_or(|title| title.overlap((*at).into()) <= 0);
        let top = self.top().cells().filter(untitled).map(|at| (at, Dir::Up));
        let bottom = self.bottom().cells().map(|at| (at, Dir::Down));
        let sides = self.sides().iter().flat_map(|row| Dir::HORIZONTAL.map(|d| (row.end(d), d)));
        top.chain(bottom).chain(sides)
    }

    pub fn ports(&self, grid: &Grid) -> Vec<Port> {
        let is_port = |&(at, outward): &(Pos, Dir)| match Glyph::of(grid.char(at)) {
            Some(Glyph::Line(arms)) => arms.has(outward) && !is_vertical(grid.char(at)),
            Some(Glyph::Head(dir)) => dir == outward.back(),
            _ => false,
        };
        self.faces().filter(is_port).map(|(at, outward)| Port { at, outward }).collect()
    }

    /// The rows at which lines from border to border divide the box.
    pub fn dividers(&self, grid: &Grid) -> Vec<i32> {
        self.inside().filter(|&row| is_divider(grid, row)).map(|row| row.row).collect()
    }

    /// The box as a node without an id.
    pub fn node(&self, grid: &Grid) -> Node {
        let (mut label, mut body) = (Vec::from_iter(self.title), Vec::new());
        let mut ruled = false;
        for (row, mut inside) in self.sides().iter().zip(self.inside()) {
            let [first, last] = Dir::HORIZONTAL.map(|dir| grid.char(row.end(dir)));
            if !is_edge(last, Dir::Left) && !SIDES.concat().contains(&[first, last]) {
                inside.right += 1;
            }
            let is_divided = is_divider(grid, inside);
            let cells: Vec<Pos> = inside.cells().collect();
            for part in cells.split(|at| self.inner.contains(at)) {
                let ends = part.first().zip(part.last());
                let line = ends.and_then(|(a, b)| grid.trim(Strip::new(a.row, a.col, b.col)));
                match line {
                    Some(line) if !is_rule(grid, line) && !is_divided => {
                        if ruled { &mut body } else { &mut label }.push(line);
                    }
                    None if !part.is_empty() || self.inner.is_empty() => {}
                    _ => ruled = !label.is_empty(),
                }
            }
        }
        let kind = if self.is_decision { Kind::Decision } else { Kind::Box };
        let span = grid.span(label.first().copied().unwrap_or(self.top()));
        let body = text::join(grid, &body).into();
        Node { body, ..Node::new("", kind, text::join(grid, &label), span) }
    }
}

/// Whether `at` reaches towards `dir`, and is neither part of a word nor the bullet before one.
fn is_stroke(grid: &Grid, at: Pos, dir: Dir) -> bool {
    let in_word = Dir::HORIZONTAL.iter().any(|&side| grid.is_letter(at.step(side)));
    let is_bullet = matches!(grid.char(at), '-' | '+') && grid.is_letter(at.go(Dir::Right, 2));
    grid.is_free(at) && reaches(grid.char(at), dir) && !in_word && !is_bullet
}

/// Whether `at` is a head with a shaft.
fn is_arrow(grid: &Grid, at: Pos) -> bool {
    let Some(Glyph::Head(dir)) = Glyph::of(grid.char(at)) else { return false };
    (1..=if dir.is_vertical() { 1 } else { 2 })
        .map(|back| Glyph::of(grid.char(at.go(dir, -back))))
        .all(|glyph| matches!(glyph, Some(Glyph::Line(arms)) if arms.has(dir)))
}

fn is_rule(grid: &Grid, line: Strip) -> bool {
    line.width() >= 3 && line.cells().all(|at| is_horizontal(grid.char(at)) || grid.char(at) == '_')
}

/// Whether the inside of a row is a rule line that joins both borders.
fn is_divider(grid: &Grid, inside: Strip) -> bool {
    (inside.width() >= 3 || reaches(grid.char(inside.end(Dir::Left).step(Dir::Left)), Dir::Right))
        && inside
            .cells()
            .all(|at| reaches(grid.char(at), Dir::Left) && is_edge(grid.char(at), Dir::Down))
        && inside.cells().any(|at| is_horizontal(grid.char(at)))
}
