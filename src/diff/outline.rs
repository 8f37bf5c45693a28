//! Lists the states and arrows in which two drawings differ, and draws both as one.
//!
//! This explains a change, and never decides whether there is one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::picture::{Picture, Tint};
use super::{Change, How, Item, NEW, OLD, Part};
use crate::base::Span;
use crate::meaning::{Figure, Role};
use crate::models::drawing::{Kind, NodeId};
use crate::models::pairing::{Matching, likeness};
use crate::models::{key, label};

/// The share of their arrows that two boxes must have in common for one to be the other, renamed.
const ALIKE: f64 = 0.5;

/// A drawing as a reviewer thinks of it: one state for each name, and the arrows between them.
struct Outline {
    states: Vec<State>,
    arrows: Vec<Arrow>,
}

struct State {
    /// What it is known by in any drawing, unless it is a junction, a choice or a bar.
    key: Option<(Sort, String)>,
    /// Its Mermaid id.
    id: Option<String>,
    name: String,
    kind: Kind,
    span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sort {
    Named,
    Start,
    End,
}

struct Arrow {
    ends: [usize; 2],
    key: String,
    label: String,
    span: Span,
}

impl Outline {
    fn new(figure: &Figure) -> Self {
        let (mut states, mut arrows) = (Vec::new(), Vec::new());
        let (mut by_key, mut by_node) = (FxHashMap::default(), FxHashMap::default());
        let mut seen = FxHashSet::default();
        let mut state = |node: NodeId| {
            *by_node.entry(node).or_insert_with(|| {
                let state = State::new(figure, node);
                let next = states.len();
                let at = state.key.clone().map_or(next, |key| *by_key.entry(key).or_insert(next));
                states.extend((at == next).then_some(state));
                at
            })
        };
        for arrow in figure.arrows() {
            let ends = [arrow.from, arrow.to].map(&mut state);
            let label = figure.label(arrow).filter(|label| !label.is_hidden());
            let (key, label) = label.map_or_else(Default::default, |label| {
                (label.key.to_string(), label.text.to_string())
            });
            if seen.insert((ends, key.clone())) {
                arrows.push(Arrow { ends, key, label, span: arrow.span });
            }
        }
        figure
            .ids()
            .filter(|&node| figure.twin_name(node).is_some())
            .for_each(|node| _ = state(node));
        Self { states, arrows }
    }

    fn item(&self, arrow: usize) -> Item {
        let Arrow { ends, label, span, .. } = &self.arrows[arrow];
        Item {
            ends: Some(ends.map(|end| self.states[end].name.clone())),
            ..Item::new(label, *span)
        }
    }
}

impl State {
    fn new(figure: &Figure, node: NodeId) -> Self {
        let title = |node: NodeId| {
            let drawn = figure.drawing.nodes.get(node.index());
            drawn.map_or(String::new(), |drawn| {
                label::title(&drawn.label, &drawn.body).name.into_owned()
            })
        };
        let own = &figure.nodes[node];
        let holder = own.parent.map(|outer| match figure.nodes[outer].kind {
            Kind::Region => figure.nodes[outer].parent.unwrap_or(outer),
            _ => outer,
        });
        let holder = holder.filter(|&outer| figure.nodes[outer].kind == Kind::Composite).map(title);
        let name = figure.name(node).map_or_else(|| title(node), |name| name.text.to_string());
        let terminus = |word: &str| own.role == Role::Terminus && key(&name) == word;
        let id = figure.drawing.nodes.get(node.index()).filter(|_| figure.notation.has_ids());
        let id = id.map(|node| node.id.to_string());
        let (sort, name, kind) = match (own.kind, holder) {
            // A composite state stands for its own inner start.
            (Kind::Start, Some(holder)) => (Some(Sort::Named), holder, Kind::Box),
            (Kind::End, Some(holder)) => (Some(Sort::End), format!("◉ in {holder}"), Kind::Box),
            (kind, _) if kind == Kind::Start || terminus("start") => {
                (Some(Sort::Start), "●".to_owned(), Kind::Start)
            }
            (kind, _) if kind == Kind::End || terminus("end") => {
                (Some(Sort::End), "◉".to_owned(), Kind::End)
            }
            _ if name.is_empty() => {
                (None, format!("({})", id.as_deref().unwrap_or("junction")), Kind::Box)
            }
            (Kind::Decision, _) => (Some(Sort::Named), name, Kind::Decision),
            _ => (Some(Sort::Named), name, Kind::Box),
        };
        Self { key: sort.map(|sort| (sort, key(&name))), id, name, kind, span: own.span }
    }

    fn is_named(&self) -> bool {
        matches!(self.key, Some((Sort::Named, _)))
    }

