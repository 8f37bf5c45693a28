//! The commands, and the flags that several of them share.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::config::Config;
use super::excludes::Excludes;
use super::terminal;
use crate::base::wording::{nearest, quoted};
use crate::base::{Code, Diagnostic, Limit, Limits, Sources};
use crate::documents::Format;
use crate::lints::{Level, Levels};
use crate::meaning::Detail;
use crate::models::grammar::CORE_NAMES;
use crate::notations::Notation;
use crate::project::Project;

/// Proves that a spec's ABNF, text diagram and Mermaid describe the same machine.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  triglot new door > door.md           start a spec
  triglot check docs                   verify every spec in a folder
  triglot convert door.abnf --to mermaid
  triglot sync docs                    redraw what has gone stale
  triglot diff --git main              what a branch changes in meaning
  triglot explain mismatch             what a message means

Settings come from the nearest triglot.toml, and flags win over them.

Exit status:
  0  all holds
  1  a mismatch, or another error in what was checked
  2  bad usage, unreadable input, a limit, or undecided";

#[derive(Subcommand)]
pub enum Command {
    /// Verify that the encodings of each spec agree
    Check(super::check::Arguments),
    /// Find faults in each encoding on its own
    Lint(super::lint::Arguments),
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
    /// Say what a diagnostic's code means
    Explain(super::explain::Arguments),
    /// Print completions for a shell
    Completions(super::manual::Completions),
    /// Print the man page
    Man(super::manual::Page),
}

const INPUT: &str = "Input";

/// How to read the input.
#[derive(Args)]
pub struct Reading {
    /// What the named files hold, whatever their extensions: abnf, ebnf, ascii, mermaid or table,
    /// or a document in markdown, xml, asciidoc, rst or text
    #[arg(long, value_name = "NOTATION", value_parser = format, help_heading = INPUT)]
    pub from: Option<Format>,
    /// Change a limit, as in `--limit states=10000000`; a refusal names the one to raise
    #[arg(long, value_name = "NAME=N", value_parser = limit, help_heading = INPUT)]
    limit: Vec<(Limit, usize)>,
    /// Leave out the files that match a pattern, written as in .gitignore
    #[arg(long, value_name = "PATTERN", value_parser = Excludes::pattern, help_heading = INPUT)]
    exclude: Vec<String>,
    /// Take the settings from this file, and not from the nearest triglot.toml
    #[arg(long, value_name = "FILE", help_heading = INPUT)]
    config: Option<PathBuf>,
    #[arg(skip)]
    settled: OnceCell<Box<(Config, Excludes)>>,
}

impl Reading {
    /// The settings in `triglot.toml`.
    pub fn config(&self) -> &Config {
        &self.settled().0
    }

    /// The patterns of `--exclude`, and then those of `triglot.toml`, which yield to them.
    pub fn patterns(&self) -> [&Excludes; 2] {
        let (config, flags) = self.settled();
        [flags, &config.excludes]
    }

    /// Whether a walk from the working directory would leave out the file at `path`.
    pub fn excludes(&self, path: &Path) -> bool {
        Excludes::cover(&self.patterns(), path)
    }

    pub fn limits(&self) -> Limits {
        let mut limits = self.config().limits.clone();
        self.limit.iter().for_each(|&(limit, value)| limits.set(limit, value));
        limits
    }

    /// A bad setting ends the process, as a bad flag does: nothing may run on half of them.
    fn settled(&self) -> &(Config, Excludes) {
        self.settled.get_or_init(|| {
            let mut sources = Sources::default();
            let settled = Config::load(self.config.as_deref(), &mut sources).and_then(|config| {
                let flags = Excludes::new(Path::new("."), &self.exclude);
                Ok((config, flags.map_err(|message| Diagnostic::error(Code::Usage, message))?))
            });
            Box::new(settled.unwrap_or_else(|error| {
                std::process::exit(terminal::complain(&[error], &sources) as i32)
            }))
        })
    }
}

/// What fails.
#[derive(Args)]
pub struct Judging {
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Set a lint to allow, note, warning or error, as in `--lint unused=allow`
    #[arg(long, value_name = "CODE=LEVEL", value_delimiter = ',', value_parser = lint)]
    lint: Vec<(Code, Level)>,
}

impl Judging {
    pub fn levels(&self, reading: &Reading) -> Levels {
        let mut levels = reading.config().levels.clone();
        self.lint.iter().for_each(|&(code, level)| levels.set(code, level));
        levels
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
    Format::named(name)
        .ok_or("expected abnf, ebnf, ascii, mermaid, table, markdown, xml, asciidoc, rst or text")
}

pub fn notation(name: &str) -> Result<Notation, String> {
    let found =
        Notation::ALL.into_iter().find(|notation| notation.name().eq_ignore_ascii_case(name));
    found.ok_or(format!("the notations are {}", Notation::ALL.map(Notation::name).join(", ")))
}

fn lint(setting: &str) -> Result<(Code, Level), String> {
    let (name, level) = setting.split_once('=').ok_or("expected CODE=LEVEL")?;
    Ok((Levels::lint_named(name)?, Level::named(level)?))
}

fn limit(setting: &str) -> Result<(Limit, usize), String> {
    let (name, value) = setting.split_once('=').ok_or("expected NAME=N")?;
    let limit = limit_named(name)?;
    Ok((limit, limit_setting(limit, value)?))
}

pub fn limit_named(name: &str) -> Result<Limit, String> {
    let limit = Limit::ALL.into_iter().find(|limit| limit.name() == name);
    limit.ok_or(format!("the limits are {}", Limit::ALL.map(Limit::name).join(", ")))
}

pub fn limit_setting(limit: Limit, value: &str) -> Result<usize, String> {
    let setting = value.parse().ok().filter(|&setting| setting <= limit.ceiling());
    setting.ok_or(format!("expected a number from 0 to {}", limit.ceiling()))
}
