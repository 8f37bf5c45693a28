//! What a cell says about states: names, lists of them, markers and wildcards.
//!
//! All text here is as `markup` shows it, with its literal parts sealed.

use rustc_hash::FxHashSet;

use super::cell::CROSSES;
pub use super::cell::{
    find_arrow, is_absent, is_ditto, pieces, split, undecorated, without_remark,
};
use super::markup::{among, mentions, unsealed, words};
use crate::models::{Vocabulary, key};
use crate::notations::Words;

/// More words than this are a sentence, unless the table uses them as a source and as a target.
const LONGEST_NAME: usize = 6;
/// How many names are enough to see whether two blocks share any.
const SAMPLE: usize = 100;

const INITIAL: &str = "initial|initial state|start|start state";
const STARTS: &str = "create|created|creation|entry|absent|nonexistent|no|not|none|does";
const ENDS: &str = "exit|done|deleted|removed|destroyed|gone|terminated|dropped|stop";
/// Beginnings of the names that authors like to decorate with a cross.
const FAILURES: &str = "fail|err|reject|cancel|den|declin|abort|expir|block|invalid|revok|dead";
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
    Any(Wildcard),
}

/// Every state, or every one of some kind.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Wildcard {
    /// Whether terminal states are left out.
    pub live: bool,
    pub except: Vec<String>,
    /// What the key of a state must begin and end with. `*_WAIT` gives only an end.
    pub affixes: [String; 2],
}

impl Wildcard {
    pub fn fits(&self, key: &str) -> bool {
        key.starts_with(&self.affixes[0]) && key.ends_with(&self.affixes[1])
    }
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

/// The names by which a doubtful cell is settled: those that the table lists on each side, and
/// those of the document's other blocks.
#[derive(Default)]
pub struct Names<'a> {
    sources: FxHashSet<String>,
    targets: FxHashSet<String>,
    /// The targets that are written without a cross.
    uncrossed: FxHashSet<String>,
    others: Option<&'a Vocabulary>,
}

impl<'a> Names<'a> {
    pub fn new(others: &'a Vocabulary) -> Self {
        Self { others: Some(others).filter(|others| !others.is_empty()), ..Self::default() }
    }

    pub fn learn(&mut self, cell: &str, side: Side) {
        let keys = if side == Side::Source { &mut self.sources } else { &mut self.targets };
        for piece in pieces(cell) {
            keys.extend([piece, without_remark(piece).0].map(name_key));
        }
        if side == Side::Target && !cell.contains(CROSSES) {
            self.uncrossed.extend(pieces(cell).into_iter().map(name_key));
        }
    }

    pub fn is_source(&self, text: &str) -> bool {
        self.sources.contains(&name_key(text))
    }

    pub fn is_on_both_sides(&self, text: &str) -> bool {
        self.is_source(text) && self.targets.contains(&name_key(text))
    }

    /// Whether another block has this name.
    pub fn is_borrowed(&self, text: &str) -> bool {
        self.others.is_some_and(|others| others.contains(&unsealed(undecorated(text))))
    }

    fn is_known(&self, text: &str) -> bool {
        self.is_source(text) || self.targets.contains(&name_key(text)) || self.is_borrowed(text)
    }

    /// Whether `text` is a name as it stands, whatever else it might be taken for.
    fn is_name(&self, text: &str) -> bool {
        self.is_on_both_sides(text) || self.is_borrowed(text)
    }

    /// What a cell lists, or else the part of it that cannot be understood.
    pub fn items(&self, cell: &str, side: Side) -> Result<Vec<Item>, String> {
        let only = |place| Ok(vec![Item { place, mark: None, remarked: false }]);
        let cell = self.spelled_out(cell).unwrap_or(cell);
        let is_no_name = |it: &Option<Wildcard>| match it {
            Some(_) => !self.is_borrowed(cell),
            None => !self.is_name(cell),
        };
        if let Some(wildcard) = self.wildcard(cell).filter(is_no_name) {
            let wildcard = wildcard.filter(|_| side == Side::Source);
            return only(Place::Any(wildcard.ok_or_else(|| unsealed(cell))?));
        }
        if side == Side::Target && self.is_crossed_out(cell) {
            return only(Place::Nothing);
        }
        let mut listed = pieces(cell);
        if listed.len() > 1 && self.is_borrowed(cell) {
            listed = vec![undecorated(cell)];
        }
        let mut items = Vec::new();
        for piece in listed {
            let (head, remark) = self.without_gloss(piece);
            let other = remark.trim_matches(['(', ')', ' ']).strip_prefix("or ");
            let mark = mark(remark);
            let is_name = mark.is_none() && other.is_none() && self.is_name(piece);
            let (head, remarked) = match is_name && !is_absent(head) {
                true => (piece, false),
                false => (head, mark.is_none() && other.is_none() && !remark.is_empty()),
            };
            for name in
                self.alternatives(head).into_iter().chain(other.into_iter().flat_map(pieces))
            {
                let place = self.place(name, side).ok_or_else(|| unsealed(piece))?;
                let is_terminal = place == Place::Void && Words::Terminal.is_in(name);
                let mark = mark.or(is_terminal.then_some(Mark::Terminal));
                items.push(Item { place, mark, remarked });
            }
        }
        if items.is_empty() { Err(unsealed(cell)) } else { Ok(items) }
    }

