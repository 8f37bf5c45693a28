//! Writes a drawing as a table, by editing an old table or an empty one.
//!
//! Every result is read back. The lightest edit that reads back as the drawing is the one given.

mod draft;
mod list;
mod machine;
mod matrix;
mod spell;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use self::draft::Draft;
use self::machine::{Machine, Step};
use super::claims::Claim;
use super::columns::{Axis, Layout};
use super::markup::{among, words};
use super::read::{self, Table};
use super::states::Mark;
use crate::base::{Code, Diagnostic, Excerpt, Limits};
use crate::models::Drawing;
use crate::models::{Directives, Vocabulary, Word};
use crate::notations::Context;

/// How much of what an old table leaves unsaid is written out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effort {
    /// A table that shows no start, or no end, gains none.
    Least,
    Markers,
    /// Wildcards and lists become rows too, and every state is spelled anew.
    Everything,
}

/// A table for `drawing`. With `old`, it keeps that table's form, its other columns, and the rows
/// that still hold. An old table that shows no labels is given none.
pub fn write(
    drawing: &Drawing,
    old: Option<&Excerpt>,
    columns: Option<&[Word; 3]>,
    limits: &Limits,
) -> Result<String, Diagnostic> {
    let empty = Excerpt::detached(&empty_table(drawing, columns));
    let old = old.filter(|old| !old.text().trim().is_empty());
    // An old table was read with the names of its twin, which are the drawing's.
    let mut vocabulary = Vocabulary::default();
    old.inspect(|_| vocabulary.add_drawing(drawing, true));
    let directives = &Directives { columns: columns.cloned(), ..Directives::default() };
    let mut warnings = Vec::new();
    let context =
        &mut Context { directives, vocabulary: &vocabulary, ..Context::new(limits, &mut warnings) };
    let table = Table::new(old.unwrap_or(&empty), context)?;
    let claims = table.claims().into_iter().collect::<Result<Vec<_>, _>>()?;
    let (before, origins) = read::draw(&claims, limits)?;
    let has_labels = match table.layout {
        Layout::List { event, .. } => event.is_some(),
        Layout::Matrix { side, top } => side == Axis::Event || top == Axis::Event,
    } || before.arrows.iter().any(|arrow| !arrow.label.is_empty());
    let (before, after) = (Machine::new(&before, true)?, Machine::new(drawing, has_labels)?);
    let meaning = after.meaning();

    let first = drawing.nodes.first().map(|node| node.span).unwrap_or_default();
    let span = old.map_or(first, |old| old.span(0..0));
    let efforts = [Effort::Least, Effort::Markers, Effort::Everything];
    for effort in efforts.into_iter().skip(usize::from(old.is_none())) {
        let steps = wanted(&before, &after, effort);
        let edit = Edit {
            table: &table,
            old: origins.iter().map(|&origin| &claims[origin]).zip(&before.steps).collect(),
            claims: &claims,
            holding: steps.iter().chain(&meaning).collect(),
            steps: &steps,
            before: &before,
            after: &after,
            effort,
        };
        let mut draft = Draft::new(&table);
        match table.layout {
            Layout::List { from, event, to } => list::edit(&edit, &mut draft, from, event, to)?,
            Layout::Matrix { side, top } => matrix::edit(&edit, &mut draft, side, top)?,
        }
        let text = draft.text();
        let back = read::read(&Excerpt::detached(&text), context);
        let back = match back.and_then(|back| Machine::new(&back, true)) {
            Err(error) if error.code == Code::Limit => {
                return Err(Diagnostic { marks: Vec::new(), ..error }.at(span, ""));
            }
            back => back,
        };
        if back.is_ok_and(|back| back.meaning() == meaning) {
            return Ok(text);
        }
    }
    let error = Diagnostic::error(Code::Lossy, "a table of this form cannot hold the drawing");
    let help = old.map(|_| "give it one row for each arrow, under `From`, `Event` and `To`".into());
    Err(Diagnostic { help: Vec::from_iter(help), ..error.at(span, "") })
}

