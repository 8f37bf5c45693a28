//! The parts of a label: `events [guard] / action (remark)`.
//!
//! Brackets are sure signs, and so is a slash before `n++`. Any other slash, a comma or parentheses
//! may also belong to a name, as in `TCP/IP`, so the comparison decides by the words of the other
//! encodings whether they cut a label.

use std::fmt;

use super::action::counters;
use super::guard::Guard;
use super::label::annotated;
use crate::base::Span;

/// Any of the three may be empty.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Parts<'a> {
    pub events: &'a str,
    pub guard: &'a str,
    pub action: &'a str,
}

impl<'a> Parts<'a> {
    /// The parts that a label has for sure. With no guard and no counter, all of it is `events`.
    pub fn new(label: &'a str) -> Self {
        let label = label.trim();
        let whole = Self { events: label, ..Self::default() };
        if !label.contains(['[', '<', '>', '=', '≤', '≥', '≠', '/'])
            || annotated(label, Span::default()).is_some()
        {
            return whole;
        }
        let compared = |(events, guard): (&'a str, &'a str)| {
            Guard::new(guard).is_numeric().then_some(Self { events, guard, action: "" })
        };
        let worded = [" if ", " when "].into_iter().find_map(|word| label.split_once(word));
        let unbracketed =
            || [remark(label), worded, Some(("", label))].into_iter().flatten().find_map(compared);
        let counting = || {
            let (head, action) =
                label.split_once('/').filter(|it| counters(it.1).next().is_some())?;
            Some(Self { action: action.trim(), ..Self::new(head) })
        };
        Self::bracketed(label).or_else(counting).or_else(unbracketed).unwrap_or(whole)
    }

    /// As [`Self::new`], but ` / ` is taken to begin an action even where no guard stands before it.
    pub fn with_action(label: &'a str) -> Self {
        let parts = Self::new(label);
        match parts.events.split_once(" / ").filter(|_| parts.guard.is_empty()) {
            Some((events, action)) => {
                Self { events: events.trim(), guard: "", action: action.trim() }
            }
            None => parts,
        }
    }

    fn bracketed(label: &'a str) -> Option<Self> {
        let (events, rest) = label.split_once('[')?;
        let mut depth = 1;
        let closes = |c| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            depth == 0
        };
        let (guard, rest) = rest.split_once(closes)?;
        let rest = rest.trim();
        let action = if rest.is_empty() { rest } else { rest.strip_prefix('/')? };
        Some(Self { events: events.trim(), guard: guard.trim(), action: action.trim() })
    }
}

impl fmt::Display for Parts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let guard = (!self.guard.is_empty()).then(|| format!(" [{}]", self.guard));
        let action = (!self.action.is_empty()).then(|| format!(" / {}", self.action));
        let label = [Some(self.events), guard.as_deref(), action.as_deref()];
        f.write_str(String::from_iter(label.into_iter().flatten()).trim())
    }
}

/// `a / b`, `a, b`, `a or b` and stacked lines, item by item. With `by_line` unset, a line break is
/// only where a long item was wrapped.
pub fn items(events: &str, by_line: bool) -> Vec<&str> {
    let items = events.split(|c| matches!(c, '/' | ',' | '，' | '、') || by_line && c == '\n');
    let items = items.flat_map(|item| item.split(" or ")).flat_map(|item| item.split(" OR "));
    let items = items.map(|item| item.trim().strip_prefix("or ").unwrap_or(item).trim());
    items.filter(|item| !item.is_empty()).collect()
}

/// `vent (slowly)` as `vent` and `slowly`.
pub fn remark(text: &str) -> Option<(&str, &str)> {
    let (name, remark) = text.trim_end().strip_suffix([')', '）'])?.split_once(['(', '（'])?;
    name.contains(char::is_alphanumeric).then_some((name.trim(), remark.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_and_comparisons_are_guards() {
        for (label, [events, guard, action]) in [
            ("retry [n < 3] / n++", ["retry", "n < 3", "n++"]),
            ("a, b [q[0] > 1]", ["a, b", "q[0] > 1", ""]),
            ("[in stock]", ["", "in stock", ""]),
            ("n > 4", ["", "n > 4", ""]),
            ("retry (n < 3)", ["retry", "n < 3", ""]),
            ("retry if n < 3", ["retry", "n < 3", ""]),
            ("ship / mail", ["ship / mail", "", ""]),
            ("renew / risk = 0", ["renew", "", "risk = 0"]),
            ("n < 3 / log, n++", ["", "n < 3", "log, n++"]),
            ("[retry]?", ["[retry]?", "", ""]),
            ("see [1] for more", ["see [1] for more", "", ""]),
        ] {
            assert_eq!(Parts::new(label), Parts { events, guard, action });
        }
        assert_eq!(Parts::new("retry[n<3]/n++").to_string(), "retry [n<3] / n++");
    }

    #[test]
    fn a_list_has_any_of_the_usual_separators() {
        assert_eq!(items("a / b, c, or d or e\nf", true), ["a", "b", "c", "d", "e", "f"]);
        assert_eq!(items("log\nin, quit", false), ["log\nin", "quit"]);
    }
}
