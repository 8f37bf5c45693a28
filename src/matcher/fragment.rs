//! One rule as an automaton over ranges of code points, in which other rules are opened or called.
//!
//! This is Thompson's construction, driven by a list of tasks so that no chain of rules can
//! overflow the stack. With [`Loops`], left and right recursion become loops (Mohri and Nederhof,
//! 2001). Whatever is opened, putting each rule's text in place of its calls gives exactly the
//! rule's text. Counts and opened rules are copied, so the caller sets a budget.

use rustc_hash::FxHashMap;

use super::terms::{Language, Term, TermId, components};
use crate::automata::{Exhausted, State};
use crate::meaning::RuleId;
use crate::models::grammar::Count;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Silent,
    /// One code point from the first to the second.
    Read(u32, u32),
    Call(RuleId),
    Unknown(TermId),
}

/// State 0 is the start.
#[derive(Debug, PartialEq, Eq)]
pub struct Fragment {
    pub ends: Vec<bool>,
    pub edges: Vec<(State, Step, State)>,
}

/// The sets of rules that begin with one another, or that end with one another.
#[derive(Debug)]
pub struct Loops {
    set: Vec<Set>,
    /// Whether each rule opens into a fragment with no calls.
    pub regular: Vec<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Set {
    Left(usize),
    Right(usize),
}

impl Loops {
    pub fn new(language: &Language) -> Self {
        let recursion = &language.rules.recursion;
        let rules = recursion.uses.len();
        let uses = || {
            let each = recursion.uses.iter().enumerate();
            each.flat_map(|(user, used)| used.iter().map(move |&(used, at)| (user, used, at)))
        };
        let last = uses().filter(|(.., at)| at.last).map(|(user, used, _)| (user, used));
        let right = components(rules, last);
        let set =
            |rule: RuleId| recursion.left_group[rule].map_or(Set::Right(right[rule]), Set::Left);
        let set: Vec<_> = (0..rules).map(set).collect();

        let component = &recursion.component;
        let mut ordered: Vec<_> = uses().collect();
        ordered.sort_by_key(|&(user, ..)| component[user]);
        let mut regular = vec![true; rules];
        for (user, used, at) in ordered {
            regular[component[user]] &= match set[user] {
                _ if component[user] != component[used] => regular[component[used]],
                Set::Left(_) => at.first && set[user] == set[used],
                Set::Right(_) => at.last && set[user] == set[used],
            };
        }
        Self { regular: component.iter().map(|&component| regular[component]).collect(), set }
    }
}

/// How to make a fragment.
pub struct Opening<'a> {
    pub language: &'a Language,
    /// Whether a rule is replaced by its definition. One that would then hold itself is called.
    pub opens: &'a dyn Fn(RuleId) -> bool,
    pub loops: Option<&'a Loops>,
    pub budget: usize,
}

/// A term that is still to be laid between two states.
#[derive(Clone, Copy)]
struct Task {
    term: TermId,
    from: State,
    to: State,
    /// Whether nothing can come before it in its rule, and whether nothing can come after.
    first: bool,
    last: bool,
    copy: usize,
}

/// One opening of a rule. The rules of its [`Set`] share it, and so its start or its end.
#[derive(Clone, Copy)]
struct Copied {
    rule: RuleId,
    from: State,
    to: State,
    within: Option<usize>,
}

struct Builder<'a> {
    opening: &'a Opening<'a>,
    edges: Vec<(State, Step, State)>,
    states: State,
    tasks: Vec<Task>,
    copies: Vec<Copied>,
    /// The state in which a rule of a copy ends (in a left set) or begins (in a right one).
    joints: FxHashMap<(usize, RuleId), State>,
    spent: usize,
}

impl Opening<'_> {
    pub fn fragment(&self, rule: RuleId) -> Result<Fragment, Exhausted> {
        let mut builder = Builder {
            opening: self,
            edges: Vec::new(),
            states: 2,
            tasks: Vec::new(),
            copies: Vec::new(),
            joints: FxHashMap::default(),
            spent: 0,
        };
        builder.open(Copied { rule, from: 0, to: 1, within: None });
        while let Some(task) = builder.tasks.pop() {
            builder.spend(1)?;
            builder.lay(task)?;
        }
        let ends = (0..builder.states).map(|state| state == 1).collect();
        Ok(Fragment { ends, edges: builder.edges })
    }
}

