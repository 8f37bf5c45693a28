//! Finds where the boxes of a drawing stood in the diagram that it replaces.

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use crate::base::Excerpt;
use crate::layout::Point;
use crate::models::drawing::{Kind, Node};
use crate::models::{Drawing, key};

/// For each node of `new`, the middle of its first line in `text`, which reads as `old`. A box is
/// known by its span, so that it may have been renamed, or else by its name.
pub fn places(new: &Drawing, old: &Drawing, text: &Excerpt) -> Vec<Option<Point>> {
    let lines: Vec<_> = text.lines().collect();
    let place = |node: &Node| {
        let offset = text.offset_of(node.span.range().start);
        let row = lines.partition_point(|&(start, _)| start <= offset).checked_sub(1)?;
        let (start, line) = lines[row];
        let half = node.label.lines().next().map_or(0, |first| first.width() / 2);
        let column = line.get(..offset - start)?.width() + half;
        Some(Point { x: column as isize, y: row as isize })
    };
    let is_box = |node: &&Node| matches!(node.kind, Kind::Box | Kind::Decision);
    let mut by_span = FxHashMap::default();
    let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for node in old.nodes.iter().filter(is_box).rev() {
        by_span.insert(node.span, place(node));
        by_name.entry(key(&node.label)).or_default().push(node.span);
    }
    let mut places: Vec<_> =
        new.nodes.iter().map(|node| by_span.remove(&node.span).flatten()).collect();
    for (node, place) in new.nodes.iter().zip(&mut places) {
        if let Some(spans) = by_name.get_mut(&key(&node.label)).filter(|_| is_box(&node)) {
            let unused =
                || std::iter::from_fn(|| spans.pop()).find_map(|at| by_span.remove(&at)?);
            *place = place.or_else(unused);
        }
    }
    places
}
