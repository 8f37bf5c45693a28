//! Twins: drawings that show the same boxes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::member::Member;
use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic, Span, Text};
use crate::meaning::{Arrow, Figure, Label, Node, Role};
use crate::models::drawing::{Kind, NodeId};
use crate::project::{Subject, are_twins};

/// Every related pair is compared, so the search stops one past this many, and the spec is undecided.
pub const MOST_RELATED: usize = 10_000;

/// How many box names two encodings share.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overlap {
    None,
    Some,
    /// More than half of the smaller one's.
    Twins,
    /// Twins that share fewer than half of the arrow labels of the one with more.
    Reworded,
}

impl Overlap {
    pub fn are_twins(self) -> bool {
        matches!(self, Self::Twins | Self::Reworded)
    }
}

/// Two drawings that share box names.
#[derive(Debug, Clone, Copy)]
pub struct Related {
    /// Indexes of members, the lower first.
    pub pair: [usize; 2],
    pub overlap: Overlap,
}

impl Related {
    pub fn other(&self, member: usize) -> Option<usize> {
        let [a, b] = self.pair;
        (a == member).then_some(b).or((b == member).then_some(a))
    }
}

pub fn box_names<'f>(figure: &'f Figure) -> FxHashSet<&'f str> {
    let mut names = FxHashSet::with_capacity_and_hasher(figure.nodes.len(), Default::default());
    names.extend(figure.ids().filter_map(|node| Some(&*figure.twin_name(node)?.key)));
    names
}

pub fn find(members: &[Member]) -> Vec<Related> {
    let drawings =
        members.iter().enumerate().filter_map(|(at, member)| Some((at, member.figure()?)));
    if drawings.clone().count() < 2 {
        return Vec::new();
    }
    let words = |(at, figure)| {
        let labels: FxHashSet<_> =
            Figure::arrow_labels(figure).map(|(label, _)| &label.key).collect();
        (at, box_names(figure), labels)
    };
    let drawings: Vec<_> = drawings.map(words).collect();
    let mut related = Vec::new();
    for (index, (a, names, labels)) in drawings.iter().enumerate() {
        for (b, other_names, other_labels) in &drawings[index + 1..] {
            let shared = Vec::from_iter(names.intersection(other_names));
            let overlap = if are_twins(shared.len(), [names.len(), other_names.len()]) {
                let shared = labels.intersection(other_labels).count();
                let reworded = 2 * shared < labels.len().max(other_labels.len());
                if reworded { Overlap::Reworded } else { Overlap::Twins }
            } else if shared.iter().any(|name| name.parse::<u32>().is_err()) {
                // Two drawings may each number their states, and mean nothing by it.
                Overlap::Some
            } else {
                continue;
            };
            related.push(Related { pair: [*a, *b], overlap });
            if related.len() > MOST_RELATED {
                return related;
            }
        }
    }
    related
}

/// Gives each table or text diagram that marks no start, or no end, the markers of a twin.
pub fn borrow_markers(
    members: &mut [Member],
    related: &[Related],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let twins = Vec::from_iter(related.iter().filter(|it| it.overlap.are_twins()));
    if twins.is_empty() || !members.iter().filter_map(Member::figure).any(may_borrow) {
        return;
    }
    for kind in [Kind::Start, Kind::End] {
        let marks: Vec<_> =
            members.iter().map(|m| m.figure().map(|figure| marks(figure, kind))).collect();
        for (at, member) in members.iter_mut().enumerate() {
            let Subject::Drawing(figure) = &mut member.subject else { continue };
            let may_borrow = may_borrow(figure) && !has_terminus(figure, kind);
            let mut lenders = twins.iter().filter_map(|twins| marks[twins.other(at)?].as_ref());
            let lent = lenders.find(|marks| !marks.is_empty());
            if let Some(lent) =
                lent.filter(|_| may_borrow && marks[at].as_ref().is_some_and(Vec::is_empty))
            {
                adopt(figure, kind, lent, diagnostics);
                member.amended = true;
            }
        }
    }
}

fn may_borrow(figure: &Figure) -> bool {
    figure.notation.omits_markers()
}

/// Whether a `start` or an `end` box says what a marker of this kind would.
fn has_terminus(figure: &Figure, kind: Kind) -> bool {
    let key = if kind == Kind::Start { "start" } else { "end" };
    let termini = figure.ids().filter(|&node| figure.nodes[node].role == Role::Terminus);
    termini.filter_map(|node| figure.name(node)).any(|name| name.key == key)
}

/// A box that a drawing marks as a start or an end.
struct Mark {
    name: Option<Text>,
    label: Option<(Label, Span)>,
}

fn marks(figure: &Figure, kind: Kind) -> Vec<Mark> {
    let mark = |node: NodeId, label| Mark {
        name: figure.twin_name(node).map(|name| name.key.clone()),
        label,
    };
    let starting = kind == Kind::Start;
    let is_marker = |node: NodeId| {
        let node = &figure.nodes[node];
        node.kind == kind
            && node.parent.is_none_or(|outer| figure.nodes[outer].kind == Kind::Subgraph)
    };
    let drawn = figure.arrows().filter_map(|arrow| {
        let (marker, node) = if starting { (arrow.from, arrow.to) } else { (arrow.to, arrow.from) };
        is_marker(marker)
            .then(|| mark(node, figure.label(arrow).map(|label| (label.clone(), arrow.span))))
    });
    let said = |&node: &NodeId| {
        if starting {
            figure.nodes[node].initial || figure.starts.contains(&node)
        } else {
            figure.nodes[node].terminal
        }
    };
    drawn.chain(figure.ids().filter(said).map(|node| mark(node, None))).collect()
}

fn adopt(figure: &mut Figure, kind: Kind, marks: &[Mark], diagnostics: &mut Vec<Diagnostic>) {
    // Where a name is drawn twice, a run starts at the first and ends at the last.
    let mut boxes = FxHashMap::default();
    for node in figure.ids() {
        if let Some(name) = figure.twin_name(node) {
            let known = boxes.entry(name.key.clone()).or_insert(node);
            *known = if kind == Kind::End { node } else { *known };
        }
    }
    let marker = NodeId::new(figure.nodes.len());
    for Mark { name, label } in marks {
        let Some(&node) = name.as_ref().and_then(|name| boxes.get(name)) else { continue };
        let span = figure.nodes[node].span;
        if figure.nodes.len() == marker.index() {
            figure.nodes.push(Node::marker(kind, span));
        }
        let label = label.as_ref().map(|(label, lent_at)| {
            let (noun, text) = (figure.notation.noun(), quoted(&label.text));
            let end = if kind == Kind::Start { "start" } else { "end" };
            let message = format!("this {noun} marks no {end}, so it borrows {text} from its twin");
            diagnostics.push(
                Diagnostic::warning(Code::Borrowed, message)
                    .at(span, "")
                    .at(*lent_at, "only this drawing has the label, so nothing verifies it"),
            );
            figure.add_label(label.clone())
        });
        let (from, to) = if kind == Kind::Start { (marker, node) } else { (node, marker) };
        figure.add_arrow(Arrow { from, to, label, span });
    }
}
