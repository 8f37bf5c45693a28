//! Two machines in one drawing, with what only one of them has marked.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::{NEW, OLD};
use crate::automata::{Graph, Key, State};
use crate::base::Span;
use crate::comparison::pair::{Arrows, ended};
use crate::meaning::{Keying, Machine};
use crate::models::Drawing;
use crate::models::drawing::{Arrow, Kind, Node, NodeId};

/// Two graphs are drawn only up to this many arrows.
const MOST_ARROWS: usize = 20_000;

#[derive(Debug, Clone, Default)]
pub struct Picture {
    /// Flat, and with no spans.
    pub drawing: Drawing,
    /// One for each node, and one for each arrow.
    pub node_tints: Vec<Tint>,
    pub arrow_tints: Vec<Tint>,
    /// Whether arrows were left out.
    pub partial: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tint {
    Plain,
    Added,
    Removed,
    Altered,
}

impl Tint {
    pub fn only_in(side: usize) -> Self {
        if side == OLD { Self::Removed } else { Self::Added }
    }
}

/// Where a run stands in each graph that allows it.
type States = [Option<State>; 2];

impl Picture {
    pub fn add_node(&mut self, kind: Kind, label: String, tint: Tint) -> NodeId {
        let id = format!("n{}", self.node_tints.len());
        let label = if matches!(kind, Kind::Start | Kind::End) { String::new() } else { label };
        self.node_tints.push(tint);
        self.drawing.add(Node::new(id, kind, label, Span::default()))
    }

    /// The label gets a sign, so that colour is not all that tells arrows apart.
    pub fn add_arrow(&mut self, [from, to]: [NodeId; 2], label: &str, tint: Tint) {
        let sign = match tint {
            Tint::Added => "(+)",
            Tint::Removed => "(−)",
            Tint::Plain | Tint::Altered => "",
        };
        self.drawing.arrows.push(Arrow::new(
            from,
            to,
            format!("{sign} {label}").trim(),
            Span::default(),
        ));
        self.arrow_tints.push(tint);
    }

    /// Two drawings by their own states and arrows.
    pub fn of_arrows(arrows: &Arrows) -> Self {
        let (mut picture, mut nodes) = (Self::default(), FxHashMap::default());
        for pair in arrows.pairing.arrows.pairs() {
            let is_changed =
                (0..2).any(|side| pair[side].is_some_and(|at| arrows.is_unmatched(side, at)));
            let drawn = [OLD, NEW].into_iter().filter_map(|side| {
                let arrow = &arrows.sides[side].arrows[pair[side]?];
                arrow.span.map(|_| (side, arrow))
            });
            let both_the_same = !is_changed && drawn.clone().count() == 2;
            for (side, arrow) in drawn.skip(both_the_same.into()) {
                let ends = arrow.ends.map(|end| {
                    let id = arrows.pairing.states.id(side, end);
                    *nodes.entry(id).or_insert_with(|| picture.add_state(arrows, side, end))
                });
                let tint = if is_changed { Tint::only_in(side) } else { Tint::Plain };
                picture.add_arrow(ends, &arrow.text(), tint);
            }
        }
        picture
    }

    fn add_state(&mut self, arrows: &Arrows, side: usize, at: usize) -> NodeId {
        let own = &arrows.sides[side].states[at];
        let Some(other) = arrows.pairing.states.partner(side, at) else {
            return self.add_node(own.kind, own.name.to_string(), Tint::only_in(side));
        };
        let other = &arrows.sides[1 - side].states[other];
        let [old, new] = if side == OLD { [own, other] } else { [other, own] };
        match old.key == new.key {
            true => self.add_node(new.kind, new.name.to_string(), Tint::Plain),
            false => {
                self.add_node(new.kind, format!("{}\n(was {})", new.name, old.name), Tint::Altered)
            }
        }
    }

