//! Writes a drawing as a flowchart. A node gets its shape and label where it is first mentioned.

use super::tokens::{KEYWORDS, SPACED_KEYWORDS, is_letter};
use crate::base::{Code, Diagnostic, Excerpt, Limits};
use crate::models::Drawing;
use crate::models::drawing::{Heads, Kind, Node, NodeId};
use crate::models::label::title;
use crate::notations::mermaid::extras::{Look, Shape};
use crate::notations::mermaid::header::Type;
use crate::notations::mermaid::words::is_word;
use crate::notations::mermaid::writing::{
    Anchor, Carried, IdRules, Item, Mention, Old, Page, Place, assign_ids, escape, escape_label,
    outline,
};

/// The most links that Mermaid 11 draws unless a site allows more.
const MOST_LINKS: usize = 500;

/// `old` is the block that the output replaces. Its settings, comments, shapes and styles are kept.
pub fn write(
    drawing: &Drawing,
    old: Option<(&Excerpt, &Limits)>,
    warnings: &mut Vec<Diagnostic>,
) -> String {
    if let Some(arrow) = drawing.arrows.get(MOST_LINKS) {
        let count = drawing.arrows.len();
        let message =
            format!("this flowchart has {count} arrows, and Mermaid 11 draws at most {MOST_LINKS}");
        let warning =
            Diagnostic::warning(Code::MermaidSize, message).at(arrow.span, "the first too many");
        warnings.push(warning.help("split it, or write a state diagram"));
    }
    Old::with(old, Type::Flowchart, |old| {
        let is_letter = |c: char| c.is_ascii_alphanumeric() || is_letter(c);
        let ids = assign_ids(
            drawing,
            &old.drawing,
            &IdRules { is_safe: &is_safe, is_letter, nameless: &[] },
        );
        let items = outline(drawing, |_| Mention::Anywhere);
        let arrow = |item: &Item| if let Item::Arrow(arrow) = item { Some(*arrow) } else { None };
        let order: Vec<_> = items.iter().filter_map(arrow).collect();
        let mut writer = Writer {
            drawing,
            page: old.page(&format!("flowchart {}", drawing.direction.code()), ";"),
            carried: Carried::new(old, drawing, &ids, &order),
            ids,
            shown: vec![false; drawing.nodes.len()],
        };
        writer.page.all(writer.carried.take(Anchor::Top));
        items.into_iter().for_each(|item| writer.item(item));
        writer.page.all(writer.carried.rest());
        writer.page.finish(warnings)
    })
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

struct Writer<'a> {
    drawing: &'a Drawing,
    page: Page<'a>,
    carried: Carried<'a>,
    ids: Vec<String>,
    /// Whether each node has been given its shape and label.
    shown: Vec<bool>,
}

