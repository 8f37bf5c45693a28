//! Sets the words of a part into its finished sketch.

use super::part::TOP;
use super::plan::Subject;
use super::sketch::{Sketch, Trace};
use super::words::{BoxWords, Words, columns};
use super::{Layout, Line, Point, Rect, Route, Shape};
use crate::models::drawing::{Drawing, NodeId};

#[derive(Clone, Copy)]
enum Align {
    Left,
    Centre,
    Right,
}

pub fn letter(
    Subject { frame, wording, .. }: Subject,
    sketch: &Sketch,
    drawing: &Drawing,
) -> Layout {
    let Rect { x, y, width, height } = sketch.bounds;
    let mut layout = Layout { width, height, ..Layout::default() };
    for (index, member) in frame.part.members.iter().enumerate() {
        let words = &wording.boxes[index];
        layout.shapes.push(shape(member.node, sketch.rects[index], words));
        let hangers = member.hangers.iter().zip(&sketch.hangers[index]);
        for ((&arrow, trace), label) in hangers.zip(&words.hangers) {
            layout.routes.push(route(arrow, trace, label.as_ref().unwrap_or(&Words::default())));
            if let Some(rect) = trace.marker {
                let node = drawing.arrows[arrow].to;
                layout.shapes.push(Shape { node, rect, text: Vec::new(), rule: None });
            }
        }
    }
    for ((link, trace), words) in frame.part.links.iter().zip(&sketch.links).zip(&wording.links) {
        let mut route = route(link.arrow, trace, words);
        if link.tail == TOP {
            route.points.reverse();
        }
        layout.routes.push(route);
    }
    layout.shift(Point { x: -x, y: -y });
    layout
}

fn route(arrow: usize, trace: &Trace, words: &Words) -> Route {
    let align = if trace.label_is_left { Align::Right } else { Align::Left };
    Route { arrow, points: trace.points.clone(), label: lines(words, trace.label, align).collect() }
}

pub fn shape(node: NodeId, rect: Rect, words: &BoxWords) -> Shape {
    let y = rect.y + (rect.height - words.height()) / 2;
    let inside = Rect { x: rect.x + 2, y, width: rect.width - 4, height: 1 };
    let rule = Rect { y: y + words.label.height(), ..inside };
    let is_item = |line: &String| ["• ", "- ", "* "].iter().any(|bullet| line.starts_with(bullet));
    let align = if words.label.lines.iter().any(is_item) { Align::Left } else { Align::Centre };
    let body = lines(&words.body, Rect { y: rule.y + 1, ..rule }, Align::Left);
    let text = lines(&words.label, inside, align).chain(body).collect();
    Shape { node, rect, text, rule: (words.body.height() > 0).then_some(rule) }
}

/// Sets lines from the top of `area` down.
fn lines(words: &Words, area: Rect, align: Align) -> impl Iterator<Item = Line> {
    (area.y..).zip(&words.lines).map(move |(y, text)| {
        let spare = area.width - columns(text);
        let indent = match align {
            Align::Left => 0,
            Align::Centre => spare / 2,
            Align::Right => spare,
        };
        Line { at: Point { x: area.x + indent, y }, text: text.clone() }
    })
}
