//! Compares two versions of a unit's grammars, on the text that each rule matches.
//!
//! The comparison itself is [`crate::comparison::grammars`]. This decides which blocks make up each
//! grammar, and looks through the rest of the document for a rule that seems to have come or gone.

use rustc_hash::FxHashSet;

use super::units::Version;
use super::{Change, How, Item, NEW, OLD, Part};
use crate::base::wording::{count, list};
use crate::base::{Code, Diagnostic, Severity, Span};
use crate::comparison::Verdict;
use crate::comparison::grammars::{self, Evidence, Kind, Party, RuleChange, Scope};
use crate::matcher::Language;
use crate::models::grammar::{Definition, Expr};
use crate::models::pairing::Matching;
use crate::project::EncodingId;

/// Spans are among the sources of both versions.
#[derive(Default)]
pub struct Found {
    pub changes: Vec<Change>,
    pub faults: Vec<Diagnostic>,
}

/// `blocks` are the unit's grammars, as they were paired. `near` are all those of its document.
pub fn compare(
    versions: &[Version; 2],
    blocks: &[[Option<EncodingId>; 2]],
    near: &[Vec<EncodingId>; 2],
    only: Option<&str>,
) -> Found {
    let mut comparer = Comparer { versions, near, only, found: Found::default() };
    let all = [OLD, NEW].map(|side| Vec::from_iter(blocks.iter().filter_map(|pair| pair[side])));
    let restates = |side: usize| {
        let mut seen = FxHashSet::default();
        let mut rules = all[side].iter().flat_map(|&id| definitions(&versions[side], id));
        rules.any(|rule| !rule.incremental && !seen.insert(rule.name.to_lowercase()))
    };
    // As one grammar, blocks that define the same rule would hide all but the first definition.
    let groups = match restates(OLD) || restates(NEW) {
        true => blocks.iter().map(|pair| pair.map(Vec::from_iter)).collect(),
        false => vec![all],
    };
    for group in &groups {
        if let Err(fault) = comparer.compare_blocks(group) {
            comparer.found.faults.push(fault);
        }
    }
    let mut seen = FxHashSet::default();
    comparer.found.changes.retain(|change| seen.insert((change.span(), change.matters)));
    comparer.found
}

fn definitions<'a>(version: &Version<'a>, id: EncodingId) -> &'a [Definition] {
    version.project.encodings[id].grammar().map_or(&[], |grammar| &grammar.definitions)
}

struct Comparer<'a> {
    versions: &'a [Version<'a>; 2],
    near: &'a [Vec<EncodingId>; 2],
    only: Option<&'a str>,
    found: Found,
}

