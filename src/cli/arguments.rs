//! The commands, and the flags that several of them share.

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::base::wording::{nearest, quoted};
use crate::base::{Code, Diagnostic, Limit, Limits};
use crate::documents::Format;
use crate::meaning::Detail;
use crate::models::grammar::CORE_NAMES;
use crate::specs::Project;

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
    /// Verify that the encodings of each spec agree
    Check(super::check::Arguments),
    /// Print the checksum of each encoding
    Sum(super::sum::Arguments),
    /// Show what was read from each block
    Parse(super::parse::Arguments),
    /// Write an encoding in another notation
    Convert(super::convert::Arguments),
    /// Rewrite stale blocks and pins from the authority
    Sync(super::sync::Arguments),
    /// Print a starter spec
    New(super::new::Arguments),
    /// Show what changed in meaning
    Diff(super::diff::Arguments),
    /// Decide whether a text can be derived from a rule
    Match(super::matches::Arguments),
    /// Hold an event log to a spec
    Trace(super::trace::Arguments),
    /// Print runs or texts that cover a spec
    Examples(super::examples::Arguments),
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

/// How far to open a grammar that no drawing accompanies.
#[derive(Args)]
pub struct Opening {
    /// Open the rules this many levels below the start rule
    #[arg(long, value_name = "N", default_value_t = 0)]
    depth: usize,
    /// Replace these rules by their definitions
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    open: Vec<String>,
    /// Keep these rules as one symbol each
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    keep: Vec<String>,
}

impl Opening {
    /// Refuses a rule that no grammar of the project has.
    pub fn detail(&self, project: &Project) -> Result<Detail, Diagnostic> {
        let opened = self.open.iter().map(|name| (name.clone(), true));
        let fixed: Vec<_> =
            opened.chain(self.keep.iter().map(|name| (name.clone(), false))).collect();
        fixed.iter().try_for_each(|(name, _)| known_rule(project, name))?;
        Ok(Detail { depth: self.depth, fixed })
    }
}

pub fn known_rule(project: &Project, name: &str) -> Result<(), Diagnostic> {
    let grammars = project.encodings.iter().filter_map(|encoding| encoding.grammar());
    let rules =
        grammars.flat_map(|grammar| &grammar.definitions).map(|rule| &*rule.name).chain(CORE_NAMES);
    if rules.clone().any(|rule| rule.eq_ignore_ascii_case(name)) {
        return Ok(());
    }
    let mut error = Diagnostic::error(Code::Usage, format!("there is no rule {}", quoted(name)));
    error.help.extend(nearest(name, rules).map(|near| format!("did you mean `{near}`?")));
    Err(error)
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
