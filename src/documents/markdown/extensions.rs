//! What site generators add to Markdown: admonitions and tabs, colon fences, shortcodes, JSX.
//!
//! One pass over the lines leaves plain CommonMark for the parser. Whatever only holds other
//! content is taken away, with the indentation that it asks for. Whatever is a block or a comment
//! of its own is cut out and handed over as [`Embedded`].

use std::ops::Range;

use super::embedded::{self, Embedded, Kind, Opener};
use super::fences::{Fence, tag};
use crate::base::Excerpt;
use crate::documents::builder::{self, Line};
use crate::documents::slot::closes_fence;
use crate::documents::{directive, sphinx};

/// MyST's directives, and Docusaurus's fence, whose content is more Markdown.
const CONTAINERS: &str = "admonition attention card caution container danger div dropdown error \
    figure figure-md grid grid-item grid-item-card hint important margin mdx-code-block note only \
    seealso sidebar tab tab-item tab-set table tabs tip toggle topic warning";

/// The text for a CommonMark parser, unless it is `clean` itself, and what was cut out of it.
pub fn commonmark(clean: &Excerpt) -> (Option<Excerpt>, Vec<Embedded<'_>>) {
    let lines: Vec<_> = builder::lines(clean.text()).collect();
    let mut pass = Pass { text: clean.text(), lines: &lines, ..Pass::default() };
    let mut at = front_matter(&lines);
    pass.remove(0..at);
    while at < lines.len() {
        at += pass.take(at);
    }
    let Pass { edits, embedded, .. } = pass;
    ((!edits.is_empty()).then(|| clean.edited(edits)), embedded)
}

#[derive(Default)]
struct Pass<'a, 'lines> {
    text: &'a str,
    lines: &'lines [Line<'a>],
    edits: Vec<(Range<usize>, &'static str)>,
    embedded: Vec<Embedded<'a>>,
    /// For each container that indents its content: that indentation, and how much of it goes.
    margins: Vec<(usize, usize)>,
    /// The indentation of a container that the last line opened.
    opened: Option<usize>,
    /// The fences of the containers that are open.
    fences: Vec<&'a str>,
    /// Closers that the rest of the text lacks, so that none is looked for twice.
    missing: Vec<&'static str>,
    in_list: bool,
    in_indented_code: bool,
}