impl Comparer<'_> {
    fn language(&self, side: usize, blocks: &[EncodingId]) -> Result<Option<Language>, Diagnostic> {
        let version = &self.versions[side];
        let language = match blocks {
            [] => return Ok(None),
            [only] => Language::of(&version.subjects, *only, None),
            _ => Language::merged(&version.subjects, blocks),
        };
        let mut language = language.map_err(|error| version.placed(error))?;
        language.rules.rules.iter_mut().for_each(|rule| rule.span = version.place(rule.span));
        Ok(Some(language))
    }

    fn compare_blocks(&mut self, blocks: &[Vec<EncodingId>; 2]) -> Result<(), Diagnostic> {
        let languages = [self.language(OLD, &blocks[OLD])?, self.language(NEW, &blocks[NEW])?];
        let defined = |side: usize| {
            let rules = blocks[side].iter().flat_map(|&id| definitions(&self.versions[side], id));
            let names = rules.map(|rule| rule.name.clone());
            Vec::from_iter(
                names.filter(|name| self.only.is_none_or(|only| only.eq_ignore_ascii_case(name))),
            )
        };
        let mut strays = [defined(OLD), defined(NEW)];
        if strays.iter().all(Vec::is_empty) {
            return Ok(());
        }
        // A rule that others use was compared as part of them, so to split it off, fold it in or
        // rename it is in itself no change in meaning.
        let mut matter = true;
        if let [Some(old), Some(new)] = &languages {
            (strays, matter) =
                self.compare_languages([old, new], self.only.map_or(Scope::All, Scope::Rule));
        }
        let mut gone = [Vec::new(), Vec::new()];
        for side in [OLD, NEW] {
            let Some(language) = &languages[side] else { continue };
            for name in &strays[side] {
                if !self.compare_with_moved(side, language, name)? {
                    gone[side]
                        .extend(item(language, name).map(|item| (item, body(language, name))));
                }
            }
        }
        let mut matching = Matching::new(gone.each_ref().map(Vec::len));
        matching.by_score(|old, new| (gone[OLD][old].1 == gone[NEW][new].1).then_some(1.0));
        for pair in matching.pairs() {
            let change = match [OLD, NEW].map(|side| Some(gone[side][pair[side]?].0.clone())) {
                [Some(old), Some(new)] => Change::between(Part::Rule, How::Renamed, [old, new]),
                [Some(old), None] => Change::only(Part::Rule, OLD, old),
                [None, Some(new)] => Change::only(Part::Rule, NEW, new),
                [None, None] => continue,
            };
            self.found.changes.push(match matter {
                true => change,
                false => {
                    Change { matters: false, ..change.remark("that alone is no change in meaning") }
                }
            });
        }
        Ok(())
    }

    /// Says whether the other version has the rule in some block of the document.
    fn compare_with_moved(
        &mut self,
        side: usize,
        language: &Language,
        name: &str,
    ) -> Result<bool, Diagnostic> {
        let defines = |&&id: &&EncodingId| {
            definitions(&self.versions[1 - side], id)
                .iter()
                .any(|rule| rule.name.eq_ignore_ascii_case(name))
        };
        let block = Vec::from_iter(self.near[1 - side].iter().find(defines).copied());
        let Some(other) = self.language(1 - side, &block)? else { return Ok(false) };
        self.compare_languages(
            if side == OLD { [language, &other] } else { [&other, language] },
            Scope::Rule(name),
        );
        Ok(true)
    }

    /// Gives the rules that only one side has, and whether the two differ.
    fn compare_languages(
        &mut self,
        languages: [&Language; 2],
        scope: Scope,
    ) -> ([Vec<String>; 2], bool) {
        let titles = ["the old grammar", "the new grammar"];
        let parties =
            [OLD, NEW].map(|side| Party { language: languages[side], title: titles[side] });
        let compared =
            grammars::compare(parties, scope, Code::Changed, &self.versions[NEW].project.limits);
        let differ = compared.verdict == Verdict::Different;
        let refusals =
            compared.diagnostics.into_iter().filter(|found| found.code.prevents_verdict());
        self.found
            .faults
            .extend(refusals.filter(|found| differ || found.severity == Severity::Error));

        let of_kind = |kind| compared.changes.iter().filter(move |change| change.kind == kind);
        let is_asked = |change: &&RuleChange| matches!(scope, Scope::Rule(name) if name.eq_ignore_ascii_case(&change.rule));
        let (asked, affected): (Vec<_>, Vec<_>) = of_kind(Kind::Affected).partition(is_asked);
        let changed = of_kind(Kind::Changed).chain(asked).filter(|_| differ);
        let mut changes: Vec<_> = changed.map(|change| worded(languages, change)).collect();
        if let Some(last) = changes.last_mut().filter(|_| !affected.is_empty()) {
            let names = list(affected.iter().rev().map(|change| &change.rule), "and");
            last.remarks.push(format!(
                "the changes reach {}: {names}",
                count(affected.len(), "other rule")
            ));
        }
        // Rules that reach one another may all be affected, with none the innermost.
        if changes.is_empty() && differ {
            changes.extend(affected.iter().map(|change| worded(languages, change)));
        }
        self.found.changes.append(&mut changes);
        (
            [Kind::Removed, Kind::Added]
                .map(|kind| of_kind(kind).map(|change| change.rule.clone()).collect()),
            differ,
        )
    }
}

fn worded(languages: [&Language; 2], RuleChange { rule, evidence, .. }: &RuleChange) -> Change {
    let remarks = evidence.iter().map(|Evidence { side, shown, .. }| {
        format!("it {} matches {shown}", if *side == NEW { "now" } else { "no longer" })
    });
    let sides = languages.map(|language| item(language, rule));
    Change { part: Part::Rule, how: How::Changed, sides, remarks: remarks.collect(), matters: true }
}

/// A core rule has no place.
fn item(language: &Language, name: &str) -> Option<Item> {
    let rule = language.rules.find(name).or_else(|| language.rules.spelled(name))?;
    Some(Item::new(language.name(rule), language.place(rule)?))
}

/// A rule's definition, without the places that would tell it from an equal one.
fn body(language: &Language, name: &str) -> Option<Expr> {
    Some(language.rules.rules[language.rules.find(name)?].body.clone().placed_at(Span::default()))
}
