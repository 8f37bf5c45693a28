//! Writes a drawing as a flowchart. A node gets its shape and label where it is first mentioned.

use super::tokens::{KEYWORDS, SPACED_KEYWORDS, is_letter};
use crate::base::{Code, Diagnostic};
use crate::models::Drawing;
use crate::models::drawing::{Arrow, Heads, Kind, Node, NodeId};
use crate::models::label::title;
use crate::notations::ids::{IdRules, assign_ids};
use crate::notations::mermaid::extras::Link;
use crate::notations::mermaid::words::is_word;
use crate::notations::mermaid::writing::{
    Item, Mention, Page, Place, escape, escape_label, outline,
};

/// The most links that Mermaid 11 draws unless a site allows more.
const MOST_LINKS: usize = 500;

const ID_RULES: IdRules = IdRules {
    is_safe: &is_safe,
    is_letter: |c| c.is_ascii_alphanumeric() || is_letter(c),
    nameless: &[],
};

pub fn write(drawing: &Drawing, warnings: &mut Vec<Diagnostic>) -> String {
    if let Some(arrow) = drawing.arrows.get(MOST_LINKS) {
        let count = drawing.arrows.len();
        let message =
            format!("this flowchart has {count} arrows, and Mermaid 11 draws at most {MOST_LINKS}");
        let warning =
            Diagnostic::warning(Code::MermaidSize, message).at(arrow.span, "the first too many");
        warnings.push(warning.help("split it, or write a state diagram"));
    }
    let ids = assign_ids(drawing, 0, &ID_RULES);
    let mut page = Page::new(&format!("flowchart {}", drawing.direction.code()), ";");
    let mut declared = vec![false; drawing.nodes.len()];
    let mut mention = |index: NodeId| {
        let (node, id) = (&drawing.nodes[index], &ids[index]);
        let is_known = std::mem::replace(&mut declared[index], true) || node.kind == Kind::Subgraph;
        match &drawing.railroad {
            _ if is_known => id.clone(),
            Some(all) if all.is_literal(index) => bracketed(node, id, "([", "])"),
            Some(all) if [all.start, all.end].contains(&index) => bracketed(node, id, "((", "))"),
            _ => declaration(node, id),
        }
    };
    for item in outline(drawing, |_| Mention::Anywhere) {
        match item {
            Item::Node(node) => page.statement(&mention(node)),
            Item::Arrow(index) => {
                let arrow = &drawing.arrows[index];
                let (from, to) = (mention(arrow.from), mention(arrow.to));
                page.statement(&format!("{from} {} {to}", link(arrow, &Link::default())));
            }
            Item::Open(node) => {
                let (id, title) = (&ids[node], text(&drawing.nodes[node]));
                page.statement(&match title == *id {
                    true => format!("subgraph {id}"),
                    false => format!("subgraph {id}[{}]", quoted_if_needed(&title)),
                });
                page.depth += 1;
            }
            Item::Close(_) => {
                page.depth -= 1;
                page.statement("end");
            }
        }
    }
    page.finish(warnings)
}

/// The id of each node, of which the first `written` stand in a diagram already. New markers become
/// the boxes `Start` and `End`, which every version of Mermaid can draw.
pub fn ids(drawing: &mut Drawing, written: usize) -> Vec<String> {
    for node in &mut drawing.nodes[written..] {
        match node.kind {
            Kind::Start => *node = Node::new("", Kind::Box, "Start", node.span),
            Kind::End => *node = Node::new("", Kind::Box, "End", node.span),
            _ => {}
        }
    }
    assign_ids(drawing, written, &ID_RULES)
}

/// The first mention of a node, which gives it its shape and label.
pub fn declaration(node: &Node, id: &str) -> String {
    // Without a blank label, Mermaid 11 gives a node its id.
    let blank = |shape: &str| format!("{id}@{{ shape: {shape}, label: \" \" }}");
    match (node.kind, text(node)) {
        (Kind::Start, _) => blank("start"),
        (Kind::End, _) => blank("stop"),
        (_, text) if text.is_empty() => blank("junction"),
        (Kind::Decision, _) => bracketed(node, id, "{", "}"),
        (_, text) if text == id => text,
        _ => bracketed(node, id, "[", "]"),
    }
}

fn bracketed(node: &Node, id: &str, open: &str, close: &str) -> String {
    format!("{id}{open}{}{close}", quoted_if_needed(&text(node)))
}

/// All that stands between an arrow's ends, with the name and the stroke of the `old` link.
pub fn link(arrow: &Arrow, old: &Link) -> String {
    let name = old.name.map_or(String::new(), |name| format!("{name}@"));
    let label = match escape_label(arrow, Place::Quoted).as_str() {
        "" => String::new(),
        text => format!("|{}|", quoted_if_needed(text)),
    };
    format!("{name}{}{label}", stroke(arrow.heads, old.stroke))
}

fn is_safe(id: &str) -> bool {
    let is_reserved = |word: &str| {
        let word = word.trim_start_matches(|c: char| c.is_ascii_digit());
        KEYWORDS.contains(&word)
            || SPACED_KEYWORDS.contains(&word)
            || matches!(word, "accTitle" | "accDescr" | "swimlane")
    };
    id.split(['-', '.']).all(|part| !part.is_empty() && part.chars().all(|c| is_word(c) || is_letter(c)))
        && !id.split(|c| !is_word(c)).any(is_reserved)
        // Mermaid's names for links.
        && !(id.starts_with("L_") && id.matches('_').count() > 2)
}

/// A node's whole text, escaped.
fn text(node: &Node) -> String {
    // A flowchart's box has no second part, so a rule line keeps the body out of the name.
    let [plain, ruled] = ["\n", "\n───\n"].map(|part| [&*node.label, &node.body].join(part));
    let is_apart = node.body.is_empty() || title(&plain, "") == title(&node.label, &node.body);
    escape(if is_apart { &plain } else { &ruled }, Place::Quoted)
}

fn quoted_if_needed(text: &str) -> String {
    let is_bare = text.starts_with(char::is_alphanumeric)
        && text.ends_with(|c| c != '-')
        && text.chars().all(|c| c.is_alphanumeric() || " _-.,?!'".contains(c));
    match text {
        "" => "\" \"".to_owned(),
        _ if is_bare => text.to_owned(),
        _ => format!("\"{text}\""),
    }
}

/// A link with these heads, in the stroke of the `old` one.
fn stroke(heads: Heads, old: &str) -> String {
    let old = old.trim_start_matches(['<', 'x', 'o']);
    let (tail, head) = match old.chars().next_back() {
        Some(head @ ('x' | 'o')) => (head, head),
        _ => ('<', '>'),
    };
    let dots = old.matches('.').count();
    let mark = if old.starts_with('=') { "=" } else { "-" };
    let line = match dots {
        0 => mark.repeat(old.len().max(3) - usize::from(heads != Heads::None)),
        _ => format!("-{}-", ".".repeat(dots)),
    };
    match heads {
        Heads::None => line,
        Heads::One => format!("{line}{head}"),
        Heads::Both => format!("{tail}{line}{head}"),
    }
}
