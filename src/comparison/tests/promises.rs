//! No drift passes in silence, hints work when pasted, and pins outlive a change of reading.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{block, checked};
use crate::base::{Code, Limits, Severity};
use crate::comparison::{Outcome, Verdict};
use crate::testing::seeded;

const STATES: [&str; 7] = ["Idle", "Busy", "Held", "Done", "Lost", "Sold", "Void"];
const EVENTS: [&str; 8] = ["", "go", "stop", "hold", "pay", "lose", "sell", "undo"];
const GUARDS: [&str; 7] = ["", "", "n < 3", "n < 30", "n >= 3", "paid", "in stock"];

const NAMED: &str = "<!-- triglot: spec s -->\n\n";

/// The indexes of an arrow's source, event, guard and target.
type Arrow = [usize; 4];

fn outcome(markdown: &str) -> Outcome {
    checked(markdown, Limits::default()).1.specs.remove(0)
}

fn written(arrows: &[Arrow], as_table: bool) -> String {
    let lines = arrows.iter().map(|&[from, event, guard, to]| {
        let (from, event, guard, to) = (STATES[from], EVENTS[event], GUARDS[guard], STATES[to]);
        match (as_table, event, guard) {
            (true, ..) => format!("\n| {from} | {event} | {guard} | {to} |"),
            (_, "", "") => format!("\n{from} --> {to}"),
            (_, _, "") => format!("\n{from} --> {to}: {event}"),
            _ => format!("\n{from} --> {to}: {event} [{guard}]"),
        }
    });
    let (tag, head) = if as_table {
        ("table", "| From | Event | Guard | To |")
    } else {
        ("state", "[*] --> Idle")
    };
    format!("{NAMED}{}", block(tag, &format!("{head}{}", String::from_iter(lines))))
}

fn edit(arrows: &mut Vec<Arrow>, [how, which, value, other]: [usize; 4]) {
    let at = which % arrows.len();
    let (state, old) = (value % STATES.len(), arrows[at][3]);
    match how {
        0 if arrows.len() > 1 => _ = arrows.remove(at),
        1 => arrows.push([other % STATES.len(), value % EVENTS.len(), 0, state]),
        2 => arrows[at][3] = state,
        3 => arrows[at].swap(0, 3),
        4 => arrows[at][1] = value % EVENTS.len(),
        5 => arrows[at][2] = value % GUARDS.len(),
        _ => {
            let ends = arrows.iter_mut().flat_map(|[from, .., to]| [from, to]);
            ends.filter(|end| **end == old).for_each(|end| *end = state);
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn edits_draw_an_error_or_a_warning_unless_they_change_nothing(
        tree in prop::collection::vec((0..60usize, 1..EVENTS.len(), 0..GUARDS.len()), 2..6),
        edits in prop::collection::vec([0..7usize, 0..60, 0..60, 0..60], 1..=6),
        as_table: bool,
        edited_first: bool,
    ) {
        let arrows = tree.iter().enumerate().map(|(at, &(from, event, guard))| [from % (at + 1), event, guard, at + 1]);
        let arrows = Vec::from_iter(arrows);
        let original = written(&arrows, false);
        prop_assert_eq!(outcome(&(original.clone() + &written(&arrows, as_table))).verdict, Verdict::Equivalent);

        let mut edited = arrows.clone();
        edits.into_iter().for_each(|one| edit(&mut edited, one));
        let said = |arrows: &[Arrow]| BTreeSet::from_iter(arrows.iter().map(|&[a, b, guard, c]| (a, b, GUARDS[guard], c)));
        let mut blocks = [original, written(&edited, as_table)];
        blocks.rotate_left(edited_first.into());
        let found = outcome(&blocks.concat());
        // A lint on one block, such as `two-ways`, says nothing of drift.
        let is_about_drift = |code| matches!(code, Code::Renamed | Code::Unverified | Code::UnverifiedLabels);
        let noticed = found.diagnostics.iter().any(|it| it.severity == Severity::Error || is_about_drift(it.code));
        prop_assert_eq!(noticed, said(&arrows) != said(&edited), "{}", blocks.concat());
    }
}

#[test]
fn a_hint_mends_its_finding_when_it_is_pasted() {
    let table = block("table", "| From | Event | To |\n| A | open | B |\n| B | shut | C |");
    let ring = block("state", "[*] --> A\nA --> B: open\nB --> A: shut\nB --> [*]");
    for (first, second, line) in [
        (
            &*block("abnf", "door = open close"),
            "A --> B: open\nB --> C: closed",
            "alias \"closed\" = close",
        ),
        (&table, "A --> B: open\nB --> Z: shut", "alias \"Z\" = C"),
        (&table, "A --> B: push\nB --> C: pull", "read boxes"),
        (&table, "A --> B: open [unlocked]\nB --> C: shut", "guards ignore"),
        (&ring, "[*] --> A\nA --> B: open\nB --> A: shut", "end \"B\""),
    ] {
        let with = |text: &str| outcome(&format!("{NAMED}{first}{NAMED}{}", block("state", text)));
        let found = with(second);
        let help = found.diagnostics.iter().flat_map(|found| &found.help).next().expect(line);
        let pasted = help.lines().last().unwrap();
        assert_eq!(pasted.trim(), format!("%% triglot: {line}"));
        let mended = with(&format!("{pasted}\n{second}"));
        assert_eq!(
            (mended.verdict, mended.diagnostics),
            (Verdict::Equivalent, Vec::new()),
            "{line}"
        );
    }
}

#[test]
fn no_directive_is_offered_for_real_drift() {
    for drawn in ["a --> b --> wipe", "a --> bb --> a"] {
        let found = outcome(&(block("abnf", "job = a b") + &block("flow", drawn)));
        assert_eq!(found.verdict, Verdict::Different);
        assert!(!found.diagnostics[0].help.concat().contains("triglot:"), "{drawn}");
    }
}

#[test]
fn a_pin_holds_under_any_reading_of_the_authority_and_says_what_it_leaves_out() {
    let diagram = |guard: &str| block("state", &format!("A --> B: go [{guard}]\nB --> C: stop"));
    let alone = outcome(&(diagram("n < 3") + "VERIFY: [sum]")).checksum().unwrap().to_string();
    let beside_table = |guard: &str, pin: &str| {
        let rows =
            format!("| From | Event | Guard | To |\n| A | go | {guard} | B |\n| B | stop | | C |");
        outcome(&format!("{}{}VERIFY: {pin}", diagram(guard), block("table", &rows)))
    };
    let found = beside_table("n < 3", &alone);
    assert_ne!(found.checksum().unwrap().to_string(), alone);
    assert_eq!((&found.held[0].1, found.diagnostics.len()), (&vec!["box names".to_owned()], 0));
    assert_eq!(beside_table("n < 30", &alone).diagnostics[0].code, Code::StalePin);
    let split = found.checksum().unwrap().to_string();
    assert_eq!(beside_table("n < 30", &split).held[0].1, ["box names", "guards"]);
}
