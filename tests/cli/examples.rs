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

#[test]
fn texts_cover_every_alternative_and_depend_only_on_the_seed() {
    let grammar = "light = (%s\"red\" / %s\"amber\" / %s\"green\") \"=\" level\nlevel = 4DIGIT\n";
    let folder = Folder::with(&[("a.abnf", grammar)]);
    let texts = folder.run("examples a.abnf --text").out;
    assert!(["red=", "amber=", "green="].iter().all(|word| texts.contains(word)), "{texts}");
    assert_eq!(folder.pipe("match a.abnf --lines", &texts).status, 0);
    assert_eq!(folder.run("examples a.abnf --text --seed 0").out, texts);
    assert_ne!(folder.run("examples a.abnf --text --seed 1").out, texts);

    let levels = folder.run("examples a.abnf --text --rule level").out;
    assert!(!levels.is_empty() && levels.lines().all(|level| level.len() == 4), "{levels}");
}

#[test]
fn texts_are_quoted_if_any_has_a_line_break() {
    let folder = Folder::with(&[("a.abnf", "a = \"1\" CRLF / \"2\"\n")]);
    let out = folder.run("examples a.abnf --text").out;
    let mut texts = Vec::from_iter(out.lines());
    texts.sort_unstable();
    assert_eq!(texts, [r#""1\r\n""#, r#""2""#]);
}

#[test]
fn an_alternative_with_no_text_is_reported() {
    let folder = Folder::with(&[("a.abnf", "a = \"1\" / <anything>\n")]);
    let reply = folder.run("examples a.abnf --text");
    assert_eq!((reply.status, &*reply.out), (0, "1\n"));
    assert!(
        reply.err.contains("warning[uncovered]") && reply.err.contains("a.abnf:1:11"),
        "{reply:?}"
    );
}

#[test]
fn flags_for_runs_and_flags_for_texts_do_not_mix() {
    let folder = Folder::with(&[("a.abnf", "a = \"1\"\n")]);
    for flags in
        ["--text --invalid", "--text --format log", "--text --open a", "--rule a", "--seed 1"]
    {
        let reply = folder.run(&format!("examples a.abnf {flags}"));
        assert_eq!((reply.status, &*reply.out), (2, ""), "{flags}");
    }
}

#[test]
fn match_confirms_the_texts_of_a_worked_grammar() {
    let grammar = "grammars/instruction.abnf";
    let texts = json_lines(&worked(&format!("examples {grammar} --text --format json"), ""));
    assert!(!texts.is_empty());
    for text in texts.iter().map(|line| line["text"].as_str().unwrap()) {
        assert_eq!(worked(&format!("match {grammar}"), text).status, 0, "{text}");
    }
}
