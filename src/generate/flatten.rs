//! From drawing to drawing: the same boxes, labels and order, in a shape that the target can hold.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::Target;
use super::draw::Canvas;
use super::fold::label_for;
use crate::base::{Span, Text};
use crate::meaning::{Exits, Figure, Flow, Keys, Label, Role};
use crate::models::drawing::{Kind, Node, NodeId};
use crate::models::parts::Parts;
use crate::models::{Directives, Drawing, Reading, key, label};
use crate::notations::Form;

/// Moves the guards and actions that have columns of their own into the labels of their arrows.
pub fn label_clauses(figure: &mut Figure, directives: &Directives) {
    for clauses in figure.drawing.clauses.iter().filter(|_| directives.guards_ignore.is_none()) {
        let events = text(figure.label(figure.arrow(clauses.arrow)));
        let whole = Parts { events: &events, guard: &clauses.guard, action: &clauses.action };
        figure.relabel(clauses.arrow, Label::new(&whole.to_string()));
    }
}

/// The figure as it was drawn, if the target can hold all of it and no directive moved its start
/// or ends.
pub fn unchanged(figure: &Figure, reading: Reading, target: Target) -> Option<Drawing> {
    let drawn = &figure.drawing.nodes;
    let as_drawn = |(id, node): (NodeId, &Node)| {
        let title = label::title(&node.label, &node.body);
        target.form().holds(node.kind) && figure.nodes[id].terminal == title.terminal
    };
    // Only a flowchart can leave its start to the order of its boxes.
    let nested = drawn.iter().any(|node| !Form::Boxes.holds(node.kind));
    let fits = nested
        || (target.form() == Form::Flowchart
            && figure.notation.has_ids()
            && figure.drawing.script.is_none());
    let plain = figure.starts.is_empty()
        && figure.exits == Exits::AtEnd
        && figure.nodes.len() == drawn.len();
    (fits && plain && figure.drawing.iter().all(as_drawn)).then(|| {
        let mut drawing = Drawing::default();
        drawing.nodes.extend(figure.ids().map(|id| node(figure, id, reading)));
        for arrow in figure.arrows() {
            drawing.connect(arrow.from, arrow.to, &text(figure.label(arrow)), arrow.span);
        }
        drawing
    })
}

/// The figure with nothing but boxes, junctions and one marker of each kind. `flow` is its own, and
/// must have no concurrency. Boxes with no arrows are kept only with `decoration`.
pub fn flatten(
    figure: &Figure,
    flow: &Flow,
    reading: Reading,
    decoration: bool,
    span: Span,
) -> Drawing {
    let places = flow.zones.len();
    let (start, end) = (places, places + 1);
    let kind = |place: usize| figure.nodes.get(place).map(|node| node.kind);
    let is_drawn = |place: usize| {
        matches!(
            kind(place),
            Some(Kind::Box | Kind::Decision | Kind::Choice | Kind::Join | Kind::Fork)
        )
    };
    let mut links: Vec<_> = flow
        .links
        .iter()
        .map(|link| {
            let label = link.arrow.and_then(|arrow| figure.label(figure.arrow(arrow as usize)));
            Some(Link { from: link.from as usize, to: link.to as usize, label: text(label) })
        })
        .collect();
    let (mut entered, mut left) = (vec![false; places], vec![false; places]);
    for link in &flow.links {
        (left[link.from as usize], entered[link.to as usize]) = (true, true);
    }

    // Markers are drawn only where the source has them, or where the start or an end would be lost.
    let mut starts: Vec<_> = flow.starts.iter().map(|&start| start as usize).collect();
    starts.sort_unstable();
    let sources = (0..places).filter(|&place| left[place] && !entered[place]);
    let marked =
        !sources.eq(starts.iter().copied()) || starts.iter().any(|&place| !is_drawn(place));
    let silent = |from, to| Some(Link { from, to, label: String::new() });
    links.splice(0..0, starts.iter().filter(|_| marked).map(|&place| silent(start, place)));
    let ends = (0..places)
        .filter(|&place| flow.ends[place] && (entered[place] || starts.contains(&place)));
    links.extend(
        ends.filter(|&place| left[place] || !is_drawn(place)).map(|place| silent(place, end)),
    );
    let links = contract(links, (0..places).filter(|&place| !is_drawn(place)), places + 2);

    let mut linked = vec![[false; 2]; places + 2];
    links.iter().for_each(|link| (linked[link.from][1], linked[link.to][0]) = (true, true));
    let mut canvas = Canvas::new(span);
    let mut nodes = vec![None; places + 2];
    nodes[start] = linked[start][1].then(|| canvas.start());
    for place in 0..places {
        let [entered, left] = linked[place];
        // A box that was merged into another of its name is linked, but has no links of its own.
        let alone = is_drawn(place)
            && ((decoration && !figure.nodes[place].linked) || starts.contains(&place));
        if is_drawn(place) && (entered || left || alone) {
            let id = NodeId::new(place);
            let mut made = Node { parent: None, ..node(figure, id, reading) };
            if made.kind != Kind::Decision || made.label.is_empty() {
                made.kind = Kind::Box;
            }
            // A `start` that has gained a way in, or an `end` a way out, would become a symbol.
            let gained = |name: &Label| if name.key == "start" { entered } else { left };
            if figure.nodes[id].role == Role::Terminus && figure.name(id).is_some_and(gained) {
                made.label.clear();
            }
            nodes[place] = Some(canvas.drawing.add(made));
        } else if entered || left {
            nodes[place] = Some(canvas.node("", ""));
        }
    }
    nodes[end] = linked[end][0].then(|| canvas.end());
    for link in links {
        if let (Some(from), Some(to)) = (nodes[link.from], nodes[link.to]) {
            canvas.arrow(from, to, &link.label);
        }
    }
    canvas.drawing
}

