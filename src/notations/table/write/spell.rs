//! Spells names and labels so that they read back, with no more escaping than that takes.

use pulldown_cmark::{Event, Parser};

use crate::notations::spelling::backticks;
use crate::notations::table::claims;
use crate::notations::table::markup::shown;
use crate::notations::table::sheet::is_bar;
use crate::notations::table::states;

/// A state's name, between `dress` (backticks or stars) if that is the table's habit.
pub fn name(name: &str, dress: &str) -> String {
    let spellings = [format!("{dress}{name}{dress}"), escaped(name)].map(|text| barred(&text));
    let reads_back =
        |typed: &String| shown(typed) == name && states::is_plain_name(name) && !has_html(typed);
    spellings.into_iter().find(reads_back).unwrap_or_else(|| literal(name, "&#10;"))
}

/// An arrow's label as the whole of a cell.
pub fn label(label: &str, dress: &str) -> String {
    let spellings = [format!("{dress}{label}{dress}"), label.to_owned(), escaped(label)];
    let spellings = spellings.map(|text| barred(&text).replace('\n', "<br>"));
    let reads_back = |typed: &String| {
        let shown = shown(typed);
        claims::label(&shown) == label
            && !has_html(typed)
            && !states::is_ditto(&shown)
            && !shown.contains('\0')
    };
    match spellings.into_iter().find(reads_back) {
        _ if label.is_empty() => String::new(),
        Some(typed) => typed,
        None => literal(label, "<br>"),
    }
}

/// Text in which nothing has a special meaning.
pub fn literal(text: &str, line_break: &str) -> String {
    let span = |line: &str| {
        let ticks = if line.is_empty() { String::new() } else { backticks(line, 2) };
        let pad = if line.starts_with('`') || line.ends_with('`') { " " } else { "" };
        barred(&format!("{ticks}{pad}{line}{pad}{ticks}"))
    };
    text.split('\n').map(span).collect::<Vec<_>>().join(line_break)
}

/// What stands on both sides of a typed cell, if it is wholly code or bold.
pub fn dress(typed: &str) -> &'static str {
    let wraps = |dress: &&str| {
        typed.starts_with(*dress) && typed.ends_with(*dress) && !typed.starts_with("``")
    };
    ["`", "**"].into_iter().find(wraps).unwrap_or("")
}

/// A tag such as `<CRLF>` reads back as text here, but a page would hide it, or run it.
fn has_html(typed: &str) -> bool {
    let is_tag = |event| matches!(event, Event::InlineHtml(tag) if &*tag != "<br>");
    typed.contains('<') && Parser::new(&format!("a {typed}")).any(is_tag)
}

fn escaped(text: &str) -> String {
    backslashed(text, |c| "\\*_`<&[".contains(c))
}

fn barred(text: &str) -> String {
    backslashed(text, is_bar)
}

fn backslashed(text: &str, needs_it: impl Fn(char) -> bool) -> String {
    text.chars().flat_map(|c| needs_it(c).then_some('\\').into_iter().chain([c])).collect()
}
