//! `triglot lock`, on files.

use crate::support::{Folder, run_in};

const RIGHT: &str = "```abnf\njob = a b\n```\n```mermaid\ngraph TD\na --> b\n```\n";
const WRONG: &str = "```abnf\njob = a b\n```\n```mermaid\ngraph TD\nb --> a\n```\n";

fn locked() -> Folder {
    let folder = Folder::with(&[("triglot.toml", ""), ("a/x.md", WRONG), ("b/y.md", RIGHT)]);
    assert_eq!(folder.run("check").status, 1);
    assert_eq!(folder.run("lock").status, 0);
    folder
}

#[test]
fn a_lock_means_the_same_from_any_folder() {
    let folder = locked();
    let (lock, whole) = (folder.read("triglot.lock"), folder.path().to_str().unwrap());
    for arguments in
        [&["check"][..], &["check", ".."], &["check", whole], &["lock"], &["lock", ".."]]
    {
        assert_eq!(run_in(folder.path().join("a"), arguments, "").status, 0, "{arguments:?}");
        assert_eq!(folder.read("triglot.lock"), lock);
    }
    assert_eq!(folder.run("check --no-lock").status, 1);
    assert!(folder.run("check --verbose").out.contains("the lock holds this"));
}

#[test]
fn a_run_on_some_paths_leaves_the_others_alone() {
    let folder = locked();
    std::fs::remove_dir_all(folder.path().join("b")).unwrap();
    assert_eq!(folder.run("lock a").out, "triglot.lock: 0 lines added, 0 removed\n");
    assert_eq!(folder.run("check a").status, 0);
    assert_eq!(folder.run("check --exclude b").status, 0);
    assert_eq!(folder.run("check --format json").codes(), ["lost"]);
    assert!(folder.run("lock").out.contains("- b/y.md | job | member | abnf\n"));
    assert_eq!(folder.run("check").status, 0);
}

#[test]
fn a_spec_is_not_lost_because_only_one_of_its_files_was_named() {
    let files = [("job.abnf", "job = a b\n"), ("job.mmd", "graph TD\na --> b\n")];
    let folder = Folder::with(&[("triglot.toml", ""), files[0], files[1]]);
    assert_eq!(folder.run("lock").status, 0);
    let lock = folder.read("triglot.lock");
    assert!(lock.contains("job.abnf | job | member | mermaid in job.mmd\n"), "{lock}");
    assert_eq!(folder.run("check job.abnf").status, 0);
    assert_eq!(folder.run("lock job.abnf").status, 0);
    assert_eq!(folder.read("triglot.lock"), lock);
}

#[test]
fn excluding_a_spec_in_the_settings_loses_it() {
    let folder = locked();
    folder.write("triglot.toml", "exclude = [\"b\"]");
    assert_eq!(folder.run("check --format json").codes(), ["lost"]);
}

#[test]
fn nothing_is_written_after_a_failure() {
    let folder = locked();
    let lock = folder.read("triglot.lock");
    folder.write("b/y.md", WRONG);
    assert_eq!(folder.run("lock . missing.md").status, 2);
    assert_eq!(folder.read("triglot.lock"), lock);
    folder.write("triglot.lock", "triglot lock 2\n");
    let reply = folder.run("lock");
    assert!(reply.status == 2 && reply.err.contains("error[bad-lock]"), "{reply:?}");
    assert_eq!(folder.read("triglot.lock"), "triglot lock 2\n");
}
