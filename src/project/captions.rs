//! What the headings over a block, and the sentence before it, say about it.

use rustc_hash::FxHashSet;

use super::Sketch;
use crate::base::{SourceId, Span};
use crate::documents::{Block, Outline, SectionId};
use crate::models;
use crate::notations::{Words, among};

/// Bytes. How far before a block its introduction, or the words of its heading, are looked for.
const REACH: usize = 400;
const HEADING_REACH: usize = 20_000;

/// Words that may stand before "states" in a heading without saying whose states they are.
const GENERAL: &str = "a|an|the|of|and|all|full|complete|detailed|visual|valid|allowed|possible|\
                       core|main|basic|overall|finite|formal|current|next|from|per|terminal|final|\
                       initial|error|failure|normal|other|mermaid|ascii|text|table|diagram|完整|全体";
/// Beside "forbidden", these say that it is transitions that are meant.
const MOVES: &str = "move|moves|change|changes|path|paths|arrows|edges|flow|flows|jumps|steps";

/// The text of one document, and its headings.
#[derive(Clone, Copy)]
pub struct Captions<'a> {
    pub source: SourceId,
    pub text: &'a str,
    pub outline: &'a Outline,
}

impl<'a> Captions<'a> {
    pub fn heading(&self, block: &Block) -> &'a str {
        self.outline.title(block.section)
    }

    /// The last sentence of the paragraph just before the block, or nothing.
    pub fn introduction(&self, block: &Block) -> &'a str {
        self.placed_introduction(block).1
    }

    /// Whose states the block's heading says that it shows.
    pub fn owner(&self, block: &Block) -> Vec<String> {
        owner(self.heading(block)).unwrap_or_default()
    }

    /// The text from the heading over the block to the next, or as near to that as can be told.
    pub fn surroundings(&self, block: &Block) -> &'a str {
        let (start, before) = self.before(block, HEADING_REACH);
        let at = start + before.len();
        let after = &self.text[at..self.text.floor_char_boundary(at + HEADING_REACH)];
        let start = start + before.rfind(self.heading(block)).unwrap_or(0);
        &self.text[start..at + after.find("\n#").unwrap_or(after.len())]
    }

    /// Whether the block's own heading or introduction speaks of a state machine.
    pub fn is_titled_states(&self, block: &Block) -> bool {
        [self.heading(block), self.introduction(block)].into_iter().any(speaks_of_states)
    }

    /// Whether the introduction, the heading or the one above that speaks of a state machine.
    pub fn is_about_states(&self, block: &Block) -> bool {
        let headings = self.headings(block.section).take(2);
        headings.chain([self.introduction(block)]).any(speaks_of_states)
    }

    /// As [`Self::is_about_states`], but any heading over the block will do.
    pub fn is_within_states(&self, block: &Block) -> bool {
        self.headings(block.section).chain([self.introduction(block)]).any(speaks_of_states)
    }

    /// Whether the block is said to show an earlier or a possible design.
    pub fn is_other_version(&self, block: &Block) -> bool {
        let label = Some(self.introduction(block)).filter(|sentence| is_label(sentence));
        self.headings(block.section).take(2).chain(label).any(|it| Words::Version.is_in(it))
    }

    /// Whether a heading that is over only one of two sections says that it holds examples or tests.
    pub fn is_one_a_story(&self, sections: [SectionId; 2]) -> bool {
        let common = self.outline.common(sections[0], sections[1]);
        let below = |section| self.outline.around(section).take_while(|&outer| outer != common);
        let mut titles = sections.into_iter().flat_map(below).map(|it| self.outline.title(it));
        // A machine may well have a state called `Testing`, or be that of a test run.
        titles.any(|title| {
            Words::Story.is_in(title) && !speaks_of_states(title) && !is_shouted(title)
        })
    }

    /// Whether the block is said to list what must not happen.
    pub fn forbids(&self, block: &Block) -> bool {
        let (introduction, heading) = (self.introduction(block), self.heading(block));
        let is_label = is_label(introduction) || introduction.ends_with([':', '：']);
        if is_label && forbids(introduction, true) {
            return true;
        }
        // Under "Invalid transitions", a table may still be introduced as the valid ones.
        let allows = is_label && Words::Allowed.is_in(&Words::Forbidden.remove(introduction));
        let outer = self.headings(block.section).nth(1).unwrap_or("");
        let is_nested = speaks_of_moves(outer) && forbids(outer, false);
        !allows && (forbids(heading, false) || is_nested && !Words::Allowed.is_in(heading))
    }

    /// The words that introduce the block as a part of a machine, such as "the happy path". A
    /// heading counts only if `is_of_block`, and not of the whole document. For what `is_path`, with
    /// no branch, a word such as "primary" is enough.
    pub fn sketch(&self, block: &Block, is_of_block: bool, is_path: bool) -> Option<Sketch> {
        let words = |text: &str| {
            let is_undone = Words::Whole.is_in(text) || Words::Forbidden.is_in(text);
            let usual = || Words::Usual.find(text).filter(|_| is_path);
            Words::Sketch.find(text).or_else(usual).filter(|_| !is_undone)
        };
        let (start, introduction) = self.placed_introduction(block);
        let introduces = is_label(introduction) || introduction.ends_with([':', '：']);
        let range = match words(introduction).filter(|_| introduces) {
            Some(found) => start + found.start..start + found.end,
            None => {
                let heading = self.heading(block);
                let said = &heading[words(heading).filter(|_| is_of_block)?];
                let (start, before) = self.before(block, HEADING_REACH);
                let at = before.rfind(heading).and_then(|at| Some(at + heading.find(said)?));
                let at = at.or_else(|| before.rfind(said)).map(|at| start + at);
                at.map_or(block.opening.range(), |at| at..at + said.len())
            }
        };
        Some(Sketch { inferred: true, span: Span::new(self.source, range) })
    }

    /// Whether headings give two sections to different things, as "Job states" and "Run states" do.
    /// A heading that names one of the states, as "Idle state" does, names no such thing.
    pub fn name_two_machines(
        &self,
        sections: [SectionId; 2],
        is_state: impl Fn(&str) -> bool,
    ) -> bool {
        let common = self.outline.common(sections[0], sections[1]);
        let [a, b] = sections.map(|section| {
            let below = self.outline.around(section).take_while(|&outer| outer != common);
            let owners = below.filter_map(|section| owner(self.outline.title(section)));
            let owners = owners.filter(|words| !is_state(&words.join(" ")));
            owners.flatten().collect::<FxHashSet<_>>()
        });
        !a.is_empty() && !b.is_empty() && a != b && (a.is_disjoint(&b) || a.len().min(b.len()) > 1)
    }

    /// Nearest first.
    fn headings(&self, section: SectionId) -> impl Iterator<Item = &'a str> {
        self.outline.around(section).map(|section| self.outline.title(section))
    }

    /// At most `reach` bytes before the block's first line, and where they start.
    fn before(&self, block: &Block, reach: usize) -> (usize, &'a str) {
        let end = self.text.floor_char_boundary(block.opening.range().start);
        let start = self.text.ceil_char_boundary(end.saturating_sub(reach));
        (start, &self.text[start..end])
    }

    fn placed_introduction(&self, block: &Block) -> (usize, &'a str) {
        let (start, before) = self.before(block, REACH);
        let is_line_end = |c| c == '\n' || c == '\r';
        let last_line = |text: &'a str| text.rsplit(is_line_end).next().unwrap_or("").trim_start();
        let is_margin = |c: char| c.is_whitespace() || c == '>';
        // Comments, and attributes such as AsciiDoc's `[source]`, may stand between.
        let mut rest = before[..before.rfind(is_line_end).unwrap_or(0)].trim_end_matches(is_margin);
        while ["<!--", "[", "{:"].iter().any(|opener| last_line(rest).starts_with(opener)) {
            rest = rest[..rest.len() - last_line(rest).len()].trim_end_matches(is_margin);
        }
        let line = last_line(rest);
        if line.starts_with(['#', '|', '<']) || !line.contains(char::is_alphabetic) {
            return (start, "");
        }
        let line = line.trim_end_matches(['*', '_']);
        let sentence = line.rmatch_indices(". ").next().map_or(0, |(at, stop)| at + stop.len());
        let sentence = &line[sentence..];
        (start + rest.len() - last_line(rest).len() + line.len() - sentence.len(), sentence)
    }
}

