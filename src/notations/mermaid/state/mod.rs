//! State diagrams.

mod builder;
mod declaration;
mod decoration;
mod links;
mod misreads;
mod plain;
mod read;
mod statement;
#[cfg(test)]
mod tests;
mod write;

pub use links::{class_length, links};
pub use read::read;
pub use write::{descriptions, ids, label, write};
