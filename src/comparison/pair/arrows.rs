//! Two drawings, arrow by arrow.
//!
//! Runs say that two drawings differ, and this says in which arrows. It also sees what runs cannot:
//! an arrow that no run reaches, a state that only one drawing has, and a label that reworded twins
//! share and send to different states.

use rustc_hash::{FxHashMap, FxHashSet};

use super::side::{Policy, Refusal, Setting, Side};
use super::transitions::{Transition, Transitions};
use crate::base::Text;
use crate::comparison::twins::{Overlap, box_names, repeated_names};
use crate::meaning::{Figure, Role, Show};
use crate::models::pairing::{self, Pairing};
use crate::models::{Reading, key};

#[derive(Debug)]
pub struct Arrows {
    pub sides: [Transitions; 2],
    pub pairing: Pairing,
    /// Pairs of states that have the same arrows under two names.
    pub renamed: Vec<[usize; 2]>,
    /// The arrows of each side that the other lacks.
    pub unmatched: [Vec<usize>; 2],
    /// Arrows with a label that the other side has too, from the same state to other states.
    pub diverging: [Vec<usize>; 2],
    /// Whether the drawings differ. If not, what is unmatched is the same thing drawn another way.
    pub differ: bool,
}

impl Arrows {
    /// `None` if there is nothing to see that the runs have not shown.
    pub(super) fn new(
        sides: [&Side; 2],
        setting: &Setting,
        policy: Policy,
        runs_differ: bool,
    ) -> Result<Option<Self>, Refusal> {
        let [Some(left), Some(right)] = sides.map(Side::drawn) else { return Ok(None) };
        let drawn = [left, right];
        if matches!(policy, Policy::Copies(overlap) if !overlap.are_twins()) {
            return Ok(None);
        }
        let reworded = policy == Policy::Copies(Overlap::Reworded);
        let unreached = sides.iter().any(|side| !side.machine.unreached.is_empty());
        let names_differ = box_names(drawn[0].0) != box_names(drawn[1].0);
        let has_groups = |(figure, _): (&Figure, _)| {
            policy == Policy::Versions && figure.drawing.nodes.iter().any(|it| it.parent.is_some())
        };
        if !(runs_differ
            || reworded
            || unreached
            || names_differ
            || drawn.into_iter().any(has_groups))
        {
            return Ok(None);
        }
        // Beside a grammar, one flowchart may draw a loop, with its question, that another annotates.
        let has_own_form = |(figure, _): (&Figure, _)| {
            let is_annotated =
                |node| figure.twin_name(node).is_some_and(|it| it.meaning().name().is_none());
            figure.ids().any(|node| figure.nodes[node].role == Role::Decision || is_annotated(node))
        };
        if runs_differ
            && names_differ
            && setting.rules.is_some()
            && drawn.into_iter().any(has_own_form)
        {
            return Ok(None);
        }
        let mut arrows = Self::paired(sides, setting, policy)?;
        // A box whose name is a symbol is a step, and a step under another name is another step.
        let is_state = |at: usize, state: usize| {
            arrows.sides[at].states[state]
                .node
                .is_some_and(|it| drawn[at].1.boxes[it] == Show::Silent)
        };
        let renamed = arrows
            .namesakes()
            .filter(|&[a, b]| policy == Policy::Versions || is_state(0, a) && is_state(1, b));
        arrows.renamed = renamed.collect();
        arrows.find_unmatched(policy);
        if policy != Policy::Versions && !arrows.renamed.is_empty() {
            arrows.keep_exact_renames();
            arrows.find_unmatched(policy);
        }
        if reworded && sides[0].reading == sides[1].reading {
            arrows.find_diverging();
        }

        // With equal runs, `{try}+` on one arrow may be a loop through a state in the other.
        let is_plain = |at: usize| {
            sides[at].reading == Some(Reading::Arrows)
                && drawn[at]
                    .0
                    .arrow_labels()
                    .all(|(label, _)| label.events().iter().all(|it| it.keys().len() == 1))
                && arrows.sides[at].arrows.iter().all(|arrow| arrow.later.is_none())
        };
        let counts = |(_, arrow): (usize, &Transition)| {
            policy == Policy::Versions || arrow.is_between_states()
        };
        let decide = unreached || setting.rules.is_none() && is_plain(0) && is_plain(1);
        arrows.differ = runs_differ
            || policy == Policy::Versions && names_differ
            || arrows.diverging.iter().any(|all| !all.is_empty())
            || decide && arrows.each(&arrows.unmatched).any(counts);
        Ok(Some(arrows))
    }

    /// The arrows of the side `part` that the other lacks. One without a label matches any event.
    pub(super) fn within(
        sides: [&Side; 2],
        part: usize,
        overlap: Overlap,
        setting: &Setting,
    ) -> Result<Self, Refusal> {
        let mut arrows = Self::paired(sides, setting, Policy::Copies(overlap))?;
        arrows.find_unmatched(Policy::Copies(Overlap::Reworded));
        // What has unclear spots still surely lacks an arrow between two states that none touches.
        let (whole, encoding) = (&arrows.sides[1 - part], sides[part].member.encoding);
        let doubt =
            encoding.sure_part().filter(|_| encoding.sketch.is_none() && overlap.are_twins());
        let mut lacking = std::mem::take(&mut arrows.unmatched[1 - part]);
        lacking.retain(|&at| {
            let arrow @ Transition { ends: [from, to], .. } = &whole.arrows[at];
            let is_clear =
                |end: &usize| doubt.is_some_and(|it| !it.unclear.touches(&whole.states[*end].name));
            arrow.is_between_states() && from != to && is_clear(from) && is_clear(to)
        });
        if overlap == Overlap::Twins {
            let by_ends = std::mem::take(&mut arrows.unmatched[part]);
            arrows.find_unmatched(Policy::Copies(overlap));
            let own = &arrows.sides[part].arrows;
            arrows.unmatched[part]
                .retain(|at| !own[*at].key.is_empty() || by_ends.binary_search(at).is_ok());
        }
        arrows.unmatched[1 - part] = lacking;
        let differ = arrows.each(&arrows.unmatched).any(|(_, arrow)| arrow.is_between_states());
        Ok(Self { differ, ..arrows })
    }

