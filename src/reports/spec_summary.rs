//! A spec as the formats with tables and pictures show it, whether it was checked or diffed.

use rustc_hash::FxHashMap;

use super::location::place;
use super::replay::Replay;
use super::{Report, Results};
use crate::base::{Diagnostic, Sources, Span, Status};
use crate::comparison::{Outcome, Verdict};
use crate::diff::picture::Picture;
use crate::diff::{Change, Compared, Effect, Entry, NEW, OLD, Run, Trail, extent};
use crate::project::{EncodingId, Subjects};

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
            let subjects = Subjects::new(report.project);
            check.specs.iter().map(|outcome| checked(&subjects, outcome, &detailed)).collect()
        }
        Results::Diff(diff) => diff.specs.iter().map(|spec| diffed(spec, &diff.sources)).collect(),
        Results::Lint(_) => Vec::new(),
    }
}

fn checked<'a>(
    subjects: &Subjects,
    outcome: &'a Outcome,
    detailed: impl Fn(Status) -> bool,
) -> SpecSummary<'a> {
    let project = subjects.project;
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
    let replay = detailed(status).then(|| Replay::new(subjects, outcome));
    let run = replay.as_ref().zip(outcome.differences.first());
    let followed = run.map_or(Vec::new(), |(replay, run)| replay.follow(run));
    let panels = outcome.encodings.iter().map(|checked| {
        let encoding = &project.encodings[checked.id];
        let own = followed.iter().find(|followed| followed.id == checked.id);
        Panel {
            title: encoding.notation.noun().to_owned(),
            span: encoding.span(),
            extent: extent(encoding),
            trail: own.map(|own| own.trail.clone()),
            marks: Vec::new(),
        }
    });
    let run = followed
        .iter()
        .find_map(|followed| Some(("shortest difference", followed.spelling.clone()?)));
    let (picture, pair) = replay.and_then(|replay| replay.picture()).unzip();
    SpecSummary {
        name: &outcome.name,
        verdict: outcome.verdict.name(),
        status,
        encodings: rows.collect(),
        changes: &[],
        diagnostics: &outcome.diagnostics,
        scenes: vec![Scene { run, panels: panels.collect() }],
        picture,
        legend: pair
            .flatten()
            .map(|pair| pair.map(|id| format!("only in {}", title(subjects, id)))),
    }
}

fn title(subjects: &Subjects, id: EncodingId) -> String {
    format!(
        "the {} at {}",
        subjects.project.encodings[id].notation.noun(),
        subjects.project.place(id)
    )
}

fn diffed<'a>(spec: &'a Compared, sources: &Sources) -> SpecSummary<'a> {
    let rows = spec.encodings.iter().filter_map(|pair| {
        let entry = pair.sides.iter().flatten().last()?;
        let checksums = pair
            .sides
            .iter()
            .flatten()
            .filter_map(|entry| Some(entry.canonical.as_ref()?.1.to_string()));
        let mut checksums: Vec<_> = checksums.collect();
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
                trail: run.map(|run| run.trails[side].clone()),
                marks: changed.filter(|_| run.is_none()).collect(),
            })
        };
        Scene {
            run: run.map(|run| (run.title(), run.shown.clone())),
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
                let flow = |(side, title): (usize, &str)| Flow {
                    title: title.to_owned(),
                    trail: run.trails[side].clone(),
                };
                flows.insert(
                    std::ptr::from_ref(found),
                    [(NEW, "the new version"), (OLD, "the old version")].map(flow).into(),
                );
            }
        }
    }
    let Results::Check(check) = report.results else { return flows };
    let subjects = Subjects::new(report.project);
    for outcome in check.specs.iter().filter(|outcome| !outcome.differences.is_empty()) {
        let replay = Replay::new(&subjects, outcome);
        for followed in outcome.differences.iter().map(|run| replay.follow(run)) {
            let tells = |found: &&Diagnostic| {
                let told = found.message.split_once("\nrun: ").map(|(_, run)| run);
                told.is_some()
                    && followed.iter().any(|followed| followed.spelling.as_deref() == told)
            };
            for found in outcome.diagnostics.iter().filter(tells) {
                let all = followed.iter().map(|followed| Flow {
                    title: title(&subjects, followed.id),
                    trail: followed.trail.clone(),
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
