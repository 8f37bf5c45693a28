//! The shortest run that tells two graphs apart.
//!
//! A breadth-first search over pairs of states, which skips a pair that earlier pairs already link
//! (Hopcroft and Karp, 1971). That keeps it near-linear, and loses nothing: whatever tells a
//! skipped pair apart also tells apart an earlier one, so the first difference found is the least.

use std::cmp::Ordering;

use petgraph::unionfind::UnionFind;

use super::{Graph, Key, State, Symbol};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ends {
    Compared,
    Ignored,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Difference {
    pub run: Vec<Key>,
    /// The side that allows the run, or that lets it end.
    pub side: Side,
    /// Both sides allow the run, and differ on ending there.
    pub on_ending: bool,
}

struct Pair {
    states: [State; 2],
    /// The pair that this one was reached from, and by which of the left graph's symbols.
    reached: Option<(usize, Symbol)>,
}

/// The shortest difference, and of those the first in key order.
pub fn witness(left: &Graph, right: &Graph, ends: Ends) -> Option<Difference> {
    if std::ptr::eq(left, right) || left == right {
        return None;
    }
    let ending = |[a, b]: [State; 2]| match (left.dfa().may_end(a), right.dfa().may_end(b)) {
        (true, false) if ends == Ends::Compared => Some(Side::Left),
        (false, true) if ends == Ends::Compared => Some(Side::Right),
        _ => None,
    };
    if let Some(side) = ending([0, 0]) {
        return Some(Difference { run: Vec::new(), side, on_ending: true });
    }
    let shift = left.dfa().states() as State;
    let mut linked = UnionFind::<State>::new(left.dfa().states() + right.dfa().states());
    linked.union(0, shift);
    let mut pairs = vec![Pair { states: [0, 0], reached: None }];
    let mut at = 0;
    while let Some(&Pair { states: [a, b], .. }) = pairs.get(at) {
        let mut rights = right.dfa().transitions(b).iter();
        let mut lefts = left.dfa().transitions(a).iter();
        let (key, side, on_ending) = loop {
            let on_left = lefts.next().map(|&(s, to)| (&left.keys()[s as usize], s, to));
            let on_right = rights.next().map(|&(s, to)| (&right.keys()[s as usize], to));
            let ((key, symbol, a), (other, b)) = match (on_left, on_right) {
                (None, None) => break (None, Side::Left, false),
                (Some((key, ..)), None) => break (Some(key), Side::Left, false),
                (None, Some((key, _))) => break (Some(key), Side::Right, false),
                (Some(on_left), Some(on_right)) => (on_left, on_right),
            };
            match (key.cmp(other), ending([a, b])) {
                (Ordering::Less, _) => break (Some(key), Side::Left, false),
                (Ordering::Greater, _) => break (Some(other), Side::Right, false),
                (Ordering::Equal, Some(side)) => break (Some(key), side, true),
                (Ordering::Equal, None) if linked.union(a, b + shift) => {
                    pairs.push(Pair { states: [a, b], reached: Some((at, symbol)) });
                }
                (Ordering::Equal, None) => {}
            }
        };
        if let Some(key) = key {
            let steps = std::iter::successors(pairs[at].reached, |&(from, _)| pairs[from].reached);
            let keys = steps.map(|(_, symbol)| &left.keys()[symbol as usize]);
            let mut run: Vec<_> = std::iter::once(key).chain(keys).cloned().collect();
            run.reverse();
            return Some(Difference { run, side, on_ending });
        }
        at += 1;
    }
    None
}
