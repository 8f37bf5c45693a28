//! Guards as logic: `!(attempts < 3)` says what `attempts >= 3` says.
//!
//! A guard is a Boolean expression over comparisons and opaque atoms such as `in stock`. Each number
//! that a variable is compared with cuts its values into ranges in which nothing changes, so two
//! guards are equal exactly if they agree on one value from each range. That is exponential in the
//! number of variables, and has a bound.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::key;
use super::variable::{Value, Variable};
use crate::base::wording::quoted;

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
    Compare(Comparison),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Comparison {
    /// `a < b` is the variable `a,b` against 0, and the atom `ok` is the variable `?ok` against 0.
    pub variable: String,
    holds: [bool; 3],
    pub number: f64,
    /// One, or the two of `a < b`.
    pub operands: Vec<Variable>,
}

/// A value for each [`Comparison::variable`].
pub type Case<'a> = BTreeMap<&'a str, f64>;

impl Guard {
    pub fn new(text: &str) -> Self {
        let text = text.trim();
        let bare = ["if ", "when "].iter().find_map(|word| strip_word(text, word));
        if text.len() > LONGEST { atom(text) } else { parse(bare.unwrap_or(text), 0) }
    }

    /// The guard of each arrow, given the texts that must all hold on it. Arrows with one `choice`
    /// leave one state on one event, and `else` holds where no other guard of theirs does.
    pub fn of_arrows<K: Ord, T: AsRef<str>>(
        texts: &[impl AsRef<[T]>],
        choice: impl Fn(usize) -> K,
    ) -> Vec<Option<Self>> {
        let texts = texts.iter().map(AsRef::as_ref).enumerate();
        let all = |texts: &[T]| Self::All(texts.iter().map(|it| Self::new(it.as_ref())).collect());
        let is_else = |texts: &[T]| matches!(texts, [only] if ["else", "otherwise"].contains(&&*key(only.as_ref())));
        let mut others: BTreeMap<K, Vec<Self>> = BTreeMap::new();
        if texts.clone().any(|(_, texts)| is_else(texts)) {
            for (at, texts) in texts.clone().filter(|(_, it)| !it.is_empty() && !is_else(it)) {
                others.entry(choice(at)).or_default().push(all(texts));
            }
        }
        let guard = |(at, texts): (usize, &[T])| match texts {
            [] => None,
            _ if is_else(texts) => {
                Some(Self::Not(Self::Any(others.get(&choice(at))?.clone()).into()))
            }
            _ => Some(all(texts)),
        };
        texts.map(guard).collect()
    }

    /// Whether it does nothing but compare variables with numbers, as `0 < n && n < 5` does.
    pub fn is_numeric(&self) -> bool {
        self.variables().iter().all(|variable| !variable.contains([',', '?']))
    }

    pub fn variables(&self) -> BTreeSet<&str> {
        self.comparisons().into_iter().map(|comparison| &*comparison.variable).collect()
    }

    pub fn comparisons(&self) -> Vec<&Comparison> {
        match self {
            Self::Any(guards) | Self::All(guards) => {
                guards.iter().flat_map(Self::comparisons).collect()
            }
            Self::Not(guard) => guard.comparisons(),
            Self::Compare(comparison) => vec![comparison],
        }
    }

    /// Whether the two hold for the same values, of which those of `counters` are whole numbers.
    /// `None` if there are too many cases to try.
    pub fn equals(&self, other: &Self, counters: &BTreeSet<String>) -> Option<bool> {
        if self == other {
            return Some(true);
        }
        let mut cases = cases(&[self, other], |variable| counters.contains(variable))?;
        Some(cases.all(|case| self.holds(&case) == other.holds(&case)))
    }

    pub fn holds(&self, case: &Case) -> bool {
        self.decide(&|comparison| comparison.order_in(case)) == Some(true)
    }

