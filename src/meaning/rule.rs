//! One rule of a grammar.

use crate::base::Span;
use crate::models::grammar::Expr;

pub type RuleId = usize;

#[derive(Debug, Clone)]
pub struct Rule {
    pub name: String,
    pub span: Span,
    /// All alternatives, with directives applied and lists written out.
    pub body: Expr,
    /// A core rule has no place in any source, so its spans mean nothing.
    pub core: bool,
}
