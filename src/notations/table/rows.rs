//! Joins the lines of a sheet into rows. Only a grid wraps its cells.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::columns::Layout;
use super::markup::{shown, unsealed};
use super::sheet::Sheet;
use super::states::{find_arrow, is_mark, undecorated};
use crate::base::Span;
use crate::models::key;

#[derive(Clone)]
pub struct Row {
    /// Indices into [`Sheet::lines`].
    pub lines: Range<usize>,
    /// Each cell as it is shown. Those missing at the end are blank.
    cells: Vec<String>,
    /// Whether it has text past the last heading.
    pub is_too_long: bool,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn cells(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(String::as_str).enumerate()
    }

    pub fn span(&self, sheet: &Sheet) -> Span {
        trimmed_span(sheet, &sheet.lines[self.lines.start].range)
    }

    pub fn cell_span(&self, sheet: &Sheet, column: usize) -> Span {
        cell_span(sheet, self.lines.start, column)
    }
}

pub fn cell_span(sheet: &Sheet, line: usize, column: usize) -> Span {
    let line = &sheet.lines[line];
    trimmed_span(sheet, line.cells.get(column).unwrap_or(&line.range))
}

fn trimmed_span(sheet: &Sheet, range: &Range<usize>) -> Span {
    let text = sheet.text(range).trim_start();
    let start = range.end - text.len();
    sheet.excerpt.span(if text.is_empty() {
        range.clone()
    } else {
        start..start + text.trim_end().len()
    })
}

/// With a `source`, each row gets that as a further cell, past those that have headings.
pub fn rows(sheet: &Sheet, layout: Layout, source: Option<&str>) -> Vec<Row> {
    let mut rows = joined(sheet, layout);
    for (row, source) in rows.iter_mut().filter_map(|row| Some((row, source?))) {
        row.cells.resize(sheet.width(), String::new());
        row.cells.push(source.to_owned());
    }
    rows
}

fn joined(sheet: &Sheet, layout: Layout) -> Vec<Row> {
    let row = |line: usize| {
        let cells = (0..sheet.lines[line].cells.len()).map(|at| shown(sheet.typed(line, at)));
        let cells: Vec<_> = cells.collect();
        let is_too_long = cells.iter().skip(sheet.width()).any(|cell| !cell.is_empty());
        Row { lines: line..line + 1, cells, is_too_long }
    };
    let head = row(sheet.head.start);
    let body = (sheet.head.end..sheet.lines.len()).filter(|&line| !sheet.lines[line].is_rule);
    // A long table may repeat its headings.
    let is_filled = |row: &Row| row.cells != head.cells && row.cells().any(|(_, c)| !c.is_empty());
    let lines: Vec<_> = body.map(row).filter(is_filled).collect();
    if !sheet.is_grid {
        return lines;
    }
    let joiner = Joiner::new(&lines, layout);
    let mut rows: Vec<Row> = Vec::new();
    for (number, line) in lines.iter().enumerate() {
        let above = number.checked_sub(1).map(|above| &lines[above]);
        let above = above.filter(|above| above.lines.end == line.lines.start);
        match rows.last_mut().zip(above).filter(|(_, above)| joiner.continues(above, line)) {
            Some((row, above)) => joiner.join(row, above, line),
            None => rows.push(line.clone()),
        }
    }
    rows
}

struct Joiner {
    layout: Layout,
    /// The keys of the cells that look like whole states: those on a line with a source.
    whole: FxHashSet<String>,
}

impl Joiner {
    fn new(lines: &[Row], layout: Layout) -> Self {
        let (from, to) = match layout {
            Layout::List { from, to, .. } => (from, to),
            Layout::Matrix { .. } => (0, 0),
        };
        let full = lines.iter().filter(|line| !line.cell(from).is_empty());
        let names = full.flat_map(|line| [line.cell(from), line.cell(to)]);
        Self { layout, whole: names.filter(|name| !name.is_empty()).map(name_key).collect() }
    }

    /// Whether `line` goes on with the row whose last line is `above`.
    fn continues(&self, above: &Row, line: &Row) -> bool {
        let wraps = |column| self.wraps(above.cell(column), line.cell(column));
        let is_blank = |column| line.cell(column).is_empty();
        match self.layout {
            Layout::Matrix { .. } => is_blank(0) || wraps(0),
            Layout::List { from, to, .. } if from == to => {
                let lacks_arrow = find_arrow(above.cell(to)).is_none();
                find_arrow(line.cell(to)).is_none_or(|(arrow, _)| arrow.start == 0 && lacks_arrow)
            }
            Layout::List { from, event, to } if is_blank(from) => {
                is_blank(to) || event.is_none_or(is_blank) || wraps(to)
            }
            Layout::List { from, to, .. } => wraps(from) && (is_blank(to) || wraps(to)),
        }
    }

    /// Whether a state, or a list of them, plainly runs on from one line to the next.
    fn wraps(&self, upper: &str, lower: &str) -> bool {
        let is_open = upper.len() > 1 && upper.ends_with([',', '/', '_', '-']);
        let is_remark = lower.starts_with('(') && upper.ends_with(char::is_alphanumeric);
        is_open
            || upper.ends_with(" or")
            || lower.starts_with("or ")
            || is_remark && is_mark(lower)
            || !upper.is_empty()
                && !lower.is_empty()
                && self.whole.contains(&name_key(&format!("{upper} {lower}")))
    }

    fn join(&self, row: &mut Row, above: &Row, line: &Row) {
        row.lines.end = line.lines.end;
        row.is_too_long |= line.is_too_long;
        row.cells.resize(row.cells.len().max(line.cells.len()), String::new());
        for (column, lower) in line.cells().filter(|(_, cell)| !cell.is_empty()) {
            let (cell, upper) = (&mut row.cells[column], above.cell(column));
            let lists = !self.wraps(upper, lower)
                && (self.whole.contains(&name_key(lower)) || find_arrow(lower).is_some());
            let is_target =
                matches!(self.layout, Layout::List { from, to, .. } if to == column && from != to);
            if is_target && lists && !cell.is_empty() {
                cell.push('\n');
            } else if !cell.is_empty() && !cell.ends_with('_') {
                cell.push(' ');
            }
            cell.push_str(lower);
        }
    }
}

fn name_key(cell: &str) -> String {
    key(&unsealed(undecorated(cell)))
}
