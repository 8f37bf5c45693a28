//! Hostile input ends in a result, or in status 2 and the name of a limit.
//!
//! Where reaching a default would take a debug build too long, the limit is lowered.

use crate::support::Folder;

const STATE: &str = "stateDiagram-v2\n";
const FLOW: &str = "flowchart TD\n";
const SEQUENCE: &str = "sequenceDiagram\n";
const RAILROAD: &str = "railroad-abnf-beta\n";
const TABLE: &str = "| From state | Event | To state |\n|---|---|---|\n";

/// The commands that work out what an encoding means, with `@` for its file.
const MEANING: [&str; 5] =
    ["sum @", "diff @ other.abnf", "trace @ empty", "examples @", "convert @ --to table"];
const READING: [&str; 3] = ["parse @", "lint @", "check @ other.abnf"];

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn nested(depth: usize, open: &str, inside: &str, close: &str) -> String {
    numbered(depth, |n| open.replace('#', &n.to_string())) + inside + &close.repeat(depth)
}

fn folder(name: &str, text: &str) -> Folder {
    Folder::with(&[(name, text), ("other.abnf", "a = b y\n"), ("empty", "")])
}

/// `limit` is a name, or `NAME=N` to lower it.
#[track_caller]
fn assert_refused(name: &str, text: &str, commands: &[&str], limit: &str) {
    let folder = folder(name, text);
    let (limit, flag) = match limit.split_once('=') {
        Some((name, _)) => (name, format!("--limit {limit}")),
        None => (limit, String::new()),
    };
    for command in commands {
        let reply = folder.run(&format!("{} {flag}", command.replace('@', name)));
        let said = reply.out + &reply.err;
        assert_eq!(reply.status, 2, "{command} on {name}: {said:.500}");
        assert!(said.contains(&format!("`--limit {limit}=N`")), "{command} on {name}: {said:.500}");
    }
}

/// Each notation that nests, to this depth.
fn nests(depth: usize) -> Vec<(&'static str, String)> {
    let parentheses = nested(depth, "(x / y ", "b", ")");
    vec![
        ("a.abnf", format!("a = {parentheses}\n")),
        ("options.abnf", format!("a = {}\n", nested(depth, "1*[x / y ", "b", "]"))),
        ("a.ebnf", format!("a = {} ;\n", nested(depth, "{x | y, ", "b", "}"))),
        ("railroad.mmd", format!("{RAILROAD}a = {parentheses} ;\n")),
        ("state.mmd", STATE.to_owned() + &nested(depth, "state c# {\n", "a --> b: go\n", "}\n")),
        ("flow.mmd", FLOW.to_owned() + &nested(depth, "subgraph c#\n", "a --> b\n", "end\n")),
        ("sequence.mmd", SEQUENCE.to_owned() + &nested(depth, "opt x\n", "a->>b: go\n", "end\n")),
        ("a.xml", {
            let code = "<sourcecode type=\"abnf\">a = b</sourcecode>";
            format!("<rfc>{}</rfc>", nested(depth - 2, "<section>", code, "</section>"))
        }),
    ]
}

#[test]
fn deep_nesting_is_refused() {
    let parentheses = format!("a = {}\n", nested(200_000, "(", "b", ")"));
    assert_refused("a.abnf", &parentheses, &READING, "nesting");
    assert_refused("a.abnf", &parentheses, &MEANING, "nesting");
    assert_refused("a.abnf", &parentheses, &["match @ empty"], "nesting");
    for (name, text) in nests(50_000) {
        assert_refused(name, &text, &["lint @"], "nesting");
    }
}

#[test]
fn the_highest_setting_of_nesting_fits_the_stack() {
    for (name, text) in nests(1000) {
        let folder = folder(name, &text);
        for command in ["sum", "lint", "convert --to abnf"] {
            let reply = folder.run(&format!("{command} {name} --limit nesting=1000"));
            assert!(reply.status < 2, "{command} on {name}: {:.500}", reply.err);
        }
        let reply = folder.run(&format!("sum {name} --limit nesting=1001"));
        assert!(reply.err.contains("from 0 to 1000"), "{:.500}", reply.err);
    }
}

