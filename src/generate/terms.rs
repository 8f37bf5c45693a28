//! How a grammar spells the symbols and states of a drawing.

use rustc_hash::FxHashMap;

use super::fold::on_one_line;
use super::simplify::{leaf, nothing};
use crate::automata::Key;
use crate::base::Span;
use crate::meaning::{Form, Keying, Keys, Machine, Symbol};
use crate::models::grammar::{CORE_NAMES, Expr, ExprKind};
use crate::models::key;

/// A rule name made from a long label is cut after this many characters.
const LONGEST_NAME: usize = 32;

pub struct Terms {
    keying: Keying,
    /// One spelling for each key, since two strings that differ would be two symbols.
    by_key: FxHashMap<Key, (Expr, Span)>,
    /// Keys that no new rule may have.
    taken: Keys,
    counters: FxHashMap<String, usize>,
}

impl Terms {
    /// With `as_names`, a label becomes a name where it can, and otherwise a string. `rules` are
    /// those that the grammar is to keep, which a label with their key stands for.
    pub fn new(machine: &Machine, as_names: bool, rules: &[&str]) -> Self {
        let keying = Keying::of([machine]);
        let rules: FxHashMap<_, _> = rules.iter().map(|&name| (key(name), name)).collect();
        let strings = machine.symbols().filter(|symbol| matches!(symbol.form, Form::String { .. }));
        let quoted: Keys = strings.map(|symbol| symbol.key.clone()).collect();
        let mut by_key = FxHashMap::default();
        let mut taken: Keys =
            CORE_NAMES.into_iter().map(key).chain(rules.keys().cloned()).collect();
        for symbol in machine.symbols() {
            let text = on_one_line(symbol).unwrap_or_else(|| symbol.spelling.to_string());
            let core = CORE_NAMES.into_iter().find(|&name| name == text);
            let named = as_names || quoted.contains(&symbol.key);
            let kept = core.or(rules.get(&symbol.key).copied()).map(str::to_owned);
            let name = kept.or(rule_name(&text).filter(|_| named));
            let fits_prose = text.chars().all(|c| matches!(c, ' '..='~') && c != '>');
            let needs_prose = text.contains('"') || quoted.contains(&symbol.key);
            let kind = match (symbol.form, name) {
                (Form::String { exact_case }, _) => string(&symbol.spelling, exact_case),
                (Form::Range(first, last), _) => ExprKind::Range(first, last),
                (_, Some(name)) => ExprKind::Name(name),
                _ if fits_prose && needs_prose => ExprKind::Prose(text),
                _ => string(&text, false),
            };
            // A label that matches a state rule and a string means the string, so only names clash.
            if as_names || !matches!(kind, ExprKind::String { .. }) {
                taken.insert(symbol.key.clone());
            }
            by_key.entry(keying.key(symbol)).or_insert((leaf(kind), symbol.span));
        }
        Self { keying, by_key, taken, counters: FxHashMap::default() }
    }

    pub fn keying(&self) -> &Keying {
        &self.keying
    }

    pub fn of_key(&self, key: &Key) -> Expr {
        self.by_key.get(key).map_or_else(nothing, |(expr, _)| expr.clone())
    }

    /// Sorts keys in the order in which the drawing shows them.
    pub fn rank(&self, key: &Key) -> Option<Span> {
        self.by_key.get(key).map(|&(_, span)| span)
    }

    /// What a label stands for, in the grammar's spelling.
    pub fn of_label(&self, meaning: &Expr) -> Expr {
        let all = |items: &[Expr]| items.iter().map(|item| self.of_label(item)).collect();
        leaf(match &meaning.kind {
            ExprKind::Sequence(items) => ExprKind::Sequence(all(items)),
            ExprKind::Choice(items) => ExprKind::Choice(all(items)),
            ExprKind::Repeat(count, item) => {
                ExprKind::Repeat(*count, Box::new(self.of_label(item)))
            }
            _ => {
                return Symbol::of(meaning)
                    .map_or_else(nothing, |symbol| self.of_key(&self.keying.key(&symbol)));
            }
        })
    }

    /// A rule name with the very key of `text`, if there is one and it is free.
    pub fn claim(&mut self, text: &str) -> Option<String> {
        rule_name(text).filter(|name| self.taken.insert(key(name)))
    }

    /// Keeps [`Self::invent`] from a key.
    pub fn reserve(&mut self, key: String) {
        self.taken.insert(key);
    }

    /// A free rule name that recalls `text`.
    pub fn invent(&mut self, text: &str) -> String {
        let mut base = words(text);
        base.truncate(LONGEST_NAME);
        let base = match base.trim_end_matches('-') {
            base if base.starts_with(|c: char| c.is_ascii_alphabetic()) => base.to_owned(),
            "" => "state".to_owned(),
            base => format!("state-{base}"),
        };
        let counter = self.counters.entry(base.clone()).or_default();
        loop {
            *counter += 1;
            let name = if *counter == 1 { base.clone() } else { format!("{base}-{counter}") };
            if self.taken.insert(key(&name)) {
                return name;
            }
        }
    }
}

/// RFC 5234 can quote only printable ASCII. Anything else goes by its code points.
fn string(text: &str, exact_case: bool) -> ExprKind {
    let quotable = text.chars().all(|c| matches!(c, ' '..='~') && c != '"');
    ExprKind::String { text: text.to_owned(), exact_case: exact_case || !quotable }
}

fn rule_name(text: &str) -> Option<String> {
    let name = words(text);
    let name = name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    (!name.is_empty() && key(name) == key(text)).then(|| name.to_owned())
}

/// `SynSent` and `SYN SENT` as `syn-sent`.
fn words(text: &str) -> String {
    let mut name = String::new();
    let mut last = ' ';
    for c in text.chars() {
        let begins =
            !last.is_ascii_alphanumeric() || (last.is_ascii_lowercase() && c.is_ascii_uppercase());
        if c.is_ascii_alphanumeric() {
            name.extend((begins && !name.is_empty()).then_some('-'));
            name.push(c.to_ascii_lowercase());
        }
        last = c;
    }
    name
}
