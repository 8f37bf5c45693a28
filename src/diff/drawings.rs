//! Compares a drawing with its other version, which may be a drawing or a grammar, and lists the
//! differences as changes. Spans are left in their own side's sources.

use std::sync::Arc;

use super::picture::Picture;
use super::{Change, How, Item, NEW, OLD, Part};
use crate::automata::Graph;
use crate::base::wording::{list, quoted};
use crate::base::{Code, Diagnostic, Limits};
use crate::comparison::pair::{
    self, Arrows, Differences, Policy, Refusal, Run, Setting, Side, State,
};
use crate::comparison::{Chosen, Member, Members};
use crate::meaning::{Detail, Figure, Level, View};
use crate::models::Reading;

#[derive(Default)]
pub struct Found {
    pub changes: Vec<Change>,
    pub runs: Vec<Run>,
    /// Whether the search for a run that changed the other way was given up.
    pub cut_short: bool,
    pub picture: Option<Picture>,
    /// What was left out of the comparison, and on which side.
    pub cautions: Vec<(usize, Diagnostic)>,
    /// The reading and the graph of each side, where comparing them chose those afresh.
    pub chosen: Option<[(Option<Reading>, Arc<Graph>); 2]>,
}

/// `readings` are those that the two have in their own specs.
pub fn compare(
    members: &[Member; 2],
    figures: [&Figure; 2],
    readings: [Reading; 2],
    limits: &Limits,
) -> Result<Found, Refusal> {
    let [was, is] = members.each_ref().map(|it| it.encoding.directives().read.map(|it| it.0));
    let has_script = figures.iter().any(|figure| figure.drawing.script.is_some());
    // One new diamond changes a drawing's own reading, and should not make every run look new.
    let shared =
        (readings[OLD] != readings[NEW] && was == is && !has_script).then_some(Reading::Both);
    let side = |at: usize| {
        let (member, reading) = (&members[at], shared.unwrap_or(readings[at]));
        let merge = View::merges(figures[at], readings[at]);
        let view = Some(View { merge, ..View::alone(figures[at], reading) });
        let machine = member.machine(view.as_ref(), None, &Level::default(), limits);
        let machine = machine.map_err(|error| Refusal(at, error))?;
        Ok(Side { member, reading: Some(reading), view, machine })
    };
    let sides = [&side(OLD)?, &side(NEW)?];
    Ok(Found::new(pair::compare(sides, &Setting::of(sides, limits), Policy::Versions)?))
}

/// Compares a grammar and a drawing as `check` would, at the level that the drawing shows.
pub fn compare_with_grammar(
    members: &[Member; 2],
    grammar: usize,
    limits: &Limits,
) -> Result<Found, Refusal> {
    let both = Members { members, authority: grammar, related: &[], limits };
    let Chosen { sides, graphs, setting } = both.read(&Detail::default())?;
    let sides = [&sides[OLD], &sides[NEW]];
    let mut found = Found::new(pair::compare(sides, &setting, Policy::Versions)?);
    let machines = sides.map(|side| &*side.machine);
    found.picture =
        Some(Picture::of_graphs([&graphs[OLD], &graphs[NEW]], machines, &setting.keying));
    found.chosen = Some([OLD, NEW].map(|at| (sides[at].reading, graphs[at].clone())));

    let (written, drawn) = (sides[grammar], sides[1 - grammar]);
    let Some((figure, rules)) = drawn.member.figure().zip(setting.rules) else { return Ok(found) };
    let kept = Vec::from_iter(written.kept(rules));
    if !kept.is_empty() {
        let message =
            format!("a drawing defines no rules, so {} counted by name only", list(kept, "and"));
        found
            .cautions
            .push((grammar, Diagnostic::warning(Code::Kept, message).at(written.span(), "")));
    }
    let mut labels = figure.arrow_labels().filter(|_| drawn.reading == Some(Reading::Boxes));
    if let Some((_, arrow)) = labels.find(|&(_, arrow)| !figure.is_answer(arrow)) {
        let message =
            "the grammar has none of the arrow labels, so they were compared with nothing";
        let warning = Diagnostic::warning(Code::UnverifiedLabels, message);
        found.cautions.push((1 - grammar, warning.at(arrow.span, "")));
    }
    if let Some(&arrow) = drawn.machine.unreached.first() {
        let message = "no run reaches this arrow, so it cannot be compared with a grammar";
        let error = Diagnostic::error(Code::Undecided, message);
        found.cautions.push((1 - grammar, error.at(figure.arrow(arrow).span, "")));
    }
    Ok(found)
}

