//! Counters and guards in `check`, `sync`, `lint`, `trace` and `examples`.

use serde_json::json;

use crate::support::Folder;
use crate::trace::json_lines;

const LOGIN: &str = "\
```abnf
login = *2fail ok / 3fail lock
```

```mermaid
stateDiagram-v2
    [*] --> Trying
    Trying --> Trying: fail [tries < 3] / tries++
    Trying --> In: ok [tries < 3]
    Trying --> Locked: lock [tries == 3]
    In --> [*]
    Locked --> [*]
```
";

fn diagram(arrows: &str) -> String {
    format!("stateDiagram-v2\n{}\n", arrows.replace("; ", "\n"))
}

#[test]
fn a_grammar_verifies_the_guards_that_only_count() {
    let check = |text: &str| {
        Folder::with(&[("a.md", text)]).run("check --format json").json()["specs"][0].clone()
    };
    let spec = check(LOGIN);
    assert_eq!((&spec["verdict"], &spec["unverified"]), (&json!("equivalent"), &json!(["states"])));
    let spec = check(&LOGIN.replace("ok [tries < 3]", "ok [tries < 3 && known] / greet"));
    assert_eq!(spec["unverified"], json!(["states", "guards", "actions"]));
    assert_eq!(
        check(&LOGIN.replace("fail [tries < 3]", "fail [tries < 4]"))["verdict"],
        "different"
    );
}

#[test]
fn a_counter_that_nothing_bounds_reaches_a_limit() {
    let stack = diagram("[*] --> A; A --> A: push / n++; A --> A: pop [n > 0] / n--");
    let folder = Folder::with(&[("a.abnf", "a = *(push / pop)\n"), ("a.mmd", &stack)]);
    let reply = folder.run("check a.abnf a.mmd --limit states=1000");
    assert_eq!(reply.status, 2);
    assert!(reply.out.contains("no guard bounds the counter `n`"), "{}", reply.out);
    let reply = folder.pipe("trace a.mmd --limit counter=2", "push\npush\npush\n");
    assert_eq!(reply.status, 2);
    assert!(reply.err.contains("<stdin>:3: the counter `n` would pass ±2"), "{}", reply.err);
    let reply = folder.pipe("trace a.mmd --limit counter=1 --gate", "push\npush\npop\n");
    assert_eq!((reply.status, &*reply.out), (2, "allow\ndeny\nallow\n"));
}

#[test]
fn sync_keeps_a_guarded_loop_a_loop() {
    let synced = |text: &str| {
        let folder = Folder::with(&[("a.md", text)]);
        (folder.run("sync").status, folder.read("a.md"))
    };
    assert_eq!(synced(LOGIN), (0, LOGIN.to_owned()));

    let five = LOGIN.replace("*2fail ok / 3fail", "*4fail ok / 5fail");
    assert_eq!(synced(&five), (0, five.replace(" 3]", " 5]")));

    let (status, text) = synced(&LOGIN.replace("*2fail ok", "*2fail (ok / quit)"));
    assert_eq!((status, text.lines().count()), (0, LOGIN.lines().count() + 1));
    assert!(text.contains("quit [tries < 3]"), "{text}");

    let table = "```abnf\nr = 1*5try done\n```\n\n| From | Event | Guard | To | Action |\n|---|---|---|---|---|\n\
                 | New | try | | Busy | n = 1 |\n| Busy | try | n < 3 | Busy | n++ |\n| Busy | done | | Done | |\n";
    assert_eq!(synced(table), (0, table.replace("n < 3", "n < 5")));

    let endless = LOGIN.replace("*2fail ok", "*fail ok");
    assert_eq!(synced(&endless).1, endless);
}

#[test]
fn sync_writes_the_grammar_that_the_counters_allow() {
    for rule in ["", "login = fail ok / lock\n"] {
        let text = LOGIN.replace("login = *2fail ok / 3fail lock\n", rule);
        let folder =
            Folder::with(&[("a.md", &text.replace("-v2\n", "-v2\n    %% triglot: authority\n"))]);
        assert_eq!(folder.run("sync").status, 0);
        let written = folder.read("a.md");
        folder.write("b.md", written.split("```mermaid").next().unwrap());
        assert_eq!(
            folder.pipe("trace b.md --depth 9", "fail\nfail\nfail\nlock\n").status,
            0,
            "{written}"
        );
        assert_eq!(
            folder.pipe("trace b.md --depth 9", "fail\nfail\nlock\n").status,
            1,
            "{written}"
        );
    }
}

#[test]
fn the_lints_know_what_guards_allow() {
    for (arrows, expected) in [
        (
            "A --> B: go [a > 5 && a < 2]",
            "error[dead-guard]: the guard `a > 5 && a < 2` can never hold",
        ),
        ("A --> B: go [ok and not ok]", "error[dead-guard]"),
        ("A --> A: up [n < 3] / n++; A --> B: go [n > 3]", "error[dead-guard]: the guard `n > 3`"),
        ("A --> B: go [a < 5]; A --> C: go [a > 5]", "`go` leads nowhere from `A` if `a` is 5"),
        ("A --> B: go [a <= 4]; A --> C: go [a >= 5]", "if `a` is 4.1"),
        ("A --> B: go [a < b]; A --> C: go [a > b]", "if `a` equals `b`"),
        ("A --> B: go [a <= 5]; A --> C: go [a >= 5]", "`go` leads two ways from `A` if `a` is 5"),
        ("A --> A: go [n < 3] / n++; A --> B: go [n == 3]", ""),
        ("A --> B: go [a < 5]; A --> C: go [else]", ""),
        ("A --> B: go [a < 5]; A --> C: go [a > 5]; A --> D: go", ""),
        ("A --> B: go [valid]; A --> C: go [invalid]", ""),
        ("A --> B: go [tier == gold]; A --> C: go [tier == silver]", ""),
        ("A --> B: go [a < 5]; A --> C: stop [a > 5]", ""),
    ] {
        let folder = Folder::with(&[("a.mmd", &diagram(&format!("[*] --> A; {arrows}")))]);
        let reply = folder.run("lint --strict --format concise a.mmd");
        assert_eq!(reply.status, i32::from(!expected.is_empty()), "{arrows}: {}", reply.out);
        assert!(reply.out.contains(expected), "{arrows}: {}", reply.out);
    }
}

