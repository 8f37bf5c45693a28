//! Edits a table whose rows lead from sources to targets.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Row};
use super::machine::Step;
use super::{Edit, Effort, spell};
use crate::base::Diagnostic;
use crate::models::key;
use crate::notations::table::claims::Claim;
use crate::notations::table::states::{self, Item, Place};

/// What an old row says, and is to say.
#[derive(Default)]
struct Plan<'a> {
    claims: Vec<&'a Claim>,
    old: Vec<&'a Step>,
    new: Vec<&'a Step>,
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

/// What a stale row may share with the step that corrects it.
type Likeness = fn(&Step) -> Option<[&str; 2]>;

struct List<'a> {
    edit: &'a Edit<'a>,
    from: usize,
    event: Option<usize>,
    to: usize,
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
    for &(claim, step) in &edit.old {
        plans[claim.row].old.push(step);
        plans[claim.row].new.extend(edit.holding.contains(step).then_some(step));
    }
    let mut sources = FxHashSet::default();
    let is_by_state = event.is_none()
        && from != to
        && plans.iter().filter_map(Plan::source).all(|source| sources.insert(source))
        && plans.iter().any(|plan| plan.old.len() != 1 && plan.source().is_some());
    let list = List { edit, from, event, to, is_by_state };
    let added = list.place(&mut plans);

    // A new row follows the last that has its source. Without one it goes last, or first if it starts.
    let last: FxHashMap<_, _> =
        plans.iter().enumerate().filter_map(|(at, plan)| Some((plan.source()?, at + 1))).collect();
    let mut after = vec![Vec::new(); plans.len() + 1];
    for steps in &added {
        let source = &steps[0].from;
        let place =
            last.get(source).copied().unwrap_or(if source.is_empty() { 0 } else { plans.len() });
        after[place].push(list.row(draft.blank_row(), steps));
    }
    let mut rows = std::mem::take(&mut after[0]);
    let mut is_after_change = false;
    for (number, (plan, mut row)) in plans.iter().zip(std::mem::take(&mut draft.rows)).enumerate() {
        let is_kept = plan.old == plan.new && !list.is_stale(plan);
        if is_after_change || !is_kept {
            list.write_out_dittos(number, plan, &mut row);
        }
        match is_kept {
            true => rows.push(row),
            false => rows.extend(list.changed(draft, number, plan, row)?),
        }
        is_after_change = !is_kept || !after[number + 1].is_empty();
        rows.append(&mut after[number + 1]);
    }

    let has_bare_rows =
        is_by_state && plans.iter().any(|plan| plan.old.is_empty() && plan.source().is_some());
    let needs_row = |key: &str| has_bare_rows && !edit.before.states.contains_key(key);
    let bare = plans.iter().filter(|plan| is_by_state || plan.old.is_empty());
    let bare: Vec<_> = bare.filter_map(Plan::source).collect();
    let mut shown: FxHashSet<_> = edit.steps.iter().map(|step| &step.from).chain(&bare).collect();
    shown.extend(plans.iter().flat_map(|plan| &plan.new).map(|step| &step.from));
    shown.extend(edit.steps.iter().map(|step| &step.to).filter(|key| !needs_row(key)));
    for key in edit.after.order.iter().filter(|key| from != to && !shown.contains(key)) {
        rows.push(list.bare_row(draft.blank_row(), key));
    }
    draft.rows = rows;
    Ok(())
}

