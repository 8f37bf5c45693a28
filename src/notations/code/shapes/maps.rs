//! Maps: from a state to its targets, to its events or to a record of both, or from a pair.
//!
//! A map of maps can be meant in several ways. Each is tried, and the one in which most arrows lead
//! to the map's own states stands. No other encoding has a say in that.

use rustc_hash::FxHashSet;

use super::super::table::{Doubt, Standing, Table, Term, are_kin};
use super::super::tree::{Item, Role, among};
use super::fields::{EVENT, EXITS, FROM, REMARKS, Record, TO, gist};
use super::records::Line;
use super::values::Reader;

type Entry<'a> = (&'a Item, &'a Item);

/// How to read what a state leads to.
#[derive(Clone, Copy, Default)]
pub struct Way {
    /// Whether the keys of a map are targets, and not events.
    keys_are_targets: bool,
    /// The place of the target in a tuple such as `(event, target)`.
    place: usize,
    /// Whether the keys of a map are delays.
    is_timed: bool,
    depth: usize,
}

/// Values are never nested deeper, but names may lead in a circle.
const DEEPEST: usize = 6;

impl<'a> Reader<'a> {
    /// The table that a list or a map is, if it has any arrow.
    pub fn collection(&self, item: &'a Item) -> Option<Table> {
        let mut blank = Table::default();
        let parts = self.parts(item, &mut blank)?;
        if let Some(table) = spelled(&parts, blank.clone()) {
            return Some(table);
        }
        let mut entries = Vec::from_iter(parts.iter().filter_map(|part| part.pair()));
        let names = |field: &str| {
            entries.iter().any(|(key, value)| key.text == field && self.term(value).is_some())
        };
        // One row is no map, whatever its states are called.
        if names("from") && names("to") {
            return None;
        }
        let mut tables = Vec::new();
        if entries.is_empty() {
            let are_keyed = parts.iter().all(|it| it.parts.len() == 2 && it.parts[0].is_tuple());
            tables.extend((!are_keyed).then(|| self.rows(&parts, blank.clone())));
            // `{ A, new() { … } }` is an entry too.
            let is_entry = |it: &&&Item| {
                it.is(Role::List) && it.parts.len() == 2 && it.parts[0].pair().is_none()
            };
            entries.extend(parts.iter().filter(is_entry).map(|it| (&it.parts[0], &it.parts[1])));
        }
        if !entries.is_empty() {
            let stray = parts
                .iter()
                .find(|it| it.parts.len() != 2 || !matches!(it.role, Role::Pair | Role::List));
            stray.inspect(|it| blank.doubt(Doubt::Computed, it));
            tables.push(self.map(entries, blank));
        }
        best(tables).filter(|table| !table.rows.is_empty())
    }

    pub fn map(&self, mut entries: Vec<Entry<'a>>, blank: Table) -> Table {
        if entries.iter().any(|(key, _)| {
            matches!(key.role, Role::List | Role::Call | Role::Pair) && key.parts.len() == 2
        }) {
            return self.by_pairs(&entries, blank);
        }
        // Of two entries with one key, the last counts.
        let mut seen = FxHashSet::default();
        entries.reverse();
        entries
            .retain(|(key, _)| self.term(key).is_none_or(|it| seen.insert((it.family, it.name))));
        entries.reverse();
        let records = Vec::from_iter(
            entries.iter().filter_map(|(_, it)| self.record(it, &mut Table::default())),
        );
        let mut tables = Vec::new();
        let is_row = |it: &Record| it.get(FROM).is_some() && it.get(TO).is_some();
        let inner =
            records.iter().filter_map(|it| self.record(it.placed.first()?, &mut Table::default()));
        if records.iter().cloned().chain(inner).any(|it| is_row(&it)) {
            tables.push(self.by_events(&entries, blank.clone()));
        }
        if records.iter().any(|it| self.describes_state(it)) {
            tables.push(self.by_states(&entries, blank.clone(), |value, from, table| {
                self.state(value, from, 0, table)
            }));
        }
        if !tables.iter().any(Table::is_machine) {
            let has_maps = records.iter().any(|it| !it.named.is_empty());
            let has_tuples =
                records.iter().flat_map(|it| &it.placed).any(|it| !it.parts.is_empty());
            let ways = [(true, false, 0), (has_maps, true, 0), (has_tuples, false, 1)];
            for (_, keys_are_targets, place) in ways.into_iter().filter(|it| it.0) {
                let way = Way { keys_are_targets, place, ..Way::default() };
                tables.push(self.by_states(&entries, blank.clone(), |value, from, table| {
                    self.onward(value, from, "", way, table)
                }));
            }
            tables.extend(has_maps.then(|| self.transposed(&entries, blank)));
        }
        best(tables).unwrap_or_default()
    }

