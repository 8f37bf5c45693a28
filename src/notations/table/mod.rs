//! Transition tables, as Markdown pipe tables or drawn as grids.
//!
//! A table is cut into lines and cells (`sheet`), its headings say what each column holds
//! (`columns`), wrapped lines are joined into rows (`rows`), and each cell is understood (`markup`,
//! `states`, `claims`) and turned into arrows (`read`).
//! `recognize` tells a transition table from others.

mod claims;
mod columns;
mod markup;
mod read;
mod recognize;
mod rows;
mod sheet;
mod states;
#[cfg(test)]
mod tests;
mod write;

pub use read::read;
pub use recognize::recognize;
pub use write::{edit, write};
