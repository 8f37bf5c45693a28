//! Which codes are lints, and how much each matters.

use std::collections::BTreeMap;

use crate::base::wording::{nearest, quoted};
use crate::base::{Code, Diagnostic, Severity};

/// What becomes of a lint.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Allow,
    Note,
    Warning,
    Error,
}

impl Level {
    const ALL: [Self; 4] = [Self::Allow, Self::Note, Self::Warning, Self::Error];

    /// The level that `lint` gives a code unless told otherwise. `None` if the code is no lint, so
    /// that no setting can silence a difference, or something that could not be read.
    pub fn of(code: Code) -> Option<Self> {
        match code {
            Code::Undefined | Code::Duplicate | Code::EmptyRange | Code::DeadGuard => {
                Some(Self::Error)
            }
            Code::Nonstandard
            | Code::Misread
            | Code::Aside
            | Code::MermaidSize
            | Code::Unreachable
            | Code::Isolated
            | Code::Endless
            | Code::TwoWays
            | Code::GuardGap
            | Code::Unanswered
            | Code::NoEnd
            | Code::UnverifiedLabels
            | Code::Borrowed
            | Code::Renamed
            | Code::NamedById
            | Code::Headless
            | Code::Unused
            | Code::NeverEnding
            | Code::NoBase
            | Code::Ungrouped
            | Code::Forbidden => Some(Self::Warning),
            Code::Extension => Some(Self::Note),
            Code::StuckError => Some(Self::Allow),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        self.severity().map_or("allow", Severity::name)
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let level = Self::ALL.into_iter().find(|level| level.name() == name);
        level.ok_or_else(|| format!("the levels are {}", Self::ALL.map(Self::name).join(", ")))
    }

    fn severity(self) -> Option<Severity> {
        match self {
            Self::Allow => None,
            Self::Note => Some(Severity::Note),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

/// The levels that a user has chosen.
#[derive(Debug, Clone, Default)]
pub struct Levels(BTreeMap<Code, Level>);

impl Levels {
    /// The code of a lint, or why `name` is none.
    pub fn lint_named(name: &str) -> Result<Code, String> {
        let lints = Code::ALL.iter().filter(|&&code| Level::of(code).is_some());
        match Code::named(name) {
            Some(code) if Level::of(code).is_some() => Ok(code),
            Some(_) => Err(format!("`{name}` is no lint, so its level is fixed")),
            None => Err(match nearest(name, lints.map(|code| code.name())) {
                Some(near) => format!("there is no lint {}; did you mean `{near}`?", quoted(name)),
                None => format!("there is no lint {}; `triglot explain` lists them", quoted(name)),
            }),
        }
    }

    pub fn set(&mut self, code: Code, level: Level) {
        self.0.insert(code, level);
    }

    pub fn allows(&self, code: Code) -> bool {
        self.0.get(&code) == Some(&Level::Allow)
    }

    /// Gives each lint the level that `lint` reports it at.
    pub fn apply_alone(&self, diagnostics: &mut Vec<Diagnostic>) {
        self.apply(diagnostics, |default, found| match default {
            Level::Warning => Some(found),
            other => other.severity(),
        });
    }

    /// Gives each lint the level that `check` reports it at. What the user did not choose is a
    /// warning at most, and what `lint` only notes is left out.
    pub fn apply_in_check(&self, diagnostics: &mut Vec<Diagnostic>) {
        self.apply(diagnostics, |default, found| {
            matches!(default, Level::Warning | Level::Error).then_some(found)
        });
    }

    fn apply(
        &self,
        diagnostics: &mut Vec<Diagnostic>,
        unchosen: impl Fn(Level, Severity) -> Option<Severity>,
    ) {
        diagnostics.retain_mut(|found| {
            // What is an error already has had its say in a verdict.
            let default = Level::of(found.code).filter(|_| found.severity != Severity::Error);
            let Some(default) = default else { return true };
            let severity = match self.0.get(&found.code) {
                Some(chosen) => chosen.severity(),
                None => unchosen(default, found.severity),
            };
            severity.map(|severity| found.severity = severity).is_some()
        });
    }
}
