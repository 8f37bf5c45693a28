//! Graphviz's DOT language. A `digraph` means the arrows that Graphviz draws for it.

mod attributes;
mod edit;
mod read;
#[cfg(test)]
mod tests;
mod text;
mod write;

pub use edit::edit;
pub use write::write;

use super::Context;
use crate::base::{Diagnostic, Excerpt};
use crate::models::Model;

/// `None` for text with no `digraph`, such as a `graph`, whose lines have no direction.
pub fn read(excerpt: &Excerpt, context: &mut Context) -> Result<Option<Model>, Diagnostic> {
    let has_digraph = excerpt.text().to_ascii_lowercase().contains("digraph");
    let read = has_digraph.then(|| read::read(excerpt, context)).transpose()?;
    Ok(read.map(|(drawing, _)| Model::Drawing(drawing)))
}

/// Whether it begins as a `digraph` does.
pub fn is_directed(excerpt: &Excerpt) -> bool {
    read::is_directed(excerpt.text())
}
