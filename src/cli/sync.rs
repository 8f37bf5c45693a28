//! `triglot sync`.

use std::path::PathBuf;

use super::arguments::Reading;
use super::{files, lock, save, terminal};
use crate::api::Synced;
use crate::base::wording::count;
use crate::base::{Code, Diagnostic, Status};
use crate::generate::{Rewrite, SyncOptions};
use crate::project::Project;
use crate::reports::human::inert;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot sync docs            redraw what is stale, and renew the pins
  triglot sync --diff docs     show what would change, and write nothing
  triglot sync --check         fail in CI if anything is stale")]
pub struct Arguments {
    /// Documents, encodings or folders
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing, and exit 1 if something would change
    #[arg(long)]
    check: bool,
    /// Write nothing, and show what would change
    #[arg(long)]
    diff: bool,
    /// Go on where text would be lost, and overwrite blocks that cannot be read
    #[arg(long)]
    force: bool,
    /// The most columns that a text diagram should take [default: 100, or 72 in an RFC]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Status {
    let writes = !arguments.check && !arguments.diff;
    if writes && arguments.paths.iter().any(|path| path.as_os_str() == "-") {
        let error = Diagnostic::error(Code::Usage, "standard input cannot be rewritten in place");
        return terminal::complain(&[error.help("add `--diff` or `--check`")], &Default::default());
    }
    let options = SyncOptions { force: arguments.force, width: arguments.width };
    let Arguments { paths, reading, .. } = arguments;
    let Synced { project, rewrites, found: mut diagnostics } =
        lock::with_lock(files::workspace(paths, reading), paths, reading).sync(&options);
    let (mut accounts, mut failed) = (Vec::new(), 0);
    for rewrite in &rewrites {
        let source = &project.sources[rewrite.source];
        if arguments.diff {
            let diff = similar::TextDiff::from_lines(source.text(), &rewrite.text);
            let name = inert(source.name());
            terminal::emit(&diff.unified_diff().header(&name, &name).to_string());
        }
        if arguments.check {
            let stale = |(span, done): &(_, String)| {
                Diagnostic::error(Code::Stale, format!("`triglot sync` would {done}")).at(*span, "")
            };
            diagnostics.extend(rewrite.changes.iter().map(stale));
        } else if writes {
            match save::replace(source, &rewrite.text) {
                Ok(()) => accounts.push(account(&project, rewrite)),
                Err(error) => {
                    failed += 1;
                    diagnostics.push(error);
                }
            }
        }
    }
    // Output that fails ends the process, which must not happen between two files.
    terminal::emit(&accounts.concat());
    let status = terminal::complain(&diagnostics, &project.sources);
    if arguments.check && !arguments.diff && rewrites.is_empty() {
        terminal::emit("0 files would change\n");
    } else if writes {
        let rest =
            if failed > 0 { format!(", {failed} could not be written") } else { String::new() };
        terminal::emit(&format!("{} changed{rest}\n", count(accounts.len(), "file")));
    }
    status
}

fn account(project: &Project, rewrite: &Rewrite) -> String {
    let mut lines = Vec::from_iter(rewrite.changes.iter().map(|&(span, ref done)| {
        let (file, line) = (inert(project.name(span)), project.sources.position(span).line);
        format!("{file}:{line}: {}\n", done.replace(" this ", " the "))
    }));
    lines.dedup();
    lines.concat()
}
