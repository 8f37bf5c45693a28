//! Decides which encodings form a spec.
//!
//! What authors said comes first: `spec` names, pins, and the files named together. Likeness joins
//! the rest, and `copies` those that need more than a likeness. Grouping must not fail open, so
//! `passed_over` warns of a block that nearly joined a spec.
//!
//! Likeness is judged pair by pair, from the smallest sections outwards, and only between groups
//! that could still join. That can be quadratic in a document's blocks, so it has a budget.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::affinity::{Profile, fragments};
use super::load::File;
use super::{Encoding, EncodingId, Project, Subjects};
use crate::base::{Code, Diagnostic, Limit};
use crate::documents::{Pin, SectionId};

/// Judging this many pairs of blocks costs about as much as a state. So does keeping one pair.
const PAIRS_PER_STATE: usize = 4;

#[derive(Debug, Default)]
pub struct Spec {
    /// In source order, included files last.
    pub members: Vec<EncodingId>,
    pub pins: Vec<Pin>,
}

impl Spec {
    /// One encoding on its own.
    pub fn of(id: EncodingId) -> Self {
        Self { members: vec![id], pins: Vec::new() }
    }
}

#[derive(Debug, Default)]
pub struct Groups {
    /// Each has two members or more, or a pin.
    pub specs: Vec<Spec>,
    pub lone: Vec<EncodingId>,
    /// Tables and lists of what must not happen.
    pub forbidden: Vec<EncodingId>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Groups {
    pub fn new(subjects: &Subjects) -> Self {
        let project = subjects.project;
        let all = 0..project.encodings.len();
        let alone = |id: EncodingId| {
            let encoding = &project.encodings[id];
            let name = encoding.directives().spec.as_ref().map(|name| &*name.text);
            Group { members: vec![id], name, notations: 1 << encoding.notation as u16 }
        };
        let mut grouper = Grouper {
            project,
            group: all.clone().collect(),
            sets: all.clone().map(alone).collect(),
            pins: Vec::new(),
            profiles: FxHashMap::default(),
            best_fits: FxHashMap::default(),
            groups: Self::default(),
        };
        grouper.groups.forbidden = all.filter(|&id| project.encodings[id].forbids).collect();
        grouper.join_named();
        grouper.join_files();
        for file in &project.files {
            grouper.join_pinned(file, subjects);
            grouper.join_alike(file, subjects);
        }
        grouper.finish(subjects)
    }
}

pub struct Grouper<'a> {
    pub project: &'a Project,
    /// For each encoding, an index into `sets`.
    group: Vec<usize>,
    sets: Vec<Group<'a>>,
    /// Each pin in prose, and a member of its spec.
    pins: Vec<(EncodingId, Pin)>,
    /// The words of each block that may join another by likeness.
    pub profiles: FxHashMap<EncodingId, Profile>,
    /// The most states that each drawing shares with another, and how deep their common section is.
    pub best_fits: FxHashMap<EncodingId, (usize, usize)>,
    pub groups: Groups,
}

#[derive(Default)]
struct Group<'a> {
    members: Vec<EncodingId>,
    /// From a `spec` directive.
    name: Option<&'a str>,
    /// One bit for each notation among the members.
    notations: u16,
}

/// The blocks in each section that holds any, directly or not, in source order.
type Sections = BTreeMap<SectionId, Vec<EncodingId>>;

impl<'a> Grouper<'a> {
    fn join_named(&mut self) {
        let mut firsts = FxHashMap::default();
        for (id, encoding) in self.project.encodings.iter().enumerate() {
            if let Some(name) = &encoding.directives().spec {
                self.join(*firsts.entry(&name.text).or_insert(id), id);
            }
        }
    }

    /// Files group by stem. So do those named together, but if no two share one, they are one spec.
    fn join_files(&mut self) {
        let project = self.project;
        let files = (0..project.encodings.len()).filter(|&id| project.encodings[id].block.is_file);
        let is_named = |id: EncodingId| project.files[project.encodings[id].file].named;
        let mut stems: BTreeMap<_, Vec<EncodingId>> = BTreeMap::new();
        for id in files.clone() {
            let name = Path::new(project.name(project.encodings[id].span()));
            stems.entry(name.with_extension("")).or_default().push(id);
        }
        let shared = stems.values().any(|ids| ids.iter().filter(|&&id| is_named(id)).count() > 1);
        let together = files.filter(|&id| !shared && is_named(id)).collect();
        for ids in stems.values().chain([&together]) {
            ids.iter().for_each(|&id| self.join(ids[0], id));
        }
    }

