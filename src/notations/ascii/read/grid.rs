//! The diagram as a sheet of character cells, each with the record of what it belongs to.
//!
//! A cell is one column of a terminal. Rows keep their own lengths, so the sheet takes memory in
//! step with the text, and everything outside it reads as blank.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::base::{Diagnostic, Excerpt, Limit, Limits, Span};

const TAB_STOP: usize = 8;
/// Stands in the further columns of a wide character.
const WIDE: char = '\u{fffc}';
/// Longest first, so that `//!` is not taken for `//`.
const COMMENT_PREFIXES: [&str; 14] =
    ["//!", "///", "//#", "//", ";;", "##", "%%", "--", "#", "*", ";", "%", ">", "!"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    pub row: i32,
    pub col: i32,
}

impl Pos {
    pub fn new(row: i32, col: i32) -> Self {
        Self { row, col }
    }

    pub fn step(self, dir: Dir) -> Self {
        self.go(dir, 1)
    }

    pub fn go(self, dir: Dir, steps: i32) -> Self {
        match dir {
            Dir::Up => Self::new(self.row - steps, self.col),
            Dir::Down => Self::new(self.row + steps, self.col),
            Dir::Left => Self::new(self.row, self.col - steps),
            Dir::Right => Self::new(self.row, self.col + steps),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Dir {
    Up,
    Right,
    Down,
    Left,
}

impl Dir {
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];
    pub const HORIZONTAL: [Self; 2] = [Self::Left, Self::Right];
    pub const VERTICAL: [Self; 2] = [Self::Up, Self::Down];

    pub fn back(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    /// The two directions at right angles to this one.
    pub fn across(self) -> [Self; 2] {
        if self.is_vertical() { Self::HORIZONTAL } else { Self::VERTICAL }
    }
}

/// Adjacent cells of one row. Both ends are included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strip {
    pub row: i32,
    pub left: i32,
    pub right: i32,
}

impl Strip {
    pub fn new(row: i32, left: i32, right: i32) -> Self {
        Self { row, left, right }
    }

    pub fn cells(self) -> impl DoubleEndedIterator<Item = Pos> {
        (self.left..=self.right).map(move |col| Pos::new(self.row, col))
    }

    pub fn width(self) -> i32 {
        self.right - self.left + 1
    }

    /// The last cell towards `dir`, which is `Left` or `Right`.
    pub fn end(self, dir: Dir) -> Pos {
        Pos::new(self.row, if dir == Dir::Left { self.left } else { self.right })
    }

    /// The same columns, one row up or down.
    pub fn step(self, dir: Dir) -> Self {
        Self { row: self.end(Dir::Left).step(dir).row, ..self }
    }

    /// How many columns both cover. Below zero, it counts the columns between them.
    pub fn overlap(self, other: Self) -> i32 {
        self.right.min(other.right) - self.left.max(other.left) + 1
    }
}

impl From<Pos> for Strip {
    fn from(at: Pos) -> Self {
        Self::new(at.row, at.col, at.col)
    }
}

/// What a cell has been found to be. The numbers index the list of that stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Blank,
    /// Not yet accounted for.
    Free,
    /// Free, but known to be text.
    Quoted,
    Box(u32),
    Frame,
    Stroke(u32),
    /// A rule line inside a label.
    Rule,
    Phrase(u32),
}

#[derive(Debug, Clone, Copy)]
struct Cell {
    ch: char,
    offset: u32,
    owner: Owner,
}

struct Row {
    cells: Vec<Cell>,
    end: usize,
}

/// How many columns a Chinese character or an emoji takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Widths {
    Terminal,
    Narrow,
}

pub struct Grid<'a> {
    excerpt: &'a Excerpt,
    rows: Vec<Row>,
    size: usize,
}

