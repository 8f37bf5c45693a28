//! Prose values that only point at a rule: `<digit>`, `<host, see [URI], Section 3.2.2>` or
//! `<Defined in RFC 5322>`.

use super::grammar::CORE_NAMES;

/// What follows the name of a cited rule, or opens a citation with none.
const CITING: [&str; 10] =
    ["see", "defined", "as", "from", "in", "per", "of", "imported", "specified", "described"];
/// With one of these, the prose changes the rule that it cites.
const CHANGING: [&str; 12] = [
    "except",
    "excluding",
    "but",
    "not",
    "no",
    "without",
    "with",
    "only",
    "other",
    "or",
    "plus",
    "than",
];
const NEARBY: [&str; 4] = ["section", "appendix", "above", "below"];
/// The RFCs that define the core rules.
const CORE_RFCS: [&str; 3] = ["5234", "4234", "2234"];

#[derive(Debug, PartialEq, Eq)]
pub struct Citation<'a> {
    pub name: &'a str,
    /// Where it is said to be. Empty for a bare name.
    source: &'a str,
}

impl<'a> Citation<'a> {
    /// `rule` is the name of the rule that `text` is all of, if it is.
    pub fn new(text: &'a str, rule: Option<&'a str>) -> Option<Self> {
        let text = text.trim();
        let (name, rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
        let cites = |text: &str| {
            text.trim_start_matches([',', ' ', '\n', '(']).starts_with('[')
                || words(text).next().is_some_and(|it| has(&CITING, it) || it.starts_with("RFC"))
        };
        let whole = rule.map(|name| Self { name, source: text });
        match rest {
            "" if !name.is_empty() && !cites(text) => Some(Self { name, source: rest }),
            _ if words(rest).any(|word| has(&CHANGING, word)) => None,
            _ if whole.as_ref().is_some_and(|it| has(&CORE_NAMES, it.name) && it.may_be_core()) => {
                whole
            }
            _ if cites(text) => whole,
            _ => Some(Self { name, source: rest }).filter(|it| cites(rest) && it.has_place()),
        }
    }

    /// Whether it points out of its document.
    pub fn is_abroad(&self) -> bool {
        let is_local = |word: &str| {
            word.len() == 1
                || word.starts_with(|c: char| c.is_ascii_digit())
                || has(&CITING, word)
                || has(&NEARBY, word)
        };
        self.source.contains('[') || !words(self.source).all(is_local)
    }

    fn has_place(&self) -> bool {
        ["[", "RFC", "see ", "ection "].iter().any(|sign| self.source.contains(sign))
    }

    pub fn may_be_core(&self) -> bool {
        self.source.is_empty()
            || CORE_RFCS.iter().any(|it| self.source.contains(it))
            || self.source.contains("ABNF]")
    }

    /// Whether it names the file with this stem, as `RFC 3986` and `[URI]` do `rfc3986` and `uri`.
    pub fn is_of(&self, file: &str) -> bool {
        let source = self.source.to_lowercase().replace("rfc ", "rfc");
        words(&source).any(|word| word.eq_ignore_ascii_case(file))
    }
}

fn has(list: &[&str], word: &str) -> bool {
    list.iter().any(|it| it.eq_ignore_ascii_case(word))
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_name(c)).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_prose_that_adds_nothing_cites_a_rule() {
        for (rule, text, cited) in [
            ("a", "digit", Some("digit")),
            ("a", "host, see [URI], Section 3.2.2", Some("host")),
            ("a", "token as defined in RFC 2616", Some("token")),
            ("a", "Defined in RFC 5322", Some("a")),
            ("a", "[RFC3986], Section 3", Some("a")),
            ("ALPHA", "letter, see RFC 5234", Some("ALPHA")),
            ("a", "token, see RFC 2616, but without blanks", None),
            ("a", "number of octets", None),
            ("a", "any text, see RFC 822", None),
            ("CHAR", "any US-ASCII character", None),
        ] {
            assert_eq!(Citation::new(text, Some(rule)).map(|it| it.name), cited, "{text}");
        }
        assert_eq!(Citation::new("see RFC 5322", None), None);
    }
}
