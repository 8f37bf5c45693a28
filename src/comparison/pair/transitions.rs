//! A drawing as a table would list it: one state for each name, and the ways from each to the next.
//!
//! Junctions, choices, groups and composite states are gone. With a choice `c`, the arrows
//! `A --> c: check` and `c --> B: yes` are the one transition from `A` to `B`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::wording::quoted;
use crate::base::{Diagnostic, Limit, Limits, Span, Text};
use crate::meaning::{Figure, Flow, Label};
use crate::models::drawing::{Kind, NodeId};
use crate::models::{key, label};

const START: usize = 0;
const END: usize = 1;

#[derive(Debug, Default)]
pub struct Transitions {
    /// The first two stand for the start and the end.
    pub states: Vec<State>,
    /// In source order. A list of events gives one for each.
    pub arrows: Vec<Transition>,
    /// For each arrow of the figure, whether it is part of a transition.
    pub listed: Vec<bool>,
}

#[derive(Debug)]
pub struct State {
    pub name: Text,
    pub key: Text,
    /// What its author calls it, in a notation that has ids.
    pub id: Option<Text>,
    pub kind: Kind,
    /// The first box with its name. The start and the end have none.
    pub node: Option<NodeId>,
    /// The title of the subgraph or composite state that holds that box.
    pub group: Text,
    pub span: Span,
}

#[derive(Debug)]
pub struct Transition {
    /// Indexes of states.
    pub ends: [usize; 2],
    /// The first label on the way, if any, and its key.
    pub label: Text,
    pub key: Text,
    /// The last label, if there is more than one.
    pub later: Option<Text>,
    /// `None` for a start or an end that goes without saying.
    pub span: Option<Span>,
    /// The first and the last arrow of the figure on the way, which for most is one arrow.
    pub drawn: Option<[usize; 2]>,
}

/// A way from a state that has not yet come to the next.
#[derive(Clone, Copy, Default)]
struct Way<'a> {
    place: u32,
    labels: [Option<&'a Label>; 2],
    span: Option<Span>,
    drawn: Option<[usize; 2]>,
}

impl Transitions {
    /// With `merge`, boxes of one name share their arrows. A junction of `n` arrows can hold n²
    /// transitions, so the steps taken count against the limit on arrows.
    pub fn new(figure: &Figure, merge: bool, limits: &Limits) -> Result<Self, Diagnostic> {
        Self::beside(figure, &FxHashSet::default(), merge, limits)
    }

    /// `repeated` are the names that a twin gives to several boxes. Where that cannot be written,
    /// `convert` numbers them, so `Check (1)` and `Check (2)` are then listed as `Check` too.
    pub fn beside(
        figure: &Figure,
        repeated: &FxHashSet<&str>,
        merge: bool,
        limits: &Limits,
    ) -> Result<Self, Diagnostic> {
        let flow = Flow::new(figure, merge)?;
        let mut next = vec![Vec::new(); flow.zones.len() + 1];
        flow.links.iter().for_each(|link| next[link.from as usize].push((link.to, link.arrow)));
        for sync in &flow.syncs {
            for &from in &sync.needs {
                next[from as usize].extend(sync.puts.iter().map(|&to| (to, None)));
            }
        }
        let before_start = flow.zones.len();
        next[before_start].extend(flow.starts.iter().map(|&start| (start, None)));
        let (states, state_of) = states(figure, repeated);
        let state_of = |place: u32| state_of.get(place as usize).copied().flatten();
        let named = figure.ids().filter_map(|node| Some((node.0, state_of(node.0)?)));

        let (mut arrows, mut listed) = (Vec::new(), vec![false; figure.arrows().len()]);
        let mut steps = 0;
        for (place, from) in [(before_start as u32, START)].into_iter().chain(named) {
            let mut add = |to: usize, Way { labels: [first, later], span, drawn, .. }| {
                let events = first.map_or(vec![Label::new("")], Label::events);
                for Label { text: label, key, .. } in events {
                    let later = later.map(|it| it.text.clone());
                    arrows.push(Transition { ends: [from, to], label, key, later, span, drawn });
                }
            };
            let mut seen = FxHashSet::default();
            let mut pending = vec![Way { place, ..Way::default() }];
            while let Some(way) = pending.pop() {
                let links = &next[way.place as usize];
                steps += links.len();
                limits.check(Limit::Arrows, steps, way.span.unwrap_or(states[from].span))?;
                if flow.ends.get(way.place as usize) == Some(&true) {
                    add(END, way);
                }
                for &(place, arrow) in links {
                    arrow.into_iter().for_each(|arrow| listed[arrow as usize] = true);
                    let way = way.along(figure, place, arrow);
                    match state_of(place) {
                        Some(to) => add(to, way),
                        None if seen.insert((
                            place,
                            way.labels.map(|it| it.map(std::ptr::from_ref)),
                            way.drawn.map(|it| it[0]),
                        )) =>
                        {
                            pending.push(way);
                        }
                        None => {}
                    }
                }
            }
        }
        arrows.sort_by_key(|arrow| arrow.span);
        Ok(Self { states, arrows, listed })
    }

