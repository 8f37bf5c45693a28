//! Carries an author's names over from a stale drawing to the one that replaces it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::chart::{Chart, Stop};
use crate::meaning::{Figure, Keys, Label};
use crate::models::drawing::{Arrow, Kind, Node, NodeId};
use crate::models::{Drawing, key, label};

/// The key of a label, whether or not it is quoted.
fn plain_key(text: &str) -> String {
    key(text.trim_start_matches("%s").trim_matches('"'))
}

/// Whether an old label, which was `written` so, stands for what a new one says.
fn says(old: &Label, written: &str, new: &str) -> bool {
    !old.is_hidden() && [&old.text, written].iter().any(|old| plain_key(old) == plain_key(new))
}

fn whole_text(node: &Node) -> String {
    label::title(&node.label, &node.body).name.into_owned()
}

fn id_of(old: &Figure, node: NodeId) -> String {
    if old.notation.has_ids() { old.drawing.nodes[node].id.to_string() } else { String::new() }
}

/// A state of the new drawing.
#[derive(Clone, Copy)]
struct Follower {
    /// In the chart.
    state: usize,
    /// The old box whose name it takes.
    node: Option<NodeId>,
    /// The old box that its runs led to, even if that has become another state.
    guide: Option<NodeId>,
}

/// Follows the chart and the old drawing side by side. Each old state that a run still reaches
/// keeps its name, even where the chart has merged it with another, and each old label its wording.
pub fn states(chart: &Chart, old: &Figure) -> Chart {
    let drawn = old.drawing;
    let mut leaving: FxHashMap<NodeId, Vec<&Arrow>> = FxHashMap::default();
    drawn.arrows.iter().for_each(|arrow| leaving.entry(arrow.from).or_default().push(arrow));
    let labels: FxHashMap<_, _> =
        old.arrows().filter_map(|arrow| Some((arrow.span, old.label(arrow)?))).collect();
    let is_same = |arrow: &&&Arrow, new: &str| {
        labels.get(&arrow.span).is_some_and(|label| says(label, &arrow.label, new))
    };
    let boxes = || drawn.ids().filter_map(|node| Some((&*old.name(node)?.key, node)));
    let by_name: FxHashMap<_, _> = boxes().collect();
    let rules: Keys =
        chart.states.iter().filter_map(|stop| stop.name.as_deref().map(key)).collect();

    let mut followers: Vec<Follower> = Vec::new();
    let (mut of_box, mut of_state) = (FxHashMap::default(), FxHashMap::default());
    let mut number = |state: usize, followed: Option<NodeId>, followers: &mut Vec<Follower>| {
        let guide = match &chart.states[state].name {
            Some(name) => by_name.get(&*key(name)).copied(),
            None => followed
                .filter(|&node| old.name(node).is_some_and(|name| !rules.contains(&*name.key))),
        };
        let node = guide
            .filter(|node| of_box.get(node).is_none_or(|&at: &usize| followers[at].state == state));
        let known = node.map_or(of_state.get(&state), |node| of_box.get(&node)).copied();
        known.unwrap_or_else(|| {
            of_box.extend(node.map(|node| (node, followers.len())));
            of_state.entry(state).or_insert(followers.len());
            followers.push(Follower { state, node, guide });
            followers.len() - 1
        })
    };
    let is_top_start =
        |node: NodeId| drawn.nodes[node].kind == Kind::Start && drawn.nodes[node].parent.is_none();
    match drawn.arrows.iter().find(|arrow| is_top_start(arrow.from)) {
        // The old drawing took its first step from the marker itself, and so does the new one.
        Some(arrow) if !arrow.label.is_empty() && chart.states[0].name.is_none() => {
            followers.push(Follower { state: 0, node: None, guide: Some(arrow.from) });
        }
        marked => {
            let first = marked.map(|arrow| arrow.to).or(boxes().next().map(|(_, node)| node));
            number(0, first, &mut followers);
        }
    }

    let mut states = Vec::new();
    while let Some(&Follower { state, node, guide }) = followers.get(states.len()) {
        let own = guide.and_then(|node| leaving.get(&node)).map_or(&[][..], Vec::as_slice);
        let mut steps = Vec::new();
        for (new, to) in &chart.states[state].steps {
            let arrow = own.iter().find(|arrow| is_same(arrow, new));
            let elsewhere = || {
                drawn
                    .arrows
                    .iter()
                    .find(|arrow| is_same(&arrow, new) && !arrow.label.contains(['[', '/']))
            };
            let label = arrow.copied().or_else(elsewhere).map_or(&**new, |arrow| &arrow.label);
            let rank = arrow.map_or(u32::MAX, |arrow| arrow.span.start);
            steps.push((rank, label.to_owned(), *to, arrow.map(|arrow| arrow.to)));
        }
        // Old arrows keep their order, and claim their states before new ones do.
        steps.sort_by_key(|&(rank, ..)| rank);
        let steps = steps
            .into_iter()
            .map(|(_, label, to, followed)| (label, number(to, followed, &mut followers)));
        let Stop { name, end, .. } = &chart.states[state];
        let name = node.map(|node| whole_text(&drawn.nodes[node])).or(name.clone());
        states.push(Stop {
            name,
            id: node.map(|node| id_of(old, node)).unwrap_or_default(),
            end: *end,
            is_marker: guide.is_some_and(is_top_start),
            steps: steps.collect(),
        });
    }
    Chart { states }
}

