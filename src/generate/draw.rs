//! Draws the states of a machine, and puts a drawing in the order in which it is best written.

use super::chart::Chart;
use crate::base::Span;
use crate::layout::reach_order;
use crate::meaning::Keys;
use crate::models::drawing::{Kind, Node, NodeId};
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

/// Puts the arrows in the order in which runs reach them, which Mermaid's layout then follows.
pub fn sort_arrows(drawing: &mut Drawing) {
    let links: Vec<_> = drawing.arrows.iter().map(|a| (a.from.index(), a.to.index())).collect();
    let mut roots: Vec<_> = (0..drawing.nodes.len()).collect();
    roots.sort_by_key(|&node| drawing.nodes[node].kind != Kind::Start);
    let order = reach_order(&roots, &links);
    drawing.arrows.sort_by_key(|arrow| (order[arrow.from], order[arrow.to]));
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
