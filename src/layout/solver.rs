//! Places integer variables so that differences between them come out as wished.
//!
//! A *rule* `b - a ≥ gap` always holds. A *wish* of the same form costs its weight for each unit
//! by which it is missed. The cheapest placement is the dual of a minimum-cost flow, found here by
//! successive shortest paths: the flow on a wish is the force with which it pushes its ends apart,
//! and variables move until the forces on each cancel.
//!
//! Rules must form no cycle. They hold after every step, so when the work allowed for a solve,
//! which is linear in its size, runs out, the placement is valid, if not the cheapest.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

pub type Variable = usize;
pub type Wish = usize;

const RULE: isize = isize::MAX / 4;
/// The work allowed for one solve: this much, and more for each term.
const WORK: usize = 4_000_000;
const WORK_PER_TERM: usize = 60;

#[derive(Default)]
pub struct Solver {
    pub values: Vec<isize>,
    /// How many terms have been looked at, as a measure of time that is the same on every machine.
    pub work: usize,
    terms: Vec<Term>,
}

struct Term {
    a: Variable,
    b: Variable,
    gap: isize,
    weight: isize,
    flow: isize,
}

impl Term {
    fn slack(&self, values: &[isize]) -> isize {
        values[self.b] - values[self.a] - self.gap
    }

    /// The other end, and how much more force can pass to it from `near`.
    fn across(&self, near: Variable) -> (Variable, isize) {
        if near == self.a { (self.b, self.weight - self.flow) } else { (self.a, self.flow) }
    }
}

impl Solver {
    /// Adds `count` variables and returns the first.
    pub fn variables(&mut self, count: usize) -> Variable {
        self.values.resize(self.values.len() + count, 0);
        self.values.len() - count
    }

    pub fn rule(&mut self, a: Variable, b: Variable, gap: isize) {
        self.wish(a, b, gap, RULE);
    }

    pub fn wish(&mut self, a: Variable, b: Variable, gap: isize, weight: isize) -> Wish {
        self.terms.push(Term { a, b, gap, weight, flow: 0 });
        self.terms.len() - 1
    }

    /// Charges `weight` for each unit by which `b` exceeds `a`.
    pub fn pull(&mut self, a: Variable, b: Variable, weight: isize) -> Wish {
        self.wish(b, a, 0, weight)
    }

    /// Charges `weight` for each unit between `a` and `b`.
    pub fn align(&mut self, a: Variable, b: Variable, weight: isize) -> [Wish; 2] {
        [self.pull(a, b, weight), self.pull(b, a, weight)]
    }

    pub fn reweigh(&mut self, wish: Wish, weight: isize) {
        self.terms[wish].weight = weight;
    }

    /// Moves to the cheapest placement, starting from the present one.
    pub fn solve(&mut self) {
        let touching = Touching::new(self.values.len(), &self.terms);
        self.obey_rules(&touching);
        let mut force = vec![0; self.values.len()];
        for term in &mut self.terms {
            term.flow = match term.slack(&self.values) {
                ..0 => term.weight,
                0 => term.flow.min(term.weight),
                _ => 0,
            };
            force[term.a] -= term.flow;
            force[term.b] += term.flow;
        }
        self.work += 4 * self.terms.len();
        let allowed = self.work + WORK + WORK_PER_TERM * self.terms.len();
        let mut search = Search::new(self.values.len());
        for source in 0..self.values.len() {
            while force[source] > 0 && self.work < allowed {
                let Some(sink) = self.advance(source, &force, &touching, &mut search) else {
                    break;
                };
                self.transmit(source, sink, &mut force, &search);
            }
        }
    }

    /// Raises each variable as far as the rules demand, in topological order.
    fn obey_rules(&mut self, touching: &Touching) {
        let mut waiting = vec![0; self.values.len()];
        for term in self.terms.iter().filter(|term| term.weight == RULE) {
            waiting[term.b] += 1;
        }
        let mut ready: Vec<_> = (0..waiting.len()).filter(|&v| waiting[v] == 0).collect();
        while let Some(near) = ready.pop() {
            for term in touching.of(near).iter().map(|&term| &self.terms[term]) {
                if term.weight == RULE && term.a == near {
                    self.values[term.b] = self.values[term.b].max(self.values[near] + term.gap);
                    waiting[term.b] -= 1;
                    if waiting[term.b] == 0 {
                        ready.push(term.b);
                    }
                }
            }
        }
    }

