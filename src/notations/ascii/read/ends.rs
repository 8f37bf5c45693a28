//! Decides what each loose end of a line meets: a box, a marker, a node of bare text, a label that
//! interrupts the line, or nothing at all.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;

use super::glyph::Glyph;
use super::grid::{Dir, Grid, Owner, Pos, Strip};
use super::text::Phrase;
use super::wires::{Link, StrokeId, Wires};
use crate::base::{Code, Diagnostic};

const MARKERS: [&str; 14] =
    ["●", "◉", "⦿", "◎", "○", "•", "⬤", "[*]", "(*)", "(●)", "(o)", "(O)", "*", "o"];

/// Text without a box at which lines begin or end. Nodes are numbered on from the boxes.
pub struct BareNode {
    pub lines: Vec<Strip>,
    pub is_marker: bool,
}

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

/// Phrases that stand together, and the ends that meet them.
#[derive(Default)]
struct Group {
    phrases: Vec<usize>,
    ends: Vec<(StrokeId, Dir)>,
}

/// Leaves no end loose.
pub fn attach(
    grid: &Grid,
    wires: &mut Wires,
    phrases: &mut [Phrase],
    boxes: usize,
) -> Result<Ends, Diagnostic> {
    let (mut at_text, mut open) = (Vec::new(), Vec::new());
    for id in wires.ids() {
        for dir in loose_arms(grid, wires, id) {
            match meets(grid, wires, id, dir) {
                Some(Owner::Box(node)) => wires.attach(id, dir, Link::Node(node)),
                Some(Owner::Phrase(phrase)) => at_text.push((id, dir, phrase as usize)),
                _ => open.push((id, dir)),
            }
        }
    }
    if let Some(&(id, dir)) = open.iter().find(|&&(id, dir)| !leads_nowhere(grid, wires, id, dir)) {
        return Err(loose_end(grid, wires, id, dir));
    }
    open.into_iter().for_each(|(id, dir)| wires.attach(id, dir, Link::Nowhere));

    let mut ends = Ends::default();
    for group in groups(grid, wires, phrases, &at_text) {
        group.phrases.iter().for_each(|&phrase| phrases[phrase].taken = true);
        let words = group.phrases.iter().map(|&phrase| phrases[phrase]).filter(|p| !p.is_rule);
        let lines: Vec<Strip> = words.map(|phrase| phrase.strip).collect();
        let is_mark = |text: &str| {
            MARKERS.contains(&text) || (matches!(text, "..." | "…") && group.ends.len() == 1)
        };
        let is_marker = matches!(lines[..], [line] if is_mark(grid.text(line)));
        if lines.is_empty() {
            return Err(loose_end(grid, wires, group.ends[0].0, group.ends[0].1));
        }
        if !is_marker && bridge(grid, wires, &group, &lines)? {
            let (stroke, arm) = group.ends[0];
            ends.insets.push(Inset { lines, stroke, arm });
            continue;
        }
        let node = Link::Node((boxes + ends.bare.len()) as u32);
        group.ends.iter().for_each(|&(id, dir)| wires.attach(id, dir, node));
        ends.bare.push(BareNode { lines, is_marker });
    }
    for node in ends.bare.iter_mut().filter(|node| !node.is_marker) {
        gather_lines(grid, wires, phrases, &mut node.lines);
    }
    Ok(ends)
}

pub fn loose_end(grid: &Grid, wires: &Wires, id: StrokeId, dir: Dir) -> Diagnostic {
    let at = wires[id].at;
    let ahead = grid.next_ink(at, dir, 1).map(|at| grid.owner(at));
    let (message, help) = if ahead == Some(Owner::Frame) {
        ("this line runs into the frame", "end it at a box, or remove the frame")
    } else if wires[id].points(dir) {
        ("it is not clear what this arrow points at", "extend it until its head touches a box")
    } else if matches!(wires[id].glyph, Glyph::Line(_))
        && ![Glyph::HORIZONTAL, Glyph::VERTICAL].contains(&wires[id].glyph)
    {
        (
            "this corner belongs to no closed box and no whole line",
            "close the box, or finish the line",
        )
    } else {
        ("this line stops short of any box", "extend it to a box, or end it with an arrowhead")
    };
    Diagnostic::error(Code::Untraceable, message).at(grid.span(at), "").help(help)
}

/// The arms of a stroke that must still meet something.
fn loose_arms(grid: &Grid, wires: &Wires, id: StrokeId) -> Vec<Dir> {
    let stroke = &wires[id];
    if !matches!(stroke.glyph, Glyph::Joint | Glyph::Bend(_)) {
        return Dir::ALL.into_iter().filter(|&dir| stroke.is_loose(dir)).collect();
    }
    let touches_box = |&dir: &Dir| stroke.glyph.offers(dir) && grid.is_box(stroke.at.step(dir));
    match stroke.arms().collect::<Vec<_>>()[..] {
        [only] => {
            let ways = [only.back(), only.across()[0], only.across()[1]];
            let touches = |&dir: &Dir| !grid.is_blank(stroke.at.step(dir));
            let way = ways.into_iter().find(touches_box).or(ways.into_iter().find(touches));
            vec![way.unwrap_or(only.back())]
        }
        // A `+` in a straight line, `--+--`, taps the box that it touches.
        [one, two] if one == two.back() => one.across().into_iter().filter(touches_box).collect(),
        _ => {
            // A branch may leave in the very first row after the `+` of a border.
            let is_tee = |dir: &Dir| {
                let tee = stroke.at.step(*dir);
                let in_border = dir.across().iter().all(|&side| grid.is_box(tee.step(side)));
                touches_box(dir)
                    && stroke.is_linked(dir.back())
                    && grid.char(tee) == '+'
                    && in_border
            };
            Dir::ALL.into_iter().filter(is_tee).collect()
        }
    }
}

