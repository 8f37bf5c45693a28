//! Flowcharts.

mod builder;
mod decoration;
mod misreads;
mod read;
mod shapes;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod write;

pub use read::read;
pub use tokens::DIRECTIONS;
pub use write::write;
