//! What a model means: from a grammar or a drawing, and its directives, to an automaton.
//!
//! A grammar becomes [`Rules`] and a drawing a [`Figure`], with names and aliases settled. Either
//! becomes a [`Machine`] at a [`Level`] of detail, a figure also through a [`View`] that says which
//! of its texts are symbols. Choosing levels and views is left to the comparison.

mod builder;
mod expand;
mod figure;
mod flow;
mod label;
mod level;
mod machine;
mod recursion;
mod rewrite;
mod rule_index;
mod rules;
mod script;
mod symbol;
#[cfg(test)]
mod tests;
mod view;

pub use figure::{Arrow, Figure, Node, Role};
pub use flow::Flow;
pub use label::Label;
pub use level::{Detail, Level};
pub use machine::Machine;
pub use rule_index::{Neighbours, RuleIndex};
pub use rules::{RuleId, Rules};
pub use symbol::{Form, Keying, Symbol};
pub use view::{Labels, Show, View};

/// Keys of names and labels.
pub type Keys = rustc_hash::FxHashSet<String>;