/// The box or phrase that an end reaches, give or take a few blanks.
fn meets(grid: &Grid, wires: &Wires, id: StrokeId, dir: Dir) -> Option<Owner> {
    let (at, is_head) = (wires[id].at, wires[id].points(dir));
    let owner = |at: Pos| match grid.owner(at) {
        Owner::Stroke(port) if wires[port as usize].is_port => {
            let mut links = Dir::ALL.iter().map(|&arm| wires[port as usize].link(arm));
            links.find_map(Link::node).filter(|_| port as usize != id).map(|n| Owner::Box(n as u32))
        }
        owner @ (Owner::Box(_) | Owner::Phrase(_)) => Some(owner),
        _ => None,
    };
    if !dir.is_vertical() {
        let next = grid.next_ink(at, dir, if is_head { 7 } else { 4 })?;
        return owner(next).filter(|_| grid.is_box(next) || (next.col - at.col).abs() <= 4);
    }
    let ahead = at.step(dir);
    if let Glyph::Slant(upper) = wires[id].glyph {
        let side = if dir == Dir::Up { upper } else { upper.back() };
        return [1, 0, 2].into_iter().find_map(|shift| owner(ahead.go(side, shift)));
    }
    if !grid.is_blank(ahead) {
        return owner(ahead);
    }
    for shift in 1..=2 {
        let found = Dir::HORIZONTAL.map(|side| {
            let near = ahead.go(side, shift);
            let labels_line = grid.next_ink(at, side, 1).is_some_and(|at| grid.is_text(at));
            let may_be_text = is_head || (shift == 1 && !labels_line);
            owner(near).filter(|_| may_be_text || !grid.is_text(near))
        });
        match found {
            [None, None] => {}
            [Some(one), None] | [None, Some(one)] => return Some(one),
            [Some(_), Some(_)] => return None,
        }
    }
    owner(ahead.step(dir)).filter(|owner| is_head || matches!(owner, Owner::Box(_)))
}

/// Whether an end has so much space before it that it cannot be meant to reach anything.
fn leads_nowhere(grid: &Grid, wires: &Wires, id: StrokeId, dir: Dir) -> bool {
    let stroke = &wires[id];
    let is_plain = stroke.glyph == Glyph::straight(dir) || matches!(stroke.glyph, Glyph::Head(_));
    let (reach, spread) = if dir.is_vertical() { (2, 4) } else { (3, 1) };
    let near = (1..=reach).flat_map(|ahead| {
        (-spread..=spread).map(move |off| stroke.at.go(dir, ahead).go(dir.across()[0], off))
    });
    let is_target = |at: Pos| match grid.owner(at) {
        Owner::Box(_) => true,
        Owner::Stroke(other) => {
            let ahead = stroke.at.step(dir);
            let is_close = (at.row - ahead.row).abs() + (at.col - ahead.col).abs() <= 1;
            wires[other as usize].is_loose(dir.back()) || (is_close && dir.is_vertical())
        }
        Owner::Phrase(_) => stroke.points(dir) && dir.is_vertical(),
        _ => false,
    };
    let ahead = grid.next_ink(stroke.at, dir, if dir.is_vertical() { 2 } else { 7 });
    let is_blocked =
        ahead.is_some_and(|at| grid.owner(at) != Owner::Frame || at == stroke.at.step(dir));
    is_plain && !stroke.is_port && !is_blocked && !near.into_iter().any(is_target)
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
/// Text that a head points at, or that lines leave in other ways, is a node instead.
fn bridge(
    grid: &Grid,
    wires: &mut Wires,
    group: &Group,
    lines: &[Strip],
) -> Result<bool, Diagnostic> {
    let unclear = || {
        Diagnostic::error(Code::Ambiguous, "this text could be a label or a node")
            .at(grid.span(lines[0]), "")
            .help("draw a box round a node, and put a label beside its line")
    };
    let has_head = group.ends.iter().any(|&(id, dir)| wires[id].points(dir));
    let mut rows =
        group.ends.iter().filter(|(_, dir)| !dir.is_vertical()).map(|e| wires[e.0].at.row);
    if rows.next().is_some_and(|first| rows.any(|row| row != first)) {
        return Err(unclear());
    }
    match group.ends[..] {
        [(one, dir), (two, arm)] if arm == dir.back() && !has_head => {
            if dir.is_vertical() && (wires[one].at.col - wires[two].at.col).abs() > 3 {
                return Err(unclear());
            }
            wires.join(one, dir, two);
            Ok(true)
        }
        [(id, dir)] => {
            let line = lines[if dir == Dir::Up { 0 } else { lines.len() - 1 }];
            let (last, gap) = match dir {
                Dir::Up | Dir::Down => (Pos::new(line.row, wires[id].at.col), 0),
                Dir::Left | Dir::Right => (line.end(dir), 1),
            };
            let Some(Owner::Box(node)) = grid.next_ink(last, dir, gap).map(|at| grid.owner(at))
            else {
                return Ok(false);
            };
            // What stands right before a box may be a head that is unknown, or touches its label.
            let is_sign = line.width() == 1 && !grid.is_letter(last) && grid.char(last) != '-';
            if has_head || is_sign || Glyph::of(grid.char(last)) == Some(Glyph::Head(dir)) {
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
            if next.taken || !is_aligned || is_label {
                break;
            }
            next.taken = true;
            last = line;
            lines.extend((!next.is_rule).then_some(line));
        }
    }
    lines.sort_unstable();
}
