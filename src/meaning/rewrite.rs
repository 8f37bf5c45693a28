//! Applies `alias` and `hide`, and remembers which of them matched nothing.

use rustc_hash::FxHashMap;

use super::Symbol;
use crate::base::{Code, Diagnostic, wording};
use crate::documents::{Directives, Word};
use crate::models::grammar::{Expr, ExprKind};
use crate::models::{key, label};

pub struct Rewriter<'a> {
    aliases: FxHashMap<String, (&'a Word, &'a str, bool)>,
    hidden: FxHashMap<String, (&'a Word, bool)>,
}

impl<'a> Rewriter<'a> {
    pub fn new(directives: &'a Directives) -> Result<Self, Diagnostic> {
        let mut aliases = FxHashMap::default();
        for (word, expr) in &directives.alias {
            if let Some((first, ..)) = aliases.insert(key(&word.text), (word, expr.as_str(), false))
            {
                return Err(Diagnostic::error(Code::Directive, "this label has two aliases")
                    .at(word.span, "")
                    .at(first.span, "the other"));
            }
        }
        let hidden = directives.hide.iter().map(|word| (key(&word.text), (word, false))).collect();
        Ok(Self { aliases, hidden })
    }

    pub fn is_idle(&self) -> bool {
        self.aliases.is_empty() && self.hidden.is_empty()
    }

    /// What `text` stands for, if it has an alias.
    pub fn alias(&mut self, text: &str) -> Option<&'a str> {
        let (_, expr, used) = self.aliases.get_mut(&key(text))?;
        *used = true;
        Some(expr)
    }

    pub fn hides(&mut self, text: &str) -> bool {
        self.hidden.get_mut(&key(text)).map(|(_, used)| *used = true).is_some()
    }

    /// Rewrites the leaves of `expr`. What an alias brings in may be hidden, but has no alias.
    pub fn leaves(&mut self, expr: &mut Expr, with_aliases: bool) {
        match &mut expr.kind {
            _ if self.is_idle() => {}
            ExprKind::Sequence(items) | ExprKind::Choice(items) => {
                items.iter_mut().for_each(|item| self.leaves(item, with_aliases));
            }
            ExprKind::Repeat(_, item) | ExprKind::List(_, item) => self.leaves(item, with_aliases),
            _ => {
                let Some(Symbol { spelling, span, .. }) = Symbol::of(expr) else { return };
                if let Some(alias) = with_aliases.then(|| self.alias(&spelling)).flatten() {
                    *expr = label::meaning(alias, span);
                    self.leaves(expr, false);
                } else if self.hides(&spelling) {
                    *expr = Expr::sequence(Vec::new(), span);
                }
            }
        }
    }

    /// Refuses the first directive that matched nothing. `known` is what it could have matched.
    pub fn finish<'k>(self, known: impl IntoIterator<Item = &'k str>) -> Result<(), Diagnostic> {
        let aliases = self.aliases.values().map(|&(word, _, used)| (word, used));
        let unused = aliases.chain(self.hidden.into_values()).filter(|(_, used)| !used);
        match unused.map(|(word, _)| word).min_by_key(|word| (word.span, &word.text)) {
            Some(word) => Err(no_match(word, "name or label", known)),
            None => Ok(()),
        }
    }
}

/// The error for a directive whose `word` is no `noun` of its block.
pub fn no_match<'k>(
    word: &Word,
    noun: &str,
    known: impl IntoIterator<Item = &'k str>,
) -> Diagnostic {
    let message = format!("no {noun} in this block matches {}", wording::quoted(&word.text));
    let error = Diagnostic::error(Code::Directive, message).at(word.span, "");
    match wording::nearest(&word.text, known) {
        Some(near) => error.help(format!("did you mean {}?", wording::quoted(near))),
        None => error,
    }
}
