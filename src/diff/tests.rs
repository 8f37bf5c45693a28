use proptest::prelude::*;

use super::*;
use crate::base::Limits;
use crate::base::wording::quoted;
use crate::comparison::{self, Verdict};
use crate::project::Input;
use crate::testing::seeded;

const DOOR: &str = "stateDiagram-v2
[*] --> Shut
Shut --> Open: open
Open --> Shut: close
Shut --> Locked: lock
Locked --> Shut: unlock
Locked --> [*]
";

/// Each side is a file's extension and its text.
fn compared(sides: [(&str, &str); 2], rule: Option<&str>) -> Diff {
    let names = [OLD, NEW].map(|side| format!("{}.{}", ["old", "new"][side], sides[side].0));
    let projects = [OLD, NEW].map(|side| {
        let input = Input::new(Source::new(&names[side], sides[side].1), None, true);
        Project::load(vec![input], Limits::default(), &|_, _| Err(String::new()))
    });
    let snapshots =
        [OLD, NEW].map(|side| Snapshot { project: &projects[side], root: &names[side] });
    diff(snapshots, &Options { rule, revision: None })
}

/// Each change with its remarks, and each run. One that is no change in meaning is in brackets.
fn told(diff: &Diff) -> Vec<String> {
    let of_spec = |spec: &Compared| {
        let changes = spec.changes.iter().map(|change| {
            let text = [&[change.sentence(&quoted)], &change.remarks[..]].concat().join("; ");
            if change.matters { text } else { format!("({text})") }
        });
        Vec::from_iter(
            changes
                .chain(spec.runs.iter().map(|run| format!("{}: {}", run.title(), run.run.shown()))),
        )
    };
    diff.specs.iter().flat_map(of_spec).collect()
}

#[track_caller]
fn check(extension: &str, old: &str, new: &str, status: Status, expected: &[&str]) {
    let diff = compared([(extension, old), (extension, new)], None);
    assert_eq!(
        (told(&diff), diff.status()),
        (expected.iter().map(|&line| line.to_owned()).collect(), status)
    );
}

fn fenced(heading: &str, blocks: &[(&str, &str)]) -> String {
    let blocks = blocks.iter().map(|(tag, text)| format!("```{tag}\n{}\n```\n\n", text.trim_end()));
    format!("# {heading}\n\n{}", blocks.collect::<String>())
}

#[test]
fn a_drawing_may_be_reordered_respelled_and_redrawn() {
    let mut lines: Vec<_> = DOOR.lines().collect();
    lines[1..].reverse();
    check("mmd", DOOR, &lines.join("\n").replace("unlock", "UN_LOCK"), Status::Holds, &[]);
    let chart = "flowchart LR\ns([start]) --> a[Shut] -->|open| b[Open] -->|close| a -->|lock| c[Locked] -->|unlock| a\nc --> e([end])";
    check("mmd", DOOR, chart, Status::Holds, &[]);
    let table = "| From | Event | To |\n|-|-|-|\n| Open | close | Shut |\n| Shut | open | Open |\n| Shut | lock | Locked |\n| Locked | unlock | Shut |";
    assert_eq!(compared([("mmd", DOOR), ("md", table)], None).status(), Status::Holds);
}

#[test]
fn each_kind_of_edit_is_named_with_the_runs_both_ways() {
    let edited = |from, to, expected: &[&str]| {
        check("mmd", DOOR, &DOOR.replace(from, to), Status::Fails, expected)
    };
    edited("Shut", "Closed", &["renamed state `Closed`, which was `Shut`"]);
    edited(
        ": close",
        ": slam",
        &[
            "renamed arrow `Open` → `Shut` on `slam`, which was on `close`",
            "newly allowed: open → slam",
            "newly forbidden: open → close",
        ],
    );
    edited(
        "Shut: unlock",
        "Open: unlock",
        &[
            "retargeted arrow `Locked` → `Open` on `unlock`, which led to `Shut`",
            "newly allowed: lock → unlock → close",
            "newly forbidden: lock → unlock → lock",
        ],
    );
    edited(
        "Locked --> Shut: unlock\n",
        "",
        &["removed arrow `Locked` → `Shut` on `unlock`", "newly forbidden: lock → unlock"],
    );
    edited(
        "Locked --> [*]",
        "Locked --> [*]\nOpen --> [*]",
        &["added arrow `Open` → `◉`", "newly allowed to end: open"],
    );
    edited(
        "Locked --> [*]",
        "Locked --> [*]\nLost --> Open: find",
        &["added state `Lost`", "added arrow `Lost` → `Open` on `find`"],
    );
}

