//! Applies a patch to a list, in the list's own form.
//!
//! Lists have too many forms for an edit to be safe by construction. So each change has several
//! ways to be made, and the first is taken that, read back, has changed nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::collected::{Collected, Written};
use super::ways::{self, Named};
use super::{lines, read};
use crate::base::{Code, Diagnostic, Excerpt, Limit};
use crate::models::drawing::Arrow;
use crate::models::patch::Patch;
use crate::models::{Drawing, key};
use crate::notations::{Context, Editing, unsaid};

/// Each trial reads the whole list. All together may read this many times the limit on one list.
const TRIALS: usize = 16;

/// A list's text, and what it says.
pub struct List {
    pub text: String,
    pub arrows: Vec<(Named, Written)>,
    pub lines: Vec<Row>,
    counts: Counts,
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
type Counts = BTreeMap<[String; 3], usize>;

pub fn edit(patch: &Patch, editing: &mut Editing) -> Result<String, Diagnostic> {
    let Editing { old, drawing, .. } = *editing;
    let all = patch.extended(drawing.clone());
    let named = |arrow: &Arrow| Named::of(&all, arrow);
    let goal = counts(patch.arrows(drawing).map(named));
    let changed = patch.changed.iter().map(|(&at, new)| (&drawing.arrows[at], new.as_ref()));
    let corrections = changed.clone().filter(|(_, new)| new.is_some()).map(|it| [Some(it.0), it.1]);
    let additions = patch.changed.values().flatten().chain(&patch.added).map(|it| [None, Some(it)]);
    let changes = corrections.chain(additions).chain(changed.map(|(old, _)| [Some(old), None]));
    let changes = Vec::from_iter(changes.map(|change| change.map(|arrow| arrow.map(named))));

    let (context, span, mut work) = (&editing.context, old.span(0..0), 0);
    let refusal =
        || Diagnostic::error(Code::Unsynced, "no edit of its lines says just what is needed");
    let mut list = List::read(old.text().to_owned(), context).ok_or_else(refusal)?;
    // One change may clear the way for another. Lines are written afresh only when none does.
    let mut afresh = false;
    while list.counts != goal {
        let before = list.counts.clone();
        for [old, new] in &changes {
            let excess =
                |it: &Named| count(&list.counts, &it.keys()).cmp(&count(&goal, &it.keys()));
            if old.iter().any(|it| excess(it).is_le()) || new.iter().any(|it| excess(it).is_ge()) {
                continue;
            }
            let mut better = None;
            for text in ways::to_change(&list, old.as_ref(), new.as_ref(), afresh) {
                work += text.len();
                context.limits.check(Limit::Cells, work / TRIALS, span)?;
                better = List::read(text, context).filter(|it| it.improves(&list, &goal));
                if better.is_some() {
                    break;
                }
            }
            list = better.unwrap_or(list);
        }
        if list.counts == before && std::mem::replace(&mut afresh, true) {
            return Err(refusal().help("edit it by hand; `triglot check` shows what differs"));
        }
    }
    let mut spent = unsaid::spent(patch, drawing);
    let numbers = list_numbers(old);
    spent.extend(["or", "and", "if", "when", "from"].into_iter().chain(numbers));
    unsaid::report(old, &list.text, &spent, editing.losses);
    Ok(list.text)
}

impl List {
    /// `None` unless every line is clear.
    fn read(text: String, context: &Context) -> Option<Self> {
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
    fn improves(&self, old: &Self, goal: &Counts) -> bool {
        let distance = |list: &Self, keys| count(&list.counts, keys).abs_diff(count(goal, keys));
        let mut all = self.counts.keys().chain(old.counts.keys());
        self.counts != old.counts
            && all.all(|keys| distance(self, keys) <= distance(old, keys))
            && self.remarks.is_subset(&old.remarks)
    }
}

fn counts(arrows: impl Iterator<Item = Named>) -> Counts {
    let mut counts = Counts::new();
    arrows.for_each(|arrow| *counts.entry(arrow.keys()).or_default() += 1);
    counts
}

fn count(counts: &Counts, keys: &[String; 3]) -> usize {
    counts.get(keys).copied().unwrap_or(0)
}

fn remarks(drawing: &Drawing) -> BTreeSet<(String, String)> {
    let nodes = drawing.nodes.iter();
    nodes.flat_map(|it| it.body.lines().map(|line| (key(&it.label), line.to_owned()))).collect()
}

/// The numbers of the bullets, which go with their lines.
fn list_numbers(list: &Excerpt) -> impl Iterator<Item = &str> {
    let firsts = list.lines().filter_map(|(_, line)| line.trim_start().split(['.', ')']).next());
    firsts.filter(|first| first.parse::<u32>().is_ok())
}
