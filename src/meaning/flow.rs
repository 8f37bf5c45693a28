//! A figure without its hierarchy: places and links, with the start and the ends worked out.
//!
//! Place `n` is where node `n` is entered. Composite states, subgraphs, forks and joins get further
//! places, which have no name. For `state P { [*] --> a }` and `x --> P`, the arrow is a link from
//! `x` to `P`, and a link with no arrow goes on from `P` to the inner `[*]`.

use rustc_hash::FxHashMap;

use super::{Arrow, Exits, Figure};
use crate::automata::Sync;
use crate::base::{Code, Diagnostic};
use crate::models::drawing::{Kind, NodeId};

pub type Place = u32;

/// The zone of what lies in no composite state, region or subgraph.
pub const TOP: u32 = u32::MAX;

#[derive(Debug, Clone, Copy)]
pub struct Link {
    pub from: Place,
    pub to: Place,
    /// The arrow that it stands for, if any.
    pub arrow: Option<u32>,
}

#[derive(Debug, Default)]
pub struct Flow {
    /// For each place, the node that holds it.
    pub zones: Vec<u32>,
    pub links: Vec<Link>,
    pub syncs: Vec<Sync>,
    pub starts: Vec<Place>,
    pub ends: Vec<bool>,
}

impl Flow {
    /// With `merge`, boxes of one name are one place.
    pub fn new(figure: &Figure, merge: bool) -> Result<Self, Diagnostic> {
        Flattener::new(figure, merge).flatten()
    }
}

struct Flattener<'a> {
    figure: &'a Figure<'a>,
    flow: Flow,
    /// The node that stands for each node.
    merged: Vec<NodeId>,
    children: FxHashMap<NodeId, Vec<NodeId>>,
    /// Whether each node is one place at top level. An arrow between two such is a link as it is.
    plain: Vec<bool>,
    /// Whether an arrow enters, or leaves, each node from within its parent.
    entered: Vec<bool>,
    left: Vec<bool>,
    /// Whether an arrow without a label leaves each node.
    completes: Vec<bool>,
    /// Whether several states within each node can be active at once.
    concurrent: Vec<bool>,
    /// The ways in and out that have been built, each once.
    ways: FxHashMap<(NodeId, Way), Place>,
    /// The index in `flow.syncs` of each fork and join.
    bars: FxHashMap<NodeId, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    In,
    Out,
    /// Out, from any state inside.
    Anywhere,
}

impl<'a> Flattener<'a> {
    fn new(figure: &'a Figure, merge: bool) -> Self {
        let nodes = &figure.nodes;
        let mut firsts = FxHashMap::default();
        let first = |id| {
            figure
                .name(id)
                .filter(|_| merge)
                .map_or(id, |name| *firsts.entry(&name.key).or_insert(id))
        };
        let mut this = Self {
            figure,
            flow: Flow { zones: Vec::with_capacity(nodes.len()), ..Flow::default() },
            merged: figure.ids().map(first).collect(),
            children: FxHashMap::default(),
            plain: nodes.iter().map(|node| !matches!(node.kind, Kind::Fork | Kind::Join)).collect(),
            entered: vec![false; nodes.len()],
            left: vec![false; nodes.len()],
            completes: vec![false; nodes.len()],
            concurrent: vec![false; nodes.len()],
            ways: FxHashMap::default(),
            bars: FxHashMap::default(),
        };
        for (id, node) in figure.ids().zip(nodes) {
            this.place(figure.parent(id));
            this.plain[id] &= this.merged[id] == id;
            if let Some(parent) = figure.parent(id) {
                this.children.entry(parent).or_default().push(id);
                (this.plain[parent], this.plain[id]) = (false, false);
            }
            if matches!(node.kind, Kind::Region | Kind::Fork) {
                this.around(id).skip(1).for_each(|outer| this.concurrent[outer] = true);
            }
        }
        this
    }

