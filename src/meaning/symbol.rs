//! Symbols, and the keys that keep two different ones apart.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::automata::Key;
use crate::base::Span;
use crate::models::grammar::{Expr, ExprKind, quote, range};
use crate::models::key;

/// Keys of names and labels.
pub type Keys = FxHashSet<String>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Symbol {
    /// What is left of its spelling without case and spacing. [`Keying::key`] gives the whole key.
    pub key: String,
    /// As its author wrote it, without quotes.
    pub spelling: String,
    pub form: Form,
    /// Where it first stands.
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// A rule name or a label.
    Name,
    /// A name that shares its key with another rule, as `a-b` does with `ab`.
    Namesake,
    Prose,
    String {
        exact_case: bool,
    },
    Range(u32, u32),
    /// The name of a state, counted only in the check on names.
    State,
}

impl Symbol {
    pub fn new(spelling: &str, form: Form, span: Span) -> Self {
        let key = match form {
            Form::Range(..) => spelling.to_owned(),
            _ => key(spelling),
        };
        Self { key, spelling: spelling.to_owned(), form, span }
    }

    /// The symbol that a name, string, range or prose value is. The empty string is none.
    pub fn of(leaf: &Expr) -> Option<Self> {
        let new = |spelling: &str, form| Some(Self::new(spelling, form, leaf.span));
        match leaf.kind {
            ExprKind::Name(ref name) => new(name, Form::Name),
            ExprKind::Prose(ref text) => {
                new(if text.is_empty() { "<>" } else { text }, Form::Prose)
            }
            ExprKind::String { ref text, exact_case } if !text.is_empty() => {
                new(text, Form::String { exact_case })
            }
            ExprKind::Range(first, last) => new(&range(first, last), Form::Range(first, last)),
            _ => None,
        }
    }

    /// What tells a string from others with its key.
    fn string_form(&self) -> Option<String> {
        match self.form {
            Form::String { exact_case: true } => Some(quote(&self.spelling, true)),
            Form::String { .. } => Some(quote(&self.spelling.to_ascii_lowercase(), false)),
            _ => None,
        }
    }

    /// How a message shows the symbol.
    pub fn shown(&self) -> String {
        match self.form {
            Form::String { exact_case } => quote(&self.spelling, exact_case),
            Form::State => format!("[{}]", self.spelling.replace('\n', " ")),
            _ => self.spelling.replace('\n', " "),
        }
    }
}

/// Gives each symbol its key, among the machines being compared.
///
/// `"GET"` and `get` usually share the key `get`. But if one machine has both `%s"GET"` and
/// `%s"get"`, or rules named `a-b` and `ab`, those are keyed by their spelling and stay apart.
#[derive(Debug, Default)]
pub struct Keying {
    strings: Keys,
    names: Keys,
}

impl Keying {
    /// Takes the symbols of each machine.
    pub(super) fn of_symbols<'a>(
        machines: impl Iterator<Item = impl Iterator<Item = &'a Symbol>>,
    ) -> Self {
        let mut keying = Self::default();
        let mut namesakes = FxHashMap::default();
        for symbols in machines {
            let mut forms = FxHashMap::default();
            for symbol in symbols.filter(|symbol| symbol.form != Form::State) {
                let form = symbol.string_form();
                if *forms.entry(&symbol.key).or_insert_with(|| form.clone()) != form {
                    keying.strings.insert(symbol.key.clone());
                }
                if symbol.form == Form::Namesake {
                    let spelling = symbol.spelling.to_lowercase();
                    if *namesakes.entry(&symbol.key).or_insert_with(|| spelling.clone()) != spelling
                    {
                        keying.names.insert(symbol.key.clone());
                    }
                }
            }
        }
        keying
    }

    pub fn key(&self, symbol: &Symbol) -> Key {
        let text = match symbol.form {
            Form::State => return Key::state(&symbol.key),
            Form::String { .. } if self.strings.contains(&symbol.key) => symbol.string_form(),
            Form::Namesake if self.names.contains(&symbol.key) => {
                Some(symbol.spelling.to_lowercase())
            }
            _ => None,
        };
        Key::event(text.as_ref().unwrap_or(&symbol.key))
    }
}
