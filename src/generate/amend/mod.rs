//! Works out the fewest changes that make a stale grammar agree with its authority.
//!
//! A drawing is first written up as rules of its own. [`states`] finds the old rule that each of
//! those stands for, and [`merge`] takes from the new rule only what the old one lacks, asking
//! [`meanings`] which parts say the same. Another grammar is followed rule by rule, in [`copy`].
//!
//! As with a drawing's plan, the result is only a proposal.

mod copy;
mod meanings;
mod merge;
mod states;

pub use self::copy::follow;

use rustc_hash::{FxHashMap, FxHashSet};

use self::meanings::Meanings;
use self::merge::Merger;
use super::translate::{Rulebook, Translator};
use crate::base::wording::quoted;
use crate::base::{Diagnostic, Mark, Span};
use crate::meaning::{Figure, Form, Guards, Keying, Level, Machine, Rules, Symbol};
use crate::models::grammar::{Definition, Expr, ExprKind};
use crate::models::{Directives, Grammar, Reading};

/// The stale block, and the level at which it was compared.
#[derive(Clone, Copy)]
pub struct Stale<'a> {
    pub grammar: &'a Grammar,
    pub rules: &'a Rules,
    pub directives: &'a Directives,
    pub level: &'a Level,
}

impl Stale<'_> {
    /// Whether the comparison looked inside the rule with this name.
    fn opens(&self, name: &str) -> bool {
        let rule = self.rules.find(name);
        rule.is_some_and(|rule| self.rules.recursion.reached[rule] && self.level.opens(rule))
    }

    fn is_state(&self, name: &str) -> bool {
        let is_state = |rule| self.rules.recursion.state[rule] || rule == self.rules.start;
        self.opens(name) && self.rules.find(name).is_some_and(is_state)
    }

    fn start(&self) -> &str {
        &self.rules.rules[self.rules.start].name
    }
}

/// The amended grammars to try, lightest first, each with what it deletes uncompared.
pub fn amend(
    stale: Stale,
    figure: &Figure,
    reading: Reading,
    guards: &Guards,
    translator: &Translator,
) -> Result<Vec<(Grammar, Vec<Mark>)>, Diagnostic> {
    let Translator { limits, span, .. } = *translator;
    let own = Machine::of_rules(stale.rules, stale.level, limits, span)?;
    let mut drawn = translator.machine(figure, reading)?;
    let is_counted = !guards.counters.is_empty();
    if is_counted {
        drawn = drawn.unrolled(guards, limits)?;
    }
    let is_string = |symbol: &&Symbol| matches!(symbol.form, Form::String { .. });
    let has_strings = 2 * own.symbols().filter(is_string).count() > own.symbols().count();
    let names = stale.rules.rules.iter().map(|rule| &*rule.name);
    let kept = Vec::from_iter(names.filter(|name| !stale.is_state(name)));
    let mut opened = stale.rules.rules.iter().map(|rule| &*rule.name);
    let by_state = opened.any(|name| name != stale.start() && stale.is_state(name));
    let style = Rulebook { by_state, as_names: Some(!has_strings) };
    let mut wanted = match is_counted {
        true => translator.write_up_runs(&drawn, stale.start(), &kept, !has_strings)?,
        false => translator.write_up(figure, reading, stale.start(), &kept, style)?,
    };

    let keying = Keying::of([&own, &drawn]);
    let old = requoted(stale, &drawn, &keying);
    let stale = Stale { grammar: &old, ..stale };
    respell(&mut wanted, stale, &keying);
    let paired = states::pair(stale, &mut wanted);
    let meanings = Meanings::new(stale, &wanted, &paired, keying, limits, span)?;
    let has_end = drawn.nfa.ends.contains(&true);
    let mut proposals = Vec::new();
    for edits_shared in [true, false] {
        let merged = Merger::new(stale, &meanings, edits_shared, has_end).run(&wanted, &paired)?;
        let grammar = settled(stale, merged, &wanted);
        let losses = losses(stale, &grammar, &wanted.definitions[0].name, &meanings);
        let proposal = (grammar, losses);
        proposals.extend((!proposals.contains(&proposal)).then_some(proposal));
    }
    Ok(proposals)
}

/// The old grammar, with each string spelled as the drawing quotes it.
fn requoted(stale: Stale, drawn: &Machine, keying: &Keying) -> Grammar {
    let quoted = drawn.symbols().filter(|symbol| matches!(symbol.form, Form::String { .. }));
    let quoted: FxHashMap<_, _> = quoted.map(|symbol| (keying.key(symbol), symbol)).collect();
    let mut grammar = stale.grammar.clone();
    for rule in grammar.definitions.iter_mut().filter(|rule| stale.opens(&rule.name)) {
        rule.body.for_each_leaf_mut(&mut |leaf| {
            let right = Symbol::of(leaf).and_then(|symbol| quoted.get(&keying.key(&symbol)));
            if let (ExprKind::String { text, exact_case }, Some(right)) = (&mut leaf.kind, right) {
                let are_exact = *exact_case && right.form == Form::String { exact_case: true };
                if are_exact || text.to_lowercase() != right.spelling.to_lowercase() {
                    text.clone_from(&right.spelling);
                }
            }
        });
    }
    grammar
}

