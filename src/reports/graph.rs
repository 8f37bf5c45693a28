//! The picture of a spec's graph, in the HTML report or on its own.

use super::human::{inert, one_line};
use super::{Report, Results, spec_summary};
use crate::base::{Diagnostic, Limits};
use crate::diff::picture::{self, Tint};
use crate::layout::{Options, lay_out};
use crate::notations::svg::Svg;

const MOST_ARROWS: usize = 250;

/// A spec, drawn. If two of its encodings differ, it shows both, and marks what only one has.
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Picture {
    /// An SVG file that needs no other.
    pub svg: String,
    /// What the red arrows stand for, and what the green ones do, if two encodings are shown.
    pub legend: Option<[String; 2]>,
    /// Whether it was too large to draw whole.
    pub partial: bool,
}

impl Report<'_> {
    pub fn picture(&self, spec: usize, columns: usize) -> Result<Option<Picture>, Diagnostic> {
        let Results::Check(check) = self.results else { return Ok(None) };
        let Some(outcome) = check.specs.get(spec) else { return Ok(None) };
        let summary = spec_summary::checked(self.project, outcome, |_| true);
        let Some(picture) = summary.picture else { return Ok(None) };
        let Graph { svg, partial } = draw(&picture, columns, &self.project.limits)?;
        let legend = summary.legend.map(|legend| legend.map(|text| one_line(&text)));
        Ok(Some(Picture { svg: svg.file(legend.is_some())?, legend, partial }))
    }
}

pub struct Graph {
    pub svg: Svg,
    /// Whether it was too large to draw whole.
    pub partial: bool,
}

pub fn draw(
    picture: &picture::Picture,
    columns: usize,
    limits: &Limits,
) -> Result<Graph, Diagnostic> {
    let picture = picture.within(MOST_ARROWS);
    let options = Options { escape: |text, _| inert(&text), ..Options::new(columns) };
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
