//! Bounds on input and work. Past one, the answer is a refusal that names it.

use super::{Code, Diagnostic, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    FileSize,
    Nesting,
    Arrows,
    Cells,
    States,
    Work,
}

impl Limit {
    pub const ALL: [Self; 6] =
        [Self::FileSize, Self::Nesting, Self::Arrows, Self::Cells, Self::States, Self::Work];

    /// The setting's name, what it counts, and its default.
    fn facts(self) -> (&'static str, &'static str, usize) {
        match self {
            Self::FileSize => ("file-size", "bytes in one file", 256 << 20),
            Self::Nesting => ("nesting", "levels of nesting", 100),
            Self::Arrows => ("arrows", "arrows in one drawing", 8_000_000),
            Self::Cells => ("cells", "character cells in one text diagram", 4_000_000),
            Self::States => ("states", "states in one automaton", 4_000_000),
            Self::Work => ("work", "steps of work to match one text", 150_000_000),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Limits([usize; Limit::ALL.len()]);

impl Default for Limits {
    fn default() -> Self {
        Self(Limit::ALL.map(|limit| limit.facts().2))
    }
}

impl Limits {
    pub fn get(&self, limit: Limit) -> usize {
        self.0[limit as usize]
    }

    pub fn set(&mut self, limit: Limit, value: usize) {
        self.0[limit as usize] = value;
    }

    /// Refuses an `amount` that is past the limit, pointing at `span`.
    pub fn check(&self, limit: Limit, amount: usize, span: Span) -> Result<(), Diagnostic> {
        if amount > self.get(limit) { Err(self.refusal(limit).at(span, "")) } else { Ok(()) }
    }

    pub fn refusal(&self, limit: Limit) -> Diagnostic {
        let (name, counts, _) = limit.facts();
        Diagnostic::error(Code::Limit, format!("more than {} {counts}", self.get(limit)))
            .help(format!("raise the limit with `--limit {name}=N`"))
    }
}
