//! Compares a drawing with its other version, which may be a drawing or a grammar.
//!
//! Two drawings mean the same if they have the same box names, and the same runs both as they are
//! read and with every name and label counted. Spans are left in their own side's sources.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::picture::Picture;
use super::runs::{self, Runs};
use super::{Change, How, Item, NEW, OLD, Part, outline};
use crate::automata::Graph;
use crate::automata::texts;
use crate::base::wording::list;
use crate::base::{Code, Diagnostic, Limits};
use crate::comparison::{Cast, Failure, Findings, Member, box_names, compare_state_rules};
use crate::meaning::{Detail, Figure, Form, Labels, Level, Machine, Show, View};
use crate::models::Reading;

#[derive(Default)]
pub struct Found {
    pub changes: Vec<Change>,
    pub runs: Runs,
    pub picture: Option<Picture>,
    /// What was left out of the comparison, and on which side.
    pub cautions: Vec<(usize, Diagnostic)>,
    /// The reading and the graph of each side, where comparing them settled those afresh.
    pub settled: Option<[(Option<Reading>, Arc<Graph>); 2]>,
}

/// A side that cannot be compared, and why.
type Refusal = (usize, Diagnostic);

/// `readings` are those that the two have in their own specs.
pub fn compare(
    members: &[Member; 2],
    figures: [&Figure; 2],
    readings: [Reading; 2],
    limits: &Limits,
) -> Result<Found, Refusal> {
    let make = |views: [View; 2]| {
        let machine = |side: usize| {
            members[side]
                .machine(Some(&views[side]), None, &Level::default(), limits)
                .map_err(|error| (side, error))
        };
        Ok::<_, Refusal>([machine(OLD)?, machine(NEW)?])
    };
    let wholes = members.each_ref().map(|member| member.encoding.span());
    let between = |machines: &[Arc<Machine>; 2]| {
        runs::between([&machines[OLD], &machines[NEW]], wholes, limits)
    };
    let scripts = figures.map(|figure| figure.drawing.script.is_some());
    let [was, is] = members
        .each_ref()
        .map(|member| member.encoding.directives().read.map(|(reading, _)| reading));
    // One new diamond changes a drawing's own reading, and should not make every run look new.
    let shared = (readings[OLD] != readings[NEW] && was == is && !scripts.contains(&true))
        .then_some(Reading::Both);
    let views = [OLD, NEW].map(|side| View {
        merge: View::whole(figures[side], readings[side]).merge,
        ..View::alone(figures[side], shared.unwrap_or(readings[side]))
    });
    let machines = make(views.clone())?;
    let mut found = Found { runs: between(&machines)?, ..Found::default() };
    if scripts[OLD] != scripts[NEW] {
        found.changes = respelled([&machines[OLD], &machines[NEW]]);
        return Ok(found);
    }

    let names = figures.map(box_names);
    let labels = if scripts[OLD] { Labels::Addressed } else { Labels::All };
    if found.runs.runs.is_empty() {
        let named = make([OLD, NEW].map(|side| {
            let in_both = |node| {
                figures[side]
                    .twin_name(node)
                    .is_some_and(|name| names[1 - side].contains(&*name.key))
            };
            let boxes = figures[side]
                .ids()
                .map(|node| if in_both(node) { Show::State } else { Show::Silent });
            View { boxes: boxes.collect(), labels, merge: views[side].merge }
        }))?;
        found.runs = between(&named)?;
    }
    let (mut changes, picture) = outline::compare(figures);
    if found.runs.runs.is_empty() && names[OLD] == names[NEW] {
        // Whatever else differs was only redrawn, but runs say nothing of an arrow that none reaches.
        let unreached = [OLD, NEW].map(|side| {
            FxHashSet::from_iter(
                machines[side].unreached.iter().map(|&arrow| figures[side].arrow(arrow).span),
            )
        });
        changes.retain(|change| {
            let mut sides = change.sides.iter().zip(&unreached);
            sides.any(|(item, spans)| item.as_ref().is_some_and(|item| spans.contains(&item.span)))
        });
        changes.iter_mut().for_each(|change| change.remarks.push("no run reaches it".to_owned()));
    } else if changes.is_empty() && found.runs.runs.is_empty() {
        // A name that `hide` now covers, or no longer does, is drawn in both.
        changes = hidden_states(figures, &names);
    }
    found.changes = changes;
    found.changes.extend(respelled([&machines[OLD], &machines[NEW]]));
    found.picture = Some(picture);
    Ok(found)
}

