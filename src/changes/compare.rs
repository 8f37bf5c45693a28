//! Compares two versions of one unit: each encoding with its own other version, then the whole.

use rustc_hash::FxHashSet;

use super::units::{Unit, Version, extent, is_grammar};
use super::{
    Change, Compared, Entry, Fate, How, NEW, OLD, Pair, Part, Sight, cast, drawings, grammars,
    pairing, symbols,
};
use crate::base::wording::{list, quoted};
use crate::base::{Code, Diagnostic, Limit, Severity, Span};
use crate::comparison::{Member, Outcome, Verdict, verify};
use crate::meaning::Detail;
use crate::models::{Grammar, Notation, key};
use crate::specs::{Encoding, EncodingId, Spec};

/// `None` if there is a `rule` to compare, and the units have nothing to do with it.
pub fn units(
    versions: &[Version; 2],
    units: [Option<&Unit>; 2],
    rule: Option<&str>,
) -> Option<Compared> {
    let members = units.map(|unit| unit.map_or(&[][..], |unit| &unit.members));
    let encodings =
        |side: usize| members[side].iter().map(move |&id| &versions[side].project.encodings[id]);
    if rule.is_some_and(|rule| {
        !encodings(OLD).chain(encodings(NEW)).any(|encoding| may_define(encoding, rule))
    }) {
        return None;
    }
    let grammars_only = rule.is_some()
        && [OLD, NEW].iter().all(|&side| units[side].is_none() || encodings(side).any(is_grammar));
    let members = [OLD, NEW].map(|side| {
        let wanted =
            |id: &EncodingId| !grammars_only || is_grammar(&versions[side].project.encodings[*id]);
        Vec::from_iter(members[side].iter().copied().filter(wanted))
    });
    let outcomes = [OLD, NEW].map(|side| {
        let check = |members: &[EncodingId]| {
            verify(
                &versions[side].subjects,
                &Spec { members: members.to_vec(), pins: Vec::new() },
                &Detail::default(),
            )
        };
        match units[side] {
            Some(unit) if unit.is_spec => vec![check(&members[side])],
            _ => members[side].chunks(1).map(check).collect(),
        }
    });
    let name = units[NEW].or(units[OLD])?.name.clone();
    let mut comparer = Comparer {
        versions,
        units,
        members,
        outcomes,
        rule,
        spec: Compared { name, ..Compared::default() },
    };
    comparer.compare_encodings();
    if rule.is_none() {
        comparer.compare_wholes();
    }
    Some(comparer.finish())
}

fn may_define(encoding: &Encoding, rule: &str) -> bool {
    let defines = |grammar: &Grammar| {
        grammar.definitions.iter().any(|found| found.name.eq_ignore_ascii_case(rule))
    };
    is_grammar(encoding) && encoding.grammar().is_none_or(defines)
}

struct Comparer<'a> {
    versions: &'a [Version<'a>; 2],
    units: [Option<&'a Unit>; 2],
    members: [Vec<EncodingId>; 2],
    /// What `check` makes of each version: one outcome for a spec, else one for each member.
    outcomes: [Vec<Outcome>; 2],
    rule: Option<&'a str>,
    spec: Compared,
}

