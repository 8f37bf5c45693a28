//! Chooses the table that a drawing is held to. Names decide that, and arrows never do.

use rustc_hash::FxHashSet;

use super::Sought;
use crate::base::Text;
use crate::models::{affixes, key, words};
use crate::notations::code::{Standing, Table};

/// With fewer states in common, any two machines are alike.
pub const FEWEST: usize = 3;

/// A table with one of these words in its name is not the machine itself.
const OTHERS: &str = "invalid illegal forbidden disallowed denied test tests mock log logs history";
/// What may or may not be a machine is taken for one if its name has one of these.
const ONWARD: &str = "next transition transitions flow successor advance machine fsm step";

/// How many of the states that either has both have, in thousandths.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness(usize);

impl Likeness {
    /// `None` unless they share more than half of the states of each.
    pub fn new(sought: &Sought, names: &[[&str; 2]]) -> Option<Self> {
        let known = |which: usize| {
            Vec::from_iter(sought.states.iter().map(|all| &*all[which.min(all.len() - 1)]))
        };
        let fitted = (0..3).flat_map(|which| affixes::fit(names, &known(which)));
        let keys = FxHashSet::from_iter(fitted.map(key));
        let shared = sought
            .states
            .iter()
            .filter(|all| all.iter().any(|name| keys.contains(&key(name))))
            .count();
        let (shared, sizes) = (shared.min(names.len()), [sought.states.len(), names.len()]);
        let is_most = shared >= FEWEST && sizes.iter().all(|&size| 2 * shared > size);
        is_most.then(|| Self(1000 * shared / (sizes[0] + sizes[1] - shared)))
    }

    /// A picture of components and a map of their dependencies are alike too, so one of the two
    /// must say that it is about states.
    pub fn of_table(sought: &Sought, table: &Table) -> Option<Self> {
        if !(sought.shows_states || has(ONWARD, &table.path) || has("state status", &table.path)) {
            return None;
        }
        Self::new(sought, &Vec::from_iter(table.states().iter().map(|it| [&*it.name, &it.value])))
    }

    /// Whether a drawing so alike still has a claim on a table that suits another better.
    pub fn is_close(self) -> bool {
        self.0 > 700
    }
}

fn has(list: &str, names: &[Text]) -> bool {
    let mut own = names.iter().flat_map(|name| words(name));
    own.any(|word| list.split(' ').any(|it| word.eq_ignore_ascii_case(it)))
}

/// Whether a table that nobody linked may be taken for a machine.
pub fn is_eligible(table: &Table) -> bool {
    let last = &table.path[table.path.len().saturating_sub(1)..];
    let is_likely = match table.standing {
        Standing::Unlikely => false,
        Standing::Possible => has(ONWARD, last),
        Standing::Plain => true,
    };
    table.is_machine() && is_likely && !has(OTHERS, &table.path)
}

/// The greater is the better table: a plain one, with most states in common, that the document
/// mentions, or whose name has its words, or whose folder is nearest.
pub fn rank(
    sought: &Sought,
    document: [&str; 2],
    table: &Table,
    file: &str,
    likeness: Likeness,
) -> impl Ord + use<> {
    let [name, text] = document;
    let file_name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    let is_mentioned =
        |name: &str| name.len() > 3 && words(name).count() > 1 && text.contains(name);
    let mentions = usize::from(is_mentioned(table.name())) + usize::from(is_mentioned(file_name));
    let own = FxHashSet::from_iter(
        table.path.iter().map(|it| &**it).chain([file]).flat_map(words).map(key),
    );
    let about = FxHashSet::from_iter(words(&sought.heading).chain(words(name)).map(key));
    let nearness = name.bytes().zip(file.bytes()).take_while(|(a, b)| a == b).count();
    let says_what_it_is = own.iter().any(|word| word.starts_with("transition"));
    (
        table.standing,
        likeness,
        name == file,
        mentions,
        own.intersection(&about).count(),
        table.doubt.is_none(),
        says_what_it_is,
        nearness,
        table.rows.len(),
    )
}
