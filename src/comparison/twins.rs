//! Twins: drawings that show the same boxes.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::member::Member;
use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic, Span, Text};
use crate::meaning::{Arrow, Figure, Keys, Label, Role};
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
    names.extend(each_name(figure));
    names
}

/// The names that more than one box has.
pub fn repeated_names<'f>(figure: &'f Figure) -> FxHashSet<&'f str> {
    let mut seen = FxHashSet::default();
    each_name(figure).filter(|name| !seen.insert(*name)).collect()
}

fn each_name<'f>(figure: &'f Figure) -> impl Iterator<Item = &'f str> {
    figure.ids().filter_map(|node| Some(&*figure.twin_name(node)?.key))
}

pub fn find<'a>(members: &'a [Member]) -> Vec<Related> {
    let drawings = members.iter().enumerate().filter_map(|(at, it)| Some((at, it.figure()?)));
    let drawings = Vec::from_iter(drawings);
    // The sets of a large drawing are dear, and two that share no name need only one between them.
    let sets = vec![(OnceCell::new(), OnceCell::new()); members.len()];
    let names = |(at, figure): (usize, &'a Figure)| sets[at].0.get_or_init(|| box_names(figure));
    let labels = |(at, figure): (usize, &'a Figure)| {
        sets[at].1.get_or_init(|| {
            Keys::from_iter(
                figure.arrow_labels().flat_map(|it| it.0.events()).map(|it| it.key.to_string()),
            )
        })
    };
    let mut related = Vec::new();
    for (index, &a) in drawings.iter().enumerate() {
        for &b in &drawings[index + 1..] {
            let [small, large] = if a.1.nodes.len() < b.1.nodes.len() { [a, b] } else { [b, a] };
            let known = names(large);
            let shared = FxHashSet::from_iter(each_name(small.1).filter(|it| known.contains(it)));
            let overlap = if shared.is_empty() {
                continue;
            } else if are_twins(shared.len(), [names(a).len(), names(b).len()]) {
                let (labels, other_labels) = (labels(a), labels(b));
                let shared = labels.intersection(other_labels).count();
                // A sketch has fewer labels anyway.
                let counts = [(a.0, labels), (b.0, other_labels)]
                    .map(|(at, labels)| (members[at].is_partial(), labels.len()));
                let reworded = 2 * shared < counts[0].max(counts[1]).1;
                if reworded { Overlap::Reworded } else { Overlap::Twins }
            } else if shared.iter().any(|name| name.parse::<u32>().is_err()) {
                // Two drawings may each number their states, and mean nothing by it.
                Overlap::Some
            } else {
                continue;
            };
            related.push(Related { pair: [a.0, b.0], overlap });
            if related.len() > MOST_RELATED {
                return related;
            }
        }
    }
    related
}

/// Makes one state of the boxes that a text diagram draws twice, if its twin lists states and so
/// shows that they are no steps.
pub fn merge_repeats(members: &mut [Member], related: &[Related]) {
    let has_repeats = |figure: &Figure| !repeated_names(figure).is_empty();
    for at in 0..members.len() {
        let Some(figure) = members[at].figure().filter(|it| it.notation.repeats_states()) else {
            continue;
        };
        let lists_states = |twin: &Figure| {
            let is_flowchart =
                twin.notation.has_ids() && twin.nodes.iter().all(|it| it.kind != Kind::Start);
            !is_flowchart && !has_repeats(twin)
        };
        let twins = related.iter().filter(|it| it.overlap.are_twins());
        let mut twins = twins.filter_map(|it| members[it.other(at)?].figure());
        if has_repeats(figure)
            && twins.any(lists_states)
            && let Subject::Drawing(figure) = &mut members[at].subject
        {
            (figure.merges, members[at].amended) = (true, true);
        }
    }
}

/// Gives each table or text diagram that marks no start, or no end, the markers of a twin.
pub fn borrow_markers(
    members: &mut [Member],
    related: &[Related],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let are_whole = |it: &Related| it.pair.iter().all(|&at| !members[at].is_partial());
    let twins = Vec::from_iter(related.iter().filter(|it| it.overlap.are_twins() && are_whole(it)));
    if twins.is_empty() {
        return;
    }
    // Beside a grammar, the label of a start is a step that each drawing must show.
    let lends_labels = members.iter().all(|member| member.figure().is_some());
    for kind in [Kind::Start, Kind::End] {
        let marks: Vec<_> =
            members.iter().map(|m| m.figure().map(|figure| marks(figure, kind))).collect();
        for (at, member) in members.iter_mut().enumerate() {
            let Subject::Drawing(figure) = &mut member.subject else { continue };
            let may_borrow = may_borrow(figure) && !has_terminus(figure, kind);
            let lenders = twins.iter().filter_map(|twins| marks[twins.other(at)?].as_ref());
            let lent = lenders.clone().find(|marks| !marks.is_empty());
            if let Some(lent) =
                lent.filter(|_| may_borrow && marks[at].as_ref().is_some_and(Vec::is_empty))
            {
                adopt(figure, kind, lent, diagnostics);
                member.amended = true;
            } else if let (Some([own @ Mark { label: None, arrow: Some(arrow), .. }]), true) =
                (marks[at].as_deref(), lends_labels && kind == Kind::Start)
                && let Some([Mark { name, label: Some((label, lent_at)), .. }]) = lenders
                    .clone()
                    .map(Vec::as_slice)
                    .find(|it| matches!(it, [Mark { label: Some(_), .. }]))
                && *name == own.name
            {
                let (noun, text) = (figure.notation.noun(), quoted(&label.text));
                let message =
                    format!("this {noun}'s start has no label, so it borrows {text} from its twin");
                diagnostics.push(borrowed(message, figure.arrow(*arrow).span, *lent_at));
                figure.set_label(*arrow, label.clone());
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
pub struct Mark {
    pub name: Option<Text>,
    label: Option<(Label, Span)>,
    /// The index of the arrow that marks it, if one does.
    arrow: Option<usize>,
}

pub fn marks(figure: &Figure, kind: Kind) -> Vec<Mark> {
    let mark = |node: NodeId, label, arrow| Mark {
        arrow,
        name: figure.twin_name(node).map(|name| name.key.clone()),
        label,
    };
    let starting = kind == Kind::Start;
    let is_marker = |node: NodeId| {
        figure.nodes[node].kind == kind
            && figure.parent(node).is_none_or(|outer| figure.nodes[outer].kind == Kind::Subgraph)
    };
    let drawn = figure.arrows().enumerate().filter_map(|(at, arrow)| {
        let (marker, node) = if starting { (arrow.from, arrow.to) } else { (arrow.to, arrow.from) };
        is_marker(marker).then(|| {
            mark(node, figure.label(arrow).map(|label| (label.clone(), arrow.span)), Some(at))
        })
    });
    let said = |&node: &NodeId| {
        if starting {
            figure.nodes[node].initial || figure.starts.contains(&node)
        } else {
            figure.nodes[node].terminal
        }
    };
    drawn.chain(figure.ids().filter(said).map(|node| mark(node, None, None))).collect()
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
    let mut marker = None;
    for Mark { name, label, .. } in marks {
        let Some(&node) = name.as_ref().and_then(|name| boxes.get(name)) else { continue };
        let span = figure.span(node);
        let marker = *marker.get_or_insert_with(|| figure.add_marker(kind, span));
        let label = label.as_ref().map(|(label, lent_at)| {
            let (noun, text) = (figure.notation.noun(), quoted(&label.text));
            let end = if kind == Kind::Start { "start" } else { "end" };
            let message = format!("this {noun} marks no {end}, so it borrows {text} from its twin");
            diagnostics.push(borrowed(message, span, *lent_at));
            figure.add_label(label.clone())
        });
        let (from, to) = if kind == Kind::Start { (marker, node) } else { (node, marker) };
        figure.add_arrow(Arrow { from, to, label, span });
    }
}

fn borrowed(message: String, at: Span, lent_at: Span) -> Diagnostic {
    let warning = Diagnostic::warning(Code::Borrowed, message).at(at, "");
    warning.at(lent_at, "only this drawing has the label, so nothing verifies it")
}
