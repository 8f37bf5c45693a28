//! A table, and the patch that is to be applied to it.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::spell;
use crate::base::wording::quoted;
use crate::base::{Mark, Span};
use crate::models::drawing::{Kind, Node, NodeId};
use crate::models::patch::Patch;
use crate::models::{Drawing, key, label};
use crate::notations::table::claims::{self, Claim};
use crate::notations::table::markup::{among, words};
use crate::notations::table::parsed::Table;
use crate::notations::table::states;

pub struct Edit<'a> {
    pub table: &'a Table<'a>,
    pub claims: &'a [Claim],
    /// For each arrow of the table, the index of the claim that makes it.
    pub origins: Vec<usize>,
    /// What the table says, with the patch's new nodes too.
    pub drawing: Drawing,
    pub patch: &'a Patch,
    /// The states, by the keys of their names.
    pub states: FxHashMap<String, NodeId>,
    pub losses: RefCell<Vec<Mark>>,
}

impl Edit<'_> {
    /// The key of a state's name. A marker's is empty.
    pub fn key(&self, node: NodeId) -> String {
        key(&name(&self.drawing.nodes[node]))
    }

    pub fn is_removed(&self, key: &str) -> bool {
        self.states.get(key).is_some_and(|node| self.patch.removed_nodes.contains(node))
    }

    pub fn is_new(&self, node: NodeId) -> bool {
        node.index() + self.patch.added_nodes.len() >= self.drawing.nodes.len()
    }

    /// A state as a cell spells it, in the manner of the first row's cell in `column`.
    pub fn state(&self, node: NodeId, column: usize) -> String {
        let node = &self.drawing.nodes[node];
        if matches!(node.kind, Kind::Start | Kind::End) {
            return "[*]".to_owned();
        }
        let title = label::title(&node.label, &node.body);
        let marks =
            [(title.initial, states::Mark::Initial), (title.terminal, states::Mark::Terminal)];
        let marks = marks.iter().filter(|(has, _)| *has).map(|(_, it)| format!(" {}", it.line()));
        spell::name(&name(node), self.dress(column)) + &marks.collect::<String>()
    }

    pub fn dress(&self, column: usize) -> &'static str {
        let rows = self.table.rows.iter().take(2);
        let dresses = rows.map(|row| spell::dress(self.table.sheet.typed(row.lines.start, column)));
        dresses.max().unwrap_or("")
    }

    /// Notes as lost what a row says outside the columns that `is_read`, and gives those columns.
    pub fn lose_notes(&self, row: usize, is_read: impl Fn(usize) -> bool) -> Vec<usize> {
        let (table, row) = (self.table, &self.table.rows[row]);
        let is_serial = |column: usize| {
            table.headings.get(column).is_some_and(|heading| among(&words(heading), "|no|n"))
                && row.cell(column).parse::<u32>().is_ok()
        };
        let is_lost = |&(column, cell): &(usize, &str)| {
            !is_read(column) && !is_serial(column) && !claims::label(cell).is_empty()
        };
        let lose = |(column, cell): (usize, &str)| {
            let note = format!("the note {}", quoted(&claims::label(cell)));
            self.lose(row.cell_span(&table.sheet, column), note);
            column
        };
        row.cells().filter(is_lost).map(lose).collect()
    }

    pub fn lose(&self, span: Span, text: impl Into<String>) {
        self.losses.borrow_mut().push(Mark { span, text: text.into() });
    }
}

/// A table's cells are long and low, so a name's line breaks go where they say nothing.
pub fn name(node: &Node) -> String {
    let name = tidy(&label::title(&node.label, &node.body).name);
    let flat = name.replace('\n', " ");
    if label::keeps_meaning(&name, &flat) { flat } else { name }
}

/// A cell cannot show the blanks at the ends of a line.
pub fn tidy(text: &str) -> String {
    text.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

/// Labels with one key are the same, unless they are annotations, where spelling counts.
pub fn label_key(text: &str) -> String {
    if label::annotated(text, Span::default()).is_some() { tidy(text) } else { key(text) }
}
