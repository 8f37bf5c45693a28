//! The text that a patch deletes although nothing was compared with it.

use rustc_hash::FxHashSet;

use super::routes::Routes;
use crate::base::Mark;
use crate::base::wording::quoted;
use crate::meaning::Role;
use crate::models::drawing::NodeId;
use crate::models::patch::Patch;
use crate::models::{key, label};

/// `carried` are the arrows whose labels live on in new ones.
pub fn of(routes: &Routes, patch: &Patch, carried: &FxHashSet<usize>) -> Vec<Mark> {
    let drawing = routes.figure.drawing;
    let arrows = routes.drawn.iter().enumerate().filter(|(_, (_, is_back))| !is_back);
    let arrows = arrows.filter_map(|(way, &(index, _))| {
        let old = &drawing.arrows[index];
        let stays = patch.arrow(drawing, index).is_some_and(|new| new.label == old.label);
        let text = (!stays && !carried.contains(&index)).then(|| of_arrow(routes, way))??;
        Some(Mark { span: old.span, text })
    });
    let boxes = patch.removed_nodes.iter().filter_map(|&node| {
        Some(Mark { span: drawing.nodes[node].span, text: of_box(routes, node)? })
    });
    arrows.chain(boxes).collect()
}

fn of_arrow(routes: &Routes, arrow: usize) -> Option<String> {
    let (figure, written) = (routes.figure, routes.figure.written(arrow).trim());
    let rest = match routes.counted(arrow) {
        Some(label) if label.text != written => written.strip_prefix(&*label.text)?.trim(),
        Some(_) => written[label::event(written).len()..].trim(),
        None if figure.is_answer(figure.arrow(arrow)) => "",
        None => written,
    };
    (!rest.is_empty()).then(|| format!("the text {} on this arrow", quoted(rest)))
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
