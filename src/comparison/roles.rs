//! Tells scaffolding from steps, where it takes the other encodings or the heading to know.
//!
//! None of this applies to a drawing that stands alone, whose checksum must never change.

use rustc_hash::FxHashSet;

use super::member::Member;
use super::twins::box_names;
use crate::meaning::{Figure, Label, Role};
use crate::models::drawing::{Kind, NodeId};
use crate::models::key;
use crate::notations::Words;
use crate::project::{Project, Subject};

/// What a first box may be called that only says where runs begin, besides [`Words::Start`].
const BEGINNINGS: [&str; 4] = ["creation", "initialstate", "entry", "none"];

pub fn assign(members: &mut [Member], project: &Project) {
    let has_grammar = members.iter().any(|member| member.subject.rules().is_some());
    for at in 0..members.len() {
        name_hollow_composites(&mut members[at]);
        let Some(figure) = members[at].figure() else { continue };
        let encoding = members[at].encoding;
        let heading = project.files[encoding.file].outline.title(encoding.block.section);
        let others = || {
            members
                .iter()
                .enumerate()
                .filter(|&(other, _)| other != at)
                .filter_map(|(_, it)| it.figure())
        };
        // Against a grammar, scaffolding counts anyway if the grammar has it as a symbol.
        let is_own = |node: NodeId| {
            let is_shown = |name: &str| others().any(|other| box_names(other).contains(name));
            has_grammar || figure.name(node).is_some_and(|name| !is_shown(&name.key))
        };
        let mut roles = roles(figure, heading, has_grammar);
        // `START` is a state after all if a twin has an arrow that leads to it.
        let termini = figure.ids().filter(|&node| figure.nodes[node].role == Role::Terminus);
        roles.extend(termini.filter(|&node| !is_own(node)).map(|node| (node, Role::Plain)));
        roles.retain(|&(node, role)| role == Role::Plain || is_own(node));
        if let (Subject::Drawing(figure), false) = (&mut members[at].subject, roles.is_empty()) {
            let left = FxHashSet::from_iter(figure.arrows().map(|arrow| arrow.from));
            for (node, role) in roles {
                figure.nodes[node].role = role;
                figure.nodes[node].initial |= role == Role::Terminus && left.contains(&node);
            }
            members[at].amended = true;
        }
    }
}

/// The boxes that may be something other than they seem alone.
fn roles(figure: &Figure, heading: &str, has_grammar: bool) -> Vec<(NodeId, Role)> {
    let (mut entered, mut exits) = (vec![false; figure.nodes.len()], vec![0u8; figure.nodes.len()]);
    let (mut answered, mut before_initial) = (FxHashSet::default(), FxHashSet::default());
    for arrow in figure.arrows() {
        (entered[arrow.to], exits[arrow.from]) = (true, exits[arrow.from].saturating_add(1));
        answered.extend(figure.is_answer(arrow).then_some(arrow.from));
        before_initial.extend(figure.nodes[arrow.to].initial.then_some(arrow.from));
    }
    let heading = title_key(heading);
    let role = |node: NodeId| {
        let (own, name) = (&figure.nodes[node], figure.twin_name(node)?);
        let has_id = |id: &str| {
            figure.notation.has_ids() && figure.drawing.nodes[node].id.eq_ignore_ascii_case(id)
        };
        let is_drawn = figure.notation.has_ids() || figure.notation.repeats_states();
        let begins = || {
            has_id("start")
                || is_drawn && name.key == heading
                || !has_grammar && is_beginning(&name.text)
                || !has_grammar && exits[node] == 1 && before_initial.contains(&node)
        };
        match own.role {
            _ if own.rewritten => None,
            Role::Plain if !entered[node] && exits[node] > 0 && begins() => Some(Role::Terminus),
            Role::Plain if exits[node] == 0 && has_id("end") => Some(Role::Terminus),
            // A diamond that asks nothing and has one way out is a step.
            Role::Decision if own.kind == Kind::Decision && exits[node] == 1 => {
                (!name.text.ends_with('?') && !answered.contains(&node)).then_some(Role::Plain)
            }
            _ => None,
        }
    };
    figure.ids().filter_map(|node| Some((node, role(node)?))).collect()
}

/// `Begin`, `NEW REQUEST` or `[launch]`. Beside a grammar, such a box may well be a step.
fn is_beginning(name: &str) -> bool {
    let is_new = name.split_once(' ').is_some_and(|(first, _)| first.eq_ignore_ascii_case("new"));
    let is_set_off = name.starts_with(['[', '(']) && name.ends_with([']', ')']);
    is_new || is_set_off || BEGINNINGS.contains(&&*key(name)) || Words::Start.has(&key(name))
}

/// A composite state with no arrow inside only lists what it holds, and is a state like any other.
fn name_hollow_composites(member: &mut Member) {
    let Subject::Drawing(figure) = &mut member.subject else { return };
    if !figure.has_composite() {
        return;
    }
    let inner = figure.ids().filter(|&node| figure.nodes[node].linked);
    let busy = FxHashSet::from_iter(inner.filter_map(|node| figure.parent(node)));
    for (node, drawn) in figure
        .drawing
        .iter()
        .filter(|(node, it)| it.kind == Kind::Composite && !busy.contains(node))
    {
        let name = figure.add_label(Label::new(&drawn.label));
        (figure.nodes[node].kind, figure.nodes[node].name) = (Kind::Box, Some(name));
        member.amended = true;
    }
}

/// `[DEPLOY SERVICE v1.0]` and `2. Deploy service` both give `deployservice`.
fn title_key(heading: &str) -> String {
    let is_number =
        |word: &&str| word.trim_start_matches(['v', 'V']).starts_with(|c: char| c.is_ascii_digit());
    let words = heading.split(|c: char| c.is_whitespace() || "[]".contains(c));
    key(&Vec::from_iter(words.filter(|word| !word.is_empty() && !is_number(word))).join(" "))
}
