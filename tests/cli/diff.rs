//! `triglot diff`, on files and through real git.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use serde_json::json;

use crate::support::{Folder, assert_golden, commit, git, repository, run_in};

const DOOR: &str = "stateDiagram-v2
    [*] --> Shut
    Shut --> Open: open
    Open --> Shut: close
    Shut --> Locked: lock
    Locked --> Shut: unlock
    Locked --> [*]
";

fn edited() -> String {
    DOOR.replace("Shut: unlock", "Open: unlock")
}

#[test]
fn a_change_is_listed_and_a_redrawing_is_none() {
    let new = edited().replace("Shut", "Closed") + "    Open --> Broken: kick\n";
    let redrawn = DOOR.replace("    [*] --> Shut\n", "") + "%% The start.\n[*] --> Shut\n";
    let folder = Folder::with(&[("old.mmd", DOOR), ("new.mmd", &new), ("redrawn.mmd", &redrawn)]);
    let reply = folder.run("diff old.mmd new.mmd");
    assert_eq!(reply.status, 1);
    assert_golden("diff/human.txt", &reply.out);
    let reply = folder.pipe("diff old.mmd -", &redrawn);
    assert_eq!((reply.status, &*reply.out), (0, "1 spec: no change in meaning\n"));

    let spec = &folder.run("diff old.mmd new.mmd --format json").json()["specs"][0];
    assert_eq!(spec["allowed"], json!({"run": ["open", "kick"], "ending": false}));
    assert_eq!(spec["forbidden"]["run"], json!(["lock", "unlock", "lock"]));
    assert_eq!(spec["changes"][2]["how"], "retargeted");
    assert_eq!(
        spec["changes"][2]["new"],
        json!({
            "from": "Locked", "to": "Open", "label": "unlock",
            "file": "new.mmd", "line": 6, "column": 5, "end_line": 6, "end_column": 28
        })
    );
}

#[test]
fn text_shows_the_canonical_texts_and_what_they_leave_out() {
    let renamed = DOOR.replace("Shut", "Closed");
    let folder =
        Folder::with(&[("old.mmd", DOOR), ("new.mmd", &edited()), ("renamed.mmd", &renamed)]);
    let reply = folder.run("diff old.mmd new.mmd --text");
    assert_eq!(reply.status, 1);
    assert_golden("diff/canonical.diff", &reply.out);
    let reply = folder.run("diff old.mmd renamed.mmd --text");
    assert_eq!(
        (reply.status, &*reply.out),
        (1, "# renamed: renamed state `Closed`, which was `Shut`\n")
    );
    let reply = folder.run("diff old.mmd old.mmd --text");
    assert_eq!((reply.status, &*reply.out), (0, ""));
}

#[test]
fn grammars_are_compared_on_text_and_by_rule() {
    let old = "pair = key \"=\" 1*DIGIT\nkey = 1*ALPHA\nflag = \"on\"\n";
    let folder =
        Folder::with(&[("a.abnf", old), ("b.abnf", &old.replace("1*ALPHA", "1*(ALPHA / \"-\")"))]);
    let reply = folder.run("diff a.abnf b.abnf");
    assert_eq!(reply.status, 1);
    assert_golden("diff/grammar.txt", &reply.out);
    assert_eq!(folder.run("diff a.abnf b.abnf --rule pair").status, 1);
    assert_eq!(folder.run("diff a.abnf b.abnf --rule flag").status, 0);
    let reply = folder.run("diff a.abnf b.abnf --rule flog");
    assert!(reply.status == 2 && reply.err.contains("did you mean `flag`?"), "{reply:?}");
}

#[test]
fn what_cannot_be_read_is_never_no_change() {
    let folder = Folder::with(&[
        ("a.mmd", DOOR),
        ("broken.mmd", "flowchart TD\nA --> B[x"),
        ("prose.txt", "Words."),
    ]);
    for arguments in [
        "a.mmd broken.mmd",
        "broken.mmd a.mmd",
        "a.mmd gone.mmd",
        "gone.mmd gone.mmd",
        "prose.txt prose.txt",
        "a.mmd",
        "- -",
    ] {
        let reply = folder.run(&format!("diff {arguments}"));
        assert!(reply.status == 2 && !reply.out.contains("no change"), "{arguments}: {reply:?}");
    }
}

