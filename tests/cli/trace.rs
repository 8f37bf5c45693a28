//! `triglot trace`, its gate, and the logs and samples of the worked specs.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Folder, ROOT, Reply, assert_golden, run_in};

pub const ORDER: &str = "\
# Orders

```abnf
order = pay *amend (ship / refund)
```

```mermaid
stateDiagram-v2
    [*] --> Placed
    Placed --> Paid: pay
    Paid --> Paid: amend
    Paid --> Shipped: ship
    Paid --> Refunded: refund
```
";

const INTERLEAVED: &str = r#"{"id": 1, "event": "pay"}
{"id": 2, "event": "pay"}
{"id": 3, "event": "ship"}

{"id": 1, "event": "SHIP"}
{"id": 3, "event": "ship"}
{"id": 1, "event": "refund"}
{"id": 4, "event": "pays"}
"#;

fn orders() -> Folder {
    Folder::with(&[("order.md", ORDER), ("orders.jsonl", INTERLEAVED)])
}

pub fn json_lines(reply: &Reply) -> Vec<Value> {
    reply.out.lines().map(|line| serde_json::from_str(line).unwrap_or_default()).collect()
}

#[test]
fn a_log_that_conforms_is_summed_up() {
    let reply = orders().pipe("trace order.md", "Pay\r\n\r\n  amend\r\nship");
    assert_eq!((reply.status, &*reply.err), (0, ""));
    assert_eq!(reply.out, "order: the log conforms (3 events in 1 run)\n");
}

#[test]
fn each_run_is_reported_at_its_first_fault() {
    let reply = orders().run("trace order.md orders.jsonl --field event --by id --coverage");
    assert_eq!(reply.status, 1);
    assert_golden("trace-interleaved.txt", &reply.out);
}

#[test]
fn json_gives_a_line_for_each_finding_and_then_the_summary() {
    let reply = orders().run("trace order.md orders.jsonl --field event --by id --format json");
    assert_golden("trace-interleaved.jsonl", &reply.out);
}

#[test]
fn a_run_must_reach_an_end_unless_the_log_is_partial() {
    let folder = orders();
    let reply = folder.pipe("trace order.md", "");
    assert_eq!(reply.status, 1);
    assert!(reply.out.contains("<stdin>: the run stops in state `Placed`"), "{}", reply.out);
    assert_eq!(folder.pipe("trace order.md --partial", "pay\n").status, 0);
    assert_eq!(folder.pipe("trace order.md --partial", "ship\n").status, 1);
}

#[test]
fn an_endless_machine_may_stop_anywhere() {
    let folder = Folder::with(&[("a.mmd", "stateDiagram-v2\nA --> B: tick\nB --> A: tock\n")]);
    assert_eq!(folder.pipe("trace a.mmd", "tick\ntock\ntick\n").status, 0);
    assert_eq!(folder.pipe("trace a.mmd", "tick\ntick\n").status, 1);
}

#[test]
fn a_gap_in_coverage_fails_only_a_strict_trace() {
    let folder = orders();
    assert_eq!(folder.pipe("trace order.md --coverage", "pay\nship\n").status, 0);
    assert_eq!(folder.pipe("trace order.md --coverage --strict", "pay\nship\n").status, 1);
}

#[test]
fn unknown_events_are_skipped_on_request_and_counted() {
    let folder = orders();
    let reply = folder.pipe("trace order.md --skip-unknown", "pay\nping\nship\n");
    assert_eq!(reply.out, "order: the log conforms (2 events in 1 run, 1 skipped as unknown)\n");
    assert_eq!(folder.pipe("trace order.md --skip-unknown", "ping\nship\n").status, 1);
}

#[test]
fn a_spec_that_does_not_hold_is_not_run() {
    let differing = ORDER.replace("*amend", "[amend]");
    let stale = format!("{ORDER}\nVERIFY: 0123456789abcdef\n");
    let unreadable = ORDER.replace("refund)", "refund");
    for (text, code) in [(differing, "mismatch"), (stale, "stale-pin"), (unreadable, "syntax")] {
        let folder = Folder::with(&[("a.md", &text)]);
        for command in ["trace a.md", "trace a.md --gate", "examples a.md"] {
            let reply = folder.pipe(command, "");
            assert_eq!((reply.status, &*reply.out), (2, ""), "{command}");
            assert!(reply.err.contains(&format!("error[{code}]")), "{}", reply.err);
        }
    }
}

