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

#[test]
fn a_second_grammar_with_the_same_texts_shares_the_checksum() {
    let folder = with_grammar(LIST);
    folder.write(
        "h.abnf",
        "list = \"[]\" / \"[\" items \"]\"\nitems = (list / 1*%x30-39) [\",\" items]\n",
    );
    let reply = folder.run("check g.abnf h.abnf --format json");
    let spec = &reply.json()["specs"][0];
    assert_eq!((reply.status, &spec["verdict"]), (0, &json!("equivalent")));
    assert!(spec["encodings"][0]["checksum"].is_string());
    assert_eq!(spec["encodings"][0]["checksum"], spec["encodings"][1]["checksum"]);
}

#[test]
fn a_second_grammar_that_differs_is_shown_a_text() {
    let folder = with_grammar(LIST);
    folder.write("h.abnf", LIST.replace("1*DIGIT", "1*2DIGIT"));
    let reply = folder.run("check g.abnf h.abnf");
    assert_eq!(reply.status, 1);
    assert_golden("match-grammars.txt", &reply.out);
}

#[test]
fn two_grammars_are_undecided_where_only_one_defines_a_rule() {
    let folder =
        Folder::with(&[("g.abnf", "a = \"x\" b\n"), ("h.abnf", "a = \"x\" b\nb = \"y\"\n")]);
    let reply = folder.run("check g.abnf h.abnf --format json");
    assert_eq!((reply.status, &reply.json()["specs"][0]["verdict"]), (2, &json!("undecided")));
}

#[test]
fn ebnf_strings_are_exact_and_the_report_says_so() {
    let folder = Folder::with(&[
        ("g.abnf", "on-off = \"on\" / \"0\"\n"),
        ("g.ebnf", "on_off ::= 'on' | '0'\n"),
    ]);
    let reply = folder.run("check g.abnf g.ebnf");
    assert_eq!(reply.status, 1);
    assert!(reply.out.contains("differ only in the case of letters"), "{}", reply.out);
    folder.write("g.abnf", "on-off = %s\"on\" / \"0\"\n");
    assert_eq!(folder.run("check g.abnf g.ebnf").status, 0);
}

#[test]
fn a_collected_grammar_is_held_to_the_rules_that_it_repeats() {
    let document = |collected: &str| {
        let block = |title: &str, rules: &str| format!("# {title}\n\n```abnf\n{rules}\n```\n\n");
        block("Lists", "list = 1#item")
            + &block("Items", "item = \"a\"")
            + &block("More", "item =/ \"b\"")
            + &block("All", collected)
    };
    let list = "list = item *(*WSP \",\" *WSP item)\n";
    let folder = Folder::with(&[("d.md", &document(&format!("{list}item = \"b\" / \"a\"")))]);
    let reply = folder.run("check d.md");
    assert_eq!(reply.status, 0);
    assert!(reply.out.contains("agrees with the 2 rules that it repeats"), "{}", reply.out);
    folder.write("d.md", document(&format!("{list}item = \"a\"")));
    let reply = folder.run("check d.md");
    assert_eq!(reply.status, 1);
    assert!(
        reply.out.contains("rule `item`: only the body of the document matches \"b\""),
        "{}",
        reply.out
    );
}

#[test]
fn two_grammars_are_compared_from_their_start_rules() {
    let folder = with_grammar("a = \"x\"\nb = \"y\"\n");
    let status = |other: &str| {
        folder.write("h.abnf", other);
        folder.run("check g.abnf h.abnf").status
    };
    assert_eq!(status("b = \"y\"\na = \"x\"\n"), 0);
    assert_eq!(status("top = a\na = \"x\"\nb = \"y\"\n"), 0);
    assert_eq!(status("; triglot: start b\na = \"x\"\nb = \"y\"\n"), 1);
    assert_eq!(status("a = \"x\"\nb = \"z\"\n"), 1);
    assert_eq!(status("a = \"x\"\n"), 1);
}

#[test]
fn a_collected_grammar_may_word_a_citation_differently() {
    let block = |words: &str| format!("```abnf\nlink = \"<\" uri \">\"\nuri = <{words}>\n```\n\n");
    let document =
        format!("# Links\n\n{}# Collected ABNF\n\n{}", block("see above"), block("see [URI]"));
    let reply = Folder::with(&[("d.md", &document)]).run("check d.md --strict");
    assert_eq!(reply.status, 0, "{}", reply.out);
    assert!(reply.out.contains("the prose that defines `uri` was not compared"), "{}", reply.out);
}
