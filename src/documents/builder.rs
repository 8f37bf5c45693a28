//! What all formats share: sections, directives that wait for their block, and pins in prose.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Block, Document, Outline, SectionId, Slot, directive, include, pin};
use crate::base::{Code, Diagnostic, Excerpt, SourceId, Span};
use crate::notations::{Notation, has_arrow};

/// Tags that say nothing about what a block holds.
const PLAIN_TAGS: [&str; 12] = [
    "",
    "text",
    "txt",
    "plain",
    "plaintext",
    "none",
    "artwork",
    "drawing",
    "goat",
    "svgbob",
    "bob",
    "ditaa",
];

/// Takes the parts of a document in source order.
pub struct Builder<'a> {
    pub source: SourceId,
    pub text: &'a str,
    document: Document,
    /// The insides of directive comments that wait for their block.
    comments: Vec<Range<usize>>,
    section_starts: Vec<usize>,
    /// Where a pin is an example or belongs to a block, and markup that would hide one.
    not_prose: Vec<Range<usize>>,
    /// The block that gathers the arrows of a section's subheadings, or of its paragraphs.
    gathered: FxHashMap<(SectionId, bool), usize>,
}

/// The place of a block that is added only after the blocks inside it.
pub struct Waiting {
    index: usize,
    section: SectionId,
    comments: Vec<Range<usize>>,
}

/// A line without its line end.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub start: usize,
    /// Where the next line starts.
    pub end: usize,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// The number of blanks that lead it.
    pub fn indent(&self) -> usize {
        self.text.chars().take_while(|c| c.is_whitespace()).count()
    }

    /// Where `rest`, which the line ends with, starts.
    pub fn offset_of(&self, rest: &str) -> usize {
        self.start + self.text.len() - rest.len()
    }
}

