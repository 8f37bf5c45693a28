//! Compares two versions of one unit: each encoding with its own other version, then the whole.

mod encodings;
mod rules;
mod wholes;

use rustc_hash::FxHashSet;

use super::units::{Unit, Version, is_grammar};
use super::{Change, Compared, Effect, Item, NEW, OLD, Part};
use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic, Severity};
use crate::comparison::{Outcome, verify};
use crate::meaning::Detail;
use crate::models::{Grammar, key};
use crate::project::{Encoding, EncodingId, Spec};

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
        for (item, version) in change.sides.iter_mut().zip(self.versions) {
            item.iter_mut().for_each(|item| item.span = version.place(item.span));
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
            let words = change.sides.each_ref().map(|item| {
                let Item { name, ends, .. } = item.as_ref()?;
                Some(Vec::from_iter(ends.iter().flatten().chain([name]).map(|word| key(word))))
            });
            !matches!(change.part, Part::State | Part::Arrow | Part::String)
                || seen.insert((change.part, words))
        });
        spec.changes.sort_by_key(|change| (change.part == Part::Spec, change.part));
        spec.runs.sort_by_key(|it| (it.run.side == OLD, it.run.keys.len()));
        spec.runs.dedup_by_key(|it| it.run.side);

        let changed = spec.changes.iter().any(|change| change.matters) || !spec.runs.is_empty();
        spec.effect = match self.units {
            _ if !changed && spec.is_undecided() => Effect::Undecided,
            _ if !changed => Effect::Same,
            [None, _] => Effect::Added,
            [_, None] => Effect::Removed,
            _ => Effect::Changed,
        };
        let home = spec.span().filter(|_| self.units[NEW].is_some());
        let changes = spec.changes.iter().map(|change| change.diagnostic(&spec.name, home));
        spec.findings =
            changes.chain(spec.runs.iter().map(|run| run.diagnostic(&spec.name))).collect();
        spec
    }
}
