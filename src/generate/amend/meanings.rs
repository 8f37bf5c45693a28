//! What a piece of a rule says, at the level that was compared.
//!
//! A state that both grammars have counts as one symbol, so that each rule is judged alone. All
//! other rules that were opened, and the new ones, stand for their definitions.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Stale;
use crate::automata::{Graph, Key};
use crate::base::{Diagnostic, Limit, Limits, Span};
use crate::meaning::{Detail, Keying, Level, Machine, Rewriter, Rules, Symbol};
use crate::models::grammar::{CORE_NAMES, Definition, Expr, ExprKind};
use crate::models::{Directives, Grammar, Word, key};

/// Begins the names that are made up here, which no grammar can have.
const MARK: &str = "@";

pub struct Meanings<'a> {
    level: &'a Level,
    paired: &'a FxHashSet<String>,
    rewriter: RefCell<Rewriter<'a>>,
    /// The rules that stand for their definitions, by their lower-case names.
    opened: FxHashMap<String, Expr>,
    /// The rule that is being merged, and what it should say. `*x y` is then the same as `x a / y`.
    current: RefCell<Option<(String, Expr)>>,
    keying: Keying,
    /// The states of all the machines that have been made.
    work: Cell<usize>,
    pub limits: &'a Limits,
    pub span: Span,
}

impl<'a> Meanings<'a> {
    pub fn new(
        stale: Stale<'a>,
        wanted: &Grammar,
        paired: &'a FxHashSet<String>,
        keying: Keying,
        limits: &'a Limits,
        span: Span,
    ) -> Result<Self, Diagnostic> {
        let rewriter = Rewriter::new(stale.directives)?.into();
        let (opened, current, work) = Default::default();
        let level = stale.level;
        let mut meanings =
            Self { level, paired, rewriter, opened, current, keying, work, limits, span };
        let old = stale.rules.rules.iter().filter(|rule| stale.opens(&rule.name));
        let new = wanted.definitions.iter().map(|rule| (&rule.name, &rule.body));
        let all = old.map(|rule| (&rule.name, &rule.body)).chain(new);
        let all = all.map(|(name, body)| (name.to_lowercase(), meanings.plain(body)));
        let blanks = CORE_NAMES.into_iter().filter(|name| level.silences(&key(name)));
        let blanks = blanks.map(|name| (name.to_lowercase(), Expr::sequence(Vec::new(), span)));
        meanings.opened = all.filter(|(name, _)| !paired.contains(name)).chain(blanks).collect();
        Ok(meanings)
    }

    pub fn begin(&self, rule: &Definition) {
        let name = format!("{MARK}{}", rule.name.to_lowercase());
        self.current.replace(Some((name, self.plain(&rule.body))));
    }

    pub fn is_opened(&self, name: &str) -> bool {
        self.opened.contains_key(&name.to_lowercase())
    }

    /// Whether a leaf is white space that no drawing shows.
    pub fn is_blank(&self, leaf: &Expr) -> bool {
        leaf.name().is_some_and(|name| self.level.silences(&key(name)))
    }

    /// Whether a leaf is that, or is hidden.
    pub fn is_silent(&self, leaf: &Expr) -> bool {
        self.is_blank(leaf) || self.plain(leaf).is_empty()
    }

    /// The keys of the symbols in `expr`, from left to right. Each rule is opened only once.
    pub fn keys(&self, expr: &Expr) -> Vec<Key> {
        let expr = self.plain(expr);
        let (mut keys, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![&expr]);
        while let Some(next) = pending.pop() {
            let rule = next.name().and_then(|it| self.opened.get_key_value(&it.to_lowercase()));
            match (rule, &next.kind) {
                (Some((name, body)), _) => pending.extend(seen.insert(name).then_some(body)),
                (_, ExprKind::Sequence(items) | ExprKind::Choice(items)) => {
                    pending.extend(items.iter().rev());
                }
                (_, ExprKind::Repeat(_, item) | ExprKind::List(_, item)) => pending.push(item),
                _ => keys.extend(Symbol::of(next).map(|symbol| self.keying.key(&symbol))),
            }
        }
        keys
    }

    /// The same for two expressions that are written alike.
    pub fn spelling(&self, expr: &Expr) -> String {
        format!("{:?}", self.plain(expr))
    }

    pub fn are_same(&self, a: &Expr, b: &Expr) -> Result<bool, Diagnostic> {
        Ok(self.plain(a) == self.plain(b) || self.graph(a)? == self.graph(b)?)
    }

    /// Whether `whole` has every run of `part`.
    pub fn includes(&self, whole: &Expr, part: &Expr) -> Result<bool, Diagnostic> {
        self.are_same(whole, &Expr::choice(vec![whole.clone(), part.clone()], self.span))
    }

    /// `expr` after `alias` and `hide`, and with the states marked, apart from strings of their names.
    fn plain(&self, expr: &Expr) -> Expr {
        let mut expr = expr.clone();
        self.rewriter.borrow_mut().leaves(&mut expr, true);
        expr.for_each_leaf_mut(&mut |leaf| match &mut leaf.kind {
            ExprKind::Name(name) if self.paired.contains(&name.to_lowercase()) => {
                *name = format!("{MARK}{}", name.to_lowercase());
            }
            _ => {}
        });
        expr.placed_at(self.span)
    }

    fn graph(&self, expr: &Expr) -> Result<Arc<Graph>, Diagnostic> {
        let Self { limits, span, .. } = *self;
        let current = self.current.borrow();
        let (mut grammar, mut seen) = (Grammar::default(), FxHashSet::default());
        let mut pending = vec![(MARK.to_owned(), self.plain(expr))];
        // A `#` list has blanks without naming them.
        let mut names = vec!["sp".to_owned(), "htab".to_owned()];
        while let Some((name, body)) = pending.pop() {
            body.for_each_leaf(&mut |leaf| names.extend(leaf.name().map(str::to_lowercase)));
            for name in names.drain(..).filter(|name| seen.insert(name.clone())) {
                let own = current.as_ref().filter(|(own, _)| *own == name).map(|(_, body)| body);
                pending.extend(own.or(self.opened.get(&name)).map(|body| (name, body.clone())));
            }
            grammar.definitions.push(Definition {
                name,
                name_span: span,
                incremental: false,
                body,
            });
        }
        let start = vec![Word { text: MARK.to_owned(), span }];
        let directives = Directives { start, ..Directives::default() };
        let rules = Rules::new(&grammar, &Default::default(), &directives, limits)?;
        let fixed = grammar.definitions.into_iter().map(|rule| (rule.name, true)).collect();
        let level = Level::alone(&rules, &Detail { depth: 0, fixed });
        let machine = Machine::of_rules(&rules, &level, limits, span)?;
        self.work.set(self.work.get() + machine.nfa.states());
        limits.check(Limit::States, self.work.get(), span)?;
        machine.graph(&self.keying, limits)
    }
}