impl<'a> Pass<'a, '_> {
    /// Takes what begins at line `at`, and returns its number of lines.
    fn take(&mut self, at: usize) -> usize {
        let line = self.lines[at];
        let text = line.text.trim();
        if text.is_empty() {
            return 1;
        }
        let indent = self.enter(&line);
        let follows_blank = at == 0 || self.lines[at - 1].is_blank();
        let has_bullet = after_bullets(text).len() < text.len();
        self.in_indented_code =
            indent >= 4 && !self.in_list && (follows_blank || self.in_indented_code);
        if self.in_indented_code {
            return self.keep(at..at + 1);
        }
        self.in_list = has_bullet || self.in_list && (indent > 0 || !follows_blank);
        if self.fences.pop_if(|fence| closes_fence(text, fence)).is_some() {
            self.remove(at..at + 1);
            return 1;
        }
        if let Some(fence) = Fence::opened_by(after_bullets(text)) {
            return self.fence(at, fence, !has_bullet);
        }
        if text.starts_with("<!--") {
            let count =
                self.lines[at..].iter().take_while(|line| !line.text.contains("-->")).count();
            return self.keep(at..self.lines.len().min(at + count + 1));
        }
        if let Some(count) = embedded::opener(self.text, &self.lines[at..])
            .and_then(|opener| self.enclosed(at, opener))
        {
            return count;
        }
        if let Some(comment) =
            text.strip_prefix('%').filter(|rest| rest.trim_start().starts_with(directive::PREFIX))
        {
            let end = line.start + line.text.trim_end().len();
            return self.cut(at..at + 1, end - comment.len()..end, Kind::Comment);
        }
        if is_wrapper(text) {
            self.opened = Some(width(&line));
            self.remove(at..at + 1);
            return 1;
        }
        if text.starts_with("[^") && text.contains("]:") || is_component(text) {
            self.opened = Some(width(&line));
        }
        self.keep(at..at + 1)
    }

    /// Leaves and enters containers, and returns the indentation that the line is left with.
    fn enter(&mut self, line: &Line) -> usize {
        let indent = width(line);
        while self.margins.pop_if(|(margin, _)| indent < *margin).is_some() {}
        if let Some(opener) = self.opened.take().filter(|&opener| indent > opener) {
            self.margins.push((indent, self.removed() + indent - opener));
        }
        indent - self.removed()
    }

    fn removed(&self) -> usize {
        self.margins.last().map_or(0, |&(_, removed)| removed)
    }

    fn fence(&mut self, at: usize, fence: Fence<'a>, begins_line: bool) -> usize {
        let name = tag(fence.info);
        let is_directive = fence.info.starts_with('{') && !fence.info.starts_with("{.");
        let is_colons = fence.marks.starts_with(':');
        let is_code = match is_directive {
            true => sphinx::holds_code(name) || name == "eval-rst",
            false => is_colons && name.eq_ignore_ascii_case("mermaid"),
        };
        let is_named_container = (is_directive || name.starts_with("mdx"))
            && CONTAINERS.split(' ').any(|known| known == name);
        if begins_line && !is_code && (is_colons || is_named_container) {
            self.fences.extend((!is_colons).then_some(fence.marks));
            self.opened = Some(width(&self.lines[at]));
            self.remove(at..at + 1);
            return 1;
        }
        if is_colons && !begins_line {
            return self.keep(at..at + 1);
        }
        let is_inside = |line: &&Line| {
            !closes_fence(line.text.trim_start_matches(['>', ' ', '\t']), fence.marks)
        };
        let closer = at + 1 + self.lines[at + 1..].iter().take_while(is_inside).count();
        let all = at..self.lines.len().min(closer + 1);
        if is_code && begins_line {
            let content = self.lines[at].end
                ..self.lines.get(closer).map_or(self.text.len(), |line| line.start);
            return self.cut(all, content, Kind::Directive(fence));
        }
        // HTML runs on until a blank line, and would take the fence with it.
        let above = self.lines[..at].last().map_or("", |above| above.text.trim());
        if begins_line && above.starts_with('<') && above.ends_with('>') && !above.ends_with("-->")
        {
            self.edits.push((self.lines[at].start..self.lines[at].start, "\n"));
        }
        self.keep(all)
    }

    /// Cuts out what `opener` begins, if it is closed.
    fn enclosed(&mut self, at: usize, opener: Opener<'a>) -> Option<usize> {
        let Opener { content_start, closer, kind } = opener;
        let is_missing = self.missing.contains(&closer);
        let Some(length) = (!is_missing).then(|| self.text[content_start..].find(closer)).flatten()
        else {
            self.missing.extend((!is_missing).then_some(closer));
            let Line { start, end, .. } = self.lines[at];
            let is_meant = matches!(kind, Kind::Enclosed { tag, .. } if !tag.is_empty());
            self.embedded.extend(is_meant.then_some(Embedded {
                whole: start..end,
                content: end..end,
                kind: Kind::Unclosed,
            }));
            return None;
        };
        let content = embedded::before_closer(self.text, content_start..content_start + length);
        let last = at + self.lines[at..].partition_point(|line| line.end <= content_start + length);
        Some(self.cut(at..last + 1, content, kind))
    }

    fn cut(&mut self, lines: Range<usize>, content: Range<usize>, kind: Kind<'a>) -> usize {
        let first = &self.lines[lines.start];
        let whole = first.offset_of(first.text.trim_start())..self.lines[lines.end - 1].end;
        self.embedded.push(Embedded { whole, content, kind });
        self.remove(lines.clone());
        lines.len()
    }

    /// Leaves one blank line in place of these.
    fn remove(&mut self, lines: Range<usize>) {
        let lines = &self.lines[lines];
        self.edits.extend(
            lines.first().zip(lines.last()).map(|(first, last)| (first.start..last.end, "\n")),
        );
    }

    /// Leaves these lines, without their containers' indentation.
    fn keep(&mut self, lines: Range<usize>) -> usize {
        let removed = self.removed();
        for line in self.lines[lines.clone()].iter().filter(|_| removed > 0) {
            let starts = blanks(line)
                .scan(0, |column, blank| Some(std::mem::replace(column, after(*column, blank))));
            let count = starts.take_while(|&column| column < removed).count();
            self.edits.push((line.start..line.start + count, ""));
        }
        lines.len()
    }
}

