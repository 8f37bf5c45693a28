//! A grammar's rules, complete: its own, those it uses from its document or from other files, and
//! the core rules.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::link::Linker;
use super::recursion::{self, Recursion};
use super::rewrite::{Rewriter, no_match};
use super::rule::{Rule, RuleId};
use super::rule_index::Neighbours;
use super::symbol::{Form, Keys, Symbol};
use crate::automata::Exhausted;
use crate::base::{Code, Diagnostic, Excerpt, Limit, Limits};
use crate::documents::{Directives, Word};
use crate::models::directive::Scope;
use crate::models::grammar::{Count, Expr, ExprKind, Grammar};
use crate::models::key;
use crate::notations::{Context, abnf};

/// A leaf of a list that is written out takes as much room as this many states.
const STATES_PER_LEAF: usize = 16;

static CORE: LazyLock<Result<Grammar, Diagnostic>> = LazyLock::new(|| {
    let text = Excerpt::detached(include_str!("../../grammars/core.abnf"));
    abnf::read(&text, &mut Context::new(&Limits::default(), &mut Vec::new()))
});

#[derive(Debug, Clone)]
pub struct Rules {
    /// The block's own rules come first.
    pub rules: Vec<Rule>,
    pub start: RuleId,
    pub recursion: Recursion,
    /// Rules that `open` or `keep` names, and whether each is opened.
    pub fixed: Vec<(RuleId, bool)>,
    /// The other blocks from which a rule was taken, nearest first.
    pub borrowed_from: Vec<usize>,
    /// Rules that nothing uses and that the start rule does not reach.
    pub other_starts: Vec<RuleId>,
    by_name: FxHashMap<String, RuleId>,
    /// The lower-case spellings of each key, among the names that the start rule reaches.
    spellings: FxHashMap<String, Vec<String>>,
    /// The keys of the strings that it reaches.
    strings: Keys,
}

impl Rules {
    pub fn new(
        grammar: &Grammar,
        others: &Neighbours,
        directives: &Directives,
        limits: &Limits,
    ) -> Result<Self, Diagnostic> {
        refuse_drawing_directives(directives)?;
        let mut rewriter = Rewriter::new(directives)?;
        let (own, core) = (grammar.by_name(), CORE.as_ref().map_err(Clone::clone)?.by_name());
        let mut names: Vec<_> = grammar.rules().iter().map(|rule| rule.name.clone()).collect();
        let own_rules = names.len();
        names.extend(directives.start.iter().map(|word| word.text.clone()));
        let mut names = std::collections::VecDeque::from(names);
        let (mut rules, mut by_name) = (Vec::new(), FxHashMap::default());
        let mut linker = Linker::new(&own, others, &core);
        let (mut sought, mut written) = (Keys::default(), 0);
        while let Some(name) = names.pop_front().map(|name| name.to_lowercase()) {
            if !sought.insert(name.clone()) {
                continue;
            }
            let definitions = linker.definitions(&name);
            let from_core = core.get(&name).filter(|_| definitions.iter().all(|d| d.incremental));
            let Some(first) = definitions.first().or(from_core.map(|core| core[0])) else {
                continue;
            };
            let (spelling, span, whole) = (first.name.clone(), first.name_span, first.body.span);
            let is_core = definitions.is_empty();
            let mut bodies: Vec<_> = definitions.into_iter().map(|d| d.body).collect();
            bodies.iter_mut().for_each(|body| rewriter.leaves(body, true));
            let base = from_core.map(|core| core[0].body.clone().placed_at(span));
            let mut body = Expr::choice(base.into_iter().chain(bodies).collect(), whole);
            check_copies(&body, 1, limits)?;
            write_out_lists(&mut body, &mut written, limits)?;
            body.for_each_leaf(&mut |leaf| names.extend(leaf.name().map(str::to_owned)));
            by_name.insert(name, rules.len());
            rules.push(Rule { name: spelling, span, body, core: is_core });
        }
        let known = || rules.iter().map(|rule: &Rule| rule.name.as_str());
        rewriter.finish(known())?;
        let find = |word: &Word| {
            let rule = by_name.get(&word.text.to_lowercase()).copied();
            let keyed = || rules.iter().position(|rule| key(&rule.name) == key(&word.text));
            rule.or_else(keyed).ok_or_else(|| no_match(word, "rule", known()))
        };
        let mut fixed = Vec::new();
        for opened in &directives.open {
            fixed.push((find(opened)?, true));
        }
        for kept in &directives.keep {
            let rule = find(kept)?;
            if let Some((opened, _)) =
                directives.open.iter().zip(&fixed).find(|(_, it)| it.0 == rule)
            {
                return Err(Diagnostic::error(Code::Directive, "one rule is both kept and opened")
                    .at(kept.span, "")
                    .at(opened.span, ""));
            }
            fixed.push((rule, false));
        }
        let ends: Vec<_> = directives.end.iter().map(find).collect::<Result<_, _>>()?;
        let named_start = directives.start.first().map(find).transpose()?;
        for end in ends {
            let Rule { body, span, .. } = &mut rules[end];
            *body = Expr::choice(vec![body.clone(), Expr::sequence(Vec::new(), *span)], body.span);
        }

        let uses = recursion::uses(&rules, &by_name);
        let (start, other_starts) = match named_start {
            Some(start) => (start, Vec::new()),
            None => recursion::start_rule(&rules, &uses, own_rules, limits.get(Limit::States))
                .map_err(|Exhausted| too_many_starts(&rules[0], limits))?,
        };
        let recursion = Recursion::new(&rules, uses, start);
        let (spellings, strings) = reached_words(&rules, start, &recursion.reached);
        let mut borrowed_from = linker.borrowed_from;
        borrowed_from.sort_unstable_by_key(|&block| others.distance(block));
        borrowed_from.dedup();
        Ok(Self {
            rules,
            start,
            recursion,
            fixed,
            borrowed_from,
            other_starts,
            by_name,
            spellings,
            strings,
        })
    }

