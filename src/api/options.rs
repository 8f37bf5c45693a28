//! The settings that flags and `triglot.toml` give.

use crate::base::{self, Code, Limit, Limits};
use crate::comparison;
use crate::lints::{Level, Levels};
use crate::notations::Notation;
use crate::reports::Diagnostic;

/// What fails, and how large the input may be. Settings have the names that the flags give them,
/// and a name that is not known is refused.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub(crate) judging: comparison::Options,
    pub(crate) limits: Limits,
    pub(crate) code: bool,
}

impl Options {
    /// Warnings fail too, as with `--strict`.
    #[must_use]
    pub fn strict(mut self, strict: bool) -> Self {
        self.judging.strict = strict;
        self
    }

    /// Lists what is otherwise only counted, as `--verbose` does.
    #[must_use]
    pub fn verbose(mut self, verbose: bool) -> Self {
        self.judging.verbose = verbose;
        self
    }

    /// Searches the source files among the sources for each drawing's table, and reads the
    /// diagrams in their comments, as `--code` does.
    #[must_use]
    pub fn code(mut self, code: bool) -> Self {
        self.code = code;
        self
    }

    /// Every spec must have this notation, as with `--require`.
    pub fn require(mut self, notation: &str) -> Result<Self, Diagnostic> {
        self.judging.require.push(Notation::named(notation).map_err(usage)?);
        Ok(self)
    }

    /// Sets a lint to `allow`, `note`, `warning` or `error`, as `--lint` does.
    pub fn lint(mut self, code: &str, level: &str) -> Result<Self, Diagnostic> {
        let code = Levels::lint_named(code).map_err(usage)?;
        self.judging.levels.set(code, Level::named(level).map_err(usage)?);
        Ok(self)
    }

    /// Changes a limit, as `--limit` does.
    pub fn limit(mut self, name: &str, value: usize) -> Result<Self, Diagnostic> {
        let limit = Limit::named(name).map_err(usage)?;
        self.limits.set(limit, limit.setting(&value.to_string()).map_err(usage)?);
        Ok(self)
    }
}

fn usage(message: String) -> Diagnostic {
    Diagnostic::unplaced(base::Diagnostic::error(Code::Usage, message))
}
