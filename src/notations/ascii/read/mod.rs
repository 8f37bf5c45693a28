//! Traces a text diagram.
//!
//! Each stage claims cells of the [`grid`] and leaves the rest to the next:
//!
//! 1. [`borders`] and [`shapes`] find closed outlines, and [`boxes`] takes everything inside them.
//! 2. [`strokes`] takes the lines, with the help of [`gaps`], and [`text`] cuts up what is left.
//! 3. [`ends`] decides what each end of a line meets.
//! 4. [`stretches`] and [`routes`] follow the heads through junctions and crossings, and
//!    [`ambiguous`] looks at what they found as a whole.
//! 5. [`blocks`] and [`labels`] give the remaining text to the lines.
//!
//! Every character ends up in a node, an arrow or a note, or in an error that points at it.
//! Time and memory are in step with the number of cells and the lengths of the routes.

mod ambiguous;
mod assemble;
mod blocks;
mod borders;
mod boxes;
mod ends;
mod gaps;
mod glyph;
mod grid;
mod labels;
mod other_art;
mod routes;
mod shapes;
mod stretches;
mod strokes;
#[cfg(test)]
mod tests;
mod text;
mod wires;

use self::assemble::Nodes;
use self::blocks::Distances;
use self::boxes::Outline;
use self::glyph::Glyph;
use self::grid::{Dir, Grid, Owner, Pos, Strip};
use crate::base::{Code, Diagnostic, Excerpt, Limit, Limits};
use crate::models::drawing::{Drawing, Kind, NodeId};
use crate::notations::Context;

pub fn read(excerpt: &Excerpt, context: &mut Context) -> Result<Drawing, Diagnostic> {
    let Context { limits, warnings, .. } = context;
    let mut grid = Grid::new(excerpt, limits)?;
    if let Some(error) = other_art::collapsed(&grid) {
        return Err(error);
    }
    let mut asides = Vec::new();
    let boxes = find_boxes(&mut grid, &mut asides)?;
    let drawing = trace(&mut grid, boxes, limits, &mut asides)?;
    asides.sort_by_key(Diagnostic::span);
    warnings.append(&mut asides);
    Ok(drawing)
}

/// Whether a block that nobody tagged as a diagram is meant as one, readable or not.
pub fn is_flow_diagram(excerpt: &Excerpt, context: &Context) -> bool {
    let (text, limits) = (excerpt.text(), context.limits);
    let has_lines = ["--", "==", "|", " v "].iter().any(|line| text.contains(line))
        || text.contains(|ch| !char::is_ascii(&ch) && Glyph::of(ch).is_some());
    if !has_lines {
        return false;
    }
    // Where the cells are too many or out of place, only the heads are left to go by.
    let grid = Grid::new(excerpt, limits).ok().filter(|grid| other_art::collapsed(grid).is_none());
    let Some(mut grid) = grid else {
        return text.split_whitespace().any(glyph::holds_head);
    };
    let mut asides = Vec::new();
    let boxes = find_boxes(&mut grid, &mut asides);
    let heads: Vec<Dir> = grid.inked().filter_map(|at| other_art::head_at(&grid, at)).collect();
    let downward = heads.iter().filter(|&&dir| dir == Dir::Down).count();
    let Ok(boxes) = boxes else { return downward > 0 && other_art::refuse_ladder(&grid).is_ok() };
    if heads.is_empty() || boxes.len() >= 2 {
        return !heads.is_empty();
    }
    // With few boxes to go by, it takes either several arrows down or a flawless reading.
    let box_count = boxes.len();
    downward >= 2
        || trace(&mut grid, boxes, limits, &mut asides).is_ok_and(|drawing| {
            let is_plain = |label: &str| !label.contains(['\n', ';', '=', '{', '<', '$']);
            let nodes = || drawing.nodes.iter().filter(|node| node.kind == Kind::Box);
            let is_node = |node: NodeId| drawing.nodes[node].kind == Kind::Box;
            box_count + downward > 0
                || (asides.is_empty()
                    && nodes().count() > 2
                    && nodes().all(|node| is_plain(&node.label))
                    && drawing.arrows.iter().any(|arrow| is_node(arrow.from) && is_node(arrow.to)))
        })
}

/// The boxes, unless the drawing turns out to be of some other kind.
fn find_boxes(grid: &mut Grid, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Outline>, Diagnostic> {
    other_art::refuse_mesh(grid)?;
    other_art::refuse_packet(grid)?;
    let outlines = borders::search(grid)?;
    let boxes = boxes::claim(grid, outlines, warnings)?;
    other_art::refuse_ladder(grid)?;
    if boxes.is_empty() {
        other_art::refuse_tree(grid)?;
    }
    Ok(boxes)
}

fn trace(
    grid: &mut Grid,
    boxes: Vec<Outline>,
    limits: &Limits,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Drawing, Diagnostic> {
    text::protect_quotes(grid);
    text::set_notes_aside(grid, warnings);
    let mut wires = strokes::trace(grid, &boxes);
    let mut phrases = text::phrases(grid)?;
    let ends = ends::attach(grid, &mut wires, &mut phrases, boxes.len())?;
    let stretches = stretches::cut(grid, &mut wires)?;
    let mut routes = routes::follow(grid, &wires, &stretches, limits)?;

    let is_drawn = |&at: &_| match grid.owner(at) {
        Owner::Phrase(phrase) => phrases[phrase as usize].taken,
        owner => matches!(owner, Owner::Box(_) | Owner::Stroke(_)),
    };
    let mut drawn = grid.inked().filter(is_drawn);
    let Some(first) = drawn.next() else {
        let start = grid.inked().next().unwrap_or(Pos::new(0, 0));
        let message = "there is no box or arrow in this diagram";
        return Err(Diagnostic::error(Code::Untraceable, message).at(grid.span(start), ""));
    };
    let rows = first.row..=drawn.last().unwrap_or(first).row;

    let distances = Distances::new(grid, &wires, &stretches, &ends.insets);
    let nodes = Nodes { boxes, bare: ends.bare };
    ambiguous::refuse(&distances, &nodes.boxes, &routes)?;
    nodes.check_bare(&distances, &mut routes, warnings)?;
    let labels = labels::assign(&distances, &phrases, ends.insets, &routes, rows, warnings)?;
    // A label on a shared line is copied to each arrow, and every copy counts.
    let cells = |lines: &Vec<Strip>| lines.iter().map(|line| line.width() as usize).sum();
    let sizes: Vec<usize> = labels.iter().map(cells).collect();
    let copied = routes.iter().flat_map(|route| &route.path).map(|end| sizes[end.stretch]).sum();
    limits.check(Limit::Cells, copied, grid.span(first))?;
    Ok(nodes.drawing(&distances, &routes, &labels))
}
