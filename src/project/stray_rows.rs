//! Finds the rows that a blank line or a comment has cut off from their table.

use rustc_hash::FxHashSet;

use super::affinity::name_key;
use super::captions::Captions;
use crate::base::{Code, Diagnostic, Span};
use crate::documents::Block;
use crate::models::{Drawing, label};

pub fn warning(captions: &Captions, table: &Block, drawing: &Drawing) -> Option<Diagnostic> {
    let end = table.text.span(0..table.text.text().len());
    let mut start = end.range().end;
    let after = captions.text.get(start..).filter(|_| end.source == captions.source)?;
    let mut lines = after.split_inclusive(['\n', '\r']).filter_map(|line| {
        let row = line.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        start += line.len();
        (!row.is_empty()).then_some((start - row.len(), row.trim_end()))
    });
    let ends_search =
        |row: &str| row.starts_with(['#', '`', '~']) || row.chars().all(|c| "|-=:+ \t".contains(c));
    let (start, row) = lines
        .by_ref()
        .take_while(|(_, row)| !ends_search(row))
        .find(|(_, row)| row.starts_with('|'))?;
    // The headings of another table have a rule under them.
    if lines.next().is_some_and(|(_, next)| next.contains('|') && ends_search(next)) {
        return None;
    }
    let cells: FxHashSet<_> = row.split(['|', ',', '→', '>']).map(name_key).collect();
    let mut names =
        drawing.nodes.iter().map(|it| name_key(&label::title(&it.label, &it.body).name));
    names.any(|name| !name.is_empty() && cells.contains(&name)).then(|| {
        Diagnostic::warning(Code::Ungrouped, "this row is not part of the table, and was not read")
            .at(Span::new(captions.source, start..start + row.len()), "")
            .help("a table ends at a blank line or a comment, so move the row up to join it")
    })
}
