//! A table's text while it is being edited. Lines that are left alone come out as they went in,
//! unless a column of an aligned table has to grow.

use unicode_width::UnicodeWidthStr;

use crate::notations::table::parsed::Table;
use crate::notations::table::sheet::{self, FILLS, Sheet};

pub struct Draft<'a> {
    before: &'a str,
    /// Everything down to the first row.
    head: Vec<Line>,
    /// The index in `head` of the first line of headings.
    headings: usize,
    pub rows: Vec<Row>,
    foot: Vec<Line>,
    after: &'a str,
    /// What stands between any two rows, if the table has that habit.
    divider: Vec<Line>,
    is_aligned: bool,
}

#[derive(Clone)]
pub struct Row {
    /// Rules and the like, between this row and the one before.
    above: Vec<Line>,
    lines: Vec<Line>,
}

#[derive(Clone)]
struct Line {
    /// The margins and bars around the cells. There is one more of these than of cells.
    joints: Vec<String>,
    /// With their padding.
    cells: Vec<String>,
    is_rule: bool,
}

impl<'a> Draft<'a> {
    pub fn new(table: &Table<'a>) -> Self {
        let sheet = &table.sheet;
        let lines = |range: std::ops::Range<usize>| -> Vec<_> {
            sheet.lines[range].iter().map(|line| Line::new(sheet, line)).collect()
        };
        let body = table.rows.first().map_or(sheet.lines.len(), |row| row.lines.start);
        let mut done = body;
        let mut rows = Vec::new();
        for row in &table.rows {
            rows.push(Row { above: lines(done..row.lines.start), lines: lines(row.lines.clone()) });
            done = row.lines.end;
        }
        let is_divided = rows.iter().skip(1).all(|row| !row.above.is_empty());
        let text = sheet.excerpt.text();
        let width = |line: &sheet::Line| sheet.text(&line.range).trim_end().width();
        let even = sheet.lines.iter().filter(|line| width(line) == width(&sheet.lines[0])).count();
        Self {
            before: &text[..sheet.lines.first().map_or(0, |line| line.range.start)],
            head: lines(0..body),
            headings: sheet.head.start,
            divider: rows.get(1).filter(|_| is_divided).map_or(Vec::new(), |row| row.above.clone()),
            foot: lines(done..sheet.lines.len()),
            after: sheet.lines.last().and_then(|line| text.get(line.range.end + 1..)).unwrap_or(""),
            is_aligned: sheet.is_grid || rows.is_empty() || even * 3 > sheet.lines.len() * 2,
            rows,
        }
    }

    pub fn blank_row(&self) -> Row {
        let mut line = self.head[self.headings].clone();
        line.cells.fill(" ".to_owned());
        Row { above: self.divider.clone(), lines: vec![line] }
    }

    /// A row with the cells of `row`, to stand below it.
    pub fn copy(&self, row: &Row) -> Row {
        Row { above: self.divider.clone(), lines: row.lines.clone() }
    }

    /// Adds a column at the right, and returns its index.
    pub fn add_column(&mut self, heading: &str, filler: &str) -> usize {
        let width = self.head[self.headings].cells.len();
        self.full_lines(|line| {
            line.cells.push(line.cells[width - 1].chars().filter(|_| line.is_rule).collect())
        });
        self.head[self.headings].cells[width] = format!(" {heading} ");
        self.rows.iter_mut().for_each(|row| row.set(width, filler));
        width
    }

    pub fn remove_column(&mut self, column: usize) {
        self.full_lines(|line| _ = line.cells.remove(column));
    }

    /// Edits the cells of each line that has one for every column, and gives it joints to match.
    fn full_lines(&mut self, mut edit: impl FnMut(&mut Line)) {
        let width = self.head[self.headings].cells.len();
        let rows = self.rows.iter_mut().flat_map(|row| row.above.iter_mut().chain(&mut row.lines));
        let lines = self.head.iter_mut().chain(rows).chain(&mut self.foot).chain(&mut self.divider);
        for line in lines.filter(|line| line.cells.len() == width) {
            edit(line);
            line.fit_joints();
        }
    }

    pub fn text(&self) -> String {
        let rows = self.rows.iter().enumerate().flat_map(|(number, row)| {
            let above = if row.above.is_empty() { &self.divider } else { &row.above };
            above.iter().filter(move |_| number > 0).chain(&row.lines)
        });
        let lines: Vec<_> = self.head.iter().chain(rows).chain(&self.foot).collect();
        let headings = &self.head[self.headings];
        let mut widths = vec![0; headings.cells.len()];
        for line in
            lines.iter().filter(|line| self.is_aligned && line.cells.len() == headings.cells.len())
        {
            for (width, cell) in widths.iter_mut().zip(&line.cells) {
                *width = cell.width().max(*width);
            }
        }
        let whole = headings.text(&widths).width();
        let mut text = self.before.to_owned();
        for line in lines {
            text += &match line.cells.len() {
                // A title, or the rule above it, spans the table.
                1 if self.is_aligned => {
                    line.text(&[whole.saturating_sub(line.joints.concat().width())])
                }
                _ => line.text(&widths),
            };
            text.push('\n');
        }
        text + self.after
    }
}

impl Row {
    /// What is typed in a cell, on one line.
    pub fn cell(&self, column: usize) -> String {
        let pieces = self.lines.iter().filter_map(|line| line.cells.get(column));
        Vec::from_iter(pieces.map(|piece| piece.trim())).join(" ").trim().to_owned()
    }

    pub fn set(&mut self, column: usize, typed: &str) {
        for (number, line) in self.lines.iter_mut().enumerate() {
            line.cells.resize(line.cells.len().max(column + 1), " ".to_owned());
            let is_typed = number == 0 && !typed.is_empty();
            line.cells[column] = if is_typed { format!(" {typed} ") } else { " ".to_owned() };
            line.fit_joints();
        }
        while self.lines.len() > 1
            && self.lines.pop_if(|line| line.cells.concat().trim().is_empty()).is_some()
        {}
    }
}

impl Line {
    fn new(sheet: &Sheet, line: &sheet::Line) -> Self {
        let starts =
            std::iter::once(line.range.start).chain(line.cells.iter().map(|cell| cell.end));
        let ends = line.cells.iter().map(|cell| cell.start).chain([line.range.end]);
        let text = |range| sheet.text(&range).to_owned();
        let joints = starts.zip(ends).map(|(start, end)| text(start..end)).collect();
        let cells = line.cells.iter().cloned().map(text).collect();
        Self { joints, cells, is_rule: line.is_rule }
    }

    fn fit_joints(&mut self) {
        let last = self.joints.pop().unwrap_or_default();
        let inner = self.joints.iter().skip(1).next_back().map_or("|".to_owned(), String::clone);
        self.joints.resize(self.cells.len(), inner);
        self.joints.push(last);
    }

    fn text(&self, widths: &[usize]) -> String {
        let mut text = String::new();
        for (column, (joint, cell)) in self.joints.iter().zip(&self.cells).enumerate() {
            let lack = widths.get(column).map_or(0, |width| width.saturating_sub(cell.width()));
            let fill = cell.match_indices(FILLS).next().filter(|_| self.is_rule);
            let (at, fill) = fill.unwrap_or((cell.len(), " "));
            text.extend([joint, &cell[..at], &fill.repeat(lack), &cell[at..]]);
        }
        match self.joints.last().filter(|last| !last.is_empty()) {
            Some(last) => text + last,
            None => text.trim_end().to_owned(),
        }
    }
}
