//! What the unit tests of several modules share.

use proptest::test_runner::{Config, RngSeed};

use crate::base::{Excerpt, Limit, Limits, Span};
use crate::models::grammar::{self, Count, Definition, Expr, ExprKind, Grammar};
use crate::notations::{self, Context};

/// A property test that tries the same cases on every run, and writes no files.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The grammar of a text that is valid ABNF.
pub fn abnf(text: &str) -> Grammar {
    let (limits, warnings) = (Limits::default(), &mut Vec::new());
    notations::abnf::read(&Excerpt::detached(text), &mut Context::new(&limits, warnings)).unwrap()
}

pub fn one_rule(name: &str, body: Expr) -> Grammar {
    let name_span = Span::default();
    let rule = Definition { name: name.to_owned(), name_span, incremental: false, body };
    Grammar { definitions: vec![rule] }
}

/// The default limits, but for one.
pub fn limited(limit: Limit, setting: usize) -> Limits {
    let mut limits = Limits::default();
    limits.set(limit, setting);
    limits
}

/// An expression with all its brackets and counts, as in `(a 0*1"b")`.
pub fn shown(expr: &Expr) -> String {
    let all = |items: &[Expr], joiner| {
        format!("({})", items.iter().map(shown).collect::<Vec<_>>().join(joiner))
    };
    match &expr.kind {
        ExprKind::Name(name) => name.replace(' ', "·"),
        ExprKind::String { text, exact_case } => {
            format!("{}{text:?}", if *exact_case { "" } else { "%i" })
        }
        ExprKind::Range(first, last) => grammar::range(*first, *last),
        ExprKind::Prose(text) => format!("<{text}>"),
        ExprKind::Sequence(items) => all(items, " "),
        ExprKind::Choice(items) => all(items, " / "),
        ExprKind::Repeat(Count { min, max }, item) | ExprKind::List(Count { min, max }, item) => {
            format!("{min}*{}{}", max.map(|max| max.to_string()).unwrap_or_default(), shown(item))
        }
    }
}
