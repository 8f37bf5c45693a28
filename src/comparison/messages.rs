//! Words the differences between two members of a spec, and points at their places.

use rustc_hash::FxHashSet;

use super::pair::{Arrows, Clash, Differences, Misplaced, Run, Side, State, Transition};
use crate::base::wording::{count, list, quoted};
use crate::base::{Code, Diagnostic, Text};
use crate::meaning::Show;
use crate::models::drawing::Kind;
use crate::models::key;

/// Past this many, the rest of a list is counted and left to the JSON report.
const MARKS: usize = 40;

/// The arrows that a report has listed already, by the keys of their ends and label.
pub type Told = FxHashSet<[Text; 3]>;

/// One error that leads with the arrows which differ, and then gives a run. `None` if it would only
/// repeat arrows that were `told`, or if neither arrows nor runs differ.
pub fn drift(
    spec: &str,
    sides: [&Side; 2],
    found: &Differences,
    told: &mut Told,
) -> Option<Diagnostic> {
    let run = found.runs.first();
    let titles = sides.map(|side| &*side.member.title);
    let arrows = found.arrows.as_ref().filter(|arrows| arrows.differ);
    let Some((arrows, listed)) = arrows.map(|it| (it, listed(it))).filter(|it| !it.1.is_empty())
    else {
        return run.map(|run| explain(spec, sides, run));
    };
    let fresh = listed.into_iter().filter(|&(at, arrow)| {
        let [from, to] = arrows.sides[at].keys(arrow);
        told.insert([from.into(), to.into(), arrow.key.clone()])
    });
    let fresh: Vec<_> = fresh.collect();
    fresh.first()?;
    let [a, b] = titles;
    let mut message =
        format!("spec {}: {a} and {b} differ in {}", quoted(spec), count(fresh.len(), "arrow"));
    if let Some(run) = run {
        let what = if run.on_ending { "lets this end" } else { "allows" };
        message += &format!("\nonly {} {what}\nrun: {}", titles[run.side], run.shown());
    }
    let diverges = arrows.diverging.iter().any(|all| !all.is_empty());
    let code = run.map_or(if diverges { Code::Names } else { Code::Unmatched }, code);
    let mut error = Diagnostic::error(code, message);
    // A list of events is one arrow for each, and gets one mark.
    let marked = fresh[..fresh.len().min(MARKS)]
        .chunk_by(|a, b| (a.0, a.1.span, a.1.ends) == (b.0, b.1.span, b.1.ends));
    for same in marked {
        let (at, arrow) = same[0];
        let more = same[1..].iter().map(|(_, it)| format!(" and on {}", quoted(&it.text())));
        let shown = arrows.sides[at].shown(arrow) + &String::from_iter(more);
        let text = format!("{} lacks {shown}", titles[1 - at]);
        error = error.at(arrow.span.unwrap_or(sides[at].span()), text);
    }
    if fresh.len() > MARKS {
        error = error.note(format!("`--format json` lists the other {}", fresh.len() - MARKS));
    }
    Some(error)
}

/// A missing arrow often makes an end of the state that it left, so ends are listed only if nothing
/// else is. The run shows those better.
fn listed(arrows: &Arrows) -> Vec<(usize, &Transition)> {
    let all = arrows.each(&arrows.unmatched).chain(arrows.each(&arrows.diverging));
    all.filter(|(_, arrow)| arrow.is_between_states()).collect()
}

fn code(run: &Run) -> Code {
    if run.by_names { Code::Names } else { Code::Mismatch }
}

/// A difference that only a run shows.
fn explain(spec: &str, sides: [&Side; 2], run: &Run) -> Diagnostic {
    let [allowed, refused] = [run.side, 1 - run.side].map(|at| &run.trails[at]);
    let [has, lacks] = [run.side, 1 - run.side].map(|at| &sides[at].member.title);
    let after = match refused.steps.last() {
        Some(step) => format!("after {}", quoted(&step.text)),
        None => "at the start".to_owned(),
    };
    let mut next = Vec::from_iter(refused.next.iter().map(|step| &step.text));
    next.sort();
    next.dedup();
    let instead = match (next.is_empty(), refused.may_end) {
        (true, _) => format!("{after}, nothing may follow"),
        (false, _) if run.on_ending => format!("{after}, {} must follow", list(next, "or")),
        (false, false) => format!("{after}, only {}", list(next, "or")),
        (false, true) => format!("{after}, only the end, or {}", list(next, "or")),
    };
    let (what, here, remark) = match allowed.steps.last().filter(|_| !run.on_ending) {
        Some(step) => {
            ("allows a run that", step.span, format!("{} is allowed here", quoted(&step.text)))
        }
        None => {
            let here = allowed.end.unwrap_or(allowed.last);
            ("lets a run end where", here, "the run may end here".to_owned())
        }
    };
    let message =
        format!("spec {}: {has} {what} {lacks} does not\nrun: {}", quoted(spec), run.shown());
    let error = Diagnostic::error(code(run), message)
        .at(here, remark)
        .at(refused.next.first().map_or(refused.last, |step| step.span), instead);
    match run.by_names {
        true => error.note("the two have the same runs until the names that both show are counted"),
        false => with_causes(error, sides),
    }
}

