//! `sync`.

use crate::support::{Folder, assert_golden};

pub const GRAMMAR: &str = "```abnf\njob = fetch 1*build ship\n```\n";
pub const STALE: &str = "```mermaid\nflowchart LR\n    Fetch --> Build --> Ship\n```\n";

/// The document after a `sync` that must succeed, leave it passing, and leave nothing more to do.
#[track_caller]
fn synced(name: &str, document: &str) -> String {
    let folder = Folder::with(&[(name, document)]);
    let reply = folder.run(&format!("sync {name}"));
    assert_eq!(reply.status, 0, "{}", reply.err);
    let after = folder.read(name);
    let checked = folder.run(&format!("check {name}"));
    assert!(
        checked.status == 0 && checked.out.contains("(1 equivalent)"),
        "{}\n{after}",
        checked.out
    );
    assert_eq!(folder.run(&format!("sync {name}")).out, "0 files changed\n");
    assert_eq!(folder.read(name), after);
    after
}

#[test]
fn each_kind_of_rewrite_is_as_shown() {
    let folder = format!("{}/golden/sync", crate::support::ROOT);
    let mut names: Vec<_> =
        std::fs::read_dir(&folder).unwrap().map(|file| file.unwrap().file_name()).collect();
    names.retain(|name| name.to_str().unwrap().contains(".before."));
    assert!(!names.is_empty());
    for name in names.iter().map(|name| name.to_str().unwrap()) {
        let before = std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
        assert_golden(
            &format!("sync/{}", name.replace(".before.", ".after.")),
            &synced(name, &before),
        );
    }
}

#[test]
fn every_stale_case_with_a_grammar_is_mended() {
    for name in [
        "loop-may-be-skipped",
        "missing-arrow",
        "ends-too-early",
        "branch-that-never-ends",
        "punctuation-counts",
        "arrow-retargeted",
        "outcomes-swapped-in-grammar",
        "answers-in-grammar",
        "unlabelled-states-drift",
        "drift-inside-opened-rule",
        "nesting-is-not-a-loop",
        "bound-off-by-one",
        "string-and-rule-share-a-name",
        "quoted-string-respelled",
        "same-states-other-events",
        "both-events-one-outcome",
        "labels-swapped-states-match",
        "step-hidden-behind-a-decision",
        "way-back-to-the-start",
        "pin-stale",
    ] {
        let before =
            std::fs::read_to_string(format!("{}/tests/cases/core/{name}.md", crate::support::ROOT))
                .unwrap();
        assert_ne!(synced("case.md", &before), before, "{name}");
    }
}

#[test]
fn a_spec_that_agrees_stays_byte_for_byte() {
    let document =
        include_str!("../cases/core/pin-holds.md").replace("49d26e6c51991e40 ≡", "49D26E6C ≡");
    assert_eq!(synced("a.md", &document), document);
}

#[test]
fn line_ends_marks_and_indentation_are_kept() {
    let quoted: String = STALE.lines().map(|line| format!("> {line}\n")).collect();
    let before = format!("\u{feff}# Job  \n\n{GRAMMAR}\n{quoted}\nThe end").replace('\n', "\r\n");
    let after = synced("a.md", &before);
    let (head, tail) = before.split_once(">     Fetch --> Build --> Ship\r\n").unwrap();
    let rewritten = after.strip_prefix(head).unwrap().strip_suffix(tail).unwrap();
    assert!(
        rewritten
            .split_inclusive('\n')
            .all(|line| line.starts_with(">     ") && line.ends_with("\r\n"))
    );
}

#[test]
fn utf16_stays_utf16_and_undecodable_bytes_are_not_touched() {
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()
    };
    let document = format!("{GRAMMAR}{STALE}");
    let folder = Folder::with(&[]);
    let latin1 = [b"Caf\xe9\n\n", document.as_bytes()].concat();
    folder.write("a.md", utf16(&document));
    folder.write("b.md", &latin1);
    assert_eq!(folder.run("sync").status, 2);
    assert_eq!(
        std::fs::read(folder.path().join("a.md")).unwrap(),
        utf16(&synced("a.md", &document))
    );
    assert_eq!(std::fs::read(folder.path().join("b.md")).unwrap(), latin1);
}

#[test]
fn check_and_diff_write_nothing() {
    let document = format!("{GRAMMAR}{STALE}");
    let folder = Folder::with(&[("a.md", &document)]);
    let checked = folder.run("sync --check");
    assert!(
        checked.status == 1
            && checked.err.contains("error[stale]")
            && checked.err.contains("a.md:4:1")
    );
    let shown = folder.run("sync --diff");
    assert!(shown.status == 0 && shown.out.contains("\n+    Build --> Build\n"), "{}", shown.out);
    assert_eq!(folder.read("a.md"), document);
}

#[test]
fn an_unreadable_block_needs_force() {
    let document = format!("{GRAMMAR}```mermaid\nflowchart LR\n    Fetch --> Build[\n```\n");
    let folder = Folder::with(&[("a.md", &document)]);
    assert_eq!((folder.run("sync").status, folder.read("a.md")), (2, document));
    assert_eq!((folder.run("sync --force").status, folder.run("check").status), (0, 0));
}

#[test]
fn nothing_is_rewritten_from_a_guess() {
    let broken_authority = format!("```abnf\njob = (fetch build\n```\n{STALE}");
    for document in [include_str!("../cases/core/outcomes-swapped.md"), &broken_authority] {
        let folder = Folder::with(&[("a.md", document)]);
        let reply = folder.run("sync --force");
        assert!(reply.status == 2 && reply.err.contains("error[unsynced]"), "{}", reply.err);
        assert_eq!(folder.read("a.md"), document);
    }
}

#[test]
fn files_of_one_stem_are_rewritten_and_filled() {
    let folder = Folder::with(&[
        ("job.abnf", "job = fetch ship\n"),
        ("job.ascii", ""),
        ("job.mmd", "graph LR\n  Fetch --> Test\n"),
    ]);
    assert_eq!(folder.run("sync").status, 0);
    assert_eq!(folder.read("job.mmd"), "graph LR\n  Fetch --> ship\n");
    assert_eq!(folder.run("check --strict --require abnf,ascii,mermaid").status, 0);
}

#[test]
fn old_text_is_read_again_under_the_limits_that_were_given() {
    let deep = format!("{}\"x\"{}", "(".repeat(300), ")".repeat(300));
    let groups = format!("{}fetch\n{}", "subgraph\n".repeat(300), "end\n".repeat(300));
    for (stale, kept, authority) in [
        (format!("```abnf\njob = fetch\nfetch = {deep} ; why\n```\n"), "; why", "mermaid"),
        (format!("```ebnf\njob = fetch ;\nfetch = {deep} ;\n```\n"), deep.as_str(), "mermaid"),
        (format!("```mermaid\ngraph LR\n{groups}fetch --> test\n```\n"), "graph LR", "abnf"),
    ] {
        let right = match authority {
            "abnf" => "job = fetch ship",
            _ => "graph LR\n%% triglot: authority\nfetch --> ship",
        };
        let folder = Folder::with(&[("a.md", &format!("{stale}```{authority}\n{right}\n```\n"))]);
        let reply = folder.run("sync --limit nesting=1000");
        assert!(reply.status == 0 && reply.out.ends_with("1 file changed\n"), "{reply:?}");
        let after = folder.read("a.md");
        assert!(after.split("```\n").next().unwrap().contains(kept), "{after}");
    }
}
