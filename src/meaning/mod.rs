//! What a model means: from a grammar or a drawing, and its directives, to an automaton.
//!
//! A grammar becomes [`Rules`] and a drawing a [`Figure`], with its directives applied. Either
//! becomes a [`Machine`] at a [`Level`] of detail, a figure also through a [`View`] that says which
//! of its texts are symbols. Choosing levels and views is left to the comparison.

mod builder;
mod expand;
mod figure;
mod flow;
mod guards;
mod label;
mod level;
mod link;
mod machine;
mod recursion;
mod rewrite;
mod rule;
mod rule_index;
mod rules;
mod script;
mod symbol;
#[cfg(test)]
mod tests;
mod unroll;
mod view;

pub use figure::{Arrow, Exits, Figure, Role};
pub use flow::Flow;
pub use guards::{ClauseId, Counts, Guards, Overflow};
pub use label::Label;
pub use level::{Detail, Level};
pub use machine::Machine;
pub use rewrite::Rewriter;
pub use rule::RuleId;
pub use rule_index::{Lender, Neighbours, RuleIndex};
pub use rules::Rules;
pub use symbol::{Form, Keying, Keys, Symbol};
pub use unroll::Unrolled;
pub use view::{Labels, Show, View};
