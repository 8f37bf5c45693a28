//! The one comparison of two encodings, of which at least one is a drawing or has been drawn.
//!
//! `check`, `diff`, `sync` and the writers' read-back all call [`compare`]. It words nothing: the
//! [`Differences`] that it returns are data, which each caller reports in its own way.

mod arrows;
mod runs;
mod side;
mod state_rules;
mod transitions;

pub use arrows::Arrows;
pub use runs::{Run, Trail, difference, ended};
pub use side::{Policy, Refusal, Setting, Side};
pub use state_rules::Misplaced;
pub use transitions::{State, Transition, Transitions};

use rustc_hash::{FxHashMap, FxHashSet};

use super::twins::{Overlap, box_names};
use crate::base::Mark;
use crate::meaning::{Figure, Form, Keying, Labels, Show, View};

#[derive(Debug, Default)]
pub struct Differences {
    /// The shortest run that only one side allows. Versions also get the shortest the other way.
    pub runs: Vec<Run>,
    /// Whether the search for that second run was given up.
    pub cut_short: bool,
    /// The two arrow by arrow, if both name their states and the runs did not say all.
    pub arrows: Option<Arrows>,
    /// Strings that both sides quote, with one key but not one spelling.
    pub spellings: Vec<[Mark; 2]>,
    /// A state that is not where the state rule of its name is.
    pub misplaced: Option<Misplaced>,
    /// Why the arrows are missing, if a limit was reached after a difference had been found.
    pub refusal: Option<Refusal>,
}

impl Differences {
    pub fn any(&self) -> bool {
        !self.runs.is_empty()
            || self.arrows.as_ref().is_some_and(|arrows| arrows.differ)
            || !self.spellings.is_empty()
            || self.misplaced.is_some()
    }
}

pub fn compare(
    sides: [&Side; 2],
    setting: &Setting,
    policy: Policy,
) -> Result<Differences, Refusal> {
    let between = |machines, keying: &Keying| {
        runs::between(machines, sides.map(Side::span), keying, setting.limits, policy)
    };
    let mut found =
        Differences { spellings: spellings(sides, &setting.keying), ..Default::default() };
    (found.runs, found.cut_short) = between(sides.map(|side| &*side.machine), &setting.keying)?;
    let [Some(left), Some(right)] = sides.map(Side::drawn) else {
        if found.runs.is_empty() {
            found.misplaced = state_rules::compare(sides, setting)?;
        }
        return Ok(found);
    };
    let is_script = [left, right].map(|(figure, _)| figure.drawing.script.is_some());
    if is_script[0] != is_script[1] {
        return Ok(found);
    }

    // Equal runs do not catch `pass` leading to `Failed`, so the names become steps of the runs.
    let has_names = match policy {
        Policy::Versions => true,
        Policy::Copies(overlap) => {
            is_script[0] || overlap != Overlap::None && sides[0].reading == sides[1].reading
        }
    };
    if has_names && found.runs.is_empty() {
        let named = |at: usize, own, other| {
            let view = with_names(own, other, policy);
            let machine = sides[at].member.machine(
                Some(&view),
                setting.rules,
                &setting.level,
                setting.limits,
            );
            machine.map_err(|error| Refusal(at, error))
        };
        let machines = [named(0, left, right)?, named(1, right, left)?];
        let machines = machines.each_ref().map(|machine| &**machine);
        (found.runs, found.cut_short) = runs::between(
            machines,
            sides.map(Side::span),
            &Keying::of(machines),
            setting.limits,
            policy,
        )?;
        found.runs.iter_mut().for_each(|run| run.by_names = true);
    }
    match Arrows::new([left, right], sides, setting, policy, !found.runs.is_empty()) {
        Ok(arrows) => found.arrows = arrows,
        Err(refusal) if found.any() => found.refusal = Some(refusal),
        Err(refusal) => return Err(refusal),
    }
    Ok(found)
}

/// The view in which entering a box that both drawings name is a step, and so is every label.
fn with_names(own: (&Figure, &View), other: (&Figure, &View), policy: Policy) -> View {
    let ((figure, view), (other, other_view)) = (own, other);
    let shared: FxHashSet<&str> = match policy {
        Policy::Versions => box_names(other),
        // A name that is a symbol has been compared already.
        Policy::Copies(_) => {
            let silent = other.ids().filter(|&node| other_view.boxes[node] == Show::Silent);
            silent.filter_map(|node| Some(&*other.twin_name(node)?.key)).collect()
        }
    };
    let show = |node| {
        let show = if policy == Policy::Versions { Show::Silent } else { view.boxes[node] };
        let is_shared = figure.twin_name(node).is_some_and(|name| shared.contains(&*name.key));
        if show == Show::Silent && is_shared { Show::State } else { show }
    };
    let labels = match policy {
        _ if figure.drawing.script.is_some() => Labels::Addressed,
        Policy::Copies(Overlap::Reworded) => Labels::None,
        Policy::Copies(Overlap::Some) => view.labels,
        _ => Labels::All,
    };
    View { boxes: figure.ids().map(show).collect(), labels, merge: view.merge }
}

/// Keys forgive spelling: `"max-age"` and `"max_age"` have one. Where both sides quote a string,
/// nothing but case is forgiven, and between `%s"GET"` and `%s"get"` not even that.
fn spellings(sides: [&Side; 2], keying: &Keying) -> Vec<[Mark; 2]> {
    let strings = |at: usize| {
        sides[at].machine.symbols().filter(|symbol| matches!(symbol.form, Form::String { .. }))
    };
    let lefts: FxHashMap<_, _> = strings(0).map(|symbol| (keying.key(symbol), symbol)).collect();
    let both = strings(1).filter_map(|right| Some([*lefts.get(&keying.key(right))?, right]));
    let respelled = both.filter(|pair @ [left, right]| {
        match pair.iter().all(|symbol| symbol.form == Form::String { exact_case: true }) {
            true => left.spelling != right.spelling,
            false => left.spelling.to_lowercase() != right.spelling.to_lowercase(),
        }
    });
    respelled.map(|pair| pair.map(|it| Mark { span: it.span, text: it.shown() })).collect()
}
