//! Guards as logic: `!(attempts < 3)` says what `attempts >= 3` says.
//!
//! A guard is a Boolean expression over comparisons and opaque atoms such as `in stock`. Each number
//! that a variable is compared with cuts its values into ranges in which nothing changes, so two
//! guards are equal exactly if they agree on one value from each range. That is exponential in the
//! number of variables, and has a bound.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::key;

/// Past these, a text is one atom, and two guards are not compared.
const LONGEST: usize = 1000;
const DEEPEST: usize = 32;
const MOST_CASES: usize = 1 << 14;
/// As many digits as an `f64` always tells apart.
const MOST_DIGITS: usize = 15;

/// Each sign, and whether it holds for less, equal and greater. Longer signs come first.
const SIGNS: [(&str, [bool; 3]); 13] = [
    ("===", [false, true, false]),
    ("!==", [true, false, true]),
    ("<=", [true, true, false]),
    (">=", [false, true, true]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    ("<>", [true, false, true]),
    ("≤", [true, true, false]),
    ("≥", [false, true, true]),
    ("≠", [true, false, true]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
    ("=", [false, true, false]),
];

#[derive(Debug, Clone, PartialEq)]
pub enum Guard {
    Any(Vec<Guard>),
    All(Vec<Guard>),
    Not(Box<Guard>),
    /// `a < b` is the variable `a,b` against 0, and the atom `ok` is the variable `?ok` against 0.
    Compare {
        variable: String,
        holds: [bool; 3],
        number: f64,
    },
}

impl Guard {
    pub fn new(text: &str) -> Self {
        let text = text.trim();
        let bare = ["if ", "when "].iter().find_map(|word| strip_word(text, word));
        if text.len() > LONGEST { atom(text) } else { parse(bare.unwrap_or(text), 0) }
    }

    /// Whether it does nothing but compare variables with numbers, as `0 < n && n < 5` does.
    pub fn is_numeric(&self) -> bool {
        self.variables().iter().all(|variable| !variable.contains([',', '?']))
    }

    pub fn variables(&self) -> BTreeSet<&str> {
        let mut numbers = BTreeMap::new();
        self.collect(&mut numbers);
        numbers.into_keys().collect()
    }

    /// Whether the two hold for the same values, of which those of `counters` are whole numbers.
    /// `None` if there are too many cases to try.
    pub fn equals(&self, other: &Self, counters: &BTreeSet<String>) -> Option<bool> {
        if self == other {
            return Some(true);
        }
        let mut numbers = BTreeMap::new();
        [self, other].iter().for_each(|guard| guard.collect(&mut numbers));
        let samples = numbers.into_iter().map(|(variable, numbers)| match variable {
            _ if variable.starts_with('?') => (variable, vec![0.0, 1.0]),
            _ => (variable, samples(numbers, counters.contains(variable))),
        });
        let samples: Vec<_> = samples.collect();
        let cases = samples.iter().try_fold(1usize, |cases, (_, all)| cases.checked_mul(all.len()));
        Some((0..cases.filter(|&cases| cases <= MOST_CASES)?).all(|mut case| {
            let values = samples.iter().map(|(variable, all)| {
                let value = all[case % all.len()];
                case /= all.len();
                (*variable, value)
            });
            let values = values.collect();
            self.holds(&values) == other.holds(&values)
        }))
    }

    fn holds(&self, values: &BTreeMap<&str, f64>) -> bool {
        match self {
            Self::Any(guards) => guards.iter().any(|guard| guard.holds(values)),
            Self::All(guards) => guards.iter().all(|guard| guard.holds(values)),
            Self::Not(guard) => !guard.holds(values),
            Self::Compare { variable, holds, number } => {
                match values[&**variable].partial_cmp(number) {
                    Some(Ordering::Less) => holds[0],
                    Some(Ordering::Greater) => holds[2],
                    _ => holds[1],
                }
            }
        }
    }

    fn collect<'a>(&'a self, numbers: &mut BTreeMap<&'a str, Vec<f64>>) {
        match self {
            Self::Any(guards) | Self::All(guards) => {
                guards.iter().for_each(|it| it.collect(numbers))
            }
            Self::Not(guard) => guard.collect(numbers),
            Self::Compare { variable, number, .. } => {
                numbers.entry(variable).or_default().push(*number)
            }
        }
    }
}

/// The keys of the variables that an action sets or steps by a whole number: `n++`, `risk += 20`,
/// `n = 0`.
pub fn counters(action: &str) -> impl Iterator<Item = String> {
    action.split([';', ',', '\n']).filter_map(|statement| {
        let statement = statement.trim();
        let stepped = ["++", "--"]
            .iter()
            .find_map(|it| statement.strip_suffix(it).or(statement.strip_prefix(it)));
        let assigned = || {
            let (name, value) = statement.split_once('=')?;
            let name = name.trim_end_matches(['+', '-', ':']).trim();
            let value = value.trim().strip_prefix(name).unwrap_or(value).replace(' ', "");
            value.parse::<i64>().is_ok().then_some(name)
        };
        stepped.or_else(assigned).map(key)
    })
}

/// A value below, at and between each of the `numbers`, and one above.
fn samples(mut numbers: Vec<f64>, whole: bool) -> Vec<f64> {
    numbers.sort_by(f64::total_cmp);
    let mut samples = match whole {
        true => {
            Vec::from_iter(numbers.iter().flat_map(|it| [-1.0, 0.0, 1.0].map(|by| it.floor() + by)))
        }
        false => Vec::from_iter(numbers.iter().flat_map(|&it| [it.next_down(), it, it.next_up()])),
    };
    samples.dedup();
    samples
}

fn parse(text: &str, depth: usize) -> Guard {
    let text = text.trim();
    if depth > DEEPEST {
        return atom(text);
    }
    let inner = |parts: Vec<&str>| parts.iter().map(|part| parse(part, depth + 1)).collect();
    let (any, all) = (split(text, &["||", " or ", "∨"]), split(text, &["&&", " and ", "∧"]));
    if !any.signs.is_empty() {
        return Guard::Any(inner(any.parts));
    }
    if !all.signs.is_empty() {
        return Guard::All(inner(all.parts));
    }
    if let Some(rest) = ["!", "¬", "not "].iter().find_map(|word| strip_word(text, word)) {
        return Guard::Not(parse(rest, depth + 1).into());
    }
    if let Some(rest) =
        text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).filter(|it| is_balanced(it))
    {
        return parse(rest, depth + 1);
    }
    // `0 < n < 5` is two comparisons.
    let Split { parts, signs } = split(text, &SIGNS.map(|(sign, _)| sign));
    let pairs =
        parts.windows(2).zip(signs).map(|(pair, sign)| compare(pair[0], SIGNS[sign].1, pair[1]));
    match pairs.collect::<Option<Vec<_>>>() {
        Some(all) if !all.is_empty() => Guard::All(all),
        _ => atom(text),
    }
}

