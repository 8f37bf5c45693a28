//! The one tree that every language becomes: atoms, and lists that each have a role.

use std::ops::Range;

use crate::base::Text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "code"), allow(dead_code))]
pub enum Role {
    /// `a.b.C` has the text `C` and the owner `a.b`.
    Name,
    String,
    True,
    False,
    Null,
    Number,
    /// A pattern that matches anything. Its text is the name that it binds.
    Any,
    /// A list, set or tuple. A map or a record is a list of pairs. The text of a tuple is `,`.
    List,
    Pair,
    Spread,
    /// It has a text and an owner as a name does. Its parts are the arguments, a block last.
    Call,
    /// A value, and then the calls, fields and indexes that are applied to it in turn.
    Chain,
    Index,
    /// Its text is `==`, `in`, `is`, `when`, `|`, `&&`, `!`, or one that means nothing here.
    Operator,
    /// A name, and its value if it is given one.
    Define,
    /// A place and a value. Its text is the sign.
    Assign,
    /// The list of parameters, and the body.
    Function,
    Class,
    Enum,
    Variant,
    /// The subject, and the arms.
    Match,
    /// A pattern and a body.
    Arm,
    /// An arm that runs on into the next.
    Case,
    /// A condition, and one branch or two.
    If,
    /// Its body is the last part.
    Loop,
    Block,
    Return,
    /// An exception, or an error that is returned.
    Throw,
    Break,
    Other,
    /// These three are seen only while the tree is built.
    Token,
    Arguments,
    Parameters,
}

#[derive(Debug, Clone)]
pub struct Item {
    pub role: Role,
    pub text: Text,
    pub owner: Text,
    pub parts: Vec<Item>,
    pub at: Range<usize>,
    /// How many levels lie below it. Readers recurse, so a tree that is too deep is refused.
    pub depth: usize,
}

impl Item {
    pub fn new(role: Role, parts: Vec<Self>, at: Range<usize>) -> Self {
        let depth = parts.iter().map(|part| part.depth + 1).max().unwrap_or(0);
        Self { role, text: Text::new(), owner: Text::new(), parts, at, depth }
    }

    pub fn atom(role: Role, text: &str, at: Range<usize>) -> Self {
        Self::new(role, Vec::new(), at).called(text)
    }

    pub fn called(self, text: &str) -> Self {
        Self { text: text.into(), ..self }
    }

    pub fn push(&mut self, part: Self) {
        (self.depth, self.at.end) = (self.depth.max(part.depth + 1), self.at.end.max(part.at.end));
        self.parts.push(part);
    }

    pub fn is(&self, role: Role) -> bool {
        self.role == role
    }

    pub fn is_tuple(&self) -> bool {
        self.is(Role::List) && self.text == ","
    }

    pub fn pair(&self) -> Option<(&Self, &Self)> {
        match &self.parts[..] {
            [key, value] if self.is(Role::Pair) => Some((key, value)),
            _ => None,
        }
    }

    /// Whether it begins as constants and types do. A script without capitals counts.
    pub fn is_capitalised(&self) -> bool {
        self.text.trim_start_matches('_').starts_with(|c: char| !c.is_lowercase())
    }

    /// The last name of the owner, unless that only means "this type".
    pub fn family(&self) -> &str {
        let last = self.owner.rsplit('.').next().unwrap_or_default();
        if is_self(last) { "" } else { last }
    }

    /// The name that it is called on, if it is a call.
    pub fn receiver(&self) -> Option<Self> {
        let (owner, text) = self.owner.rsplit_once('.').unwrap_or(("", &self.owner));
        let name = Self { owner: owner.into(), ..Self::atom(Role::Name, text, self.at.clone()) };
        (!text.is_empty()).then_some(name)
    }

    /// The whole of a name, such as `order.status`. A call with no arguments counts as a name.
    pub fn path(&self) -> Option<String> {
        let dot = if self.owner.is_empty() { "" } else { "." };
        (matches!(self.role, Role::Name | Role::Call) && self.parts.is_empty())
            .then(|| format!("{}{dot}{}", self.owner, self.text))
    }

    /// The steps of a chain. Anything else is a chain of one.
    pub fn steps(&self) -> &[Self] {
        if self.is(Role::Chain) { &self.parts } else { std::slice::from_ref(self) }
    }

    /// Whether it, or anything in it, is `wanted`.
    pub fn holds(&self, wanted: &mut impl FnMut(&Self) -> bool) -> bool {
        wanted(self) || self.parts.iter().any(|part| part.holds(wanted))
    }

    /// The entry or the element that a call such as `put` or `add` gives its collection.
    pub fn added(&self) -> Option<Self> {
        let verbs = ["put", "add", "insert", "set", "push", "append", "tryadd", "store"];
        if !self.is(Role::Call) || !verbs.contains(&&*plain(&self.text)) {
            return None;
        }
        match &self.parts[..] {
            [element] => Some(element.clone()),
            [key, _] if !key.is(Role::Number) && self.text != "push" => {
                Some(Self::new(Role::Pair, self.parts.clone(), self.at.clone()))
            }
            _ => None,
        }
    }
}

pub fn is_self(name: &str) -> bool {
    matches!(name, "self" | "Self" | "this" | "cls" | "static")
}

/// A name in lower case, with only its letters and digits.
pub fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a list of words with blanks between them has `word`.
pub fn among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|own| own == word)
}
