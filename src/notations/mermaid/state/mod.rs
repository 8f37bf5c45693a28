//! State diagrams.

mod declaration;
mod decoration;
mod ids;
mod links;
mod machine;
mod misreads;
mod plain;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use links::{class_length, links};
pub use read::read;
pub use write::{descriptions, ids, label, write};