fn atom(text: &str) -> Guard {
    Guard::Compare { variable: format!("?{}", key(text)), holds: [false, false, true], number: 0.0 }
}

fn compare(left: &str, holds: [bool; 3], right: &str) -> Option<Guard> {
    let (left, right) = (left.trim(), right.trim());
    let is_operand = |text: &str| text.contains(char::is_alphanumeric) && !text.ends_with('-');
    let mirrored = [holds[2], holds[1], holds[0]];
    let (variable, holds, number) = match (number(left), number(right)) {
        _ if !is_operand(left) || !is_operand(right) => return None,
        (_, Some((number, unit))) => (key(&format!("{left} {unit}")), holds, number),
        (Some((number, unit)), None) => (key(&format!("{right} {unit}")), mirrored, number),
        _ if key(left) <= key(right) => (format!("{},{}", key(left), key(right)), holds, 0.0),
        _ => (format!("{},{}", key(right), key(left)), mirrored, 0.0),
    };
    Some(Guard::Compare { variable, holds, number })
}

/// A number and its unit, as in `-2.5` or `30 days`. The unit becomes part of the variable, so that
/// seconds are never held against minutes.
fn number(text: &str) -> Option<(f64, &str)> {
    let sign = usize::from(text.starts_with('-'));
    let length = text[sign..]
        .find(|c: char| !c.is_ascii_digit() && c != '.')
        .map_or(text.len(), |at| at + sign);
    let (digits, unit) = text.split_at(length);
    let is_unit = unit.trim().chars().all(|c| c.is_alphabetic() || c == '%');
    (is_unit && length <= MOST_DIGITS).then_some((digits.parse().ok()?, unit))
}

