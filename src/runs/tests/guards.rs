//! Counters and guards, held to a small implementation that knows no automata.

use super::*;
use crate::comparison::Verdict;
use crate::models::variable::Value;
use crate::runs::examples::Example;

/// One row of an implementation: it fires if `tries` and `amount` lie within its ranges.
#[derive(Debug, Clone, PartialEq)]
struct Rule {
    from: usize,
    event: usize,
    to: usize,
    tries: [i64; 2],
    amount: [i64; 2],
    adds: i64,
}

const ANY: [i64; 2] = [i64::MIN, i64::MAX];
const STATES: [&str; 6] = ["Cart", "Paying", "Declined", "Review", "Paid", "Failed"];
const NAMES: [&str; 6] = ["checkout", "pay", "decline", "retry", "approve", "quit"];

const ORDER: &str = "[*] --> Cart; Cart --> Paying: checkout; Paying --> Paid: pay [amount <= 1000]; \
    Paying --> Review: pay [amount > 1000]; Paying --> Declined: decline; Review --> Paid: approve; \
    Declined --> Paying: retry [tries < 3] / tries++; Declined --> Failed: quit [tries >= 2]";

fn order() -> Vec<Rule> {
    let rule = |from, event, to| Rule { from, event, to, tries: ANY, amount: ANY, adds: 0 };
    vec![
        rule(0, 0, 1),
        Rule { amount: [i64::MIN, 1000], ..rule(1, 1, 4) },
        Rule { amount: [1001, i64::MAX], ..rule(1, 1, 3) },
        rule(1, 2, 2),
        rule(3, 4, 4),
        Rule { tries: [i64::MIN, 2], adds: 1, ..rule(2, 3, 1) },
        Rule { tries: [2, i64::MAX], ..rule(2, 5, 5) },
    ]
}

/// Whether an implementation does what a case expects.
fn passes(rules: &[Rule], case: &Example) -> bool {
    let end = case.events().try_fold((0, 0), |(state, tries), (event, fields)| {
        let amount = fields.and_then(|it| it["amount"].number()).unwrap_or_default() as i64;
        let is_in = |[low, high]: [i64; 2], value| (low..=high).contains(&value);
        let fires = |it: &&Rule| {
            it.from == state
                && NAMES[it.event] == event
                && is_in(it.tries, tries)
                && is_in(it.amount, amount)
        };
        rules.iter().find(fires).map(|rule| (rule.to, tries + rule.adds))
    });
    end.map(|(state, _)| vec![STATES[state]]) == case.trial.as_ref().unwrap().to
}

/// Every implementation that is one fault away.
fn planted(rules: &[Rule]) -> Vec<Vec<Rule>> {
    let mut all = Vec::new();
    for (at, rule) in rules.iter().enumerate() {
        let mut wrong = Vec::from_iter((0..STATES.len()).map(|to| Rule { to, ..rule.clone() }));
        wrong.push(Rule { adds: 0, ..rule.clone() });
        for by in [-1, 1] {
            let moved =
                |range: [i64; 2]| range.map(|it| if ANY.contains(&it) { it } else { it + by });
            wrong.push(Rule {
                tries: moved(rule.tries),
                amount: moved(rule.amount),
                ..rule.clone()
            });
        }
        let others = [&rules[..at], &rules[at + 1..]].concat();
        // The faulty row comes first, so that no other hides it.
        let with = |it: Rule| [vec![it], others.clone()].concat();
        all.extend(wrong.into_iter().filter(|it| it != rule).map(with));
        all.push(others);
    }
    for (from, event, to) in (0..6 * 6 * 6).map(|n| (n / 36, n / 6 % 6, n % 6)) {
        if !rules.iter().any(|it| (it.from, it.event) == (from, event)) {
            all.push(
                [rules, &[Rule { from, event, to, tries: ANY, amount: ANY, adds: 0 }]].concat(),
            );
        }
    }
    all
}

#[test]
fn exhaustive_examples_catch_every_planted_fault() {
    let protocol = states(ORDER);
    let cases = examples::exhaustive(&protocol).unwrap();
    assert!(cases.iter().all(|case| passes(&order(), case)));
    let faulty = planted(&order());
    // 7 missing, 35 retargeted, 180 extra, 8 bounds that are one off, and 1 lost count.
    assert_eq!(faulty.len(), 231);
    for rules in faulty {
        assert!(!cases.iter().all(|case| passes(&rules, case)), "{rules:?}");
    }
}

