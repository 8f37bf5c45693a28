//! What a trace finds, in words and as JSON.
//!
//! A log is not kept, so it is no source that a diagnostic could mark. The message gives the line
//! of the log, and the marks point into the spec.

use std::collections::BTreeMap;

use serde::Serialize;

use super::protocol::TransitionId;
use super::standing::{Outlook, Spot, Standing, Step};
use super::{Entry, Protocol, Steps};
use crate::base::wording::{list, nearest, quoted, shell_words};
use crate::base::{Code, Diagnostic, Severity};
use crate::meaning::Counts;
use crate::models::key;
use crate::models::variable::Value;

/// No more of the allowed events than this are marked in the spec.
const MARKED: usize = 4;
/// A text from the log is cut after this many bytes.
const QUOTED: usize = 80;

#[derive(Debug)]
pub struct Finding<'a> {
    pub code: Code,
    pub protocol: &'a Protocol,
    pub outlook: Outlook<'a>,
    /// The transition that led to where the run stands.
    pub after: Option<TransitionId>,
    pub run: Option<String>,
    pub line: Option<usize>,
    pub event: Option<String>,
    /// Whether the spec has the event anywhere.
    pub is_known: bool,
    pub barred: Vec<Barred<'a>>,
    pub untaken: Option<TransitionId>,
}

/// A guard that did not hold, and the values that it saw.
#[derive(Debug, Serialize)]
pub struct Barred<'a> {
    #[serde(skip)]
    transition: TransitionId,
    guard: &'a str,
    values: BTreeMap<&'a str, Value>,
}

#[derive(Serialize)]
struct Record<'a> {
    code: &'static str,
    severity: &'static str,
    file: &'a str,
    line: Option<usize>,
    run: Option<&'a str>,
    event: Option<&'a str>,
    state: &'a [&'a str],
    after: Option<&'a str>,
    allowed: Vec<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    guards: &'a [Barred<'a>],
    message: String,
}

impl<'a> Finding<'a> {
    pub fn new(code: Code, protocol: &'a Protocol, standing: &Standing) -> Self {
        Self::with(code, protocol, protocol.outlook(standing))
    }

    fn with(code: Code, protocol: &'a Protocol, outlook: Outlook<'a>) -> Self {
        let (after, run, line, event, barred, untaken) = Default::default();
        Self { code, protocol, outlook, after, run, line, event, is_known: true, barred, untaken }
    }

    /// `step` is what came of `entry`.
    pub fn refused(protocol: &'a Protocol, from: &Standing, entry: &Entry, step: &Step) -> Self {
        let mut finding = Self::new(Code::NotAllowed, protocol, from);
        finding
            .outlook
            .exits
            .retain(|&exit| protocol.transitions[exit].letter.event != entry.event);
        for barred @ &(transition, _) in &step.barred {
            let (guard, values) =
                (protocol.guard_text(transition), protocol.seen_by(barred, from, &entry.values));
            if finding.barred.len() < MARKED && finding.barred.iter().all(|it| it.guard != guard) {
                finding.barred.push(Barred { transition, guard, values });
            }
        }
        Self { event: Some(entry.text.to_string()), is_known: entry.event.is_some(), ..finding }
    }

    pub fn uncovered(protocol: &'a Protocol, transition: TransitionId) -> Self {
        let from = protocol.transitions[transition].from;
        let counts = Counts::from_elem(None, protocol.guards.counters.len());
        let mut outlook = protocol.outlook(&Standing::of(vec![Spot { state: from, counts }]));
        outlook.names = protocol.names_of(from).iter().map(String::as_str).collect();
        Self {
            event: Some(protocol.label(transition).to_owned()),
            after: protocol.way_into(from),
            untaken: Some(transition),
            ..Self::with(Code::Uncovered, protocol, outlook)
        }
    }

