//! Chooses a line for every label at once.
//!
//! Each label has a few options, and labels compete, because a line usually has only one. A search
//! by branch and bound finds the cheapest way to place them all. A label is contested if it goes to
//! other arrows in a way that is nearly as cheap. Labels that cannot affect each other are searched
//! apart, and a budget in step with their number bounds the whole.

use petgraph::unionfind::UnionFind;

use super::blocks::Bounds;
use super::stretches::{StretchId, Stretches};

pub type Cost = u32;

/// A way that is dearer by this much is ruled out.
pub const MARGIN: Cost = 2;
/// For a line that is clearly further off than the nearest.
pub const SECOND_CHOICE: Cost = 8;
/// For a label on an arrow that has one further along.
const ON_LABELLED_ARROW: Cost = 2;
/// For each label of a line after its second.
const PILED_UP: Cost = 4;

const STEPS_PER_LABEL: usize = 64;
const SPARE_STEPS: usize = 400_000;

pub struct Label {
    pub bounds: Bounds,
    /// The cheapest first. There is at least one.
    pub options: Vec<(Cost, StretchId)>,
}

/// How two labels of the same line stand to each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pair {
    /// One goes on right under the other.
    Continued = 4,
    /// As above and below a horizontal line.
    Stacked = 6,
    /// A little to one side as well, or a row further off.
    Staggered = 18,
    Apart = 22,
}

impl Pair {
    pub fn of(upper: Bounds, lower: Bounds) -> Self {
        match (lower.top.row - upper.bottom, upper.top.overlap(lower.top)) {
            (1, overlap) if 2 * overlap >= lower.top.width() => Self::Continued,
            (1..=2, 1..) => Self::Stacked,
            (1..=2, -3..) | (3, 1..) => Self::Staggered,
            _ => Self::Apart,
        }
    }
}

/// For each label, the stretches that it may go to, the best first. `labels` are in reading order,
/// and `routes_on` lists the routes along each stretch.
pub fn choose(
    labels: &[Label],
    stretches: &Stretches,
    routes_on: &[Vec<usize>],
    route_count: usize,
) -> Vec<Vec<StretchId>> {
    let mut sets = UnionFind::<usize>::new(stretches.nets.len());
    for pair in labels.iter().flat_map(|label| label.options.windows(2)) {
        sets.union(stretches.net_of[pair[0].1], stretches.net_of[pair[1].1]);
    }
    let mut groups = vec![Vec::new(); stretches.nets.len()];
    for (index, label) in labels.iter().enumerate() {
        groups[sets.find_mut(stretches.net_of[label.options[0].1])].push(index);
    }
    let mut search = Search {
        labels,
        routes_on,
        on: vec![Vec::new(); routes_on.len()],
        labels_along: vec![0; route_count],
        budget: SPARE_STEPS + STEPS_PER_LABEL * labels.len(),
    };
    let all_options = |label: &Label| label.options.iter().map(|&(_, stretch)| stretch).collect();
    let mut chosen: Vec<Vec<StretchId>> = labels.iter().map(all_options).collect();
    for group in groups {
        let has_choice = group.iter().any(|&label| labels[label].options.len() > 1);
        let Some(totals) = has_choice.then(|| search.cheapest(&group)).flatten() else { continue };
        for (label, totals) in group.into_iter().zip(totals) {
            let mut ranked: Vec<(Cost, StretchId)> =
                totals.into_iter().zip(chosen[label].clone()).collect();
            ranked.sort_by_key(|&(total, _)| total);
            let least = ranked[0].0;
            ranked.retain(|&(total, _)| total < least + MARGIN);
            chosen[label] = ranked.into_iter().map(|(_, stretch)| stretch).collect();
        }
    }
    chosen
}

struct Search<'a> {
    labels: &'a [Label],
    routes_on: &'a [Vec<usize>],
    /// The labels placed so far on each stretch, and their number along each route.
    on: Vec<Vec<usize>>,
    labels_along: Vec<usize>,
    budget: usize,
}

impl Search<'_> {
    /// For each option of each label, the least total of any good way that takes it. Nothing if the
    /// budget runs out.
    fn cheapest(&mut self, group: &[usize]) -> Option<Vec<Vec<Cost>>> {
        let labels = self.labels;
        let mut totals: Vec<_> =
            group.iter().map(|&l| vec![Cost::MAX; labels[l].options.len()]).collect();
        let mut best = Cost::MAX - MARGIN;
        // The option that each placed label has taken, with the cost up to and including it.
        let mut taken: Vec<(usize, Cost)> = Vec::new();
        let mut option = 0;
        loop {
            let so_far = taken.last().map_or(0, |&(_, cost)| cost);
            let next = group.get(taken.len());
            if let Some((&label, &(own, stretch))) =
                next.and_then(|l| Some((l, labels[*l].options.get(option)?)))
            {
                self.budget = self.budget.checked_sub(1 + self.routes_on[stretch].len())?;
                let cost = so_far + own + self.crowding(label, stretch);
                if cost < best + MARGIN {
                    self.on[stretch].push(label);
                    self.routes_on[stretch].iter().for_each(|&route| self.labels_along[route] += 1);
                    taken.push((std::mem::take(&mut option), cost));
                } else {
                    option += 1;
                }
                continue;
            }
            if next.is_none() {
                self.budget = self.budget.checked_sub(group.len())?;
                best = best.min(so_far);
                for (totals, &(option, _)) in totals.iter_mut().zip(&taken) {
                    totals[option] = totals[option].min(so_far);
                }
            }
            let Some((undone, _)) = taken.pop() else { return Some(totals) };
            let (_, stretch) = labels[group[taken.len()]].options[undone];
            self.on[stretch].pop();
            self.routes_on[stretch].iter().for_each(|&route| self.labels_along[route] -= 1);
            option = undone + 1;
        }
    }

    /// What the labels that are already placed add to the cost of an option.
    fn crowding(&self, label: usize, stretch: StretchId) -> Cost {
        match self.on[stretch].last() {
            Some(&upper) => {
                Pair::of(self.labels[upper].bounds, self.labels[label].bounds) as Cost
                    + PILED_UP * (self.on[stretch].len() as Cost - 1).min(4)
            }
            None if self.routes_on[stretch].iter().any(|&r| self.labels_along[r] > 0) => {
                ON_LABELLED_ARROW
            }
            None => 0,
        }
    }
}
