//! `triglot sync`.

use crate::base::{Code, Diagnostic, Sources, Status};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> Status {
    let error = Diagnostic::error(Code::Usage, "this command is not built yet");
    super::terminal::complain(&[error], &Sources::default())
}
