//! Attaches each loose end of a line to what it reaches, and decides whether text there is a
//! marker, a node, or a label that interrupts the line.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use super::findings::{Findings, ambiguous, loose_end};
use super::glyph::Glyph;
use super::grid::{Dir, Grid, Owner, Pos, Strip};
use super::names::{self, BareNode};
use super::reach::{self, Arm, Target};
use super::text::{self, Phrase};
use super::wires::{Link, StrokeId, Wires};
use crate::base::Diagnostic;
use crate::models::Vocabulary;

/// How many blanks may lie between a label and the piece of line that it has pushed aside.
const LONGEST_PUSH: i32 = 10;

const MARKERS: [&str; 14] =
    ["●", "◉", "⦿", "◎", "○", "•", "⬤", "[*]", "(*)", "(●)", "(o)", "(O)", "*", "o"];

/// A label that interrupts a line, and the arm of a stroke that leads into it.
pub struct Inset {
    pub lines: Vec<Strip>,
    pub stroke: StrokeId,
    pub arm: Dir,
}

#[derive(Default)]
pub struct Ends {
    pub bare: Vec<BareNode>,
    pub insets: Vec<Inset>,
}

/// What shows that text is a label, even if a head points at it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Event {
    No,
    /// Its parentheses.
    Remark,
    /// Another block has it as one. Then its line may also turn there.
    Known,
}

/// Phrases that stand together, and the ends that meet them.
#[derive(Default)]
struct Group {
    phrases: Vec<usize>,
    ends: Vec<Arm>,
}

/// Leaves no end loose.
pub fn attach(
    grid: &Grid,
    wires: &mut Wires,
    phrases: &mut [Phrase],
    boxes: usize,
    vocabulary: &Vocabulary,
    findings: &mut Findings,
) -> Ends {
    let (mut at_text, mut open) = (Vec::new(), Vec::new());
    for ((id, dir), target) in reach::targets(grid, wires, boxes > 0) {
        match target {
            Some(Target::Box(node)) => wires.attach(id, dir, Link::Node(node)),
            Some(Target::Phrase(phrase)) => at_text.push((id, dir, phrase)),
            Some(Target::Line((other, arm))) => wires.join_arms(id, dir, other, arm),
            None => open.push((id, dir)),
        }
    }
    let groups = groups(grid, wires, phrases, &at_text);
    let in_parentheses =
        |group: &&Group| grid.text(phrases[group.phrases[0]].strip).starts_with('(');
    let names_in_parentheses =
        2 * groups.iter().filter(in_parentheses).count() > groups.len() + boxes;
    let mut ends = Ends::default();
    for group in groups {
        group.phrases.iter().for_each(|&phrase| phrases[phrase].taken = true);
        let words = group.phrases.iter().map(|&phrase| phrases[phrase]).filter(|p| !p.is_rule);
        let lines: Vec<Strip> = words.map(|phrase| phrase.strip).collect();
        let text = text::join(grid, &lines);
        let is_marker = matches!(lines[..], [line] if MARKERS.contains(&grid.text(line)))
            || (matches!(&*text, "..." | "…") && group.ends.len() == 1);
        // Even a head may point at a label, as in `a → (on timeout) → b`.
        let is_remark = text::is_in_parentheses(&text)
            && !names_in_parentheses
            && !text.contains('_')
            && !text.chars().nth(1).is_some_and(char::is_uppercase);
        let event = match vocabulary.has_event(&text) {
            _ if names::is_known(&text, vocabulary) => Event::No,
            true => Event::Known,
            false if is_remark => Event::Remark,
            false => Event::No,
        };
        let (stroke, arm) = group.ends[0];
        let is_label = match lines.is_empty() {
            true => Err(loose_end(grid, wires, stroke, arm)),
            false if is_marker => Ok(false),
            false
                if boxes == 0
                    && arm.is_vertical()
                    && vocabulary.has_state(&text)
                    && !vocabulary.has_event(&text) =>
            {
                Ok(false)
            }
            false => bridge(grid, wires, &group, &lines, event),
        };
        if is_label.is_err() || group.phrases.iter().any(|&phrase| phrases[phrase].is_unclear) {
            findings.unclear_strokes.extend(group.ends.iter().map(|&(id, _)| id));
        }
        let link = match is_label {
            Ok(true) => {
                ends.insets.push(Inset { lines, stroke, arm });
                continue;
            }
            Ok(false) => {
                ends.bare.push(BareNode { lines, is_marker });
                Link::Node((boxes + ends.bare.len() - 1) as u32)
            }
            Err(spot) => {
                findings.doubt(spot);
                Link::Nowhere
            }
        };
        group.ends.iter().for_each(|&(id, dir)| wires.attach(id, dir, link));
    }
    leave_open(grid, wires, &open, &ends.insets, boxes > 0, findings);
    for node in ends.bare.iter_mut().filter(|node| !node.is_marker) {
        gather_lines(grid, wires, phrases, &mut node.lines);
    }
    ends
}