impl<'a> Builder<'a> {
    pub fn new(source: SourceId, text: &'a str) -> Self {
        Self {
            source,
            text,
            document: Document::default(),
            comments: Vec::new(),
            section_starts: vec![0],
            not_prose: Vec::new(),
            gathered: FxHashMap::default(),
        }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.source, range)
    }

    pub fn verbatim(&self, range: Range<usize>) -> Excerpt {
        let mut content = Excerpt::at(self.source, range.start);
        content.push(&self.text[range.clone()], range.start);
        content
    }

    /// The text of `lines` without the margin that they share, and that margin.
    pub fn dedented(&self, lines: &[Line], at: usize) -> (Excerpt, String) {
        let filled = lines.iter().filter(|line| !line.is_blank());
        let least = filled.min_by_key(|line| line.indent());
        let width = least.map_or(0, Line::indent);
        let mut content = Excerpt::at(self.source, at);
        for line in lines {
            let margin: usize = line.text.chars().take(width).map(char::len_utf8).sum();
            content.push(&self.text[line.start + margin..line.end], line.start + margin);
        }
        (content, least.iter().flat_map(|line| line.text.chars().take(width)).collect())
    }

    pub fn heading(&mut self, level: usize, title: &str, at: usize) {
        self.prose();
        self.document.outline.open(level, title.trim().to_owned());
        self.section_starts.push(at);
    }

    /// The inside of a comment, any line of which may be a directive.
    pub fn comment(&mut self, inside: Range<usize>) {
        for line in lines(&self.text[inside.clone()]) {
            if line.text.trim_start().starts_with(directive::PREFIX) {
                let start = inside.start + line.start;
                self.comments.push(start..start + line.text.trim_end().len());
            }
        }
    }

    /// Something other than a block, so the waiting directives are for nothing.
    pub fn prose(&mut self) {
        let source = self.source;
        self.document.diagnostics.extend(self.comments.drain(..).map(|comment| {
            Diagnostic::error(Code::Directive, "no block follows this directive")
                .at(Span::new(source, comment), "")
                .help("put it just before a grammar, a diagram or a table")
        }));
    }

    /// Leaves a range out of the search for pins.
    pub fn hide(&mut self, range: Range<usize>) {
        self.not_prose.push(range);
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.document.diagnostics.push(diagnostic);
    }

    /// A code block that takes up `whole`. One in another language gives no block.
    pub fn code(
        &mut self,
        tag: &str,
        content: Excerpt,
        whole: Range<usize>,
        slot: Option<Slot>,
    ) -> Option<&mut Block> {
        let notation = Notation::tagged(tag);
        if !is_plain(tag) {
            self.hide(whole.clone());
            if notation.is_none() {
                self.prose();
                return None;
            }
        }
        let first = lines(&self.text[whole.clone()]).next().map_or("", |line| line.text.trim_end());
        let opening = self.span(whole.start..whole.start + first.len());
        let mut block = Block::new(content, notation, opening, self.document.outline.current());
        for comment in std::mem::take(&mut self.comments) {
            let span = |part: Range<usize>| {
                self.span(comment.start + part.start..comment.start + part.end)
            };
            block.directives.add(&self.text[comment.clone()], span);
        }
        block.set_slot(slot);
        if let Some((path, part)) = include::named_in(&block.text) {
            block.take_content_from(path, part);
        }
        self.document.blocks.push(block);
        self.document.blocks.last_mut()
    }

    /// Warns of the block that comes next, unless `skip` stands before it. That directive is then
    /// used up.
    pub fn warn_unless_skipped(&mut self, warning: Diagnostic) {
        let is_skip = |comment: &Range<usize>| {
            self.text[comment.clone()].split_whitespace().eq([directive::PREFIX, "skip"])
        };
        match self.comments.iter().any(is_skip) {
            true if warning.code == Code::Unsupported => self.comments.clear(),
            true => {}
            false => self.report(warning),
        }
    }

    /// Keeps the place of a list that begins here, and perhaps the directives that wait.
    pub fn begin(&mut self, takes_directives: bool) -> Waiting {
        let comments =
            if takes_directives { std::mem::take(&mut self.comments) } else { Vec::new() };
        Waiting {
            index: self.document.blocks.len(),
            section: self.document.outline.current(),
            comments,
        }
    }

    /// Adds a list of bullets, if there is an arrow in it.
    pub fn list_of_arrows(
        &mut self,
        waiting: Waiting,
        content: Excerpt,
        whole: Range<usize>,
        slot: Option<Slot>,
    ) {
        let later = std::mem::replace(&mut self.comments, waiting.comments);
        if has_arrow(content.text())
            && let Some(block) = self.code("", content, whole, slot)
        {
            (block.section, block.is_prose) = (waiting.section, true);
            self.document.blocks[waiting.index..].rotate_right(1);
        }
        self.prose();
        self.comments = later;
    }

    /// Gathers a heading such as `2.1 Open → Shut` with its like. Call it before [`Self::heading`].
    pub fn title_of_arrow(&mut self, level: usize, line: &Line) {
        if has_arrow(line.text) {
            let title = line.text.trim_start().trim_start_matches(['#', '=']).trim_start();
            let unnumbered = title.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            let title = unnumbered.strip_prefix(' ').unwrap_or(title);
            let start = line.offset_of(title);
            let title = title.split("{#").next().unwrap_or(title).trim_end_matches(['#', ' ']);
            let section = self.document.outline.parent_at(level);
            self.gather((section, true), line, start..start + title.len());
        }
    }

    /// Gathers the lines of a paragraph that all have arrows, or a first line that is an arrow in
    /// bold type and so serves as a heading.
    pub fn paragraph_of_arrows(&mut self, range: Range<usize>) {
        let lines = Vec::from_iter(lines_in(self.text, range));
        let are_all = lines.len() > 1 && lines.iter().all(|line| has_arrow(line.text));
        let is_bold = |line: &Line| {
            line.text
                .strip_prefix("**")
                .and_then(|rest| rest.split("**").next())
                .is_some_and(has_arrow)
        };
        for line in lines.iter().filter(|line| are_all || is_bold(line)) {
            let text = line.text.trim_start_matches(['>', ' ', '\t']);
            let start = line.offset_of(text);
            self.gather((self.document.outline.current(), false), line, start..start + text.len());
        }
    }

    /// Adds `item`, a part of `line`, to a list whose items stand apart in the document.
    fn gather(&mut self, list: (SectionId, bool), line: &Line, item: Range<usize>) {
        let next = self.document.blocks.len();
        let index = *self.gathered.entry(list).or_insert(next);
        if index == next {
            self.code("", Excerpt::at(self.source, line.start), line.start..line.end, None);
            let block = &mut self.document.blocks[index];
            (block.section, block.is_prose) = (list.0, true);
        }
        let content = &mut self.document.blocks[index].text;
        // The bullet is in no file, and takes no room there.
        content.push("-", item.start);
        content.push(" ", item.start);
        content.push(&self.text[item.clone()], item.start);
        content.push("\n", item.end);
    }

    pub fn finish(self) -> Document {
        let prose = pin::may_hold_pins(self.text).then(|| Excerpt::whole(self.source, self.text));
        self.finish_with(prose)
    }

    /// Ends the document, looking for pins in what is not hidden of `prose`.
    pub fn finish_with(mut self, prose: Option<Excerpt>) -> Document {
        self.prose();
        let Some(prose) = prose else { return self.document };
        let in_blocks = self.document.blocks.iter().flat_map(|block| &block.comment_lines);
        self.not_prose.extend(in_blocks.map(|line| line.range()));
        self.not_prose.sort_by_key(|range| range.start);
        let mut shown = Vec::new();
        let mut from = 0;
        for hidden in &self.not_prose {
            let [start, end] = [hidden.start, hidden.end].map(|offset| prose.offset_of(offset));
            shown.extend((from < start).then_some(from..start));
            from = from.max(end);
        }
        shown.push(from..prose.text().len());
        for pin in pin::scan(&prose.select(shown)) {
            let section = self.section_at(pin.span().start as usize);
            self.document.pins.push((section, pin));
        }
        self.document
    }

    fn section_at(&self, offset: usize) -> SectionId {
        let after = self.section_starts.partition_point(|&start| start <= offset);
        after.checked_sub(1).unwrap_or(Outline::ROOT)
    }
}

/// The lines of a text, each ended by LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (end, text.get(end..).filter(|rest| !rest.is_empty())?);
        let (line, after) = rest.split_at(rest.find(['\n', '\r']).unwrap_or(rest.len()));
        end += line.len() + if after.starts_with("\r\n") { 2 } else { after.len().min(1) };
        Some(Line { text: line, start, end })
    })
}

/// The lines in a range of `text`, with their places in all of it.
pub fn lines_in(text: &str, range: Range<usize>) -> impl Iterator<Item = Line<'_>> {
    let shift = range.start;
    lines(&text[range]).map(move |line| Line {
        start: line.start + shift,
        end: line.end + shift,
        ..line
    })
}

/// `lines` without the blank ones at the start.
pub fn unpadded<'a>(lines: &'a [Line<'a>]) -> &'a [Line<'a>] {
    &lines[lines.iter().take_while(|line| line.is_blank()).count()..]
}

pub fn is_plain(tag: &str) -> bool {
    PLAIN_TAGS.iter().any(|plain| tag.eq_ignore_ascii_case(plain))
}