    /// Whether it holds, given how the sides of each comparison stand. `None` if that hangs on one
    /// which is unknown.
    pub fn decide(&self, order: &impl Fn(&Comparison) -> Option<Ordering>) -> Option<bool> {
        let (guards, deciding) = match self {
            Self::Any(guards) => (guards, true),
            Self::All(guards) => (guards, false),
            Self::Not(guard) => return guard.decide(order).map(|holds| !holds),
            Self::Compare(it) => return Some(it.holds[(order(it)? as i8 + 1) as usize]),
        };
        let mut otherwise = Some(!deciding);
        for guard in guards {
            match guard.decide(order) {
                Some(holds) if holds == deciding => return Some(deciding),
                Some(_) => {}
                None => otherwise = None,
            }
        }
        otherwise
    }
}

impl Comparison {
    pub fn is_atom(&self) -> bool {
        self.variable.starts_with('?')
    }

    /// Whether it is about numbers, as `tier == gold` need not be.
    pub fn is_ordered(&self) -> bool {
        !self.is_atom() && (self.operands.len() == 1 || self.holds[0] != self.holds[2])
    }

    /// The operands that are no constants.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.operands.iter().filter(|operand| operand.constant().is_none())
    }

    pub fn order_in(&self, case: &Case) -> Option<Ordering> {
        case.get(&*self.variable)?.partial_cmp(&self.number)
    }

    /// How its sides stand, given the value of the variable with each key.
    pub fn order(&self, value: impl Fn(&str) -> Option<Value>) -> Option<Ordering> {
        let value = |operand: &Variable| operand.constant().or_else(|| value(&operand.key));
        let left = value(&self.operands[0])?;
        let right = self.operands.get(1).map_or(Some(Value::Number(self.number)), value)?;
        match (left.number(), right.number()) {
            (Some(left), Some(right)) => left.partial_cmp(&right),
            _ if self.is_atom() || self.is_ordered() => None,
            _ => Some(key(&left.to_string()).cmp(&key(&right.to_string()))),
        }
    }

    /// What `case` says of its variable, in words: `` `n` is 3 ``.
    pub fn said(&self, case: &Case) -> String {
        let (value, name) = (case[&*self.variable], |at: usize| quoted(&self.operands[at].name));
        let relation = match self.operands.len() {
            _ if self.is_atom() => return format!("{} is {}", name(0), value > 0.0),
            1 => return format!("{} is {value}", name(0)),
            _ if value == 0.0 => "equals",
            _ if !self.is_ordered() => "is not",
            _ if value < 0.0 => "is below",
            _ => "is above",
        };
        format!("{} {relation} {}", name(0), name(1))
    }
}

/// One value from each range of each variable of `guards`, in every combination. `None` if those
/// are too many.
pub fn cases<'a, Whole: Fn(&str) -> bool>(
    guards: &[&'a Guard],
    is_whole: Whole,
) -> Option<impl Iterator<Item = Case<'a>> + use<'a, Whole>> {
    let mut numbers: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    for comparison in guards.iter().flat_map(|guard| guard.comparisons()) {
        numbers.entry(&comparison.variable).or_default().push(comparison.number);
    }
    let samples = numbers.into_iter().map(|(variable, numbers)| match variable {
        _ if variable.starts_with('?') => (variable, vec![0.0, 1.0]),
        _ => (variable, samples(numbers, is_whole(variable))),
    });
    let samples: Vec<_> = samples.collect();
    let cases = samples.iter().try_fold(1usize, |cases, (_, all)| cases.checked_mul(all.len()));
    Some((0..cases.filter(|&cases| cases <= MOST_CASES)?).map(move |mut case| {
        let values = samples.iter().map(|(variable, all)| {
            let value = all[case % all.len()];
            case /= all.len();
            (*variable, value)
        });
        values.collect()
    }))
}