    fn flatten(mut self) -> Result<Flow, Diagnostic> {
        for arrow in self.figure.arrows() {
            self.completes[arrow.from] |= arrow.label.is_none();
            let (from, to) = (self.merged[arrow.from], self.merged[arrow.to]);
            let (outer_from, outer_to) =
                if self.are_plain(arrow) { (from, to) } else { self.apart(from, to) };
            if outer_from != outer_to || from == to {
                (self.left[outer_from], self.entered[outer_to]) = (true, true);
            }
        }
        self.link_arrows()?;
        Ok(self.finish())
    }

    fn are_plain(&self, ends: Arrow) -> bool {
        self.plain[ends.from] && self.plain[ends.to]
    }

    fn link_arrows(&mut self) -> Result<(), Diagnostic> {
        let figure = self.figure;
        self.flow.links.reserve(figure.arrows().len());
        for (index, arrow) in figure.arrows().enumerate() {
            if self.are_plain(arrow) {
                let (from, to) = (arrow.from.0, arrow.to.0);
                self.flow.links.push(Link { from, to, arrow: Some(index as u32) });
                continue;
            }
            let (from, to) = (self.merged[arrow.from], self.merged[arrow.to]);
            let (outer_from, outer_to) = self.apart(from, to);
            if self.within(to, outer_to).any(|outer| figure.nodes[outer].kind == Kind::Region) {
                return Err(Diagnostic::error(Code::Unsupported, "this arrow enters one concurrent region from outside it")
                    .at(arrow.span, "what the other regions do then is not drawn")
                    .help("draw it to the state that holds the regions, or give each region's states their own ids"));
            }
            let way = if figure.exits != Exits::AtEnd && arrow.label.is_some() {
                Way::Anywhere
            } else {
                Way::Out
            };
            let mut source = self.departure(from, way);
            if let Some(abandoned) =
                self.within(from, outer_from).filter(|&outer| self.concurrent[outer]).last()
            {
                // Leaving one region stops the others. A place of its own in between keeps them
                // running for as long as this arrow is not taken.
                let aside = self.place(figure.parent(from));
                self.link(source, aside);
                source = self.leave(abandoned, vec![aside], false);
            }
            let target = self.arrival(to);
            self.flow.links.push(Link { from: source, to: target, arrow: Some(index as u32) });
        }
        Ok(())
    }

    fn finish(mut self) -> Flow {
        let nodes = &self.figure.nodes;
        let mut marked_ends = Vec::new();
        for id in self.figure.ids().filter(|&id| nodes[id].terminal) {
            marked_ends.push(self.way(self.merged[id], Way::Out));
        }
        let is_state = |kind| matches!(kind, Kind::Composite | Kind::Region);
        let top = |&id: &NodeId| {
            self.plain[id] || !self.around(id).skip(1).any(|outer| is_state(nodes[outer].kind))
        };
        let top: Vec<_> =
            self.figure.ids().filter(top).filter(|&id| nodes[id].kind != Kind::Subgraph).collect();
        let mut entered = self.entered.clone();
        for link in &self.flow.links {
            entered.get_mut(link.to as usize).into_iter().for_each(|entered| *entered = true);
        }
        let named = self.figure.starts.iter().map(|&start| self.merged[start]).collect();
        let starts =
            if self.figure.starts.is_empty() { self.starts(&top, &entered) } else { named };
        self.flow.starts = starts.into_iter().map(|start| self.way(start, Way::In)).collect();

        let mut flow = self.flow;
        flow.syncs.retain(|sync| !sync.needs.is_empty() && !sync.puts.is_empty());
        flow.ends = vec![true; flow.zones.len()];
        let needed = flow.syncs.iter().flat_map(|sync| sync.needs.iter().copied());
        for place in flow.links.iter().map(|link| link.from).chain(needed) {
            flow.ends[place as usize] = false;
        }
        marked_ends.into_iter().for_each(|end| flow.ends[end as usize] = true);
        flow
    }

    /// The start markers among `members`, else every box with no way in, else the first box.
    fn starts(&self, members: &[NodeId], entered: &[bool]) -> Vec<NodeId> {
        let nodes = &self.figure.nodes;
        let drawn = || {
            members.iter().copied().filter(|&id| nodes[id].linked && nodes[id].kind != Kind::End)
        };
        let marked = drawn().filter(|&id| nodes[id].kind == Kind::Start || nodes[id].initial);
        let mut starts: Vec<_> = marked.map(|id| self.merged[id]).collect();
        if starts.is_empty() {
            starts.extend(drawn().filter(|&id| self.merged[id] == id && !entered[id]));
        }
        if starts.is_empty() {
            starts.extend(drawn().next());
        }
        starts
    }

