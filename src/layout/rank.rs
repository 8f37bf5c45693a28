//! Gives each member of a part its row, so that most arrows are short and point down.
//!
//! Only arrows on a cycle point up, and those into a pinned box.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::part::{BOTTOM, Link, Part, TOP};
use super::solver::Solver;
use crate::models::Drawing;

pub fn rank(part: &Part, drawing: &Drawing) -> Part {
    let faces = part.faces();
    let mut roots: Vec<_> = (0..part.members.len()).collect();
    roots.sort_by_key(|&member| {
        let entered = !faces[member][TOP].is_empty();
        (!(part.pinned && member == 0), entered, !part.members[member].marker)
    });
    // Depth first follows the story as its author told it. In a tangle it makes one long chain,
    // and breadth first is far shorter.
    let mut ranked = with_rows(part, &back_depth_first(part, &faces, &roots), drawing);
    if ranked.links.iter().any(|link| link.tail == TOP) {
        let shallow = with_rows(part, &back_breadth_first(part, &faces, &roots), drawing);
        if 4 * length(&shallow) < 3 * length(&ranked) {
            ranked = shallow;
        }
    }
    mark_main_path(&mut ranked);
    ranked
}

/// Which links close a cycle in a depth-first walk.
fn back_depth_first(part: &Part, faces: &[[Vec<usize>; 2]], roots: &[usize]) -> Vec<bool> {
    let mut back = vec![false; part.links.len()];
    let mut open = vec![None; faces.len()];
    for &root in roots {
        let mut path = Vec::new();
        if open[root].is_none() {
            open[root] = Some(true);
            path.push((root, faces[root][BOTTOM].iter()));
        }
        while let Some((member, exits)) = path.last_mut() {
            let Some(&link) = exits.next() else {
                open[*member] = Some(false);
                path.pop();
                continue;
            };
            let to = part.links[link].to();
            back[link] = open[to] == Some(true);
            if open[to].is_none() {
                open[to] = Some(true);
                path.push((to, faces[to][BOTTOM].iter()));
            }
        }
    }
    back
}

/// Which links lie on a cycle and lead to a member that a breadth-first walk finds earlier.
fn back_breadth_first(part: &Part, faces: &[[Vec<usize>; 2]], roots: &[usize]) -> Vec<bool> {
    let mut found = vec![None; faces.len()];
    let mut count = 0;
    for &root in roots {
        let mut queue = VecDeque::from([root]);
        while let Some(member) = queue.pop_front() {
            if found[member].is_none() {
                found[member] = Some(count);
                count += 1;
                queue.extend(faces[member][BOTTOM].iter().map(|&link| part.links[link].to()));
            }
        }
    }
    let graph = DiGraph::<(), (), usize>::from_edges(part.links.iter().map(|l| (l.from(), l.to())));
    let mut cycle = vec![0; faces.len()];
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
        let hangers = &mut part.members[member].hangers;
        let to_marker = |&arrow: &usize| drawing.arrows[arrow].to != drawing.arrows[arrow].from;
        if let Some(arrow) = hangers.iter().position(to_marker).map(|at| hangers.remove(at)) {
            let marker = part.add(drawing.arrows[arrow].to, true);
            part.link(arrow, member, marker);
        }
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
    solver.solve();
    let top = solver.values.iter().copied().min().unwrap_or(0);
    for (member, value) in part.members.iter_mut().zip(solver.values) {
        member.row = value.abs_diff(top);
    }
    part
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
