//! The commands, and the flags that several of them share.

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::base::{Limit, Limits};
use crate::documents::Format;

/// Proves that a spec's ABNF, text diagram and Mermaid describe the same machine.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

const AFTER_HELP: &str = "\
Exit status:
  0  all holds
  1  a mismatch, or another error in what was checked
  2  bad usage, unreadable input, a limit, or undecided";

#[derive(Subcommand)]
pub enum Command {
    /// Show what was read from each block
    Parse(super::parse::Arguments),
}

/// How to read the input.
#[derive(Args)]
pub struct Reading {
    /// What the named files hold, where their names do not say: abnf, ebnf, ascii, mermaid, table
    /// or markdown
    #[arg(long, value_name = "NOTATION", value_parser = format)]
    pub from: Option<Format>,
    /// Change a limit, as in `--limit states=10000000`
    #[arg(long, value_name = "NAME=N", value_parser = limit)]
    limit: Vec<(Limit, usize)>,
}

impl Reading {
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        self.limit.iter().for_each(|&(limit, value)| limits.set(limit, value));
        limits
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Output {
    Human,
    Json,
}

fn format(name: &str) -> Result<Format, &'static str> {
    Format::named(name).ok_or("expected abnf, ebnf, ascii, mermaid, table or markdown")
}

fn limit(setting: &str) -> Result<(Limit, usize), String> {
    let (name, value) = setting.split_once('=').ok_or("expected NAME=N")?;
    let limit = Limit::ALL.into_iter().find(|limit| limit.name() == name);
    let limit =
        limit.ok_or(format!("the limits are {}", Limit::ALL.map(Limit::name).join(", ")))?;
    // Offsets and state numbers have 32 bits.
    let value: i32 = value.parse().map_err(|_| format!("expected a number up to {}", i32::MAX))?;
    Ok((limit, usize::try_from(value).map_err(|_| "a limit cannot be negative")?))
}
