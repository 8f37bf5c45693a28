//! reStructuredText: code directives, literal blocks, grid tables, section titles and comments.

use super::builder::{self, Builder, Line, unpadded};
use super::slot::{Enclosure, is_grid_row, opens_grid};
use super::{Document, Slot, bullets, sphinx};
use crate::base::SourceId;

pub fn read(source: SourceId, text: &str) -> Document {
    let mut builder = Builder::new(source, text);
    walk(&mut builder, &Vec::from_iter(builder::lines(text)));
    builder.finish()
}

pub(super) fn walk(builder: &mut Builder, lines: &[Line]) {
    // Each style of title, in the order in which they appear, which is that of their levels.
    let mut styles = Vec::new();
    // The language of literal blocks, which the `highlight` directive sets.
    let mut highlight = "";
    // The lines before this one have been looked at for a list.
    let mut listed = 0;
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        at += 1;
        let rest = &lines[at..];
        let text = line.text.trim();
        if text.is_empty() || adornment(line).is_some() {
            continue;
        }
        if at > listed {
            listed = at - 1 + bullets::add(builder, &lines[at - 1..]);
        }
        if let Some(inside) = explicit(line) {
            at += match inside.split_once("::").filter(|(name, _)| !name.trim().contains(' ')) {
                Some((name, language)) if name.trim() == "highlight" => {
                    highlight = language.trim();
                    0
                }
                Some((name, argument)) => {
                    directive(builder, line, [name.trim(), argument.trim(), highlight], rest)
                }
                None => comment(builder, line, inside, rest),
            };
        } else if let Some(mark) = rest.first().and_then(adornment) {
            let style = (mark, at > 1 && adornment(&lines[at - 2]) == Some(mark));
            if !styles.contains(&style) {
                styles.push(style);
            }
            let level = styles.iter().take_while(|&&known| known != style).count() + 1;
            builder.title_of_arrow(level, line);
            builder.heading(level, text, line.start);
        } else if opens_grid(text) {
            let is_row = |line: &&Line| is_grid_row(line.text);
            let rows = &lines[at - 1..at + rest.iter().take_while(is_row).count()];
            block(builder, "", line, rows, Enclosure::Grid);
            at += rows.len() - 1;
        } else if text.ends_with("::") && rest.first().is_some_and(Line::is_blank) {
            // After a bullet, the paragraph's own margin is that of its text.
            let bullet = if text.starts_with(['-', '*', '+']) { 2 } else { 0 };
            let body = body(line.indent() + bullet, rest);
            if !body.is_empty() {
                block(builder, highlight, line, unpadded(body), Enclosure::Open);
            }
            at += body.len();
        } else if rest.first().is_none_or(Line::is_blank) {
            builder.prose();
        }
    }
}

/// Takes a directive, and returns how many more lines it has used.
fn directive(
    builder: &mut Builder,
    line: &Line,
    [name, argument, highlight]: [&str; 3],
    rest: &[Line],
) -> usize {
    let name = name.to_ascii_lowercase();
    if !sphinx::holds_code(&name) {
        // What it holds is read as if it stood outside.
        return 0;
    }
    let margin = line.text[..start(line) - line.start].chars().count();
    let body = body(margin, rest);
    let (options, content) = body.split_at(sphinx::option_count(body));
    let content = unpadded(content);
    let end = body.last().unwrap_or(line).end;
    let first = content.first().map_or(end, |first| first.start);
    let (text, indent) = builder.dedented(content, first);
    let slot = if content.is_empty() {
        let indent = " ".repeat(options.first().map_or(margin + 3, Line::indent));
        let slot = Slot::new(builder.span(end..end), &indent, Enclosure::Open).on_a_new_line();
        if builder.text[..end].ends_with(['\n', '\r']) { slot } else { slot.on_a_new_line() }
    } else {
        Slot::new(builder.span(first..end), &indent, Enclosure::Open)
    };
    let directive = sphinx::Directive { name: &name, argument, options };
    directive.add(builder, highlight, text, start(line)..end, Some(slot));
    body.len()
}

/// Takes a comment, and returns how many more lines it has used.
fn comment(builder: &mut Builder, line: &Line, inside: &str, rest: &[Line]) -> usize {
    // An empty comment with a blank line after it takes nothing with it.
    let is_empty = inside.trim().is_empty() && rest.first().is_none_or(Line::is_blank);
    let body = if is_empty { &[] } else { body(start(line) - line.start, rest) };
    builder.hide(line.start..line.offset_of(inside));
    builder.comment(line.offset_of(inside)..body.last().unwrap_or(line).end);
    body.len()
}

fn block(builder: &mut Builder, tag: &str, opening: &Line, lines: &[Line], enclosure: Enclosure) {
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return };
    let (content, margin) = builder.dedented(lines, first.start);
    let slot = Slot::new(builder.span(first.start..last.end), &margin, enclosure);
    builder.code(tag, content, start(opening)..last.end, Some(slot));
}

fn start(line: &Line) -> usize {
    line.offset_of(after_bullets(line))
}

/// A line without its bullets. In a `list-table` there are two: `* - `.
fn after_bullets<'a>(line: &Line<'a>) -> &'a str {
    let mut text = line.text.trim_start();
    while let Some((_, rest)) = bullets::split(text) {
        text = rest;
    }
    text
}

/// What follows the `..` of a directive or comment.
fn explicit<'a>(line: &Line<'a>) -> Option<&'a str> {
    let inside = after_bullets(line).strip_prefix("..")?;
    inside.chars().next().is_none_or(char::is_whitespace).then_some(inside)
}

/// The mark of which a title's underline or overline is made.
fn adornment(line: &Line) -> Option<char> {
    let text = line.text.trim_end();
    let mark = text.chars().next().filter(char::is_ascii_punctuation)?;
    (text.len() > 2 && text.chars().all(|c| c == mark)).then_some(mark)
}

/// The first of `lines` that are indented past `margin`, without blank ones at the end.
fn body<'a>(margin: usize, lines: &'a [Line<'a>]) -> &'a [Line<'a>] {
    let count = lines.iter().take_while(|line| line.is_blank() || line.indent() > margin).count();
    &lines[..lines[..count].iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1)]
}
