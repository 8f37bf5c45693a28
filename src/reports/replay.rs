//! Follows a run through the encodings of a checked spec, and draws their machines.

use rustc_hash::FxHashSet;

use crate::automata::Key;
use crate::comparison::{Checked, Member, Outcome, Verdict, box_names, find_twins, show_run};
use crate::diff::picture::Picture;
use crate::diff::{Trail, cast, outline};
use crate::meaning::{Keying, Labels, Level, Machine, Show, View};
use crate::project::{EncodingId, Subjects};

pub struct Replay<'a> {
    subjects: &'a Subjects<'a>,
    outcome: &'a Outcome,
    /// The members that were compared, if the spec is different.
    members: Vec<Member<'a>>,
}

/// A run in one encoding.
pub struct Followed {
    pub id: EncodingId,
    pub trail: Trail,
    /// How the encoding spells the run, if it allows it.
    pub spelling: Option<String>,
}

impl<'a> Replay<'a> {
    pub fn new(subjects: &'a Subjects<'a>, outcome: &'a Outcome) -> Self {
        let compared = outcome.encodings.iter().filter(|checked| checked.machine.is_some());
        let members = compared.filter(|_| outcome.verdict == Verdict::Different);
        let mut members: Vec<_> =
            members.filter_map(|checked| cast::member(subjects, checked.id).ok()).collect();
        cast::acquaint(&mut members);
        Self { subjects, outcome, members }
    }

    pub fn follow(&self, run: &[Key]) -> Vec<Followed> {
        let as_read = self.outcome.encodings.iter().filter_map(|checked| {
            let (machine, keying) = checked.machine.as_ref()?;
            Some(self.followed(checked.id, machine, run, keying))
        });
        let as_read: Vec<_> = as_read.collect();
        if as_read.iter().any(|followed| followed.trail.complete) {
            return as_read;
        }
        self.members.iter().filter_map(|member| self.follow_by_name(member, run)).collect()
    }

    /// A run that the check on names found has the names of states among its symbols.
    fn follow_by_name(&self, member: &Member, run: &[Key]) -> Option<Followed> {
        let figure = member.figure()?;
        let checked = self.checked(member.id)?;
        let mut view = View::alone(figure, checked.reading?);
        let symbols = checked.machine.as_ref()?.0.keys();
        let others = self.members.iter().filter(|other| other.id != member.id);
        let shared: FxHashSet<_> = others.filter_map(Member::figure).flat_map(box_names).collect();
        for (node, show) in figure.ids().zip(&mut view.boxes) {
            let Some(name) = figure.twin_name(node) else { continue };
            // Scaffolding is a symbol when a drawing stands alone, and may have been silent here.
            if *show == Show::Silent || !name.keys().iter().any(|key| symbols.contains(key)) {
                *show = if shared.contains(&*name.key) { Show::State } else { Show::Silent };
            }
        }
        view.labels = if figure.drawing.script.is_some() { Labels::Addressed } else { Labels::All };
        let machine = member
            .machine(Some(&view), None, &Level::default(), &self.subjects.project.limits)
            .ok()?;
        Some(self.followed(member.id, &machine, run, &Keying::of([&*machine])))
    }

    fn followed(
        &self,
        id: EncodingId,
        machine: &Machine,
        run: &[Key],
        keying: &Keying,
    ) -> Followed {
        let trail = Trail::new(machine, run, keying, self.subjects.project.encodings[id].span());
        let spelling =
            || show_run(machine.follow(run, keying).taken.iter().map(|&(symbol, _)| symbol));
        Followed { id, spelling: trail.complete.then(spelling), trail }
    }

    fn checked(&self, id: EncodingId) -> Option<&'a Checked> {
        self.outcome.encodings.iter().find(|checked| checked.id == id)
    }

    /// The authority against the first member that differs from it, else two twins that differ,
    /// else the canonical graph. Gives the two members too, if they differ.
    pub fn picture(&self) -> Option<(Picture, Option<[EncodingId; 2]>)> {
        let authority = self.outcome.authority?;
        let stale = self
            .outcome
            .encodings
            .iter()
            .find(|checked| checked.stale && checked.machine.is_some());
        let stale = stale.map(|checked| [authority, checked.id]);
        // Twins that are worded alike are best shown by their own boxes and arrows.
        for twins in find_twins(&self.members).iter().filter(|twins| !twins.reworded) {
            let mut pair = twins.pair.map(|at| &self.members[at]);
            pair.sort_by_key(|member| member.id != authority);
            let ids = pair.map(|member| member.id);
            if let ([Some(a), Some(b)], true) =
                (pair.map(Member::figure), stale.is_none_or(|stale| stale == ids))
            {
                let (changes, picture) = outline::compare([a, b]);
                if !changes.is_empty() {
                    return Some((picture, Some(ids)));
                }
            }
        }
        let [a, b] = stale.unwrap_or([authority; 2]).map(|id| {
            let checked = self.checked(id)?;
            checked.canonical.as_ref().zip(checked.machine.as_ref())
        });
        let (((left, _), (of_left, keying)), ((right, _), (of_right, _))) = (a?, b?);
        Some((Picture::of_graphs([left, right], [of_left, of_right], keying), stale))
    }
}
