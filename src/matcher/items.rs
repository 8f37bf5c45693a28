//! The items of the set that a chart is working out, and why each is there.

use rustc_hash::FxHashSet;

use crate::automata::State;

pub type FrameId = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item {
    pub state: State,
    pub frame: FrameId,
}

/// Why an item was first added. The numbers index [`Items::all`].
#[derive(Debug, Clone, Copy)]
pub enum Cause {
    /// This item of the set before read a character.
    Read(Item),
    Skipped(u32),
    Returned(u32),
    Called,
}

pub struct Items {
    /// Even those that cannot read.
    pub all: Vec<(Item, Cause)>,
    /// Most states are in one item at most. So `all` holds an item if this, by state, is its
    /// index, or else if it is among `repeats`.
    index_of: Vec<u32>,
    repeats: FxHashSet<Item>,
    /// The work that has been done and not yet paid for.
    pub work: usize,
}

impl Items {
    pub fn new(states: usize) -> Self {
        Self { all: Vec::new(), index_of: vec![0; states], repeats: FxHashSet::default(), work: 0 }
    }

    #[inline]
    pub fn add(&mut self, item: Item, cause: Cause) {
        self.work += 1;
        let index = &mut self.index_of[item.state as usize];
        match self.all.get(*index as usize) {
            Some(&(first, _)) if first.state == item.state => {
                if first == item || !self.repeats.insert(item) {
                    return;
                }
            }
            _ => *index = self.all.len() as u32,
        }
        self.all.push((item, cause));
    }

    pub fn clear(&mut self) {
        if !self.repeats.is_empty() {
            self.repeats.clear();
            // Clearing takes as long as the table is large, and one large set must not slow the rest.
            self.repeats.shrink_to(8 * self.all.len() + 1024);
        }
        self.all.clear();
    }
}
