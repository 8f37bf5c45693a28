//! Decides which states the boxes and the bare text stand for.
//!
//! Each box is a state of its own. Without a box, one name is one state however often it is
//! written, and `done | failed` is two.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::boxes::Outline;
use super::findings::Findings;
use super::grid::{Grid, Strip};
use super::routes::Route;
use super::text;
use super::wires::Link;
use crate::models::drawing::{Kind, Node};
use crate::models::vocabulary::bare;
use crate::models::{Vocabulary, key, label};
use crate::notations::Words;
use crate::notations::wildcard::{self, Wildcard};

/// A name takes no more lines of a box than this.
const LONGEST_NAME: usize = 3;

/// Text without a box at which lines begin or end. Nodes are numbered on from the boxes.
#[derive(Clone)]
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

impl States {
    /// The states at the end of a line.
    pub fn at(&self, link: Link) -> &[usize] {
        link.node().map_or(&[], |node| &self.of_node[node])
    }

    /// Lets text such as `any state` stand for the figure's states, if one arrow leaves it for a state
    /// of the document. `boxes` is their number.
    pub fn widen(
        &mut self,
        routes: &[Route],
        degrees: &[[usize; 2]],
        boxes: usize,
        vocabulary: &Vocabulary,
    ) {
        /// Each costs as much as all the states.
        const MOST_WILDCARDS: usize = 8;
        let name = |state: usize| &*self.all[state].1.label;
        let wild = |route: &Route| {
            let node =
                route.from.node().filter(|&node| node >= boxes && degrees[node] == [1, 0])?;
            let (&[own], &[target]) = (self.at(route.from), self.at(route.to)) else { return None };
            let is_meant = !is_known(name(own), vocabulary) && is_known(name(target), vocabulary);
            Some((node, target, wildcard::read(name(own)).flatten().filter(|_| is_meant)?))
        };
        let wildcards = Vec::from_iter(routes.iter().filter_map(wild).take(MOST_WILDCARDS));
        let is_drawn =
            |route: &&Route| wildcards.iter().all(|(node, ..)| route.from.node() != Some(*node));
        let drawn = || routes.iter().filter(|_| !wildcards.is_empty()).filter(is_drawn);
        let onward = drawn().filter(|route| !self.at(route.to).is_empty());
        let left = BTreeSet::from_iter(onward.flat_map(|route| self.at(route.from)));
        let states = BTreeSet::from_iter(drawn().flat_map(|route| self.at(route.to)));
        let sources = |(node, target, wildcard): &(usize, usize, Wildcard)| {
            let is_source = |&state: &usize| {
                state != *target && wildcard.has(&key(bare(name(state))), left.contains(&state))
            };
            (*node, Vec::from_iter(states.union(&left).map(|&&state| state).filter(is_source)))
        };
        let widened =
            Vec::from_iter(wildcards.iter().map(sources).filter(|(_, it)| !it.is_empty()));
        widened.into_iter().for_each(|(node, states)| self.of_node[node] = states);
    }
}

/// Each box as a node, with its place.
pub fn of_boxes(grid: &Grid, boxes: &[Outline], vocabulary: &Vocabulary) -> Vec<(Strip, Node)> {
    boxes.iter().map(|outline| (outline.top(), with_body(outline.node(grid), vocabulary))).collect()
}

/// `degrees` counts the arrows that leave and enter each box and bare node.
pub fn identify(
    grid: &Grid,
    boxes: &[(Strip, Node)],
    unboxed: &[BareNode],
    degrees: &[[usize; 2]],
    vocabulary: &Vocabulary,
    findings: &mut Findings,
) -> States {
    let mut all = boxes.to_vec();
    let mut of_node: Vec<Vec<usize>> = (0..boxes.len()).map(|index| vec![index]).collect();
    of_node.resize(boxes.len() + unboxed.len(), Vec::new());
    let mut by_key: FxHashMap<String, usize> = FxHashMap::default();
    for (index, (_, node)) in all.iter().enumerate().rev() {
        by_key.insert(key(&label::title(&node.label, &node.body).name), index);
    }
    let mut names = Vec::new();
    for (index, node) in (boxes.len()..).zip(unboxed).filter(|(_, node)| !node.is_marker) {
        let text = text::join(grid, &node.lines);
        let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let text = inside.filter(|name| vocabulary.has_state(name)).unwrap_or(&text);
        let parts = alternatives(text, degrees[index].contains(&0), vocabulary);
        names.extend(parts.into_iter().map(|name| (index, node.lines[0], name.to_owned())));
    }
    // What may only refer to a state goes last, so that it finds that wherever it is written.
    let is_leaf = |index: usize| degrees[index][0] == 0;
    names.sort_by_key(|(index, place, name)| {
        (is_leaf(*index), is_leaf(*index) && referred(name).is_some(), *place)
    });
    // Beside a block that has `idle`, that is `idle (no work)` too, unless there is an `idle (no power)`.
    let mut by_bare: FxHashMap<String, Option<usize>> = FxHashMap::default();
    for (index, place, name) in names {
        let leads_back = is_leaf(index) && !by_key.contains_key(&key(&name));
        let plain = referred(&name).filter(|_| leads_back && !vocabulary.contains(&name));
        let drawn = plain.and_then(|plain| by_key.get(&key(plain)).copied());
        let remarked =
            || by_bare.get(&key(plain.unwrap_or(&name))).copied()?.filter(|_| leads_back);
        let state = if let Some(state) = drawn.or_else(remarked) {
            if plain.is_some() {
                findings.drop_remark(grid, place);
            }
            state
        } else {
            let is_marked = label::title(&name, "").name != name;
            let known = plain.filter(|plain| vocabulary.has_state(plain) && !is_marked);
            known.inspect(|_| findings.drop_remark(grid, place));
            let name = known.map_or(name.clone(), str::to_owned);
            // A question may be asked in several places, with other ways on from each.
            let is_question = name.trim_end_matches([']', ')', '}', '>']).ends_with(['?', '？']);
            let first = *by_key.entry(key(&name)).or_insert(all.len());
            let state = if is_question { all.len() } else { first };
            if state == all.len() {
                if let Some(plain) =
                    without_remark(&name).filter(|it| !is_leaf(index) && vocabulary.has_state(it))
                {
                    by_bare.entry(key(plain)).and_modify(|it| *it = None).or_insert(Some(state));
                }
                all.push((place, Node::new("", Kind::Box, name, grid.span(place))));
            }
            state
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

/// The state that text may refer to, as `idle (again)` and `(back to idle)` do.
pub fn referred(text: &str) -> Option<&str> {
    let led = Words::Lead.strip(text.trim_start_matches(['(', '[', '（']));
    led.map(bare).filter(|name| !name.is_empty()).or_else(|| without_remark(text))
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
        let is_description = text::is_prose(rest)
            || rest.starts_with(char::is_lowercase) && name.starts_with(char::is_uppercase)
            || Words::Terminal.has(&rest.to_lowercase());
        is_known(name, vocabulary)
            && text::is_balanced(name)
            && is_description
            && !text::is_in_parentheses(rest)
    });
    let Some((name, rest)) = found.last() else { return node };
    let (label, body) = (name.into(), format!("{rest}\n{}", node.body).trim_end().into());
    Node { label, body, ..node }
}