impl<'a> Grid<'a> {
    pub fn new(excerpt: &'a Excerpt, limits: &Limits, widths: Widths) -> Result<Self, Diagnostic> {
        let prefix = comment_prefix(excerpt);
        let mut grid = Self { excerpt, rows: Vec::new(), size: 0 };
        for (start, line) in excerpt.lines() {
            let line = line.trim_end();
            let indent = line.len() - unopened(line).len();
            let is_comment =
                is_bracket(line) || line.get(indent + prefix.len()..).is_some_and(is_remark);
            let drawn_from = if is_comment { line.len() } else { indent + prefix.len() };
            let mut cells = Vec::new();
            for (at, cluster) in clusters(line) {
                let first = cluster.chars().next().unwrap_or(' ');
                let width = match first {
                    '\t' => TAB_STOP - cells.len() % TAB_STOP,
                    _ if cluster.len() == 1 => 1,
                    _ if widths == Widths::Narrow => cluster.width().min(1),
                    _ => cluster.width(),
                };
                let offset = (start + at) as u32;
                cells.extend((0..width).map(|column| {
                    if first.is_whitespace() || at < drawn_from {
                        Cell { ch: ' ', offset, owner: Owner::Blank }
                    } else {
                        let ch = if column == 0 { first } else { WIDE };
                        Cell { ch, offset, owner: Owner::Free }
                    }
                }));
                if grid.size + cells.len() > limits.get(Limit::Cells) {
                    break;
                }
            }
            grid.size += cells.len().max(1);
            limits.check(Limit::Cells, grid.size, excerpt.span(start..start))?;
            grid.rows.push(Row { cells, end: start + line.len() });
        }
        Ok(grid)
    }

    /// The number of cells.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn height(&self) -> i32 {
        self.rows.len() as i32
    }

    /// The whole of a row.
    pub fn row(&self, row: i32) -> Strip {
        let width = self.rows.get(row as usize).map_or(0, |row| row.cells.len());
        Strip::new(row, 0, width as i32 - 1)
    }

    /// Every cell that is not blank, in reading order.
    pub fn inked(&self) -> impl Iterator<Item = Pos> {
        (0..self.height()).flat_map(|row| self.row(row).cells()).filter(|&at| !self.is_blank(at))
    }

    fn cell(&self, at: Pos) -> Option<&Cell> {
        self.rows.get(at.row as usize)?.cells.get(at.col as usize)
    }

    pub fn char(&self, at: Pos) -> char {
        self.cell(at).map_or(' ', |cell| cell.ch)
    }

    pub fn owner(&self, at: Pos) -> Owner {
        self.cell(at).map_or(Owner::Blank, |cell| cell.owner)
    }

    pub fn is_blank(&self, at: Pos) -> bool {
        self.owner(at) == Owner::Blank
    }

    pub fn is_free(&self, at: Pos) -> bool {
        self.owner(at) == Owner::Free
    }

    pub fn is_box(&self, at: Pos) -> bool {
        matches!(self.owner(at), Owner::Box(_))
    }

    /// Whether the cell is text, or at least nothing else so far.
    pub fn is_text(&self, at: Pos) -> bool {
        matches!(self.owner(at), Owner::Free | Owner::Quoted | Owner::Phrase(_))
    }

    /// Whether the cell holds a letter or digit outside any box.
    pub fn is_letter(&self, at: Pos) -> bool {
        self.is_text(at) && (self.char(at).is_alphanumeric() || self.char(at) == WIDE)
    }

    pub fn claim(&mut self, strip: impl Into<Strip>, owner: Owner) {
        for at in strip.into().cells() {
            let row = self.rows.get_mut(at.row as usize);
            if let Some(cell) = row.and_then(|row| row.cells.get_mut(at.col as usize)) {
                cell.owner = owner;
            }
        }
    }

    /// Has a cell read as `ch` from now on. Its text stays as it is.
    pub fn redraw(&mut self, at: Pos, ch: char) {
        let row = self.rows.get_mut(at.row as usize);
        if let Some(cell) = row.and_then(|row| row.cells.get_mut(at.col as usize)) {
            (cell.ch, cell.owner) = (ch, Owner::Free);
        }
    }

    /// The first cell towards `dir` that is not blank, if at most `gap` blanks come before it.
    pub fn next_ink(&self, from: Pos, dir: Dir, gap: i32) -> Option<Pos> {
        (1..=gap + 1).map(|steps| from.go(dir, steps)).find(|&at| !self.is_blank(at))
    }

    /// The cells of the text that goes on from `from`, across single blanks, `from` included.
    pub fn text_from(&self, from: Pos, dir: Dir) -> impl Iterator<Item = Pos> {
        // People put two blanks after an emoji that their editor shows too narrow.
        let gap = move |at: Pos| if dir == Dir::Right && self.is_picture(at) { 2 } else { 1 };
        let next = move |&at: &Pos| self.next_ink(at, dir, gap(at)).filter(|&at| self.is_text(at));
        std::iter::successors(Some(from), next)
    }

    /// Whether the cell holds an emoji that is a word by itself.
    fn is_picture(&self, at: Pos) -> bool {
        let first = if self.char(at) == WIDE { at.step(Dir::Left) } else { at };
        matches!(self.char(first), '\u{2300}'..='\u{23ff}' | '\u{2600}'..='\u{27bf}' | '\u{1f000}'..)
            && !self.next_ink(first, Dir::Left, 1).is_some_and(|at| self.is_text(at))
    }

    /// `strip` without the spaces at its ends, if anything is left.
    pub fn trim(&self, strip: Strip) -> Option<Strip> {
        let mut inked = strip.cells().filter(|&at| self.char(at) != ' ');
        let first = inked.next()?;
        Some(Strip::new(strip.row, first.col, inked.next_back().unwrap_or(first).col))
    }

    fn bytes(&self, strip: Strip) -> std::ops::Range<usize> {
        let Some(row) = self.rows.get(strip.row as usize) else { return 0..0 };
        let offset = |col: i32| row.cells.get(col as usize).map_or(row.end, |c| c.offset as usize);
        let last = offset(strip.right);
        let end = (strip.right + 1..).map(offset).find(|&next| next > last || next == row.end);
        let end = end.unwrap_or(row.end);
        offset(strip.left).min(end)..end
    }

    pub fn text(&self, strip: Strip) -> &'a str {
        &self.excerpt.text()[self.bytes(strip)]
    }

    pub fn span(&self, strip: impl Into<Strip>) -> Span {
        self.excerpt.span(self.bytes(strip.into()))
    }
}

