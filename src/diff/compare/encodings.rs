//! Compares each encoding of a unit with its own other version.

use super::Comparer;
use crate::base::wording::list;
use crate::base::{Diagnostic, Limit, Severity};
use crate::comparison::pair::Refusal;
use crate::comparison::{Member, Verdict, share};
use crate::diff::units::{extent, is_grammar};
use crate::diff::{
    Change, Effect, Entry, Item, NEW, OLD, Pair, Part, Run, directives, drawings, pairing,
};
use crate::project::EncodingId;

impl<'a> Comparer<'a> {
    pub(super) fn compare_encodings(&mut self) {
        let pairs = pairing::encodings(self.versions, [&self.members[OLD], &self.members[NEW]]);
        let mut readable = [OLD, NEW].map(|side| self.read(side));
        let has_grammar = [OLD, NEW]
            .map(|side| self.members[side].iter().any(|&id| is_grammar(self.encoding(side, id))));
        let by_rules = (0..2).all(|side| has_grammar[side] || self.units[side].is_none());
        for ids in &pairs {
            let sides = [OLD, NEW].map(|side| Some(self.entry(side, ids[side]?)));
            let at = self.spec.encodings.len();
            self.spec.encodings.push(Pair { sides, effect: Effect::Undecided });
            let members = [OLD, NEW].map(|side| {
                let at = readable[side].iter().position(|member| Some(member.id) == ids[side])?;
                Some(readable[side].swap_remove(at))
            });
            let is_unreadable = |side: usize| ids[side].is_some() && members[side].is_none();
            let unreadable = is_unreadable(OLD) || is_unreadable(NEW);
            self.spec.encodings[at].effect = match members {
                _ if unreadable => self.report_unreadable(*ids),
                [Some(old), Some(new)] if old.figure().is_some() || new.figure().is_some() => {
                    self.compare_drawn(at, [old, new])
                }
                [Some(old), Some(new)] if self.rule.is_none() => {
                    self.compare_directives(&[old, new])
                }
                [Some(_), Some(_)] | [None, None] => Effect::Same,
                [Some(only), None] => self.report_only(OLD, &only, by_rules),
                [None, Some(only)] => self.report_only(NEW, &only, by_rules),
            };
        }
        if by_rules {
            self.compare_rules(&pairs);
        }
    }

