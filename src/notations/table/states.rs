//! What a cell says about states: names, lists of them, markers and wildcards.
//!
//! All text here is as `markup` shows it, with its literal parts sealed.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::markup::{among, mentions, unsealed, words};
use crate::models::key;

/// More words than this are a sentence, unless the table uses them as a source and as a target.
const LONGEST_NAME: usize = 6;

const ARROWS: [&str; 14] =
    ["<-->", "<->", "↔", "⇄", "⟷", "-->", "->", "=>", "→", "⟶", "⇒", "➜", "➔", "➡"];
/// How many of [`ARROWS`] have two heads.
const TWO_HEADED: usize = 5;

const SEPARATORS: [&str; 9] = [",", ";", "\n", "|", " / ", " or ", " OR ", " · ", "、"];
const TERMINAL: &str = "terminal|terminal state|final|final state|end|end state";
const INITIAL: &str = "initial|initial state|start|start state";
const ABSENT: &str = "none|n a|na|null|nil|nothing|empty|no transitions|no further transitions";
const STARTS: &str = "new|init|create|created|creation|begin|entry|absent|nonexistent|non existent";
const ENDS: &str = "exit|done|deleted|removed|destroyed|gone|terminated|dropped|stop";
const SAME: &str = "same|same state|same status|self|itself|unchanged|no change|no state change|\
                    no status change|stay|stays|remain|remains|self loop";
const LEADS: &str =
    "go to |goto |back to |return to |stay in |stays |stay |remains |remain in |to ";
const REFUSALS: &str = "ignore|ignored|reject|refuse|invalid|illegal|forbidden|not allowed|no op|\
                        noop|no|x|err|impossible|cannot happen";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Source,
    Target,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    State(String),
    /// The start as a source, and the end as a target.
    Marker,
    /// `(none)` or `(terminal)` as a target: the end if an event leads there, else no arrow.
    Void,
    /// A dash as a target: no arrow.
    Nothing,
    /// The row's source.
    Same,
    /// Every state but those with these names, and but the terminal ones if `live`.
    Any {
        live: bool,
        except: Vec<String>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Initial,
    Terminal,
}

impl Mark {
    /// The line that marks a box in this way.
    pub fn line(self) -> &'static str {
        match self {
            Self::Initial => "(initial)",
            Self::Terminal => "(terminal)",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    pub place: Place,
    pub mark: Option<Mark>,
    /// Whether words beside the state were set aside.
    pub remarked: bool,
}

/// The keys of what a table lists on each side, by which a doubtful cell is settled.
#[derive(Default)]
pub struct Vocabulary {
    sources: FxHashSet<String>,
    targets: FxHashSet<String>,
}

impl Vocabulary {
    pub fn learn(&mut self, cell: &str, side: Side) {
        let keys = if side == Side::Source { &mut self.sources } else { &mut self.targets };
        for piece in pieces(cell) {
            keys.extend([piece, without_remark(piece).0].map(name_key));
        }
    }

    pub fn is_source(&self, text: &str) -> bool {
        self.sources.contains(&name_key(text))
    }

    fn is_known(&self, text: &str) -> bool {
        self.is_source(text) || self.targets.contains(&name_key(text))
    }

    pub fn is_on_both_sides(&self, text: &str) -> bool {
        self.is_source(text) && self.targets.contains(&name_key(text))
    }

    /// What a cell lists, or else the part of it that cannot be understood.
    pub fn items(&self, cell: &str, side: Side) -> Result<Vec<Item>, String> {
        let is_no_name = |place: &Option<Place>| place.is_some() || !self.is_on_both_sides(cell);
        if let Some(place) = self.wildcard(cell).filter(is_no_name) {
            let place = place.filter(|_| side == Side::Source).ok_or_else(|| unsealed(cell))?;
            return Ok(vec![Item { place, mark: None, remarked: false }]);
        }
        let mut items = Vec::new();
        for piece in pieces(cell) {
            let (head, remark) = without_remark(piece);
            let other = remark.trim_matches(['(', ')', ' ']).strip_prefix("or ");
            let mark = mark(remark);
            let is_name = mark.is_none() && other.is_none() && self.is_on_both_sides(piece);
            let (head, remarked) = match is_name && !is_absent(head) {
                true => (piece, false),
                false => (head, mark.is_none() && other.is_none() && !remark.is_empty()),
            };
            for name in
                self.alternatives(head).into_iter().chain(other.into_iter().flat_map(pieces))
            {
                let place = self.place(name, side).ok_or_else(|| unsealed(piece))?;
                let mark = if place == Place::Void { mark.or(self::mark(name)) } else { mark };
                items.push(Item { place, mark, remarked });
            }
        }
        if items.is_empty() { Err(unsealed(cell)) } else { Ok(items) }
    }

    /// Whether a cell of a matrix says that its event does nothing there.
    pub fn refuses(&self, cell: &str) -> bool {
        let head = without_remark(cell).0;
        is_absent(head) || among(&words(head), REFUSALS) && !self.is_source(head)
    }