    /// The arrows that `lists` have the indexes of, each with its side.
    pub fn each<'a>(
        &'a self,
        lists: &'a [Vec<usize>; 2],
    ) -> impl Iterator<Item = (usize, &'a Transition)> + Clone {
        (0..2).flat_map(move |at| lists[at].iter().map(move |&it| (at, &self.sides[at].arrows[it])))
    }

    pub fn is_unmatched(&self, side: usize, arrow: usize) -> bool {
        self.unmatched[side].binary_search(&arrow).is_ok()
    }

    /// The states that seem to be the same, and have two names.
    pub fn namesakes(&self) -> impl Iterator<Item = [usize; 2]> {
        let pairs = self.pairing.states.pairs().into_iter();
        let pairs = pairs.filter_map(|[a, b]| Some([a?, b?]));
        pairs.filter(|&[a, b]| self.sides[0].states[a].key != self.sides[1].states[b].key)
    }

    /// The two side by side, with nothing found yet.
    pub(super) fn paired(
        sides: [&Side; 2],
        setting: &Setting,
        policy: Policy,
    ) -> Result<Self, Refusal> {
        let list = |at: usize| {
            let twin = sides[1 - at].drawn().filter(|_| policy != Policy::Versions);
            let repeated = twin.map(|(twin, _)| repeated_names(twin)).unwrap_or_default();
            let listed = sides[at].drawn().map(|(figure, view)| {
                Transitions::beside(figure, &repeated, view.merge, setting.limits)
            });
            listed.transpose().map(Option::unwrap_or_default).map_err(|error| Refusal(at, error))
        };
        let sides = [list(0)?, list(1)?];
        let states = sides.each_ref().map(|side| {
            let states = side.states.iter();
            Vec::from_iter(
                states.map(|it| pairing::State { name: Some(it.key.clone()), id: it.id.clone() }),
            )
        });
        let arrows = sides.each_ref().map(|side| {
            let arrows = side.arrows.iter();
            Vec::from_iter(
                arrows.map(|it| pairing::Arrow { ends: it.ends, label: label(it, policy) }),
            )
        });
        let pairing = Pairing::new([&states[0], &states[1]], [&arrows[0], &arrows[1]]);
        let (renamed, unmatched, diverging, differ) = Default::default();
        Ok(Self { sides, pairing, renamed, unmatched, diverging, differ })
    }

    fn find_unmatched(&mut self, policy: Policy) {
        let new_keys: FxHashMap<_, _> =
            self.renamed.iter().map(|&[a, b]| (a, &self.sides[1].states[b].key)).collect();
        let identity = |at: usize, arrow: &Transition| {
            let key = |end| {
                let renamed = new_keys.get(&end).filter(|_| at == 0);
                renamed.copied().unwrap_or(&self.sides[at].states[end].key)
            };
            (arrow.ends.map(key), label(arrow, policy))
        };
        self.unmatched = [0, 1].map(|at| {
            let others = self.sides[1 - at].arrows.iter();
            let mut known: FxHashSet<_> = others.map(|arrow| identity(1 - at, arrow)).collect();
            let arrows = self.sides[at].arrows.iter().enumerate();
            let own = arrows.filter(|(_, it)| it.span.is_some() && known.insert(identity(at, it)));
            own.map(|(index, _)| index).collect()
        });
    }

    fn keep_exact_renames(&mut self) {
        let unmatched = self.each(&self.unmatched).filter(|(_, arrow)| arrow.is_between_states());
        let touched: FxHashSet<_> =
            unmatched.flat_map(|(at, arrow)| arrow.ends.map(|end| (at, end))).collect();
        self.renamed.retain(|&[a, b]| !touched.contains(&(0, a)) && !touched.contains(&(1, b)));
    }

    fn find_diverging(&mut self) {
        let id = |at: usize, state: usize| self.pairing.states.id(at, state);
        let mut targets: FxHashMap<_, [FxHashSet<usize>; 2]> = FxHashMap::default();
        let labelled = |at: usize| {
            let names = FxHashSet::from_iter(self.sides[1 - at].states.iter().map(|it| &it.key));
            let side = &self.sides[at];
            side.arrows.iter().enumerate().filter(move |(_, it)| {
                let is_known = it.ends.iter().all(|&end| names.contains(&side.states[end].key));
                is_known && it.is_between_states() && !it.key.is_empty()
            })
        };
        for at in [0, 1] {
            for (_, Transition { ends: [from, to], key, .. }) in labelled(at) {
                targets.entry((id(at, *from), key)).or_default()[at].insert(id(at, *to));
            }
        }
        self.diverging = [0, 1].map(|at| {
            let diverges = labelled(at).filter(|(_, Transition { ends: [from, to], key, .. })| {
                let others = &targets[&(id(at, *from), key)][1 - at];
                !others.is_empty() && !others.contains(&id(at, *to))
            });
            diverges.map(|(index, _)| index).collect()
        });
    }
}

/// As much of an arrow's labels as the policy compares.
fn label(arrow: &Transition, policy: Policy) -> Text {
    match policy {
        Policy::Copies(Overlap::Reworded) => Text::new(),
        Policy::Versions if arrow.later.is_some() => key(&arrow.text()).into(),
        _ => arrow.key.clone(),
    }
}
