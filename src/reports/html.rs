//! One page that needs no script and no network. The template escapes every text.

use std::collections::BTreeMap;

use askama::Template;

use super::changes::listed;
use super::graph::{self, Graph};
use super::human::{inert, one_line, plain};
use super::location::place;
use super::spec_summary::{self, Panel, SpecSummary};
use super::{Report, summary};
use crate::base::{Diagnostic, Sources, Span, Status};

/// Of a longer encoding, only the lines this near to a highlight or to its top are shown.
const MOST_LINES: usize = 300;
const NEAR: usize = 6;
/// A place that a run takes again and again shows this many of its step numbers.
const MOST_NUMBERS: usize = 4;
/// The width of a graph, in characters.
const COLUMNS: usize = 130;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    command: &'static str,
    totals: String,
    loose: Vec<Finding>,
    specs: Vec<Spec<'a>>,
}

struct Finding {
    severity: &'static str,
    title: String,
    rest: String,
}

struct Spec<'a> {
    name: String,
    /// The CSS class of its verdict.
    tone: &'static str,
    summary: &'a SpecSummary<'a>,
    changes: Vec<Change>,
    findings: Vec<Finding>,
    scenes: Vec<Scene>,
    graph: Option<Graph>,
    /// Why the graph could not be drawn.
    undrawn: Option<String>,
    legend: Option<[String; 2]>,
}

struct Change {
    how: &'static str,
    /// The pieces of its sentence. Every second one is users' text.
    pieces: Vec<String>,
    place: String,
    remarks: Vec<Vec<String>>,
}

struct Scene {
    run: Option<(&'static str, String)>,
    listings: Vec<Listing>,
}

/// The text of an encoding.
struct Listing {
    title: String,
    place: String,
    /// What it makes of the run, as a CSS class and in words.
    answer: Option<(&'static str, &'static str)>,
    lines: Vec<Line>,
}

struct Line {
    /// `None` where lines are left out.
    number: Option<usize>,
    pieces: Vec<Piece>,
    /// What the run does in it.
    steps: String,
}

struct Piece {
    class: Option<&'static str>,
    text: String,
}

pub fn report(report: &Report) -> String {
    let summaries = spec_summary::all(report, |_| true);
    let page = Page {
        command: report.command(),
        totals: summary::totals(report),
        loose: findings(report.loose(), report.sources()),
        specs: summaries.iter().map(|summary| spec(summary, report)).collect(),
    };
    page.render().expect("the page holds only strings and numbers") + "\n"
}

fn findings(diagnostics: &[Diagnostic], sources: &Sources) -> Vec<Finding> {
    let finding = |found: &Diagnostic| {
        let text = plain(found, sources);
        let (title, rest) = text.split_once('\n').unwrap_or((&text, ""));
        Finding { severity: found.severity.name(), title: title.to_owned(), rest: rest.to_owned() }
    };
    diagnostics.iter().map(finding).collect()
}

fn spec<'a>(summary: &'a SpecSummary, report: &Report) -> Spec<'a> {
    let sources = report.sources();
    let changes = listed(summary.changes).map(|change| Change {
        how: change.how.name(),
        // An inert text holds no NUL.
        pieces: change
            .sentence(&|text| format!("\0{}\0", one_line(text)))
            .split('\0')
            .map(str::to_owned)
            .collect(),
        place: change.span().map_or(String::new(), |span| place(sources, span)),
        remarks: change
            .remarks
            .iter()
            .map(|remark| one_line(remark).split('`').map(str::to_owned).collect())
            .collect(),
    });
    let scenes = summary.scenes.iter().map(|scene| Scene {
        run: scene.run.as_ref().map(|(title, run)| (*title, one_line(run))),
        listings: scene.panels.iter().map(|panel| listing(panel, sources)).collect(),
    });
    let graph = summary
        .picture
        .as_ref()
        .map(|picture| graph::draw(picture, COLUMNS, &report.project.limits));
    Spec {
        name: one_line(summary.name),
        tone: match summary.status {
            Status::Holds => "holds",
            Status::Fails => "fails",
            Status::Undecided => "undecided",
        },
        summary,
        changes: changes.collect(),
        findings: findings(summary.diagnostics, sources),
        scenes: scenes.collect(),
        undrawn: graph.as_ref().and_then(|graph| graph.as_ref().err()).map(|refusal| {
            [std::slice::from_ref(&refusal.message), &refusal.help].concat().join("; ")
        }),
        graph: graph.and_then(Result::ok),
        legend: summary.legend.as_ref().map(|legend| legend.each_ref().map(|text| one_line(text))),
    }
}

