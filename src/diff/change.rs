//! What comparing two versions of one spec came to, and the words for it.

use std::sync::Arc;

use super::picture::Picture;
use super::{NEW, OLD};
use crate::automata::{Checksum, Graph};
use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic, Mark, Severity, Span};
use crate::comparison::pair;
use crate::models::Reading;
use crate::notations::Notation;

/// A spec or a lone block, in one version or both.
#[derive(Debug, Default)]
pub struct Compared {
    pub name: String,
    pub effect: Effect,
    pub encodings: Vec<Pair>,
    pub changes: Vec<Change>,
    pub runs: Vec<Run>,
    /// Both versions in one drawing.
    pub picture: Option<Picture>,
    /// The changes and runs, as diagnostics.
    pub findings: Vec<Diagnostic>,
    /// What could not be read or compared.
    pub faults: Vec<Diagnostic>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Effect {
    /// Proved to mean what it did.
    Same,
    Added,
    Removed,
    Changed,
    /// No change was found, but something could not be read or compared.
    #[default]
    Undecided,
}

/// One encoding, in one version or both.
#[derive(Debug)]
pub struct Pair {
    pub sides: [Option<Entry>; 2],
    pub effect: Effect,
}

#[derive(Debug)]
pub struct Entry {
    pub notation: Notation,
    /// The line that stands for the encoding, and all its text.
    pub span: Span,
    pub extent: Span,
    pub reading: Option<Reading>,
    pub canonical: Option<(Arc<Graph>, Checksum)>,
}

#[derive(Debug, Clone)]
pub struct Change {
    pub part: Part,
    pub how: How,
    /// The part as it was, and as it is.
    pub sides: [Option<Item>; 2],
    /// What shows the change, or why it is none.
    pub remarks: Vec<String>,
    /// Whether it is a change in meaning. A retitled spec, for one, is not.
    pub matters: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Spec,
    Encoding,
    Directive,
    Rule,
    State,
    Arrow,
    String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum How {
    Added,
    Removed,
    /// For an arrow, that it has another label.
    Renamed,
    Retargeted,
    Changed,
    /// For a spec, that its encodings agreed and do not, or the reverse.
    Parted,
    Reconciled,
}

/// A part of one version.
#[derive(Debug, Clone)]
pub struct Item {
    /// Its name or, for an arrow, its label.
    pub name: String,
    /// What an arrow leaves and enters.
    pub ends: Option<[String; 2]>,
    pub span: Span,
}

/// The shortest run that only one version allows.
#[derive(Debug)]
pub struct Run {
    /// An index into [`Compared::encodings`].
    pub encoding: usize,
    pub run: pair::Run,
}

impl Compared {
    pub fn is_undecided(&self) -> bool {
        self.faults.iter().any(|fault| fault.severity == Severity::Error)
    }

    /// Where the spec is, or else where it was.
    pub fn span(&self) -> Option<Span> {
        let first = |side: usize| self.encodings.iter().find_map(|pair| pair.sides[side].as_ref());
        first(NEW).or(first(OLD)).map(|entry| entry.span)
    }
}

impl Effect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Same => "unchanged",
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
            Self::Undecided => "undecided",
        }
    }
}

impl Part {
    pub fn name(self) -> &'static str {
        match self {
            Self::Spec => "spec",
            Self::Encoding => "encoding",
            Self::Directive => "directive",
            Self::Rule => "rule",
            Self::State => "state",
            Self::Arrow => "arrow",
            Self::String => "string",
        }
    }
}

impl How {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Renamed => "renamed",
            Self::Retargeted => "retargeted",
            Self::Parted => "parted",
            Self::Reconciled => "reconciled",
            Self::Changed => "changed",
        }
    }

    /// What it means that only this side has something.
    pub fn only_in(side: usize) -> Self {
        if side == OLD { Self::Removed } else { Self::Added }
    }
}

impl Item {
    pub fn new(name: impl Into<String>, span: Span) -> Self {
        Self { name: name.into(), ends: None, span }
    }