    /// Where an arrow from `node` begins. Each arrow from a fork has a place of its own.
    fn departure(&mut self, node: NodeId, way: Way) -> Place {
        match self.figure.nodes[node].kind {
            Kind::Fork => {
                let branch = self.place(self.figure.parent(node));
                self.bar(node, Sync { needs: vec![node.0], ..Sync::default() }).puts.push(branch);
                branch
            }
            Kind::Composite => self.way(node, way),
            _ => self.way(node, Way::Out),
        }
    }

    /// Where an arrow to `node` ends. Each arrow to a join has a place of its own.
    fn arrival(&mut self, node: NodeId) -> Place {
        if self.figure.nodes[node].kind != Kind::Join {
            return self.way(node, Way::In);
        }
        let branch = self.place(self.figure.parent(node));
        self.bar(node, Sync { puts: vec![node.0], ..Sync::default() }).needs.push(branch);
        branch
    }

    fn bar(&mut self, node: NodeId, new: Sync) -> &mut Sync {
        let syncs = &mut self.flow.syncs;
        let index = *self.bars.entry(node).or_insert_with(|| {
            syncs.push(new);
            syncs.len() - 1
        });
        &mut syncs[index]
    }

    fn way(&mut self, node: NodeId, way: Way) -> Place {
        let Some(children) = self.children.get(&node) else { return node.0 };
        if let Some(&place) = self.ways.get(&(node, way)) {
            return place;
        }
        let children = children.clone();
        let place = match way {
            Way::In => self.way_in(node, &children),
            Way::Out => self.way_out(node, &children),
            Way::Anywhere => self.way_from_anywhere(node, &children),
        };
        self.ways.insert((node, way), place);
        place
    }

    fn way_in(&mut self, node: NodeId, children: &[NodeId]) -> Place {
        let regions = self.of_kinds(children, &[Kind::Region]);
        if regions.is_empty() {
            for start in self.starts(children, &self.entered) {
                let start = self.way(start, Way::In);
                self.link(node.0, start);
            }
        } else {
            let puts = regions.into_iter().map(|region| self.way(region, Way::In)).collect();
            self.flow.syncs.push(Sync { needs: vec![node.0], puts, ..Sync::default() });
        }
        node.0
    }

    fn way_out(&mut self, node: NodeId, children: &[NodeId]) -> Place {
        if self.figure.nodes[node].kind == Kind::Subgraph {
            let sinks: Vec<_> =
                children.iter().copied().filter(|&child| !self.left[child]).collect();
            return self.gather(node, if sinks.is_empty() { children } else { &sinks }, Way::Out);
        }
        let regions = self.of_kinds(children, &[Kind::Region]);
        if !regions.is_empty() {
            let exits = regions.into_iter().map(|region| self.way(region, Way::Out)).collect();
            return self.leave(node, exits, false);
        }
        match self.of_kinds(children, &[Kind::End]).first() {
            Some(&end) if self.concurrent[node] => self.leave(node, vec![end.0], true),
            Some(&end) => end.0,
            None => self.way(node, Way::Anywhere),
        }
    }

    fn way_from_anywhere(&mut self, node: NodeId, children: &[NodeId]) -> Place {
        let kinds = [Kind::Box, Kind::Composite, Kind::Region, Kind::End];
        let mut states = self.of_kinds(children, &kinds);
        states
            .retain(|&state| self.figure.nodes[state].linked || self.children.contains_key(&state));
        let composite = self.around(node).find(|&it| self.figure.nodes[it].kind == Kind::Composite);
        if self.figure.exits == Exits::Uml && composite.is_some_and(|it| self.completes[it]) {
            states.retain(|&state| self.figure.nodes[state].kind != Kind::End);
        }
        let anywhere = self.gather(node, &states, Way::Anywhere);
        if states.is_empty() {
            self.link(node.0, anywhere);
        }
        if self.concurrent[node] { self.leave(node, vec![anywhere], false) } else { anywhere }
    }

