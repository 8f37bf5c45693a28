//! Expands expressions into states and edges, opening rules on the way.
//!
//! This is Thompson's construction, with three additions for recursion.
//!
//! - In `a = "x" a / "y"`, `a` is used last, so it ends where its caller does. It is expanded once
//!   for that exit, and the second use loops back to the entry.
//! - In `a = a "x" / "y"`, `a` is used first, so the `"x"` goes on from the exit of `a`.
//! - In `a = "(" a ")" / "y"`, `a` nests. No loop can count, so the inner `a` stays a symbol.
//!
//! Rules wait in a queue, so the stack grows only with the nesting of one expression.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::recursion::{Position, STEPS_PER_STATE, reach};
use super::{Level, RuleId, Rules, Symbol};
use crate::automata::{self, Exhausted, SILENT, State};
use crate::base::Span;
use crate::models::grammar::{Count, Expr, ExprKind};

pub struct Expander<'a> {
    pub builder: Builder,
    grammar: Option<(&'a Rules, &'a Level)>,
    /// The entry of the start rule and of each opened state rule.
    pub entries: FxHashMap<RuleId, State>,
    /// Rules that stayed symbols, and whether that was because they nest.
    pub kept: FxHashMap<RuleId, bool>,
    /// What each leaf was found to be, by its address.
    leaves: FxHashMap<*const Expr, Leaf>,
    frames: Vec<Frame>,
    /// The entry of each rule that a frame ends with, other than its root.
    tail_entries: FxHashMap<(usize, RuleId), State>,
    /// The rules that each rule may end with, directly or not, and the rule itself.
    tails: FxHashMap<RuleId, FxHashSet<RuleId>>,
    pending: Vec<(RuleId, State, Context)>,
    /// Steps taken in looking for nested recursion.
    steps: usize,
}

#[derive(Clone, Copy)]
struct Leaf {
    symbol: automata::Symbol,
    rule: Option<RuleId>,
}

/// One use of a rule, with the rules that it ends with.
struct Frame {
    root: RuleId,
    exit: State,
    /// Whether the run ends at `exit`.
    outermost: bool,
    caller: Option<usize>,
    /// Where `root` begins, if nothing else begins there.
    entry: Option<State>,
    /// If `root` is left-recursive: the first frame of its group, which has one for each rule.
    group: Option<usize>,
}

#[derive(Clone, Copy)]
struct Context {
    /// The frame and the rule being expanded. There is none in a drawing's label.
    within: Option<(usize, RuleId)>,
    zone: u32,
    /// Where to point instead of into a core rule, or into a label that several arrows share.
    span: Option<Span>,
}

impl<'a> Expander<'a> {
    pub fn new(grammar: Option<(&'a Rules, &'a Level)>, budget: usize) -> Self {
        Self {
            builder: Builder::new(budget),
            grammar,
            entries: FxHashMap::default(),
            kept: FxHashMap::default(),
            leaves: FxHashMap::default(),
            frames: Vec::new(),
            tail_entries: FxHashMap::default(),
            tails: FxHashMap::default(),
            pending: Vec::new(),
            steps: 0,
        }
    }

    /// Expands the start rule, and gives its entry.
    pub fn start(&mut self, rules: &'a Rules) -> Result<State, Exhausted> {
        let entry = self.state_rule(rules, rules.start, None)?;
        self.drain().map(|()| entry)
    }

    /// Expands a drawing's label, which stands at `span`, in the zone of `from`.
    pub fn label(
        &mut self,
        label: &'a Expr,
        from: State,
        to: State,
        span: Span,
    ) -> Result<(), Exhausted> {
        let context =
            Context { within: None, zone: self.builder.zones[from as usize], span: Some(span) };
        self.expr(label, from, to, Position::INNER, context)?;
        self.drain()
    }

    fn drain(&mut self) -> Result<(), Exhausted> {
        while let Some((rule, entry, context)) = self.pending.pop() {
            if let (Some((rules, _)), Some((frame, _))) = (self.grammar, context.within) {
                let exit = self.frames[frame].exit;
                self.expr(&rules.rules[rule].body, entry, exit, Position::WHOLE, context)?;
            }
        }
        Ok(())
    }

