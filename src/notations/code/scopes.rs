//! What the names of one file stand for, and whether anything changes it later.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tree::{Item, Role, among, is_self, plain};
use crate::base::Text;

/// Methods that change a collection, in the form that [`plain`] gives.
const CHANGERS: &str = "put putall putifabsent add addall addrange tryadd insert set push append \
    unshift extend update setdefault remove removeall removeif retain retainall discard delete \
    pop popitem shift splice clear compute computeifabsent computeifpresent replace replaceall \
    store entry getmut valuesmut itermut differenceupdate unionwith exceptwith merge";
/// Functions that change their first argument.
const CHANGING: &str = "delete clear assign arraypush arrayunshift arraysplice copy";
/// Methods that give a part of a collection, and no copy.
const VIEWS: &str = "get getordefault fetch values items entries entryset getvalue";

struct Scope<'a> {
    item: &'a Item,
    outer: usize,
}

pub struct Definition<'a> {
    /// `None` for a parameter, and for a name that is only declared.
    pub value: Option<Cow<'a, Item>>,
    /// The first statement that changes it.
    pub changed: Option<Range<usize>>,
    /// Whether it belongs to a function.
    pub is_local: bool,
    /// Where it is given its value.
    pub at: Range<usize>,
}

/// A statement that changes what a name stands for.
struct Change<'a> {
    name: Item,
    statement: &'a Item,
    /// The entry that it adds, if it does no more and is sure to run.
    added: Option<Item>,
    /// The names in the heads of the loops around it: what they walk through, and their variables.
    walked: Vec<Item>,
}

pub struct Scopes<'a> {
    /// In the order in which they begin. The first is the file.
    scopes: Vec<Scope<'a>>,
    classes: FxHashMap<Text, Vec<usize>>,
    definitions: FxHashMap<(usize, Text), Definition<'a>>,
    /// `None` where two have one name.
    functions: FxHashMap<Text, Option<&'a Item>>,
    pub enums: Vec<&'a Item>,
}

/// Where a walk through the file is.
#[derive(Clone, Default)]
struct Place {
    scope: usize,
    is_conditional: bool,
    walked: Vec<Item>,
}

impl<'a> Scopes<'a> {
    pub fn new(file: &'a Item) -> Self {
        let (classes, definitions, functions, enums) = Default::default();
        let scopes = vec![Scope { item: file, outer: 0 }];
        let mut all = Self { scopes, classes, definitions, functions, enums };
        let mut changes = Vec::new();
        file.parts.iter().for_each(|part| all.visit(part, &Place::default(), &mut changes));
        all.apply(changes);
        all
    }