    pub fn record<'s>(&'s self, log: &'s str) -> impl Serialize {
        Record {
            code: self.code.name(),
            severity: self.severity().name(),
            file: log,
            line: self.line,
            run: self.run.as_deref(),
            event: self.event.as_deref(),
            state: &self.outlook.names,
            after: self.after.map(|after| self.protocol.event_name(after)),
            allowed: self.allowed().collect(),
            guards: &self.barred,
            message: self.message(),
        }
    }

    /// The message alone.
    pub fn brief(&self, log: &str) -> Diagnostic {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        Diagnostic::new(self.severity(), self.code, format!("{log}{line}: {}", self.message()))
    }

    /// The message, with the places in the spec that bear on it.
    pub fn full(&self, log: &str) -> Diagnostic {
        let (protocol, mut diagnostic) = (self.protocol, self.brief(log));
        let span = |id: TransitionId| protocol.transitions[id].span;
        if let Some(untaken) = self.untaken {
            return diagnostic.at(span(untaken), "");
        }
        if let Some(event) = self.event.as_deref().filter(|_| !self.is_known) {
            let noun = if protocol.steps == Steps::States { "state" } else { "event" };
            diagnostic = diagnostic.note(format!("the spec does not have this {noun} anywhere"));
            let skip = || format!("`--skip-unknown` passes over such {noun}s");
            diagnostic = diagnostic.help(advice(protocol, event).unwrap_or_else(skip));
        }
        for barred in &self.barred {
            diagnostic = diagnostic.at(span(barred.transition), "this guard does not hold");
        }
        let exits = &self.outlook.exits;
        if let (true, Some(after)) = (exits.is_empty() && self.barred.is_empty(), self.after) {
            return diagnostic.at(span(after), "the run ended here");
        }
        for &exit in exits.iter().take(MARKED).filter(|_| self.barred.is_empty()) {
            diagnostic = diagnostic
                .at(span(exit), format!("{} is allowed", quoted(protocol.event_name(exit))));
        }
        diagnostic
    }

    /// The guards that stood in the event's way, and their values.
    pub fn reason(&self) -> Option<String> {
        let guards = Vec::from_iter(self.barred.iter().map(|it| it.guard));
        let values = BTreeMap::from_iter(self.barred.iter().flat_map(|it| &it.values));
        let values = Vec::from_iter(values.into_iter().map(|(name, value)| match value {
            Value::Text(text) => format!("{} is {}", quoted(name), cut(text)),
            _ => format!("{} is {value}", quoted(name)),
        }));
        let need = format!("it needs {}, but {}", list(&guards, "or"), values.join(" and "));
        (!guards.is_empty()).then_some(need)
    }

    fn allowed(&self) -> impl Iterator<Item = &str> {
        self.outlook.exits.iter().map(|&exit| self.protocol.event_name(exit))
    }

    fn severity(&self) -> Severity {
        if self.code == Code::Uncovered { Severity::Warning } else { Severity::Error }
    }

    pub fn message(&self) -> String {
        let protocol = self.protocol;
        let place = match (&self.outlook.names[..], self.after) {
            ([], None) => "at the start".to_owned(),
            ([], Some(after)) => format!("after {}", quoted(protocol.event_name(after))),
            (names, _) => format!("in state {}", list(names, "or")),
        };
        let event = cut(self.event.as_deref().unwrap_or_default());
        let run = self.run.as_deref().map(|name| format!("run {}", cut(name)));
        let expected = match list(self.allowed(), "or") {
            none if none.is_empty() => "nothing more".to_owned(),
            some => some,
        };
        match (self.code, run) {
            (Code::Uncovered, _) => format!("no run takes {event} {place}"),
            (Code::Unfinished, run) => {
                let run = run.as_deref().unwrap_or("the run");
                format!("{run} stops {place}, short of an end; expected {expected}")
            }
            (_, run) => {
                let run = run.map(|run| run + ": ").unwrap_or_default();
                let why =
                    self.reason().map_or(format!("; expected {expected}"), |it| format!(": {it}"));
                format!("{run}{event} is not allowed {place}{why}")
            }
        }
    }
}

/// What may be amiss, if a log has a text that the spec does not know.
pub fn advice(protocol: &Protocol, text: &str) -> Option<String> {
    let head = &text[..text.floor_char_boundary(QUOTED)];
    let is_known = |text: &str| protocol.events.find(text).is_some();
    let mut cuts =
        head.match_indices(['.', ':', '/', '_', '-', ' ']).map(|(at, _)| text.split_at(at + 1));
    let mut names = protocol.states().flat_map(|state| protocol.names_of(state));
    let wanted = key(head);
    Some(if text.starts_with('{') {
        "if the log is JSON Lines, name the event's field with `--field`".to_owned()
    } else if head.contains([',', ';', '\t']) {
        "if the log is CSV, name the event's column with `--field`".to_owned()
    } else if protocol.steps == Steps::Events && names.any(|name| key(name) == wanted) {
        format!("{} is a state; if the log records states, add `--states`", cut(text))
    } else if let Some((prefix, event)) = cuts.find(|(_, event)| is_known(event)) {
        format!("`--strip-prefix {}` reads it as {}", shell_words([prefix]), cut(event))
    } else {
        let names = protocol.events.names().iter().map(String::as_str);
        format!("did you mean {}?", quoted(nearest(text, names)?))
    })
}

pub fn cut(text: &str) -> String {
    let head = &text[..text.floor_char_boundary(QUOTED)];
    if head.len() < text.len() { quoted(&format!("{head}…")) } else { quoted(text) }
}
