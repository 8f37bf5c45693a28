//! Deals out the patch of a machine that is split over several tables or lists.

use rustc_hash::FxHashMap;

use crate::models::drawing::{Arrow, Kind, Node, NodeId};
use crate::models::patch::Patch;
use crate::models::{Drawing, key, label};

/// One patch for each of the `parts` that `whole` was read from. A new arrow goes to the last part
/// with an arrow from its source, or else with one to it.
pub fn of(patch: &Patch, whole: &Drawing, parts: &[Drawing]) -> Vec<Patch> {
    let all = patch.extended(whole.clone());
    let mut shares = Vec::from_iter(parts.iter().map(|part| Share::new(part, patch)));
    let (mut places, mut leaving, mut entering) =
        <(FxHashMap<_, Vec<_>>, FxHashMap<_, _>, FxHashMap<_, _>)>::default();
    let identity = |drawing: &Drawing, arrow: &Arrow| {
        (arrow.span, [arrow.from, arrow.to].map(|end| name(&drawing.nodes[end])))
    };
    for (part, drawing) in parts.iter().enumerate() {
        for (at, arrow) in drawing.arrows.iter().enumerate().rev() {
            places.entry(identity(drawing, arrow)).or_default().push((part, at));
            leaving.insert(name(&drawing.nodes[arrow.from]), part);
            entering.insert(name(&drawing.nodes[arrow.to]), part);
        }
    }
    let mut added = Vec::new();
    for (index, old) in whole.arrows.iter().enumerate() {
        // An arrow that a wildcard draws from another part's state is in no part.
        let place = places.get_mut(&identity(whole, old)).and_then(Vec::pop);
        let Some(new) = patch.changed.get(&index) else { continue };
        let stays = new.as_ref().filter(|new| new.from == old.from && place.is_some());
        added.extend(new.as_ref().filter(|_| stays.is_none()));
        if let Some((part, at)) = place {
            let new = stays.map(|new| shares[part].arrow(&all, new));
            shares[part].patch.changed.insert(at, new);
        }
    }
    for arrow in added.into_iter().chain(&patch.added) {
        let source = name(&all.nodes[arrow.from]);
        let first_or_last = if source.0 == Kind::Start { 0 } else { parts.len() - 1 };
        let part = leaving.get(&source).or(entering.get(&source)).map_or(first_or_last, |it| *it);
        entering.entry(name(&all.nodes[arrow.to])).or_insert(part);
        let arrow = shares[part].arrow(&all, arrow);
        shares[part].patch.added.push(arrow);
    }
    for share in &mut shares {
        let removed = patch.removed_nodes.iter().map(|&node| name(&all.nodes[node]));
        share.patch.removed_nodes.extend(removed.filter_map(|name| share.ids.get(&name)));
    }
    shares.into_iter().map(|share| share.patch).collect()
}

struct Share {
    patch: Patch,
    /// The part's nodes by their names, new ones included.
    ids: FxHashMap<(Kind, String), NodeId>,
    /// How many nodes it had.
    own: usize,
}

impl Share {
    fn new(part: &Drawing, whole: &Patch) -> Self {
        let patch = Patch { parts: whole.parts.clone(), ..Patch::default() };
        let ids = part.iter().map(|(id, node)| (name(node), id)).collect();
        Self { patch, ids, own: part.nodes.len() }
    }

    /// An arrow of `all` between the part's own nodes.
    fn arrow(&mut self, all: &Drawing, arrow: &Arrow) -> Arrow {
        let [from, to] = [arrow.from, arrow.to].map(|end| {
            let node = &all.nodes[end];
            *self.ids.entry(name(node)).or_insert_with(|| {
                let title = label::title(&node.label, &node.body).name;
                self.patch.added_nodes.push(Node::new(&*node.id, node.kind, &*title, node.span));
                NodeId::new(self.own + self.patch.added_nodes.len() - 1)
            })
        });
        Arrow { from, to, ..arrow.clone() }
    }
}

fn name(node: &Node) -> (Kind, String) {
    (node.kind, key(&label::title(&node.label, &node.body).name))
}
