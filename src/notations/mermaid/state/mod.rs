//! State diagrams.

mod builder;
mod declaration;
mod decoration;
mod misreads;
mod plain;
mod read;
mod statement;
#[cfg(test)]
mod tests;
mod write;

pub use read::read;
pub use write::write;
