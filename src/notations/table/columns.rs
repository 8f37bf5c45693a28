//! Works out from the headings what each column holds.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::cell::steps;
use super::markup::{among, mentions, shown, unsealed, words};
use super::sheet::Sheet;
use super::states::{self, Names};
use crate::base::{Code, Diagnostic, wording};
use crate::models::Word;
use crate::models::key;
use crate::notations::Words;

const STAGES: &str = "phase|phases|stage|mode|step";
const QUALIFIERS: &str = "can|may|outgoing|entered|reached";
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
    let arrows = || {
        let column = arrow_column(sheet, &said)?;
        let own = headings.iter().position(|heading| role(heading) == Some(Role::Own));
        Some((
            own.filter(|&own| own < column && has_events(sheet, own, column)).unwrap_or(column),
            column,
        ))
    };
    (ends(sheet, headings).or_else(arrows).map(|(from, to)| list(headings, from, to)))
        .or_else(|| named_matrix(headings.first()?))
        .or_else(|| unnamed_matrix(sheet, headings))
}

/// The layout with these columns of sources and targets, and the event column that a heading names.
pub fn list(headings: &[String], from: usize, to: usize) -> Layout {
    let said: Vec<_> = headings.iter().map(|heading| words(heading)).collect();
    Layout::List { from, event: event(&said, from, to), to }
}

/// The columns of the guards and of the actions.
pub fn clauses(headings: &[String], layout: Layout) -> [Option<usize>; 2] {
    let Layout::List { from, event, to } = layout else { return [None; 2] };
    let free = || (0..headings.len()).filter(|&at| at != from && at != to && Some(at) != event);
    let begins = |list: Words, at: usize| {
        list.find(&words(&headings[at])).is_some_and(|found| found.start == 0)
    };
    // `Guard` outranks `Condition`.
    let guards = free().filter(|&at| begins(Words::Guard, at));
    let guard = guards.min_by_key(|&at| !mentions(&words(&headings[at]), "guard|guards"));
    [guard, free().find(|&at| begins(Words::Action, at))]
}

/// The column that says whether each row is allowed at all.
pub fn verdict(headings: &[String]) -> Option<usize> {
    headings.iter().position(|heading| {
        let said = words(heading);
        Words::Allowed.has(&said) && said != "possible"
    })
}

/// Whether a column of a matrix stands beside it, and is no part of it.
pub fn is_remark(heading: &str) -> bool {
    heading.is_empty() || among(&words(heading), "note|notes|description|comments|remarks")
}

pub fn is_event(said: &str) -> bool {
    leads_with(said, |word| Words::Event.has(word))
        || !said.is_ascii() && Words::Event.is_in(said) && !Words::Guard.is_in(said)
        || among(said, "触发|触发条件|触发动作|觸發|觸發條件")
}

/// Whether a heading has a word for a state, such as "status" or "phase".
pub fn is_stated(said: &str) -> bool {
    Words::State.is_in(said) || mentions(said, STAGES)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    From,
    /// `State`: the state that the row is about.
    Own,
    /// `Entered from`: the states that lead to the row's own.
    Before,
    To,
}

/// What a heading says of its column, with or without a remark, as in `From (oven)`.
pub fn role(heading: &str) -> Option<Role> {
    let (said, head) = (words(heading), states::without_remark(heading).0);
    let first = said.split(' ').next().unwrap_or("");
    let qualified = || match first {
        // As in `From crate_state`.
        "from" if is_stated(&said) => Some(Role::From),
        "to" if is_stated(&said) => Some(Role::To),
        _ => None,
    };
    let bare = || (head.len() < heading.len()).then(|| plain_role(&words(head)))?;
    plain_role(&said).or_else(bare).or_else(qualified)
}