#[test]
fn the_guards_in_a_column_are_linted_and_enforced() {
    let table = "| From | Event | Guard | To | Action |\n|---|---|---|---|---|\n\
                 | Open | try | n < 2 | Open | n++ |\n| Open | try | n >= 2 | Shut | |\n";
    let folder = Folder::with(&[("a.md", table), ("b.md", &table.replace("n < 2", "n <= 2"))]);
    assert_eq!(folder.pipe("trace a.md", "try\ntry\ntry\n").status, 0);
    assert_eq!(folder.pipe("trace a.md", "try\ntry\n").status, 1);
    assert!(folder.run("lint b.md").out.contains("two ways from `Open` if `n` is 2"));
}

#[test]
fn a_refusal_names_the_guard_and_the_value() {
    let folder = Folder::with(&[("a.md", LOGIN)]);
    let fails = "fail\n".repeat(4);
    let finding = &json_lines(&folder.pipe("trace a.md --format json", &fails))[0];
    assert_eq!(finding["guards"], json!([{"guard": "tries < 3", "values": {"tries": 3}}]));
    assert_eq!((&finding["line"], &finding["allowed"]), (&json!(4), &json!(["lock"])));
    let answer = &json_lines(&folder.pipe("trace a.md --gate --format json", &fails))[3];
    assert_eq!(answer["reason"], "it needs `tries < 3`, but `tries` is 3");
    assert_eq!(answer["counters"], json!({"tries": 3}));
}

#[test]
fn fields_decide_guards_and_those_left_open_are_counted() {
    let spec = diagram("[*] --> A; A --> [*]: pay [order.total <= 10 && in_stock]");
    let folder = Folder::with(&[("a.mmd", &spec)]);
    for (fields, status, unevaluated) in [
        (r#""order":{"total":10},"inStock":true"#, 0, 0),
        (r#""order.total":"10.01""#, 1, 0),
        (r#""in_stock":false"#, 1, 0),
        (r#""order":{"total":null},"in_stock":true"#, 0, 1),
    ] {
        let reply = folder
            .pipe("trace a.mmd --field e --format json", &format!(r#"{{"e":"pay",{fields}}}"#));
        let summary = json_lines(&reply).pop().unwrap()["summary"].clone();
        assert_eq!(
            (reply.status, &summary["unevaluated"]),
            (status, &json!(unevaluated)),
            "{fields}"
        );
    }
    assert_eq!(folder.pipe("trace a.mmd --field e", "e,In Stock\npay,FALSE\n").status, 1);
    let reply = folder.pipe("trace a.mmd --field e", "e,order.total\npay,\"1,500\"\n");
    assert!(reply.err.contains("<stdin>:2: `order.total` is the text `1,500`"), "{reply:?}");
}

#[test]
fn counters_hold_in_a_log_of_states_and_are_unknown_midway() {
    let folder = Folder::with(&[("a.md", LOGIN)]);
    for (flags, log, status) in [
        ("--states", "Trying Trying Trying Trying Locked", 0),
        ("--states", "Trying Trying Trying Locked", 1),
        ("--states", "Trying Trying Trying Trying In", 1),
        ("--midway", "fail lock", 0),
        ("--midway", "lock fail", 1),
    ] {
        let reply = folder.pipe(&format!("trace a.md {flags}"), &log.replace(' ', "\n"));
        assert_eq!(reply.status, status, "{log}: {}", reply.out);
    }
}

#[test]
fn examples_keep_to_the_guards_and_trace_agrees() {
    let choice = diagram(
        "state c <<choice>>; [*] --> A; A --> A: up [n < 9] / n += 3; A --> A: down [n > 0] / n--; \
         A --> c: pay [n == 4]; c --> B: [sum < 5]; c --> C: [else]; C --> B: ok [tier == 'gold']",
    );
    let folder = Folder::with(&[("a.md", LOGIN), ("b.mmd", &choice)]);
    for spec in ["a.md", "b.mmd"] {
        let trace =
            format!("trace {spec} --field event --by run --coverage --strict --format json");
        let reply = folder.pipe(&trace, &folder.run(&format!("examples {spec} --format log")).out);
        assert_eq!(reply.status, 0, "{reply:?}");
        for kind in ["--invalid", "--exhaustive"] {
            let cases = json_lines(&folder.run(&format!("examples {spec} {kind} --format json")));
            let log = folder.run(&format!("examples {spec} {kind} --format log")).out;
            let findings = json_lines(&folder.pipe(&trace, &log));
            assert!(findings.iter().any(|found| found["guards"].is_array()));
            for (number, case) in (1..).zip(&cases) {
                let found = findings.iter().find(|found| found["run"] == json!(number.to_string()));
                assert_eq!(
                    found.map_or(json!("conforms"), |it| it["code"].clone()),
                    case["expect"]
                );
            }
        }
    }
}
