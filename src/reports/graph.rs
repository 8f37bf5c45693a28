//! The picture of a spec's graph in the HTML report.

use super::human::inert;
use crate::base::{Diagnostic, Limits};
use crate::diff::picture::{Picture, Tint};
use crate::layout::{Options, lay_out};
use crate::notations::svg::Svg;

const COLUMNS: usize = 130;
const MOST_ARROWS: usize = 250;

pub struct Graph {
    pub svg: Svg,
    /// Whether it was too large to draw whole.
    pub partial: bool,
}

pub fn draw(picture: &Picture, limits: &Limits) -> Result<Graph, Diagnostic> {
    let picture = picture.within(MOST_ARROWS);
    let options = Options { escape: |text, _| inert(&text), ..Options::new(COLUMNS) };
    let svg = Svg::new(
        &picture.drawing,
        &lay_out(&picture.drawing, &options, limits)?,
        |node| class(picture.node_tints[node]),
        |arrow| class(picture.arrow_tints[arrow]),
    );
    Ok(Graph { svg, partial: picture.partial })
}

fn class(tint: Tint) -> &'static str {
    match tint {
        Tint::Plain => "plain",
        Tint::Added => "added",
        Tint::Removed => "removed",
        Tint::Altered => "renamed",
    }
}
