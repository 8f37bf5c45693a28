//! Works out what each column holds from its cells, by the names of the document's other blocks.
//!
//! Each cell is looked at alone, so the choice never depends on which arrows those blocks have.

use rustc_hash::FxHashSet;

use super::cell::{find_arrow, label, pieces, steps, undecorated, without_remark};
use super::columns::{self, Axis, Layout, Role};
use super::markup::{among, shown, unsealed, words};
use super::sheet::Sheet;
use super::states::{Item, Names, Place, Side};
use crate::base::Excerpt;
use crate::models::vocabulary::bare;
use crate::models::{Vocabulary, key};
use crate::notations::{Context, Words};

/// A longer table is judged by this many rows, and a wider one by this many columns.
const MOST_ROWS: usize = 500;
const MOST_COLUMNS: usize = 200;
/// A cell of more words than this is no name.
const LONGEST_NAME: usize = 4;

/// The cells of a table, column by column.
pub struct Cells<'a> {
    headings: &'a [String],
    columns: Vec<Vec<String>>,
    vocabulary: &'a Vocabulary,
}

impl<'a> Cells<'a> {
    /// `None` for a table that has no known name at all, as most have not.
    pub fn new(sheet: &Sheet, headings: &'a [String], vocabulary: &'a Vocabulary) -> Option<Self> {
        if vocabulary.is_empty() && !vocabulary.has_events() {
            return None;
        }
        let (lines, width) =
            (|| columns::body(sheet).take(MOST_ROWS), sheet.width().min(MOST_COLUMNS));
        let is_known = |cell: &str| {
            let first = bare(cell).split([' ', ',', '`', '*']).next().unwrap_or("");
            let is_short = cell.split(' ').nth(LONGEST_NAME).is_none();
            vocabulary.contains(first)
                || is_short && (vocabulary.contains(bare(cell)) || vocabulary.has_event(bare(cell)))
                || cell.contains(['→', '>'])
        };
        let mut typed = lines().flat_map(|line| (0..width).map(move |at| sheet.typed(line, at)));
        let column = |at| lines().map(|line| shown(sheet.typed(line, at))).collect();
        typed.any(is_known).then(|| Self {
            headings,
            columns: (0..width).map(column).collect(),
            vocabulary,
        })
    }

    /// The layout that the cells show, unless the one that the headings give will do.
    pub fn layout(&self, headed: Option<Layout>) -> Option<Layout> {
        let holds_states = |at: usize| self.columns.get(at).is_some_and(|it| self.are_states(it));
        match headed {
            Some(Layout::List { from, to, .. })
                if from != to && !(holds_states(from) && holds_states(to)) => {}
            Some(_) => return None,
            None => {}
        }
        let states: Vec<_> = (0..self.columns.len()).filter(|&at| holds_states(at)).collect();
        let list = |(from, to)| columns::list(self.headings, from, to);
        (self.matrix(&states).filter(|_| headed.is_none()))
            .or_else(|| self.arrows().or_else(|| self.ends(&states)).map(list))
    }

    /// The layout with the column that holds the other blocks' events as its event column.
    pub fn with_events(&self, layout: Layout) -> Layout {
        let Layout::List { from, event, to } = layout else { return layout };
        if !self.vocabulary.has_events() {
            return layout;
        }
        let count = |at: usize| {
            let labels = self.columns.get(at).into_iter().flatten().map(|cell| label(cell));
            let labels = labels.filter(|label| !label.is_empty());
            tally(labels.map(|label| self.vocabulary.has_event(&label)))
        };
        let headed = event.map_or(0, |at| count(at).0);
        let others = (0..self.columns.len()).rev().filter(|&at| at != from && at != to);
        // With fewer, the column is one of remarks that now and then repeat a label.
        let holding = others.map(|at| (at, count(at))).filter(|&(at, (known, all))| {
            let fewest = if columns::is_remark(&self.headings[at]) { all * 4 } else { all * 3 };
            known > headed.max(1) && known * 4 >= fewest
        });
        let best = holding.max_by_key(|&(_, (known, _))| known);
        Layout::List { from, event: best.map(|(at, _)| at).or(event), to }
    }

