//! What the comparison is given.

use std::sync::Arc;

use crate::base::{Diagnostic, Limits, Span};
use crate::comparison::facet::Facet;
use crate::comparison::member::Member;
use crate::comparison::twins::Overlap;
use crate::meaning::{Figure, Keying, Level, Machine, Rules, Symbol, View};
use crate::models::Reading;

/// An encoding, read in one way.
pub struct Side<'a> {
    pub member: &'a Member<'a>,
    /// `None` for a grammar, as is the view.
    pub reading: Option<Reading>,
    pub view: Option<View>,
    pub machine: Arc<Machine>,
}

impl<'a> Side<'a> {
    /// A member that no other has a say in. A drawing needs its `reading`.
    pub fn alone(
        member: &'a Member<'a>,
        reading: Option<Reading>,
        limits: &Limits,
    ) -> Result<Self, Diagnostic> {
        let view = member.figure().zip(reading).map(|(it, reading)| View::alone(it, reading));
        let level = member.subject.rules().map(|rules| Level::alone(rules, &Default::default()));
        let machine = member.machine(view.as_ref(), None, &level.unwrap_or_default(), limits)?;
        Ok(Self { member, reading, view, machine })
    }

    pub fn drawn(&self) -> Option<(&Figure<'a>, &View)> {
        self.member.figure().zip(self.view.as_ref())
    }

    /// The symbols that `other` lacks, each key once.
    pub fn own_symbols(&self, other: &Self) -> Vec<&Symbol> {
        let mut known = other.machine.keys();
        self.machine.symbols().filter(|symbol| known.insert(symbol.key.clone())).collect()
    }

    /// The names of a grammar's own `rules` that count as one symbol each.
    pub fn kept<'r>(&self, rules: &'r Rules) -> impl Iterator<Item = &'r str> {
        let kept = self.machine.kept.iter().map(|&(rule, _)| &rules.rules[rule]);
        kept.filter(|rule| !rule.core).map(|rule| &*rule.name)
    }

    /// Whether its guards, or its actions, do nothing but count, and so are all in its runs.
    pub fn counts(&self, facet: Facet) -> bool {
        let guards = self.machine.rolled.as_ref().map(|_| self.member.guards());
        guards.is_some_and(|it| {
            if facet == Facet::Guards { it.fields.is_empty() } else { !it.does_more }
        })
    }

    /// The place that stands for the whole encoding.
    pub fn span(&self) -> Span {
        self.member.encoding.span()
    }
}

/// What the sides were read with.
pub struct Setting<'a> {
    /// The grammar whose rules their labels may name, and how far those were opened.
    pub rules: Option<&'a Rules>,
    pub level: Level,
    pub keying: Arc<Keying>,
    pub limits: &'a Limits,
}

impl<'a> Setting<'a> {
    /// For sides that were each read alone.
    pub fn of(sides: [&Side; 2], limits: &'a Limits) -> Self {
        let keying = Arc::new(Keying::of(sides.map(|side| &*side.machine)));
        Self { rules: None, level: Level::default(), keying, limits }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// Two statements of one machine. Each may have its own words, and leave out its ends.
    Copies(Overlap),
    /// One statement before and after an edit or a conversion. Every name and label counts.
    Versions,
}

/// The index of an encoding that cannot be compared, and why.
#[derive(Debug)]
pub struct Refusal(pub usize, pub Diagnostic);
