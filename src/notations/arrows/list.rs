//! A list as an edit sees it: its text, its lines, and where each arrow is written.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::collected::{Collected, Written};
use super::{lines, read};
use crate::base::Excerpt;
use crate::models::drawing::{Arrow, Kind};
use crate::models::{Drawing, key, label};
use crate::notations::Context;

pub const MARKER: &str = "[*]";

/// An arrow, by its texts.
#[derive(Clone)]
pub struct Named {
    pub from: String,
    pub to: String,
    pub label: String,
}

impl Named {
    pub fn of(drawing: &Drawing, arrow: &Arrow) -> Self {
        let [from, to] = [arrow.from, arrow.to].map(|end| match &drawing.nodes[end] {
            node if matches!(node.kind, Kind::Start | Kind::End) => MARKER.to_owned(),
            node => label::title(&node.label, &node.body).name.into_owned(),
        });
        Self { from, to, label: arrow.label.to_string() }
    }

    pub fn keys(&self) -> [String; 3] {
        [&self.from, &self.to, &self.label].map(|text| key(text))
    }
}

/// A list's text, and what it says.
pub struct List {
    pub text: String,
    pub arrows: Vec<(Named, Written)>,
    pub lines: Vec<Row>,
    pub counts: Counts,
    /// Each state, with what is remarked of it.
    remarks: BTreeSet<(String, String)>,
}

pub struct Row {
    /// With its margin and bullet, and without its line end.
    pub whole: Range<usize>,
    /// Where its text begins.
    pub start: usize,
    pub indent: usize,
    pub has_bullet: bool,
}

/// How often each arrow is there, by its keys.
pub type Counts = BTreeMap<[String; 3], usize>;

impl List {
    /// `None` unless every line is clear.
    pub fn read(text: String, context: &Context) -> Option<Self> {
        let excerpt = Excerpt::detached(&text);
        let lines = Vec::from_iter(lines::lines(&excerpt));
        let context = &mut Context { warnings: &mut Vec::new(), ..*context };
        let mut collected = Collected::new(&excerpt, context.limits);
        read::read(&excerpt, &lines, context, &mut collected).ok()?;
        let Collected { drawing, written, .. } = collected.finish().ok()?;
        let row = |((at, whole), line): ((usize, &str), &lines::Line)| Row {
            whole: at..at + whole.len(),
            start: line.range.start,
            indent: line.indent,
            has_bullet: line.has_bullet,
        };
        let named = drawing.arrows.iter().map(|arrow| Named::of(&drawing, arrow));
        (drawing.unclear.is_empty() && !lines.is_empty()).then(|| Self {
            arrows: named.clone().zip(written).collect(),
            lines: excerpt.lines().zip(&lines).map(row).collect(),
            counts: counts(named),
            remarks: remarks(&drawing),
            text,
        })
    }

    /// Whether it is nearer to `goal` than `old` in some arrow, and further in nothing.
    pub fn improves(&self, old: &Self, goal: &Counts) -> bool {
        let distance = |list: &Self, keys| count(&list.counts, keys).abs_diff(count(goal, keys));
        let mut all = self.counts.keys().chain(old.counts.keys());
        self.counts != old.counts
            && all.all(|keys| distance(self, keys) <= distance(old, keys))
            && self.remarks.is_subset(&old.remarks)
            && self.open_spans() <= old.open_spans()
    }

    /// The reader passes over Markdown's marks, so it would not notice a code span cut in two.
    fn open_spans(&self) -> usize {
        let is_open = |line: &&str| ["`", "**"].iter().any(|it| line.matches(it).count() % 2 == 1);
        self.text.lines().filter(is_open).count()
    }
}

pub fn counts(arrows: impl Iterator<Item = Named>) -> Counts {
    let mut counts = Counts::new();
    arrows.for_each(|arrow| *counts.entry(arrow.keys()).or_default() += 1);
    counts
}

pub fn count(counts: &Counts, keys: &[String; 3]) -> usize {
    counts.get(keys).copied().unwrap_or(0)
}

fn remarks(drawing: &Drawing) -> BTreeSet<(String, String)> {
    let nodes = drawing.nodes.iter();
    nodes.flat_map(|it| it.body.lines().map(|line| (key(&it.label), line.to_owned()))).collect()
}
