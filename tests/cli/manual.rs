//! Holds the README, `docs/` and the worked specs to the binary.
//!
//! Each page is followed from top to bottom in a git repository of its own, which starts with a copy
//! of `specs/`. Every block must be one of these:
//!
//! | block | what is done with it |
//! |---|---|
//! | after a paragraph that ends with `` `NAME.EXT`: `` | Saved as that file, which a command must then name. |
//! | `console` | Each `$` line is run, and must print the lines below it. A line `…` stands for any. |
//! | `yaml` | Each `run:` or `script:` line is run. `.ci/adoption` validates the rest. |
//! | `rust` | Left to the doc tests, which must include the page. |
//! | `lua` | Left to `.ci/editor`, which must name the page. |
//! | `toml`, `json` | Another program's settings, which must at least parse. |
//! | `sh` | Not run, so it may only build, fuzz or measure. |
//!
//! `SNAPSHOTS=overwrite cargo test` rewrites the outputs.
#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::support::{Folder, ROOT, run_in};

/// What an `sh` block may call, besides the repository's own scripts.
const BUILD_TOOLS: [&str; 4] = ["cargo", "rustup", "apt-get", "npm"];

/// A value for each placeholder that the argument parser would refuse.
const PLACEHOLDERS: [(&str, &str); 7] = [
    ("CHARACTER", ","),
    ("CODE", "unused"),
    ("CODE=LEVEL", "unused=allow"),
    ("FORMAT", "json"),
    ("N", "1"),
    ("NAME=N", "states=1"),
    ("NOTATION", "abnf"),
];

#[test]
fn every_block_is_true() {
    for page in pages() {
        let followed = follow(&page).unwrap_or_else(|fault| panic!("{:?}: {fault}", page.path));
        snapbox::assert_data_eq!(followed, snapbox::Data::read_from(&page.path, None).raw());
    }
}

#[test]
fn a_block_that_is_wrong_or_is_not_run_fails() {
    let follow = |text: &str| follow(&Page::new(Path::new(ROOT).join("a.md"), text.to_owned()));
    let shown = |output| format!("```console\n$ seq 3\n{output}```\n");
    assert_eq!(follow(&shown("1\n…\n")), Ok(shown("1\n…\n")));
    for wrong in ["1\n2\n", "2\n…\n", "…\n2\n", ""] {
        assert_eq!(follow(&shown(wrong)), Ok(shown("1\n2\n3\n")));
    }
    for escaping in [
        "```sh\ntriglot check\n```",
        "```sh\ncargo test && triglot check\n```",
        "```text\nerror[mismatch]\n```",
        "    triglot check",
        "```console\ntriglot check\n```",
        "```console\n$ false\n```",
        "```yaml\n- run: triglot check --none\n```",
        "```rust\ntriglot::none();\n```",
        "```lua\nvim.none()\n```",
        "```toml\na =\n```",
        "```json\n{,}\n```",
        "This is `a.txt`:\n```text\nerror[mismatch]\n```",
    ] {
        assert!(follow(escaping).is_err(), "{escaping}");
    }
}

#[test]
fn commands_and_flags_in_prose_and_in_help_are_real() {
    let help = |command: &[&str]| run_in(ROOT, &[command, &["--help"]].concat(), "").out;
    let overview = help(&[]);
    let listed = overview.split_once("Commands:\n").unwrap().1.split_once("\n  help").unwrap().0;
    let commands: Vec<_> = listed.lines().filter_map(|row| row.split_whitespace().next()).collect();

    let mut mentions: BTreeSet<_> = pages().into_iter().flat_map(|page| page.spans).collect();
    for text in commands.iter().map(|&command| help(&[command])).chain([overview.clone()]) {
        let examples = text.lines().filter_map(|line| line.strip_prefix("  "));
        let examples = examples.flat_map(|line| line.split("  ").next().unwrap().split(" | "));
        mentions.extend(examples.filter(|it| it.starts_with("triglot ")).map(str::to_owned));
    }
    let is_real = |mention: &str| is_real(mention, &commands);
    assert_eq!(Vec::from_iter(mentions.iter().filter(|it| !is_real(it))), [""; 0]);
    for wrong in ["triglot chek", "sum --strict", "--to png", "--limit none=N", "--none"] {
        assert!(!is_real(wrong), "{wrong}");
    }
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = page.path.parent().unwrap().join(file);
            let path = if file.is_empty() { &page.path } else { &path };
            let found = match anchor {
                "" => path.exists(),
                _ => Page::read(path).anchors.iter().any(|it| it == anchor),
            };
            assert!(found, "{:?} links to {link}", page.path);
        }
    }
}

