//! Decides which encodings form a spec.
//!
//! What authors said comes first: `spec` names, pins, and the files named together. Likeness joins
//! the rest. Grouping must not fail open, so a block that nearly joined a spec draws a warning.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::affinity::Profile;
use super::load::File;
use super::{EncodingId, Project, Subject, Subjects};
use crate::base::{Code, Diagnostic};
use crate::documents::{Pin, SectionId};
use crate::models::Notation;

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
    /// Tables of what must not happen.
    pub forbidden: Vec<EncodingId>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Groups {
    pub fn new(subjects: &Subjects) -> Self {
        let project = subjects.project;
        let all = 0..project.encodings.len();
        let mut grouper = Grouper {
            project,
            group: all.clone().collect(),
            members: all.clone().map(|id| vec![id]).collect(),
            pins: Vec::new(),
            near: Vec::new(),
            groups: Self::default(),
        };
        grouper.groups.forbidden = all.filter(|&id| is_forbidden(project, id)).collect();
        grouper.join_named();
        grouper.join_files();
        for file in &project.files {
            grouper.join_pinned(file);
            grouper.join_alike(file, subjects);
        }
        grouper.finish(subjects)
    }
}

struct Grouper<'a> {
    project: &'a Project,
    /// The group of each encoding, and the members of each group.
    group: Vec<usize>,
    members: Vec<Vec<EncodingId>>,
    /// Each pin in prose, and a member of its spec.
    pins: Vec<(EncodingId, Pin)>,
    /// Pairs that may join, whether or not they did.
    near: Vec<[EncodingId; 2]>,
    groups: Groups,
}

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

    /// A pin takes the blocks of the smallest section around it that holds two, else one. Inner
    /// sections go first, and keep their blocks.
    fn join_pinned(&mut self, file: &File) {
        let mut pins: Vec<_> = file.pins.iter().collect();
        pins.sort_by_key(|(section, _)| Reverse(file.outline.depth(*section)));
        let mut claimed: FxHashMap<EncodingId, SectionId> = FxHashMap::default();
        for least in [2, 1] {
            for depth in (1..=pins.first().map_or(0, |(at, _)| file.outline.depth(*at))).rev() {
                pins.retain(|(at, pin)| {
                    let section =
                        file.outline.around(*at).find(|&s| file.outline.depth(s) == depth);
                    let Some(section) = section else { return true };
                    let free = |id: &EncodingId| claimed.get(id).is_none_or(|&by| by == section);
                    let held = |&id: &EncodingId| {
                        file.outline.holds(section, self.project.encodings[id].block.section)
                    };
                    let blocks: Vec<_> = self.candidates(file).filter(free).filter(held).collect();
                    if blocks.len() >= least {
                        claimed.extend(blocks.iter().map(|&id| (id, section)));
                        self.pin(pin, &blocks);
                    }
                    blocks.len() < least
                });
            }
        }
        for (at, pin) in pins {
            // Every block is another pin's, so this one repeats the pin of the spec nearest to it.
            let holds = |section, id: EncodingId| {
                file.outline.holds(section, self.project.encodings[id].block.section)
            };
            let blocks = file
                .outline
                .around(*at)
                .map(|s| Vec::from_iter(self.candidates(file).filter(|&id| holds(s, id))));
            match blocks.into_iter().find(|blocks| !blocks.is_empty()) {
                Some(blocks) => self.pins.push((self.nearest(pin, &blocks), pin.clone())),
                None => self.groups.diagnostics.push(
                    Diagnostic::error(Code::BadPin, "this pin has no spec")
                        .at(pin.span(), "the document holds no grammar, diagram or table"),
                ),
            }
        }
    }

    fn pin(&mut self, pin: &Pin, blocks: &[EncodingId]) {
        let nearest = self.nearest(pin, blocks);
        blocks.iter().for_each(|&id| self.join(nearest, id));
        self.pins.push((nearest, pin.clone()));
    }

    /// The last of `blocks` before the pin, else the first.
    fn nearest(&self, pin: &Pin, blocks: &[EncodingId]) -> EncodingId {
        let before = blocks.iter().rfind(|&&id| self.project.encodings[id].span() < pin.span());
        *before.unwrap_or(&blocks[0])
    }

    /// Nearest first: the smallest common section, then the most keys in common.
    fn join_alike(&mut self, file: &File, subjects: &Subjects) {
        let encodings = &self.project.encodings;
        let ids: Vec<_> = self.candidates(file).collect();
        let unnamed = |id: EncodingId| encodings[id].directives().spec.is_none();
        if ids.len() < 2 || !ids.iter().any(|&id| unnamed(id)) {
            return;
        }
        let profile =
            |&id: &EncodingId| Profile::new(&encodings[id], subjects.get(id).ok().as_ref());
        let profiles: Vec<_> = ids.iter().map(profile).collect();
        let mut pairs = Vec::new();
        for (i, &a) in ids.iter().enumerate() {
            for (j, &b) in
                ids.iter().enumerate().skip(i + 1).filter(|&(_, &b)| unnamed(a) || unnamed(b))
            {
                if let Some(shared) = profiles[i].affinity(&profiles[j]) {
                    let common =
                        file.outline.common(encodings[a].block.section, encodings[b].block.section);
                    pairs.push((
                        Reverse(file.outline.depth(common)),
                        Reverse(shared),
                        b - a,
                        [a, b],
                    ));
                }
            }
        }
        pairs.sort_unstable();
        for (.., [a, b]) in pairs {
            let notations = |id: EncodingId| {
                self.members[self.group[id]].iter().map(|&id| encodings[id].notation)
            };
            if !notations(a).any(|notation| notations(b).any(|other| other == notation)) {
                self.join(a, b);
            }
            self.near.push([a, b]);
        }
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
        for (group, members) in self.members.iter_mut().enumerate() {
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
        self.warn_of_near_misses(subjects, &taken);
        self.groups
    }

    fn warn_of_near_misses(&mut self, subjects: &Subjects, taken: &FxHashSet<EncodingId>) {
        let encodings = &self.project.encodings;
        let mut misses = BTreeMap::new();
        for (lone, member) in self.near.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            if !taken.contains(&lone) && taken.contains(&member) {
                misses.entry(lone).or_insert(member);
            }
        }
        // A grammar whose rules a spec uses is verified with it.
        let mut lenders = FxHashSet::default();
        let files: FxHashSet<_> = misses.keys().map(|&id| encodings[id].file).collect();
        for &id in taken.iter().filter(|&&id| files.contains(&encodings[id].file)) {
            if let Ok(Subject::Grammar(rules)) = subjects.get(id) {
                let others = subjects.other_grammars(id);
                lenders.extend(rules.borrowed_from.iter().map(|&at| others[at]));
            }
        }
        for (lone, member) in misses.into_iter().filter(|(lone, _)| !lenders.contains(lone)) {
            let noun = encodings[lone].notation.noun();
            let message = format!("this {noun} resembles a spec, but was compared with nothing");
            self.groups.diagnostics.push(
                Diagnostic::warning(Code::Ungrouped, message)
                    .at(encodings[lone].span(), "")
                    .at(encodings[member].span(), "it shares words with this member of the spec")
                    .help(
                        "give both the directive `triglot: spec NAME`, or this one `triglot: skip`",
                    ),
            );
        }
        for &id in &self.groups.lone {
            if let Some(name) = &encodings[id].directives().spec {
                let message = format!("no other block is in the spec `{}`", name.text);
                self.groups
                    .diagnostics
                    .push(Diagnostic::warning(Code::Ungrouped, message).at(name.span, ""));
            }
        }
    }

    fn candidates(&self, file: &File) -> impl Iterator<Item = EncodingId> {
        file.encodings.clone().filter(|id| self.groups.forbidden.binary_search(id).is_err())
    }

    /// Joins two groups, unless they name different specs.
    fn join(&mut self, a: EncodingId, b: EncodingId) {
        let (a, b) = (self.group[a], self.group[b]);
        let name = |group: usize| {
            let mut members = self.members[group].iter();
            members
                .find_map(|&id| Some(&self.project.encodings[id].directives().spec.as_ref()?.text))
        };
        if a != b && name(a).zip(name(b)).is_none_or(|(a, b)| a == b) {
            let moved = std::mem::take(&mut self.members[b]);
            moved.iter().for_each(|&id| self.group[id] = a);
            self.members[a].extend(moved);
        }
    }
}

/// A table whose nearest heading says that it lists what must not happen.
fn is_forbidden(project: &Project, id: EncodingId) -> bool {
    let encoding = &project.encodings[id];
    let heading =
        || project.files[encoding.file].outline.title(encoding.block.section).to_lowercase();
    encoding.notation == Notation::Table
        && encoding.directives().spec.is_none()
        && ["forbidden", "invalid"]
            .iter()
            .any(|word| heading().split(|c: char| !c.is_alphabetic()).any(|w| w == *word))
}
