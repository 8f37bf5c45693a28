//! Standard output, standard error and the exit status.

use std::borrow::Cow;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::adapter::strip_str;
use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};

use super::{exit, progress};
use crate::base::{Code, Diagnostic, Sources, Status};
use crate::reports::human;
use crate::reports::runner::{TEXT, defused};

static CLOSED: AtomicBool = AtomicBool::new(false);
static ON_RUNNER: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true"));

/// Prints a report, with its colours if the terminal wants them.
pub fn show(text: &str) {
    print(anstream::stdout(), &styled_for(&std::io::stdout(), text));
}

/// As [`show`], on standard error.
pub fn show_error(text: &str) {
    progress::stop();
    written(anstream::stderr().write_all(styled_for(&std::io::stderr(), text).as_bytes()));
}

/// Prints data as it is, but for what a GitHub Actions runner would obey.
pub fn emit(text: &str) {
    emit_exactly(&if *ON_RUNNER { defused(text, &TEXT) } else { text.into() });
}

/// Prints what people save as a file of their own. No runner reads a file, so there it is exact.
pub fn emit_file(text: &str) {
    if !*ON_RUNNER || defused(text, &TEXT) == text || goes_to_a_file() {
        return emit_exactly(text);
    }
    emit(text);
    let warning =
        Diagnostic::warning(Code::Lossy, "a `\\` was put in what would be a workflow command")
            .help("send the output to a file with `>`, and it is exact");
    complain(&[warning], &Sources::default());
}

/// Prints a report whose format has made users' text safe already.
pub fn emit_exactly(text: &str) {
    print(std::io::stdout(), text);
}

fn goes_to_a_file() -> bool {
    #[cfg(unix)]
    let output = std::os::fd::AsFd::as_fd(&std::io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let output = std::os::windows::io::AsHandle::as_handle(&std::io::stdout()).try_clone_to_owned();
    output.and_then(|output| File::from(output).metadata()).is_ok_and(|it| it.is_file())
}

/// Whether standard output has lost its reader. A command whose input may never end stops then.
pub fn is_closed() -> bool {
    CLOSED.load(Ordering::Relaxed)
}

fn print(mut stream: impl Write, text: &str) {
    progress::stop();
    let result = stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
    CLOSED.fetch_or(result.is_err(), Ordering::Relaxed);
    written(result);
}

/// Prints diagnostics on standard error, and gives the status that they call for.
pub fn complain(diagnostics: &[Diagnostic], sources: &Sources) -> Status {
    diagnostics.iter().for_each(|found| show_error(&human::diagnostic(found, sources)));
    Status::of(diagnostics)
}

/// Takes out colours that the stream does not want. It would do that itself, but with a write for
/// each stretch between two of them. Workflow commands go last, since a colour may split one.
fn styled_for<'a, S: RawStream>(stream: &S, text: &'a str) -> Cow<'a, str> {
    match AutoStream::choice(stream) {
        ColorChoice::Never => defused(&strip_str(text).to_string(), &TEXT).into_owned().into(),
        _ => defused(text, &TEXT),
    }
}

/// A reader that has gone away, such as `head`, is no failure and must not change the status.
fn written(result: std::io::Result<()>) {
    if let Some(error) = result.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        _ = writeln!(std::io::stderr(), "error[io]: cannot write the output: {error}");
        exit::with(Status::Undecided);
    }
}
