//! `triglot examples`.

use serde_json::json;

use crate::support::{Folder, assert_golden};
use crate::trace::{ORDER, WORKED, json_lines, worked};

const TRACE: &str = "trace a.md --field event --by run --coverage --strict --format json";

#[test]
fn a_few_runs_take_every_transition() {
    let folder = Folder::with(&[("a.md", ORDER)]);
    assert_eq!(folder.run("examples a.md").out, "pay → amend → refund\npay → ship\n");
    let first = &json_lines(&folder.run("examples a.md --format json"))[0];
    assert_eq!(*first, json!({"run": ["pay", "amend", "refund"], "expect": "conforms"}));
}

#[test]
fn near_misses_say_how_they_fail() {
    let reply = Folder::with(&[("a.md", ORDER)]).run("examples a.md --invalid");
    assert_eq!(reply.status, 0);
    assert_golden("examples-invalid.txt", &reply.out);
}

#[test]
fn trace_confirms_the_examples_even_of_awkward_symbols() {
    let awkward =
        "```abnf\na = \"name\" *(\" \" / name / %x0D.0A) %x30-39 [%x22 \"a-b\" \"ab\"]\n```\n";
    for spec in [ORDER, awkward] {
        let folder = Folder::with(&[("a.md", spec)]);
        let reply = folder.pipe(TRACE, &folder.run("examples a.md --format log").out);
        assert_eq!(reply.status, 0, "{reply:?}");

        let misses = json_lines(&folder.run("examples a.md --invalid --format json"));
        let log = folder.run("examples a.md --invalid --format log").out;
        let findings = json_lines(&folder.pipe(TRACE, &log));
        assert!(misses.len() > 4);
        for (number, miss) in (1..).zip(&misses) {
            let finding = findings.iter().find(|found| found["run"] == json!(number.to_string()));
            assert_eq!(finding.unwrap()["code"], miss["expect"], "{miss}");
        }
    }
}

#[test]
fn the_examples_of_each_worked_spec_conform_and_cover_it() {
    for (spec, ..) in WORKED {
        let log = worked(&format!("examples . --spec {spec} --format log"), "").out;
        let reply = worked(&TRACE.replace("a.md", &format!(". --spec {spec}")), &log);
        assert_eq!(reply.status, 0, "{reply:?}");
    }
}
