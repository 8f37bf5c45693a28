//! Small random grammars, and an oracle that is too plain to be wrong.

mod comparing;
mod matching;
mod sampling;

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;

use super::Language;
use crate::base::{Limit, Limits};
use crate::documents::Directives;
use crate::meaning::Rules;
use crate::models::grammar::{Expr, ExprKind, Grammar};
use crate::testing::abnf as grammar;

fn any_count() -> Limits {
    let mut limits = Limits::default();
    limits.set(Limit::Repetition, usize::MAX);
    limits
}

fn language(abnf: &str) -> Language {
    let rules =
        Rules::new(&grammar(abnf), &Default::default(), &Directives::default(), &any_count());
    Language::new(rules.expect("within the limits"))
}

const NAMES: [&str; 3] = ["p", "q", "r"];

fn expression() -> impl Strategy<Value = String> {
    let strings = ["\"a\"", "%s\"a\"", "%x62", "%x61-62", "\"\"", "%s\"ab\"", "%x41"];
    let leaf = prop_oneof![
        3 => prop::sample::select(strings.to_vec()),
        2 => prop::sample::select(NAMES.to_vec()),
    ];
    leaf.prop_map(str::to_owned).prop_recursive(3, 10, 3, |inner| {
        let counts = prop::sample::select(vec!["*", "1*", "*1", "2", "1*2", "2*", "0", "1"]);
        let some = || prop::collection::vec(inner.clone(), 2..4);
        prop_oneof![
            3 => some().prop_map(|items| format!("({})", items.join(" "))),
            3 => some().prop_map(|items| format!("({})", items.join(" / "))),
            2 => (counts, inner.clone()).prop_map(|(count, item)| format!("{count}({item})")),
        ]
    })
}

fn bodies() -> impl Strategy<Value = [String; 3]> {
    [expression(), expression(), expression()]
}

fn written(bodies: &[String; 3]) -> String {
    NAMES.iter().zip(bodies).map(|(name, body)| format!("{name} = {body}\n")).collect()
}

/// Every text over `a`, `b` and `A` up to a length, shortest first.
fn texts(longest: usize) -> Vec<String> {
    let mut texts = vec![String::new()];
    let mut at = 0;
    while texts[at].len() < longest {
        texts.extend(["a", "b", "A"].map(|letter| texts[at].clone() + letter));
        at += 1;
    }
    texts
}

type Derived = HashMap<String, BTreeSet<String>>;

/// The texts up to a length that each rule derives, by applying the rules until nothing is new.
fn derive(grammar: &Grammar, longest: usize) -> Derived {
    let mut known = Derived::new();
    loop {
        let rules = grammar.definitions.iter();
        let next: Derived =
            rules.map(|rule| (rule.name.clone(), apply(&rule.body, &known, longest))).collect();
        if next == known {
            return known;
        }
        known = next;
    }
}

fn apply(expr: &Expr, known: &Derived, longest: usize) -> BTreeSet<String> {
    let join = |firsts: &BTreeSet<String>, seconds: &BTreeSet<String>| -> BTreeSet<String> {
        let pairs = firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b)));
        pairs
            .filter(|(a, b)| a.len() + b.len() <= longest)
            .map(|(a, b)| format!("{a}{b}"))
            .collect()
    };
    let empty = BTreeSet::from([String::new()]);
    match &expr.kind {
        ExprKind::Name(name) => known.get(name).cloned().unwrap_or_default(),
        ExprKind::String { text, exact_case } => {
            let is_it =
                |other: &String| other == text || !exact_case && other.eq_ignore_ascii_case(text);
            texts(text.len()).into_iter().filter(is_it).collect()
        }
        ExprKind::Range(first, last) => {
            (*first..=*last).flat_map(char::from_u32).map(String::from).collect()
        }
        ExprKind::Choice(items) => {
            items.iter().flat_map(|item| apply(item, known, longest)).collect()
        }
        ExprKind::Sequence(items) => {
            items.iter().fold(empty, |so_far, item| join(&so_far, &apply(item, known, longest)))
        }
        ExprKind::Repeat(count, item) => {
            let item = apply(item, known, longest);
            let powers = std::iter::successors(Some(empty), |power| Some(join(power, &item)));
            let most = count.max.unwrap_or(count.min + longest as u32);
            powers.take(most as usize + 1).skip(count.min as usize).flatten().collect()
        }
        ExprKind::Prose(_) | ExprKind::List(..) => unreachable!("the random grammars have none"),
    }
}
