//! Draws a chart, with its symbols on the arrows or in the boxes.

use rustc_hash::FxHashMap;

use super::chart::Chart;
use crate::base::Span;
use crate::meaning::Keys;
use crate::models::drawing::{Arrow, Kind, Node, NodeId};
use crate::models::{Drawing, key};

/// A drawing under construction, whose markers appear when they are first needed.
pub struct Canvas {
    pub drawing: Drawing,
    markers: [Option<NodeId>; 2],
    span: Span,
}

impl Canvas {
    /// `span` is the place of every part, for the writers' warnings.
    pub fn new(span: Span) -> Self {
        Self { drawing: Drawing::default(), markers: [None; 2], span }
    }

    pub fn node(&mut self, id: &str, label: &str) -> NodeId {
        self.drawing.add(Node::new(id, Kind::Box, label, self.span))
    }

    pub fn start(&mut self) -> NodeId {
        *self.markers[0].get_or_insert_with(|| {
            self.drawing.add(Node::new("[*]start", Kind::Start, "", self.span))
        })
    }

    pub fn end(&mut self) -> NodeId {
        *self.markers[1]
            .get_or_insert_with(|| self.drawing.add(Node::new("[*]end", Kind::End, "", self.span)))
    }

    pub fn arrow(&mut self, from: NodeId, to: NodeId, label: &str) {
        self.drawing.connect(from, to, label, self.span);
    }
}

/// Boxes are states. Those with no name are numbered.
pub fn as_states(chart: &Chart, span: Span) -> Drawing {
    let mut canvas = Canvas::new(span);
    let start = canvas.start();
    let taken: Keys =
        chart.states.iter().filter_map(|stop| stop.name.as_deref().map(key)).collect();
    let mut numbered =
        (1..).map(|number| format!("S{number}")).filter(|name| !taken.contains(&key(name)));
    let mut nodes = Vec::new();
    for (state, stop) in chart.states.iter().enumerate() {
        let is_the_end = stop.end && stop.steps.is_empty() && stop.name.is_none() && state > 0;
        let name = (!is_the_end).then(|| stop.name.clone().or_else(|| numbered.next())).flatten();
        nodes.push(name.map(|name| canvas.node("", &name)));
    }
    nodes[0].iter().for_each(|&first| canvas.arrow(start, first, ""));
    for (stop, from) in
        chart.states.iter().zip(&nodes).filter_map(|(stop, node)| Some((stop, (*node)?)))
    {
        for (label, to) in &stop.steps {
            let to = nodes[*to].unwrap_or_else(|| canvas.end());
            canvas.arrow(from, to, label);
        }
        if stop.end {
            let end = canvas.end();
            canvas.arrow(from, end, "");
        } else if stop.steps.is_empty() {
            // A box with no way out would be an end.
            canvas.arrow(from, from, "");
        }
    }
    canvas.drawing
}

/// Boxes are symbols. A state is the arrows from each box before it to each box after it or, where
/// those would be many, a junction.
pub fn as_steps(chart: &Chart, span: Span) -> Drawing {
    let mut canvas = Canvas::new(span);
    let states = chart.states.len();
    let (mut before, mut after) = (vec![Vec::new(); states], vec![Vec::new(); states]);
    before[0].push(canvas.start());
    let mut boxes = FxHashMap::default();
    let mut handed_over = vec![false; states];
    for (state, stop) in chart.states.iter().enumerate() {
        for (label, to) in &stop.steps {
            handed_over[*to] |= label.is_empty();
            if !label.is_empty() {
                after[state].push(*boxes.entry((label, *to)).or_insert_with(|| {
                    let node = canvas.node("", label);
                    before[*to].push(node);
                    node
                }));
            }
        }
    }
    let mut junctions = Vec::new();
    for (state, stop) in chart.states.iter().enumerate() {
        let (ins, outs) = (before[state].len(), stop.steps.len() + usize::from(stop.end));
        let needed = handed_over[state] || outs == 0 || ins * outs > ins + outs + 1;
        junctions.push(needed.then(|| canvas.node("", "")));
    }
    for (state, stop) in chart.states.iter().enumerate() {
        let onward = stop.steps.iter().filter(|(label, _)| label.is_empty());
        after[state].extend(onward.filter_map(|&(_, to)| junctions[to]));
        after[state].extend(stop.end.then(|| canvas.end()));
        if let Some(junction) = junctions[state] {
            for from in std::mem::replace(&mut before[state], vec![junction]) {
                canvas.arrow(from, junction, "");
            }
            if after[state].is_empty() {
                canvas.arrow(junction, junction, "");
            }
        }
        for &from in &before[state] {
            after[state].iter().for_each(|&to| canvas.arrow(from, to, ""));
        }
    }
    without_needless_markers(canvas.drawing)
}

