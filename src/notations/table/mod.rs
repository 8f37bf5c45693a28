//! Transition tables, as Markdown pipe tables or drawn as grids.
//!
//! A table is cut into lines and cells (`sheet`), its headings (`columns`) or its cells (`content`)
//! say what each column holds, wrapped lines are joined into rows (`rows`, `parsed`), and each cell is
//! understood (`markup`, `cell`, `states`, `claims`) and turned into arrows (`read`).
//! `recognize` tells a transition table from others.

mod cell;
mod claims;
mod columns;
mod content;
mod markup;
mod parsed;
mod read;
mod recognize;
mod rows;
mod sheet;
mod states;
#[cfg(test)]
mod tests;
mod write;

pub use content::described_states;
pub use read::{read, read_parts};
pub use recognize::recognize;
pub use write::{edit, write};
