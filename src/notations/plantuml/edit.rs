//! Applies a patch to a state diagram, line by line.
//!
//! A state lies where it is first mentioned, so an arrow is written inside a composite state only if
//! both its ends lie there.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::read::{Layout, Link, read};
use super::text::escaped;
use super::write::{self, declaration, is_plain, scope};
use crate::base::{Code, Diagnostic, Excerpt, Mark};
use crate::models::Drawing;
use crate::models::drawing::{Arrow, Kind, NodeId};
use crate::models::patch::Patch;
use crate::notations::lines::Lines;
use crate::notations::{Context, Editing};

pub fn edit(patch: &Patch, editing: &mut Editing) -> Result<String, Diagnostic> {
    let refusal = |reason| {
        Diagnostic::error(Code::Unsynced, reason)
            .help("edit it by hand; `triglot check` shows what differs")
    };
    let read = read(editing.old, &mut Context { warnings: &mut Vec::new(), ..editing.context })?;
    let (old, layout) = read.ok_or_else(|| refusal("it is no state diagram"))?;
    let written: FxHashSet<_> = layout.links.iter().filter_map(|link| link.arrow).collect();
    if !patch.changed.keys().all(|arrow| written.contains(arrow)) {
        return Err(refusal("an arrow that must change is one that a history stands for"));
    }
    let own = old.nodes.len();
    let drawing = patch.extended(old);
    let mut editor = Editor {
        old: editing.old,
        lines: Lines::new(editing.old.text()),
        drawing: &drawing,
        layout: &layout,
        ids: write::ids(&drawing, own),
        own,
        removed: &patch.removed_nodes,
        undeclared: drawing.ids().skip(own).collect(),
        losses: editing.losses,
    };
    let mut added = Vec::new();
    for link in &layout.links {
        let is_gone =
            link.ends.iter().filter_map(|end| end.0).any(|it| patch.removed_nodes.contains(&it));
        match link
            .arrow
            .and_then(|arrow| Some((&drawing.arrows[arrow], patch.changed.get(&arrow)?)))
        {
            Some((old, Some(new))) if editor.fits(link, old, new) => editor.change(link, old, new),
            Some((_, new)) => {
                editor.remove(link);
                added.extend(new);
            }
            None if is_gone => editor.remove(link),
            None => {}
        }
    }
    added.into_iter().chain(&patch.added).for_each(|arrow| editor.add(arrow));
    for (_, range, is_note) in layout.about.iter().filter(|it| patch.removed_nodes.contains(&it.0))
    {
        let has_comment = editor.old.text()[range.clone()]
            .lines()
            .any(|line| line.trim_start().starts_with(['\'', '/']));
        let loss = is_note.then_some("this note, on a state that is gone");
        editor.delete(range, loss.or(has_comment.then_some("the comment in this state")));
    }
    Ok(editor.lines.finish())
}

struct Editor<'a> {
    old: &'a Excerpt,
    lines: Lines<'a>,
    /// The old drawing, with the new nodes too.
    drawing: &'a Drawing,
    layout: &'a Layout,
    ids: Vec<String>,
    /// How many nodes the old drawing had.
    own: usize,
    removed: &'a BTreeSet<NodeId>,
    undeclared: FxHashSet<NodeId>,
    losses: &'a mut Vec<Mark>,
}

impl Editor<'_> {
    /// Whether `new` can stand in the place of `old`, with every state staying where it lies.
    fn fits(&self, link: &Link, old: &Arrow, new: &Arrow) -> bool {
        let stays = |(old, new): (NodeId, NodeId)| {
            let node = &self.drawing.nodes[new];
            let is_marker = matches!(node.kind, Kind::Start | Kind::End);
            old == new || node.parent == link.scope || !is_marker && self.is_known_at(new, link)
        };
        [(old.from, new.from), (old.to, new.to)].into_iter().all(stays)
    }

    fn is_known_at(&self, node: NodeId, link: &Link) -> bool {
        node.index() < self.own && self.first_mention(node) < link.range.end
    }

    fn first_mention(&self, node: NodeId) -> usize {
        self.old.offset_of(self.drawing.nodes[node].span.range().start)
    }

    fn change(&mut self, link: &Link, old: &Arrow, new: &Arrow) {
        let mut declarations = Vec::new();
        for ((_, range), (old, new)) in
            link.ends.iter().zip([(old.from, new.from), (old.to, new.to)])
        {
            if old != new {
                declarations.extend(self.holding(old, link));
                let id = self.mention(new, &mut declarations);
                self.lines.replace(range.clone(), &[id]);
            }
        }
        let last = link.ends[0].1.end.max(link.ends[1].1.end);
        match &link.label {
            _ if old.label == new.label => {}
            Some(label) if !new.label.is_empty() => {
                self.lines.replace(label.clone(), &[escaped(&new.label)])
            }
            _ => self.lines.replace(last..link.range.end, &[write::label(new)]),
        }
        self.lines.insert_above(link.range.start, &declarations);
    }

    /// The statement that keeps `node` in its composite state, if only `link` put it there.
    fn holding(&self, node: NodeId, link: &Link) -> Option<String> {
        let is_first = link.scope.is_some() && link.range.contains(&self.first_mention(node));
        let stays = !self.removed.contains(&node) && self.drawing.nodes[node].kind == Kind::Box;
        (is_first && stays).then(|| format!("state {}", self.ids[node]))
    }

    fn remove(&mut self, link: &Link) {
        let ends = link.ends.iter().filter_map(|end| self.holding(end.0?, link));
        let lines = Vec::from_iter(ends);
        self.lines.replace(link.range.clone(), &lines);
        link.note
            .iter()
            .for_each(|note| self.delete(note, Some("this note, on an arrow that is gone")));
    }

    fn delete(&mut self, range: &Range<usize>, loss: Option<&str>) {
        self.lines.replace(range.clone(), &[]);
        self.losses.extend(
            loss.map(|text| Mark { span: self.old.span(range.clone()), text: text.to_owned() }),
        );
    }

    /// A new arrow follows the last that has its source, so that it stands where people look for it.
    fn add(&mut self, arrow: &Arrow) {
        let (scope, ends) = (scope(self.drawing, arrow), [arrow.from, arrow.to]);
        let is_safe = |link: &&Link| {
            let stays = |end: NodeId| {
                self.drawing.nodes[end].parent == scope || self.is_known_at(end, link)
            };
            link.scope == scope && ends.into_iter().all(stays)
        };
        let mut links = self.layout.links.iter().rev().filter(is_safe);
        let beside = links.clone().find(|link| link.ends[0].0 == Some(arrow.from)).or(links.next());
        let mut lines = Vec::new();
        let [from, to] = ends.map(|end| self.mention(end, &mut lines));
        lines.push(format!("{from} --> {to}{}", write::label(arrow)));
        match (beside, self.layout.ending) {
            (Some(link), _) => {
                self.lines.insert_below(link.note.as_ref().unwrap_or(&link.range).end, &lines)
            }
            (None, Some(ending)) => self.lines.insert_above(ending, &lines),
            (None, None) => self.lines.append(&lines),
        };
    }

    /// Gives the id of `node`. If it is new and needs a declaration, that is added to `lines`.
    fn mention(&mut self, node: NodeId, lines: &mut Vec<String>) -> String {
        let (id, drawn) = (&self.ids[node], &self.drawing.nodes[node]);
        if self.undeclared.remove(&node) && !is_plain(drawn, id) {
            lines.extend(declaration(drawn, id));
        }
        id.clone()
    }
}
