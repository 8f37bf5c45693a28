//! Compares twins arrow by arrow, so that a report can list everything that differs.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::outcome::Findings;
use super::twins::box_names;
use crate::base::wording::{self, count, quoted};
use crate::base::{Code, Diagnostic, Limit, Limits, Span};
use crate::meaning::{Figure, Flow, Label, Show, View};
use crate::models::drawing::NodeId;

/// Past this many, the rest of a list is counted and left to the JSON report.
const MARKS: usize = 40;

/// A way from one named box to the next, through whatever has no name.
#[derive(Clone, Copy)]
pub struct Route<'a> {
    pub from: &'a Label,
    pub to: &'a Label,
    /// The first label on the way.
    pub label: Option<&'a Label>,
    pub span: Span,
}

/// A junction of `n` arrows can hold n² routes, so the steps taken count against the limit on arrows.
pub fn routes<'a>(
    figure: &'a Figure,
    merge: bool,
    limits: &Limits,
) -> Result<Vec<Route<'a>>, Diagnostic> {
    let flow = Flow::new(figure, merge)?;
    let mut next: Vec<Vec<(u32, Option<u32>)>> = vec![Vec::new(); flow.zones.len()];
    flow.links.iter().for_each(|link| next[link.from as usize].push((link.to, link.arrow)));
    for sync in &flow.syncs {
        for &from in &sync.needs {
            next[from as usize].extend(sync.puts.iter().map(|&to| (to, None)));
        }
    }
    let name = |place: u32| {
        ((place as usize) < figure.nodes.len()).then(|| figure.twin_name(NodeId(place))).flatten()
    };
    let (mut routes, mut steps) = (Vec::new(), 0);
    for (place, from) in (0..next.len() as u32).filter_map(|place| Some((place, name(place)?))) {
        let mut seen = FxHashSet::default();
        let mut pending = vec![(place, None, None)];
        while let Some((place, label, span)) = pending.pop() {
            steps += next[place as usize].len();
            limits.check(Limit::Arrows, steps, span.unwrap_or(from.span))?;
            for &(to, arrow) in &next[place as usize] {
                let arrow = arrow.map(|arrow| figure.arrow(arrow as usize));
                let own =
                    arrow.and_then(|arrow| figure.label(arrow)).filter(|own| !own.is_hidden());
                let span =
                    if label.is_some() { span } else { arrow.map(|arrow| arrow.span).or(span) };
                let label = label.or(own);
                match (name(to), span) {
                    (Some(to), Some(span)) => routes.push(Route { from, to, label, span }),
                    _ if seen.insert((to, label.map(|label: &Label| &label.key))) => {
                        pending.push((to, label, span))
                    }
                    _ => {}
                }
            }
        }
    }
    routes.sort_by_key(|route| route.span);
    Ok(routes)
}

impl<'a> Route<'a> {
    pub fn ends(&self) -> [&'a str; 2] {
        [&self.from.key, &self.to.key]
    }

    fn label_key(&self) -> Option<&'a str> {
        self.label.map(|label| &*label.key)
    }

    pub fn shown(&self) -> String {
        let boxes = format!("{} → {}", quoted(&self.from.text), quoted(&self.to.text));
        self.label.map_or(boxes.clone(), |label| format!("{boxes} on {}", quoted(&label.text)))
    }
}