    /// "`Idle` → `Busy` on `go`".
    pub fn shown(&self, arrow: &Transition) -> String {
        let [from, to] = arrow.ends.map(|end| quoted(&self.states[end].name));
        match arrow.label.is_empty() {
            true => format!("{from} → {to}"),
            false => format!("{from} → {to} on {}", quoted(&arrow.text())),
        }
    }

    pub fn keys(&self, arrow: &Transition) -> [&str; 2] {
        arrow.ends.map(|end| &*self.states[end].key)
    }
}

impl Transition {
    /// Whether it neither leaves the start nor enters the end.
    pub fn is_between_states(&self) -> bool {
        self.ends.iter().all(|&end| end > END)
    }

    /// Its labels.
    pub fn text(&self) -> String {
        self.later.as_ref().map_or(self.label.to_string(), |it| format!("{} → {it}", self.label))
    }
}

impl<'a> Way<'a> {
    fn along(self, figure: &'a Figure, place: u32, arrow: Option<u32>) -> Self {
        let Some(index) = arrow.map(|index| index as usize) else { return Self { place, ..self } };
        let (arrow, drawn) =
            (figure.arrow(index), Some([self.drawn.map_or(index, |it| it[0]), index]));
        let own = figure.label(arrow).filter(|own| !own.is_hidden());
        match self.labels {
            [None, _] => Self { place, labels: [own, None], span: Some(arrow.span), drawn },
            [first, later] => Self { place, labels: [first, own.or(later)], drawn, ..self },
        }
    }
}

/// The states, and the state of each node that has a name. In a sequence diagram they are the
/// participants.
fn states(figure: &Figure, repeated: &FxHashSet<&str>) -> (Vec<State>, Vec<Option<usize>>) {
    let title = |node: NodeId| {
        let node = &figure.drawing.nodes[node];
        Text::from(&*label::title(&node.label, &node.body).name)
    };
    let marker = |name: &str, kind| {
        let (id, node, group, span) = Default::default();
        State { name: name.into(), key: name.into(), id, kind, node, group, span }
    };
    let mut states = vec![marker("●", Kind::Start), marker("◉", Kind::End)];
    let mut by_key = FxHashMap::default();
    let state_of = figure.ids().map(|node| {
        let name = match figure.drawing.script {
            Some(_) => title(node),
            None => figure.twin_name(node)?.text.clone(),
        };
        let unnumbered =
            name.strip_suffix(')').and_then(|it| it.rsplit_once(" (")).filter(|(bare, number)| {
                number.parse::<u32>().is_ok() && repeated.contains(&*key(bare))
            });
        let name = unnumbered.map(|(bare, _)| Text::from(bare)).unwrap_or(name);
        let key = Text::from(key(&name));
        Some(*by_key.entry(key.clone()).or_insert_with(|| {
            let drawn = &figure.drawing.nodes[node];
            let id = figure.notation.has_ids().then(|| drawn.id.clone());
            let kind = if drawn.kind == Kind::Decision { Kind::Decision } else { Kind::Box };
            let group = drawn.parent.map(title).unwrap_or_default();
            states.push(State { name, key, id, kind, node: Some(node), group, span: drawn.span });
            states.len() - 1
        }))
    });
    let state_of = state_of.collect();
    (states, state_of)
}
