//! Runs the `git` command.

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use super::input;
use crate::base::{Code, Diagnostic};

/// Whether git has the file at `path`, as it may even if a pattern ignores it.
pub fn is_tracked(top: &Path, path: &Path) -> bool {
    let words = ["--literal-pathspecs", "ls-files", "--error-unmatch", "--"].map(Path::new);
    git_bytes([Path::new("-C"), &input::ordinary(top)].into_iter().chain(words).chain([path]))
        .is_ok()
}

/// Runs git, and gives the line that it prints.
pub fn git<T: AsRef<OsStr>>(arguments: impl IntoIterator<Item = T>) -> Result<String, Diagnostic> {
    git_bytes(arguments).map(|printed| String::from_utf8_lossy(&printed).trim().to_owned())
}

pub fn git_bytes<T: AsRef<OsStr>>(
    arguments: impl IntoIterator<Item = T>,
) -> Result<Vec<u8>, Diagnostic> {
    let output =
        Command::new("git").args(arguments).stdin(Stdio::null()).output().map_err(cannot_run)?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(failed(format!("git failed: {}", said.trim().trim_start_matches("fatal: "))));
    }
    Ok(output.stdout)
}

pub fn failed(message: String) -> Diagnostic {
    Diagnostic::error(Code::Io, message)
}

pub fn cannot_run(error: io::Error) -> Diagnostic {
    failed(format!("cannot run git: {error}")).help("`--git` needs the `git` command on the path")
}