impl<'a> Comparer<'a> {
    fn encoding(&self, side: usize, id: EncodingId) -> &'a Encoding {
        &self.versions[side].project.encodings[id]
    }

    fn compare_encodings(&mut self) {
        let pairs = pairing::encodings(self.versions, [&self.members[OLD], &self.members[NEW]]);
        let mut readable = [OLD, NEW].map(|side| self.read(side));
        let has_grammar = [OLD, NEW]
            .map(|side| self.members[side].iter().any(|&id| is_grammar(self.encoding(side, id))));
        let by_rules = (0..2).all(|side| has_grammar[side] || self.units[side].is_none());
        for ids in &pairs {
            let sides = [OLD, NEW].map(|side| Some(self.entry(side, ids[side]?)));
            self.spec.encodings.push(Pair { sides, fate: Fate::Undecided });
            let at = self.spec.encodings.len() - 1;
            let members = [OLD, NEW].map(|side| {
                let at = readable[side].iter().position(|member| Some(member.id) == ids[side])?;
                Some(readable[side].swap_remove(at))
            });
            if (0..2).any(|side| ids[side].is_some() && members[side].is_none()) {
                self.report_unreadable(*ids);
                continue;
            }
            self.spec.encodings[at].fate = match members {
                [Some(old), Some(new)] if old.figure().is_some() || new.figure().is_some() => {
                    self.compare_drawn(at, [old, new])
                }
                [Some(old), Some(new)] if self.rule.is_none() => self.compare_symbols(&[old, new]),
                [Some(_), Some(_)] | [None, None] => Fate::Same,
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
        let mut members: Vec<_> = sound.filter_map(|&id| cast::member(subjects, id).ok()).collect();
        if members.len() > 1 && members.iter().any(|member| member.figure().is_some()) {
            cast::acquaint(&mut members);
            // In a spec a Mermaid box may go by its id, which would hide a change to its label.
            for member in
                members.iter_mut().filter(|member| member.encoding.notation == Notation::Mermaid)
            {
                cast::member(subjects, member.id).into_iter().for_each(|own| *member = own);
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
    fn report_unreadable(&mut self, ids: [Option<EncodingId>; 2]) {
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
                self.fault(
                    side,
                    match harmless {
                        true => Diagnostic { severity: Severity::Note, help: Vec::new(), ..error }
                            .note("this block is written as it was"),
                        false => error,
                    },
                );
            }
        }
        self.spec
            .encodings
            .last_mut()
            .filter(|_| harmless)
            .into_iter()
            .for_each(|pair| pair.fate = Fate::Same);
    }

    fn compare_drawn(&mut self, at: usize, mut members: [Member<'a>; 2]) -> Fate {
        let limits = &self.versions[NEW].project.limits;
        let figures = members.each_ref().map(|member| member.figure().is_some());
        if members[OLD].encoding.notation != members[NEW].encoding.notation {
            // These point into both versions at once, so only their words can be kept.
            let remarks = cast::acquaint(&mut members)
                .into_iter()
                .filter(|found| found.severity == Severity::Warning);
            self.spec.faults.extend(remarks.map(|found| Diagnostic { marks: Vec::new(), ..found }));
        }
        let found = match members.each_ref().map(Member::figure) {
            [Some(old), Some(new)] => {
                let entries = &self.spec.encodings[at].sides;
                let readings = [OLD, NEW].map(|side| {
                    let reading = entries[side].as_ref().and_then(|entry| entry.reading);
                    reading.unwrap_or_else(|| [old, new][side].own_reading())
                });
                drawings::compare(&members, [old, new], readings, limits)
            }
            _ => drawings::compare_with_grammar(&members, usize::from(figures[OLD]), limits),
        };
        let found = match found {
            Ok(found) => found,
            Err((side, error)) => {
                self.fault(side, error);
                return Fate::Undecided;
            }
        };
        for (entry, (reading, graph)) in self.spec.encodings[at]
            .sides
            .iter_mut()
            .flatten()
            .zip(found.settled.into_iter().flatten())
        {
            let checksum = graph.checksum();
            (entry.reading, entry.canonical) = (reading, Some((graph, checksum)));
        }
        let undecided =
            found.cautions.iter().any(|(_, caution)| caution.severity == Severity::Error);
        found.cautions.into_iter().for_each(|(side, caution)| self.fault(side, caution));
        if found.changes.is_empty() && found.runs.runs.is_empty() {
            return if undecided { Fate::Undecided } else { Fate::Same };
        }
        if found.runs.cut_short {
            let refusal =
                Diagnostic { severity: Severity::Warning, ..limits.refusal(Limit::States) };
            self.spec
                .faults
                .push(refusal.note("the search for a run that changed the other way was given up"));
        }
        found.changes.into_iter().for_each(|change| self.change(change));
        for mut run in found.runs.runs {
            run.encoding = at;
            for (trail, version) in run.trails.iter_mut().zip(self.versions) {
                let spans =
                    trail.steps.iter_mut().map(|step| &mut step.span).chain([&mut trail.last]);
                spans.for_each(|span| *span = version.place(*span));
            }
            self.spec.runs.push(run);
        }
        self.spec.picture = self.spec.picture.take().or(found.picture);
        Fate::Changed
    }

    fn compare_symbols(&mut self, members: &[Member; 2]) -> Fate {
        match symbols::compare(members, &self.versions[NEW].project.limits) {
            Ok(None) => Fate::Same,
            Ok(Some(change)) => {
                self.change(change);
                Fate::Changed
            }
            Err((side, error)) => {
                self.fault(side, error);
                Fate::Undecided
            }
        }
    }

    /// An encoding that joins or leaves a spec changes nothing, if it says what the others say.
    fn report_only(&mut self, side: usize, member: &Member, by_rules: bool) -> Fate {
        let fate = if side == OLD { Fate::Removed } else { Fate::Added };
        let is_spec = self.units[side].is_some_and(|unit| unit.is_spec);
        if self.units[1 - side].is_none() || (by_rules && member.figure().is_none() && !is_spec) {
            return fate;
        }
        let sight = Sight::new(member.encoding.notation.name(), member.encoding.span());
        let change = Change::only(Part::Encoding, side, sight);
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
        fate
    }

    fn compare_rules(&mut self, pairs: &[[Option<EncodingId>; 2]]) {
        let grammar = |side: usize, id: Option<EncodingId>| {
            id.filter(|&id| self.encoding(side, id).grammar().is_some())
        };
        let blocks = pairs.iter().map(|pair| [OLD, NEW].map(|side| grammar(side, pair[side])));
        let blocks: Vec<_> = blocks.filter(|pair| pair.iter().any(Option::is_some)).collect();
        let path = |side: usize| {
            blocks.iter().find_map(|pair| pair[side]).map(|id| self.versions[side].path(id))
        };
        let near = [OLD, NEW].map(|side| {
            Vec::from_iter(
                path(side)
                    .or(path(1 - side))
                    .into_iter()
                    .flat_map(|path| self.versions[side].grammars_in(path)),
            )
        });
        let mut found = grammars::compare(self.versions, &blocks, &near, self.rule);
        // Rules cannot be said to have come to, or gone from, a block that cannot be read.
        if self.spec.is_undecided() {
            found.changes.retain(|change| change.how == How::Changed);
        }
        let spans = Vec::from_iter(found.faults.iter().filter_map(Diagnostic::span));
        let before = self.spec.changes.len();
        self.spec.faults.append(&mut found.faults);
        self.spec.changes.append(&mut found.changes);

        let changes = &self.spec.changes[before..];
        let changed = changes
            .iter()
            .filter(|change| change.matters)
            .flat_map(|change| change.sides.iter().flatten());
        let changed: Vec<_> = changed.map(|sight| sight.span).collect();
        let grammars = self.spec.encodings.iter_mut().filter(|pair| {
            pair.fate == Fate::Same
                && pair.sides.iter().flatten().all(|entry| entry.reading.is_none())
        });
        let mut grammars: Vec<_> = grammars.collect();
        let alone = grammars.len() == 1;
        for pair in &mut grammars {
            let holds = |span: &Span| {
                alone
                    || pair.sides.iter().flatten().any(|entry| {
                        entry.extent.source == span.source && entry.extent.to(*span) == entry.extent
                    })
            };
            if changed.iter().any(holds) {
                pair.fate = Fate::Changed;
            } else if spans.iter().any(holds) {
                pair.fate = Fate::Undecided;
            }
        }
    }

    /// What no one encoding shows: that the unit came or went, or that its members part ways.
    fn compare_wholes(&mut self) {
        let sights = [OLD, NEW].map(|side| {
            let unit = self.units[side]?;
            Some(Sight::new(&unit.name, self.encoding(side, unit.members[0]).span()))
        });
        let matters =
            self.spec.changes.iter().any(|change| change.matters) || !self.spec.runs.is_empty();
        let [Some(old), Some(new)] = sights.clone() else {
            let side = usize::from(sights[NEW].is_some());
            // A grammar block whose rules the other version has elsewhere was only split or merged.
            if matters || self.members[side].iter().any(|&id| !is_grammar(self.encoding(side, id)))
            {
                self.spec.changes.clear();
                sights
                    .into_iter()
                    .flatten()
                    .for_each(|sight| self.change(Change::only(Part::Spec, side, sight)));
            }
            return;
        };
        let sights = [old, new];
        if self.units.iter().flatten().all(|unit| unit.titled)
            && sights[OLD].name != sights[NEW].name
        {
            // A lone grammar goes by whichever rule seems to be its start.
            let is_kept = |&id: &EncodingId| may_define(self.encoding(NEW, id), &sights[OLD].name);
            if !self.members[NEW].iter().any(is_kept) {
                self.change(Change {
                    matters: false,
                    ..Change::between(Part::Spec, How::Renamed, sights.clone())
                });
            }
        }
        let outcomes = [OLD, NEW].map(|side| {
            self.outcomes[side]
                .first()
                .filter(|_| self.units[side].is_some_and(|unit| unit.is_spec))
        });
        let [Some(old), Some(new)] = outcomes else { return };
        let change = |how| Change::between(Part::Spec, how, sights.clone());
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

    /// Reports that `check` could not decide whether one version's encodings agree.
    fn undecided(&mut self, side: usize) {
        let errors = self.outcomes[side].iter().flat_map(|outcome| &outcome.diagnostics);
        let errors =
            Vec::from_iter(errors.filter(|found| found.severity == Severity::Error).cloned());
        let message = format!(
            "spec {}: triglot cannot tell whether the encodings agree",
            quoted(&self.spec.name)
        );
        let first = self.encoding(side, self.members[side][0]).span();
        let whole =
            errors.is_empty().then(|| Diagnostic::error(Code::Undecided, message).at(first, ""));
        errors.into_iter().chain(whole).for_each(|error| self.fault(side, error));
    }

    fn change(&mut self, mut change: Change) {
        for (sight, version) in change.sides.iter_mut().zip(self.versions) {
            sight.iter_mut().for_each(|sight| sight.span = version.place(sight.span));
        }
        self.spec.changes.push(change);
    }

    fn fault(&mut self, side: usize, fault: Diagnostic) {
        let fault = self.versions[side].placed(fault);
        if !self.spec.faults.contains(&fault) {
            self.spec.faults.push(fault);
        }
    }

    fn finish(self) -> Compared {
        let mut spec = self.spec;
        // An edit that was made in every drawing of a spec is listed once.
        let mut seen = FxHashSet::default();
        spec.changes.retain(|change| {
            let words = change.sides.each_ref().map(|sight| {
                let Sight { name, ends, .. } = sight.as_ref()?;
                Some(Vec::from_iter(ends.iter().flatten().chain([name]).map(|word| key(word))))
            });
            !matches!(change.part, Part::State | Part::Arrow | Part::String)
                || seen.insert((change.part, words))
        });
        spec.changes.sort_by_key(|change| (change.part == Part::Spec, change.part));
        spec.runs.sort_by_key(|run| (run.side == OLD, run.keys.len()));
        spec.runs.dedup_by_key(|run| run.side);

        let changed = spec.changes.iter().any(|change| change.matters) || !spec.runs.is_empty();
        spec.fate = match self.units {
            _ if !changed && spec.is_undecided() => Fate::Undecided,
            _ if !changed => Fate::Same,
            [None, _] => Fate::Added,
            [_, None] => Fate::Removed,
            _ => Fate::Changed,
        };
        let home = spec.span().filter(|_| self.units[NEW].is_some());
        let changes = spec.changes.iter().map(|change| change.diagnostic(&spec.name, home));
        spec.findings =
            changes.chain(spec.runs.iter().map(|run| run.diagnostic(&spec.name))).collect();
        spec
    }
}
