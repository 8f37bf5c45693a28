//! Places the boxes, lines and labels of a drawing on a grid of character cells.
//!
//! The result is geometry and knows no glyphs. A drawing that was made from an expression is laid
//! out as a [`railroad`]. In any other, every arrow has a line of its own, lines meet only to cross
//! at right angles, and every label is nearer to its own line than to any other.
//!
//! Such a drawing is split into connected [`part`]s. Each is put in rows ([`rank`]) and in
//! [`order`]. The rows may then become columns ([`across`]). Otherwise a [`plan`] says where lines
//! meet boxes and where labels stand, and from it follow the [`columns`], the [`tracks`] between
//! rows, and a [`sketch`]. [`search`] looks for the plan with the best sketch, and [`fit`] narrows
//! a part that is too wide. Every step either is linear in the size of the picture or stops after a
//! set amount of work, counted in steps and not in time, so the result is the same on every machine.

mod across;
mod columns;
mod fit;
mod letter;
mod order;
mod part;
mod plan;
mod railroad;
mod rank;
mod reach;
mod search;
mod sketch;
mod solver;
#[cfg(test)]
pub mod tests;
mod tracks;
mod words;

pub use self::reach::reach_order;
use crate::base::{Diagnostic, Limit, Limits};
use crate::models::drawing::{Direction, Drawing, NodeId};

/// The work that goes into polishing one drawing, shared among its parts by size.
const ALLOWANCE: usize = 3_000_000;
/// The blank columns and rows between two parts.
const GUTTER: Point = Point { x: 4, y: 1 };

pub struct Options {
    /// The columns to stay within, if that can be done.
    pub width: usize,
    /// Gives the form in which a line of text is shown, so that room is made for that form.
    pub escape: fn(String, Owner) -> String,
    /// Whether it will be drawn in ASCII, where a corner joins any other that it touches.
    pub is_ascii: bool,
    /// Where each node stood in an earlier picture, and the direction of that one.
    pub earlier: Option<(Vec<Option<Point>>, Direction)>,
}

impl Options {
    pub fn new(width: usize) -> Self {
        Self { width, escape: |line, _| line, is_ascii: false, earlier: None }
    }
}

/// What a line of text belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Box,
    Body,
    Arrow,
}

/// A drawing on a grid whose top left cell is (0, 0).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Layout {
    pub width: isize,
    pub height: isize,
    /// One for each box, and one for each end of an arrow that is at a marker.
    pub shapes: Vec<Shape>,
    /// One for each arrow, unless the drawing is a railroad.
    pub routes: Vec<Route>,
    pub rails: Rails,
}