#[test]
fn the_library_fits_a_small_stack() {
    let check = || {
        for (name, text) in nests(100).into_iter().filter(|(name, _)| *name != "a.xml") {
            let other = triglot::Source::new("other.mmd", format!("{FLOW}x --> y"));
            let report = triglot::check([triglot::Source::new(name, text), other]);
            assert_eq!(report.specs()[0].verdict(), triglot::Verdict::Different, "{name}");
        }
    };
    let thread = std::thread::Builder::new().stack_size(2 << 20).spawn(check);
    assert!(thread.is_ok_and(|thread| thread.join().is_ok()));
}

#[test]
fn counts_within_counts_are_refused() {
    let abnf = "a = 1000(1000(1000(1000b)))";
    for (name, text) in [
        ("a.abnf", abnf),
        ("a.ebnf", "a = 1000 * (1000 * (1000 * (1000 * b))) ;"),
        ("a.mmd", &format!("{RAILROAD}{abnf} ;\n")),
    ] {
        assert_refused(name, text, &MEANING, "repetition");
        assert_refused(name, text, &["lint @", "match @ empty"], "repetition");
    }
    let raised = folder("a.abnf", "a = b\nc = 2000(1000b)\n");
    assert_eq!(raised.run("sum a.abnf").status, 2);
    assert_eq!(raised.run("sum a.abnf --limit repetition=2000000").status, 0);
}

#[test]
fn an_upper_bound_costs_nothing_until_its_rule_is_opened() {
    let grammar = "record = head body\nbody = 0*4294967295OCTET\n";
    let folder = Folder::with(&[("a.abnf", grammar), ("a.mmd", "flowchart LR\nhead --> body\n")]);
    assert_eq!(folder.run("check a.abnf a.mmd").status, 0);
    assert_refused("a.abnf", grammar, &["sum @ --open body"], "states=1000");
}

#[test]
fn a_count_of_23_digits_is_refused() {
    let count = "12345678901234567890123";
    for (name, text) in [
        ("a.abnf", format!("a = {count}b")),
        ("iso.ebnf", format!("a = {count} * b ;")),
        ("w3c.ebnf", format!("a ::= b{{1,{count}}}")),
        ("a.mmd", format!("{RAILROAD}a = *{count}b ;\n")),
    ] {
        assert_refused(name, &text, &READING, "repetition");
    }
    assert_refused("a.mmd", &format!("{STATE}a --> b: x{{{count}}}"), &MEANING, "states=1000");
}

#[test]
fn an_automaton_that_explodes_is_refused() {
    // `diff` compares two grammars on their text, and finds a difference without the automaton.
    let commands =
        Vec::from_iter(MEANING[..4].iter().copied().filter(|it| !it.starts_with("diff")));
    assert_refused("a.abnf", "a = *(x / y) x 40(x / y)", &commands, "states=5000");
    let steps = numbered(40, |n| format!("s{n} --> s{0}: x\ns{n} --> s{0}: y\n", n + 1));
    let drawn = format!("{STATE}[*] --> s\ns --> s: x\ns --> s: y\ns --> s0: x\n{steps}");
    assert_refused("a.mmd", &drawn, &["sum @", "check @ other.abnf"], "states=5000");
}

#[test]
fn forty_concurrent_regions_are_refused() {
    let regions = numbered(40, |n| format!("--\n[*] --> s{n}\ns{n} --> [*]: e{n}\n"));
    let prongs = numbered(40, |n| format!("f --> s{n}\ns{n} --> j: e{n}\n"));
    let branches = numbered(39, |n| format!("and\na->>b: e{n}\n"));
    for text in [
        format!("{STATE}[*] --> C\nstate C {{\n{}}}\n", &regions[3..]),
        format!("{STATE}state f <<fork>>\nstate j <<join>>\n[*] --> f\n{prongs}"),
        format!("{SEQUENCE}par\na->>b: go\n{branches}end\n"),
    ] {
        assert_refused("a.mmd", &text, &MEANING, "concurrency=1000");
    }
}

#[test]
fn a_line_of_10_megabytes_is_read_or_refused() {
    let words = "ab ".repeat(3_400_000);
    assert_refused("a.abnf", &format!("a = {words}"), &["parse @"], "tokens");
    assert_refused("a.ascii", &format!("a --> {words}"), &["parse @"], "cells=100000");
    let long = folder("a.md", &format!("{words}\n\n```abnf\na = \"b\"\n```\n"));
    assert_eq!(long.run("lint a.md").status, 0);
}

