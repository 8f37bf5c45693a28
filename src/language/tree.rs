//! One parse of a text that matches.
//!
//! The sets of a run are kept, at one number a character. The derivation is then walked from its
//! end to its start, and each set is worked out once more to see why its items are there.

use std::ops::Range;

use super::chart::{Cause, Chart, Item};
use super::network::ACCEPT;
use super::text::Text;
use crate::automata::Exhausted;
use crate::meaning::RuleId;

/// A rule and the text that it matches. In a parse, each comes before those within it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Branch {
    pub rule: RuleId,
    pub depth: usize,
    pub range: Range<usize>,
}

/// Leaves out the rules that match no text. `chart` must take no shortcuts.
pub fn parse(
    chart: &mut Chart,
    rule: RuleId,
    text: Text,
    budget: usize,
) -> Result<Vec<Branch>, Exhausted> {
    chart.restart(budget);
    let mut set = chart.first(rule)?;
    let mut trail = Vec::new();
    for (offset, unit) in text.each() {
        trail.push((set, unit, offset as u32));
        set = chart.next(set, unit)?;
        if chart.remembered() > budget / 2 {
            return Err(Exhausted);
        }
    }

    let mut branches = Vec::new();
    // The rules whose end has been passed: the item that each returned to, and its end.
    let mut open: Vec<(Item, usize)> = Vec::new();
    let (mut goal, mut offset) = (Item { state: ACCEPT, frame: 0 }, text.end());
    loop {
        let before = trail.pop();
        match before {
            Some((set, unit, _)) => chart.advance(set, unit)?,
            None => chart.begin(rule)?,
        }
        let mut at = chart.items.iter().position(|&(item, _)| item == goal);
        while let Some((item, cause)) = at.map(|at| chart.items[at]) {
            at = match cause {
                Cause::Read(reader) => {
                    goal = reader;
                    None
                }
                Cause::Skipped(from) => Some(from),
                Cause::Returned(from) => {
                    open.push((item, offset));
                    Some(from)
                }
                Cause::Called => open.pop().and_then(|(back, end)| {
                    let called = chart.network.nodes[item.state as usize].rule;
                    if offset < end {
                        let (rule, depth) = (called as RuleId, open.len());
                        branches.push(Branch { rule, depth, range: offset..end });
                    }
                    caller(chart, called, back)
                }),
            };
        }
        let Some((.., start)) = before else { break };
        offset = start as usize;
    }
    if branches.is_empty() {
        branches.push(Branch { rule, depth: 0, range: 0..0 });
    }
    branches.reverse();
    Ok(branches)
}

/// The item that calls `rule` and goes on as `back`.
fn caller(chart: &Chart, rule: u32, back: Item) -> Option<usize> {
    chart.items.iter().position(|(item, _)| {
        let calls = &chart.network.nodes[item.state as usize].calls;
        item.frame == back.frame
            && calls.iter().any(|call| (call.rule, call.back) == (rule, back.state))
    })
}
