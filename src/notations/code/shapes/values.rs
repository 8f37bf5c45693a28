//! What an item comes to without running anything: a state, a list of them, or a doubt.

use std::cell::Cell;

use super::super::scopes::Scopes;
use super::super::table::{Doubt, Table, Term};
use super::super::tree::{Item, Role};
use super::fields::Record;
use crate::base::Text;

/// How many names may stand for one another in a row.
const MOST_HOPS: usize = 8;

pub struct Reader<'a> {
    pub scopes: &'a Scopes<'a>,
    /// Steps of work that are left. Named lists can multiply, and branches are tried pair by pair.
    pub budget: Cell<usize>,
}

impl<'a> Reader<'a> {
    /// Says whether there was so much work left. If not, the whole file is refused.
    pub fn spend(&self, work: usize) -> bool {
        self.budget.set(self.budget.get().saturating_sub(work));
        self.budget.get() > 0
    }

    /// The collection that a name stands for, else the last name on the way to its value.
    pub fn resolve(&self, mut item: &'a Item, table: &mut Table) -> &'a Item {
        for _ in 0..MOST_HOPS {
            let Some(found) = self.scopes.find(item).filter(|_| item.is(Role::Name)) else { break };
            let is_followed = |it: &&Item| {
                matches!(
                    it.role,
                    Role::Name | Role::List | Role::Operator | Role::Loop | Role::Chain
                )
            };
            let Some(value) = found.value.as_deref().filter(is_followed) else { break };
            if let Some(at) = &found.changed {
                table.doubt.get_or_insert((Doubt::Changed, at.clone()));
            }
            item = value;
        }
        item
    }

    /// The elements or entries of a collection, with those that are spread into it.
    pub fn parts(&self, item: &'a Item, table: &mut Table) -> Option<Vec<&'a Item>> {
        let mut parts = Vec::new();
        self.gather(item, MOST_HOPS, &mut parts, table).then_some(parts)
    }

    fn gather(
        &self,
        item: &'a Item,
        hops: usize,
        parts: &mut Vec<&'a Item>,
        table: &mut Table,
    ) -> bool {
        let item = self.resolve(item, table);
        let is_union = item.is(Role::Operator) && matches!(&*item.text, "|" | "+");
        if !(item.is(Role::List) || is_union) || hops == 0 || !self.spend(item.parts.len()) {
            return false;
        }
        for part in &item.parts {
            let inner = if is_union {
                Some(part)
            } else {
                part.parts.first().filter(|_| part.is(Role::Spread))
            };
            match inner {
                Some(inner) if self.gather(inner, hops - 1, parts, table) => {}
                Some(_) => table.doubt(Doubt::Computed, part),
                None => parts.push(part),
            }
        }
        true
    }

    /// The fields of a tuple, a record, or a call that makes one.
    pub fn record(&self, item: &'a Item, table: &mut Table) -> Option<Record<'a>> {
        let named = self
            .scopes
            .find(item)
            .filter(|_| item.is(Role::Name))
            .and_then(|it| it.value.as_deref());
        match named.filter(|it| it.is(Role::Call)).unwrap_or(item) {
            call if call.is(Role::Call) => {
                call.parts
                    .iter()
                    .filter(|it| it.is(Role::Spread))
                    .for_each(|it| table.doubt(Doubt::Computed, it));
                Some(Record::new(&call.parts))
            }
            _ => self.parts(item, table).map(Record::new),
        }
    }

    /// The one state or event that `item` names, if it is a constant.
    pub fn term(&self, item: &'a Item) -> Option<Term> {
        let named = self.resolve(item, &mut Table::default());
        let mut term = Term::new(&named.text, &item.at);
        term.is_unknown =
            named.is(Role::Name) && !named.is_capitalised() && self.scopes.find(named).is_none();
        match named.role {
            Role::Null => return Some(Term::new("", &item.at)),
            Role::Name
                if named.path().is_some_and(|it| it == "None")
                    && self
                        .scopes
                        .enums
                        .iter()
                        .all(|it| it.parts.iter().all(|it| it.text != "None")) =>
            {
                return Some(Term::new("", &item.at));
            }
            Role::String | Role::Number | Role::Variant => {}
            Role::Name => {
                (term.family, term.value) = (named.family().into(), self.constant(named)?)
            }
            _ => return None,
        }
        Some(term)
    }

    /// The string that a constant stands for, which is empty if unknown. `None` for a variable.
    fn constant(&self, name: &'a Item) -> Option<Text> {
        let found = self.scopes.find(name);
        let value = match found {
            Some(found)
                if found.changed.is_some()
                    && found.value.as_ref().is_none_or(|it| !it.is(Role::Variant)) =>
            {
                return None;
            }
            Some(found) => Some(found.value.as_deref()?),
            None => name.receiver().and_then(|owner| {
                let entries =
                    self.scopes.find(&owner)?.value.as_deref()?.parts.iter().filter_map(Item::pair);
                entries.take(256).find(|(key, _)| key.text == name.text).map(|(_, value)| value)
            }),
        };
        let Some(value) = value else {
            let is_field =
                !name.owner.is_empty() && !name.is_capitalised() && name.family().is_empty();
            let is_function = name.owner.is_empty() && self.scopes.function(&name.text).is_some();
            return (!self.scopes.is_local(name) && !is_field && !is_function).then(Text::new);
        };
        let string = |it: &Item| it.is(Role::String).then(|| it.text.clone());
        let is_plain = |it: &Item| matches!(it.role, Role::String | Role::Number | Role::Pair);
        match value.role {
            Role::String | Role::Number => Some(string(value).unwrap_or_default()),
            Role::Variant => Some(
                value
                    .parts
                    .first()
                    .and_then(|it| string(it).or_else(|| string(it.parts.first()?)))
                    .unwrap_or_default(),
            ),
            // `StateType("Init")`, or `object()`.
            Role::Call
                if value.parts.iter().all(is_plain)
                    && self.scopes.function(&value.text).is_none()
                    && found.is_some_and(|it| !it.is_local) =>
            {
                Some(value.parts.first().and_then(string).unwrap_or_default())
            }
            _ => None,
        }
    }

    /// The states in `item`, which is one or a collection of them.
    pub fn terms(&self, item: &'a Item, table: &mut Table) -> Vec<Term> {
        let parts = self.parts(item, table).unwrap_or_else(|| vec![item]);
        let term = |part| {
            self.term(part).or_else(|| {
                table.doubt(Doubt::Computed, self.resolve(part, &mut Table::default()));
                None
            })
        };
        parts.into_iter().filter_map(term).collect()
    }

    /// The name of an event. One that is computed leaves its arrow without a label.
    pub fn event(&self, item: Option<&'a Item>) -> Text {
        item.and_then(|item| self.term(item)).map(|term| term.name).unwrap_or_default()
    }

    pub fn connect(&self, sources: &[Term], targets: &[Term], event: &str, table: &mut Table) {
        if self.spend(sources.len().saturating_mul(targets.len()).saturating_mul(10)) {
            table.connect(sources, targets, event);
        }
    }
}