/// A text cut at the signs that stand outside brackets and quotes.
struct Split<'a> {
    parts: Vec<&'a str>,
    /// The index of each sign that was found.
    signs: Vec<usize>,
}

fn split<'a>(text: &'a str, signs: &[&str]) -> Split<'a> {
    let mut found = Split { parts: Vec::new(), signs: Vec::new() };
    let (mut start, mut depth, mut quoted) = (0, 0, false);
    for (at, c) in text.char_indices() {
        quoted ^= c == '"';
        depth += i32::from(c == '(') - i32::from(c == ')');
        let sign = signs.iter().position(|sign| strip_word(&text[at..], sign).is_some());
        if let Some(sign) = sign.filter(|_| at >= start && depth == 0 && !quoted) {
            found.parts.push(&text[start..at]);
            found.signs.push(sign);
            start = at + signs[sign].len();
        }
    }
    found.parts.push(&text[start..]);
    found
}

fn strip_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(word.len())?;
    head.eq_ignore_ascii_case(word).then_some(rest)
}

/// False for the inside of `(a) < (b)`.
fn is_balanced(text: &str) -> bool {
    let step = |depth: usize, c| match c {
        ')' => depth.checked_sub(1),
        _ => Some(depth + usize::from(c == '(')),
    };
    text.chars().try_fold(0, step) == Some(0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn equal(a: &str, b: &str, action: &str) -> bool {
        Guard::new(a).equals(&Guard::new(b), &counters(action).collect()).unwrap()
    }

    #[test]
    fn spelling_does_not_count() {
        for (a, b) in [
            ("attempts < 3", "3 > attempts"),
            ("attempts >= 3", "!(attempts < 3)"),
            ("if n ≤ 2.5", "n < 2.5 or n == 2.5"),
            ("0 < n < 5", "n < 5 AND n > 0"),
            ("not (paid && in_stock)", "!paid || !in stock"),
            ("used < quota", "quota > used"),
            ("len(queue) > 0", "0 < len(queue)"),
        ] {
            assert!(equal(a, b, ""), "{a}");
        }
    }

    #[test]
    fn numbers_signs_and_units_do() {
        for (a, b) in [
            ("attempts < 3", "attempts < 30"),
            ("n > 1", "n > -1"),
            ("n <= 3", "n < 3"),
            ("age > 30 s", "age > 30 min"),
            ("a and b", "a or b"),
            ("used < quota", "quota < used"),
            ("n == 9007199254740993", "n == 9007199254740992"),
        ] {
            assert!(!equal(a, b, "n++"), "{a}");
        }
    }

    #[test]
    fn only_a_counter_has_nothing_between_4_and_5() {
        assert!(!equal("n > 4", "n >= 5", "log(n)"));
        for action in ["n++", "log; n += 2", "n = 0", "n := n - 1"] {
            assert!(equal("n > 4", "n >= 5", action), "{action}");
        }
    }

    #[test]
    fn only_comparisons_with_numbers_are_numeric() {
        assert!(Guard::new("retry count < 3 && load > 50%").is_numeric());
        for text in ["ok", "a < b", "error && n < 3", "go -> 3", "<b>1</b>", ""] {
            assert!(!Guard::new(text).is_numeric(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn equality_is_agreement_on_every_value(
            sides in [prop::collection::vec((2..7usize, 0..4u8), 1..3), prop::collection::vec((2..7usize, 0..4u8), 1..3)],
        ) {
            let text = |terms: &Vec<(usize, u8)>| {
                Vec::from_iter(terms.iter().map(|&(sign, it)| format!("n {} {it}", SIGNS[sign].0))).join(" || ")
            };
            let holds = |terms: &Vec<(usize, u8)>, n: i16| {
                terms.iter().any(|&(sign, it)| SIGNS[sign].1[((n - i16::from(it)).signum() + 1) as usize])
            };
            let expected = (-2..7).all(|n| holds(&sides[0], n) == holds(&sides[1], n));
            prop_assert_eq!(equal(&text(&sides[0]), &text(&sides[1]), "n++"), expected);
        }
    }
}
