//! Hands a model to a target's writer.

use super::gaps;
use crate::base::{Diagnostic, Limits};
use crate::documents::Block;
use crate::models::grammar::{Expr, ExprKind};
use crate::models::{Directives, Grammar, Model};
use crate::notations::{Form, Target, Writing};

/// `old` is a block that the text is to replace, from which the writer keeps what it can.
pub fn write(
    target: Target,
    model: &Model,
    old: Option<&Block>,
    width: usize,
    limits: &Limits,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Diagnostic> {
    if let Model::Drawing(drawing) = model {
        gaps::visible(drawing, target)?;
    }
    let none = Directives::default();
    let directives = old.map_or(&none, |old| &old.directives);
    let old = old.filter(|old| !old.is_empty()).map(|old| &old.text);
    target.write(model, &mut Writing { old, directives, width, limits, warnings })
}

/// `grammar` as `target` will say it: every string of EBNF is exact.
pub fn cased(target: Target, mut grammar: Grammar) -> Grammar {
    fn make_exact(expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::String { exact_case, .. } => *exact_case = true,
            ExprKind::Sequence(items) | ExprKind::Choice(items) => {
                items.iter_mut().for_each(make_exact);
            }
            ExprKind::Repeat(_, item) | ExprKind::List(_, item) => make_exact(item),
            _ => {}
        }
    }
    if target.form() == Form::ExactRules {
        grammar.definitions.iter_mut().for_each(|rule| make_exact(&mut rule.body));
    }
    grammar
}
