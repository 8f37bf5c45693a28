//! Boxes, and the frames that hold them: their text, and the lines that begin in their borders.

use super::borders::{self, is_edge};
use super::glyph::{Glyph, is_horizontal, is_vertical, reaches};
use super::grid::{Dir, Grid, Owner, Pos, Strip};
use super::text;
use crate::base::{Code, Diagnostic};
use crate::models::drawing::{Kind, Node};

pub struct Outline {
    /// From the top border to the bottom one, borders included.
    pub rows: Vec<Strip>,
    /// Text set into the top border.
    pub title: Option<Strip>,
}

/// A border cell that is also the end of a line: a head, or a tee that points outwards.
pub struct Port {
    pub at: Pos,
    pub outward: Dir,
}

/// The boxes in reading order. Their cells, and the borders of frames, are claimed.
pub fn find(grid: &mut Grid, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Outline>, Diagnostic> {
    let outlines = borders::search(grid)?;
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
    line.width() >= 3 && line.cells().all(|at| is_horizontal(grid.char(at)) || grid.char(at) == '_')
}

/// Whether the inside of a row is a rule line that joins both borders.
fn is_divider(grid: &Grid, inside: Strip) -> bool {
    reaches(grid.char(inside.end(Dir::Left).step(Dir::Left)), Dir::Right)
        && inside.cells().all(|at| is_edge(grid.char(at), Dir::Down))
        && inside.cells().any(|at| is_horizontal(grid.char(at)))
}