/// The number of lines that the front matter takes. It stands only at the very top.
fn front_matter(lines: &[Line]) -> usize {
    let Some((first, rest)) = lines.split_first() else { return 0 };
    let (closers, sign): (&[&str], _) = match first.text.trim_end() {
        // kramdown-rfc ends it with its first section.
        "---" => (&["---", "...", "--- abstract", "--- middle"], ':'),
        "+++" => (&["+++"], '='),
        "%%%" => (&["%%%"], '='),
        _ => return 0,
    };
    let is_setting = |line: &Line| {
        let name = line.text.split_once(sign).map(|(name, _)| name.trim_end());
        name.is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || "_-. \"'".contains(c)))
    };
    let is_closer =
        |line: &Line| closers.contains(&line.text.trim_end()) || line.text.starts_with("--- note");
    let setting = rest.iter().find(|line| !line.is_blank() && !line.text.starts_with('#'));
    let closer = setting.is_some_and(is_setting).then(|| rest.iter().position(is_closer)).flatten();
    closer.map_or(0, |closer| closer + 2)
}

/// Whether a line only opens or closes something that holds Markdown, or gives attributes.
fn is_wrapper(line: &str) -> bool {
    let is_between = |open: &str, close: &str| line.starts_with(open) && line.ends_with(close);
    let is_tab = line
        .strip_prefix("===")
        .is_some_and(|rest| rest.trim_start_matches(['+', '!']).starts_with(" \""));
    is_tab
        || ["!!! ", "??? ", "???+ ", "/// "].iter().any(|opener| line.starts_with(opener))
        || line.len() > 2 && line.chars().all(|c| c == '/')
        || is_between("{{<", ">}}")
        || is_between("{{%", "%}}")
        || is_between("{%", "%}")
        || is_between("{:", "}")
        || is_component(line) && line.ends_with('>') && !line.contains("<!--")
        || line.starts_with('<') && line.ends_with('>') && line.contains(" markdown")
}

/// Whether a line begins with a tag of JSX, whose names have a capital.
fn is_component(line: &str) -> bool {
    let name = line.strip_prefix("</").or(line.strip_prefix('<'));
    name.is_some_and(|name| name.starts_with(|c: char| c.is_ascii_uppercase()))
}

/// A line without the signs of the lists and quotations that it begins.
fn after_bullets(mut line: &str) -> &str {
    loop {
        let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let signs =
            if after_number.len() < line.len() { &['.', ')'][..] } else { &['-', '*', '+'] };
        let after_bullet =
            after_number.strip_prefix(signs).filter(|rest| rest.starts_with([' ', '\t']));
        let Some(rest) = after_bullet.or(line.strip_prefix('>')) else { return line };
        line = rest.trim_start();
    }
}

/// The columns that a line is indented by.
fn width(line: &Line) -> usize {
    blanks(line).fold(0, after)
}

fn blanks(line: &Line) -> impl Iterator<Item = u8> {
    line.text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'))
}

fn after(column: usize, blank: u8) -> usize {
    if blank == b'\t' { column / 4 * 4 + 4 } else { column + 1 }
}
