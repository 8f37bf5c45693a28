//! Random drawings and one change to each, against an oracle that follows sets of states.

use std::collections::{BTreeSet, VecDeque};

use proptest::prelude::*;

use super::{block, checked};
use crate::automata::texts;
use crate::base::{Code, Limits};
use crate::comparison::{Outcome, Verdict};
use crate::models::Reading;
use crate::testing::seeded;

const NAMES: [&str; 5] = ["p", "q", "r", "s", "t"];
const LABELS: [&str; 4] = ["a", "b", "c", ""];

/// Box 0 is the start. Two boxes may have one name.
#[derive(Debug, Clone)]
struct Chart {
    names: Vec<&'static str>,
    arrows: Vec<(usize, usize, &'static str)>,
    marked_ends: Vec<usize>,
}

/// Edges between numbered states, of which 0 is the start. The empty symbol is silent.
struct Naive {
    edges: Vec<(usize, usize, &'static str)>,
    ends: Vec<usize>,
}

type Set = BTreeSet<usize>;

fn chart() -> impl Strategy<Value = Chart> {
    let (name, label) = (prop::sample::select(&NAMES[..]), || prop::sample::select(&LABELS[..]));
    let boxes = prop::collection::vec((name, 0..60usize, label(), any::<bool>()), 2..6);
    let more = prop::collection::vec((0..60usize, 0..60usize, label()), 0..5);
    (boxes, more).prop_map(|(boxes, more)| {
        let size = boxes.len();
        let tree = (1..size).map(|to| (boxes[to].1 % to, to, boxes[to].2));
        let more = more.into_iter().map(|(from, to, label)| (from % size, to % size, label));
        Chart {
            names: boxes.iter().map(|(name, ..)| *name).collect(),
            arrows: tree.chain(more).collect(),
            marked_ends: (0..size).filter(|&at| boxes[at].3).collect(),
        }
    })
}

impl Chart {
    fn changed(&self, [how, which, to, text]: [usize; 4]) -> Self {
        let mut chart = self.clone();
        let (at, to) = (which % self.arrows.len(), to % self.names.len());
        let (arrow, label) = (&mut chart.arrows[at], LABELS[text % LABELS.len()]);
        match how % 7 {
            0 => _ = chart.arrows.remove(at),
            1 => chart.arrows.push((which % self.names.len(), to, label)),
            2 => arrow.1 = to,
            3 => *arrow = (arrow.1, arrow.0, arrow.2),
            4 => arrow.2 = label,
            5 => chart.names[to] = NAMES[text % NAMES.len()],
            _ => chart.marked_ends.push(to),
        }
        chart
    }

    /// A state diagram if read as `arrows`, else a flowchart.
    fn written(&self, reading: Reading, id: &str, backwards: bool) -> String {
        let states = reading == Reading::Arrows;
        let (start, end) = if states { ("[*]", "[*]") } else { ("first([Start])", "last([End])") };
        let mut lines = vec![format!("{start} --> {id}0")];
        lines.extend(self.marked_ends.iter().map(|at| format!("{id}{at} --> {end}")));
        lines.extend(self.names.iter().enumerate().map(|(at, name)| {
            if states { format!("{id}{at}: {name}") } else { format!("{id}{at}[{name}]") }
        }));
        lines.extend(self.arrows.iter().map(|(from, to, label)| match *label {
            "" => format!("{id}{from} --> {id}{to}"),
            _ if states => format!("{id}{from} --> {id}{to}: {label}"),
            _ => format!("{id}{from} -->|{label}| {id}{to}"),
        }));
        lines.extend((!states).then(|| "%% triglot: start first".to_owned()));
        if backwards {
            lines.reverse();
        }
        lines.push(format!("%% triglot: spec one\n%% triglot: read {}", reading.name()));
        block(if states { "state" } else { "flow" }, &lines.join("\n"))
    }

    fn shown_names(&self) -> BTreeSet<&'static str> {
        let linked = self.arrows.iter().flat_map(|&(from, to, _)| [from, to]);
        linked.chain([0]).chain(self.marked_ends.clone()).map(|at| self.names[at]).collect()
    }

    fn labels(&self) -> BTreeSet<&'static str> {
        self.arrows.iter().map(|arrow| arrow.2).filter(|label| !label.is_empty()).collect()
    }

    /// Box `n` is entered at state `2n` and left from `2n + 1`.
    fn naive(&self, names: &BTreeSet<&str>, labels: bool) -> Naive {
        let or_silent = |text, counts| if counts { text } else { "" };
        let boxes = self.names.iter().enumerate();
        let boxes =
            boxes.map(|(n, name)| (2 * n, 2 * n + 1, or_silent(*name, names.contains(name))));
        let arrows =
            self.arrows.iter().map(|&(a, b, text)| (2 * a + 1, 2 * b, or_silent(text, labels)));
        let sinks = (0..self.names.len()).filter(|&n| self.arrows.iter().all(|arrow| arrow.0 != n));
        let ends = sinks.chain(self.marked_ends.clone()).map(|n| 2 * n + 1);
        Naive { edges: boxes.chain(arrows).collect(), ends: ends.collect() }
    }
}

