//! Joins the tables, or the lists, over which one machine is split.
//!
//! Only names and places decide, and the arrows of the parts themselves. Each block is held against
//! the one before it and a few drawings nearby, so time is linear.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Encoding;
use super::affinity::{NEARBY, name_key};
use super::reading::Reader;
use crate::documents::{Block, SectionId};
use crate::meaning::Keys;
use crate::models::{key, label};
use crate::notations::Notation;

/// `pins` are the offsets of the pins in the document's prose, in order.
pub fn join(encodings: Vec<Encoding>, pins: &[usize], reader: &Reader) -> Vec<Encoding> {
    if encodings.iter().filter(|encoding| may_be_part(encoding)).count() < 2 {
        return encodings;
    }
    let shapes: Vec<_> = encodings.iter().map(Shape::of).collect();
    let judge = Judge { encodings: &encodings, shapes: &shapes, pins, reader };
    let mut open: FxHashMap<Notation, Whole> = FxHashMap::default();
    let mut firsts = Vec::from_iter(0..encodings.len());
    for (at, encoding) in encodings.iter().enumerate().filter(|(_, it)| may_be_part(it)) {
        match open.get_mut(&encoding.notation).filter(|whole| judge.continues(whole, at)) {
            Some(whole) => {
                firsts[at] = whole.first;
                whole.last = at;
                whole.shape.extend(&shapes[at]);
            }
            None => {
                let whole = Whole { first: at, last: at, shape: shapes[at].clone() };
                open.insert(encoding.notation, whole);
            }
        }
    }
    let mut wholes: Vec<Vec<Encoding>> = firsts.iter().map(|_| Vec::new()).collect();
    encodings.into_iter().zip(firsts).for_each(|(encoding, first)| wholes[first].push(encoding));
    wholes.into_iter().filter_map(|parts| reader.read_together(parts)).collect()
}

fn may_be_part(encoding: &Encoding) -> bool {
    let notation = encoding.notation;
    notation.uses_vocabulary()
        && !notation.is_traced()
        && !encoding.forbids
        && !encoding.block.is_empty()
}

/// The parts that have been joined so far.
struct Whole {
    first: usize,
    last: usize,
    shape: Shape,
}

/// The keys of a drawing's names and arrows.
#[derive(Default, Clone)]
struct Shape {
    names: Keys,
    sources: Keys,
    /// The labels between each source and target.
    arrows: FxHashMap<[String; 2], Vec<String>>,
}

impl Shape {
    fn of(encoding: &Encoding) -> Self {
        let mut shape = Self::default();
        let Some(drawing) = encoding.sure_part().filter(|it| it.script.is_none()) else {
            return shape;
        };
        let names: Vec<_> = drawing
            .nodes
            .iter()
            .map(|it| name_key(&label::title(&it.label, &it.body).name))
            .collect();
        shape.names.extend(names.iter().filter(|name| !name.is_empty()).cloned());
        if encoding.notation.has_ids() {
            shape.names.extend(drawing.nodes.iter().map(|node| key(&node.id)));
        }
        for arrow in drawing.arrows.iter().filter(|_| may_be_part(encoding)) {
            let ends = [arrow.from, arrow.to].map(|node| names[node].clone());
            shape.sources.insert(ends[0].clone());
            shape.arrows.entry(ends).or_default().push(key(&arrow.label));
        }
        shape
    }

    fn extend(&mut self, other: &Self) {
        self.names.extend(other.names.iter().cloned());
        self.sources.extend(other.sources.iter().cloned());
        for (ends, labels) in &other.arrows {
            self.arrows.entry(ends.clone()).or_default().extend(labels.iter().cloned());
        }
    }

    fn shared(&self, other: &Self) -> usize {
        self.names.intersection(&other.names).count()
    }

    /// Whether most arrows of `later` are here already. A short table under the same headings may
    /// add other events between the same states.
    fn is_repeated_by(&self, later: &Self, is_headed_alike: bool) -> bool {
        let is_addition = is_headed_alike && later.arrows.len() * 2 <= self.arrows.len();
        let is_repeat = |(ends, labels): &(&[String; 2], &Vec<String>)| {
            self.arrows.get(*ends).is_some_and(|known| !is_addition || known.contains(&labels[0]))
        };
        later.arrows.iter().filter(is_repeat).count() * 2
            > later.arrows.len().min(self.arrows.len())
    }
}

struct Judge<'a> {
    encodings: &'a [Encoding],
    shapes: &'a [Shape],
    pins: &'a [usize],
    reader: &'a Reader<'a>,
}

