//! Flowcharts.

mod chart;
mod decoration;
mod read;
mod shapes;
mod text;
mod tokens;

pub use read::read;
