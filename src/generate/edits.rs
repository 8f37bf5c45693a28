//! Splices new blocks and pins into their files, leaving every other byte as it is.

use std::collections::BTreeMap;

use crate::base::{Code, Diagnostic, SourceId, Span};
use crate::documents::Pin;
use crate::project::{Encoding, Project};

/// The new text of one file.
pub struct Rewrite {
    pub source: SourceId,
    pub text: String,
    /// Each place that changes, and what is done to it.
    pub changes: Vec<(Span, String)>,
}

/// A block that has been rewritten in the project, and is still to be in its file.
pub struct Replaced {
    pub old: Encoding,
    pub text: String,
}

/// Replacements by place, each with the place and the words by which it is reported.
#[derive(Default)]
pub struct Edits(BTreeMap<Span, (String, Span, String)>);

impl Edits {
    /// A pin keeps its length, and a placeholder gets the usual sixteen digits.
    pub fn pin(
        &mut self,
        project: &Project,
        pin: &Pin,
        digits: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        for value in pin.values.iter().filter(|value| !value.holds(digits)) {
            let is_written = project.sources[value.span.source].text().get(value.span.range())
                == Some(&value.text);
            let (length, done) = match () {
                () if value.is_checksum() && is_written => (value.text.len(), "update this pin"),
                () if value.is_placeholder() && is_written => (16, "fill in this pin"),
                () => {
                    let error = Diagnostic::error(
                        Code::BadPin,
                        "this pin is neither a checksum nor a `[placeholder]`",
                    );
                    diagnostics.push(
                        error.at(value.span, "").help(format!("the checksum is {}", &digits[..16])),
                    );
                    continue;
                }
            };
            self.0.insert(value.span, (digits[..length].to_owned(), value.span, done.to_owned()));
        }
    }

    pub fn block(
        &mut self,
        project: &Project,
        Replaced { old, text }: &Replaced,
    ) -> Result<(), Diagnostic> {
        let block = &old.block;
        let Some(slot) = &block.slot else { return Ok(()) };
        let source = project.sources[slot.span.source].text();
        let content = block.text.text();
        let content = block.text.span(content.len() - content.trim_start().len()..content.len());
        let (mut above, mut below) = (Vec::new(), Vec::new());
        for &line in &block.comment_lines {
            let pins = self.0.extract_if(
                Span { end: line.start, ..line }..Span { start: line.end, ..line },
                |_, _| true,
            );
            let kept = splice(source, line, pins.map(|(span, (text, ..))| (span, text)));
            let last = !block.is_empty() && line.start >= content.end;
            if last { &mut below } else { &mut above }.push(kept);
        }
        let mut text = old.notation.with_comments(text, &above);
        below.iter().for_each(|line| text.extend([line, "\n"]));
        let first_break = source[slot.span.start as usize..]
            .find('\n')
            .map(|at| slot.span.start as usize + at)
            .or(source.rfind('\n'));
        let line_end =
            if first_break.is_some_and(|at| source[..at].ends_with('\r')) { "\r\n" } else { "\n" };
        let done = format!(
            "{} this {}",
            if block.is_empty() { "fill in" } else { "rewrite" },
            old.notation.noun()
        );
        self.0.insert(slot.span, (slot.render(&text, line_end)?, old.span(), done));
        Ok(())
    }

    pub fn apply(self, project: &Project) -> Vec<Rewrite> {
        let edits = Vec::from_iter(self.0);
        let of_file = |edits: &[(Span, (String, Span, String))]| {
            let source = edits[0].0.source;
            let old = project.sources[source].text();
            let text = splice(
                old,
                Span::new(source, 0..old.len()),
                edits.iter().map(|(span, (text, ..))| (*span, text.clone())),
            );
            Rewrite {
                source,
                text,
                changes: edits.iter().map(|(_, (_, place, done))| (*place, done.clone())).collect(),
            }
        };
        edits.chunk_by(|a, b| a.0.source == b.0.source).map(of_file).collect()
    }
}

/// The text of `within`, with replacements that are in order. One inside an earlier one is void.
fn splice(text: &str, within: Span, edits: impl Iterator<Item = (Span, String)>) -> String {
    let (mut out, mut done) = (String::new(), within.start as usize);
    for (span, new) in edits {
        if let Some(before) = text.get(done..span.start as usize) {
            out.extend([before, &new]);
            done = span.end as usize;
        }
    }
    out + &text[done..within.end as usize]
}
