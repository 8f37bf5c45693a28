//! `triglot lint`, the lints that `check` runs, and `triglot explain`.

use crate::support::{Folder, Reply, assert_golden};

const GRAMMAR: &str = r#"request = method SP taget [tail]
method  = %s"GET" | %s"PUT"
target  = 1*%x7A-61
tail    = "," tail
method  = %s"HEAD"
option  =/ "fast"
"#;

const MACHINE: &str = "stateDiagram-v2
    state ready <<choice>>
    [*] --> Idle
    Idle --> Busy: start
    Idle --> Waiting: start
    Waiting --> Waiting: poll
    Busy --> ready: finish
    Busy --> Failed: crash
    ready --> [*]: yes
    Lost --> Idle: reset
    Retired
";

/// An equivalent spec with an undefined name under a kept rule, and one event that leads two ways.
const SPEC: &str = r#"```abnf
door = open (shut / lock)
open = key %s"turn"
```

```mermaid
stateDiagram-v2
    [*] --> A: open
    [*] --> B: open
    A --> [*]: shut
    B --> [*]: lock
```
"#;

/// Each diagnostic of a JSON report as `SEVERITY CODE LINE`.
fn found(reply: &Reply) -> Vec<String> {
    let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    let report = reply.json();
    let all = report["diagnostics"].as_array().into_iter().flatten();
    all.map(|d| format!("{} {} {}", text(&d["severity"]), text(&d["code"]), d["line"])).collect()
}

#[test]
fn a_grammar_shows_each_fault_and_what_settles_it() {
    let reply = Folder::with(&[("request.abnf", GRAMMAR)]).run("lint");
    assert_eq!((reply.status, &*reply.err), (1, ""));
    assert_golden("lint-grammar.txt", &reply.out);
}

#[test]
fn a_drawing_shows_each_fault_and_fails_only_when_strict() {
    let folder = Folder::with(&[("job.mmd", MACHINE)]);
    let reply = folder.run("lint --lint stuck-error=warning");
    assert_eq!(reply.status, 0);
    assert_golden("lint-drawing.txt", &reply.out);
    let strict = folder.run("lint --strict --format json");
    assert_eq!(strict.status, 1);
    assert!(!strict.codes().contains(&"stuck-error".to_owned()), "it is off by default");
}

#[test]
fn a_lone_block_that_cannot_be_read_fails_lint_and_not_check() {
    let folder = Folder::with(&[("a.md", "```abnf\na = (\n```\n")]);
    let (lint, check) = (folder.run("lint --format json"), folder.run("check -v --format json"));
    assert_eq!((lint.status, found(&lint)), (2, vec!["error syntax 2".into()]));
    assert_eq!((check.status, found(&check)), (0, vec!["note syntax 2".into()]));
}

#[test]
fn in_check_a_lint_is_a_warning_at_most() {
    let folder = Folder::with(&[("door.md", SPEC)]);
    let (lint, check) = (folder.run("lint --format json"), folder.run("check --format json"));
    assert_eq!(found(&lint), ["error undefined 3", "note extension 3", "warning two-ways 9"]);
    assert_eq!(found(&check), ["warning undefined 3", "warning two-ways 9"]);
    assert_eq!((lint.status, check.status, folder.run("check --strict").status), (1, 0, 1));
}

#[test]
fn a_chosen_level_fails_the_check_and_leaves_the_verdict() {
    let folder = Folder::with(&[("door.md", SPEC)]);
    let reply = folder.run("check --format json --lint two-ways=error,undefined=allow");
    assert_eq!((reply.status, found(&reply)), (1, vec!["error two-ways 9".into()]));
    assert_eq!(reply.json()["specs"][0]["verdict"], "equivalent");
}

#[test]
fn check_says_nothing_twice() {
    let folder = Folder::with(&[
        ("a.abnf", "a = go stop\nb = \"x\"\nb = \"y\"\n"),
        ("a.mmd", "flowchart LR\ngo --- stop\n"),
    ]);
    let said = found(&folder.run("check --format json"));
    assert_eq!(said, ["warning unused 2", "warning duplicate 3", "warning headless 2"]);
    folder.write("a.abnf", "a = go stop / go halt\n");
    folder.write("a.mmd", "flowchart LR\ngo --> stop\n");
    assert_eq!(folder.run("check --format json").codes(), ["mismatch"]);
}

#[test]
fn no_level_silences_a_difference() {
    let reply = Folder::with(&[]).run("check --lint mismatch=allow");
    assert_eq!(reply.status, 2);
    assert!(reply.err.contains("`mismatch` is no lint"), "{}", reply.err);
}

#[test]
fn explain_lists_the_codes_and_explains_one() {
    let folder = Folder::with(&[]);
    let list = folder.run("explain").out;
    assert!(list.lines().any(|row| row.starts_with("stuck-error") && row.contains(" allow ")));
    assert_golden("explain-undefined.txt", &folder.run("explain undefined").out);
    let slip = folder.run("explain undefind");
    assert_eq!(slip.status, 2);
    assert!(slip.err.contains("'undefined'"), "{}", slip.err);
}

#[test]
fn a_mark_far_into_a_line_has_its_true_column_and_only_the_text_around_it() {
    let grammar = format!("a = {}lost{}\n", "\"é\" / ".repeat(1000), " / \"b\"".repeat(1000));
    let report = Folder::with(&[("a.abnf", &grammar)]).run("lint --lint nonstandard=allow").out;
    let lines: Vec<_> = report.lines().collect();
    let above = |at: usize| lines[at - 1].chars().skip(lines[at].find('^').unwrap_or(0)).take(4);
    let marked = lines.iter().position(|line| line.contains("^^^^"));
    assert_eq!(marked.map(|at| String::from_iter(above(at))).as_deref(), Some("lost"), "{report}");
    assert!(report.contains("--> a.abnf:1:6005\n  |\n1 | ...") && report.len() < 1000, "{report}");
}
