//! State diagrams.

mod declaration;
mod decoration;
mod ids;
mod machine;
mod misreads;
mod plain;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use read::read;
pub use write::write;
