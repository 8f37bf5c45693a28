//! What a rewritten block keeps from the old one.
//!
//! A node remains if the new drawing has its id or else its label, and an arrow if its ends do.
//! What was said about those that remain is kept. A comment is never lost: it stays above the next
//! thing that remains.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::likeness;
use super::page::Page;
use crate::base::{Excerpt, Limits, Span};
use crate::models::Drawing;
use crate::models::drawing::NodeId;
use crate::notations::mermaid::body::Body;
use crate::notations::mermaid::extras::{Extra, Extras, Link, Look};
use crate::notations::mermaid::header::Type;
use crate::notations::mermaid::words::is_word;
use crate::notations::mermaid::{flowchart, state};

const INDENT: &str = "    ";

/// The block that is being replaced. Of one that cannot be read, or is of another type, only the
/// front matter and the comments are known.
#[derive(Default)]
pub struct Old<'a> {
    pub drawing: Drawing,
    extras: Extras<'a>,
    preamble: &'a str,
    indent: &'a str,
    is_state: bool,
}

impl Old<'_> {
    pub fn with<T>(
        old: Option<(&Excerpt, &Limits)>,
        wanted: Type,
        write: impl FnOnce(&Old) -> T,
    ) -> T {
        let Some((Ok(body), limits)) = old.map(|(text, limits)| (Body::new(text), limits)) else {
            return write(&Old::default());
        };
        let warnings = &mut Vec::new();
        let read = match body.diagram_type() {
            Ok(Type::State) if wanted == Type::State => state::read(&body, limits, warnings).ok(),
            Ok(Type::Flowchart) if wanted == Type::Flowchart => {
                flowchart::read(&body, limits, warnings).ok()
            }
            _ => None,
        };
        let (drawing, mut extras) = read.unwrap_or_default();
        let closed = |text: &str| text.rfind("%%{") <= text.rfind("}%%");
        let comments =
            body.comments.iter().filter(|(_, text)| !text.starts_with("%%{") || closed(text));
        extras.statements.extend(comments.map(|&(span, text)| (span, Extra::Comment(text))));
        let line = body.text()[body.start..].lines().skip(1).find(|line| !line.trim().is_empty());
        write(&Old {
            drawing,
            extras,
            preamble: if body.start < body.text().len() || closed(body.preamble) {
                body.preamble.trim()
            } else {
                ""
            },
            indent: line.map_or("", |line| &line[..line.len() - line.trim_start().len()]),
            is_state: wanted == Type::State,
        })
    }

    /// A page that begins as this block does. `filler` is as for [`Page::new`].
    pub fn page(&self, header: &str, filler: &'static str) -> Page<'_> {
        let header = if self.extras.header.is_empty() { header } else { self.extras.header };
        let opening = [self.preamble, header].join("\n").trim_start().to_owned();
        Page::new(opening, if self.indent.is_empty() { INDENT } else { self.indent }, filler)
    }
}

/// Where, in the new block, kept lines go.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Anchor {
    Top,
    /// Above an arrow.
    Arrow(usize),
    /// Above the line that gives a node its label.
    Node(NodeId),
    /// First inside a container.
    Inside(NodeId),
    Bottom,
}

pub struct Carried<'a> {
    lines: FxHashMap<Anchor, Vec<String>>,
    pub looks: FxHashMap<NodeId, &'a Look<'a>>,
    pub links: FxHashMap<usize, Link<'a>>,
}

