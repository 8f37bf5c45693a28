//! The rules of a document's grammars by name, so that each grammar can borrow from the others
//! without a search through them all.

use rustc_hash::FxHashMap;

use crate::models::Grammar;
use crate::models::grammar::Definition;

/// The definitions of one block, by their names in lower case.
pub type ByName<'a> = FxHashMap<String, Vec<&'a Definition>>;

/// The number of a block, and its definitions of one name.
type Holding<'a> = (usize, Vec<&'a Definition>);

#[derive(Default)]
pub struct RuleIndex<'a>(FxHashMap<String, Holders<'a>>);

#[derive(Default)]
struct Holders<'a> {
    /// The blocks that define the name, in order.
    defining: Vec<Holding<'a>>,
    /// Those that only add to it with `=/`.
    adding: Vec<Holding<'a>>,
}

impl<'a> RuleIndex<'a> {
    /// `grammars` come with their numbers, in order.
    pub fn new(grammars: impl IntoIterator<Item = (usize, &'a Grammar)>) -> Self {
        let mut index = Self::default();
        for (block, grammar) in grammars {
            for (name, definitions) in grammar.by_name() {
                let Holders { defining, adding } = index.0.entry(name).or_default();
                if defines(&definitions) { defining } else { adding }.push((block, definitions));
            }
        }
        index
    }

    pub fn around(&self, block: usize) -> Neighbours<'_> {
        Neighbours { index: Some(self), block, ..Neighbours::default() }
    }
}

/// The rules of a file that is given by `with`.
pub struct Lender<'a> {
    /// The file's name, without its folder and extension.
    pub name: String,
    index: RuleIndex<'a>,
    /// Its largest block, which is the collected grammar if it has one, and that block's rules.
    largest: (usize, ByName<'a>),
}

impl<'a> Lender<'a> {
    pub fn new(name: String, grammars: &[&'a Grammar]) -> Self {
        let blocks = grammars.iter().copied().enumerate();
        let largest = blocks.clone().max_by_key(|(_, grammar)| grammar.definitions.len());
        let largest =
            largest.map(|(block, grammar)| (block, grammar.by_name())).unwrap_or_default();
        Self { name, index: RuleIndex::new(blocks), largest }
    }

    pub fn defines(&self, name: &str) -> bool {
        self.index.0.get(&name.to_lowercase()).is_some_and(|it| !it.defining.is_empty())
    }

    pub(super) fn definitions(&'a self, name: &str) -> (Vec<&'a Definition>, Vec<usize>) {
        self.index.around(self.largest.0).complete(name, &self.largest.1)
    }
}

/// The other grammars that a block sees. The default is none.
#[derive(Default)]
pub struct Neighbours<'a> {
    index: Option<&'a RuleIndex<'a>>,
    block: usize,
    pub lenders: Vec<&'a Lender<'a>>,
    /// Whether the grammar is to match text, so that `<name>` is the rule of that name. As a
    /// symbol it is one step, which a drawing may show beside the rule.
    pub is_for_text: bool,
}

impl<'a> Neighbours<'a> {
    /// The definitions that make up one rule: the block's `own` or else the nearest, and what other
    /// blocks add to them with `=/`. Also gives those other blocks.
    pub(super) fn complete(
        &self,
        name: &str,
        own: &ByName<'a>,
    ) -> (Vec<&'a Definition>, Vec<usize>) {
        let mut found = own.get(name).cloned().unwrap_or_default();
        let lent = self.lend(name, &found);
        found.extend(lent.iter().flat_map(|(_, more)| more));
        (found, lent.iter().map(|(block, _)| *block).collect())
    }

    /// What they lend to a rule of which the block has the definitions `own`, nearest first: every
    /// addition, and the nearest base if it has none. Any other base restates the rule.
    fn lend(&self, name: &str, own: &[&Definition]) -> Vec<&'a Holding<'a>> {
        let Some(Holders { defining, adding }) = self.index.and_then(|index| index.0.get(name))
        else {
            return Vec::new();
        };
        let (before, after) = defining.split_at(defining.partition_point(|it| it.0 < self.block));
        let sides = before.last().into_iter().chain(after.first());
        let base = sides.min_by_key(|it| self.distance(it.0)).filter(|_| !defines(own));
        let mut lent = Vec::from_iter(adding.iter().filter(|it| it.0 != self.block).chain(base));
        lent.sort_by_key(|it| self.distance(it.0));
        lent
    }

    /// Of two blocks that are equally near, the earlier comes first.
    pub(super) fn distance(&self, other: usize) -> (usize, usize) {
        (other.abs_diff(self.block), other)
    }
}

fn defines(definitions: &[&Definition]) -> bool {
    definitions.iter().any(|definition| !definition.incremental)
}
