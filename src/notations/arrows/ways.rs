//! The ways to add, correct or remove one arrow of a list, smallest first. Any may be wrong.

use std::ops::Range;

use super::collected::Written;
use super::has_arrow;
use super::list::{List, MARKER, Named};
use super::write::{spelled_label, spelled_name};
use crate::models::key;

/// Markdown's marks, which stand round a name.
const DRESS: [char; 2] = ['`', '*'];

type Edit = (Range<usize>, String);

/// Each text that may have `new` in the place of `old`. With `afresh`, a line may be written anew.
pub fn to_change<'a>(
    list: &'a List,
    old: Option<&Named>,
    new: Option<&Named>,
    afresh: bool,
) -> impl Iterator<Item = String> + use<'a> {
    let old = old.and_then(|old| list.arrows.iter().rposition(|(it, _)| it.keys() == old.keys()));
    let ways = match (old, new) {
        (Some(old), Some(new)) => Vec::from_iter(list.substitutions(old, new)),
        (Some(old), None) if afresh => vec![vec![list.afresh_without(old)]],
        (Some(old), None) => list.removals(old).into_iter().map(|it| vec![it]).collect(),
        (None, Some(new)) => list.additions(new),
        (None, None) => Vec::new(),
    };
    ways.into_iter().filter_map(|edits| edited(&list.text, 0..list.text.len(), edits))
}

impl List {
    /// What makes the line of the arrow `old` say `new`.
    fn substitutions(&self, old: usize, new: &Named) -> Option<Vec<Edit>> {
        let (own, written) = &self.arrows[old];
        let mut edits = Vec::new();
        if own.from != new.from {
            edits.push(self.renamed(written.source.clone()?, &own.from, &new.from));
        }
        if own.to != new.to {
            edits.push(self.renamed(written.target.clone(), &own.to, &new.to));
        }
        if own.label != new.label {
            let place = self.label(old).filter(|_| !new.label.is_empty())?;
            edits.push((place, spelled_label(&new.label)));
        }
        Some(edits)
    }

    /// A name keeps the brackets or quotes of the one that it replaces.
    fn renamed(&self, range: Range<usize>, old: &str, new: &str) -> Edit {
        let typed = &self.text[range.clone()];
        let is_dressed = new != MARKER && typed.trim_matches(['[', ']', '(', ')', '"']) == old;
        (range, if is_dressed { typed.replacen(old, &spelled(new), 1) } else { spelled(new) })
    }

    /// Where an arrow's label stands in one piece.
    fn label(&self, arrow: usize) -> Option<Range<usize>> {
        let (Named { label, .. }, written) = &self.arrows[arrow];
        let line = &self.lines[self.row(written)];
        let within =
            written.label.clone().unwrap_or(line.start..written.sign.start.max(line.start));
        let found = self.text[within.clone()].rfind(label).filter(|_| !label.is_empty())?;
        Some(within.start + found..within.start + found + label.len())
    }

