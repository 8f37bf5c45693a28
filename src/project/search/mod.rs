//! Finds the table in code that each drawing describes, where no `include` names it.
//!
//! Source files are first searched for the drawings' state names ([`sieve`]), and only the hits are
//! parsed. A table that shares most of a drawing's states then joins its spec ([`pairing`]).

mod pairing;
mod sieve;

use rustc_hash::FxHashMap;

use self::pairing::Likeness;
use self::sieve::Sieve;
use super::encoding::sample;
use super::load::{Include, Searched};
use super::{Encoding, EncodingId, Groups, Input, Project, Subjects};
use crate::base::{Diagnostic, Limits, Severity, Source};
use crate::documents::{self, Format};
use crate::models::drawing::Kind;
use crate::models::{key, label, vocabulary};
use crate::notations::code::{self, Fault, Language, Table};
use crate::notations::{Notation, has_arrow};

/// A drawing with more states than this is generated, and is linked by hand if at all.
const MOST_STATES: usize = 2000;

/// Looks at one source file. The flag says that it lies among the paths that were given, so that
/// the diagrams in its comments count.
pub type Sift<'a> = &'a (dyn Fn(Source, Language, bool) -> Option<Hit> + Sync);

/// Puts each source file through a sift, in order, and keeps no more than that gives.
pub type Search<'a> = &'a dyn Fn(Sift) -> Vec<Option<Hit>>;

/// A source file that is of some use.
pub struct Hit {
    input: Input,
    language: Language,
    has_diagram: bool,
    tables: Result<Vec<Offer>, Fault>,
}

/// A table, and the drawings that it is like.
type Offer = (Table, Vec<(usize, Likeness)>);

/// A drawing that stands for its spec, or for itself.
pub struct Sought {
    id: EncodingId,
    /// For each state its name, and then any others that it may go by.
    states: Vec<Vec<String>>,
    heading: String,
    /// Whose states the heading says they are.
    owner: Vec<String>,
    surroundings: String,
    shows_states: bool,
}

impl Project {
    pub fn search(&mut self, search: Search, include: Include) {
        let mut sought = self.sought();
        let (mut files, mut hits) = sift_all(search, &sought, &self.limits);
        let commented = hits.iter().filter(|hit| hit.has_diagram);
        let commented = Vec::from_iter(
            commented
                .map(|hit| Input { format: Format::Comments(hit.language), ..hit.input.clone() }),
        );
        if !commented.is_empty() {
            self.extend(commented, include);
            sought = self.sought();
            (files, hits) = sift_all(search, &sought, &self.limits);
        }
        let mut searched = Searched { files, ..Searched::default() };
        for Hit { input, language, tables, .. } in &hits {
            let Err(fault) = tables else { continue };
            let source = self.sources.add(input.source.clone());
            let error = fault.diagnostic(source, input.source.text(), *language, &self.limits);
            let note = Diagnostic { severity: Severity::Note, ..error };
            searched
                .unparsed
                .push(note.note("this file names the states of a drawing, and was passed over"));
        }
        for (sought, best) in sought.iter().zip(self.best_tables(&sought, &hits)) {
            match best {
                Some((hit, table)) => {
                    let table = self.add_table(&hit.input, table);
                    self.includes.push((sought.id, table));
                }
                None => searched.tableless.extend(sought.shows_states.then_some(sought.id)),
            }
        }
        self.searched = Some(searched);
    }

    /// Gives each table that was named beside documents to the drawings there that it is like.
    pub(super) fn join_named_tables(&mut self) {
        let is_named = |it: &Encoding| it.block.is_file && self.files[it.file].named;
        let named =
            Vec::from_iter((0..self.encodings.len()).filter(|&id| is_named(&self.encodings[id])));
        if named.is_empty() || named.iter().any(|&id| self.encodings[id].notation != Notation::Code)
        {
            return;
        }
        let sought = self.sought();
        for id in named {
            let nodes = self.encodings[id].drawing().into_iter().flat_map(|it| &it.nodes);
            let names = Vec::from_iter(
                nodes.filter(|it| it.kind == Kind::Box).map(|it| [&*it.label, &it.id]),
            );
            let likeness = Vec::from_iter(sought.iter().map(|it| Likeness::new(it, &names)));
            let best = likeness.iter().flatten().max();
            let partners = sought
                .iter()
                .zip(&likeness)
                .filter(|(_, it)| best.is_some() && it.as_ref() == best);
            let partners = Vec::from_iter(partners.map(|(it, _)| (it.id, id)));
            self.encodings[id].block.is_file = partners.is_empty();
            self.includes.extend(partners);
        }
    }

    /// For each spec and lone block that has no code yet, its fullest drawing.
    fn sought(&self) -> Vec<Sought> {
        let groups = Groups::new(&Subjects::new(self));
        let all = groups
            .specs
            .iter()
            .map(|spec| &spec.members[..])
            .chain(groups.lone.iter().map(std::slice::from_ref));
        let is_linked = |id: &EncodingId| {
            let encoding = &self.encodings[*id];
            encoding.notation == Notation::Code
                || encoding
                    .directives()
                    .include
                    .iter()
                    .any(|it| code::split_link(&it.text).1.is_some())
        };
        let fullest = |members: &[EncodingId]| {
            let drawn = members.iter().map(|&id| (id, states(&self.encodings[id])));
            let (id, states) = drawn.rev().max_by_key(|(id, states)| {
                (self.encodings[*id].sketch.is_none() && !states.is_empty(), states.len())
            })?;
            let Encoding { file, block, .. } = &self.encodings[id];
            let captions = self.captions(*file);
            let is_mention = members.len() == 1 && is_mention(&self.encodings[id]);
            let is_sought = (pairing::FEWEST..=MOST_STATES).contains(&states.len()) && !is_mention;
            is_sought.then(|| Sought {
                id,
                states,
                heading: captions.heading(block).to_owned(),
                owner: captions.owner(block),
                surroundings: captions.surroundings(block).to_owned(),
                shows_states: self.is_of_states(id),
            })
        };
        let mut sought = Vec::from_iter(
            all.filter(|members| !members.iter().any(is_linked)).filter_map(fullest),
        );
        sought.sort_by_key(|it| it.id);
        sought
    }

