//! Makes events and states part of the text that two grammars match.
//!
//! Text alone cannot show that `"pass" good` became `"pass" bad`, if both rules match the same, nor
//! that an undefined name such as `timeout` is newly allowed. So each such name gets a number past
//! the last character, which an event matches and a state rule begins with.

use crate::automata::Key;
use crate::base::{Diagnostic, Limits};
use crate::documents::{Directives, Word};
use crate::matcher::Language;
use crate::meaning::Rules;
use crate::models::grammar::{Definition, Expr, ExprKind, Grammar};

/// Above any number that a grammar is likely to use as a character.
const FIRST: u32 = 0x7000_0000;

/// The name that each number stands for, from [`FIRST`] up.
#[derive(Default)]
pub struct Marks(Vec<Key>);

impl Marks {
    /// The rules that are state rules in both grammars and, with `events`, the names that neither
    /// defines.
    pub fn new(sides: [&Rules; 2], events: bool) -> Self {
        let mut marks = Vec::new();
        for rule in sides.iter().flat_map(|rules| &rules.rules) {
            let is_state =
                |rules: &Rules| rules.find(&rule.name).is_some_and(|it| rules.recursion.state[it]);
            marks.extend(
                sides.into_iter().all(is_state).then(|| Key::state(rule.name.to_lowercase())),
            );
            rule.body.for_each_leaf(&mut |leaf| {
                let is_event =
                    |name: &&str| events && sides.iter().all(|it| it.find(name).is_none());
                marks.extend(
                    leaf.name().filter(is_event).map(|name| Key::event(name.to_lowercase())),
                );
            });
        }
        marks.sort();
        marks.dedup();
        Self(marks)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, language: &Language, limits: &Limits) -> Result<Language, Diagnostic> {
        let Rules { rules, start, .. } = &language.rules;
        let definitions = rules.iter().filter(|rule| !rule.core).map(|rule| {
            let mut body = rule.body.clone();
            self.replace_events(&mut body);
            if let Some(mark) = self.number(&Key::state(rule.name.to_lowercase())) {
                body = Expr::sequence(vec![Expr::new(mark, rule.span), body], rule.body.span);
            }
            Definition { name: rule.name.clone(), name_span: rule.span, incremental: false, body }
        });
        let grammar = Grammar { definitions: definitions.collect() };
        let start = vec![Word { text: rules[*start].name.clone(), span: rules[*start].span }];
        let directives = Directives { start, ..Directives::default() };
        Language::within(Rules::new(&grammar, &Default::default(), &directives, limits)?, limits)
    }

    /// The steps of a text: each of its characters, events and states.
    pub fn keys(&self, text: &[u32]) -> Vec<Key> {
        let character = |code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
        let key = |&code: &u32| self.named(code).cloned().unwrap_or(Key::event(character(code)));
        text.iter().map(key).collect()
    }

    /// `pass → [good]`, if the text holds an event or a state.
    pub fn run(&self, text: &[u32]) -> Option<String> {
        text.iter().find_map(|&code| self.named(code))?;
        let steps =
            text.chunk_by(|&a, &b| self.named(a).or(self.named(b)).is_none()).map(
                |step| match self.named(step[0]) {
                    Some(key) if key.is_state() => format!("[{}]", key.text()),
                    _ => self.keys(step).iter().flat_map(|key| key.text().escape_debug()).collect(),
                },
            );
        Some(Vec::from_iter(steps).join(" → "))
    }

    fn named(&self, code: u32) -> Option<&Key> {
        self.0.get(code.checked_sub(FIRST)? as usize)
    }

    fn number(&self, key: &Key) -> Option<ExprKind> {
        let code = FIRST + self.0.binary_search(key).ok()? as u32;
        Some(ExprKind::Range(code, code))
    }

    fn replace_events(&self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Name(name) => {
                if let Some(mark) = self.number(&Key::event(name.to_lowercase())) {
                    expr.kind = mark;
                }
            }
            ExprKind::Sequence(items) | ExprKind::Choice(items) => {
                items.iter_mut().for_each(|item| self.replace_events(item));
            }
            ExprKind::Repeat(_, item) | ExprKind::List(_, item) => self.replace_events(item),
            _ => {}
        }
    }
}
