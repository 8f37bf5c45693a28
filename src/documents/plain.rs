//! RFCs and Internet-Drafts as plain text: page breaks, numbered sections, rules and figures.
//!
//! Nothing marks a block here, so the text is cut into paragraphs and each is judged by its look.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::builder::{self, Builder, Line};
use super::rules::{self, Rule};
use super::slot::Enclosure;
use super::{Document, Slot};
use crate::base::SourceId;
use crate::models::grammar::CORE_NAMES;

/// How far down an RFC's front page says what it is.
const FRONT_LINES: usize = 40;

/// Whether a text is laid out as an RFC, rather than being one encoding.
pub fn is_document(text: &str) -> bool {
    let marks = ["Request for Comments:", "Internet-Draft ", "INTERNET-DRAFT "];
    let is_front = |line: &str| marks.iter().any(|mark| line.starts_with(mark));
    let is_numbered = |line: &&str| numbered(line).is_some() && line.contains(".  ");
    let lines = || builder::lines(text).map(|line| line.text);
    let is_sentence = |line: &str| line.trim_end().ends_with('.') && line.split(' ').count() > 6;
    lines().take(FRONT_LINES).any(is_front)
        || lines().any(is_footer)
        || lines().filter(is_numbered).count() > 1 && lines().any(is_sentence)
}

pub fn read(source: SourceId, text: &str) -> Document {
    let mut builder = Builder::new(source, text);
    let all: Vec<_> = builder::lines(text).collect();
    let is_paginated = all.iter().any(|line| is_footer(line.text) || line.text.contains('\x0c'));
    let (lines, paragraphs) = paragraphs(&all);
    let parts = parts(&lines, paragraphs, text.contains("BNF") || text.contains("Backus"));
    for Part { kind, range } in parts {
        let lines = &lines[range];
        let (Some(first), Some(last)) = (lines.first(), lines.last()) else { continue };
        let tag = match kind {
            Kind::Heading(level, title) => {
                builder.heading(level, title, first.start);
                continue;
            }
            Kind::Prose => continue,
            Kind::Rules => "abnf",
            Kind::Figure => "",
        };
        let (content, margin) = builder.dedented(lines, first.start);
        let slot = Slot::new(builder.span(first.start..last.end), &margin, Enclosure::Open);
        let whole = first.offset_of(first.text.trim_start())..last.end;
        builder.code(tag, content, whole, Some(slot).filter(|_| !is_paginated));
    }
    builder.finish()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind<'a> {
    Heading(usize, &'a str),
    Prose,
    Rules,
    Figure,
}

/// One or more paragraphs, as a range of lines.
struct Part<'a> {
    kind: Kind<'a>,
    range: Range<usize>,
}

/// The lines without the page breaks and the blank lines around them, and the ranges of them that
/// blank lines or page breaks set apart.
fn paragraphs<'a>(all: &[Line<'a>]) -> (Vec<Line<'a>>, Vec<Range<usize>>) {
    let (mut lines, mut paragraphs) = (Vec::<Line>::new(), Vec::<Range<usize>>::new());
    let (mut in_break, mut is_apart) = (false, true);
    for line in all {
        let is_header = in_break && is_running_header(line.text.trim_start_matches('\x0c'));
        if is_footer(line.text) || line.text.starts_with('\x0c') || is_header {
            lines.truncate(paragraphs.last().map_or(0, |last| last.end));
            (in_break, is_apart) = (true, true);
            let has_text = line.text.starts_with("\x0c ") && !line.is_blank();
            if is_header || is_footer(line.text) || !has_text {
                continue;
            }
        }
        if line.is_blank() {
            is_apart = true;
            lines.extend((!in_break).then_some(line));
            continue;
        }
        lines.push(*line);
        match paragraphs.last_mut().filter(|_| !is_apart) {
            Some(last) => last.end = lines.len(),
            None => paragraphs.push(lines.len() - 1..lines.len()),
        }
        (in_break, is_apart) = (false, false);
    }
    (lines, paragraphs)
}

