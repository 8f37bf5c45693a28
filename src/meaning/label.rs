//! A box's name or an arrow's label, with its key and what it stands for.

use std::cell::OnceCell;

use super::symbol::Symbol;
use crate::base::{Span, Text};
use crate::models::grammar::{Expr, ExprKind};
use crate::models::{key_text, label};

#[derive(Debug, Clone)]
pub struct Label {
    pub text: Text,
    pub key: Text,
    /// Plain words such as `Wait for ack` are one symbol, so their expression is made only when it
    /// is asked for. For the name of a state, that is seldom.
    meaning: OnceCell<Box<Expr>>,
}

impl Label {
    pub fn new(text: &str) -> Self {
        let is_plain = text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b' '));
        if is_plain {
            Self { text: text.into(), key: key_text(text), meaning: OnceCell::new() }
        } else {
            Self::standing_for(text, label::meaning(text, Span::default()))
        }
    }

    /// A label whose `meaning` need not be what its text says.
    pub fn standing_for(text: &str, meaning: Expr) -> Self {
        Self { text: text.into(), key: key_text(text), meaning: Box::new(meaning).into() }
    }

    /// A label may stand in many places, so the spans in this point nowhere.
    pub fn meaning(&self) -> &Expr {
        self.meaning.get_or_init(|| Box::new(label::meaning(&self.text, Span::default())))
    }

    pub fn is_hidden(&self) -> bool {
        self.meaning.get().is_some_and(|meaning| meaning.is_empty())
    }

    /// One label for each event of a list such as `a | b`. Any other label gives only itself.
    pub fn events(&self) -> Vec<Self> {
        let event = |leaf: &Expr| {
            let symbol = Symbol::of(leaf)?;
            Some(Self {
                key: symbol.key.as_str().into(),
                ..Self::standing_for(&symbol.shown(), leaf.clone())
            })
        };
        let events = self.meaning.get().and_then(|meaning| match &meaning.kind {
            ExprKind::Choice(items) => items.iter().map(event).collect(),
            _ => event(meaning).filter(|only| only.key != self.key).map(|only| vec![only]),
        });
        events.unwrap_or_else(|| vec![self.clone()])
    }

    /// The keys of the symbols that it stands for.
    pub fn keys(&self) -> Vec<String> {
        let mut keys = Vec::new();
        self.for_each_key(|key| keys.push(key.to_owned()));
        keys
    }

    pub fn for_each_key(&self, mut visit: impl FnMut(&str)) {
        let Some(meaning) = self.meaning.get() else { return visit(&self.key) };
        meaning.for_each_leaf(&mut |leaf| Symbol::of(leaf).iter().for_each(|s| visit(&s.key)));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn plain_words_stand_for_what_the_parser_says(text in "[aaBB1__  +|\"\n-]{0,5}") {
            let quick = Label::new(&text);
            let parsed = Label::standing_for(&text, label::meaning(&text, Span::default()));
            prop_assert_eq!((quick.is_hidden(), quick.keys()), (parsed.is_hidden(), parsed.keys()));
        }
    }
}
