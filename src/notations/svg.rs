//! SVG, which is written and not read. It shows the layout that a text diagram would have.

use std::fmt::Write;

use askama::Template;

use crate::base::{Code, Diagnostic, Limits};
use crate::layout::{self, Layout, Options, Point, Rect, lay_out};
use crate::models::Drawing;
use crate::models::drawing::{Kind, NodeId};

/// The pixels in a character cell.
const CELL: Point = Point { x: 8, y: 18 };
const MARKER_RADIUS: isize = 7;
const BEND_RADIUS: isize = 8;
const HEAD: isize = 8;
/// No line meets the top or the bottom of a railroad's box, so both can be this much further in.
const RAILROAD_INSET: isize = 5;

/// The geometry that `templates/graph.html` draws.
pub struct Svg {
    pub width: isize,
    pub height: isize,
    pub arrows: Vec<Arrow>,
    pub shapes: Vec<Shape>,
    pub texts: Vec<Text>,
}

/// Lines and their heads, each as the data of one path.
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

#[derive(Template)]
#[template(path = "picture.svg")]
struct File {
    svg: Svg,
    is_tinted: bool,
}

/// A file that needs no other, for a flat drawing, within `width` columns of text if it can be.
pub fn write(drawing: &Drawing, width: usize, limits: &Limits) -> Result<String, Diagnostic> {
    let layout = lay_out(drawing, &Options::new(width), limits)?;
    Svg::new(drawing, &layout, |_| "plain", |_| "plain").file(false)
}

impl Svg {
    /// If it `is_tinted`, the file has colours for what was added, removed and renamed.
    pub fn file(self, is_tinted: bool) -> Result<String, Diagnostic> {
        let text = File { svg: self, is_tinted }.render();
        Ok(text.map_err(|error| Diagnostic::error(Code::Lossy, error.to_string()))? + "\n")
    }

    /// The two functions give the CSS class of each node and of each arrow.
    pub fn new(
        drawing: &Drawing,
        layout: &Layout,
        node_class: impl Fn(NodeId) -> &'static str,
        arrow_class: impl Fn(usize) -> &'static str,
    ) -> Self {
        let (width, height) = ((layout.width + 2) * CELL.x, (layout.height + 1) * CELL.y);
        let mut svg = Self { width, height, arrows: vec![], shapes: vec![], texts: vec![] };
        for shape in &layout.shapes {
            svg.shape(shape, drawing, node_class(shape.node));
        }
        for route in &layout.routes {
            let to = drawing.nodes[drawing.arrows[route.arrow].to].kind;
            svg.route(route, matches!(to, Kind::Start | Kind::End), arrow_class(route.arrow));
        }
        if drawing.railroad.is_some() {
            svg.rails(&layout.rails);
        }
        svg
    }

    fn shape(&mut self, shape: &layout::Shape, drawing: &Drawing, class: &'static str) {
        let Point { x, y } = centre(Point { x: shape.rect.x, y: shape.rect.y });
        let inset = if drawing.railroad.is_some() { RAILROAD_INSET } else { 0 };
        let (width, height) = ((shape.rect.width - 1) * CELL.x, (shape.rect.height - 1) * CELL.y);
        let outline = Rect { x, y: y + inset, width, height: height - 2 * inset };
        let (x, y, side) = (x + CELL.x - MARKER_RADIUS, y - MARKER_RADIUS, 2 * MARKER_RADIUS);
        let circle = Rect { x, y, width: side, height: side };
        let is_literal = drawing.railroad.as_ref().is_some_and(|all| all.is_literal(shape.node));
        let (kind, rect, radius) = match drawing.nodes[shape.node].kind {
            Kind::Start => ("start", circle, MARKER_RADIUS),
            Kind::End => ("end", circle, MARKER_RADIUS),
            Kind::Decision => ("box", outline, 14),
            _ if is_literal => ("box literal", outline, CELL.y - inset),
            _ => ("box", outline, 4),
        };
        self.shapes.push(Shape { class, kind, rect, radius });
        self.text(&shape.text, class, Some(rect));
        if let Some(rule) = shape.rule {
            let y = centre(Point { x: 0, y: rule.y }).y;
            self.shapes.push(Shape { class, kind, rect: Rect { y, height: 1, ..rect }, radius: 0 });
        }
    }

