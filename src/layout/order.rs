//! Orders the boxes and lines of each row from left to right, so that few lines cross.
//!
//! This is global sifting: every box, and every *lane* (the stretch of a link that passes rows),
//! is one block in a single list, and each block in turn moves to its best place. Rows take their
//! order from the list, so lanes never cross each other and can be drawn straight. A block moves
//! at most `WINDOW` places at a time and the work is capped, which keeps the cost linear.

use std::collections::VecDeque;
use std::ops::Range;

use super::part::{BOTTOM, Face, Part, TOP, opposite};

const WINDOW: usize = 300;
const ROUNDS: usize = 8;
/// Small parts are sifted again from other starting orders, until this much work is done.
const RESTART_WORK: usize = 600_000;
const RESTARTS: u64 = 24;
/// The work allowed for sifting one order: this much, and more for each block.
const WORK: usize = 8_000_000;
const WORK_PER_BLOCK: usize = 1_200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Block {
    Member(usize),
    Lane(usize),
}

/// A ranked part, in order from left to right.
pub struct Frame {
    pub part: Part,
    pub rows: Vec<Vec<Block>>,
    /// The links at each face of each member.
    pub ports: Vec<[Vec<usize>; 2]>,
    /// The links that cross each face of each row.
    pub bands: Vec<[Vec<usize>; 2]>,
}

impl Frame {
    /// Whether the lines alone, as close as they may stand, leave room in `width`.
    pub fn can_fit(&self, width: isize) -> bool {
        self.bands.iter().all(|bands| 2 * bands[TOP].len() < width.unsigned_abs())
    }

    /// The link by which the main path meets this face.
    pub fn main_link(&self, member: usize, face: Face) -> Option<usize> {
        self.ports[member][face].iter().copied().find(|&link| self.part.links[link].main)
    }
}

pub fn order(part: Part) -> Frame {
    let blocks = Blocks::new(&part);
    let is_new = blocks.earlier.iter().all(Option::is_none);
    let mut list =
        if is_new { blocks.best_list(part.pinned) } else { blocks.earlier_list(part.pinned) };
    blocks.clear_ways_back(&mut list, &part);
    let places = places_of(&list);

    let mut ports = part.faces();
    for faces in &mut ports {
        for face in [TOP, BOTTOM] {
            faces[face].sort_by_key(|&link| {
                let Some(lane) = blocks.lanes[link] else {
                    let link = &part.links[link];
                    return (places[link.at[opposite(face)]], !link.main, link.tail == TOP);
                };
                (places[lane], false, false)
            });
        }
    }
    let count = blocks.rows.iter().map(|rows| rows.end).max().unwrap_or(0);
    let mut rows = vec![Vec::new(); count];
    let mut bands = vec![[Vec::new(), Vec::new()]; count];
    for block in list {
        for row in blocks.rows[block].clone() {
            rows[row].push(blocks.kinds[block]);
            for face in [TOP, BOTTOM] {
                match blocks.kinds[block] {
                    Block::Member(member) => bands[row][face].extend(&ports[member][face]),
                    Block::Lane(link) => bands[row][face].push(link),
                }
            }
        }
    }
    Frame { part, rows, ports, bands }
}

/// Members first, under their own numbers, and then lanes.
struct Blocks {
    kinds: Vec<Block>,
    rows: Vec<Range<usize>>,
    neighbours: Vec<[Vec<usize>; 2]>,
    /// The block of each link that has one.
    lanes: Vec<Option<usize>>,
    /// The column of each member in an earlier picture.
    earlier: Vec<Option<isize>>,
}

