//! What the stages have to say beside the drawing: text that is set aside, and unclear spots.

use super::grid::{Grid, Strip};
use super::wires::StrokeId;
use crate::base::{Code, Diagnostic};

/// Nobody reads more spots than this, and a sheet of noise has one in every cell.
const MOST_SPOTS: usize = 12;

#[derive(Default)]
pub struct Findings {
    pub asides: Vec<Diagnostic>,
    /// In the order of the stages, so that a cause comes before its effects.
    pub unclear: Vec<Diagnostic>,
    /// No arrow is read from a line that is joined to one of these.
    pub unclear_strokes: Vec<StrokeId>,
}

impl Findings {
    pub fn set_aside(&mut self, grid: &Grid, line: Strip) {
        let message = "this text is taken for a title or a note, and means nothing";
        let help = "put a label next to its line, or begin a note with `←`";
        self.asides
            .push(Diagnostic::warning(Code::Aside, message).at(grid.span(line), "").help(help));
    }

    pub fn doubt(&mut self, spot: Diagnostic) {
        let is_known = self.unclear.iter().any(|known| known.span() == spot.span());
        if self.unclear.len() < MOST_SPOTS && !is_known {
            self.unclear.push(spot);
        }
    }

    pub fn doubt_line(&mut self, stroke: StrokeId, spot: Diagnostic) {
        self.unclear_strokes.push(stroke);
        self.doubt(spot);
    }
}

/// A spot that could be read in two ways.
pub fn ambiguous(grid: &Grid, at: impl Into<Strip>, message: &str, help: &str) -> Diagnostic {
    Diagnostic::error(Code::Ambiguous, message).at(grid.span(at), "").help(help)
}

/// A spot that cannot be read in any way.
pub fn untraceable(grid: &Grid, at: impl Into<Strip>, message: &str, help: &str) -> Diagnostic {
    Diagnostic::error(Code::Untraceable, message).at(grid.span(at), "").help(help)
}
