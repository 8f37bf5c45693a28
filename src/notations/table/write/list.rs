//! Edits a table whose rows lead from sources to targets.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Row};
use super::edit::{Edit, label_key, tidy};
use super::spell;
use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic};
use crate::models::drawing::{Arrow, Kind, NodeId};
use crate::models::parts::Parts;
use crate::models::{key, label};
use crate::notations::table::claims::{self, Claim};
use crate::notations::table::columns;
use crate::notations::table::markup::shown;
use crate::notations::table::states::{self, Item, Place};

/// What an old row says, and is to say.
#[derive(Default)]
struct Plan<'a> {
    claims: Vec<&'a Claim>,
    old: Vec<&'a Arrow>,
    new: Vec<&'a Arrow>,
    /// It has a wildcard that would come to stand for too much.
    is_too_wide: bool,
}

impl Plan<'_> {
    /// The key of the row's source, if it has just one.
    fn source(&self) -> Option<String> {
        let key = |claim: &&Claim| match &claim.from[..] {
            [Item { place: Place::State(name), .. }] => Some(key(name)),
            [Item { place: Place::Marker, .. }] => Some(String::new()),
            _ => None,
        };
        let first = key(self.claims.first()?)?;
        self.claims.iter().all(|claim| key(claim).as_ref() == Some(&first)).then_some(first)
    }
}

struct List<'a> {
    edit: &'a Edit<'a>,
    from: usize,
    event: Option<usize>,
    to: usize,
    /// The columns of the guards and of the actions.
    clauses: [Option<usize>; 2],
    /// Whether each state has one row, which lists its targets.
    is_by_state: bool,
}

pub fn edit(
    edit: &Edit,
    draft: &mut Draft,
    from: usize,
    event: Option<usize>,
    to: usize,
) -> Result<(), Diagnostic> {
    let mut plans: Vec<Plan> = edit.table.rows.iter().map(|_| Plan::default()).collect();
    edit.claims.iter().for_each(|claim| plans[claim.row].claims.push(claim));
    let row_of = |arrow: usize| edit.claims[edit.origins[arrow]].row;
    edit.drawing.arrows.iter().enumerate().for_each(|(at, it)| plans[row_of(at)].old.push(it));
    let mut sources = FxHashSet::default();
    let is_by_state = event.is_none()
        && edit.drawing.clauses.is_empty()
        && from != to
        && plans.iter().filter_map(Plan::source).all(|source| sources.insert(source))
        && plans.iter().any(|plan| plan.old.len() != 1 && plan.source().is_some());
    let clauses = columns::clauses(&edit.table.headings, edit.table.layout);
    let list = List { edit, from, event, to, clauses, is_by_state };
    if let Some(source) = &edit.table.source {
        let mut new = edit.patch.changed.values().flatten().chain(&edit.patch.added);
        if let Some(other) = new.find(|arrow| edit.key(arrow.from) != key(source)) {
            let name = quoted(&edit.state(other.from, to));
            let error =
                Diagnostic::error(Code::Lossy, format!("no section has the rows of {name}"));
            return Err(error.help("add one like the others, with the state in its heading"));
        }
    }

    let mut missing = Vec::from_iter(&edit.patch.added);
    for (index, old) in edit.drawing.arrows.iter().enumerate() {
        match edit.patch.arrow(&edit.drawing, index) {
            Some(new) if is_by_state && new.from != old.from => missing.push(new),
            new => plans[row_of(index)].new.extend(new),
        }
    }
    list.widen_wildcards(&mut plans, &mut missing);
    list.refuse_forbidden(&plans)?;
    let added = list.place(&mut plans, missing);

    // A new row follows the last that has its source. Without one it goes last, or first if it starts.
    let last: FxHashMap<_, _> =
        plans.iter().enumerate().filter_map(|(at, plan)| Some((plan.source()?, at + 1))).collect();
    let mut after = vec![Vec::new(); plans.len() + 1];
    for arrows in &added {
        let source = edit.key(arrows[0].from);
        let place =
            last.get(&source).copied().unwrap_or(if source.is_empty() { 0 } else { plans.len() });
        after[place].push(list.row(draft.blank_row(), arrows));
    }
    let mut rows = std::mem::take(&mut after[0]);
    let mut is_after_change = false;
    for (number, (plan, mut row)) in plans.iter().zip(std::mem::take(&mut draft.rows)).enumerate() {
        let is_gone = plan.source().is_some_and(|key| edit.is_removed(&key));
        let is_kept = plan.old == plan.new && !is_gone && !plan.is_too_wide;
        if is_after_change || !is_kept {
            list.write_out_dittos(number, plan, &mut row);
        }
        match is_kept {
            true => rows.push(row),
            false => rows.extend(list.changed(draft, number, plan, row)),
        }
        is_after_change = !is_kept || !after[number + 1].is_empty();
        rows.append(&mut after[number + 1]);
    }

    // A new state with no way out gets a row if the others have one, or if no arrow names it.
    let has_bare_rows =
        is_by_state && plans.iter().any(|plan| plan.old.is_empty() && plan.source().is_some());
    let ends = |arrow: &Arrow| [arrow.from, if has_bare_rows { arrow.from } else { arrow.to }];
    let shown: FxHashSet<_> = edit.patch.arrows(&edit.drawing).flat_map(ends).collect();
    for (id, node) in edit
        .drawing
        .iter()
        .filter(|&(id, _)| edit.is_new(id) && from != to && edit.table.source.is_none())
    {
        if !shown.contains(&id) && !matches!(node.kind, Kind::Start | Kind::End) {
            rows.push(list.bare_row(draft.blank_row(), id));
        }
    }
    draft.rows = rows;
    Ok(())
}

