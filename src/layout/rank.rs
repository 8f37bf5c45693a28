//! Gives each member of a part its row, so that most arrows are short and point down.
//!
//! Only arrows on a cycle point up, those into a pinned box, and those that did in an earlier picture.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::part::{BOTTOM, Link, Part, TOP};
use super::reach::{breadth_first, reach_order};
use super::solver::Solver;
use crate::models::Drawing;

pub fn rank(part: &Part, drawing: &Drawing) -> Part {
    let faces = part.faces();
    let mut roots: Vec<_> = (0..part.members.len()).collect();
    roots.sort_by_key(|&member| {
        let entered = !faces[member][TOP].is_empty();
        (!(part.pinned && member == 0), entered, !part.members[member].marker)
    });
    let links: Vec<_> = part.links.iter().map(|link| (link.from(), link.to())).collect();
    let order = reach_order(&roots, &links);
    let is_new = part.members.iter().all(|member| member.earlier.is_none());
    let turns = earlier_rows(part, &faces, &order);
    let back: Vec<_> = links.iter().map(|&(from, to)| turns[to] < turns[from]).collect();
    let mut ranked = with_rows(part, &back, drawing);
    // In a tangle, turning up as few arrows as that makes one long chain.
    if is_new && back.contains(&true) {
        let found = breadth_first(&roots, &links);
        let shallow = with_rows(part, &back_breadth_first(part, &found), drawing);
        if 4 * length(&shallow) < 3 * length(&ranked) {
            ranked = shallow;
        }
    }
    mark_main_path(&mut ranked);
    ranked
}

/// Sorts members by their rows in an earlier picture, and then in `order`. A new member follows
/// those that lead to it.
fn earlier_rows(part: &Part, faces: &[[Vec<usize>; 2]], order: &[usize]) -> Vec<(isize, usize)> {
    let mut members: Vec<_> = (0..order.len()).collect();
    members.sort_by_key(|&member| order[member]);
    let mut turns = vec![(0, 0); order.len()];
    for member in members.into_iter().filter(|&member| member > 0 || !part.pinned) {
        let sources = faces[member][TOP].iter().map(|&link| turns[part.links[link].from()].0);
        let row = part.members[member].earlier.map(|at| at.y).or(sources.max());
        turns[member] = (row.unwrap_or(0), 1 + order[member]);
    }
    turns
}

/// Which links lie on a cycle and lead to a member that a breadth-first walk `found` earlier.
fn back_breadth_first(part: &Part, found: &[(usize, usize)]) -> Vec<bool> {
    let graph = DiGraph::<(), (), usize>::from_edges(part.links.iter().map(|l| (l.from(), l.to())));
    let mut cycle = vec![0; found.len()];
    for (index, members) in kosaraju_scc(&graph).into_iter().enumerate() {
        for member in members {
            cycle[member.index()] = index;
        }
    }
    let is_back = |l: &Link| cycle[l.from()] == cycle[l.to()] && found[l.to()] < found[l.from()];
    part.links.iter().map(is_back).collect()
}

/// Turns the `back` links upwards and finds the rows that make all links shortest.
fn with_rows(part: &Part, back: &[bool], drawing: &Drawing) -> Part {
    let mut part = part.clone();
    let mut goes_on = vec![false; part.members.len()];
    for (link, &back) in part.links.iter_mut().zip(back) {
        if back || (part.pinned && link.to() == 0) {
            link.at.reverse();
            link.tail = TOP;
        }
        goes_on[link.at[BOTTOM]] = true;
    }
    // A marker looks best under its box, where nothing else is.
    for member in (0..goes_on.len()).filter(|&member| !goes_on[member]) {
        part.link_marker(member, drawing);
    }

    let mut solver = Solver::default();
    solver.variables(part.members.len());
    let mut is_top = vec![true; part.members.len()];
    for link in &part.links {
        solver.rule(link.at[BOTTOM], link.at[TOP], 1);
        solver.pull(link.at[BOTTOM], link.at[TOP], if link.tail == BOTTOM { 3 } else { 2 });
        is_top[link.at[TOP]] = false;
    }
    for member in (1..is_top.len()).filter(|&member| part.pinned && is_top[member]) {
        solver.rule(0, member, 0);
    }
    keep_earlier_rows(&part, &mut solver);
    solver.solve();
    let top = solver.values[..is_top.len()].iter().copied().min().unwrap_or(0);
    for (member, value) in part.members.iter_mut().zip(solver.values) {
        member.row = value.abs_diff(top);
    }
    part
}

