//! Finds the states and arrows of one drawing again in another.
//!
//! Sure signs come first, and cost linear time. The states that are left pair by the arrows around
//! them, which is quadratic and so has a bound. Side 0 is called old and side 1 new.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

/// No more candidate pairs than this are scored at once.
const MOST_SCORED: usize = 1_000_000;
/// The share of their arrows that two states must have in common for one to be the other, renamed.
const ALIKE: f64 = 0.5;

/// What a state is known by. A junction has no name, and only some notations have ids.
pub struct State<K> {
    pub name: Option<K>,
    pub id: Option<K>,
}

pub struct Arrow<K> {
    /// Indexes of the state that it leaves and the state that it enters.
    pub ends: [usize; 2],
    pub label: K,
}

/// Which states and arrows of two drawings stand for each other.
#[derive(Debug)]
pub struct Pairing {
    pub states: Matching,
    /// Partners may differ in their target or in their label, but not in both.
    pub arrows: Matching,
}

impl Pairing {
    /// Pairs states by name, then by id, then by the arrows around them.
    pub fn new<K: Hash + Eq>(states: [&[State<K>]; 2], arrows: [&[Arrow<K>]; 2]) -> Self {
        let mut paired = Matching::new(states.map(<[_]>::len));
        paired.by_key(|side, at| states[side][at].name.as_ref());
        paired.by_key(|side, at| states[side][at].id.as_ref());
        if (0..2).all(|side| !paired.free(side).is_empty()) {
            pair_by_surroundings(&mut paired, arrows);
            pair_by_labels(&mut paired, arrows);
        }
        let ends = |side: usize, at: usize| arrows[side][at].ends.map(|end| paired.id(side, end));
        let mut matching = Matching::new(arrows.map(<[_]>::len));
        matching.by_key(|side, at| Some((ends(side, at), &arrows[side][at].label)));
        matching.by_unique_key(|side, at| Some((ends(side, at)[0], &arrows[side][at].label)));
        matching.by_key(|side, at| Some(ends(side, at)));
        Self { states: paired, arrows: matching }
    }
}

fn pair_by_surroundings<K: Hash + Eq>(states: &mut Matching, arrows: [&[Arrow<K>]; 2]) {
    let around = [0, 1].map(|side| {
        let mut around = vec![FxHashSet::default(); states.partners[side].len()];
        let known = |at| states.partner(side, at).map(|_| states.id(side, at));
        for Arrow { ends, label } in arrows[side] {
            for end in [0, 1] {
                around[ends[end]].insert((end, label, known(ends[1 - end])));
            }
        }
        around
    });
    states.by_score(|old, new| {
        Some(likeness(&around[0][old], &around[1][new])).filter(|&alike| alike >= ALIKE)
    });
}

/// Pairs the states that one label leads to from states that are paired already.
fn pair_by_labels<K: Hash + Eq>(states: &mut Matching, arrows: [&[Arrow<K>]; 2]) {
    let mut leaving = vec![Vec::new(); states.partners[0].len()];
    arrows[0].iter().for_each(|arrow| leaving[arrow.ends[0]].push(arrow));
    let targets = arrows[1].iter().map(|arrow| ((arrow.ends[0], &arrow.label), arrow.ends[1]));
    let targets = FxHashMap::from_iter(targets);
    let mut pending = Vec::from_iter((0..leaving.len()).rev());
    while let Some(old) = pending.pop() {
        let Some(new) = states.partner(0, old) else { continue };
        for Arrow { ends: [_, to], label } in &leaving[old] {
            if targets.get(&(new, label)).is_some_and(|&other| states.join(*to, other)) {
                pending.push(*to);
            }
        }
    }
}

/// Pairs the items of two lists, by their indexes.
#[derive(Debug)]
pub struct Matching {
    partners: [Vec<Option<usize>>; 2],
}

impl Matching {
    pub fn new(sizes: [usize; 2]) -> Self {
        Self { partners: sizes.map(|size| vec![None; size]) }
    }

    pub fn partner(&self, side: usize, at: usize) -> Option<usize> {
        self.partners[side][at]
    }

    /// A number that an item shares with its partner, and with nothing else on either side.
    pub fn id(&self, side: usize, at: usize) -> usize {
        if side == 1 { at } else { self.partner(0, at).unwrap_or(self.partners[1].len() + at) }
    }

    pub fn free(&self, side: usize) -> Vec<usize> {
        (0..self.partners[side].len()).filter(|&at| self.partners[side][at].is_none()).collect()
    }

    /// Pairs the free items that have one key, in their order.
    pub fn by_key<K: Hash + Eq>(&mut self, key: impl Fn(usize, usize) -> Option<K>) {
        self.by_groups(key, |_| true);
    }

    /// Pairs the free items that have one key, if no other has it.
    pub fn by_unique_key<K: Hash + Eq>(&mut self, key: impl Fn(usize, usize) -> Option<K>) {
        self.by_groups(key, |sizes| sizes == [1, 1]);
    }

    fn by_groups<K: Hash + Eq>(
        &mut self,
        key: impl Fn(usize, usize) -> Option<K>,
        accept: impl Fn([usize; 2]) -> bool,
    ) {
        let mut groups: FxHashMap<K, [Vec<usize>; 2]> = FxHashMap::default();
        for side in [0, 1] {
            for at in self.free(side) {
                key(side, at)
                    .into_iter()
                    .for_each(|key| groups.entry(key).or_default()[side].push(at));
            }
        }
        for [old, new] in groups.into_values().filter(|[old, new]| accept([old.len(), new.len()])) {
            old.into_iter().zip(new).for_each(|(old, new)| _ = self.join(old, new));
        }
    }

    /// Pairs free items, those with the highest score first.
    pub fn by_score(&mut self, score: impl Fn(usize, usize) -> Option<f64>) {
        let [old, new] = [0, 1].map(|side| self.free(side));
        let all = old.iter().flat_map(|&old| new.iter().map(move |&new| (old, new)));
        let scored =
            all.take(MOST_SCORED).filter_map(|(old, new)| Some((score(old, new)?, old, new)));
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, old, new) in scored {
            self.join(old, new);
        }
    }

    /// Pairs two items if both are free, and says whether they were.
    fn join(&mut self, old: usize, new: usize) -> bool {
        let free = self.partner(0, old).is_none() && self.partner(1, new).is_none();
        if free {
            (self.partners[0][old], self.partners[1][new]) = (Some(new), Some(old));
        }
        free
    }

    /// Every new item in order, with its partner, and then the old items that have none.
    pub fn pairs(&self) -> Vec<[Option<usize>; 2]> {
        let kept = self.partners[1].iter().enumerate().map(|(new, &old)| [old, Some(new)]);
        kept.chain(self.free(0).into_iter().map(|old| [Some(old), None])).collect()
    }
}

/// What two sets have in common, as a share of all that they hold.
pub fn likeness<T: Hash + Eq>(a: &FxHashSet<T>, b: &FxHashSet<T>) -> f64 {
    let shared = a.intersection(b).count();
    shared as f64 / (a.len() + b.len() - shared).max(1) as f64
}
