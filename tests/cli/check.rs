//! `check`, `sum` and `parse`.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Folder, ROOT, Reply, assert_golden, run_in};

const GRAMMAR: &str = "job = fetch 1*build ship\n";
const CHART: &str = "flowchart LR\n    Fetch --> Build --> Ship\n    Build --> Build\n";
const STALE_CHART: &str = "flowchart LR\n    Fetch --> Build --> Ship\n";

fn in_cases(arguments: &[&str]) -> Reply {
    run_in(format!("{ROOT}/tests/cases"), arguments, "")
}

fn all(values: &Value) -> impl Iterator<Item = &Value> + Clone {
    values.as_array().into_iter().flatten()
}

fn verdicts(reply: &Reply) -> Value {
    all(&reply.json()["specs"]).map(|spec| json!([spec["name"], spec["verdict"]])).collect()
}

#[test]
fn every_case_has_its_expected_result() {
    let expected: Value = serde_json::from_str(include_str!("../cases/expected.json")).unwrap();
    for (name, want) in expected.as_object().unwrap() {
        let reply = in_cases(&["check", name, "--format", "json"]);
        let (report, status) = (reply.json(), reply.status);
        let (spec, found) = (&report["specs"][0], all(&report["diagnostics"]));
        assert_eq!(status, want["exit"], "{name}");
        let located = |found: &Value| found["severity"] == "error" && found["line"].is_u64();
        assert_eq!(found.clone().any(located), status != 0, "{name}");
        assert!(status != 0 || spec["verdict"] == "equivalent", "{name}");
        assert!(status != 2 || spec["verdict"] != "equivalent", "{name}");
        if let Some(checksum) = want.get("checksum") {
            assert!(
                all(&spec["encodings"]).all(|encoding| encoding["checksum"] == *checksum),
                "{name}"
            );
        }
        if let Some(run) = want.get("run") {
            assert_eq!(spec["differences"][0]["run"], *run, "{name}");
        }
        if let Some(unmatched) = want.get("unmatched") {
            let arrows: Value =
                all(&spec["unmatched"]).map(|arrow| json!([arrow["from"], arrow["to"]])).collect();
            assert_eq!(arrows, *unmatched, "{name}");
        }
        assert!(
            all(&want["codes"]).all(|code| found.clone().any(|found| found["code"] == *code)),
            "{name}"
        );
        assert!(
            want["warns"] != true || found.clone().any(|found| found["severity"] == "warning"),
            "{name}"
        );
    }
}

#[test]
fn reports_read_as_they_should() {
    for name in [
        "three-agree",
        "loop-may-be-skipped",
        "ends-too-early",
        "answers-swapped",
        "outcomes-swapped-in-grammar",
        "state-renamed",
        "punctuation-counts",
        "nesting-is-not-a-loop",
        "pin-stale",
        "dangling-line",
        "directive-matches-nothing",
    ] {
        assert_golden(
            &format!("check/{name}.txt"),
            &in_cases(&["check", &format!("core/{name}.md")]).out,
        );
    }
    assert_golden("check/parse.txt", &in_cases(&["parse", "core/three-agree.md"]).out);
}

#[test]
fn the_projects_own_specs_hold() {
    let reply =
        run_in(ROOT, &["check", "--strict", "--require", "abnf,ascii,mermaid", "specs"], "");
    assert_eq!(reply.status, 0, "{}", reply.out);
}

#[test]
fn named_files_are_one_spec_unless_some_share_a_stem() {
    let folder = Folder::with(&[
        ("a.abnf", GRAMMAR),
        ("a.mmd", CHART),
        ("b.abnf", "b = fetch"),
        ("b.mmd", STALE_CHART),
    ]);
    assert_eq!(
        verdicts(&folder.run("check a.abnf b.mmd --format json")),
        json!([["job", "different"]])
    );
    let by_stem = json!([["job", "equivalent"], ["b", "different"]]);
    assert_eq!(verdicts(&folder.run("check a.abnf a.mmd b.abnf b.mmd --format json")), by_stem);
    assert_eq!(verdicts(&folder.run("check --format json")), by_stem);
}