#[test]
fn folders_pair_by_the_paths_within_them() {
    let folder = Folder::with(&[
        ("v1/a.mmd", DOOR),
        ("v1/b.mmd", &edited()),
        ("v2/a.mmd", &edited()),
        ("v2/b.mmd", &edited()),
    ]);
    let report = folder.run("diff ./v1 v2/ --format json").json();
    assert_eq!(
        report["summary"],
        json!({"changed": 1, "added": 0, "removed": 0, "undecided": 0, "unchanged": 1})
    );
    assert_eq!(report["specs"][0]["encodings"][0]["old"]["file"], "v1/a.mmd");
}

#[test]
fn git_compares_the_working_tree_with_a_revision() {
    let lamp = "flowchart TD\nOff --> On --> Off\n";
    let folder = repository(&[
        ("docs/door.mmd", DOOR),
        ("lamp.mmd", lamp),
        ("bad.mmd", "flowchart TD\nA[x"),
        (".gitignore", "out/\n"),
    ]);
    folder.write("out/built.mmd", lamp);
    let reply = folder.run("diff --git HEAD");
    assert_eq!((reply.status, &*reply.out), (0, "3 specs: no change in meaning\n"));

    folder.write("docs/door.mmd", edited());
    folder.write("docs/new job.mmd", "flowchart TD\nQueued --> Done\n");
    std::fs::remove_file(folder.path().join("lamp.mmd")).unwrap();
    let reply = folder.run("diff --git HEAD");
    assert_eq!(reply.status, 1);
    assert_golden("diff/git.txt", &reply.out);
    assert_eq!(folder.run("diff --git HEAD --exclude docs --exclude lamp.mmd").status, 0);
    let reply = run_in(
        folder.path().join("docs"),
        &["diff", "--git", "HEAD", "../lamp.mmd", "--format", "github"],
        "",
    );
    // The lines of a former version would point at the wrong place in the present one.
    assert!(
        reply
            .out
            .starts_with("::error file=lamp.mmd,title=triglot%3A changed::removed spec `lamp`"),
        "{reply:?}"
    );
    assert_eq!(folder.run("diff --git HEAD nowhere.mmd").status, 2);
}

#[test]
fn git_compares_two_revisions_each_with_its_own_includes() {
    let document = "```mermaid\n%% triglot: include parts/s.grammar\nflowchart TD\na --> b\n```\n";
    let folder = repository(&[
        ("s.md", document),
        ("parts/s.grammar", "s = a b\na = \"1\"\n"),
        ("door.mmd", DOOR),
    ]);
    git(&folder, &["checkout", "-q", "-b", "topic"]);
    git(&folder, &["mv", "door.mmd", "parts/gate.mmd"]);
    commit(&folder);
    git(&folder, &["checkout", "-q", "main"]);
    folder.write("parts/s.grammar", "s = a b\na = \"2\"\n");
    commit(&folder);
    folder.write("s.md", "The working tree is not looked at.");
    assert_eq!(folder.run("diff --git main...topic").status, 0);
    let reply = folder.run("diff --git HEAD~1..");
    assert!(
        reply.status == 1 && reply.out.contains("changed rule `a`  (parts/s.grammar:2)"),
        "{reply:?}"
    );
    assert_eq!(folder.run("diff --git main..topic").status, 1);
}

#[test]
fn a_revision_is_never_an_option() {
    let folder = repository(&[("door.mmd", DOOR)]);
    for revision in
        ["--output=made", "HEAD..--output=made", "--all...HEAD", "--help", "^HEAD", "nowhere"]
    {
        let reply = folder.run(&format!("diff --git={revision}"));
        assert!(reply.status == 2 && reply.err.contains("git knows no revision"), "{reply:?}");
    }
    assert!(!folder.path().join("made").exists());
    assert_eq!(Folder::with(&[]).run("diff --git HEAD").status, 2);
}