impl Writer<'_> {
    fn item(&mut self, item: Item) {
        match item {
            Item::Node(node) => {
                let line = self.node(node);
                self.page.statement(&line);
            }
            Item::Arrow(index) => {
                let arrow = &self.drawing.arrows[index];
                self.page.all(self.carried.take(Anchor::Arrow(index)));
                let old = self.carried.links.get(&index).copied();
                let name =
                    old.and_then(|link| link.name).map_or(String::new(), |name| format!("{name}@"));
                let link = link(arrow.heads, old.map_or("", |link| link.stroke));
                let label = match escape_label(arrow, Place::Quoted).as_str() {
                    "" => String::new(),
                    text => format!("|{}|", quoted_if_needed(text)),
                };
                let line = format!(
                    "{} {name}{link}{label} {}",
                    self.node(arrow.from),
                    self.node(arrow.to)
                );
                self.page.statement(&line);
            }
            Item::Open(node) => {
                let (id, title) = (&self.ids[node], text(&self.drawing.nodes[node]));
                self.page.all(self.carried.take(Anchor::Node(node)));
                self.page.statement(&match title == *id {
                    true => format!("subgraph {id}"),
                    false => format!("subgraph {id}[{}]", quoted_if_needed(&title)),
                });
                self.page.depth += 1;
                self.page.all(self.carried.take(Anchor::Inside(node)));
            }
            Item::Close(_) => {
                self.page.depth -= 1;
                self.page.statement("end");
            }
        }
    }

    /// A mention of a node.
    fn node(&mut self, index: NodeId) -> String {
        let (node, id) = (&self.drawing.nodes[index], &self.ids[index]);
        if std::mem::replace(&mut self.shown[index], true) || node.kind == Kind::Subgraph {
            return id.clone();
        }
        self.page.all(self.carried.take(Anchor::Node(index)));
        let text = text(node);
        let plain = Look { shape: shape(self.drawing, index, &text), ..Look::default() };
        let look = self
            .carried
            .looks
            .get(&index)
            .copied()
            .filter(|look| suits(look, node.kind, &text))
            .unwrap_or(&plain);
        match look.shape {
            Shape::Plain if look.settings.is_empty() && text == *id => id.clone(),
            Shape::Plain if look.settings.is_empty() => {
                format!("{id}[{}]", quoted_if_needed(&text))
            }
            Shape::Brackets(open, close) if look.settings.is_empty() => {
                format!("{id}{open}{}{close}", quoted_if_needed(&text))
            }
            Shape::Named(name) => format!("{id}@{{ shape: {name}, {} }}", entries(look, &text)),
            Shape::Plain => format!("{id}@{{ {} }}", entries(look, &text)),
            Shape::Brackets(open, close) => {
                format!(
                    "{id}{open}{}{close}@{{ {} }}",
                    quoted_if_needed(&text),
                    entries(look, &text)
                )
            }
        }
    }
}

/// A node's whole text, escaped.
fn text(node: &Node) -> String {
    if matches!(node.kind, Kind::Start | Kind::End) {
        return String::new();
    }
    // A flowchart's box has no second part, so a rule line keeps the body out of the name.
    let [plain, ruled] = ["\n", "\n───\n"].map(|part| [&*node.label, &node.body].join(part));
    let is_apart = node.body.is_empty() || title(&plain, "") == title(&node.label, &node.body);
    escape(if is_apart { &plain } else { &ruled }, Place::Quoted)
}

fn shape(drawing: &Drawing, node: NodeId, text: &str) -> Shape<'static> {
    let railroad = drawing.railroad.as_ref();
    match drawing.nodes[node].kind {
        Kind::Start => Shape::Named("start"),
        Kind::End => Shape::Named("stop"),
        _ if text.is_empty() => Shape::Named("junction"),
        Kind::Decision => Shape::Brackets("{", "}"),
        _ if railroad.is_some_and(|all| all.is_literal(node)) => Shape::Brackets("([", "])"),
        _ if railroad.is_some_and(|all| node == all.start || node == all.end) => {
            Shape::Brackets("((", "))")
        }
        _ => Shape::Plain,
    }
}

/// Whether a node that is drawn with an old look reads back with this kind and text.
fn suits(look: &Look, kind: Kind, text: &str) -> bool {
    match look.shape.kind() {
        _ if look.is_picture() => kind == Kind::Box,
        Kind::Decision if text.is_empty() => kind == Kind::Box,
        drawn => drawn == kind && (look.shape.shows_text() || text.is_empty()),
    }
}

/// The label and settings of an `@{ … }`. Without a blank label, Mermaid 11 gives a node its id.
fn entries(look: &Look, text: &str) -> String {
    let label = if text.is_empty() { " ".to_owned() } else { text.replace('\\', "#92;") };
    let settings = look.settings.iter().map(|(key, value)| {
        format!(
            ", {key}: \"{}\"",
            value.replace('\\', "\\\\").replace('"', "\\x22").replace('\n', "\\n")
        )
    });
    std::iter::once(format!("label: \"{label}\"")).chain(settings).collect()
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
fn link(heads: Heads, old: &str) -> String {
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
