//! Works out from the headings what each column holds.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::markup::{among, mentions, shown, unsealed, words};
use super::sheet::Sheet;
use super::states;
use crate::base::{Code, Diagnostic, wording};
use crate::models::Word;
use crate::models::key;

pub const STATE_WORDS: &str = "state|states|status|statuses|phase|phases|stage|mode|step";
const QUALIFIERS: &str = "valid|allowed|permitted|legal|possible|can|may|outgoing|entered|reached";
const EVENTS: &str = "event|events|trigger|triggers|triggered";
const LIKE_EVENTS: &str =
    "message|method|input|command|signal|stimulus|operation|label|on|via|cause|transition|call";
/// These name the event only where they stand before the target, as in `From | Action | To`.
const BEFORE_TARGET: &str = "action|condition|conditions|when";
const REMARKS: &str = "|note|notes|description|comment|comments|remarks|meaning|terminal|final";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Each row leads from its sources to its targets. Where `from` and `to` are one column, its
    /// cells read `A → B`.
    List { from: usize, event: Option<usize>, to: usize },
    /// The first column and the headings are two axes, and the cells hold the third.
    Matrix { side: Axis, top: Axis },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    From,
    Event,
    To,
}

/// Each heading as it is shown.
pub fn headings(sheet: &Sheet) -> Vec<String> {
    let mut headings = vec![String::new(); sheet.width()];
    for line in sheet.head.clone() {
        for (column, heading) in headings.iter_mut().take(sheet.lines[line].cells.len()).enumerate()
        {
            *heading += " ";
            *heading += &shown(sheet.typed(line, column));
        }
    }
    headings.iter().map(|heading| heading.trim().to_owned()).collect()
}

/// The layout that a `columns` directive gives.
pub fn directed(headings: &[String], columns: &[Word; 3]) -> Result<Layout, Diagnostic> {
    let headings: Vec<_> = headings.iter().map(|heading| unsealed(heading)).collect();
    let find = |word: &Word| {
        headings.iter().position(|heading| key(heading) == key(&word.text)).ok_or_else(|| {
            let message = format!("this table has no column {}", wording::quoted(&word.text));
            Diagnostic::error(Code::Directive, message)
                .at(word.span, "")
                .help(format!("its columns are {}", wording::list(&headings, "and")))
        })
    };
    let [from, event, to] = columns;
    let event = (!event.text.is_empty()).then(|| find(event)).transpose()?;
    Ok(Layout::List { from: find(from)?, event, to: find(to)? })
}

pub fn layout(sheet: &Sheet, headings: &[String]) -> Option<Layout> {
    let said: Vec<_> = headings.iter().map(|heading| words(heading)).collect();
    let list = |(from, to)| Layout::List { from, event: event(&said, from, to), to };
    let arrows = || arrow_column(sheet, &said).map(|column| (column, column));
    (ends(&said).or_else(arrows).map(list))
        .or_else(|| named_matrix(headings.first()?))
        .or_else(|| unnamed_matrix(sheet, headings))
}

/// The column that says whether each row is allowed at all.
pub fn verdict(headings: &[String]) -> Option<usize> {
    headings.iter().position(|heading| among(&words(heading), "allowed|valid|permitted|legal"))
}

/// Whether a column of a matrix stands beside it, and is no part of it.
pub fn is_remark(heading: &str) -> bool {
    heading.is_empty() || among(&words(heading), "note|notes|description|comments|remarks")
}

pub fn is_event(said: &str) -> bool {
    leads_with(said, EVENTS)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    From,
    /// `State`: the state that the row is about.
    Own,
    /// `Entered from`: the states that lead to the row's own.
    Before,
    To,
}

fn role(said: &str) -> Option<Role> {
    let (stated, qualified) = (mentions(said, STATE_WORDS), mentions(said, QUALIFIERS));
    let is_core = |word: &&str| {
        !among(word, STATE_WORDS) && !among(word, QUALIFIERS) && !among(word, "s|name|the")
    };
    let core = said.split(' ').filter(is_core).collect::<Vec<_>>().join(" ");
    let from = "from|current|source|src|origin";
    let to = "to|next|target|targets|destination|dest|dst|successors|becomes|transitions|\
              transitions to|transition to|transitions out|next transitions|goes to|go to|\
              moves to|move to|leads to|exits|exits to|exit to|exit transitions";
    match core.as_str() {
        "" if stated && !qualified => Some(Role::Own),
        "from" | "previous" if qualified => Some(Role::Before),
        core if among(core, from) => Some(Role::From),
        core if among(core, to) => Some(Role::To),
        "transition" if qualified => Some(Role::To),
        _ if !stated => None,
        core if among(core, "old|previous|prior|present|before|start|starting|initial") => {
            Some(Role::From)
        }
        core => among(core, "new|result|resulting|after|end|ending|final").then_some(Role::To),
    }
}

