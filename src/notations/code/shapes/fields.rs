//! What the fields of a record are called. Each list has the likeliest first.

use super::super::tree::{Item, Role, among};
use crate::models::words;

pub const FROM: &str =
    "from source src sources origin current old previous prev before start begin";
/// These name a source only for want of any in [`FROM`].
pub const SUBJECT: &str = "state name id key value";
pub const TO: &str = "to target dest dst destination targets destinations next new successors \
    transitionsto cantransitionto transitionto goto allowed transitions after end";
pub const EVENT: &str = "event trigger on via input signal command action name";
/// The fields of a state that hold its ways out.
pub const EXITS: &str = "on transitions events next to targets successors transitionsto \
    cantransitionto allowed always after invoke ondone onerror";
/// A map with one of these is a record, and its keys are no events.
pub const REMARKS: &str = "label description title color icon handler action type";

const FILLERS: &str = "state states status statuses stage stages phase phases step steps \
    allowed valid possible permitted legal available";

/// The name of a field without the words that any field may have: `from` for `fromStatus`.
pub fn gist(key: &Item) -> String {
    if !matches!(key.role, Role::Name | Role::String) || !key.owner.is_empty() {
        return String::new();
    }
    gist_of(&key.text)
}

/// Whether a key of this name could be taken for a field, where an event is meant.
pub fn is_field(name: &str) -> bool {
    let gist = gist_of(name);
    gist == "states" || [FROM, TO, EXITS].iter().any(|list| among(list, &gist))
}

fn gist_of(name: &str) -> String {
    let words = Vec::from_iter(words(name).map(str::to_lowercase));
    let gist = String::from_iter(words.iter().filter(|it| !among(FILLERS, it)).map(String::as_str));
    match words.first().filter(|_| gist.is_empty()) {
        Some(word) if word.starts_with("st") || word.starts_with("ph") => {
            if word.ends_with('s') && word != "status" { "states" } else { "state" }.to_owned()
        }
        Some(_) => "allowed".to_owned(),
        None => gist,
    }
}

/// The parts of a tuple, a record or a call.
#[derive(Clone, Default)]
pub struct Record<'a> {
    pub placed: Vec<&'a Item>,
    pub named: Vec<(String, &'a Item)>,
}

impl<'a> Record<'a> {
    pub fn new(parts: impl IntoIterator<Item = &'a Item>) -> Self {
        let mut record = Self::default();
        for part in parts {
            match part.pair() {
                Some((key, value)) => record.named.push((gist(key), value)),
                None => record.placed.push(part),
            }
        }
        record
    }

    /// The value of the likeliest field of those in `names`.
    pub fn get(&self, names: &str) -> Option<&'a Item> {
        let field = |name| self.named.iter().rfind(|(own, _)| own == name);
        names.split_ascii_whitespace().find_map(field).map(|&(_, value)| value)
    }
}