    fn describes_state(&self, record: &Record<'a>) -> bool {
        let is_exit = |(name, value): &(String, &'a Item)| {
            among(EXITS, name)
                && (record.get(REMARKS).is_some()
                    || self.parts(value, &mut Table::default()).is_some())
        };
        record.named.iter().any(is_exit)
    }

    fn by_states(
        &self,
        entries: &[Entry<'a>],
        mut table: Table,
        read: impl Fn(&'a Item, &[Term], &mut Table),
    ) -> Table {
        for &(key, value) in entries {
            let sources = self.terms(key, &mut table);
            read(value, &sources, &mut table);
            table.listed.extend(sources);
        }
        if entries.iter().all(|(_, value)| self.term(value).is_some()) {
            table.standing = Standing::Possible;
        }
        // Among lists, a name that is no state of the table is a list that another file defines.
        let is_bare = |it: &&'a Item| self.resolve(it, &mut Table::default()).is(Role::Name);
        if entries.iter().any(|(_, value)| value.is(Role::List)) {
            let bare = Vec::from_iter(entries.iter().map(|it| it.1).filter(is_bare));
            let places = FxHashSet::from_iter(bare.iter().map(|it| it.at.start));
            let known =
                table.rows.iter().map(|row| &row.to).filter(|it| !places.contains(&it.at.start));
            let known = FxHashSet::from_iter(known.chain(&table.listed).map(|it| it.key.clone()));
            let unknown = bare.iter().find(|it| {
                self.term(it).is_some_and(|it| it.is_state() && !known.contains(&it.key))
            });
            unknown.inspect(|it| table.doubt(Doubt::Computed, it));
        }
        let first = table.listed.iter().find(|it| !it.family.is_empty());
        let families = FxHashSet::from_iter(table.listed.iter().map(|it| &it.family));
        let foreign = table.rows.iter().find(|row| {
            !families.contains(&row.to.family) && first.is_some_and(|it| !are_kin(it, &row.to))
        });
        table.doubt =
            table.doubt.take().or(foreign.map(|row| (Doubt::Computed, row.to.at.clone())));
        table
    }

    /// Reads the record of one state, as XState has them.
    pub fn state(&self, value: &'a Item, from: &[Term], depth: usize, table: &mut Table) {
        let parts = if value.is(Role::Call) {
            Some(value.parts.iter().collect())
        } else {
            self.parts(value, table)
        };
        let Some(parts) = parts.filter(|_| depth < DEEPEST) else {
            if !value.is(Role::Null) {
                table.doubt(Doubt::Computed, value);
            }
            return;
        };
        for part in parts {
            let Some((key, value)) = part.pair() else {
                match part.role {
                    Role::List => self.state(part, from, depth + 1, table),
                    Role::Function => {}
                    _ => table.doubt(Doubt::Computed, part),
                }
                continue;
            };
            let way = Way { is_timed: key.text == "after", ..Way::default() };
            let mut onward = |event| self.onward(value, from, event, way, table);
            let is_named =
                || self.term(value).is_some() && self.scopes.function(&value.text).is_none();
            match &*gist(key) {
                "states" => table.doubt(Doubt::Nested, key),
                "invoke" => self.state(value, from, depth + 1, table),
                "ondone" | "onerror" | "always" => onward(&key.text),
                "onsuccess" | "onfailure" | "onfail" | "ontimeout" if is_named() => {
                    onward(&key.text)
                }
                name if among(EXITS, name) && !matches!(value.role, Role::True | Role::False) => {
                    onward("")
                }
                _ => {}
            }
        }
    }

    /// Adds the arrows to whatever `value` names.
    pub fn onward(&self, value: &'a Item, from: &[Term], event: &str, way: Way, table: &mut Table) {
        if let Some(mut target) = self.term(value) {
            // XState's `#machine.state`, and `.state` from the top.
            if let Some((_, name)) =
                target.name.rsplit_once(['.', '#']).filter(|_| target.name.starts_with(['#', '.']))
            {
                target = Term::new(name, &target.at);
            }
            return self.connect(from, &[target], event, table);
        }
        let is_made = value.is(Role::Call)
            && value.is_capitalised()
            && self.scopes.function(&value.text).is_none();
        let parts =
            if is_made { Some(value.parts.iter().collect()) } else { self.parts(value, table) };
        let Some(parts) = parts.filter(|_| way.depth < DEEPEST) else {
            if !value.is(Role::False) {
                table.doubt(Doubt::Computed, self.resolve(value, &mut Table::default()));
            }
            return;
        };
        let (record, inner) =
            (Record::new(parts.iter().copied()), Way { depth: way.depth + 1, ..way });
        let is_arrow = way.depth > 0 || !event.is_empty() || record.get("target").is_some();
        if let Some(target) = record.get(TO).filter(|_| is_arrow) {
            // A row with a source of its own is in a table of its own.
            let own = record.get(FROM).and_then(|source| self.term(source));
            if own.is_some_and(|own| from.iter().all(|it| it.key != own.key)) {
                return table.doubt(Doubt::Computed, value);
            }
            let named = self.event(record.get(EVENT).filter(|_| event.is_empty()));
            let event = if event.is_empty() { &named } else { event };
            self.onward(target, from, event, inner, table);
        } else if !record.named.is_empty() && is_arrow && record.placed.is_empty() {
            // With actions and no target, XState stays where it is.
            if record.get("actions").is_none() {
                table.doubt(Doubt::Computed, value);
            }
        } else if !event.is_empty() && has_action(value) {
            self.onward(&value.parts[0], from, event, inner, table);
        } else if is_made && !is_arrow {
            table.doubt(Doubt::Computed, value);
        } else if is_made
            || way.depth > 0 && event.is_empty() && value.is(Role::List) && parts.len() > 1
        {
            let named = self.event(
                record.placed.get(1 - way.place).copied().filter(|it| !it.text.contains(' ')),
            );
            match record.placed.get(way.place) {
                Some(target) => self.onward(
                    target,
                    from,
                    if event.is_empty() { &named } else { event },
                    inner,
                    table,
                ),
                None => table.doubt(Doubt::Computed, value),
            }
        } else {
            for part in parts {
                match part.pair() {
                    None => self.onward(part, from, event, inner, table),
                    Some((_, value)) if value.is(Role::False) => {}
                    Some((key, value)) if way.keys_are_targets => {
                        let event =
                            Some(value).filter(|it| it.is(Role::String) && !it.text.contains(' '));
                        self.connect(from, &self.terms(key, table), &self.event(event), table);
                    }
                    Some((key, value)) => {
                        let after =
                            if key.is(Role::Number) && way.is_timed { "after " } else { "" };
                        let event = format!("{after}{}", self.event(Some(key)));
                        self.onward(value, from, &event, Way { place: 0, ..inner }, table);
                    }
                }
            }
        }
    }

    /// `{(state, event): target}` or `{(from, to): anything}`.
    fn by_pairs(&self, entries: &[Entry<'a>], mut table: Table) -> Table {
        let mut lines = Vec::new();
        for &(key, value) in entries.iter().filter(|(_, value)| !value.is(Role::False)) {
            let pair = key.is(Role::Pair).then(|| Record::new(&key.parts));
            let Some(mut record) = pair.or_else(|| self.record(key, &mut table)) else {
                table.doubt(Doubt::Computed, key);
                continue;
            };
            let given = self.record(value, &mut Table::default()).unwrap_or_default();
            match given.get(TO) {
                Some(target) => record.placed.push(target),
                None if value.is(Role::Call) || value.is_tuple() || has_action(value) => {
                    record.placed.extend(given.placed)
                }
                None => record.placed.push(value),
            }
            // With the key's fields named, the value is all that is left to be the target.
            if !record.named.is_empty() {
                let event = record.get(EVENT);
                let target = record.get(TO).or(record.placed.first().copied());
                record.placed = [record.get(FROM).or(record.get("state")), event, target]
                    .into_iter()
                    .flatten()
                    .collect();
                record.named.clear();
            }
            lines.push(Line { item: key, record, event: None });
        }
        self.lines(&lines, table)
    }

    /// `{event: {from, to}}`, or with a list of such records for each event.
    fn by_events(&self, entries: &[Entry<'a>], mut table: Table) -> Table {
        let (mut lines, mut machines) = (Vec::new(), 0);
        for &(key, value) in entries {
            let listed = self
                .parts(value, &mut table)
                .filter(|all| all.iter().all(|it| it.pair().is_none()));
            let alone = listed.as_ref().map(|rows| self.rows(rows, Table::default()));
            machines += usize::from(alone.is_some_and(|it| it.is_machine() && it.rows.len() > 2));
            for item in listed.unwrap_or_else(|| vec![value]) {
                match self.record(item, &mut table) {
                    Some(record) => lines.push(Line { item, record, event: Some(key) }),
                    None => table.doubt(Doubt::Computed, item),
                }
            }
        }
        // If the lists are whole machines, or there is only one, the keys are their names.
        if 2 * machines > entries.len() || entries.len() == 1 {
            Table::default()
        } else {
            self.lines(&lines, table)
        }
    }

    /// `{event: {from: to}}`.
    fn transposed(&self, entries: &[Entry<'a>], mut table: Table) -> Table {
        for &(key, value) in entries {
            for part in self.parts(value, &mut table).unwrap_or_else(|| vec![value]) {
                match part.pair().and_then(|(from, to)| Some([self.term(from)?, self.term(to)?])) {
                    Some([from, to]) => {
                        self.connect(&[from], &[to], &self.event(Some(key)), &mut table)
                    }
                    None => table.doubt(Doubt::Computed, part),
                }
            }
        }
        table
    }
}

/// Whether it is a target and then something else, as `(State.OPEN, "unlock")` is.
fn has_action(value: &Item) -> bool {
    let [target, other] = &value.parts[..] else { return false };
    value.is(Role::List)
        && target.is(Role::Name)
        && !target.family().is_empty()
        && match other.role {
            Role::Name => {
                other.family() != target.family()
                    && (!other.family().is_empty() || !other.is_capitalised())
            }
            role => !matches!(role, Role::Spread | Role::Call | Role::Other),
        }
}

/// `["open->shut"]`, or a map with such keys.
fn spelled(parts: &[&Item], mut table: Table) -> Option<Table> {
    for part in parts.iter().filter(|it| it.pair().is_none_or(|(_, value)| !value.is(Role::False)))
    {
        let text =
            Some(part.pair().map_or(*part, |(key, _)| key)).filter(|it| it.is(Role::String))?;
        let ends = ["-->", "->", "→"].iter().find_map(|sign| text.text.split_once(sign))?;
        let [from, to] = [ends.0, ends.1].map(|name| Term::new(name.trim(), &text.at));
        table.connect(&[from], &[to], "");
    }
    Some(table).filter(Table::is_machine)
}

/// The first of the readings that are most like a machine.
pub fn best(tables: Vec<Table>) -> Option<Table> {
    tables.into_iter().rev().max_by_key(|it| (it.is_machine(), it.links(), !it.rows.is_empty()))
}
