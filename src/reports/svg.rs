//! Turns a picture into the geometry of an SVG, by way of the layout that text diagrams use.

use super::human::inert;
use crate::base::{Diagnostic, Limits};
use crate::diff::picture::{Picture, Tint};
use crate::layout::{self, Options, Point, Rect, lay_out};
use crate::models::drawing::{Kind, NodeId};

/// The pixels in a character cell.
const CELL: Point = Point { x: 8, y: 18 };
const MARKER_RADIUS: isize = 7;
const HEAD: isize = 9;
const COLUMNS: usize = 130;
const MOST_ARROWS: usize = 250;

pub struct Svg {
    pub width: isize,
    pub height: isize,
    pub arrows: Vec<Arrow>,
    pub shapes: Vec<Shape>,
    pub texts: Vec<Text>,
    pub partial: bool,
}

pub struct Arrow {
    pub class: &'static str,
    pub line: String,
    pub head: String,
}

pub struct Shape {
    pub class: &'static str,
    pub kind: &'static str,
    pub rect: Rect,
    pub radius: isize,
}

pub struct Text {
    pub class: &'static str,
    /// The cells that it fills. An arrow's label clears them, since its line may run through.
    pub rect: Rect,
    pub clears: bool,
    pub text: String,
}

pub fn draw(picture: &Picture, limits: &Limits) -> Result<Svg, Diagnostic> {
    let picture = picture.within(MOST_ARROWS);
    let options = Options { width: COLUMNS, escape: |text, _| inert(&text) };
    let layout = lay_out(&picture.drawing, &options, limits)?;
    let kind = |node: NodeId| picture.drawing.nodes[node].kind;
    let is_marker = |node| matches!(kind(node), Kind::Start | Kind::End);
    let mut texts = Vec::new();
    // The grid centres a box's text to the nearest cell, and pixels can do better.
    let mut letter = |lines: &[layout::Line], class, within: Option<Rect>| {
        texts.extend(lines.iter().map(|line| {
            let Point { x, y } = centre(line.at);
            let rect = Rect {
                x: x - CELL.x / 2,
                y: y - CELL.y / 2,
                width: line.width() * CELL.x,
                height: CELL.y,
            };
            let x = within.map_or(rect.x, |within| within.x + (within.width - rect.width) / 2);
            Text {
                class,
                rect: Rect { x, ..rect },
                clears: within.is_none(),
                text: line.text.clone(),
            }
        }));
    };
    let mut shapes = Vec::new();
    for shape in &layout.shapes {
        let (class, cells) = (class(picture.node_tints[shape.node]), shape.rect);
        let corner = centre(Point { x: cells.x, y: cells.y });
        let (rect, radius) = if is_marker(shape.node) {
            let (x, y, side) =
                (corner.x + CELL.x - MARKER_RADIUS, corner.y - MARKER_RADIUS, 2 * MARKER_RADIUS);
            (Rect { x, y, width: side, height: side }, MARKER_RADIUS)
        } else {
            let rect = Rect {
                x: corner.x,
                y: corner.y,
                width: (cells.width - 1) * CELL.x,
                height: (cells.height - 1) * CELL.y,
            };
            (rect, if kind(shape.node) == Kind::Decision { 14 } else { 4 })
        };
        let kind = match kind(shape.node) {
            Kind::Start => "start",
            Kind::End => "end",
            _ => "box",
        };
        shapes.push(Shape { class, kind, rect, radius });
        letter(&shape.text, class, Some(rect));
    }
    let mut arrows = Vec::new();
    for route in &layout.routes {
        let class = class(picture.arrow_tints[route.arrow]);
        let points: Vec<_> = route.points.iter().copied().map(centre).collect();
        arrows.extend(arrow(points, is_marker(picture.drawing.arrows[route.arrow].to), class));
        letter(&route.label, class, None);
    }
    let (width, height) = ((layout.width + 2) * CELL.x, (layout.height + 1) * CELL.y);
    Ok(Svg { width, height, arrows, shapes, texts, partial: picture.partial })
}

fn arrow(mut points: Vec<Point>, to_marker: bool, class: &'static str) -> Option<Arrow> {
    let [.., before, end] = &mut points[..] else { return None };
    let way = Point { x: (end.x - before.x).signum(), y: (end.y - before.y).signum() };
    let back = |from: Point, by: isize| Point { x: from.x - way.x * by, y: from.y - way.y * by };
    // A line from above or below ends in the marker's middle cell, and one from the side beside it.
    let tip = back(*end, if to_marker && way.y != 0 { MARKER_RADIUS + 1 } else { 0 });
    *end = back(tip, HEAD);
    let wing = |side: isize| Point {
        x: end.x + side * way.y * HEAD / 2,
        y: end.y + side * way.x * HEAD / 2,
    };
    let head = listed(&[tip, wing(1), wing(-1)]);
    Some(Arrow { class, line: listed(&points), head })
}

fn centre(cell: Point) -> Point {
    Point { x: cell.x * CELL.x + 3 * CELL.x / 2, y: (cell.y + 1) * CELL.y }
}

fn listed(points: &[Point]) -> String {
    Vec::from_iter(points.iter().map(|Point { x, y }| format!("{x},{y}"))).join(" ")
}

fn class(tint: Tint) -> &'static str {
    match tint {
        Tint::Plain => "plain",
        Tint::Added => "added",
        Tint::Removed => "removed",
        Tint::Altered => "renamed",
    }
}
