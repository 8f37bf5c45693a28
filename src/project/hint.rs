//! Spells a directive as a comment that works where it is to go, and makes the edit that adds it.

use super::Project;
use crate::base::{Diagnostic, Fix, Span};
use crate::documents::{Block, Format};
use crate::models::directive;
use crate::notations::Notation;

/// Directives that would help a block.
pub struct Hint {
    /// Whole comments, such as `%% triglot: skip`.
    pub lines: Vec<String>,
    /// Whether they go "to" the block or "above" it.
    pub place: &'static str,
    /// `None` where the block cannot be edited.
    edit: Option<(Span, String)>,
}

impl Project {
    /// `block` is in `file`, and `notation` is the one that it was read in, if any.
    pub fn hint(
        &self,
        file: usize,
        block: &Block,
        notation: Option<Notation>,
        directives: &[impl AsRef<str>],
    ) -> Hint {
        let (source, format) = (self.files[file].source, self.files[file].format);
        let text = self.sources[source].text();
        let is_inside = !block.is_prose && notation.is_some_and(Notation::is_fenced)
            || matches!(format, Format::Text | Format::Encoding(_) | Format::Comments(_));
        let comment = |said: &str| match format {
            _ if is_inside => notation.unwrap_or(Notation::Ascii).directive(said),
            Format::AsciiDoc => format!("// {} {said}", directive::PREFIX),
            Format::ReStructuredText => format!(".. {} {said}", directive::PREFIX),
            _ => format!("<!-- {} {said} -->", directive::PREFIX),
        };
        let lines = Vec::from_iter(directives.iter().map(|said| comment(said.as_ref())));
        let edit = match is_inside {
            true => at_end(block, text, &lines),
            false => above(block.opening, text, &lines),
        };
        Hint { lines, place: if is_inside { "to" } else { "above" }, edit }
    }
}

impl Hint {
    /// Adds the help "`reason`, add … to it", for one directive.
    pub fn briefly(self, found: Diagnostic, reason: &str) -> Diagnostic {
        let help = format!("{reason}, add `{}` {} it", self.lines.concat(), self.place);
        let fixes = found.fixes.iter().cloned().chain(self.fix()).collect();
        Diagnostic { fixes, ..found.help(help) }
    }

    pub fn fix(self) -> Option<Fix> {
        let (span, text) = self.edit?;
        Some(Fix { title: format!("Add `{}`", self.lines.join("`, `")), span, text })
    }
}

/// The end is safe in every notation. The top is not: Mermaid's front matter must come first.
fn at_end(block: &Block, text: &str, lines: &[String]) -> Option<(Span, String)> {
    let slot = block.slot.as_ref()?;
    let end = slot.span.range().end;
    let last = block.text.lines().filter(|(_, line)| !line.trim().is_empty()).last()?.1;
    let indent = &last[..last.len() - last.trim_start().len()];
    let lines = Vec::from_iter(lines.iter().map(|line| format!("{indent}{line}")));
    let added = slot.render(text, end, &Vec::from_iter(lines.iter().map(String::as_str))).ok()?;
    Some((Span::new(slot.span.source, end..end), added))
}

/// Each comment is a paragraph of its own, within any quotation or list that holds the block.
fn above(opening: Span, text: &str, lines: &[String]) -> Option<(Span, String)> {
    let before = text.get(..opening.range().start)?;
    let start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let margin = Some(&before[start..]).filter(|it| it.chars().all(|c| " \t>".contains(c)))?;
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let blank = format!("{}{end}", margin.trim_end());
    let added = lines.iter().map(|line| format!("{margin}{line}{end}{blank}"));
    Some((Span::new(opening.source, start..start), added.collect()))
}