    pub fn find(&self, name: &str) -> Option<RuleId> {
        self.by_name.get(&name.to_lowercase()).copied()
    }

    /// The rule in reach that has the key of `text`. Where several do, `text` must spell it.
    pub fn spelled(&self, text: &str) -> Option<RuleId> {
        match &self.spellings.get(&key(text))?[..] {
            [only] => self.find(only),
            _ => self.find(text.trim()),
        }
    }

    /// The rule that an unquoted label stands for. A string wins only over a state rule.
    pub fn named_by(&self, label: &str) -> Option<RuleId> {
        let is_state = |rule| self.recursion.state[rule] || rule == self.start;
        self.spelled(label).filter(|&rule| !(is_state(rule) && self.strings.contains(&key(label))))
    }

    /// The form of a name with this key.
    pub fn form_of_name(&self, key: &str) -> Form {
        match self.spellings.get(key) {
            Some(spellings) if spellings.len() > 1 => Form::Namesake,
            _ => Form::Name,
        }
    }

    /// The key of every name and string, in any rule but the core ones.
    pub fn keys(&self) -> Keys {
        let mut keys = Keys::default();
        for rule in self.rules.iter().filter(|rule| !rule.core) {
            keys.insert(key(&rule.name));
            rule.body.for_each_leaf(&mut |leaf| keys.extend(Symbol::of(leaf).map(|s| s.key)));
        }
        keys
    }
}

fn reached_words(
    rules: &[Rule],
    start: RuleId,
    reached: &[bool],
) -> (FxHashMap<String, Vec<String>>, Keys) {
    let name = &rules[start].name;
    let mut spellings = FxHashMap::from_iter([(key(name), vec![name.to_lowercase()])]);
    let mut strings = Keys::default();
    for (rule, _) in rules.iter().zip(reached).filter(|(_, reached)| **reached) {
        rule.body.for_each_leaf(&mut |leaf| match &leaf.kind {
            ExprKind::String { text, .. } => _ = strings.insert(key(text)),
            ExprKind::Name(name) => {
                let (known, name) = (spellings.entry(key(name)).or_default(), name.to_lowercase());
                if !known.contains(&name) {
                    known.push(name);
                }
            }
            _ => {}
        });
    }
    (spellings, strings)
}

/// Counts within counts multiply. Those around `expr` require `copies` of it.
fn check_copies(expr: &Expr, copies: usize, limits: &Limits) -> Result<(), Diagnostic> {
    match &expr.kind {
        ExprKind::Sequence(items) | ExprKind::Choice(items) => {
            items.iter().try_for_each(|item| check_copies(item, copies, limits))
        }
        ExprKind::Repeat(count, item) | ExprKind::List(count, item) => {
            let copies = copies.saturating_mul(count.min.max(1) as usize);
            limits.check(Limit::Repetition, copies, expr.span)?;
            check_copies(item, copies, limits)
        }
        _ => Ok(()),
    }
}

/// Replaces each `#` list as RFC 9110 tells a sender to, and gives the number of leaves. An item is
/// written twice, so lists within lists grow fast: `written` counts the leaves of all of them.
fn write_out_lists(
    expr: &mut Expr,
    written: &mut usize,
    limits: &Limits,
) -> Result<usize, Diagnostic> {
    let span = expr.span;
    let size = match &mut expr.kind {
        ExprKind::Sequence(items) | ExprKind::Choice(items) => items
            .iter_mut()
            .map(|item| write_out_lists(item, written, limits))
            .sum::<Result<_, _>>()?,
        ExprKind::Repeat(_, item) => write_out_lists(item, written, limits)?,
        ExprKind::List(count, item) => {
            let size = 2 * write_out_lists(item, written, limits)? + 5;
            *written += size;
            limits.check(Limit::States, written.saturating_mul(STATES_PER_LEAF), span)?;
            let blank = ["SP", "HTAB"].map(|name| Expr::new(ExprKind::Name(name.into()), span));
            let blanks = Expr::repeat(Count::ANY, Expr::choice(blank.into(), span), span);
            let comma = Expr::code_points(&[','.into()], span);
            let next = Expr::sequence(vec![blanks.clone(), comma, blanks, (**item).clone()], span);
            let less = |bound: u32| bound.saturating_sub(1);
            let rest =
                Expr::repeat(Count { min: less(count.min), max: count.max.map(less) }, next, span);
            let list = Expr::sequence(vec![(**item).clone(), rest], span);
            let once = Count { min: count.min.min(1), max: Some(count.max.unwrap_or(1).min(1)) };
            *expr = Expr::repeat(once, list, span);
            size
        }
        _ => 1,
    };
    Ok(size)
}

fn too_many_starts(first: &Rule, limits: &Limits) -> Diagnostic {
    let refusal = limits.refusal(Limit::States).at(first.span, "too many rules could be the start");
    refusal.help("or name the start rule with `triglot: start RULE`")
}

fn refuse_drawing_directives(directives: &Directives) -> Result<(), Diagnostic> {
    let error = |message: &str, span| Err(Diagnostic::error(Code::Directive, message).at(span, ""));
    directives.fit(Scope::Grammars)?;
    directives
        .start
        .get(1)
        .map_or(Ok(()), |second| error("a grammar has one start rule", second.span))
}