fn monitor(arrows: &str) -> Monitor {
    let text = format!("stateDiagram-v2\n{}\n", arrows.replace("; ", "\n"));
    Monitor::new([Source::new("a.mmd", text)], None).unwrap()
}

#[test]
fn a_monitor_counts_and_names_what_it_refuses() {
    let mut login = monitor("[*] --> T; T --> T: fail [n < 2] / n++; T --> L: lock [n == 2]");
    assert_eq!(Vec::from_iter(login.allowed()), ["fail"]);
    assert!(login.step("fail") && login.step("fail [n < 2] / n++"));
    assert_eq!(Vec::from_iter(login.allowed()), ["lock"]);
    let refusal = login.step_with("fail", [("n", 0)]).unwrap_err().to_string();
    assert_eq!(refusal, "`fail` is not allowed in state `T`: it needs `n < 2`, but `n` is 2");
    assert!(login.step("lock") && login.may_end());
}

#[test]
fn a_choice_is_made_by_the_fields_of_the_event_before_it() {
    let fresh = monitor(
        "state c <<choice>>; [*] --> A; A --> c: pay; c --> Paid: [amount <= 10]; c --> Review: [else]; \
         Review --> Paid: approve",
    );
    for (amount, may_end, approves) in
        [("10", true, false), ("10.5", false, true), ("?", true, true)]
    {
        let mut order = fresh.clone();
        order.step_with("pay", [("Amount", amount)]).unwrap();
        assert_eq!((order.may_end(), order.step("approve")), (may_end, approves), "{amount}");
    }
}

#[test]
fn a_whole_label_picks_its_arrow() {
    let fresh = monitor(
        "[*] --> A; A --> B: go [x > 1]; A --> C: go [x <= 1]; B --> E: b / mail; C --> E: c",
    );
    let (mut vague, mut exact) = (fresh.clone(), fresh);
    assert!(vague.step("go") && exact.step("go [x > 1]"));
    assert_eq!(Vec::from_iter(vague.allowed()), ["b", "c"]);
    assert!(!exact.step("c") && exact.step("b / mail"));
}

#[test]
fn a_count_that_is_not_known_stays_small_and_allows_either_way() {
    let protocol = states(
        "[*] --> A; A --> A: tick [odd] / n++; A --> A: tick [!odd]; A --> B: stop [n > 5000]",
    );
    let (mut standing, mut step) = (Standing::start(&protocol), Step::default());
    for _ in 0..1000 {
        protocol.step(&standing, protocol.events.find("tick"), &[], &mut step).unwrap();
        standing = step.to.clone();
    }
    protocol.step(&standing, protocol.events.find("stop"), &[None::<Value>], &mut step).unwrap();
    assert_eq!((standing.spots.len(), step.is_allowed(), step.is_unsure), (1, true, true));
}

#[test]
fn a_counter_stops_at_its_limit() {
    let mut big = monitor("[*] --> A; A --> A: add [n >= 0] / n += 999999999");
    assert!(big.step("add"));
    let refusal = big.step_with("add", [("", 0); 0]).unwrap_err();
    assert_eq!(refusal.to_string(), "the counter `n` would pass ±1000000000");
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn a_guarded_loop_is_just_one_repetition(
        bounds in [(0..3u32, prop::option::of(0..3u32)), (0..3u32, prop::option::of(0..3u32))],
        step in 1..3u32,
    ) {
        let [written, drawn] = bounds.map(|(min, more)| (min, more.map(|more| min + more + 1)));
        let guard = drawn.1.map(|max| format!("[n < {}]", max * step)).unwrap_or_default();
        let report = crate::check([
            Source::new("a.abnf", format!("a = {}*{}try done\n", written.0, written.1.map_or(String::new(), |it| it.to_string()))),
            Source::new("a.mmd", format!("stateDiagram-v2\n[*] --> A\nA --> A: try {guard} / n += {step}\nA --> [*]: done [n >= {}]\n", drawn.0 * step)),
        ]);
        let expected = if written == drawn { Verdict::Equivalent } else { Verdict::Different };
        prop_assert_eq!(report.specs()[0].verdict(), expected);
    }
}
