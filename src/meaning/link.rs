//! Finds the definitions that each name of a grammar stands for, in its document or in another.
//!
//! Each file has names of its own. RFC 9110's `Host` is a header and RFC 3986's `host` is not, so
//! beside the first the second is called `rfc3986.host`, and its own file's rules go on meaning it.

use rustc_hash::FxHashMap;

use super::rule_index::{ByName, Lender, Neighbours};
use crate::models::citation::Citation;
use crate::models::grammar::{Definition, Expr, ExprKind};

/// 0 is the grammar's own document, and each lender follows.
type Scope = usize;

pub struct Linker<'a> {
    own: &'a ByName<'a>,
    others: &'a Neighbours<'a>,
    core: &'a ByName<'a>,
    /// The file and the name there of each rule that had to be called otherwise, in lower case.
    renamed: FxHashMap<String, (Scope, String)>,
    /// The other blocks of the document from which a definition was taken.
    pub borrowed_from: Vec<usize>,
}

impl<'a> Linker<'a> {
    pub fn new(own: &'a ByName<'a>, others: &'a Neighbours<'a>, core: &'a ByName<'a>) -> Self {
        Self { own, others, core, renamed: FxHashMap::default(), borrowed_from: Vec::new() }
    }

    /// The base of the rule with this lower-case name, and then all that `=/` adds to it.
    pub fn definitions(&mut self, called: &str) -> Vec<Definition> {
        let renamed = self.renamed.get(called).cloned();
        let (home, name) = renamed.unwrap_or_else(|| (self.home(0, called), called.to_owned()));
        let mut all = Vec::new();
        for scope in self.scopes() {
            if self.home(scope, &name) != home {
                continue;
            }
            let (found, blocks) = self.written(scope, &name);
            self.borrowed_from.extend(blocks.into_iter().filter(|_| scope == 0));
            for written in found.into_iter().filter(|it| scope == home || it.incremental) {
                let mut definition =
                    Definition { name: self.called(home, &written.name), ..written.clone() };
                self.link(&mut definition.body, scope, &written.name, true);
                all.push(definition);
            }
        }
        all.sort_by_key(|definition| definition.incremental);
        all
    }

    fn scopes(&self) -> std::ops::RangeInclusive<Scope> {
        0..=self.others.lenders.len()
    }

    fn lender(&self, scope: Scope) -> &'a Lender<'a> {
        self.others.lenders[scope - 1]
    }

    /// The definitions that one file has of a lower-case name, and the blocks that lend them.
    fn written(&self, scope: Scope, name: &str) -> (Vec<&'a Definition>, Vec<usize>) {
        match scope {
            0 => self.others.complete(name, self.own),
            _ => self.lender(scope).definitions(name),
        }
    }

    fn base(&self, scope: Scope, name: &str) -> Option<&'a Definition> {
        self.written(scope, &name.to_lowercase()).0.into_iter().find(|it| !it.incremental)
    }

    /// The file whose rule a name means in `scope`. A core rule, or one that is undefined, is at 0.
    fn home(&self, mut scope: Scope, name: &str) -> Scope {
        if self.others.lenders.is_empty() {
            return 0;
        }
        if self.base(scope, name).is_none() {
            let mut definers =
                self.scopes().skip(1).chain([0]).filter(|&it| self.base(it, name).is_some());
            let is_core = self.core.contains_key(&name.to_lowercase());
            let Some(definer) = definers.next().filter(|_| !is_core) else { return 0 };
            scope = definer;
        }
        // Files that cite each other end the search.
        let mut seen = vec![scope];
        while let Some(next) = self.passed_on(scope, name) {
            if seen.contains(&next) {
                return seen[0];
            }
            seen.push(next);
            scope = next;
        }
        scope
    }

    /// The lender that a definition such as `port = <port, see [URI]>` leaves its rule to.
    fn passed_on(&self, scope: Scope, name: &str) -> Option<Scope> {
        let ExprKind::Prose(text) = &self.base(scope, name)?.body.kind else { return None };
        let citation =
            Citation::new(text, Some(name)).filter(|it| it.name.eq_ignore_ascii_case(name))?;
        self.cited(scope, &citation)
    }

    /// The lender that has the rule: the RFC with the cited number, else one that spells it so.
    fn cited(&self, from: Scope, citation: &Citation) -> Option<Scope> {
        let others = self.scopes().skip(1).filter(|&scope| scope != from);
        let definers = others.filter_map(|scope| Some((scope, self.base(scope, citation.name)?)));
        let doubt = |&(scope, base): &(Scope, &Definition)| {
            (!citation.is_of(&self.lender(scope).name), base.name != citation.name)
        };
        definers.min_by_key(doubt).map(|(scope, _)| scope)
    }

    /// What the grammar calls the rule that is at `home`.
    fn called(&mut self, home: Scope, name: &str) -> String {
        if home == 0 || self.home(0, name) == home {
            return name.to_owned();
        }
        let file = &self.lender(home).name;
        let is_shared =
            self.others.lenders.iter().filter(|it| it.name.eq_ignore_ascii_case(file)).count() > 1;
        let called =
            if is_shared { format!("{file}{home}.{name}") } else { format!("{file}.{name}") };
        self.renamed.insert(called.to_lowercase(), (home, name.to_lowercase()));
        called
    }

    /// Puts the names that the grammar uses into a part of `rule`, which `scope` defines.
    fn link(&mut self, expr: &mut Expr, scope: Scope, rule: &str, is_whole: bool) {
        match &mut expr.kind {
            ExprKind::Sequence(items) | ExprKind::Choice(items) => {
                items.iter_mut().for_each(|item| self.link(item, scope, rule, false));
            }
            ExprKind::Repeat(_, item) | ExprKind::List(_, item) => {
                self.link(item, scope, rule, false)
            }
            ExprKind::Name(name) if scope > 0 => {
                // The grammar's own `char` is not the core rule that another file means.
                let is_hidden = self.base(scope, name).is_none() && self.base(0, name).is_some();
                match self.core_body(name).filter(|_| is_hidden) {
                    Some(body) => *expr = body.placed_at(expr.span),
                    None => *name = self.called(self.home(scope, name), name),
                }
            }
            ExprKind::Prose(text) => {
                let citation = Citation::new(text, Some(rule).filter(|_| is_whole));
                if let Some(meant) = citation.and_then(|it| self.meant(&it, scope, rule)) {
                    *expr = meant.placed_at(expr.span);
                }
            }
            _ => {}
        }
    }

    fn meant(&mut self, citation: &Citation, scope: Scope, rule: &str) -> Option<Expr> {
        let name = citation.name;
        let is_local = !citation.is_abroad()
            && !name.eq_ignore_ascii_case(rule)
            && self.base(scope, name).is_some();
        let home = match self.cited(scope, citation) {
            _ if is_local => Some(self.home(scope, name)).filter(|_| self.others.is_for_text)?,
            Some(lender) => self.home(lender, name),
            None => {
                return self
                    .core_body(name)
                    .filter(|_| self.others.is_for_text && citation.may_be_core());
            }
        };
        let is_circular = home == scope && name.eq_ignore_ascii_case(rule)
            || self.passed_on(home, name).is_some();
        (!is_circular)
            .then(|| Expr::new(ExprKind::Name(self.called(home, name)), Default::default()))
    }

    fn core_body(&self, name: &str) -> Option<Expr> {
        Some(self.core.get(&name.to_lowercase())?[0].body.clone())
    }
}
