//! The second check, between drawings: do the same runs pass through the same boxes?
//!
//! Equal behaviour does not catch `pass` leading to `Failed`, or a swapped `yes` and `no`. So twins
//! are compared again with their shared box names, and their labels, as symbols.

use rustc_hash::FxHashSet;

use super::behaviour::party;
use super::mismatch::{self, Party};
use super::outcome::Findings;
use super::settle::{Cast, Settlement, difference};
use super::twins::{MOST_TWINS, Twins, box_names};
use super::unmatched::Routes;
use crate::base::{Code, Diagnostic};
use crate::meaning::{Figure, Keying, Labels, Show, View};

pub fn compare(
    spec: &str,
    cast: &Cast,
    settlement: &Settlement,
    findings: &mut Findings,
) -> Result<(), Diagnostic> {
    if let Some(Twins { pair: [_, last], .. }) = cast.twins.get(MOST_TWINS) {
        let message = format!("more than {MOST_TWINS} pairs of twins in one spec");
        return Err(Diagnostic::error(Code::Limit, message)
            .at(cast.members[*last].encoding.span(), "")
            .help("split the spec with `triglot: spec NAME`"));
    }
    for &Twins { pair, reworded } in cast.twins {
        let [Some(a), Some(b)] = pair.map(|at| drawn(cast, settlement, at)) else { continue };
        let settled = pair.map(|at| &settlement.members[at]);
        let mut differ = difference(&settled[0].graph, &settled[1].graph).is_some();
        let same_reading = settled[0].reading == settled[1].reading;
        if same_reading && !differ {
            let labels = if reworded { Labels::None } else { Labels::All };
            let views =
                [(a, b), (b, a)].map(|(own, other)| with_states(own, &silent_names(other), labels));
            differ = compare_views(spec, cast, settlement, pair, &views, findings)?;
        }
        let titles = pair.map(|at| cast.members[at].title.as_str());
        let all_shared = box_names(a.0) == box_names(b.0);
        if differ || reworded || !all_shared {
            let routes = Routes::new([a, b], titles, cast.limits)?;
            differ |= same_reading && reworded && routes.report_diverging_labels(spec, findings);
            routes.report_unshared_names(findings);
            if differ {
                routes.report_unmatched(spec, !reworded, findings);
                findings.differing.push(pair);
            }
        }
    }
    compare_sequence_diagrams(spec, cast, settlement, findings)
}

/// Between two sequence diagrams, senders and receivers count.
fn compare_sequence_diagrams(
    spec: &str,
    cast: &Cast,
    settlement: &Settlement,
    findings: &mut Findings,
) -> Result<(), Diagnostic> {
    let all = (0..cast.members.len()).filter_map(|at| Some((at, drawn(cast, settlement, at)?)));
    let mut scripts = all.filter(|(_, (figure, _))| figure.drawing.script.is_some());
    let Some((first, (_, first_view))) = scripts.next() else { return Ok(()) };
    for (at, (_, view)) in scripts {
        let views =
            [first_view, view].map(|view| View { labels: Labels::Addressed, ..view.clone() });
        let agree =
            difference(&settlement.members[first].graph, &settlement.members[at].graph).is_none();
        if agree && compare_views(spec, cast, settlement, [first, at], &views, findings)? {
            findings.differing.push([first, at]);
        }
    }
    Ok(())
}

fn drawn<'a>(
    cast: &'a Cast,
    settlement: &'a Settlement,
    at: usize,
) -> Option<(&'a Figure<'a>, &'a View)> {
    cast.members[at].figure().zip(settlement.members[at].view.as_ref())
}

/// The names of the boxes that the first check did not count.
fn silent_names<'a>((figure, view): (&'a Figure, &View)) -> FxHashSet<&'a str> {
    let silent = figure.ids().filter(|&node| view.boxes[node] == Show::Silent);
    silent.filter_map(|node| Some(&*figure.twin_name(node)?.key)).collect()
}

fn with_states((figure, view): (&Figure, &View), shared: &FxHashSet<&str>, labels: Labels) -> View {
    let mut view = View { labels, ..view.clone() };
    for (node, show) in figure.ids().zip(&mut view.boxes) {
        if *show == Show::Silent
            && figure.twin_name(node).is_some_and(|name| shared.contains(&*name.key))
        {
            *show = Show::State;
        }
    }
    view
}

/// Says whether the two differ in these views.
fn compare_views(
    spec: &str,
    cast: &Cast,
    settlement: &Settlement,
    pair: [usize; 2],
    views: &[View; 2],
    findings: &mut Findings,
) -> Result<bool, Diagnostic> {
    let rules = cast.grammar().map(|(_, rules)| rules);
    let machine = |side: usize| {
        cast.members[pair[side]].machine(Some(&views[side]), rules, &settlement.level, cast.limits)
    };
    let machines = [machine(0)?, machine(1)?];
    let keying = Keying::of(machines.iter().map(|machine| &**machine));
    let left = machines[0].graph(&keying, cast.limits)?;
    let right = machines[1].graph_expecting(Some(&left), &keying, cast.limits)?;
    let Some(found) = difference(&left, &right) else { return Ok(false) };
    let parties = [0, 1]
        .map(|side| Party { machine: &machines[side], ..party(cast, settlement, pair[side]) });
    let error = mismatch::explain(Code::Names, spec, parties, &found, &keying);
    findings.diagnostics.push(
        error.note("the two have the same runs until all the names that both show are counted"),
    );
    findings.differences.push(found.run);
    Ok(true)
}
