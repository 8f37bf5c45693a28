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

/// Beside those, words that say nothing of whose states a table has.
const GENERAL: &str = "valid allowed legal state states status statuses table map graph rules can \
                       to is get main index mod lib init types models constants enums service core";

/// How many of the states that either has both have, in thousandths.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness(usize);

impl Likeness {
    /// `None` unless they share more than half of the states of each.
    pub fn new(sought: &Sought, names: &[[&str; 2]]) -> Option<Self> {
        let sizes = [sought.states.len(), names.len()];
        if 2 * sizes[0].min(sizes[1]) <= sizes[0].max(sizes[1]) {
            return None;
        }
        let known = |which: usize| {
            Vec::from_iter(sought.states.iter().map(|all| &*all[which.min(all.len() - 1)]))
        };
        let mut spellings = Vec::from_iter((0..3).map(known));
        spellings.dedup();
        let fitted = spellings.iter().flat_map(|known| affixes::fit(names, known));
        let keys = FxHashSet::from_iter(fitted.map(key));
        let shared = sought
            .states
            .iter()
            .filter(|all| all.iter().any(|name| keys.contains(&key(name))))
            .count();
        let shared = shared.min(names.len());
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

/// Many machines have the same three or four states, such as `draft`, `active` and `closed`. So if
/// a heading says whose they are, the table must have that word or be mentioned beside the drawing.
pub fn is_of_another(sought: &Sought, table: &Table, file: &str) -> bool {
    const COMMON: usize = 4;
    let own = Vec::from_iter(all_words(table, file));
    // `batch` is `batches`, and `glaze` is in `glazebatch`.
    let has = |word: &String| {
        own.iter().any(|it| it.contains(word) || it.len() > 3 && word.starts_with(it))
    };
    sought.states.len().min(table.states().len()) <= COMMON
        && sought.owner.iter().any(|word| word.is_ascii())
        && !sought.owner.iter().any(has)
        && has_subject(table.path.iter().map(|it| &**it).chain([stem(file)]))
        && mentions(&sought.surroundings, table, file) == 0
}

fn all_words<'a>(table: &'a Table, file: &'a str) -> impl Iterator<Item = String> {
    table.path.iter().map(|it| &**it).chain([file]).flat_map(words).map(key)
}

/// Whether names say more than that something is a table of states.
fn has_subject<'a>(names: impl IntoIterator<Item = &'a str>) -> bool {
    let is_general = |word: &str| {
        ONWARD.split(' ').chain(GENERAL.split(' ')).any(|it| word.eq_ignore_ascii_case(it))
    };
    !names.into_iter().flat_map(words).all(is_general)
}

fn stem(file: &str) -> &str {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// How many of the table's name, its file's name and its file's path are in `text`.
fn mentions(text: &str, table: &Table, file: &str) -> usize {
    let file_name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    let names = [(table.name(), table.name()), (file_name, stem(file)), (file, file)];
    let is_telling = |name, stem| words(name).count() > 1 && has_subject([stem]);
    names.iter().filter(|&&(name, stem)| is_telling(name, stem) && text.contains(name)).count()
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
    let about = FxHashSet::from_iter(words(&sought.heading).chain(words(name)).map(key));
    let shared_words = |path: &str| {
        let own = all_words(table, path).filter(|it| about.contains(it) && has_subject([&**it]));
        FxHashSet::from_iter(own).len()
    };
    let nearness = name.bytes().zip(file.bytes()).take_while(|(a, b)| a == b).count();
    let says_what_it_is = all_words(table, file).any(|word| word.starts_with("transition"));
    (
        // A function that hands some moves to a helper is the machine, and the helper a part of it.
        table.standing == Standing::Plain || table.doubt.is_some(),
        likeness,
        table.standing,
        name == file,
        mentions(&sought.surroundings, table, file),
        mentions(text, table, file),
        [stem(file), file].map(shared_words),
        table.doubt.is_none(),
        says_what_it_is,
        nearness,
        table.rows.len(),
    )
}
