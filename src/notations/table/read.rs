//! Turns the rows of a table into arrows.
//!
//! Time is linear in the table, plus the arrows that its lists and wildcards stand for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claims::{self, Claim};
use super::columns::{self, Layout};
use super::rows::{self, Row};
use super::sheet::{self, Sheet};
use super::states::{Item, Mark, Place};
use crate::base::{Code, Diagnostic, Excerpt, Limit, Limits, Severity, Span};
use crate::models::Word;
use crate::models::drawing::{Drawing, Kind, Node, NodeId};
use crate::models::key;
use crate::notations::Context;

pub fn read(excerpt: &Excerpt, context: &mut Context) -> Result<Drawing, Diagnostic> {
    let Context { limits, directives, warnings, .. } = context;
    limits.check(Limit::Cells, excerpt.text().chars().count(), excerpt.span(0..0))?;
    let table = Table::new(excerpt, directives.columns.as_ref())?;
    let claims = table.claims().into_iter().collect::<Result<Vec<_>, _>>()?;
    if let Some((start, line)) = table.sheet.outside().find(|(_, line)| sheet::is_ruled(line)) {
        return Err(Diagnostic::error(Code::Unsupported, "this block holds more than a table")
            .at(excerpt.span(start..start + line.len()), "")
            .help("give each table or diagram a block of its own"));
    }
    warnings.extend(table.sheet.outside().next().map(|(start, line)| {
        Diagnostic::new(Severity::Note, Code::Aside, "text outside the table means nothing")
            .at(excerpt.span(start..start + line.len()), "")
    }));
    let remarked = |claim: &&Claim| claim.from.iter().chain(&claim.to).any(|item| item.remarked);
    warnings.extend(claims.iter().find(remarked).map(|claim| {
        Diagnostic::new(
            Severity::Note,
            Code::Aside,
            "remarks beside this table's states mean nothing",
        )
        .at(claim.span, "")
        .help("if one is part of a name, put the name in double backticks")
    }));
    Ok(draw(&claims, limits)?.0)
}

pub struct Table<'a> {
    pub sheet: Sheet<'a>,
    pub headings: Vec<String>,
    pub layout: Layout,
    pub rows: Vec<Row>,
}

impl<'a> Table<'a> {
    pub fn new(excerpt: &'a Excerpt, columns: Option<&[Word; 3]>) -> Result<Self, Diagnostic> {
        Self::head(excerpt, columns, usize::MAX).map(Self::with_rows)
    }

    /// The table on the `most` first lines, with its rows still to be read.
    pub fn head(
        excerpt: &'a Excerpt,
        columns: Option<&[Word; 3]>,
        most: usize,
    ) -> Result<Self, Diagnostic> {
        let sheet = Sheet::cut(excerpt, most).ok_or_else(|| match columns {
            Some([from, ..]) => {
                Diagnostic::error(Code::Directive, "`columns` is for a table, and this is none")
                    .at(from.span, "")
            }
            None => Diagnostic::error(Code::Syntax, "this is not a table")
                .at(excerpt.span(0..0), "")
                .help("a table has bars between its cells, and a rule under its headings"),
        })?;
        let headings = columns::headings(&sheet);
        let layout = match columns {
            Some(columns) => columns::directed(&headings, columns)?,
            None => columns::layout(&sheet, &headings).ok_or_else(|| {
                Diagnostic::error(Code::Syntax, "these headings do not say which states lead where")
                    .at(excerpt.span(sheet.lines[sheet.head.start].range.clone()), "")
                    .help("name the columns with `<!-- triglot: columns FROM, EVENT, TO -->`")
            })?,
        };
        Ok(Self { sheet, headings, layout, rows: Vec::new() })
    }

    pub fn with_rows(self) -> Self {
        Self { rows: rows::rows(&self.sheet, self.layout), ..self }
    }

    /// What each row or cell says, or why that is not clear.
    pub fn claims(&self) -> Vec<Result<Claim, Diagnostic>> {
        claims::all(self)
    }
}