    /// Walks two canonical graphs in step. An arrow that only one has leads to a state that is
    /// drawn already, if there is one. Equal graphs come out with their canonical numbers.
    pub fn of_graphs(graphs: [&Graph; 2], machines: [&Machine; 2], keying: &Keying) -> Self {
        let graphs = graphs.map(ended);
        let symbols = machines.into_iter().flat_map(Machine::symbols);
        let spellings: FxHashMap<_, _> =
            symbols.map(|symbol| (keying.key(symbol), symbol.shown())).collect();
        let mut walk = Walk::default();
        let start = walk.picture.add_node(Kind::Start, String::new(), Tint::Plain);
        let first = walk.node([Some(0), Some(0)]);
        walk.picture.add_arrow([start, first], "", Tint::Plain);
        let (mut one_sided, mut end) = (VecDeque::new(), None);
        while walk.picture.arrow_tints.len() + one_sided.len() < MOST_ARROWS {
            let Some((from, states)) = walk.pending.pop_front() else {
                let Some((from, label, to)) = one_sided.pop_front() else { return walk.picture };
                let node = walk.node(to);
                walk.picture.add_arrow([from, node], label, tint(to.map(|to| to.is_some())));
                continue;
            };
            let mut next: BTreeMap<&Key, States> = BTreeMap::new();
            for (side, graph) in graphs.iter().enumerate() {
                for &(symbol, to) in states[side].map_or(&[][..], |at| graph.dfa().transitions(at))
                {
                    next.entry(&graph.keys()[symbol as usize]).or_default()[side] = Some(to);
                }
            }
            for (key, to) in next {
                let label = spellings.get(key).map_or(key.text(), String::as_str);
                if to.contains(&None) {
                    one_sided.push_back((from, label, to));
                } else {
                    let to = walk.node(to);
                    walk.picture.add_arrow([from, to], label, Tint::Plain);
                }
            }
            let ends = [OLD, NEW]
                .map(|side| states[side].is_some_and(|at| graphs[side].dfa().may_end(at)));
            if ends.contains(&true) {
                let end = *end.get_or_insert_with(|| {
                    walk.picture.add_node(Kind::End, String::new(), Tint::Plain)
                });
                walk.picture.add_arrow([from, end], "", tint(ends));
            }
        }
        Self { partial: true, ..walk.picture }
    }

    /// The same picture with at most `most` arrows: the marked ones first, then those beside them.
    pub fn within(&self, most: usize) -> Self {
        let Drawing { nodes, arrows, .. } = &self.drawing;
        if arrows.len() <= most {
            return self.clone();
        }
        let mut near: Vec<_> = self.node_tints.iter().map(|&tint| tint != Tint::Plain).collect();
        for (arrow, _) in
            arrows.iter().zip(&self.arrow_tints).filter(|(_, tint)| **tint != Tint::Plain)
        {
            (near[arrow.from], near[arrow.to]) = (true, true);
        }
        let is_near = |&at: &usize| near[arrows[at].from] || near[arrows[at].to];
        let marked = near.contains(&true);
        let mut kept: Vec<_> = (0..arrows.len()).filter(|at| !marked || is_near(at)).collect();
        kept.sort_by_key(|&at| self.arrow_tints[at] == Tint::Plain);
        kept.truncate(most);
        kept.sort_unstable();
        let (mut part, mut moved) =
            (Self { partial: true, ..Self::default() }, FxHashMap::default());
        for at in kept {
            let [from, to] = [arrows[at].from, arrows[at].to].map(|node| {
                let Node { kind, label, .. } = &nodes[node];
                *moved.entry(node).or_insert_with(|| {
                    part.add_node(*kind, label.to_string(), self.node_tints[node])
                })
            });
            part.drawing.arrows.push(Arrow { from, to, ..arrows[at].clone() });
            part.arrow_tints.push(self.arrow_tints[at]);
        }
        part
    }
}

#[derive(Default)]
struct Walk {
    picture: Picture,
    nodes: FxHashMap<States, NodeId>,
    pending: VecDeque<(NodeId, States)>,
    states: usize,
}

impl Walk {
    fn node(&mut self, states: States) -> NodeId {
        if let Some(&node) = self.nodes.get(&states) {
            return node;
        }
        let node = self.picture.add_node(
            Kind::Box,
            self.states.to_string(),
            tint(states.map(|at| at.is_some())),
        );
        self.states += 1;
        for known_as in [states, [states[OLD], None], [None, states[NEW]]] {
            self.nodes.entry(known_as).or_insert(node);
        }
        self.pending.push_back((node, states));
        node
    }
}

/// The tint of something, from whether each side has it.
fn tint(sides: [bool; 2]) -> Tint {
    match sides {
        [true, false] => Tint::Removed,
        [false, true] => Tint::Added,
        _ => Tint::Plain,
    }
}