    /// The members that can be read, with the markers that they borrow from their twins.
    fn read(&self, side: usize) -> Vec<Member<'a>> {
        let subjects = &self.versions[side].subjects;
        let sound = self.members[side]
            .iter()
            .filter(|&&id| self.encoding(side, id).directives().errors.is_empty());
        let mut members: Vec<_> = sound.filter_map(|&id| Member::new(subjects, id).ok()).collect();
        if members.len() > 1 && members.iter().any(|member| member.figure().is_some()) {
            share(&mut members, &mut Vec::new());
            // In a spec a Mermaid box may go by its id, which would hide a change to its label.
            for member in members.iter_mut().filter(|member| member.encoding.notation.has_ids()) {
                Member::new(subjects, member.id).into_iter().for_each(|own| *member = own);
            }
        }
        members
    }

    fn entry(&self, side: usize, id: EncodingId) -> Entry {
        let (version, encoding) = (&self.versions[side], self.encoding(side, id));
        let checked = self.outcomes[side]
            .iter()
            .flat_map(|outcome| &outcome.encodings)
            .find(|checked| checked.id == id);
        Entry {
            notation: encoding.notation,
            span: version.place(encoding.span()),
            extent: version.place(extent(encoding)),
            reading: checked.and_then(|checked| checked.reading),
            canonical: checked.and_then(|checked| checked.canonical.clone()),
        }
    }

    /// Documents are full of unrelated art, so a lone block that nobody touched or pointed at may
    /// stay unreadable.
    fn report_unreadable(&mut self, ids: [Option<EncodingId>; 2]) -> Effect {
        let [old, new] = [OLD, NEW].map(|side| {
            let encoding = self.encoding(side, ids[side]?);
            let meant = encoding.block.is_file
                || encoding.directives().first.is_some()
                || self.units[side]?.is_spec;
            (!meant && self.rule.is_none()).then(|| encoding.block.text.text())
        });
        let harmless = old.is_some() && old == new;
        for side in [OLD, NEW].into_iter().filter(|&side| side == NEW || !harmless) {
            let Some(id) = ids[side] else { continue };
            let errors = self.encoding(side, id).directives().errors.iter().cloned();
            for error in errors.chain(self.versions[side].subjects.get(id).err()) {
                let fault = match harmless {
                    true => Diagnostic { severity: Severity::Note, help: Vec::new(), ..error }
                        .note("this block is written as it was"),
                    false => error,
                };
                self.fault(side, fault);
            }
        }
        if harmless { Effect::Same } else { Effect::Undecided }
    }

    fn compare_drawn(&mut self, at: usize, mut members: [Member<'a>; 2]) -> Effect {
        let limits = &self.versions[NEW].project.limits;
        let figures = members.each_ref().map(|member| member.figure().is_some());
        if members[OLD].encoding.notation != members[NEW].encoding.notation {
            // These point into both versions at once, so only their words can be kept.
            let mut remarks = Vec::new();
            share(&mut members, &mut remarks);
            let remarks = remarks.into_iter().filter(|found| found.severity == Severity::Warning);
            self.spec.faults.extend(remarks.map(|found| Diagnostic { marks: Vec::new(), ..found }));
        }
        let found = match members.each_ref().map(Member::figure) {
            [Some(old), Some(new)] => {
                let entries = &self.spec.encodings[at].sides;
                let readings = [OLD, NEW].map(|side| {
                    let reading = entries[side].as_ref().and_then(|entry| entry.reading);
                    reading.unwrap_or_else(|| [old, new][side].reading())
                });
                drawings::compare(&members, [old, new], readings, limits)
            }
            _ => drawings::compare_with_grammar(&members, usize::from(figures[OLD]), limits),
        };
        let found = match found {
            Ok(found) => found,
            Err(Refusal(side, error)) => {
                self.fault(side, error);
                return Effect::Undecided;
            }
        };
        let entries = self.spec.encodings[at].sides.iter_mut().flatten();
        for (entry, (reading, graph)) in entries.zip(found.chosen.into_iter().flatten()) {
            let checksum = graph.checksum();
            (entry.reading, entry.canonical) = (reading, Some((graph, checksum)));
        }
        let undecided =
            found.cautions.iter().any(|(_, caution)| caution.severity == Severity::Error);
        found.cautions.into_iter().for_each(|(side, caution)| self.fault(side, caution));
        let changed = found.changes.iter().any(|change| change.matters) || !found.runs.is_empty();
        found.changes.into_iter().for_each(|change| self.change(change));
        if !changed {
            return if undecided { Effect::Undecided } else { Effect::Same };
        }
        if found.cut_short {
            let refusal =
                Diagnostic { severity: Severity::Warning, ..limits.refusal(Limit::States) };
            self.spec
                .faults
                .push(refusal.note("the search for a run that changed the other way was given up"));
        }
        for mut run in found.runs {
            for (trail, version) in run.trails.iter_mut().zip(self.versions) {
                let spans =
                    trail.steps.iter_mut().map(|step| &mut step.span).chain([&mut trail.last]);
                spans.for_each(|span| *span = version.place(*span));
            }
            self.spec.runs.push(Run { encoding: at, run });
        }
        self.spec.picture = self.spec.picture.take().or(found.picture);
        Effect::Changed
    }

    fn compare_directives(&mut self, members: &[Member; 2]) -> Effect {
        match directives::compare(members, &self.versions[NEW].project.limits) {
            Ok(None) => Effect::Same,
            Ok(Some(change)) => {
                let effect = if change.matters { Effect::Changed } else { Effect::Same };
                self.change(change);
                effect
            }
            Err(Refusal(side, error)) => {
                self.fault(side, error);
                Effect::Undecided
            }
        }
    }

    /// An encoding that joins or leaves a spec changes nothing, if it says what the others say.
    fn report_only(&mut self, side: usize, member: &Member, by_rules: bool) -> Effect {
        let effect = if side == OLD { Effect::Removed } else { Effect::Added };
        let is_spec = self.units[side].is_some_and(|unit| unit.is_spec);
        if self.units[1 - side].is_none() || (by_rules && member.figure().is_none() && !is_spec) {
            return effect;
        }
        let item = Item::new(member.encoding.notation.name(), member.encoding.span());
        let change = Change::only(Part::Encoding, side, item);
        let outcome = self.outcomes[side].first().filter(|_| is_spec);
        let kept = outcome.map_or(&[][..], |outcome| &outcome.kept);
        let change = match outcome.map(|outcome| outcome.verdict) {
            Some(Verdict::Equivalent)
                if member.figure().is_none() && !by_rules && !kept.is_empty() =>
            {
                change.remark(format!("nothing else defines {}", list(kept, "or")))
            }
            Some(Verdict::Equivalent) => {
                Change { matters: false, ..change.remark("it agrees with the others") }
            }
            Some(Verdict::Different) => change.remark("the encodings disagree"),
            Some(Verdict::Undecided) => {
                self.undecided(side);
                Change { matters: false, ..change }
            }
            None => change,
        };
        self.change(change);
        effect
    }
}
