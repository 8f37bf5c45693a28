//! Fences, their tags, and the slips in them that would hide a block.

use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic, Excerpt, Span};
use crate::documents::builder::is_plain;

use crate::notations::Notation;

/// Tags of blocks that show a document's source, and so may hold anything.
const SAMPLES: [&str; 5] = ["md", "markdown", "mdx", "mermaid-example", "mermaid-nocode"];

#[derive(Clone, Copy)]
pub struct Fence<'a> {
    /// Three or more backticks, tildes or colons.
    pub marks: &'a str,
    pub info: &'a str,
}

impl<'a> Fence<'a> {
    pub fn opened_by(line: &'a str) -> Option<Self> {
        let mark = line.chars().next().filter(|mark| "`~:".contains(*mark))?;
        let info = line.trim_start_matches(mark);
        let marks = &line[..line.len() - info.len()];
        (marks.len() >= 3 && !(mark == '`' && info.contains('`')))
            .then(|| Self { marks, info: info.trim() })
    }
}

/// The language in an info string such as `abnf title="x"`, `{#id .mermaid}` or `language-abnf`.
pub fn tag(info: &str) -> &str {
    let words = info.split([' ', '\t', ',', '{', '}', ':', '=']);
    let word = words.into_iter().find(|word| !word.is_empty() && !word.starts_with('#'));
    let word = word.unwrap_or("").trim_start_matches('.');
    ["language-", "kroki-"].iter().find_map(|prefix| word.strip_prefix(prefix)).unwrap_or(word)
}

/// The notation that a block in an unknown language was surely meant to be in.
pub fn meant(tag: &str, first_line: &str) -> Option<Notation> {
    let lower = tag.to_ascii_lowercase();
    let is_swapped = |known: &str| {
        lower.len() == known.len()
            && strsim::hamming(&lower, known) == Ok(2)
            && strsim::damerau_levenshtein(&lower, known) == 1
    };
    let is_header = |line: &str| match line.split_once(' ') {
        Some(("flowchart" | "graph", direction)) => {
            ["TB", "TD", "BT", "LR", "RL"].contains(&direction.trim())
        }
        _ => ["stateDiagram", "stateDiagram-v2", "sequenceDiagram"].contains(&line),
    };
    let is_near = lower.len().abs_diff("mermaid".len()) < 3
        && lower.starts_with('m')
        && strsim::damerau_levenshtein(&lower, "mermaid") < 3;
    match () {
        () if is_plain(tag) || Notation::tagged(tag).is_some() || SAMPLES.contains(&&*lower) => {
            None
        }
        () if is_near || is_header(first_line.trim()) || is_header(tag) => Some(Notation::Mermaid),
        () => [Notation::Abnf, Notation::Ebnf, Notation::Ascii]
            .into_iter()
            .find(|notation| is_swapped(notation.name())),
    }
}

/// Warns of a mistyped tag, and of a fence that has taken the next block for its content.
pub fn slip(fence: &Fence, opening: Span, content: &Excerpt) -> Option<Diagnostic> {
    let own = tag(fence.info);
    let first = content.text().lines().find(|line| !line.trim().is_empty()).unwrap_or("");
    if let Some(notation) = meant(own, first) {
        let message = format!("this block is tagged {}, so it is not checked", quoted(own));
        let help = format!("if it is a {}, tag it `{}`", notation.noun(), notation.name());
        return Some(Diagnostic::warning(Code::Unsupported, message).at(opening, "").help(help));
    }
    let opens_block = |(_, line): &(usize, &str)| {
        let inner = line.starts_with(fence.marks).then(|| Fence::opened_by(line)).flatten();
        inner.is_some_and(|inner| Notation::tagged(tag(inner.info)).is_some())
    };
    let (start, line) = content.lines().find(opens_block).filter(|_| !SAMPLES.contains(&own))?;
    Some(
        Diagnostic::warning(
            Code::Syntax,
            "this fence is not closed, so the next block is not checked",
        )
        .at(opening, "")
        .at(content.span(start..start + line.len()), "this is still inside it")
        .help(format!("end the first block with a line of {}", fence.marks)),
    )
}
