//! What several writers spell in the same way.

use crate::models::grammar::Count;

/// How tightly an expression holds together, which decides where it needs brackets.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Binding {
    Choice,
    Sequence,
    Repeat,
    Element,
}

/// A count as ABNF writes it before an element, where `sign` is `*` or a list's `#`.
pub fn prefix(Count { min, max }: Count, sign: &str) -> String {
    if max == Some(min) && sign == "*" {
        return min.to_string();
    }
    let bound = |bound: Option<u32>| bound.map(|bound| bound.to_string()).unwrap_or_default();
    format!("{}{sign}{}", bound(Some(min).filter(|&min| min > 0)), bound(max))
}

/// More backticks than `text` has in a row, and at least `least`.
pub fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
