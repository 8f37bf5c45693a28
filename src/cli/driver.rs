//! `triglot diff --driver`, which git runs for each file that differs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use super::arguments::Reading;
use super::revisions::{include_working, read_working};
use super::{exit, input, terminal};
use crate::api::Workspace;
use crate::base::{Code, Diagnostic, Sources, Status};
use crate::diff::{NEW, OLD};
use crate::project::Input;
use crate::reports::human;

/// One version of the file.
struct Side {
    name: String,
    /// Where its content is, unless the file was added or deleted.
    content: Option<PathBuf>,
}

impl Side {
    fn new(path: &Path, file: &Path, mode: &Path) -> Self {
        let nothing = ["/dev/null", r"\\.\nul", r"\\?\nul"];
        let is_absent = mode == Path::new(".")
            || nothing.iter().any(|name| file.as_os_str().eq_ignore_ascii_case(name));
        Self {
            name: input::ordinary(path).to_string_lossy().into_owned(),
            content: (!is_absent).then(|| input::ordinary(file)),
        }
    }
}

/// Whether the command line asks for the driver, even if it is refused.
pub fn is_asked_for() -> bool {
    std::env::args_os().take_while(|word| word != "--").any(|word| word == "--driver")
}

/// Git gives `PATH OLD-FILE OLD-ID OLD-MODE NEW-FILE NEW-ID NEW-MODE`, then the new path and a
/// note if the file was renamed. For a file with a conflict it gives the path alone.
///
/// At any status but 0 git stops, and hides the files that are still to come. So once the arguments
/// are git's, every way out is 0.
pub fn run<'a>(
    arguments: &[PathBuf],
    reading: &Reading,
    compare: impl FnOnce(Result<[Workspace<'a>; 2], Diagnostic>) -> Status,
) -> Status {
    let sides = match arguments {
        [path] => [path; 2].map(|path| Side::new(path, path, Path::new("."))),
        [path, old, _, old_mode, new, _, new_mode, renamed @ ..] => [
            Side::new(path, old, old_mode),
            Side::new(renamed.first().unwrap_or(path), new, new_mode),
        ],
        _ => {
            let message = "`--driver` takes the seven arguments that git gives";
            let error = Diagnostic::error(Code::Usage, message)
                .help("run `git config diff.triglot.command 'triglot diff --driver --'`");
            return terminal::complain(&[error], &Sources::default());
        }
    };
    exit::never_fail();
    let unmerged = if arguments.len() == 1 { " (unmerged)" } else { "" };
    terminal::show(&format!("triglot diff {}{unmerged}\n", human::one_line(&sides[NEW].name)));
    let versions = || Ok([version(&sides, OLD, reading)?, version(&sides, NEW, reading)?]);
    _ = catch_unwind(AssertUnwindSafe(|| compare(versions())));
    Status::Holds
}

fn version<'a>(
    sides: &[Side],
    side: usize,
    reading: &Reading,
) -> Result<Workspace<'a>, Diagnostic> {
    let Side { name, content } = &sides[side];
    let options = reading.options();
    let limits = options.limits.clone();
    let source = content.as_ref().map(|file| read_working(file, &limits)).transpose()?;
    let input = source.map(|source| Input::new(source.renamed(name.clone()), reading.from, false));
    let workspace = Workspace {
        inputs: Vec::from_iter(input),
        options,
        root: Some(name.clone()),
        revision: Some("old".to_owned()).filter(|_| side == OLD),
        ..Workspace::default()
    };
    // An included file has a diff of its own, so both versions take it from the working tree.
    Ok(workspace.with_loader(move |from, path| include_working(from, path, &limits)))
}