    /// `A/B` and `A and B` may be one name or two.
    fn alternatives<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let slashed = split(text, &["/"]);
        let joined = split(text, &[" and ", " & "]);
        let are_words = slashed.iter().all(|part| part.chars().count() > 1);
        let any_known = slashed.iter().any(|part| self.is_known(part));
        let all_known = slashed.iter().all(|part| self.is_known(part));
        if all_known && slashed.len() > 1
            || are_words && slashed.len() > 1 && (any_known || !self.is_on_both_sides(text))
        {
            slashed
        } else if joined.iter().all(|part| self.is_known(part)) {
            joined
        } else {
            vec![text]
        }
    }

    fn place(&self, text: &str, side: Side) -> Option<Place> {
        let text = undecorated(text);
        let said = words(text);
        let bracketed = text.starts_with(['(', '[', '<']) && text.ends_with([')', ']', '>']);
        let is_source = side == Side::Source;
        // `NONE` or `SAME` may well be a state.
        let is_plain = bracketed || !self.is_on_both_sides(text) && text != text.to_uppercase();
        let first = said.split(' ').next().unwrap_or("");
        Some(match text {
            "[*]" | "(*)" | "●" | "◉" | "⊙" | "⦿" => Place::Marker,
            _ if is_absent(text) && is_source => Place::Marker,
            _ if is_absent(text) => Place::Nothing,
            _ if is_plain && among(&said, ABSENT) && is_source => Place::Marker,
            _ if is_plain && among(&said, ABSENT) => {
                if bracketed {
                    Place::Void
                } else {
                    Place::Nothing
                }
            }
            _ if is_plain && among(&said, SAME) => return (!is_source).then_some(Place::Same),
            _ if bracketed && is_source => {
                let starts = among(&said, INITIAL) || among(first, STARTS);
                return (starts || among(first, "no|not|none|does")).then_some(Place::Marker);
            }
            _ if bracketed && among(&said, TERMINAL) => Place::Void,
            _ if bracketed => return mentions(&said, ENDS).then_some(Place::Marker),
            _ if is_plain && !is_source && among(&said, "terminal|terminal state|final state") => {
                Place::Void
            }
            _ => Place::State(unsealed(self.name(text, side)?)),
        })
    }

    fn name<'a>(&self, text: &'a str, side: Side) -> Option<&'a str> {
        if self.is_on_both_sides(text) && !words(text).is_empty() {
            return Some(text);
        }
        let leads = LEADS.split('|').filter(|_| side == Side::Target);
        let mut rests = leads.filter_map(|lead| {
            text.split_at_checked(lead.len()).filter(|(start, _)| start.eq_ignore_ascii_case(lead))
        });
        let text = rests.find(|(_, rest)| self.is_source(rest)).map_or(text, |(_, rest)| rest);
        let said = words(text);
        let vague = "any|all|the|previous|prior|same|back|depends|see|varies|then|else|either|etc";
        let is_prose = said.is_empty()
            || text.split_whitespace().count() > LONGEST_NAME
            || text.contains(' ') && among(said.split(' ').next()?, vague) && !self.is_source(text)
            || among(&said, "previous|varies|various|tbd|etc")
            || text.contains(['*', '=', '~', '…'])
            || find_arrow(text).is_some();
        (!is_prose).then_some(text)
    }

    /// `Some` if the cell is a wildcard, with its meaning if that is clear.
    fn wildcard(&self, cell: &str) -> Option<Option<Place>> {
        let lower = cell.to_ascii_lowercase();
        let exceptions =
            ["except for ", "except ", "excluding ", "other than ", "but not ", "but "];
        let cut =
            exceptions.iter().find_map(|word| lower.find(word).map(|at| (at, at + word.len())));
        let (head, rest) = cut.map_or((cell, ""), |(end, start)| (&cell[..end], &cell[start..]));
        let said = words(head);
        let mut said = said.split(' ').filter(|word| !among(word, "|state|states|status|other"));
        let first = said.next();
        let starred = head.trim_matches(['(', ' ']) == "*" || head.starts_with("* ");
        let is_word = first.is_some_and(|word| among(word, "any|all|every")) && !head.contains('_');
        if !starred && !is_word && !among(&words(head), "non terminal|non terminal states") {
            return None;
        }
        let said: String = first.filter(|_| !is_word).into_iter().chain(said).collect();
        let mut live = among(&said, "nonterminal|nonfinal|notterminal");
        let mut except = Vec::new();
        let rest = rest.trim_end_matches([')', ' ']);
        for name in pieces(rest).into_iter().flat_map(|piece| split(piece, &["/", " and "])) {
            match self.is_known(name) {
                true => except.push(unsealed(undecorated(name))),
                false if among(&words(name), "terminal|terminal states|final|final states") => {
                    live = true
                }
                false => return Some(None),
            }
        }
        let is_clear = said.is_empty() || among(&said, "nonterminal|nonfinal|notterminal");
        Some(is_clear.then_some(Place::Any { live, except }))
    }
}

