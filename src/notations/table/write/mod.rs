//! Edits a table, row by row or cell by cell. A new table is an empty one, edited.

mod draft;
mod edit;
mod list;
mod matrix;
mod spell;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use self::draft::Draft;
use self::edit::{Edit, label_key, name};
use super::columns::Layout;
use super::parsed::Table;
use super::read;
use crate::base::{Code, Diagnostic, Excerpt, Limits, Mark, wording};
use crate::models::drawing::{Arrow, Heads, Kind};
use crate::models::patch::Patch;
use crate::models::{Directives, Drawing, Word, key};
use crate::notations::{Context, Editing};

pub fn write(
    drawing: &Drawing,
    columns: Option<&[Word; 3]>,
    limits: &Limits,
) -> Result<String, Diagnostic> {
    let ways = drawing.arrows.iter().flat_map(|arrow| {
        let back = Arrow { from: arrow.to, to: arrow.from, ..arrow.clone() };
        [arrow.clone()].into_iter().chain((arrow.heads == Heads::Both).then_some(back))
    });
    let mut seen = FxHashSet::default();
    let mut added =
        Vec::from_iter(ways.filter(|it| seen.insert((it.from, it.to, label_key(&it.label)))));
    // Where nothing else tells, the start is the first state to be mentioned.
    let is_start = |arrow: &Arrow| drawing.nodes[arrow.from].kind == Kind::Start;
    let has_start = added.iter().any(is_start);
    added.sort_by_key(|it| if has_start { !is_start(it) } else { it.from.index() > 0 });
    let patch = Patch { added_nodes: drawing.nodes.clone(), added, ..Patch::default() };
    let empty = Excerpt::detached(&empty_table(drawing, columns));
    let directives = &Directives { columns: columns.cloned(), ..Directives::default() };
    let warnings = &mut Vec::new();
    let context = Context { directives, ..Context::new(limits, warnings) };
    Ok(apply(&Table::new(&empty, &context)?, &patch, limits)?.0)
}

pub fn edit(patch: &Patch, editing: &mut Editing) -> Result<String, Diagnostic> {
    let table = Table::new(editing.old, &editing.context)?;
    let (text, losses) = apply(&table, patch, editing.context.limits)?;
    editing.losses.extend(losses);
    Ok(text)
}

fn apply(table: &Table, patch: &Patch, limits: &Limits) -> Result<(String, Vec<Mark>), Diagnostic> {
    let claims = table.claims().into_iter().collect::<Result<Vec<_>, _>>()?;
    let (old, origins) = read::draw(&claims, limits)?;
    let (drawing, states, losses) = (patch.extended(old), Default::default(), Default::default());
    let mut edit = Edit { table, claims: &claims, origins, drawing, patch, states, losses };
    for (id, node) in edit.drawing.iter() {
        let name = name(node);
        let reason = match node.kind {
            _ if node.parent.is_some() => "cannot hold one state inside another".to_owned(),
            Kind::Start | Kind::End => continue,
            Kind::Box | Kind::Decision if !name.is_empty() => {
                if edit.states.insert(key(&name), id).is_none() {
                    continue;
                }
                format!("cannot hold two states named {}", wording::quoted(&name))
            }
            _ => "can hold only named states".to_owned(),
        };
        return Err(Diagnostic::error(Code::Lossy, format!("a table {reason}")).at(node.span, ""));
    }
    let mut draft = Draft::new(table);
    match table.layout {
        Layout::List { from, event, to } => list::edit(&edit, &mut draft, from, event, to)?,
        Layout::Matrix { side, top } => matrix::edit(&edit, &mut draft, side, top),
    }
    Ok((draft.text(), edit.losses.into_inner()))
}

fn empty_table(drawing: &Drawing, columns: Option<&[Word; 3]>) -> String {
    let event = if drawing.arrows.iter().any(|arrow| !arrow.label.trim().is_empty()) {
        "Event"
    } else {
        ""
    };
    let named = columns.map(|columns| columns.each_ref().map(|word| &*word.text));
    let mut headings = named.unwrap_or(["From state", event, "To state"]).to_vec();
    headings.pop_if(|to| named.is_some_and(|[from, ..]| from == *to));
    let headings: Vec<_> = headings
        .iter()
        .filter(|text| !text.is_empty())
        .map(|text| spell::label(text, ""))
        .collect();
    format!("| {} |\n|{}\n", headings.join(" | "), " --- |".repeat(headings.len()))
}
