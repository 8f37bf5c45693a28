//! Numbers lists by their content.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// What one more list takes in words, beyond its content.
const OVERHEAD: usize = 6;

/// The lists lie end to end, since deeply nested text makes a few for every character.
pub struct Pool<T> {
    items: Vec<T>,
    /// List `n` lies between offsets `n` and `n + 1`.
    offsets: Vec<u32>,
    /// The hash and the number of each list.
    numbers: HashTable<(u32, u32)>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Vec::new(), offsets: vec![0], numbers: HashTable::new() }
    }
}

impl<T: Copy + Eq + Hash> Pool<T> {
    pub fn number(&mut self, list: &[T]) -> u32 {
        // The table looks at both ends of a hash.
        let wide = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = FxBuildHasher.hash_one(list) as u32;
        let is_list = |&(other, number): &_| other == hash && self.get(number) == list;
        if let Some(&(_, number)) = self.numbers.find(wide(hash), is_list) {
            return number;
        }
        let number = self.numbers.len() as u32;
        self.numbers.insert_unique(wide(hash), (hash, number), |&(hash, _)| wide(hash));
        self.items.extend_from_slice(list);
        self.offsets.push(self.items.len() as u32);
        number
    }

    pub fn get(&self, number: u32) -> &[T] {
        let number = number as usize;
        &self.items[self.offsets[number] as usize..self.offsets[number + 1] as usize]
    }

    /// The memory in use, in words of 32 bits.
    pub fn words(&self) -> usize {
        OVERHEAD * self.numbers.len() + size_of_val(&self.items[..]) / 4
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.offsets.truncate(1);
        self.numbers.clear();
    }
}