#[test]
fn the_readme_links_to_every_page() {
    let links = Page::read(&Path::new(ROOT).join("README.md")).links;
    let unlinked = files_in("docs").filter(|path| !links.iter().any(|link| path.ends_with(link)));
    assert_eq!(Vec::from_iter(unlinked), Vec::<PathBuf>::new());
}

struct Page {
    path: PathBuf,
    text: String,
    blocks: Vec<Block>,
    spans: Vec<String>,
    links: Vec<String>,
    anchors: Vec<String>,
}

struct Block {
    tag: String,
    file: Option<String>,
    content: String,
    place: Range<usize>,
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = ignore::Walk::new(Path::new(ROOT).join(folder)).map(Result::unwrap);
    entries.map(ignore::DirEntry::into_path).filter(|path| path.is_file())
}

fn pages() -> Vec<Page> {
    let paths = ["README.md", "docs", "specs"].into_iter().flat_map(files_in);
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths.map(|path| Page::read(&path)).collect()
}

impl Page {
    fn read(path: &Path) -> Self {
        Self::new(path.to_owned(), std::fs::read_to_string(path).unwrap())
    }

    fn new(path: PathBuf, text: String) -> Self {
        let (mut blocks, mut spans, mut links, mut anchors) = (vec![], vec![], vec![], vec![]);
        let mut content = String::new();
        let mut tag = String::new();
        for (event, place) in Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    content.clear();
                    tag = match kind {
                        CodeBlockKind::Fenced(tag) => tag.into_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                }
                Event::End(TagEnd::CodeBlock) => {
                    let before = text[..place.start].trim_end().strip_suffix("`:");
                    let name = before.and_then(|before| before.rsplit('`').next());
                    let file = name.filter(|name| name.contains('.') && !name.contains(' '));
                    let file = file.filter(|_| tag != "console").map(str::to_owned);
                    blocks.push(Block { tag: tag.clone(), file, content: content.clone(), place });
                }
                Event::Start(Tag::Heading { .. }) => content.clear(),
                Event::End(TagEnd::Heading(_)) => {
                    let anchor = content.to_lowercase().replace(' ', "-");
                    anchors.push(anchor.replace(|c: char| !c.is_alphanumeric() && c != '-', ""));
                }
                Event::Start(Tag::Link { dest_url, .. }) => links.push(dest_url.into_string()),
                Event::Text(words) => content += &words,
                Event::Code(span) => {
                    content += &span;
                    spans.push(span.into_string());
                }
                _ => {}
            }
        }
        Self { path, text, blocks, spans, links, anchors }
    }
}