    fn best_tables<'h>(
        &self,
        sought: &[Sought],
        hits: &'h [Hit],
    ) -> Vec<Option<(&'h Hit, &'h Table)>> {
        let mut offers: FxHashMap<usize, Vec<_>> = FxHashMap::default();
        for hit in hits {
            for (table, drawings) in hit.tables.iter().flatten() {
                // A table that suits one drawing well is not also that of another with a few of its names.
                let best = drawings.iter().map(|it| it.1).max();
                for &(drawing, likeness) in
                    drawings.iter().filter(|it| Some(it.1) == best || it.1.is_close())
                {
                    offers.entry(drawing).or_default().push((hit, table, likeness));
                }
            }
        }
        let best = |(at, sought): (usize, &Sought)| {
            let source = &self.sources[self.encodings[sought.id].span().source];
            let rank = |(hit, table, likeness): &(&Hit, &Table, Likeness)| {
                pairing::rank(
                    sought,
                    [source.name(), source.text()],
                    table,
                    hit.input.source.name(),
                    *likeness,
                )
            };
            offers
                .remove(&at)?
                .into_iter()
                .rev()
                .max_by_key(rank)
                .map(|(hit, table, _)| (hit, table))
        };
        sought.iter().enumerate().map(best).collect()
    }

    fn is_of_states(&self, id: EncodingId) -> bool {
        let Encoding { file, block, content, .. } = &self.encodings[id];
        let is_said = |drawing| self.reader(*file).shows_states(block, drawing);
        sample(&block.text).contains("stateDiagram") || content.sure_part().is_some_and(is_said)
    }
}

/// How many files there are, and the hits among them.
fn sift_all(search: Search, sought: &[Sought], limits: &Limits) -> (usize, Vec<Hit>) {
    let sieve = Sieve::new(sought);
    let all = search(&|source, language, is_given| {
        let has_diagram = is_given && documents::has_diagram(source.text(), language);
        let drawings = sieve.drawings(source.text());
        let offer = |table: &Table| {
            let alike = drawings
                .iter()
                .filter_map(|&at| Some((at, Likeness::of_table(&sought[at], table)?)))
                .filter(|&(at, _)| !pairing::is_of_another(&sought[at], table, source.name()));
            Some(Vec::from_iter(alike))
                .filter(|all| !all.is_empty())
                .map(|all| (table.clone(), all))
        };
        let offers = |tables: Vec<Table>| {
            code::distinct(tables.iter().filter(|it| pairing::is_eligible(it)))
                .into_iter()
                .filter_map(offer)
                .collect()
        };
        let tables = if drawings.is_empty() {
            Ok(Vec::new())
        } else {
            code::tables(source.text(), language, limits).map(offers)
        };
        // A file that is too large to parse is not kept either.
        let source = match &tables {
            Err(Fault::Limit(_, at)) if at.end == 0 && !has_diagram => {
                Source::new(source.name(), "")
            }
            _ => source,
        };
        let input = Input::new(source, Some(Format::Code(language)), false);
        (has_diagram || !tables.as_ref().is_ok_and(Vec::is_empty)).then_some(Hit {
            input,
            language,
            has_diagram,
            tables,
        })
    });
    (all.len(), all.into_iter().flatten().collect())
}

/// Whether it is one line such as `States: a → b → c`, which lists states and not all their arrows.
fn is_mention(encoding: &Encoding) -> bool {
    let lines = encoding.block.text.text().lines();
    encoding.notation == Notation::Arrows
        && encoding.is_inferred
        && lines.filter(|line| has_arrow(line)).nth(1).is_none()
}

/// The names of the boxes that arrows touch, each with the others that it may go by.
fn states(encoding: &Encoding) -> Vec<Vec<String>> {
    let Some(drawing) =
        encoding.sure_part().filter(|it| it.script.is_none() && it.nodes.len() <= 2 * MOST_STATES)
    else {
        return Vec::new();
    };
    let mut linked = vec![false; drawing.nodes.len()];
    drawing.arrows.iter().for_each(|it| (linked[it.from], linked[it.to]) = (true, true));
    let mut seen = rustc_hash::FxHashSet::default();
    let boxes = drawing
        .iter()
        .filter(|&(id, node)| linked[id] && matches!(node.kind, Kind::Box | Kind::Composite));
    let names = boxes.filter_map(|(_, node)| {
        let name = label::title(&node.label, &node.body).name.to_string();
        let bare = vocabulary::bare(name.lines().next()?).to_owned();
        let id = (encoding.notation.has_ids() && node.id.len() > 2).then(|| node.id.to_string());
        let is_state = name.len() > 1 && seen.insert(key(&name));
        is_state.then(|| [name, bare].into_iter().chain(id).collect())
    });
    names.collect()
}
