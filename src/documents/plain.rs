//! RFCs and Internet-Drafts as plain text: page breaks, numbered sections, rules and figures.
//!
//! Nothing marks a block here, so the text is cut into paragraphs and each is judged by its look.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::builder::{self, Builder, Line};
use super::rules;
use super::rules::Paragraph;
use super::slot::Enclosure;
use super::vouching;
use super::{Document, Slot};
use crate::base::SourceId;

/// How far down an RFC's front page says what it is.
const FRONT_LINES: usize = 40;
/// The longest line that an RFC may have.
const WIDTH: usize = 72;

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
    let written: Vec<_> = builder::lines(text).collect();
    let kept = (0..written.len()).filter(|&at| !is_wrapped_comment(&written, at));
    let all = Vec::from_iter(kept.map(|at| written[at]));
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
        builder.code(
            tag,
            content,
            whole,
            Some(slot).filter(|_| !is_paginated && all.len() == written.len()),
        );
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
    let paragraphs = match has_grammar {
        true => with_continuations(lines, apart_from_prose(lines, paragraphs)),
        false => paragraphs,
    };
    let found = Vec::from_iter(paragraphs.iter().map(|range| Paragraph {
        rules: rules::rules(texts(range).filter(|_| has_grammar)),
        indent: lines[range.start].indent(),
    }));
    let chosen = vouching::grammar(&found);

    let mut parts: Vec<Part> = Vec::new();
    let (mut defined, mut follows_broken) = (FxHashSet::default(), false);
    for ((range, found), is_chosen) in paragraphs.into_iter().zip(&found).zip(chosen) {
        let paragraph = &lines[range.clone()];
        let rules = is_chosen.then_some(&found.rules);
        // A rule that cannot be read stands alone, so that those around it still can be.
        let is_broken = is_chosen && found.rules.iter().any(|rule| rule.elements.is_none());
        let is_apart = std::mem::replace(&mut follows_broken, is_broken) || is_broken;
        let above = parts.last().map(|part| part.kind);
        let kind = match heading(paragraph) {
            _ if rules.is_some() => Kind::Rules,
            _ if above == Some(Kind::Rules)
                && !is_apart
                && texts(&range).all(rules::is_comment) =>
            {
                Kind::Rules
            }
            _ if is_figure(paragraph) => Kind::Figure,
            Some((level, title)) => Kind::Heading(level, title),
            None => Kind::Prose,
        };
        // Examples define one name in several ways, and each way is a grammar of its own.
        let bases = || rules.into_iter().flatten().filter(|rule| !rule.is_incremental);
        let own = || bases().map(|rule| rule.name.to_lowercase());
        let joins = above == Some(kind)
            && (kind == Kind::Figure
                || kind == Kind::Rules && !is_apart && !own().any(|name| defined.contains(&name)));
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

/// Cuts off the prose that touches rules with no blank line between: a line such as `where` before
/// them, or the next sentence after a run of them.
fn apart_from_prose(lines: &[Line], paragraphs: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let is_start = |&at: &usize| rules::start(lines[at].text).is_some();
    let is_plain = |&at: &usize| !is_start(&at) && !rules::is_comment(lines[at].text);
    let are_elements =
        |range: Range<usize>| rules::elements(lines[range].iter().map(|it| it.text)).is_some();
    let (mut apart, mut follows_rules) = (Vec::new(), false);
    for Range { start, end } in paragraphs {
        let first = (start..end).find(is_start);
        let margin = first.map_or(0, |first| lines[first].indent());
        let head = first.filter(|&first| {
            let introduces = |it: &Line| it.indent() < margin || it.text.trim_end().ends_with(':');
            first > start && is_plain(&(first - 1)) && introduces(&lines[first - 1])
        });
        let tail = first.and_then(|first| {
            (first..end).find(|at| is_plain(at) && lines[*at].indent() <= margin)
        });
        let tail = tail.filter(|&tail| {
            let is_sure = follows_rules
                || lines[tail].indent() < margin
                || (start..tail).filter(is_start).count() > 1;
            is_sure && !are_elements(tail..(tail..end).find(is_start).unwrap_or(end))
        });
        let cuts = Vec::from_iter([Some(start), head, tail, Some(end)].into_iter().flatten());
        apart.extend(cuts.windows(2).map(|pair| pair[0]..pair[1]));
        follows_rules = first == Some(start) && tail.is_none();
    }
    apart
}

/// Whether a line is the rest of a comment that was too long, and lost its `;` as it was wrapped.
fn is_wrapped_comment(lines: &[Line], at: usize) -> bool {
    let Some([above, line, below]) = lines.get(at.wrapping_sub(1)..at + 2) else { return false };
    let Some(word) = line.text.split_whitespace().next() else { return false };
    [above, below].iter().all(|it| rules::is_comment(it.text) && it.indent() == line.indent())
        && line.indent() > WIDTH / 3
        && above.text.trim_end().len() + 1 + word.len() > WIDTH
        && !above.text.trim_end().ends_with(['.', ':'])
        && line.text.chars().all(|c| c.is_ascii_lowercase() || c == ' ')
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