/// Ends the lines that reach nothing, and reports those that come close to something.
fn leave_open(
    grid: &Grid,
    wires: &mut Wires,
    open: &[Arm],
    insets: &[Inset],
    has_boxes: bool,
    findings: &mut Findings,
) {
    // A label typed into a vertical line pushes that piece of the line to its right.
    let upright = insets.iter().filter(|inset| inset.arm.is_vertical());
    let after_labels = upright
        .flat_map(|inset| &inset.lines)
        .filter_map(|line| grid.next_ink(line.end(Dir::Right), Dir::Right, LONGEST_PUSH));
    let after_labels: FxHashSet<Pos> = after_labels.collect();
    let tops = open.iter().filter(|(_, dir)| *dir == Dir::Up);
    let mut pushed = FxHashSet::default();
    for &(top, _) in tops {
        let is_piece = |id: &StrokeId| {
            wires[*id].glyph == Glyph::VERTICAL
                && wires[*id].arms().all(Dir::is_vertical)
                && after_labels.contains(&wires[*id].at)
        };
        let pieces = std::iter::successors(Some(top), |&id| Some(wires.next(id, Dir::Down)?.0));
        if let Some(foot) =
            pieces.take_while(is_piece).last().filter(|&id| wires[id].is_loose(Dir::Down))
        {
            pushed.extend([top, foot]);
        }
    }
    for &(id, dir) in open {
        if pushed.contains(&id) {
            findings.unclear_strokes.push(id);
        } else if !reach::leads_nowhere(grid, wires, (id, dir), has_boxes) {
            findings.doubt_line(id, loose_end(grid, wires, id, dir));
        }
    }
    open.iter().for_each(|&(id, dir)| wires.attach(id, dir, Link::Nowhere));
}

/// Groups the phrases that a vertical line passes through on its way to its other part, or to
/// the line of a node's text that another line meets.
fn groups(
    grid: &Grid,
    wires: &Wires,
    phrases: &[Phrase],
    at_text: &[(StrokeId, Dir, usize)],
) -> Vec<Group> {
    let mut met = vec![[false; 4]; phrases.len()];
    at_text.iter().for_each(|&(_, dir, phrase)| met[phrase][dir as usize] = true);
    let mut sets = UnionFind::<usize>::new(phrases.len());
    let mut members: Vec<usize> = at_text.iter().map(|&(_, _, phrase)| phrase).collect();
    let mut walked = vec![[false; 4]; phrases.len()];
    for &(id, dir, first) in at_text.iter().filter(|(_, dir, _)| dir.is_vertical()) {
        if std::mem::replace(&mut walked[first][dir as usize], true) {
            continue;
        }
        let (mut stack, mut last) = (vec![first], first);
        let resumes = loop {
            let next = Pos::new(phrases[last].strip.row, wires[id].at.col).step(dir);
            let is_met = |side: Dir| met[last][side as usize];
            let is_node = last != first && Dir::HORIZONTAL.into_iter().any(is_met);
            // Two rows that each have an arrow at their side are two nodes.
            if is_node && Dir::HORIZONTAL.iter().any(|&side| met[first][side as usize]) {
                break false;
            }
            if is_met(dir.back()) || is_node || grid.is_box(next) {
                break true;
            }
            let near = [0, -1, 1].map(|off| grid.owner(next.go(Dir::Right, off)));
            let Some(Owner::Phrase(phrase)) = near.into_iter().find(|&o| o != Owner::Blank) else {
                break false;
            };
            last = phrase as usize;
            stack.push(last);
        };
        if resumes {
            for phrase in stack {
                sets.union(first, phrase);
                members.push(phrase);
            }
        }
    }
    members.sort_unstable();
    members.dedup();
    let mut groups: BTreeMap<usize, Group> = BTreeMap::new();
    for phrase in members {
        groups.entry(sets.find_mut(phrase)).or_default().phrases.push(phrase);
    }
    for &(id, dir, phrase) in at_text {
        groups.entry(sets.find_mut(phrase)).or_default().ends.push((id, dir));
    }
    groups.into_values().collect()
}