    fn sections(&self, file: &File, is_wanted: impl Fn(&Encoding) -> bool) -> Sections {
        let mut sections = Sections::new();
        for id in self.candidates(file).filter(|&id| is_wanted(&self.project.encodings[id])) {
            let around = file.outline.around(self.project.encodings[id].block.section);
            around.for_each(|section| sections.entry(section).or_default().push(id));
        }
        sections
    }

    /// A pin takes the blocks of the smallest section around it that holds two, else one. Inner
    /// sections go first, and keep their blocks.
    fn join_pinned(&mut self, file: &File, subjects: &Subjects) {
        if file.pins.is_empty() {
            return;
        }
        // A block that counts only by its names may be an excerpt, so it must earn its place.
        let all_inferred = self.candidates(file).all(|id| self.project.encodings[id].is_inferred);
        let sections = self.sections(file, |encoding| all_inferred || !encoding.is_inferred);
        let mut pins_within: BTreeMap<SectionId, Vec<usize>> = BTreeMap::new();
        for (pin, (at, _)) in file.pins.iter().enumerate() {
            let around = file.outline.around(*at).filter(|section| sections.contains_key(section));
            around.for_each(|section| pins_within.entry(section).or_default().push(pin));
        }
        let mut placed = vec![false; file.pins.len()];
        let mut claimed = FxHashSet::default();
        // In the last round every block is another pin's, and a pin repeats that of the nearest.
        for least in [2, 1, 0] {
            for (section, pins) in pins_within.iter().rev() {
                let pins: Vec<_> = pins.iter().copied().filter(|&pin| !placed[pin]).collect();
                let mut blocks = sections[section].clone();
                blocks.retain(|id| least == 0 || !claimed.contains(id));
                let Some(&first) = pins.first().filter(|_| blocks.len() >= least) else { continue };
                if least > 0 {
                    claimed.extend(blocks.iter().copied());
                }
                let fragments = fragments(&blocks, subjects);
                blocks.retain(|id| !fragments.contains(id) || self.is_named(*id));
                if least > 0 {
                    let nearest = self.nearest(&file.pins[first].1, &blocks);
                    blocks.iter().for_each(|&id| self.join(nearest, id));
                }
                for at in pins {
                    let (_, pin) = &file.pins[at];
                    self.pins.push((self.nearest(pin, &blocks), pin.clone()));
                    placed[at] = true;
                }
            }
        }
        for ((_, pin), _) in file.pins.iter().zip(placed).filter(|(_, placed)| !placed) {
            self.groups.diagnostics.push(
                Diagnostic::error(Code::BadPin, "this pin has no spec")
                    .at(pin.span(), "the document holds no grammar, diagram or table"),
            );
        }
    }

    /// The last of `blocks` before the pin, else the first.
    fn nearest(&self, pin: &Pin, blocks: &[EncodingId]) -> EncodingId {
        let before = blocks.partition_point(|&id| self.project.encodings[id].span() < pin.span());
        blocks[before.saturating_sub(1)]
    }

    /// Nearest first: the smallest common section, then the most keys in common.
    fn join_alike(&mut self, file: &File, subjects: &Subjects) {
        let ids: Vec<_> = self.candidates(file).collect();
        if ids.len() < 2 || ids.iter().all(|&id| self.is_named(id)) {
            return;
        }
        for &id in &ids {
            let profile = Profile::new(&self.project.encodings[id], subjects.get(id).ok().as_ref());
            self.profiles.insert(id, profile);
        }
        self.find_partners(&ids);
        let sections = self.sections(file, |it| !it.is_inferred && it.sketch.is_none());
        let mut budget = self.budget();
        // A section comes after those that hold it.
        for blocks in sections.values().rev() {
            let Some(pairs) = self.alike(blocks, &mut budget) else {
                return self.refuse(blocks[0]);
            };
            for [a, b] in pairs {
                if self.notations(a) & self.notations(b) == 0 && !self.are_two_machines(a, b) {
                    self.join(a, b);
                }
            }
        }
        self.join_copies(&ids);
    }

    /// The pairs that may still join, best first. `None` if the budget runs out.
    fn alike(&self, blocks: &[EncodingId], budget: &mut usize) -> Option<Vec<[EncodingId; 2]>> {
        let mut kinds: BTreeMap<u16, Vec<EncodingId>> = BTreeMap::new();
        blocks.iter().for_each(|&id| kinds.entry(self.notations(id)).or_default().push(id));
        let mut pairs = Vec::new();
        for &a in blocks {
            let unlike = kinds.iter().filter(|(notations, _)| *notations & self.notations(a) == 0);
            for &b in unlike.flat_map(|(_, ids)| &ids[ids.partition_point(|&b| b < a)..]) {
                let shared = self.affinity(a, b);
                *budget = budget.checked_sub(if shared.is_some() { PAIRS_PER_STATE } else { 1 })?;
                pairs.extend(shared.map(|shared| (Reverse(shared), b - a, [a, b])));
            }
        }
        pairs.sort_unstable();
        Some(pairs.into_iter().map(|(.., pair)| pair).collect())
    }

