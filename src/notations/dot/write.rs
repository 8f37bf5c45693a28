//! Writes a flat drawing as a `digraph`.

use super::text::{RULE, quoted};
use crate::models::Drawing;
use crate::models::drawing::{Arrow, Direction, Kind, Node};
use crate::notations::ids::{IdRules, assign_ids};

const KEYWORDS: [&str; 6] = ["digraph", "edge", "graph", "node", "strict", "subgraph"];

pub fn write(drawing: &Drawing) -> String {
    let ids = ids(drawing, 0);
    let mut lines = vec!["node [shape=box, style=rounded]".to_owned()];
    if drawing.direction != Direction::Down {
        lines.push(format!("rankdir={}", drawing.direction.code()));
    }
    let mut is_linked = vec![false; ids.len()];
    drawing.arrows.iter().for_each(|it| (is_linked[it.from], is_linked[it.to]) = (true, true));
    for ((node, id), is_linked) in drawing.nodes.iter().zip(&ids).zip(is_linked) {
        let attributes = list(&attributes(node, id));
        lines.extend((!attributes.is_empty() || !is_linked).then(|| format!("{id}{attributes}")));
    }
    let edge = |it: &Arrow| format!("{} -> {}{}", ids[it.from], ids[it.to], label(it));
    lines.extend(drawing.arrows.iter().map(edge));
    format!(
        "digraph {{\n{}}}\n",
        String::from_iter(lines.iter().map(|line| format!("    {line};\n")))
    )
}

/// An id for each node that needs no quotes. The first `written` nodes keep theirs.
pub fn ids(drawing: &Drawing, written: usize) -> Vec<String> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let is_safe = &|id: &str| {
        id.chars().all(is_letter)
            && !id.starts_with(|c: char| c.is_ascii_digit())
            && !KEYWORDS.contains(&&*id.to_lowercase())
    };
    assign_ids(drawing, written, &IdRules { is_safe, is_letter, nameless: &[] })
}

/// What a node with this id needs, to be shown as it is.
pub fn attributes(node: &Node, id: &str) -> Vec<String> {
    let text = match &*node.body {
        "" => node.label.to_string(),
        body => format!("{}\n{RULE}\n{body}", node.label),
    };
    let shape = match node.kind {
        Kind::Start => "shape=point, width=0.15",
        Kind::End => "shape=point, width=0.15, peripheries=2",
        // A point that no arrow enters would be a start.
        _ if text.is_empty() => "shape=circle, width=0.1, label=\"\"",
        Kind::Decision => "shape=diamond, style=solid",
        _ => "",
    };
    let label = (text != id && !text.is_empty()).then(|| format!("label={}", quoted(&text)));
    label.into_iter().chain((!shape.is_empty()).then(|| shape.to_owned())).collect()
}

/// The attributes in brackets, after a blank, or nothing.
pub fn list(attributes: &[String]) -> String {
    if attributes.is_empty() { String::new() } else { format!(" [{}]", attributes.join(", ")) }
}

/// The same for an arrow's label.
pub fn label(arrow: &Arrow) -> String {
    let ruled = arrow.ruled().map(|(above, below)| format!("{above}\n{RULE}\n{below}"));
    let label = format!("label={}", quoted(ruled.as_deref().unwrap_or(&arrow.label)));
    list(Vec::from_iter((!arrow.label.is_empty()).then_some(label)).as_slice())
}