    /// Whether a cell of a matrix says that its event does nothing there.
    pub fn refuses(&self, cell: &str) -> bool {
        let head = without_remark(cell).0;
        let is_refusal = among(&words(head), REFUSALS) || cell.starts_with(CROSSES);
        is_absent(head) || is_refusal && !self.is_source(head) && !self.is_borrowed(head)
    }

    /// The list in `any open state (A, B)` or `any of A, B`, which says what the wildcard means.
    fn spelled_out<'t>(&self, cell: &'t str) -> Option<&'t str> {
        let (head, list) = cell.split_once(['(', ':']).or_else(|| cell.split_once(" of "))?;
        let list = list.strip_suffix(')').unwrap_or(list).trim();
        let names: Vec<_> = pieces(list).into_iter().flat_map(|it| split(it, &["/"])).collect();
        let is_wildcard = Words::Any.find(head).is_some_and(|found| found.start == 0);
        let excepts = mentions(&words(head), "except|excluding|but|than|not");
        (is_wildcard && !excepts && names.len() > 1 && names.iter().all(|it| self.is_known(it)))
            .then_some(list)
    }

    /// `❌ Paid` says that there is no such arrow, but `❌ Failed` may be how that state is shown.
    fn is_crossed_out(&self, cell: &str) -> bool {
        let name = name_key(without_remark(cell).0);
        let is_failure = FAILURES.split('|').any(|start| name.starts_with(start));
        cell.starts_with(CROSSES)
            && !cell.starts_with('🔴')
            && !is_absent(without_remark(cell).0)
            && pieces(cell).len() == 1
            && (self.uncrossed.contains(&name) || !is_failure)
    }

    /// As [`without_remark`]. After a name that another block has, the remark may also be a
    /// payload, a translation or a few words, as in `error(Kind)`, `PAID 已付` and `PAID at last`.
    fn without_gloss<'t>(&self, piece: &'t str) -> (&'t str, &'t str) {
        let (head, remark) = without_remark(piece);
        let Some((name, rest)) = head.find([' ', '(', '{', ':']).map(|at| head.split_at(at)) else {
            return (head, remark);
        };
        let gloss = rest.trim_start();
        let is_gloss = gloss.starts_with(['(', '{', ':']) && !gloss.starts_with("::")
            || name.is_ascii() && gloss.starts_with(|c: char| c.is_alphabetic() && c > '\u{36f}')
            || is_shouted(name) && name.len() > 1 && gloss.starts_with(char::is_lowercase);
        let lists = || gloss.split([' ', '(', ')', ':']).any(|word| self.is_known(word));
        if is_gloss && self.is_borrowed(name) && !self.is_name(head) && !lists() {
            return (name, rest);
        }
        (head, remark)
    }

    /// `A/B`, `A·B` and `A and B` may be one name or two.
    fn alternatives<'t>(&self, text: &'t str) -> Vec<&'t str> {
        if self.is_borrowed(text) {
            return vec![text];
        }
        let slashed = split(text, &["/"]);
        let are_words = slashed.iter().all(|part| part.chars().count() > 1);
        let any_known = slashed.iter().any(|part| self.is_known(part));
        let all_known = slashed.iter().all(|part| self.is_known(part));
        if slashed.len() > 1 && (all_known || are_words && (any_known || !self.is_name(text))) {
            return slashed;
        }
        let dotted = split(text, &["·", "・", "，", "／", "；"]);
        if dotted.len() > 1 && !self.is_name(text) && dotted.iter().any(|part| self.is_known(part))
        {
            return dotted;
        }
        let joiner = Words::Or.find(text).map(|at| vec![&text[..at.start], &text[at.end..]]);
        let spaced = self.others.map(|_| text.split(' ').collect()).filter(|_| !self.is_name(text));
        let mut lists = [split(text, &[" and ", " & "])].into_iter().chain(joiner).chain(spaced);
        let is_list = |parts: &Vec<&str>| {
            parts.len() > 1 && parts.iter().all(|part| !part.is_empty() && self.is_known(part))
        };
        lists.find(is_list).unwrap_or_else(|| vec![text])
    }

    fn place(&self, text: &str, side: Side) -> Option<Place> {
        let text = undecorated(text);
        let said = words(text);
        let inside = text.strip_prefix(['(', '[', '<', '（']);
        let inside = inside.and_then(|rest| rest.strip_suffix([')', ']', '>', '）']));
        let bracketed = inside.is_some();
        let is_source = side == Side::Source;
        // `NONE` or `SAME` may well be a state.
        let is_plain = bracketed || !self.is_name(text) && !is_shouted(text);
        let is_nothing = is_plain && Words::Nothing.has(&said);
        let first = said.split(' ').next().unwrap_or("");
        Some(match text {
            "[*]" | "(*)" | "●" | "◉" | "⊙" | "⦿" => Place::Marker,
            _ if is_source && (is_absent(text) || is_nothing || self.is_start(text)) => {
                Place::Marker
            }
            _ if is_absent(text) || is_nothing && !bracketed => Place::Nothing,
            _ if is_nothing => Place::Void,
            _ if is_plain && Words::Same.has(&said) => return (!is_source).then_some(Place::Same),
            _ if bracketed && is_source && (Words::Start.has(first) || among(first, STARTS)) => {
                Place::Marker
            }
            _ if bracketed && !is_source && Words::Terminal.has(&said) => Place::Void,
            _ if bracketed && !is_source && mentions(&said, ENDS) => Place::Marker,
            _ if bracketed => match inside.filter(|name| self.is_borrowed(name)) {
                Some(name) => Place::State(unsealed(name)),
                None if is_source => return Words::Start.is_in(text).then_some(Place::Marker),
                // As in `(none, it is final)` and `(terminal: nothing follows)`.
                None if self.says_no_more(&said) => Place::Void,
                None => return None,
            },
            _ if is_plain && !is_source && is_terminal_word(&said) => Place::Void,
            _ => Place::State(unsealed(self.name(text, side)?)),
        })
    }

    /// Whether words begin with "none" or "terminal", and name no state that would follow after all.
    fn says_no_more(&self, said: &str) -> bool {
        let begins = |list: Words| list.find(said).is_some_and(|found| found.start == 0);
        (begins(Words::Nothing) || begins(Words::Terminal))
            && !said.split(' ').any(|word| self.is_name(word))
    }

    /// `New` is the start if nothing leads to it, and the blocks that show these states lack it.
    fn is_start(&self, text: &str) -> bool {
        let Some(others) = self.others.filter(|_| Words::Start.has(&words(text))) else {
            return false;
        };
        !self.is_borrowed(text)
            && !self.targets.contains(&name_key(text))
            && self.targets.iter().take(SAMPLE).any(|name| others.contains(name))
    }

    fn name<'t>(&self, text: &'t str, side: Side) -> Option<&'t str> {
        if self.is_borrowed(text) && !words(text).is_empty() {
            return Some(text);
        }
        let led = Words::Lead.strip(text).filter(|_| side == Side::Target);
        let is_state = |rest: &&str| self.is_source(rest) || self.is_borrowed(rest);
        // As in `Status.PAID` and `Status::Paid`.
        let qualified = text.rsplit_once(['.', ':']).filter(|_| !text.contains(' '));
        if let Some((_, name)) = qualified
            .filter(|(kind, name)| kind.to_lowercase().contains("stat") && self.is_borrowed(name))
        {
            return Some(name);
        }
        if self.is_on_both_sides(text) && !words(text).is_empty() {
            return Some(text);
        }
        let text = led.filter(is_state).unwrap_or(text);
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
    fn wildcard(&self, cell: &str) -> Option<Option<Wildcard>> {
        if let Some(affixes) = self.affixes(cell) {
            return Some(Some(Wildcard { affixes, ..Wildcard::default() }));
        }
        let lower = cell.to_ascii_lowercase();
        let exceptions =
            ["except for ", "except ", "excluding ", "other than ", "but not ", "but "];
        let cut =
            exceptions.iter().find_map(|word| lower.find(word).map(|at| (at, at + word.len())));
        let (head, rest) = cut.map_or((cell, ""), |(end, start)| (&cell[..end], &cell[start..]));
        let said = words(head);
        let starred = head.trim_matches(['(', ')', ' ']) == "*" || head.starts_with("* ");
        let begins = |list: Words| list.find(&said).is_some_and(|found| found.start == 0);
        if !(starred || begins(Words::Any) && !head.contains('_') || begins(Words::Live)) {
            return None;
        }
        let kind = [Words::Any, Words::State, Words::Filler];
        let kind = kind.into_iter().fold(said.clone(), |said, list| list.remove(&said));
        let kind = kind.strip_prefix("other").unwrap_or(&kind).trim();
        // "Any active state" is every state that is not terminal, unless one is called so.
        let is_live = Words::Live.has(kind) || among(kind, "active|live") && !self.is_known(kind);
        let mut wildcard = Wildcard { live: is_live, ..Wildcard::default() };
        let rest = rest.trim_end_matches([')', ' ']);
        for name in pieces(rest).into_iter().flat_map(|piece| split(piece, &["/", " and "])) {
            match self.is_known(name) {
                true => wildcard.except.push(unsealed(undecorated(name))),
                false if among(&words(name), "terminal|terminal states|final|final states") => {
                    wildcard.live = true
                }
                false => return Some(None),
            }
        }
        Some((is_live || kind.is_empty()).then_some(wildcard))
    }

    /// What names begin and end with, if the cell reads `*_WAIT`, `any _WAIT` or `HALTED_*`.
    fn affixes(&self, cell: &str) -> Option<[String; 2]> {
        if !cell.contains('_') || self.is_name(cell) {
            return None;
        }
        let (head, _) = cell.split_once(" (").unwrap_or((cell, ""));
        let any = head.get(..3).filter(|word| word.eq_ignore_ascii_case("any"));
        let pattern = any.map_or(head, |word| head[word.len()..].trim_start());
        let pattern = pattern.strip_suffix(" state").unwrap_or(pattern);
        let is_word = |text: &&str| text.chars().all(|c| c.is_alphanumeric() || c == '_');
        let end = pattern.strip_prefix("*_").or(any.and(pattern.strip_prefix('_')));
        match (pattern.strip_suffix("_*").filter(is_word), end.filter(is_word)) {
            (Some(start), _) => Some([key(start), String::new()]),
            (_, end) => Some([String::new(), key(end?)]),
        }
    }
}

