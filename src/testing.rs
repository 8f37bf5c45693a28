//! What the unit tests of several modules share.

use proptest::test_runner::{Config, RngSeed};

use crate::base::{Excerpt, Limits, Span};
use crate::models::grammar::{Definition, Expr, Grammar};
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
