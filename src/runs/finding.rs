//! What a trace finds, in words and as JSON.
//!
//! A log is not kept, so it is no source that a diagnostic could mark. The message gives the line
//! of the log, and the marks point into the spec.

use serde::Serialize;

use super::Protocol;
use super::protocol::TransitionId;
use crate::automata::State;
use crate::base::wording::{list, nearest, quoted};
use crate::base::{Code, Diagnostic, Severity};

/// No more of the allowed events than this are marked in the spec.
const MARKED: usize = 4;
/// A text from the log is cut after this many bytes.
const QUOTED: usize = 80;

#[derive(Debug)]
pub struct Finding<'a> {
    pub code: Code,
    pub protocol: &'a Protocol,
    pub state: State,
    /// The transition that led to `state`.
    pub after: Option<TransitionId>,
    pub run: Option<String>,
    pub line: Option<usize>,
    pub event: Option<String>,
}

#[derive(Serialize)]
struct Record<'a> {
    code: &'static str,
    severity: &'static str,
    file: &'a str,
    line: Option<usize>,
    run: Option<&'a str>,
    event: Option<&'a str>,
    state: &'a [String],
    after: Option<&'a str>,
    allowed: Vec<&'a str>,
    message: String,
}

impl<'a> Finding<'a> {
    pub fn new(code: Code, protocol: &'a Protocol, state: State) -> Self {
        Self { code, protocol, state, after: None, run: None, line: None, event: None }
    }

    pub fn record<'s>(&'s self, log: &'s str) -> impl Serialize {
        Record {
            code: self.code.name(),
            severity: self.severity().name(),
            file: log,
            line: self.line,
            run: self.run.as_deref(),
            event: self.event.as_deref(),
            state: self.protocol.names(self.state),
            after: self.after.map(|after| self.protocol.event_name(after)),
            allowed: self.protocol.allowed(self.state).collect(),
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
        let Some(event) = self.event.as_deref().filter(|_| self.code != Code::Unfinished) else {
            return self.with_exits(diagnostic);
        };
        if let Some(untaken) = protocol.step(self.state, event) {
            return diagnostic.at(span(untaken), "");
        }
        if protocol.events.find(event).is_none() {
            let names = protocol.events.names().iter().map(String::as_str);
            let near = nearest(event, names).map(|near| format!("did you mean {}?", quoted(near)));
            let advice = if event.starts_with('{') {
                "if the log is JSON Lines, name the event's field with `--field`"
            } else {
                "`--skip-unknown` passes over such events"
            };
            diagnostic = diagnostic.note("the spec does not have this event anywhere");
            diagnostic = diagnostic.help(near.unwrap_or_else(|| advice.to_owned()));
        }
        self.with_exits(diagnostic)
    }

    fn with_exits(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let protocol = self.protocol;
        let exits = protocol.exits(self.state);
        if let (true, Some(after)) = (exits.is_empty(), self.after) {
            return diagnostic.at(protocol.transitions[after].span, "the run ended here");
        }
        for exit in exits.take(MARKED) {
            let text = format!("{} is allowed", quoted(protocol.event_name(exit)));
            diagnostic = diagnostic.at(protocol.transitions[exit].span, text);
        }
        diagnostic
    }

    fn severity(&self) -> Severity {
        if self.code == Code::Uncovered { Severity::Warning } else { Severity::Error }
    }

    fn message(&self) -> String {
        let protocol = self.protocol;
        let place = match (protocol.names(self.state), self.after) {
            ([], None) => "at the start".to_owned(),
            ([], Some(after)) => format!("after {}", quoted(protocol.event_name(after))),
            (names, _) => format!("in state {}", list(names, "or")),
        };
        let event = cut(self.event.as_deref().unwrap_or_default());
        let run = self.run.as_deref().map(|name| format!("run {}", cut(name)));
        let expected = match list(protocol.allowed(self.state), "or") {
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
                format!("{run}{event} is not allowed {place}; expected {expected}")
            }
        }
    }
}

fn cut(text: &str) -> String {
    let head = &text[..text.floor_char_boundary(QUOTED)];
    if head.len() < text.len() { quoted(&format!("{head}…")) } else { quoted(text) }
}
