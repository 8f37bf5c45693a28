//! A scratch folder in which to run the binary.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::path::Path;

use serde_json::Value;
use snapbox::cmd::Command;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Reply {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// Runs `triglot` with arguments that are separated by blanks.
    pub fn run(&self, arguments: &str) -> Reply {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &str, input: &str) -> Reply {
        run_in(self.path(), &arguments.split_whitespace().collect::<Vec<_>>(), input)
    }
}

pub fn run_in(folder: impl AsRef<Path>, arguments: &[&str], input: &str) -> Reply {
    reply(triglot().current_dir(folder).args(arguments).stdin(input))
}

/// The binary, as if no CI service ran it.
pub fn triglot() -> Command {
    let command = Command::new(env!("CARGO_BIN_EXE_triglot")).env("NO_COLOR", "1");
    ["GITHUB_ACTIONS", "GITHUB_WORKSPACE", "CI_PROJECT_DIR"]
        .into_iter()
        .fold(command, Command::env_remove)
}

pub fn reply(command: Command) -> Reply {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Reply {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    /// The codes of the diagnostics in a JSON report.
    pub fn codes(&self) -> Vec<String> {
        let found = self.json()["diagnostics"].as_array().unwrap().clone();
        found.iter().map(|found| found["code"].as_str().unwrap().to_owned()).collect()
    }
}

/// Compares with a file in `golden/`. `SNAPSHOTS=overwrite cargo test` rewrites those files.
#[track_caller]
pub fn assert_golden(name: &str, actual: &str) {
    let path = Path::new(ROOT).join("golden").join(name);
    snapbox::assert_data_eq!(actual, snapbox::Data::read_from(&path, None).raw());
}

pub fn git(folder: &Folder, arguments: &[&str]) -> String {
    let mut command = std::process::Command::new("git");
    command
        .current_dir(folder.path())
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1");
    let output = command
        .args(["-c", "user.name=A", "-c", "user.email=a@example.com"])
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn commit(folder: &Folder) {
    git(folder, &["add", "-A"]);
    git(folder, &["commit", "-q", "-m", "Edit"]);
}

pub fn repository(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    git(&folder, &["init", "-q", "-b", "main"]);
    commit(&folder);
    folder
}
