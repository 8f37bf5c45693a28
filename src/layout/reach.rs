//! Puts the nodes of a graph in the order in which runs reach them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// The work allowed for finding cycles. After it, a link that may close one is taken to.
const WORK: usize = 2_000_000;

/// The place of each node in an order in which every shortest way from the `roots` leads on, and
/// only links that close a cycle lead back. `roots` are all the nodes, the likeliest start first.
pub fn reach_order(roots: &[usize], links: &[(usize, usize)]) -> Vec<usize> {
    let found = breadth_first(roots, links);
    let level = |node: usize| found[node].0;
    let mut by_fall = links.to_vec();
    by_fall.sort_by_key(|&(from, to)| level(from).cmp(&level(to)));

    let (mut onward, mut waiting) = (vec![Vec::new(); roots.len()], vec![0; roots.len()]);
    let (mut seen_by, mut work) = (vec![usize::MAX; roots.len()], 0);
    for (link, &(from, to)) in by_fall.iter().enumerate() {
        let mut pending = Vec::from_iter((level(to) <= level(from)).then_some(to));
        while let Some(node) = pending.pop_if(|node| *node != from && work < WORK) {
            if std::mem::replace(&mut seen_by[node], link) != link {
                pending.extend(&onward[node]);
                work += 1 + onward[node].len();
            }
        }
        if pending.is_empty() {
            onward[from].push(to);
            waiting[to] += 1;
        }
    }

    let turn = |node: usize| Reverse((found[node].1, node));
    let mut due: BinaryHeap<_> = (0..roots.len()).filter(|&n| waiting[n] == 0).map(turn).collect();
    let (mut places, mut next) = (vec![0; roots.len()], 0);
    while let Some(Reverse((_, node))) = due.pop() {
        (places[node], next) = (next, next + 1);
        for &to in &onward[node] {
            waiting[to] -= 1;
            due.extend((waiting[to] == 0).then(|| turn(to)));
        }
    }
    places
}

/// For each node, its level and how many were found before it. Each root begins a new level.
pub fn breadth_first(roots: &[usize], links: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let mut next = vec![Vec::new(); roots.len()];
    links.iter().for_each(|&(from, to)| next[from].push(to));
    let (mut found, mut count) = (vec![None; roots.len()], 0);
    for &root in roots {
        let mut queue = VecDeque::from([(root, count)]);
        while let Some((node, level)) = queue.pop_front() {
            if found[node].is_none() {
                found[node] = Some((level, count));
                count += 1;
                queue.extend(next[node].iter().map(|&to| (to, level + 1)));
            }
        }
    }
    found.into_iter().flatten().collect()
}
