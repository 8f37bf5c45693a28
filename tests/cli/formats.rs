//! The output formats of `check`, `lint` and `diff`.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::BTreeSet;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::support::{Folder, Reply, assert_golden, run_in};

const FORMATS: [&str; 8] =
    ["human", "concise", "json", "github", "sarif", "gitlab", "markdown", "html"];

const UPLOAD: &str = "# Upload

```abnf
upload = begin 1*chunk finish
```

```mermaid
stateDiagram-v2
    [*] --> Ready: begin
    Ready --> Sending: chunk
    Sending --> Sending: chunk
    Sending --> [*]: finish
    Ready --> [*]: finish
```
";

/// Markup, backticks, a pipe, a workflow command, a mention, a line break and terminal escapes.
const LABEL: &str = "#lt;script#gt;x#lt;/script#gt; #96;#96;#96; a|b [c](d) 100% @e<br>::error::f \u{1b}[31m\u{202e}g";
const FILE: &str = "a,b: <i>`x`|%\u{1b}[1m\n::error::.md";

fn upload() -> Folder {
    Folder::with(&[
        ("old.md", &UPLOAD.replace("    Ready --> [*]: finish\n", "")),
        ("new.md", UPLOAD),
    ])
}

/// The reports of `check` and `diff` on a file whose name, heading and labels are all awkward.
fn awkward(format: &str) -> [Reply; 2] {
    let document = |label: &str| {
        let table =
            "| From | Event | To |\n|-|-|-|\n| A | go | B |\n| B | on | C |\n| C | up | D |\n";
        format!(
            "# \\<b\\>T\\</b\\> \\| \\`\n\n{table}\n```mermaid\nflowchart TD\nA -->|go| B -->|on| C -->|\"{label}\"| D\n```\n"
        )
    };
    let folder = Folder::with(&[("old.md", &document("up")), (FILE, &document(LABEL))]);
    [&["check", FILE][..], &["diff", "old.md", FILE]].map(|command| {
        let reply = run_in(folder.path(), &[command, &["--format", format]].concat(), "");
        assert_eq!(reply.status, 1, "{reply:?}");
        reply
    })
}

#[test]
fn each_format_reads_as_it_should() {
    let folder = upload();
    for (format, file) in
        [("concise", "txt"), ("github", "txt"), ("gitlab", "json"), ("markdown", "md")]
    {
        for command in ["check new.md", "diff old.md new.md"] {
            let reply = folder.run(&format!("{command} --format {format}"));
            assert_eq!(reply.status, 1);
            let name = command.split(' ').next().unwrap();
            assert_golden(&format!("formats/{name}-{format}.{file}"), &reply.out);
        }
    }
}

#[test]
fn every_command_has_every_format_and_one_status() {
    let folder = upload();
    folder.write("broken.abnf", "a = (b\n");
    for format in FORMATS {
        for (command, status) in [
            ("check old.md", 0),
            ("diff old.md old.md", 0),
            ("lint broken.abnf", 2),
            ("check gone.md", 2),
            ("diff gone.md old.md", 2),
        ] {
            let reply = folder.run(&format!("{command} --format {format}"));
            assert!(
                reply.status == status && reply.out.ends_with('\n'),
                "{command} {format}: {reply:?}"
            );
        }
    }
}

#[test]
fn sarif_has_rule_help_relative_uris_and_the_run_as_a_flow() {
    let folder = upload();
    folder.write("my docs/é.md", UPLOAD);
    let path = folder.path().canonicalize().unwrap().join("my docs/é.md");
    let log =
        run_in(folder.path(), &["check", path.to_str().unwrap(), "--format", "sarif"], "").json();
    assert_eq!(log["version"], "2.1.0");
    let result = &log["runs"][0]["results"][0];
    let rule =
        &log["runs"][0]["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!((&rule["id"], &result["ruleId"]), (&json!("mismatch"), &json!("mismatch")));
    assert!(rule["help"]["markdown"].as_str().unwrap().contains("shortest"));
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": {"uri": "my%20docs/%C3%A9.md", "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": 13, "startColumn": 5, "endLine": 13, "endColumn": 26},
        })
    );
    assert_eq!(flows(result), [["9 begin", "13 finish"], ["4 begin", "4 the run is refused here"]]);

    let log = folder.run("diff old.md new.md --format sarif").json();
    let run = log["runs"][0]["results"].as_array().unwrap().last().unwrap();
    assert_eq!(flows(run), [["9 begin", "13 finish"], ["9 begin", "10 the run is refused here"]]);
}

