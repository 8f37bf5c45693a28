//! Finds the tables in the tree of a file. Each shape is recognised once, for all languages.

mod branches;
mod calls;
mod evaluate;
mod fields;
mod maps;
mod records;
mod values;

use std::cell::Cell;
use std::collections::BTreeMap;

use self::calls::Pending;
pub use self::fields::is_field;
use self::fields::{Record, gist};
use self::values::Reader;
use super::Fault;
use super::scopes::Scopes;
use super::table::{Doubt, Table, Term};
use super::tree::{Item, Role, among, is_self, plain};
use crate::base::{Limit, Limits, Text};
use crate::models::words;

/// A step here costs about as much as this many of the matcher's.
const WORK_PER_STEP: usize = 10;

/// A function with one of these words in its name is given one row by each call.
const ROW_WORDS: &str = "transition transitions allow permit rule";
/// Ruby's blocks that hold one machine each.
const MACHINE_BLOCKS: &str = "aasm state_machine workflow";
/// A table with one of these words in its name lists the sources of each state.
const BACKWARD_WORDS: &str = "prev previous predecessor predecessors sources";

/// Every table, in the order of the source. Some are only maps that a link may mean as one.
pub fn tables(file: &Item, limits: &Limits) -> Result<Vec<Table>, Fault> {
    let scopes = Scopes::new(file);
    let budget = Cell::new(limits.get(Limit::Work) / WORK_PER_STEP);
    let reader = Reader { scopes: &scopes, budget };
    let (tables, chains, calls) = Default::default();
    let mut finder = Finder { reader: &reader, file, tables, chains, calls };
    finder.visit(file, &Place::default());
    let mut tables = finder.finish();
    tables.iter_mut().for_each(Table::doubt_strangers);
    tables.sort_by_key(|table| table.at.start);
    if reader.spend(0) { Ok(tables) } else { Err(Fault::Limit(Limit::Work, 0..0)) }
}

/// A name, and those around it.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Home {
    at: [usize; 2],
    path: Vec<Text>,
}

impl Home {
    fn within(&self, name: &str, item: &Item) -> Self {
        let path = self.path.iter().cloned().chain((!name.is_empty()).then(|| name.into()));
        Self { at: [item.at.start, item.at.end], path: path.collect() }
    }

    fn take(&self, table: Table) -> Table {
        Table { path: self.path.clone(), at: self.at[0]..self.at[1], ..table }
    }
}

/// Where a walk through the file is.
#[derive(Clone, Default)]
struct Place<'a> {
    /// The nearest name of any kind, the nearest function or class, and the nearest class.
    name: Home,
    scope: Home,
    class: Option<Home>,
    /// What makes the code here run only sometimes, or several times.
    condition: Option<&'a Item>,
    /// What changes the value that this is a part of.
    change: Option<std::ops::Range<usize>>,
    pending: Pending<'a>,
}

/// A call that is one row, and what makes it run only sometimes.
type RowCall<'a> = (&'a Item, Option<&'a Item>);

struct Finder<'r, 'a> {
    reader: &'r Reader<'a>,
    file: &'a Item,
    tables: Vec<Table>,
    /// What chains of calls have said, by their home and by what they are called on.
    chains: BTreeMap<Home, BTreeMap<Text, Table>>,
    /// Calls that are one row each, by their home and their whole name.
    calls: BTreeMap<(Home, String), Vec<RowCall<'a>>>,
}

