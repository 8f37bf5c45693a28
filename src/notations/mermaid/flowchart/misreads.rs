//! Warnings for parts of a flowchart that Mermaid accepts but reads otherwise than they look.

use crate::base::{Diagnostic, Span};
use crate::models::drawing::Heads;
use crate::notations::mermaid::cursor::{Cursor, misread};
use crate::notations::mermaid::words::brief;

/// A warning for a new id that its author is unlikely to have meant.
pub fn odd_id(id: &str, span: Span) -> Option<Diagnostic> {
    let help = match id {
        _ if id.starts_with("%%") => "a comment needs a line of its own, and text after the `%%`",
        _ if id.contains(['&', ',']) => "for several nodes, write `a & b`, with blanks",
        _ if id.contains(':') && !id.contains("::") => "write a label as `a -->|text| b`",
        _ => return None,
    };
    Some(misread(format!("Mermaid reads `{}` as the id of one node", brief(id)), span).help(help))
}

/// Whether a label that runs over a line end looks like a mistyped link: Mermaid reads `a -- b`
/// above `c --> d` as one arrow from `a` to `d`, with the label `b c`.
fn joins_two_statements(link: &str) -> bool {
    let words =
        |line: &str| line.split(['[', '(', '{']).next().map(|id| id.split_whitespace().count());
    !link.contains('"')
        && link.split_once('\n').is_some_and(|(first, _)| words(first) == Some(2))
        && link.rsplit_once('\n').is_some_and(|(_, last)| words(last) == Some(1))
}

/// A warning for the link from `start` to the cursor, if it takes text that was meant otherwise.
pub fn odd_link(cursor: Cursor, start: usize, stroke: &str, heads: Heads) -> Option<Diagnostic> {
    let written = cursor.text_since(start);
    let before_stroke = &written[..written.len() - stroke.len()];
    let (message, help) = if stroke.ends_with(['o', 'x'])
        && cursor.rest().starts_with(char::is_alphanumeric)
    {
        let letter = &stroke[stroke.len() - 1..];
        (
            format!("Mermaid reads this `{letter}` as the link's head, not as part of the id"),
            "put a blank before the id",
        )
    } else if stroke.starts_with(['o', 'x']) && before_stroke.ends_with(char::is_alphanumeric) {
        (
            format!("Mermaid reads this `{}` as part of the link, not of the label", &stroke[..1]),
            "put a blank after the label",
        )
    } else if written.starts_with('<') && heads != Heads::Both {
        (
            "Mermaid draws no head at the left of this link".to_owned(),
            "turn the link round, and write `-->`",
        )
    } else if joins_two_statements(before_stroke) {
        (
            "Mermaid reads a label from here to the link on a later line".to_owned(),
            "a link is written `-->` or `---`",
        )
    } else {
        return None;
    };
    Some(misread(message, cursor.since(start)).help(help))
}
