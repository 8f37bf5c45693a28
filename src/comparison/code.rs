//! Reads a table in code in the light of the document: its names, and where it starts.

use rustc_hash::FxHashSet;

use super::member::Member;
use super::twins::{box_names, marks};
use crate::meaning::{Figure, Label, Role};
use crate::models::drawing::{Kind, NodeId};
use crate::models::{affixes, key, label, vocabulary};
use crate::notations::Notation;
use crate::project::Subject;

/// Calls `work` with each member that is code, and the members that it is read against.
fn each<'a>(members: &mut [Member<'a>], work: impl Fn(&mut Member<'a>, &[&Member<'a>])) {
    let is_code = |member: &Member| member.encoding.notation == Notation::Code;
    let (mut code, mut others): (Vec<_>, Vec<_>) = members.iter_mut().partition(|it| is_code(it));
    // Two tables in code are read against the first.
    others.extend((others.is_empty() && !code.is_empty()).then(|| code.remove(0)));
    let others = Vec::from_iter(others.into_iter().map(|it| &*it));
    for member in code {
        member.amended = true;
        work(member, &others);
    }
}

/// Drops a prefix that the document lacks, from the states and from the events.
pub fn fit_names(members: &mut [Member]) {
    each(members, |member, others| {
        let Subject::Drawing(figure) = &mut member.subject else { return };
        let rules = Vec::from_iter(
            others.iter().filter_map(|it| it.subject.rules()).flat_map(|it| it.keys()),
        );
        let rules = || rules.iter().map(String::as_str);
        let drawn = || others.iter().filter_map(|it| it.figure());
        let boxes = || {
            drawn().flat_map(|it| {
                it.ids().filter_map(move |node| Some((it, node, it.twin_name(node)?)))
            })
        };
        let shown = Vec::from_iter(
            boxes()
                .map(|(.., name)| vocabulary::bare(name.text.lines().next().unwrap_or("")))
                .chain(rules()),
        );
        let ids = boxes()
            .filter(|(it, ..)| it.notation.has_ids())
            .map(|(it, node, _)| &*it.drawing.nodes[node].id);
        let named = |node: NodeId| {
            Some((figure.nodes[node].name?.index(), figure.drawing.nodes[node].id.to_string()))
        };
        let states = Vec::from_iter(figure.drawing.ids().filter_map(named));
        rename(figure, &states, &[shown, ids.collect()]);

        let events = figure
            .arrow_labels()
            .filter_map(|(_, arrow)| Some((arrow.label?.index(), String::new())));
        let known = drawn()
            .flat_map(Figure::arrow_labels)
            .map(|(it, _)| label::event(&it.text))
            .chain(rules());
        rename(figure, &Vec::from_iter(events), &[known.collect()]);
    });
}

/// `labels` are indexes into the figure's, each with a value that it may go by instead. They are
/// fitted to whichever of the `choices` they then match best.
fn rename(figure: &mut Figure, labels: &[(usize, String)], choices: &[Vec<&str>]) {
    let names = Vec::from_iter(labels.iter().map(|(at, value)| [&*figure.labels[*at].text, value]));
    let keys = FxHashSet::from_iter(choices.iter().flatten().map(|it| key(it)));
    let fitted = choices.iter().rev().map(|known| affixes::fit(&names, known));
    let best = fitted.max_by_key(|all| all.iter().filter(|it| keys.contains(&key(it))).count());
    let new = Vec::from_iter(best.into_iter().flatten().map(Label::new));
    labels.iter().zip(new).for_each(|((at, _), label)| figure.labels[*at] = label);
}

/// Code starts at `null`, or at a state such as `Default` that nothing enters and no document has.
/// Where the document marks no start, that of the code has nothing to be held to.
pub fn fit_start(members: &mut [Member]) {
    each(members, |member, others| {
        let Subject::Drawing(figure) = &mut member.subject else { return };
        let twins = Vec::from_iter(
            others.iter().filter(|it| !it.is_partial()).filter_map(|it| it.figure()),
        );
        let Some(twin) = twins.first() else { return };
        let is_unmarked = figure.nodes.iter().all(|node| node.kind != Kind::Start);
        if let ([only], true) = (&unentered(figure)[..], is_unmarked)
            && let Some(name) = figure.twin_name(*only).cloned()
            && twins.iter().all(|it| !box_names(it).contains(&*name.key))
        {
            (figure.nodes[*only].kind, figure.nodes[*only].name) = (Kind::Start, None);
            member.taken_for_start = Some(name.text.to_string());
        }
        let starts = |figure: &Figure| {
            let is_start = |node: NodeId| {
                figure.nodes[node].kind == Kind::Start || figure.nodes[node].role == Role::Terminus
            };
            Vec::from_iter(
                figure.arrows().enumerate().filter(|(_, it)| is_start(it.from)).map(|(at, _)| at),
            )
        };
        if twins.iter().all(|it| marks(it, Kind::Start).is_empty() && starts(it).is_empty()) {
            figure.omit(&starts(figure));
            // A drawing in which every box is entered starts at its first.
            let first = twin
                .ids()
                .find_map(|node| twin.twin_name(node))
                .filter(|_| unentered(twin).is_empty());
            figure.starts = Vec::from_iter(figure.ids().find(|&node| {
                first.is_some()
                    && figure.twin_name(node).map(|it| &it.key) == first.map(|it| &it.key)
            }));
        } else if twins.iter().all(|it| starts(it).iter().all(|&at| it.arrow(at).label.is_none())) {
            starts(figure).into_iter().for_each(|at| figure.drop_label(at));
        }
    });
}

/// The boxes that no arrow enters.
fn unentered(figure: &Figure) -> Vec<NodeId> {
    let entered = FxHashSet::from_iter(figure.arrows().map(|arrow| arrow.to));
    figure.ids().filter(|node| figure.name(*node).is_some() && !entered.contains(node)).collect()
}
