mod guards;

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::examples::{self, Expect};
use super::standing::{Standing, Step};
use super::*;
use crate::base::{Code, Limit, Source};
use crate::meaning::Detail;
use crate::project::Project;
use crate::testing::limited;

fn protocol(name: &str, text: &str) -> Protocol {
    let project = Project::in_memory([Source::new(name, text)]);
    let mut diagnostics = Vec::new();
    select(&project, None, &Detail::default(), Steps::Events, &mut diagnostics)
        .unwrap_or_else(|| panic!("{diagnostics:?}"))
}

fn states(arrows: &str) -> Protocol {
    protocol("a.mmd", &format!("stateDiagram-v2\n{}\n", arrows.replace("; ", "\n")))
}

fn names_after(protocol: &Protocol, run: &[&str]) -> Vec<String> {
    let (mut standing, mut step) = (Standing::start(protocol), Step::default());
    for event in run {
        protocol.step(&standing, protocol.events.find(event), &[], &mut step).unwrap();
        standing = step.to.clone();
    }
    protocol.outlook(&standing).names.into_iter().map(str::to_owned).collect()
}

fn entry<'a>(protocol: &Protocol, text: &'a str) -> Entry<'a> {
    Entry {
        text: text.into(),
        event: protocol.events.find(text),
        run: "".into(),
        values: Vec::new(),
    }
}

fn lines(examples: &[examples::Example]) -> Vec<String> {
    examples.iter().map(|it| format!("{}: {:?}", it.run.join(" "), it.expect)).collect()
}

#[test]
fn events_are_matched_by_key_with_or_without_quotes() {
    let events = protocol("a.abnf", "a = begin-work \"COMMIT\" \" \" %x30-39 %x22\n").events;
    let found = |text| events.find(text).map(|event| events.name(event));
    for text in ["BeginWork", " begin_work ", "\"begin work\""] {
        assert_eq!(found(text), Some("begin-work"));
    }
    assert_eq!(found("commit"), Some("COMMIT"));
    assert_eq!(found("\" \""), Some("\" \""));
    assert_eq!(found("%x30-39"), Some("%x30-39"));
    assert_eq!(found("%x22"), Some("\""));
    assert_eq!((found("5"), found("begin"), found("")), (None, None, None));
}

#[test]
fn spelling_and_quotes_decide_between_symbols_with_one_key() {
    let grammar = "a = \"name\" name \"a-b\" \"ab\" %s\"Go\" %s\"GO\"\n";
    let events = protocol("a.abnf", grammar).events;
    let found = |text| events.find(text).map(|event| events.name(event));
    assert_eq!((found("Name"), found("na me")), (Some("name"), Some("name")));
    assert_eq!(found("\"NAME\""), Some("\"name\""));
    assert_eq!((found("A-B"), found("AB"), found("a_b")), (Some("a-b"), Some("ab"), None));
    assert_eq!((found("Go"), found("%s\"GO\""), found("go")), (Some("Go"), Some("GO"), None));
}

#[test]
fn states_with_equal_futures_keep_their_own_names_and_transitions() {
    let twins = states("[*] --> S; S --> A: a; S --> B: b; A --> E: x; B --> E: x");
    assert_eq!(names_after(&twins, &["a"]), ["A"]);
    assert_eq!(names_after(&twins, &["b"]), ["B"]);
    assert_eq!(twins.transitions.len(), 4);
}

#[test]
fn a_run_may_stand_in_several_states() {
    let choice = states("[*] --> S; S --> A: a; S --> B: a; A --> E: x; B --> E: y");
    assert_eq!(names_after(&choice, &["a"]), ["A", "B"]);
    let regions =
        states("[*] --> C; state C {; [*] --> A; A --> B: a; --; [*] --> X; X --> Y: x; }");
    assert_eq!(names_after(&regions, &["a"]), ["B", "X"]);
}

#[test]
fn only_state_rules_name_the_states_of_a_grammar() {
    let door = protocol("a.abnf", "shut = \"open\" ajar\najar = \"close\" shut\n");
    assert_eq!(names_after(&door, &["open"]), ["ajar"]);
    assert!(names_after(&protocol("a.abnf", "a = b c\n"), &["b"]).is_empty());
}

