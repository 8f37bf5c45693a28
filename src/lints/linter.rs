//! Runs the rules on the blocks of a project.
//!
//! A block is judged alone, but what stands beside it can excuse it: a grammar may use the rules of
//! its document and the symbols of its spec's drawings, and a drawing may leave its markers to a twin.

use std::cell::OnceCell;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::grammar::Names;
use super::{Levels, drawing, grammar, guards};
use crate::base::{Code, Diagnostic, Severity};
use crate::meaning::{Figure, Keys, Label, Machine, Rules};
use crate::models::drawing::{Kind, Node};
use crate::models::parts::{Parts, items, remark};
use crate::models::{Reading, key};
use crate::notations::Notation;
use crate::project::{EncodingId, Groups, Project, Subject, Subjects};

#[derive(Debug)]
pub struct Linted {
    pub diagnostics: Vec<Diagnostic>,
    /// How many blocks were judged, and how many were not. See [`is_judged`].
    pub judged: usize,
    pub unjudged: usize,
}

/// All that there is to say of each block on its own. One that cannot be read is an error. If
/// `verbose`, each block that is not judged gets a note.
pub fn lint(project: &Project, levels: &Levels, verbose: bool) -> Linted {
    let subjects = Subjects::new(project);
    let (groups, linter) = (Groups::new(&subjects), Linter::new(&subjects));
    let mut company: FxHashMap<EncodingId, &[EncodingId]> = FxHashMap::default();
    for spec in &groups.specs {
        company.extend(spec.members.iter().map(|&id| (id, &spec.members[..])));
        for lender in spec.members.iter().flat_map(|&id| lenders(&subjects, id)) {
            company.entry(lender).or_insert(&spec.members);
        }
    }
    let (mut all, mut unjudged) = (project.diagnostics.clone(), 0);
    for (id, encoding) in project.encodings.iter().enumerate() {
        if !company.contains_key(&id) && !is_judged(&subjects, id) {
            unjudged += 1;
            all.extend(verbose.then(|| {
                let message = "this block has no tag, and is not plainly a machine";
                Diagnostic::new(Severity::Note, Code::Unjudged, message).at(encoding.span(), "")
            }));
            continue;
        }
        let mut found = encoding.directives().errors.clone();
        let warnings = encoding.warnings.iter();
        found.extend(warnings.filter(|found| !linter.allows(id, found)).cloned());
        // A table of forbidden transitions is no machine.
        if groups.forbidden.binary_search(&id).is_ok() {
            found.extend(encoding.failure());
        } else {
            let spec = company.get(&id).copied().unwrap_or_default();
            found.extend(linter.block(id, spec).unwrap_or_else(|error| vec![error]));
        }
        found.sort_by_key(Diagnostic::span);
        all.extend(found);
    }
    // A rule that several blocks add to is part of each.
    let mut seen = FxHashSet::default();
    all.retain(|found| seen.insert((found.span(), found.message.clone())));
    levels.apply_alone(&mut all);
    Linted { diagnostics: all, judged: project.encodings.len() - unjudged, unjudged }
}

/// Whether a block in no spec is held to the lints: someone has said what it is, or it plainly is
/// a machine. Most pictures with boxes and arrows show the parts of a system, and have no runs.
pub fn is_judged(subjects: &Subjects, id: EncodingId) -> bool {
    let encoding = &subjects.project.encodings[id];
    if encoding.block.notation.is_some() || subjects.project.is_meant(id) {
        return true;
    }
    match subjects.get(id) {
        Ok(Subject::Drawing(figure)) => {
            let is_marker =
                |node: &Node| matches!(node.kind, Kind::Start | Kind::End | Kind::Decision);
            !encoding.notation.is_traced()
                || figure.own_reading() == Reading::Arrows
                || figure.drawing.nodes.iter().any(is_marker)
        }
        Ok(Subject::Grammar(_)) => false,
        Err(error) => matches!(error.code, Code::Limit | Code::NotText),
    }
}

/// The other grammars of its document from which a block takes rules.
fn lenders(subjects: &Subjects, id: EncodingId) -> Vec<EncodingId> {
    let is_grammar = subjects.project.encodings[id].grammar().is_some();
    let Some(Ok(Subject::Grammar(rules))) = is_grammar.then(|| subjects.get(id)) else {
        return Vec::new();
    };
    rules.borrowed_from
}

pub struct Linter<'a> {
    subjects: &'a Subjects<'a>,
    /// For each file, the names in its grammars.
    names: Vec<OnceLock<Names<'a>>>,
}

impl<'a> Linter<'a> {
    pub fn new(subjects: &'a Subjects<'a>) -> Self {
        Self { subjects, names: subjects.project.files.iter().map(|_| OnceLock::new()).collect() }
    }

    /// The warnings for one block that it does not `allow`, or why it has no meaning. `spec` holds
    /// the members of its spec, if it has one.
    pub fn block(
        &self,
        id: EncodingId,
        spec: &[EncodingId],
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        self.subject(id, &self.subjects.get(id)?, None, spec)
    }