/// The page with what its commands really print, or why it cannot be followed.
fn follow(page: &Page) -> Result<String, String> {
    let name = page.path.strip_prefix(ROOT).unwrap();
    let is_spec = name.starts_with("specs");
    let mut shell = Shell::new(if is_spec { name.parent().unwrap() } else { Path::new("") });
    let (mut followed, mut copied, mut unused) = (String::new(), 0, Vec::new());
    for Block { tag, file, content, place } in &page.blocks {
        match (file, tag.as_str()) {
            (_, "abnf" | "ascii" | "mermaid" | "text") if is_spec => {}
            (Some(file), _) => {
                shell.folder.write(file, content);
                unused.extend(Some(file).filter(|&file| file != "triglot.toml"));
            }
            (None, "console") => {
                let transcript = shell.transcript(content)?;
                unused.retain(|file| !transcript.contains(file.as_str()));
                let fence = if transcript.contains("```") { "````" } else { "```" };
                followed += &page.text[copied..place.start];
                followed += &format!("{fence}console\n{transcript}{fence}");
                copied = place.end;
            }
            (None, "yaml") => {
                let steps = content.lines().filter_map(|line| line.split_once(": "));
                for (_, step) in
                    steps.filter(|(key, _)| ["run", "script"].iter().any(|it| key.ends_with(it)))
                {
                    let printed = shell.run(step);
                    require(shell.status == 0, &format!("`{step}` fails: {printed}"))?;
                }
            }
            (None, "rust") => {
                let mention = format!("/{}\")]", name.display());
                let includes = |path| std::fs::read_to_string(path).unwrap().contains(&mention);
                require(files_in("src").any(includes), "no doc test includes this page")?;
            }
            (None, "lua") => {
                let script = std::fs::read_to_string(Path::new(ROOT).join(".ci/editor")).unwrap();
                require(script.contains(&*name.to_string_lossy()), "no editor runs this page")?;
            }
            (None, "toml") => require(toml::de::DeTable::parse(content).is_ok(), content)?,
            (None, "json") => {
                require(serde_json::from_str::<serde_json::Value>(content).is_ok(), content)?;
            }
            (None, "sh") => {
                for line in content.lines() {
                    let program = line.split(' ').next().unwrap();
                    let known =
                        BUILD_TOOLS.contains(&program) || Path::new(ROOT).join(program).is_file();
                    let hides = line.split(' ').any(|word| word == "triglot");
                    require(known && !hides, &format!("`{line}` belongs in a `console` block"))?;
                }
            }
            (None, _) => return Err(format!("nothing runs or reads this block:\n{content}")),
        }
    }
    require(unused.is_empty(), &format!("no command reads {unused:?}"))?;
    Ok(followed + &page.text[copied..])
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

struct Shell {
    folder: Folder,
    /// Where commands run, within the folder.
    within: PathBuf,
    home: Folder,
    status: i32,
}

impl Shell {
    fn new(within: &Path) -> Self {
        let settings =
            "[user]\nname = A\nemail = a@example.invalid\n[init]\ndefaultBranch = main\n";
        let home = Folder::with(&[(".gitconfig", settings)]);
        let mut shell = Self { folder: Folder::with(&[]), within: PathBuf::new(), home, status: 0 };
        let printed = shell.run(
            "cp -R \"$ROOT/specs\" . && git init -q && git add . && git commit -qm Start && \
             git update-ref refs/remotes/origin/main HEAD",
        );
        assert_eq!(shell.status, 0, "{printed}");
        Self { within: within.to_owned(), ..shell }
    }

    /// What the command prints on both streams. It sees the status of the one before as `$?`.
    fn run(&mut self, command: &str) -> String {
        let binaries = Path::new(env!("CARGO_BIN_EXE_triglot")).parent().unwrap();
        let script = format!("exec 2>&1; set -o pipefail; (exit {}); {command}", self.status);
        let output = Command::new("bash")
            .args(["-c", &script])
            .current_dir(self.folder.path().join(&self.within))
            .env_clear()
            .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))
            .env("HOME", self.home.path())
            .envs([
                ("ROOT", ROOT),
                ("GITHUB_BASE_REF", "main"),
                ("GITHUB_STEP_SUMMARY", ".summary"),
            ])
            .output()
            .unwrap();
        self.status = output.status.code().unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    /// A `console` block, with each output that is wrong replaced by the real one.
    fn transcript(&mut self, block: &str) -> Result<String, String> {
        require(block.starts_with("$ "), &format!("no command prints this:\n{block}"))?;
        let (mut transcript, mut lines) = (String::new(), block.lines().peekable());
        while let Some(command) = lines.next() {
            let shown = std::iter::from_fn(|| lines.next_if(|line| !line.starts_with("$ ")));
            let shown: Vec<_> = shown.collect();
            let printed = self.run(&command[2..]);
            require(self.status == 0 || !printed.is_empty(), &format!("`{command}` fails"))?;
            let printed: Vec<_> = printed.lines().collect();
            let output = if abridges(&shown, &printed) { shown } else { printed };
            transcript.extend([command].iter().chain(&output).map(|line| format!("{line}\n")));
        }
        Ok(transcript)
    }
}

fn abridges(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["…", rest @ ..] => (1..=printed.len()).any(|from| abridges(rest, &printed[from..])),
        [line, rest @ ..] => printed.first() == Some(line) && abridges(rest, &printed[1..]),
    }
}

/// False if `mention` has the form of a command or a flag, and the argument parser refuses it.
fn is_real(mention: &str, commands: &[&str]) -> bool {
    let fill = |word: &str| {
        let word =
            word.trim_matches(['[', ']', '\'']).replace("=N", "=1").replace("NAME=1", "NAME=N");
        PLACEHOLDERS.iter().find(|it| it.0 == word).map_or(word, |it| it.1.to_owned())
    };
    let words = mention.split(' ').take_while(|word| ![">", "|", "--"].contains(word));
    let words: Vec<_> = words.map(fill).collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    // The parser judges each word before it comes to `--help`, and asks for none that is missing.
    let parses = |command: &str, rest: &[&str]| {
        let reply = run_in(ROOT, &[&[command], rest, &["--help"]].concat(), "");
        reply.status == 0 || reply.err.starts_with("error: a value is required")
    };
    let is_flag =
        |word: &str| word.strip_prefix("--").is_some_and(|it| it.starts_with(char::is_lowercase));
    match words[..] {
        ["triglot", "1", ..] => true, // The header of the canonical text.
        ["triglot", "COMMAND", ref rest @ ..] => commands.iter().all(|it| parses(it, rest)),
        ["triglot", command, ref rest @ ..] => parses(command, rest),
        [command, ref rest @ ..] if commands.contains(&command) => parses(command, rest),
        [flag, ..] if is_flag(flag) => commands.iter().any(|command| parses(command, &words)),
        _ => true,
    }
}