/// The lines of a railroad, which its arrows share.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Rails {
    /// A branch begins and ends a cell along the line that it leaves or joins.
    pub lines: Vec<Vec<Point>>,
    pub heads: Vec<Head>,
    /// Each is set into a level line.
    pub labels: Vec<Line>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Head {
    pub at: Point,
    pub points_left: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shape {
    pub node: NodeId,
    /// A box with its border. A marker is three cells in a row.
    pub rect: Rect,
    pub text: Vec<Line>,
    /// The line between the label and the body.
    pub rule: Option<Rect>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Route {
    /// An index into [`Drawing::arrows`].
    pub arrow: usize,
    /// From a cell on the edge of one shape, by each bend, to a cell on the edge of the other.
    pub points: Vec<Point>,
    /// One blank from an upright stretch, or in a level one, which breaks off a blank either side.
    pub label: Vec<Line>,
}

/// A line of text and its first cell.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    pub at: Point,
    pub text: String,
}

impl Line {
    pub fn width(&self) -> isize {
        words::columns(&self.text)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: isize,
    pub y: isize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: isize,
    pub y: isize,
    pub width: isize,
    pub height: isize,
}

impl Rect {
    /// The last column.
    pub fn right(self) -> isize {
        self.x + self.width - 1
    }

    /// The last row.
    pub fn bottom(self) -> isize {
        self.y + self.height - 1
    }

    fn join(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self { x, y, width: right - x + 1, height: bottom - y + 1 }
    }
}

impl Layout {
    fn shift(&mut self, by: Point) {
        let shift = |x: &mut isize, y: &mut isize| (*x, *y) = (*x + by.x, *y + by.y);
        for Shape { rect, text, rule, .. } in &mut self.shapes {
            rule.iter_mut().chain([rect]).for_each(|rect| shift(&mut rect.x, &mut rect.y));
            text.iter_mut().for_each(|line| shift(&mut line.at.x, &mut line.at.y));
        }
        for Route { points, label, .. } in &mut self.routes {
            let starts = label.iter_mut().map(|line| &mut line.at);
            points.iter_mut().chain(starts).for_each(|point| shift(&mut point.x, &mut point.y));
        }
        let Rails { lines, heads, labels } = &mut self.rails;
        let starts = labels.iter_mut().map(|line| &mut line.at);
        let points = lines.iter_mut().flatten().chain(heads.iter_mut().map(|head| &mut head.at));
        points.chain(starts).for_each(|point| shift(&mut point.x, &mut point.y));
    }

    /// Takes in all that `other` holds, where it stands.
    fn absorb(&mut self, other: Self) {
        self.shapes.extend(other.shapes);
        self.routes.extend(other.routes);
        self.rails.lines.extend(other.rails.lines);
        self.rails.heads.extend(other.rails.heads);
        self.rails.labels.extend(other.rails.labels);
    }

    /// Moves its shapes and routes to the top left corner, and measures them.
    fn trim(&mut self) {
        let points = self.routes.iter().flat_map(|route| &route.points);
        let cells = points.map(|&Point { x, y }| Rect { x, y, width: 1, height: 1 });
        let bounds = self.shapes.iter().map(|shape| shape.rect).chain(cells).reduce(Rect::join);
        let Rect { x, y, width, height } = bounds.unwrap_or_default();
        (self.width, self.height) = (width, height);
        self.shift(Point { x: -x, y: -y });
    }
}

/// Lays out a flat drawing. Any node that is not a start or end marker is a box.
///
/// If no arrow leaves a start marker, runs still start at the first box.
pub fn lay_out(
    drawing: &Drawing,
    options: &Options,
    limits: &Limits,
) -> Result<Layout, Diagnostic> {
    let lines = if drawing.railroad.is_some() { 0 } else { drawing.arrows.len() };
    let size = drawing.nodes.len() + lines;
    if size > limits.get(Limit::LayoutSize) {
        return Err(too_large(drawing, Limit::LayoutSize, limits));
    }
    let boxes = drawing.nodes.iter().flat_map(|node| [&*node.label, &node.body]);
    let texts = boxes.chain(drawing.arrows[..lines].iter().map(|arrow| &*arrow.label));
    let inked: isize = texts.flat_map(|text| text.split_whitespace()).map(words::columns).sum();
    if inked.unsigned_abs() > limits.get(Limit::Cells) {
        return Err(too_large(drawing, Limit::Cells, limits));
    }
    let within_limit = |layout: Layout| {
        let cells = layout.width.saturating_mul(layout.height).unsigned_abs();
        let refusal = || too_large(drawing, Limit::Cells, limits);
        (cells <= limits.get(Limit::Cells)).then_some(layout).ok_or_else(refusal)
    };
    if let Some(railroad) = &drawing.railroad {
        return within_limit(railroad::lay_out(railroad, drawing, options));
    }
    let is_level = options.earlier.as_ref().map_or(drawing.direction, |(_, was)| *was).is_level();
    let mut whole = Layout::default();
    let mut next = Point::default();
    for mut part in part::split(drawing) {
        let allowance = ALLOWANCE / size * (part.members.len() + part.links.len());
        if let Some((places, _)) = &options.earlier {
            part.remember(places, is_level);
        }
        let mut layout = match is_level.then(|| across::across(&part, drawing, options)).flatten() {
            Some(layout) => layout,
            None => fit::fit(&part, drawing, options, allowance, limits)?,
        };
        if next.x > 0 && (is_level || (next.x + layout.width).unsigned_abs() > options.width) {
            next = Point { x: 0, y: whole.height + GUTTER.y };
        }
        layout.shift(next);
        whole.width = whole.width.max(next.x + layout.width);
        whole.height = whole.height.max(next.y + layout.height);
        next.x += layout.width + GUTTER.x;
        whole.absorb(layout);
        whole = within_limit(whole)?;
    }
    Ok(whole)
}

fn too_large(drawing: &Drawing, limit: Limit, limits: &Limits) -> Diagnostic {
    let (nodes, arrows) = (drawing.nodes.len(), drawing.arrows.len());
    let span = drawing.nodes.first().map(|node| node.span).unwrap_or_default();
    let refusal = limits.refusal(limit).at(span, "");
    refusal.note(format!("the drawing has {nodes} boxes and markers, and {arrows} arrows"))
}
