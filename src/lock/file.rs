//! The stored format. Each line stands alone and the lines are sorted, so two branches that change
//! different specs merge cleanly, and keeping both sides of a conflict gives a valid lock.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use percent_encoding::percent_decode_str;

use crate::base::{Code, Diagnostic, Excerpt, Source, SourceId, Span};

pub const FILE_NAME: &str = "triglot.lock";

const HEADER: &str = "triglot lock";
const VERSION: u32 = 1;
const PREAMBLE: &str = "\
# Written by `triglot lock`. `triglot check` passes the findings below, and fails if a member or a
# facet below is no longer compared. Each line is: file | spec | kind | what.
";

/// Each entry, with its place in the file that it was read from.
#[derive(Debug, Default)]
pub struct Lock(pub(super) BTreeMap<Entry, Span>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    /// From the lock's folder. All the entries of a spec stand under one of its files.
    pub file: String,
    /// Empty for a finding that belongs to no spec.
    pub spec: String,
    pub kind: Kind,
    /// On one line, with single blanks.
    pub what: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// An encoding that is compared.
    Member,
    /// A facet that is compared, whether or not the members agree on it.
    Facet,
    /// One thing in which two members differ.
    Drift,
    /// One place that any other error or warning points at. It holds the name of the code, so that
    /// the order of the lines does not depend on the order of [`Code`].
    Finding(&'static str),
}

impl Lock {
    pub fn read(id: SourceId, source: &Source) -> Result<Self, Diagnostic> {
        let text = Excerpt::of(id, source);
        let lines = text.lines().map(|(at, line)| (text.span(at..at + line.len()), line.trim()));
        let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let (span, header) = lines.next().unwrap_or((text.span(0..0), ""));
        match header.strip_prefix(HEADER).and_then(|version| version.trim().parse::<u32>().ok()) {
            Some(VERSION) => {}
            Some(later) if later > VERSION => {
                let message =
                    format!("this lock has format {later}, and this triglot knows {VERSION}");
                let error = Diagnostic::error(Code::BadLock, message).at(span, "");
                return Err(error.help("a later release wrote it, so upgrade triglot"));
            }
            _ => return Err(damaged(span, header, &format!("expected `{HEADER} {VERSION}`"))),
        }
        let entry = |(span, line)| match Entry::read(line) {
            Ok(entry) => Ok((entry, span)),
            Err(expected) => Err(damaged(span, line, expected)),
        };
        lines.map(entry).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{PREAMBLE}{HEADER} {VERSION}")?;
        let mut last = None;
        for Entry { file, spec, kind, what } in self.0.keys() {
            if last.replace((file, spec)) != Some((file, spec)) {
                writeln!(f)?;
            }
            let line = format!("{} | {} | {} | {what}", escaped(file), escaped(spec), kind.name());
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

impl Entry {
    fn read(line: &str) -> Result<Self, &'static str> {
        let [file, spec, kind, what] = Vec::from_iter(line.splitn(4, '|').map(str::trim))[..]
        else {
            return Err("expected `file | spec | kind | what`");
        };
        let [file, spec] = [file, spec].map(|it| percent_decode_str(it).decode_utf8_lossy().into());
        let kind = Kind::named(kind).ok_or("the third field is no kind that this triglot knows")?;
        Ok(Self { file, spec, kind, what: one_line(what) })
    }
}

impl Kind {
    /// Whether it tells what is compared, and not what is wrong.
    pub fn is_coverage(self) -> bool {
        matches!(self, Self::Member | Self::Facet)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Member => "member",
            Self::Facet => "facet",
            Self::Drift => "drift",
            Self::Finding(code) => code,
        }
    }

    fn named(name: &str) -> Option<Self> {
        let own = [Self::Member, Self::Facet, Self::Drift].into_iter().find(|it| it.name() == name);
        own.or_else(|| Some(Self::Finding(Code::named(name)?.name())))
    }
}

/// `text` with one blank for each run of blanks and control characters.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

/// Percent-encodes what would end a field, begin a comment or be lost in reading.
fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let is_inner_blank = c == ' ' && at > 0 && at + 1 < text.len();
        if "%|#".contains(c) || c.is_control() || c.is_whitespace() && !is_inner_blank {
            c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(out, "%{byte:02X}"));
        } else {
            out.push(c);
        }
    }
    out
}

fn damaged(span: Span, line: &str, expected: &str) -> Diagnostic {
    let error = Diagnostic::error(Code::BadLock, "the lock is damaged");
    if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|marker| line.starts_with(marker)) {
        let help = "delete the markers and keep the lines of both sides";
        return error.at(span, "a merge conflict").help(help);
    }
    error.at(span, expected).help("restore the file, or delete it and run `triglot lock`")
}