fn hidden_states(figures: [&Figure; 2], names: &[FxHashSet<&str>; 2]) -> Vec<Change> {
    let only = |side: usize| {
        figures[side].ids().filter_map(move |node| {
            let name = figures[side]
                .twin_name(node)
                .filter(|name| !names[1 - side].contains(&*name.key))?;
            Some(Change::only(
                Part::State,
                side,
                Item::new(&name.text, figures[side].nodes[node].span),
            ))
        })
    };
    only(OLD).chain(only(NEW)).collect()
}

/// Compares a grammar and a drawing as `check` would, at the level that the drawing shows.
pub fn compare_with_grammar(
    members: &[Member; 2],
    grammar: usize,
    limits: &Limits,
) -> Result<Found, Refusal> {
    let cast = Cast { members, authority: grammar, twins: &[], limits };
    let settlement =
        cast.settle(&Detail::default()).map_err(|Failure(side, error)| (side, error))?;
    let settled = [OLD, NEW].map(|side| &settlement.members[side]);
    let machines = settled.map(|settled| &*settled.machine);
    let wholes = members.each_ref().map(|member| member.encoding.span());
    let mut found = Found {
        changes: respelled(machines),
        runs: runs::between(machines, wholes, limits)?,
        picture: Some(Picture::of_graphs(
            settled.map(|settled| &*settled.graph),
            machines,
            &settlement.keying,
        )),
        cautions: Vec::new(),
        settled: Some(settled.map(|settled| (settled.reading, settled.graph.clone()))),
    };
    let drawing = 1 - grammar;
    let mut names = Findings::default();
    compare_state_rules("", &cast, &settlement, &mut names).map_err(|error| (drawing, error))?;
    for error in names.diagnostics.iter().filter(|_| found.runs.runs.is_empty()) {
        let [drawn, written] = &error.marks[..] else { continue };
        let name = names
            .differences
            .first()
            .map_or(String::new(), |run| format!("after {}", texts(run).join(" → ")));
        let sides = [OLD, NEW]
            .map(|side| Item::new(&name, if side == grammar { written.span } else { drawn.span }));
        found.changes.push(
            Change::between(Part::State, How::Renamed, sides)
                .remark(&drawn.text)
                .remark(&written.text),
        );
    }
    if !names.differing.is_empty() && found.changes.is_empty() && found.runs.runs.is_empty() {
        let error = Diagnostic::error(
            Code::Undecided,
            "the grammar and the drawing name their states differently",
        );
        return Err((drawing, error.at(wholes[drawing], "")));
    }

    let Some((figure, rules)) = members[drawing].figure().zip(members[grammar].subject.rules())
    else {
        return Ok(found);
    };
    let kept = machines[grammar].kept.iter().map(|&(rule, _)| &rules.rules[rule]);
    let kept: Vec<_> = kept.filter(|rule| !rule.core).map(|rule| &rule.name).collect();
    if !kept.is_empty() {
        let message =
            format!("a drawing defines no rules, so {} counted by name only", list(kept, "and"));
        found
            .cautions
            .push((grammar, Diagnostic::warning(Code::Kept, message).at(wholes[grammar], "")));
    }
    let counts_labels = settled[drawing].reading != Some(Reading::Boxes);
    if let Some((_, arrow)) =
        figure.arrow_labels().find(|&(_, arrow)| !counts_labels && !figure.is_answer(arrow))
    {
        let warning = Diagnostic::warning(
            Code::UnverifiedLabels,
            "the grammar has none of the arrow labels, so they were compared with nothing",
        );
        found.cautions.push((drawing, warning.at(arrow.span, "")));
    }
    if let Some(&arrow) = machines[drawing].unreached.first() {
        let error = Diagnostic::error(
            Code::Undecided,
            "no run reaches this arrow, so it cannot be compared with a grammar",
        );
        found.cautions.push((drawing, error.at(figure.arrow(arrow).span, "")));
    }
    Ok(found)
}

/// Keys forgive spelling. Where both sides quote a string, nothing but case is forgiven.
fn respelled(machines: [&Machine; 2]) -> Vec<Change> {
    let strings = |side: usize| {
        machines[side].symbols().filter(|symbol| matches!(symbol.form, Form::String { .. }))
    };
    let kept: FxHashSet<_> = strings(OLD).map(|symbol| symbol.spelling.to_lowercase()).collect();
    let before: FxHashMap<_, _> = strings(OLD).map(|symbol| (&symbol.key, symbol)).collect();
    let changed = strings(NEW).filter(|new| !kept.contains(&new.spelling.to_lowercase()));
    let items = changed.filter_map(|new| {
        Some([*before.get(&new.key)?, new].map(|symbol| Item::new(symbol.shown(), symbol.span)))
    });
    items.map(|items| Change::between(Part::String, How::Changed, items)).collect()
}
