//! Splices new blocks and pins into their files, leaving every other byte as it is.

use std::collections::BTreeMap;

use similar::{DiffOp, DiffTag};

use crate::base::{Code, Diagnostic, SourceId, Span};
use crate::documents::{Block, Pin};
use crate::project::{EncodingId, Project};

/// The new text of one file.
pub struct Rewrite {
    pub source: SourceId,
    pub text: String,
    /// Each place that changes, and what is done to it.
    pub changes: Vec<(Span, String)>,
    /// Each encoding that is edited, after its authority.
    pub pairs: Vec<[EncodingId; 2]>,
}

#[derive(Default)]
pub struct Edits {
    /// Replacements by place, each with the place and the words by which it is reported.
    texts: BTreeMap<Span, (String, Span, String)>,
    /// The file of each encoding that is edited, and its authority and itself.
    pairs: Vec<(SourceId, [EncodingId; 2])>,
}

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
            self.texts
                .insert(value.span, (digits[..length].to_owned(), value.span, done.to_owned()));
        }
    }

    /// What gives the blocks of the second of `pair` their new `texts`.
    pub fn of_blocks(
        project: &Project,
        pair: [EncodingId; 2],
        texts: &[String],
    ) -> Result<Self, Diagnostic> {
        let old = &project.encodings[pair[1]];
        let mut edits = Self { pairs: vec![(old.span().source, pair)], ..Self::default() };
        for (block, text) in old.blocks().zip(texts) {
            edits.block(project, block, old.notation.noun(), text)?;
        }
        Ok(edits)
    }

    pub fn extend(&mut self, other: Self) {
        self.texts.extend(other.texts);
        self.pairs.extend(other.pairs);
    }

    /// Only the lines that differ are replaced, so the others keep their very bytes, and the
    /// directives and pins among them their places.
    fn block(
        &mut self,
        project: &Project,
        block: &Block,
        noun: &str,
        text: &str,
    ) -> Result<(), Diagnostic> {
        let Some(slot) = &block.slot else { return Ok(()) };
        let source = project.sources[slot.span.source].text();
        let verb = if block.is_empty() { "fill in" } else { "rewrite" };
        let done = format!("{verb} this {noun}");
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
        self.texts.extend(
            edits.into_iter().map(|(span, text)| (span, (text, block.opening, done.clone()))),
        );
        Ok(())
    }

    pub fn apply(self, project: &Project) -> Vec<Rewrite> {
        let edits = Vec::from_iter(self.texts);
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
            let pairs = self.pairs.iter().filter(|it| it.0 == source).map(|it| it.1).collect();
            Rewrite { source, text: text + &old[done..], changes, pairs }
        };
        edits.chunk_by(|a, b| a.0.source == b.0.source).map(of_file).collect()
    }
}