    fn additions(&self, new: &Named) -> Vec<Vec<Edit>> {
        let all = || (0..self.arrows.len()).rev();
        let is_sibling = |&at: &usize| key(&self.arrows[at].0.from) == key(&new.from);
        let mut ways = Vec::new();
        // Where the list has lists of targets, a new target joins its source's.
        let lists = self
            .arrows
            .windows(2)
            .find(|it| it[0].1.sign == it[1].1.sign && it[0].1.target != it[1].1.target);
        let beside = all().filter(is_sibling).find(|&at| self.arrows[at].0.label == new.label);
        if let (Some([first, second]), Some(beside)) = (lists, beside) {
            let (own, written) = &self.arrows[beside];
            let between = self.text.get(first.1.target.end..second.1.target.start);
            let between = between.filter(|it| !it.contains(['(', '['])).unwrap_or(", ");
            let name = self.renamed(written.target.clone(), &own.to, &new.to).1;
            ways.push(vec![(written.target.end..written.target.end, format!("{between}{name}"))]);
        }
        // A line of its own is a copy of one that has a single arrow, or else plain.
        let is_model = |&at: &usize| {
            let (own, written) = &self.arrows[at];
            let shares_line = |other: usize| {
                self.arrows.get(other).is_some_and(|it| self.row(&it.1) == self.row(written))
            };
            own.label.is_empty() == new.label.is_empty()
                && !shares_line(at + 1)
                && !shares_line(at.wrapping_sub(1))
        };
        let models = all().filter(is_sibling).filter(is_model).take(1);
        let models = models
            .chain(all().filter(is_model).filter(|&at| self.arrows[at].1.source.is_some()).take(2));
        let headed = all().find(is_model).and_then(|at| self.headed_copy(at, new));
        let lines = models.filter_map(|at| self.copy(at, new)).chain(headed);
        let lines = Vec::from_iter(lines.chain([self.plain(new)]));
        let rows = self.arrows.iter().map(|(_, written)| self.row(written));
        let own_rows = all().filter(is_sibling).map(|at| self.row(&self.arrows[at].1));
        for row in [own_rows.max(), rows.max()].into_iter().flatten() {
            let (above, end) = (self.lines[row].whole.clone(), self.item(row).end);
            for line in &lines {
                let line = numbered_after(line, &self.text[above.clone()]);
                let mut edits = vec![(end..end, format!("\n{line}"))];
                let corner = self.text[above.clone()]
                    .find('└')
                    .filter(|_| line.trim_start().starts_with('└'));
                let corner = corner.map(|at| above.start + at..above.start + at + '└'.len_utf8());
                edits.extend(corner.map(|corner| (corner, "├".to_owned())));
                ways.push(edits);
            }
        }
        ways
    }

    /// The line of the arrow `model` with the texts of `new`, and without its remarks.
    fn copy(&self, model: usize, new: &Named) -> Option<String> {
        let written = &self.arrows[model].1;
        let line = self.lines[self.row(written)].whole.clone();
        let end = self.label(model).map_or(0, |label| label.end).max(written.target.end);
        let rest = self.text.get(end..line.end)?.trim_start_matches(['`', '*', ')', ']', '"']);
        edited(&self.text, line.start..line.end - rest.len(), self.substitutions(model, new)?)
    }

    /// The same for an arrow whose source stands on a line above it, with a copy of that line.
    fn headed_copy(&self, model: usize, new: &Named) -> Option<String> {
        let (own, written) = &self.arrows[model];
        let is_head = |line: &&str| line.contains(&own.from) && !has_arrow(line);
        let above =
            self.lines[..self.row(written)].iter().map(|line| &self.text[line.whole.clone()]);
        let head = above.rev().find(is_head).filter(|_| written.source.is_none())?;
        let (margin, rest) = head.split_once(&own.from)?;
        let marks = &rest[..rest.len() - rest.trim_start_matches(['`', '*', ']', ':']).len()];
        let line = self.copy(model, &Named { from: own.from.clone(), ..new.clone() })?;
        Some(format!("{margin}{}{marks}\n{}", spelled(&new.from), line.replace('├', "└")))
    }

    /// A line that needs no other, with the margin and the arrow of the first that names its source.
    fn plain(&self, arrow: &Named) -> String {
        let mut all = self.arrows.iter().map(|(_, written)| written);
        let model = all.clone().find(|written| written.source.is_some()).or(all.clone().next());
        let line = &self.lines[model.map_or(0, |written| self.row(written))];
        let is_plain = |it: &&Written| {
            it.source.is_some() && !self.text[it.sign.clone()].contains(char::is_alphanumeric)
        };
        let sign = all.find(is_plain).map(|written| self.text[written.sign.clone()].trim());
        let sign = sign.filter(|sign| !sign.contains(['<', '↔', '←', '⇄'])).unwrap_or("-->");
        let dress = model.map_or("", |written| {
            let before = &self.text[..written.target.start];
            &before[before.trim_end_matches(DRESS).len()..]
        });
        let [from, to] =
            [&arrow.from, &arrow.to].map(|it| format!("{dress}{}{dress}", spelled(it)));
        let label = (!arrow.label.is_empty()).then(|| format!(": {}", spelled_label(&arrow.label)));
        let margin = &self.text[line.whole.start..line.start];
        format!("{margin}{from} {sign} {to}{}", label.unwrap_or_default())
    }

