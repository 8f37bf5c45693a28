//! Builds the drawing from a flowchart's statements.
//!
//! A node shows the last label that it was given, and lies in the first subgraph to close that
//! mentions it. A subgraph and a node with one id are one thing.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::base::{Diagnostic, Limit, Limits, Span, Text};
use crate::models::Drawing;
use crate::models::drawing::{Arrow, Heads, Kind, Node, NodeId};
use crate::notations::mermaid::cursor::misread;
use crate::notations::mermaid::extras::{Extras, Link, Look};
use crate::notations::mermaid::label::shown;
use crate::notations::mermaid::words::brief;

pub struct Entry<'a> {
    node: Node,
    /// Where the source first shows it.
    first: Span,
    labelled: bool,
    pub look: Look<'a>,
    /// Only `style` statements mention it.
    pub only_styled: bool,
    /// It is a subgraph that is drawn as one box.
    pub collapsed: bool,
}

#[derive(Default)]
pub struct Builder<'a> {
    pub entries: Vec<Entry<'a>>,
    ids: FxHashMap<Cow<'a, str>, NodeId>,
    pub arrows: Vec<(Arrow, Link<'a>)>,
    /// The subgraphs in the order in which they close.
    closed: Vec<NodeId>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Builder<'a> {
    pub fn find(&self, id: &str) -> Option<NodeId> {
        self.ids.get(id).copied()
    }

    pub fn id(&self, node: NodeId) -> &str {
        &self.entries[node].node.id
    }

    pub fn is_subgraph(&self, node: NodeId) -> bool {
        self.entries[node].node.kind == Kind::Subgraph
    }

    pub fn mention(&mut self, id: Cow<'a, str>, span: Span) -> NodeId {
        if let Some(node) = self.find(&id) {
            self.entries[node].only_styled = false;
            return node;
        }
        let node = NodeId::new(self.entries.len());
        self.entries.push(Entry {
            node: Node::new(&*id, Kind::Box, shown(&id, false), span),
            first: span,
            labelled: false,
            look: Look::default(),
            only_styled: false,
            collapsed: false,
        });
        self.ids.insert(id, node);
        node
    }

    pub fn label(&mut self, node: NodeId, label: Text, span: Span) {
        let Entry { node, labelled, .. } = &mut self.entries[node];
        if node.kind == Kind::Subgraph || (*labelled && node.label == label) {
            return;
        }
        if *labelled {
            self.warnings.push(
                misread(format!("Mermaid draws `{}` once, with this label", brief(&node.id)), span)
                    .at(node.span, "this label is not shown")
                    .help("give two boxes two ids"),
            );
        }
        (node.label, node.span, *labelled) = (label, span, true);
    }

    pub fn close_subgraph(
        &mut self,
        id: Option<String>,
        title: Text,
        span: Span,
        members: &[NodeId],
    ) -> NodeId {
        let id = id.unwrap_or_else(|| format!("subGraph{}", self.closed.len()));
        let subgraph = self.mention(id.into(), span);
        let Entry { node, first, .. } = &mut self.entries[subgraph];
        if node.kind != Kind::Subgraph {
            (node.kind, node.label, node.span, *first) =
                (Kind::Subgraph, title, span, span.min(*first));
        }
        for &member in members.iter().filter(|&&member| member != subgraph) {
            self.entries[member].node.parent.get_or_insert(subgraph);
        }
        self.closed.push(subgraph);
        subgraph
    }

    pub fn finish(
        mut self,
        limits: &Limits,
        extras: &mut Extras<'a>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Drawing, Diagnostic> {
        self.break_cycles(limits)?;
        let stand_ins = self.stand_ins(limits)?;
        self.assign_kinds();
        warnings.append(&mut self.warnings);

        let mut kept: Vec<_> = NodeId::first(stand_ins.len())
            .zip(self.entries)
            .filter(|(node, _)| stand_ins[*node] == *node)
            .collect();
        kept.sort_by_key(|(_, entry)| entry.first.start);
        let mut places = vec![NodeId(0); stand_ins.len()];
        for (place, (node, _)) in kept.iter().enumerate() {
            places[*node] = NodeId::new(place);
        }
        let mut drawing = Drawing::default();
        for (_, Entry { node, look, .. }) in kept {
            let node =
                drawing.add(Node { parent: node.parent.map(|parent| places[parent]), ..node });
            if look != Look::default() {
                extras.looks.push((node, look));
            }
        }
        for (arrow, link) in self.arrows {
            let (from, to) = (stand_ins[arrow.from], stand_ins[arrow.to]);
            if from != to || (from, to) == (arrow.from, arrow.to) {
                drawing.arrows.push(Arrow { from: places[from], to: places[to], ..arrow });
                extras.links.push(link);
            }
        }
        Ok(drawing)
    }

    fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.entries[node].node.parent, |&node| {
            self.entries[node].node.parent
        })
    }

    /// If subgraph `a` mentions `b` and `b` mentions `a`, the one that closes last holds the other.
    fn break_cycles(&mut self, limits: &Limits) -> Result<(), Diagnostic> {
        let mut ranks = FxHashMap::default();
        let mut claims = Vec::new();
        for (rank, &subgraph) in self.closed.iter().enumerate() {
            ranks.entry(subgraph).or_insert(rank);
            claims
                .extend(self.entries[subgraph].node.parent.take().map(|parent| (subgraph, parent)));
        }
        claims.sort_by_key(|(_, parent)| std::cmp::Reverse(ranks.get(parent).copied()));
        for (subgraph, parent) in claims {
            let mut ring = false;
            for (depth, outer) in self.ancestors(parent).enumerate() {
                limits.check(Limit::Nesting, depth, self.entries[subgraph].node.span)?;
                ring |= outer == subgraph;
            }
            self.entries[subgraph].node.parent = (!ring).then_some(parent);
        }
        Ok(())
    }

    /// For each node, the outermost collapsed subgraph that hides it, or else the node itself.
    fn stand_ins(&self, limits: &Limits) -> Result<Vec<NodeId>, Diagnostic> {
        let stand_in = |node: NodeId| {
            self.ancestors(node).enumerate().try_fold(node, |shown, (depth, outer)| {
                limits.check(Limit::Nesting, depth + 1, self.entries[node].node.span)?;
                Ok(if self.entries[outer].collapsed { outer } else { shown })
            })
        };
        NodeId::first(self.entries.len()).map(stand_in).collect()
    }

    fn assign_kinds(&mut self) {
        let mut entered = vec![false; self.entries.len()];
        let mut left = entered.clone();
        for (arrow, _) in &self.arrows {
            let both = arrow.heads == Heads::Both;
            (left[arrow.from], entered[arrow.to]) = (true, true);
            left[arrow.to] |= both;
            entered[arrow.from] |= both;
        }
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let node = &mut entry.node;
            if entry.only_styled && node.kind != Kind::Subgraph {
                let message =
                    format!("nothing else mentions `{}`, so Mermaid adds a box", brief(&node.id));
                self.warnings
                    .push(misread(message, node.span).help("correct the id, or remove this line"));
            }
            if entry.collapsed {
                node.kind = Kind::Box;
                let message = "this subgraph is collapsed, so Mermaid draws it as one box";
                self.warnings
                    .push(misread(message, node.span).note("what it holds is not compared"));
            } else if entry.look.is_picture() && !entry.labelled {
                node.label.clear();
            } else if node.kind != Kind::Subgraph && !entry.look.is_picture() {
                node.kind = match (entry.look.shape.kind(), entered[index], left[index]) {
                    (Kind::Start, false, true) => Kind::Start,
                    (Kind::End, true, false) => Kind::End,
                    (Kind::Decision, ..) if !node.label.is_empty() => Kind::Decision,
                    _ => Kind::Box,
                };
                if !entry.look.shape.shows_text() {
                    node.label.clear();
                }
            }
        }
    }
}
