//! Mermaid diagrams: flowcharts, state diagrams, sequence diagrams and railroad diagrams.
//!
//! A diagram means what Mermaid 13 draws for it, quirks included, since that is what its readers
//! see. What Mermaid rejects is an error. Where Mermaid quietly draws something other than what a
//! line seems to say, we read the same and warn. Every reader takes one pass over the text.

mod body;
mod cursor;
mod data;
mod extras;
mod flowchart;
mod header;
mod label;
mod sequence;
mod state;

use self::body::Body;
use self::header::Type;
use crate::base::{Diagnostic, Excerpt, Limits};
use crate::models::Model;

/// `None` for a valid Mermaid type that describes no machine, such as a pie chart.
pub fn read(
    excerpt: &Excerpt,
    limits: &Limits,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<Model>, Diagnostic> {
    let body = Body::new(excerpt)?;
    Ok(Some(match header::diagram_type(&body)? {
        Type::Flowchart => Model::Drawing(flowchart::read(&body, limits, warnings)?.0),
        Type::State => Model::Drawing(state::read(&body, limits, warnings)?.0),
        Type::Sequence => Model::Drawing(sequence::read(&body, limits, warnings)?),
        Type::Railroad | Type::Other => return Ok(None),
    }))
}
