//! A spec as the formats with tables and pictures show it, whether it was checked or diffed.

use rustc_hash::FxHashMap;

use super::location::place;
use super::{Report, Results};
use crate::base::{Diagnostic, Sources, Span, Status};
use crate::comparison::pair::{self, Trail};
use crate::comparison::{Checked, Outcome, Pair, Verdict};
use crate::diff::picture::Picture;
use crate::diff::{Change, Compared, Effect, Entry, NEW, OLD, Run, extent};
use crate::project::{EncodingId, Project};

pub struct SpecSummary<'a> {
    pub name: &'a str,
    pub verdict: &'static str,
    pub status: Status,
    pub encodings: Vec<Row>,
    pub changes: &'a [Change],
    /// What the changes and the runs do not already say.
    pub diagnostics: &'a [Diagnostic],
    pub scenes: Vec<Scene>,
    pub picture: Option<Picture>,
    /// What removed and added stand for in the picture, if it shows two machines.
    pub legend: Option<[String; 2]>,
}

/// One encoding, in the table of specs.
pub struct Row {
    pub notation: &'static str,
    pub place: String,
    pub remark: String,
    /// Its checksum, after the one that it had before if that was another.
    pub checksums: Vec<String>,
}

/// Encodings side by side, and the run that is followed through them, if any.
pub struct Scene {
    /// What kind of run it is, and its symbols.
    pub run: Option<(&'static str, String)>,
    pub panels: Vec<Panel>,
}

pub struct Panel {
    pub title: String,
    pub span: Span,
    pub extent: Span,
    pub trail: Option<Trail>,
    /// Other places to point out.
    pub marks: Vec<Span>,
}

/// A run through one encoding.
pub struct Flow {
    pub title: String,
    pub trail: Trail,
}

/// `detailed` says which specs get a run and a picture.
pub fn all<'a>(report: &Report<'a>, detailed: impl Fn(Status) -> bool) -> Vec<SpecSummary<'a>> {
    match report.results {
        Results::Check(check) => {
            check.specs.iter().map(|it| checked(report.project, it, &detailed)).collect()
        }
        Results::Diff(diff) => diff.specs.iter().map(|spec| diffed(spec, &diff.sources)).collect(),
        Results::Lint(_) => Vec::new(),
    }
}

pub fn checked<'a>(
    project: &Project,
    outcome: &'a Outcome,
    detailed: impl Fn(Status) -> bool,
) -> SpecSummary<'a> {
    let status = Status::of(&outcome.diagnostics).max(match outcome.verdict {
        Verdict::Equivalent => Status::Holds,
        Verdict::Different => Status::Fails,
        Verdict::Undecided => Status::Undecided,
    });
    let rows = outcome.encodings.iter().map(|checked| {
        let encoding = &project.encodings[checked.id];
        let facts = [
            (outcome.authority == Some(checked.id)).then(|| "authority".to_owned()),
            checked.reading.map(|reading| format!("read as {}", reading.name())),
            checked.canonical.is_none().then(|| "not compared".to_owned()),
        ];
        Row {
            notation: encoding.notation.name(),
            place: place(&project.sources, encoding.span()),
            remark: Vec::from_iter(facts.into_iter().flatten()).join(", "),
            checksums: Vec::from_iter(checked.checksum().map(ToString::to_string)),
        }
    });
    let runs = runs(outcome).filter(|_| detailed(status));
    let shortest = runs.min_by_key(|(_, run)| (run.keys.len(), &run.keys));
    let panels = outcome.encodings.iter().map(|checked| {
        let encoding = &project.encodings[checked.id];
        Panel {
            title: encoding.notation.noun().to_owned(),
            span: encoding.span(),
            extent: extent(encoding),
            trail: shortest.and_then(|shortest| trail(project, checked, shortest)),
            marks: Vec::new(),
        }
    });
    let run = shortest.map(|(_, run)| ("shortest difference", run.shown()));
    let picture = detailed(status).then(|| picture(outcome)).flatten();
    SpecSummary {
        name: &outcome.name,
        verdict: outcome.verdict.name(),
        status,
        encodings: rows.collect(),
        changes: &[],
        diagnostics: &outcome.diagnostics,
        scenes: vec![Scene { run, panels: panels.collect() }],
        picture,
        legend: shown_pair(outcome)
            .map(|pair| pair.members.map(|id| format!("only in {}", title(project, id)))),
    }
}

/// Each run that tells two encodings apart, with those two.
fn runs(outcome: &Outcome) -> impl Iterator<Item = ([EncodingId; 2], &pair::Run)> {
    let pairs = outcome.pairs.iter();
    pairs.flat_map(|pair| pair.differences.runs.iter().map(|run| (pair.members, run)))
}

/// A run's way through an encoding. One with states among its steps is known only to its own pair.
fn trail(
    project: &Project,
    checked: &Checked,
    (pair, run): ([EncodingId; 2], &pair::Run),
) -> Option<Trail> {
    if let Some(side) = pair.iter().position(|&id| id == checked.id) {
        return Some(run.trails[side].clone());
    }
    let (machine, keying) = checked.machine.as_ref().filter(|_| !run.by_names)?;
    Some(Trail::new(machine, &run.keys, keying, project.encodings[checked.id].span()))
}