    /// A place in `node` that the given way out of each of `members` leads to.
    fn gather(&mut self, node: NodeId, members: &[NodeId], way: Way) -> Place {
        let place = self.place(Some(node));
        for &member in members {
            let exit = self.way(member, way);
            self.link(exit, place);
        }
        place
    }

    /// A place just outside `node`, reached from all of `needs` by stopping everything inside.
    fn leave(&mut self, node: NodeId, needs: Vec<Place>, waits: bool) -> Place {
        let mut clears = vec![node.0];
        let mut next = 0;
        while let Some(&zone) = clears.get(next) {
            let inner =
                self.children[&NodeId(zone)].iter().filter(|id| self.children.contains_key(id));
            clears.extend(inner.map(|id| id.0));
            next += 1;
        }
        let outside = self.place(self.figure.parent(node));
        self.flow.syncs.push(Sync { needs, clears, waits, puts: vec![outside] });
        outside
    }

    fn place(&mut self, within: Option<NodeId>) -> Place {
        self.flow.zones.push(within.map_or(TOP, |node| node.0));
        self.flow.zones.len() as Place - 1
    }

    fn link(&mut self, from: Place, to: Place) {
        self.flow.links.push(Link { from, to, arrow: None });
    }

    fn of_kinds(&self, nodes: &[NodeId], kinds: &[Kind]) -> Vec<NodeId> {
        nodes
            .iter()
            .copied()
            .filter(|&node| kinds.contains(&self.figure.nodes[node].kind))
            .collect()
    }

    /// `node`, and what holds it, innermost first.
    fn around(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        let figure = self.figure;
        std::iter::successors(Some(node), move |&node| figure.parent(node))
    }

    /// What holds `node`, up to and with `outer`.
    fn within(&self, node: NodeId, outer: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        let beyond = self.figure.parent(outer);
        self.around(node).skip(1).take_while(move |&holder| Some(holder) != beyond)
    }

    /// The siblings that are, or hold, `a` and `b`. If one holds the other, it is both.
    fn apart(&self, a: NodeId, b: NodeId) -> (NodeId, NodeId) {
        let parent = |node: NodeId| self.figure.parent(node);
        let [below_a, below_b] = [a, b].map(|node| self.around(node).count());
        let level_a = self.around(a).skip(below_a.saturating_sub(below_b));
        let level_b = self.around(b).skip(below_b.saturating_sub(below_a));
        level_a.zip(level_b).find(|&(a, b)| parent(a) == parent(b)).unwrap_or((a, b))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::Span;
    use crate::models::drawing::{Drawing, Node};
    use crate::notations::Notation;

    const KINDS: [Kind; 8] = {
        use Kind::*;
        [Box, Box, Start, End, Fork, Join, Composite, Subgraph]
    };

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn plain_nodes_are_linked_as_any_others_are(
            nodes in prop::collection::vec((0..KINDS.len(), 0..4usize, 0..4usize), 6),
            arrows in prop::collection::vec((0..6u32, 0..6u32), 0..8),
            merge: bool,
        ) {
            let (mut drawing, mut holders) = (Drawing::default(), Vec::new());
            for (kind, name, holder) in nodes {
                let node = Node::new("", KINDS[kind], name.to_string(), Span::default());
                let id = drawing.add(Node { parent: holders.get(holder).copied(), ..node });
                holders.extend(matches!(KINDS[kind], Kind::Composite | Kind::Subgraph).then_some(id));
            }
            for (from, to) in arrows {
                drawing.connect(NodeId(from), NodeId(to), "", Span::default());
            }
            let figure = Figure::new(&drawing, Notation::Mermaid, &Default::default()).unwrap();
            let mut general = Flattener::new(&figure, merge);
            general.plain.fill(false);
            prop_assert_eq!(format!("{:?}", Flow::new(&figure, merge)), format!("{:?}", general.flatten()));
        }
    }
}