#[test]
fn each_reader_counts_what_it_reads() {
    let (words, names) = ("b ".repeat(30), numbered(30, |n| format!("s{n}\n")));
    let messages = numbered(30, |n| format!("a->>p{n}: go\n"));
    let table = TABLE.to_owned() + &numbered(30, |n| format!("| a | go | s{n} |\n"));
    for (name, text, limit) in [
        ("a.abnf", format!("a = {words}"), "tokens=20"),
        ("a.ebnf", format!("a ::= {words}"), "tokens=20"),
        ("a.mmd", format!("{RAILROAD}a = {words};\n"), "tokens=20"),
        ("a.mmd", format!("{STATE}{names}"), "boxes=20"),
        ("a.mmd", format!("{FLOW}{names}"), "boxes=20"),
        ("a.mmd", format!("{SEQUENCE}{messages}"), "boxes=20"),
        ("a.mmd", format!("{SEQUENCE}{messages}"), "arrows=20"),
        ("a.md", table.clone(), "boxes=20"),
        ("a.md", table.clone(), "arrows=20"),
        ("a.md", table.clone(), "document-size=200"),
        ("a.md", table, "cells=200"),
    ] {
        assert_refused(name, &text, &["parse @"], limit);
    }
}

#[test]
fn an_untagged_diagram_past_a_limit_is_not_passed_over() {
    let block = "```\n+---+     +---+\n| a |---->| b |\n+---+     +---+\n```\n";
    assert_refused("a.md", block, &["lint @", "check @"], "cells=20");
}

#[test]
fn a_solid_grid_is_refused() {
    let grid = ("+".repeat(300) + "\n").repeat(300);
    assert_refused("a.ascii", &grid, &READING, "cells=80000");
    let reply = folder("a.ascii", &grid).run("parse a.ascii");
    assert_eq!(reply.status, 2);
    assert!(reply.err.contains("too dense to be boxes and arrows"), "{:.500}", reply.err);
}

#[test]
fn a_large_layout_is_refused() {
    let chain = STATE.to_owned() + &numbered(20, |n| format!("s{n} --> s{}: go\n", n + 1));
    let commands = ["convert @ --to ascii", "convert @ --to unicode"];
    assert_refused("a.mmd", &chain, &commands, "layout-size=30");
    assert_refused("a.mmd", &chain, &commands, "cells=300");
}

#[test]
fn a_text_that_takes_too_much_work_or_too_many_states_is_refused() {
    assert_refused("a.abnf", "a = a a a / %x00-FF", &["match @ @"], "work=500");
    let long = format!("a = \"b\"\nc = \"{}\"", "x".repeat(200));
    assert_refused("a.abnf", &long, &["match @ empty"], "states=100");
}

#[test]
fn an_include_cycle_ends() {
    let folder = Folder::with(&[
        ("a.abnf", "; triglot: include b.mmd\na = b c\n"),
        ("b.mmd", "%% triglot: include a.abnf\nflowchart TD\nb --> c\n"),
        ("own.md", "```abnf\n{::include own.md}\n```\n"),
    ]);
    let reply = folder.run("check a.abnf --format json");
    assert_eq!((reply.status, &reply.json()["specs"][0]["verdict"]), (0, &"equivalent".into()));
    let reply = folder.run("lint own.md --format json");
    assert_eq!((reply.status, reply.codes()), (2, vec!["syntax".to_owned()]));
}

#[test]
fn standard_input_and_included_files_have_the_limit_on_size() {
    let long = format!("{FLOW}{}", "b --> c\n".repeat(20));
    let folder =
        Folder::with(&[("a.abnf", "; triglot: include b.mmd\na = b c\n"), ("b.mmd", &long)]);
    for command in ["parse -", "match a.abnf -", "check a.abnf"] {
        let reply = folder.pipe(&format!("{command} --limit file-size=100"), &long);
        let said = reply.out + &reply.err;
        assert_eq!(reply.status, 2, "{command}");
        assert!(said.contains("more than 100 bytes in one file"), "{command}: {said}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_no_verdict() {
    let folder = folder("a.abnf", &format!("a = {}", "b ".repeat(1_900_000)));
    let output = std::process::Command::new("sh")
        .args(["-c", "ulimit -v 300000 && exec \"$0\" parse a.abnf", env!("CARGO_BIN_EXE_triglot")])
        .current_dir(folder.path())
        .output()
        .expect("a shell");
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("memory allocation"), "{said:.500}");
    assert_eq!(output.status.code(), Some(2));
}