/// The routes of two twins.
pub struct Routes<'a> {
    drawn: [(&'a Figure<'a>, &'a View); 2],
    titles: [&'a str; 2],
    routes: [Vec<Route<'a>>; 2],
    names: [FxHashSet<&'a str>; 2],
}

impl<'a> Routes<'a> {
    pub fn new(
        drawn: [(&'a Figure<'a>, &'a View); 2],
        titles: [&'a str; 2],
        limits: &Limits,
    ) -> Result<Self, Diagnostic> {
        let of = |(figure, view): (&'a Figure, &View)| routes(figure, view.merge, limits);
        Ok(Self {
            drawn,
            titles,
            routes: [of(drawn[0])?, of(drawn[1])?],
            names: drawn.map(|(figure, _)| box_names(figure)),
        })
    }

    /// Lists every arrow that one twin has and the other lacks.
    pub fn report_unmatched(&self, spec: &str, with_labels: bool, findings: &mut Findings) {
        let identity =
            |route: &Route<'a>| (route.ends(), route.label_key().filter(|_| with_labels));
        let mut marks = Vec::new();
        for side in [0, 1] {
            let mut known: FxHashSet<_> = self.routes[1 - side].iter().map(identity).collect();
            for route in self.routes[side].iter().filter(|route| known.insert(identity(route))) {
                findings.unmatched.push(route.ends().map(str::to_owned));
                marks.push((route, self.titles[1 - side]));
            }
        }
        if marks.is_empty() {
            return;
        }
        let [a, b] = self.titles;
        let message =
            format!("spec {}: {a} and {b} differ in {}", quoted(spec), count(marks.len(), "arrow"));
        let mut error = Diagnostic::error(Code::Unmatched, message);
        for (route, lacking) in marks.iter().take(MARKS) {
            error = error.at(route.span, format!("{lacking} lacks {}", route.shown()));
        }
        if marks.len() > MARKS {
            error = error.note(format!("`--format json` lists the other {}", marks.len() - MARKS));
        }
        findings.diagnostics.push(error);
    }

    /// Even reworded twins must not send one label from one box to different boxes. Says whether
    /// they do.
    pub fn report_diverging_labels(&self, spec: &str, findings: &mut Findings) -> bool {
        let [ours, theirs] = [0, 1].map(|side| {
            let mut targets: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
            for route in self.routes[side]
                .iter()
                .filter(|route| self.names[1 - side].contains(&*route.to.key))
            {
                if let Some(label) = route.label_key() {
                    targets
                        .entry((&route.from.key, label))
                        .or_default()
                        .insert(&route.to.key, route);
                }
            }
            targets
        });
        let both = ours.iter().filter_map(|(source, ours)| Some((ours, theirs.get(source)?)));
        let before = findings.diagnostics.len();
        for (ours, theirs) in
            both.filter(|(ours, theirs)| !ours.keys().eq(theirs.keys())).take(MARKS)
        {
            let message =
                format!("spec {}: one label leads from one box to different boxes", quoted(spec));
            let mut error = Diagnostic::error(Code::Names, message);
            for (title, targets) in self.titles.iter().zip([ours, theirs]) {
                for route in targets.values().take(MARKS) {
                    error = error.at(route.span, format!("{title} has {}", route.shown()));
                }
            }
            findings.diagnostics.push(error);
        }
        findings.diagnostics.len() > before
    }

    /// Warns of each box name that only one twin shows, unless it was compared as a symbol.
    pub fn report_unshared_names(&self, findings: &mut Findings) {
        let [ours, mut theirs] = [0, 1].map(|side| self.unshared(side));
        for own in ours {
            let likeness =
                |other: &Unshared| own.surroundings.intersection(&other.surroundings).count();
            let by_place = (0..theirs.len()).rev().max_by_key(|&at| likeness(&theirs[at]));
            let by_place =
                by_place.filter(|&at| 2 * likeness(&theirs[at]) >= own.surroundings.len().max(1));
            let by_spelling =
                wording::nearest(&own.name.text, theirs.iter().map(|other| &*other.name.text));
            let by_spelling = by_spelling
                .and_then(|near| theirs.iter().position(|other| other.name.text == near));
            let warning = self.only(0, &own);
            findings.diagnostics.push(match by_spelling.or(by_place).map(|at| theirs.remove(at)) {
                None => warning,
                Some(other) => warning
                    .at(
                        other.span,
                        format!("{} seems to call it {}", self.titles[1], quoted(&other.name.text)),
                    )
                    .help(format!(
                        "rename one, or add `triglot: alias \"{}\" = {}` to {}",
                        other.name.text.replace("\n", " "),
                        own.name.text.replace("\n", " "),
                        self.titles[1]
                    )),
            });
        }
        findings.diagnostics.extend(theirs.iter().map(|other| self.only(1, other)));
    }

    fn only(&self, side: usize, unshared: &Unshared) -> Diagnostic {
        let (name, [own, other]) =
            (quoted(&unshared.name.text), [side, 1 - side].map(|side| self.titles[side]));
        Diagnostic::warning(Code::Renamed, format!("{own} has a box {name}, and {other} does not"))
            .at(unshared.span, "")
    }

    fn unshared(&self, side: usize) -> Vec<Unshared<'a>> {
        let (figure, view) = self.drawn[side];
        let mut known = self.names[1 - side].clone();
        let silent = figure.ids().filter(|&node| view.boxes[node] == Show::Silent);
        let named =
            silent.filter_map(|node| Some((figure.twin_name(node)?, figure.nodes[node].span)));
        let unshared = named.filter(|(name, _)| known.insert(&name.key)).take(MARKS);
        let mut unshared: Vec<_> = unshared
            .map(|(name, span)| Unshared { name, span, surroundings: BTreeSet::new() })
            .collect();
        let at: FxHashMap<_, _> =
            unshared.iter().enumerate().map(|(at, found)| (&*found.name.key, at)).collect();
        for route in &self.routes[side] {
            for (end, key) in route.ends().into_iter().enumerate() {
                if let Some(&at) = at.get(key) {
                    let words = [route.ends()[1 - end]].into_iter().chain(route.label_key());
                    unshared[at].surroundings.extend(words.map(|word| (end, word)));
                }
            }
        }
        unshared
    }
}

struct Unshared<'a> {
    name: &'a Label,
    span: Span,
    /// The boxes and labels next to it, and on which end of their arrow it is.
    surroundings: BTreeSet<(usize, &'a str)>,
}