pub fn has_wide_characters(text: &str) -> bool {
    text.chars().any(|ch| ch.width() == Some(2) || ch == '\u{fe0f}')
}

/// A line without its indentation, and with `/*` cut down to the `*` of the lines below it.
fn unopened(line: &str) -> &str {
    let line = line.trim_start();
    line.strip_prefix('/').filter(|rest| rest.starts_with("* ")).unwrap_or(line)
}

/// Whether a line only opens or closes a block comment.
fn is_bracket(line: &str) -> bool {
    matches!(line.trim(), "/*" | "/**" | "/*!" | "*/")
}

/// Whether a line is a comment as ABNF writes them, and not a line drawn with `;`.
fn is_remark(line: &str) -> bool {
    let rest = line.trim_start().strip_prefix(';').map(|rest| rest.trim_start_matches(';'));
    rest.is_some_and(|rest| {
        !rest.starts_with("  ") && !rest.contains('│') && rest.contains(char::is_alphabetic)
    })
}

/// The comment marker that begins every line, or nothing.
fn comment_prefix(excerpt: &Excerpt) -> &'static str {
    let lines = || {
        excerpt
            .lines()
            .filter(|(_, line)| !is_bracket(line))
            .map(|(_, line)| unopened(line))
            .filter(|line| !line.is_empty())
    };
    let several = lines().nth(1).is_some();
    let begins_all = |prefix: &&str| {
        let spaced = |line: &str| {
            line.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_whitespace))
        };
        // On a single line, `*` and `--` may as well begin an arrow.
        (several || prefix.starts_with(['/', '#']))
            && lines().all(|line| line.starts_with(prefix))
            // A box may be drawn with `*` or `#`.
            && !(prefix.len() == 1 && lines().any(|line| line.starts_with(&prefix.repeat(3))))
            && lines().any(spaced)
    };
    COMMENT_PREFIXES.into_iter().find(begins_all).unwrap_or("")
}

/// Each character together with the marks, modifiers and joined emoji that share its cells.
fn clusters(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut chars = line.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, mut last) = chars.next()?;
        let clings = |last: char, next: char| {
            !next.is_ascii()
                && !last.is_whitespace()
                && (next.width() == Some(0)
                    || (last == '\u{200d}' && next.width() == Some(2))
                    || matches!(next, '\u{1f3fb}'..='\u{1f3ff}')
                    || (last == 'ل' && matches!(next, 'آ' | 'أ' | 'إ' | 'ا')))
        };
        while let Some((_, next)) = chars.next_if(|&(_, next)| clings(last, next)) {
            last = next;
        }
        Some((start, &line[start..chars.peek().map_or(line.len(), |&(end, _)| end)]))
    })
}