#[test]
fn a_broken_file_does_not_stop_the_others_and_two_wins_over_one() {
    let folder = Folder::with(&[
        ("a.abnf", GRAMMAR),
        ("a.mmd", STALE_CHART),
        ("b.abnf", "b = (fetch"),
        ("b.mmd", CHART),
    ]);
    let reply = folder.run("check . missing.md --format json");
    assert_eq!(verdicts(&reply), json!([["job", "different"], ["b", "undecided"]]));
    assert_eq!(
        (reply.status, reply.codes()),
        (2, ["io", "mismatch", "syntax"].map(String::from).into())
    );
    let broken = &reply.json()["diagnostics"][2];
    assert_eq!(json!([broken["file"], broken["line"], broken["column"]]), json!(["b.abnf", 1, 5]));
}

#[test]
fn a_check_that_compared_nothing_says_so() {
    let folder = Folder::with(&[("a.abnf", GRAMMAR), ("notes.txt", "Buy milk.\n")]);
    let reply = folder.run("check");
    let (help, totals) = reply.out.split_once("\n\n").unwrap();
    assert!(help.starts_with("help: a spec is two or more encodings"), "{help}");
    assert_eq!(
        (reply.status, totals),
        (0, "Nothing was compared: no spec, 1 lone block, 0 skipped blocks\n")
    );
    assert_eq!(folder.run("check --require abnf").status, 1);
    assert_eq!(folder.run("check a.abnf notes.txt").status, 2);
    folder.write("b.abnf", "b = (");
    assert!(folder.run("check").out.ends_with("2 lone blocks (1 unreadable), 0 skipped blocks\n"));
}

#[test]
fn strict_fails_on_warnings_and_require_on_a_missing_notation() {
    assert_eq!(in_cases(&["check", "core/state-renamed.md", "--strict"]).status, 1);
    assert_eq!(
        in_cases(&["check", "core/three-agree.md", "--strict", "--require", "abnf,ascii,mermaid"])
            .status,
        0
    );
    let reply =
        in_cases(&["check", "core/step-twice.md", "--require", "mermaid", "--format", "json"]);
    assert_eq!((reply.status, reply.codes()), (1, vec!["incomplete".to_owned()]));
}

