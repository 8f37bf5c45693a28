//! The states of a diagram, and what lies in what.
//!
//! A name stands for one state in the whole diagram. That lies where `state` first declares it, or
//! else where it is first mentioned.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{Diagnostic, Limit, Limits, Span};
use crate::models::drawing::{Drawing, Kind, Node, NodeId};
use crate::notations::errors::unsupported;

pub struct States<'a> {
    pub drawing: Drawing,
    /// The composite states, frames and regions that are open, innermost last.
    pub open: Vec<NodeId>,
    limits: &'a Limits,
    ids: FxHashMap<String, NodeId>,
    declared: FxHashSet<NodeId>,
    /// The first region of each composite state that has any, and their number.
    regions: FxHashMap<NodeId, (NodeId, usize)>,
    /// Each `[H]`, the state whose history it is, and where it stands.
    histories: Vec<(NodeId, Option<NodeId>, Span)>,
    bars: FxHashSet<NodeId>,
}

impl<'a> States<'a> {
    pub fn new(limits: &'a Limits) -> Self {
        let (drawing, open, ids, declared, regions, histories, bars) = Default::default();
        Self { drawing, open, limits, ids, declared, regions, histories, bars }
    }

    pub fn scope(&self) -> Option<NodeId> {
        self.open.last().copied()
    }

    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.ids.get(name).copied()
    }

    /// The state that a name stands for, which may be qualified, as in `Outer.Inner`.
    pub fn mention(&mut self, name: &str, span: Span) -> Result<NodeId, Diagnostic> {
        let Some((path, own)) = name.rsplit_once('.').filter(|_| self.find(name).is_none()) else {
            return self.node(name, Kind::Box, name, self.scope(), span);
        };
        let outer = path.rsplit('.').next().and_then(|outer| self.find(outer));
        match (outer, self.find(own)) {
            (Some(outer), Some(node)) if self.drawing.nodes[node].parent == Some(outer) => Ok(node),
            (Some(outer), None) => self.node(own, Kind::Box, own, Some(outer), span),
            _ => Err(unsupported("a name with a dot must name a state inside a known one", span)
                .help("write `state \"the name\" as Id`")),
        }
    }

    pub fn declare(&mut self, node: NodeId, span: Span) -> Result<(), Diagnostic> {
        let (scope, own) = (self.scope(), self.drawing.nodes[node].parent);
        if self.declared.insert(node)
            && (scope.is_some() || own.is_none())
            && !self.around(scope, span)?.contains(&node)
        {
            self.drawing.nodes[node].parent = scope;
        }
        Ok(())
    }

    pub fn enter(&mut self, node: NodeId, span: Span) -> Result<(), Diagnostic> {
        self.around(Some(node), span)?;
        self.open.push(node);
        self.limits.check(Limit::Nesting, self.open.len(), span)
    }

    /// `node` and all that it lies in.
    fn around(&self, node: Option<NodeId>, span: Span) -> Result<Vec<NodeId>, Diagnostic> {
        let all = std::iter::successors(node, |&it| self.drawing.nodes[it].parent);
        let all = Vec::from_iter(all.take(self.limits.get(Limit::Nesting).saturating_add(1)));
        self.limits.check(Limit::Nesting, all.len(), span).map(|()| all)
    }

    pub fn marker(&mut self, kind: Kind, span: Span) -> Result<NodeId, Diagnostic> {
        let name = if kind == Kind::Start { "start" } else { "end" };
        let mut states =
            self.open.iter().rev().filter(|&&it| self.drawing.nodes[it].kind != Kind::Subgraph);
        let scope = states.next().copied();
        self.node(&self.within(name, scope), kind, "", scope, span)
    }

    /// The way back into `state`, wherever it was left.
    pub fn history(&mut self, state: Option<NodeId>, span: Span) -> Result<NodeId, Diagnostic> {
        let count = self.drawing.nodes.len();
        let node = self.node(&self.within("history", state), Kind::Choice, "", state, span)?;
        self.histories.extend((node.index() == count).then_some((node, state, span)));
        Ok(node)
    }

    /// A fork or a join, as its arrows will show.
    pub fn bar(&mut self, name: &str, span: Span) -> Result<NodeId, Diagnostic> {
        let node = self.node(name, Kind::Fork, "", self.scope(), span)?;
        self.bars.insert(node);
        Ok(node)
    }

    /// Begins the next concurrent region of the open composite state.
    pub fn divide(&mut self, span: Span) -> Result<(), Diagnostic> {
        let Some(scope) = self.open.pop() else {
            return Err(unsupported("concurrent regions must lie in a composite state", span));
        };
        let node = &self.drawing.nodes[scope];
        let state = node.parent.filter(|_| node.kind == Kind::Region).unwrap_or(scope);
        let region = |states: &mut Self, number: usize| {
            let id = format!("{}:region{number}", states.drawing.nodes[state].id);
            states.node(&id, Kind::Region, "", Some(state), span)
        };
        let (first, count) = match self.regions.get(&state) {
            Some(&known) => known,
            None => (region(self, 1)?, 1),
        };
        self.regions.insert(state, (first, count + 1));
        let next = region(self, count + 1)?;
        self.open.push(next);
        Ok(())
    }

    /// Gives the drawing, and the place of each history. One may lead to any state beside it.
    pub fn finish(mut self) -> Result<(Drawing, Vec<Span>), Diagnostic> {
        let mut inner = FxHashMap::<_, Vec<_>>::default();
        for id in self.drawing.ids() {
            let node = &mut self.drawing.nodes[id];
            inner.entry(node.parent).or_default().extend((node.kind == Kind::Box).then_some(id));
            let Some(parent) = node.parent else { continue };
            if let Some(&(first, _)) =
                self.regions.get(&parent).filter(|_| node.kind != Kind::Region)
            {
                node.parent = Some(first);
            }
        }
        for &holder in inner.keys().flatten() {
            let kind = &mut self.drawing.nodes[holder].kind;
            *kind =
                if matches!(kind, Kind::Region | Kind::Subgraph) { *kind } else { Kind::Composite };
        }
        for &(history, state, span) in &self.histories {
            let states = inner.get(&state).into_iter().flatten();
            states.for_each(|&to| _ = self.drawing.connect(history, to, "", span));
        }
        let mut exits = FxHashMap::<_, usize>::default();
        self.drawing.arrows.iter().for_each(|arrow| *exits.entry(arrow.from).or_default() += 1);
        for &bar in self.bars.iter().filter(|bar| exits.get(bar).is_none_or(|&count| count < 2)) {
            self.drawing.nodes[bar].kind = Kind::Join;
        }
        for node in self.drawing.ids() {
            self.around(Some(node), self.drawing.nodes[node].span)?;
        }
        Ok((self.drawing, self.histories.iter().map(|&(.., span)| span).collect()))
    }

    fn within(&self, name: &str, scope: Option<NodeId>) -> String {
        let scope = scope.map(|scope| format!(":{}", self.drawing.nodes[scope].id));
        format!("[*]{name}{}", scope.unwrap_or_default())
    }

    /// The node with this id. The rest says what it is to be if it is new.
    pub fn node(
        &mut self,
        id: &str,
        kind: Kind,
        label: &str,
        parent: Option<NodeId>,
        span: Span,
    ) -> Result<NodeId, Diagnostic> {
        if let Some(node) = self.find(id) {
            return Ok(node);
        }
        self.limits.check(Limit::Boxes, self.drawing.nodes.len() + 1, span)?;
        let node = self.drawing.add(Node { parent, ..Node::new(id, kind, label, span) });
        self.ids.insert(id.to_owned(), node);
        Ok(node)
    }
}
