//! What `match` says of each text.

use std::fmt::Write;

use serde::Serialize;

use super::human::{inert, one_line};
use super::json;
use crate::base::{Diagnostic, Span, Status};
use crate::matcher::{Branch, Language};
use crate::project::Project;

/// A parse shows this many characters of a rule's text, and indents this many levels.
const SHOWN: usize = 60;
const LEVELS: usize = 40;

/// A file, or a line of one, and what became of it.
pub struct Judged {
    pub span: Span,
    /// The parse is empty if none was asked for.
    pub result: Result<Vec<Branch>, Diagnostic>,
}

impl Judged {
    pub fn status(&self) -> Status {
        Status::of(self.result.as_ref().err())
    }

    /// Each rule of the parse on a line, under the rule that it is part of.
    pub fn tree(&self, project: &Project, language: &Language) -> String {
        let source = project.sources[self.span.source].text();
        let mut out = String::new();
        for branch in self.result.iter().flatten() {
            let offset = |within: usize| self.span.start as usize + within;
            // Octets may be cut anywhere.
            let start = source.floor_char_boundary(offset(branch.range.start));
            let mut text =
                source[start..source.ceil_char_boundary(offset(branch.range.end))].chars();
            let shown: String = text.by_ref().take(SHOWN).collect();
            out += &"  ".repeat(branch.depth.min(LEVELS));
            if branch.depth > LEVELS {
                _ = write!(out, "[{}] ", branch.depth);
            }
            let more = if text.next().is_some() { "…" } else { "" };
            _ = writeln!(out, "{} {shown:?}{more}", inert(language.name(branch.rule)));
        }
        out
    }

    /// One line of JSON.
    pub fn json(&self, project: &Project, language: &Language) -> String {
        #[derive(Serialize)]
        struct Line<'a> {
            file: &'a str,
            line: usize,
            rule: &'a str,
            verdict: &'static str,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            tree: Vec<Node<'a>>,
            diagnostics: Vec<super::Diagnostic>,
        }
        #[derive(Serialize)]
        struct Node<'a> {
            rule: &'a str,
            depth: usize,
            start: usize,
            end: usize,
        }
        let node = |branch: &Branch| Node {
            rule: language.name(branch.rule),
            depth: branch.depth,
            start: self.span.start as usize + branch.range.start,
            end: self.span.start as usize + branch.range.end,
        };
        let errors = self.result.as_ref().err().into_iter();
        json::line(&Line {
            file: project.name(self.span),
            line: project.sources.position(self.span).line,
            rule: language.name(language.rules.start),
            verdict: match self.status() {
                Status::Holds => "match",
                Status::Fails => "no-match",
                Status::Undecided => "undecided",
            },
            tree: self.result.iter().flatten().map(node).collect(),
            diagnostics: super::Diagnostic::all(errors, &project.sources),
        })
    }
}

/// The last word on a file. `counts` are of its texts, by [`Status`].
pub fn summary(file: &str, rule: &str, counts: [usize; 3], by_line: bool) -> String {
    let [matching, failing, undecided] = counts;
    let (file, rule) = (one_line(file), inert(rule));
    if !by_line {
        let verdict = match counts {
            [_, 0, 0] => "matches",
            [_, _, 0] => "does not match",
            _ => "undecided for",
        };
        return format!("{file}: {verdict} `{rule}`\n");
    }
    let lines = crate::base::wording::count(matching + failing + undecided, "line");
    let verb = if matching == 1 { "matches" } else { "match" };
    let rest = if undecided == 0 { String::new() } else { format!(", {undecided} undecided") };
    format!("{file}: {matching} of {lines} {verb} `{rule}`{rest}\n")
}