    /// As [`Self::block`], for a caller who has its subject, and perhaps a machine with its paths.
    pub fn subject(
        &self,
        id: EncodingId,
        subject: &Subject,
        machine: Option<Arc<Machine>>,
        spec: &[EncodingId],
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let mut found = match subject {
            Subject::Grammar(rules) => self.grammar(id, rules, spec),
            Subject::Drawing(figure) => self.drawing(id, figure, machine, spec)?,
        };
        found.extend(drawing::mermaid_size(&self.subjects.project.encodings[id]));
        found.retain(|found| !self.allows(id, found));
        Ok(found)
    }

    fn allows(&self, id: EncodingId, found: &Diagnostic) -> bool {
        self.subjects.project.encodings[id].directives().allow.contains(&found.code)
    }

    fn grammar(&self, id: EncodingId, rules: &Rules, spec: &[EncodingId]) -> Vec<Diagnostic> {
        let project = self.subjects.project;
        let encoding = &project.encodings[id];
        let Some(written) = encoding.grammar() else { return Vec::new() };
        let names = self.names[encoding.file].get_or_init(|| {
            let document = &project.encodings[project.files[encoding.file].encodings.clone()];
            Names::new(document)
        });
        let has_drawing = spec.iter().any(|&id| project.encodings[id].drawing().is_some());
        let drawn = OnceCell::new();
        // A member that cannot be read may have any symbol.
        let is_drawn = |name: &str| {
            let keys = || spec.iter().map(|&id| self.drawn_keys(id)).collect::<Option<Vec<_>>>();
            let keys = drawn.get_or_init(|| Some(Keys::from_iter(keys()?.into_iter().flatten())));
            keys.as_ref().is_none_or(|keys| keys.contains(&key(name)))
        };
        let mut found = grammar::undefined(written, rules, names, is_drawn);
        let unused = grammar::unused(rules, |name| names.is_used_outside(name, written));
        found.extend(unused.map(|unused| grammar::offer_start(unused, project, id, rules)));
        found.extend(grammar::duplicates(written));
        found.extend(grammar::never_ending(written, rules, has_drawing));
        let lenders = self.subjects.seen_by(id).lenders;
        found.extend(grammar::no_base(written, names, |name| {
            lenders.iter().any(|it| it.defines(name))
        }));
        found.extend(grammar::empty_ranges(written));
        if encoding.notation == Notation::Abnf {
            found.extend(grammar::extensions(written, &project.sources));
        }
        found
    }

    /// The key of every text by which a block draws a symbol. `None` if it cannot be read.
    fn drawn_keys(&self, id: EncodingId) -> Option<Vec<String>> {
        if self.subjects.project.encodings[id].grammar().is_some() {
            return Some(Vec::new());
        }
        let subject = self.subjects.get(id).ok()?;
        let figure = subject.figure()?;
        let nodes = figure.drawing.nodes.iter().filter(|_| figure.notation.has_ids());
        let ids = nodes.map(|node| key(&node.id));
        // The comparison may take `done / abort [late]` apart.
        let events = figure.arrow_labels().map(|(label, _)| Parts::new(&label.text).events);
        let events = events.flat_map(|events| items(events, true));
        let events = events.map(|event| key(remark(event).map_or(event, |(name, _)| name)));
        Some(figure.labels.iter().flat_map(Label::keys).chain(ids).chain(events).collect())
    }

    fn drawing(
        &self,
        id: EncodingId,
        figure: &Figure,
        machine: Option<Arc<Machine>>,
        spec: &[EncodingId],
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let project = self.subjects.project;
        let encoding = &project.encodings[id];
        if figure.drawing.script.is_some() {
            return Ok(Vec::new());
        }
        let marks = |id: EncodingId, kind: Kind| {
            let drawing = project.encodings[id].drawing();
            drawing.is_some_and(|drawing| drawing.nodes.iter().any(|node| node.kind == kind))
        };
        // Where runs start or end is then for the twin to say, and the twin is linted.
        let borrows = |kind| {
            !figure.notation.has_ids()
                && !marks(id, kind)
                && spec.iter().any(|&other| marks(other, kind))
        };
        let paths = drawing::Paths::new(figure, machine, &project.limits, encoding.span())?;
        let mut found = Vec::from_iter(drawing::headless(figure));
        found.extend(drawing::two_ways(figure, &encoding.block.text));
        found.extend(drawing::unanswered(figure));
        if encoding.directives().guards_ignore.is_none() {
            let machine = Some(&*paths.machine).filter(|_| !borrows(Kind::Start));
            found.extend(guards::check(figure, machine, &project.limits));
        }
        if !borrows(Kind::Start) {
            found.extend(paths.unreachable().into_iter().chain(paths.isolated()));
        }
        if !borrows(Kind::End) {
            found.extend(paths.endless().into_iter().chain(paths.stuck_errors()));
        }
        Ok(found)
    }
}