#[test]
fn an_include_stays_in_the_repository() {
    let folder = repository(&[("a.mmd", "flowchart TD\na --> b\n")]);
    folder.write("a.mmd", "%% triglot: include ../a.abnf\nflowchart TD\na --> b\n");
    let reply = folder.run("diff --git HEAD");
    assert!(reply.status == 2 && reply.out.contains("leads outside"), "{reply:?}");
}

#[test]
fn git_runs_it_as_a_diff_driver() {
    let folder = repository(&[
        (".gitattributes", "*.mmd diff=triglot\n"),
        ("-a.mmd", DOOR),
        ("b.mmd", DOOR),
        ("c.mmd", DOOR),
    ]);
    let command = format!("NO_COLOR=1 '{}' diff --driver --", env!("CARGO_BIN_EXE_triglot"));
    git(&folder, &["config", "diff.triglot.command", &command]);
    folder.write("-a.mmd", edited());
    folder.write("b.mmd", DOOR.replace("    ", "  "));
    std::fs::remove_file(folder.path().join("c.mmd")).unwrap();
    assert_golden("diff/driver.txt", &git(&folder, &["diff"]));
    git(&folder, &["checkout", "-q", "."]);
    git(&folder, &["mv", "b.mmd", "d.mmd"]);
    assert_eq!(
        git(&folder, &["diff", "--cached", "-M"]),
        "triglot diff d.mmd\n1 spec: no change in meaning\n"
    );
}

#[test]
fn a_version_that_cannot_be_opened_has_lost_nothing() {
    let reply = Folder::with(&[("a.mmd", DOOR)]).run("diff a.mmd typo.mmd");
    assert!(reply.status == 2 && reply.out.contains("cannot read typo.mmd"), "{reply:?}");
    assert!(reply.out.ends_with("\n\nNothing was compared\n"), "{reply:?}");
}

#[test]
fn a_sparse_checkout_has_removed_nothing() {
    let folder = repository(&[("in/a.mmd", DOOR), ("out/b.mmd", &edited())]);
    git(&folder, &["sparse-checkout", "set", "in"]);
    assert!(!folder.path().join("out").exists());
    assert_eq!(folder.run("diff --git HEAD").out, "2 specs: no change in meaning\n");
}

#[cfg(unix)]
#[test]
fn git_follows_a_link_but_not_out_of_the_repository() {
    let folder = repository(&[("v1.src", DOOR), ("v2.src", &edited())]);
    let outside = Folder::with(&[("a.mmd", &DOOR.replace("Locked", "Private"))]);
    let link = folder.path().join("door.mmd");
    let point_at = |target: &std::path::Path| {
        _ = std::fs::remove_file(&link);
        std::os::unix::fs::symlink(target, &link).unwrap();
        folder.run("diff --git HEAD")
    };
    point_at("v1.src".as_ref());
    commit(&folder);
    assert_eq!(folder.run("diff --git HEAD").out, "1 spec: no change in meaning\n");
    let reply = point_at("v2.src".as_ref());
    assert!(reply.status == 1 && reply.out.contains("retargeted arrow"), "{reply:?}");
    let reply = point_at(&outside.path().join("a.mmd"));
    assert!(reply.out.contains("leads outside") && !reply.out.contains("Private"), "{reply:?}");
    commit(&folder);
    assert_eq!(folder.run("diff --git HEAD").status, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn git_finds_a_file_whose_name_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let folder = repository(&[("notes.md", "")]);
    let path = folder.path().join(std::ffi::OsStr::from_bytes(b"t\xfcr.mmd"));
    std::fs::write(path, DOOR).unwrap();
    assert!(folder.run("diff --git HEAD").out.ends_with("1 spec (1 added)\n"));
    commit(&folder);
    assert_eq!(folder.run("diff --git HEAD").out, "1 spec: no change in meaning\n");
}
