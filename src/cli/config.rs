//! `triglot.toml`: the settings that a project keeps in its repository.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::excludes::Excludes;
use super::{input, roots};
use crate::base::{Code, Diagnostic, Limit, Limits, Sources, Span};
use crate::lints::{Level, Levels};
use crate::notations::Notation;

#[derive(Default)]
pub struct Config {
    pub excludes: Excludes,
    /// With `code = true`, the folder that is searched.
    pub code: Option<PathBuf>,
    pub require: Vec<Notation>,
    pub levels: Levels,
    pub limits: Limits,
}

/// The file as it is written. An unknown key is refused, since a slip in one would switch a
/// setting off unseen.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Written {
    code: bool,
    exclude: Vec<Spanned<String>>,
    require: Vec<Spanned<String>>,
    lints: BTreeMap<Spanned<String>, Spanned<String>>,
    limits: BTreeMap<Spanned<String>, Spanned<i64>>,
}

/// A range of the file, and what is wrong there.
type Fault = (Range<usize>, String);

impl Config {
    /// Reads `given`, else the nearest file in or above the working directory, if there is one.
    /// An error points into `sources`.
    pub fn load(given: Option<&Path>, sources: &mut Sources) -> Result<Self, Diagnostic> {
        let Some(path) = given.map(Path::to_owned).or_else(nearest) else {
            return Ok(Self::default());
        };
        let source = sources.add(input::read(&path, &Limits::default())?);
        Self::parse(sources[source].text(), input::folder_of(&path)).map_err(|(range, message)| {
            if roots::may_quote(&path) {
                return Diagnostic::error(Code::Usage, message).at(Span::new(source, range), "");
            }
            Diagnostic::error(Code::Usage, format!("{} is not valid", input::name(&path)))
                .note("it leads outside the project, or to an ignored file, so it is not quoted")
                .help("to see the fault, give the file that it leads to with `--config`")
        })
    }

    fn parse(text: &str, folder: &Path) -> Result<Self, Fault> {
        let written: Written = toml::from_str(text)
            .map_err(|error| (error.span().unwrap_or_default(), error.message().to_owned()))?;
        let patterns =
            written.exclude.iter().map(|pattern| check(pattern, |p| Excludes::pattern(p)));
        let require = written.require.iter().map(|name| check(name, |n| Notation::named(n)));
        let mut config = Self {
            excludes: Excludes::new(folder, &patterns.collect::<Result<Vec<_>, _>>()?)
                .map_err(|message| (0..0, message))?,
            code: written.code.then(|| folder.to_owned()),
            require: require.collect::<Result<_, _>>()?,
            ..Self::default()
        };
        for (lint, level) in &written.lints {
            let lint = check(lint, |name| Levels::lint_named(name))?;
            config.levels.set(lint, check(level, |name| Level::named(name))?);
        }
        for (limit, value) in &written.limits {
            let limit = check(limit, |name| Limit::named(name))?;
            config.limits.set(limit, check(value, |n| limit.setting(&n.to_string()))?);
        }
        Ok(config)
    }
}

fn check<T, U>(value: &Spanned<T>, read: impl Fn(&T) -> Result<U, String>) -> Result<U, Fault> {
    read(value.get_ref()).map_err(|message| (value.span(), message))
}

/// The path is relative, so that messages are the same on every machine.
fn nearest() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let up = here.ancestors().position(|folder| folder.join(roots::SETTINGS).is_file())?;
    Some(std::iter::repeat_n("..", up).chain([roots::SETTINGS]).collect())
}