#[test]
fn a_run_through_the_wrong_states_is_a_flow_too() {
    let test =
        |a, b| format!("stateDiagram-v2\n[*] --> Run\nRun --> {a}: pass\nRun --> {b}: fail\n");
    let folder = Folder::with(&[("a.mmd", &test("Good", "Bad")), ("b.mmd", &test("Bad", "Good"))]);
    let log = folder.run("check a.mmd b.mmd --format sarif").json();
    assert_eq!(flows(&log["runs"][0]["results"][0])[0], ["2 [Run]", "4 fail", "4 [Bad]"]);

    // A grammar makes the decision silent, so it is a state's name in the run and no symbol.
    let chart = |a, b| format!("flowchart TD\ngo --> Q{{Ok}}\nQ -->|yes| {a}\nQ -->|no| {b}\n");
    folder.write("a.mmd", chart("x", "y"));
    folder.write("b.mmd", chart("y", "x"));
    folder.write("c.abnf", "s = go (x / y)\n");
    let log = folder.run("check a.mmd b.mmd c.abnf --format sarif").json();
    assert_eq!(flows(&log["runs"][0]["results"][0])[0][..3], ["2 go", "2 [Ok]", "4 no"]);
}

/// The line and the text of each step of each code flow.
fn flows(result: &Value) -> Vec<Vec<String>> {
    let step = |step: &Value| {
        let location = &step["location"];
        format!(
            "{} {}",
            location["physicalLocation"]["region"]["startLine"],
            location["message"]["text"].as_str().unwrap()
        )
    };
    let flow = |flow: &Value| {
        flow["threadFlows"][0]["locations"].as_array().unwrap().iter().map(step).collect()
    };
    result["codeFlows"].as_array().unwrap().iter().map(flow).collect()
}

#[test]
fn fingerprints_are_unique_and_outlast_a_move() {
    let fingerprints = |text: &str| {
        let issues = Folder::with(&[("a.md", text)]).run("check a.md --format gitlab").json();
        Vec::from_iter(
            issues.as_array().unwrap().iter().map(|issue| issue["fingerprint"].to_string()),
        )
    };
    let twice = UPLOAD.repeat(2);
    let before = fingerprints(&twice);
    assert_eq!((before.len(), BTreeSet::from_iter(&before).len()), (2, 2));
    assert_eq!(fingerprints(&format!("Some words.\n\n{twice}")), before);
}

#[test]
fn no_format_lets_text_drive_a_terminal() {
    for format in FORMATS {
        for reply in awkward(format) {
            assert!(!reply.out.contains(['\u{1b}', '\r', '\u{202e}']), "{format}: {:?}", reply.out);
            assert!(
                !reply.out.lines().any(|line| line.trim_start().starts_with("::error::")),
                "{format}: {}",
                reply.out
            );
        }
    }
}

#[test]
fn a_finding_stays_on_its_line() {
    for (format, start) in [
        ("concise", "a,b: "),
        ("github", "::error file=a%2Cb%3A <i>`x`|%25\\u{1b}[1m%0A%3A%3Aerror%3A%3A.md,line="),
    ] {
        let [_, reply] = awkward(format);
        let lines: Vec<_> = reply.out.lines().collect();
        assert!(
            lines.len() == 5 && lines[..4].iter().all(|line| line.starts_with(start)),
            "{lines:#?}"
        );
    }
    assert!(awkward("github")[1].out.contains("100%25 @e"));
}