/// An old table, and what it is to say.
struct Edit<'a> {
    table: &'a Table<'a>,
    claims: &'a [Claim],
    /// Each of the table's steps, with the claim that makes it.
    old: Vec<(&'a Claim, &'a Step)>,
    /// The steps that must be written, in order.
    steps: &'a [Step],
    /// Those, and the steps that may be.
    holding: FxHashSet<&'a Step>,
    before: &'a Machine,
    after: &'a Machine,
    effort: Effort,
}

impl Edit<'_> {
    /// The steps that the old table lacks.
    fn missing(&self) -> Vec<&Step> {
        let old: FxHashSet<_> = self.old.iter().map(|&(_, step)| step).collect();
        self.steps.iter().filter(|step| !old.contains(step)).collect()
    }

    /// A state as a cell spells it, in the manner of the first row's cell in `column`.
    fn state(&self, key: &str, column: usize) -> String {
        let Some(state) = self.after.states.get(key) else { return "[*]".to_owned() };
        let name = &self.before.states.get(key).unwrap_or(state).name;
        let marks = [(state.initial, Mark::Initial), (state.terminal, Mark::Terminal)];
        let marks: String = marks
            .iter()
            .filter(|(has, _)| *has)
            .map(|(_, mark)| format!(" {}", mark.line()))
            .collect();
        spell::name(name, self.dress(column)) + &marks
    }

    fn label(&self, key: &str) -> &str {
        self.after.labels.get(key).map_or("", String::as_str)
    }

    fn dress(&self, column: usize) -> &'static str {
        let rows = self.table.rows.iter().take(2);
        let dresses = rows.map(|row| spell::dress(self.table.sheet.typed(row.lines.start, column)));
        dresses.max().unwrap_or("")
    }

    /// Refuses to drop a row that has something to say outside the columns that `is_read`.
    fn may_drop(&self, row: usize, is_read: impl Fn(usize) -> bool) -> Result<(), Diagnostic> {
        let (table, row) = (self.table, &self.table.rows[row]);
        let is_serial = |column: usize| {
            table.headings.get(column).is_some_and(|heading| among(&words(heading), "|no|n"))
                && row.cell(column).parse::<u32>().is_ok()
        };
        let is_lost = |&(column, cell): &(usize, &str)| {
            !is_read(column) && !is_serial(column) && !super::claims::label(cell).is_empty()
        };
        match row.cells().find(is_lost) {
            Some((column, _)) => Err(self.loss(row.cell_span(&table.sheet, column))),
            None => Ok(()),
        }
    }

    fn loss(&self, span: crate::base::Span) -> Diagnostic {
        Diagnostic::error(
            Code::Lossy,
            "this row no longer holds, and rewriting the table would lose what it says",
        )
        .at(span, "this would be lost")
        .help("correct or delete the row, and run the command again")
    }
}

/// The steps to write, each once, with the start first.
fn wanted(before: &Machine, after: &Machine, effort: Effort) -> Vec<Step> {
    let shows_start = before.steps.iter().any(|step| step.from.is_empty());
    let shows_end = before.steps.iter().any(|step| step.to.is_empty());
    let is_unsaid = |step: &Step| {
        step.label.is_empty()
            && (step.from.is_empty() && !shows_start || step.to.is_empty() && !shows_end)
    };
    let mut steps = if effort == Effort::Everything { after.unsaid_starts() } else { Vec::new() };
    let mut seen = FxHashSet::default();
    let fresh = after.steps.iter().filter(|step| seen.insert(*step));
    steps.extend(fresh.filter(|step| effort > Effort::Least || !is_unsaid(step)).cloned());
    // Where nothing else tells, the start is the first state to be mentioned.
    let first = after.order.first().filter(|_| !steps.iter().any(|step| step.from.is_empty()));
    steps.sort_by_key(|step| !step.from.is_empty() && Some(&step.from) != first);
    steps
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
