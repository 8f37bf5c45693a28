//! Applies a patch to a text diagram, which means laying its own drawing out again.
//!
//! The lines above and below the figure stay as they are. Other text that is no part of the
//! drawing is a note, and goes in the margin beside the box that it was nearest to.

use std::ops::Range;

use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::read::read;
use super::write::{Strokes, write};
use crate::base::{Code, Diagnostic, Excerpt, Mark, Span};
use crate::models::drawing::{Node, NodeId};
use crate::models::patch::Patch;
use crate::models::{Drawing, key};
use crate::notations::{Context, Editing, Writing, unsaid};

/// These letters are also heads and markers.
const SIGNS: [&str; 4] = ["v", "V", "o", "O"];

pub fn edit(patch: &Patch, editing: &mut Editing) -> Result<String, Diagnostic> {
    let Editing { old, drawing, width, .. } = *editing;
    let page = Page::new(old, drawing);
    let rows = page.figure_rows();
    let lines = |rows: Range<usize>| page.lines[rows].iter().map(|(_, line)| *line);
    let is_unicode = lines(rows.clone()).any(|line| line.contains(is_box_drawing));
    let strokes = if is_unicode { Strokes::Unicode } else { Strokes::Ascii };
    let drawn = lines(rows.clone()).filter(|line| !line.trim().is_empty());
    let margin = drawn.map(|line| line.len() - line.trim_start_matches(' ').len()).min();
    let margin = margin.unwrap_or(0);

    let Context { limits, directives, ref mut warnings, .. } = editing.context;
    let width = width.saturating_sub(margin);
    let mut writing =
        Writing { old: Some(old), directives, width, limits, warnings, losses: editing.losses };
    let figure = write(&patch.apply(drawing), strokes, &mut writing)?;
    let mut figure = Vec::from_iter(figure.lines().map(str::to_owned));
    let mut asides = Vec::new();
    read(old, &mut Context { warnings: &mut asides, ..editing.context })?;
    let asides = asides.iter().filter(|it| it.code == Code::Aside).filter_map(Diagnostic::span);
    let notes = page.notes(rows.clone(), &Vec::from_iter(asides));
    if !notes.is_empty() {
        let plain = Excerpt::detached(&figure.join("\n"));
        let new = read(&plain, &mut Context::new(limits, &mut Vec::new()))?;
        let (new_page, mut free) = (Page::new(&plain, &new), FxHashSet::default());
        let column = figure.iter().map(|line| line.width()).max().unwrap_or(0) + 3;
        for (row, range) in notes {
            let beside = page.nearest(row).filter(|node| !patch.removed_nodes.contains(node));
            let is_same = |node: &&Node| {
                beside.is_some_and(|it| key(&drawing.nodes[it].label) == key(&node.label))
            };
            let Some(node) = new.nodes.iter().find(is_same) else {
                let text = "this note, beside a box that is gone".to_owned();
                editing.losses.push(Mark { span: old.span(range), text });
                continue;
            };
            let row = (new_page.row(node.span)..).find(|&row| free.insert(row)).unwrap_or(0);
            figure.resize(figure.len().max(row + 1), String::new());
            let note = old.text()[range].trim_start_matches('←').split_whitespace();
            let gap = " ".repeat(column - figure[row].width());
            figure[row] += &format!("{gap}← {}", Vec::from_iter(note).join(" "));
        }
    }
    let figure = figure.iter().map(|line| format!("{:margin$}{line}", "").trim_end().to_owned());
    let [above, below] =
        [0..rows.start, rows.end..page.lines.len()].map(|it| lines(it).map(String::from));
    let new = String::from_iter(above.chain(figure).chain(below).map(|line| line + "\n"));
    let mut spent = unsaid::spent(patch, drawing);
    // A name that stood twice may have been one box.
    spent.extend(drawing.nodes.iter().flat_map(|node| words(&node.label)).chain(SIGNS));
    unsaid::report(old, &new, &spent, editing.losses);
    Ok(new)
}

