//! Flowcharts.

mod chart;
mod decoration;
mod read;
mod shapes;
mod text;
mod tokens;
mod write;

pub use read::read;
pub use tokens::DIRECTIONS;
pub use write::write;