    fn removals(&self, old: usize) -> Vec<Edit> {
        let Written { source, sign, target, .. } = self.arrows[old].1.clone();
        let row = self.row(&self.arrows[old].1);
        let line = &self.lines[row];
        let [before, after] =
            [old.wrapping_sub(1), old + 1].map(|at| self.arrows.get(at).map(|it| &it.1));
        let mut ways = Vec::new();
        // One of several targets, with or without the brackets after it.
        if let Some(next) = after.filter(|next| next.sign == sign) {
            ways.push(target.start..next.target.start);
        }
        if let Some(last) = before.filter(|last| last.sign == sign) {
            ways.push(self.closed(last.target.end)..self.closed(target.end));
        }
        // The whole line, with or without what stands under it.
        let with_line_end = |it: Range<usize>| it.start..self.text.len().min(it.end + 1);
        ways.extend([self.item(row), line.whole.clone()].map(with_line_end));
        // The last link of a chain, the first, or an arrow whose source the next line goes on from.
        let cut = self.text[..sign.start].trim_end().len();
        ways.extend([cut..self.closed(target.end), cut..line.whole.end]);
        ways.extend(source.map(|source| source.start..target.start));
        ways.extend(after.map(|next| sign.start..next.sign.start));
        let mut ways = Vec::from_iter(ways.into_iter().map(|range| (range, String::new())));
        let name = self.text[..target.start].trim_end_matches(DRESS).len();
        ways.push((cut..name, format!("\n{}", &self.text[line.whole.start..line.start])));
        ways
    }

    /// The line of `old` and those that go on from it, with a plain line for each other arrow.
    fn afresh_without(&self, old: usize) -> Edit {
        let mut range = self.item(self.row(&self.arrows[old].1));
        let mut lines = Vec::new();
        for (at, (arrow, written)) in self.arrows.iter().enumerate() {
            let line = &self.lines[self.row(written)].whole;
            if written.source.is_none() && line.start == range.end + 1 {
                range.end = line.end;
            }
            lines.extend((at != old && range.contains(&line.start)).then(|| self.plain(arrow)));
        }
        (range, lines.join("\n"))
    }

    /// Where a name that ends at `end` does so with its marks and its remark.
    fn closed(&self, end: usize) -> usize {
        let rest = self.text[end..].trim_start_matches(DRESS);
        let remark =
            rest.trim_start_matches(' ').strip_prefix('(').and_then(|it| it.split_once(')'));
        self.text.len() - remark.map_or(rest, |(_, after)| after).len()
    }

    fn row(&self, written: &Written) -> usize {
        self.lines.partition_point(|line| line.whole.end < written.target.start)
    }

    /// A line, and those that are set in below it or hold the rest of its bullet.
    fn item(&self, row: usize) -> Range<usize> {
        let first = &self.lines[row];
        let below = self.lines[row + 1..].iter().take_while(|line| {
            line.start < line.whole.end
                && (line.indent > first.indent || first.has_bullet && !line.has_bullet)
        });
        first.whole.start..below.last().unwrap_or(first).whole.end
    }
}

/// `line`, with the next number if both it and the line `above` have one for a bullet.
fn numbered_after(line: &str, above: &str) -> String {
    let number = |line: &str| line.trim_start().split(['.', ')']).next()?.parse::<u16>().ok();
    match (number(line), number(above)) {
        (Some(own), Some(last)) => {
            line.replacen(&own.to_string(), &(u32::from(last) + 1).to_string(), 1)
        }
        _ => line.to_owned(),
    }
}

fn spelled(name: &str) -> String {
    if name == MARKER { name.to_owned() } else { spelled_name(name) }
}

/// The part of `text` that is `within`, after `edits`. `None` if two of them overlap.
fn edited(text: &str, within: Range<usize>, mut edits: Vec<Edit>) -> Option<String> {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut out, mut done) = (String::new(), within.start);
    for (range, new) in edits {
        out.extend([text.get(done..range.start).filter(|_| range.start <= range.end)?, &new]);
        done = range.end;
    }
    Some(out + text.get(done..within.end)?)
}
