//! Cuts the text of a table into lines and cells.

use std::ops::Range;

use crate::base::Excerpt;

const DRAWN_BARS: [char; 3] = ['│', '┃', '║'];
pub const FILLS: [char; 5] = ['-', '=', '─', '━', '═'];

/// The first unbroken run of table lines in an excerpt.
pub struct Sheet<'a> {
    pub excerpt: &'a Excerpt,
    pub lines: Vec<Line>,
    /// The lines that hold the headings. Never empty.
    pub head: Range<usize>,
    /// In a grid, unlike a pipe table, a row may take several lines.
    pub is_grid: bool,
}

pub struct Line {
    pub range: Range<usize>,
    /// What stands between the bars, with its padding.
    pub cells: Vec<Range<usize>>,
    pub is_rule: bool,
}

impl<'a> Sheet<'a> {
    /// Takes the `most` first lines of the table, and leaves any others outside.
    pub fn cut(excerpt: &'a Excerpt, most: usize) -> Option<Self> {
        let run: Vec<_> = (excerpt.lines())
            .skip_while(|(_, line)| !is_ruled(line))
            .take_while(|(_, line)| is_ruled(line))
            .take(most)
            .collect();
        let [(_, first), (_, second), ..] = run[..] else { return None };
        let is_grid = is_rule(first) || !is_delimiter_row(second);
        let widest = run.iter().find(|(_, line)| !is_rule(line))?.1.trim_start();
        let drawn = widest.contains(DRAWN_BARS);
        let is_bar = |c: char| if drawn { DRAWN_BARS.contains(&c) } else { c == '|' };
        let bordered = !is_grid || widest.starts_with(is_bar);
        let line = |(number, &(start, text)): (usize, &(usize, &str))| {
            let is_rule = if is_grid { is_rule(text) } else { number == 1 };
            let cells = match is_rule {
                true => split(text, is_joint, true),
                false => split(text, is_bar, bordered),
            };
            let cells = cells.into_iter().map(|cell| start + cell.start..start + cell.end);
            Line { range: start..start + text.len(), cells: cells.collect(), is_rule }
        };
        let lines: Vec<_> = run.iter().enumerate().map(line).collect();

        // A title across the top of a grid has one cell.
        let top = lines.iter().position(|line| !line.is_rule && line.cells.len() > 1)?;
        let rule = top + lines[top..].iter().position(|line| line.is_rule)?;
        let has_body = lines[rule..].iter().any(|line| !line.is_rule);
        let head = top..if has_body { rule } else { top + 1 };
        let mut sheet = Self { excerpt, lines, head, is_grid };
        sheet.rejoin_code_spans();
        Some(sheet)
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.lines[self.head.start].cells.len()
    }

    /// A cell's text on one line, as it was typed. A missing cell is empty.
    pub fn typed(&self, line: usize, column: usize) -> &'a str {
        self.lines[line].cells.get(column).map_or("", |cell| self.text(cell).trim())
    }

    pub fn text(&self, range: &Range<usize>) -> &'a str {
        &self.excerpt.text()[range.clone()]
    }

    /// The lines of the excerpt that are above or below the table, and not blank.
    pub fn outside(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let start = self.lines.first().map_or(0, |line| line.range.start);
        let end = self.lines.last().map_or(0, |line| line.range.end);
        let lines = self.excerpt.lines();
        lines.filter(move |(at, line)| !(start..end).contains(at) && !line.trim().is_empty())
    }

    /// Where a row has too many cells, takes a bar inside backticks for text, as it was meant.
    fn rejoin_code_spans(&mut self) {
        let (width, text) = (self.width(), self.excerpt.text());
        for line in self.lines.iter_mut().filter(|line| line.cells.len() > width) {
            let mut cells: Vec<Range<usize>> = Vec::new();
            let mut in_code = false;
            for cell in &line.cells {
                match cells.last_mut().filter(|_| in_code) {
                    Some(last) => last.end = cell.end,
                    None => cells.push(cell.clone()),
                }
                in_code ^= text[cell.clone()].matches('`').count() % 2 == 1;
            }
            if !in_code {
                line.cells = cells;
            }
        }
    }
}

pub fn is_bar(c: char) -> bool {
    c == '|' || DRAWN_BARS.contains(&c)
}

/// Whether a line could be part of a table.
pub fn is_ruled(line: &str) -> bool {
    line.contains(is_bar) || is_rule(line) && line.contains(is_joint)
}

fn is_joint(c: char) -> bool {
    matches!(c, '|' | '+' | '\u{2500}'..='\u{257f}') && !FILLS.contains(&c)
}

fn is_rule(line: &str) -> bool {
    let is_fill = |c: char| FILLS.contains(&c);
    line.chars().all(|c| is_fill(c) || is_joint(c) || c == ':' || c.is_whitespace())
        && line.split(|c| !is_fill(c)).any(|run| run.chars().count() >= 3)
}

fn is_delimiter_row(line: &str) -> bool {
    line.contains('-') && line.chars().all(|c| "|-: \t".contains(c))
}

/// The stretches between the bars that no backslash precedes.
fn split(line: &str, is_bar: impl Fn(char) -> bool, bordered: bool) -> Vec<Range<usize>> {
    let mut cells = Vec::new();
    let mut start = 0;
    for (at, bar) in line.match_indices(is_bar).filter(|&(at, _)| !line[..at].ends_with('\\')) {
        cells.push(start..at);
        start = at + bar.len();
    }
    cells.push(start..line.len());
    let is_margin = |cell: &Range<usize>| bordered && line[cell.clone()].trim().is_empty();
    cells.pop_if(|cell| is_margin(cell));
    if cells.first().is_some_and(is_margin) {
        cells.remove(0);
    }
    cells
}
