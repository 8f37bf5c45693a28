//! Collects states and arrows by name, and makes the drawing from them.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Place;
use super::words::Mark;
use crate::base::{Diagnostic, Excerpt, Limit, Limits};
use crate::models::drawing::{Drawing, Kind, Node, NodeId};
use crate::models::key;

/// Where the parts of one arrow are written, as ranges of the list's text. All are on one line.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Written {
    /// `None` if it is on another line.
    pub source: Option<Range<usize>>,
    pub sign: Range<usize>,
    /// In the sign, or after the target with its brackets.
    pub label: Option<Range<usize>>,
    /// Empty if the arrow points at nothing.
    pub target: Range<usize>,
}

pub struct Collected<'a> {
    /// The list that is being read.
    pub excerpt: &'a Excerpt,
    limits: &'a Limits,
    pub unclear_lines: usize,
    /// The lines of a block that are only words.
    pub prose_lines: usize,
    pub drawing: Drawing,
    /// One for each arrow of the drawing.
    pub written: Vec<Written>,
    /// By key, or for a marker by its id.
    nodes: FxHashMap<String, NodeId>,
    remarks: FxHashSet<(NodeId, String)>,
    /// Arrows from any state, which wait until all states are known.
    wildcards: Vec<(Place, NodeId, String, Written, &'a Excerpt)>,
}

impl<'a> Collected<'a> {
    pub fn new(excerpt: &'a Excerpt, limits: &'a Limits) -> Self {
        let (drawing, written, nodes, remarks, wildcards) = Default::default();
        Self {
            excerpt,
            limits,
            unclear_lines: 0,
            prose_lines: 0,
            drawing,
            written,
            nodes,
            remarks,
            wildcards,
        }
    }

    pub fn state(&mut self, name: &str, at: Range<usize>) -> NodeId {
        let id = format!("n{}", self.drawing.nodes.len() + 1);
        let node = || Node::new(id, Kind::Box, name, self.excerpt.span(at));
        *self.nodes.entry(key(name)).or_insert_with(|| self.drawing.add(node()))
    }

    /// Keeps what is said of a state below its name, where `(terminal)` also marks it.
    pub fn remark(&mut self, node: NodeId, remark: &str) {
        let remark = Mark::of(remark).map_or(remark, |mark| mark.line());
        if !remark.is_empty() && self.remarks.insert((node, remark.to_owned())) {
            let body = &mut self.drawing.nodes[node].body;
            body.push_str(if body.is_empty() { "" } else { "\n" });
            body.push_str(remark);
        }
    }

    pub fn arrow(
        &mut self,
        from: &Place,
        to: &Place,
        label: &str,
        written: &Written,
    ) -> Result<(), Diagnostic> {
        let source = match from {
            Place::State(name) => {
                Some(self.state(name, written.source.clone().unwrap_or(written.sign.clone())))
            }
            Place::Any(_) => None,
            _ => Some(self.marker(Kind::Start, written)),
        };
        let target = match (to, source) {
            (Place::State(name), _) => self.state(name, written.target.clone()),
            (Place::Marker, _) => self.marker(Kind::End, written),
            (Place::Same, Some(source)) => source,
            (Place::Terminal, Some(source)) => {
                self.remark(source, Mark::Terminal.line());
                return Ok(());
            }
            _ => return Ok(()),
        };
        match source {
            Some(source) => return self.connect(source, target, label, written),
            None => self.wildcards.push((
                from.clone(),
                target,
                label.to_owned(),
                written.clone(),
                self.excerpt,
            )),
        }
        Ok(())
    }

    pub fn has_wildcards(&self) -> bool {
        !self.wildcards.is_empty()
    }

    /// Gives each wildcard its arrows, as a table would.
    pub fn finish(mut self) -> Result<Self, Diagnostic> {
        let is_state = |node: NodeId| self.drawing.nodes[node].kind == Kind::Box;
        let onward = self.drawing.arrows.iter().filter(|arrow| is_state(arrow.to));
        let left: FxHashSet<_> = onward.map(|arrow| arrow.from).collect();
        let states = self.drawing.iter().filter(|&(id, _)| is_state(id));
        let states: Vec<_> = states.map(|(id, node)| (id, key(&node.label))).collect();
        let wildcards = std::mem::take(&mut self.wildcards);
        let span = self.excerpt.span(0..0);
        self.limits.check(Limit::Arrows, wildcards.len().saturating_mul(states.len()), span)?;
        for (from, target, label, written, excerpt) in wildcards {
            self.excerpt = excerpt;
            let Place::Any(wildcard) = from else { continue };
            for (source, name) in &states {
                if *source != target && wildcard.has(name, left.contains(source)) {
                    self.connect(*source, target, &label, &written)?;
                }
            }
        }
        self.limits.check(Limit::Boxes, self.drawing.nodes.len(), span)?;
        Ok(self)
    }

    fn marker(&mut self, kind: Kind, written: &Written) -> NodeId {
        let id = if kind == Kind::Start { "[*]start" } else { "[*]end" };
        let node = || Node::new(id, kind, "", self.excerpt.span(written.sign.clone()));
        // No key has a capital letter and a word.
        *self.nodes.entry(id.to_uppercase()).or_insert_with(|| self.drawing.add(node()))
    }

    fn connect(
        &mut self,
        from: NodeId,
        to: NodeId,
        label: &str,
        written: &Written,
    ) -> Result<(), Diagnostic> {
        let start =
            written.source.as_ref().unwrap_or(&written.sign).start.min(written.target.start);
        let end = written.source.as_ref().unwrap_or(&written.sign).end.max(written.target.end);
        let span = self.excerpt.span(start..end);
        self.limits.check(Limit::Arrows, self.drawing.arrows.len() + 1, span)?;
        self.drawing.connect(from, to, label, span);
        self.written.push(written.clone());
        Ok(())
    }
}