/// Carries a line on through the text that interrupts it, and says whether it did.
/// Text that lines leave in other ways is a node instead, and so is text that a head points at,
/// unless it is known to be an event.
fn bridge(
    grid: &Grid,
    wires: &mut Wires,
    group: &Group,
    lines: &[Strip],
    event: Event,
) -> Result<bool, Diagnostic> {
    let help = "draw a box round a node, and put a label beside its line";
    let unclear = || ambiguous(grid, lines[0], "this text could be a label or a node", help);
    let mut rows =
        group.ends.iter().filter(|(_, dir)| !dir.is_vertical()).map(|e| wires[e.0].at.row);
    if lines.len() > 1 && rows.next().is_some_and(|first| rows.any(|row| row != first)) {
        return Err(unclear());
    }
    let heads = group.ends.iter().filter(|&&(id, dir)| wires[id].points(dir)).count();
    match group.ends[..] {
        [(one, dir), (two, arm)]
            if arm == dir.back() && heads <= usize::from(event != Event::No) =>
        {
            if dir.is_vertical() && (wires[one].at.col - wires[two].at.col).abs() > 3 {
                return Err(unclear());
            }
            wires.join(one, dir, two);
            Ok(true)
        }
        [(one, dir), (two, arm)] if event == Event::Known && heads == 1 && arm != dir => {
            wires.join_arms(one, dir, two, arm);
            Ok(true)
        }
        [(id, dir)] => {
            let line = lines[if dir == Dir::Up { 0 } else { lines.len() - 1 }];
            let (last, gap) = match dir {
                Dir::Up | Dir::Down => (Pos::new(line.row, wires[id].at.col), 0),
                Dir::Left | Dir::Right => (line.end(dir), if heads > 0 { 1 } else { 3 }),
            };
            let Some(Owner::Box(node)) = grid.next_ink(last, dir, gap).map(|at| grid.owner(at))
            else {
                return Ok(false);
            };
            // What stands right before a box may be a head that is unknown, or touches its label.
            let is_sign = line.width() == 1 && !grid.is_letter(last) && grid.char(last) != '-';
            if heads > 0 || is_sign || Glyph::of(grid.char(last)) == Some(Glyph::Head(dir)) {
                return Err(unclear());
            }
            wires.attach(id, dir, Link::Node(node));
            Ok(true)
        }
        _ => Ok(false),
    }
}

/// Adds the lines of text that are set flush or centred above and below a bare node.
fn gather_lines(grid: &Grid, wires: &Wires, phrases: &mut [Phrase], lines: &mut Vec<Strip>) {
    let is_upright = |at: Pos| {
        wires.at(grid, at).is_some_and(|id| Dir::VERTICAL.iter().any(|&d| wires[id].is_linked(d)))
    };
    for (dir, mut last) in [(Dir::Up, lines[0]), (Dir::Down, lines[lines.len() - 1])] {
        while !last.step(dir).cells().any(is_upright) {
            let next = last.step(dir).cells().find_map(|at| match grid.owner(at) {
                Owner::Phrase(phrase) => Some(phrase as usize),
                _ => None,
            });
            let Some(next) = next.map(|next| &mut phrases[next]) else { break };
            let line = next.strip;
            let is_aligned = line.left == last.left
                || (line.left + line.right - last.left - last.right).abs() <= 3
                || line.overlap(last) == line.width();
            let is_label = Dir::HORIZONTAL
                .iter()
                .any(|&side| grid.next_ink(line.end(side), side, 1).is_some_and(is_upright));
            // A name does not begin with a remark, nor begin in lower case and go on in upper case.
            let [opening, onward] = [line, last].map(|line| grid.char(line.end(Dir::Left)));
            let is_remark = dir == Dir::Up
                && (opening == '('
                    || opening.is_lowercase() && onward.is_uppercase()
                    || grid.text(line).ends_with([':', '：']));
            let is_item = !grid
                .text(line)
                .starts_with(|ch: char| ch.is_alphanumeric() || "([{<\"'`（/".contains(ch));
            if next.taken || (is_item && !next.is_rule) || !is_aligned || is_label || is_remark {
                break;
            }
            next.taken = true;
            last = line;
            lines.extend((!next.is_rule).then_some(line));
        }
    }
    lines.sort_unstable();
}
