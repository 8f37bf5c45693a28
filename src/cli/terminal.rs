//! Standard output, standard error and the exit status.

use std::borrow::Cow;
use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::adapter::strip_str;
use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};

use super::progress;
use crate::base::{Diagnostic, Sources, Status};
use crate::reports::human;

static CLOSED: AtomicBool = AtomicBool::new(false);

/// Prints a report, with its colours if the terminal wants them.
pub fn show(text: &str) {
    print(anstream::stdout(), &styled_for(&std::io::stdout(), text));
}

/// Prints data, byte for byte.
pub fn emit(text: &str) {
    print(std::io::stdout(), text);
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
    for diagnostic in diagnostics {
        progress::stop();
        let text = human::diagnostic(diagnostic, sources);
        written(anstream::stderr().write_all(styled_for(&std::io::stderr(), &text).as_bytes()));
    }
    Status::of(diagnostics)
}

/// Takes out colours that the stream does not want. It would do that itself, but with a write for
/// each stretch between two of them.
fn styled_for<'a, S: RawStream>(stream: &S, text: &'a str) -> Cow<'a, str> {
    match AutoStream::choice(stream) {
        ColorChoice::Never => strip_str(text).to_string().into(),
        _ => text.into(),
    }
}

/// A reader that has gone away, such as `head`, is no failure and must not change the status.
fn written(result: std::io::Result<()>) {
    if let Some(error) = result.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        _ = writeln!(std::io::stderr(), "error[io]: cannot write the output: {error}");
        std::process::exit(Status::Undecided as i32);
    }
}