/// Gives each new box the id and the text of an old box with its name.
pub fn boxes(drawing: &mut Drawing, old: &Figure) {
    let mut free: FxHashMap<String, Vec<NodeId>> = FxHashMap::default();
    for node in old.drawing.ids().rev() {
        let Some(name) = old.name(node).filter(|name| !name.is_hidden()) else { continue };
        for text in [&*name.text, &whole_text(&old.drawing.nodes[node])] {
            free.entry(plain_key(text)).or_default().push(node);
        }
    }
    let mut used = FxHashSet::default();
    for node in drawing.nodes.iter_mut().filter(|node| !node.label.is_empty()) {
        let namesakes = free.get(&plain_key(&whole_text(node))).map_or(&[][..], Vec::as_slice);
        let unused = namesakes.iter().rev().copied().find(|&old| used.insert(old));
        node.id = unused.map(|unused| id_of(old, unused)).unwrap_or_default().into();
        if let Some(was) = unused.or(namesakes.last().copied()).map(|was| &old.drawing.nodes[was]) {
            (node.label, node.body) = (was.label.clone(), was.body.clone());
        }
    }
}

/// Puts each hidden box back after the box that it followed, and each hidden loop back on its box,
/// so that the `hide` directives still have something to hide.
pub fn hidden(drawing: &mut Drawing, old: &Figure) {
    let drawn = old.drawing;
    for arrow in old.arrows().filter(|arrow| arrow.from.max(arrow.to).index() < drawn.nodes.len()) {
        let (source, target) = (&drawn.nodes[arrow.from], &drawn.nodes[arrow.to]);
        let is = |node: &Node, was: &Node| {
            node.label == was.label && (node.kind == was.kind || !was.label.is_empty())
        };
        let Some(from) = drawing.find(|node| is(node, source)) else { continue };
        if let Some(label) =
            old.label(arrow).filter(|label| label.is_hidden() && arrow.from == arrow.to)
        {
            drawing.arrows.push(Arrow::new(from, from, &label.text, arrow.span));
        }
        let is_hidden = old.name(arrow.to).is_some_and(Label::is_hidden);
        if is_hidden && !drawing.nodes.iter().any(|node| is(node, target)) {
            let hidden = drawing.add(Node {
                id: id_of(old, arrow.to).into(),
                parent: None,
                ..target.clone()
            });
            drawing
                .arrows
                .iter_mut()
                .filter(|arrow| arrow.from == from)
                .for_each(|arrow| arrow.from = hidden);
            drawing.arrows.push(Arrow::new(from, hidden, "", arrow.span));
        }
    }
}