#[test]
fn an_included_file_joins_the_spec() {
    let document = format!("```abnf\n; triglot: include art/chart.mmd\n{GRAMMAR}```\n");
    let folder = Folder::with(&[("docs/job.md", &document), ("docs/art/chart.mmd", STALE_CHART)]);
    for paths in ["docs/job.md", "docs"] {
        let reply = folder.run(&format!("check {paths} --format json"));
        assert_eq!(verdicts(&reply), json!([["job", "different"]]));
        assert_eq!(reply.json()["summary"]["lone"], 0);
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = include_str!("../cases/core/pin-holds.md");
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [
        ("crlf.md", clean.replace('\n', "\r\n").into_bytes()),
        ("bom.md", format!("\u{feff}{clean}").into_bytes()),
        ("utf16.md", utf16),
        ("nbsp.md", clean.replace("  ", "\u{a0} ").into_bytes()),
        ("blanks.md", clean.replace('\n', "  \n").into_bytes()),
        (
            "UPPER.MD",
            clean.replace("```abnf", "```ABNF").replace("```mermaid", "```Mermaid").into_bytes(),
        ),
    ] {
        let folder = Folder::with(&[]);
        folder.write(name, bytes);
        let reply = folder.run("check --strict --require abnf,ascii,mermaid");
        assert!(
            reply.status == 0 && reply.out.contains("49d26e6c51991e40, as pinned"),
            "{name}: {}",
            reply.out
        );
    }
}

#[test]
fn a_limit_makes_a_spec_undecided_and_names_its_setting() {
    let folder = Folder::with(&[("a.abnf", "job = fetch 1*500build ship"), ("a.mmd", CHART)]);
    let reply = folder.run("check --limit states=100 --format json");
    assert_eq!((reply.status, verdicts(&reply)), (2, json!([["job", "undecided"]])));
    assert!(reply.out.contains("--limit states="));
}

#[test]
fn a_checksum_is_that_of_the_canonical_text() {
    let folder = Folder::with(&[("a.abnf", GRAMMAR), ("a.mmd", CHART)]);
    let text = folder.run("sum --canonical a.abnf a.mmd").out;
    assert_eq!(
        text,
        "triglot 1\n0 \"fetch\" 1\n1 \"build\" 2\n2 \"build\" 2\n2 \"ship\" 3\n3 end\n"
    );
    let checksum = &hex::encode(Sha256::digest(&text))[..16];
    assert_eq!(
        folder.run("sum a.abnf a.mmd").out,
        format!("{checksum}  a.abnf\n{checksum}  a.mmd\n")
    );
    assert_eq!(folder.pipe("sum -", CHART).out, format!("{checksum}  <stdin>\n"));
}

#[test]
fn sum_names_the_rules_that_it_kept() {
    let folder =
        Folder::with(&[("a.abnf", "job = fetch work\nwork = 1*build ship\n"), ("b.abnf", GRAMMAR)]);
    assert!(folder.run("sum a.abnf").err.contains("covers `work` by name only"));
    for flags in ["--depth 1", "--open work"] {
        assert_eq!(
            folder.run(&format!("sum a.abnf {flags}")).out[..16],
            folder.run("sum b.abnf").out[..16]
        );
    }
    assert_eq!(folder.run("sum a.abnf --open wrok").status, 2);
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let folder = Folder::with(&[
        ("a.abnf", GRAMMAR),
        ("a.mmd", "flowchart LR\n  Fetch --> a[\"x\u{1b}[2Jy\"]\n"),
    ]);
    for command in ["check", "parse a.mmd"] {
        let reply = folder.run(command);
        assert!(
            reply.out.contains("x\\u{1b}[2Jy") && !reply.out.contains('\u{1b}'),
            "{}",
            reply.out
        );
    }
}

#[test]
fn a_step_into_a_box_is_shown_at_its_arrow() {
    let chart =
        "flowchart LR\n    Fetch --> Build --> Ship\n    Build --> Build\n    Fetch --> Ship\n";
    let reply = Folder::with(&[("a.abnf", GRAMMAR), ("a.mmd", chart)]).run("check --format json");
    let found = &reply.json()["diagnostics"][0];
    assert_eq!(json!([found["code"], found["line"], found["column"]]), json!(["mismatch", 4, 5]));
}

#[test]
fn a_bare_table_beside_a_grammar_is_compared_with_it() {
    let document = format!("```abnf\n{GRAMMAR}```\n\n| From | To |\n|---|---|\n| fetch | ship |\n");
    let reply = Folder::with(&[("a.md", &document)]).run("check --format json");
    assert_eq!(verdicts(&reply), json!([["job", "different"]]));
}

#[test]
fn sum_has_a_line_for_a_grammar_that_differs_from_another() {
    let folder =
        Folder::with(&[("a.abnf", "job = \"x\" \"y\"\n"), ("b.abnf", "job = \"x\" \"z\"\n")]);
    let apart = folder.run("sum a.abnf").out + &folder.run("sum b.abnf").out;
    let reply = folder.run("sum a.abnf b.abnf");
    assert_eq!((reply.status, reply.out.lines().count(), reply.out), (0, 2, apart));
}

#[cfg(unix)]
#[test]
fn a_file_name_cannot_add_a_line_to_sum() {
    let reply = Folder::with(&[("a\n0123abcd  b.abnf", GRAMMAR)]).run("sum .");
    assert_eq!(reply.out[16..], *"  a 0123abcd  b.abnf\n");
}

#[test]
fn parse_says_when_it_finds_nothing() {
    let reply = Folder::with(&[("a.md", "```\njob = a b\n```\n")]).run("parse a.md");
    assert_eq!((reply.status, &*reply.out), (0, ""));
    assert!(reply.err.contains("no grammar, diagram or table was found"), "{reply:?}");
}

#[test]
fn a_limit_cannot_be_set_past_its_ceiling() {
    let reply = Folder::with(&[]).run("check --limit nesting=1001");
    assert!(reply.status == 2 && reply.err.contains("from 0 to 1000"), "{reply:?}");
}
