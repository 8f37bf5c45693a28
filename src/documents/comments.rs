//! Source code: the fenced blocks in its comments. They are checked, and never rewritten.

use memchr::memmem;

use super::Document;
use super::builder::{self, Builder, Line};
use crate::base::{Excerpt, SourceId};
use crate::notations::Notation;
use crate::notations::code::Language;

/// A fenced block, from its opening line to its last.
struct Fence<'a> {
    tag: &'a str,
    start: usize,
    end: usize,
    /// Each line without the comment's margin.
    lines: Vec<Line<'a>>,
}

pub fn read(id: SourceId, text: &str, language: Language) -> Document {
    let mut builder = Builder::new(id, text);
    for Fence { tag, start, end, lines } in fences(text, language) {
        let mut content = Excerpt::at(id, lines.first().map_or(end, |line| line.start));
        lines.iter().for_each(|line| content.push(&text[line.start..line.end], line.start));
        // Diagrams in one file are seldom of one machine, so each has a section to itself.
        builder.heading(1, "", start);
        builder.code(tag, content, start..end, None);
    }
    builder.finish_with(None)
}

pub fn has_diagram(text: &str, language: Language) -> bool {
    !fences(text, language).is_empty()
}

fn fences(text: &str, language: Language) -> Vec<Fence<'_>> {
    let mut fences = Vec::new();
    if language.is_data() || memmem::find(text.as_bytes(), b"```").is_none() {
        return fences;
    }
    let mut lines = builder::lines(text);
    while let Some(opening) = lines.next() {
        let Some((margin, tag)) = opening.text.split_once("```") else { continue };
        let (sign, tag) = (margin.trim(), tag.trim());
        // Only Python's comments may have no sign: its docstrings.
        if !(["//", "///", "//!", "#", "*"].contains(&sign)
            || sign.is_empty() && language == Language::Python)
        {
            continue;
        }
        let mut fence =
            Fence { tag, start: opening.start + margin.len(), end: opening.end, lines: Vec::new() };
        for line in lines.by_ref() {
            let rest = line
                .text
                .strip_prefix(margin)
                .or_else(|| line.text.trim_start().strip_prefix(sign));
            let Some(rest) = rest else { break };
            if rest.trim_start().starts_with("```") {
                let has_arrow =
                    |line: &Line| ["->", "─", "→"].iter().any(|it| line.text.contains(it));
                if Notation::tagged(tag).is_some()
                    || tag == "text" && fence.lines.iter().any(has_arrow)
                {
                    fences.push(Fence { end: line.end, ..fence });
                }
                break;
            }
            fence.lines.push(Line { text: rest, start: line.offset_of(rest), end: line.end });
        }
    }
    fences
}