#[test]
fn swapped_names_show_though_the_runs_are_the_same() {
    let test = |a, b| format!("stateDiagram-v2\n[*] --> Run\nRun --> {a}: pass\nRun --> {b}: fail");
    check(
        "mmd",
        &test("Good", "Bad"),
        &test("Bad", "Good"),
        Status::Fails,
        &[
            "retargeted arrow `Run` → `Bad` on `pass`, which led to `Good`",
            "retargeted arrow `Run` → `Good` on `fail`, which led to `Bad`",
            "newly allowed: [Run] → fail → [Good]",
            "newly forbidden: [Run] → fail → [Bad]",
        ],
    );
    let rules = |a, b| format!("run = \"pass\" {a} / \"fail\" {b}\ngood = \"\"\nbad = \"\"\n");
    check(
        "abnf",
        &rules("good", "bad"),
        &rules("bad", "good"),
        Status::Fails,
        &["changed rule `run`; it now matches the run `[run] → fail → [good]`"],
    );
}

#[test]
fn what_a_checksum_leaves_out_still_shows() {
    let fails = |extension, old: &str, from, to| {
        assert_eq!(
            compared([(extension, old), (extension, &old.replace(from, to))], None).status(),
            Status::Fails,
            "{to}"
        );
    };
    fails("mmd", "flowchart TD\n%% triglot: read boxes\nA -->|fast| B", "fast", "slow");
    fails("mmd", "flowchart TD\n%% triglot: read boxes\nA -->|fast| B", "boxes", "arrows");
    fails("mmd", "sequenceDiagram\nA->>B: hello", "A->>B", "B->>A");
    fails("mmd", "stateDiagram-v2\n[*] --> A: \"log in\"", "log in", "login");
    fails("mmd", "stateDiagram-v2\n[*] --> A: go\nB --> C: x\nC --> B: y", "C --> B", "C --> C");
    fails(
        "abnf",
        "a = b\nb = \"x\" \"y\"\n",
        "a = b",
        "; triglot: hide \"x\"\na = b\n; triglot: start b",
    );
    let by_id =
        fenced("S", &[("abnf", "s = a b"), ("mermaid", "flowchart TD\na[Pay] --> b[Ship]")]);
    fails("md", &by_id, "Pay", "Refund");
}

#[test]
fn a_kept_rule_is_compared_on_its_text() {
    let spec = |verb| {
        fenced(
            "S",
            &[
                ("abnf", &format!("s = begin 1*step\nbegin = \"{verb}\"")),
                ("mermaid", "flowchart TD\nbegin --> step --> step\nstep --> e([end])"),
            ],
        )
    };
    let diff = compared([("md", &spec("A")), ("md", &spec("AB"))], None);
    assert_eq!(diff.status(), Status::Fails);
    assert!(
        told(&diff)[0].starts_with("changed rule `begin`; it no longer matches \"a\""),
        "{:?}",
        told(&diff)
    );
    let span = diff.specs[0].changes[0].span().unwrap();
    assert_eq!((diff.sources[span.source].name(), diff.sources.position(span).line), ("new.md", 5));
}

#[test]
fn a_grammar_may_be_refactored_but_not_extended() {
    let old = "n = 1*DIGIT\nw = ALPHA\n";
    check("abnf", old, "w = %x41-5A / %x61-7A\nn = DIGIT *DIGIT\n", Status::Holds, &[]);
    check(
        "abnf",
        old,
        "n = d *d\nd = DIGIT\nw = ALPHA\n",
        Status::Holds,
        &["(added rule `d`; that alone is no change in meaning)"],
    );
    check("abnf", old, "n = 1*DIGIT\nw = ALPHA\nx = \"x\"\n", Status::Fails, &["added rule `x`"]);
    check(
        "abnf",
        old,
        "n = 1*DIGIT\nword = ALPHA\n",
        Status::Fails,
        &["renamed rule `word`, which was `w`"],
    );
    let new = "n = *DIGIT\nw = ALPHA\n";
    check("abnf", old, new, Status::Fails, &["changed rule `n`; it now matches the empty text"]);
    assert_eq!(compared([("abnf", old), ("abnf", new)], Some("w")).status(), Status::Holds);
    assert_eq!(compared([("abnf", old), ("abnf", new)], Some("N")).status(), Status::Fails);
}