/// A value below, at and above each of the `numbers`, with as few digits as will do.
pub fn samples(mut numbers: Vec<f64>, whole: bool) -> Vec<f64> {
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    let beside = |at: usize, way: f64| {
        let (number, next) =
            (numbers[at], at.checked_add_signed(way as isize).and_then(|it| numbers.get(it)));
        let scales = (0..=MOST_DIGITS as i32).map(|digits| 10f64.powi(digits));
        let near = scales.filter(|scale| (number * scale).round() / scale == number);
        let mut near = near.map(|scale| ((number * scale).round() + way) / scale);
        let fits = |it: &f64| *it != number && next.is_none_or(|next| (next - it) * way > 0.0);
        near.find(fits).unwrap_or(if way < 0.0 { number.next_down() } else { number.next_up() })
    };
    let around = |at: usize| match whole {
        true => [-1.0, 0.0, 1.0].map(|by| numbers[at].floor() + by),
        false => [beside(at, -1.0), numbers[at], beside(at, 1.0)],
    };
    let mut samples = Vec::from_iter((0..numbers.len()).flat_map(around).map(|it| it + 0.0));
    samples.sort_by(f64::total_cmp);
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
    let (variable, operands) = (format!("?{}", key(text)), vec![Variable::new(text)]);
    Guard::Compare(Comparison { variable, holds: [false, false, true], number: 0.0, operands })
}

fn compare(left: &str, holds: [bool; 3], right: &str) -> Option<Guard> {
    let (left, right) = (left.trim(), right.trim());
    let is_operand = |text: &str| text.contains(char::is_alphanumeric) && !text.ends_with('-');
    let mirrored = [holds[2], holds[1], holds[0]];
    let (operands, holds, number) = match (number(left), number(right)) {
        _ if !is_operand(left) || !is_operand(right) => return None,
        (_, Some(number)) => against(left, holds, number),
        (Some(number), None) => against(right, mirrored, number),
        _ if key(left) <= key(right) => ([left, right].map(Variable::new).into(), holds, 0.0),
        _ => ([right, left].map(Variable::new).into(), mirrored, 0.0),
    };
    let variable = Vec::from_iter(operands.iter().map(|it| &*it.key)).join(",");
    Some(Guard::Compare(Comparison { variable, holds, number, operands }))
}

/// `risk + 20 <= 100` is `risk <= 80`.
fn against(
    text: &str,
    holds: [bool; 3],
    (number, unit): (f64, &str),
) -> (Vec<Variable>, [bool; 3], f64) {
    let shifted = [("+", 1.0), (" - ", -1.0)].into_iter().find_map(|(sign, way)| {
        let (name, by) =
            text.rsplit_once(sign).filter(|_| unit.is_empty() && number.fract() == 0.0)?;
        Some((name, number - way * f64::from(by.trim().parse::<u32>().ok()?)))
    });
    let (name, number) = shifted.unwrap_or((text, number));
    (vec![Variable::new(&format!("{name} {}", unit.trim()))], holds, number)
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
    use crate::models::action::counters;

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
            ("risk + 20 <= 100", "risk - 1 <= 79"),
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

    #[test]
    fn a_value_that_is_unknown_leaves_open_only_what_hangs_on_it() {
        let value = |key: &str| match key {
            "n" => Some(Value::new("3")),
            "paid" => Some(Value::new("TRUE")),
            "tier" => Some(Value::new("Gold")),
            _ => None,
        };
        for (text, holds) in [
            ("n < 3 && m > 0", Some(false)),
            ("n <= 3 || m > 0", Some(true)),
            ("n <= 3 && m > 0", None),
            ("paid && paid == true && tier == 'gold'", Some(true)),
            ("tier != \"gold\"", Some(false)),
            ("tier == gold", None),
            ("tier > 2", None),
            ("tier", None),
        ] {
            assert_eq!(Guard::new(text).decide(&|it| it.order(value)), holds, "{text}");
        }
    }

    #[test]
    fn samples_are_short_and_fall_into_every_range() {
        assert_eq!(samples(vec![5.0, 4.0], false), [3.0, 4.0, 4.1, 4.9, 5.0, 6.0]);
        assert_eq!(samples(vec![0.7], false), [0.6, 0.7, 0.8]);
        assert_eq!(samples(vec![5.0, 4.0], true), [3.0, 4.0, 5.0, 6.0]);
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
