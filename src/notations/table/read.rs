//! Turns the rows of a table into arrows.
//!
//! Time is linear in the table, plus the arrows that its lists and wildcards stand for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claims::Claim;
use super::columns::{Axis, Layout};
use super::parsed::Table;
use super::sheet;
use super::states::{Item, Mark, Place, is_plain_name, pieces};
use crate::base::{Code, Diagnostic, Excerpt, Limit, Limits, Severity, Span};
use crate::models::drawing::{Clauses, Drawing, Kind, Node, NodeId};
use crate::models::{Doubt, key};
use crate::notations::Context;

/// Trying a wildcard on this many states costs about as much as an arrow.
const TRIES_PER_ARROW: usize = 16;

pub fn read(excerpt: &Excerpt, context: &mut Context) -> Result<Drawing, Diagnostic> {
    let limits = context.limits;
    read_parts(&mut [(excerpt, Context { warnings: context.warnings, ..*context })], limits)
}

/// Reads several tables as one, so that a wildcard in any of them stands for the states of all.
pub fn read_parts(
    parts: &mut [(&Excerpt, Context)],
    limits: &Limits,
) -> Result<Drawing, Diagnostic> {
    let (mut claims, mut doubt) = (Vec::new(), Doubt::default());
    for (excerpt, context) in parts {
        claims.extend(sure_claims(excerpt, context, &mut doubt)?);
    }
    let mut drawing = draw(&claims, limits)?.0;
    match doubt.spots.first() {
        Some(spot) if drawing.arrows.is_empty() => Err(spot.clone()),
        _ => {
            *drawing.unclear = doubt;
            Ok(drawing)
        }
    }
}

/// What the rows say that are clear. The others are added to `doubt`.
fn sure_claims(
    excerpt: &Excerpt,
    context: &mut Context,
    doubt: &mut Doubt,
) -> Result<Vec<Claim>, Diagnostic> {
    context.limits.check(Limit::Cells, excerpt.text().chars().count(), excerpt.span(0..0))?;
    let table = Table::new(excerpt, context)?;
    let warnings = &mut *context.warnings;
    let mut claims = Vec::new();
    for claim in table.claims() {
        match claim {
            Ok(claim) => claims.push(claim),
            Err(spot) => {
                doubt_source(&table, &spot, doubt);
                doubt.add(spot);
            }
        }
    }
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
    Ok(claims)
}

/// Puts in doubt the arrows of the row that holds `spot`, or all if it does not name its source.
fn doubt_source(table: &Table, spot: &Diagnostic, doubt: &mut Doubt) {
    let before = table.rows.partition_point(|row| {
        Some(row.span(&table.sheet).start) <= spot.span().map(|it| it.start)
    });
    let source = match (table.layout, table.rows[..before].last()) {
        (Layout::List { from, .. }, Some(row)) => row.cell(from),
        (Layout::Matrix { side: Axis::From, .. }, Some(row)) => row.cell(0),
        _ => "",
    };
    match pieces(source)[..] {
        [name] if is_plain_name(name) => doubt.touch(name),
        _ => doubt.touch_all(),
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
    let ids = std::mem::take(&mut nodes.ids);
    let mut states: Vec<_> = ids.iter().collect();
    states.sort_unstable_by_key(|&(_, id)| id);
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
    let (mut label_bytes, mut tried) = (0, 0);
    for (origin, (claim, (sources, targets))) in claims.iter().zip(&ends).enumerate() {
        let mut sources: Vec<_> = sources.iter().map(|&id| (id, false)).collect();
        for item in claim.from.iter().filter(|_| !targets.is_empty()) {
            let Place::Any(wildcard) = &item.place else { continue };
            let except: FxHashSet<_> =
                wildcard.except.iter().filter_map(|name| ids.get(&key(name))).collect();
            let is_meant = |(key, id): &&(&String, &NodeId)| {
                wildcard.fits(key) && !except.contains(id) && (!wildcard.live || live.contains(*id))
            };
            let named = sources.len();
            sources.extend(states.iter().filter(is_meant).map(|&(_, &id)| (id, true)));
            tried += states.len();
            limits.check(Limit::Arrows, tried / TRIES_PER_ARROW, claim.span)?;
            if sources.len() == named && wildcard.affixes.iter().any(|affix| !affix.is_empty()) {
                return Err(Diagnostic::error(
                    Code::Syntax,
                    "no state of the table has such a name",
                )
                .at(claim.from_span, "")
                .help("a name in double backticks is taken as it stands"));
            }
        }
        let more = sources.len() * targets.len();
        limits.check(Limit::Arrows, origins.len() + more, claim.span)?;
        let clauses = claim.clauses.iter().flat_map(|(texts, _)| texts);
        label_bytes +=
            more.saturating_mul(claim.label.len() + clauses.map(|it| it.len()).sum::<usize>());
        limits.check(Limit::FileSize, label_bytes, claim.span)?;
        for &(from, is_wild) in &sources {
            for to in targets.iter().filter(|&&to| !(is_wild && to == Some(from))) {
                nodes.drawing.connect(from, to.unwrap_or(from), &claim.label, claim.span);
                let clauses = claim.clauses.clone().map(|([guard, action], span)| Clauses {
                    arrow: origins.len(),
                    guard,
                    action,
                    span,
                });
                nodes.drawing.clauses.extend(clauses);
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