impl<'a> List<'a> {
    fn is_read(&self, column: usize) -> bool {
        [Some(self.from), self.event, Some(self.to)].contains(&Some(column))
            || self.clauses.contains(&Some(column))
            || columns::verdict(&self.edit.table.headings) == Some(column)
    }

    /// A row such as `any | reset | Idle` stands for new states too. Where they should have that
    /// arrow, they need no row for it. Where they should not, the row must name its states.
    fn widen_wildcards(&self, plans: &mut [Plan<'a>], missing: &mut Vec<&'a Arrow>) {
        let Edit { drawing, patch, .. } = self.edit;
        let leaving: FxHashSet<_> = patch.arrows(drawing).map(|arrow| arrow.from).collect();
        let left_before: FxHashSet<_> = drawing.arrows.iter().map(|arrow| arrow.from).collect();
        for plan in plans {
            let mut sources = plan.claims.iter().flat_map(|claim| &claim.from);
            let Some(wildcard) = sources.find_map(|item| match &item.place {
                Place::Any(wildcard) => Some(wildcard),
                _ => None,
            }) else {
                continue;
            };
            let is_covered = |node: &NodeId| {
                let is_live = leaving.contains(node) && !left_before.contains(node);
                let is_new = if wildcard.live { is_live } else { self.edit.is_new(*node) };
                is_new && wildcard.fits(&self.edit.key(*node))
            };
            let ways = plan.old.iter().map(|it| (label_key(&it.label), it.to));
            let ways: FxHashSet<_> = ways.collect();
            let covered = self.edit.states.values().copied().filter(is_covered);
            let implied =
                covered.flat_map(|from| ways.iter().map(move |(key, to)| (from, key, *to)));
            let implied: FxHashSet<_> = implied.filter(|(from, _, to)| from != to).collect();
            let is_implied = |it: &Arrow| {
                implied.contains(&(it.from, &label_key(patch.parts(&it.label).events), it.to))
            };
            plan.is_too_wide = missing.iter().filter(|it| is_implied(it)).count() < implied.len();
            // A state that is gone leaves the wildcard by itself.
            plan.old.retain(|arrow| !patch.removed_nodes.contains(&arrow.from));
            if !plan.is_too_wide && plan.old == plan.new {
                missing.retain(|arrow| !is_implied(arrow));
            }
        }
    }

    /// A row whose `Allowed` cell says no makes no claim, but no arrow may be added against it.
    fn refuse_forbidden(&self, plans: &[Plan]) -> Result<(), Diagnostic> {
        let Edit { table, patch, .. } = self.edit;
        let new = patch.changed.values().flatten().chain(&patch.added).map(|arrow| {
            let event = self.event.map(|_| key(label::event(&arrow.label)));
            (self.edit.key(arrow.from), event, self.edit.key(arrow.to))
        });
        let new: FxHashSet<_> = new.collect();
        let mut silent = table.rows.iter().zip(plans).filter(|(_, plan)| plan.claims.is_empty());
        let forbidding = silent.find(|(row, _)| {
            let cell = |column: usize| key(&claims::label(row.cell(column)));
            new.contains(&(cell(self.from), self.event.map(cell), cell(self.to)))
        });
        forbidding.map_or(Ok(()), |(row, _)| {
            Err(Diagnostic::error(Code::Lossy, "a row forbids what the authority allows")
                .at(row.span(&table.sheet), "the authority has this transition")
                .help("decide which is right, and correct this row or the authority"))
        })
    }

    /// Gives each missing arrow to the old row that lists its source's targets, or that says that
    /// nothing leaves it. Groups the rest into new rows.
    fn place(&self, plans: &mut [Plan<'a>], missing: Vec<&'a Arrow>) -> Vec<Vec<&'a Arrow>> {
        let open =
            plans.iter().enumerate().filter(|(_, plan)| self.is_by_state || plan.old.is_empty());
        let mut open: FxHashMap<_, _> =
            open.filter_map(|(at, plan)| Some((plan.source()?, at))).collect();
        let mut added: Vec<Vec<&Arrow>> = Vec::new();
        let mut groups = FxHashMap::default();
        for arrow in missing {
            let source = self.edit.key(arrow.from);
            let row =
                if self.is_by_state { open.get(&source).copied() } else { open.remove(&source) };
            match (row, groups.get(&arrow.from).filter(|_| self.is_by_state)) {
                (Some(row), _) => plans[row].new.push(arrow),
                (None, Some(&group)) => Vec::push(&mut added[group], arrow),
                (None, None) => {
                    groups.insert(arrow.from, added.len());
                    added.push(vec![arrow]);
                }
            }
        }
        added
    }

    fn write_out_dittos(&self, number: usize, plan: &Plan, row: &mut Row) {
        let (table, is_read) = (self.edit.table, !plan.claims.is_empty());
        for column in
            [Some(self.from), self.event, Some(self.to)].into_iter().flatten().filter(|_| is_read)
        {
            let is_ditto =
                |cell: &str| states::is_ditto(cell) || column == self.from && cell.is_empty();
            if is_ditto(table.rows[number].cell(column)) {
                let source = table.rows[..number].iter().rfind(|row| !is_ditto(row.cell(column)));
                let lines = source.into_iter().flat_map(|row| row.lines.clone());
                row.set(
                    column,
                    lines
                        .map(|line| table.sheet.typed(line, column))
                        .collect::<Vec<_>>()
                        .join(" ")
                        .trim(),
                );
            }
        }
    }

    /// The rows that take the place of an old one.
    fn changed(&self, draft: &Draft, number: usize, plan: &Plan, mut row: Row) -> Vec<Row> {
        let edit = self.edit;
        let source = plan.source().filter(|key| !edit.is_removed(key));
        let keeps_source = |it: &&Arrow| source == Some(edit.key(it.from)) && self.from != self.to;
        let typed = self.typed_targets(number, plan);
        let targets: FxHashSet<_> = plan.new.iter().map(|arrow| edit.key(arrow.to)).collect();
        let is_typed = |item: &Item| matches!(&item.place, Place::State(name) if typed.contains_key(&key(name)) && targets.contains(&key(name)));
        let stays = !plan.new.is_empty() || source.is_some() && self.is_by_state;
        let is_remarked = |claim: &&&Claim| {
            claim.to.iter().any(|item| item.remarked && !is_typed(item))
                || claim.from.iter().any(|item| item.remarked)
                    && !(stays && plan.new.iter().all(keeps_source))
        };
        if let Some(claim) = plan.claims.iter().find(is_remarked) {
            edit.lose(claim.span, "the remark beside a state in this row");
        }
        // A note is about the row's event, or without one about its arrow or its state.
        let is_same = |new: &&Arrow| {
            plan.old.iter().any(|old| match label::event(&old.label) {
                "" => (old.from, old.to) == (new.from, new.to),
                event => key(event) == key(label::event(&new.label)),
            })
        };
        if !(stays && (self.is_by_state || plan.old.is_empty() || plan.new.iter().any(is_same))) {
            for column in edit.lose_notes(number, |column| self.is_read(column)) {
                row.set(column, "");
            }
        }
        if stays && plan.new.is_empty() {
            row.set(self.to, "—");
            return vec![row];
        }
        // `A, B | cancel | C` stays one row, and so does `A | go | B, C`.
        let is_one_row = |a: &&Arrow, b: &&Arrow| {
            self.from != self.to && (a.label == b.label || self.event.is_none() && a.from == b.from)
        };
        let has_one_target = plan.new.iter().all(|arrow| arrow.to == plan.new[0].to);
        let groups =
            plan.new.chunk_by(|a, b| is_one_row(a, b) && (has_one_target || a.from == b.from));
        let rewrite = |(at, arrows): (usize, &[&Arrow])| {
            let mut row = if at == 0 { row.clone() } else { draft.copy(&row) };
            if self.from == self.to {
                return self.row(row, arrows);
            }
            if !arrows.iter().all(keeps_source) {
                row.set(self.from, &listed(arrows.iter().map(|it| edit.state(it.from, self.from))));
            }
            if plan.old.first().is_none_or(|old| old.label != arrows[0].label) {
                self.set_event(&mut row, arrows[0]);
            }
            let target = |arrow: &&Arrow| {
                let typed = typed.get(&edit.key(arrow.to));
                typed.map_or_else(|| self.target(arrow), |&typed| typed.to_owned())
            };
            row.set(self.to, &listed(arrows.iter().map(target)));
            row
        };
        groups.enumerate().map(rewrite).collect()
    }

    /// How each target of a row was typed, where its cell can be cut at its commas.
    fn typed_targets(&self, number: usize, plan: &Plan) -> FxHashMap<String, &'a str> {
        let (table, row) = (self.edit.table, &self.edit.table.rows[number]);
        let parts = states::split(table.sheet.typed(row.lines.start, self.to), &[","]);
        let is_plain = self.from != self.to && row.lines.len() == 1;
        match plan.claims[..] {
            [claim]
                if is_plain
                    && claim.to.len() == parts.len()
                    && !states::is_ditto(parts[0])
                    && (self.event.is_some() || claim.label.is_empty()) =>
            {
                let named =
                    claim.to.iter().zip(parts).filter_map(|(item, part)| match &item.place {
                        Place::State(name) => Some((key(name), part)),
                        _ => None,
                    });
                named.collect()
            }
            _ => FxHashMap::default(),
        }
    }