#[derive(Clone)]
struct Link {
    from: usize,
    to: usize,
    label: String,
}

/// Removes each of the `silent` places that can go without multiplying arrows or joining labels.
fn contract(
    mut links: Vec<Option<Link>>,
    silent: impl Iterator<Item = usize>,
    places: usize,
) -> Vec<Link> {
    let mut touching = vec![Vec::new(); places];
    // A joined link keeps the place of the link that it was drawn as.
    let mut ranks: Vec<usize> = (0..links.len()).collect();
    for (index, link) in links.iter().flatten().enumerate() {
        touching[link.from].push(index);
        touching[link.to].push(index);
    }
    for place in silent {
        let live =
            || touching[place].iter().filter_map(|&index| Some((index, links[index].as_ref()?)));
        let ins: Vec<_> = live()
            .filter(|(_, link)| link.to == place)
            .map(|(at, link)| (at, link.clone()))
            .collect();
        let outs: Vec<_> = live()
            .filter(|(_, link)| link.from == place)
            .map(|(at, link)| (at, link.clone()))
            .collect();
        let labelled =
            |links: &[(usize, Link)]| links.iter().any(|(_, link)| !link.label.is_empty());
        let loops = ins.iter().any(|(_, link)| link.from == place);
        let lost = ins.is_empty() && labelled(&outs);
        if loops || lost || (labelled(&ins) && labelled(&outs)) || ins.len().min(outs.len()) > 1 {
            continue;
        }
        touching[place].clone().into_iter().for_each(|index| links[index] = None);
        for ((first, into), (second, onward)) in
            ins.iter().flat_map(|a| outs.iter().map(move |b| (a, b)))
        {
            touching[into.from].push(links.len());
            touching[onward.to].push(links.len());
            ranks.push(
                ranks[if outs.len() > 1 || !onward.label.is_empty() { *second } else { *first }],
            );
            links.push(Some(Link {
                from: into.from,
                to: onward.to,
                label: into.label.clone() + &onward.label,
            }));
        }
    }
    let mut ranked: Vec<_> =
        ranks.into_iter().zip(links).filter_map(|(rank, link)| Some((rank, link?))).collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, link)| link).collect()
}

/// A node with the name that it goes by.
fn node(figure: &Figure, id: NodeId, reading: Reading) -> Node {
    let mut node = figure.drawing.nodes[id].clone();
    if !figure.notation.has_ids() {
        node.id.clear();
    }
    let name = figure.name(id).filter(|name| !name.is_hidden() || reading != Reading::Arrows);
    let name = name.map(|name| text(Some(name)));
    if let Some(name) = name.filter(|name| *name != label::title(&node.label, &node.body).name) {
        (node.label, node.body) = (name.into(), Text::new());
    }
    node
}

/// A label with its directives applied.
fn text(label: Option<&Label>) -> String {
    let Some(label) = label.filter(|label| !label.is_hidden()) else { return String::new() };
    let as_written = label::meaning(&label.text, Span::default()) == *label.meaning();
    (!as_written)
        .then(|| label_for(label.meaning()))
        .flatten()
        .unwrap_or_else(|| label.text.to_string())
}

/// Gives a drawing the direction of its source, and each label the rule line that it has there.
pub fn keep_looks(drawing: &mut Drawing, source: &Drawing) {
    drawing.direction = source.direction;
    let ruled = source.arrows.iter().filter(|arrow| arrow.rule > 0);
    let rules: BTreeMap<_, _> = ruled.map(|arrow| (&arrow.label, arrow.rule)).collect();
    for arrow in &mut drawing.arrows {
        arrow.rule = rules.get(&arrow.label).copied().unwrap_or(0);
    }
}

/// The boxes that share a name, and with `junctions` those that have none, by the key of that name.
pub fn namesakes(drawing: &Drawing, junctions: bool) -> Vec<Vec<NodeId>> {
    let mut linked = vec![false; drawing.nodes.len()];
    drawing.arrows.iter().for_each(|arrow| (linked[arrow.from], linked[arrow.to]) = (true, true));
    let mut by_name: BTreeMap<String, Vec<NodeId>> = BTreeMap::new();
    for (id, node) in drawing.iter() {
        if linked[id] && matches!(node.kind, Kind::Box | Kind::Decision) {
            by_name.entry(key(&name(node))).or_default().push(id);
        }
    }
    by_name.retain(|name, ids| if name.is_empty() { junctions } else { ids.len() > 1 });
    by_name.into_values().collect()
}

/// Numbers the boxes of each set.
pub fn name_apart(drawing: &mut Drawing, sets: &[Vec<NodeId>]) {
    let mut taken: Keys = drawing.nodes.iter().map(|node| key(&name(node))).collect();
    for ids in sets {
        let shared = name(&drawing.nodes[ids[0]]).replace('\n', " ");
        let base = if shared.is_empty() { "junction" } else { &shared };
        let names = (1..).map(|number| format!("{base} ({number})"));
        for (&id, name) in ids.iter().zip(names.filter(|name| taken.insert(key(name)))) {
            drawing.nodes[id].label = name.into();
        }
    }
}

fn name(node: &Node) -> Cow<'_, str> {
    label::title(&node.label, &node.body).name
}
