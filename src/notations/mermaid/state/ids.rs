//! The node for each id of a state diagram.
//!
//! In a large diagram most of a look-up is waiting for memory. A short id is therefore kept inside
//! the table, which saves following a pointer to its text.

use rustc_hash::FxHashMap;

use crate::models::drawing::NodeId;

/// The bytes of a short id, with its length in the last.
type Short = (u32, u32, u32);

#[derive(Default)]
pub struct Ids {
    short: FxHashMap<Short, NodeId>,
    long: FxHashMap<Box<str>, NodeId>,
}

impl Ids {
    pub fn get(&self, id: &str) -> Option<NodeId> {
        self.find(id, short(id))
    }

    /// The look-ups have a loop to themselves, so that their waits overlap.
    pub fn get_all<'a>(&self, ids: impl Iterator<Item = &'a str>) -> Vec<Option<NodeId>> {
        let keys = Vec::from_iter(ids.map(|id| (id, short(id))));
        keys.iter().map(|&(id, key)| self.find(id, key)).collect()
    }

    #[inline(always)]
    fn find(&self, id: &str, key: Option<Short>) -> Option<NodeId> {
        match key {
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(id).copied(),
        }
    }

    pub fn insert(&mut self, id: &str, node: NodeId) {
        match short(id) {
            Some(key) => _ = self.short.insert(key, node),
            None => _ = self.long.insert(id.into(), node),
        }
    }
}

fn short(id: &str) -> Option<Short> {
    (id.len() < size_of::<Short>()).then(|| {
        let bytes = id.bytes().fold(0, |bytes, byte| bytes << 8 | u128::from(byte));
        (bytes as u32, (bytes >> 32) as u32, (bytes >> 64) as u32 | (id.len() as u32) << 24)
    })
}