    /// Raises `source`, and all that it pushes or drags, until it meets an opposite force.
    fn advance(
        &mut self,
        source: Variable,
        force: &[isize],
        touching: &Touching,
        search: &mut Search,
    ) -> Option<Variable> {
        search.restart(source);
        while let Some((near, distance)) = search.nearest() {
            if force[near] < 0 {
                for &moved in &search.seen {
                    self.values[moved] += (distance - search.distance[moved]).max(0);
                }
                return Some(near);
            }
            self.work += touching.of(near).len();
            for &index in touching.of(near) {
                let term = &self.terms[index];
                let (far, room) = term.across(near);
                if room > 0 {
                    search.offer(far, distance + term.slack(&self.values).abs(), index, distance);
                }
            }
        }
        None
    }

    /// Passes as much force as the path that `search` found will bear.
    fn transmit(&mut self, source: Variable, sink: Variable, force: &mut [isize], search: &Search) {
        let mut amount = force[source].min(-force[sink]);
        let mut at = sink;
        while at != source {
            let term = &self.terms[search.via[at]];
            at = term.across(at).0;
            amount = amount.min(term.across(at).1);
        }
        at = sink;
        while at != source {
            let term = &mut self.terms[search.via[at]];
            term.flow += if at == term.b { amount } else { -amount };
            at = term.across(at).0;
        }
        force[source] -= amount;
        force[sink] += amount;
    }
}

/// The terms at each variable.
struct Touching {
    starts: Vec<usize>,
    terms: Vec<usize>,
}

impl Touching {
    fn new(variables: usize, all: &[Term]) -> Self {
        let mut starts = vec![0; variables + 1];
        for end in all.iter().flat_map(|term| [term.a, term.b]) {
            starts[end] += 1;
        }
        for variable in 0..variables {
            starts[variable + 1] += starts[variable];
        }
        let mut terms = vec![0; 2 * all.len()];
        for (index, term) in all.iter().enumerate() {
            for end in [term.a, term.b] {
                starts[end] -= 1;
                terms[starts[end]] = index;
            }
        }
        Self { starts, terms }
    }

    fn of(&self, variable: Variable) -> &[usize] {
        &self.terms[self.starts[variable]..self.starts[variable + 1]]
    }
}

/// Dijkstra's search, which takes ties breadth-first so that it stays local.
struct Search {
    distance: Vec<isize>,
    via: Vec<usize>,
    seen: Vec<Variable>,
    /// Most steps have no length, and these skip the heap.
    level: VecDeque<Variable>,
    farther: BinaryHeap<Reverse<(isize, Variable)>>,
}

impl Search {
    fn new(variables: usize) -> Self {
        Self {
            distance: vec![isize::MAX; variables],
            via: vec![0; variables],
            seen: Vec::new(),
            level: VecDeque::new(),
            farther: BinaryHeap::new(),
        }
    }

    fn restart(&mut self, source: Variable) {
        for variable in self.seen.drain(..) {
            self.distance[variable] = isize::MAX;
        }
        self.level.clear();
        self.farther.clear();
        self.offer(source, 0, 0, 0);
    }

    fn offer(&mut self, variable: Variable, distance: isize, via: usize, reached: isize) {
        if distance >= self.distance[variable] {
            return;
        }
        if self.distance[variable] == isize::MAX {
            self.seen.push(variable);
        }
        self.distance[variable] = distance;
        self.via[variable] = via;
        if distance == reached {
            self.level.push_back(variable);
        } else {
            self.farther.push(Reverse((distance, variable)));
        }
    }

    fn nearest(&mut self) -> Option<(Variable, isize)> {
        if let Some(variable) = self.level.pop_front() {
            return Some((variable, self.distance[variable]));
        }
        std::iter::from_fn(|| self.farther.pop())
            .map(|Reverse((distance, variable))| (variable, distance))
            .find(|&(variable, distance)| distance == self.distance[variable])
    }
}
