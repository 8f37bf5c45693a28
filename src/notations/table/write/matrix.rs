//! Edits a matrix, cell by cell.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::edit::{Edit, label_key, tidy};
use super::spell;
use crate::models::drawing::Arrow;
use crate::models::key;
use crate::notations::table::claims;
use crate::notations::table::columns::{self, Axis};
use crate::notations::table::markup::{shown, unsealed};
use crate::notations::table::states::{self, Item, Names, Place, Side};

pub fn edit(edit: &Edit, draft: &mut Draft, side: Axis, top: Axis) {
    let Edit { table, drawing, patch, .. } = edit;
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

    // The arrows of each cell that changes.
    let mut cells = BTreeMap::<(usize, usize), Vec<&Arrow>>::new();
    let place = |arrow: usize| {
        let claim = &edit.claims[edit.origins[arrow]];
        (claim.row, claim.column.unwrap_or(0))
    };
    cells.extend(patch.changed.keys().map(|&arrow| (place(arrow), Vec::new())));
    let (tick, blank) = habits(edit);
    let part = |arrow: &Arrow, axis| match axis {
        Axis::From => edit.key(arrow.from),
        Axis::Event => label_key(patch.parts(&arrow.label).events),
        Axis::To => edit.key(arrow.to),
    };
    let heading = |arrow: &Arrow, axis| match axis {
        Axis::Event if arrow.label.is_empty() => "—".to_owned(),
        Axis::Event => spell::label(&tidy(patch.parts(&arrow.label).events), ""),
        Axis::From => edit.state(arrow.from, 0),
        Axis::To => edit.state(arrow.to, 0),
    };
    for arrow in patch.changed.values().flatten().chain(&patch.added) {
        let column = *columns
            .entry(part(arrow, top))
            .or_insert_with(|| draft.add_column(&heading(arrow, top), blank));
        let row = *rows.entry(part(arrow, side)).or_insert_with(|| {
            let mut row = draft.blank_row();
            columns.values().for_each(|&column| row.set(column, blank));
            row.set(0, &heading(arrow, side));
            draft.rows.push(row);
            draft.rows.len() - 1
        });
        cells.entry((row, column)).or_default().push(arrow);
    }
    for (index, arrow) in drawing.arrows.iter().enumerate().rev() {
        let cell = cells.get_mut(&place(index)).filter(|_| !patch.changed.contains_key(&index));
        cell.into_iter().for_each(|arrows| arrows.insert(0, arrow));
    }
    let is_crossing = side == Axis::To || top == Axis::To;
    let lose_remark = |row: usize, column: usize| {
        let old = table.rows.get(row);
        if let Some(old) = old.filter(|it| !states::without_remark(it.cell(column)).1.is_empty()) {
            edit.lose(old.cell_span(&table.sheet, column), "the remark in this cell");
        }
    };
    for (&(row, column), arrows) in &cells {
        let typed = |arrow: &&Arrow| match &*tidy(&arrow.label) {
            _ if !is_crossing => edit.state(arrow.to, column),
            "" => tick.to_owned(),
            label => Some(spell::label(label, ""))
                .filter(|typed| claims::crossing(&shown(typed), true) == Ok(Some(label.to_owned())))
                .unwrap_or_else(|| spell::literal(label, "<br>")),
        };
        let typed: Vec<_> = arrows.iter().map(typed).collect();
        lose_remark(row, column);
        draft.rows[row]
            .set(column, &if typed.is_empty() { blank.to_owned() } else { typed.join(" or ") });
    }

    let events = |arrows: &mut dyn Iterator<Item = &Arrow>| -> FxHashSet<_> {
        arrows.map(|arrow| label_key(&arrow.label)).collect()
    };
    let (before, after) = (events(&mut drawing.arrows.iter()), events(&mut patch.arrows(drawing)));
    let is_gone = |key: &Option<String>, axis| {
        key.as_ref().is_some_and(|key| match axis {
            Axis::Event => before.contains(key) && !after.contains(key),
            _ => edit.is_removed(key),
        })
    };
    for row in (0..old_rows.len()).rev().filter(|&row| is_gone(&old_rows[row], side)) {
        edit.lose_notes(row, is_read);
        (1..old_columns.len()).filter(|&it| is_read(it)).for_each(|it| lose_remark(row, it));
        draft.rows.remove(row);
    }
    for column in (0..old_columns.len()).rev().filter(|&column| is_gone(&old_columns[column], top))
    {
        (0..old_rows.len()).for_each(|row| lose_remark(row, column));
        draft.remove_column(column);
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
    let claims = edit.origins.iter().map(|&origin| &edit.claims[origin]);
    let filled: FxHashMap<_, _> = claims.map(|claim| ((claim.row, claim.column), claim)).collect();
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
