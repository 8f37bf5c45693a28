//! The shapes of a flowchart's nodes, and what each means.

use crate::models::drawing::Kind;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Plain,
    /// The opening bracket.
    Brackets(&'static str),
    /// `@{ shape: name }`.
    Named(&'static str),
}

/// Each opening bracket and its closers. A longer opener comes before those that begin it.
pub const BRACKETS: [(&str, &[&str]); 13] = [
    ("(((", &[")))"]),
    ("((", &["))"]),
    ("([", &["])"]),
    ("(-", &["-)", "/)", "))"]),
    ("(", &[")"]),
    ("[[", &["]]"]),
    ("[(", &[")]"]),
    ("[/", SLANTED),
    ("[\\", SLANTED),
    ("[", &["]"]),
    ("{{", &["}}"]),
    ("{", &["}"]),
    (">", &["]"]),
];

const SLANTED: &[&str] = &["/]", "\\]", "]]", ")]", "(]"];

const DIAMONDS: &str = "decision diam diamond question";
const STARTS: &str = "sm-circ small-circle start";
const STOPS: &str = "fr-circ framed-circle stop";
const OTHERS_WITHOUT_TEXT: &str = "anchor bolt choice collate com-link cross-circ crossed-circle \
    f-circ filled-circle fork hourglass join junction lightning-bolt summary";
const OTHERS: &str = "bang bow-rect bow-tie-rectangle bpmn-activity bpmn-annotation \
    bpmn-boundary bpmn-data bpmn-data-store bpmn-end bpmn-gateway bpmn-intermediate bpmn-start \
    brace brace-l brace-r braces browser bucket card circ circle cloud comment composite console \
    curv-trap curved-trapezoid cyl cylinder das data-store database datastore db dbl-circ delay \
    directory disk display div-proc div-rect divided-process divided-rectangle doc docs document \
    documents double-circle doublecircle event extract flag flip-tri flipped-triangle folder \
    fr-rect framed-rectangle h-cyl half-rounded-rectangle hex hexagon horizontal-cylinder icon \
    in-out internal-storage inv-trapezoid lean-l lean-left lean-r lean-right lin-cyl lin-doc \
    lin-proc lin-rect lined-cylinder lined-document lined-process lined-rectangle loop-limit \
    manual manual-file manual-input notch-pent notch-rect notched-pentagon notched-rectangle \
    note odd out-in paper-tape person pill prepare priority proc process processes procs rect \
    rectangle rounded shaded-process sl-rect sloped-rectangle st-doc st-rect stacked-document \
    stacked-rectangle stadium state stored-data subproc subprocess subroutine tag-doc tag-proc \
    tag-rect tagged-document tagged-process tagged-rectangle terminal text trap-b trap-t \
    trapezoid trapezoid-bottom trapezoid-top tri triangle win-pane window-pane";

pub fn names() -> impl Iterator<Item = &'static str> {
    [DIAMONDS, STARTS, STOPS, OTHERS_WITHOUT_TEXT, OTHERS]
        .into_iter()
        .flat_map(|names| names.split(' '))
}

impl Shape {
    /// What the shape stands for, given arrows that suit it.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Brackets("{") => Kind::Decision,
            _ if self.is_among(DIAMONDS) => Kind::Decision,
            _ if self.is_among(STARTS) => Kind::Start,
            _ if self.is_among(STOPS) => Kind::End,
            _ => Kind::Box,
        }
    }

    pub fn shows_text(&self) -> bool {
        ![STARTS, STOPS, OTHERS_WITHOUT_TEXT].iter().any(|names| self.is_among(names))
    }

    fn is_among(&self, names: &str) -> bool {
        matches!(self, Self::Named(name) if names.split(' ').any(|known| known == *name))
    }
}