impl<'a> List<'a> {
    /// Gives each missing step to the old row that it corrects, and groups the rest into new rows.
    fn place(&self, plans: &mut [Plan<'a>]) -> Vec<Vec<&'a Step>> {
        let mut missing = self.edit.missing();
        let likenesses: [Likeness; 4] = [
            |step| Some([&step.from, &step.to]),
            |step| (!step.label.is_empty()).then_some([&step.from, &step.label]),
            |step| (!step.label.is_empty()).then_some([&step.label, &step.to]),
            |step| (!step.label.is_empty()).then_some([&step.label, ""]),
        ];
        for likeness in likenesses.into_iter().filter(|_| !self.is_by_state) {
            let mut stale = FxHashMap::<_, Vec<usize>>::default();
            for (at, plan) in plans.iter().enumerate().rev().filter(|(_, plan)| plan.new.is_empty())
            {
                plan.old
                    .first()
                    .and_then(|step| likeness(step))
                    .into_iter()
                    .for_each(|like| stale.entry(like).or_default().push(at));
            }
            missing.retain(|step| {
                let row = likeness(step).and_then(|like| stale.get_mut(&like)?.pop());
                row.map(|row| plans[row].new.push(step)).is_none()
            });
        }
        // A row that says that nothing leaves a state is corrected by whatever does.
        let open =
            plans.iter().enumerate().filter(|(_, plan)| self.is_by_state || plan.old.is_empty());
        let mut open: FxHashMap<_, _> =
            open.filter_map(|(at, plan)| Some((plan.source()?, at))).collect();
        let mut added: Vec<Vec<&Step>> = Vec::new();
        let mut groups = FxHashMap::default();
        for step in missing {
            let row = if self.is_by_state {
                open.get(&step.from).copied()
            } else {
                open.remove(&step.from)
            };
            match (row, groups.get(&step.from).filter(|_| self.is_by_state)) {
                (Some(row), _) => plans[row].new.push(step),
                (None, Some(&group)) => Vec::push(&mut added[group], step),
                (None, None) => {
                    groups.insert(&step.from, added.len());
                    added.push(vec![step]);
                }
            }
        }
        added
    }

    /// Whether a row must change although its steps hold.
    fn is_stale(&self, plan: &Plan) -> bool {
        let is_gone = |key: String| !key.is_empty() && !self.edit.after.states.contains_key(&key);
        !plan.claims.is_empty() && self.edit.effort == Effort::Everything
            || plan.source().is_some_and(is_gone)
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
    fn changed(
        &self,
        draft: &Draft,
        number: usize,
        plan: &Plan,
        row: Row,
    ) -> Result<Vec<Row>, Diagnostic> {
        let source = plan.source().filter(|key| self.edit.after.states.contains_key(key));
        let is_anew = self.edit.effort == Effort::Everything;
        let typed = self.typed_targets(number, plan);
        let is_remarked = |claim: &&&Claim| {
            claim.to.iter().any(|item| item.remarked) && typed.is_empty()
                || claim.from.iter().any(|item| item.remarked)
                    && (is_anew || source.is_none() || self.from == self.to)
        };
        if let Some(claim) = plan.claims.iter().find(is_remarked) {
            return Err(self.edit.loss(claim.span));
        }
        if plan.new.is_empty() {
            if let Some(source) = source.filter(|_| self.is_by_state || plan.old.is_empty()) {
                return Ok(vec![self.bare_row(row, &source)]);
            }
            self.edit.may_drop(number, |column| {
                [Some(self.from), self.event, Some(self.to)].contains(&Some(column))
            })?;
            return Ok(Vec::new());
        }
        let is_one_cell = |a: &&Step, b: &&Step| {
            a.from == b.from && self.from != self.to && (a.label == b.label || self.event.is_none())
        };
        let mut rows = Vec::new();
        for steps in plan.new.chunk_by(is_one_cell) {
            let mut row = if rows.is_empty() { row.clone() } else { draft.copy(&row) };
            if self.from == self.to {
                rows.push(self.row(row, steps));
                continue;
            }
            if is_anew || plan.source().as_ref() != Some(&steps[0].from) {
                row.set(self.from, &self.edit.state(&steps[0].from, self.from));
            }
            if plan.old.first().is_none_or(|old| old.label != steps[0].label) {
                self.set_event(&mut row, steps[0]);
            }
            let target = |step: &&Step| {
                typed.get(&*step.to).map_or_else(|| self.target(step), |&typed| typed.to_owned())
            };
            row.set(self.to, &steps.iter().map(target).collect::<Vec<_>>().join(", "));
            rows.push(row);
        }
        Ok(rows)
    }

    /// How each target of a row was typed, where its cell can be cut at its commas.
    fn typed_targets(&self, number: usize, plan: &Plan) -> FxHashMap<String, &'a str> {
        let (table, row) = (self.edit.table, &self.edit.table.rows[number]);
        let parts = states::split(table.sheet.typed(row.lines.start, self.to), &[","]);
        let is_plain =
            self.from != self.to && row.lines.len() == 1 && self.edit.effort < Effort::Everything;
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

    fn row(&self, mut row: Row, steps: &[&Step]) -> Row {
        let source = self.edit.state(&steps[0].from, self.from);
        let targets = steps.iter().map(|step| self.target(step)).collect::<Vec<_>>().join(", ");
        row.set(self.from, &source);
        row.set(
            self.to,
            &if self.from == self.to { format!("{source} → {targets}") } else { targets },
        );
        self.set_event(&mut row, steps[0]);
        row
    }

    /// A row for a state that nothing leaves.
    fn bare_row(&self, mut row: Row, key: &str) -> Row {
        row.set(self.from, &self.edit.state(key, self.from));
        row.set(self.to, "—");
        row
    }

    fn set_event(&self, row: &mut Row, step: &Step) {
        if let Some(event) = self.event {
            row.set(event, &spell::label(self.edit.label(&step.label), self.edit.dress(event)));
        }
    }

    fn target(&self, step: &Step) -> String {
        let state = self.edit.state(&step.to, self.to);
        match self.edit.label(&step.label) {
            label if self.event.is_some() || label.is_empty() => state,
            label => format!("{} → {state}", spell::name(label, "")),
        }
    }
}