fn parts<'a>(
    lines: &[Line<'a>],
    paragraphs: Vec<Range<usize>>,
    has_grammar: bool,
) -> Vec<Part<'a>> {
    let texts = |range: &Range<usize>| lines[range.clone()].iter().map(|line| line.text);
    let paragraphs = if has_grammar { with_continuations(lines, paragraphs) } else { paragraphs };
    let found: Vec<_> =
        paragraphs.iter().map(|range| rules::rules(texts(range)).filter(|_| has_grammar)).collect();
    let names = Names::new(&found);

    let mut parts: Vec<Part> = Vec::new();
    let mut defined = FxHashSet::default();
    for (range, rules) in paragraphs.into_iter().zip(&found) {
        let paragraph = &lines[range.clone()];
        let rules = rules.as_deref().filter(|rules| names.vouch_for(rules));
        let above = parts.last().map(|part| part.kind);
        let kind = match heading(paragraph) {
            _ if rules.is_some() => Kind::Rules,
            _ if above == Some(Kind::Rules) && texts(&range).all(rules::is_comment) => Kind::Rules,
            _ if is_figure(paragraph) => Kind::Figure,
            Some((level, title)) => Kind::Heading(level, title),
            None => Kind::Prose,
        };
        // Examples define one name in several ways, and each way is a grammar of its own.
        let bases = || rules.into_iter().flatten().filter(|rule| !rule.is_incremental);
        let own = || bases().map(|rule| rule.name.to_lowercase());
        let joins = above == Some(kind)
            && (kind == Kind::Figure
                || kind == Kind::Rules && !own().any(|name| defined.contains(&name)));
        if !joins && !defined.is_empty() {
            defined = FxHashSet::default();
        }
        defined.extend(own());
        // A label may stand between blank lines in the middle of a figure.
        let is_bridged = matches!(&parts[..], [.., figure, label] if kind == Kind::Figure && figure.kind == kind && is_label(&lines[label.range.clone()]));
        if is_bridged {
            parts.pop();
        }
        match parts.last_mut().filter(|_| joins || is_bridged) {
            Some(last) => last.range.end = range.end,
            None => parts.push(Part { kind, range }),
        }
    }
    parts
}

/// Joins to each rule the paragraphs that a blank line or a page break has cut from it.
fn with_continuations(lines: &[Line], paragraphs: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    // The margin of the last rule above, and whether that rule's last line calls for more.
    let mut open: Option<(usize, bool)> = None;
    for range in paragraphs {
        let paragraph = &lines[range.clone()];
        let is_start = |line: &&Line| rules::start(line.text).is_some();
        let lead = &paragraph[..paragraph.iter().take_while(|line| !is_start(line)).count()];
        let elements = rules::elements(lead.iter().map(|line| line.text));
        let continues = open.zip(lead.first()).zip(elements.as_ref()).is_some_and(
            |(((margin, is_unfinished), first), elements)| {
                let leads_on = first.text.trim_start().starts_with(['/', '|', ';', ')', ']']);
                let is_after_break = joined.last().is_some_and(|last| last.end == range.start);
                let is_set_in = first.indent() > margin + 3;
                first.indent() > margin
                    && (is_unfinished
                        || leads_on
                        || is_set_in && (is_after_break || elements.is_telling))
            },
        );
        let last_start = paragraph.iter().rposition(|line| is_start(&line));
        open = match last_start {
            Some(at) if continues || lead.iter().all(|line| rules::is_comment(line.text)) => {
                let first = rules::start(paragraph[at].text).map(|(.., rest)| rest);
                let body =
                    first.into_iter().chain(paragraph[at + 1..].iter().map(|line| line.text));
                rules::elements(body).map(|found| (paragraph[at].indent(), found.is_unfinished))
            }
            None if continues => {
                open.zip(elements).map(|((margin, _), found)| (margin, found.is_unfinished))
            }
            _ => None,
        };
        match joined.last_mut().filter(|_| continues) {
            Some(last) => last.end = range.end,
            None => joined.push(range),
        }
    }
    joined
}

/// The names in those paragraphs that are plainly ABNF, in lower case.
struct Names {
    defined: FxHashSet<String>,
    used: FxHashSet<String>,
}