    /// Whether most of the cells that name anything name known states.
    fn are_states(&self, cells: &[String]) -> bool {
        // Most columns are prose, and half of one is enough to show it.
        let mut unknown = 0;
        let judged = cells.iter().filter_map(|cell| self.is_state(cell)).take_while(|&is_known| {
            unknown += usize::from(!is_known);
            2 * unknown <= cells.len() + 1
        });
        let (known, all) = tally(judged);
        known >= 2 && known * 2 > all
    }

    /// `None` for a cell that may stand among states and names none, such as a dash or "any".
    fn is_state(&self, cell: &str) -> Option<bool> {
        let names = Names::new(self.vocabulary);
        if !cell.contains(char::is_alphanumeric) || names.refuses(cell) {
            return None;
        }
        let items = names.items(cell, Side::Target).or_else(|_| names.items(cell, Side::Source));
        let Ok(items) = items else { return Some(false) };
        let is_known = |item: &Item| match &item.place {
            Place::State(name) => Some(self.vocabulary.has_state(name)),
            _ => None,
        };
        let (known, all) = tally(items.iter().filter_map(is_known));
        (all > 0).then_some(known * 2 >= all)
    }

    /// A matrix with states along one edge, and along the other edge or in its cells.
    fn matrix(&self, states: &[usize]) -> Option<Layout> {
        let top = (1..self.columns.len()).filter(|&at| !columns::is_remark(&self.headings[at]));
        let top: Vec<_> = top.collect();
        let headings: Vec<_> = top.iter().map(|&at| self.headings[at].clone()).collect();
        let may_hold_states = |&at: &usize| {
            let (known, all) = tally(self.columns[at].iter().filter_map(|it| self.is_state(it)));
            known * 2 >= all
        };
        let inner: Vec<_> = top.iter().flat_map(|&at| self.columns[at].clone()).collect();
        let is_filled_with_states = top.len() > 1
            && top.iter().all(may_hold_states)
            && self.are_states(&inner)
            && headings.iter().all(|heading| columns::role(heading).is_none());
        let (side, top) = match (states.first() == Some(&0), self.are_states(&headings)) {
            (true, true) if is_target_first(&self.headings[0]) => (Axis::To, Axis::From),
            (true, true) => (Axis::From, Axis::To),
            (true, false) if is_filled_with_states => (Axis::From, Axis::Event),
            (false, true) if is_filled_with_states => (Axis::Event, Axis::From),
            _ => return None,
        };
        Some(Layout::Matrix { side, top })
    }

    /// The column whose cells read `A → B`.
    fn arrows(&self) -> Option<(usize, usize)> {
        let is_arrow = |cell: &String| {
            let is_known = |end| self.is_state(end) != Some(false);
            let steps = steps(cell);
            !steps.is_empty() && steps.iter().all(|&(from, to)| is_known(from) && is_known(to))
        };
        let has_source = |cell: &String| find_arrow(cell).is_some_and(|(at, _)| at.start > 0);
        let at = self.columns.iter().position(|cells| {
            let filled = cells.iter().filter(|cell| !cell.is_empty());
            let (arrows, all) = tally(filled.map(|cell| has_source(cell) && is_arrow(cell)));
            arrows >= 2 && arrows * 2 > all
        })?;
        Some((at, at))
    }

    /// The sources are in the left of two columns of states, unless a heading says otherwise.
    fn ends(&self, states: &[usize]) -> Option<(usize, usize)> {
        let says =
            |at: usize, lists: [Words; 2]| lists.iter().any(|it| it.is_in(&self.headings[at]));
        let is_from = |at: usize| {
            says(at, [Words::From, Words::Old]) && !says(at, [Words::To, Words::New])
                || columns::role(&self.headings[at]) == Some(Role::Before)
        };
        let is_to = |at: usize| says(at, [Words::To, Words::New]) && !is_from(at);
        let (from, to) = match *states {
            [left, right] if (is_to(left) || is_from(right)) && !is_from(left) && !is_to(right) => {
                (right, left)
            }
            [left, right] => (left, right),
            [first, ref rest @ ..] => {
                let mut targets = rest.iter().filter(|&&at| is_to(at));
                (first, *targets.next().filter(|_| targets.next().is_none())?)
            }
            [] => return None,
        };
        let names = |cell: &str| -> Vec<_> {
            pieces(cell).into_iter().map(|it| key(&unsealed(without_remark(it).0))).collect()
        };
        let rows = self.columns[from].iter().zip(&self.columns[to]);
        let rows: Vec<_> = rows.map(|(from, to)| (names(from), names(to))).collect();
        let sources: FxHashSet<_> = rows.iter().flat_map(|(from, _)| from).collect();
        // A column of captions repeats the states, and one of some other machine never leads on.
        let (odd, all) = tally(rows.iter().map(|(from, to)| from == to || from.len() > 2));
        let leads_on = rows
            .iter()
            .any(|(from, to)| to.iter().any(|name| sources.contains(name) && !from.contains(name)));
        (odd * 2 < all && leads_on).then_some((from, to))
    }
}

