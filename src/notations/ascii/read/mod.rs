//! Traces a text diagram.
//!
//! Each stage claims cells of the [`grid`] and leaves the rest to the next:
//!
//! 1. [`borders`] and [`shapes`] find closed outlines, and [`boxes`] takes everything inside them.
//! 2. [`strokes`] takes the lines, with the help of [`substitutes`] and [`gaps`], and [`text`] cuts
//!    up what is left.
//! 3. [`reach`] finds what each end of a line meets, and [`ends`] whether text there is a node.
//! 4. [`stretches`] and [`routes`] follow the heads through junctions and crossings, and
//!    [`ambiguous`] looks at what they found as a whole.
//! 5. [`names`] says which states the nodes stand for, and [`bare`] checks those without a box.
//! 6. [`blocks`], [`notes`], [`labels`] and [`placing`] give the remaining text to the lines.
//!
//! Every character ends up in a node, an arrow or a note, or in one of the [`findings`], which
//! costs only the arrows round it, as [`sure`] works out. Time and memory are in step with the number of cells and the
//! lengths of the routes.

mod ambiguous;
mod assemble;
mod bare;
mod blocks;
mod borders;
mod boxes;
mod ends;
mod findings;
mod gaps;
mod glyph;
mod grid;
mod labels;
mod names;
mod notes;
mod other_art;
mod placing;
mod reach;
mod routes;
mod shapes;
mod stretches;
mod strokes;
mod substitutes;
mod sure;
#[cfg(test)]
mod tests;
mod text;
mod wires;

use self::bare::BareText;
use self::blocks::{ALONG, Distances};
use self::boxes::Outline;
use self::findings::Findings;
use self::glyph::Glyph;
use self::grid::{Dir, Grid, Owner, Pos, Widths};
use self::routes::Route;
use self::text::Phrase;
use crate::base::{Code, Diagnostic, Excerpt, Limit};
use crate::models::drawing::{Drawing, Kind, NodeId};
use crate::notations::Context;

/// Fails only if nothing at all can be read. Other faults are in [`Drawing::unclear`].
pub fn read(excerpt: &Excerpt, context: &mut Context) -> Result<Drawing, Diagnostic> {
    let mut best = attempt(excerpt, context, Widths::Terminal);
    // Some tools, and some people, give a Chinese character or an emoji one column.
    let faults = |attempt: &Result<Attempt, _>| {
        attempt.as_ref().map_or((true, 0), |a| (!a.drawing.unclear.is_empty(), a.ragged_rows))
    };
    if faults(&best) != (false, 0) && grid::has_wide_characters(excerpt.text()) {
        let narrow = attempt(excerpt, context, Widths::Narrow);
        if !faults(&narrow).0 && faults(&narrow) < faults(&best) {
            best = narrow;
        }
    }
    let Attempt { drawing, mut asides, .. } = best?;
    asides.sort_by_key(Diagnostic::span);
    context.warnings.append(&mut asides);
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
    let grid = Grid::new(excerpt, limits, Widths::Terminal).ok();
    let Some(mut grid) = grid.filter(|grid| other_art::collapsed(grid).is_none()) else {
        return text.split_whitespace().any(glyph::holds_head);
    };
    let mut findings = Findings::default();
    let boxes = find_boxes(&mut grid, &mut findings);
    let heads: Vec<Dir> = grid.inked().filter_map(|at| other_art::head_at(&grid, at)).collect();
    let downward = heads.iter().filter(|&&dir| dir == Dir::Down).count();
    let Ok(boxes) = boxes else { return downward > 0 && other_art::refuse_ladder(&grid).is_ok() };
    let may_be_chain = context.about_states && boxes.is_empty() && text.contains('→');
    if heads.is_empty() && !may_be_chain || boxes.len() >= 2 || downward >= 2 {
        return !heads.is_empty();
    }
    // With little to go by, it takes known names or a flawless reading.
    let Ok(drawing) = trace(&mut grid, &boxes, context, &mut findings) else { return false };
    let is_plain = |label: &str| !label.contains(['\n', ';', '=', '{', '<', '$']);
    let nodes = || drawing.nodes.iter().filter(|node| node.kind == Kind::Box);
    let is_node = |node: NodeId| drawing.nodes[node].kind == Kind::Box;
    let known = nodes().filter(|node| names::is_known(&node.label, context.vocabulary)).count();
    let is_chain = findings.asides.is_empty()
        && nodes().count() > 2
        && nodes().all(|node| is_plain(&node.label))
        && drawing.arrows.iter().any(|arrow| is_node(arrow.from) && is_node(arrow.to));
    (known > 2 && 2 * known > nodes().count())
        || drawing.unclear.is_empty()
            && (boxes.len() + downward > 0
                || is_chain
                || context.about_states && nodes().count() > 1)
}

/// One reading of the whole figure.
struct Attempt {
    drawing: Drawing,
    asides: Vec<Diagnostic>,
    /// How many rows of boxes are out of line with their top borders.
    ragged_rows: usize,
}

