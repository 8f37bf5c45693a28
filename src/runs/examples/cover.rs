//! Finds a few runs that take every transition.
//!
//! The cover is greedy, so it is small but not always the smallest. Each event of it costs at most
//! one bounded search.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::map::{Map, MoveId, StopId};

/// A run looks this many moves ahead for a transition that is not yet taken, and then ends.
const LOOKAHEAD: usize = 1024;

pub struct Cover<'a> {
    map: &'a Map<'a>,
    /// For each transition of the protocol.
    taken: Vec<bool>,
    /// The exits of each stop, the one to take first at the back.
    exits: Vec<Vec<MoveId>>,
    /// The first move of a shortest run from each stop to an end.
    to_end: Vec<Option<MoveId>>,
}

impl<'a> Cover<'a> {
    pub fn new(map: &'a Map) -> Self {
        let stops = 0..map.stops.len();
        let mut entrances = vec![Vec::new(); stops.len()];
        stops.clone().flat_map(|stop| map.exits(stop)).for_each(|(id, to)| entrances[to].push(id));
        let mut distance = Vec::from_iter(map.stops.iter().map(|stop| stop.may_end.then_some(0)));
        let mut queue = VecDeque::from_iter(stops.clone().filter(|&it| map.stops[it].may_end));
        let mut to_end = vec![None; stops.len()];
        while let Some(stop) = queue.pop_front() {
            for &id in &entrances[stop] {
                let from = map.moves[id].from;
                if distance[from].is_none() {
                    distance[from] = distance[stop].map(|steps: usize| steps + 1);
                    to_end[from] = Some(id);
                    queue.push_back(from);
                }
            }
        }
        // Loops first, and then away from the ends, so that one run takes in as much as it can.
        let exits = stops.map(|stop| {
            let mut exits = Vec::from_iter(map.exits(stop));
            exits.sort_by_key(|&(id, to)| {
                (to == stop, map.exits(to).next().is_some(), distance[to], Reverse(id))
            });
            exits.into_iter().map(|(id, _)| id).collect()
        });
        let taken = vec![false; map.protocol.transitions.len()];
        Self { map, taken, exits: exits.collect(), to_end }
    }

    pub fn untaken_exit(&mut self, stop: StopId) -> Option<MoveId> {
        let exits = &mut self.exits[stop];
        let is_taken =
            |exit: &mut MoveId| self.map.moves[*exit].takes.iter().all(|&id| self.taken[id]);
        while exits.pop_if(is_taken).is_some() {}
        exits.last().copied()
    }

    pub fn destination(&self, run: &[MoveId]) -> StopId {
        run.last().and_then(|&last| self.map.moves[last].to).unwrap_or(0)
    }

    /// Takes `exit`, then untaken transitions for as long as it finds any, and then ends.
    pub fn run_through(&mut self, exit: MoveId) -> Vec<MoveId> {
        let (mut run, mut leg) = (Vec::new(), self.map.way_to(self.map.moves[exit].from));
        leg.push(exit);
        loop {
            leg.iter()
                .flat_map(|&it| &self.map.moves[it].takes)
                .for_each(|&it| self.taken[it] = true);
            run.append(&mut leg);
            let stop = self.destination(&run);
            match self.way_to_untaken(stop) {
                Some(way) => leg = way,
                None if self.to_end[stop].is_none() => return run,
                None => {
                    let next = |&step: &_| self.to_end[self.destination(&[step])];
                    leg.extend(std::iter::successors(self.to_end[stop], next));
                }
            }
        }
    }

    /// A shortest way from `start` whose last move is untaken, if there is one nearby.
    fn way_to_untaken(&mut self, start: StopId) -> Option<Vec<MoveId>> {
        let map = self.map;
        let mut reached_by = FxHashMap::from_iter([(start, None)]);
        let mut queue = VecDeque::from([start]);
        let mut left = LOOKAHEAD;
        while let Some(stop) = queue.pop_front() {
            if let Some(exit) = self.untaken_exit(stop) {
                let before = |&step: &MoveId| reached_by[&map.moves[step].from];
                let mut way: Vec<_> = std::iter::successors(Some(exit), before).collect();
                way.reverse();
                return Some(way);
            }
            for (exit, to) in map.exits(stop).take(left) {
                left -= 1;
                reached_by.entry(to).or_insert_with(|| {
                    queue.push_back(to);
                    Some(exit)
                });
            }
        }
        None
    }
}
