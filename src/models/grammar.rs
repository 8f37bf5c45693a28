//! Rules and expressions as they were written.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Span;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Grammar {
    /// In source order. A name has several where `=/` adds to it, or where it is defined twice.
    pub definitions: Vec<Definition>,
}

/// The rules of RFC 5234, appendix B, which every grammar may use without defining them.
pub const CORE_NAMES: [&str; 16] = [
    "ALPHA", "BIT", "CHAR", "CR", "CRLF", "CTL", "DIGIT", "DQUOTE", "HEXDIG", "HTAB", "LF", "LWSP",
    "OCTET", "SP", "VCHAR", "WSP",
];

impl Grammar {
    /// The definitions of each lower-case name.
    pub fn by_name(&self) -> FxHashMap<String, Vec<&Definition>> {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for definition in &self.definitions {
            by_name.entry(definition.name.to_lowercase()).or_default().push(definition);
        }
        by_name
    }

    /// The first definition of each name, whatever its case.
    pub fn rules(&self) -> Vec<&Definition> {
        let mut seen = FxHashSet::default();
        self.definitions.iter().filter(|rule| seen.insert(rule.name.to_lowercase())).collect()
    }

    /// The first use of each name that neither this grammar nor the core rules define.
    pub fn undefined(&self) -> Vec<(&str, Span)> {
        let defined = self.definitions.iter().map(|rule| rule.name.as_str()).chain(CORE_NAMES);
        let mut seen: FxHashSet<String> = defined.map(str::to_lowercase).collect();
        let mut undefined = Vec::new();
        for rule in &self.definitions {
            rule.body.for_each_leaf(&mut |leaf| match &leaf.kind {
                ExprKind::Name(name) if seen.insert(name.to_lowercase()) => {
                    undefined.push((name.as_str(), leaf.span));
                }
                _ => {}
            });
        }
        undefined
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Definition {
    pub name: String,
    pub name_span: Span,
    /// Written with `=/`.
    pub incremental: bool,
    pub body: Expr,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ExprKind {
    /// A rule's name, defined or not.
    Name(String),
    /// Quoted or numeric. The empty string matches nothing and is no symbol.
    String {
        text: String,
        exact_case: bool,
    },
    /// One code point from the first to the second.
    Range(u32, u32),
    /// `<words for a person>`.
    Prose(String),
    Sequence(Vec<Expr>),
    Choice(Vec<Expr>),
    Repeat(Count, Box<Expr>),
    /// RFC 9110's `#`: items between commas, with optional blanks around each comma.
    List(Count, Box<Expr>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Count {
    pub min: u32,
    /// `None` is no bound.
    pub max: Option<u32>,
}

impl Count {
    pub const OPTIONAL: Self = Self { min: 0, max: Some(1) };
    pub const ANY: Self = Self { min: 0, max: None };
    pub const SOME: Self = Self { min: 1, max: None };
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        Self { kind, span }
    }

    /// A sequence, or its only item.
    pub fn sequence(items: Vec<Self>, span: Span) -> Self {
        Self::gather(items, span, ExprKind::Sequence)
    }

    /// A choice, or its only item.
    pub fn choice(items: Vec<Self>, span: Span) -> Self {
        Self::gather(items, span, ExprKind::Choice)
    }

    pub fn repeat(count: Count, item: Self, span: Span) -> Self {
        Self::new(ExprKind::Repeat(count, Box::new(item)), span)
    }

    /// The string of these code points. One that is no character stands as a range of itself.
    pub fn code_points(codes: &[u32], span: Span) -> Self {
        match codes.iter().map(|&code| char::from_u32(code)).collect() {
            Some(text) => Self::new(ExprKind::String { text, exact_case: true }, span),
            None => {
                let each = codes.iter().map(|&code| Self::new(ExprKind::Range(code, code), span));
                Self::sequence(each.collect(), span)
            }
        }
    }

    fn gather(items: Vec<Self>, span: Span, kind: fn(Vec<Self>) -> ExprKind) -> Self {
        match <[Self; 1]>::try_from(items) {
            Ok([only]) => only,
            Err(items) => Self::new(kind(items), span),
        }
    }

    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Whether this matches the empty text and is written with no symbol.
    pub fn is_empty(&self) -> bool {
        match &self.kind {
            ExprKind::String { text, .. } => text.is_empty(),
            ExprKind::Sequence(items) => items.iter().all(Self::is_empty),
            ExprKind::Choice(items) => !items.is_empty() && items.iter().all(Self::is_empty),
            ExprKind::Repeat(count, item) => count.max == Some(0) || item.is_empty(),
            _ => false,
        }
    }

    /// The same expression, with every part at `span`.
    #[must_use]
    pub fn placed_at(self, span: Span) -> Self {
        let all = |items: Vec<Self>| items.into_iter().map(|item| item.placed_at(span)).collect();
        let kind = match self.kind {
            ExprKind::Sequence(items) => ExprKind::Sequence(all(items)),
            ExprKind::Choice(items) => ExprKind::Choice(all(items)),
            ExprKind::Repeat(count, item) => ExprKind::Repeat(count, item.placed_at(span).into()),
            ExprKind::List(count, item) => ExprKind::List(count, item.placed_at(span).into()),
            leaf => leaf,
        };
        Self::new(kind, span)
    }

    /// Visits each name, string, range and prose value, from left to right.
    pub fn for_each_leaf<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match &self.kind {
            ExprKind::Sequence(items) | ExprKind::Choice(items) => {
                items.iter().for_each(|item| item.for_each_leaf(visit));
            }
            ExprKind::Repeat(_, item) | ExprKind::List(_, item) => item.for_each_leaf(visit),
            _ => visit(self),
        }
    }

    pub fn for_each_leaf_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        match &mut self.kind {
            ExprKind::Sequence(items) | ExprKind::Choice(items) => {
                items.iter_mut().for_each(|item| item.for_each_leaf_mut(visit));
            }
            ExprKind::Repeat(_, item) | ExprKind::List(_, item) => item.for_each_leaf_mut(visit),
            _ => visit(self),
        }
    }
}

/// A string as ABNF writes it: quoted where it can be, and otherwise by its code points.
pub fn quote(text: &str, exact_case: bool) -> String {
    if text.chars().all(|c| matches!(c, ' '..='~') && c != '"') {
        let cased = exact_case && text.contains(|c: char| c.is_ascii_alphabetic());
        format!("{}\"{text}\"", if cased { "%s" } else { "" })
    } else if exact_case || !text.contains(|c: char| c.is_ascii_alphabetic()) {
        numeric(text)
    } else {
        format!("\"{text}\"")
    }
}

/// A string by its code points, as in `%x0D.0A`.
pub fn numeric(text: &str) -> String {
    let codes: Vec<_> = text.chars().map(|c| format!("{:02X}", u32::from(c))).collect();
    format!("%x{}", codes.join("."))
}

/// A range as ABNF writes it, which is also its key.
pub fn range(first: u32, last: u32) -> String {
    format!("%x{first:02X}-{last:02X}")
}
