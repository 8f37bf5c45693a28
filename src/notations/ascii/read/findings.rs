//! What the stages have to say beside the drawing: text that is set aside, and unclear spots.

use super::glyph::Glyph;
use super::grid::{Dir, Grid, Owner, Strip};
use super::wires::{StrokeId, Wires};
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

/// Why a line that stops at `id` could not be attached to anything.
pub fn loose_end(grid: &Grid, wires: &Wires, id: StrokeId, dir: Dir) -> Diagnostic {
    let at = wires[id].at;
    let ahead = grid.next_ink(at, dir, 1).map(|at| grid.owner(at));
    let (message, help) = if ahead == Some(Owner::Frame) {
        ("this line runs into the frame", "end it at a box, or remove the frame")
    } else if wires[id].points(dir) {
        ("it is not clear what this arrow points at", "extend it until its head touches a box")
    } else if matches!(wires[id].glyph, Glyph::Line(_))
        && ![Glyph::HORIZONTAL, Glyph::VERTICAL].contains(&wires[id].glyph)
    {
        (
            "this corner belongs to no closed box and no whole line",
            "close the box, or finish the line",
        )
    } else {
        ("this line stops short of any box", "extend it to a box, or end it with an arrowhead")
    };
    untraceable(grid, at, message, help)
}
