//! One parse of a text that matches.
//!
//! The sets of a run are kept, at one number a character. The derivation is then walked from its
//! end to its start, and each set is worked out once more to see why its items are there.

use std::ops::Range;

use super::chart::Chart;
use super::items::{Cause, Item};
use super::network::{ACCEPT, Call};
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

/// Leaves out the rules that match no text.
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
        let mut at = chart.items.all.iter().position(|&(item, _)| item == goal);
        while let Some((item, cause)) = at.map(|at| chart.items.all[at]) {
            at = match cause {
                Cause::Read(reader) => {
                    goal = reader;
                    None
                }
                Cause::Skipped(from) => Some(from as usize),
                Cause::Returned(from) => {
                    open.push((item, offset));
                    Some(from as usize)
                }
                Cause::Called => open.pop().and_then(|(back, end)| {
                    let called = chart.network.nodes[item.state as usize].rule;
                    if offset < end {
                        let (rule, range) = (called as RuleId, offset..end);
                        branches.push(Branch { rule, depth: 0, range });
                    }
                    if before.is_none() && (called as RuleId, back.state) == (rule, ACCEPT) {
                        return None;
                    }
                    caller(chart, called, back).or_else(|| {
                        open.push((back, end));
                        tail_caller(chart, called, back)
                    })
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
    let mut ends = Vec::new();
    for branch in &mut branches {
        while ends.pop_if(|end| *end <= branch.range.start).is_some() {}
        branch.depth = ends.len();
        ends.push(branch.range.end);
    }
    Ok(branches)
}

/// The item that calls `rule` and goes on as `back`.
fn caller(chart: &Chart, rule: u32, back: Item) -> Option<usize> {
    chart.items.all.iter().position(|(item, _)| {
        let calls = &chart.network.nodes[item.state as usize].calls;
        item.frame == back.frame
            && calls.iter().any(|call| (call.rule, call.back) == (rule, back.state))
    })
}

/// The item that ends by calling `rule`, which therefore returned straight to `back`.
fn tail_caller(chart: &Chart, rule: u32, back: Item) -> Option<usize> {
    let is_call = |call: &Call| call.is_tail && call.rule == rule;
    chart.items.all.iter().position(|&(item, _)| {
        chart.network.nodes[item.state as usize].calls.iter().any(is_call)
            && chart.waiting_for(item).any(|waiting| waiting == back)
    })
}