/// Twins are best shown, by their own states and arrows.
fn shown_pair(outcome: &Outcome) -> Option<&Pair> {
    outcome.pairs.iter().min_by_key(|pair| pair.differences.arrows.is_none())
}

/// Two encodings that differ, in one picture, or else the canonical graph.
fn picture(outcome: &Outcome) -> Option<Picture> {
    let pair = shown_pair(outcome);
    if let Some(arrows) = pair.and_then(|pair| pair.differences.arrows.as_ref()) {
        return Some(Picture::of_arrows(arrows));
    }
    let [a, b] = pair.map_or([outcome.authority?; 2], |pair| pair.members).map(|id| {
        let checked = outcome.encodings.iter().find(|checked| checked.id == id)?;
        checked.canonical.as_ref().zip(checked.machine.as_ref())
    });
    let (((left, _), (of_left, keying)), ((right, _), (of_right, _))) = (a?, b?);
    Some(Picture::of_graphs([left, right], [of_left, of_right], keying))
}

fn title(project: &Project, id: EncodingId) -> String {
    format!("the {} at {}", project.encodings[id].notation.noun(), project.place(id))
}

fn diffed<'a>(spec: &'a Compared, sources: &Sources) -> SpecSummary<'a> {
    let rows = spec.encodings.iter().filter_map(|pair| {
        let entry = pair.latest()?;
        let graphs = pair.sides.iter().flatten().filter_map(|entry| entry.canonical.as_ref());
        let mut checksums: Vec<_> = graphs.map(|(_, checksum)| checksum.to_string()).collect();
        checksums.dedup();
        let (notation, remark) = (entry.notation.name(), pair.effect.name().to_owned());
        Some(Row { notation, place: place(sources, entry.span), remark, checksums })
    });
    let scene = |at: usize, run: Option<&Run>| {
        let panel = |side: usize| {
            let Entry { notation, span, extent, .. } = spec.encodings[at].sides[side].as_ref()?;
            let changed =
                spec.changes.iter().filter_map(|change| Some(change.sides[side].as_ref()?.span));
            Some(Panel {
                title: format!("{} {}", ["old", "new"][side], notation.noun()),
                span: *span,
                extent: *extent,
                trail: run.map(|run| run.run.trails[side].clone()),
                marks: changed.filter(|_| run.is_none()).collect(),
            })
        };
        Scene {
            run: run.map(|run| (run.title(), run.run.shown())),
            panels: [OLD, NEW].into_iter().filter_map(panel).collect(),
        }
    };
    let has_no_run = |at: &usize| {
        spec.encodings[*at].effect != Effect::Same
            && spec.runs.iter().all(|run| run.encoding != *at)
    };
    let others = (0..spec.encodings.len()).filter(has_no_run).map(|at| scene(at, None));
    SpecSummary {
        name: &spec.name,
        verdict: spec.effect.name(),
        status: match spec.effect {
            Effect::Same => Status::Holds,
            Effect::Undecided => Status::Undecided,
            Effect::Added | Effect::Removed | Effect::Changed => Status::Fails,
        },
        encodings: rows.collect(),
        changes: &spec.changes,
        diagnostics: &spec.faults,
        scenes: spec.runs.iter().map(|run| scene(run.encoding, Some(run))).chain(others).collect(),
        picture: spec.picture.clone(),
        legend: Some(["removed", "added"].map(str::to_owned)),
    }
}

/// For each diagnostic that is about a run, by its address, the run's way through each encoding.
pub fn flows(report: &Report) -> FxHashMap<*const Diagnostic, Vec<Flow>> {
    let mut flows = FxHashMap::default();
    if let Results::Diff(diff) = report.results {
        for spec in &diff.specs {
            for (found, run) in spec.findings.iter().skip(spec.changes.len()).zip(&spec.runs) {
                let [old, new] = run.run.trails.clone();
                let flow = |title: &str, trail| Flow { title: title.to_owned(), trail };
                let both = vec![flow("the new version", new), flow("the old version", old)];
                flows.insert(std::ptr::from_ref(found), both);
            }
        }
    }
    let Results::Check(check) = report.results else { return flows };
    for outcome in &check.specs {
        for run in runs(outcome) {
            let told = format!("\nrun: {}", run.1.shown());
            for found in outcome.diagnostics.iter().filter(|found| found.message.ends_with(&told)) {
                let all = outcome.encodings.iter().filter_map(|checked| {
                    let trail = trail(report.project, checked, run)?;
                    Some(Flow { title: title(report.project, checked.id), trail })
                });
                let mut all: Vec<_> = all.collect();
                all.sort_by_key(|flow| {
                    (Some(flow.trail.last) != found.span(), !flow.trail.complete)
                });
                flows.insert(std::ptr::from_ref(found), all);
            }
        }
    }
    flows
}
