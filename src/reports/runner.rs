//! Keeps users' text from giving orders to a GitHub Actions runner, which reads all that a step prints.
//!
//! The runner obeys `##[name]` anywhere in a line, and `::name::` at the start of one, after any
//! blanks. It has no escape for either, so the text itself has to change.

use std::borrow::Cow;

/// How a format spells the two openings so that the runner passes over them.
pub struct Escapes {
    brackets: &'static str,
    colons: &'static str,
}

/// The backslash can be seen. A character of no width could be ignored, as .NET compares strings.
pub const TEXT: Escapes = Escapes { brackets: r"##\[", colons: r"\::" };
/// These two read back as the text that they replace.
pub const HTML: Escapes = Escapes { brackets: "##&#91;", colons: "&#58;:" };
pub const JSON: Escapes = Escapes { brackets: r"##\u005b", colons: r"\u003a:" };

pub fn defused<'a>(text: &'a str, escapes: &Escapes) -> Cow<'a, str> {
    if !text.contains("##[") && !text.contains("::") {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    for line in text.replace("##[", escapes.brackets).split_inclusive(['\n', '\r']) {
        let (blanks, words) = line.split_at(line.len() - line.trim_start().len());
        // A command has a name, so the `::=` of EBNF is none.
        match words.strip_prefix("::").filter(|rest| rest.starts_with(char::is_alphabetic)) {
            Some(rest) => out.extend([blanks, escapes.colons, rest]),
            None => out += line,
        }
    }
    out.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_runner_would_obey_is_changed() {
        for (text, safe) in [
            ("a ###[error]b ##[group]", r"a ###\[error]b ##\[group]"),
            ("a\r\u{a0} ::error::b\n::debug::", "a\r\u{a0} \\::error::b\n\\::debug::"),
            ("a\n  ::= b\n:::note\nc::d ## [e]", "a\n  ::= b\n:::note\nc::d ## [e]"),
        ] {
            assert_eq!(defused(text, &TEXT), safe);
        }
    }
}