fn speaks_of_states(text: &str) -> bool {
    [Words::State, Words::Transition, Words::Machine].iter().any(|list| list.is_in(text))
}

fn is_shouted(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

fn speaks_of_moves(text: &str) -> bool {
    Words::Transition.is_in(text) || words(text).any(|word| among(&word, MOVES))
}

/// Whether text is a caption in a few words, and no sentence.
fn is_label(text: &str) -> bool {
    words(text).count() <= 4 && text.chars().count() <= 40 && !text.ends_with(['.', '。'])
}

/// "Invalid transitions" does, but not "403 Forbidden" or "All other transitions are invalid".
fn forbids(text: &str, is_sentence: bool) -> bool {
    if !Words::Forbidden.is_in(text) {
        return false;
    }
    let rest = Words::Forbidden.remove(text);
    let is_numbering = |word: &String| word.len() < 3 && word.chars().all(|c| c.is_ascii_digit());
    let is_alone = words(&rest).all(|word| is_numbering(&word));
    let points = is_sentence && words(text).any(|word| among(&word, "this|these|following"));
    // "Invalid transitions throw an error:" speaks of them, and lists something else.
    let is_caption = !is_sentence || points || is_label(text.split('(').next().unwrap_or(text));
    (is_alone || points || speaks_of_moves(text) || !is_sentence && Words::State.is_in(text))
        && is_caption
        && !Words::Allowed.is_in(&rest)
        && !Words::Others.is_in(&rest)
}

/// The words that say whose states a heading is about: `glaze batch` in "Glaze batch states" or in
/// "GlazeBatchStatus".
fn owner(heading: &str) -> Option<Vec<String>> {
    let heading = Vec::from_iter(models::words(heading)).join(" ");
    let found = [Words::State, Words::Machine].into_iter().filter_map(|list| list.find(&heading));
    let before = &heading[..found.map(|range| range.start).min()?];
    let is_own = |word: &String| word.contains(char::is_alphabetic) && !among(word, GENERAL);
    Some(words(before).filter(is_own).collect())
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}