    fn shown(&self, quote: &dyn Fn(&str) -> String) -> String {
        match &self.ends {
            None => quote(&self.name),
            Some([from, to]) if self.name.is_empty() => format!("{} → {}", quote(from), quote(to)),
            Some([from, to]) => format!("{} → {} on {}", quote(from), quote(to), quote(&self.name)),
        }
    }
}

impl Change {
    pub fn between(part: Part, how: How, sides: [Item; 2]) -> Self {
        Self { part, how, sides: sides.map(Some), remarks: Vec::new(), matters: true }
    }

    /// A part that only one side has.
    pub fn only(part: Part, side: usize, item: Item) -> Self {
        let mut sides = [None, None];
        sides[side] = Some(item);
        Self { part, how: How::only_in(side), sides, remarks: Vec::new(), matters: true }
    }

    #[must_use]
    pub fn remark(mut self, text: impl Into<String>) -> Self {
        self.remarks.push(text.into());
        self
    }

    /// What happened, with users' text set off by `quote`.
    pub fn sentence(&self, quote: &dyn Fn(&str) -> String) -> String {
        match self.how {
            How::Parted => "its encodings no longer agree".to_owned(),
            How::Reconciled => "its encodings now agree".to_owned(),
            how => format!("{} {} {}", how.name(), self.part.name(), self.shown(quote)),
        }
    }

    fn shown(&self, quote: &dyn Fn(&str) -> String) -> String {
        let [Some(old), Some(new)] = &self.sides else {
            return self.sides.iter().flatten().map(|item| item.shown(quote)).collect();
        };
        let before = match &old.ends {
            Some([_, to]) if self.how == How::Retargeted => format!("which led to {}", quote(to)),
            Some(_) if old.name.is_empty() => "which had no label".to_owned(),
            Some(_) => format!("which was on {}", quote(&old.name)),
            None if old.name == new.name => return new.shown(quote),
            None => format!("which was {}", quote(&old.name)),
        };
        format!("{}, {before}", new.shown(quote))
    }

    /// Where it shows best: in the new version, if it is there.
    pub fn span(&self) -> Option<Span> {
        self.sides.iter().flatten().last().map(|item| item.span)
    }

    /// `home` is where the spec stands in the new version, for a change that has no place there.
    pub(super) fn diagnostic(&self, spec: &str, home: Option<Span>) -> Diagnostic {
        let message = match (self.part, self.how) {
            (Part::Spec, How::Added | How::Removed | How::Renamed | How::Changed) => {
                self.sentence(&quoted)
            }
            _ => format!("spec {}: {}", quoted(spec), self.sentence(&quoted)),
        };
        let severity = if self.matters { Severity::Error } else { Severity::Note };
        let mut found = Diagnostic::new(severity, Code::Changed, message);
        let [old, new] = self.sides.each_ref().map(|side| side.as_ref().map(|item| item.span));
        for (span, text) in [(new.or(home), ""), (old, "it was here")] {
            found.marks.extend(span.map(|span| Mark { span, text: text.to_owned() }));
        }
        found.notes.clone_from(&self.remarks);
        found
    }
}

impl Run {
    pub fn title(&self) -> &'static str {
        match (self.run.side, self.run.on_ending) {
            (NEW, false) => "newly allowed",
            (NEW, true) => "newly allowed to end",
            (_, false) => "newly forbidden",
            (_, true) => "newly forbidden to end",
        }
    }

    pub(super) fn diagnostic(&self, spec: &str) -> Diagnostic {
        let message =
            format!("spec {}: a run is {}\nrun: {}", quoted(spec), self.title(), self.run.shown());
        let texts = match (self.run.side, self.run.on_ending) {
            (NEW, false) => ["it was refused here", "it is allowed here"],
            (NEW, true) => ["it had to go on here", "it may end here"],
            (_, false) => ["it was allowed here", "it is refused here"],
            (_, true) => ["it could end here", "it must go on here"],
        };
        Diagnostic::error(Code::Changed, message)
            .at(self.run.trails[NEW].last, texts[NEW])
            .at(self.run.trails[OLD].last, texts[OLD])
    }
}
