//! A grammar as the text that it matches: its expressions in one list, with names resolved.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::automata::reachable;
use crate::base::{Diagnostic, Span};
use crate::meaning::{RuleId, Rules};
use crate::models::grammar::{Count, Expr, ExprKind};

pub type TermId = usize;

#[derive(Debug)]
pub enum Term {
    /// One code point from the first to the second.
    Range(u32, u32),
    /// An ASCII letter in either case.
    Letter(u8),
    Rule(RuleId),
    /// An undefined name or a prose value, as written.
    Unknown(String),
    Sequence(Vec<TermId>),
    Choice(Vec<TermId>),
    Repeat(Count, TermId),
}

impl Term {
    /// An unknown in one spelling, by which it is known in another grammar.
    pub fn unknown(&self) -> Option<String> {
        match self {
            Self::Unknown(prose) if prose.starts_with('<') => {
                Some(prose.split_whitespace().collect::<Vec<_>>().join(" "))
            }
            Self::Unknown(name) => Some(name.to_lowercase()),
            _ => None,
        }
    }
}

/// The shortest text of a term that needs nothing unknown.
#[derive(Debug, Clone, Copy)]
pub struct Shortest {
    pub length: u64,
    /// The part that gives a choice this text. Following these never goes round in a circle.
    pub by: TermId,
}

#[derive(Debug)]
pub struct Language {
    pub rules: Rules,
    pub(super) terms: Vec<Term>,
    pub(super) spans: Vec<Span>,
    /// The term of each rule. The terms of a rule come just before its body.
    pub(super) bodies: Vec<TermId>,
    pub(super) shortest: Vec<Option<Shortest>>,
}

impl Language {
    /// `rules` must have been made without the directives that rewrite symbols.
    pub fn new(rules: Rules) -> Self {
        let mut lowering = Lowering { rules: &rules, terms: Vec::new(), spans: Vec::new() };
        let bodies = rules.rules.iter().map(|rule| lowering.expr(&rule.body)).collect();
        let Lowering { terms, spans, .. } = lowering;
        let mut language = Self { rules, terms, spans, bodies, shortest: Vec::new() };
        language.shortest = language.shortest_texts();
        language
    }

    pub fn name(&self, rule: RuleId) -> &str {
        &self.rules.rules[rule].name
    }

    /// Where a rule is defined. A core rule is defined nowhere.
    pub fn place(&self, rule: RuleId) -> Option<Span> {
        Some(&self.rules.rules[rule]).filter(|rule| !rule.core).map(|rule| rule.span)
    }

    /// Points `found` at a rule's definition, if it has one.
    pub fn at_rule(&self, rule: RuleId, found: Diagnostic) -> Diagnostic {
        self.place(rule).into_iter().fold(found, |found, span| found.at(span, ""))
    }

    /// Takes each rule that is nothing but prose in both grammars to be one rule, however it is
    /// worded. That is how a document cites a rule of another. Gives their names.
    pub fn share_citations(&self, other: &mut Self) -> Vec<String> {
        let mut names = Vec::new();
        for (rule, &body) in self.rules.rules.iter().zip(&self.bodies) {
            let Some(namesake) = other.rules.find(&rule.name) else { continue };
            if let (Term::Unknown(ours), Term::Unknown(theirs)) =
                (&self.terms[body], &mut other.terms[other.bodies[namesake]])
                && ours != theirs
                && [ours, &*theirs].iter().all(|words| words.starts_with('<'))
            {
                theirs.clone_from(ours);
                names.push(rule.name.clone());
            }
        }
        names
    }

    pub(super) fn terms_of(&self, rule: RuleId) -> std::ops::RangeInclusive<TermId> {
        rule.checked_sub(1).map_or(0, |before| self.bodies[before] + 1)..=self.bodies[rule]
    }

    /// The rules that a rule names, from left to right.
    pub(super) fn uses(&self, rule: RuleId) -> impl Iterator<Item = RuleId> {
        self.terms_of(rule).filter_map(|term| match self.terms[term] {
            Term::Rule(used) => Some(used),
            _ => None,
        })
    }

    /// `roots` and the rules that they reach, each after those it uses unless they are recursive.
    pub(super) fn reach(&self, roots: impl IntoIterator<Item = RuleId>) -> Vec<RuleId> {
        let is_reached = reachable(self.bodies.len(), roots, |rule| self.uses(rule));
        let mut reached: Vec<_> = (0..is_reached.len()).filter(|&rule| is_reached[rule]).collect();
        reached.sort_by_key(|&rule| (self.rules.recursion.component[rule], rule));
        reached
    }