/// The layout and the source of a table that has only targets, under a heading such as "From Idle".
pub fn section(headings: &[String], context: &Context) -> Option<(Layout, String)> {
    let is_target = |heading: &String| {
        columns::role(heading) == Some(Role::To)
            && (columns::is_stated(&words(heading)) || words(heading) == "to")
    };
    let to = headings.iter().position(is_target)?;
    let mut captions = [context.introduction, context.heading].into_iter();
    let source = captions.find_map(|caption| source(&shown(caption), context.vocabulary))?;
    Some((columns::list(headings, headings.len(), to), source))
}

/// The state in a caption such as `2.1 From Idle (client)`, `State: Idle` or `Idle`.
fn source(caption: &str, vocabulary: &Vocabulary) -> Option<String> {
    let is_number = |c: char| c.is_ascii_digit() || c == '.' || c == ' ';
    let caption = undecorated(caption.trim_start_matches(is_number)).trim_end_matches([':', '：']);
    let caption = without_remark(caption).0;
    let (lead, rest) = caption.split_once(' ').unwrap_or_default();
    let rest = rest.strip_prefix("from ").filter(|_| Words::Transition.is_in(lead)).or(among(
        &words(lead),
        "from|leaving",
    )
    .then_some(rest));
    let name = rest.unwrap_or(caption);
    let bare = Words::State.remove(name.strip_prefix("the ").unwrap_or(name));
    let bare = bare.trim_matches([':', '：', ' ']);
    let known = [name, bare].into_iter().find(|name| vocabulary.has_state(name));
    let is_short = bare.split(' ').count() <= LONGEST_NAME && !bare.is_empty();
    known.or((rest.is_some() && is_short).then_some(bare)).map(str::to_owned)
}

/// The names in a table that says what each state means, and nothing of where it leads.
pub fn described_states(excerpt: &Excerpt, is_about_states: impl Fn() -> bool) -> Vec<String> {
    let Some(sheet) = Sheet::cut(excerpt, MOST_ROWS) else { return Vec::new() };
    let headings = columns::headings(&sheet);
    let Some(column) = headings.iter().position(|it| !among(&words(it), "|no|id|code")) else {
        return Vec::new();
    };
    let said = words(&headings[column]);
    let is_of_states = columns::role(&headings[column]) == Some(Role::Own)
        || Words::State.find(&said).is_some_and(|found| found.end == said.len())
        || among(&said, "name|value|enum|variant|constant") && is_about_states();
    if !is_of_states {
        return Vec::new();
    }
    let cells = columns::body(&sheet).map(|line| shown(sheet.typed(line, column)));
    let names = cells.map(|cell| unsealed(without_remark(&cell).0));
    let is_name = |name: &String| {
        name.contains(char::is_alphabetic) && name.split(' ').count() <= LONGEST_NAME
    };
    names.filter(is_name).collect()
}

/// Whether the corner of a matrix names its targets first, as `Para \ De` does.
fn is_target_first(corner: &str) -> bool {
    Words::To
        .find(corner)
        .zip(Words::From.find(corner))
        .is_some_and(|(to, from)| to.start < from.start)
}

/// How many of the answers are yes, and how many there are.
fn tally(answers: impl Iterator<Item = bool>) -> (usize, usize) {
    answers.fold((0, 0), |(yes, all), answer| (yes + usize::from(answer), all + 1))
}
