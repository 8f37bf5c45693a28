//! What CI services and git make of the output.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use serde_json::json;

use crate::support::{Folder, Reply, git, reply, repository, run_in, triglot};

const DRIFTED: &str =
    "```abnf\nt = a b\n```\n```mermaid\nstateDiagram-v2\n[*] --> X: a\nX --> [*]: c\n```\n";
const DOOR: &str = "stateDiagram-v2\n[*] --> Shut\nShut --> Open: open\n";
/// Its heading names the spec, which begins a line of the report.
const ORDERS: &str = "# ::error::x

| From | Event | To |
|---|---|---|
| A | go | B |
| B | on | C |
| C | `##[warning]y` | A |

```mermaid
stateDiagram-v2
[*] --> A
A --> B: go
B --> C: on
```
";

fn on_runner(folder: &Folder, within: &str, arguments: &str) -> Reply {
    let runner = triglot().env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", folder.path());
    reply(runner.current_dir(folder.path().join(within)).args(arguments.split(' ')))
}

/// The lines that a runner would obey, but for triglot's own annotations.
fn obeyed(reply: &Reply) -> Vec<&str> {
    let is_own = |line: &str| line.starts_with("::") && line.contains(",title=triglot%3A ");
    let lines = reply.out.lines().chain(reply.err.lines());
    lines
        .filter(|line| line.contains("##[") || line.trim_start().starts_with("::") && !is_own(line))
        .collect()
}

#[test]
fn a_file_that_was_not_read_is_still_a_place() {
    let folder = Folder::with(&[("docs/a.md", DRIFTED)]);
    let log = on_runner(&folder, "docs", "check gone.md --format sarif").json();
    assert_eq!(
        log["runs"][0]["results"][0]["locations"],
        json!([{ "physicalLocation": {
            "artifactLocation": { "uri": "docs/gone.md", "uriBaseId": "%SRCROOT%" },
            "region": { "startLine": 1 },
        }}])
    );
}

#[test]
fn paths_are_from_the_workspace_or_else_from_the_repository() {
    let folder = Folder::with(&[("r/docs/a.md", DRIFTED), ("r/src/b", ""), ("r/.git/HEAD", "")]);
    for (within, path) in [("r/docs", "."), ("r/src", "../docs/a.md"), ("", "r")] {
        let reply = on_runner(&folder, within, &format!("check {path} --format github"));
        assert!(reply.out.starts_with("::error file=r/docs/a.md,"), "{reply:?}");
    }
    let issues = run_in(folder.path().join("r/docs"), &["check", "--format", "gitlab"], "").json();
    assert_eq!(issues[0]["location"]["path"], "docs/a.md");
}

#[test]
fn no_output_gives_the_runner_an_order() {
    let folder = Folder::with(&[
        ("a.md", ORDERS),
        ("::error::##[group].md", ORDERS),
        ("b.md", &ORDERS.replace("]y", "]z")),
    ]);
    let formats = ["human", "concise", "json", "github", "sarif", "gitlab", "markdown", "html"];
    let reports = formats.iter().flat_map(|format| {
        ["check", "diff b.md a.md"].map(|command| format!("{command} --format {format}"))
    });
    let others = ["parse .", "sum .", "diff b.md a.md --text", "check --##[warning]z"];
    for arguments in reports.chain(others.map(str::to_owned)) {
        let reply = on_runner(&folder, "", &arguments);
        assert_eq!(obeyed(&reply), [""; 0], "{arguments}");
        assert!((reply.out + &reply.err).contains("##"), "{arguments}");
    }
    let report = on_runner(&folder, "", "check --format json").json();
    assert_eq!(report["specs"][0]["encodings"][0]["file"], "::error::##[group].md");
}

