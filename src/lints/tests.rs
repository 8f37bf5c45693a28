use std::fmt::Write;
use std::path::Path;

use proptest::prelude::*;

use super::{Level, Levels, lint};
use crate::base::{Code, Diagnostic, Limits, Source};
use crate::project::{Input, Project};

fn linted(name: &str, text: &str) -> (Project, Vec<Diagnostic>) {
    let input = Input::new(Source::new(name, text), None, true);
    let project = Project::load(vec![input], Limits::default(), &|_, _| Err(String::new()));
    let mut levels = Levels::default();
    levels.set(Code::StuckError, Level::Warning);
    let found = lint(&project, &levels, false).diagnostics;
    (project, found)
}

/// Each finding as `CODE LINE:COLUMN`.
#[track_caller]
fn check(name: &str, text: &str, expected: &[&str]) {
    let (project, found) = linted(name, text);
    let shown = |found: &Diagnostic| {
        let at = project.sources.position(found.marks[0].span);
        format!("{} {}:{}", found.code.name(), at.line, at.column)
    };
    assert_eq!(found.iter().map(shown).collect::<Vec<_>>(), expected, "{text}");
}

#[track_caller]
fn abnf(text: &str, expected: &[&str]) {
    check("a.abnf", text, expected);
}

/// The first statement is on line 2.
#[track_caller]
fn states(text: &str, expected: &[&str]) {
    check("a.mmd", &format!("stateDiagram-v2\n{text}\n"), expected);
}

#[track_caller]
fn flowchart(text: &str, expected: &[&str]) {
    check("a.mmd", &format!("flowchart TD\n{text}\n"), expected);
}

fn document(blocks: &[(&str, &str)]) -> String {
    blocks.iter().map(|(tag, text)| format!("```{tag}\n{text}\n```\n\n")).collect()
}

#[test]
fn a_name_is_undefined_once_whatever_its_case() {
    abnf("a = b B DIGIT c\nC = <elsewhere>", &["undefined 1:5"]);
}

#[test]
fn only_a_slip_draws_a_suggestion() {
    let help = |text: &str| linted("a.abnf", text).1[0].help[0].clone();
    assert_eq!(help("a = hots host\nhost = \"h\""), "did you mean `host`?");
    assert_eq!(help("a = HEXDIGIT"), "did you mean `HEXDIG`?");
    assert!(help("a = error-type param-type\nparam-type = \"p\"").starts_with("define it"));
    assert!(help("items = item").starts_with("define it"));
}

#[test]
fn the_grammars_of_a_document_define_and_use_rules_for_each_other() {
    let blocks = [("abnf", "a = b c"), ("abnf", "b = \"x\"\nc = \"y\""), ("abnf", "c =/ lost")];
    check("a.md", &document(&blocks), &["undefined 11:6"]);
}

#[test]
fn a_drawing_of_the_spec_stands_for_a_definition() {
    let drawing = ("mermaid", "stateDiagram-v2\n[*] --> A: open\nA --> [*]: shut");
    let text = document(&[("abnf", "door = open shut\nopen = key"), drawing]);
    check("a.md", &text, &["undefined 3:8"]);
    let broken = ("mermaid", "stateDiagram-v2\n[*] --> A: open\nA --> [*]: shut\nstate B {");
    let (_, found) = linted("a.md", &document(&[("abnf", "door = open shut"), broken]));
    assert_eq!(found.iter().map(|found| found.code).collect::<Vec<_>>(), [Code::Syntax]);
}

#[test]
fn a_rule_is_unused_unless_the_start_is_named() {
    abnf("a = b\nb = \"x\"\nc = \"y\" [c]", &["unused 3:1"]);
    abnf("; triglot: start a\na = \"x\"\nc = \"y\"", &[]);
}

#[test]
fn a_second_definition_is_a_duplicate_and_an_addition_is_not() {
    abnf("a = \"x\"\na =/ \"y\"\nA = \"z\"", &["duplicate 3:1"]);
}

#[test]
fn an_addition_needs_a_base() {
    abnf("a = b ALPHA\nb =/ \"x\"\nb =/ \"y\"\nALPHA =/ \"_\"", &["no-base 2:1"]);
}

