//! State diagrams.

mod declaration;
mod decoration;
mod machine;
mod misreads;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use read::read;
pub use write::write;