impl Names {
    fn new(paragraphs: &[Option<Vec<Rule>>]) -> Self {
        let plain = || paragraphs.iter().flatten().filter(|rules| is_telling(rules)).flatten();
        let defined = plain().map(|rule| rule.name).chain(CORE_NAMES).map(str::to_lowercase);
        let used = plain().flat_map(|rule| &rule.elements).flat_map(|found| &found.names);
        Self { defined: defined.collect(), used: used.map(|name| name.to_lowercase()).collect() }
    }

    /// `x = the first octet` has the form of a rule, so bare words need a tie to the grammar.
    fn vouch_for(&self, rules: &[Rule]) -> bool {
        let is_tied = |rule: &Rule| {
            let names = rule.elements.as_ref().map_or(&[][..], |found| &found.names);
            let known =
                names.iter().filter(|name| self.defined.contains(&name.to_lowercase())).count();
            let is_worded = |name: &&str| name.contains('-');
            !names.is_empty()
                && !names.iter().any(|name| ["the", "of", "is", "an"].contains(name))
                && (known * 2 >= names.len()
                    || self.used.contains(&rule.name.to_lowercase()) && names.len() < 3
                    || rule.name.contains('-') && names.iter().any(is_worded))
        };
        is_telling(rules) || rules.iter().any(is_tied)
    }
}

fn is_telling(rules: &[Rule]) -> bool {
    rules.iter().flat_map(|rule| &rule.elements).any(|found| found.is_telling)
}

fn is_footer(line: &str) -> bool {
    let page = line.trim_end().strip_suffix(']').and_then(|line| line.rsplit_once("[Page "));
    page.is_some_and(|(_, number)| number.len() < 6 && !number.is_empty())
}

/// Whether a line at the top of a page could be its header, which ends in a date.
fn is_running_header(line: &str) -> bool {
    let year = line.split_whitespace().next_back().filter(|word| word.len() == 4);
    year.is_some_and(|year| year.parse::<u16>().is_ok()) || line.starts_with("RFC ")
}

fn heading<'a>(paragraph: &[Line<'a>]) -> Option<(usize, &'a str)> {
    let first = paragraph.first().filter(|line| line.indent() == 0 && paragraph.len() < 3)?;
    numbered(first.text).or((paragraph.len() == 1).then_some((1, first.text)))
}

/// The level and title of `3.1.  Title`, `A.2 Title` or `Appendix A.  Title`.
fn numbered(line: &str) -> Option<(usize, &str)> {
    let line = line.strip_prefix("Appendix ").unwrap_or(line);
    let (number, title) = line.split_once(char::is_whitespace)?;
    let parts: Vec<_> = number.trim_end_matches('.').split('.').collect();
    let is_part = |part: &&str| {
        part.parse::<u16>().is_ok()
            || number.contains('.') && part.len() == 1 && part.contains(char::is_uppercase)
    };
    parts.iter().all(is_part).then_some((parts.len(), title))
}

fn is_figure(paragraph: &[Line]) -> bool {
    let is_graphic = |c| matches!(c, '\u{2190}'..='\u{2193}' | '\u{2500}'..='\u{25ff}');
    let is_drawn = |line: &&Line| {
        let strokes = ["+-", "-+", "->", "<-", "---", "==>", "| ", " |"];
        strokes.iter().any(|stroke| line.text.contains(stroke))
            || line.text.contains(is_graphic)
            || line.text.chars().all(|c| "|vV^/\\".contains(c) || c.is_whitespace())
    };
    // An aside of prose has a bar down its left side only.
    let is_aside = paragraph.len() > 1
        && paragraph.iter().all(|line| {
            line.text.trim_start().starts_with("|  ")
                && line.text.matches('|').count() == 1
                && line.text.split_whitespace().count() > 1
                || line.text.trim() == "|"
        })
        && paragraph.iter().any(|line| line.text.split_whitespace().count() > 8);
    !is_aside && paragraph.iter().filter(is_drawn).count() * 2 > paragraph.len()
}

fn is_label(paragraph: &[Line]) -> bool {
    let is_short = |line: &Line| {
        let text = line.text.trim();
        line.indent() > 6
            && !text.ends_with(['.', ':'])
            && !text.starts_with("Figure")
            && !text.starts_with("Table")
    };
    paragraph.len() <= 2 && paragraph.iter().all(is_short)
}
