//! `sync` leaves the old file or the new one, whole, whatever happens to a write.
#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::fs::{Permissions, metadata, read_dir, set_permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output};

use crate::support::Folder;
use crate::sync::{GRAMMAR, STALE};

/// Three stale files, of which only the second is longer than `ulimit -f 16` allows.
fn three_files() -> (Folder, String) {
    let short = format!("{GRAMMAR}{STALE}");
    let long = format!("{short}\n{}", "Some prose.\n".repeat(10_000));
    (Folder::with(&[("a.md", &short), ("b.md", &long), ("c.md", &short)]), long)
}

/// In `script`, `$0` is the binary.
fn shell(folder: &Folder, script: &str) -> Output {
    let arguments = ["-c", script, env!("CARGO_BIN_EXE_triglot")];
    Command::new("sh").args(arguments).current_dir(folder.path()).output().unwrap()
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = read_dir(folder.path()).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_kill_in_the_middle_of_a_write_leaves_the_old_file() {
    let (folder, long) = three_files();
    // The write that passes the limit brings a signal, which kills.
    let killed = shell(&folder, "ulimit -c 0; ulimit -f 16; exec \"$0\" sync");
    assert!(killed.status.signal().is_some(), "{killed:?}");
    assert_eq!(folder.read("b.md"), long);
    let copy = &names(&folder)[0];
    assert!(copy.starts_with(".triglot-") && folder.read(copy).contains("Build --> Build"));
    assert!(folder.run("sync").out.ends_with("\n2 files changed\n"));
    assert!(folder.run("check").out.contains("3 specs (3 equivalent)"));
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_says_what_was_written() {
    let (folder, long) = three_files();
    let failed = shell(&folder, "trap '' XFSZ; ulimit -f 16; exec \"$0\" sync");
    assert_eq!(failed.status.code(), Some(2));
    assert_eq!(
        String::from_utf8_lossy(&failed.stdout),
        "a.md:4: rewrite the Mermaid diagram\nc.md:4: rewrite the Mermaid diagram\n\
         2 files changed, 1 could not be written\n"
    );
    let error = String::from_utf8_lossy(&failed.stderr);
    assert!(error.contains("cannot write b.md: ") && error.contains("the file is as it was"));
    assert_eq!(folder.read("b.md"), long);
    assert_eq!(names(&folder), ["a.md", "b.md", "c.md"]);
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_fails_does_not_stop_the_writing() {
    let (folder, _) = three_files();
    assert_eq!(shell(&folder, "exec \"$0\" sync >/dev/full").status.code(), Some(2));
    assert_eq!(folder.run("sync").out, "0 files changed\n");
}

#[test]
fn a_pipe_is_not_replaced() {
    let folder = Folder::with(&[("text", &format!("{GRAMMAR}{STALE}"))]);
    let reply = shell(&folder, "mkfifo a.md; cat text >a.md & exec \"$0\" sync a.md");
    assert!(String::from_utf8_lossy(&reply.stderr).contains("a.md: it is not a regular file"));
}

#[test]
fn a_file_that_is_also_reached_by_a_link_is_no_failure() {
    let folder = Folder::with(&[("a.md", &format!("{GRAMMAR}{STALE}"))]);
    symlink("a.md", folder.path().join("link.md")).unwrap();
    assert_eq!((folder.run("sync").status, folder.run("check").status), (0, 0));
}

#[test]
fn the_owner_is_kept() {
    let folder = Folder::with(&[("a.md", &format!("{GRAMMAR}{STALE}"))]);
    let path = folder.path().join("a.md");
    // Only root can give it away, as in the containers where most CI runs.
    _ = chown(&path, Some(1234), Some(5678));
    let owner = || metadata(&path).map(|file| (file.uid(), file.gid())).unwrap();
    let before = owner();
    assert!(folder.run("sync").out.ends_with("\n1 file changed\n"));
    assert_eq!(owner(), before);
}

#[test]
fn modes_and_links_are_kept_and_a_read_only_file_is_left() {
    let document = format!("{GRAMMAR}{STALE}");
    let folder = Folder::with(&[("real/a.md", &document), ("locked.md", &document)]);
    let path = |name: &str| folder.path().join(name);
    symlink(path("real/a.md"), path("link.md")).unwrap();
    set_permissions(path("real/a.md"), Permissions::from_mode(0o751)).unwrap();
    set_permissions(path("locked.md"), Permissions::from_mode(0o444)).unwrap();
    assert_eq!(folder.run("sync link.md locked.md").status, 2);
    assert!(path("link.md").is_symlink() && folder.read("real/a.md") != document);
    assert_eq!(metadata(path("real/a.md")).unwrap().permissions().mode() & 0o777, 0o751);
    assert_eq!(folder.read("locked.md"), document);
    assert_eq!(std::fs::read_dir(path("real")).unwrap().count(), 1);
}
