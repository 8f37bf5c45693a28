//! Decides which states the boxes and the bare text stand for.
//!
//! Each box is a state of its own. Without a box, one name is one state however often it is
//! written, and `done | failed` is two.

use rustc_hash::FxHashMap;

use super::boxes::Outline;
use super::findings::Findings;
use super::grid::{Grid, Strip};
use super::text;
use crate::models::drawing::{Kind, Node};
use crate::models::vocabulary::bare;
use crate::models::{Vocabulary, key, label};

/// A name takes no more lines of a box than this.
const LONGEST_NAME: usize = 3;

/// Text without a box at which lines begin or end. Nodes are numbered on from the boxes.
pub struct BareNode {
    pub lines: Vec<Strip>,
    pub is_marker: bool,
}

pub struct States {
    /// The boxes come first. Each has the place where it is first drawn.
    pub all: Vec<(Strip, Node)>,
    /// For each box, and then each bare node, the states that it stands for. A marker has none.
    pub of_node: Vec<Vec<usize>>,
}

/// `degrees` counts the arrows that leave and enter each box and bare node.
pub fn identify(
    grid: &Grid,
    boxes: &[Outline],
    unboxed: &[BareNode],
    degrees: &[[usize; 2]],
    vocabulary: &Vocabulary,
    findings: &mut Findings,
) -> States {
    let boxed =
        boxes.iter().map(|outline| (outline.top(), with_body(outline.node(grid), vocabulary)));
    let mut all: Vec<(Strip, Node)> = boxed.collect();
    let mut of_node: Vec<Vec<usize>> = (0..boxes.len()).map(|index| vec![index]).collect();
    of_node.resize(boxes.len() + unboxed.len(), Vec::new());
    let mut by_key: FxHashMap<String, usize> = FxHashMap::default();
    for (index, (_, node)) in all.iter().enumerate().rev() {
        by_key.insert(key(&label::title(&node.label, &node.body).name), index);
    }
    let mut names = Vec::new();
    for (index, node) in (boxes.len()..).zip(unboxed).filter(|(_, node)| !node.is_marker) {
        let text = text::join(grid, &node.lines);
        let parts = alternatives(&text, degrees[index].contains(&0), vocabulary);
        names.extend(parts.into_iter().map(|name| (index, node.lines[0], name.to_owned())));
    }
    // Plain names go first, so that `idle (again)` finds `idle` wherever that is written.
    names.sort_by_key(|(_, place, name)| (without_remark(name).is_some(), *place));
    for (index, place, name) in names {
        let leads_back = degrees[index][0] == 0 && !vocabulary.contains(&name);
        let plain = without_remark(&name).filter(|_| leads_back);
        let state = if let Some(&state) = plain.and_then(|plain| by_key.get(&key(plain))) {
            findings.set_aside(grid, place);
            state
        } else {
            *by_key.entry(key(&name)).or_insert_with(|| {
                all.push((place, Node::new("", Kind::Box, name, grid.span(place))));
                all.len() - 1
            })
        };
        of_node[index].push(state);
    }
    States { all, of_node }
}

/// Whether the document has a state of this name, a remark aside.
pub fn is_known(name: &str, vocabulary: &Vocabulary) -> bool {
    vocabulary.contains(name) || vocabulary.contains(bare(name))
}

/// Whether the text is one word, such as `in_review` or `Done (final)`.
pub fn is_identifier(text: &str) -> bool {
    bare(text).contains(char::is_alphanumeric) && !bare(text).contains(char::is_whitespace)
}

/// `idle` for `idle (again)`, but not `step` for `step(2)`.
fn without_remark(text: &str) -> Option<&str> {
    let name = bare(text);
    let remark = text.strip_prefix(name)?;
    (remark.starts_with([' ', '\n', '（']) && remark.ends_with([')', '）'])).then_some(name)
}

/// The names in `done | failed`. Other separators count only at the start or end of a path, since
/// in the middle of one they are more often part of a step's name.
fn alternatives<'a>(text: &'a str, is_outermost: bool, vocabulary: &Vocabulary) -> Vec<&'a str> {
    let split = |separator: &str| {
        let parts: Vec<&str> = text.split(separator).map(str::trim).collect();
        let is_list = match separator {
            _ if parts.iter().all(|part| is_known(part, vocabulary)) => true,
            "|" => {
                parts.iter().all(|part| is_identifier(part) || part.starts_with(char::is_uppercase))
            }
            "/" if parts.len() == 2 && !text.contains(" / ") => false,
            _ => is_outermost && parts.iter().all(|part| is_identifier(part)),
        };
        (parts.len() > 1 && is_list && parts.iter().all(|part| text::is_balanced(part)))
            .then_some(parts)
    };
    let parts = ["|", "/", ",", " or "].into_iter().find_map(split);
    parts.filter(|_| !vocabulary.contains(text)).unwrap_or_else(|| vec![text])
}

/// Moves a description to the body of its box, if the lines above it name a known state.
fn with_body(node: Node, vocabulary: &Vocabulary) -> Node {
    if vocabulary.contains(&label::title(&node.label, &node.body).name) {
        return node;
    }
    let breaks = node.label.match_indices('\n').take(LONGEST_NAME);
    let parts = breaks.map(|(at, _)| (&node.label[..at], &node.label[at + 1..]));
    let found = parts.filter(|(name, rest)| {
        vocabulary.contains(name) && text::is_prose(rest) && !text::is_in_parentheses(rest)
    });
    let Some((name, rest)) = found.last() else { return node };
    let (label, body) = (name.into(), format!("{rest}\n{}", node.body).trim_end().into());
    Node { label, body, ..node }
}
