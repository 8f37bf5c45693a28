//! Settings, walks, the project root, and how the command behaves in a shell.
//!
//! The action, the pre-commit hooks and installing are tried by `.ci/adoption`.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use crate::support::{Folder, Reply, assert_golden, run_in};

const BINARY: &str = env!("CARGO_BIN_EXE_triglot");
const GRAMMAR: &str = "door = open shut\n";
const DIAGRAM: &str = "stateDiagram-v2\n[*] --> A: open\nA --> [*]: shut\n";
/// `lint` names each file that holds this.
const FAULTY: &str = "a = %x42-41\n";

fn door(settings: &str) -> Folder {
    Folder::with(&[
        ("docs/door.abnf", GRAMMAR),
        ("docs/door.mmd", DIAGRAM),
        ("triglot.toml", settings),
    ])
}

fn run_at(folder: &Folder, within: &str, arguments: &str) -> Reply {
    run_in(folder.path().join(within), &arguments.split(' ').collect::<Vec<_>>(), "")
}

fn linted(folder: &Folder, within: &str, arguments: &str) -> Vec<String> {
    let report = run_at(folder, within, &format!("lint --format json {arguments}")).json();
    let found = report["diagnostics"].as_array().unwrap().iter();
    found.map(|found| found["file"].as_str().unwrap().replace('\\', "/")).collect()
}

fn including(path: &str) -> String {
    format!("<!-- triglot: include {path} -->\n```mermaid\n{DIAGRAM}```\n")
}

#[test]
fn the_nearest_settings_above_apply_and_flags_win() {
    let folder = door("require = [\"abnf\", \"ascii\"]\n");
    assert_eq!(run_at(&folder, "docs", "check --format json").codes(), ["incomplete"]);
    assert_eq!(run_at(&folder, "docs", "check --require mermaid").status, 0);
    folder.write("docs/triglot.toml", "");
    assert_eq!(run_at(&folder, "docs", "check").status, 0);
    assert_eq!(run_at(&folder, "docs", "check --config ../triglot.toml").status, 1);
}

#[test]
fn limits_in_the_settings_reach_every_command() {
    let folder = door("[limits]\nfile-size = 20\n");
    for command in ["check", "lint", "sum docs/door.mmd", "parse docs/door.mmd"] {
        let reply = folder.run(command);
        assert_eq!(reply.status, 2, "{command}");
        assert!((reply.out + &reply.err).contains("more than 20 bytes"), "{command}");
        assert_eq!(folder.run(&format!("{command} --limit file-size=99")).status, 0, "{command}");
    }
}

#[test]
fn levels_in_the_settings_yield_to_flags() {
    let folder =
        Folder::with(&[("a.abnf", FAULTY), ("triglot.toml", "[lints]\nempty-range = \"note\"\n")]);
    assert_eq!(folder.run("lint --strict").status, 0);
    assert_eq!(folder.run("lint --lint empty-range=error").status, 1);
}

#[test]
fn only_allowing_an_unreachable_arrow_lets_a_spec_pass() {
    let folder = door("[lints]\nunreachable = \"allow\"\n");
    folder.write("docs/door.mmd", format!("{DIAGRAM}B --> A: open\n"));
    let allowed = folder.run("check --format json");
    assert_eq!((allowed.status, &allowed.json()["specs"][0]["verdict"]), (0, &"equivalent".into()));
    assert_eq!(folder.run("check --lint unreachable=warning").status, 1);
}

#[test]
fn a_bad_setting_is_pointed_at_and_nothing_runs() {
    let mut said = String::new();
    for settings in [
        "excludes = []\n",
        "exclude = \"vendor\"\n",
        "exclude = [\"{a\"]\n",
        "require = [\"abnf\", \"uml\"]\n",
        "[lints]\nunsued = \"allow\"\n",
        "[lints]\nunused = \"off\"\n",
        "[lints]\nmismatch = \"allow\"\n",
        "[limits]\nstates = -1\n",
        "[lints\n",
    ] {
        let reply = run_at(&door(settings), "docs", "check");
        assert_eq!((reply.status, &*reply.out), (2, ""), "{settings}");
        said += &reply.err.replace('\\', "/");
    }
    assert_golden("bad-settings.txt", &said);
}

