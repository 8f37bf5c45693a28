//! What the text in a box or on an arrow says.

use std::borrow::Cow;

use super::grammar::{Expr, ExprKind};
use super::{annotation, key};
use crate::base::Span;

/// A box's text, taken apart.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Title<'a> {
    /// The text above the first rule line or bullet.
    pub name: Cow<'a, str>,
    /// Marked by a line such as `(initial)`.
    pub initial: bool,
    /// Marked by a line such as `(terminal)`.
    pub terminal: bool,
}

pub fn title<'a>(label: &'a str, body: &'a str) -> Title<'a> {
    let mut title = Title { name: label.trim().into(), initial: false, terminal: false };
    if body.is_empty() && !label.contains('\n') {
        return title;
    }
    let mut name = Vec::new();
    let mut below = false;
    // The body lies under a rule line.
    for line in label.lines().chain(["---"]).chain(body.lines()).map(str::trim) {
        match line.strip_prefix('(').and_then(|line| line.strip_suffix(')')).map(key).as_deref() {
            Some("initial" | "initialstate" | "start") => title.initial = true,
            Some("terminal" | "terminalstate" | "final" | "finalstate" | "end") => {
                title.terminal = true;
            }
            // A box that opens with a bullet has no heading, and all of its text names it.
            _ if is_rule_line(line) => below |= !name.is_empty(),
            _ if is_bullet(line) && name.first().is_some_and(|&first| !is_bullet(first)) => {
                below = true;
            }
            _ if !below && !line.is_empty() => name.push(line),
            _ => {}
        }
    }
    if !name.is_empty() {
        title.name = name.join("\n").into();
    }
    title
}

fn is_rule_line(line: &str) -> bool {
    line.chars().count() >= 3 && line.chars().all(|c| "-=_─━═".contains(c))
}

fn is_bullet(line: &str) -> bool {
    line.starts_with(['•', '◦', '▪', '‣', '·']) || line.starts_with("- ") || line.starts_with("* ")
}

/// The expression that a label's annotation lines stand for, in turn. Other lines are a caption.
pub fn annotated(label: &str, span: Span) -> Option<Expr> {
    let lines: Vec<_> = label.lines().filter_map(|line| annotation::parse(line, span)).collect();
    (!lines.is_empty()).then(|| Expr::sequence(lines, span))
}

/// What a label stands for: its annotation, else one symbol, or nothing if it has no text.
pub fn meaning(label: &str, span: Span) -> Expr {
    annotated(label, span).unwrap_or_else(|| match label.trim() {
        "" => Expr::sequence(Vec::new(), span),
        text => Expr::new(ExprKind::Name(text.to_owned()), span),
    })
}

/// The `event` of `event [guard] / action`.
pub fn event(label: &str) -> &str {
    if annotated(label, Span::default()).is_some() {
        return label;
    }
    label.split(['[', '/']).next().unwrap_or(label).trim_end()
}

/// Whether `wrapped`, which is `original` with other line breaks, says the same in a box or on an
/// arrow.
pub fn keeps_meaning(original: &str, wrapped: &str) -> bool {
    let said = |label: &str| (annotated(label, Span::default()), key(label));
    let (before, after) = (title(original, ""), title(wrapped, ""));
    said(original) == said(wrapped)
        && said(&before.name) == said(&after.name)
        && (before.initial, before.terminal) == (after.initial, after.terminal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stops_at_a_rule_line_or_a_bullet() {
        assert_eq!(title("Load\nrules", "Read the files").name, "Load\nrules");
        assert_eq!(title("Load\n─────\nRead the files", "").name, "Load");
        assert_eq!(title("Run\n• each action\nin turn", "").name, "Run");
    }

    #[test]
    fn a_box_with_text_never_loses_its_name() {
        assert_eq!(title("• one\n• two", "").name, "• one\n• two");
        assert_eq!(title("", "below").name, "below");
        assert_eq!(title("(start)", "").name, "(start)");
    }

    #[test]
    fn a_marking_line_is_no_part_of_the_name() {
        let done = title("Done\n(Terminal)", "");
        assert_eq!(done, Title { name: "Done".into(), initial: false, terminal: true });
        assert!(title("Idle", "(initial)").initial);
    }

    #[test]
    fn an_event_loses_its_guard_and_action() {
        assert_eq!(event("retry [n < 3] / log"), "retry");
        assert_eq!(event("[retry]?"), "[retry]?");
    }

    #[test]
    fn wrapping_may_change_what_a_label_says() {
        assert!(keeps_meaning("send the request", "send the\nrequest"));
        assert!(!keeps_meaning("status is \"valid\"", "status is\n\"valid\""));
        assert!(!keeps_meaning("a | b", "a |\nb"));
        assert!(!keeps_meaning("retry - slowly", "retry\n- slowly"));
        assert!(!keeps_meaning("Done (final)", "Done\n(final)"));
    }
}
