//! The directives that hold code, which reStructuredText and MyST share.

use std::ops::Range;
use std::path::Path;

use super::builder::{Builder, Line};
use super::include::{Bound, Part};
use super::{Slot, Word};
use crate::base::Excerpt;
use crate::notations::Notation;

/// Directives whose argument is the language of their content.
const CODE: [&str; 4] = ["code", "code-block", "sourcecode", "code-tab"];
/// Directives whose argument, if they have one, is a file.
const OTHERS: [&str; 8] =
    ["mermaid", "uml", "graphviz", "kroki", "literalinclude", "include", "aafig", "parsed-literal"];

pub struct Directive<'a> {
    pub name: &'a str,
    pub argument: &'a str,
    pub options: &'a [Line<'a>],
}

pub fn holds_code(name: &str) -> bool {
    CODE.contains(&name) || OTHERS.contains(&name)
}

/// How many of a directive's lines are options. A value may go on in lines that are set in further.
pub fn option_count(lines: &[Line]) -> usize {
    let is_option = |line: &Line| {
        let name = line.text.trim_start().strip_prefix(':').and_then(|rest| rest.split_once(':'));
        name.is_some_and(|(name, _)| !name.is_empty() && !name.contains(' '))
    };
    let Some(first) = lines.first().filter(|first| is_option(first)) else { return 0 };
    let goes_on =
        |line: &&Line| is_option(line) || !line.is_blank() && line.indent() > first.indent();
    lines.iter().take_while(goes_on).count()
}

impl Directive<'_> {
    /// Adds its block. `default` is the language of code that names none.
    pub fn add(
        &self,
        builder: &mut Builder,
        default: &str,
        content: Excerpt,
        whole: Range<usize>,
        slot: Option<Slot>,
    ) {
        let is_code = CODE.contains(&self.name);
        let extension =
            Path::new(self.argument).extension().and_then(|extension| extension.to_str());
        let of_file =
            extension.filter(|extension| Notation::tagged(extension).is_some()).unwrap_or(default);
        let language = match self.name {
            "mermaid" | "graphviz" => Some(self.name),
            "uml" => Some("plantuml"),
            "kroki" => self.option("type").or(Some(of_file)),
            "literalinclude" => self.option("language").or(Some(of_file)),
            // Without either option it brings in more of the document.
            "include" => self.option("code").or(self.option("literal")),
            _ if is_code => self.argument.split_whitespace().next().or(Some(default)),
            _ => Some(""),
        };
        let Some(language) = language else { return };
        let names_file = !is_code && !self.argument.is_empty() && content.text().trim().is_empty();
        if let Some(block) = builder.code(language, content, whole, slot).filter(|_| names_file) {
            let path = Word { text: self.argument.to_owned(), span: block.opening };
            block.take_content_from(path, self.part());
        }
    }

    fn part(&self) -> Part {
        let bound = |without: &str, with: &str| {
            let text = self.option(without).or(self.option(with))?.to_owned();
            Some(Bound { text, is_included: self.option(without).is_none() })
        };
        let bounds = [bound("start-after", "start-at"), bound("end-before", "end-at")];
        // `include` counts lines from 0, and leaves out the last.
        let [start, end] =
            ["start-line", "end-line"].map(|name| self.option(name)?.parse::<usize>().ok());
        let counted =
            start.or(end).map(|_| start.unwrap_or(0).saturating_add(1)..=end.unwrap_or(usize::MAX));
        let listed = self.option("lines").map(|list| Part::numbered(list).lines);
        Part {
            between: Vec::from_iter(Some(bounds).filter(|bounds| *bounds != [None, None])),
            lines: listed.unwrap_or(Vec::from_iter(counted)),
        }
    }

    /// The value in `:name: value`, or in MyST's `name: value`.
    fn option(&self, name: &str) -> Option<&str> {
        let lines = self.options.iter().map(|line| line.text.trim().trim_start_matches(':'));
        let value =
            lines.into_iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
        Some(value.trim().trim_matches('"'))
    }
}
