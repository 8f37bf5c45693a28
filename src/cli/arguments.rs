//! The flags that several commands share.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::config::Config;
use super::excludes::Excludes;
use super::{exit, terminal};
use crate::api::Options;
use crate::base::{Code, Diagnostic, Limit, Limits, Sources};
use crate::documents::Format;
use crate::lints::{Level, Levels};
use crate::meaning::Detail;
use crate::project::Project;

const INPUT: &str = "Input";

/// How to read the input.
#[derive(Args)]
pub struct Reading {
    /// What the named files hold, whatever their extensions: abnf, ebnf, ascii, mermaid, table,
    /// arrows, plantuml or dot, a document in markdown, xml, asciidoc, rst or text, or code in a
    /// language such as python
    #[arg(long, value_name = "NOTATION", value_parser = format, help_heading = INPUT)]
    pub from: Option<Format>,
    /// Search source files for each drawing's transition table, and read the diagrams in comments
    #[arg(long, help_heading = INPUT)]
    pub code: bool,
    /// Take the rules that a grammar lacks or cites from this grammar or RFC
    #[arg(long, value_name = "FILE", help_heading = INPUT)]
    pub with: Vec<PathBuf>,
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
    settings: OnceCell<Box<(Config, Excludes)>>,
}

impl Reading {
    /// The settings in `triglot.toml`.
    pub fn config(&self) -> &Config {
        &self.settings().0
    }

    /// The patterns of `--exclude`, and then those of `triglot.toml`, which yield to them.
    pub fn patterns(&self) -> [&Excludes; 2] {
        let (config, flags) = self.settings();
        [flags, &config.excludes]
    }

    /// Whether a walk from the working directory would leave out the file at `path`.
    pub fn excludes(&self, path: &Path) -> bool {
        Excludes::cover(&self.patterns(), path)
    }

    pub fn searches_code(&self) -> bool {
        self.code || self.config().code.is_some()
    }

    pub fn limits(&self) -> Limits {
        let mut limits = self.config().limits.clone();
        self.limit.iter().for_each(|&(limit, value)| limits.set(limit, value));
        limits
    }

    pub fn options(&self) -> Options {
        let mut options =
            Options { limits: self.limits(), code: self.searches_code(), ..Options::default() };
        options.judging.require.clone_from(&self.config().require);
        options.judging.levels.clone_from(&self.config().levels);
        options
    }

    /// Reads the settings again. If they are bad, the defaults hold.
    pub fn reload(&mut self) -> Result<(), crate::Diagnostic> {
        let mut sources = Sources::default();
        let settings = self.load(&mut sources);
        let fault = settings.as_ref().err().map(|error| crate::Diagnostic::new(error, &sources));
        self.settings = OnceCell::from(Box::new(settings.unwrap_or_default()));
        fault.map_or(Ok(()), Err)
    }

    /// A bad setting ends the process, as a bad flag does: nothing may run on half of them.
    fn settings(&self) -> &(Config, Excludes) {
        self.settings.get_or_init(|| {
            let mut sources = Sources::default();
            Box::new(
                self.load(&mut sources)
                    .unwrap_or_else(|error| exit::with(terminal::complain(&[error], &sources))),
            )
        })
    }

    fn load(&self, sources: &mut Sources) -> Result<(Config, Excludes), Diagnostic> {
        let config = Config::load(self.config.as_deref(), sources)?;
        let flags = Excludes::new(Path::new("."), &self.exclude);
        Ok((config, flags.map_err(|message| Diagnostic::error(Code::Usage, message))?))
    }
}

/// What fails.
#[derive(Args)]
pub struct Judging {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// List what is otherwise only counted
    #[arg(long, short)]
    verbose: bool,
    /// Set a lint to allow, note, warning or error, as in `--lint unused=allow`
    #[arg(long, value_name = "CODE=LEVEL", value_delimiter = ',', value_parser = lint)]
    lint: Vec<(Code, Level)>,
}

impl Judging {
    pub fn options(&self, reading: &Reading) -> Options {
        let mut options = reading.options().strict(self.strict).verbose(self.verbose);
        self.lint.iter().for_each(|&(code, level)| options.judging.levels.set(code, level));
        options
    }
}

/// How far to open a grammar that no drawing accompanies.
#[derive(Args)]
pub struct Opening {
    /// Open the rules this many levels below the start rule
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub depth: usize,
    /// Replace these rules by their definitions
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub open: Vec<String>,
    /// Keep these rules as one symbol each
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub keep: Vec<String>,
}

impl Opening {
    /// Refuses a rule that no grammar of the project has.
    pub fn detail(&self, project: &Project) -> Result<Detail, Diagnostic> {
        project.detail(self.depth, &self.open, &self.keep)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Output {
    Human,
    Json,
}

fn format(name: &str) -> Result<Format, &'static str> {
    Format::named(name)
        .ok_or("expected abnf, ebnf, ascii, mermaid, table, arrows, plantuml, dot, markdown, xml, asciidoc, rst, text or a programming language")
}

fn lint(setting: &str) -> Result<(Code, Level), String> {
    let (name, level) = setting.split_once('=').ok_or("expected CODE=LEVEL")?;
    Ok((Levels::lint_named(name)?, Level::named(level)?))
}

fn limit(setting: &str) -> Result<(Limit, usize), String> {
    let (name, value) = setting.split_once('=').ok_or("expected NAME=N")?;
    let limit = Limit::named(name)?;
    Ok((limit, limit.setting(value)?))
}
