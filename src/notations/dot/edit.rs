//! Applies a patch to a `digraph`, statement by statement.
//!
//! Graphviz puts a node in the cluster that mentions it, so new arrows stand outside all subgraphs.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::attributes::Attributes;
use super::read::{Layout, Statement, read};
use super::text::quoted;
use super::write::{self, attributes, list};
use crate::base::{Code, Diagnostic, Excerpt, Mark};
use crate::models::Drawing;
use crate::models::drawing::{Arrow, Heads, Kind, NodeId};
use crate::models::patch::Patch;
use crate::notations::lines::Lines;
use crate::notations::{Context, Editing};

pub fn edit(patch: &Patch, editing: &mut Editing) -> Result<String, Diagnostic> {
    let (old, layout) =
        read(editing.old, &mut Context { warnings: &mut Vec::new(), ..editing.context })?;
    let (text, own) = (editing.old.text(), old.nodes.len());
    let mut drawing = patch.extended(old);
    // A marker's id in the drawing is not the one that is written.
    drawing
        .nodes
        .iter_mut()
        .zip(&layout.nodes)
        .for_each(|(node, (id, _))| node.id = (*id.text).into());
    let mut ids = write::ids(&drawing, own);
    ids.iter_mut()
        .zip(&layout.nodes)
        .for_each(|(it, (id, _))| *it = text[id.range.clone()].to_owned());
    let has_semicolons = layout.statements.iter().any(|it| text[it.range.clone()].ends_with(';'));
    let mut editor = Editor {
        old: editing.old,
        lines: Lines::new(text),
        patch,
        drawing: &drawing,
        layout: &layout,
        ids,
        closer: if has_semicolons { ";" } else { "" },
        undeclared: drawing.ids().skip(own).collect(),
        moved: Vec::new(),
        losses: editing.losses,
    };
    layout.statements.iter().try_for_each(|statement| editor.change(statement))?;
    let added = patch.added.iter().map(|arrow| (arrow, write::label(arrow)));
    for (arrow, attributes) in std::mem::take(&mut editor.moved).into_iter().chain(added) {
        editor.add(arrow, &attributes);
    }
    Ok(editor.lines.finish())
}

struct Editor<'a> {
    old: &'a Excerpt,
    lines: Lines<'a>,
    patch: &'a Patch,
    /// The old drawing, with the new nodes too.
    drawing: &'a Drawing,
    layout: &'a Layout,
    /// Each node's id, as it is written.
    ids: Vec<String>,
    /// What ends a statement.
    closer: &'static str,
    /// New nodes that have not been given their attributes.
    undeclared: FxHashSet<NodeId>,
    /// Changed arrows that must leave their subgraph, with their attributes.
    moved: Vec<(&'a Arrow, String)>,
    losses: &'a mut Vec<Mark>,
}

impl<'a> Editor<'a> {
    fn change(&mut self, statement: &Statement) -> Result<(), Diagnostic> {
        let (patch, text) = (self.patch, self.lines.text());
        let is_gone = |node: &NodeId| patch.removed_nodes.contains(node);
        let mentioned = Vec::from_iter(statement.ends.iter().flat_map(|(nodes, _)| nodes).copied());
        let is_changed =
            |arrow: &Option<usize>| arrow.is_some_and(|it| patch.changed.contains_key(&it));
        if !mentioned.iter().any(is_gone)
            && !statement.edges.iter().any(|(_, arrow)| is_changed(arrow))
        {
            return Ok(());
        }
        if statement
            .ends
            .iter()
            .any(|(_, at)| text[at.clone()].ends_with('}') && text[at.clone()].contains(['=', '>']))
        {
            let error = Diagnostic::error(
                Code::Unsynced,
                "an arrow that must change leads to a subgraph with statements of its own",
            );
            return Err(error
                .at(self.old.span(statement.range.clone()), "")
                .help("write the subgraph apart, or edit it by hand"));
        }
        let own = if statement.lists.is_empty() {
            String::new()
        } else {
            format!(" {}", &text[statement.lists.clone()])
        };
        let (mut lines, mut shown, mut keeps_attributes) =
            (Vec::new(), FxHashSet::default(), false);
        for &(ends, index) in &statement.edges {
            let old = index.map(|index| &self.drawing.arrows[index]);
            let new = index.and_then(|index| patch.arrow(self.drawing, index));
            let (mut ends, mut attributes) = (ends, own.clone());
            match (old, new) {
                (Some(old), Some(new)) => {
                    attributes = self.relabelled(statement, &own, old, new);
                    let is_reversed = old.from != ends[0] && new.heads == old.heads;
                    let moves = statement.is_nested && (old.from, old.to) != (new.from, new.to);
                    keeps_attributes = true;
                    if moves && !is_reversed {
                        self.moved.push((new, attributes));
                        continue;
                    }
                    ends = if is_reversed { [new.to, new.from] } else { [new.from, new.to] };
                }
                (None, _) if !ends.iter().any(is_gone) => {}
                _ => continue,
            }
            let [tail, head] =
                [0, 1].map(|end| self.mention(statement, end, ends[end], &mut lines));
            lines.push(format!("{tail} -> {head}{attributes}"));
            shown.extend(ends);
        }
        // A first mention gives a node its look and its cluster, and one with no edge its attributes.
        let is_first =
            |node: NodeId| statement.range.contains(&self.layout.nodes[node].0.range.start);
        let is_needed = |node: NodeId| {
            statement.edges.is_empty()
                || is_first(node) && (statement.is_nested || self.has_other_defaults(node))
        };
        let needed = mentioned
            .iter()
            .filter(|&node| !is_gone(node) && is_needed(*node) && shown.insert(*node));
        let own = if statement.edges.is_empty() { &*own } else { "" };
        lines.splice(0..0, Vec::from_iter(needed.map(|&node| format!("{}{own}", self.ids[node]))));
        keeps_attributes |= statement.edges.is_empty() && !lines.is_empty();

        let whole = &text[statement.range.clone()];
        let label = statement.attributes.edge_label().filter(|_| !statement.edges.is_empty());
        for (name, value) in statement.attributes.remarks().filter(|_| !keeps_attributes) {
            if label.is_none_or(|label| label.range != value.range) {
                self.lose(value.range.clone(), format!("this `{name}`"));
            }
        }
        let comments = |text: &str| text.matches("/*").count() + text.matches(" //").count();
        if comments(whole) > comments(&lines.concat()) {
            self.lose(statement.range.clone(), "the comment in this statement".to_owned());
        }
        let closer = if whole.ends_with(';') { ";" } else { "" };
        self.lines.replace(
            statement.range.clone(),
            &Vec::from_iter(lines.iter().map(|it| format!("{it}{closer}"))),
        );
        Ok(())
    }

