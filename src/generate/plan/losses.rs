//! The text that a patch deletes although nothing was compared with it.

use rustc_hash::FxHashSet;

use super::routes::Routes;
use crate::base::Mark;
use crate::base::wording::quoted;
use crate::meaning::Role;
use crate::models::drawing::NodeId;
use crate::models::parts::Parts;
use crate::models::patch::Patch;
use crate::models::{key, label};

/// `carried` are the arrows whose labels live on in new ones. `compared` says whether guards were,
/// and actions.
pub fn of(
    routes: &Routes,
    patch: &Patch,
    carried: &FxHashSet<usize>,
    compared: [bool; 2],
) -> Vec<Mark> {
    let drawing = routes.figure.drawing;
    let arrows = routes.drawn.iter().enumerate().filter(|(_, (_, is_back))| !is_back);
    let arrows = arrows.filter_map(|(way, &(index, _))| {
        let old = &drawing.arrows[index];
        let new = patch.arrow(drawing, index).map(|new| &*new.label);
        let stays = new == Some(&old.label) || carried.contains(&index);
        let text = (!stays).then(|| of_arrow(routes, way, new.unwrap_or(""), compared))??;
        Some(Mark { span: old.span, text })
    });
    let boxes = patch.removed_nodes.iter().filter_map(|&node| {
        Some(Mark { span: drawing.nodes[node].span, text: of_box(routes, node)? })
    });
    arrows.chain(boxes).collect()
}

/// What an arrow says beyond what was compared, if its `new` label does not say it too.
fn of_arrow(routes: &Routes, arrow: usize, new: &str, compared: [bool; 2]) -> Option<String> {
    let (figure, written) = (routes.figure, routes.figure.written(arrow).trim());
    let whole = match figure.drawing.clauses_of(routes.drawn[arrow].0) {
        Some(it) => Parts { events: written, guard: &it.guard, action: &it.action }.to_string(),
        None => written.to_owned(),
    };
    let [guard, action] = routes.clauses(&[arrow]);
    let mut parts = Parts { events: "", guard: &guard, action: &action };
    match routes.counted(arrow) {
        // A label that the authority lacks was not taken apart.
        Some(label) if label.text == written && whole == written => {
            parts = Parts::with_action(written)
        }
        Some(label) if !words(&label.text).is_subset(&words(written)) => parts.events = written,
        Some(label) => parts.events = &label.text,
        None if figure.is_answer(figure.arrow(arrow)) => parts.events = written,
        None => {}
    }
    let clauses = [parts.guard, parts.action].into_iter().zip(compared).filter(|it| it.1);
    let known = clauses.map(|(text, _)| text).chain([parts.events, new, "or"]).flat_map(words);
    let is_lost = !words(&whole).is_subset(&known.collect());
    let rest = whole.strip_prefix(parts.events).unwrap_or(&whole).trim();
    is_lost.then(|| format!("the text {} on this arrow", quoted(rest)))
}

/// The words of a text, and the pictures in it.
fn words(text: &str) -> FxHashSet<String> {
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation() || "，、→".contains(c));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn of_box(routes: &Routes, node: NodeId) -> Option<String> {
    let (figure, drawn) = (routes.figure, &routes.figure.drawing.nodes[node]);
    let name = figure.name(node).filter(|_| figure.nodes[node].role != Role::Terminus)?;
    let title = label::title(&drawn.label, &drawn.body);
    let whole = [drawn.label.trim(), drawn.body.trim()].join("\n");
    let is_copy = routes.view.merge && figure.twin_name(node).is_some();
    if !routes.is_point(node) && !is_copy {
        return Some(format!("the box {}", quoted(&title.name)));
    }
    // A line such as `(terminal)` was compared too.
    let marks = usize::from(title.initial) + usize::from(title.terminal);
    let has_more = whole.trim().lines().count() > title.name.lines().count() + marks;
    let goes_by_id = key(&title.name) != name.key && !figure.nodes[node].rewritten;
    (has_more || goes_by_id).then(|| format!("the description {}", quoted(whole.trim())))
}