fn attempt(excerpt: &Excerpt, context: &Context, widths: Widths) -> Result<Attempt, Diagnostic> {
    let mut grid = Grid::new(excerpt, context.limits, widths)?;
    if let Some(error) = other_art::collapsed(&grid) {
        return Err(error);
    }
    let mut findings = Findings::default();
    let boxes = find_boxes(&mut grid, &mut findings)?;
    let drawing = trace(&mut grid, &boxes, context, &mut findings)?;
    let ragged = |outline: &Outline| {
        outline.rows.iter().filter(|row| row.right != outline.top().right).count()
    };
    Ok(Attempt { drawing, asides: findings.asides, ragged_rows: boxes.iter().map(ragged).sum() })
}

/// The boxes, unless the drawing turns out to be of some other kind.
fn find_boxes(grid: &mut Grid, findings: &mut Findings) -> Result<Vec<Outline>, Diagnostic> {
    other_art::refuse_mesh(grid)?;
    other_art::refuse_packet(grid)?;
    substitutes::redraw_uprights(grid);
    let outlines = borders::search(grid)?;
    let boxes = boxes::claim(grid, outlines, findings)?;
    substitutes::redraw_arrows(grid);
    other_art::refuse_ladder(grid)?;
    if boxes.is_empty() {
        other_art::refuse_tree(grid)?;
    }
    Ok(boxes)
}

fn trace(
    grid: &mut Grid,
    boxes: &[Outline],
    context: &Context,
    findings: &mut Findings,
) -> Result<Drawing, Diagnostic> {
    let (limits, vocabulary, box_count) = (context.limits, context.vocabulary, boxes.len());
    text::protect_quotes(grid);
    text::protect_brackets(grid);
    text::set_notes_aside(grid, box_count > 0, findings);
    let mut wires = strokes::trace(grid, boxes);
    let mut phrases = text::phrases(grid, findings);
    let ends = ends::attach(grid, &mut wires, &mut phrases, box_count, vocabulary, findings);
    let stretches = stretches::cut(grid, &mut wires, findings);
    let mut routes = routes::follow(grid, &wires, &stretches, limits, findings)?;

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
    let degrees = routes::degrees(&routes, box_count + ends.bare.len());
    let is_label =
        |it: &&Phrase| !it.taken && distances.near(it.strip).iter().any(|&(far, _)| far <= ALONG);
    let boxed = names::of_boxes(grid, boxes, vocabulary);
    let known = boxed.iter().filter(|(_, node)| names::is_known(&node.label, vocabulary));
    let bare = BareText {
        distances: &distances,
        boxed: &boxed,
        knows_boxes: 2 * known.count() > box_count,
        labels: ends.insets.len() + phrases.iter().filter(is_label).count(),
        nodes: &ends.bare,
        degrees: &degrees,
        vocabulary,
    };
    bare.remove_notes(&mut routes, findings);
    let entries = bare.entries(&routes);
    let mut nodes = ends.bare.clone();
    entries.iter().for_each(|&(node, _)| nodes[node].is_marker = true);
    let bare = BareText { nodes: &nodes, ..bare };
    ambiguous::check(&distances, boxes, &mut routes, findings);
    let mut states = names::identify(grid, &boxed, &nodes, &degrees, vocabulary, findings);
    states.widen(&routes, &degrees, box_count, vocabulary);

    // A list of names makes an arrow for each, a label is copied to each arrow, and all of it counts.
    let names = |link: wires::Link| link.node().map_or(1, |node| states.of_node[node].len().max(1));
    let copies = |route: &Route| names(route.from) * names(route.to);
    limits.check(Limit::Arrows, routes.iter().map(copies).sum(), grid.span(first))?;
    bare.check(&states, &mut routes, findings);
    let mut labels = labels::assign(&distances, &phrases, ends.insets, &mut routes, rows, findings);
    for (node, stretch) in entries {
        labels[stretch].splice(0..0, ends.bare[node].lines.iter().copied());
    }
    let sizes: Vec<usize> =
        labels.iter().map(|lines| lines.iter().map(|line| line.width() as usize).sum()).collect();
    let size = |route: &Route| {
        copies(route) * route.path.iter().map(|end| sizes[end.stretch]).sum::<usize>()
    };
    limits.check(Limit::Cells, routes.iter().map(size).sum(), grid.span(first))?;

    if !findings.unclear.is_empty() {
        let unsure = sure::keep(&mut routes, &states, box_count, vocabulary);
        let drawn = sure::Drawn {
            distances: &distances,
            phrases: &phrases,
            bare: &ends.bare,
            states: &states,
        };
        drawn.touch(&routes, &unsure, &mut findings.unclear);
    }
    let mut drawing = assemble::drawing(&distances, &states, &ends.bare, &routes, &labels);
    *drawing.unclear = std::mem::take(&mut findings.unclear);
    Ok(drawing)
}
