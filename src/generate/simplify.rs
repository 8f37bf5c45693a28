//! Builds expressions in the form that a person would write: `1*x` and not `x *x`.
//!
//! Every span here is the default, so that equal expressions compare equal.

use crate::base::Span;
use crate::models::grammar::{Count, Expr, ExprKind};

pub fn leaf(kind: ExprKind) -> Expr {
    Expr::new(kind, Span::default())
}

pub fn nothing() -> Expr {
    leaf(ExprKind::Sequence(Vec::new()))
}

pub fn size(expr: &Expr) -> usize {
    let mut leaves = 0;
    expr.for_each_leaf(&mut |_| leaves += 1);
    leaves
}

pub fn sequence(parts: impl IntoIterator<Item = Expr>) -> Expr {
    let mut items: Vec<Expr> = Vec::new();
    for mut next in parts.into_iter().flat_map(items_of) {
        // `*(a b) a` is `a *(b a)`, which is how lists are written.
        if let Some(ExprKind::Repeat(Count::ANY, looped)) = items.last().map(|last| &last.kind) {
            let mut turned = items_of((**looped).clone());
            if turned.len() > 1 && turned[0] == next {
                turned.rotate_left(1);
                items.pop();
                items.push(std::mem::replace(&mut next, repeat(Count::ANY, sequence(turned))));
            }
        }
        // Each pass takes one copy of what `next` repeats off the end of `items`.
        loop {
            let (count, item) = counted(&next);
            let copy = items_of(item.clone());
            let before = match items.last().map(counted) {
                Some((before, last)) if last == item => before,
                _ if copy.len() > 1 && items.ends_with(&copy) => {
                    items.truncate(items.len() - copy.len() + 1);
                    ONCE
                }
                _ => break,
            };
            items.pop();
            let max = before.max.zip(count.max).map(|(a, b)| a.saturating_add(b));
            next = repeat(Count { min: before.min.saturating_add(count.min), max }, item.clone());
        }
        items.push(next);
    }
    Expr::sequence(items, Span::default())
}

/// Either expression, with what both begin or end with written once.
pub fn either(first: Expr, second: Expr) -> Expr {
    let (mut a, mut b) = (items_of(first), items_of(second));
    let prefix = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    b.drain(..prefix);
    let before: Vec<_> = a.drain(..prefix).collect();
    let suffix = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    b.truncate(b.len() - suffix);
    let after = a.split_off(a.len() - suffix);

    let mut optional = false;
    let mut branches = Vec::new();
    for mut side in [a, b].map(sequence) {
        if let ExprKind::Repeat(Count::OPTIONAL, item) = side.kind {
            (optional, side) = (true, *item);
        }
        optional |= side.is_empty();
        let sides = if let ExprKind::Choice(sides) = side.kind { sides } else { vec![side] };
        let new: Vec<_> =
            sides.into_iter().filter(|side| !side.is_empty() && !branches.contains(side)).collect();
        branches.extend(new);
    }
    let middle = (!branches.is_empty()).then(|| Expr::choice(branches, Span::default()));
    let middle = middle.map(|middle| repeat(if optional { Count::OPTIONAL } else { ONCE }, middle));
    sequence(before.into_iter().chain(middle).chain(after))
}

pub fn repeat(count: Count, item: Expr) -> Expr {
    match item.kind {
        _ if count == ONCE || item.is_empty() => item,
        // With no gap between one copy's counts and the next's, two counts make one.
        ExprKind::Repeat(inner, item) if inner.min <= 1 => {
            let max = count.max.zip(inner.max).map(|(a, b)| a.saturating_mul(b));
            repeat(Count { min: count.min * inner.min, max }, *item)
        }
        _ => Expr::repeat(count, item, Span::default()),
    }
}

const ONCE: Count = Count { min: 1, max: Some(1) };

fn counted(expr: &Expr) -> (Count, &Expr) {
    match &expr.kind {
        ExprKind::Repeat(count, item) => (*count, item),
        _ => (ONCE, expr),
    }
}

fn items_of(expr: Expr) -> Vec<Expr> {
    if let ExprKind::Sequence(items) = expr.kind { items } else { vec![expr] }
}