impl Blocks {
    fn new(part: &Part) -> Self {
        let mut blocks = Self {
            kinds: (0..part.members.len()).map(Block::Member).collect(),
            rows: part.members.iter().map(|member| member.row..member.row + 1).collect(),
            neighbours: vec![[Vec::new(), Vec::new()]; part.members.len()],
            lanes: Vec::new(),
            earlier: part.members.iter().map(|member| Some(member.earlier?.x)).collect(),
        };
        for (index, link) in part.links.iter().enumerate() {
            let lane = (part.span(index) > 1).then(|| {
                blocks.kinds.push(Block::Lane(index));
                blocks.rows.push(part.row(index, BOTTOM) + 1..part.row(index, TOP));
                blocks.neighbours.push([vec![link.at[BOTTOM]], vec![link.at[TOP]]]);
                blocks.kinds.len() - 1
            });
            blocks.lanes.push(lane);
            for face in [TOP, BOTTOM] {
                let next = lane.unwrap_or(link.at[opposite(face)]);
                blocks.neighbours[link.at[face]][face].push(next);
            }
        }
        blocks
    }

    fn best_list(&self, pinned: bool) -> Vec<usize> {
        let mut work = 0;
        let mut best = (usize::MAX, Vec::new());
        for seed in 0..RESTARTS {
            let mut list = self.walk(seed);
            self.sift(&mut list, pinned, &mut work);
            let crossings = self.crossings(&list);
            if crossings < best.0 {
                best = (crossings, list);
            }
            if crossings == 0 || work > RESTART_WORK {
                break;
            }
        }
        best.1
    }

    /// The members of an earlier picture in their old order, and the rest sifted in among them.
    fn earlier_list(&self, pinned: bool) -> Vec<usize> {
        let mut column = 0;
        let place = |block: usize| {
            column = self.column(block).unwrap_or(column);
            (block > 0 || !pinned, column, block)
        };
        let mut placed: Vec<_> = self.walk(0).into_iter().map(place).collect();
        placed.sort_by_key(|&(is_free, column, _)| (is_free, column));
        let mut list: Vec<_> = placed.into_iter().map(|(.., block)| block).collect();
        self.sift(&mut list, pinned, &mut 0);
        list
    }

    fn column(&self, block: usize) -> Option<isize> {
        *self.earlier.get(block)?
    }

    /// Moves each lane that leads back up to the outside, if it crosses no more lines there.
    fn clear_ways_back(&self, list: &mut [usize], part: &Part) {
        let upward = part.links.iter().zip(&self.lanes).filter(|(link, _)| link.tail == TOP);
        let mut lanes: Vec<_> = upward.filter_map(|(_, &lane)| lane).collect();
        lanes.sort_by_key(|&lane| self.rows[lane].len());
        let mut places = places_of(list);
        let mut work = 0;
        for lane in lanes {
            let start = places[lane];
            for goal in [list.len() - 1, 0] {
                let mut change = 0;
                while places[lane] != goal && work < WORK {
                    change += self.step(list, &mut places, lane, goal, &mut work);
                }
                if places[lane] == goal && change <= 0 {
                    break;
                }
                slide(list, &mut places, lane, start);
            }
        }
    }

    /// Moves `block` one place towards `goal`, and returns how many more lines then cross.
    fn step(
        &self,
        list: &mut [usize],
        places: &mut [usize],
        block: usize,
        goal: usize,
        work: &mut usize,
    ) -> isize {
        let left = places[block] - usize::from(goal < places[block]);
        let change = self.swap_cost(list[left], list[left + 1], places, work);
        swap(list, places, left);
        change
    }

    /// The blocks in depth-first order: source order for seed 0, else a shuffle of it.
    fn walk(&self, seed: u64) -> Vec<usize> {
        let mut list = Vec::new();
        let mut seen = vec![false; self.kinds.len()];
        let mut pending = VecDeque::from([0]);
        while let Some(block) = pending.pop_front() {
            if std::mem::replace(&mut seen[block], true) {
                continue;
            }
            list.push(block);
            let mut below = self.neighbours[block][BOTTOM].clone();
            if seed > 0 {
                below.sort_by_key(|&next| scramble(seed << 32 | next as u64));
            }
            for &next in below.iter().rev() {
                pending.push_front(next);
            }
            pending.extend(&self.neighbours[block][TOP]);
        }
        list
    }

