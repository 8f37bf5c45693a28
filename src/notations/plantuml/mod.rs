//! PlantUML's state diagrams. One means the arrows that PlantUML draws for it.

mod edit;
mod read;
mod states;
#[cfg(test)]
mod tests;
mod text;
mod write;

pub use edit::edit;
pub use write::write;

use super::Context;
use crate::base::{Diagnostic, Excerpt};
use crate::models::Model;

/// `None` for another kind of diagram: one with no `[*]` at an arrow, and no `state`.
pub fn read(excerpt: &Excerpt, context: &mut Context) -> Result<Option<Model>, Diagnostic> {
    Ok(read::read(excerpt, context)?.map(|(drawing, _)| Model::Drawing(drawing)))
}

pub fn is_marked(excerpt: &Excerpt) -> bool {
    excerpt.text().trim_start().starts_with("@startuml")
}