/// Whether a cell that shows `name` means that one state, whatever the rest of its table holds.
pub fn is_plain_name(name: &str) -> bool {
    let only = [Item { place: Place::State(name.to_owned()), mark: None, remarked: false }];
    let is_read = |side| Vocabulary::default().items(name, side).is_ok_and(|items| items == only);
    let count = |brackets: &str| name.matches(|c| brackets.contains(c)).count();
    is_read(Side::Source)
        && is_read(Side::Target)
        && !is_ditto(name)
        && !Vocabulary::default().refuses(name)
        && !["/", " and ", " & "].iter().any(|joiner| name.contains(joiner))
        && !LEADS.split('|').any(|lead| name.to_ascii_lowercase().starts_with(lead))
        && count("([{") == count(")]}")
}

/// The first arrow outside brackets, and whether it has two heads.
pub fn find_arrow(text: &str) -> Option<(Range<usize>, bool)> {
    let (range, which) = outside_brackets(text, &ARROWS).next()?;
    Some((range, which < TWO_HEADED))
}

/// The parts of a cell between the separators that always list.
pub fn pieces(cell: &str) -> Vec<&str> {
    let mut pieces: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    let breaks = outside_brackets(cell, &SEPARATORS).map(|(range, _)| range);
    for gap in breaks.chain(std::iter::once(cell.len()..cell.len())) {
        let text = cell[start..gap.start].trim();
        // A remark may stand on a line of its own.
        match pieces.last_mut().filter(|_| text.starts_with('(') && cell[..start].ends_with('\n')) {
            Some(last) => last.end = gap.start,
            None if text.is_empty() => {}
            None => pieces.push(start..gap.start),
        }
        start = gap.end;
    }
    let bare = |range: Range<usize>| {
        let text = cell[range].trim();
        undecorated(["or ", "and "].iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text))
    };
    pieces.into_iter().map(bare).collect()
}

/// The parts of `text` between those of `separators` that are outside brackets.
pub fn split<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (gap, _) in outside_brackets(text, separators) {
        parts.push(text[start..gap.start].trim());
        start = gap.end;
    }
    parts.push(text[start..].trim());
    parts
}

/// A state without the arrow, bullet, emoji or footnote sign beside it.
pub fn undecorated(text: &str) -> &str {
    let is_picture = |c: char| {
        matches!(c, '\u{2300}'..='\u{23ff}' | '\u{25a0}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}')
            || matches!(c, '\u{1f000}'..='\u{1faff}' | '\u{fe0f}' | '\u{200d}' | '•' | ' ' | '\n')
    };
    let text = text.trim();
    let rest = ARROWS[TWO_HEADED..].iter().chain(&["- "]).find_map(|lead| text.strip_prefix(lead));
    let bare = rest.unwrap_or(text).trim_start_matches(is_picture);
    let bare = bare.trim_end_matches(|c| is_picture(c) || "¹²³⁴⁵†‡.".contains(c));
    let unstarred = bare.trim_end_matches('*');
    let bare = if unstarred.ends_with(char::is_alphanumeric) { unstarred } else { bare };
    if bare.is_empty() { text } else { bare }
}

/// Whether a cell holds only a dash, or a sign like one.
pub fn is_absent(text: &str) -> bool {
    let signs = "-–—―−∅·✗✘✕×❌✖🚫⛔\u{fe0f} ";
    !text.is_empty() && text.chars().all(|c| signs.contains(c)) || among(text, "N/A|n/a")
}

pub fn is_ditto(text: &str) -> bool {
    among(text, "\"|''|”|〃|↑|^|^^") || among(&words(text), "ditto|same as above")
}

pub fn is_mark(text: &str) -> bool {
    mark(text).is_some()
}

/// A piece without the remark that follows it, and the remark.
pub fn without_remark(piece: &str) -> (&str, &str) {
    let openers = [" (", "\n(", " [", "（", " — ", " – ", " - ", " if ", " when "];
    let start = outside_brackets(piece, &openers).next().map_or(piece.len(), |(gap, _)| gap.start);
    let (head, remark) = piece.split_at(start);
    (undecorated(head), remark)
}

fn mark(remark: &str) -> Option<Mark> {
    let said = words(remark.split([',', ';']).next()?);
    let terminal = among(&said, TERMINAL).then_some(Mark::Terminal);
    terminal.or(among(&said, INITIAL).then_some(Mark::Initial))
}

fn name_key(text: &str) -> String {
    key(&unsealed(undecorated(text)))
}

/// Where each of `patterns` stands outside brackets, and which it is. Matches do not overlap.
/// No pattern begins with a letter or a digit.
fn outside_brackets<'a>(
    text: &'a str,
    patterns: &'a [&str],
) -> impl Iterator<Item = (Range<usize>, usize)> + 'a {
    let (mut depth, mut done) = (0usize, 0);
    text.char_indices().filter_map(move |(at, c)| {
        let is_outside = depth == 0 && at >= done;
        match c {
            '(' | '[' | '{' | '（' => depth += 1,
            ')' | ']' | '}' | '）' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let may_begin = is_outside && !c.is_ascii_alphanumeric();
        let found = |pattern: &&str| text[at..].starts_with(pattern);
        let which = may_begin.then(|| patterns.iter().position(found))??;
        done = at + patterns[which].len();
        Some((at..done, which))
    })
}