impl Naive {
    fn spread(&self, mut set: Set, along: impl Fn(&str) -> bool) -> Set {
        let leads_out = |set: &Set, &(from, to, symbol): &(usize, usize, &str)| {
            along(symbol) && set.contains(&from) && !set.contains(&to)
        };
        while let Some(edge) = self.edges.iter().find(|edge| leads_out(&set, edge)) {
            set.insert(edge.1);
        }
        set
    }

    fn reached(&self) -> Set {
        self.spread([0].into(), |_| true)
    }

    fn after(&self, run: &[&str]) -> Set {
        run.iter().fold(self.spread([0].into(), str::is_empty), |set, symbol| {
            let taken = self.edges.iter().filter(|edge| set.contains(&edge.0) && edge.2 == *symbol);
            self.spread(taken.map(|edge| edge.1).collect(), str::is_empty)
        })
    }

    fn may_end(&self, set: &Set) -> bool {
        self.ends.iter().any(|end| set.contains(end))
    }
}

/// Replays runs on both sides, shortest first and then in key order, until one tells them apart.
fn difference(sides: [Naive; 2]) -> Option<Vec<&'static str>> {
    let compare_ends = sides.iter().all(|side| side.may_end(&side.reached()));
    let (mut runs, mut seen) = (VecDeque::from([Vec::new()]), BTreeSet::new());
    while let Some(run) = runs.pop_front() {
        let (left, right) = (sides[0].after(&run), sides[1].after(&run));
        let ends_differ = compare_ends && sides[0].may_end(&left) != sides[1].may_end(&right);
        if left.is_empty() != right.is_empty() || ends_differ {
            return Some(run);
        }
        if seen.insert((left, right)) {
            runs.extend(LABELS[..3].iter().chain(&NAMES).map(|&next| [&run[..], &[next]].concat()));
        }
    }
    None
}

fn outcome(markdown: &str) -> Outcome {
    checked(markdown, Limits::default()).1.specs.remove(0)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn renaming_and_reordering_keep_the_checksum(chart in chart(), reading in 0..3usize) {
        let reading = Reading::ALL[reading];
        let mut other = chart.clone();
        if reading == Reading::Arrows {
            other.names.fill("elsewhere");
        }
        let found = outcome(&(chart.written(reading, "n", false) + &other.written(reading, "m", true)));
        prop_assert_eq!(found.encodings[0].checksum().unwrap(), found.encodings[1].checksum().unwrap());
        let has_symbols = reading != Reading::Arrows || !chart.labels().is_empty();
        prop_assert_eq!(found.verdict == Verdict::Equivalent, has_symbols);
    }

    #[test]
    fn a_change_is_caught_exactly_if_runs_ends_or_names_differ(
        chart in chart(),
        change in [0..7usize, 0..60, 0..60, 0..60],
        reading in 0..3usize,
    ) {
        let (reading, charts) = (Reading::ALL[reading], [chart.changed(change), chart]);
        let [names, labels] = [Chart::shown_names, Chart::labels].map(|of| charts.each_ref().map(of));
        let shared = &names[0] & &names[1];
        let twins = 2 * shared.len() > names[0].len().min(names[1].len());
        let most_labels = labels[0].len().max(labels[1].len());
        prop_assume!(most_labels > 0 && 2 * (&labels[0] & &labels[1]).len() >= most_labels);

        let symbols = if reading == Reading::Arrows { BTreeSet::new() } else { NAMES.into() };
        let naive = |names, labels| charts.each_ref().map(|chart| chart.naive(names, labels));
        let named = &symbols | &shared;
        let expected = difference(naive(&symbols, reading != Reading::Boxes))
            .or_else(|| difference(naive(&named, true)).filter(|_| twins));
        let found = outcome(&charts.each_ref().map(|chart| chart.written(reading, "n", false)).concat());
        prop_assert_eq!(found.verdict == Verdict::Different, expected.is_some());
        prop_assert_eq!(Vec::from_iter(found.differences().iter().map(|run| texts(run))), Vec::from_iter(expected));

        let has_lost_arrow = |chart: &Chart| {
            let reached = chart.naive(&symbols, true).reached();
            // A flowchart's end is a box, so an arrow to it counts too.
            let to_end = chart.marked_ends.iter().filter(|_| reading != Reading::Arrows);
            let mut sources = chart.arrows.iter().map(|arrow| &arrow.0).chain(to_end);
            sources.any(|source| !reached.contains(&(2 * source)))
        };
        let reported = found.diagnostics.iter().any(|found| found.code == Code::Unreachable);
        prop_assert_eq!(reported, charts.iter().any(has_lost_arrow));
        prop_assert!(!(reported && found.verdict == Verdict::Equivalent));
    }
}
