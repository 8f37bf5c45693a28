//! Hands a model to a target's writer.

use super::gaps;
use crate::base::{Diagnostic, Limits};
use crate::models::grammar::{Expr, ExprKind};
use crate::models::{Directives, Grammar, Model};
use crate::notations::{Form, Target, Writing};

/// Writes a text that replaces none.
pub fn write(
    target: Target,
    model: &Model,
    width: usize,
    limits: &Limits,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Diagnostic> {
    let (directives, losses) = (&Directives::default(), &mut Vec::new());
    write_with(
        target,
        model,
        &mut Writing { old: None, directives, width, limits, warnings, losses },
    )
}

pub fn write_with(
    target: Target,
    model: &Model,
    writing: &mut Writing,
) -> Result<String, Diagnostic> {
    if let Model::Drawing(drawing) = model {
        gaps::visible(drawing, target)?;
    }
    target.write(model, writing)
}

/// `grammar` as `target` will say it: every string of EBNF is exact.
pub fn cased(target: Target, mut grammar: Grammar) -> Grammar {
    let make_exact = &mut |leaf: &mut Expr| {
        if let ExprKind::String { exact_case, .. } = &mut leaf.kind {
            *exact_case = true;
        }
    };
    if target.form() == Form::ExactRules {
        grammar.definitions.iter_mut().for_each(|rule| rule.body.for_each_leaf_mut(make_exact));
    }
    grammar
}
