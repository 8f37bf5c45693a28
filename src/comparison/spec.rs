//! Compares the members of one spec, pair by pair.

use std::sync::Arc;

use super::outcome::{Checked, Outcome, Pair};
use super::pair::{Policy, Refusal, compare, difference};
use super::readings::{Chosen, Members};
use super::twins::{MOST_RELATED, Overlap};
use super::{cautions, facets, messages};
use crate::automata::Graph;
use crate::base::{Code, Diagnostic};
use crate::meaning::Detail;
use crate::project::Project;

/// Adds to `outcome` all that is found, unless a member must first drop out.
pub fn compare_all(
    project: &Project,
    all: &Members,
    detail: &Detail,
    outcome: &mut Outcome,
) -> Result<(), Refusal> {
    let chosen = all.read(detail)?;
    let Chosen { sides, graphs, setting } = &chosen;
    // An authority with no end cannot say where runs end, so the first member that can does.
    let ending = [all.authority]
        .into_iter()
        .chain(0..sides.len())
        .find(|&at| graphs[at].has_end() && !sides[at].member.is_partial());
    let mut compared = Vec::new();
    for (pair, overlap) in pairs(all, ending, &mut outcome.diagnostics) {
        match compare(pair.map(|at| &sides[at]), setting, Policy::Copies(overlap)) {
            Ok(differences) => compared.push(Pair { members: pair, overlap, differences }),
            Err(Refusal(_, refusal)) => outcome.diagnostics.push(refusal),
        }
    }
    let is_stale = |at: usize| {
        let is_held = |pair: &&Pair| {
            pair.members == [all.authority, at]
                || pair.members.contains(&at) && sides[at].member.is_partial()
        };
        let mut pairs = compared.iter().filter(is_held);
        pairs.any(|pair| pair.differences.any())
    };
    let stale = Vec::from_iter((0..sides.len()).map(is_stale));
    report(&chosen, &compared, &stale, outcome);
    outcome.diagnostics.extend(cautions::of_spec(project, all, &chosen, &compared));
    let (facets, warnings) = facets::of_spec(&outcome.name, &chosen, &compared);
    outcome.facets = facets;
    // Beside an error, what else went unverified is noise, and the verdict's line has it.
    outcome
        .diagnostics
        .extend(warnings.into_iter().filter(|_| !compared.iter().any(|it| it.differences.any())));

    let mut last: Option<(Arc<Graph>, _)> = None;
    for (at, side) in sides.iter().enumerate() {
        let graph = with_ends(&graphs[at], ending.map(|ending| &graphs[ending]));
        let same = last.filter(|(other, _)| *other == graph);
        last = Some(same.unwrap_or_else(|| (graph.clone(), graph.checksum())));
        let (id, reading, stale) = (side.member.id, side.reading, stale[at]);
        let machine = Some((side.machine.clone(), setting.keying.clone()));
        if let Some(checked) = outcome.encodings.iter_mut().find(|checked| checked.id == id) {
            *checked = Checked {
                id,
                reading,
                view: side.view.clone(),
                canonical: last.clone(),
                machine,
                stale,
            };
        }
    }
    if let Some((at, rules)) = all.grammar() {
        outcome.kept = sides[at].kept(rules).map(str::to_owned).collect();
    }
    outcome.authority = Some(sides[all.authority].member.id);
    outcome.level = setting.level.clone();
    compared.retain(|pair| pair.differences.any());
    let by_id = |pair: Pair| Pair { members: pair.members.map(|at| sides[at].member.id), ..pair };
    outcome.pairs = compared.into_iter().map(by_id).collect();
    Ok(())
}

/// Each member is held to the authority, and to any other that shows more than the authority can:
/// the ends, the names of states, or the senders of messages.
fn pairs(
    all: &Members,
    ending: Option<usize>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<([usize; 2], Overlap)> {
    let mut related = all.related;
    if let Some(last) = related.get(MOST_RELATED) {
        let message = format!("more than {MOST_RELATED} pairs of twins in one spec");
        let error = Diagnostic::error(Code::Limit, message)
            .at(all.members[last.pair[1]].encoding.span(), "");
        diagnostics.push(error.help("split the spec with `triglot: spec NAME`"));
        related = &[];
    }
    let everyone = 0..all.members.len();
    let is_script =
        |&at: &usize| all.members[at].figure().is_some_and(|it| it.drawing.script.is_some());
    let scripts = Vec::from_iter(everyone.clone().filter(is_script));
    let leaders = [all.authority].into_iter().chain(ending);
    let led = leaders.flat_map(|leader| everyone.clone().map(move |at| [leader, at]));
    // A part of the machine is best held to a drawing that has its names.
    let has_twin = |at: usize| {
        related.iter().filter_map(|it| it.other(at)).any(|it| !all.members[it].is_partial())
    };
    let led = led.filter(|&[_, at]| !all.members[at].is_partial() || !has_twin(at));
    let others = led.chain(scripts.iter().map(|&at| [scripts[0], at]));
    let related = related.iter().map(|related| (related.pair, related.overlap));
    let mut pairs: Vec<_> = related.chain(others.map(|pair| (pair, Overlap::None))).collect();
    let rank = |at: usize| (at != all.authority, at);
    pairs.retain(|([a, b], _)| a != b);
    pairs.iter_mut().for_each(|(pair, _)| pair.sort_by_key(|&at| rank(at)));
    pairs.sort_by_key(|(pair, _)| pair.map(rank));
    pairs.dedup_by_key(|(pair, _)| *pair);
    pairs
}

/// Says each drift once. A drawing that a twin shows to be stale, arrow by arrow, is not also
/// reported for the run by which the grammar shows it.
fn report(chosen: &Chosen, compared: &[Pair], stale: &[bool], outcome: &mut Outcome) {
    let mut told = messages::Told::default();
    let mut explained = vec![false; stale.len()];
    let (by_arrows, by_runs): (Vec<_>, Vec<_>) =
        compared.iter().partition(|pair| pair.differences.arrows.is_some());
    for Pair { members: [a, b], differences, .. } in by_arrows.into_iter().chain(by_runs) {
        let (pair, name) = ([&chosen.sides[*a], &chosen.sides[*b]], &outcome.name);
        let is_news = [*a, *b].iter().all(|&at| !explained[at]) && !(stale[*a] && stale[*b]);
        if is_news || differences.arrows.is_some() {
            outcome.diagnostics.extend(messages::drift(name, pair, differences, &mut told));
            if differences.any() && stale[*a] != stale[*b] {
                explained[if stale[*a] { *a } else { *b }] = true;
            }
        }
        outcome.diagnostics.extend(messages::others(name, pair, differences));
        outcome.diagnostics.extend(messages::guards(name, pair, differences, &mut told));
        let agreeing = differences
            .arrows
            .as_ref()
            .filter(|arrows| !arrows.differ && !pair.iter().any(|it| it.member.is_partial()));
        outcome
            .diagnostics
            .extend(agreeing.into_iter().flat_map(|it| messages::unshared(pair, it)));
    }
}

/// The graph that a checksum is of. One with no end takes the ends of the `ended` one, if they have
/// the same runs, and may otherwise end anywhere.
fn with_ends(own: &Arc<Graph>, ended: Option<&Arc<Graph>>) -> Arc<Graph> {
    match ended {
        _ if own.has_end() => own.clone(),
        Some(ended) if difference(own, ended).is_none() => ended.clone(),
        _ => Arc::new(own.ending_anywhere()),
    }
}