impl Builder<'_> {
    /// No edge that this adds enters `task.from` or leaves `task.to`, so tasks can share them.
    fn lay(&mut self, task: Task) -> Result<(), Exhausted> {
        let Task { from, to, .. } = task;
        let read = |letter: u8| (from, Step::Read(letter.into(), letter.into()), to);
        match &self.opening.language.terms[task.term] {
            &Term::Range(first, last) => self.edges.push((from, Step::Read(first, last), to)),
            Term::Letter(letter) => {
                self.edges
                    .extend([letter.to_ascii_lowercase(), letter.to_ascii_uppercase()].map(read));
            }
            Term::Unknown(_) => self.edges.push((from, Step::Unknown(task.term), to)),
            Term::Choice(parts) => {
                self.tasks.extend(parts.iter().map(|&term| Task { term, ..task }))
            }
            Term::Sequence(parts) if parts.is_empty() => self.skip(from, to),
            Term::Sequence(parts) => {
                let mut from = from;
                for (index, &term) in parts.iter().enumerate() {
                    let is_last = index + 1 == parts.len();
                    let to = if is_last { to } else { self.state() };
                    let (first, last) = (task.first && index == 0, task.last && is_last);
                    self.tasks.push(Task { term, from, to, first, last, ..task });
                    from = to;
                }
            }
            &Term::Repeat(count, term) => self.repeat(count, Task { term, ..task })?,
            &Term::Rule(rule) => self.use_rule(rule, task)?,
        }
        Ok(())
    }

    fn repeat(&mut self, count: Count, task: Task) -> Result<(), Exhausted> {
        let copies = count.max.unwrap_or(count.min.max(1));
        self.spend(copies as usize)?;
        let once = count.max == Some(1);
        let task = Task { first: task.first && once, last: task.last && once, ..task };
        let mut from = task.from;
        for done in 0..copies {
            if done >= count.min {
                self.skip(from, task.to);
            }
            let to = self.state();
            if count.max.is_none() && done + 1 == copies {
                let again = self.state();
                self.skip(from, again);
                self.skip(to, again);
                from = again;
            }
            self.tasks.push(Task { from, to, ..task });
            from = to;
        }
        self.skip(from, task.to);
        Ok(())
    }

    fn use_rule(&mut self, rule: RuleId, task: Task) -> Result<(), Exhausted> {
        let Opening { language, opens, loops, .. } = *self.opening;
        let copy = self.copies[task.copy];
        let set = |rule: RuleId| loops.map(|loops| loops.set[rule]);
        let shares = set(rule) == set(copy.rule) && (opens(rule) || rule == copy.rule);
        match set(rule) {
            Some(Set::Left(_)) if shares && task.first => {
                let end = self.joint(task.copy, rule);
                self.skip(end, task.to);
                return Ok(());
            }
            Some(Set::Right(_)) if shares && task.last => {
                let start = self.joint(task.copy, rule);
                self.skip(task.from, start);
                return Ok(());
            }
            _ => {}
        }
        let mut is_opened = opens(rule);
        let mut around = Some(task.copy).filter(|_| language.rules.recursion.recursive[rule]);
        while let Some(copy) = around.filter(|_| is_opened) {
            self.spend(1)?;
            is_opened = !self.joints.contains_key(&(copy, rule));
            around = self.copies[copy].within;
        }
        if is_opened {
            self.open(Copied { rule, from: task.from, to: task.to, within: Some(task.copy) });
        } else {
            self.edges.push((task.from, Step::Call(rule), task.to));
        }
        Ok(())
    }

    fn open(&mut self, copy: Copied) {
        self.copies.push(copy);
        let joint = self.joint(self.copies.len() - 1, copy.rule);
        if self.is_left(copy.rule) {
            self.skip(joint, copy.to)
        } else {
            self.skip(copy.from, joint)
        }
    }

    fn joint(&mut self, copy: usize, rule: RuleId) -> State {
        if let Some(&joint) = self.joints.get(&(copy, rule)) {
            return joint;
        }
        let (joint, Copied { from, to, .. }) = (self.state(), self.copies[copy]);
        let (from, to) = if self.is_left(rule) { (from, joint) } else { (joint, to) };
        let term = self.opening.language.bodies[rule];
        self.tasks.push(Task { term, from, to, first: true, last: true, copy });
        self.joints.insert((copy, rule), joint);
        joint
    }

    fn is_left(&self, rule: RuleId) -> bool {
        self.opening.loops.is_some_and(|loops| matches!(loops.set[rule], Set::Left(_)))
    }

    fn state(&mut self) -> State {
        self.states += 1;
        self.states - 1
    }

    fn skip(&mut self, from: State, to: State) {
        self.edges.push((from, Step::Silent, to));
    }

    fn spend(&mut self, amount: usize) -> Result<(), Exhausted> {
        self.spent = self.spent.saturating_add(amount);
        if self.spent > self.opening.budget { Err(Exhausted) } else { Ok(()) }
    }
}