/// A stretch to point out, and the steps of the run that are taken there.
#[derive(Default)]
struct Highlight {
    class: &'static str,
    steps: Vec<usize>,
}

fn highlights(panel: &Panel) -> BTreeMap<Span, Highlight> {
    let mut all = BTreeMap::new();
    all.extend(
        panel.marks.iter().map(|&span| (span, Highlight { class: "changed", steps: Vec::new() })),
    );
    if let Some(trail) = &panel.trail {
        for (at, step) in trail.steps.iter().enumerate() {
            let highlight = all.entry(step.span).or_default();
            highlight.class = "step";
            highlight.steps.push(at + 1);
        }
        if !trail.complete {
            all.entry(trail.last).or_default().class = "refused";
        }
    }
    all.retain(|span, _| span.source == panel.extent.source && *span != panel.span);
    all
}

fn listing(panel: &Panel, sources: &Sources) -> Listing {
    let text = sources[panel.extent.source].text();
    let start = text[..text.floor_char_boundary(panel.extent.start as usize)]
        .rfind('\n')
        .map_or(0, |at| at + 1);
    let block =
        text[start..text.ceil_char_boundary((panel.extent.end as usize).max(start))].trim_end();
    let first = sources.position(panel.extent).line;
    let mut pending = highlights(panel)
        .into_iter()
        .skip_while(|(span, _)| (span.start as usize) < start)
        .peekable();
    let (mut lines, mut offset) = (Vec::new(), start);
    for (index, whole) in block.split('\n').enumerate() {
        let line = whole.trim_end_matches('\r');
        let (mut pieces, mut steps, mut done) = (Vec::new(), Vec::new(), 0);
        while let Some((span, highlight)) =
            pending.next_if(|(span, _)| span.start as usize <= offset + whole.len())
        {
            let [from, to] = [span.start, span.end]
                .map(|at| line.floor_char_boundary((at as usize).saturating_sub(offset)).max(done));
            pieces.push(Piece { class: None, text: shown(&line[done..from]) });
            pieces.push(Piece {
                class: Some(highlight.class),
                text: shown(&line[from..to.max(from)]),
            });
            steps.extend(highlight.steps);
            done = to.max(from);
        }
        pieces.push(Piece { class: None, text: shown(&line[done..]) });
        pieces.retain(|piece| !piece.text.is_empty());
        let more = if steps.len() > MOST_NUMBERS { "…" } else { "" };
        let numbers = Vec::from_iter(steps.iter().take(MOST_NUMBERS).map(usize::to_string));
        let taken = (!numbers.is_empty()).then(|| format!("step {}{more}", numbers.join(", ")));
        let stopped = pieces.iter().any(|piece| piece.class == Some("refused"));
        let words = taken.as_deref().into_iter().chain(stopped.then_some("stops"));
        let steps = words.collect::<Vec<_>>().join(", ");
        lines.push(Line { number: Some(first + index), pieces, steps });
        offset += whole.len() + 1;
    }
    let answer = panel.trail.as_ref().map(|trail| match (trail.complete, trail.may_end) {
        (false, _) => ("fails", "refuses the run"),
        (true, true) => ("holds", "allows the run, and may end"),
        (true, false) => ("holds", "allows the run, and must go on"),
    });
    Listing {
        title: panel.title.clone(),
        place: place(sources, panel.span),
        answer,
        lines: abridged(lines),
    }
}

/// Tabs are kept, since columns depend on them.
fn shown(text: &str) -> String {
    Vec::from_iter(text.split('\t').map(inert)).join("\t")
}

fn abridged(lines: Vec<Line>) -> Vec<Line> {
    if lines.len() <= MOST_LINES {
        return lines;
    }
    let is_marked = |line: &Line| line.pieces.iter().any(|piece| piece.class.is_some());
    let near = |at: usize| {
        at < NEAR || lines[at - NEAR..lines.len().min(at + NEAR + 1)].iter().any(is_marked)
    };
    let kept: Vec<_> = (0..lines.len()).map(near).collect();
    let gap = || Line { number: None, pieces: Vec::new(), steps: String::new() };
    let mut lines: Vec<_> =
        lines.into_iter().zip(kept).map(|(line, kept)| if kept { line } else { gap() }).collect();
    lines.dedup_by_key(|line| line.number);
    lines
}