    /// Whether a node would look otherwise if it were first mentioned at the end of the graph.
    fn has_other_defaults(&self, node: NodeId) -> bool {
        let (_, own) = &self.layout.nodes[node];
        let is_inherited = |it: &Range<usize>| it.start < self.layout.nodes[node].0.range.start;
        own.get("shape").is_none_or(|it| is_inherited(&it.range))
            && own.word("shape") != self.layout.defaults.word("shape")
    }

    /// A statement's `own` attributes, for an arrow that may have another label or lose a head.
    fn relabelled(&self, statement: &Statement, own: &str, old: &Arrow, new: &Arrow) -> String {
        let text = self.lines.text();
        let mut attributes = match statement.attributes.edge_label() {
            _ if old.label == new.label => own.to_owned(),
            Some(label) => {
                let [before, after] = [
                    statement.lists.start..label.range.start,
                    label.range.end..statement.lists.end,
                ];
                format!(" {}{}{}", &text[before], quoted(&new.label), &text[after])
            }
            None => format!("{own} [label={}]", quoted(&new.label)),
        };
        if old.heads == Heads::Both && new.heads == Heads::One {
            attributes += " [dir=forward]";
        }
        attributes
    }

    /// How one end of an edge is written. An end that stays keeps its port.
    fn mention(
        &mut self,
        statement: &Statement,
        end: usize,
        node: NodeId,
        lines: &mut Vec<String>,
    ) -> String {
        match &statement.ends[..] {
            [_, _] if statement.ends[end].0 == [node] => {
                self.lines.text()[statement.ends[end].1.clone()].to_owned()
            }
            _ => self.declare(node, lines),
        }
    }

    /// Gives the id of `node`. If it is new and needs attributes, those are added to `lines`.
    fn declare(&mut self, node: NodeId, lines: &mut Vec<String>) -> String {
        let (id, drawn) = (&self.ids[node], &self.drawing.nodes[node]);
        if self.undeclared.remove(&node) {
            let (mut attributes, defaults) = (attributes(drawn, id), &self.layout.defaults);
            let is_ordinary = |look: &Attributes| {
                !look.is_final() && look.word("shape") != "point" && look.kind() == Kind::Box
            };
            if drawn.kind == Kind::Box && !is_ordinary(defaults) {
                let mut looks =
                    self.layout.nodes.iter().map(|(_, look)| look).filter(|it| is_ordinary(it));
                let shape =
                    looks.find_map(|look| look.get("shape")).map_or("ellipse", |it| &it.text);
                attributes.push(format!("shape={shape}"));
            }
            if drawn.label == **id && defaults.get("label").is_some_and(|it| &*it.text != "\\N") {
                attributes.push(format!("label={}", quoted(id)));
            }
            lines.extend((!attributes.is_empty()).then(|| format!("{id}{}", list(&attributes))));
        }
        id.clone()
    }

    /// A new arrow follows the last that has its source, if both its nodes have been mentioned there.
    fn add(&mut self, arrow: &Arrow, attributes: &str) {
        let mut lines = Vec::new();
        let [from, to] = [arrow.from, arrow.to].map(|end| self.declare(end, &mut lines));
        lines.push(format!("{from} -> {to}{attributes}"));
        lines.iter_mut().for_each(|line| *line += self.closer);
        let firsts = [arrow.from, arrow.to]
            .map(|end| self.layout.nodes.get(end.index()).map(|it| it.0.range.end));
        let outer =
            self.layout.statements.iter().rev().filter(|it| !it.is_nested && !it.edges.is_empty());
        let mut outer =
            outer.filter(|it| firsts.iter().flatten().all(|&first| first <= it.range.end));
        let beside =
            outer.clone().find(|it| it.edges.iter().any(|(ends, _)| ends[0] == arrow.from));
        let text = self.lines.text();
        let at = beside
            .or(outer.next())
            .map_or(text[..self.layout.end].trim_end().len(), |it| it.range.end);
        let rest = text[at..].lines().next().unwrap_or("").trim();
        if rest.is_empty() || rest.starts_with("//") {
            self.lines.insert_below(at, &lines);
        } else {
            let gap = if self.closer.is_empty() { "; " } else { " " };
            let opening = if text[..at].ends_with(['{', ';']) { " " } else { "; " };
            self.lines.replace(at..at, &[opening.to_owned() + &lines.join(gap)]);
        }
    }

    fn lose(&mut self, at: Range<usize>, text: String) {
        self.losses.push(Mark { span: self.old.span(at), text });
    }
}
