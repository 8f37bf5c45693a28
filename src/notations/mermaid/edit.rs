//! Applies a patch to a state diagram or a flowchart, statement by statement.
//!
//! A statement that the patch does not touch stays as it was written, and so does every comment.
//! Mermaid puts a node in the group that mentions it, so an arrow is written inside a composite
//! state or a subgraph only if both its ends lie there.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::Body;
use super::extras::{Extra, Extras, Link};
use super::header::Type;
use super::writing::guard_colons;
use super::{flowchart, state};
use crate::base::{Code, Diagnostic, Excerpt, Mark, Span};
use crate::models::Drawing;
use crate::models::drawing::{Arrow, Kind, NodeId};
use crate::models::patch::Patch;
use crate::notations::Editing;
use crate::notations::lines::Lines;

pub fn edit(patch: &Patch, editing: &mut Editing) -> Result<String, Diagnostic> {
    // Read on its own, the text has spans that are its offsets.
    let plain = Excerpt::detached(editing.old.text());
    let (body, limits) = (Body::new(&plain)?, editing.context.limits);
    let is_state = body.diagram_type()? == Type::State;
    let (old, extras) = match body.diagram_type()? {
        Type::State => {
            let (old, extras) = state::read(&body, limits, &mut Vec::new())?;
            let links = state::links(&old, plain.text());
            (old, Extras { links, ..extras })
        }
        Type::Flowchart => flowchart::read(&body, limits, &mut Vec::new())?,
        _ => return Err(Diagnostic::error(Code::Unsynced, "a sequence diagram cannot be edited")),
    };
    let mut drawing = patch.extended(old);
    let own = drawing.nodes.len() - patch.added_nodes.len();
    let ids = if is_state { state::ids(&drawing, own) } else { flowchart::ids(&mut drawing, own) };
    let groups = extras.statements.iter().filter(|(_, extra)| matches!(extra, Extra::Group));
    let mut editor = Editor {
        lines: Lines::new(plain.text()),
        patch,
        drawing: &drawing,
        extras: &extras,
        is_state,
        ids,
        groups: groups.map(|(span, _)| span.range()).collect(),
        undeclared: drawing.ids().skip(own).collect(),
        order: Vec::new(),
        moved: Vec::new(),
    };
    editor.change_links();
    editor.add_arrows();
    let losses = editor.forget_removed();
    let placed = |(span, text): (Span, String)| Mark { span: editing.old.span(span.range()), text };
    editing.losses.extend(losses.into_iter().map(placed));
    let new = editor.lines.finish();
    // A comment can stand in the middle of a statement that runs over several lines.
    if new.matches("%%").count() < plain.text().matches("%%").count() {
        let gone = editing
            .old
            .lines()
            .filter(|(_, line)| line.trim_start().starts_with("%%") && !new.contains(line.trim()));
        let spans = gone.map(|(start, line)| editing.old.span(start..start + line.len()));
        editing.losses.extend(spans.map(|span| Mark { span, text: "this comment".to_owned() }));
    }
    Ok(new)
}

struct Editor<'a> {
    lines: Lines<'a>,
    patch: &'a Patch,
    /// The old drawing, with the new nodes too.
    drawing: &'a Drawing,
    extras: &'a Extras<'a>,
    is_state: bool,
    ids: Vec<String>,
    groups: Vec<Range<usize>>,
    /// New nodes that have not been given their text.
    undeclared: FxHashSet<NodeId>,
    /// Where each link of the new text stands, and its old number if it had one.
    order: Vec<(usize, Option<usize>)>,
    /// Changed arrows that must leave their group, with the numbers of their links.
    moved: Vec<(&'a Arrow, usize)>,
}

impl<'a> Editor<'a> {
    fn is_grouped(&self, link: &Link) -> bool {
        let at = link.ends[0].1.range().start;
        let group = self.groups.partition_point(|group| group.end <= at);
        self.groups.get(group).is_some_and(|group| group.contains(&at))
    }

    /// The group in which an arrow may be written.
    fn scope(&self, arrow: &Arrow) -> Option<NodeId> {
        let [from, to] = [arrow.from, arrow.to].map(|end| self.drawing.nodes[end].parent);
        from.filter(|_| from == to)
    }