fn plain_role(said: &str) -> Option<Role> {
    let stated = is_stated(said);
    let qualified = Words::Allowed.is_in(said) || mentions(said, QUALIFIERS);
    let mut core = said.to_owned();
    if !Words::From.has(said) && (stated || qualified || said.contains(' ')) {
        let lists = [Words::State, Words::Allowed, Words::Filler];
        core = lists.into_iter().fold(core, |core, list| list.remove(&core));
    }
    let is_core = |word: &&str| !among(word, STAGES) && !among(word, QUALIFIERS);
    let core = core.split(' ').filter(is_core).collect::<Vec<_>>().join(" ");
    match core.as_str() {
        "" if stated && !qualified => Some(Role::Own),
        "from" | "previous" if qualified => Some(Role::Before),
        core if Words::From.has(core) => Some(Role::From),
        core if Words::To.has(core) || qualified && Words::Transition.has(core) => Some(Role::To),
        core if stated && Words::Old.has(core) => Some(Role::From),
        core => (stated && Words::New.has(core)).then_some(Role::To),
    }
}

/// The columns of the sources and of the targets.
fn ends(sheet: &Sheet, headings: &[String]) -> Option<(usize, usize)> {
    let roles: Vec<_> = headings.iter().map(|heading| role(heading)).collect();
    let said = |at: usize| words(&headings[at]);
    // `Next state` outranks `Target` or `Source`, which may name something else.
    let find = |role| {
        let all = (0..roles.len()).filter(|&column| roles[column] == Some(role));
        all.min_by_key(|&at| !mentions(&said(at), "from|to") && !is_stated(&said(at)))
    };
    // `De | A` has a target, and `From | A | B` is a matrix.
    let into = || {
        let from = find(Role::From).filter(|&at| !mentions(&said(at), "from|current|source"))?;
        (from + 1..roles.len()).take(2).find(|&at| Words::Into.has(&Words::State.remove(&said(at))))
    };
    let (own, to) = (find(Role::Own), find(Role::To).or_else(into));
    // In `State | From | To`, each row may list what leads to its state and what follows it.
    let is_about = |own: usize, from: usize| {
        own < from
            && to.is_some_and(|to| is_listed_in(sheet, own, to) && has_no_repeats(sheet, own))
    };
    let from = find(Role::From).filter(|&at| {
        own.is_none_or(|own| !among(&said(at), "source|origin") && !is_about(own, at))
    });
    from.or(own).zip(to).or(find(Role::Before).zip(own))
}

/// Whether most cells of one column are among the names that another lists.
fn is_listed_in(sheet: &Sheet, column: usize, other: usize) -> bool {
    let mut names = Names::default();
    body(sheet)
        .for_each(|line| names.learn(&shown(sheet.typed(line, other)), states::Side::Source));
    let (listed, filled) = tally(sheet, |cell| Some(names.is_source(cell)))[column];
    listed * 2 > filled
}

fn has_no_repeats(sheet: &Sheet, column: usize) -> bool {
    let mut seen = FxHashSet::default();
    body(sheet).all(|line| seen.insert(sheet.typed(line, column)))
}

fn event(said: &[String], from: usize, to: usize) -> Option<usize> {
    let others = || (0..said.len()).filter(|&column| column != from && column != to);
    let is_cause = |word: &str| {
        among(word, BEFORE_TARGET)
            || !word.is_ascii() && (Words::Action.has(word) || Words::Guard.has(word))
    };
    (others().find(|&column| is_event(&said[column])))
        .or_else(|| others().find(|&column| leads_with(&said[column], |it| among(it, LIKE_EVENTS))))
        .or_else(|| others().find(|&at| at < to && leads_with(&said[at], is_cause)))
}

/// Whether a heading is about a word that `is_meant`, as something that comes in and not out.
fn leads_with(said: &str, is_meant: impl Fn(&str) -> bool) -> bool {
    let adjectives = "incoming|received|triggering|api|user|transition|input";
    let mut words = said.split(' ');
    let first = words.next().unwrap_or("");
    (is_meant(first) || among(first, adjectives) && words.any(&is_meant))
        && !mentions(said, "emitted|published|sent|raised|fired|logged|produced|id|no|number")
}

/// A column about transitions, most of whose cells hold an arrow.
fn arrow_column(sheet: &Sheet, said: &[String]) -> Option<usize> {
    let is_about = |said: &str| {
        mentions(said, "edge|arrow|from|move")
            || Words::Transition.is_in(said)
            || Words::State.is_in(said)
    };
    let tally = LazyCell::new(|| tally(sheet, |cell| Some(states::find_arrow(cell).is_some())));
    (0..said.len()).find(|&at| is_about(&said[at]) && tally[at].0 * 2 > tally[at].1)
}

