//! Writes a drawing as a text diagram that reads back as the same boxes and arrows.

mod canvas;
mod places;
mod quoting;
#[cfg(test)]
mod tests;

use crate::base::{Code, Diagnostic};
use crate::layout::{Options, lay_out};
use crate::models::Drawing;
use crate::notations::context::{Context, Writing};

/// The characters that boxes and lines are drawn with. Labels keep their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strokes {
    Ascii,
    Unicode,
}

/// Draws a flat drawing of boxes, decisions and markers, within the width if it can. Boxes that the
/// old text shows stay in their rows and in their order.
pub fn write(
    drawing: &Drawing,
    strokes: Strokes,
    writing: &mut Writing,
) -> Result<String, Diagnostic> {
    let Writing { old, width, limits, .. } = *writing;
    let earlier = old.and_then(|text| {
        let old = super::read(text, &mut Context::new(limits, &mut Vec::new())).ok()?;
        Some((places::places(drawing, &old, text), old.direction))
    });
    let is_ascii = strokes == Strokes::Ascii;
    let layout =
        lay_out(drawing, &Options { width, escape: quoting::quote, is_ascii, earlier }, limits)?;
    if layout.width.unsigned_abs() > width {
        let message =
            format!("the diagram is {} columns wide, which is more than {width}", layout.width);
        let span = drawing.nodes.first().map(|node| node.span).unwrap_or_default();
        let help = "shorten the longest labels, draw less at once, or allow more with `--width`";
        writing.warnings.push(Diagnostic::warning(Code::Width, message).at(span, "").help(help));
    }
    Ok(canvas::paint(&layout, drawing, strokes))
}
