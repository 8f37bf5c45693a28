//! ABNF: RFC 5234, with the strings of RFC 7405 and the `#` lists of RFC 9110.

mod brackets;
mod departures;
mod read;
#[cfg(test)]
pub mod tests;
mod write;

pub use read::read;
pub use write::write;
