//! Random drawings and grammars, with awkward labels, go through every writer and must come back.

mod decorated;

use proptest::prelude::*;
use proptest::sample::select;

use super::convert::{compare, read_back};
use super::{Request, Target, convert};
use crate::base::{Code, Limits, Source, Span};
use crate::comparison::sum;
use crate::meaning::{Detail, Machine, View};
use crate::models::{Model, Reading};
use crate::notations::Notation;
use crate::project::{Project, Subjects};
use crate::testing::seeded;

/// As Mermaid source, between quotes.
const LABELS: [&str; 22] = [
    "go",
    "Go?",
    "end",
    "start",
    "class",
    "a; b",
    "x: y",
    "n < 5",
    "a --> b",
    "+--+",
    "v",
    "42",
    "SP",
    "#quot;go#quot;",
    "#quot;|#quot;",
    "{go}*",
    "a | b",
    "x{2,3}",
    "é 日本",
    "say #quot;hi#quot;",
    "#lt;CRLF#gt;",
    "direction LR",
];

const ELEMENTS: [&str; 16] = [
    "a",
    "b",
    "end",
    "start",
    "SP",
    "r1",
    "r2",
    "\"a\"",
    "%s\"A\"",
    "\"|\"",
    "\"-->\"",
    "\" \"",
    "%x22",
    "%x30-39",
    "%x0D.0A",
    "<some prose>",
];

const DRAWN: [(&str, &str); 7] = [
    ("plantuml", "copy.puml"),
    ("dot", "copy.dot"),
    ("ascii", "copy.ascii"),
    ("unicode", "copy.ascii"),
    ("mermaid-state", "copy.mmd"),
    ("mermaid-flowchart", "copy.mmd"),
    ("table", "copy.md"),
];

fn converted(source: &Source, target: &str, depth: usize) -> String {
    converted_within(source, target, depth, 100)
}

pub fn converted_within(source: &Source, target: &str, depth: usize, width: usize) -> String {
    let target = Target::named(target).expect("a target");
    let project = Project::in_memory([source.clone()]);
    let request = Request {
        target,
        rule: None,
        whole_document: false,
        detail: Detail { depth, fixed: Vec::new() },
        width,
    };
    let written = convert(&Subjects::new(&project), 0, &request, &mut Vec::new());
    let written =
        written.unwrap_or_else(|error| panic!("{target:?}: {error:?}\n{}", source.text()));
    if target.name() == "abnf" {
        crate::notations::abnf::tests::assert_strict(&written);
    }
    written
}

fn canonical(source: &Source, depth: usize) -> String {
    let (outcomes, _) =
        sum(&Project::in_memory([source.clone()]), &Detail { depth, fixed: Vec::new() });
    outcomes[0].encodings[0].canonical.as_ref().unwrap().0.text()
}

/// The copy has the source's canonical text on its own, and passes `check` beside it.
fn assert_round_trip(source: &Source, target: &str, name: &str, depth: usize) {
    let copy = Source::new(name, converted(source, target, depth));
    let both = format!("{target:?}\n{}\n{}", source.text(), copy.text());
    assert_eq!(canonical(source, depth), canonical(&copy, 0), "{both}");
    let report = crate::check([source.clone(), copy]);
    let own_faults = [Code::Unreachable.name(), Code::NoSymbols.name()];
    let errors =
        report.diagnostics().iter().filter(|found| found.severity() == crate::Severity::Error);
    assert!(errors.into_iter().all(|error| own_faults.contains(&error.code())), "{report}\n{both}");
}

fn flowchart() -> impl Strategy<Value = String> {
    let boxes = prop::collection::vec((select(&LABELS[..]), any::<bool>()), 2..6);
    let arrow = (0..5usize, 0..5usize, prop::option::weighted(0.7, select(&LABELS[..])));
    (boxes, prop::collection::vec(arrow, 1..8), any::<bool>()).prop_map(
        |(boxes, arrows, labelled)| {
            let mut text = String::from("flowchart TD\n");
            for (id, (label, decides)) in boxes.iter().enumerate() {
                let (open, close) = if *decides && id == 1 { ('{', '}') } else { ('[', ']') };
                text += &format!("box{id}{open}\"{label}\"{close}\n");
            }
            for (from, to, label) in arrows {
                let label = label.filter(|_| labelled).map(|label| format!("|\"{label}\"|"));
                let (from, to) = (from % boxes.len(), to % boxes.len());
                text += &format!("box{from} -->{} box{to}\n", label.unwrap_or_default());
            }
            text
        },
    )
}