/// The columns of the sources and of the targets.
fn ends(said: &[String]) -> Option<(usize, usize)> {
    let roles: Vec<_> = said.iter().map(|said| role(said)).collect();
    // `Next state` outranks `Target` or `Source`, which may name something else.
    let find = |role| {
        let all = (0..roles.len()).filter(|&column| roles[column] == Some(role));
        all.min_by_key(|&at| !mentions(&said[at], "from|to") && !mentions(&said[at], STATE_WORDS))
    };
    let own = find(Role::Own);
    let from = find(Role::From).filter(|&at| own.is_none() || !among(&said[at], "source|origin"));
    from.or(own).zip(find(Role::To)).or(find(Role::Before).zip(own))
}

fn event(said: &[String], from: usize, to: usize) -> Option<usize> {
    let others = || (0..said.len()).filter(|&column| column != from && column != to);
    (others().find(|&column| is_event(&said[column])))
        .or_else(|| others().find(|&column| leads_with(&said[column], LIKE_EVENTS)))
        .or_else(|| others().find(|&at| at < to && leads_with(&said[at], BEFORE_TARGET)))
}

/// Whether a heading is about one of `list`, as something that comes in and not out.
fn leads_with(said: &str, list: &str) -> bool {
    let adjectives = "incoming|received|triggering|api|user|transition|input";
    let mut words = said.split(' ');
    let first = words.next().unwrap_or("");
    (among(first, list) || among(first, adjectives) && words.any(|word| among(word, list)))
        && !mentions(said, "emitted|published|sent|raised|fired|logged|produced|id|no|number")
}

/// A column about transitions, most of whose cells hold an arrow.
fn arrow_column(sheet: &Sheet, said: &[String]) -> Option<usize> {
    let about = "transition|transitions|state|states|status|edge|arrow|from|move";
    let tally = LazyCell::new(|| tally(sheet, |cell| states::find_arrow(cell).is_some()));
    (0..said.len()).find(|&at| mentions(&said[at], about) && tally[at].0 * 2 > tally[at].1)
}

/// A matrix whose corner names its axes, as `From \ To` does.
fn named_matrix(corner: &str) -> Option<Layout> {
    let axis = |word: &str| match word {
        "from" | "current" | "source" => Some(Axis::From),
        "to" | "next" | "target" | "destination" => Some(Axis::To),
        _ if among(word, EVENTS) || among(word, "input|message|action|command") => {
            Some(Axis::Event)
        }
        _ => None,
    };
    let said = words(corner);
    let mut axes: Vec<_> = said.split(' ').filter_map(axis).collect();
    if axes == [Axis::Event] && mentions(&said, STATE_WORDS) {
        let state_first = said.split(' ').next().is_some_and(|word| among(word, STATE_WORDS));
        axes.insert(usize::from(!state_first), Axis::From);
    }
    let [mut side, mut top] = axes[..] else { return None };
    // In `From → / To ↓`, the arrows say which way each axis runs.
    if corner.find('→').zip(corner.find('↓')).is_some_and(|(across, down)| across < down) {
        (side, top) = (top, side);
    }
    let divided = corner.contains(['\\', '/', '×', '→', '↓', '╲', '＼', '>']);
    (divided && (side == Axis::From) != (top == Axis::From)).then_some(Layout::Matrix { side, top })
}

/// A matrix that shows what it is by repeating the states of its first column.
fn unnamed_matrix(sheet: &Sheet, headings: &[String]) -> Option<Layout> {
    let corner = words(headings.first()?);
    if !corner.is_empty() && !matches!(role(&corner), Some(Role::From | Role::Own)) {
        return None;
    }
    let name = |cell: &str| key(&unsealed(states::undecorated(cell)));
    let states: FxHashSet<_> = body(sheet).map(|at| name(&shown(sheet.typed(at, 0)))).collect();
    let top: Vec<_> = (1..headings.len()).filter(|&at| !is_remark(&headings[at])).collect();
    let repeated = top.iter().filter(|&&at| states.contains(&name(&headings[at]))).count();
    let tally = tally(sheet, |cell| states.contains(&name(cell)));
    let (named, filled) = top.iter().fold((0, 0), |(a, b), &at| (a + tally[at].0, b + tally[at].1));
    let describes = top.iter().any(|&at| among(&words(&headings[at]), REMARKS));
    let top = match () {
        () if top.len() < 2 => return None,
        () if repeated * 2 > top.len() => Axis::To,
        () if named * 3 > filled * 2 && !describes => Axis::Event,
        () => return None,
    };
    Some(Layout::Matrix { side: Axis::From, top })
}

fn body<'a>(sheet: &'a Sheet) -> impl Iterator<Item = usize> + 'a {
    (sheet.head.end..sheet.lines.len()).filter(|&line| !sheet.lines[line].is_rule)
}

/// For each column, how many cells pass `test`, and how many hold a word.
fn tally(sheet: &Sheet, test: impl Fn(&str) -> bool) -> Vec<(usize, usize)> {
    let mut tally = vec![(0, 0); sheet.width()];
    for line in body(sheet) {
        for (column, counts) in tally.iter_mut().take(sheet.lines[line].cells.len()).enumerate() {
            let cell = shown(sheet.typed(line, column));
            if cell.contains(char::is_alphanumeric) {
                *counts = (counts.0 + usize::from(test(&cell)), counts.1 + 1);
            }
        }
    }
    tally
}
