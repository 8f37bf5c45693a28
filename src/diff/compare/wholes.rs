//! What no one encoding shows: that a unit came, went or was renamed, or stopped agreeing.

use super::{Comparer, may_define};
use crate::comparison::Verdict;
use crate::diff::units::is_grammar;
use crate::diff::{Change, How, Item, NEW, OLD, Part};
use crate::project::EncodingId;

impl Comparer<'_> {
    pub(super) fn compare_wholes(&mut self) {
        let items = [OLD, NEW].map(|side| {
            let unit = self.units[side]?;
            Some(Item::new(&unit.name, self.encoding(side, unit.members[0]).span()))
        });
        let matters = self.spec.is_changed();
        let [Some(old), Some(new)] = items.clone() else {
            let side = usize::from(items[NEW].is_some());
            // A grammar block whose rules the other version has elsewhere was only split or merged.
            if matters || self.members[side].iter().any(|&id| !is_grammar(self.encoding(side, id)))
            {
                self.spec.changes.clear();
                for item in items.into_iter().flatten() {
                    self.change(Change::only(Part::Spec, side, item));
                }
            }
            return;
        };
        let items = [old, new];
        let change = |how| Change::between(Part::Spec, how, items.clone());
        if self.units.iter().flatten().all(|unit| unit.titled) && items[OLD].name != items[NEW].name
        {
            // A lone grammar goes by whichever rule seems to be its start.
            let is_kept = |&id: &EncodingId| may_define(self.encoding(NEW, id), &items[OLD].name);
            if !self.members[NEW].iter().any(is_kept) {
                self.change(Change { matters: false, ..change(How::Renamed) });
            }
        }
        let is_spec = |side: usize| self.units[side].is_some_and(|unit| unit.is_spec);
        let outcomes = [OLD, NEW].map(|side| self.outcomes[side].first().filter(|_| is_spec(side)));
        let [Some(old), Some(new)] = outcomes else { return };
        // With other members a spec may be read in another way, and so have another checksum.
        let [was, is] = [old, new]
            .map(|outcome| Vec::from_iter(outcome.encodings.iter().map(|checked| checked.reading)));
        let checksums =
            old.checksum().zip(new.checksum()).filter(|(old, new)| old != new && was == is);
        match (old.verdict, new.verdict, checksums) {
            (Verdict::Equivalent, Verdict::Different, _) => {
                self.change(change(How::Parted).remark("`triglot check` shows where"))
            }
            (Verdict::Different, Verdict::Equivalent, _) => self.change(change(How::Reconciled)),
            _ if matters || self.spec.is_undecided() => {}
            (Verdict::Equivalent, Verdict::Undecided, _) => self.undecided(NEW),
            (.., Some((old, new))) => self.change(
                change(How::Changed).remark(format!("its checksum went from {old} to {new}")),
            ),
            _ => {}
        }
    }
}