impl<'a> Finder<'_, 'a> {
    fn visit(&mut self, item: &'a Item, place: &Place<'a>) {
        if item.parts.is_empty() && !item.is(Role::Call) || !self.reader.spend(1) {
            return;
        }
        let mut inner = place.clone();
        match (item.role, &item.parts[..]) {
            (Role::Class | Role::Enum, _) => {
                let home = place.name.within(&item.text, item);
                inner = Place {
                    name: home.clone(),
                    scope: home.clone(),
                    class: Some(home),
                    ..Place::default()
                };
                self.variants(item, &inner);
            }
            (Role::Function, [parameters, body]) => {
                if !item.text.is_empty() {
                    let home = place.name.within(&item.owner, item).within(&item.text, parameters);
                    inner = Place {
                        name: home.clone(),
                        scope: home,
                        class: inner.class,
                        ..Place::default()
                    };
                }
                let table = self.reader.branches(&parameters.parts, body);
                self.add(table, body, &inner);
            }
            (Role::Define | Role::Assign, [name, value]) if name.is(Role::Name) => {
                // The anchors of YAML are read where they stand.
                if name.text.starts_with('&') {
                    return;
                }
                inner.name = place.name.within(&name.text, name);
                let found = self.reader.scopes.find(name).filter(|it| it.at == name.at);
                inner.change = found.and_then(|it| it.changed.clone());
                let value = found.and_then(|it| it.value.as_deref()).unwrap_or(value);
                if value.is(Role::Match) && found.is_some_and(|it| !it.is_local) {
                    self.add(self.reader.branches(&[], value), value, &inner);
                }
                return self.value(value, &inner);
            }
            (Role::Pair, [key, value]) => {
                inner.name = place.name.within(&key.text, key);
                return self.value(value, &inner);
            }
            (Role::List, _) if self.collection(item, place) => return,
            (Role::Call | Role::Chain, _) => return self.chain(item, inner),
            (Role::If | Role::Match | Role::Loop, _) => inner.condition = Some(item),
            _ => {}
        }
        item.parts.iter().for_each(|part| self.visit(part, &inner));
    }

    /// Visits what a name is given. If that is the name of a table, the table has both.
    fn value(&mut self, value: &'a Item, place: &Place<'a>) {
        let is_anchor = value.is(Role::Name) && value.text.starts_with('&');
        let is_whole =
            matches!(value.role, Role::Name | Role::Operator) && self.collection(value, place);
        if is_anchor && !is_whole && place.name.path.len() < 8 {
            self.visit(self.reader.resolve(value, &mut Table::default()), place);
        } else if !is_whole {
            self.visit(value, place);
        }
    }

    /// Says whether `item` is a machine, so that nothing in it is another.
    fn collection(&mut self, item: &'a Item, place: &Place<'a>) -> bool {
        if self.configuration(item, place) {
            return true;
        }
        let table = self.reader.collection(item);
        // What seems a table with computed parts may only be the record that holds one.
        if table
            .as_ref()
            .is_some_and(|it| it.is_machine() && matches!(it.doubt, Some((Doubt::Computed, _))))
        {
            let before = self.tables.len();
            item.parts
                .iter()
                .filter(|it| it.is(Role::Pair))
                .for_each(|part| self.visit(part, place));
            if self.tables[before..].iter().any(Table::is_machine) {
                return true;
            }
            self.tables.truncate(before);
        }
        let is_machine = table.as_ref().is_some_and(Table::is_machine);
        self.add(table, self.reader.resolve(item, &mut Table::default()), place);
        is_machine
    }

    /// A record or a call that has a table as one field, and its start as another.
    fn configuration(&mut self, item: &'a Item, place: &Place<'a>) -> bool {
        let reader = self.reader;
        let entries = || item.parts.iter().filter_map(Item::pair);
        let field = |names: &str| entries().find(|(key, _)| among(names, &gist(key)));
        let first = item.parts.first().filter(|_| item.text == "NewFSM");
        let initial = field("initial initialmarking init").map(|(_, it)| it).or(first);
        let named = ["transitions", "states", "events"].into_iter().filter_map(field);
        let mut bodies = named.chain(first.and(item.parts.get(1)).map(|it| (it, it)));
        let read = |(key, body)| {
            Some((
                key,
                body,
                reader.collection(body).filter(|it| initial.is_some() || it.is_machine())?,
            ))
        };
        let Some((key, body, mut table)) = bodies.find_map(read) else { return false };
        table.initial.extend(initial.and_then(|it| reader.term(it)).filter(Term::is_state));
        table.finals.extend(
            field("final").into_iter().flat_map(|(_, it)| reader.terms(it, &mut Table::default())),
        );
        if let Some((_, states)) = field("states") {
            table.listed.extend(reader.terms(states, &mut Table::default()));
        }
        if let Some((_, exits)) = field("on") {
            reader.onward(
                exits,
                &[Term::new(Term::ANY, &exits.at)],
                "",
                Default::default(),
                &mut table,
            );
        }
        let mut inner = place.clone();
        inner.name.path.extend(key.is(Role::String).then(|| key.text.clone()));
        inner.name.at =
            if place.name.path.is_empty() { [key.at.start, key.at.end] } else { inner.name.at };
        self.add(Some(table), reader.resolve(body, &mut Table::default()), &inner);
        true
    }

    fn add(&mut self, table: Option<Table>, body: &Item, place: &Place) {
        let Some(table) = table else { return };
        let mut table = place.name.take(Table { body: body.at.start, ..table });
        table.doubt = table.doubt.or(place.change.clone().map(|at| (Doubt::Changed, at)));
        if table.path.is_empty() {
            table.at = body.at.clone();
        }
        let name = plain(table.name());
        let is_backward =
            words(table.name()).any(|word| among(BACKWARD_WORDS, &word.to_lowercase()));
        if is_backward || name.ends_with("allowedfrom") || name.ends_with("validfrom") {
            table.rows.iter_mut().for_each(|row| std::mem::swap(&mut row.from, &mut row.to));
        }
        // What `convert` writes has its start and its ends beside it.
        if table.path == ["TRANSITIONS"] {
            for (name, states) in [("INITIAL", &mut table.initial), ("FINAL", &mut table.finals)] {
                let found =
                    self.reader.scopes.find(&Item::atom(Role::Name, name, self.file.at.clone()));
                let value = found.and_then(|it| it.value.as_deref());
                states.extend(
                    value
                        .into_iter()
                        .flat_map(|it| self.reader.terms(it, &mut Table::default()))
                        .filter(Term::is_state),
                );
            }
        }
        self.tables.push(table);
    }

    fn chain(&mut self, item: &'a Item, mut place: Place<'a>) {
        let (reader, first) = (self.reader, &item.steps()[0]);
        let root = first.owner.split('.').find(|it| !is_self(it)).unwrap_or_default();
        let is_own = first.owner.split('.').next().is_some_and(is_self);
        if among(MACHINE_BLOCKS, &first.text) && first.is(Role::Call) {
            let name = first.parts.first().filter(|it| it.is(Role::String));
            let home =
                place.name.within(&first.text, first).within(name.map_or("", |it| &it.text), first);
            (place.name, place.class) = (home.clone(), Some(home));
            let initial = Record::new(&first.parts).get("initial").and_then(|it| reader.term(it));
            self.chained(&place, "").initial.extend(initial);
        }
        let mut said = Table::default();
        place.pending = reader.chain(item.steps(), place.pending, &mut said);
        if let Some(condition) = place.condition.filter(|_| !said.rows.is_empty()) {
            said.doubt(Doubt::Computed, condition);
        }
        let is_row = said.rows.is_empty();
        if !is_row || said.doubt.is_some() || !said.initial.is_empty() || !said.listed.is_empty() {
            merge(self.chained(&place, root), said);
        }
        for step in item.steps() {
            let names_rows =
                || words(&step.text).any(|word| among(ROW_WORDS, &word.to_lowercase()));
            if is_row
                && step.is(Role::Call)
                && step.parts.len() > 1
                && names_rows()
                && !is_query(step)
            {
                let home = place.class.clone().filter(|_| is_own).unwrap_or(place.scope.clone());
                let name = format!("{}.{}", first.owner, step.text);
                self.calls.entry((home, name)).or_default().push((step, place.condition));
            }
            match step.role {
                Role::Call if self.configuration(step, &place) => {}
                Role::Call | Role::Index => step.parts.iter().for_each(|it| self.visit(it, &place)),
                // What is called on a list makes something else of it.
                Role::List => self.visit(
                    step,
                    &Place {
                        change: Some(item.parts[1].at.clone())
                            .filter(|_| !place.name.path.is_empty() && !is_lookup(&item.parts[1])),
                        ..place.clone()
                    },
                ),
                _ => self.visit(step, &place),
            }
        }
    }

    /// A machine may be configured by several methods of one class.
    fn chained(&mut self, place: &Place, root: &str) -> &mut Table {
        let home = place.class.as_ref().unwrap_or(&place.scope);
        self.chains.entry(home.clone()).or_default().entry(root.into()).or_default()
    }

    /// An enum whose variants each name their targets: as arguments, in a method, or in a field
    /// that is set later.
    fn variants(&mut self, item: &'a Item, place: &Place<'a>) {
        let mut maps: BTreeMap<&str, Vec<(&Item, &Item)>> = BTreeMap::new();
        for variant in item.parts.iter().filter(|it| it.is(Role::Variant)) {
            for part in &variant.parts {
                let (name, value) = match (part.role, part.parts.last()) {
                    (Role::Function, Some(body)) => {
                        (&*part.text, body.parts.last().filter(|_| body.parts.len() == 1))
                    }
                    (Role::List, _) => ("", part.parts.iter().find(|it| it.is(Role::List))),
                    _ => continue,
                };
                let value =
                    value.map(|it| it.parts.first().filter(|_| it.is(Role::Return)).unwrap_or(it));
                maps.entry(name).or_default().push((variant, value.unwrap_or(part)));
            }
        }
        let statements = item.parts.iter().filter(|it| it.is(Role::Function) && it.text.is_empty());
        let mut fields: BTreeMap<&str, Table> = BTreeMap::new();
        for statement in statements.flat_map(|it| &it.parts[1].parts) {
            if let (Role::Assign, [field, value]) = (statement.role, &statement.parts[..])
                && !field.family().is_empty()
            {
                let table = fields.entry(&field.text).or_default();
                let from = [Term::new(field.family(), &field.at)];
                self.reader.connect(&from, &self.reader.terms(value, table), "", table);
                table.listed.extend(from);
            }
        }
        let maps = maps
            .into_iter()
            .map(|(name, entries)| (name, self.reader.map(entries, Table::default())));
        for (name, table) in Vec::from_iter(maps.chain(fields).filter(|(_, it)| it.is_machine())) {
            self.add(
                Some(table),
                item,
                &Place { name: place.name.within(name, item), ..place.clone() },
            );
        }
    }

    fn finish(mut self) -> Vec<Table> {
        let written = self.tables.len();
        for ((home, _), calls) in std::mem::take(&mut self.calls) {
            let items = Vec::from_iter(calls.iter().map(|it| it.0));
            let mut table = self.reader.rows(&items, Table::default());
            calls
                .iter()
                .filter_map(|it| it.1)
                .for_each(|condition| table.doubt(Doubt::Computed, condition));
            // A row that is added by a call belongs to the table that has its states.
            let added = items.iter().filter(|it| plain(&it.text) == "addtransition");
            for call in added.take(64) {
                let values = call.parts.iter().map(|it| it.pair().map_or(it, |(_, value)| value));
                let names = Vec::from_iter(values.filter_map(|it| self.reader.term(it)));
                let has = |it: &&mut Table| {
                    it.rows.iter().any(|row| names.iter().any(|it| it.key == row.from.key))
                };
                for other in self.tables[..written].iter_mut().filter(has) {
                    other.doubt(Doubt::Changed, call);
                    table.doubt.get_or_insert((Doubt::Changed, call.at.clone()));
                }
            }
            let at =
                if home.path.is_empty() { items[0].at.clone() } else { home.at[0]..home.at[1] };
            let is_listed = self.tables[..written].iter().any(|it| {
                it.is_machine() && it.rows.iter().any(|row| items[0].at.contains(&row.at.start))
            });
            let mut table = Table { at, body: items[0].at.start, ..home.take(table) };
            table.path.extend(table.path.is_empty().then(|| items[0].text.clone()));
            self.tables.extend((table.is_machine() && !is_listed).then_some(table));
        }
        for (home, roots) in self.chains {
            let (machines, rest): (Vec<_>, Vec<_>) =
                roots.into_iter().partition(|(_, it)| !it.rows.is_empty());
            let is_alone = machines.len() == 1;
            for (root, mut table) in machines {
                for (_, other) in &rest {
                    merge(
                        &mut table,
                        if is_alone {
                            other.clone()
                        } else {
                            Table { doubt: other.doubt.clone(), ..Table::default() }
                        },
                    );
                }
                let first = table.rows[0].at.clone();
                let mut table = Table { body: first.start, ..home.take(table) };
                table.path.extend(
                    (!root.is_empty() && (!is_alone || home.path.is_empty())).then_some(root),
                );
                table.at = if home.path.is_empty() { first } else { table.at };
                self.tables.push(table);
            }
        }
        self.tables
    }
}

fn merge(table: &mut Table, other: Table) {
    table.rows.extend(other.rows);
    table.listed.extend(other.listed);
    table.initial.extend(other.initial);
    table.doubt = table.doubt.take().or(other.doubt);
}

/// `canTransition(A, B)` asks, and adds no row.
fn is_query(call: &Item) -> bool {
    words(&call.text).next().is_some_and(|it| {
        among("can is assert check validate ensure expect log", &it.to_lowercase())
    })
}

fn is_lookup(step: &Item) -> bool {
    !step.is(Role::Call) || among("get fetch getordefault getvalue", &plain(&step.text))
}