/// Spells each symbol as the old grammar does, so that a string stays a string.
fn respell(wanted: &mut Grammar, stale: Stale, keying: &Keying) {
    let key = |leaf: &Expr| Symbol::of(leaf).map(|symbol| keying.key(&symbol));
    let mut spellings = FxHashMap::default();
    for rule in stale.grammar.definitions.iter().filter(|rule| stale.opens(&rule.name)) {
        rule.body.for_each_leaf(&mut |leaf| {
            if let Some(key) = key(leaf).filter(|_| !leaf.name().is_some_and(|it| stale.opens(it)))
            {
                spellings.entry(key).or_insert(&leaf.kind);
            }
        });
    }
    let states = FxHashSet::from_iter(wanted.definitions.iter().map(|rule| rule.name.clone()));
    for rule in &mut wanted.definitions {
        rule.body.for_each_leaf_mut(&mut |leaf| {
            let is_state = leaf.name().is_some_and(|name| states.contains(name));
            if let Some(&kind) = key(leaf).filter(|_| !is_state).and_then(|it| spellings.get(&it)) {
                leaf.kind = kind.clone();
            }
        });
    }
}

/// `merged` with the new rules that it uses, and without the states that it no longer does.
fn settled(stale: Stale, mut merged: Grammar, wanted: &Grammar) -> Grammar {
    let start = &wanted.definitions[0].name;
    let is_new = |rule: &&Definition| stale.rules.find(&rule.name).is_none();
    merged.definitions.extend(wanted.definitions.iter().filter(is_new).cloned());
    let is_bystander =
        |rule: &Definition| stale.rules.find(&rule.name).is_some() && !stale.is_state(&rule.name);
    let roots = merged.definitions.iter().filter(|rule| is_bystander(rule));
    let used = reached(&merged, roots.map(|rule| &*rule.name).chain([&**start]), |_| true);
    merged.definitions.retain(|rule| used.contains(&rule.name.to_lowercase()));
    // Of rules that reach each other, the first is the start.
    if !start.eq_ignore_ascii_case(stale.start()) {
        merged.definitions.sort_by_key(|rule| rule.name != *start);
    }
    merged
}

/// The lower-case names that `roots` lead to, through the rules that are `followed`.
fn reached<'a>(
    grammar: &'a Grammar,
    roots: impl IntoIterator<Item = &'a str>,
    followed: impl Fn(&str) -> bool,
) -> FxHashSet<String> {
    let (by_name, mut seen) = (grammar.by_name(), FxHashSet::default());
    let mut pending = Vec::from_iter(roots);
    while let Some(name) = pending.pop() {
        if followed(name) && seen.insert(name.to_lowercase()) {
            for rule in by_name.get(&name.to_lowercase()).into_iter().flatten() {
                rule.body.for_each_leaf(&mut |leaf| pending.extend(leaf.name()));
            }
        }
    }
    seen
}

/// The white space and the hidden symbols that were in use, and no longer are.
fn losses(stale: Stale, new: &Grammar, start: &str, meanings: &Meanings) -> Vec<Mark> {
    let unseen = |grammar: &Grammar, start: &str| {
        let is_opened = |name: &str| stale.opens(name) || stale.rules.find(name).is_none();
        let used = reached(grammar, [start], is_opened);
        let mut found = FxHashMap::<Span, String>::default();
        for rule in grammar.definitions.iter().filter(|it| used.contains(&it.name.to_lowercase())) {
            rule.body.for_each_leaf(&mut |leaf| {
                let symbol = Symbol::of(leaf).filter(|_| meanings.is_silent(leaf));
                found.extend(symbol.map(|symbol| (leaf.span, symbol.shown())));
            });
        }
        found
    };
    let staying = unseen(new, start);
    let lost = unseen(stale.grammar, stale.start()).into_iter();
    let lost = lost.filter(|(span, _)| !staying.contains_key(span));
    let mut lost = Vec::from_iter(
        lost.map(|(span, text)| Mark { span, text: format!("this {}", quoted(&text)) }),
    );
    lost.sort_by_key(|loss| loss.span);
    lost
}

/// The alternatives of `expr`, which may be only itself.
fn alternatives(expr: &Expr) -> &[Expr] {
    match &expr.kind {
        ExprKind::Choice(items) => items,
        _ => std::slice::from_ref(expr),
    }
}

/// The items of `expr` in sequence, which may be only itself.
fn items(expr: &Expr) -> &[Expr] {
    match &expr.kind {
        ExprKind::Sequence(items) => items,
        _ => std::slice::from_ref(expr),
    }
}
