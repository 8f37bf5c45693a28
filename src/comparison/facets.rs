//! What a comparison proved, and a warning for what it passed over.

use std::collections::{BTreeMap, BTreeSet};

use super::member::Clauses;
use super::outcome::{Facet, Pair};
use super::pair::{Clash, Side, named_rules};
use super::readings::Chosen;
use super::twins::{Overlap, box_names};
use crate::base::wording::{count, list, quoted};
use crate::base::{Code, Diagnostic, Mark};
use crate::meaning::{Figure, Labels, Role, Show, View};
use crate::models::drawing::NodeId;

/// Whether each facet that the members have was compared, and the warnings.
pub fn of_spec(
    spec: &str,
    chosen: &Chosen,
    pairs: &[Pair],
) -> (BTreeMap<Facet, bool>, Vec<Diagnostic>) {
    let mut found = Found { spec, chosen, pairs, facets: BTreeMap::new(), warnings: Vec::new() };
    let wholes =
        Vec::from_iter((0..chosen.sides.len()).filter(|&at| !chosen.sides[at].member.is_partial()));
    if wholes.len() > 1 {
        let drawn = wholes.iter().filter_map(|&at| Some((at, chosen.sides[at].drawn()?)));
        let drawn: Vec<_> = drawn.map(|(at, (figure, view))| Drawn { at, figure, view }).collect();
        found.note(Facet::Arrows, true);
        found.events(&drawn);
        drawn.iter().for_each(|drawn| found.states(drawn));
        found.clauses(&drawn);
    }
    (found.facets, found.warnings)
}

struct Drawn<'a> {
    /// An index into the sides.
    at: usize,
    figure: &'a Figure<'a>,
    view: &'a View,
}

