//! Finds a partner for each drawing that grouping by words has left alone: one that counts only by
//! its names, a second one in one notation, or a sketch.
//!
//! Such a drawing may well be an excerpt or another machine, so it must show more than a likeness.
//! Each is held against the few blocks nearby, so time is linear.

use std::cmp::Reverse;

use super::EncodingId;
use super::affinity::{NEARBY, Overlap};
use super::grouping::Grouper;
use crate::notations::Notation;

/// More drawings of the same states than this are a gallery, as in a manual of styles.
const MOST_COPIES: usize = 6;

impl Grouper<'_> {
    /// `ids` are the blocks of one document that may join a spec, in order.
    pub(super) fn join_copies(&mut self, ids: &[EncodingId]) {
        let rules: [fn(&Self, EncodingId, EncodingId) -> bool; 3] =
            [Self::is_copy_by_names, Self::is_copy_in_one_notation, Self::is_sketch_of];
        for may_join in rules {
            let mut pairs = Vec::new();
            for (at, &id) in ids.iter().enumerate().filter(|&(_, &id)| self.is_free(id)) {
                let partners = nearby(ids, at).filter(|&other| may_join(self, id, other));
                pairs.extend(partners.map(|other| (self.rank(id, other), id, other)));
            }
            pairs.sort_unstable();
            for (_, id, other) in pairs {
                if self.is_free(id) && may_join(self, id, other) {
                    self.join(id, other);
                }
            }
        }
    }

    /// Whether two blocks in different sections are not meant as copies: they have little in common,
    /// one only illustrates, or each has a state of its own and headings give them to different things.
    pub(super) fn are_two_machines(&self, a: EncodingId, b: EncodingId) -> bool {
        let [first, second] = [a, b].map(|id| &self.project.encodings[id]);
        let sections = [first.block.section, second.block.section];
        let is_unlike = || {
            self.profiles[&a].is_far_from(&self.profiles[&b])
                || self.is_other_art(a, b)
                || self.is_other_art(b, a)
                || self.has_better_partner(a, b)
                || self.has_better_partner(b, a)
                || self.overlap(a, b).is_some() && self.is_one_a_story(a, b)
        };
        sections[0] != sections[1]
            && (!self.is_named(a) && !self.is_named(b) && is_unlike()
                || self.are_headed_apart(a, b)
                    && self.overlap(a, b).is_some_and(|it| it.shared < it.fewer()))
    }

    /// Whether an untagged block that cannot be read has only a few of a drawing's states.
    fn is_other_art(&self, id: EncodingId, other: EncodingId) -> bool {
        let (encoding, own, theirs) =
            (&self.project.encodings[id], &self.profiles[&id], &self.profiles[&other]);
        encoding.block.notation.is_none()
            && encoding.notation.is_traced()
            && encoding.sure_part().is_none()
            && !encoding.is_vast()
            && own.mentions(theirs) * 2 < theirs.name_count()
    }

    /// Finds for each drawing the one nearby, in another notation, that has the most of its states.
    pub(super) fn find_partners(&mut self, ids: &[EncodingId]) {
        for (at, &id) in ids.iter().enumerate() {
            let others = nearby(ids, at).filter(|&other| self.are_whole(id, other));
            let others = others.filter(|&other| {
                self.project.encodings[id].notation != self.project.encodings[other].notation
            });
            let fits = others
                .filter_map(|other| Some((self.overlap(id, other)?.shared, self.depth(id, other))));
            self.best_fits.extend(fits.max().map(|fit| (id, fit)));
        }
    }

    /// Whether `other` is only loosely like `id`, and some third drawing has more of its states. It
    /// may still be a stale copy, unless it has a state of its own or the third stands nearer.
    fn has_better_partner(&self, id: EncodingId, other: EncodingId) -> bool {
        let fits = self.overlap(id, other).zip(self.best_fits.get(&id));
        fits.is_some_and(|(it, &(shared, depth))| {
            it.shared * 4 < it.more() * 3
                && shared > it.shared
                && (it.names[1] > it.shared || depth > self.depth(id, other))
        })
    }

    /// How deep the smallest section is that holds both.
    fn depth(&self, a: EncodingId, b: EncodingId) -> usize {
        let [a, b] = [a, b].map(|id| &self.project.encodings[id]);
        let outline = &self.project.files[a.file].outline;
        outline.depth(outline.common(a.block.section, b.block.section))
    }

    fn is_one_a_story(&self, a: EncodingId, b: EncodingId) -> bool {
        let [a, b] = [a, b].map(|id| &self.project.encodings[id]);
        self.project.captions(a.file).is_one_a_story([a.block.section, b.block.section])
    }

    fn are_headed_apart(&self, a: EncodingId, b: EncodingId) -> bool {
        let [first, second] = [a, b].map(|id| &self.project.encodings[id]);
        let is_state = |name: &str| [a, b].iter().any(|id| self.profiles[id].has_name(name));
        let sections = [first.block.section, second.block.section];
        self.project.captions(first.file).name_two_machines(sections, is_state)
    }

    /// Whether either is said to be an earlier or a possible design.
    pub(super) fn are_versions(&self, a: EncodingId, b: EncodingId) -> bool {
        let [a, b] = [a, b].map(|id| &self.project.encodings[id]);
        let captions = self.project.captions(a.file);
        captions.is_other_version(&a.block) || captions.is_other_version(&b.block)
    }

    pub(super) fn shows_states(&self, id: EncodingId) -> bool {
        let encoding = &self.project.encodings[id];
        let reader = self.project.reader(encoding.file);
        encoding.sure_part().is_some_and(|drawing| reader.shows_states(&encoding.block, drawing))
    }

    pub(super) fn overlap(&self, a: EncodingId, b: EncodingId) -> Option<Overlap> {
        self.profiles.get(&a)?.overlap(self.profiles.get(&b)?)
    }

    /// A block that counts only by its names must have most of its partner's. A table is seldom
    /// made for a passing mention, so beside its partner, or a grammar, a likeness will do.
    fn is_copy_by_names(&self, id: EncodingId, other: EncodingId) -> bool {
        let [encoding, partner] = [id, other].map(|id| &self.project.encodings[id]);
        if !encoding.is_inferred
            || !self.are_whole(id, other)
            || self.notations(id) & self.notations(other) != 0
        {
            return false;
        }
        let is_alike_table =
            || encoding.notation == Notation::Table && self.affinity(id, other).is_some();
        let is_beside = encoding.block.section == partner.block.section;
        let is_copy = match self.overlap(id, other) {
            Some(it) => it.shared * 2 > it.more() || is_beside && it.shared > 1 && is_alike_table(),
            None => is_alike_table() || self.profiles[&id].shares_most_keys(&self.profiles[&other]),
        };
        is_copy && !self.is_excerpt(id, other) && !self.are_two_machines(id, other)
    }

    fn is_copy_in_one_notation(&self, id: EncodingId, other: EncodingId) -> bool {
        self.project.encodings[id].notation == self.project.encodings[other].notation
            && self.are_whole(id, other)
            && self.members(other).len() < MOST_COPIES
            && self.overlap(id, other).is_some_and(Overlap::is_nearly_all)
            && self.profiles[&id].repeats(&self.profiles[&other])
            && (self.shows_states(id) || self.shows_states(other))
            && !self.is_excerpt(id, other)
            && !self.are_headed_apart(id, other)
            && !self.is_one_a_story(id, other)
            && !self.are_versions(id, other)
    }

    fn is_sketch_of(&self, id: EncodingId, other: EncodingId) -> bool {
        let [sketch, whole] = [id, other].map(|id| &self.project.encodings[id]);
        // Two sketches are held to each other only for want of anything fuller.
        let is_fuller = whole.sketch.is_none() || self.notations(id) & self.notations(other) == 0;
        if sketch.sketch.is_none() || sketch.model().is_none() || !is_fuller {
            return false;
        }
        match self.overlap(id, other) {
            // One arrow in an example is a mention, and is as often of what must not happen.
            Some(it) if it.names[0] < 3 && sketch.sketch.is_some_and(|it| it.inferred) => false,
            Some(it) if sketch.is_inferred => it.shared * 3 >= it.names[0] * 2 && it.shared > 1,
            Some(it) if sketch.notation == whole.notation => {
                it.shared * 2 > it.names[0] && self.shows_states(other)
            }
            _ => sketch.notation != whole.notation && self.affinity(id, other).is_some(),
        }
    }

    /// A block with far fewer arrows than a spec only adds remarks to some, as a table of guards does.
    /// Beside a single block, it may be a stale copy if its caption speaks of states.
    fn is_excerpt(&self, id: EncodingId, other: EncodingId) -> bool {
        const FEW_ARROWS: usize = 2;
        let members = self.members(other).iter().take(MOST_COPIES);
        let most = members.filter_map(|it| Some(self.profiles.get(it)?.arrow_count())).max();
        let (own, most) = (self.profiles[&id].arrow_count(), most.unwrap_or(0));
        let encoding = &self.project.encodings[id];
        let may_be_stale = || {
            !encoding.is_inferred
                || own + FEW_ARROWS >= most
                || self.project.captions(encoding.file).is_titled_states(&encoding.block)
        };
        own * 4 < most * 3 && !(self.is_free(other) && may_be_stale())
    }

    fn are_whole(&self, a: EncodingId, b: EncodingId) -> bool {
        [a, b].iter().all(|&id| self.project.encodings[id].sketch.is_none())
    }

    /// The best partner comes first: no sketch, the fewest names apart, and the nearest.
    fn rank(&self, id: EncodingId, other: EncodingId) -> impl Ord + use<> {
        let [a, b] = [id, other].map(|id| &self.project.encodings[id]);
        let depth = self.depth(id, other);
        let apart = self.overlap(id, other).map_or(usize::MAX, |it| match a.sketch {
            Some(_) => it.names[0] - it.shared,
            None => it.names[0] + it.names[1] - 2 * it.shared,
        });
        let arrows = Reverse(self.profiles[&id].arrow_count());
        (b.sketch.is_some(), apart, Reverse(depth), arrows, id.abs_diff(other))
    }
}

/// The blocks around the one at `at`.
pub fn nearby(ids: &[EncodingId], at: usize) -> impl Iterator<Item = EncodingId> {
    let around = ids.iter().skip(at.saturating_sub(NEARBY)).take(2 * NEARBY);
    around.copied().filter(move |&id| id != ids[at])
}
