//! A table that is cut into cells, and whose columns are known.

use super::columns::{self, Layout};
use super::content::{self, Cells};
use super::rows::{self, Row};
use super::sheet::Sheet;
use crate::base::{Code, Diagnostic, Excerpt};
use crate::models::Vocabulary;
use crate::notations::Context;

pub struct Table<'a> {
    pub sheet: Sheet<'a>,
    pub headings: Vec<String>,
    pub layout: Layout,
    /// Whether the layout rests on the names of other blocks, and not on the headings alone.
    pub is_by_content: bool,
    /// The source of every row, where the section's heading gives it. Its column is past the last.
    pub source: Option<String>,
    pub vocabulary: &'a Vocabulary,
    pub rows: Vec<Row>,
}

impl<'a> Table<'a> {
    pub fn new(excerpt: &'a Excerpt, context: &Context<'a>) -> Result<Self, Diagnostic> {
        Self::head(excerpt, context, usize::MAX).map(Self::with_rows)
    }

    /// The table on the `most` first lines, with its rows still to be read.
    pub fn head(
        excerpt: &'a Excerpt,
        context: &Context<'a>,
        most: usize,
    ) -> Result<Self, Diagnostic> {
        let (columns, vocabulary) = (context.directives.columns.as_ref(), context.vocabulary);
        let sheet = Sheet::cut(excerpt, most).ok_or_else(|| match columns {
            Some([from, ..]) => {
                Diagnostic::error(Code::Directive, "`columns` is for a table, and this is none")
                    .at(from.span, "")
            }
            None => Diagnostic::error(Code::Syntax, "this is not a table")
                .at(excerpt.span(0..0), "")
                .help("a table has bars between its cells, and a rule under its headings"),
        })?;
        let headings = columns::headings(&sheet);
        let headed = match columns {
            Some(columns) => Some(columns::directed(&headings, columns)?),
            None => columns::layout(&sheet, &headings),
        };
        let cells = columns.is_none().then(|| Cells::new(&sheet, &headings, vocabulary)).flatten();
        let found = cells.as_ref().and_then(|cells| cells.layout(headed));
        let section = found.or(headed).is_none().then(|| content::section(&headings, context));
        let (sectioned, source) = section.flatten().unzip();
        let mut layout = found.or(headed).or(sectioned).ok_or_else(|| {
            Diagnostic::error(Code::Syntax, "these headings do not say which states lead where")
                .at(excerpt.span(sheet.lines[sheet.head.start].range.clone()), "")
                .help("name the columns with `<!-- triglot: columns FROM, EVENT, TO -->`")
        })?;
        layout = cells.map_or(layout, |cells| cells.with_events(layout));
        let is_by_content = found.is_some();
        Ok(Self { sheet, headings, layout, is_by_content, source, vocabulary, rows: Vec::new() })
    }

    pub fn with_rows(self) -> Self {
        Self { rows: rows::rows(&self.sheet, self.layout, self.source.as_deref()), ..self }
    }
}
