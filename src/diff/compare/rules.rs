//! Compares the rules of a unit's grammars, and marks the blocks that hold a change.

use super::Comparer;
use crate::base::{Diagnostic, Span};
use crate::diff::{Effect, How, NEW, OLD, grammars};
use crate::project::EncodingId;

impl Comparer<'_> {
    pub(super) fn compare_rules(&mut self, pairs: &[[Option<EncodingId>; 2]]) {
        let grammar = |side: usize, id: Option<EncodingId>| {
            id.filter(|&id| self.encoding(side, id).grammar().is_some())
        };
        let blocks = pairs.iter().map(|pair| [OLD, NEW].map(|side| grammar(side, pair[side])));
        let blocks: Vec<_> = blocks.filter(|pair| pair.iter().any(Option::is_some)).collect();
        let path = |side: usize| {
            blocks.iter().find_map(|pair| pair[side]).map(|id| self.versions[side].path(id))
        };
        let near = [OLD, NEW].map(|side| {
            let path = path(side).or(path(1 - side));
            Vec::from_iter(path.into_iter().flat_map(|path| self.versions[side].grammars_in(path)))
        });
        let mut found = grammars::compare(self.versions, &blocks, &near, self.rule);
        // Rules cannot be said to have come to, or gone from, a block that cannot be read.
        if self.spec.is_undecided() {
            found.changes.retain(|change| change.how == How::Changed);
        }
        let spans = Vec::from_iter(found.faults.iter().filter_map(Diagnostic::span));
        let changes = found.changes.iter().filter(|change| change.matters);
        let items = changes.flat_map(|change| change.sides.iter().flatten());
        let changed: Vec<_> = items.map(|item| item.span).collect();
        self.spec.faults.append(&mut found.faults);
        self.spec.changes.append(&mut found.changes);

        let grammars = self.spec.encodings.iter_mut().filter(|pair| {
            pair.effect == Effect::Same
                && pair.sides.iter().flatten().all(|entry| entry.reading.is_none())
        });
        let mut grammars: Vec<_> = grammars.collect();
        let alone = grammars.len() == 1;
        for pair in &mut grammars {
            let extents = || pair.sides.iter().flatten().map(|entry| entry.extent);
            let holds = |&span: &Span| {
                alone || extents().any(|it| it.source == span.source && it.to(span) == it)
            };
            if changed.iter().any(holds) {
                pair.effect = Effect::Changed;
            } else if spans.iter().any(holds) {
                pair.effect = Effect::Undecided;
            }
        }
    }
}