#[test]
fn json_keeps_text_exactly() {
    let [_, reply] = awkward("json");
    let new = &reply.json()["specs"][0]["changes"][0]["new"];
    assert_eq!(
        new["label"],
        "<script>x</script> ``` a|b [c](d) 100% @e\n::error::f \u{1b}[31m\u{202e}g"
    );
    assert_eq!(new["file"], FILE);
    assert!(
        awkward("sarif")[1].json()["runs"][0]["results"][0]["message"]["text"]
            .as_str()
            .unwrap()
            .contains(r"\[c\](d)")
    );
}

#[test]
fn markdown_keeps_text_in_code_and_colours_the_right_arrows() {
    for reply in awkward("markdown") {
        let (mut cells, mut fence, mut pictures) = (0, None, Vec::new());
        for event in Parser::new_ext(&reply.out, Options::all()) {
            match event {
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. }) => {
                    panic!("{event:?}")
                }
                Event::Start(Tag::TableCell) => cells += 1,
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(tag))) => fence = Some(tag),
                Event::End(_) => fence = None,
                Event::Text(text) if fence.as_deref() == Some("mermaid") => pictures.push(text),
                Event::Text(text) if fence.is_none() => {
                    assert!(!text.contains(['@', '<', '`', '|']), "{text}")
                }
                _ => {}
            }
        }
        assert_eq!((cells, pictures.len()), (8, 1));
        let parsed =
            Folder::with(&[]).pipe("parse --from mermaid --format json -", &pictures[0]).json();
        let coloured = |colour: &str| {
            let style = pictures[0]
                .lines()
                .find(|line| line.contains("linkStyle") && line.contains(colour))
                .unwrap();
            let arrow: usize = style.split_whitespace().nth(1).unwrap().parse().unwrap();
            parsed["edges"][arrow]["label"].as_str().unwrap()
        };
        assert!(
            coloured("#2da44e").starts_with("(+) <script>x</script> ``` a|b [c](d)"),
            "{parsed}"
        );
        assert_eq!(coloured("#e5534b"), "(−) up");
    }
}

#[test]
fn markdown_fits_in_a_comment() {
    let many =
        String::from_iter((0..150).map(|at| UPLOAD.replace("upload", &format!("upload{at}"))));
    let reply = Folder::with(&[("a.md", &many)]).run("check a.md --format markdown");
    assert!(reply.out.len() < 65_536 && reply.out.contains("would not fit"));
    assert_eq!(reply.out.matches("\n```").count() % 2, 0);
}

#[test]
fn html_escapes_text_and_marks_the_run() {
    for reply in awkward("html") {
        assert!(
            !["<script", "<i>", "<b>T", "http:", "https:"]
                .iter()
                .any(|markup| reply.out.contains(markup))
        );
        assert!(reply.out.contains("&#60;script&#62;"));
    }
    let page = upload().run("check new.md --format html").out;
    for part in [
        r#"upload = <mark class="step">begin</mark> 1*<mark class="refused">chunk</mark> finish"#,
        r#"data-number="13" data-steps="step 2">    <mark class="step">Ready --&#62; [*]: finish</mark>"#,
        r#"<g class="arrow added">"#,
    ] {
        assert!(page.contains(part), "{part}\n{page}");
    }
}

#[test]
fn an_empty_run_is_a_flow_too() {
    let drawing = "stateDiagram-v2\n[*] --> A\nA --> [*]: go\n";
    let folder = Folder::with(&[("a.abnf", "s = [go]\n"), ("a.mmd", drawing)]);
    let log = folder.run("check --format sarif").json();
    let flows = flows(&log["runs"][0]["results"][0]);
    assert_eq!(flows, [["1 the run may end here"], ["1 the run must go on here"]]);
}

#[test]
fn the_page_says_why_a_graph_is_not_drawn() {
    let page = upload().run("check --format html --limit layout-size=1").out;
    assert!(page.contains("The graph is not drawn") && page.contains("layout-size=N"), "{page}");
}
