//! Finds the state that a line goes on from, if it begins with an arrow.
//!
//! ```text
//! Draft → Review → Done
//!                → Rejected      under an arrow: it leaves the same state
//!         └─→ Draft              a branch: it leaves the state that it hangs from
//! ```

use std::ops::Range;

use super::names::Place;
use super::syntax::Sign;
use crate::notations::Words;

/// The states that stand between two arrows of a line.
#[derive(Debug, Clone)]
pub struct Stop {
    pub columns: Range<usize>,
    pub places: Vec<Place>,
}

/// The lines that a later one may go on from, outermost first.
#[derive(Default)]
pub struct Rows {
    rows: Vec<Row>,
    /// Whether arrows that stand in a column under a lone state all leave it. They may instead be
    /// a chain, written downwards.
    pub fans_out: bool,
    /// Whether they are such a chain. If neither is set, they are unclear.
    pub is_chain: bool,
    /// Whether the line that is being read is the rest of a chain that was too long for its line.
    wraps: bool,
}

struct Row {
    /// The column of the arrow that the line begins with.
    lead: Option<usize>,
    stops: Vec<Stop>,
    wraps: bool,
    /// Whether a line has gone on from it.
    is_continued: bool,
}

impl Rows {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn clear(&mut self) {
        self.rows.clear();
    }

    /// Adds a line that was read. One that has no `lead` begins afresh.
    pub fn push(&mut self, lead: Option<&Sign>, stops: Vec<Stop>) {
        let wraps = std::mem::take(&mut self.wraps);
        if lead.is_none() || wraps {
            self.rows.clear();
        }
        let lead = lead.map(|sign| sign.column);
        self.rows.push(Row { lead, stops, wraps, is_continued: false });
    }

    /// The sources of `sign`, which begins a line. `None` if there are two ways to read it.
    /// `ends_path` says whether the line looks like the last part of a chain.
    pub fn sources(&mut self, sign: &Sign, ends_path: bool) -> Option<Vec<Place>> {
        if self.is_chain {
            return Some(self.rows.last()?.stops.last()?.places.clone());
        }
        let column = sign.column;
        let is_beside = |row: &mut Row| {
            let is_short = !sign.is_branch
                && row.stops.first().is_some_and(|stop| column < stop.columns.start);
            !row.wraps && row.lead.is_some_and(|lead| column <= lead + 1 || is_short)
        };
        while self.rows.pop_if(is_beside).is_some() {}
        let row = self.rows.last_mut()?;
        let is_again = std::mem::replace(&mut row.is_continued, true);
        let before = row.stops.partition_point(|stop| stop.columns.start <= column);
        let stop = row.stops.get(before.saturating_sub(1))?;
        let is_alone = row.stops.len() == 1;
        let is_outcome =
            |place: &Place| matches!(place, Place::State(name) if Words::Outcome.is_in(name));
        let is_cut_short = row.stops.len() > 3 && !row.stops.last()?.places.iter().any(is_outcome);
        let is_clear = if sign.is_branch {
            stop.places.len() == 1 && (before > 0 || is_alone)
        } else if row.wraps && before == 0
            || row.stops.len() > 2 && column < row.stops[0].columns.end
            || is_cut_short && ends_path && before == 1 && !is_again
        {
            self.wraps = true;
            return row.stops.last().map(|last| last.places.clone());
        } else if is_alone {
            row.lead.is_some() || self.fans_out || !is_again
        } else {
            column >= stop.columns.end
        };
        is_clear.then(|| stop.places.clone())
    }
}
