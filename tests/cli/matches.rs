//! `triglot match`, and grammar against grammar in `check`.

use serde_json::json;

use crate::support::{Folder, assert_golden};

const LIST: &str =
    "list = \"[\" [item *(\",\" item)] \"]\"\nitem = number / list\nnumber = 1*DIGIT\n";

fn with_grammar(abnf: &str) -> Folder {
    Folder::with(&[("g.abnf", abnf)])
}

#[test]
fn a_text_matches_the_start_rule_or_the_named_one() {
    let folder = with_grammar(LIST);
    let reply = folder.pipe("match g.abnf", "[1,[22]]");
    assert_eq!((reply.status, &*reply.out), (0, "<stdin>: matches `list`\n"));
    assert_eq!(folder.pipe("match g.abnf - --rule NUMBER", "12").status, 0);
    assert_eq!(folder.pipe("match g.abnf --rule ALPHA", "z").status, 0);
    let reply = folder.pipe("match g.abnf --rule numbr", "12");
    assert_eq!(reply.status, 2);
    assert!(reply.err.contains("did you mean `number`?"), "{}", reply.err);
}

#[test]
fn a_failure_shows_the_place_what_was_expected_and_the_rules_around() {
    let reply = with_grammar(LIST).pipe("match g.abnf", "[1,[22;3]]");
    assert_eq!(reply.status, 1);
    assert_golden("match-failure.txt", &reply.out);
}

#[test]
fn a_tree_names_each_rule_and_its_text() {
    let folder = with_grammar(LIST);
    assert_golden("match-tree.txt", &folder.pipe("match g.abnf --tree", "[1,[22]]").out);
    let reply = folder.pipe("match g.abnf --tree --format json --rule item", "7");
    let branch = |rule, depth| json!({"rule": rule, "depth": depth, "start": 0, "end": 1});
    assert_eq!(reply.json()["tree"], json!([branch("item", 0), branch("number", 1)]));
}

#[test]
fn each_line_is_judged_alone() {
    let folder = with_grammar(LIST);
    let reply = folder.pipe("match g.abnf --lines", "[1]\r\n[2\n[]");
    assert_eq!(reply.status, 1);
    assert!(reply.out.contains("<stdin>:2:3"), "{}", reply.out);
    assert!(reply.out.ends_with("<stdin>: 2 of 3 lines match `list`\n"), "{}", reply.out);
    assert!(folder.pipe("match g.abnf", "[1]\n").out.contains("`--lines`"));
}

#[test]
fn lf_stands_for_crlf_only_when_asked() {
    let folder = with_grammar("lines = 1*(\"x\" CRLF)\n");
    let reply = folder.pipe("match g.abnf", "x\nx\n");
    assert_eq!(reply.status, 1);
    assert!(reply.out.contains("`--lf` lets LF stand for CRLF"), "{}", reply.out);
    assert_eq!(folder.pipe("match g.abnf --lf --tree", "x\nx\r\n").status, 0);
}

#[test]
fn text_is_code_points_or_octets_and_is_never_mended() {
    let folder = with_grammar("one = %x80-FF\n");
    folder.write("latin", [0xE9]);
    folder.write("utf8", "é");
    folder.write("marked", "\u{feff}é");
    let status = |rest| folder.run(&format!("match g.abnf {rest}")).status;
    let cases =
        ["utf8", "utf8 --bytes", "latin --bytes --tree", "latin", "marked", "utf8 absent marked"];
    assert_eq!(cases.map(status), [0, 1, 0, 2, 1, 2]);
}

#[test]
fn an_undefined_rule_leaves_the_text_undecided() {
    let folder = with_grammar("pair = \"k=\" value\n");
    let reply = folder.pipe("match g.abnf --format json", "k=1");
    assert_eq!((reply.status, &reply.json()["verdict"]), (2, &json!("undecided")));
    let marks = &reply.json()["diagnostics"][0]["marks"];
    assert_eq!((&marks[0]["column"], &marks[1]["column"]), (&json!(3), &json!(13)));
    assert_eq!(folder.pipe("match g.abnf", "j=1").status, 1);
}

#[test]
fn a_document_is_one_grammar_and_its_directives_touch_no_text() {
    let document = "```abnf\n; triglot: hide b\na = \"x\" b\n```\n\n```abnf\nb = \"y\"\n```\n\n```abnf\nb =/ \"z\"\n```\n";
    let folder = Folder::with(&[("d.md", document)]);
    let status = |text| folder.pipe("match d.md --rule a", text).status;
    assert_eq!(["xy", "xz", "x"].map(status), [0, 0, 1]);
    assert_eq!(folder.pipe("match d.md", "xy").status, 2);
    folder.write("d.md", document.replace("\"z\"", "(\"z\""));
    assert_eq!(status("xz"), 2);
}