/// Whether a column reads `timeout → OPEN`: its arrows lead to the states of `own`, from other words.
fn has_events(sheet: &Sheet, own: usize, column: usize) -> bool {
    let cells = |column| body(sheet).map(move |line| shown(sheet.typed(line, column)));
    let states = FxHashSet::from_iter(cells(own).map(|cell| key(&cell)));
    let (mut sources, mut targets) = (0, 0);
    for cell in cells(column) {
        for (from, to) in steps(&cell) {
            sources += usize::from(states.contains(&key(from)));
            targets += usize::from(states.contains(&key(to)));
        }
    }
    sources == 0 && targets > 1
}

/// A matrix whose corner names its axes, as `From \ To` does.
fn named_matrix(corner: &str) -> Option<Layout> {
    if !corner.contains(['\\', '/', '×', '→', '↓', '╲', '＼', '>']) {
        return None;
    }
    let axis = |word: &str| match word {
        "from" | "current" | "source" => Some(Axis::From),
        "to" | "next" | "target" | "destination" => Some(Axis::To),
        _ if !word.is_ascii() && role(word) == Some(Role::From) => Some(Axis::From),
        _ if !word.is_ascii() && role(word) == Some(Role::To) => Some(Axis::To),
        _ if Words::Event.has(word) || among(word, "input|message|action|command") => {
            Some(Axis::Event)
        }
        _ => None,
    };
    let said = words(corner);
    let mut axes: Vec<_> = said.split(' ').filter_map(axis).collect();
    if axes == [Axis::Event] && is_stated(&said) {
        let state_first = said.split(' ').next().is_some_and(is_stated);
        axes.insert(usize::from(!state_first), Axis::From);
    }
    let [mut side, mut top] = axes[..] else { return None };
    // In `From → / To ↓`, the arrows say which way each axis runs.
    if corner.find('→').zip(corner.find('↓')).is_some_and(|(across, down)| across < down) {
        (side, top) = (top, side);
    }
    ((side == Axis::From) != (top == Axis::From)).then_some(Layout::Matrix { side, top })
}

/// A matrix that shows what it is by repeating the states of its first column.
fn unnamed_matrix(sheet: &Sheet, headings: &[String]) -> Option<Layout> {
    let corner = headings.first().filter(|_| headings.len() > 2)?;
    if !words(corner).is_empty() && !matches!(role(corner), Some(Role::From | Role::Own)) {
        return None;
    }
    let name = |cell: &str| key(&unsealed(states::undecorated(cell)));
    let states: FxHashSet<_> = body(sheet).map(|at| name(&shown(sheet.typed(at, 0)))).collect();
    let top: Vec<_> = (1..headings.len()).filter(|&at| !is_remark(&headings[at])).collect();
    let repeated = top.iter().filter(|&&at| states.contains(&name(&headings[at]))).count();
    let tally = tally(sheet, |cell| {
        let is_state = states.contains(&name(cell));
        (is_state || !Names::default().refuses(cell)).then_some(is_state)
    });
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

pub fn body<'a>(sheet: &'a Sheet) -> impl Iterator<Item = usize> + 'a {
    (sheet.head.end..sheet.lines.len()).filter(|&line| !sheet.lines[line].is_rule)
}

/// For each column, how many cells pass `test`, and how many hold a word and get an answer.
fn tally(sheet: &Sheet, test: impl Fn(&str) -> Option<bool>) -> Vec<(usize, usize)> {
    let mut tally = vec![(0, 0); sheet.width()];
    for line in body(sheet) {
        for (column, counts) in tally.iter_mut().take(sheet.lines[line].cells.len()).enumerate() {
            let cell = shown(sheet.typed(line, column));
            if let Some(passes) =
                cell.contains(char::is_alphanumeric).then(|| test(&cell)).flatten()
            {
                *counts = (counts.0 + usize::from(passes), counts.1 + 1);
            }
        }
    }
    tally
}