    pub fn find(&self, name: &Item) -> Option<&Definition<'a>> {
        self.definitions.get(&self.key(name)?)
    }

    pub fn function(&self, name: &str) -> Option<&'a Item> {
        *self.functions.get(name)?
    }

    /// Whether a name is, or is a field of, a parameter or a variable of a function.
    pub fn is_local(&self, name: &Item) -> bool {
        let first = name.owner.split('.').next().filter(|it| !it.is_empty()).unwrap_or(&name.text);
        let root = Item::atom(Role::Name, first, name.at.clone());
        !is_self(first)
            && self.find(&root).is_some_and(|it| {
                it.is_local
                    && it.value.as_ref().is_none_or(|it| !it.is(Role::Name) || !it.is_capitalised())
            })
    }

    fn around(&self, at: usize) -> impl Iterator<Item = usize> {
        let last = self.scopes.partition_point(|scope| scope.item.at.start <= at).saturating_sub(1);
        let outwards =
            std::iter::successors(Some(last), |&it| (it > 0).then(|| self.scopes[it].outer));
        outwards.filter(move |&it| it == 0 || self.scopes[it].item.at.contains(&at))
    }

    fn is_function(&self, scope: usize) -> bool {
        self.scopes[scope].item.is(Role::Function)
    }

    fn key(&self, name: &Item) -> Option<(usize, Text)> {
        let key = |scope: usize| {
            Some((scope, name.text.clone())).filter(|it| self.definitions.contains_key(it))
        };
        let mut around = self.around(name.at.start);
        match name.family() {
            _ if name.owner.is_empty() => around.find_map(key),
            "" => around.filter(|&scope| !self.is_function(scope)).find_map(key),
            class => self.classes.get(class)?.iter().copied().find_map(key),
        }
    }

    fn define(&mut self, scope: usize, name: &Item, value: Option<&'a Item>) {
        let (is_local, at) = (self.is_function(scope), name.at.clone());
        let definition =
            Definition { value: value.map(Cow::Borrowed), changed: None, is_local, at };
        self.definitions.entry((scope, name.text.clone())).or_insert(definition);
    }

    fn visit(&mut self, item: &'a Item, place: &Place, changes: &mut Vec<Change<'a>>) {
        let mut inner = Cow::Borrowed(place);
        match item.role {
            Role::Function | Role::Class | Role::Enum => {
                let scope = self.scopes.len();
                self.scopes.push(Scope { item, outer: place.scope });
                inner.to_mut().scope = scope;
                if item.is(Role::Function) {
                    item.parts[0].parts.iter().for_each(|name| self.define(scope, name, None));
                    self.functions
                        .entry(item.text.clone())
                        .and_modify(|it| *it = None)
                        .or_insert(Some(item));
                } else {
                    self.classes.entry(item.text.clone()).or_default().push(scope);
                    self.enums.extend(item.is(Role::Enum).then_some(item));
                }
            }
            Role::Variant => {
                // Go's constants belong to no named type.
                let is_bare = self.scopes[place.scope].item.text.is_empty();
                self.define(if is_bare { 0 } else { place.scope }, item, Some(item));
            }
            Role::Define | Role::Assign => self.assign(item, place, changes),
            Role::Call | Role::Chain => {
                changes.extend(change(item, place));
                if item.steps().iter().flat_map(|step| &step.parts).any(|it| it.is(Role::Function))
                {
                    let first = &item.steps()[0];
                    let walked = first.parts.iter().filter_map(root).chain(root(item));
                    inner.to_mut().walked = walked.take(4).collect();
                    inner.to_mut().is_conditional |= !inner.walked.is_empty();
                    let blocks = item
                        .steps()
                        .iter()
                        .flat_map(|step| &step.parts)
                        .filter(|it| it.is(Role::Function));
                    let given = blocks.flat_map(|it| &it.parts[0].parts).take(8).cloned();
                    inner.to_mut().walked.extend(given.chain([Item::atom(Role::Name, "it", 0..0)]));
                }
            }
            Role::Loop => {
                let Place { walked, is_conditional, .. } = inner.to_mut();
                *is_conditional = true;
                for head in item.parts.iter().filter(|part| !part.is(Role::Block)) {
                    head.holds(&mut |it| {
                        walked.extend(root(it));
                        walked.len() > 16
                    });
                }
            }
            Role::If | Role::Match if !place.is_conditional => inner.to_mut().is_conditional = true,
            _ => {}
        }
        // A chain has spoken for its own steps.
        for step in item.steps() {
            let parts = match step.role {
                Role::Call | Role::Index => &step.parts[..],
                _ if item.is(Role::Chain) => std::slice::from_ref(step),
                _ => &step.parts,
            };
            parts.iter().for_each(|part| self.visit(part, &inner, changes));
        }
    }

    fn assign(&mut self, item: &'a Item, place: &Place, changes: &mut Vec<Change<'a>>) {
        let Some(target) = item.parts.first() else { return };
        let value = item.parts.get(1);
        let mut change = |name, added: Option<Item>| {
            let added = added.filter(|_| !place.is_conditional && item.text == "=");
            changes.push(Change { name, statement: item, added, walked: place.walked.clone() });
        };
        match (target.steps(), value) {
            ([name], _) if name.is(Role::Name) => {
                let is_field = !name.owner.is_empty();
                let class = || self.around(name.at.start).find(|&it| !self.is_function(it));
                let scope = match self.key(name) {
                    _ if item.is(Role::Define) && !is_field => place.scope,
                    Some((scope, _)) => scope,
                    None if name.family().is_empty() => class().unwrap_or(0),
                    None => {
                        let entry = value.map(|it| {
                            vec![Item { role: Role::String, ..name.clone() }, it.clone()]
                        });
                        let entry = entry.map(|both| Item::new(Role::Pair, both, item.at.clone()));
                        return name
                            .receiver()
                            .into_iter()
                            .for_each(|it| change(it, entry.clone()));
                    }
                };
                let is_plain = item.is(Role::Define) || item.text == "=";
                let is_blank =
                    |it: &Item| it.is(Role::Null) || it.is(Role::List) && it.parts.is_empty();
                match self.definitions.get_mut(&(scope, name.text.clone())) {
                    None if is_plain => self.define(scope, name, value),
                    Some(_) if value.is_none_or(|it| it.path() == name.path()) => {}
                    Some(old)
                        if is_plain
                            && !old.is_local
                            && old.value.as_deref().is_none_or(is_blank) =>
                    {
                        (old.value, old.at) = (value.map(Cow::Borrowed), name.at.clone());
                    }
                    _ => change(name.clone(), None),
                }
            }
            ([name, index], Some(value)) if name.is(Role::Name) && index.is(Role::Index) => {
                let both = index.parts.iter().take(1).chain([value]).cloned().collect();
                change(name.clone(), Some(Item::new(Role::Pair, both, item.at.clone())));
            }
            _ if target.is(Role::List) => {
                let names =
                    target.parts.iter().filter(|it| it.is(Role::Name) && item.is(Role::Define));
                names.for_each(|name| self.define(place.scope, name, None));
            }
            _ => root(target).into_iter().for_each(|name| change(name, None)),
        }
    }

    /// An empty collection that one stretch of plain statements fills counts as written whole.
    fn apply(&mut self, changes: Vec<Change>) {
        let mut fillers = FxHashMap::default();
        for Change { name, statement, added, walked } in changes {
            // In `table.draft.push(x)` it is `table` that changes.
            let key = std::iter::successors(Some(name.clone()), Item::receiver)
                .take(8)
                .enumerate()
                .find_map(|(up, it)| Some((self.key(&it)?, up)));
            let value = key.as_ref().and_then(|(key, _)| self.definitions[key].value.as_deref());
            // To give a name another value leaves the old one as it was.
            let is_rebinding = matches!(&statement.parts[..], [place, _] if place.is(Role::Name) && place.text == name.text)
                && statement.text == "=";
            let is_walked = walked.iter().any(|it| it.text == name.text);
            let mut reached = if is_walked { walked } else { Vec::new() };
            reached.extend(value.and_then(viewed));
            reached.retain(|it| !is_rebinding && it.text != name.text);
            for key in Vec::from_iter(reached.iter().filter_map(|it| self.key(it))) {
                let is_collection =
                    |it: &&mut Definition| it.value.as_ref().is_some_and(|it| it.is(Role::List));
                if let Some(it) = self.definitions.get_mut(&key).filter(is_collection) {
                    it.changed.get_or_insert(statement.at.clone());
                }
            }
            let scope = self.around(statement.at.start).next();
            let Some((key, up)) = key else { continue };
            let Some(definition) = self.definitions.get_mut(&key) else { continue };
            let is_empty = definition
                .value
                .as_ref()
                .is_some_and(|it| it.is(Role::List) && it.parts.is_empty());
            let filler = *fillers.entry(key).or_insert(scope.filter(|_| is_empty));
            match (added.filter(|_| up == 0 && filler == scope), &mut definition.value) {
                (Some(added), Some(list)) => list.to_mut().push(added),
                _ => _ = definition.changed.get_or_insert(statement.at.clone()),
            }
        }
    }
}

