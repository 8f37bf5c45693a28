//! Warns of what looks like a copy of a machine, and was compared with nothing.

use std::cell::LazyCell;
use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::affinity::{NEARBY, Profile, name_key};
use super::copies::nearby;
use super::encoding::{is_table, sample};
use super::grouping::Grouper;
use super::load::File;
use super::{Encoding, EncodingId, Subject, Subjects};
use crate::base::{Code, Diagnostic};
use crate::documents::Block;
use crate::notations::heads_effects;

/// With fewer states in common, a block is a mere mention of a machine.
const FEWEST_SHARED: usize = 3;
/// Bytes.
const LONGEST_NAME: usize = 60;
const ARROWS: [&str; 10] = ["->", "=>", "→", "⟶", "⇒", "↓", "▶", "►", "▼", "➜"];

impl Grouper<'_> {
    /// `taken` are the encodings that are in a spec, or that list forbidden transitions.
    pub(super) fn warn_of_passed_over(
        &mut self,
        subjects: &Subjects,
        taken: &FxHashSet<EncodingId>,
    ) {
        for file in &self.project.files {
            let ids: Vec<_> = self.candidates(file).collect();
            let (members, lone): (Vec<_>, Vec<_>) = ids.iter().partition(|id| taken.contains(id));
            if members.len().saturating_mul(lone.len()) > self.budget() {
                self.refuse(lone[0]);
                continue;
            }
            let mut found = self.lone_encodings(subjects, &ids, &members);
            found.extend(self.unread_blocks(subjects, file, &ids));
            self.groups.diagnostics.extend(found);
        }
        for &id in &self.groups.lone {
            if let Some(name) = &self.project.encodings[id].directives().spec {
                let message = format!("no other block is in the spec `{}`", name.text);
                self.groups
                    .diagnostics
                    .push(Diagnostic::warning(Code::Ungrouped, message).at(name.span, ""));
            }
        }
    }

    fn lone_encodings(
        &self,
        subjects: &Subjects,
        ids: &[EncodingId],
        members: &[EncodingId],
    ) -> Vec<Diagnostic> {
        let encodings = &self.project.encodings;
        let is_lone = |id: &EncodingId| members.binary_search(id).is_err();
        let mut misses = Vec::new();
        for (at, &id) in ids.iter().enumerate().filter(|(_, id)| is_lone(id)) {
            let nearness = |other: EncodingId| {
                let [a, b] = [id, other].map(|id| encodings[id].block.section);
                let outline = &self.project.files[encodings[id].file].outline;
                let depth = outline.depth(outline.common(a, b));
                (Reverse(depth), Reverse(self.affinity(id, other)), id.abs_diff(other))
            };
            let member = members.iter().copied().filter(|&member| self.resembles(id, member));
            // Of two lone blocks, the later one is warned of.
            let earlier = nearby(ids, at).filter(|other| *other < id && is_lone(other));
            let twin = || {
                earlier.filter(|&other| self.are_twins(id, other)).min_by_key(|&it| nearness(it))
            };
            misses.extend(
                member.min_by_key(|&it| nearness(it)).or_else(twin).map(|other| (id, other)),
            );
        }
        // A grammar whose rules a spec uses is verified with it.
        let mut lenders = FxHashSet::default();
        for &id in members.iter().filter(|_| !misses.is_empty()) {
            if let Ok(Subject::Grammar(rules)) = subjects.get(id) {
                lenders.extend(rules.borrowed_from);
            }
        }
        let warning = |(id, other): (EncodingId, EncodingId)| {
            let (what, place) = match is_lone(&other) {
                true => ("another block", "it shares states with this one"),
                false => ("a spec", "it shares words with this member of the spec"),
            };
            let noun = encodings[id].notation.noun();
            let message = format!("this {noun} resembles {what}, but was compared with nothing");
            let warning = Diagnostic::warning(Code::Ungrouped, message)
                .at(encodings[id].span(), "")
                .at(encodings[other].span(), place)
                .help("if it is a copy, give both the directive `triglot: spec NAME`");
            let Encoding { file, block, notation, sketch, .. } = &encodings[id];
            let hint = |said: &str| self.project.hint(*file, block, Some(*notation), &[said]);
            let warning = match self.overlap(id, other).is_some() && sketch.is_none() {
                true => hint("partial").briefly(warning, "if it shows only some of the arrows"),
                false => warning,
            };
            hint("skip").briefly(warning, "if it is no copy")
        };
        misses.into_iter().filter(|(id, _)| !lenders.contains(id)).map(warning).collect()
    }

    fn resembles(&self, id: EncodingId, member: EncodingId) -> bool {
        if self.affinity(id, member).is_none() {
            return false;
        }
        let (own, other) = (&self.profiles[&id], &self.profiles[&member]);
        let is_mention = self.project.encodings[id].is_inferred
            || own.name_count() < FEWEST_SHARED && own.is_far_from(other);
        !is_mention || own.mentions(other) >= FEWEST_SHARED
    }

    /// Whether two lone blocks show the same states, and nothing says that they are meant to differ.
    fn are_twins(&self, a: EncodingId, b: EncodingId) -> bool {
        let (Some(first), Some(second)) = (self.profiles.get(&a), self.profiles.get(&b)) else {
            return false;
        };
        let is_one_notation = self.notations(a) == self.notations(b);
        let is_inferred = [a, b].iter().any(|&id| self.project.encodings[id].is_inferred);
        let fewest = if is_inferred { FEWEST_SHARED } else { 2 };
        let is_alike = match first.overlap(second) {
            Some(overlap) if is_one_notation => overlap.is_nearly_all(),
            Some(overlap) => overlap.shared >= fewest && overlap.shared * 2 > overlap.fewer(),
            None => first.mentions_most(second) || second.mentions_most(first),
        };
        is_alike
            && !(self.is_named(a) && self.is_named(b))
            && (!is_inferred || self.shows_states(a) || self.shows_states(b))
            && !self.are_versions(a, b)
    }

    /// The blocks in no notation that join most of a machine's states with arrows, or in rows.
    fn unread_blocks(
        &self,
        subjects: &Subjects,
        file: &File,
        ids: &[EncodingId],
    ) -> Vec<Diagnostic> {
        let encodings = &self.project.encodings;
        let may_be_copy = |block: &&Block| {
            let text = sample(&block.text);
            is_table(text) || ARROWS.iter().any(|arrow| text.contains(arrow))
        };
        let unread: Vec<_> = file.unread.iter().filter(may_be_copy).collect();
        let is_machine = |id: &&EncodingId| !self.is_free(**id) || self.shows_states(**id);
        let machines: Vec<_> =
            ids.iter().filter(|_| !unread.is_empty()).filter(is_machine).collect();
        let missing = machines.iter().filter(|id| !self.profiles.contains_key(id));
        let profile =
            |&&id: &&EncodingId| (id, Profile::new(&encodings[id], subjects.get(id).ok().as_ref()));
        let made: FxHashMap<_, _> = missing.map(profile).collect();
        let profiled = |&id: &EncodingId| Some((id, self.profiles.get(&id).or(made.get(&id))?));
        let machines: Vec<_> = machines.into_iter().filter_map(profiled).collect();
        let warning = |block: &Block| {
            let at = machines.partition_point(|&(id, _)| encodings[id].span() < block.opening);
            let nearby = machines.iter().skip(at.saturating_sub(NEARBY)).take(2 * NEARBY);
            let (text, words) = (sample(&block.text), LazyCell::new(|| Profile::of_words(block)));
            let is_table = is_table(text);
            // Arrows under `Side effects:` are not read, however much prose stands beside them.
            let captions = self.project.captions(encodings[machines.first()?.0].file);
            let own = [captions.introduction(block), captions.heading(block)];
            let is_of_effects = own.into_iter().chain(text.lines()).any(heads_effects);
            let is_copy = |(_, machine): &&(EncodingId, &Profile)| {
                let mut rows = text.lines().filter(|row| joins_states(row, machine));
                match is_table {
                    true => rows.nth(1).is_some() && words.mentions_most(machine),
                    false => {
                        words.mentions_most(machine)
                            && (is_of_effects || words.is_mainly_of(machine))
                    }
                }
            };
            let distance =
                |id: EncodingId| encodings[id].span().start.abs_diff(block.opening.start);
            let &(id, _) = nearby.filter(is_copy).min_by_key(|&&(id, _)| distance(id))?;
            if captions.forbids(block) || captions.sketch(block, true, false).is_some() {
                return None;
            }
            let (noun, help) = match is_table {
                true => ("table", "name its columns with `triglot: columns FROM, EVENT, TO`"),
                false => ("block", "tag it `ascii` to see what keeps it from being read"),
            };
            let message = format!("this {noun} shows the states of a machine, but was not read");
            let warning = Diagnostic::warning(Code::Ungrouped, message).at(block.opening, "");
            let warning = warning.at(encodings[id].span(), "it shares states with this one");
            let skip = self.project.hint(encodings[id].file, block, None, &["skip"]);
            Some(skip.briefly(warning.help(help), "if it is no copy"))
        };
        unread.into_iter().filter(|_| !machines.is_empty()).filter_map(warning).collect()
    }
}

/// Whether a row has two different states, each alone in a cell or at an end of an arrow.
fn joins_states(row: &str, machine: &Profile) -> bool {
    let pieces =
        row.split(['|', ',', '→', '>']).map(|piece| piece.trim_matches(['`', '*', ' ', '-']));
    let states =
        pieces.filter(|piece| piece.len() < LONGEST_NAME && machine.has_name(piece)).map(name_key);
    states.collect::<FxHashSet<_>>().len() > 1
}
