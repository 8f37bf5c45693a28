//! Places and texts of diagnostics, for the formats that services show beside a repository's files.

use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::human::one_line;
use super::{Report, Results};
use crate::base::{Diagnostic, Position, Sources, Span};

/// A fingerprint takes in no more of the marked text than this many bytes.
const FINGERPRINTED: usize = 200;

pub struct Location {
    /// Relative, if the file is below the report's top, and with `/` between its parts.
    pub path: String,
    /// The first character and the one after the last. A former version of a file has none.
    pub range: Option<[Position; 2]>,
}

impl Report<'_> {
    pub(super) fn locate(&self, span: Span) -> Location {
        let sources = self.sources();
        let former = match self.results {
            Results::Diff(diff) => diff.former_path(span),
            _ => None,
        };
        let ends = [span.start, span.end].map(|start| sources.position(Span { start, ..span }));
        let path = self.path_from_top(former.unwrap_or(sources[span.source].name()));
        Location { path, range: former.is_none().then_some(ends) }
    }

    /// Where to file a diagnostic, for the services that refuse a whole report if one has no place.
    pub(super) fn filed_at(&self, found: &Diagnostic) -> Location {
        found.span().map(|span| self.locate(span)).unwrap_or_else(|| Location {
            path: self.path_from_top(found.file.as_deref().unwrap_or(".")),
            range: None,
        })
    }

    fn path_from_top(&self, name: &str) -> String {
        let mut whole = PathBuf::new();
        for part in self.folder.join(name).components() {
            match part {
                Component::ParentDir if whole.file_name().is_some() => _ = whole.pop(),
                part => whole.push(part),
            }
        }
        let path = whole.strip_prefix(self.top).ok().filter(|path| *path != Path::new(""));
        path.map_or(name.into(), Path::to_string_lossy).replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// One for each diagnostic. No two are alike, and none changes when lines move.
    pub(super) fn fingerprints(&self) -> Vec<String> {
        let mut seen: FxHashMap<_, usize> = FxHashMap::default();
        let fingerprint = |found: &Diagnostic| {
            let path = found.span().map_or(String::new(), |span| self.locate(span).path);
            let marked =
                found.span().and_then(|span| self.sources()[span.source].text().get(span.range()));
            let marked = marked.map_or("", |text| &text[..text.floor_char_boundary(FINGERPRINTED)]);
            // A message may name a place, as `FILE:LINE`.
            let message = found
                .message
                .split(':')
                .map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()));
            let identity =
                [found.code.name(), &path, marked, &message.collect::<String>()].join("\0");
            let repeats = seen.entry(identity.clone()).or_default();
            *repeats += 1;
            hex::encode(&Sha256::digest(format!("{identity}\0{repeats}"))[..16])
        };
        self.diagnostics().into_iter().map(fingerprint).collect()
    }
}

/// `FILE:LINE`, inert.
pub fn place(sources: &Sources, span: Span) -> String {
    format!("{}:{}", one_line(sources[span.source].name()), sources.position(span).line)
}

/// A diagnostic's message, inert and on one line.
pub fn headline(found: &Diagnostic) -> String {
    one_line(&found.message.replace('\n', "; "))
}

/// All that a diagnostic says, for where its source lines cannot be shown.
pub fn whole_text(found: &Diagnostic, sources: &Sources) -> String {
    let marks = found.marks.iter().filter(|mark| !mark.text.is_empty());
    let marks = marks.map(|mark| format!("{}: {}", place(sources, mark.span), mark.text));
    let notes = found.notes.iter().map(|note| format!("note: {note}"));
    let help = found.help.iter().map(|help| format!("help: {help}"));
    Vec::from_iter([found.message.clone()].into_iter().chain(marks).chain(notes).chain(help))
        .join("\n")
}