/// The name that an expression begins with.
fn root(item: &Item) -> Option<Item> {
    let first = item.steps().first()?;
    match first.role {
        Role::Name => Some(first.clone()),
        Role::Call => first.receiver(),
        _ => None,
    }
}

/// The name of the collection that `value` is, or is a part of.
fn viewed(value: &Item) -> Option<Item> {
    let is_view = |step: &Item| !step.is(Role::Call) || among(VIEWS, &plain(&step.text));
    root(value).filter(|_| value.steps().iter().all(is_view))
}

fn change<'a>(item: &'a Item, place: &Place) -> Option<Change<'a>> {
    let changes = |step: &Item| step.is(Role::Call) && among(CHANGERS, &plain(&step.text));
    // What follows a call that makes a copy changes only the copy.
    let is_copy = |step: &Item| step.is(Role::Call) && !among(VIEWS, &plain(&step.text));
    let is_function = matches!(&*item.owner, "" | "Object" | "maps") && item.is(Role::Call);
    let name = match item.steps().iter().find(|step| is_copy(step)) {
        _ if is_function && among(CHANGING, &plain(&item.text)) => root(item.parts.first()?)?,
        Some(step) if changes(step) => root(item)?,
        _ => return None,
    };
    let added = item.added().filter(|_| !place.is_conditional);
    Some(Change { name, statement: item, added, walked: place.walked.clone() })
}