    fn item(&self) -> Item {
        Item::new(&self.name, self.span)
    }
}

/// The changes from one drawing to another, each span in its own side's sources, and their picture.
pub fn compare(figures: [&Figure; 2]) -> (Vec<Change>, Picture) {
    let outlines = figures.map(Outline::new);
    let states = pair_states(&outlines);
    let (mut changes, mut picture) = (Vec::new(), Picture::default());
    // The node of the picture that shows each state.
    let mut nodes = outlines.each_ref().map(|outline| vec![NodeId(0); outline.states.len()]);
    for pair in states.pairs() {
        let both = [OLD, NEW].map(|side| Some(&outlines[side].states[pair[side]?]));
        let (change, shown, tint) = match both {
            [Some(old), Some(new)] if old.key != new.key => {
                let change = Change::between(Part::State, How::Renamed, [old.item(), new.item()]);
                (Some(change), format!("{}\n(was {})", new.name, old.name), Tint::Altered)
            }
            [Some(_), Some(new)] => (None, new.name.clone(), Tint::Plain),
            [Some(only), None] | [None, Some(only)] => {
                let side = usize::from(both[NEW].is_some());
                let change = only.is_named().then(|| Change::only(Part::State, side, only.item()));
                (change, only.name.clone(), Tint::only_in(side))
            }
            [None, None] => continue,
        };
        changes.extend(change);
        let node = picture.add_node(
            both[NEW].or(both[OLD]).map_or(Kind::Box, |state| state.kind),
            shown,
            tint,
        );
        [OLD, NEW]
            .into_iter()
            .for_each(|side| pair[side].into_iter().for_each(|at| nodes[side][at] = node));
    }

    let arrow = |side: usize, at: usize| &outlines[side].arrows[at];
    let ends = |side: usize, at| arrow(side, at).ends.map(|end| nodes[side][end]);
    let mut arrows = Matching::new(outlines.each_ref().map(|outline| outline.arrows.len()));
    arrows.by_key(|side, at| Some((ends(side, at), &arrow(side, at).key)));
    arrows.by_unique_key(|side, at| Some((ends(side, at)[0], &arrow(side, at).key)));
    arrows.by_unique_key(|side, at| Some(ends(side, at)));
    for pair in arrows.pairs() {
        let identity = |side: usize| pair[side].map(|at| (ends(side, at), &arrow(side, at).key));
        let same = identity(OLD) == identity(NEW);
        for side in [OLD, NEW].into_iter().filter(|&side| side == NEW || !same) {
            let Some(at) = pair[side] else { continue };
            picture.add_arrow(
                ends(side, at),
                &arrow(side, at).label,
                if same { Tint::Plain } else { Tint::only_in(side) },
            );
        }
        let item = |side: usize, at| outlines[side].item(at);
        changes.extend(match pair {
            [Some(old), Some(new)] if !same => {
                let how =
                    if ends(OLD, old) == ends(NEW, new) { How::Renamed } else { How::Retargeted };
                Some(Change::between(Part::Arrow, how, [item(OLD, old), item(NEW, new)]))
            }
            [Some(old), None] => Some(Change::only(Part::Arrow, OLD, item(OLD, old))),
            [None, Some(new)] => Some(Change::only(Part::Arrow, NEW, item(NEW, new))),
            _ => None,
        });
    }
    (changes, picture)
}

/// Pairs states by name, then by Mermaid id, then by the arrows around them.
fn pair_states(outlines: &[Outline; 2]) -> Matching {
    let state = |side: usize, at: usize| &outlines[side].states[at];
    let sort = |side, at| state(side, at).key.as_ref().map(|&(sort, _)| sort);
    let mut matching = Matching::new(outlines.each_ref().map(|outline| outline.states.len()));
    matching.by_key(|side, at| state(side, at).key.as_ref());
    matching.by_key(|side, at| Some((sort(side, at), state(side, at).id.as_ref()?)));
    let surroundings = [OLD, NEW].map(|side| {
        let mut all = vec![FxHashSet::default(); outlines[side].states.len()];
        // A neighbour goes by its number in the new version, if it is known to be in both.
        let known =
            |at| matching.partner(side, at).map(|other| if side == NEW { at } else { other });
        for Arrow { ends, key, .. } in &outlines[side].arrows {
            for end in [0, 1] {
                all[ends[end]].insert((end, key, known(ends[1 - end])));
            }
        }
        all
    });
    matching.by_score(|old, new| {
        let comparable = sort(OLD, old) == sort(NEW, new)
            && sort(OLD, old).is_none_or(|sort| sort == Sort::Named);
        comparable
            .then(|| likeness(&surroundings[OLD][old], &surroundings[NEW][new]))
            .filter(|&alike| alike >= ALIKE)
    });
    matching
}
