//! Paints a layout with the glyphs of one kind of strokes.

use super::Strokes;
use crate::layout::{Layout, Line, Point, Rails, Rect, Route, Shape};
use crate::models::drawing::{Drawing, Kind};

// The directions in which strokes leave a cell.
const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;

struct Glyphs {
    /// By set of directions.
    strokes: [char; 16],
    /// Pointing up, down, left and right.
    heads: [char; 4],
    /// The corners of a decision, in reading order.
    decision: [char; 4],
    /// The bends of a railroad, in the same order.
    bends: [char; 4],
    start: &'static str,
    end: &'static str,
}

const ASCII: Glyphs = Glyphs {
    // A `+` could be a fork, so at a crossing the upright line passes over.
    strokes: [' ', '|', '|', '|', '-', '+', '+', '+', '-', '+', '+', '+', '-', '+', '+', '|'],
    heads: ['^', 'v', '<', '>'],
    decision: ['/', '\\', '\\', '/'],
    bends: ['.', '.', '\'', '\''],
    start: "[*]",
    end: "[*]",
};

const UNICODE: Glyphs = Glyphs {
    strokes: [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'],
    heads: ['▲', '▼', '◀', '▶'],
    decision: ['◆'; 4],
    bends: ['╭', '╮', '╰', '╯'],
    start: " ● ",
    end: " ◉ ",
};

#[derive(Clone, Copy)]
enum Cell {
    Strokes(u8),
    Glyph(char),
}

struct Canvas {
    glyphs: &'static Glyphs,
    rows: Vec<Vec<Cell>>,
}

pub fn paint(layout: &Layout, drawing: &Drawing, strokes: Strokes) -> String {
    let glyphs = if strokes == Strokes::Ascii { &ASCII } else { &UNICODE };
    let row = vec![Cell::Strokes(0); layout.width.unsigned_abs()];
    let mut canvas = Canvas { glyphs, rows: vec![row; layout.height.unsigned_abs()] };
    for shape in &layout.shapes {
        canvas.shape(shape, drawing.nodes[shape.node].kind);
    }
    for route in &layout.routes {
        canvas.route(route);
    }
    canvas.rails(&layout.rails);
    let on_lines = layout.routes.iter().flat_map(|route| &route.label).chain(&layout.rails.labels);
    on_lines.clone().for_each(|line| canvas.clear_round(line));
    canvas.print(layout.shapes.iter().flat_map(|shape| &shape.text).chain(on_lines).collect())
}

impl Canvas {
    fn cell(&mut self, at: Point) -> Option<&mut Cell> {
        self.rows.get_mut(usize::try_from(at.y).ok()?)?.get_mut(usize::try_from(at.x).ok()?)
    }

    fn put(&mut self, at: Point, glyph: char) {
        if let Some(cell) = self.cell(at) {
            *cell = Cell::Glyph(glyph);
        }
    }

    fn stroke(&mut self, at: Point, direction: u8) {
        if let Some(Cell::Strokes(directions)) = self.cell(at) {
            *directions |= direction;
        }
    }

    fn polyline(&mut self, points: &[Point]) {
        for pair in points.windows(2) {
            let mut at = pair[0];
            while at != pair[1] {
                let (next, onward, back) = step(at, pair[1]);
                self.stroke(at, onward);
                self.stroke(next, back);
                at = next;
            }
        }
    }

    fn shape(&mut self, shape: &Shape, kind: Kind) {
        let [a, b, c, d] = corners(shape.rect);
        if let Kind::Start | Kind::End = kind {
            let marker = if kind == Kind::Start { self.glyphs.start } else { self.glyphs.end };
            for (x, glyph) in (a.x..).zip(marker.chars()) {
                self.put(Point { x, ..a }, glyph);
            }
            return;
        }
        self.polyline(&[a, b, d, c, a]);
        if kind == Kind::Decision {
            for (corner, glyph) in [a, b, c, d].into_iter().zip(self.glyphs.decision) {
                self.put(corner, glyph);
            }
        }
        if let Some(rule) = shape.rule {
            self.polyline(&corners(rule)[..2]);
        }
    }

    fn route(&mut self, route: &Route) {
        let [ref passed @ .., bend, target] = route.points[..] else { return };
        let (head, _, pointing) = step(target, bend);
        self.polyline(&[passed, &[bend, head]].concat());
        self.put(head, self.glyphs.heads[pointing.trailing_zeros() as usize]);
    }

    fn rails(&mut self, rails: &Rails) {
        rails.lines.iter().for_each(|points| self.polyline(points));
        let bends = [DOWN | RIGHT, DOWN | LEFT, UP | RIGHT, UP | LEFT];
        for &at in rails.lines.iter().flatten() {
            if let Some(&mut Cell::Strokes(directions)) = self.cell(at)
                && let Some(bend) = bends.iter().position(|&bend| bend == directions)
            {
                self.put(at, self.glyphs.bends[bend]);
            }
        }
        for head in &rails.heads {
            self.put(head.at, self.glyphs.heads[if head.points_left { 2 } else { 3 }]);
        }
    }

    fn clear_round(&mut self, line: &Line) {
        for x in [line.at.x - 1, line.at.x + line.width()] {
            self.put(Point { x, ..line.at }, ' ');
        }
    }

    /// The rows, with `text` laid over them and no blanks at their ends.
    fn print(&self, mut text: Vec<&Line>) -> String {
        text.sort_by_key(|line| (line.at.y, line.at.x));
        let mut text = text.into_iter().peekable();
        let mut out = String::new();
        for (y, row) in (0..).zip(&self.rows) {
            let mut covered = 0;
            for (x, cell) in (0..).zip(row) {
                if let Some(line) = text.next_if(|line| line.at == Point { x, y }) {
                    out.push_str(&line.text);
                    covered = x + line.width();
                }
                match *cell {
                    _ if x < covered => {}
                    Cell::Strokes(directions) => {
                        out.push(self.glyphs.strokes[usize::from(directions)])
                    }
                    Cell::Glyph(glyph) => out.push(glyph),
                }
            }
            out.truncate(out.trim_end_matches(' ').len());
            out.push('\n');
        }
        out
    }
}

/// In reading order.
fn corners(rect: Rect) -> [Point; 4] {
    let (left, right, top, bottom) = (rect.x, rect.right(), rect.y, rect.bottom());
    [(left, top), (right, top), (left, bottom), (right, bottom)].map(|(x, y)| Point { x, y })
}

/// The cell after `from` on the way to `to`, the direction of that step, and the way back.
fn step(from: Point, to: Point) -> (Point, u8, u8) {
    match ((to.x - from.x).signum(), to.y < from.y) {
        (1, _) => (Point { x: from.x + 1, ..from }, RIGHT, LEFT),
        (-1, _) => (Point { x: from.x - 1, ..from }, LEFT, RIGHT),
        (_, true) => (Point { y: from.y - 1, ..from }, UP, DOWN),
        (_, false) => (Point { y: from.y + 1, ..from }, DOWN, UP),
    }
}
