//! Draws a grammar from its expression: sequences in line, alternatives side by side, and loops
//! round their bodies.

mod reduce;
mod shape;
#[cfg(test)]
mod tests;

use rustc_hash::{FxHashMap, FxHashSet};

use self::shape::{JUNCTION, Labels, then};
use super::fold::label_among;
use crate::automata::Edge;
use crate::base::{Limit, Limits, Span};
use crate::meaning::{Form, Keys, Machine, Symbol};
use crate::models::drawing::{Direction, Kind, Node, NodeId};
use crate::models::railroad::{Part, Railroad, Track};
use crate::models::{Drawing, key};

/// Where arrows share their lines, a reader must follow each one. This is how many forks and merges
/// they may pass in all before a junction is cheaper.
const SHARED_WORK: usize = 20_000;
/// A flowchart cannot go on in a new row, so one that is longer than this runs down the page.
const LONGEST: usize = 110;

pub struct Style<'a> {
    /// Whether lines can fork and merge. If not, it takes a junction to keep them from crossing.
    pub shares_lines: bool,
    /// The strings to write without quotes.
    pub bare: FxHashSet<&'a str>,
    /// The labels for optional white space, which go on a line rather than in a box if they can.
    pub blanks: &'a FxHashSet<String>,
}

/// `None` if some run can never end, or if the expression is too large or too deep.
pub fn draw(machine: &Machine, style: &Style, limits: &Limits, span: Span) -> Option<Drawing> {
    let identity = |symbol: &Symbol| (symbol.spelling.clone(), symbol.form);
    let label = |symbol| (identity(symbol), label_among(symbol, &style.bare));
    let labels: FxHashMap<_, _> = machine.symbols().map(label).collect();
    let label = |edge: &Edge| Some(labels[&identity(machine.step(edge)?.0)].as_str());
    let mut track = reduce::track(machine, label, limits.get(Limit::LayoutSize))?;
    add_junctions(&mut track, [1, 1], if style.shares_lines { SHARED_WORK } else { 0 });

    let is_literal = |form| matches!(form, Form::String { .. } | Form::Range(..));
    let literals = labels.iter().filter(|((_, form), _)| is_literal(*form));
    let literals = literals.map(|(_, label)| label.as_str()).collect();
    let blanks = style.blanks.iter().map(|label| key(label)).collect();
    Some(connect(track, &literals, &blanks, span))
}

/// A box for each leaf of `track`, and an arrow to each box that may follow it.
fn connect(track: Labels, literals: &FxHashSet<&str>, blanks: &Keys, span: Span) -> Drawing {
    let mut drawing = Drawing::default();
    drawing.direction = if length(&track) <= LONGEST { Direction::Right } else { Direction::Down };
    let mut labels = vec![""];
    let track = track.map(&mut |label| {
        labels.push(label);
        labels.len() - 1
    });
    let end = labels.len();
    labels.push("");
    let mut links = Vec::new();
    let lasts = link(&track, vec![0], &mut links);
    links.extend(lasts.into_iter().map(|last| (last, end)));
    let on_line = labels_on_lines(&labels, &links, blanks);

    let mut add = |id, kind, label: &str| drawing.add(Node::new(id, kind, label, span));
    let part = |(leaf, &label): (usize, &&str)| match leaf {
        0 => Part::Box(add("[*]start", Kind::Start, "")),
        _ if leaf == end => Part::Box(add("[*]end", Kind::End, "")),
        _ if on_line[leaf] => Part::Label(label.into()),
        _ => Part::Box(add("", Kind::Box, label)),
    };
    let parts: Vec<_> = labels.iter().enumerate().map(part).collect();
    let node = |leaf: usize| if let Part::Box(node) = parts[leaf] { Some(node) } else { None };
    let mut before = vec![Vec::new(); labels.len()];
    links.iter().for_each(|&(from, to)| before[to].extend(node(from)));
    for (from, to) in links {
        match (node(from), node(to)) {
            (Some(from), Some(to)) => _ = drawing.connect(from, to, "", span),
            (None, Some(to)) => {
                before[from]
                    .iter()
                    .for_each(|&last| _ = drawing.connect(last, to, labels[from], span));
            }
            (_, None) => {}
        }
    }
    let literals = (0..end).filter(|&leaf| literals.contains(labels[leaf]));
    drawing.railroad = Some(Railroad {
        start: NodeId::new(0),
        end: NodeId::new(drawing.nodes.len() - 1),
        literals: literals.filter_map(node).collect(),
        track: track.map(&mut |leaf| parts[leaf].clone()),
    });
    drawing
}