/// Keeps members that were in different rows in that order, and those of one row together.
fn keep_earlier_rows(part: &Part, solver: &mut Solver) {
    let rows = part.members.iter().map(|member| Some(member.earlier?.y.unsigned_abs()));
    let Some(last) = rows.clone().flatten().max() else { return };
    let tops = solver.variables(last + 2);
    for (member, row) in rows.enumerate().filter_map(|(member, row)| Some((member, row?))) {
        solver.rule(tops + row, member, 0);
        solver.pull(tops + row, member, 20);
        solver.rule(member, tops + row + 1, 1);
    }
    (0..=last).for_each(|row| solver.rule(tops + row, tops + row + 1, 0));
}

/// The length of all links, in rows. One that points up counts for more.
fn length(part: &Part) -> usize {
    let upward = part.links.iter().filter(|link| link.tail == TOP).count();
    (0..part.links.len()).map(|link| part.span(link)).sum::<usize>() + 2 * upward
}

/// Marks the longest chain of downward arrows, the first in source order on a tie.
fn mark_main_path(part: &mut Part) {
    let mut downward: Vec<_> =
        (0..part.links.len()).filter(|&link| part.links[link].tail == BOTTOM).collect();
    downward.sort_by_key(|&link| Reverse(part.row(link, BOTTOM)));
    let mut chains = vec![(0, None); part.members.len()];
    for link in downward {
        let (from, to) = (part.links[link].from(), part.links[link].to());
        if chains[to].0 + 1 > chains[from].0 {
            chains[from] = (chains[to].0 + 1, Some(link));
        }
    }
    let mut next = chains.iter().min_by_key(|(length, _)| Reverse(*length)).and_then(|c| c.1);
    while let Some(link) = next {
        part.links[link].main = true;
        next = chains[part.links[link].to()].1;
    }
}

/// Moves members down out of rows that would be wider than `room`, given each one's width.
pub fn fold(part: &Part, widths: &[isize], room: isize) -> Part {
    let faces = part.faces();
    let mut folded = part.clone();
    let mut waiting: Vec<_> = faces.iter().map(|faces| faces[TOP].len()).collect();
    let mut due = BinaryHeap::new();
    let turn = |member: usize| {
        let main = faces[member].iter().flatten().any(|&link| part.links[link].main);
        let pinned = part.pinned && member == 0;
        Reverse((part.members[member].row, !pinned, !main, member))
    };
    due.extend((0..faces.len()).filter(|&member| waiting[member] == 0).map(turn));
    let mut lines = 0;
    let mut row = 0;
    while !due.is_empty() {
        let mut placed = Vec::new();
        // Lines that pass take room too, but past a point only moving on gets rid of them.
        let mut used = (2 * lines).min(room * 2 / 3);
        while let Some(&Reverse((earliest, _, _, member))) = due.peek() {
            used += widths[member];
            if !placed.is_empty() && (earliest > row || used > room) {
                break;
            }
            due.pop();
            placed.push(member);
        }
        for member in placed {
            folded.members[member].row = row;
            lines += faces[member][BOTTOM].len() as isize - faces[member][TOP].len() as isize;
            for lower in faces[member][BOTTOM].iter().map(|&link| part.links[link].at[TOP]) {
                waiting[lower] -= 1;
                if waiting[lower] == 0 {
                    due.push(turn(lower));
                }
            }
        }
        row += 1;
    }
    folded
}