impl Judge<'_> {
    /// Whether the encoding `at` is the next part of `whole`.
    fn continues(&self, whole: &Whole, at: usize) -> bool {
        let (last, next, shape) =
            (&self.encodings[whole.last], &self.encodings[at], &self.shapes[at]);
        let captions = &self.reader.captions;
        let sections = [last.block.section, next.block.section];
        let is_state =
            |name: &str| [&whole.shape, shape].iter().any(|it| it.names.contains(&key(name)));
        let pins_before =
            |it: &Encoding| self.pins.partition_point(|&pin| pin < it.span().range().start);
        if !has_only_columns(&next.block)
            || last.directives().partial.is_some()
            || pins_before(last) != pins_before(next)
            || captions.name_two_machines(sections, is_state)
            || captions.is_one_a_story(sections)
            || captions.is_other_version(&last.block) != captions.is_other_version(&next.block)
        {
            return false;
        }
        let is_headed_alike = first_line(&last.block) == first_line(&next.block);
        let common = captions.outline.common(sections[0], sections[1]);
        let is_sibling = |section| self.depth(section) <= self.depth(common) + 1;
        let is_beside = at == whole.last + 1 && sections.into_iter().all(is_sibling);
        // Without a part that cannot be read, the rest would seem to lack its arrows.
        if next.notation == Notation::Table && [last, next].iter().any(|it| it.drawing().is_none())
        {
            return is_headed_alike && is_beside;
        } else if [last, next].iter().any(|it| it.sure_part().is_none()) {
            return false;
        }
        // `any → Dropped` has no states of its own to leave.
        if shape.arrows.is_empty() && shape.names.len() == 1 && is_beside {
            return true;
        }
        if whole.shape.is_repeated_by(shape, is_headed_alike) {
            return false;
        }
        match [whole.first, at].map(|part| self.twin(part)) {
            [Some(twin), Some(other)] => {
                let is_known = |name: &String| self.shapes[twin].names.contains(name);
                let (known, all) = (shape.shared(&self.shapes[twin]), shape.names.len());
                let with_twin =
                    captions.outline.common(self.encodings[twin].block.section, sections[0]);
                // Outside the machine's own section, a table with a name of its own is another's.
                let is_outside = self.depth(with_twin) > self.depth(common);
                let has_own_twin = twin != other
                    && (other > whole.last || shape.shared(&self.shapes[other]) > known);
                !has_own_twin
                    && known * 2 > all
                    && (!is_outside || shape.names.iter().all(is_known))
            }
            // With no drawing to go by, a part stands beside the last and goes on from its states.
            [_, None] => {
                let is_of_new_sources = whole.shape.sources.is_disjoint(&shape.sources);
                is_beside
                    && (is_headed_alike || shape.sources.len() == 1)
                    && !whole.shape.names.is_disjoint(&shape.sources)
                    && (is_of_new_sources || shape.shared(&whole.shape) * 2 > shape.names.len())
            }
            [None, Some(_)] => false,
        }
    }

    /// The drawing in another notation that has the most of a part's names, if it has half of them.
    fn twin(&self, part: usize) -> Option<usize> {
        let (own, shape) = (&self.encodings[part], &self.shapes[part]);
        let others = (0..self.encodings.len()).skip(part.saturating_sub(NEARBY)).take(2 * NEARBY);
        let others = others.map(|at| (at, &self.encodings[at]));
        let others = others.filter(|(_, it)| it.notation != own.notation && !it.forbids);
        let rank = |(at, other): (usize, &Encoding)| {
            let shared = shape.shared(&self.shapes[at]);
            let common =
                self.reader.captions.outline.common(own.block.section, other.block.section);
            let is_whole = other.sketch.is_none() && !(other.is_inferred && may_be_part(other));
            let nearness = (self.depth(common), at < part, Reverse(at.abs_diff(part)));
            (shared * 2 >= shape.names.len().max(1)).then_some((is_whole, shared, nearness, at))
        };
        others.filter_map(rank).max().map(|(.., at)| at)
    }

    fn depth(&self, section: SectionId) -> usize {
        self.reader.captions.outline.depth(section)
    }
}

/// Any other directive makes a block an encoding of its own.
fn has_only_columns(block: &Block) -> bool {
    block.directives.count == usize::from(block.directives.columns.is_some())
}

fn first_line(block: &Block) -> String {
    key(block.text.text().lines().next().unwrap_or(""))
}