    fn sift(&self, list: &mut [usize], pinned: bool, work: &mut usize) {
        let mut places = places_of(list);
        let allowed = *work + WORK + WORK_PER_BLOCK * list.len();
        for _ in 0..ROUNDS {
            let mut gain = 0;
            // The walk begins with the pinned box, and it stays there.
            let free = (usize::from(pinned)..list.len()).filter(|&b| self.column(b).is_none());
            for block in free.rev() {
                let start = places[block];
                let mut best = (0, start);
                let first = start.saturating_sub(WINDOW).max(usize::from(pinned));
                for goal in [(start + WINDOW).min(list.len() - 1), first] {
                    let mut change = 0;
                    while places[block] != goal && *work < allowed {
                        change += self.step(list, &mut places, block, goal, work);
                        if change < best.0 {
                            best = (change, places[block]);
                        }
                    }
                    slide(list, &mut places, block, start);
                }
                slide(list, &mut places, block, best.1);
                gain -= best.0;
            }
            if gain == 0 {
                break;
            }
        }
    }

    /// How many more lines cross once `left` and `right`, adjacent in the list, change places.
    fn swap_cost(&self, left: usize, right: usize, places: &[usize], work: &mut usize) -> isize {
        *work += 1;
        let (a, b) = (&self.rows[left], &self.rows[right]);
        let shared = a.start.max(b.start)..a.end.min(b.end);
        if shared.is_empty() {
            return 0;
        }
        let mut change = 0;
        for (face, row) in [(TOP, shared.start), (BOTTOM, shared.end - 1)] {
            let (ours, theirs) = (self.next(&left, face, row), self.next(&right, face, row));
            *work += ours.len() * theirs.len();
            for &our in ours {
                for &their in theirs {
                    change += places[their].cmp(&places[our]) as isize;
                }
            }
        }
        change
    }

    /// The blocks that `block` leads to, one row past `face` of `row`.
    fn next<'a>(&'a self, block: &'a usize, face: Face, row: usize) -> &'a [usize] {
        let rows = &self.rows[*block];
        let ends = if face == TOP { row == rows.start } else { row + 1 == rows.end };
        if ends { &self.neighbours[*block][face] } else { std::slice::from_ref(block) }
    }

    fn crossings(&self, list: &[usize]) -> usize {
        let places = places_of(list);
        let mut gaps = vec![Vec::new(); self.rows.iter().map(|rows| rows.end).max().unwrap_or(0)];
        let mut crossings = 0;
        for block in list {
            for row in self.rows[*block].clone() {
                let earlier: &mut Vec<usize> = &mut gaps[row];
                let lower = self.next(block, BOTTOM, row).iter().map(|&next| places[next]);
                for place in lower.clone() {
                    crossings += earlier.len() - earlier.partition_point(|&p| p <= place);
                }
                for place in lower {
                    earlier.insert(earlier.partition_point(|&p| p <= place), place);
                }
            }
        }
        crossings
    }
}

fn places_of(list: &[usize]) -> Vec<usize> {
    let mut places = vec![0; list.len()];
    for (place, &block) in list.iter().enumerate() {
        places[block] = place;
    }
    places
}

fn swap(list: &mut [usize], places: &mut [usize], left: usize) {
    list.swap(left, left + 1);
    places[list[left]] = left;
    places[list[left + 1]] = left + 1;
}

fn slide(list: &mut [usize], places: &mut [usize], block: usize, goal: usize) {
    while places[block] != goal {
        swap(list, places, places[block] - usize::from(goal < places[block]));
    }
}

/// A hash that is the same on every machine and in every release.
fn scramble(value: u64) -> u64 {
    (0..3).fold(value, |mixed, _| (mixed ^ mixed >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
