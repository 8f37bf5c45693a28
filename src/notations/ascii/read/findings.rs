//! What the stages have to say beside the drawing: text that is set aside, and unclear spots.

use super::grid::{Grid, Strip};
use super::wires::StrokeId;
use crate::base::{Code, Diagnostic, Severity};
use crate::models::Doubt;

#[derive(Default)]
pub struct Findings {
    pub asides: Vec<Diagnostic>,
    pub unclear: Doubt,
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

    /// For a remark beside a name that is drawn elsewhere too, which leaves nothing to wonder at.
    pub fn drop_remark(&mut self, grid: &Grid, line: Strip) {
        let message = "this is the state of that name, and its remark means nothing";
        self.asides
            .push(Diagnostic::new(Severity::Note, Code::Aside, message).at(grid.span(line), ""));
    }

    pub fn doubt(&mut self, spot: Diagnostic) {
        self.unclear.add(spot);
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