impl Found {
    fn new(differences: Differences) -> Self {
        let Differences { runs, cut_short, arrows, spellings, misplaced, refusal } = differences;
        let mut changes = Vec::new();
        if let Some(arrows) = &arrows {
            changes.extend(states(arrows));
            changes.extend(transitions(arrows).filter(|_| arrows.differ));
        }
        changes.extend(spellings.into_iter().map(|marks| {
            Change::between(Part::String, How::Changed, marks.map(|it| Item::new(it.text, it.span)))
        }));
        changes.extend(misplaced.map(|found| {
            let name = format!("after {}", found.trail.shown());
            let span = |at| if at == found.side { found.trail.last } else { found.rule.span };
            Change::between(
                Part::State,
                How::Renamed,
                [OLD, NEW].map(|at| Item::new(&name, span(at))),
            )
            .remark(format!(
                "the grammar is in {}, and the drawing is not",
                quoted(&found.rule.text)
            ))
        }));
        let picture = arrows.as_ref().map(Picture::of_arrows);
        let cautions = Vec::from_iter(refusal.map(|Refusal(side, error)| (side, error)));
        Self { changes, runs, cut_short, picture, cautions, chosen: None }
    }
}

fn states(arrows: &Arrows) -> impl Iterator<Item = Change> {
    let item = |state: &State| Item::new(&state.name, state.span);
    arrows.pairing.states.pairs().into_iter().filter_map(move |pair| {
        match [OLD, NEW].map(|side| Some(&arrows.sides[side].states[pair[side]?])) {
            [Some(old), Some(new)] if old.key != new.key => {
                Some(Change::between(Part::State, How::Renamed, [old, new].map(item)))
            }
            [Some(old), Some(new)] if old.group != new.group => {
                let group = |state: &State| match state.group.is_empty() {
                    true => "no group".to_owned(),
                    false => quoted(&state.group),
                };
                let remark = format!("it is in {}, and was in {}", group(new), group(old));
                let change = Change::between(Part::State, How::Changed, [old, new].map(item));
                Some(Change { matters: false, ..change.remark(remark) })
            }
            [Some(old), None] => Some(Change::only(Part::State, OLD, item(old))),
            [None, Some(new)] => Some(Change::only(Part::State, NEW, item(new))),
            _ => None,
        }
    })
}

fn transitions(arrows: &Arrows) -> impl Iterator<Item = Change> {
    let item = |side: usize, at: usize| {
        let (states, arrow) = (&arrows.sides[side].states, &arrows.sides[side].arrows[at]);
        let ends = Some(arrow.ends.map(|end| states[end].name.to_string()));
        Some(Item { ends, ..Item::new(arrow.text(), arrow.span?) })
    };
    arrows.pairing.arrows.pairs().into_iter().filter_map(move |pair| {
        let target = |side: usize| {
            Some(arrows.pairing.states.id(side, arrows.sides[side].arrows[pair[side]?].ends[1]))
        };
        (0..2).find(|&side| pair[side].is_some_and(|at| arrows.is_unmatched(side, at)))?;
        Some(match [OLD, NEW].map(|side| item(side, pair[side]?)) {
            [Some(old), Some(new)] => {
                let how = if target(OLD) == target(NEW) { How::Renamed } else { How::Retargeted };
                Change::between(Part::Arrow, how, [old, new])
            }
            [Some(old), None] => Change::only(Part::Arrow, OLD, old),
            [None, new] => Change::only(Part::Arrow, NEW, new?),
        })
    })
}
