//! Edits to a text that is made of lines, gathered in any order and then made at once.

use std::ops::Range;

pub struct Lines<'a> {
    text: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, edits: Vec::new() }
    }

    /// The text as it was. Every offset here is into this.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The lines that `range` touches, without the last line end.
    pub fn around(&self, range: Range<usize>) -> Range<usize> {
        let start = self.text[..range.start].rfind('\n').map_or(0, |at| at + 1);
        start..self.text[range.end..].find('\n').map_or(self.text.len(), |at| range.end + at)
    }

    /// Puts `lines`, indented alike, in the place of a statement. With none, a line that held
    /// nothing else goes too.
    pub fn replace(&mut self, range: Range<usize>, lines: &[String]) {
        let whole = self.around(range.clone());
        let rest = [&self.text[whole.start..range.start], &self.text[range.end..whole.end]];
        if lines.is_empty()
            && rest.iter().all(|rest| rest.trim_matches([' ', '\t', ';']).is_empty())
        {
            self.edits.push((whole.start..self.text.len().min(whole.end + 1), String::new()));
        } else {
            let joiner = format!("\n{}", self.indent(range.start));
            self.edits.push((range, lines.join(&joiner)));
        }
    }

    /// Adds lines above the one that holds `at`, indented like it. Gives their place.
    pub fn insert_above(&mut self, at: usize, lines: &[String]) -> usize {
        self.insert(self.around(at..at).start, self.indent(at), lines)
    }

    pub fn insert_below(&mut self, at: usize, lines: &[String]) -> usize {
        self.insert(self.text.len().min(self.around(at..at).end + 1), self.indent(at), lines)
    }

    /// Adds lines below the last that is not blank.
    pub fn append(&mut self, lines: &[String]) -> usize {
        self.insert_below(self.text.trim_end().len(), lines)
    }

    fn insert(&mut self, at: usize, indent: &str, lines: &[String]) -> usize {
        let is_open = at == self.text.len() && !self.text.ends_with('\n');
        let line =
            |line| if is_open { format!("\n{indent}{line}") } else { format!("{indent}{line}\n") };
        self.edits.push((at..at, lines.iter().map(line).collect()));
        at
    }

    fn indent(&self, at: usize) -> &'a str {
        let line = &self.text[self.around(at..at)];
        &line[..line.len() - line.trim_start().len()]
    }

    /// An edit that lies inside another is void.
    pub fn finish(mut self) -> String {
        self.edits
            .sort_by_key(|(range, _)| (range.start, !range.is_empty(), usize::MAX - range.end));
        let (mut out, mut done) = (String::new(), 0);
        for (range, new) in &self.edits {
            if let Some(before) = self.text.get(done..range.start) {
                out.extend([before, new]);
                done = range.end;
            }
        }
        out + &self.text[done..]
    }
}