    fn removed_ids(&self) -> FxHashSet<&'a str> {
        self.patch.removed_nodes.iter().map(|&node| &*self.drawing.nodes[node].id).collect()
    }

    fn change_links(&mut self) {
        let removed = self.removed_ids();
        let is_touched = |link: &Link| match link.arrow {
            Some(arrow) => self.patch.changed.contains_key(&arrow),
            None => link.ends.iter().any(|(id, _)| removed.contains(id)),
        };
        let staying = self.extras.links.iter().filter(|it| !is_touched(it) && self.is_grouped(it));
        let mut grouped = staying.flat_map(|link| link.ends.map(|(id, _)| id)).collect();
        let links = Vec::from_iter(self.extras.links.iter().enumerate());
        for links in links.chunk_by(|a, b| a.1.statement == b.1.statement) {
            let ends = links.iter().flat_map(|(_, link)| link.ends.map(|(_, span)| span));
            let mut whole = ends.reduce(Span::to).unwrap_or_default().range();
            whole.end += if self.is_state { links[0].1.written.len() } else { 0 };
            if links.iter().any(|(_, link)| is_touched(link)) {
                let new = self.statement(links, &removed, &mut grouped);
                self.lines.replace(whole, &new);
            } else {
                self.order.extend(links.iter().map(|&(number, _)| (whole.start, Some(number))));
            }
        }
    }

    /// The lines that take the place of a statement with links. `grouped` has the ids that some
    /// other statement mentions inside their group.
    fn statement(
        &mut self,
        links: &[(usize, &'a Link<'a>)],
        removed: &FxHashSet<&str>,
        grouped: &mut FxHashSet<&'a str>,
    ) -> Vec<String> {
        let (text, is_grouped) = (self.lines.text(), self.is_grouped(links[0].1));
        let (mut lines, mut shown, mut last) = (Vec::<String>::new(), FxHashSet::default(), None);
        for &(number, link) in links {
            let old = link.arrow.map(|arrow| &self.drawing.arrows[arrow]);
            let new = link.arrow.and_then(|arrow| self.patch.arrow(self.drawing, arrow));
            let mut others = [None; 2];
            match (old, new) {
                (Some(_), None) => continue,
                (None, _) if link.ends.iter().any(|(id, _)| removed.contains(id)) => continue,
                (Some(old), Some(new)) if (old.from, old.to) != (new.from, new.to) => {
                    if is_grouped
                        && (self.scope(new).is_none() || self.scope(new) != self.scope(old))
                    {
                        self.moved.push((new, number));
                        continue;
                    }
                    others = [(old.from, new.from), (old.to, new.to)]
                        .map(|(a, b)| (a != b).then_some(b));
                }
                _ => {}
            }
            // A new end that this statement mentions anyway is written as it is there.
            let mut ends = link.ends;
            for (end, other) in ends.iter_mut().zip(&mut others) {
                let mut mentions = links.iter().flat_map(|(_, link)| link.ends);
                if let Some(known) =
                    mentions.find(|it| other.is_some_and(|node| self.ids[node] == it.0))
                {
                    (*end, *other) = (known, None);
                }
            }
            let mut declarations = Vec::new();
            let [from, to] = [0, 1].map(|end| match (others[end], ends[end]) {
                (Some(node), _) => self.mention(node, &mut declarations),
                (None, (_, span)) if shown.insert(span) => text[span.range()].to_owned(),
                (None, (id, _)) => id.to_owned(),
            });
            let written = new.map_or(link.written.to_owned(), |new| self.written(new, Some(link)));
            let goes_on = last == Some(ends[0].1) && others[0].is_none();
            match lines.last_mut().filter(|_| goes_on) {
                Some(line) => *line += &self.line("", &written, &to),
                None => lines.push(self.line(&from, &written, &to)),
            }
            lines.append(&mut declarations);
            last = Some(ends[1].1).filter(|_| others[1].is_none());
            self.order.push((links[0].1.ends[0].1.range().start, Some(number)));
        }
        // A mention that is gone may have given a node that stays its label, class or group.
        let mentions = links.iter().flat_map(|(_, link)| link.ends);
        let needed = mentions.filter(|&(id, span)| {
            !removed.contains(id)
                && id != "[*]"
                && shown.insert(span)
                && (text[span.range()] != *id || is_grouped && grouped.insert(id))
        });
        needed.map(|(_, span)| text[span.range()].to_owned()).chain(lines).collect()
    }

    /// A new arrow follows the last that has its source, so that it stands where people look for it.
    fn add_arrows(&mut self) {
        // To keep the numbers in `linkStyle`, new links come after all the old ones.
        let mut statements = self.extras.statements.iter();
        let is_numbered = statements.any(|(_, extra)| matches!(extra, Extra::LinkStyle(..)));
        let mut last = FxHashMap::default();
        for link in &self.extras.links {
            let arrow = link.arrow.map(|arrow| &self.drawing.arrows[arrow]);
            let scope = arrow.and_then(|arrow| self.scope(arrow));
            if let Some(scope) = if self.is_grouped(link) { scope.map(Some) } else { Some(None) } {
                last.insert((scope, None), link);
                // Until a box has arrows of its own, they go below the one that leads to it.
                let new = link.arrow.and_then(|arrow| self.patch.changed.get(&arrow)?.as_ref());
                if let Some(new) = new.filter(|_| !is_numbered) {
                    last.entry((scope, Some(new.to))).or_insert(link);
                }
                last.extend(
                    arrow.filter(|_| !is_numbered).map(|it| ((scope, Some(it.from)), link)),
                );
            }
        }
        let moved =
            std::mem::take(&mut self.moved).into_iter().map(|(arrow, it)| (arrow, Some(it)));
        for (arrow, number) in moved.chain(self.patch.added.iter().map(|arrow| (arrow, None))) {
            let scope = self.scope(arrow).filter(|_| !is_numbered);
            let places =
                [(scope, Some(arrow.from)), (scope, None), (None, Some(arrow.from)), (None, None)];
            let beside = places.iter().find_map(|place| last.get(place).copied());
            last.extend(
                beside
                    .map(|link| ((None, Some(arrow.to)), link))
                    .filter(|(place, link)| !last.contains_key(place) && !self.is_grouped(link)),
            );

            let mut lines = Vec::new();
            let [from, to] = [arrow.from, arrow.to].map(|end| self.mention(end, &mut lines));
            let mut written = self.written(arrow, number.map(|number| &self.extras.links[number]));
            if written.starts_with(':') && beside.is_some_and(|it| it.written.starts_with(" :")) {
                written.insert(0, ' ');
            }
            lines.insert(0, self.line(&from, &written, &to));
            let first = self.extras.links.iter().find(|link| !self.is_grouped(link));
            let opens = self.drawing.nodes[arrow.from].kind == Kind::Start
                && !last.contains_key(&(None, Some(arrow.from)));
            let at = match (first.filter(|_| opens && !is_numbered), beside) {
                (Some(first), _) => self.lines.insert_above(first.ends[0].1.range().start, &lines),
                (None, Some(link)) => self.lines.insert_below(self.end_of(link), &lines),
                (None, None) => self.lines.append(&lines),
            };
            self.order.push((at, number));
        }
    }

    /// Where the statement that holds `link` ends.
    fn end_of(&self, link: &Link) -> usize {
        let links = &self.extras.links;
        let after = links.partition_point(|it| it.statement <= link.statement);
        links[after - 1].ends[1].1.range().end
    }

    /// Takes what is gone out of the other statements, and gives the notes that this deletes.
    fn forget_removed(&mut self) -> Vec<(Span, String)> {
        self.order.sort_by_key(|&(at, _)| at);
        let numbers = self.order.iter().enumerate();
        let numbers: FxHashMap<_, _> = numbers.filter_map(|(new, it)| Some((it.1?, new))).collect();
        let mut removed = self.removed_ids();
        let links = self.extras.links.iter().enumerate();
        removed.extend(
            links.filter(|(it, _)| !numbers.contains_key(it)).filter_map(|(_, it)| it.name),
        );
        let mut losses = Vec::new();
        for (span, extra) in &self.extras.statements {
            let (before, items, after) = match extra {
                Extra::Node(id) if removed.contains(id) => ("", Vec::new(), ""),
                Extra::About { before, ids, after } => {
                    let all = ids.split(',').map(str::trim);
                    let left = Vec::from_iter(
                        all.clone().filter(|id| !removed.contains(id)).map(String::from),
                    );
                    if left.len() == all.count() {
                        continue;
                    }
                    let keyword = before.split_whitespace().next().unwrap_or("").to_lowercase();
                    if matches!(&*keyword, "note" | "click") {
                        losses.push((*span, format!("this `{keyword}`, on a box that is gone")));
                    }
                    (*before, left, *after)
                }
                Extra::LinkStyle(old, after)
                    if old.iter().any(|it| numbers.get(it) != Some(it)) =>
                {
                    let new = old.iter().filter_map(|old| numbers.get(old));
                    ("linkStyle ", new.map(usize::to_string).collect(), *after)
                }
                _ => continue,
            };
            let line = (!items.is_empty()).then(|| format!("{before}{}{after}", items.join(",")));
            let mut range = span.range();
            range.end += state::class_length(&self.lines.text()[range.end..]);
            self.lines.replace(range, line.as_slice());
        }
        losses
    }

    /// How an arrow names `node`. A new state's description is added to `lines`.
    fn mention(&mut self, node: NodeId, lines: &mut Vec<String>) -> String {
        let (id, drawn) = (&self.ids[node], &self.drawing.nodes[node]);
        match (self.undeclared.remove(&node), self.is_state) {
            (_, true) if id.is_empty() => "[*]".to_owned(),
            (true, true) => {
                lines.extend(state::descriptions(drawn, id).iter().map(|it| guard_colons(it)));
                id.clone()
            }
            (true, false) => guard_colons(&flowchart::declaration(drawn, id)),
            (false, _) => id.clone(),
        }
    }

    /// What [`Link::written`] is to be for `arrow`, in the manner of the `old` link.
    fn written(&self, arrow: &Arrow, old: Option<&Link>) -> String {
        let is_same = |link: &&Link| {
            let old = link.arrow.map(|old| &self.drawing.arrows[old]);
            old.is_some_and(|old| (&old.label, old.heads) == (&arrow.label, arrow.heads))
        };
        match old.filter(is_same) {
            Some(link) => link.written.to_owned(),
            None if self.is_state => guard_colons(&state::label(arrow)),
            None => guard_colons(&flowchart::link(arrow, &old.copied().unwrap_or_default())),
        }
    }

    fn line(&self, from: &str, written: &str, to: &str) -> String {
        if self.is_state {
            format!("{from} --> {to}{written}")
        } else {
            format!("{from} {written} {to}")
        }
    }
}
