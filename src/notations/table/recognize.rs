//! Tells a transition table from one that merely has From and To columns.

use rustc_hash::FxHashSet;

use super::claims::Claim;
use super::columns::{self, Axis, Layout};
use super::markup::{among, mentions, words};
use super::parsed::Table;
use super::sheet::Sheet;
use super::states::{Item, Place};
use crate::base::Excerpt;
use crate::models::key;
use crate::notations::{Context, Recognition, Words};

/// Beginnings of words that tell of versions, dependencies, messages or journeys.
const ABOUT_OTHERS: &str = "depend|version|upgrad|redirect|conver|compatib|integration|communicat|\
                            import|protocol|relation|cardinal|subject|amount|distance|price";
/// Beginnings of words that tell how one set of names becomes another.
const MAPPINGS: &str = "mapping|maps|mapped|legacy|migrat|renam|equivalent|alias|parent";
/// Headings in a table of test cases, whose rows are as often of what must be refused.
const OF_TESTS: &str = "expected|expected result|pass fail";
const STATE_NAMES: &str = "idle|ready|open|active|inactive|done|new|draft|error|init|start|end|\
                           complete|success|failure|busy|on|off|review|progress|wait|sent|paid";

/// A longer table is judged by this many of its first lines, since no limit has been applied yet.
const SAMPLE: usize = 20_000;

pub fn recognize(excerpt: &Excerpt, context: &mut Context) -> Recognition {
    match Table::head(excerpt, context, SAMPLE) {
        Ok(_) if context.directives.first.is_some() => Recognition::Yes,
        Ok(table) => {
            let are_boxes = is_row_of_boxes(&table.sheet);
            match is_transition_table(table, context) {
                true => Recognition::Yes,
                false if are_boxes => Recognition::No,
                false => Recognition::Perhaps,
            }
        }
        Err(_) if is_pipe_table(excerpt) => Recognition::Perhaps,
        Err(_) => Recognition::No,
    }
}

/// The top of a grid is one line, and that of boxes side by side has gaps.
fn is_row_of_boxes(sheet: &Sheet) -> bool {
    let top = &sheet.lines[0];
    top.is_rule && sheet.text(&top.range).trim().contains("  ")
}

/// Whether the text is a pipe table of any kind, and so no drawing.
fn is_pipe_table(excerpt: &Excerpt) -> bool {
    let is_all = |sheet: &Sheet| sheet.lines.len() == SAMPLE || sheet.outside().next().is_none();
    Sheet::cut(excerpt, SAMPLE).is_some_and(|sheet| !sheet.is_grid && is_all(&sheet))
}

