//! Routes the lines that change column between two rows, each along a level *track*.
//!
//! Runs that share a track stay apart, and no line comes down into a column before another has
//! left it. Where those demands form a cycle, a *knot*, one line goes round by a free column.

use std::collections::{BTreeMap, BTreeSet};

/// A level stretch of line. It comes down at `from` and goes on down at `to`.
#[derive(Clone, Copy)]
pub struct Run {
    pub link: usize,
    pub from: isize,
    pub to: isize,
    pub track: isize,
    /// For the second run of a line that goes round, where the first came down.
    resumes: Option<isize>,
}

impl Run {
    pub fn new(link: usize, from: isize, to: isize) -> Self {
        Self { link, from, to, track: 0, resumes: None }
    }

    /// Its first and last columns.
    pub fn extent(&self) -> (isize, isize) {
        (self.from.min(self.to), self.from.max(self.to))
    }
}

/// Pairs of links, one from each knot: the first leaves the column that the second enters.
/// `runs` are in order of `from`.
pub fn knots(runs: &[Run]) -> Vec<(usize, usize)> {
    sequence(runs).1.into_iter().map(|(a, b)| (runs[a].link, runs[b].link)).collect()
}

/// Gives each run its track, and returns them from the top down. `runs` are in order of `from`,
/// and `lines` are the columns in which any line enters or leaves the gap.
pub fn route(mut runs: Vec<Run>, lines: impl Iterator<Item = isize>) -> Vec<Run> {
    let (mut order, knots) = sequence(&runs);
    if !knots.is_empty() {
        let mut taken: BTreeSet<_> = lines.collect();
        for knot in knots.into_iter().map(|(_, entering)| entering).collect::<BTreeSet<_>>() {
            let Run { link, from, to, .. } = runs[knot];
            let middle = from.midpoint(to);
            let mut columns = (0..).flat_map(|step| [middle + step, middle - step]);
            let free = columns.find(|x| taken.range(x - 1..=x + 1).next().is_none());
            let free = free.unwrap_or(middle);
            taken.insert(free);
            runs[knot].to = free;
            runs.push(Run { resumes: Some(from), ..Run::new(link, free, to) });
        }
        runs.sort_by_key(|run| run.from);
        order = sequence(&runs).0;
    }

    let mut tracks: Vec<Track> = Vec::new();
    for index in order {
        let run = runs[index];
        // A clear row keeps two corners in one column from looking joined.

        let mut track = above(&runs, index).map(|other| runs[other].track + 2).max().unwrap_or(0);
        // Runs that go the same way cross least if they keep their order.
        let same_way = |other: &Run| (other.from < other.to) == (run.from < run.to);
        if let Some(last) = tracks.iter().rposition(|other| in_the_way(other, run).any(same_way)) {
            track = track.max(last as isize + 1);
        }
        while tracks.get(track as usize).is_some_and(|t| in_the_way(t, run).next().is_some()) {
            track += 1;
        }
        runs[index].track = track;
        tracks.resize(tracks.len().max(track as usize + 1), Track::new());
        tracks[track as usize].insert(run.extent().0, runs[index]);
    }
    tracks.into_iter().flat_map(Track::into_values).collect()
}

/// Runs by their first columns.
type Track = BTreeMap<isize, Run>;

/// The runs on `track` that `run` would overlap or touch.
fn in_the_way(track: &Track, run: Run) -> impl Iterator<Item = &Run> {
    let (left, right) = run.extent();
    let before = track.range(..=right + 1).rev().map(|(_, other)| other);
    before.take_while(move |other| other.extent().1 + 1 >= left)
}

/// The runs that must be above `run`: its own first half, and others that come down in or next to
/// the column where it goes on.
fn above(runs: &[Run], run: usize) -> impl Iterator<Item = usize> {
    let Run { link, to, resumes, .. } = runs[run];
    let first_from = |column: isize| runs.partition_point(|other| other.from < column);
    let others = (first_from(to - 1)..first_from(to + 2)).filter(move |&i| runs[i].link != link);
    others.chain(resumes.map(first_from))
}

/// The runs in the order in which to give them tracks, and the knots that this order breaks.
fn sequence(runs: &[Run]) -> (Vec<usize>, Vec<(usize, usize)>) {
    let rightward = (0..runs.len()).rev().filter(|&run| runs[run].from < runs[run].to);
    let leftward = (0..runs.len()).filter(|&run| runs[run].from > runs[run].to);
    let (mut order, mut knots) = (Vec::new(), Vec::new());
    let mut open = vec![None; runs.len()];
    let mut path = Vec::new();
    for root in rightward.chain(leftward) {
        if open[root].is_none() {
            open[root] = Some(true);
            path.push((root, above(runs, root)));
        }
        while let Some((run, earlier)) = path.last_mut() {
            match earlier.next().map(|other| (other, open[other])) {
                Some((other, None)) => {
                    open[other] = Some(true);
                    path.push((other, above(runs, other)));
                }
                Some((other, Some(true))) => knots.push((other, *run)),
                Some(_) => {}
                None => {
                    open[*run] = Some(false);
                    order.push(*run);
                    path.pop();
                }
            }
        }
    }
    (order, knots)
}