impl<'a> Carried<'a> {
    /// `ids` are those of `drawing`'s nodes, and `order` is its arrows as they will be written.
    pub fn new(old: &'a Old<'a>, drawing: &Drawing, ids: &[String], order: &[usize]) -> Self {
        let nodes = match_nodes(&old.drawing, drawing, ids);
        let arrows = match_arrows(&old.drawing, drawing, &nodes);
        let looks = old
            .extras
            .looks
            .iter()
            .filter_map(|(node, look)| Some((nodes[*node]?, look)))
            .collect();
        let taken: FxHashSet<_> = ids.iter().map(String::as_str).collect();
        let kept_links = || {
            old.extras.links.iter().zip(&arrows).filter_map(|(link, arrow)| Some(((*arrow)?, link)))
        };
        let links: FxHashMap<_, _> = kept_links()
            .map(|(arrow, link)| {
                (arrow, Link { name: link.name.filter(|name| !taken.contains(name)), ..*link })
            })
            .collect();
        let places: FxHashMap<_, _> =
            order.iter().enumerate().map(|(place, &arrow)| (arrow, place)).collect();
        let mut names = Names {
            nodes: (old.drawing.nodes.iter().zip(&nodes))
                .filter_map(|(node, new)| Some((node.id.as_str(), (*new)?)))
                .collect(),
            ids,
            link_names: links.values().filter_map(|link| link.name).collect(),
            numbers: kept_links()
                .filter_map(|(arrow, link)| Some((link.number, *places.get(&arrow)?)))
                .collect(),
            is_state: old.is_state,
        };
        names.nodes.retain(|_, node| !ids[*node].is_empty());

        let mut marks: Vec<(Span, Option<Anchor>, Option<String>)> = Vec::new();
        marks.extend(
            old.drawing
                .arrows
                .iter()
                .zip(&arrows)
                .filter_map(|(arrow, new)| Some((arrow.span, Some(Anchor::Arrow((*new)?)), None))),
        );
        marks.extend(
            old.drawing
                .nodes
                .iter()
                .zip(&nodes)
                .filter_map(|(node, new)| Some((node.span, Some(Anchor::Node((*new)?)), None))),
        );
        let first_arrow = old.drawing.arrows.first().map(|arrow| arrow.span);
        for (span, extra) in &old.extras.statements {
            let on_top = first_arrow.is_none_or(|first| *span < first);
            marks.extend(
                names.rewrite(extra, on_top).map(|(anchor, line)| (*span, anchor, Some(line))),
            );
        }
        marks.sort_by_key(|(span, ..)| span.start);

        let mut lines: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut waiting = Vec::new();
        for (_, anchor, line) in
            marks.into_iter().chain([(Span::default(), Some(Anchor::Bottom), None)])
        {
            waiting.extend(line);
            if let Some(anchor) = anchor.filter(|_| !waiting.is_empty()) {
                lines.entry(anchor).or_default().append(&mut waiting);
            }
        }
        Self { lines, looks, links }
    }

    pub fn take(&mut self, anchor: Anchor) -> Vec<String> {
        self.lines.remove(&anchor).unwrap_or_default()
    }

    /// The lines for the bottom, after any whose place was never written.
    pub fn rest(self) -> Vec<String> {
        let mut lines: Vec<_> = self.lines.into_iter().collect();
        lines.sort();
        lines.into_iter().flat_map(|(_, lines)| lines).collect()
    }
}

/// What the old block's ids and link numbers have become.
struct Names<'a> {
    nodes: FxHashMap<&'a str, NodeId>,
    ids: &'a [String],
    link_names: FxHashSet<&'a str>,
    numbers: FxHashMap<usize, usize>,
    is_state: bool,
}