/// A box with no way in is a start, and one with no way out an end, so a marker that says no more
/// than that can go. A box named `start` or `end` needs its marker, to stay a symbol.
fn without_needless_markers(mut drawing: Drawing) -> Drawing {
    for (kind, word) in [(Kind::End, "end"), (Kind::Start, "start")] {
        let Some(marker) = drawing.find(|node| node.kind == kind) else {
            continue;
        };
        let ends = |arrow: &Arrow| {
            if kind == Kind::Start { (arrow.from, arrow.to) } else { (arrow.to, arrow.from) }
        };
        let (mut ways, mut links) = (vec![0; drawing.nodes.len()], vec![0; drawing.nodes.len()]);
        for (outer, inner) in drawing.arrows.iter().map(ends) {
            ways[inner] += 1;
            links[outer] += 1;
        }
        let is_obvious = |(_, inner): (NodeId, NodeId)| {
            let label = &drawing.nodes[inner].label;
            // With no arrow left, the box would be decoration.
            ways[inner] == 1 && links[inner] > 0 && !label.is_empty() && key(label) != word
        };
        if drawing.arrows.iter().map(ends).filter(|&(outer, _)| outer == marker).all(is_obvious) {
            drawing.arrows.retain(|arrow| ends(arrow).0 != marker);
            drawing.nodes.remove(marker.index());
            for node in drawing.arrows.iter_mut().flat_map(|arrow| [&mut arrow.from, &mut arrow.to])
            {
                node.0 -= u32::from(*node > marker);
            }
        }
    }
    drawing
}

/// Puts the arrows in an order in which, loops aside, each box is entered before it is left.
pub fn sort_arrows(drawing: &mut Drawing) {
    let mut next = vec![Vec::new(); drawing.nodes.len()];
    drawing.arrows.iter().for_each(|arrow| next[arrow.from].push(arrow.to));
    let (mut seen, mut finished) = (vec![false; next.len()], vec![0; next.len()]);
    let mut clock = 0;
    for root in drawing.ids() {
        let mut path = Vec::from_iter((!std::mem::replace(&mut seen[root], true)).then_some(root));
        while let Some(&node) = path.last() {
            match next[node].pop() {
                Some(to) => path.extend((!std::mem::replace(&mut seen[to], true)).then_some(to)),
                None => {
                    clock += 1;
                    finished[node] = clock;
                    path.pop();
                }
            }
        }
    }
    drawing.arrows.sort_by_key(|arrow| std::cmp::Reverse(finished[arrow.from]));
}

/// Puts the nodes of a flat drawing in the order in which its arrows name them, so that a writer
/// need declare none ahead.
pub fn sort_nodes(drawing: &mut Drawing) {
    let mut numbers = vec![None; drawing.nodes.len()];
    let mut nodes = Vec::new();
    let named = drawing.arrows.iter().flat_map(|arrow| [arrow.from, arrow.to]);
    for node in named.chain(drawing.ids()) {
        numbers[node].get_or_insert_with(|| {
            nodes.push(drawing.nodes[node].clone());
            NodeId::new(nodes.len() - 1)
        });
    }
    drawing.nodes = nodes;
    for node in drawing.arrows.iter_mut().flat_map(|arrow| [&mut arrow.from, &mut arrow.to]) {
        *node = numbers[*node].unwrap_or_default();
    }
}

/// Draws the markers as the boxes `Start` and `End`, which every version of Mermaid has. A box is a
/// start only along with every other that has no way in, so then the marker must stay.
pub fn spell_out_markers(drawing: &mut Drawing) {
    let (mut entered, mut left) =
        (vec![false; drawing.nodes.len()], vec![false; drawing.nodes.len()]);
    drawing.arrows.iter().for_each(|arrow| (left[arrow.from], entered[arrow.to]) = (true, true));
    let sources = (0..left.len()).filter(|&node| left[node] && !entered[node]).count();
    for node in drawing.nodes.iter_mut().filter(|node| node.id.starts_with("[*]")) {
        let label = match node.kind {
            Kind::Start if sources == 1 => "Start",
            Kind::End => "End",
            _ => continue,
        };
        *node = Node::new("", Kind::Box, label, node.span);
    }
}
