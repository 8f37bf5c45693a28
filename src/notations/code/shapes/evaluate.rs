//! Works out what a function gives for one state, and one target or event.
//!
//! A condition on anything else is a guard, and both of its branches count. One on the state that
//! cannot be worked out is a doubt.

use std::ops::Range;

use super::super::table::{Table, Term};
use super::super::tree::{Item, Role, is_self};
use super::values::Reader;

/// Something that a function tests, and the constants that it is held against.
#[derive(Clone)]
pub struct Variable<'a> {
    pub path: String,
    pub name: &'a Item,
    pub values: Vec<Term>,
    /// Whether it is looked up in a list that is chosen elsewhere in the function.
    pub is_looked_up: bool,
}

/// How many calls deep the functions of the file are followed.
const DEEPEST: usize = 2;
/// Under guards a variable may have several values, but need not have more than this.
const MOST_VALUES: usize = 256;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// The state, or the target or event.
    Variable(usize),
    /// A constant or a collection.
    Constant(&'a Item),
    Truth(bool),
    /// It has nothing to do with the state.
    Unknown(&'a Item),
    /// It is made from the state in a way that cannot be followed.
    Computed(&'a Item),
    Failure,
    Nothing,
}

/// All that an expression may come to. None, if control never gets past it.
type Values<'a> = Vec<Value<'a>>;

pub struct Run<'r, 'a> {
    reader: &'r Reader<'a>,
    given: [Option<(&'r Variable<'r>, &'r Term)>; 2],
    /// Whether the second variable is a state too. What is made from an event is only a guard.
    are_both_states: bool,
    locals: Vec<(String, Values<'a>)>,
    /// Where each variable was last found equal to a constant.
    pub named: [Option<Range<usize>>; 2],
    pub doubt: Option<&'a Item>,
    returned: Values<'a>,
    broken: Values<'a>,
    /// What the state itself was set to.
    assigned: Values<'a>,
    guards: usize,
    depth: usize,
}

impl<'r, 'a> Run<'r, 'a> {
    pub fn new(
        reader: &'r Reader<'a>,
        given: [Option<(&'r Variable<'r>, &'r Term)>; 2],
        are_both_states: bool,
    ) -> Self {
        let locals = (0..2)
            .filter_map(|at| Some((given[at]?.0.path.clone(), vec![Value::Variable(at)])))
            .collect();
        let (named, doubt, returned, broken, assigned) = Default::default();
        Self {
            reader,
            given,
            are_both_states,
            locals,
            named,
            doubt,
            returned,
            broken,
            assigned,
            guards: 0,
            depth: 0,
        }
    }

    /// What the function gives or, if it anywhere sets the state, what it sets it to.
    pub fn results(&mut self, body: &'a Item) -> Values<'a> {
        let last = self.values(body);
        let sets = !self.are_both_states && body.holds(&mut |it| self.sets_state(it));
        if sets { self.assigned.clone() } else { [&self.returned[..], &last].concat() }
    }

    /// Whether `item` calls a function of the file that sets the state, and so holds further arrows.
    fn delegates(&self, item: &Item) -> bool {
        let is_field = self.given[0].is_some_and(|(state, _)| state.path.contains('.'));
        let sets = &mut |it: &Item| self.reader.spend(1) && self.sets_state(it);
        is_field
            && !self.are_both_states
            && item.holds(&mut |it| {
                it.is(Role::Call)
                    && self.reader.scopes.function(&it.text).is_some_and(|it| it.holds(sets))
            })
    }

    /// `state = self.state` only fetches it.
    fn sets_state(&self, item: &Item) -> bool {
        matches!(item.role, Role::Assign | Role::Define)
            && matches!(&item.parts[..], [place, value] if self.is_given(place, 0) && !self.is_fetch(place, value))
    }

    fn is_fetch(&self, place: &Item, value: &Item) -> bool {
        place.owner.is_empty()
            && self.reader.scopes.find(place).is_some_and(|it| it.at == place.at)
            && !value.is(Role::Match)
    }

    fn is_given(&self, item: &Item, at: usize) -> bool {
        self.depth == 0
            && self.given[at].is_some_and(|(variable, _)| {
                item.path().is_some_and(|it| is_same(&it, &variable.path))
            })
    }

    fn local(&self, path: &str) -> Option<&Values<'a>> {
        self.locals.iter().rfind(|(own, _)| is_same(own, path)).map(|(_, values)| values)
    }

    fn values(&mut self, item: &'a Item) -> Values<'a> {
        if !self.reader.spend(1) {
            return Vec::new();
        }
        if let Some(values) = item.path().and_then(|path| self.local(&path)) {
            return values.clone();
        }
        let value = match (item.role, &item.parts[..]) {
            (Role::Block, statements) => return self.block(statements),
            (Role::If, [condition, then, otherwise @ ..]) => {
                return self.conditional(condition, then, otherwise.first());
            }
            (Role::Match, [subject, arms @ ..]) => return self.selection(subject, arms),
            (Role::Return | Role::Break | Role::Throw, parts) => {
                let values = match parts.first() {
                    _ if item.is(Role::Throw) => vec![Value::Failure],
                    Some(value) => self.values(value),
                    None => vec![Value::Nothing],
                };
                if item.is(Role::Break) { &mut self.broken } else { &mut self.returned }
                    .extend(values);
                return Vec::new();
            }
            (Role::Define | Role::Assign, [place, value]) => {
                return self.assign(item, place, value);
            }
            (Role::Define | Role::Function, _) => Value::Nothing,
            (Role::True | Role::False, _) => Value::Truth(item.is(Role::True)),
            (Role::Operator, _)
                if self
                    .reader
                    .parts(item, &mut Table::default())
                    .is_none_or(|it| it.is_empty())
                    || self.mentions_state(item) =>
            {
                return self
                    .truth(item)
                    .map_or_else(|| vec![self.unknown(item)], |it| vec![Value::Truth(it)]);
            }
            // Go's `return Next, nil` and `return "", err`.
            (Role::List, [first, last]) if item.is_tuple() && !self.is_state(last) => {
                match last.role {
                    Role::False | Role::Throw => Value::Failure,
                    _ if is_error(last) => Value::Failure,
                    _ => return self.values(first),
                }
            }
            _ if is_error(item) => Value::Failure,
            (Role::List | Role::Operator, _) => Value::Constant(item),
            _ if self.reader.variant(item).is_some()
                || self.reader.parts(item, &mut Table::default()).is_some() =>
            {
                Value::Constant(item)
            }
            _ if self.delegates(item) => {
                self.doubt.get_or_insert(item);
                Value::Unknown(item)
            }
            (Role::Call, _) => return self.call(item).unwrap_or_else(|| vec![self.unknown(item)]),
            _ => {
                // A loop or a `try` may leave the function, or set the state, in ways not followed here.
                let decides = &mut |it: &Item| it.is(Role::Return) || self.sets_state(it);
                let is_jump = item.is(Role::Loop) && item.parts.is_empty();
                if is_jump || matches!(item.role, Role::Loop | Role::Other) && item.holds(decides) {
                    self.doubt.get_or_insert(item);
                }
                self.unknown(item)
            }
        };
        vec![value]
    }

    fn is_state(&self, item: &'a Item) -> bool {
        let state = self.given[0].map(|(_, state)| state);
        !is_error(item)
            && self
                .reader
                .term(item)
                .zip(state)
                .is_some_and(|(own, state)| own.is_state() && own.family == state.family)
    }

    fn unknown(&self, item: &'a Item) -> Value<'a> {
        if self.mentions_state(item) { Value::Computed(item) } else { Value::Unknown(item) }
    }

    fn mentions_state(&self, item: &Item) -> bool {
        let is_of_state = |path: &str| {
            self.local(path).into_iter().flatten().any(|value| match value {
                Value::Variable(at) => *at == 0 || self.are_both_states,
                value => matches!(value, Value::Computed(_)),
            })
        };
        item.holds(&mut |it| {
            self.reader.spend(1);
            let is_method = it.is(Role::Call) && it.owner.is_empty() && it.parts.is_empty();
            it.path().is_some_and(|path| is_of_state(&path))
                || matches!(it.role, Role::Name | Role::Call)
                    && is_of_state(if is_method { "this" } else { &it.owner })
        })
    }

    fn block(&mut self, statements: &'a [Item]) -> Values<'a> {
        let (mut last, guards) = (vec![Value::Nothing], self.guards);
        for statement in statements {
            let left = self.returned.len() + self.broken.len();
            last = self.values(statement);
            if last.is_empty() {
                break;
            }
            self.guards += usize::from(self.returned.len() + self.broken.len() > left);
        }
        self.guards = guards;
        last
    }

    fn assign(&mut self, item: &'a Item, place: &'a Item, value: &'a Item) -> Values<'a> {
        if self.sets_state(item) {
            let values = self.values(value);
            self.assigned.extend(&values);
            return values.iter().map(|_| Value::Nothing).take(1).collect();
        }
        let Some(path) =
            place.path().filter(|_| !self.is_given(place, 0) && !self.is_given(place, 1))
        else {
            return vec![Value::Nothing];
        };
        let mut values = if item.text.len() > 1 && item.text != ":=" {
            vec![Value::Computed(item)]
        } else {
            self.values(value)
        };
        if values.is_empty() {
            return values;
        }
        values.extend(self.local(&path).into_iter().flatten().filter(|_| self.guards > 0));
        if values.len() > MOST_VALUES {
            values = vec![Value::Computed(item)];
        }
        self.locals.push((path, values));
        vec![Value::Nothing]
    }

    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Values<'a>) -> Values<'a> {
        self.guards += 1;
        let values = work(self);
        self.guards -= 1;
        values
    }

    fn conditional(
        &mut self,
        condition: &'a Item,
        then: &'a Item,
        otherwise: Option<&'a Item>,
    ) -> Values<'a> {
        let other = |run: &mut Self| otherwise.map_or(vec![Value::Nothing], |it| run.values(it));
        match self.truth(condition) {
            Some(true) => self.values(then),
            Some(false) => other(self),
            None => self.guarded(|run| [run.values(then), other(run)].concat()),
        }
    }

    fn selection(&mut self, subject: &'a Item, arms: &'a [Item]) -> Values<'a> {
        let (outer, guards) = (std::mem::take(&mut self.broken), self.guards);
        // `default` comes last, wherever it stands.
        let mut order = Vec::from_iter(0..arms.len());
        order.sort_by_key(|&at| {
            arms[at].parts[0].is(Role::Any) && arms[at].parts[0].text.is_empty()
        });
        let (mut values, mut is_taken) = (Vec::new(), false);
        for at in order {
            let before = self.named.clone();
            let matches = self.matches(subject, &arms[at].parts[0]);
            if matches == Some(false) {
                self.named = before;
                continue;
            }
            self.guards += usize::from(matches.is_none());
            let mut last = Vec::new();
            for arm in &arms[at..] {
                last = self.values(&arm.parts[1]);
                if last.is_empty() || arm.is(Role::Arm) {
                    break;
                }
            }
            values.extend(last);
            is_taken = matches.is_some();
            if is_taken {
                break;
            }
        }
        self.guards = guards;
        values.extend((!is_taken).then_some(Value::Nothing));
        values.extend(std::mem::replace(&mut self.broken, outer));
        values
    }

    /// `None` if it may be either.
    fn truth(&mut self, item: &'a Item) -> Option<bool> {
        let before = self.named.clone();
        match (&*item.text, &item.parts[..]) {
            _ if !item.is(Role::Operator) => {
                let values = self.values(item);
                let truths = Vec::from_iter(values.into_iter().map(|value| match value {
                    Value::Truth(truth) => Some(truth),
                    Value::Variable(_) => Some(true),
                    Value::Constant(it) => Some(!it.is(Role::Null)),
                    Value::Computed(it) => self.doubted(it),
                    _ => None,
                }));
                agreed(truths)
            }
            ("!", [inner]) => self.truth(inner).map(|it| !it),
            ("|", parts) => self.any(parts, Self::truth),
            ("&&", parts) => {
                let fails = self.any(parts, |run, part| run.truth(part).map(|it| !it));
                self.named = if fails == Some(true) { before } else { self.named.clone() };
                fails.map(|it| !it)
            }
            ("==" | "is", [subject, pattern]) => self.matches(subject, pattern),
            ("in", [subject, all]) => {
                let lists = self.values(all);
                let truths = Vec::from_iter(lists.into_iter().map(|list| match list {
                    Value::Constant(list) => self.is_among(subject, list),
                    _ => self.opaque(item),
                }));
                agreed(truths)
            }
            _ => self.opaque(item),
        }
    }

    fn opaque(&mut self, test: &'a Item) -> Option<bool> {
        self.mentions_state(test).then(|| self.doubted(test)).flatten()
    }

    fn doubted(&mut self, item: &'a Item) -> Option<bool> {
        self.doubt.get_or_insert(item);
        Some(false)
    }

    fn any(
        &mut self,
        items: impl IntoIterator<Item = &'a Item>,
        mut test: impl FnMut(&mut Self, &'a Item) -> Option<bool>,
    ) -> Option<bool> {
        let mut result = Some(false);
        for item in items {
            match test(self, item) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => result = None,
            }
        }
        result
    }

    fn is_among(&mut self, subject: &'a Item, list: &'a Item) -> Option<bool> {
        let mut table = Table::default();
        match self.reader.parts(list, &mut table).filter(|_| table.doubt.is_none()) {
            Some(parts) => self.any(parts, |run, part| run.matches(subject, part)),
            None if self.mentions_state(subject) => self.doubted(list),
            None => None,
        }
    }

    fn matches(&mut self, subject: &'a Item, pattern: &'a Item) -> Option<bool> {
        match (pattern.role, &*pattern.text, &pattern.parts[..]) {
            (Role::Any, name, _) => {
                let values = (!name.is_empty()).then(|| self.values(subject));
                self.locals.extend(values.map(|values| (name.to_owned(), values)));
                Some(true)
            }
            (Role::Operator, "when", [pattern, guard]) => match self.matches(subject, pattern) {
                Some(false) => Some(false),
                matches => self.truth(guard).filter(|holds| !holds || matches.is_some()),
            },
            _ if subject.is(Role::True) => self.truth(pattern),
            (Role::Operator, "!", [inner]) => self.matches(subject, inner).map(|it| !it),
            (Role::Operator, "|", parts) => self.any(parts, |run, part| run.matches(subject, part)),
            (Role::List, _, parts)
                if subject.is(Role::List) && subject.parts.len() == parts.len() =>
            {
                let (before, mut subjects) = (self.named.clone(), subject.parts.iter());
                let fails =
                    self.any(parts, |run, part| run.matches(subjects.next()?, part).map(|it| !it));
                self.named = if fails == Some(true) { before } else { self.named.clone() };
                fails.map(|it| !it)
            }
            _ => {
                let (subjects, patterns) = (self.values(subject), self.values(pattern));
                match (&subjects[..], &patterns[..]) {
                    (&[a], &[b]) => self.equals([a, b], [subject, pattern]),
                    _ => self.opaque(subject).or_else(|| self.opaque(pattern)),
                }
            }
        }
    }

    fn equals(&mut self, values: [Value<'a>; 2], items: [&'a Item; 2]) -> Option<bool> {
        let key = |at: usize| self.given[at].map(|(_, term)| &term.key);
        match values {
            [Value::Variable(a), Value::Variable(b)] => Some(key(a) == key(b)),
            [Value::Variable(at), Value::Constant(it)]
            | [Value::Constant(it), Value::Variable(at)] => {
                let Some(term) = self.reader.variant(it) else {
                    // Kotlin's `in SET ->`, and Ruby's `when *SET`.
                    return if it.is(Role::Name) {
                        self.is_among(items[0], it)
                    } else {
                        self.doubted(it)
                    };
                };
                let is_equal = term.is_state() && key(at) == Some(&term.key);
                self.named[at] = is_equal.then_some(term.at).or(self.named[at].take());
                Some(is_equal)
            }
            [Value::Truth(a), Value::Truth(b)] => Some(a == b),
            _ => self.opaque(items[0]).or_else(|| self.opaque(items[1])),
        }
    }

    /// Follows a call that is given the state to a function of this file.
    fn call(&mut self, call: &'a Item) -> Option<Values<'a>> {
        let function = self
            .reader
            .scopes
            .function(&call.text)
            .filter(|_| self.depth < DEEPEST && self.mentions_state(call))?;
        let receiver =
            self.local(if call.owner.is_empty() { "this" } else { &call.owner }).cloned();
        let parameters = &function.parts[0].parts;
        let own = parameters.len().checked_sub(call.parts.len()).filter(|&own| own < 2)?;
        let mut locals =
            Vec::from_iter(receiver.map(|it| {
                (parameters[..own].first().map_or("this", |it| &it.text).to_owned(), it)
            }));
        for (parameter, argument) in parameters[own..].iter().zip(&call.parts) {
            locals.push((parameter.text.to_string(), self.values(argument)));
        }
        let (outer, returned) =
            (std::mem::replace(&mut self.locals, locals), std::mem::take(&mut self.returned));
        let doubt = self.doubt.take();
        self.depth += 1;
        let mut values = self.values(&function.parts[1]);
        self.depth -= 1;
        values.extend(std::mem::replace(&mut self.returned, returned));
        self.locals = outer;
        // A function that is called only for its effect, as one that logs is, casts no doubt.
        std::mem::replace(&mut self.doubt, doubt).is_none().then_some(values)
    }
}

fn agreed(truths: Vec<Option<bool>>) -> Option<bool> {
    truths.first().copied().flatten().filter(|&first| truths.iter().all(|&it| it == Some(first)))
}

/// `self`, `this` and `Self` are one, and `this.state` is `state`.
fn is_same(a: &str, b: &str) -> bool {
    a == b
        || is_self(a) && is_self(b)
        || a.strip_prefix("this.") == Some(b)
        || b.strip_prefix("this.") == Some(a)
}

/// Go's `err`, `ErrInvalid` and `&InvalidMoveError{}`.
fn is_error(item: &Item) -> bool {
    let is_named = item.text == "err"
        || item.text.strip_prefix("Err").is_some_and(|it| it.starts_with(char::is_uppercase));
    let is_made = item.text.ends_with("Error")
        && item.text != "Error"
        && !item.is(Role::Name)
        && !item.owner.starts_with(char::is_uppercase);
    matches!(item.role, Role::Name | Role::Call | Role::List) && (is_named || is_made)
}