/// The lines of a text, and the drawing that was read from it.
struct Page<'a> {
    excerpt: &'a Excerpt,
    drawing: &'a Drawing,
    lines: Vec<(usize, &'a str)>,
    /// Every word of the drawing.
    words: FxHashSet<&'a str>,
}

impl<'a> Page<'a> {
    fn new(excerpt: &'a Excerpt, drawing: &'a Drawing) -> Self {
        let boxes = drawing.nodes.iter().flat_map(|node| [&*node.label, &*node.body]);
        let texts = boxes.chain(drawing.arrows.iter().map(|arrow| &*arrow.label));
        let words = texts.flat_map(words).chain(SIGNS).collect();
        Self { excerpt, drawing, lines: excerpt.lines().collect(), words }
    }

    fn row(&self, span: Span) -> usize {
        let offset = self.excerpt.offset_of(span.range().start);
        self.lines.partition_point(|&(start, _)| start <= offset).saturating_sub(1)
    }

    fn is_foreign(&self, text: &str) -> bool {
        words(text).any(|word| !self.words.contains(word))
    }

    /// The rows with a box's text or an arrow's head, and the strokes above and below those.
    fn figure_rows(&self) -> Range<usize> {
        let spans = self.drawing.nodes.iter().map(|node| node.span);
        let rows = spans.chain(self.drawing.arrows.iter().map(|it| it.span)).map(|it| self.row(it));
        let (first, last) = (rows.clone().min().unwrap_or(0), rows.max().unwrap_or(0));
        let is_drawn = |(_, line): &&(usize, &str)| {
            let line = line.trim();
            let is_underline = line.chars().all(|c| "=-─═~".contains(c));
            let is_stroke =
                line.starts_with(|c| c == '|' || is_box_drawing(c)) || line.starts_with("+-");
            !is_underline && (is_stroke || !self.is_foreign(line))
        };
        let above = self.lines[..first].iter().rev().take_while(is_drawn).count();
        first - above..last + 1 + self.lines[last + 1..].iter().take_while(is_drawn).count()
    }

    /// Each phrase in `rows` that is no part of the drawing: its row, and its place in the text.
    fn notes(&self, rows: Range<usize>, asides: &[Span]) -> Vec<(usize, Range<usize>)> {
        let asides: FxHashSet<_> =
            asides.iter().map(|it| self.excerpt.offset_of(it.range().start)).collect();
        let mut notes = Vec::new();
        for row in rows {
            let (mut at, line) = self.lines[row];
            for piece in line.split_inclusive("  ").flat_map(|it| it.split_inclusive(is_wall)) {
                let phrase = piece.trim_start_matches(|c| c == ' ' || is_stroke(c));
                let start = at + piece.len() - phrase.len();
                let phrase = phrase.trim_end_matches(|c| c == ' ' || is_stroke(c));
                let is_pointed =
                    phrase.strip_prefix("← ").is_some_and(|it| words(it).next().is_some());
                if is_pointed
                    || self.is_foreign(phrase)
                    || asides.contains(&start) && !phrase.is_empty()
                {
                    notes.push((row, start..start + phrase.len()));
                }
                at += piece.len();
            }
        }
        notes
    }

    /// The box that a note in the margin of `row` is about: the last one on the nearest row.
    fn nearest(&self, row: usize) -> Option<NodeId> {
        let boxes = self.drawing.iter().filter(|(_, node)| !node.label.is_empty());
        let distance = |(id, node): &(NodeId, &Node)| {
            (self.row(node.span).abs_diff(row), std::cmp::Reverse(*id))
        };
        boxes.min_by_key(distance).map(|(id, _)| id)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    unsaid::words(text).map(|(_, word)| word)
}

fn is_box_drawing(c: char) -> bool {
    matches!(c, '\u{2500}'..='\u{257f}')
}

fn is_wall(c: char) -> bool {
    c == '|' || is_box_drawing(c)
}

fn is_stroke(c: char) -> bool {
    is_wall(c) || "+-=<>".contains(c)
}