/// Whether text is in capitals, as `IDLE` is.
fn is_shouted(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

/// `End` and `Final` are often states, and `terminal` never is.
fn is_terminal_word(said: &str) -> bool {
    among(said, "terminal|terminal state|final state|estado final|终态|終態|終端|종료 상태")
}

/// Whether a cell that shows `name` means that one state, whatever the rest of its table holds.
pub fn is_plain_name(name: &str) -> bool {
    let only = [Item { place: Place::State(name.to_owned()), mark: None, remarked: false }];
    let is_read = |side| Names::default().items(name, side).is_ok_and(|items| items == only);
    let count = |brackets: &str| name.matches(|c| brackets.contains(c)).count();
    is_read(Side::Source)
        && is_read(Side::Target)
        && !is_ditto(name)
        && !name.contains(['·', '・', '，', '／', '；'])
        && Words::Or.find(name).is_none_or(|joiner| joiner.len() == name.len())
        && !Names::default().refuses(name)
        && !["/", " and ", " & "].iter().any(|joiner| name.contains(joiner))
        && Words::Lead.strip(name).is_none_or(str::is_empty)
        && count("([{") == count(")]}")
}

pub fn is_mark(text: &str) -> bool {
    mark(text).is_some()
}

fn mark(remark: &str) -> Option<Mark> {
    let said = words(remark.split([',', ';']).next()?);
    let terminal = Words::Terminal.has(&said).then_some(Mark::Terminal);
    terminal.or(among(&said, INITIAL).then_some(Mark::Initial))
}

fn name_key(text: &str) -> String {
    key(&unsealed(undecorated(text)))
}