    /// No edge that this adds enters `from` or leaves `to`, so callers may share both.
    fn expr(
        &mut self,
        expr: &'a Expr,
        from: State,
        to: State,
        at: Position,
        context: Context,
    ) -> Result<(), Exhausted> {
        match &expr.kind {
            ExprKind::Choice(items) => {
                items.iter().try_for_each(|item| self.expr(item, from, to, at, context))
            }
            ExprKind::Sequence(items) if !items.is_empty() => {
                let mut from = from;
                for (index, item) in items.iter().enumerate() {
                    let last = index + 1 == items.len();
                    let next = if last { to } else { self.builder.state(context.zone)? };
                    self.expr(item, from, next, at.of_item(index, items.len()), context)?;
                    from = next;
                }
                Ok(())
            }
            ExprKind::Repeat(count, item) => {
                self.repeat(*count, item, from, to, at.of_repeated(*count), context)
            }
            _ => {
                let Leaf { symbol, rule } = self.leaf(expr, context);
                let span = context.span.unwrap_or(expr.span);
                let opened = match rule {
                    Some(rule) => self.open(rule, from, to, at, context, span)?,
                    None => false,
                };
                if !opened {
                    self.builder.edge(from, to, symbol, span);
                }
                Ok(())
            }
        }
    }

    fn repeat(
        &mut self,
        count: Count,
        item: &'a Expr,
        mut from: State,
        to: State,
        at: Position,
        context: Context,
    ) -> Result<(), Exhausted> {
        if count.max.is_some_and(|max| max < count.min) {
            return Ok(());
        }
        // With no upper bound, the last required copy doubles as the loop.
        for done in 0..count.max.unwrap_or(count.min.saturating_sub(1)) {
            if done >= count.min {
                self.builder.silent(from, to);
            }
            if count.max == Some(done + 1) {
                return self.expr(item, from, to, at, context);
            }
            let next = self.builder.state(context.zone)?;
            self.expr(item, from, next, at, context)?;
            from = next;
        }
        if count.min == 0 {
            self.builder.silent(from, to);
        }
        if count.max.is_none() {
            let (top, bottom) =
                (self.builder.state(context.zone)?, self.builder.state(context.zone)?);
            self.expr(item, top, bottom, at, context)?;
            for (from, to) in [(from, top), (bottom, top), (bottom, to)] {
                self.builder.silent(from, to);
            }
        }
        Ok(())
    }

    fn leaf(&mut self, expr: &'a Expr, context: Context) -> Leaf {
        if let Some(&leaf) = self.leaves.get(&std::ptr::from_ref(expr)) {
            return leaf;
        }
        let in_label = context.within.is_none();
        let span = context.span.filter(|_| in_label).unwrap_or(expr.span);
        let mut symbol = Symbol::of(expr).map(|symbol| Symbol { span, ..symbol });
        let mut rule = None;
        if let (Some((rules, level)), Some(name), Some(found)) =
            (self.grammar, expr.name(), &mut symbol)
        {
            rule = if in_label { rules.named_by(name) } else { rules.find(name) };
            found.form = rules.form_of_name(&found.key);
            if !in_label && level.silences(&found.key) {
                (symbol, rule) = (None, None);
            }
        }
        let leaf =
            Leaf { symbol: symbol.map_or(SILENT, |symbol| self.builder.symbol(symbol)), rule };
        self.leaves.insert(expr, leaf);
        leaf
    }

    /// Replaces a use of `rule` by its definition, unless it is to stay a symbol.
    fn open(
        &mut self,
        rule: RuleId,
        from: State,
        to: State,
        at: Position,
        mut context: Context,
        span: Span,
    ) -> Result<bool, Exhausted> {
        let Some((rules, level)) = self.grammar else { return Ok(false) };
        let recursion = &rules.recursion;
        let is_state = recursion.state[rule] || rule == rules.start;
        if rules.rules[rule].core {
            context.span = Some(span);
        }
        let Some((frame, user)) = context.within else {
            let opens = level.opens(rule) && !is_state && !recursion.recursive[rule];
            return if opens {
                self.call(rules, rule, from, to, context).map(|()| true)
            } else {
                Ok(false)
            };
        };
        let Frame { root, outermost, group, entry, .. } = self.frames[frame];
        let entry =
            entry.filter(|_| rule == root).or(self.tail_entries.get(&(frame, rule)).copied());
        let same_group =
            recursion.left_group[rule].filter(|&g| Some(g) == recursion.left_group[root]);
        if !level.opens(rule) {
            self.kept.insert(rule, false);
            return Ok(false);
        } else if let (true, Some(first), Some(members)) =
            (at.first && user == root, group, same_group)
        {
            let member = recursion.left_groups[members].partition_point(|&member| member < rule);
            self.builder.silent(self.frames[first + member].exit, to);
        } else if let (true, Some(entry)) = (at.last, entry) {
            self.builder.silent(from, entry);
        } else if at.last && outermost && is_state {
            let entry = self.state_rule(rules, rule, context.span)?;
            self.builder.silent(from, entry);
        } else if rule == rules.start || self.nests(rules, rule, user, frame, at)? {
            self.kept.insert(rule, true);
            return Ok(false);
        } else if at.last && recursion.left_group[rule].is_none() {
            let entry = self.builder.state(context.zone)?;
            self.tail_entries.insert((frame, rule), entry);
            self.pending.push((rule, entry, Context { within: Some((frame, rule)), ..context }));
            self.builder.silent(from, entry);
        } else {
            self.call(rules, rule, from, to, context)?;
        }
        Ok(true)
    }

