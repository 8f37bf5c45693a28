//! Mermaid diagrams: flowcharts, state diagrams, sequence diagrams and railroad diagrams.
//!
//! A diagram means what Mermaid 13 draws for it, quirks included, since that is what its readers
//! see. What Mermaid rejects is an error. Where Mermaid quietly draws something other than what a
//! line seems to say, we read the same and warn. Every reader takes one pass over the text.

mod body;
mod cursor;
mod data;
mod edit;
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

pub use self::edit::edit;
pub use self::flowchart::write as write_flowchart;
pub use self::state::write as write_state;

use self::body::Body;
use self::header::Type;
use crate::base::{Diagnostic, Excerpt};
use crate::models::{Grammar, Model};
use crate::notations::{Context, Writing, unsaid};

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
        Type::Flowchart => Model::Drawing(flowchart::read(&body, limits, warnings)?.0),
        Type::State => Model::Drawing(state::read(&body, limits, warnings)?.0),
        Type::Sequence => Model::Drawing(sequence::read(&body, limits, warnings)?),
        Type::Railroad => Model::Grammar(railroad::read(&body, limits)?),
        Type::Other => return Ok(None),
    }))
}

/// A railroad diagram, below all that stands above the first rule of the one that it replaces.
pub fn rewrite_railroad(grammar: &Grammar, writing: &mut Writing) -> Result<String, Diagnostic> {
    let new = railroad::write(grammar)?;
    let read = |old| Some((old, railroad::read(&Body::new(old).ok()?, writing.limits).ok()?));
    let Some((old, before)) = writing.old.and_then(read) else { return Ok(new) };
    let first =
        before.definitions.first().map_or(0, |it| old.offset_of(it.name_span.range().start));
    let head = old.text()[..first].rsplit_once('\n').map_or("", |(head, _)| head);
    let new = match new.split_once('\n').filter(|_| head.contains("railroad-abnf")) {
        Some((_, rules)) => format!("{head}\n{rules}"),
        None => new,
    };
    let rules = railroad::write(&before).unwrap_or_default();
    let spent = unsaid::words(&rules).map(|(_, word)| word).collect();
    unsaid::report(old, &new, &spent, writing.losses);
    Ok(new)
}
