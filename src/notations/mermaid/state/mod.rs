//! State diagrams.

mod machine;
mod read;

pub use read::read;