    /// Whether `user` uses `rule` within an expansion of `rule` that is still to be finished.
    fn nests(
        &mut self,
        rules: &Rules,
        rule: RuleId,
        user: RuleId,
        frame: usize,
        at: Position,
    ) -> Result<bool, Exhausted> {
        let recursion = &rules.recursion;
        let with_rule = |other: RuleId| recursion.component[other] == recursion.component[rule];
        if !with_rule(user) {
            return Ok(false);
        }
        let mut next = Some(frame);
        while let Some(id) = next {
            let Frame { root, caller, .. } = self.frames[id];
            let tails = self.tails.entry(root).or_insert_with(|| {
                let tails = reach(&recursion.uses, [root], |(_, at)| at.last);
                self.steps +=
                    tails.iter().map(|&tail| 1 + recursion.uses[tail].len()).sum::<usize>();
                tails
            });
            self.steps += 1;
            if self.steps / STEPS_PER_STATE > self.builder.budget {
                return Err(Exhausted);
            }
            let grouped =
                recursion.left_group[root].is_some_and(|g| Some(g) == recursion.left_group[rule]);
            if grouped || (tails.contains(&rule) && (id != frame || !at.last)) {
                return Ok(true);
            }
            next = caller.filter(|_| with_rule(root));
        }
        Ok(false)
    }

    /// Expands `rule` afresh between two states.
    fn call(
        &mut self,
        rules: &Rules,
        rule: RuleId,
        from: State,
        to: State,
        context: Context,
    ) -> Result<(), Exhausted> {
        let entry = self.builder.state(context.zone)?;
        self.builder.silent(from, entry);
        let Some(group) = rules.recursion.left_group[rule] else {
            self.frame(rule, entry, to, context);
            return Ok(());
        };
        let (members, first) = (&rules.recursion.left_groups[group], self.frames.len());
        for &member in members {
            let exit = self.builder.state(context.zone)?;
            if member == rule {
                self.builder.silent(exit, to);
            }
            let frame = self.frame(member, entry, exit, context);
            frame.group = Some(first);
            if members.len() > 1 {
                // The entry leads into every member, so it cannot stand for one of them.
                frame.entry = None;
            }
        }
        Ok(())
    }

    fn frame(&mut self, root: RuleId, entry: State, exit: State, context: Context) -> &mut Frame {
        let id = self.frames.len();
        let caller = context.within.map(|(frame, _)| frame);
        self.frames.push(Frame {
            root,
            exit,
            outermost: false,
            caller,
            entry: Some(entry),
            group: None,
        });
        self.pending.push((root, entry, Context { within: Some((id, root)), ..context }));
        &mut self.frames[id]
    }

    /// The one entry of a state rule. Its states, and an end of its own, are in its zone.
    fn state_rule(
        &mut self,
        rules: &Rules,
        rule: RuleId,
        span: Option<Span>,
    ) -> Result<State, Exhausted> {
        if let Some(&entry) = self.entries.get(&rule) {
            return Ok(entry);
        }
        let context = Context { within: None, zone: rule as u32, span };
        let (entry, end) = (self.builder.state(context.zone)?, self.builder.end(context.zone)?);
        self.entries.insert(rule, entry);
        if rules.recursion.left_group[rule].is_some() {
            self.call(rules, rule, entry, end, context)?;
        } else {
            self.frame(rule, entry, end, context).outermost = true;
        }
        Ok(entry)
    }
}