#[test]
fn only_the_rules_at_fault_never_end() {
    abnf("a = b [a]\nb = \"(\" c\nc = 1*b / b \")\"", &["never-ending 2:1"]);
    abnf("a = \"x\" *a / \"y\" a", &[]);
    abnf("a = \"x\" #a", &["extension 1:9"]);
    abnf("a = \"x\" 1#a", &["never-ending 1:1", "extension 1:9"]);
}

#[test]
fn a_drawn_machine_may_run_for_ever() {
    let grammar = ("abnf", "off = \"press\" on\non = \"release\" off");
    let drawing =
        ("mermaid", "stateDiagram-v2\n[*] --> off\noff --> on: press\non --> off: release");
    check("a.md", &document(&[grammar]), &["never-ending 2:1"]);
    check("a.md", &document(&[grammar, drawing]), &[]);
}

#[test]
fn ranges_and_counts_must_not_run_backwards() {
    abnf("a = %x5A-41 [5*2\"x\"] %x41-41 2*2\"y\"", &["empty-range 1:5", "empty-range 1:14"]);
}

#[test]
fn each_departure_and_extension_is_reported_once() {
    abnf("a = %x41 | %s\"B\" | %i\"c\"", &["nonstandard 1:10", "extension 1:12"]);
}

#[test]
fn a_block_may_allow_a_lint() {
    abnf("; triglot: allow undefined, nonstandard\na = b | %x42-41", &["empty-range 2:9"]);
}

#[test]
fn a_state_that_no_run_gets_to_is_reported_once() {
    states("[*] --> A\nB --> C: go\nC --> [*]", &["unreachable 3:1"]);
    states("[*] --> A\nB --> [*]", &["isolated 3:1"]);
    states("[*] --> A\nB", &["isolated 3:1"]);
    flowchart("A --> B\nLegend", &[]);
}

#[test]
fn a_loop_is_endless_only_where_other_runs_end() {
    states("[*] --> A\nA --> [*]: stop\nA --> B: hang\nB --> B: wait", &["endless 4:7"]);
    states("[*] --> A\nA --> B: on\nB --> A: off", &[]);
    states("%% triglot: end B\n[*] --> A\nA --> [*]: stop\nA --> B: hang\nB --> B: wait", &[]);
    states("[*] --> P\nstate P {\n[*] --> A\nA --> A: tick\n}\nP --> [*]: stop", &[]);
    states(
        "[*] --> P\nstate P {\n[*] --> A\nA --> A: x\n--\n[*] --> B\nB --> C: y\n}\nC --> [*]",
        &[],
    );
}

#[test]
fn a_table_leaves_its_ends_to_its_twin() {
    let table =
        "| From | Event | To |\n|-|-|-|\n| A | go | B |\n| A | no | C |\n| B | spin | B |\n\n";
    let twin = "stateDiagram-v2\n[*] --> A\nA --> B: go\nA --> C: no\nB --> B: spin\nB --> [*]";
    check("a.md", table, &["endless 3:12"]);
    check("a.md", &(table.to_owned() + &document(&[("mermaid", twin)])), &[]);
}

#[test]
fn an_event_leads_two_ways_unless_a_guard_chooses() {
    states("[*] --> A\nA --> B: go\nA --> C: Go\nA --> D: go", &["two-ways 4:1"]);
    states("[*] --> A\nA --> B: go\nA --> B: go", &[]);
    states("%% triglot: guards ignore\n[*] --> A\nA --> B: go [x]\nA --> C: go [y]", &[]);
    flowchart("A -->|uses| B\nA -->|uses| C", &[]);
    flowchart("A{Size} -->|big| B\nA -->|big| C", &["two-ways 3:1"]);
    flowchart("B <-->|big| A{Size}\nA -->|big| C", &["two-ways 3:1"]);
    let rows = "\n|-|-|-|-|\n| A | go | x | B |\n| A | go | y | C |\n";
    check("a.md", &format!("| From | Event | Guard | To |{rows}"), &[]);
    check("a.md", &format!("| From | Event | Notes | To |{rows}"), &["two-ways 4:1"]);
}