#[test]
fn one_of_several_specs_is_chosen_by_name() {
    let other = ORDER.replace("order =", "gift-card =").replace("pay", "buy");
    let folder = Folder::with(&[("a.md", ORDER), ("b.md", &other)]);
    let reply = folder.run("trace .");
    assert_eq!(reply.status, 2);
    assert!(reply.err.contains("there are 2 specs: `order` and `gift-card`"), "{}", reply.err);
    assert_eq!(folder.pipe("trace . --spec GiftCard", "buy\nship\n").status, 0);
    assert!(folder.run("trace . --spec cart").err.contains("there is no spec `cart`, only"));
}

#[test]
fn a_lone_grammar_is_opened_as_far_as_asked() {
    let folder = Folder::with(&[("a.abnf", "a = hello bye\nhello = syn ack\n")]);
    assert_eq!(folder.pipe("trace a.abnf", "hello\nbye\n").status, 0);
    assert_eq!(folder.pipe("trace a.abnf --open hello", "syn\nack\nbye\n").status, 0);
}

#[test]
fn a_log_that_cannot_be_read_is_undecided() {
    let folder = orders();
    folder.write("long.log", "x".repeat(2000));
    for (command, error) in [
        ("trace order.md orders.jsonl --field kind", "orders.jsonl:1: this line has no `kind`"),
        ("trace order.md order.md --field event", "order.md:1: this line is not JSON"),
        ("trace order.md long.log --limit file-size=1000", "long.log:1: this line has more than"),
        ("trace order.md absent.log", "cannot read absent.log"),
        ("trace -", "cannot both come from standard input"),
    ] {
        let reply = folder.run(command);
        assert_eq!((reply.status, &*reply.out), (2, ""), "{command}");
        assert!(reply.err.contains(error), "{}", reply.err);
    }
}

#[test]
fn a_log_cannot_drive_the_terminal() {
    let reply = orders().pipe("trace order.md", &format!("\u{1b}[2J{}\n", "é".repeat(500)));
    assert!(reply.out.contains(r"`\u{1b}[2Jéé") && reply.out.contains("é…` is not allowed"));
}

