//! Splices new blocks and pins into their files, leaving every other byte as it is.

use std::collections::BTreeMap;

use similar::{DiffOp, DiffTag};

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

    /// Only the lines that differ are replaced, so the others keep their very bytes, and the
    /// directives and pins among them their places.
    pub fn block(
        &mut self,
        project: &Project,
        Replaced { old, text }: &Replaced,
    ) -> Result<(), Diagnostic> {
        let block = &old.block;
        let Some(slot) = &block.slot else { return Ok(()) };
        let source = project.sources[slot.span.source].text();
        let verb = if block.is_empty() { "fill in" } else { "rewrite" };
        let done = format!("{verb} this {}", old.notation.noun());
        let lines = block.text.lines().map(|(at, it)| block.text.span(at..at + it.len()));
        let lines = Vec::from_iter(lines.map(|span| slot.whole_lines(source, span)));
        let [before, after] = [block.text.text(), text].map(|text| Vec::from_iter(text.lines()));

        let mut edits = Vec::new();
        let operations = similar::capture_diff_slices(similar::Algorithm::Myers, &before, &after);
        for (tag, mut gone, mut new) in operations.iter().map(DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                continue;
            }
            // What stands before the first line, such as a list's bullet, must stay first.
            let is_first = lines.get(gone.start).is_some_and(|it| it.start == slot.span.start);
            if is_first && slot.has_lead() && (gone.is_empty() || new.is_empty()) {
                (gone.end, new.end) = (lines.len().min(gone.end + 1), after.len().min(new.end + 1));
            }
            let at = match lines[..gone.start].last().filter(|_| gone.is_empty()) {
                Some(above) => above.end,
                None => lines.get(gone.start).map_or(slot.span.end, |line| line.start),
            };
            let added = slot.render(source, at as usize, &after[new])?;
            let mut gone = lines[gone].iter().copied();
            edits.push((gone.next().unwrap_or(Span { start: at, end: at, ..slot.span }), added));
            edits.extend(gone.map(|line| (line, String::new())));
        }
        self.0
            .extend(edits.into_iter().map(|(span, text)| (span, (text, old.span(), done.clone()))));
        Ok(())
    }

    pub fn apply(self, project: &Project) -> Vec<Rewrite> {
        let edits = Vec::from_iter(self.0);
        let of_file = |edits: &[(Span, (String, Span, String))]| {
            let source = edits[0].0.source;
            let old = project.sources[source].text();
            let (mut text, mut done) = (String::new(), 0);
            for (span, (new, ..)) in edits {
                // An edit inside an earlier one is void.
                if let Some(before) = old.get(done..span.start as usize) {
                    text.extend([before, new]);
                    done = span.end as usize;
                }
            }
            let changes = edits.iter().map(|(_, (_, place, done))| (*place, done.clone()));
            let mut changes = Vec::from_iter(changes);
            changes.sort();
            changes.dedup();
            Rewrite { source, text: text + &old[done..], changes }
        };
        edits.chunk_by(|a, b| a.0.source == b.0.source).map(of_file).collect()
    }
}
