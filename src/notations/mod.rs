//! Readers and writers. Each folder knows one notation, and none imports another. The rest of
//! triglot reaches them through the table in `notation.rs`.

pub mod abnf;
pub mod arrows;
mod ascii;
pub mod code;
mod context;
mod dot;
mod ebnf;
mod errors;
mod ids;
mod lines;
pub mod mermaid;
mod notation;
mod plantuml;
mod row;
pub mod spelling;
mod splice;
pub mod svg;
mod table;
mod target;
mod unsaid;
mod wildcard;
mod words;

pub use arrows::{has_arrow, heads_effects, read_parts as read_lists};
pub use context::{Context, Editing, Recognition, Writing};
pub use notation::Notation;
pub use row::Form;
pub use table::{described_states, read_parts as read_tables};
pub use target::Target;
pub use words::{Words, among};
