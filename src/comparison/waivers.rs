//! `except A -> B`: takes an arrow out of the comparison, for as long as it is a difference.

use super::member::Member;
use crate::base::{Code, Diagnostic};
use crate::meaning::Figure;
use crate::models::drawing::{Kind, NodeId};
use crate::models::{Word, key};
use crate::project::Subject;

/// Leaves the waived arrows out of every drawing, and notes them in the member that waives them.
pub fn apply(members: &mut [Member], diagnostics: &mut Vec<Diagnostic>) {
    let mut omitted = vec![Vec::new(); members.len()];
    for at in 0..members.len() {
        for waiver @ [from, to] in &members[at].directives.except {
            // The block that has the directive may call a box by its id.
            let keys = waiver.each_ref().map(|word| state(members[at].figure(), word));
            let found = Vec::from_iter(
                members
                    .iter()
                    .map(|it| it.figure().map(|it| arrows(it, &keys)).unwrap_or_default()),
            );
            let is_lacking =
                |(member, found): (&Member, &Vec<usize>)| found.is_empty() && !member.is_partial();
            let reason = match found.iter().all(Vec::is_empty) {
                true => "no drawing has",
                false if !members.iter().zip(&found).any(is_lacking) => "every encoding has",
                false => {
                    omitted.iter_mut().zip(found).for_each(|(all, found)| all.extend(found));
                    members[at].waived.push(waiver.each_ref().map(|word| word.text.clone()));
                    continue;
                }
            };
            // Beside an encoding that could not be read, nothing shows that a waiver is stale.
            if members.len() > 1 {
                let message = format!(
                    "this waiver matches no difference: {reason} `{} -> {}`",
                    from.text, to.text
                );
                diagnostics.push(
                    Diagnostic::error(Code::Directive, message)
                        .at(from.span, "")
                        .help("take that arrow out of the directive"),
                );
            }
        }
    }
    for (member, mut omitted) in members.iter_mut().zip(omitted).filter(|(_, it)| !it.is_empty()) {
        let Subject::Drawing(figure) = &mut member.subject else { continue };
        omitted.extend(stranded_markers(figure, &omitted));
        omitted.sort_unstable();
        omitted.dedup();
        figure.omit(&omitted);
        let clauses = std::mem::take(&mut member.clauses).into_iter();
        member.clauses = clauses
            .filter_map(|(at, it)| Some((at - omitted.binary_search(&at).err()?, it)))
            .collect();
        member.amended = true;
    }
}

/// The key of the state that `word` means.
fn state(figure: Option<&Figure>, word: &Word) -> String {
    let node = figure.and_then(|it| Some((it, *it.called(word).ok()?.first()?)));
    node.and_then(|(figure, node)| figure.name(node))
        .map_or_else(|| key(&word.text), |it| it.key.to_string())
}

/// A state in code also answers to its whole name, and a marker to `[*]`.
fn arrows(figure: &Figure, keys: &[String; 2]) -> Vec<usize> {
    let is = |node: NodeId, wanted: &str| match figure.name(node) {
        Some(name) => name.key == wanted || key(&figure.drawing.nodes[node].label) == wanted,
        None => wanted == "[*]" && is_marker(figure, node),
    };
    let found = figure.arrows().enumerate().filter(|(_, it)| {
        is(it.from, &keys[0]) && (is(it.to, &keys[1]))
            || keys[0] == "*" && !is_marker(figure, it.from) && is(it.to, &keys[1])
    });
    found.map(|(at, _)| at).collect()
}

fn is_marker(figure: &Figure, node: NodeId) -> bool {
    matches!(figure.nodes[node].kind, Kind::Start | Kind::End)
}

/// The arrows to the end from states that no other arrow touches, once the `omitted` are gone.
fn stranded_markers(figure: &Figure, omitted: &[usize]) -> Vec<usize> {
    let mut is_held = vec![false; figure.nodes.len()];
    let ends = |to: NodeId| figure.nodes[to].kind == Kind::End;
    let gone = rustc_hash::FxHashSet::from_iter(omitted);
    for (_, arrow) in
        figure.arrows().enumerate().filter(|(at, it)| !gone.contains(at) && !ends(it.to))
    {
        (is_held[arrow.from], is_held[arrow.to]) = (true, true);
    }
    figure
        .arrows()
        .enumerate()
        .filter(|(_, it)| ends(it.to) && !is_held[it.from])
        .map(|(at, _)| at)
        .collect()
}
