//! Builds the drawing from a state diagram's statements.
//!
//! An id names one state in the whole diagram. The state lies in the last composite that mentions
//! it, and its first mention fixes whether it is a choice, fork or join.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::misreads::odd_id;
use super::statement::{Mention, Statement};
use crate::base::{Code, Diagnostic, Limit, Limits, Span, Text};
use crate::models::Drawing;
use crate::models::drawing::{Kind, Node, NodeId};
use crate::notations::mermaid::body::Body;
use crate::notations::mermaid::cursor::misread;
use crate::notations::mermaid::label::with_references;
use crate::notations::mermaid::words::brief;

/// The whole diagram, a composite state or a region.
#[derive(Default)]
struct Scope {
    node: Option<NodeId>,
    /// The start and end markers, once they are drawn.
    markers: [Option<NodeId>; 2],
    /// The composite, if this is one of its regions.
    region_of: Option<NodeId>,
}

pub struct Builder<'a> {
    body: &'a Body<'a>,
    limits: &'a Limits,
    drawing: Drawing,
    /// Each node, with the hash of its id. The id itself is not copied from the drawing.
    ids: HashTable<(u32, NodeId)>,
    /// How many descriptions each node has had, if any.
    descriptions: FxHashMap<NodeId, u32>,
    regions: FxHashMap<NodeId, usize>,
    scope: Scope,
    outer: Vec<Scope>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Builder<'a> {
    pub fn new(body: &'a Body<'a>, limits: &'a Limits) -> Self {
        Self {
            body,
            limits,
            drawing: Drawing::default(),
            ids: HashTable::new(),
            descriptions: FxHashMap::default(),
            regions: FxHashMap::default(),
            scope: Scope::default(),
            outer: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn apply(&mut self, statement: Statement<'a>) -> Result<(), Diagnostic> {
        match statement {
            Statement::State(state, kind) => {
                let node = self.mention(state, kind, Kind::Start)?;
                if kind != Kind::Box && self.drawing.nodes[node].kind != kind {
                    self.warnings.push(
                        misread(
                            format!("Mermaid draws `{}` as a plain state", brief(state.id)),
                            state.span,
                        )
                        .at(self.drawing.nodes[node].span, "because it is mentioned here first")
                        .help("move this line above the first mention"),
                    );
                }
            }
            Statement::Description(state, text) => {
                let node = self.mention(state, Kind::Box, Kind::Start)?;
                self.describe(node, text, state.span);
            }
            Statement::Arrow { from, to, label, span } => {
                let from = self.mention(from, Kind::Box, Kind::Start)?;
                let to = self.mention(to, Kind::Box, Kind::End)?;
                self.limits.check(Limit::Arrows, self.drawing.arrows.len() + 1, span)?;
                self.drawing.connect(from, to, &label, span);
            }
            Statement::Open { state, concurrent } => {
                let node = self.mention(state, Kind::Box, Kind::Start)?;
                self.drawing.nodes[node].kind = Kind::Composite;
                let inner = Scope { node: Some(node), ..Scope::default() };
                self.outer.push(std::mem::replace(&mut self.scope, inner));
                if concurrent {
                    self.begin_region(node, state.span);
                }
            }
            Statement::Divider(span) => {
                if let Some(composite) = self.scope.region_of {
                    self.begin_region(composite, span);
                }
            }
            Statement::Close => self.scope = self.outer.pop().unwrap_or_default(),
        }
        Ok(())
    }

    pub fn has(&self, id: &str) -> bool {
        self.find(id).is_some()
    }

    pub fn finish(mut self, warnings: &mut Vec<Diagnostic>) -> Result<Drawing, Diagnostic> {
        warnings.append(&mut self.warnings);
        if self.body.text().contains('#') {
            self.drawing.nodes.iter_mut().for_each(|node| node.id = with_references(&node.id));
        }
        for index in self.drawing.ids() {
            let Node { kind, parent, span, .. } = self.drawing.nodes[index];
            let within =
                || parent.map_or(String::new(), |it| format!(":{}", self.drawing.nodes[it].id));
            match kind {
                Kind::Start => {
                    self.drawing.nodes[index].id = format!("[*]start{}", within()).into()
                }
                Kind::End => self.drawing.nodes[index].id = format!("[*]end{}", within()).into(),
                Kind::Composite
                    if self.descriptions.get(&index).is_some_and(|&count| count > 1) =>
                {
                    let message = "a composite state can have only one description";
                    return Err(Diagnostic::error(Code::Syntax, message)
                        .at(span, "")
                        .help("join the descriptions with `<br>`"));
                }
                Kind::Composite => _ = self.lies_in(parent, index, span)?,
                _ => {}
            }
        }
        Ok(self.drawing)
    }

    /// The node that a mention means. If it is new, it is of `kind`, or `marker` for `[*]`.
    fn mention(
        &mut self,
        state: Mention<'a>,
        kind: Kind,
        marker: Kind,
    ) -> Result<NodeId, Diagnostic> {
        if state.id == "[*]" {
            return Ok(self.marker(marker, state.span));
        }
        let Some(node) = self.find(state.id) else {
            self.limits.check(Limit::Boxes, self.drawing.nodes.len() + 1, state.span)?;
            self.warnings.extend(odd_id(state));
            return Ok(self.add(state.id, kind, state.span));
        };
        if self.scope.node.is_none() || self.drawing.nodes[node].parent == self.scope.node {
            return Ok(node);
        }
        let Node { parent, kind, span, .. } = self.drawing.nodes[node];
        if kind != Kind::Composite || !self.lies_in(self.scope.node, node, state.span)? {
            self.drawing.nodes[node].parent = self.scope.node;
            if parent.is_some() {
                let message =
                    format!("Mermaid draws `{}` once, and moves it here", brief(state.id));
                self.warnings.push(
                    misread(message, state.span).at(span, "it was inside another state").help(
                        "give two states two ids; write an arrow between composites outside both",
                    ),
                );
            }
        }
        Ok(node)
    }

    /// Whether `inner` is `outer` or lies within it.
    fn lies_in(
        &self,
        inner: Option<NodeId>,
        outer: NodeId,
        span: Span,
    ) -> Result<bool, Diagnostic> {
        let mut depth = 0;
        for node in std::iter::successors(inner, |&node| self.drawing.nodes[node].parent) {
            if node == outer {
                return Ok(true);
            }
            depth += usize::from(self.drawing.nodes[node].kind != Kind::Region);
            self.limits.check(Limit::Nesting, depth, span)?;
        }
        Ok(false)
    }

    fn marker(&mut self, kind: Kind, span: Span) -> NodeId {
        let which = usize::from(kind == Kind::End);
        if let Some(node) = self.scope.markers[which] {
            return node;
        }
        // Mermaid's own id for a marker, which an author's id can collide with.
        let scope = self.scope.node.map_or("root", |node| &self.drawing.nodes[node].id);
        let id = format!("{scope}_{}", ["start", "end"][which]);
        let node = self.find(&id).unwrap_or_else(|| self.add(&id, kind, span));
        if self.drawing.nodes[node].kind != kind {
            let state = &self.drawing.nodes[node];
            self.warnings.push(
                misread(format!("Mermaid takes this `[*]` for the state `{}`", state.id), span)
                    .at(state.span, "give this state another id"),
            );
        }
        *self.scope.markers[which].insert(node)
    }

    fn begin_region(&mut self, composite: NodeId, span: Span) {
        let count = self.regions.entry(composite).or_default();
        *count += 1;
        let id = format!("{}:region{count}", self.drawing.nodes[composite].id);
        self.scope.node = Some(composite);
        let node = Some(self.add(&id, Kind::Region, span));
        self.scope = Scope { node, markers: [None; 2], region_of: Some(composite) };
    }

    fn find(&self, id: &str) -> Option<NodeId> {
        let hash = hash(id);
        let is_it =
            |&(other, node): &(u32, NodeId)| other == hash && self.drawing.nodes[node].id == id;
        self.ids.find(widened(hash), is_it).map(|&(_, node)| node)
    }

    fn add(&mut self, id: &str, kind: Kind, span: Span) -> NodeId {
        let label = if kind == Kind::Box { self.body.shown(id, false) } else { Text::new() };
        let node = Node { parent: self.scope.node, ..Node::new(id, kind, label, span) };
        let node = self.drawing.add(node);
        let hash = hash(id);
        self.ids.insert_unique(widened(hash), (hash, node), |&(hash, _)| widened(hash));
        node
    }

    fn describe(&mut self, index: NodeId, text: Text, span: Span) {
        let node = &mut self.drawing.nodes[index];
        if !matches!(node.kind, Kind::Box | Kind::Composite) {
            node.kind = Kind::Box;
            self.warnings.push(
                misread("a description makes Mermaid draw this as a plain state", span)
                    .help("put the text in a note, or on the arrows"),
            );
        }
        let count = self.descriptions.entry(index).or_default();
        *count += 1;
        if *count == 1 {
            (node.label, node.span) = (text, span);
        } else if !text.is_empty() {
            node.body.push_str(if node.body.is_empty() { "" } else { "\n" });
            node.body.push_str(&text);
        }
    }
}

/// Half a hash is enough, and keeps the table of a large diagram in the processor's cache.
fn hash(id: &str) -> u32 {
    FxBuildHasher.hash_one(id) as u32
}

/// The table reads both the lowest and the highest bits of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