#[test]
fn an_ignore_file_above_the_repository_hides_nothing() {
    let folder = Folder::with(&[(".gitignore", "*\n"), ("p/.git/HEAD", ""), ("p/a.abnf", FAULTY)]);
    assert_eq!(linted(&folder, "p", "."), ["a.abnf"]);
}

#[test]
fn a_walk_leaves_out_what_is_ignored_or_excluded() {
    let names = ["a.abnf", "build/b.abnf", "docs/c.abnf", "docs/old/d.abnf", "docs/e.draft.abnf"];
    let folder = Folder::with(&names.map(|name| (name, FAULTY)));
    folder.write(".gitignore", "build/\n");
    folder.write("triglot.toml", "exclude = [\"/docs/old\", \"*.draft.abnf\"]\n");
    assert_eq!(linted(&folder, "", "."), ["a.abnf", "docs/c.abnf"]);
    assert_eq!(linted(&folder, "docs", "."), ["c.abnf"]);
    assert_eq!(linted(&folder, "docs", ".."), ["../a.abnf", "../docs/c.abnf"]);
    assert_eq!(linted(&folder, "docs", ".. --exclude a.*"), ["../docs/c.abnf"]);
    assert_eq!(linted(&folder, "", "--exclude ./docs/"), ["a.abnf"]);
    assert_eq!(linted(&folder, "", "docs --exclude !old"), ["docs/c.abnf", "docs/old/d.abnf"]);
}

#[test]
fn naming_a_file_wins_over_the_settings_and_not_over_the_flag() {
    let folder = Folder::with(&[("old/a.abnf", FAULTY), ("triglot.toml", "exclude = [\"old\"]\n")]);
    assert_eq!(linted(&folder, "", "old/a.abnf"), ["old/a.abnf"]);
    assert_eq!(linted(&folder, "", "old"), ["old/a.abnf"]);
    assert_eq!(linted(&folder, "", "old/a.abnf --exclude old"), [""; 0]);
}

#[test]
fn an_include_may_go_anywhere_in_the_project() {
    for marker in ["triglot.toml", ".git/HEAD"] {
        let document = including("../grammars/door.abnf");
        let folder = Folder::with(&[
            (marker, ""),
            ("grammars/door.abnf", GRAMMAR),
            ("docs/a.md", &document),
        ]);
        let report = run_at(&folder, "docs", "check a.md --format json").json();
        assert_eq!(report["specs"][0]["verdict"], "equivalent", "{marker}");
    }
}

#[test]
fn an_include_never_leaves_the_project() {
    let folder = Folder::with(&[("outside.abnf", "private = (\n"), ("p/.git/door.abnf", GRAMMAR)]);
    let mut paths = vec!["../outside.abnf", "../missing.abnf", ".git/door.abnf"];
    let absolute = folder.path().join("outside.abnf");
    paths.push(absolute.to_str().unwrap());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../outside.abnf", folder.path().join("p/link.abnf")).unwrap();
        std::os::unix::fs::symlink("..", folder.path().join("p/up")).unwrap();
        paths.extend(["link.abnf", "up/outside.abnf"]);
    }
    for path in paths {
        let kramdown = format!("<!-- triglot: spec a -->\n~~~ abnf\n{{::include {path}}}\n~~~\n");
        for document in [including(path), kramdown] {
            folder.write("p/a.md", &document);
            let reply = folder.run("check p/a.md");
            assert_eq!(reply.status, 2, "{document}");
            assert!(reply.out.contains("leads outside the project"), "{document}{}", reply.out);
            assert!(!reply.out.contains("private"), "{document}");
        }
    }
}

#[test]
fn where_nothing_marks_a_root_the_working_directory_is_one() {
    let folder = Folder::with(&[("door.abnf", GRAMMAR), ("p/a.md", &including("../door.abnf"))]);
    assert_eq!(folder.run("check p/a.md").status, 0);
    assert_eq!(run_at(&folder, "p", "check a.md").status, 2);
}

#[test]
fn an_include_is_never_standard_input() {
    let reply = Folder::with(&[("a.md", &including("-"))]).pipe("check a.md", GRAMMAR);
    assert_eq!(reply.status, 2);
    assert!(reply.out.contains("cannot include `-`"), "{}", reply.out);
}

