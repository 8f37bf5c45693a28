//! Words that stand for many states at the tail of an arrow, such as `any state but Done`.

use super::Words;
use crate::models::key;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wildcard {
    /// Whether it leaves out the states that have no way out.
    pub live: bool,
    /// The keys of the states that it leaves out by name.
    pub except: Vec<String>,
}

impl Wildcard {
    pub fn has(&self, key: &str, has_way_out: bool) -> bool {
        (has_way_out || !self.live) && !self.except.iter().any(|name| name == key)
    }
}

/// `Some` for `*`, `any state` and the like, and `Some(None)` if its meaning is not clear.
pub fn read(text: &str) -> Option<Option<Wildcard>> {
    /// A longer list of exceptions is a sentence.
    const MOST_EXCEPTIONS: usize = 20;
    let lower = text.to_ascii_lowercase();
    let cut = ["except for ", "except ", "but "]
        .iter()
        .find_map(|word| Some((lower.find(word)?, word.len())));
    let (head, rest) = cut.map_or((text, ""), |(at, length)| (&text[..at], &text[at + length..]));
    let is_star = head.trim_start_matches(['[', '(']).starts_with('*');
    let lead = |any: &std::ops::Range<usize>| {
        head[..any.start].trim_matches(|c: char| !c.is_alphanumeric())
    };
    let any = Words::Any
        .find(head)
        .filter(|any| lead(any).is_empty() || lead(any).eq_ignore_ascii_case("from"));
    if !is_star && (any.is_none() || head.contains('_')) {
        return None;
    }
    let said = Words::State.remove(&head[any.map_or(0, |any| any.end)..]).to_lowercase();
    let said =
        said.split(|c: char| !c.is_alphanumeric()).filter(|word| !["", "other"].contains(word));
    let said = Vec::from_iter(said).join(" ");
    let live = Words::Live.has(&said);
    let names = rest.split([',', '/']).flat_map(|names| names.split(" and "));
    let names = names.map(|name| name.trim_matches([' ', '`', '*', ')', ']']));
    let except = Vec::from_iter(names.filter(|name| !name.is_empty()).map(key));
    let is_clear = (live || said.is_empty()) && except.len() <= MOST_EXCEPTIONS;
    Some(is_clear.then_some(Wildcard { live, except }))
}