/// Adds what may lie behind a mismatch: symbols that only one side has, or a rule that nests.
fn with_causes(mut error: Diagnostic, sides: [&Side; 2]) -> Diagnostic {
    let only = [0, 1].map(|at| sides[at].own_symbols(sides[1 - at]));
    for (side, symbols) in sides.iter().zip(&only).filter(|(_, symbols)| !symbols.is_empty()) {
        let symbols = list(symbols.iter().map(|symbol| symbol.shown()), "and");
        error = error.note(format!("only {} has {symbols}", side.member.title));
    }
    for (rules, side) in sides.iter().filter_map(|it| Some((it.member.subject.rules()?, it))) {
        let kept = side.machine.kept.iter();
        let nested = kept.filter(|&&(rule, nests)| nests && rules.recursion.recursive[rule]);
        let is_only = |name: &&String| {
            only.iter().flatten().any(|symbol| symbol.spelling.eq_ignore_ascii_case(name))
        };
        if let Some(name) = nested.map(|&(rule, _)| &rules.rules[rule].name).find(is_only) {
            let name = quoted(name);
            error = error.note(format!(
                "{name} nests within itself, which no loop can count, so a drawing must show {name} as a step"
            ));
        }
    }
    error
}

/// One error for the arrows whose guards say different things, but for those that were `told`.
pub fn guards(
    spec: &str,
    sides: [&Side; 2],
    found: &Differences,
    told: &mut Told,
) -> Option<Diagnostic> {
    let clashes = found.clashes.as_ref()?.guards.iter();
    let is_new = |Clash { ends: [from, to], event, .. }: &&Clash| {
        told.insert([key(from), key(to), format!("{} []", key(event))].map(Text::from))
    };
    let clashes = Vec::from_iter(clashes.filter(is_new));
    let Clash { ends: [from, to], .. } = clashes.first()?;
    let what = match clashes.len() {
        1 => format!("the guard of {} → {}", quoted(from), quoted(to)),
        many => count(many, "guard"),
    };
    let [a, b] = sides.map(|side| &side.member.title);
    let error = Diagnostic::error(
        Code::Guards,
        format!("spec {}: {a} and {b} differ in {what}", quoted(spec)),
    );
    let marks = clashes.iter().take(MARKS).flat_map(|clash| &clash.texts);
    Some(
        marks.fold(error, |error, mark| {
            error.at(mark.span, format!("only if {}", quoted(&mark.text)))
        }),
    )
}

/// The errors that are about neither runs nor arrows.
pub fn others(spec: &str, sides: [&Side; 2], found: &Differences) -> Vec<Diagnostic> {
    let [first, second] = sides.map(|side| &side.member.title);
    let spellings = found.spellings.iter().map(|[left, right]| {
        let [theirs, ours] = [left, right].map(|mark| quoted(&mark.text));
        let message = format!("{second} quotes {ours} where {first} quotes {theirs}");
        Diagnostic::error(Code::Spelling, message).at(right.span, "").at(left.span, "")
    });
    let misplaced = found.misplaced.iter().map(|Misplaced { side, trail, boxes, rule, .. }| {
        let message = format!(
            "spec {}: a run leads to different states in {} and the grammar\nrun: {}",
            quoted(spec),
            sides[*side].member.title,
            trail.shown()
        );
        let what = match boxes.is_empty() {
            true => format!("this does not lead to {}", quoted(&rule.text)),
            false => format!("this leads to {}", list(boxes, "or")),
        };
        Diagnostic::error(Code::Names, message)
            .at(trail.last, what)
            .at(rule.span, format!("the grammar is in {}", quoted(&rule.text)))
    });
    spellings.chain(misplaced).chain(found.refusal.iter().map(|it| it.1.clone())).collect()
}

/// Between twins that agree, a warning for each state that only one of them names.
pub fn unshared(sides: [&Side; 2], arrows: &Arrows) -> Vec<Diagnostic> {
    let titles = sides.map(|side| &side.member.title);
    let states = |at: usize| &arrows.sides[at].states;
    let is_silent = |at: usize, state: &State| {
        let view = sides[at].view.as_ref();
        state.node.zip(view).is_some_and(|(node, view)| view.boxes[node] == Show::Silent)
    };
    let warnings = arrows.pairing.states.pairs().into_iter().filter_map(|pair| {
        let both = [0, 1].map(|at| pair[at].map(|state| &states(at)[state]));
        let at = (0..2).find(|&at| both[at].is_some_and(|state| is_silent(at, state)))?;
        let (own, other) = (both[at]?, both[1 - at]);
        // A question that only one asks is a matter of form, since the runs agree.
        if other.map_or(own.kind == Kind::Decision, |other| other.key == own.key) {
            return None;
        }
        let (name, twin) = (quoted(&own.name), titles[1 - at]);
        let message = format!("{} has a box {name}, and {twin} does not", titles[at]);
        let warning = Diagnostic::warning(Code::Renamed, message).at(own.span, "");
        Some(other.into_iter().fold(warning, |warning, other| {
            warning.at(other.span, format!("{twin} seems to call it {}", quoted(&other.name)))
        }))
    });
    warnings.take(MARKS).collect()
}