#[test]
fn a_guide_with_no_end_takes_the_ends_of_the_spec() {
    let text = "# S\n```abnf\ns = 1*(tick tock)\n```\n```mermaid\nstateDiagram-v2\n\
                [*] --> A\nA --> B: tick\nB --> A: tock\n```\n";
    let mut monitor = Monitor::new([Source::new("a.md", text)], None).unwrap();
    assert!(!monitor.may_end());
    assert!(monitor.step("tick") && !monitor.may_end());
    assert!(monitor.step("tock") && monitor.may_end());
}

#[test]
fn a_monitor_refuses_encodings_that_disagree() {
    let grammar = Source::new("docs/a.abnf", "; triglot: include b.mmd\na = x y\n");
    let drawing = |text| Source::new("docs/b.mmd", format!("flowchart TD\n{text}\n"));
    assert!(Monitor::new([grammar.clone(), drawing("x --> y")], Some("A")).is_ok());
    let error = Monitor::new([grammar, drawing("y --> x")], None).unwrap_err().to_string();
    assert!(error.starts_with("error[mismatch]") && error.ends_with("so it is not run"), "{error}");
}

#[test]
fn clones_of_a_monitor_go_on_apart_in_other_threads() {
    let fresh = Monitor::new([Source::new("a.abnf", "a = x y\n")], None).unwrap();
    let mut clone = fresh.clone();
    assert!(std::thread::spawn(move || clone.step("x")).join().unwrap());
    assert_eq!(Vec::from_iter(fresh.allowed()), ["x"]);
}

