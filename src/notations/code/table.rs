//! A transition table as it was found in a file, and the drawing that it stands for.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::Item;
use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic, Limit, Limits, SourceId, Span, Text};
use crate::models::drawing::{Drawing, Kind, Node};
use crate::models::key_text;

/// A state or an event, at one place where it is named.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Term {
    /// Empty for `null`, and `*` for any state.
    pub name: Text,
    pub key: Text,
    /// The type that it is a constant of, if that is written.
    pub family: Text,
    /// The string that the constant stands for, if the file says.
    pub value: Text,
    /// Whether it is a name in lower case that the file does not define.
    pub is_unknown: bool,
    pub at: Range<usize>,
}

impl Term {
    pub const ANY: &str = "*";

    pub fn new(name: &str, at: &Range<usize>) -> Self {
        Self { name: name.into(), key: key_text(name), at: at.clone(), ..Self::default() }
    }

    pub fn is_state(&self) -> bool {
        !self.name.is_empty() && self.name != Self::ANY
    }
}

#[derive(Debug, Clone)]
pub struct Row {
    pub from: Term,
    pub to: Term,
    pub event: Text,
    pub at: Range<usize>,
}

/// Why the rows that were read may not be the machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    Computed,
    Changed,
    Nested,
}

/// How far its shape alone shows that it is a machine. A link makes any table one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// A function that forbids a few moves, and lets all others pass.
    Unlikely,
    /// It might as well translate states, or react to them.
    Possible,
    #[default]
    Plain,
}

#[derive(Debug, Clone, Default)]
pub struct Table {
    /// The names around it, outermost first, and then its own.
    pub path: Vec<Text>,
    /// Its name, or else its beginning.
    pub at: Range<usize>,
    /// Where its rows begin. Two names for one table have the same.
    pub body: usize,
    pub rows: Vec<Row>,
    /// States that it lists, whether or not an arrow touches them.
    pub listed: Vec<Term>,
    pub initial: Vec<Term>,
    pub finals: Vec<Term>,
    pub standing: Standing,
    pub doubt: Option<(Doubt, Range<usize>)>,
}

impl Table {
    pub fn doubt(&mut self, doubt: Doubt, item: &Item) {
        self.doubt.get_or_insert((doubt, item.at.clone()));
    }

    /// Adds an arrow from each of `sources` to each of `targets`.
    pub fn connect(&mut self, sources: &[Term], targets: &[Term], event: &str) {
        for from in sources {
            for to in targets.iter().filter(|to| !to.name.is_empty()) {
                if !to.is_state() {
                    self.doubt.get_or_insert((Doubt::Computed, to.at.clone()));
                    continue;
                }
                let at = if sources.len() > targets.len() { &from.at } else { &to.at }.clone();
                // Python's `transitions` writes "stay" so.
                let to = if to.name == "=" { from } else { to };
                self.rows.push(Row { from: from.clone(), to: to.clone(), event: event.into(), at });
            }
        }
    }

    /// Among strings or capitals, an unknown name is a variable or a function from another file.
    pub fn doubt_strangers(&mut self) {
        let states = self.states();
        let strangers =
            Vec::from_iter(states.iter().filter(|it| it.is_unknown).map(|it| it.at.clone()));
        if let Some(first) = strangers.first().filter(|_| 2 * strangers.len() < states.len()) {
            self.doubt.get_or_insert((Doubt::Computed, first.clone()));
        }
    }

    /// Each state once, in the order of the source.
    pub fn states(&self) -> Vec<&Term> {
        let ends = self.rows.iter().flat_map(|row| [&row.from, &row.to]);
        let mut seen = FxHashSet::default();
        ends.chain(&self.listed).filter(|it| it.is_state() && seen.insert(&it.key)).collect()
    }

    /// How many arrows lead on to another state that the table has a row for.
    pub fn links(&self) -> usize {
        self.linking().count()
    }

    fn linking(&self) -> impl Iterator<Item = &Row> {
        let sources = self.rows.iter().map(|row| &row.from).chain(&self.listed);
        let sources = FxHashMap::from_iter(sources.map(|it| (&it.key, it)));
        self.rows.iter().filter(move |Row { from, to, .. }| {
            to.key != from.key && sources.get(&to.key).is_some_and(|it| are_kin(it, to))
        })
    }

    /// Whether it is plainly a machine, and not a map from states to their labels or colours: most
    /// of its sources are also targets.
    pub fn is_machine(&self) -> bool {
        let sources = FxHashSet::from_iter(self.rows.iter().map(|row| &row.from.key));
        let entered = FxHashSet::from_iter(self.linking().map(|row| &row.to.key));
        self.rows.len() > 1 && !entered.is_empty() && 2 * entered.len() + 1 >= sources.len()
    }

    pub fn name(&self) -> &str {
        self.path.last().map_or("", |name| name)
    }

