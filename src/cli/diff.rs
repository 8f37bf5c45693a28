//! `triglot diff`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use similar::TextDiff;

use super::arguments::Reading;
use super::output::Printing;
use super::revisions::Repository;
use super::{driver, files, input, terminal};
use crate::api::Workspace;
use crate::base::{Code, Diagnostic, Sources, Status};
use crate::reports::{Results, changes};

/// After this long a unified diff is finished roughly. It is still right, only not the shortest.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(
    override_usage = "triglot diff [OPTIONS] OLD NEW\n       triglot diff [OPTIONS] --git REV [PATH]...",
    after_help = "Examples:
  triglot diff old.mmd new.mmd
  triglot diff rfc7230.abnf rfc9110.abnf --rule token
  triglot diff --git HEAD docs                  the working tree against the last commit
  triglot diff --git main...HEAD --format markdown

Exit status: 0 no change in meaning, 1 a change, 2 something could not be compared"
)]
pub struct Arguments {
    /// Two encodings, documents or folders or, with `--git`, the paths to look at
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare the working tree with REV, or two revisions as A..B, or B since it left A as A...B
    #[arg(long, value_name = "REV")]
    git: Option<String>,
    /// Take the arguments that git gives a diff driver, and exit 0 as git expects
    #[arg(long, conflicts_with = "git")]
    driver: bool,
    /// Compare only this rule
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
    /// Print a unified diff of the canonical texts
    #[arg(long, conflicts_with = "format")]
    text: bool,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Status {
    let compare = |versions| compare(versions, arguments);
    match &arguments.git {
        Some(range) => compare(from_git(range, arguments)),
        None if arguments.driver => driver::run(&arguments.paths, &arguments.reading, compare),
        None => compare(from_files(arguments)),
    }
}

fn compare(versions: Result<[Workspace; 2], Diagnostic>, arguments: &Arguments) -> Status {
    let rule = arguments.rule.as_deref();
    let report = versions.and_then(|[old, new]| new.diff(&old, rule).map_err(|error| *error.found));
    let report = match report {
        Ok(report) => report,
        Err(error) => return terminal::complain(&[error], &Sources::default()),
    };
    match report.paths_from(Path::new("")).results {
        Results::Diff(diff) if arguments.text => {
            terminal::emit(&changes::unified(diff, TextDiff::configure().timeout(PATIENCE)));
            let faults = diff.loose.iter().chain(diff.specs.iter().flat_map(|spec| &spec.faults));
            terminal::complain(&Vec::from_iter(faults.cloned()), &diff.sources);
        }
        _ => arguments.printing.print(&report),
    }
    report.status()
}

fn from_files(arguments: &Arguments) -> Result<[Workspace<'_>; 2], Diagnostic> {
    let usage = |message: &str| Diagnostic::error(Code::Usage, message);
    let [old, new] = &arguments.paths[..] else {
        return Err(usage("`diff` takes two paths, OLD and NEW")
            .help("to compare with the last commit, run `triglot diff --git HEAD`"));
    };
    if old == new && old == Path::new("-") {
        return Err(usage("standard input can be only one of the two versions"));
    }
    Ok([old, new].map(|path| {
        let workspace = files::workspace(std::slice::from_ref(path), &arguments.reading);
        Workspace { root: Some(input::name(path)), ..workspace }
    }))
}

fn from_git<'a>(range: &str, arguments: &Arguments) -> Result<[Workspace<'a>; 2], Diagnostic> {
    let repository = Repository::open()?;
    let trees = repository.trees(range)?;
    let here = [PathBuf::from(".")];
    let paths = if arguments.paths.is_empty() { &here[..] } else { &arguments.paths };
    repository.workspaces(trees, paths, &arguments.reading)
}
