//! The place of a block's content, and how other content is written there.

use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic, Span};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slot {
    /// Whole lines, with their indentation and line ends.
    pub span: Span,
    /// What stands before each line, such as a list's indentation or a quotation's `> `.
    pub indent: String,
    /// What stands before the first line instead, such as a list's bullet.
    pub(super) lead: String,
    pub(super) enclosure: Enclosure,
}

/// What ends a block, and so what its content may not hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Enclosure {
    /// The end of the file, or of the indentation.
    Open,
    /// A blank line.
    Paragraph,
    /// A line that is no row of a grid table, which nothing but its look marks as a block.
    Grid,
    /// This run of backticks or tildes, or a longer one.
    Fence(String),
    /// Exactly this line.
    Delimiter(String),
    XmlText,
    Cdata,
}

impl Slot {
    pub(super) fn new(span: Span, indent: &str, enclosure: Enclosure) -> Self {
        Self { span, indent: indent.to_owned(), lead: indent.to_owned(), enclosure }
    }

    /// The slot with a line end before its content.
    pub(super) fn on_a_new_line(mut self) -> Self {
        self.lead.insert(0, '\n');
        self
    }

    /// Whether the first line has something before it that the others have not.
    pub fn has_lead(&self) -> bool {
        self.lead != self.indent
    }

    /// `span`, which is within one line of the content, with that line's margin and line end.
    pub fn whole_lines(&self, source: &str, span: Span) -> Span {
        let (all, inner) = (self.span.range(), span.range());
        let (start, end) =
            (inner.start.clamp(all.start, all.end), inner.end.clamp(all.start, all.end));
        let start =
            source[all.start..start].rfind(['\n', '\r']).map_or(all.start, |at| all.start + at + 1);
        let rest = &source[end..all.end];
        let length =
            rest.find(['\n', '\r']).map_or(rest.len(), |at| at + line_end(&rest[at..]).len());
        Span::new(span.source, start..end + length)
    }

    /// The exact text that puts `lines` into the content at `at`, which is where a line begins.
    pub fn render(&self, source: &str, at: usize, lines: &[&str]) -> Result<String, Diagnostic> {
        let near = source[at..].find(['\n', '\r']).map(|length| at + length);
        let near = near.or_else(|| source.find(['\n', '\r']));
        let line_end = near.map_or("\n", |near| line_end(&source[near..]));
        let lead = self.lead.replace('\n', line_end);
        let is_first = at == self.span.start as usize;
        let is_open = !is_first && !lines.is_empty() && !source[..at].ends_with(['\n', '\r']);
        let mut rendered = String::from(if is_open { line_end } else { "" });
        for (number, line) in lines.iter().copied().enumerate() {
            let is_first = is_first && number == 0;
            if let Some(fault) = self.fault(is_first, line) {
                let message = format!("the new line {} {fault}", quoted(line.trim()));
                let error = Diagnostic::error(Code::Lossy, message).at(self.span, "");
                return Err(match self.enclosure {
                    Enclosure::XmlText | Enclosure::Cdata => error,
                    Enclosure::Grid => error.help("put the block under `.. code-block:: ascii`"),
                    _ => error.help("put the block between longer fences or delimiters"),
                });
            }
            let margin = if is_first { &lead } else { &self.indent };
            rendered += if line.is_empty() { margin.trim_end_matches([' ', '\t']) } else { margin };
            rendered += &match self.enclosure {
                Enclosure::XmlText => {
                    line.replace('&', "&amp;").replace('<', "&lt;").replace("]]>", "]]&gt;")
                }
                Enclosure::Cdata => line.replace("]]>", "]]]]><![CDATA[>"),
                _ => line.to_owned(),
            };
            rendered += line_end;
        }
        Ok(rendered)
    }

    fn fault(&self, is_first: bool, line: &str) -> Option<&'static str> {
        let closes = match &self.enclosure {
            Enclosure::Open => false,
            Enclosure::Paragraph => line.trim().is_empty(),
            Enclosure::Grid => {
                let fits = if is_first { opens_grid(line) } else { is_grid_row(line) };
                // Set in, it would belong to the block above.
                return (!fits || line.starts_with(' ')).then_some("is no row of a grid table");
            }
            Enclosure::Fence(fence) => closes_fence(line, fence),
            Enclosure::Delimiter(delimiter) => line.trim_end() == delimiter,
            Enclosure::XmlText | Enclosure::Cdata => {
                let is_barred = |c| c < ' ' && c != '\t' || matches!(c, '\u{fffe}' | '\u{ffff}');
                return line.contains(is_barred).then_some("holds a character that XML forbids");
            }
        };
        closes.then_some("would end the block")
    }
}

/// The line end with which `text` begins.
fn line_end(text: &str) -> &str {
    &text[..if text.starts_with("\r\n") { 2 } else { 1 }]
}

pub(super) fn closes_fence(line: &str, fence: &str) -> bool {
    line.trim().strip_prefix(fence).is_some_and(|rest| rest.chars().all(|c| fence.contains(c)))
}

pub(super) fn opens_grid(line: &str) -> bool {
    line.trim_start().starts_with("+-") && line.trim_end().ends_with("-+")
}

pub(super) fn is_grid_row(line: &str) -> bool {
    line.trim_start().starts_with(['+', '|'])
}
