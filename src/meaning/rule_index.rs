//! The rules of a document's grammars by name, so that each grammar can borrow from the others
//! without a search through them all.

use rustc_hash::FxHashMap;

use crate::models::Grammar;
use crate::models::grammar::Definition;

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
        Neighbours { index: Some(self), block }
    }
}

/// The other grammars of a block's document. The default is none.
#[derive(Default)]
pub struct Neighbours<'a> {
    index: Option<&'a RuleIndex<'a>>,
    block: usize,
}

impl<'a> Neighbours<'a> {
    /// What they lend to a rule of which the block has the definitions `own`, nearest first: every
    /// addition, and the nearest base if it has none. Any other base restates the rule.
    pub(super) fn lend(&self, name: &str, own: &[&Definition]) -> Vec<&'a Holding<'a>> {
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
