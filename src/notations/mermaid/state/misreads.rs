//! Warnings for lines of a state diagram that Mermaid accepts but reads otherwise than they look.

use super::machine::Mention;
use crate::base::{Diagnostic, Span};
use crate::notations::mermaid::cursor::{Cursor, misread};
use crate::notations::mermaid::words::brief;

pub const NAME_IT: &str = "give the state a one-word id: `state \"Its Name\" as id`";

/// A warning for a new id that its author is unlikely to have meant.
pub fn odd_id(state: Mention) -> Option<Diagnostic> {
    let (message, help) = match state.id {
        "root" => ("Mermaid does not draw a state whose id is `root`".to_owned(), "use another id"),
        "}" => ("this `}` closes nothing, so Mermaid draws it as a state".to_owned(), "remove it"),
        id if id.len() > 1 && id.ends_with([';', ',', '}']) => (
            format!("Mermaid reads `{}`, with its last character, as the id", brief(id)),
            "remove that character, or put a `}` on a line of its own",
        ),
        _ => return None,
    };
    Some(misread(message, state.span).help(help))
}

/// A warning for a label that Mermaid shows otherwise than its author is likely to have meant.
pub fn odd_label(written: &str, shown: &str, span: Span) -> Option<Diagnostic> {
    let first_star = written.find('*').map(|at| &written[..at]);
    if written.contains("%%") {
        let warning = misread("Mermaid shows this comment as part of the label", span);
        Some(warning.help("put the comment on a line of its own"))
    } else if first_star
        .is_some_and(|before| before.ends_with(|c: char| c.is_alphanumeric() || "})]".contains(c)))
        && shown.matches('*').count() < written.matches('*').count()
    {
        let message = format!("Mermaid takes `*` for emphasis, and shows `{}`", brief(shown));
        Some(misread(message, span).help("write `*` as `#42;`"))
    } else {
        None
    }
}

/// A warning for a statement that shares its line with the one before.
pub fn crowded(mut cursor: Cursor, previous: &str) -> Diagnostic {
    let start = cursor.at;
    let semicolon = cursor.sees(";");
    let rest = brief(cursor.take_line());
    let span = cursor.since(start);
    if semicolon {
        misread(format!("Mermaid ends the text at `;`, and reads `{rest}` as states"), span)
            .help("write `;` as `#59;`, or leave it out")
    } else if previous.eq_ignore_ascii_case("direction") || previous.starts_with("stateDiagram") {
        misread(format!("Mermaid reads `{rest}` as a state"), span)
            .help("set the direction with a line `direction TB`, or `BT`, `LR` or `RL`")
    } else {
        let previous = brief(previous);
        misread(format!("Mermaid reads `{previous}` and `{rest}` as separate statements"), span)
            .help(NAME_IT)
    }
}