#[cfg(unix)]
#[test]
fn a_conversion_is_exact_in_a_file_and_says_when_it_is_not() {
    let folder = Folder::with(&[("a.abnf", "a = \"##[error]\" b\n")]);
    let exact = folder.run("convert a.abnf --to ebnf").out;
    assert!(exact.contains("##[error]"), "{exact}");
    let logged = on_runner(&folder, "", "convert a.abnf --to ebnf");
    assert!(obeyed(&logged).is_empty() && logged.err.contains("warning[lossy]"), "{logged:?}");
    let mut saving = std::process::Command::new(env!("CARGO_BIN_EXE_triglot"));
    saving.args(["convert", "a.abnf", "--to", "ebnf"]).env("GITHUB_ACTIONS", "true");
    let file = std::fs::File::create(folder.path().join("a.ebnf")).unwrap();
    assert!(saving.current_dir(folder.path()).stdout(file).status().unwrap().success());
    assert_eq!(folder.read("a.ebnf"), exact);
}

#[test]
fn an_ignored_file_is_read_only_if_it_is_named_or_tracked() {
    let folder = repository(&[(".gitignore", ".env\nbuild/\n")]);
    folder.write("docs/triglot.toml", "");
    let quoted = |arguments: &str| folder.run(arguments).out.contains("PRIVATE");
    for path in ["docs/.env", "docs/build/key"] {
        folder.write(path, "KEY = PRIVATE !\n");
        let include = path.strip_prefix("docs/").unwrap();
        folder.write("docs/a.md", format!("```abnf\n{{::include {include}}}\n```\n"));
        assert!(folder.run("lint docs/a.md").out.contains("is ignored by git"));
        assert!(!quoted("lint docs") && !quoted("diff --git HEAD"), "{path}");
    }
    assert!(quoted("lint docs/a.md docs/build"));
    git(&folder, &["add", "--force", "docs/build/key"]);
    assert!(quoted("lint docs/a.md"));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_private_file_is_never_quoted() {
    for name in ["triglot.toml", "triglot.lock", "a.abnf"] {
        for target in ["../outside", ".env", ".git/config"] {
            let folder = Folder::with(&[("p/.gitignore", ".env\n"), ("p/.git/HEAD", "")]);
            folder.write(&format!("p/{target}"), "PRIVATE = PRIVATE !\n");
            std::os::unix::fs::symlink(target, folder.path().join("p").join(name)).unwrap();
            let reply = run_in(folder.path().join("p"), &["check", "--verbose"], "");
            let said = reply.out + &reply.err;
            assert!(said.contains(name) && !said.contains("PRIVATE"), "{name} {target}: {said}");
        }
    }
}

#[cfg(unix)]
#[test]
fn linked_settings_still_apply() {
    let folder = Folder::with(&[("shared.toml", "exclude = [\"a.md\"]\n"), ("p/a.md", DRIFTED)]);
    std::os::unix::fs::symlink("../shared.toml", folder.path().join("p/triglot.toml")).unwrap();
    assert_eq!(run_in(folder.path().join("p"), &["check"], "").status, 0);
}

#[test]
fn git_diff_outlives_whatever_stops_the_driver() {
    let files = [(".gitattributes", "*.mmd diff=triglot\n"), ("-a.mmd", DOOR), ("z.txt", "")];
    let folder = repository(&files);
    folder.write("-a.mmd", DOOR.replace("open", "push"));
    folder.write("z.txt", "the last file\n");
    for (flags, settings) in [
        ("--", "no settings"),
        ("--limit file-size=1 --", ""),
        ("--rule none --", ""),
        ("--config gone.toml --", ""),
        ("", ""),
    ] {
        folder.write("triglot.toml", settings);
        let command = format!("'{}' diff --driver {flags}", env!("CARGO_BIN_EXE_triglot"));
        git(&folder, &["config", "diff.triglot.command", &command]);
        assert!(git(&folder, &["diff"]).contains("+the last file"), "{flags} {settings}");
    }
}

#[test]
fn the_driver_knows_how_windows_spells_paths() {
    let folder = Folder::with(&[("a.mmd", DOOR)]);
    let long = format!(r"\\?\{}", folder.path().join("a.mmd").display());
    for nothing in [r"\\.\nul", r"\\.\NUL", "/dev/null"] {
        let words = ["diff", "--driver", "--", "a.mmd", nothing, "0", "0", &long, "1", "100644"];
        let reply = run_in(folder.path(), &words, "");
        assert!(reply.status == 0 && reply.out.ends_with("1 spec (1 added)\n"), "{reply:?}");
    }
}
