//! What kind of file a source is.

use std::path::Path;

use super::xml;
use crate::notations::code::Language;
use crate::notations::{Notation, Target};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Markdown,
    /// xml2rfc. Other XML holds nothing.
    Xml,
    AsciiDoc,
    ReStructuredText,
    /// One encoding, in a known notation.
    Encoding(Notation),
    /// Source code, for a table in it.
    Code(Language),
    /// Source code, for the diagrams in its comments.
    Comments(Language),
    /// Plain text, whose content says whether it is an RFC or one encoding.
    Text,
}

impl Format {
    /// The format that a file's extension names, in any case. Code is read only on request.
    pub fn of_file(name: &str) -> Option<Self> {
        Self::named(Path::new(name).extension()?.to_str()?)
            .filter(|it| !matches!(it, Self::Code(_)))
    }

    /// The format of a text whose name says nothing, such as standard input.
    pub fn of_text(text: &str) -> Self {
        let fenced = text.lines().any(|line| line.starts_with("```") || line.starts_with("~~~"));
        match fenced {
            _ if xml::is_rfc(text) => Self::Xml,
            true => Self::Markdown,
            false => Self::Text,
        }
    }

    /// The format that `--from` or an extension names.
    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "md" | "markdown" | "mkd" | "mdx" => Some(Self::Markdown),
            "xml" => Some(Self::Xml),
            "adoc" | "asciidoc" => Some(Self::AsciiDoc),
            "rst" => Some(Self::ReStructuredText),
            "txt" | "text" => Some(Self::Text),
            other if let Some(language) = Language::named(other) => Some(Self::Code(language)),
            other => {
                let written = || Target::named(other)?.notation();
                Notation::tagged(other).or_else(written).map(Self::Encoding)
            }
        }
    }
}