#[test]
fn a_decision_needs_its_other_answer() {
    flowchart("A{Ready} -->|yes| B", &["unanswered 2:1"]);
    flowchart("A[Ready?] --> B", &["unanswered 2:1"]);
    flowchart("A{Ready} -->|yes| B\nA -->|no| C", &[]);
    flowchart("A{Ready?} -->|yes| B\nA --> C", &[]);
    flowchart("A{Merge} --> B", &[]);
    states("state c <<choice>>\nA: Valid?\n[*] --> A\nA --> c\nc --> B: yes\nc --> C: no", &[]);
}

#[test]
fn an_error_state_is_stuck_unless_it_is_marked_as_an_end() {
    states("[*] --> A\nA --> Failed: x\nA --> Done: y", &["stuck-error 3:7"]);
    states("[*] --> Failed\nFailed --> [*]", &[]);
    states("%% triglot: end Failed\n[*] --> Failed", &[]);
}

#[test]
fn mermaid_draws_only_so_much() {
    let chain =
        |arrows: usize| (0..arrows).map(|n| format!("n{n} --> n{}\n", n + 1)).collect::<String>();
    flowchart(&chain(500), &[]);
    flowchart(&chain(501), &["mermaid-size 1:1"]);
    states(&chain(501), &[]);
    states(&format!("A --> B: {}", "x".repeat(50_000)), &["mermaid-size 1:1"]);
    states(&format!("A --> B\n%% {}", "x".repeat(50_000)), &[]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::with_cases(200)
    })]

    /// A rule is alternatives, each a sequence of rules after a string.
    #[test]
    fn some_rule_never_ends_exactly_when_a_naive_search_says_so(
        rules in prop::collection::vec(
            prop::collection::vec(prop::collection::vec(0..4usize, 0..3), 1..3),
            4,
        )
    ) {
        let mut ends = [false; 4];
        for _ in 0..4 {
            for (rule, choices) in rules.iter().enumerate() {
                ends[rule] = choices.iter().any(|items| items.iter().all(|&item| ends[item]));
            }
        }
        let mut text = String::new();
        for (rule, choices) in rules.iter().enumerate() {
            let items = |items: &Vec<usize>| items.iter().fold("\"x\"".to_owned(), |all, item| format!("{all} r{item}"));
            _ = writeln!(text, "r{rule} = {}", choices.iter().map(items).collect::<Vec<_>>().join(" / "));
        }
        let (project, found) = linted("a.abnf", &text);
        let marks = found.iter().filter(|found| found.code == Code::NeverEnding).flat_map(|found| &found.marks);
        let blamed: Vec<_> = marks.map(|mark| project.sources.position(mark.span).line - 1).collect();
        prop_assert_eq!(blamed.is_empty(), ends == [true; 4], "{}", text);
        prop_assert!(blamed.iter().all(|&rule| !ends[rule]), "{}", text);
    }
}

#[test]
fn every_code_has_a_summary_and_then_more() {
    for code in Code::ALL {
        let explanation = code.explanation();
        let (summary, more) = explanation.split_once("\n\n").unwrap_or_default();
        assert!(summary == code.summary() && summary.ends_with('.'), "{}", code.name());
        assert!(more.ends_with('.'), "{}", code.name());
    }
}

/// `SNAPSHOTS=overwrite cargo test` rewrites the page from the heading on.
#[test]
fn the_docs_hold_every_explanation() {
    const HEADING: &str = "\n## Codes\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/diagnostics.md");
    let written = std::fs::read_to_string(&path).expect("the page exists");
    let mut page = written.split(HEADING).next().unwrap_or_default().to_owned() + HEADING;
    let mut codes = Code::ALL.to_vec();
    codes.sort_by_key(|code| code.name());
    for code in codes {
        _ = write!(page, "\n### {}\n\n{}\n", code.name(), code.explanation());
        if let Some(level) = Level::of(code) {
            _ = write!(page, "\nLint, `{}` by default.\n", level.name());
        }
    }
    snapbox::assert_data_eq!(page, snapbox::Data::read_from(&path, None).raw());
}
