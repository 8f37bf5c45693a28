//! Numbers lists by their content.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

/// What one more list takes in words, beyond its content.
const OVERHEAD: usize = 24;

pub struct Pool<T> {
    lists: Vec<Rc<[T]>>,
    numbers: FxHashMap<Rc<[T]>, u32>,
    /// The memory in use, in words of 32 bits.
    pub words: usize,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { lists: Vec::new(), numbers: FxHashMap::default(), words: 0 }
    }
}

impl<T: Copy + Eq + Hash> Pool<T> {
    pub fn number(&mut self, list: &[T]) -> u32 {
        if let Some(&number) = self.numbers.get(list) {
            return number;
        }
        let (list, number) = (Rc::<[T]>::from(list), self.lists.len() as u32);
        self.words += OVERHEAD + size_of_val(&*list) / 4;
        self.numbers.insert(list.clone(), number);
        self.lists.push(list);
        number
    }

    pub fn get(&self, number: u32) -> &Rc<[T]> {
        &self.lists[number as usize]
    }
}