/// About how many columns the track takes if it is drawn in one line.
fn length(track: &Labels) -> usize {
    match track {
        Track::Leaf(label) => label.chars().count() + 8,
        Track::Sequence(items) => items.iter().map(length).sum(),
        _ => track.children().map(length).max().unwrap_or(0),
    }
}

/// Puts a junction wherever several ways merge and then fork, if following them all is more work
/// than `allowed`. `ins` ways lead to the track and `outs` on from it. Gives the ways that leave it.
fn add_junctions(track: &mut Labels, [mut ins, outs]: [usize; 2], allowed: usize) -> usize {
    let is_crowded = |ins: usize, outs: usize| {
        ins.min(outs) > 1 && (ins * outs).saturating_mul(ins + outs) > allowed
    };
    match track {
        Track::Leaf(_) => 1,
        Track::Choice(items) => {
            items.iter_mut().map(|item| add_junctions(item, [ins, outs], allowed)).sum()
        }
        Track::Optional(item) => ins + add_junctions(item, [ins, outs], allowed),
        Track::Sequence(items) => {
            let mut onward = vec![outs];
            for item in items.iter().rev() {
                onward.push(ways_in(item, onward[onward.len() - 1]));
            }
            for mut item in std::mem::take(items) {
                if is_crowded(ins, onward.pop().unwrap_or(0)) {
                    items.push(JUNCTION);
                    ins = 1;
                }
                ins = add_junctions(&mut item, [ins, onward[onward.len() - 1]], allowed);
                items.push(item);
            }
            ins
        }
        Track::Loop { body, back } => {
            if is_crowded(ins + 1, ways_in(body, 0)) {
                **body = then(JUNCTION, std::mem::take(body));
            }
            let outs = outs + ways_in(back, ways_in(body, 0));
            let mut lasts = add_junctions(body, [ins + 1, outs], allowed);
            if is_crowded(lasts, outs) {
                **body = then(std::mem::take(body), JUNCTION);
                lasts = 1;
            }
            add_junctions(back, [lasts, 1], allowed);
            lasts
        }
    }
}

/// How many boxes can come first, in the track or among the `outs` that follow it.
fn ways_in(track: &Labels, outs: usize) -> usize {
    match track {
        Track::Leaf(_) => 1,
        Track::Sequence(items) => items.iter().rfold(outs, |outs, item| ways_in(item, outs)),
        Track::Choice(items) => items.iter().map(|item| ways_in(item, outs)).sum(),
        Track::Optional(item) => outs + ways_in(item, outs),
        Track::Loop { body, .. } => ways_in(body, outs),
    }
}

/// Links each of the leaves `before` to those that can come first, and gives those that can be last.
fn link(track: &Track<usize>, before: Vec<usize>, links: &mut Vec<(usize, usize)>) -> Vec<usize> {
    match track {
        Track::Leaf(leaf) => {
            links.extend(before.into_iter().map(|from| (from, *leaf)));
            vec![*leaf]
        }
        Track::Sequence(items) => items.iter().fold(before, |last, item| link(item, last, links)),
        Track::Choice(items) => {
            items.iter().flat_map(|item| link(item, before.clone(), links)).collect()
        }
        Track::Optional(item) => [link(item, before.clone(), links), before].concat(),
        Track::Loop { body, back } => {
            let (entry, known) = (before[0], links.len());
            let lasts = link(body, before, links);
            let entries = links[known..].iter().filter(|&&(from, _)| from == entry);
            let firsts: Vec<_> = entries.map(|&(_, first)| first).collect();
            for from in link(back, lasts.clone(), links) {
                links.extend(firsts.iter().map(|&first| (from, first)));
            }
            lasts
        }
    }
}

/// Which leaves are written on a line: white space that has one box's line to itself, as long as no
/// arrow gets two labels.
fn labels_on_lines(labels: &[&str], links: &[(usize, usize)], blanks: &Keys) -> Vec<bool> {
    let (mut before, mut after) = (vec![Vec::new(); labels.len()], vec![Vec::new(); labels.len()]);
    for &(from, to) in links {
        after[from].push(to);
        before[to].push(from);
    }
    let mut on_line = vec![false; labels.len()];
    for leaf in (0..labels.len()).filter(|&leaf| blanks.contains(&key(labels[leaf]))) {
        let leads_in = matches!(after[leaf][..], [next] if before[next].len() == 1);
        let leads_out = matches!(before[leaf][..], [last] if after[last].len() == 1);
        let mut neighbours = before[leaf].iter().chain(&after[leaf]);
        let is_apart = neighbours.all(|&other| other != leaf && !on_line[other]);
        // With no box at either end, the picture would be a line of text.
        let is_all = before[leaf].contains(&0) && after[leaf].contains(&(labels.len() - 1));
        on_line[leaf] = (leads_in || leads_out) && is_apart && !is_all;
    }
    on_line
}