    fn route(&mut self, route: &layout::Route, to_marker: bool, class: &'static str) {
        let mut points: Vec<_> = route.points.iter().copied().map(centre).collect();
        let [.., before, end] = &mut points[..] else { return };
        let way = towards(*before, *end);
        // A line from above or below ends in the marker's middle cell, and one from the side beside it.
        let tip = along(*end, way, if to_marker && way.y != 0 { -MARKER_RADIUS - 1 } else { 0 });
        *end = along(tip, way, -HEAD);
        self.arrows.push(Arrow { class, line: path(&points), head: head(tip, way) });
        self.text(&route.label, class, None);
    }

    /// All in one path, so that lines which share a stretch are no darker there.
    fn rails(&mut self, rails: &layout::Rails) {
        let line = |cells: &Vec<Point>| path(&Vec::from_iter(cells.iter().copied().map(centre)));
        let tip = |cell: &layout::Head| {
            let way = Point { x: if cell.points_left { -1 } else { 1 }, y: 0 };
            head(along(centre(cell.at), way, CELL.x), way)
        };
        let line = rails.lines.iter().map(line).collect();
        self.arrows.push(Arrow {
            class: "plain",
            line,
            head: rails.heads.iter().map(tip).collect(),
        });
        self.text(&rails.labels, "plain", None);
    }

    /// The grid centres text `within` a box to the nearest cell, and pixels can do better.
    fn text(&mut self, lines: &[layout::Line], class: &'static str, within: Option<Rect>) {
        self.texts.extend(lines.iter().map(|line| {
            let (Point { x, y }, width) = (centre(line.at), line.width() * CELL.x);
            let x = within.map_or(x - CELL.x / 2, |within| within.x + (within.width - width) / 2);
            let rect = Rect { x, y: y - CELL.y / 2, width, height: CELL.y };
            Text { class, rect, clears: within.is_none(), text: line.text.clone() }
        }));
    }
}

/// A line through these points, with its bends rounded.
fn path(points: &[Point]) -> String {
    let [first, .., last] = points else { return String::new() };
    let mut data = format!("M{} {}", first.x, first.y);
    for &[before, bend, after] in points.array_windows() {
        let room = |other: Point| (other.x - bend.x).abs() + (other.y - bend.y).abs();
        let radius = BEND_RADIUS.min(room(before)).min(room(after));
        let [from, to] = [before, after].map(|other| along(bend, towards(bend, other), radius));
        _ = write!(data, "L{} {}Q{} {} {} {}", from.x, from.y, bend.x, bend.y, to.x, to.y);
    }
    data + &format!("L{} {}", last.x, last.y)
}

fn head(tip: Point, way: Point) -> String {
    let (base, across) = (along(tip, way, -HEAD), Point { x: way.y, y: way.x });
    let [left, right] = [-HEAD / 2, HEAD / 2].map(|by| along(base, across, by));
    format!("M{} {}L{} {}L{} {}z", tip.x, tip.y, left.x, left.y, right.x, right.y)
}

fn towards(from: Point, to: Point) -> Point {
    Point { x: (to.x - from.x).signum(), y: (to.y - from.y).signum() }
}

fn along(from: Point, way: Point, by: isize) -> Point {
    Point { x: from.x + way.x * by, y: from.y + way.y * by }
}

fn centre(cell: Point) -> Point {
    Point { x: cell.x * CELL.x + 3 * CELL.x / 2, y: (cell.y + 1) * CELL.y }
}