struct Found<'a> {
    spec: &'a str,
    chosen: &'a Chosen<'a>,
    pairs: &'a [Pair],
    facets: BTreeMap<Facet, bool>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Found<'a> {
    fn note(&mut self, facet: Facet, compared: bool) {
        *self.facets.entry(facet).or_insert(true) &= compared;
    }

    fn warn(&mut self, code: Code, message: &str, marks: impl IntoIterator<Item = Mark>) {
        let warning = Diagnostic::warning(code, format!("spec {}: {message}", quoted(self.spec)));
        self.warnings.push(Diagnostic { marks: marks.into_iter().collect(), ..warning });
    }

    /// The whole drawings that were held to this one by the names that they share.
    fn partners(&self, at: usize) -> impl Iterator<Item = (Overlap, &'a Side<'a>)> + use<'a> {
        let sides = &self.chosen.sides;
        self.pairs.iter().filter_map(move |pair| {
            let other = &sides[pair.members[1 - pair.members.iter().position(|&it| it == at)?]];
            let is_held = pair.overlap != Overlap::None && other.reading == sides[at].reading;
            (is_held && !other.member.is_partial()).then_some((pair.overlap, other))
        })
    }

    fn events(&mut self, drawn: &[Drawn]) {
        if self.chosen.setting.rules.is_some() {
            self.note(Facet::Events, true);
        }
        let mut unverified = Vec::new();
        for &Drawn { at, figure, view } in drawn {
            let mut labels = figure.arrow_labels().filter(|&(_, arrow)| !figure.is_answer(arrow));
            let Some((label, arrow)) = labels.next() else { continue };
            let compared = view.labels != Labels::None
                || self.partners(at).any(|(it, _)| it == Overlap::Twins);
            self.note(Facet::Events, compared);
            let mark = Mark {
                span: arrow.span,
                text: format!("nothing verifies {}", quoted(&label.text)),
            };
            unverified.extend((!compared).then_some((self.chosen.sides[at].member, mark)));
        }
        let message = match &unverified[..] {
            [] => return,
            [(only, _)] => {
                format!("only {} has these events, so they are not verified", only.title)
            }
            _ => {
                "the encodings word their events differently, so those are not verified".to_owned()
            }
        };
        // `read boxes` on one of them says that this is meant.
        if unverified.iter().all(|(member, _)| member.directives.read.is_none()) {
            self.warn(
                Code::UnverifiedLabels,
                &message,
                unverified.into_iter().map(|(_, it)| it).take(2),
            );
        }
    }

    fn states(&mut self, &Drawn { at, figure, view }: &Drawn) {
        let (side, sides) = (&self.chosen.sides[at], &self.chosen.sides);
        let written = sides.iter().find(|side| side.member.subject.rules().is_some());
        let rules = written.map(|written| named_rules(written, side)).unwrap_or_default();
        let partners = self.partners(at).filter_map(|(_, other)| other.member.figure());
        let shared = Vec::from_iter(partners.map(box_names));
        let is_state = |node: NodeId| {
            figure.nodes[node].role == Role::Plain && figure.twin_name(node).is_some()
        };
        let is_compared = |node: NodeId| {
            let is_shared = |key| shared.iter().any(|names| names.contains(key));
            view.boxes[node] != Show::Silent
                || rules.contains_key(&node)
                || figure.name(node).is_some_and(|name| is_shared(&*name.key))
        };
        if figure.ids().any(is_state) {
            self.note(Facet::States, figure.ids().filter(|&it| is_state(it)).all(is_compared));
        }

        // Such an arrow is no step of a run, and no twin has it by its ends.
        let is_lost = |arrow: &crate::meaning::Arrow| {
            let ends = [arrow.from, arrow.to];
            arrow.label.is_none()
                && ends.into_iter().all(is_state)
                && !ends.into_iter().all(is_compared)
        };
        let mut lost = figure.arrows().filter(is_lost);
        if let Some(first) = lost.next() {
            let arrows = count(1 + lost.count(), "arrow");
            let message =
                format!("{} has {arrows} with no label, which nothing verifies", side.member.title);
            self.note(Facet::Arrows, false);
            self.warn(Code::Unverified, &message, [Mark { span: first.span, text: String::new() }]);
        }

        let Some((written, all)) =
            written.zip(self.chosen.setting.rules).filter(|_| !rules.is_empty())
        else {
            return;
        };
        let drawn = BTreeSet::from_iter(rules.values());
        let entered = written.machine.entries.iter().map(|(rule, _)| rule);
        let lost = entered.filter(|&rule| *rule != all.start && !drawn.contains(rule));
        let lost = Vec::from_iter(lost.map(|&rule| &all.rules[rule]));
        if let Some(first) = lost.first() {
            let names = list(lost.iter().map(|rule| &rule.name), "or");
            let message = format!(
                "{} names some states as the grammar does, but none {names}",
                side.member.title
            );
            self.note(Facet::States, false);
            self.warn(Code::Unverified, &message, [Mark { span: first.span, text: String::new() }]);
        }
    }

    fn clauses(&mut self, drawn: &[Drawn]) {
        let sides = &self.chosen.sides;
        let is_meant = sides.iter().any(|side| side.member.directives.guards_ignore.is_some());
        let has_guard = |clauses: &Clauses| !clauses.guards.is_empty();
        let has_action = |clauses: &Clauses| !clauses.action.is_empty();
        for (facet, has) in
            [(Facet::Guards, has_guard as fn(&Clauses) -> bool), (Facet::Actions, has_action)]
        {
            let first =
                |at: usize| sides[at].member.clauses.iter().find(|(_, clauses)| has(clauses));
            let clashes = |pair: &'a Pair| {
                let clashes = pair
                    .differences
                    .clashes
                    .as_ref()
                    .filter(|_| pair.members.iter().all(|&at| first(at).is_some()))?;
                Some(if facet == Facet::Guards {
                    &clashes.unverified_guards
                } else {
                    &clashes.actions
                })
            };
            let holders = Vec::from_iter(drawn.iter().filter_map(|it| Some((it, first(it.at)?))));
            if holders.is_empty() {
                continue;
            }
            let clash = self.pairs.iter().filter_map(clashes).find_map(|all| all.first());
            let is_held = |at: usize| {
                sides[at].counts(facet)
                    || self.pairs.iter().any(|it| it.members.contains(&at) && clashes(it).is_some())
            };
            let alone = holders.iter().find(|(holder, _)| !is_held(holder.at));
            self.note(facet, clash.is_none() && alone.is_none());
            let name = facet.name();
            match (clash, alone) {
                _ if is_meant => {}
                (Some(Clash { texts, .. }), _) => {
                    let marks = texts.iter().map(|Mark { span, text }| Mark {
                        span: *span,
                        text: if text.is_empty() { "none here".to_owned() } else { quoted(text) },
                    });
                    self.warn(
                        Code::Unverified,
                        &format!("some {name} are not the same, and not verified"),
                        marks,
                    );
                }
                // A column of side effects, or the condition of an `alt`, is often only a remark.
                (_, Some((Drawn { at, figure, .. }, (arrow, clauses))))
                    if clauses.in_label
                        || facet == Facet::Guards && figure.drawing.script.is_none() =>
                {
                    let message =
                        format!("nothing verifies the {name} of {}", sides[*at].member.title);
                    self.warn(
                        Code::Unverified,
                        &message,
                        [Mark { span: figure.arrow(**arrow).span, text: String::new() }],
                    );
                }
                _ => {}
            }
        }
    }
}
