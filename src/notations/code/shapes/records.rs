//! A list of rows: tuples, records or calls, each with a source, a target and perhaps an event.

use rustc_hash::FxHashMap;

use super::super::table::{Doubt, Table, Term, are_kin};
use super::super::tree::{Item, Role};
use super::fields::{EVENT, FROM, Record, SUBJECT, TO};
use super::values::Reader;

/// No row is read further than this, so that pairs of columns stay few.
const MOST_COLUMNS: usize = 24;

/// One row, where it stands, and the event that its place gives it.
pub struct Line<'a> {
    pub item: &'a Item,
    pub record: Record<'a>,
    pub event: Option<&'a Item>,
}

/// Which places of a tuple hold what.
struct Columns {
    from: usize,
    targets: Vec<usize>,
    event: Option<usize>,
}

impl<'a> Reader<'a> {
    pub fn rows(&self, items: &[&'a Item], mut table: Table) -> Table {
        let mut lines = Vec::new();
        for &item in items {
            match self.record(item, &mut table) {
                Some(record) => lines.push(Line { item, record, event: None }),
                None => table.doubt(Doubt::Computed, item),
            }
        }
        self.lines(&lines, table)
    }

    pub fn lines(&self, lines: &[Line<'a>], mut table: Table) -> Table {
        // A word means the same in every row: `after` is no target in a list that has `dest`.
        let used = |names: &'static str| {
            names
                .split_ascii_whitespace()
                .find(|name| lines.iter().any(|it| it.record.get(name).is_some()))
        };
        let from = used(FROM).or(used(SUBJECT));
        let to = used(TO).or(used("on events"));
        let event = used(EVENT).filter(|&it| Some(it) != from && Some(it) != to);
        let columns = self.columns(lines, to.is_some());
        for Line { item, record, event: given } in lines {
            let cell = |name: Option<&str>, column: Option<usize>| {
                name.and_then(|name| record.get(name))
                    .or_else(|| record.placed.get(column?).copied())
            };
            let source = cell(from, columns.as_ref().map(|it| it.from));
            let placed =
                columns.iter().flat_map(|it| &it.targets).filter_map(|&at| cell(None, Some(at)));
            let targets = cell(to, None).map_or_else(|| placed.collect(), |target| vec![target]);
            let Some(source) = source else {
                table.doubt(Doubt::Computed, item);
                continue;
            };
            if targets.is_empty()
                && !record.placed.is_empty()
                && record.placed.len() + record.named.len() > 1
            {
                table.doubt(Doubt::Computed, item);
            }
            let sources = self.terms(source, &mut table);
            let event =
                self.event(cell(event, columns.as_ref().and_then(|it| it.event)).or(*given));
            let event = if given.is_some() && sources.iter().any(|it| it.name == event) {
                ""
            } else {
                &event
            };
            targets.into_iter().for_each(|target| {
                self.onward(target, &sources, event, Default::default(), &mut table)
            });
            table.listed.extend(sources);
        }
        table
    }

    /// The two columns with the most names in common hold the states, and the source comes first.
    fn columns(&self, lines: &[Line<'a>], names_targets: bool) -> Option<Columns> {
        let widths = lines.iter().map(|it| it.record.placed.len()).filter(|&width| width > 0);
        let (width, is_ragged) = (widths.clone().max()?, widths.clone().min() != widths.max());
        let cells =
            |at: usize| lines.iter().filter_map(move |it| it.record.placed.get(at).copied());
        let column = |at| {
            let terms = cells(at).flat_map(|cell| self.terms(cell, &mut Table::default()));
            FxHashMap::from_iter(terms.filter(Term::is_state).map(|it| (it.key.clone(), it)))
        };
        let names = Vec::from_iter((0..width.min(MOST_COLUMNS)).map(column));
        let shared = |a: usize, b: usize| {
            names[a]
                .iter()
                .filter(|(key, it)| names[b].get(*key).is_some_and(|other| are_kin(it, other)))
                .count()
        };
        let pairs = (0..names.len()).flat_map(|to| (0..to).rev().map(move |from| (from, to)));
        let best = pairs
            .filter(|&(from, to)| shared(from, to) > 0)
            .max_by_key(|&(from, to)| shared(from, to));
        let (mut from, mut to) = best.or((width == 2 && !names_targets).then_some((0, 1)))?;
        let is_word = |it: &Item| match it.role {
            Role::String => !it.text.contains(char::is_whitespace),
            _ => {
                it.is(Role::Name) && it.is_capitalised() && self.scopes.function(&it.text).is_none()
            }
        };
        let is_states = |at: usize| {
            !names[at].is_empty() && 2 * shared(at, from).max(shared(at, to)) > names[at].len()
        };
        // In `allow(A, B, C)` all after the first are targets, even those that only this place has.
        let style = |it: &'a Item| (it.role, it.family());
        let is_alike = |at: usize| {
            cells(at).all(|it| cells(to).next().map(style) == Some(style(it)) && is_word(it))
        };
        let is_spread = is_ragged
            && (0..names.len()).all(is_alike)
            && (0..to).all(|at| {
                at == from || is_states(at) || cells(at).all(|it| !it.family().is_empty())
            });
        let later = Vec::from_iter(
            (to + 1..width).filter(|&at| is_spread || at >= names.len() || is_states(at)),
        );
        let mut targets = vec![to];
        if is_spread {
            (from, targets) = (0, (1..=to).collect());
            to = 0;
        }
        targets.extend(later);
        let event = (0..names.len()).find(|at| {
            ![from, to].contains(at) && !targets.contains(at) && cells(*at).all(is_word)
        });
        Some(Columns { from, targets, event })
    }
}
