//! `triglot trace` on logs as systems write them.

use crate::support::Folder;
use crate::trace::ORDER;

/// Each case has flags, a log, the exit status, and a text that the output must have.
fn assert_traces(spec: &str, name: &str, cases: &[(&str, &str, i32, &str)]) {
    for (flags, log, status, text) in cases {
        let folder = Folder::with(&[("a.md", spec), (name, log)]);
        let reply = folder.run(format!("trace a.md {name} {flags}").trim());
        assert_eq!(reply.status, *status, "{flags} {log}: {reply:?}");
        assert!(reply.out.contains(text) || reply.err.contains(text), "{flags} {log}: {reply:?}");
    }
}

#[test]
fn a_log_may_name_states_or_begin_midway() {
    assert_traces(
        ORDER,
        "a.log",
        &[
            ("--states", "placed\npaid\npaid\nshipped\n", 0, "4 events"),
            ("--states", "Paid\nRefunded\n", 0, ""),
            (
                "--states",
                "Placed\nShipped\n",
                1,
                "`Shipped` is not allowed in state `Placed`; expected `Paid`",
            ),
            ("--states", "Shipped\n", 1, ""),
            ("--states --midway", "Shipped\n", 0, ""),
            ("", "Placed\n", 1, "add `--states`"),
            ("--midway", "amend\nship\n", 0, ""),
            ("--midway", "amend\npay\n", 1, "in state `Paid`"),
            ("--midway", "amend\n", 1, "short of an end"),
        ],
    );
    let door =
        "```abnf\nshut = \"open\" ajar / \"scrap\" gone\najar = \"close\" shut\ngone = \"\"\n```\n";
    assert_traces(
        door,
        "a.log",
        &[
            ("--states", "shut\najar\nshut\ngone\n", 0, ""),
            ("--states", "shut\najar\ngone\n", 1, "expected `shut`"),
        ],
    );
    assert_traces("```abnf\na = x y\n```\n", "a.log", &[("--states", "x\n", 2, "names no states")]);
    let described = "```mermaid\nstateDiagram-v2\nNew --> Wait: go\nWait: Waiting for pay\n```\n";
    assert_traces(
        described,
        "a.log",
        &[("--states", "New\nWait\n", 0, ""), ("--states", "New\nwaiting for pay\n", 0, "")],
    );
}

#[test]
fn other_lines_are_skipped_but_a_trace_of_nothing_is_no_pass() {
    let noisy = "starting\n{\"m\":1}\n{\"e\":\"ping\"}\n{\"e\":\"o.pay\",\"r\":1}\n{\"e\":\"o.ship\",\"r\":1}\n";
    assert_traces(
        ORDER,
        "a.jsonl",
        &[
            (
                "--field e --by r --skip-unknown --strip-prefix o.",
                noisy,
                0,
                "2 events in 1 run, 3 skipped",
            ),
            ("--field e --by r", noisy, 2, "`--skip-unknown` passes over such lines"),
            (
                "--field e --by r --skip-unknown",
                "{\"e\":\"o.pay\",\"r\":1}",
                2,
                "`--strip-prefix o.`",
            ),
            (
                "--field x --by r --skip-unknown",
                "{\"e\":\"pay\"}",
                2,
                "this line has no `x`, only `e`",
            ),
            ("--field e --by r --skip-unknown", "{\"e\":\"pay\"}", 2, "this line has no `r`"),
            ("--field e --by r --skip-unknown", "{\"e\":\"pa", 2, "not JSON"),
            ("--field e --by r", "", 2, "has no event of the spec"),
            ("--partial", "\n", 2, "nothing was traced"),
        ],
    );
}

#[test]
fn csv_is_read_as_spreadsheets_save_it() {
    let by = "--field event --by id";
    assert_traces(
        ORDER,
        "a.csv",
        &[
            (
                by,
                "\u{feff}ID,Event,note\r\n1,pay,\"a, \"\"b\"\"\r\nc\"\r\n\r\n,,\r\n1,\"ship\",\"\"",
                0,
                "2 events",
            ),
            (
                by,
                "id,event,note\r\n1,pay,\"a\r\nb\"\r\n\r\n1,pay,\r\n",
                1,
                "a.csv:5: run `1`: `pay` is not allowed",
            ),
            (by, "id;event\n1;pay\n", 2, "say so with `--delimiter ';'`"),
            ("--field event --delimiter tab", "id\tevent\n1\tpay\n1\tship\n", 0, ""),
            (
                by,
                "key,event\n",
                2,
                "a.csv:1: the first row has no column `id`, only `key` and `event`",
            ),
            (by, "id,event\n1,pay,x\n", 2, "a.csv:2: this row has 3 cells, and the first has 2"),
            (
                by,
                "id,event,note\n1,pay,\n1,ship,\"x\n1,ship,\n",
                2,
                "a.csv:3: a quote in this row is never closed",
            ),
            (by, "id,event\n", 2, "nothing was traced"),
            (by, "id,event\r1,pay\r", 2, "end in CR alone"),
            ("", "id,event\n", 1, "name the event's column with `--field`"),
        ],
    );
    assert_traces(ORDER, "a.tsv", &[(by, "id\tevent\n1\tpay\n1\tship\n", 0, "")]);
    assert_traces(ORDER, "a.txt", &[(by, "id,event\n1,pay\n1,ship\n", 0, "")]);
}

#[test]
fn a_log_in_utf_16_is_said_to_be() {
    let folder = Folder::with(&[("a.md", ORDER)]);
    folder.write("a.log", b"\xff\xfep\0a\0y\0\n\0");
    assert!(folder.run("trace a.md a.log").err.contains("this log is UTF-16"));
}