#[test]
fn the_gate_answers_each_line_before_the_next_is_written() {
    let folder = orders();
    let mut gate = Command::new(env!("CARGO_BIN_EXE_triglot"))
        .current_dir(folder.path())
        .args(["trace", "order.md", "--gate"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut answers = BufReader::new(gate.stdout.take().unwrap()).lines();
    let mut questions = gate.stdin.take().unwrap();
    for (event, answer) in [("ship", "deny"), ("pay", "allow"), ("pay", "deny"), ("ship", "allow")]
    {
        writeln!(questions, "{event}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer, "{event}");
    }
    drop(questions);
    assert_eq!(gate.wait().unwrap().code(), Some(1));
}

#[test]
fn the_gate_denies_a_line_that_it_cannot_read_and_goes_on() {
    let asked =
        "{\"e\":\"pay\",\"id\":1}\n\n{\n{\"e\":\"ship\",\"id\":2}\n{\"e\":\"ship\",\"id\":1}\n";
    let folder = orders();
    let reply = folder.pipe("trace order.md --gate --field e --by id", asked);
    assert_eq!((reply.status, &*reply.out), (2, "allow\ndeny\ndeny\ndeny\nallow\n"));
    assert!(reply.err.contains("<stdin>:2: this line is blank"), "{}", reply.err);

    let answers = json_lines(&folder.pipe("trace order.md --gate --field e --format json", asked));
    assert_eq!(answers[1], json!({"allow": false, "error": "this line is blank"}));
    assert_eq!(
        answers[4],
        json!({"allow": false, "state": ["Shipped"], "allowed": [], "may_end": true})
    );
}

/// Runs `triglot` among the worked specs.
pub fn worked(arguments: &str, input: &str) -> Reply {
    run_in(Path::new(ROOT).join("specs/agents"), &Vec::from_iter(arguments.split(' ')), input)
}

fn files_in(folder: &str) -> usize {
    std::fs::read_dir(Path::new(ROOT).join("specs/agents").join(folder)).map_or(0, Iterator::count)
}

/// Each worked spec, the extension of its logs, and the code, line and state of each fault in the
/// bad one.
pub const WORKED: [(&str, &str, &str); 11] = [
    ("instruction", "log", "not-allowed 9 running"),
    ("transaction", "jsonl", "not-allowed 7 error"),
    ("rate-limiter", "log", "not-allowed 4 throttle"),
    ("turn", "log", "not-allowed 6 fix"),
    ("pipeline", "log", "not-allowed 5 cite-class"),
    ("request-loop", "log", "not-allowed 7 screening"),
    ("node", "jsonl", "not-allowed 4 draft, unfinished 3 deprecated"),
    ("risk", "log", "not-allowed 7 level-3"),
    ("retry-limit", "log", "not-allowed 4 Trying"),
    ("entropy-budget", "jsonl", "not-allowed 5 Session, not-allowed 6 Session"),
    ("quota", "log", "not-allowed 4 Window"),
];

#[test]
fn the_worked_specs_agree_in_three_notations_and_are_pinned() {
    let reply = worked("check --strict --require abnf,ascii,mermaid", "");
    assert_eq!(reply.status, 0, "{}", reply.out);
    // The budget and the quota stand alone.
    assert_eq!(reply.out.matches(", as pinned").count(), WORKED.len() - 2);
}

#[test]
fn each_worked_log_conforms_or_fails_where_its_document_says() {
    for (spec, extension, faults) in WORKED {
        let fields = if extension == "jsonl" { " --field event --by run" } else { "" };
        for (kind, status, expected) in [("good", 0, ""), ("bad", 1, faults)] {
            let log = format!("logs/{spec}.{kind}.{extension}");
            let reply = worked(&format!("trace . {log} --spec {spec} --format json{fields}"), "");
            let mut findings = json_lines(&reply);
            findings.retain(|line| line["summary"].is_null());
            let fault = |it: &Value| format!("{} {} {}", it["code"], it["line"], it["state"][0]);
            let found = Vec::from_iter(findings.iter().map(fault)).join(", ").replace('"', "");
            assert_eq!((reply.status, &*found, &*reply.err), (status, expected, ""), "{log}");
        }
    }
    assert_eq!(files_in("logs"), 2 * WORKED.len());
}

#[test]
fn each_worked_sample_matches_or_fails_where_its_document_says() {
    let instruction = "grammars/instruction.abnf --rule document";
    let agents = "grammars/agents-md.abnf --rule agents-md";
    let samples = [
        (instruction, "rotate-keys.instr", None),
        (instruction, "no-postcondition.instr", Some((14, 4))),
        (agents, "well-formed.md", None),
        (agents, "non-ascii.md", Some((6, 28))),
        (agents, "no-modal.md", Some((6, 3))),
        (agents, "bad-call.md", Some((5, 18))),
    ];
    for (grammar, sample, fault) in samples {
        let reply = worked(&format!("match {grammar} samples/{sample} --format json"), "");
        let found = &reply.json()["diagnostics"][0];
        let place = found["line"].as_u64().zip(found["column"].as_u64());
        assert_eq!((reply.status, place), (i32::from(fault.is_some()), fault), "{sample}");
    }
    assert_eq!(worked("lint samples/conflicting-guards.mmd", "").status, 1);
    assert_eq!(files_in("samples"), samples.len() + 1);
}

#[test]
fn the_gate_denies_a_level_3_action_until_it_is_confirmed() {
    let asked = "evidence\nevidence\nevidence\nact\nask\nconfirm\nact\n";
    let reply = worked("trace risk-levels.md --gate", asked);
    assert_eq!(reply.out, "allow\nallow\nallow\ndeny\nallow\nallow\nallow\n");
}

#[test]
fn a_log_with_no_known_event_is_not_said_to_conform() {
    let folder = Folder::with(&[("a.abnf", "s = a b\n")]);
    let reply = folder.pipe("trace a.abnf --partial --skip-unknown", "x\n");
    assert_eq!(reply.out, "s: nothing was traced (0 events in 1 run, 1 skipped as unknown)\n");
}

#[test]
fn an_endless_log_is_left_once_nobody_reads_the_answers() {
    let folder = Folder::with(&[("a.abnf", "s = a b\n")]);
    for (flags, status) in [(&["--gate"][..], 2), (&["--field", "e", "--by", "r"], 1)] {
        let mut trace = Command::new(env!("CARGO_BIN_EXE_triglot"));
        trace.current_dir(folder.path()).args(["trace", "a.abnf"]).args(flags);
        let mut child = trace.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let mut log = child.stdin.take().unwrap();
        // Far more than a pipe holds, so a write fails if and only if the command has left.
        let written = (0..100_000).try_for_each(|run| writeln!(log, r#"{{"e":"b","r":{run}}}"#));
        drop(log);
        assert_eq!((written.is_err(), child.wait().unwrap().code()), (true, Some(status)));
    }
}
