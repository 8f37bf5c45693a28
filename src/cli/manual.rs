//! `triglot completions` and `triglot man`, both made from the definition of the command line.

use std::io;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::terminal;
use crate::base::{Code, Diagnostic, Sources, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot completions bash > ~/.local/share/bash-completion/completions/triglot
  triglot completions fish > ~/.config/fish/completions/triglot.fish")]
pub struct Completions {
    /// The shell to write them for
    shell: Shell,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot man | man -l -
  triglot man > ~/.local/share/man/man1/triglot.1")]
pub struct Page {}

pub fn completions(Completions { shell }: &Completions, mut root: Command) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(*shell, &mut root, "triglot", &mut script);
    terminal::emit(&String::from_utf8_lossy(&script));
    Status::Holds
}

pub fn man(root: Command) -> Status {
    match page(root) {
        Ok(page) => {
            terminal::emit(&page);
            Status::Holds
        }
        Err(error) => {
            let error = Diagnostic::error(Code::Io, format!("cannot write the page: {error}"));
            terminal::complain(&[error], &Sources::default())
        }
    }
}

/// One page with a section for each command, so that there is one file to install.
fn page(root: Command) -> io::Result<String> {
    let mut root = root.disable_help_subcommand(true);
    root.build();
    let mut page = Vec::new();
    let man = Man::new(root.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    Roff::new().control("SH", ["DESCRIPTION"]).to_writer(&mut page)?;
    describe(&root, &mut page)?;
    for command in root.get_subcommands() {
        let heading = format!("TRIGLOT {}", command.get_name().to_uppercase());
        Roff::new().control("SH", [heading.as_str()]).to_writer(&mut page)?;
        describe(command, &mut page)?;
        let (man, mut sections) = (Man::new(command.clone()), Vec::new());
        man.render_synopsis_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        page.extend(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ").bytes());
    }
    Ok(String::from_utf8_lossy(&page).into_owned())
}

/// What a command does, and its examples with their lines kept.
fn describe(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let [about, examples] = [command.get_about(), command.get_after_help()]
        .map(|text| text.map(ToString::to_string).unwrap_or_default());
    let mut roff = Roff::new();
    roff.text([roman(about)]).control("PP", []).control("nf", []);
    examples.lines().for_each(|line| _ = roff.text([roman(line)]));
    roff.control("fi", []).to_writer(page)
}
