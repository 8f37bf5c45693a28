//! Turns parsed rules into a grammar, working out exceptions where that can be done exactly.

use rustc_hash::FxHashMap;

use super::parse::{self, Rule, Shape, Term};
use super::tokens;
use crate::base::{Diagnostic, Excerpt, Limit, Limits, Span, wording};
use crate::models::characters::Characters;
use crate::models::grammar::{Definition, Expr, ExprKind, Grammar};
use crate::notations::Context;
use crate::notations::errors::unsupported;

pub fn read(excerpt: &Excerpt, context: &mut Context) -> Result<Grammar, Diagnostic> {
    let Context { limits, warnings, .. } = context;
    let mut tokens = tokens::cut(excerpt, limits)?;
    warnings.append(&mut tokens.warnings);
    lower(&parse::rules(excerpt, &tokens.tokens, limits, warnings)?, limits)
}

/// Whether a text that nobody tagged is EBNF. The reader alone would take `key: value` for a rule.
pub fn is_grammar(excerpt: &Excerpt, context: &mut Context) -> bool {
    let text = excerpt.text();
    let has_signs =
        text.contains("::=") || text.contains('=') && text.trim_end().ends_with([';', ')']);
    has_signs && read(excerpt, context).is_ok()
}

/// One definition for each rule, in order.
pub fn lower(rules: &[Rule], limits: &Limits) -> Result<Grammar, Diagnostic> {
    let mut bodies = FxHashMap::default();
    for rule in rules {
        // A name that is defined twice is no one set of characters.
        bodies.entry(&*rule.name).and_modify(|body| *body = None).or_insert(Some(&rule.body));
    }
    let (sets, spellings) = Default::default();
    let mut lowering = Lowering { limits, bodies, sets, spellings, ranges: 0 };
    let (mut definitions, mut firsts) = (Vec::new(), FxHashMap::default());
    for &Rule { ref name, name_span, ref body, .. } in rules {
        lowering.spell(name, name_span)?;
        let body = lowering.expr(body)?;
        // BNF gives a rule that may be empty a second production, with nothing in it.
        let incremental = firsts.get(name).is_some_and(|&is_empty| is_empty || body.is_empty());
        firsts.entry(name).or_insert(body.is_empty());
        definitions.push(Definition { name: name.clone(), name_span, incremental, body });
    }
    Ok(Grammar { definitions })
}

struct Lowering<'a> {
    limits: &'a Limits,
    bodies: FxHashMap<&'a str, Option<&'a Term>>,
    /// The characters that each name stands for, if it is one character of a set.
    sets: FxHashMap<&'a str, Option<Characters>>,
    /// The first spelling of each name, by its lower case.
    spellings: FxHashMap<String, (&'a str, Span)>,
    /// How many ranges have been handled, which can grow faster than the text.
    ranges: usize,
}

impl<'a> Lowering<'a> {
    fn expr(&mut self, term: &'a Term) -> Result<Expr, Diagnostic> {
        let mut each = |items: &'a [Term]| {
            items.iter().map(|item| self.expr(item)).collect::<Result<Vec<_>, _>>()
        };
        let kind = match &term.shape {
            Shape::Literal(kind) => kind.clone(),
            Shape::Sequence(items) => ExprKind::Sequence(each(items)?),
            Shape::Choice(items) => ExprKind::Choice(each(items)?),
            Shape::Repeat(count, item) => ExprKind::Repeat(*count, Box::new(self.expr(item)?)),
            Shape::Name(name) => {
                self.spell(name, term.span)?;
                ExprKind::Name(name.clone())
            }
            Shape::Except(..) => return self.exception(term),
        };
        Ok(Expr::new(kind, term.span))
    }

    fn exception(&mut self, term: &'a Term) -> Result<Expr, Diagnostic> {
        let refusal = |message| unsupported(message, term.span);
        let set = self.set(term, 0)?.ok_or_else(|| {
            refusal("ABNF cannot express this exception")
                .note("an exception is read only where both sides are sets of single characters")
                .help("list what is left, or make it a special sequence: `? … ?`")
        })?;
        let range = |&(first, last): &(u32, u32)| parse::characters(first, last, term.span);
        match set.ranges() {
            [] => Err(refusal("this exception leaves nothing to match")),
            ranges => Ok(Expr::choice(ranges.iter().map(range).collect(), term.span)),
        }
    }

    fn set(&mut self, term: &'a Term, depth: usize) -> Result<Option<Characters>, Diagnostic> {
        self.limits.check(Limit::Nesting, depth, term.span)?;
        let set = match &term.shape {
            Shape::Literal(ExprKind::Range(first, last)) => {
                Some(Characters::new(vec![(*first, *last)]))
            }
            Shape::Choice(items) => self.union(items, depth)?,
            Shape::Except(whole, parts) => {
                let both = self.set(whole, depth + 1)?.zip(self.union(parts, depth)?);
                both.map(|(whole, parts)| whole.without(&parts))
            }
            Shape::Name(name) => {
                if !self.sets.contains_key(&**name) {
                    // A rule that leads back to itself finds this, and is no set.
                    self.sets.insert(name, None);
                    if let Some(body) = self.bodies.get(&**name).copied().flatten() {
                        let set = self.set(body, depth + 1)?;
                        self.sets.insert(name, set);
                    }
                }
                self.sets.get(&**name).cloned().flatten()
            }
            _ => term.character().map(|code| Characters::new(vec![(code, code)])),
        };
        self.ranges += set.as_ref().map_or(0, |set| set.ranges().len());
        self.limits.check(Limit::States, self.ranges, term.span)?;
        Ok(set)
    }

    fn union(&mut self, items: &'a [Term], depth: usize) -> Result<Option<Characters>, Diagnostic> {
        let mut ranges = Vec::new();
        for item in items {
            let Some(set) = self.set(item, depth + 1)? else { return Ok(None) };
            ranges.extend(set.ranges());
        }
        Ok(Some(Characters::new(ranges)))
    }

    /// Refuses a second name that the model, like ABNF, would take for an earlier one.
    fn spell(&mut self, name: &'a str, span: Span) -> Result<(), Diagnostic> {
        let &mut (first, first_span) =
            self.spellings.entry(name.to_lowercase()).or_insert((name, span));
        if first == name {
            return Ok(());
        }
        let message = format!("{} differ only in case", wording::list([name, first], "and"));
        Err(unsupported(message, span)
            .at(first_span, "the other name")
            .note("EBNF tells such names apart, but ABNF and triglot do not")
            .help("spell them alike if they are one rule, and rename one if they are two"))
    }
}
