//! Readers and writers. Each knows one notation, and none imports another.

pub mod abnf;
pub mod ascii;
pub mod dot;
pub mod ebnf;
pub mod mermaid;
pub mod spelling;
pub mod table;
