//! Input that explodes must end in a result or in a refusal that points somewhere.

use super::{block, checked};
use crate::base::{Code, Limit, Limits, Severity, Status};
use crate::comparison::Verdict;
use crate::testing::limited;

fn numbered(count: usize, joiner: &str, line: impl Fn(usize, usize) -> String) -> String {
    Vec::from_iter((0..count).map(|n| line(n, n + 1))).join(joiner)
}

fn with_chart(grammar: &str) -> String {
    block("abnf", grammar) + &block("flow", "a --> a\na --> b")
}

#[test]
fn what_explodes_is_refused_at_its_place() {
    let regions = numbered(40, "\n--\n", |n, _| format!("[*] --> s{n}\ns{n} --> [*]: a"));
    let nested = numbered(1000, "\n", |n, next| format!("r{n} = a r{next} b"));
    let starts = numbered(500, "\n", |n, next| format!("t{n} = r0\nr{n} = a r{next}"));
    let lists = numbered(20, "\n", |n, _| format!("r{n} = #(#(#(#(#(#(#(#a)))))))"));
    let pair = block("abnf", "s = a") + &block("flow", "a");
    for (markdown, line) in [
        (with_chart("s = a 1000(1000(1000(1000b)))"), 2),
        (with_chart("s = 100(100(100b))"), 1),
        (with_chart("s = *(a / b) a 40(a / b)"), 1),
        (with_chart(&numbered(60, "\n", |n, next| format!("r{n} = a r{next} r{next}"))), 1),
        (with_chart(&format!("s = r0 a\n{nested}\nr1000 = b / a r0 b")), 1),
        (with_chart(&starts), 2),
        (with_chart(&lists), 2),
        (block("abnf", "s = a") + &block("state", &format!("state C {{\n{regions}\n}}")), 5),
        (block("abnf", "s = a") + &block("flow", "x[\"{a{1000}}{1000}\"]"), 5),
        (pair.repeat(101), 1),
        (block("flow", "a --> b").repeat(150) + "VERIFY: [sum]", 516),
    ] {
        let mut limits = limited(Limit::States, 10_000);
        limits.set(Limit::Concurrency, 10_000);
        let (project, found) = checked(&markdown, limits);
        let refusal = found.diagnostics().find(|found| found.code == Code::Limit).expect(&markdown);
        assert_eq!(found.status(), Status::Undecided);
        assert!(found.specs.iter().all(|spec| spec.verdict != Verdict::Equivalent));
        assert_eq!(project.sources.position(refusal.span().unwrap()).line, line, "{refusal:?}");
    }
}

#[test]
fn a_long_chain_of_rules_needs_no_stack() {
    for rule in ["r{n} = a r{next}", "r{n} = r{next} a", "r{n} = a r{next} a"] {
        let rules = numbered(2000, "\n", |n, next| {
            rule.replace("{n}", &n.to_string()).replace("{next}", &next.to_string())
        });
        let (_, found) = checked(&with_chart(&format!("{rules}\nr2000 = b")), Limits::default());
        assert_eq!(found.specs[0].verdict, Verdict::Different);
    }
}

#[test]
fn specs_under_their_own_headings_cost_no_pairs() {
    let section = "# Job\n".to_owned() + &block("abnf", "s = a") + &block("flow", "a");
    let (_, found) = checked(&section.repeat(200), limited(Limit::States, 1000));
    assert_eq!((found.status(), found.specs.len()), (Status::Holds, 200));
}

#[test]
fn the_routes_through_a_busy_junction_are_limited() {
    let spokes = numbered(50, "\n", |n, _| format!("a{n} --> j: x\nj --> a{n}: y{n}"));
    let hub = |more: &str| block("state", &format!("state j <<choice>>\n{spokes}\n{more}"));
    let (_, found) =
        checked(&(hub("") + &hub("a1 --> a2: z") + "VERIFY: [sum]"), limited(Limit::Arrows, 1000));
    assert!(found.diagnostics().any(|found| found.code == Code::Limit && found.span().is_some()));
    assert_eq!(found.specs[0].verdict, Verdict::Different);
}

#[test]
fn a_limit_fails_the_check_outside_a_spec_too() {
    let forbidden = "# Forbidden\n\n| From state | To state |\n|---|---|\n| a | b |\n";
    let junction = block("flow", "a & b & c --> j[\" \"] --> a & b & c");
    for (limit, setting, markdown) in [
        (Limit::Boxes, 2, block("state", "a --> b\nb --> c")),
        (Limit::Arrows, 8, format!("{junction}\n{forbidden}")),
        (Limit::DocumentSize, 10, block("flow", "a --> b")),
    ] {
        let (_, found) = checked(&markdown, limited(limit, setting));
        assert_eq!(found.status(), Status::Undecided, "{markdown}");
        assert!(found.loose[0].help[0].contains(limit.name()), "{:?}", found.loose);
    }
}

#[test]
fn a_table_of_forbidden_transitions_that_cannot_be_read_is_reported() {
    let table =
        "# Forbidden\n\n| From state | To state |\n|---|---|\n| a | b |\n| c | ??? or (d |\n";
    let (project, found) = checked(&(block("flow", "a --> b") + table), Limits::default());
    let [warning] = &found.loose[..] else { panic!("{:?}", found.loose) };
    assert_eq!(warning.severity, Severity::Warning);
    assert_eq!(project.sources.position(warning.span().unwrap()).line, 11);
}

#[test]
fn a_twin_that_cannot_be_held_to_a_forbidding_table_hides_no_other() {
    let regions = block("state", "state c {\nx\n--\nb\n}\na --> b");
    let table = "# Forbidden\n\n| From state | To state |\n|---|---|\n| a | b |\n";
    let (_, found) = checked(&(regions + &block("state", "a --> b") + table), Limits::default());
    assert_eq!(found.loose.iter().filter(|found| found.code == Code::Forbidden).count(), 1);
}

#[test]
fn a_vast_unreadable_block_stays_in_its_spec_wherever_its_words_are() {
    let broken = block("state", &format!("%% {}\nx --> y: a\nstate z {{", "w".repeat(250_000)));
    let table = block("table", "| From state | Event | To state |\n| x | a | y |");
    let (_, found) = checked(&(block("abnf", "s = a") + &table + &broken), Limits::default());
    assert_eq!(found.specs[0].verdict, Verdict::Undecided);
    assert_eq!(checked(&broken, Limits::default()).1.status(), Status::Undecided);
}
