//! The text that a reader sees, with the way back to its source.

use std::ops::Range;
use std::sync::Arc;

use super::{Source, SourceId, Span};

/// Text cut from a source, without the indentation or markup around it.
///
/// Lines end in LF and no-break spaces are plain ones, so no reader has to know how a file was
/// saved.
#[derive(Debug, Clone, Default)]
pub struct Excerpt {
    source: SourceId,
    text: Arc<String>,
    /// Offsets in `text` and in the source at which an unbroken stretch begins.
    stretches: Vec<(usize, usize)>,
}

impl Excerpt {
    /// An empty excerpt that stands at `offset` in its source.
    pub fn at(source: SourceId, offset: usize) -> Self {
        Self { source, text: Arc::default(), stretches: vec![(0, offset)] }
    }

    /// The whole of a source.
    pub fn whole(source: SourceId, text: &str) -> Self {
        let mut excerpt = Self::at(source, 0);
        excerpt.push(text, 0);
        excerpt
    }

    /// As [`Self::whole`], without a copy if the text is clean as it is.
    pub fn of(id: SourceId, source: &Source) -> Self {
        match oddities(source.text()).next() {
            None => Self { text: source.shared_text(), ..Self::at(id, 0) },
            Some(_) => Self::whole(id, source.text()),
        }
    }

    /// Text that is in no file, such as a writer's output.
    pub fn detached(text: &str) -> Self {
        Self::whole(SourceId::default(), text)
    }

    /// Appends `text`, which begins at `offset` in the source.
    pub fn push(&mut self, text: &str, offset: usize) {
        let mut done = 0;
        for (at, odd) in oddities(text) {
            self.push_plain(&text[done..at], offset + done);
            done = at + odd.len();
            if odd != "\r" {
                self.push_plain(" ", offset + at);
            } else if !text[done..].starts_with('\n') {
                self.push_plain("\n", offset + at);
            }
        }
        self.push_plain(&text[done..], offset + done);
    }

    fn push_plain(&mut self, text: &str, offset: usize) {
        if text.is_empty() {
            return;
        }
        if self.origin(self.text.len()) != offset {
            self.stretches.push((self.text.len(), offset));
        }
        Arc::make_mut(&mut self.text).push_str(text);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where a range of [`Self::text`] stands in the source.
    pub fn span(&self, range: Range<usize>) -> Span {
        let start = self.origin(range.start);
        let end = if range.is_empty() { start } else { self.origin(range.end - 1) + 1 };
        Span::new(self.source, start..end.max(start))
    }

    /// Each line without its LF, and the offset in [`Self::text`] at which it begins.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.text.split_terminator('\n').scan(0, |next, line| {
            let start = std::mem::replace(next, *next + line.len() + 1);
            Some((start, line))
        })
    }

    /// The excerpt made of these ranges of [`Self::text`].
    pub fn select(&self, ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut selected = Self::at(self.source, self.origin(0));
        ranges.into_iter().for_each(|range| self.copy(range, &mut selected));
        selected
    }

    /// The excerpt with other text in place of some ranges, which must be in order.
    pub fn edited(&self, edits: impl IntoIterator<Item = (Range<usize>, impl AsRef<str>)>) -> Self {
        let mut edited = Self::at(self.source, self.origin(0));
        let mut done = 0;
        for (range, text) in edits {
            self.copy(done..range.start, &mut edited);
            edited.push_plain(text.as_ref(), self.origin(range.start));
            done = range.end;
        }
        self.copy(done..self.text.len(), &mut edited);
        edited
    }

    fn copy(&self, range: Range<usize>, to: &mut Self) {
        let first = self.stretches.partition_point(|&(at, _)| at <= range.start);
        let breaks = self.stretches[first..].iter().map(|&(at, _)| at);
        let mut start = range.start;
        for end in breaks.take_while(|&at| at < range.end).chain([range.end]) {
            to.push_plain(&self.text[start..end], self.origin(start));
            start = end;
        }
    }

    /// Where the first character that stands at or after `origin` in the source is in the text.
    pub fn offset_of(&self, origin: usize) -> usize {
        let after = self.stretches.partition_point(|&(_, start)| start < origin);
        let end = self.stretches.get(after).map_or(self.text.len(), |&(at, _)| at);
        let Some(&(at, start)) = self.stretches[..after].last() else { return 0 };
        self.text.ceil_char_boundary(end.min(at + origin - start))
    }

    fn origin(&self, offset: usize) -> usize {
        let after = self.stretches.partition_point(|&(at, _)| at <= offset);
        let (at, origin) = after.checked_sub(1).map_or((0, 0), |last| self.stretches[last]);
        origin + offset - at
    }
}

/// Each carriage return and no-break space, with its offset.
fn oddities(text: &str) -> impl Iterator<Item = (usize, &'static str)> {
    const ODD: [&str; 4] = ["\r", "\u{a0}", "\u{2007}", "\u{202f}"];
    let first_bytes = memchr::memchr3_iter(b'\r', 0xC2, 0xE2, text.as_bytes());
    first_bytes.filter_map(|at| Some((at, *ODD.iter().find(|&odd| text[at..].starts_with(odd))?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_text_is_cleaned_and_keeps_its_places() {
        let saved = "a\u{a0}b\r\ncd\r\n";
        let excerpt = Excerpt::detached(saved);
        assert_eq!(excerpt.text(), "a b\ncd\n");
        assert_eq!(&saved[excerpt.span(2..3).range()], "b");
        assert_eq!(&saved[excerpt.span(4..6).range()], "cd");
        let offsets = (0..=saved.len()).map(|origin| excerpt.offset_of(origin));
        assert_eq!(Vec::from_iter(offsets), [0, 1, 2, 2, 3, 3, 4, 5, 6, 6, 7]);
    }

    #[test]
    fn a_shared_text_is_cleaned_as_a_copied_one_is() {
        for saved in ["a → b\n", "a\u{2007}→\u{202f}§\u{a0}\r"] {
            let shared = Excerpt::of(SourceId::default(), &Source::new("a", saved));
            let copied = Excerpt::detached(saved);
            assert_eq!((shared.text, shared.stretches), (copied.text, copied.stretches));
        }
        assert_eq!(Excerpt::detached("a\u{2007}→\u{202f}§\u{a0}\r").text(), "a → § \n");
    }

    #[test]
    fn a_selection_keeps_its_places() {
        let saved = "one\r\ntwo\r\nthree\r\n";
        let selected = Excerpt::detached(saved).select([0..4, 8..14]);
        assert_eq!(selected.text(), "one\nthree\n");
        assert_eq!(&saved[selected.span(4..9).range()], "three");
    }
}