    /// What a term is made of. A use of a rule is made of the rule's body.
    pub(super) fn parts(&self, term: TermId) -> &[TermId] {
        match &self.terms[term] {
            Term::Sequence(parts) | Term::Choice(parts) => parts,
            Term::Repeat(_, part) => std::slice::from_ref(part),
            Term::Rule(rule) => std::slice::from_ref(&self.bodies[*rule]),
            Term::Range(..) | Term::Letter(_) | Term::Unknown(_) => &[],
        }
    }

    pub(super) fn matches_empty(&self, rule: RuleId) -> bool {
        self.shortest[self.bodies[rule]].is_some_and(|shortest| shortest.length == 0)
    }

    /// Dijkstra's algorithm as Knuth (1977) carried it over to grammars.
    fn shortest_texts(&self) -> Vec<Option<Shortest>> {
        let mut wholes = vec![Vec::new(); self.terms.len()];
        let mut ready = BinaryHeap::new();
        for (id, term) in self.terms.iter().enumerate() {
            self.parts(id).iter().for_each(|&part| wholes[part].push(id));
            match term {
                Term::Range(..) | Term::Letter(_) => ready.push(Reverse((1, id, id))),
                Term::Sequence(parts) if parts.is_empty() => ready.push(Reverse((0, id, id))),
                Term::Repeat(Count { min: 0, .. }, _) => ready.push(Reverse((0, id, id))),
                _ => {}
            }
        }
        let mut shortest = vec![None; self.terms.len()];
        let mut sums = vec![(0, 0u64); self.terms.len()];
        while let Some(Reverse((length, id, by))) = ready.pop() {
            if shortest[id].is_some() {
                continue;
            }
            shortest[id] = Some(Shortest { length, by });
            for &whole in &wholes[id] {
                let length = match &self.terms[whole] {
                    Term::Sequence(parts) => {
                        let (known, sum) = &mut sums[whole];
                        (*known, *sum) = (*known + 1, sum.saturating_add(length));
                        (*known == parts.len()).then_some(*sum)
                    }
                    Term::Repeat(count, _) => Some(length.saturating_mul(count.min.into())),
                    _ => Some(length),
                };
                ready.extend(length.map(|length| Reverse((length, whole, id))));
            }
        }
        shortest
    }
}

struct Lowering<'a> {
    rules: &'a Rules,
    terms: Vec<Term>,
    spans: Vec<Span>,
}

impl Lowering<'_> {
    /// The readers bound how deep an expression is.
    fn expr(&mut self, expr: &Expr) -> TermId {
        let term = match &expr.kind {
            ExprKind::Name(name) => {
                self.rules.find(name).map_or_else(|| Term::Unknown(name.clone()), Term::Rule)
            }
            ExprKind::Prose(words) => Term::Unknown(format!("<{words}>")),
            ExprKind::String { text, exact_case } => {
                let term = |c: char| match u8::try_from(c) {
                    Ok(letter) if c.is_ascii_alphabetic() && !exact_case => Term::Letter(letter),
                    _ => Term::Range(c.into(), c.into()),
                };
                Term::Sequence(text.chars().map(|c| self.add(term(c), expr.span)).collect())
            }
            ExprKind::Range(first, last) if first > last => Term::Choice(Vec::new()),
            ExprKind::Range(first, last) => Term::Range(*first, *last),
            ExprKind::Sequence(items) => Term::Sequence(self.each(items)),
            ExprKind::Choice(items) => Term::Choice(self.each(items)),
            ExprKind::Repeat(count, item) => match count.max {
                Some(max) if max < count.min => Term::Choice(Vec::new()),
                Some(0) => Term::Sequence(Vec::new()),
                _ => Term::Repeat(*count, self.expr(item)),
            },
            // `Rules` has written every list out.
            ExprKind::List(..) => Term::Unknown(format!("#{:?}", expr.span)),
        };
        self.add(term, expr.span)
    }

    fn each(&mut self, items: &[Expr]) -> Vec<TermId> {
        items.iter().map(|item| self.expr(item)).collect()
    }

    fn add(&mut self, term: Term, span: Span) -> TermId {
        self.terms.push(term);
        self.spans.push(span);
        self.terms.len() - 1
    }
}

/// Numbers the strongly connected components of a graph, so that no edge leads to a higher one.
pub fn components(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut graph = DiGraph::<(), (), usize>::default();
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges);
    let mut component = vec![0; nodes];
    for (number, members) in kosaraju_scc(&graph).iter().enumerate() {
        members.iter().for_each(|member| component[member.index()] = number);
    }
    component
}
