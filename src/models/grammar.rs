//! Rules and expressions as they were written.

use crate::base::Span;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Grammar {
    /// In source order. A name has several where `=/` adds to it, or where it is defined twice.
    pub definitions: Vec<Definition>,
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

    fn gather(items: Vec<Self>, span: Span, kind: fn(Vec<Self>) -> ExprKind) -> Self {
        match <[Self; 1]>::try_from(items) {
            Ok([only]) => only,
            Err(items) => Self::new(kind(items), span),
        }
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
}