#[cfg(unix)]
#[test]
fn a_walk_follows_no_link_out_of_the_project() {
    let folder = Folder::with(&[("outside.abnf", FAULTY), ("p/triglot.toml", "")]);
    std::os::unix::fs::symlink("../outside.abnf", folder.path().join("p/link.abnf")).unwrap();
    assert_eq!(folder.run("lint p --format json").codes(), ["io"]);
    assert_eq!(folder.run("lint p/link.abnf --format json").codes(), ["empty-range"]);
}

/// The commands that `--help` lists.
fn commands(folder: &Folder) -> Vec<String> {
    let help = folder.run("--help").out;
    let rows = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let rows = rows.take_while(|row| !row.is_empty()).filter(|row| !row.starts_with("   "));
    let names = rows.filter_map(|row| row.split_whitespace().next()).filter(|&name| name != "help");
    let names: Vec<_> = names.map(str::to_owned).collect();
    assert!(names.len() > 10, "{help}");
    names
}

#[test]
fn every_help_has_examples() {
    let folder = Folder::with(&[]);
    for command in commands(&folder).iter().map(String::as_str).chain([""]) {
        let help = folder.run(&format!("{command} --help")).out;
        let (_, examples) = help.split_once("\nExample").unwrap_or_default();
        assert!(examples.contains(&format!("triglot {command}")), "{command}:\n{help}");
    }
}

#[test]
fn the_man_page_and_completions_cover_every_command() {
    let folder = Folder::with(&[]);
    let page = folder.run("man").out;
    assert!(page.contains(".TH triglot 1") && page.contains(r"\-\-exclude"), "{page}");
    let scripts = ["bash", "zsh", "fish", "elvish", "powershell"]
        .map(|shell| folder.run(&format!("completions {shell}")).out);
    for command in commands(&folder) {
        assert!(page.contains(&format!(".SH \"TRIGLOT {}\"", command.to_uppercase())), "{command}");
        assert!(scripts.iter().all(|script| script.contains(&command)), "{command}");
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_status() {
    let mut lint = Command::new(BINARY);
    lint.args(["lint", "--from", "abnf", "-"]);
    let piped = lint.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(FAULTY.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(1), &b""[..]));
}

/// These need a terminal, which `script` of util-linux lends.
#[cfg(target_os = "linux")]
mod on_a_terminal {
    use super::*;

    fn terminal(folder: &Folder, line: &str) -> Command {
        let mut script = Command::new("script");
        script.args([
            "--quiet",
            "--command",
            &format!("stty cols 80 rows 24; {line}"),
            "/dev/null",
        ]);
        script.env_clear().env("PATH", "/usr/bin:/bin").env("TERM", "xterm").env("TRIGLOT", BINARY);
        script.current_dir(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        script
    }

    #[test]
    fn colour_yields_to_no_color() {
        let folder = Folder::with(&[("a.abnf", FAULTY)]);
        let shown =
            |line| String::from_utf8(terminal(&folder, line).output().unwrap().stdout).unwrap();
        let red = "\x1b[91m";
        assert!(shown("\"$TRIGLOT\" lint").contains(red));
        for line in ["NO_COLOR=1 \"$TRIGLOT\" lint", "\"$TRIGLOT\" lint | cat"] {
            assert!(
                shown(line).contains("error[empty-range]") && !shown(line).contains(red),
                "{line}"
            );
        }
    }

    /// The run lasts until the line is seen, since only then does its input arrive.
    #[test]
    fn a_long_run_shows_progress_and_clears_it_for_the_report() {
        let folder = Folder::with(&[]);
        let line =
            "mkfifo slow.abnf; NO_COLOR=1 timeout --foreground 60 \"$TRIGLOT\" lint slow.abnf";
        let mut child = terminal(&folder, line).spawn().unwrap();
        let mut screen = child.stdout.take().unwrap();
        let (mut seen, mut byte) = (Vec::new(), [0]);
        while !seen.ends_with(b"reading slow.abnf") {
            screen.read_exact(&mut byte).expect("progress is shown");
            seen.extend(byte);
        }
        folder.write("slow.abnf", FAULTY);
        let mut rest = String::new();
        screen.read_to_string(&mut rest).unwrap();
        child.wait().unwrap();
        let (_, report) = rest.rsplit_once("\x1b[2K").unwrap();
        assert!(report.starts_with("error[empty-range]"), "{rest:?}");
    }
}
