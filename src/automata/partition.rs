//! A partition of `0..n` that can be refined in time proportional to what is marked.

use super::Grouped;

pub struct Partition {
    /// The members of each set stand together, the marked ones first.
    members: Vec<u32>,
    places: Vec<Place>,
    sets: Vec<Set>,
    touched: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    index: u32,
    set: u32,
}

struct Set {
    start: u32,
    unmarked: u32,
    end: u32,
}

impl Partition {
    /// Puts members with the same `class`, which is below `classes`, in one set.
    pub fn new(size: usize, classes: usize, class: impl Fn(u32) -> u32) -> Self {
        let classed = (0..size as u32).map(|member| (class(member), member));
        let Grouped { offsets, items: members } = Grouped::new(classes, classed);
        let filled = offsets.windows(2).filter(|ends| ends[0] < ends[1]);
        let mut sets = Vec::with_capacity(size);
        sets.extend(filled.map(|ends| Set { start: ends[0], unmarked: ends[0], end: ends[1] }));
        let mut places = vec![Place::default(); size];
        for (set, Set { start, end, .. }) in (0..).zip(&sets) {
            for index in *start..*end {
                places[members[index as usize] as usize] = Place { index, set };
            }
        }
        Self { members, places, sets, touched: Vec::new() }
    }

    pub fn sets(&self) -> usize {
        self.sets.len()
    }

    pub fn set_of(&self, member: u32) -> u32 {
        self.places[member as usize].set
    }

    pub fn members(&self, set: usize) -> &[u32] {
        &self.members[self.sets[set].start as usize..self.sets[set].end as usize]
    }

    /// Marks a member. None may be marked twice before the next split.
    pub fn mark(&mut self, member: u32) {
        let Place { index, set: id } = self.places[member as usize];
        let set = &mut self.sets[id as usize];
        if set.end - set.start == 1 {
            return;
        }
        if set.unmarked == set.start {
            self.touched.push(id);
        }
        let displaced = self.members[set.unmarked as usize];
        self.members.swap(index as usize, set.unmarked as usize);
        self.places[displaced as usize].index = index;
        self.places[member as usize].index = set.unmarked;
        set.unmarked += 1;
    }

    /// Parts the marked members of each set from the rest. The smaller half becomes a new set.
    pub fn split(&mut self) {
        while let Some(id) = self.touched.pop() {
            let Set { start, unmarked, end } = self.sets[id as usize];
            let (mut smaller, mut larger) = (start..unmarked, unmarked..end);
            if smaller.len() > larger.len() {
                std::mem::swap(&mut smaller, &mut larger);
            }
            self.sets[id as usize] =
                Set { start: larger.start, unmarked: larger.start, end: larger.end };
            if !smaller.is_empty() {
                for index in smaller.clone() {
                    self.places[self.members[index as usize] as usize].set = self.sets.len() as u32;
                }
                self.sets.push(Set {
                    start: smaller.start,
                    unmarked: smaller.start,
                    end: smaller.end,
                });
            }
        }
    }
}
