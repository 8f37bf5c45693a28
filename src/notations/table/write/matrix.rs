//! Edits a matrix, cell by cell.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::machine::{Step, label_key};
use super::{Edit, Effort, spell};
use crate::base::Diagnostic;
use crate::models::key;
use crate::notations::table::claims;
use crate::notations::table::columns::{self, Axis};
use crate::notations::table::markup::{shown, unsealed};
use crate::notations::table::states::{self, Item, Names, Place, Side};

pub fn edit(edit: &Edit, draft: &mut Draft, side: Axis, top: Axis) -> Result<(), Diagnostic> {
    let table = edit.table;
    let is_read = |column: usize| {
        column == 0
            || table.headings.get(column).is_some_and(|heading| !columns::is_remark(heading))
    };
    let old_rows: Vec<_> = table.rows.iter().map(|row| heading_key(row.cell(0), side)).collect();
    let old_columns: Vec<_> = (table.headings.iter().enumerate())
        .map(|(column, heading)| {
            heading_key(heading, top).filter(|_| column > 0 && is_read(column))
        })
        .collect();
    let index = |keys: &[Option<String>]| -> FxHashMap<_, _> {
        keys.iter().enumerate().filter_map(|(at, key)| Some((key.clone()?, at))).collect()
    };
    let (mut rows, mut columns) = (index(&old_rows), index(&old_columns));

    // The steps of each cell that changes.
    let mut cells = BTreeMap::<(usize, usize), Vec<&Step>>::new();
    let place = |&(claim, _): &(&claims::Claim, &Step)| (claim.row, claim.column.unwrap_or(0));
    for old in edit
        .old
        .iter()
        .filter(|(_, step)| !edit.holding.contains(step) || edit.effort == Effort::Everything)
    {
        cells.entry(place(old)).or_default();
    }
    let (tick, blank) = habits(edit);
    let heading = |step: &Step, axis| match axis {
        Axis::Event if step.label.is_empty() => "—".to_owned(),
        Axis::Event => spell::label(edit.label(&step.label), ""),
        _ => edit.state(part(step, axis), 0),
    };
    for step in edit.missing() {
        let column = *columns
            .entry(part(step, top).to_owned())
            .or_insert_with(|| draft.add_column(&heading(step, top), blank));
        let row = *rows.entry(part(step, side).to_owned()).or_insert_with(|| {
            let mut row = draft.blank_row();
            columns.values().for_each(|&column| row.set(column, blank));
            row.set(0, &heading(step, side));
            draft.rows.push(row);
            draft.rows.len() - 1
        });
        cells.entry((row, column)).or_default().push(step);
    }
    for old in edit.old.iter().filter(|(_, step)| edit.holding.contains(step)) {
        if let Some(steps) = cells.get_mut(&place(old)) {
            if old.0.to.iter().any(|item| item.remarked) {
                return Err(edit.loss(old.0.span));
            }
            steps.push(old.1);
        }
    }
    let is_crossing = side == Axis::To || top == Axis::To;
    for ((row, column), steps) in cells {
        let typed = |step: &&Step| match edit.label(&step.label) {
            _ if !is_crossing => edit.state(&step.to, column),
            "" => tick.to_owned(),
            label => Some(spell::label(label, ""))
                .filter(|typed| claims::crossing(&shown(typed), true) == Ok(Some(label.to_owned())))
                .unwrap_or_else(|| spell::literal(label, "<br>")),
        };
        let typed: Vec<_> = steps.iter().map(typed).collect();
        draft.rows[row]
            .set(column, &if typed.is_empty() { blank.to_owned() } else { typed.join(" or ") });
    }

    let events: FxHashSet<_> = edit.steps.iter().map(|step| &step.label).collect();
    let is_gone = |key: &Option<String>, axis| {
        key.as_ref().is_some_and(|key| match axis {
            Axis::Event => edit.before.labels.contains_key(key) && !events.contains(key),
            _ => !key.is_empty() && !edit.after.states.contains_key(key),
        })
    };
    for row in (0..old_rows.len()).rev().filter(|&row| is_gone(&old_rows[row], side)) {
        edit.may_drop(row, is_read)?;
        draft.rows.remove(row);
    }
    for column in (0..old_columns.len()).rev().filter(|&column| is_gone(&old_columns[column], top))
    {
        draft.remove_column(column);
    }
    Ok(())
}

fn part(step: &Step, axis: Axis) -> &str {
    match axis {
        Axis::From => &step.from,
        Axis::Event => &step.label,
        Axis::To => &step.to,
    }
}

/// The key of the one state or event that heads a row or a column.
fn heading_key(heading: &str, axis: Axis) -> Option<String> {
    let side = match axis {
        Axis::Event => return Some(label_key(&claims::label(heading))),
        Axis::From => Side::Source,
        Axis::To => Side::Target,
    };
    let mut vocabulary = Names::default();
    vocabulary.learn(heading, side);
    match &vocabulary.items(heading, side).ok()?[..] {
        [Item { place: Place::State(name), remarked: false, .. }] => Some(key(name)),
        [Item { place: Place::Marker, .. }] => Some(String::new()),
        _ => None,
    }
}

/// What the matrix most often puts in a cell for an unlabelled arrow, and for none.
fn habits<'a>(edit: &Edit<'a>) -> (&'a str, &'a str) {
    let (mut ticks, mut blanks) = (BTreeMap::new(), BTreeMap::new());
    let filled: FxHashMap<_, _> =
        edit.old.iter().map(|(claim, _)| ((claim.row, claim.column), claim)).collect();
    for (number, row) in edit.table.rows.iter().enumerate() {
        for (column, cell) in
            row.cells().skip(1).filter(|(_, cell)| states::without_remark(cell).1.is_empty())
        {
            let counts = match filled.get(&(number, Some(column))) {
                Some(claim) if claim.label.is_empty() => &mut ticks,
                None if unsealed(cell).chars().count() < 4 => &mut blanks,
                _ => continue,
            };
            *counts.entry(edit.table.sheet.typed(row.lines.start, column)).or_insert(0) += 1;
        }
    }
    let commonest =
        |counts: BTreeMap<&'a str, usize>| counts.into_iter().max_by_key(|&(_, count)| count);
    (
        commonest(ticks).map_or("✓", |(tick, _)| tick),
        commonest(blanks).map_or("—", |(blank, _)| blank),
    )
}
