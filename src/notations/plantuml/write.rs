//! Writes a drawing as a PlantUML state diagram.

use rustc_hash::FxHashMap;

use super::text::{RULE, escaped};
use crate::models::Drawing;
use crate::models::drawing::{Arrow, Kind, Node, NodeId};
use crate::notations::ids::{IdRules, assign_ids};

/// At the start of a line, these would begin another statement.
const KEYWORDS: [&str; 10] = [
    "caption",
    "footer",
    "header",
    "hide",
    "legend",
    "note",
    "show",
    "skinparam",
    "state",
    "title",
];

pub fn write(drawing: &Drawing) -> String {
    let mut page = Page {
        drawing,
        ids: ids(drawing, 0),
        nodes: FxHashMap::default(),
        arrows: FxHashMap::default(),
    };
    let mut is_linked = vec![false; drawing.nodes.len()];
    for arrow in &drawing.arrows {
        (is_linked[arrow.from], is_linked[arrow.to]) = (true, true);
        page.arrows.entry(scope(drawing, arrow)).or_default().push(arrow);
    }
    let has_markers = drawing.nodes.iter().any(is_marker);
    for (id, node) in drawing.iter().filter(|(_, node)| !is_marker(node)) {
        // Without a marker, only `state` tells PlantUML what kind of diagram this is.
        let goes_unsaid =
            has_markers && is_linked[id] && node.parent.is_none() && is_plain(node, &page.ids[id]);
        page.nodes.entry(node.parent).or_default().extend((!goes_unsaid).then_some(id));
    }
    let mut lines = vec!["@startuml".to_owned(), "hide empty description".to_owned()];
    lines.extend(drawing.direction.is_level().then(|| "left to right direction".to_owned()));
    lines.extend(page.lines(None));
    lines.join("\n") + "\n@enduml\n"
}

struct Page<'a> {
    drawing: &'a Drawing,
    ids: Vec<String>,
    /// What is written in each composite state or region.
    nodes: FxHashMap<Option<NodeId>, Vec<NodeId>>,
    arrows: FxHashMap<Option<NodeId>, Vec<&'a Arrow>>,
}

impl Page<'_> {
    /// It recurses as deep as states nest, which a reader has bounded.
    fn lines(&self, scope: Option<NodeId>) -> Vec<String> {
        let mut lines = Vec::new();
        for &id in self.nodes.get(&scope).into_iter().flatten() {
            let node = &self.drawing.nodes[id];
            if node.kind == Kind::Region {
                lines.extend((!lines.is_empty()).then(|| "--".to_owned()));
                lines.extend(self.lines(Some(id)));
                continue;
            }
            let mut own = declaration(node, &self.ids[id]);
            if node.kind == Kind::Composite {
                own[0] += " {";
                let inner = self.lines(Some(id)).into_iter().map(|line| format!("  {line}"));
                own.splice(1..1, inner.chain(["}".to_owned()]));
            }
            lines.extend(own);
        }
        let arrows = self.arrows.get(&scope).into_iter().flatten();
        lines.extend(
            arrows.map(|it| format!("{} --> {}{}", self.ids[it.from], self.ids[it.to], label(it))),
        );
        lines
    }
}

/// An id for each node, and `[*]` for a marker. The first `written` nodes keep theirs.
pub fn ids(drawing: &Drawing, written: usize) -> Vec<String> {
    let is_letter = |c: char| {
        c.is_ascii_alphanumeric()
            || c == '_'
            || ('À'..='鿿').contains(&c) && (c.is_lowercase() || c.is_uppercase() || c >= '一')
    };
    let is_safe = &|id: &str| id.chars().all(is_letter) && !KEYWORDS.contains(&&*id.to_lowercase());
    let mut ids = assign_ids(drawing, written, &IdRules { is_safe, is_letter, nameless: &[] });
    for (at, (id, node)) in ids.iter_mut().zip(&drawing.nodes).enumerate() {
        if is_marker(node) && (at >= written || id.starts_with("[*]")) {
            *id = "[*]".to_owned();
        }
    }
    ids
}

/// Where an arrow must be written: with its marker, or else where both its ends lie.
pub fn scope(drawing: &Drawing, arrow: &Arrow) -> Option<NodeId> {
    let [from, to] = [arrow.from, arrow.to].map(|end| &drawing.nodes[end]);
    let marker = [from, to].into_iter().find(|node| is_marker(node));
    marker.map_or(from.parent.filter(|_| from.parent == to.parent), |marker| marker.parent)
}

/// Whether a mention of `id` says all that there is to say.
pub fn is_plain(node: &Node, id: &str) -> bool {
    is_marker(node)
        || node.kind != Kind::Composite && declaration(node, id) == [format!("state {id}")]
}

pub fn declaration(node: &Node, id: &str) -> Vec<String> {
    let first = match node.kind {
        Kind::Fork => format!("state {id} <<fork>>"),
        Kind::Join => format!("state {id} <<join>>"),
        Kind::Box | Kind::Decision | Kind::Choice if node.label.is_empty() => {
            format!("state {id} <<choice>>")
        }
        _ if node.label == id && escaped(id) == id || node.label.is_empty() => {
            format!("state {id}")
        }
        _ => format!("state \"{}\" as {id}", escaped(&node.label)),
    };
    let descriptions = node.body.lines().filter(|line| !line.trim().is_empty());
    [first]
        .into_iter()
        .chain(descriptions.map(|line| format!("{id} : {}", escaped(line))))
        .collect()
}

/// An arrow's label with the colon before it, or nothing.
pub fn label(arrow: &Arrow) -> String {
    match arrow.ruled() {
        Some((above, below)) => format!(" : {}\\n{RULE}\\n{}", escaped(above), escaped(below)),
        None if arrow.label.is_empty() => String::new(),
        None => format!(" : {}", escaped(&arrow.label)),
    }
}

fn is_marker(node: &Node) -> bool {
    matches!(node.kind, Kind::Start | Kind::End)
}
