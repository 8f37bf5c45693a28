//! `triglot lsp`: a language server on standard input and output.

mod links;
mod positions;
mod project;
mod requests;
mod server;

use std::io::{self, ErrorKind};
use std::sync::mpsc;

use lsp_server::Message;

use super::arguments::Reading;
use crate::base::Status;

#[derive(clap::Args)]
#[command(
    after_help = "An editor starts this. The manual has the set-up for Neovim, Helix and VS Code.

Example:
  triglot lsp --code   also hold each drawing to its table in the source"
)]
pub struct Arguments {
    /// Talk over standard input and output, as it always does; some editors say so
    #[arg(long)]
    stdio: bool,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments) -> Status {
    // Reading ahead shows whether more edits wait, so that a burst of them is checked once.
    let (sender, messages) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(message) = Message::read(&mut input).transpose() {
            let is_last = message.as_ref().is_err_and(|it| it.kind() != ErrorKind::InvalidData);
            if sender.send(message).is_err() || is_last {
                break;
            }
        }
    });
    let mut server = server::Server::new(arguments.reading);
    loop {
        let message = messages.try_recv().or_else(|_| {
            server.publish();
            messages.recv()
        });
        match message {
            Ok(Ok(Message::Notification(note))) if note.method == "exit" => break,
            Ok(Ok(Message::Notification(note))) => server.notified(note),
            Ok(Ok(Message::Request(request))) => server.asked(request),
            Ok(Ok(Message::Response(_))) => {}
            Ok(Err(error)) => server::log(error),
            Err(_) => break,
        }
    }
    if server.is_shut_down { Status::Holds } else { Status::Fails }
}