fn grammar() -> impl Strategy<Value = String> {
    let expr = || {
        select(&ELEMENTS[..]).prop_map(String::from).prop_recursive(3, 8, 3, |inner| {
            let some = || prop::collection::vec(inner.clone(), 2..4);
            prop_oneof![
                some().prop_map(|items| items.join(" ")),
                some().prop_map(|items| format!("({})", items.join(" / "))),
                (select(&["*", "1*", "*1", "2*3", "5", "2*"][..]), inner.clone())
                    .prop_map(|(count, item)| format!("{count}({item})")),
            ]
        })
    };
    (expr(), expr(), prop_oneof![expr(), Just("\"\"".to_owned())])
        .prop_map(|(a, b, c)| format!("; triglot: start r0\nr0 = {a}\nr1 = {b}\nr2 = {c}\n"))
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_drawing_survives_every_writer(text in flowchart()) {
        let source = Source::new("source.mmd", text);
        for (target, name) in DRAWN.into_iter().chain([("abnf", "copy.abnf")]) {
            assert_round_trip(&source, target, name, 0);
        }
    }

    #[test]
    fn a_grammar_survives_every_writer(text in grammar(), depth in 0..3usize) {
        let source = Source::new("source.abnf", text);
        for (target, name) in DRAWN {
            assert_round_trip(&source, target, name, depth);
        }
        let ebnf = Source::new("source.ebnf", converted(&source, "ebnf", 0));
        for grammar in [source, ebnf] {
            converted(&grammar, "abnf", 0);
        }
    }
}

#[test]
fn runs_become_the_grammar_that_a_person_would_write() {
    for body in [
        "begin 1*operation (commit / rollback)",
        "header [options] 2*3chunk (ack / nak)",
        "item *(separator item)",
        "helo *(mail 1*rcpt data) quit",
        "parse (load / abort) report",
    ] {
        let chart =
            converted(&Source::new("a.abnf", format!("job = {body}")), "mermaid-flowchart", 0);
        assert_eq!(converted(&Source::new("job.mmd", chart), "abnf", 0), format!("job = {body}\n"));
    }
}

#[test]
fn a_large_alternation_goes_through_a_junction() {
    let letters: Vec<_> = ('a'..='t').map(String::from).collect();
    let source = Source::new("a.abnf", format!("word = 1*({})", letters.join(" / ")));
    let arrows = converted(&source, "mermaid-flowchart", 0).matches("-->").count();
    assert!((20..=62).contains(&arrows), "{arrows}");
}

#[test]
fn output_that_means_something_else_is_refused() {
    let right = "stateDiagram-v2\n  [*] --> Shut\n  Shut --> Open: push\n";
    let project = Project::in_memory([Source::new("door.mmd", right)]);
    let (limits, span, reading) = (Limits::default(), Span::default(), Reading::Arrows);
    let subject = Subjects::new(&project).get(0).unwrap();
    let figure = subject.figure().unwrap();
    let view = View::alone(figure, reading);
    let machine = Machine::of_figure(figure, &view, None, &limits, span).unwrap().into();
    let model = Model::Drawing(figure.drawing.clone());
    let verdict = |written: &str| {
        let copy = read_back(written, Notation::Mermaid, &limits, span)?;
        compare(&machine, &model, Some(reading), &copy, span)
    };
    assert_eq!(verdict(right), Ok(()));
    for (meant, written) in [("push", "pull"), ("Open", "Ajar"), ("-->", "-- >")] {
        let error = verdict(&right.replace(meant, written)).unwrap_err();
        assert!(error.is_own_fault, "{written}");
    }
}
