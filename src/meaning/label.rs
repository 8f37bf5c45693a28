//! A box's name or an arrow's label, with its key and what it stands for.

use std::cell::OnceCell;

use super::Symbol;
use crate::base::{Span, Text};
use crate::models::grammar::Expr;
use crate::models::{key, label};

#[derive(Debug, Clone)]
pub struct Label {
    pub text: Text,
    pub key: Text,
    pub span: Span,
    /// Worked out when it is first needed, which for the name of a state is seldom.
    meaning: OnceCell<Box<Expr>>,
}

impl Label {
    pub fn new(text: &str, span: Span) -> Self {
        Self { text: text.into(), key: key(text).into(), span, meaning: OnceCell::new() }
    }

    /// The label, standing for something other than what its text says.
    #[must_use]
    pub fn standing_for(self, meaning: Expr) -> Self {
        Self { meaning: Box::new(meaning).into(), ..self }
    }

    pub fn meaning(&self) -> &Expr {
        self.meaning.get_or_init(|| Box::new(label::meaning(&self.text, self.span)))
    }

    pub fn is_hidden(&self) -> bool {
        !self.is_plain() && self.meaning().is_empty()
    }

    /// The keys of the symbols that it stands for.
    pub fn keys(&self) -> Vec<String> {
        let mut keys = Vec::new();
        self.for_each_key(|key| keys.push(key.to_owned()));
        keys
    }

    pub fn for_each_key(&self, mut visit: impl FnMut(&str)) {
        if self.is_plain() {
            return visit(&self.key);
        }
        self.meaning()
            .for_each_leaf(&mut |leaf| Symbol::of(leaf).iter().for_each(|s| visit(&s.key)));
    }

    /// Whether it is sure to be one symbol, without its meaning being worked out.
    fn is_plain(&self) -> bool {
        let is_word = || self.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        self.meaning.get().is_none() && !self.text.is_empty() && is_word()
    }
}
