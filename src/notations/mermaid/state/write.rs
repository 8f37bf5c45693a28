//! Writes a drawing as a state diagram: its arrows, then the states' descriptions.

use crate::base::Diagnostic;
use crate::models::Drawing;
use crate::models::drawing::{Arrow, Direction, Kind, Node, NodeId};
use crate::notations::ids::{IdRules, assign_ids};
use crate::notations::mermaid::words::is_word;
use crate::notations::mermaid::writing::{
    Item, Mention, Page, Place, escape, escape_label, outline,
};

/// In lower case, though Mermaid takes them in any.
const RESERVED: &str = "accdescr acctitle as class classdef click default href mermaid note \
    scale state statediagram style";

/// Stands for no text, where there must be some.
const BLANK: &str = "#32;";

pub fn write(drawing: &Drawing, warnings: &mut Vec<Diagnostic>) -> String {
    let mut writer = Writer {
        drawing,
        page: Page::new("stateDiagram-v2", "%%"),
        ids: ids(drawing, 0),
        parents: vec![None; drawing.nodes.len()],
        described: vec![false; drawing.nodes.len()],
        open: Vec::new(),
    };
    if drawing.direction != Direction::Down {
        writer.page.statement(&format!("direction {}", drawing.direction.code()));
    }
    let mut previous = None;
    for item in outline(drawing, mention) {
        writer.item(item, previous.replace(item));
    }
    writer.restore_parents();
    for node in drawing.ids() {
        writer.describe(node);
    }
    writer.page.finish(warnings)
}

/// The id of each node. The first `written` nodes stand in a diagram already, and keep theirs.
pub fn ids(drawing: &Drawing, written: usize) -> Vec<String> {
    let nested = drawing.nodes.iter().any(|node| node.kind == Kind::Composite);
    let rules = IdRules {
        is_safe: &|id| is_safe(id, nested),
        is_letter: char::is_alphanumeric,
        nameless: &[Kind::Start, Kind::End, Kind::Region],
    };
    assign_ids(drawing, written, &rules)
}

/// What follows an arrow's target.
pub fn label(arrow: &Arrow) -> String {
    let label = escape_label(arrow, Place::AfterColon);
    if label.is_empty() { label } else { format!(": {label}") }
}

/// The lines that give a state its text, if its id does not.
pub fn descriptions(node: &Node, id: &str) -> Vec<String> {
    let [label, body] = [&node.label, &node.body].map(|text| escape(text, Place::AfterColon));
    let first =
        (label != id || !body.is_empty()).then(|| if label.is_empty() { BLANK } else { &label });
    let texts = first.into_iter().chain((!body.is_empty()).then_some(&*body));
    texts.map(|text| format!("{id}: {text}")).collect()
}

/// `nested` says that there are composites. Mermaid calls the markers in `P` `P_start` and `P_end`.
fn is_safe(id: &str, nested: bool) -> bool {
    let first_word = id.split(|c| !is_word(c)).next().unwrap_or_default();
    let marker_of = id.strip_suffix("_start").or(id.strip_suffix("_end"));
    id.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !RESERVED.split(' ').any(|word| word.eq_ignore_ascii_case(first_word))
        && id != "root"
        && marker_of.is_none_or(|scope| scope != "root" && !nested)
}

/// The `<<…>>` that a node is declared with.
fn pseudo_state(node: &Node) -> Option<&'static str> {
    match node.kind {
        Kind::Fork => Some("fork"),
        Kind::Join => Some("join"),
        Kind::Choice => Some("choice"),
        Kind::Box | Kind::Decision
            if node.label.trim().is_empty() && node.body.trim().is_empty() =>
        {
            Some("choice")
        }
        _ => None,
    }
}

fn mention(node: &Node) -> Mention {
    match node.kind {
        Kind::Start | Kind::End => Mention::InArrow,
        _ if pseudo_state(node).is_some() => Mention::Declared,
        _ => Mention::Anywhere,
    }
}

struct Writer<'a> {
    drawing: &'a Drawing,
    page: Page,
    ids: Vec<String>,
    /// The container that last mentioned each node, which is where Mermaid will draw it.
    parents: Vec<Option<NodeId>>,
    described: Vec<bool>,
    open: Vec<NodeId>,
}

impl Writer<'_> {
    fn item(&mut self, item: Item, previous: Option<Item>) {
        let nodes = &self.drawing.nodes;
        match item {
            Item::Node(node) => {
                let id = self.name(node);
                match pseudo_state(&nodes[node]) {
                    Some(kind) => self.page.statement(&format!("state {id} <<{kind}>>")),
                    None if self.describe(node) => {}
                    None => self.page.statement(&id),
                }
            }
            Item::Arrow(index) => {
                let arrow = &self.drawing.arrows[index];
                let ends = format!("{} --> {}", self.name(arrow.from), self.name(arrow.to));
                self.page.statement(&(ends + &label(arrow)));
            }
            Item::Open(node) if nodes[node].kind == Kind::Region => {
                if matches!(previous, Some(Item::Close(closed)) if nodes[closed].kind == Kind::Region)
                {
                    self.page.statement("--");
                }
                self.open.push(node);
            }
            Item::Open(node) => {
                let id = self.name(node);
                let title =
                    escape(&[&*nodes[node].label, &nodes[node].body].join("\n"), Place::Quoted);
                self.page.statement(&match title.as_str() {
                    "" => format!("state \"{BLANK}\" as {id} {{"),
                    title if title == id => format!("state {id} {{"),
                    title => format!("state \"{title}\" as {id} {{"),
                });
                self.page.depth += 1;
                self.open.push(node);
            }
            Item::Close(node) => {
                self.open.pop();
                if nodes[node].kind != Kind::Region {
                    self.page.depth -= 1;
                    self.page.statement("}");
                }
            }
        }
    }

    /// How to write a node here.
    fn name(&mut self, node: NodeId) -> String {
        if self.ids[node].is_empty() {
            return "[*]".to_owned();
        }
        self.parents[node] = self.open.last().copied().or(self.parents[node]);
        self.ids[node].clone()
    }

    /// Mermaid puts a state in the last composite that mentions it, and `[*] --> x` has to be written
    /// inside the composite of the `[*]`. Where that has moved `x`, this writes `state P { x }`.
    fn restore_parents(&mut self) {
        for (index, node) in self.drawing.nodes.iter().enumerate() {
            let strayed = !self.ids[index].is_empty() && self.parents[index] != node.parent;
            if let Some(home) = node.parent.filter(|&home| strayed && !self.ids[home].is_empty()) {
                self.page.statement(&format!("state {} {{ {} }}", self.ids[home], self.ids[index]));
            }
        }
    }

    /// Writes a state's descriptions, if it needs any and has not had them, and says if it did.
    fn describe(&mut self, index: NodeId) -> bool {
        let (node, id) = (&self.drawing.nodes[index], &self.ids[index]);
        let is_state =
            matches!(node.kind, Kind::Box | Kind::Decision) && pseudo_state(node).is_none();
        if !is_state || std::mem::replace(&mut self.described[index], true) {
            return false;
        }
        let lines = descriptions(node, id);
        lines.iter().for_each(|line| self.page.statement(line));
        !lines.is_empty()
    }
}