    fn row(&self, mut row: Row, arrows: &[&Arrow]) -> Row {
        let source = self.edit.state(arrows[0].from, self.from);
        let targets = listed(arrows.iter().map(|arrow| self.target(arrow)));
        if self.edit.table.source.is_none() {
            row.set(self.from, &source);
        }
        row.set(
            self.to,
            &if self.from == self.to { format!("{source} → {targets}") } else { targets },
        );
        self.set_event(&mut row, arrows[0]);
        row
    }

    /// A row for a state that nothing leaves.
    fn bare_row(&self, mut row: Row, state: NodeId) -> Row {
        row.set(self.from, &self.edit.state(state, self.from));
        row.set(self.to, "—");
        row
    }

    /// Sets the event, and the guard and the action where they have columns.
    fn set_event(&self, row: &mut Row, arrow: &Arrow) {
        let Parts { guard, action, .. } = self.edit.patch.parts(&arrow.label);
        let label = self.label(arrow);
        for (column, text) in
            [self.event, self.clauses[0], self.clauses[1]].into_iter().zip([&*label, guard, action])
        {
            let Some(column) = column else { continue };
            // A cell that says it already stays as it was typed.
            let (old, text) = (claims::label(&shown(&row.cell(column))), tidy(text));
            if old != text && old != format!("[{text}]") {
                row.set(column, &spell::label(&text, self.edit.dress(column)));
            }
        }
    }

    /// An arrow's label, without the parts that have columns of their own.
    fn label(&self, arrow: &Arrow) -> String {
        let mut parts = self.edit.patch.parts(&arrow.label);
        parts.guard = if self.clauses[0].is_some() { "" } else { parts.guard };
        parts.action = if self.clauses[1].is_some() { "" } else { parts.action };
        parts.to_string()
    }

    fn target(&self, arrow: &Arrow) -> String {
        let state = self.edit.state(arrow.to, self.to);
        match tidy(&self.label(arrow)) {
            label if self.event.is_some() || label.is_empty() => state,
            label => format!("{} → {state}", spell::name(&label, "")),
        }
    }
}

/// The items between commas, each once.
fn listed(items: impl Iterator<Item = String>) -> String {
    let mut seen = FxHashSet::default();
    Vec::from_iter(items.filter(|item| seen.insert(item.clone()))).join(", ")
}