/// Whether a table that nobody pointed at is meant as a transition table, readable or not.
fn is_transition_table(table: Table, context: &Context) -> bool {
    let said: Vec<_> = table.headings.iter().map(|heading| words(heading)).collect();
    let is_end =
        |at| matches!(table.layout, Layout::List { from, to, .. } if at == from || at == to);
    if said.iter().enumerate().any(|(at, heading)| among(heading, OF_TESTS) && !is_end(at)) {
        return false;
    }
    if table.source.is_some() {
        return true;
    }
    let (ends, has_event) = match table.layout {
        Layout::List { from, event, to } => (
            format!("{} {}", said[from], said[to]),
            event.is_some_and(|at| columns::is_event(&said[at])),
        ),
        Layout::Matrix { side, top } => {
            (said[0].clone(), side == Axis::Event || top == Axis::Event)
        }
    };
    if table.is_by_content {
        let is_mapping = matches!(table.layout, Layout::List { from, to, .. }
            if from != to && [from, to].iter().all(|&at| is_whose_status(&said[at])));
        return !is_mapping
            && !speaks_of_others(&ends)
            && !speaks_of(&words(context.heading), MAPPINGS);
    }
    let says_states = speaks_of_machines(&ends);
    let is_list = matches!(table.layout, Layout::List { from, to, .. } if from != to);
    if says_states && is_list && (has_event || mentions(&ends, "from")) {
        return true;
    }

    let is_matrix = matches!(table.layout, Layout::Matrix { .. });
    let claims = table.with_rows().claims();
    let understood: Vec<_> = claims.iter().flatten().collect();
    let has_arrow = |claim: &&&Claim| claim.to.iter().any(|item| item.place != Place::Nothing);
    let arrows: Vec<_> = understood.iter().filter(has_arrow).collect();
    let sources = names(understood.iter().flat_map(|claim| &claim.from));
    let targets = names(understood.iter().flat_map(|claim| &claim.to));
    let all: Vec<_> = sources.union(&targets).copied().collect();
    let share = |test: &dyn Fn(&str) -> bool| {
        all.iter().filter(|name| test(name)).count() as f64 / all.len() as f64
    };
    let weighted = arrows.iter().filter(|claim| !is_list && is_measure(&claim.label)).count();
    if arrows.is_empty() || weighted * 2 > arrows.len() || !says_states && share(&is_measure) > 0.5
    {
        return false;
    }

    let heading = words(context.heading);
    let is_about_machines = says_states || speaks_of_machines(&heading);
    let titles = said.iter().take(if is_matrix { 1 } else { said.len() });
    if !is_about_machines
        && !has_event
        && titles.chain([&heading]).any(|said| speaks_of_others(said))
    {
        return false;
    }
    if all.len() > 1 && share(&|name| context.vocabulary.may_contain(name)) > 0.5 {
        return true;
    }

    // In a machine, what one row leads to another leaves.
    let source_keys: FxHashSet<_> = sources.iter().map(|name| key(name)).collect();
    let chained = targets.iter().filter(|name| source_keys.contains(&key(name))).count();
    let is_wild =
        |claim: &&Claim| claim.from.iter().any(|item| matches!(item.place, Place::Any(_)));
    let is_chained = chained > 0 && chained * 5 >= targets.len() || understood.iter().any(is_wild);
    let sounds_right = share(&sounds_like_a_state) >= 0.4;
    understood.len() * 2 >= claims.len()
        && if is_chained {
            is_about_machines || has_event || sounds_right
        } else {
            has_event && (is_list || sounds_right)
        }
}

/// "Carrier status" is, and "old status" is not. Two such columns pair the names of two machines.
fn is_whose_status(said: &str) -> bool {
    let directions = [Words::From, Words::To, Words::Old, Words::New, Words::Allowed];
    (said.ends_with(" status") || said.ends_with(" state"))
        && !directions.iter().any(|list| list.is_in(said))
}

fn speaks_of_machines(said: &str) -> bool {
    [Words::State, Words::Transition, Words::Machine].iter().any(|list| list.is_in(said))
}

fn speaks_of_others(said: &str) -> bool {
    speaks_of(said, ABOUT_OTHERS) || speaks_of(said, MAPPINGS)
}

fn speaks_of(said: &str, beginnings: &str) -> bool {
    said.split(' ').any(|word| beginnings.split('|').any(|start| word.starts_with(start)))
}

fn names<'a>(items: impl Iterator<Item = &'a Item>) -> FxHashSet<&'a str> {
    let name = |item: &'a Item| match &item.place {
        Place::State(name) => Some(name.as_str()),
        _ => None,
    };
    items.filter_map(name).collect()
}

/// Whether text is a version, a date, a time, an amount, an address or a path.
fn is_measure(text: &str) -> bool {
    let is_numeric = |word: &str| {
        let word = word.trim_start_matches(['v', 'V', '^', '~', '<', '>', '$']);
        word.starts_with(|c: char| c.is_ascii_digit()) && word.contains(['.', ':', '-', '/', '%'])
    };
    let is_version = text.strip_prefix(['v', 'V']).is_some_and(|rest| rest.parse::<u32>().is_ok());
    is_version || text.split(' ').any(is_numeric) || text.contains(['@', '/'])
}

fn sounds_like_a_state(name: &str) -> bool {
    let is_participle =
        |word: &str| word.len() > 4 && (word.ends_with("ed") || word.ends_with("ing"));
    words(name).split(' ').any(|word| is_participle(word) || among(word, STATE_NAMES))
}