/// The drawing, and for each of its arrows the index of the claim that made it.
pub fn draw(claims: &[Claim], limits: &Limits) -> Result<(Drawing, Vec<usize>), Diagnostic> {
    let mut nodes = Nodes::default();
    let mut ends = Vec::new();
    for claim in claims {
        ends.push(nodes.ends(claim));
        limits.check(Limit::Boxes, nodes.drawing.nodes.len(), claim.span)?;
    }
    let states: Vec<_> = nodes.drawing.ids().filter(|&id| nodes.is_box(id)).collect();
    let mut live = FxHashSet::<NodeId>::default();
    for (claim, (sources, targets)) in claims.iter().zip(&ends) {
        let leads_on = |to: &Option<NodeId>| to.is_none_or(|to| nodes.is_box(to));
        if targets.iter().any(|to| leads_on(to) || !claim.label.is_empty()) {
            live.extend(
                sources.iter().filter(|&&id| !nodes.marks.contains(&(id, Mark::Terminal.line()))),
            );
        }
    }

    let mut origins = Vec::new();
    let mut label_bytes = 0;
    for (origin, (claim, (sources, targets))) in claims.iter().zip(&ends).enumerate() {
        let mut sources: Vec<_> = sources.iter().map(|&id| (id, false)).collect();
        for item in claim.from.iter().filter(|_| !targets.is_empty()) {
            let Place::Any { live: only_live, except } = &item.place else { continue };
            let except: FxHashSet<_> =
                except.iter().filter_map(|name| nodes.ids.get(&key(name))).collect();
            let is_meant =
                |id: &&NodeId| !except.contains(id) && (!only_live || live.contains(*id));
            sources.extend(states.iter().filter(is_meant).map(|&id| (id, true)));
        }
        let more = sources.len() * targets.len();
        limits.check(Limit::Arrows, origins.len() + more, claim.span)?;
        label_bytes += more.saturating_mul(claim.label.len());
        limits.check(Limit::FileSize, label_bytes, claim.span)?;
        for &(from, is_wild) in &sources {
            for to in targets.iter().filter(|&&to| !(is_wild && to == Some(from))) {
                nodes.drawing.connect(from, to.unwrap_or(from), &claim.label, claim.span);
                origins.push(origin);
            }
        }
    }
    Ok((nodes.drawing, origins))
}

#[derive(Default)]
struct Nodes {
    drawing: Drawing,
    ids: FxHashMap<String, NodeId>,
    markers: FxHashMap<Kind, NodeId>,
    marks: FxHashSet<(NodeId, &'static str)>,
}

impl Nodes {
    /// The sources that a claim names, and its targets. A target of `None` is the source itself.
    fn ends(&mut self, claim: &Claim) -> (Vec<NodeId>, Vec<Option<NodeId>>) {
        let is_arrow = |item: &&Item| match item.place {
            Place::Nothing => false,
            Place::Void => !claim.label.is_empty(),
            _ => true,
        };
        let has_arrow = claim.to.iter().any(|item| is_arrow(&item));
        let sources: Vec<_> = (claim.from.iter())
            .filter_map(|item| match &item.place {
                Place::State(name) => Some(self.state(name, item.mark, claim.from_span)),
                Place::Marker if has_arrow => Some(self.marker(Kind::Start, claim.from_span)),
                _ => None,
            })
            .collect();
        // `DONE | (terminal)` says something about `DONE`.
        if claim.to.iter().any(|item| !is_arrow(&item) && item.mark == Some(Mark::Terminal)) {
            sources.iter().for_each(|&id| self.mark(id, Mark::Terminal));
        }
        let targets = claim.to.iter().filter(is_arrow).map(|item| match &item.place {
            Place::State(name) => Some(self.state(name, item.mark, claim.to_span)),
            Place::Same => None,
            _ => Some(self.marker(Kind::End, claim.to_span)),
        });
        (sources, targets.collect())
    }

    fn state(&mut self, name: &str, mark: Option<Mark>, span: Span) -> NodeId {
        let id = *self.ids.entry(key(name)).or_insert_with(|| {
            // A name may be anything, but only a marker's id begins like this.
            let id = if name.starts_with("[*]") { format!("[*] {name}") } else { name.to_owned() };
            self.drawing.add(Node::new(id, Kind::Box, name, span))
        });
        mark.into_iter().for_each(|mark| self.mark(id, mark));
        id
    }

    fn marker(&mut self, kind: Kind, span: Span) -> NodeId {
        let id = if kind == Kind::Start { "[*]start" } else { "[*]end" };
        *self.markers.entry(kind).or_insert_with(|| self.drawing.add(Node::new(id, kind, "", span)))
    }

    fn mark(&mut self, id: NodeId, mark: Mark) {
        if self.is_box(id) && self.marks.insert((id, mark.line())) {
            self.drawing.nodes[id].label.push_str(&format!("\n{}", mark.line()));
        }
    }

    fn is_box(&self, id: NodeId) -> bool {
        self.drawing.nodes[id].kind == Kind::Box
    }
}