impl Names<'_> {
    /// The statement as it now reads, and its place. A comment has no place of its own.
    fn rewrite(&self, extra: &Extra, on_top: bool) -> Option<(Option<Anchor>, String)> {
        let line = match extra {
            Extra::Comment("%%") => return None,
            Extra::Comment(text) => return Some((None, (*text).to_owned())),
            Extra::Setting(text) if !on_top => (*text).to_owned(),
            Extra::Setting(text) | Extra::Direction(text, None) => {
                return Some((Some(Anchor::Top), text.trim_end().to_owned()));
            }
            Extra::Direction(text, Some(id)) => {
                return Some((
                    Some(Anchor::Inside(*self.nodes.get(id.as_str())?)),
                    text.trim_end().to_owned(),
                ));
            }
            Extra::About { before, ids, after } => {
                format!("{before}{}{after}", self.list(before, ids)?)
            }
            Extra::Class { id, class } => format!("class {} {class}", self.list("class", id)?),
            Extra::LinkStyle(numbers, after) => {
                let numbers: Vec<_> = numbers
                    .iter()
                    .filter_map(|number| self.numbers.get(number))
                    .map(usize::to_string)
                    .collect();
                (!numbers.is_empty()).then(|| format!("linkStyle {}{after}", numbers.join(",")))?
            }
            Extra::Invisible(from, to) => format!("{} ~~~ {}", self.id(from)?, self.id(to)?),
        };
        Some((Some(Anchor::Bottom), line.trim_end().to_owned()))
    }

    fn id(&self, old: &str) -> Option<&str> {
        self.nodes
            .get(old)
            .map(|&node| self.ids[node].as_str())
            .or(self.link_names.get(old).copied())
    }

    /// Those of `ids` that remain, for a statement that begins with `keyword`.
    fn list(&self, keyword: &str, ids: &str) -> Option<String> {
        // A state diagram can style only a state whose id is ASCII.
        let ascii_only = self.is_state
            && ["class", "style"].iter().any(|word| keyword.trim().eq_ignore_ascii_case(word));
        let ids: Vec<_> = (ids.split(',').filter_map(|id| self.id(id.trim())))
            .filter(|id| !ascii_only || id.chars().all(is_word))
            .collect();
        (!ids.is_empty()).then(|| ids.join(","))
    }
}

/// For each old node, the new one that it has become.
fn match_nodes(old: &Drawing, new: &Drawing, ids: &[String]) -> Vec<Option<NodeId>> {
    let mut matches = vec![None; old.nodes.len()];
    pair_off(&mut matches, new.nodes.len(), |node| Some(&*old.nodes[node].id), |node| &ids[node]);
    pair_off(
        &mut matches,
        new.nodes.len(),
        |node| Some(likeness(&old.nodes[node])),
        |node| likeness(&new.nodes[node]),
    );
    matches.into_iter().map(|new| new.map(NodeId::new)).collect()
}

/// For each old arrow, the new one that it has become.
fn match_arrows(old: &Drawing, new: &Drawing, nodes: &[Option<NodeId>]) -> Vec<Option<usize>> {
    let old_ends = |arrow: usize| nodes[old.arrows[arrow].from].zip(nodes[old.arrows[arrow].to]);
    let new_ends = |arrow: usize| (new.arrows[arrow].from, new.arrows[arrow].to);
    let mut matches = vec![None; old.arrows.len()];
    pair_off(
        &mut matches,
        new.arrows.len(),
        |arrow| Some((old_ends(arrow)?, &old.arrows[arrow].label)),
        |arrow| (new_ends(arrow), &new.arrows[arrow].label),
    );
    pair_off(&mut matches, new.arrows.len(), old_ends, new_ends);
    matches
}

/// Gives each old item that has no match yet the first free new item with the same key.
fn pair_off<K: Eq + std::hash::Hash>(
    matches: &mut [Option<usize>],
    new_count: usize,
    old_key: impl Fn(usize) -> Option<K>,
    new_key: impl Fn(usize) -> K,
) {
    if matches.iter().all(Option::is_some) {
        return;
    }
    let taken: FxHashSet<_> = matches.iter().flatten().copied().collect();
    let mut free: FxHashMap<K, Vec<usize>> = FxHashMap::default();
    for item in (0..new_count).rev().filter(|item| !taken.contains(item)) {
        free.entry(new_key(item)).or_default().push(item);
    }
    for (item, found) in matches.iter_mut().enumerate().filter(|(_, found)| found.is_none()) {
        *found = old_key(item).and_then(|key| free.get_mut(&key)?.pop());
    }
}