    /// Its name, after the one around it if its own is only that of a field.
    pub fn symbol(&self) -> String {
        let is_field = matches!(self.name(), "states" | "transitions" | "events");
        self.path[self.path.len().saturating_sub(1 + usize::from(is_field))..].join(".")
    }

    pub fn drawing(
        &self,
        source: SourceId,
        text: &str,
        limits: &Limits,
    ) -> Result<Drawing, Diagnostic> {
        let span = |at: &Range<usize>| first_line(source, text, at);
        if let Some((doubt, at)) = &self.doubt {
            return Err(self.refusal(*doubt, span(at)));
        }
        let (mut drawing, mut ids, mut made) =
            (Drawing::default(), FxHashMap::default(), FxHashSet::default());
        let mut marker = |id, kind, is_wanted: bool| {
            is_wanted.then(|| drawing.add(Node::new(id, kind, "", span(&self.at))))
        };
        let has_start =
            !self.initial.is_empty() || self.rows.iter().any(|row| row.from.name.is_empty());
        let (start, end) = (
            marker("[*]start", Kind::Start, has_start),
            marker("[*]end", Kind::End, !self.finals.is_empty()),
        );
        let states = self.states();
        // A constant and the string that it stands for are one state.
        let (constants, others): (Vec<&Term>, Vec<&Term>) =
            states.iter().partition(|it| !it.value.is_empty());
        let mut same = FxHashMap::from_iter(others.iter().map(|it| (&it.name, &it.key)));
        let twins = FxHashMap::from_iter(
            constants.iter().filter_map(|it| Some((&it.key, same.remove(&it.value)?))),
        );
        for state in states.iter().copied().chain(&self.initial).chain(&self.finals) {
            let id = *ids
                .entry(twins.get(&state.key).copied().unwrap_or(&state.key))
                .or_insert_with(|| {
                    let is_free = |it: &&Text| {
                        !it.is_empty() && !it.starts_with('[') && made.insert((*it).clone())
                    };
                    let id = [&state.value, &state.name].into_iter().find(is_free).cloned();
                    let id = id.unwrap_or_else(|| format!("[{}]", drawing.nodes.len()).into());
                    drawing.add(Node::new(id, Kind::Box, state.name.clone(), span(&state.at)))
                });
            ids.insert(&state.key, id);
        }
        let mut drawn = FxHashSet::default();
        let mut connect = |from, to, event: &Text, at: &Range<usize>| {
            if drawn.insert((from, to, event.clone())) {
                drawing.connect(from, to, event, span(at));
            }
            limits.check(Limit::Arrows, drawn.len(), span(&self.at))
        };
        for (start, state) in
            start.iter().flat_map(|&start| self.initial.iter().map(move |it| (start, it)))
        {
            connect(start, ids[&state.key], &Text::new(), &state.at)?;
        }
        for Row { from, to, event, at } in &self.rows {
            let Some(&to) = ids.get(&to.key) else { continue };
            let sources = match &*from.name {
                "" => Vec::from_iter(start),
                Term::ANY => states.iter().map(|it| ids[&it.key]).filter(|&it| it != to).collect(),
                _ => vec![ids[&from.key]],
            };
            sources.into_iter().try_for_each(|from| connect(from, to, event, at))?;
        }
        for (end, state) in end.iter().flat_map(|&end| self.finals.iter().map(move |it| (end, it)))
        {
            connect(ids[&state.key], end, &Text::new(), &state.at)?;
        }
        Ok(drawing)
    }

    fn refusal(&self, doubt: Doubt, at: Span) -> Diagnostic {
        let (reason, mark) = match doubt {
            Doubt::Computed => {
                ("a part of it is computed", "only running the code would tell what this gives")
            }
            Doubt::Changed => ("it is changed after it is written", "this changes it"),
            Doubt::Nested => ("it has states within states", "such states are not read from code"),
        };
        let name =
            if self.name().is_empty() { "this table".to_owned() } else { quoted(&self.symbol()) };
        let error =
            Diagnostic::error(Code::Unsupported, format!("{name} cannot be compared: {reason}"))
                .at(at, mark);
        match doubt {
            Doubt::Nested => error,
            _ => error.help("write these arrows out in the table, or keep them apart and list them in `triglot: except A -> B`"),
        }
    }
}

/// Whether two names can be constants of one type.
pub fn are_kin(a: &Term, b: &Term) -> bool {
    let is_type = |it: &Term| it.family.starts_with(char::is_uppercase);
    a.family == b.family || !is_type(a) || !is_type(b)
}

pub fn first_line(source: SourceId, text: &str, at: &Range<usize>) -> Span {
    let start = text.floor_char_boundary(at.start);
    let all = &text[start..text.floor_char_boundary(at.end.clamp(start, start + 200))];
    Span::new(source, start..start + all.find(['\r', '\n']).unwrap_or(all.len()))
}
