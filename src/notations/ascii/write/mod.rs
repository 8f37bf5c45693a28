//! Writes a drawing as a text diagram that reads back as the same boxes and arrows.

mod canvas;
mod quoting;
#[cfg(test)]
mod tests;

use crate::base::{Code, Diagnostic, Limits};
use crate::layout::{Options, lay_out};
use crate::models::Drawing;

/// The characters that boxes and lines are drawn with. Labels keep their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strokes {
    Ascii,
    Unicode,
}

/// Draws a flat drawing of boxes, decisions and markers, within `width` columns if it can.
pub fn write(
    drawing: &Drawing,
    strokes: Strokes,
    width: usize,
    limits: &Limits,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Diagnostic> {
    let layout = lay_out(drawing, &Options { width, escape: quoting::quote }, limits)?;
    if layout.width.unsigned_abs() > width {
        let message =
            format!("the diagram is {} columns wide, which is more than {width}", layout.width);
        let span = drawing.nodes.first().map(|node| node.span).unwrap_or_default();
        let help = "shorten the longest labels, draw less at once, or allow more with `--width`";
        warnings.push(Diagnostic::warning(Code::Width, message).at(span, "").help(help));
    }
    Ok(canvas::paint(&layout, drawing, strokes))
}