    /// The number of keys in common, if two blocks of one document are alike enough to join.
    pub fn affinity(&self, a: EncodingId, b: EncodingId) -> Option<usize> {
        if self.is_named(a) && self.is_named(b) {
            return None;
        }
        self.profiles.get(&a)?.affinity(self.profiles.get(&b)?)
    }

    pub fn is_named(&self, id: EncodingId) -> bool {
        self.project.encodings[id].directives().spec.is_some()
    }

    /// Whether a block is in no group with another, and has no name that asks for one.
    pub fn is_free(&self, id: EncodingId) -> bool {
        self.members(id).len() == 1 && !self.is_named(id)
    }

    /// The blocks in the group of this one.
    pub fn members(&self, id: EncodingId) -> &[EncodingId] {
        &self.sets[self.group[id]].members
    }

    pub fn notations(&self, id: EncodingId) -> u16 {
        self.sets[self.group[id]].notations
    }

    /// How many pairs of blocks may be judged in one document.
    pub fn budget(&self) -> usize {
        self.project.limits.get(Limit::States).saturating_mul(PAIRS_PER_STATE)
    }

    pub fn refuse(&mut self, id: EncodingId) {
        self.groups.diagnostics.push(
            Diagnostic::error(
                Code::Limit,
                "this document has too many blocks to pair by their words",
            )
            .at(self.project.encodings[id].span(), "")
            .help(
                "group them with `triglot: spec NAME`, or raise the limit with `--limit states=N`",
            ),
        );
    }

    fn finish(mut self, subjects: &Subjects) -> Groups {
        let project = self.project;
        let mut specs: BTreeMap<usize, Spec> = BTreeMap::new();
        let in_blocks = project.encodings.iter().enumerate();
        let in_blocks =
            in_blocks.flat_map(|(id, e)| e.block.pins.iter().map(move |pin| (id, pin.clone())));
        for (id, pin) in std::mem::take(&mut self.pins).into_iter().chain(in_blocks) {
            specs.entry(self.group[id]).or_default().pins.push(pin);
        }
        let mut includes: FxHashMap<EncodingId, Vec<EncodingId>> = FxHashMap::default();
        project
            .includes
            .iter()
            .for_each(|&(id, included)| includes.entry(id).or_default().push(included));
        let mut taken: FxHashSet<_> = self.groups.forbidden.iter().copied().collect();
        for (group, Group { members, .. }) in self.sets.iter_mut().enumerate() {
            members.sort_unstable();
            if members.len() == 1 && taken.contains(&members[0]) && !specs.contains_key(&group) {
                continue;
            }
            let mut next = 0;
            while let Some(id) = members.get(next) {
                let included = includes.get(id).into_iter().flatten().copied();
                let new: Vec<_> = included.filter(|id| !members.contains(id)).collect();
                members.extend(new);
                next += 1;
            }
            if members.len() > 1 || specs.contains_key(&group) {
                taken.extend(members.iter().copied());
                specs.entry(group).or_default().members.clone_from(members);
            }
        }
        self.groups.specs = specs.into_values().collect();
        self.groups.specs.sort_by_key(|spec| spec.members[0]);
        self.groups.specs.iter_mut().for_each(|spec| spec.pins.sort_by_key(Pin::span));
        self.groups.lone = (0..project.encodings.len()).filter(|id| !taken.contains(id)).collect();
        self.warn_of_passed_over(subjects, &taken);
        self.groups
    }

    pub fn candidates(&self, file: &File) -> impl Iterator<Item = EncodingId> {
        file.encodings.clone().filter(|id| self.groups.forbidden.binary_search(id).is_err())
    }

    /// Joins two groups, unless they name different specs.
    pub fn join(&mut self, a: EncodingId, b: EncodingId) {
        let mut pair = [self.group[a], self.group[b]];
        pair.sort_by_key(|&group| self.sets[group].members.len());
        let [small, large] = pair;
        let names = self.sets[small].name.zip(self.sets[large].name);
        if small != large && names.is_none_or(|(a, b)| a == b) {
            let Group { members, name, notations } = std::mem::take(&mut self.sets[small]);
            members.iter().for_each(|&id| self.group[id] = large);
            let joined = &mut self.sets[large];
            joined.members.extend(members);
            joined.name = joined.name.or(name);
            joined.notations |= notations;
        }
    }
}
