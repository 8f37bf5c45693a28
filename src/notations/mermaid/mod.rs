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
mod railroad;
mod sequence;
mod state;
#[cfg(test)]
mod tests;
mod words;
mod writing;

pub use self::flowchart::write as write_flowchart;
pub use self::railroad::write as write_railroad;
pub use self::state::write as write_state;

use self::body::Body;
use self::extras::Extras;
use self::header::Type;
use crate::base::{Diagnostic, Excerpt};
use crate::models::{Drawing, Model};
use crate::notations::Context;

/// A type of diagram that can be written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    State,
    Flowchart,
    Railroad,
}

/// The form that a block's header gives it, however broken the rest may be.
pub fn form(excerpt: &Excerpt) -> Option<Form> {
    let start = body::header_start(excerpt).ok()?;
    match header::diagram_type(excerpt, start).ok()? {
        Type::State => Some(Form::State),
        Type::Flowchart => Some(Form::Flowchart),
        Type::Railroad => Some(Form::Railroad),
        Type::Sequence | Type::Other => None,
    }
}

/// `None` for a valid Mermaid type that describes no machine, such as a pie chart.
pub fn read(excerpt: &Excerpt, context: &mut Context) -> Result<Option<Model>, Diagnostic> {
    let Context { limits, warnings, .. } = context;
    let body = Body::new(excerpt)?;
    Ok(Some(match body.diagram_type()? {
        Type::Flowchart => directed(flowchart::read(&body, limits, warnings)?),
        Type::State => directed(state::read(&body, limits, warnings)?),
        Type::Sequence => Model::Drawing(sequence::read(&body, limits, warnings)?),
        Type::Railroad => Model::Grammar(railroad::read(&body, limits)?),
        Type::Other => return Ok(None),
    }))
}

fn directed((mut drawing, extras): (Drawing, Extras)) -> Model {
    drawing.direction = extras.direction();
    Model::Drawing(drawing)
}