#[test]
fn rules_may_move_between_blocks_and_a_restated_one_counts_too() {
    let split = fenced("G", &[("abnf", "a = b \"!\""), ("abnf", "b = \"x\"")]);
    check("md", &fenced("G", &[("abnf", "a = b \"!\"\nb = \"x\"")]), &split, Status::Holds, &[]);
    let twice = |second| fenced("G", &[("abnf", "a = \"1\""), ("abnf", second)]);
    check(
        "md",
        &twice("a = \"2\""),
        &twice("a = \"2\" / \"3\""),
        Status::Fails,
        &["changed rule `a`; it now matches \"3\""],
    );
}

#[test]
fn a_grammar_and_a_drawing_are_compared_as_check_would() {
    let grammar = "door = *(open close / lock unlock) lock\n";
    assert_eq!(compared([("abnf", grammar), ("mmd", DOOR)], None).status(), Status::Holds);
    let diff = compared([("mmd", DOOR), ("abnf", &grammar.replace(") lock", ") [lock]"))], None);
    assert_eq!(told(&diff), ["newly allowed to end: (empty)"]);
}

#[test]
fn specs_pair_by_title_and_then_by_content() {
    let lamp = "flowchart TD\nOff --> On --> Off";
    let document = |parts: &[(&str, &str)]| {
        String::from_iter(parts.iter().map(|&(title, text)| fenced(title, &[("mermaid", text)])))
    };
    let old = document(&[("Door", DOOR), ("Lamp", lamp)]);
    check("md", &old, &document(&[("Lamp", lamp), ("Door", DOOR)]), Status::Holds, &[]);
    check(
        "md",
        &old,
        &document(&[("Gate", DOOR), ("Lamp", lamp)]),
        Status::Holds,
        &["(renamed spec `Gate`, which was `Door`)"],
    );
    check(
        "md",
        &old,
        &document(&[("Door", DOOR), ("Job", "flowchart TD\nA --> B")]),
        Status::Fails,
        &["added spec `Job`", "removed spec `Lamp`"],
    );
    let swapped =
        compared([("md", &old), ("md", &document(&[("Door", lamp), ("Lamp", DOOR)]))], None);
    assert_eq!(swapped.count(Effect::Changed), 2);
}

#[test]
fn an_encoding_joins_a_spec_freely_only_if_it_agrees() {
    let with = |chart| fenced("S", &[("abnf", "s = a b"), ("mermaid", chart)]);
    let alone = fenced("S", &[("abnf", "s = a b")]);
    check(
        "md",
        &alone,
        &with("flowchart TD\na --> b"),
        Status::Holds,
        &["(added encoding `mermaid`; it agrees with the others)"],
    );
    check(
        "md",
        &alone,
        &with("flowchart TD\nb --> a"),
        Status::Fails,
        &["added encoding `mermaid`; the encodings disagree"],
    );
}

#[test]
fn an_unreadable_side_is_undecided() {
    let broken = "flowchart TD\nShut --> Open[open";
    for [old, new] in [[DOOR, broken], [broken, DOOR], [broken, broken]] {
        check("mmd", old, new, Status::Undecided, &[]);
    }
    check("mmd", DOOR, &format!("%% triglot: nonsense\n{DOOR}"), Status::Undecided, &[]);
    check("abnf", "a = b\n", "a = (b\n", Status::Undecided, &[]);
    // Art that nobody touched, and that is in no spec, fails nothing.
    let art = |text| fenced("Art", &[("mermaid", text)]);
    check("md", &art(broken), &(art(broken) + "More words.\n"), Status::Holds, &[]);
    check("md", &art(broken), &art(&broken.replace("Shut", "Ajar")), Status::Undecided, &[]);
}

/// Arrows among four states, as the state left, the label and the state entered.
fn arrows() -> impl Strategy<Value = Vec<(u32, u32, u32)>> {
    prop::collection::vec((0..4u32, 0..2u32, 0..4u32), 1..8)
}

