//! The order of a diagram's statements.
//!
//! Arrows keep their order, except that those inside one container are written together. A node is
//! declared on a line of its own only where an arrow would bring it in too early or not at all, so
//! nodes keep their order too. The cost is a sort of the nodes and of the arrows.

use crate::models::Drawing;
use crate::models::drawing::{Arrow, Kind, Node, NodeId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Node(NodeId),
    /// An index into [`Drawing::arrows`].
    Arrow(usize),
    Open(NodeId),
    Close(NodeId),
}

/// How a form brings a node in.
#[derive(Clone, Copy, PartialEq)]
pub enum Mention {
    /// In an arrow, or on a line of its own.
    Anywhere,
    /// On a line of its own, before its arrows.
    Declared,
    /// Only in an arrow that is written in the node's container.
    InArrow,
}

/// What is to be written directly inside one container, or at top level.
#[derive(Clone, Default)]
struct Scope {
    /// Nodes and blocks, by the first node that each shows.
    nodes: Vec<(usize, Item)>,
    /// Arrows and blocks, by the first arrow that each shows.
    arrows: Vec<(usize, Item)>,
}

pub fn outline(drawing: &Drawing, mention: impl Fn(&Node) -> Mention) -> Vec<Item> {
    let mention = |node: NodeId| mention(&drawing.nodes[node]);
    let mut done = vec![[false; 2]; drawing.nodes.len()];
    let mut written: Vec<_> = (scopes(drawing, &mention).into_iter())
        .map(|scope| arrange(drawing, scope, &mention, &mut done).into_iter())
        .collect();

    let mut items = Vec::new();
    let mut open = Vec::new();
    loop {
        let item = written[slot(open.last().copied())].next();
        let Some(item) = item.or_else(|| open.pop().map(Item::Close)) else { return items };
        if let Item::Open(container) = item {
            open.push(container);
        }
        items.push(item);
    }
}

fn slot(container: Option<NodeId>) -> usize {
    container.map_or(0, |node| node.index() + 1)
}

fn is_container(node: &Node) -> bool {
    matches!(node.kind, Kind::Composite | Kind::Region | Kind::Subgraph)
}

fn scopes(drawing: &Drawing, mention: &impl Fn(NodeId) -> Mention) -> Vec<Scope> {
    let parent = |node: NodeId| drawing.nodes[node].parent;
    let mut scopes = vec![Scope::default(); drawing.nodes.len() + 1];
    // Each container is entered in its own scope once, by the first thing that it holds.
    let mut enter = |inner: Option<NodeId>,
                     key: usize,
                     item: Item,
                     list: fn(&mut Scope) -> &mut Vec<(usize, Item)>| {
        let mut entry = Some((inner, item));
        while let Some((container, item)) = entry {
            let list = list(&mut scopes[slot(container)]);
            entry = container.filter(|_| list.is_empty()).map(|it| (parent(it), Item::Open(it)));
            list.push((key, item));
        }
    };
    for node in drawing.ids().filter(|&node| mention(node) != Mention::InArrow) {
        enter(parent(node), node.index(), Item::Node(node), |scope| &mut scope.nodes);
    }
    for (index, &Arrow { from, to, .. }) in drawing.arrows.iter().enumerate() {
        // A mention inside a container would move a node there; one at top level moves nothing.
        let container = match [from, to].into_iter().find(|&end| mention(end) == Mention::InArrow) {
            Some(marker) => parent(marker),
            None => parent(from).filter(|_| parent(from) == parent(to)),
        };
        enter(container, index, Item::Arrow(index), |scope| &mut scope.arrows);
    }
    scopes
}

/// Merges a scope's nodes into its arrows. `done` says of each node whether it has been mentioned,
/// and whether its block has been written.
fn arrange(
    drawing: &Drawing,
    scope: Scope,
    mention: &impl Fn(NodeId) -> Mention,
    done: &mut [[bool; 2]],
) -> Vec<Item> {
    let mut items = Vec::new();
    // A container that an arrow has brought in still needs its block, even if that is empty.
    let blocks: Vec<_> = (scope.nodes.iter())
        .filter_map(|&(_, item)| match item {
            Item::Node(node) if is_container(&drawing.nodes[node]) => {
                Some((usize::MAX, Item::Open(node)))
            }
            _ => None,
        })
        .collect();
    let mut nodes = scope.nodes.into_iter().chain(blocks).peekable();
    for step in scope.arrows.into_iter().map(|(_, item)| Some(item)).chain([None]) {
        let ends = match step {
            Some(Item::Arrow(arrow)) => vec![drawing.arrows[arrow].from, drawing.arrows[arrow].to],
            Some(Item::Open(container)) => vec![container],
            _ => vec![],
        };
        let last = ends.iter().copied().filter(|&end| mention(end) != Mention::InArrow).max();
        let last = last.map(NodeId::index);
        let mut due: Vec<_> =
            std::iter::from_fn(|| nodes.next_if(|&(node, _)| step.is_none() || Some(node) <= last))
                .map(|(_, item)| item)
                .filter(|item| !matches!(*item, Item::Node(node) if done[node][0]))
                .collect();
        for &end in ends.iter().rev().filter(|&&end| mention(end) == Mention::Anywhere) {
            done[end][0] |= due.pop_if(|item| *item == Item::Node(end)).is_some();
        }
        for item in due.into_iter().chain(step) {
            match item {
                Item::Node(node) | Item::Open(node) if is_container(&drawing.nodes[node]) => {
                    if !std::mem::replace(&mut done[node], [true; 2])[1] {
                        items.push(Item::Open(node));
                    }
                }
                _ => items.push(item),
            }
        }
    }
    items
}
