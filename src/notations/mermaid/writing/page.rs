//! Collects the lines of a diagram, so that Mermaid does not read two of them as one statement.

use crate::base::{Code, Diagnostic};
use crate::notations::mermaid::body::colour_colon;
use crate::notations::mermaid::flowchart::DIRECTIONS;
use crate::notations::mermaid::words::starts_any_case;

/// The most UTF-16 code units that Mermaid draws unless a site allows more.
const MOST_TEXT: usize = 50_000;

pub struct Page<'a> {
    text: String,
    indent: &'a str,
    pub depth: usize,
    /// A statement that does nothing, such as `;`. A comment cannot keep two lines apart, since Mermaid
    /// takes comments out before it parses.
    filler: &'static str,
    after_direction: bool,
}

impl<'a> Page<'a> {
    pub fn new(opening: String, indent: &'a str, filler: &'static str) -> Self {
        Self { text: opening + "\n", indent, depth: 1, filler, after_direction: false }
    }

    /// Adds a statement that holds labels.
    pub fn statement(&mut self, line: &str) {
        self.verbatim(&guard_colons(line));
    }

    /// Adds lines that the author wrote.
    pub fn all(&mut self, lines: impl IntoIterator<Item = String>) {
        lines.into_iter().for_each(|line| self.verbatim(&line));
    }

    pub fn verbatim(&mut self, line: &str) {
        // `direction` at the end of one line and `TB` at the start of the next are one statement.
        if self.after_direction && DIRECTIONS.iter().any(|code| starts_any_case(line, code)) {
            self.push(self.filler);
        }
        self.push(line);
        if !line.starts_with("%%") {
            let last = line.len().checked_sub("direction".len()).and_then(|at| line.get(at..));
            self.after_direction = last.is_some_and(|word| word.eq_ignore_ascii_case("direction"));
        }
    }

    fn push(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n(self.indent, self.depth).chain([line, "\n"]));
    }

    pub fn finish(self, warnings: &mut Vec<Diagnostic>) -> String {
        let length = self.text.encode_utf16().count();
        if length > MOST_TEXT {
            let message = format!(
                "this diagram has {length} characters, and Mermaid draws at most {MOST_TEXT}"
            );
            warnings.push(
                Diagnostic::warning(Code::MermaidSize, message)
                    .help("split it, or draw less detail"),
            );
        }
        self.text
    }
}

/// Escapes the colons of a line that Mermaid would take for CSS, and so strip of a `;`. A colon of
/// the syntax is always written with a blank after it.
pub fn guard_colons(line: &str) -> String {
    if colour_colon(line).is_none() {
        return line.to_owned();
    }
    line.split(": ").map(|piece| piece.replace(':', "#58;")).collect::<Vec<_>>().join(": ")
}