#[test]
fn a_json_line_gives_its_fields_or_says_what_it_lacks() {
    let protocol = &protocol("a.abnf", "a = x\n");
    let layout = Layout { protocol, event: Some("a.b"), run: Some("id"), prefix: "" };
    let read = |line: &[u8]| match layout.read(line) {
        Ok(Line::Entry(entry)) => format!("{} in {}", entry.text, entry.run),
        Ok(Line::Blank) => "blank".to_owned(),
        Ok(Line::Other(reason)) => format!("other: {reason}"),
        Err(reason) => reason,
    };
    for (line, expected) in [
        ("{\"a\":{\"b\":\"x\"},\"id\":7}\r\n", "x in 7"),
        ("\u{feff}{\"a.b\":1,\"id\":\"r\"}", "1 in r"),
        (r#"{"a\u002eb" : "\u0078" , "id":123456789012345678901}"#, "x in 123456789012345678901"),
        (" \n", "blank"),
        (r#"{"a.b":"x"}"#, "this line has no `id`, only `a.b`"),
        (r#"{"a.b":"ping"}"#, "other: this line has no `id`, only `a.b`"),
        (r#"{"a.b":null}"#, "other: `a.b` is null on this line"),
        (r#"{"a.b":"x","id":1e30}"#, "`id` is not a string or a whole number"),
        ("[]", "other: this line is not JSON, or not an object"),
        ("{x", "this line is not JSON: key must be a string at column 2"),
    ] {
        assert_eq!(read(line.as_bytes()), expected);
    }
    assert_eq!(read(b"\xff"), "this line is not UTF-8");
}

#[test]
fn a_cover_takes_loops_before_it_ends() {
    let spec = protocol("a.abnf", "a = begin *(read / write) (commit / undo)\n");
    let runs = examples::valid(&spec).unwrap();
    assert_eq!(lines(&runs), ["begin read write commit: Conforms", "begin undo: Conforms"]);
}

#[test]
fn a_run_into_an_endless_loop_is_marked_unfinished() {
    let spec = states("[*] --> S; S --> E: stop; S --> L: hang; L --> L: spin");
    let runs = examples::valid(&spec).unwrap();
    assert_eq!(lines(&runs), ["hang spin: Unfinished", "stop: Conforms"]);
}

#[test]
fn near_misses_skip_repeat_and_stop_short() {
    let spec = protocol("a.abnf", "a = x y\n");
    let runs = examples::invalid(&spec).unwrap();
    let expected = ["y: NotAllowed", "x x: NotAllowed", "x: Unfinished", "x y y: NotAllowed"];
    assert_eq!(lines(&runs), expected);
}

#[test]
fn examples_keep_to_the_limit() {
    let mut spec = protocol("a.abnf", "a = 30(x y)\n");
    spec.limits = limited(Limit::States, 300);
    let refusal = examples::invalid(&spec).unwrap_err();
    assert_eq!(refusal.code, Code::Limit);
}

const EVENTS: [&str; 3] = ["a", "b", "c"];

/// Arrows between numbered states, of which 0 is the start.
type Arrows = [(usize, usize, usize)];

fn drawn(arrows: &Arrows, end: usize) -> Protocol {
    let arrow = |&(from, event, to): &(usize, usize, usize)| {
        format!("S{from} --> S{to}: {}; ", EVENTS[event])
    };
    states(&format!("[*] --> S0; {}S{end} --> [*]", String::from_iter(arrows.iter().map(arrow))))
}

/// Follows the arrows themselves, with no automaton.
fn standing(arrows: &Arrows, run: &[&str]) -> BTreeSet<usize> {
    run.iter().fold(BTreeSet::from([0]), |states, event| {
        let taken = arrows.iter().filter(|it| states.contains(&it.0) && EVENTS[it.1] == *event);
        taken.map(|it| it.2).collect()
    })
}

fn machines() -> impl Strategy<Value = (Vec<(usize, usize, usize)>, usize)> {
    // The first arrows make sure that there is a symbol, and an end that a run reaches.
    let arrows = prop::collection::vec((0..6usize, 0..3usize, 0..6usize), 0..14);
    (arrows, 0..6usize).prop_map(|(rest, end)| ([vec![(0, 0, end)], rest].concat(), end))
}

fn verdict(arrows: &Arrows, end: usize, run: &[&str]) -> Expect {
    let is_end = |&state: &usize| state == end || arrows.iter().all(|it| it.0 != state);
    match standing(arrows, run) {
        states if states.is_empty() => Expect::NotAllowed,
        states if states.iter().any(is_end) => Expect::Conforms,
        _ => Expect::Unfinished,
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn a_trace_agrees_with_following_the_arrows(
        (arrows, end) in machines(),
        run in prop::collection::vec(prop::sample::select(&EVENTS[..]), 0..6),
    ) {
        let protocol = drawn(&arrows, end);
        let mut tracer = Tracer::new(&protocol, false, false);
        let observe = |(line, it): (usize, &&str)| tracer.observe(&entry(&protocol, it), line).unwrap();
        let mut found: Vec<_> = (1..).zip(&run).filter_map(observe).collect();
        found.extend(tracer.finish());
        let taken = (0..=run.len()).rfind(|&n| !standing(&arrows, &run[..n]).is_empty()).unwrap();
        let names = Vec::from_iter(standing(&arrows, &run[..taken]).iter().map(|n| format!("S{n}")));
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let expected = match verdict(&arrows, end, &run) {
            Expect::Conforms => vec![],
            Expect::NotAllowed => vec![(Code::NotAllowed, Some(taken + 1), &names[..])],
            Expect::Unfinished => vec![(Code::Unfinished, (taken > 0).then_some(taken), &names[..])],
        };
        let found = found.iter().map(|it| (it.code, it.line, &it.outlook.names[..]));
        prop_assert_eq!(Vec::from_iter(found), expected);
    }

    #[test]
    fn examples_are_what_they_claim_and_take_every_arrow((arrows, end) in machines()) {
        let protocol = drawn(&arrows, end);
        let valid = examples::valid(&protocol).unwrap();
        let invalid = examples::invalid(&protocol).unwrap();
        prop_assert!(invalid.iter().all(|it| it.expect != Expect::Conforms));
        for example in valid.iter().chain(&invalid) {
            prop_assert_eq!(verdict(&arrows, end, &example.run), example.expect);
        }
        let mut taken = BTreeSet::new();
        for run in valid.iter().map(|it| &it.run) {
            for (at, &event) in run.iter().enumerate() {
                let states = standing(&arrows, &run[..at]);
                taken.extend(arrows.iter().filter(|it| states.contains(&it.0) && EVENTS[it.1] == event));
            }
        }
        let mut reached = BTreeSet::from([0]);
        for &(from, _, to) in arrows.iter().cycle().take(arrows.len() * 6) {
            reached.extend(reached.contains(&from).then_some(to));
        }
        let reachable = arrows.iter().filter(|it| reached.contains(&it.0));
        prop_assert_eq!(taken, BTreeSet::from_iter(reachable));
    }
}
