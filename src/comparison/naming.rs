//! Lets a Mermaid box go by its id, where that is the name that another encoding uses.

use std::cell::OnceCell;

use super::member::Member;
use crate::base::wording::{list, quoted};
use crate::base::{Code, Diagnostic, Severity};
use crate::meaning::{Figure, Keys, Label};
use crate::models::drawing::NodeId;
use crate::models::key;
use crate::project::Subject;

pub fn use_ids(members: &mut [Member], diagnostics: &mut Vec<Diagnostic>) {
    let keys: Vec<OnceCell<Keys>> = members.iter().map(|_| OnceCell::new()).collect();
    let keys = |at: usize| keys[at].get_or_init(|| members[at].subject.keys());
    let mut renamed = Vec::new();
    for (at, member) in members.iter().enumerate() {
        let Some(figure) = member.figure().filter(|figure| figure.notation.has_ids()) else {
            continue;
        };
        let goes_by_id = |&node: &NodeId| {
            let id = &figure.drawing.nodes[node].id;
            let name = figure
                .twin_name(node)
                .filter(|name| name.text != *id && !figure.nodes[node].rewritten);
            name.is_some_and(|name| {
                let (id, label) = (key(id), name.keys());
                let mut others = (0..members.len()).filter(|&other| other != at).map(keys);
                others.any(|other| {
                    other.contains(&id) && !label.iter().any(|key| other.contains(key))
                })
            })
        };
        renamed.push((at, Vec::from_iter(figure.drawing.ids().filter(goes_by_id))));
    }
    for (at, nodes) in renamed {
        if let (Subject::Drawing(figure), false) = (&mut members[at].subject, nodes.is_empty()) {
            rename(figure, &nodes, diagnostics);
            members[at].amended = true;
        }
    }
}

fn rename(figure: &mut Figure, nodes: &[NodeId], diagnostics: &mut Vec<Diagnostic>) {
    let drawn = &figure.drawing.nodes;
    let mut labels = Vec::new();
    for &node in nodes {
        labels.extend(figure.name(node).cloned());
        let id = figure.add_label(Label::new(&drawn[node].id));
        figure.nodes[node].name = Some(id);
    }
    let names: Keys =
        figure.ids().filter_map(|node| Some(figure.name(node)?.key.to_string())).collect();
    for (&node, label) in nodes.iter().zip(&labels).filter(|(_, label)| names.contains(&*label.key))
    {
        let (id, label) = (quoted(&drawn[node].id), quoted(&label.text));
        let message =
            format!("the box {id} goes by its id, but shows {label}, which is another box's name");
        diagnostics.push(Diagnostic::warning(Code::NamedById, message).at(drawn[node].span, ""));
    }
    // `Locked: needs the key` describes its state, and `Passed[Rejected]` calls it something else.
    let renames = |&(&node, label): &(&NodeId, &Label)| {
        let (id, words) = (key(&drawn[node].id), label.text.split_whitespace().count());
        words == 1
            && label.text.is_ascii()
            && !label.key.contains(&*id)
            && !id.contains(&*label.key)
    };
    let odd = nodes.iter().zip(&labels).filter(|(_, label)| !names.contains(&*label.key));
    if let Some((&node, label)) = odd.into_iter().find(renames) {
        let (id, label) = (quoted(&drawn[node].id), quoted(&label.text));
        let message = format!("the box {id} was compared by its id, but a reader sees {label}");
        return diagnostics
            .push(Diagnostic::warning(Code::NamedById, message).at(drawn[node].span, ""));
    }
    let ids = list(nodes.iter().map(|&node| &drawn[node].id), "and");
    let message =
        format!("another encoding uses {ids}, so the id counts here and the label does not");
    diagnostics.push(
        Diagnostic::new(Severity::Note, Code::NamedById, message).at(drawn[nodes[0]].span, ""),
    );
}