/// A machine with these arrows, in which every state is reached and ends by `stop`: an extension,
/// and the text of a grammar, a state diagram or a flowchart.
fn written(arrows: &[(u32, u32, u32)], notation: usize) -> (&'static str, String) {
    let named =
        arrows.iter().map(|&(from, label, to)| (from, format!("e{label}"), format!("s{to}")));
    let ring = (0..4).map(|from| (from, "next".to_owned(), format!("s{}", (from + 1) % 4)));
    let all = ring.chain(named).chain([(0, "stop".to_owned(), "done".to_owned())]);
    let lines = all.enumerate().map(|(at, (from, label, to))| match notation {
        0 => format!("s{from} {} \"{label} \" {to}\n", if at < 4 { "=" } else { "=/" }),
        1 => format!("s{from} --> {to}: {label}\n"),
        _ => format!("s{from} -->|{label}| {to}\n"),
    });
    let lines = String::from_iter(lines);
    match notation {
        0 => ("abnf", format!("{lines}done = \"\"\n")),
        1 => ("mmd", format!("stateDiagram-v2\n[*] --> s0\n{lines}")),
        _ => ("mmd", format!("flowchart TD\nStart --> s0\n{lines}")),
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn check_and_diff_agree_on_whether_the_meaning_differs(
        old in arrows(),
        edits in prop::collection::vec((0..8usize, 0..2u32, 0..4u32), 0..3),
        notations in [0..3usize, 0..3],
    ) {
        let mut new = old.clone();
        edits.into_iter().for_each(|(at, label, to)| new[at % old.len()] = (old[at % old.len()].0, label, to));
        let [old, new] = [(old, notations[OLD]), (new, notations[NEW])].map(|(all, it)| written(&all, it));
        let sources = [("old", &old), ("new", &new)].map(|(name, (it, text))| Source::new(format!("{name}.{it}"), text));
        let check = comparison::check(&Project::in_memory(sources), &Default::default());
        let diff = compared([(old.0, &old.1), (new.0, &new.1)], None);
        let changed = diff.count(Effect::Changed) == 1;
        prop_assert_eq!(check.specs[0].verdict == Verdict::Different, changed, "{}\n{}", old.1, new.1);
    }

    #[test]
    fn a_state_diagram_changes_exactly_if_its_set_of_arrows_does(
        old in arrows(),
        edit in prop::option::of((0..8usize, 0..4u32)),
    ) {
        let mut new = old.clone();
        edit.into_iter().for_each(|(at, to)| new[at % old.len()].2 = to);
        new.reverse();
        let text = |arrows: &[(u32, u32, u32)]| {
            let lines = arrows.iter().map(|(from, label, to)| format!("S{from} --> S{to}: e{label}\n"));
            format!("stateDiagram-v2\n[*] --> S0\n{}", lines.collect::<String>())
        };
        let same = old.iter().all(|arrow| new.contains(arrow)) && new.iter().all(|arrow| old.contains(arrow));
        let status = compared([("mmd", &text(&old)), ("mmd", &text(&new))], None).status();
        prop_assert_eq!(status, if same { Status::Holds } else { Status::Fails });
    }
}

#[test]
fn a_state_that_a_run_now_skips_is_a_change_whatever_it_is_called() {
    for state in ["a", "z"] {
        let grammar = |first: &str| {
            format!("s = \"go \" {first} / \"do\" {state}\n{state} = \"m\" done\ndone = \"\"\n")
        };
        let skipping = grammar("\"m\" done");
        let told = "changed rule `s`; it now matches the run `[s] → go m → [done]`";
        check("abnf", &grammar(state), &skipping, Status::Fails, &[told]);
        let retitled =
            compared([("abnf", &grammar(state)), ("abnf", &skipping.replacen('s', "t", 1))], None);
        assert_eq!(retitled.status(), Status::Fails);
    }
}

#[test]
fn swapped_state_rules_show_though_a_rule_was_split_off() {
    let states = "good = \"x\" done\nbad = \"x\" done\ndone = \"\"\n";
    let old = format!("run = \"pass\" good / \"fail\" bad\n{states}");
    let new = format!("run = ok bad / \"fail\" good\n{states}ok = \"pass\"\n");
    let told = "changed rule `run`; it now matches the run `[run] → fail → [good] → x → [done]`";
    check("abnf", &old, &new, Status::Fails, &[told, "added rule `ok`"]);
}

#[test]
fn an_undefined_name_is_an_event() {
    let told = "changed rule `t`; it now matches the run `begin → timeout`";
    check("abnf", "t = begin commit\n", "t = begin (commit / timeout)\n", Status::Fails, &[told]);
}

#[test]
fn a_new_level_or_group_is_mentioned_and_is_no_change() {
    let rules = "s = x \"c\"\nx = \"a\" \"b\"\n";
    let told = "(added directive `open x`; that changes the level of detail, and so the checksum, but no text)";
    check("abnf", rules, &format!("; triglot: open x\n{rules}"), Status::Holds, &[told]);
    let chart = |inside| format!("flowchart TD\nsubgraph Vault\n{inside}\nend\nGate --> Safe");
    let told = "(changed state `Gate`; it is in `Vault`, and was in no group)";
    check("mmd", &chart("Safe"), &chart("Safe\nGate"), Status::Holds, &[told]);
}
