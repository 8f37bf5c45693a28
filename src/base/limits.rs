//! Bounds on input and work. Past one, the answer is a refusal that names it.
//!
//! `docs/diagnostics.md` states them for users, and a test holds that page to this list.

use super::{Code, Diagnostic, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    FileSize,
    DocumentSize,
    CodeSize,
    Nesting,
    Repetition,
    Tokens,
    Boxes,
    Arrows,
    Cells,
    States,
    Concurrency,
    LayoutSize,
    Work,
    Counter,
}

impl Limit {
    pub const ALL: [Self; 14] = [
        Self::FileSize,
        Self::DocumentSize,
        Self::CodeSize,
        Self::Nesting,
        Self::Repetition,
        Self::Tokens,
        Self::Boxes,
        Self::Arrows,
        Self::Cells,
        Self::States,
        Self::Concurrency,
        Self::LayoutSize,
        Self::Work,
        Self::Counter,
    ];

    /// The setting's name, what it counts, and its default.
    fn facts(self) -> (&'static str, &'static str, usize) {
        match self {
            Self::FileSize => ("file-size", "bytes in one file", 150_000_000),
            Self::DocumentSize => ("document-size", "bytes in one document", 30_000_000),
            Self::CodeSize => ("code-size", "bytes in one source file", 2_000_000),
            Self::Nesting => ("nesting", "levels of nesting", 100),
            Self::Repetition => ("repetition", "repetitions of one element", 1_000_000),
            Self::Tokens => ("tokens", "tokens in one grammar", 2_000_000),
            Self::Boxes => ("boxes", "boxes in one drawing", 1_500_000),
            Self::Arrows => ("arrows", "arrows in one drawing", 5_000_000),
            Self::Cells => {
                ("cells", "character cells in one text diagram, list or table", 4_000_000)
            }
            Self::States => ("states", "states in one automaton", 4_000_000),
            Self::Concurrency => ("concurrency", "combinations of concurrent states", 1_000_000),
            Self::LayoutSize => ("layout-size", "boxes and arrows in one layout", 10_000),
            Self::Work => ("work", "steps of work to match one text", 150_000_000),
            Self::Counter => ("counter", "as the size of one counter", 1_000_000_000),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// The limit with this name, or why there is none.
    pub fn named(name: &str) -> Result<Self, String> {
        let limit = Self::ALL.into_iter().find(|limit| limit.name() == name);
        limit.ok_or(format!("the limits are {}", Self::ALL.map(Self::name).join(", ")))
    }

    /// The number in `value`, or why this limit cannot be set to it.
    pub fn setting(self, value: &str) -> Result<usize, String> {
        let setting = value.parse().ok().filter(|&setting| setting <= self.ceiling());
        setting.ok_or(format!("expected a number from 0 to {}", self.ceiling()))
    }

    /// The highest setting that is safe. Each level of nesting takes room on the stack, and
    /// offsets and state numbers have 32 bits. A guard tells numbers of 15 digits apart.
    pub fn ceiling(self) -> usize {
        match self {
            Self::Nesting => 1000,
            Self::Counter => 10usize.saturating_pow(15),
            _ => i32::MAX as usize,
        }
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

    /// No value takes a limit past its ceiling.
    pub fn set(&mut self, limit: Limit, value: usize) {
        self.0[limit as usize] = value.min(limit.ceiling());
    }

    /// Refuses an `amount` that is past the limit, pointing at `span`.
    #[inline]
    pub fn check(&self, limit: Limit, amount: usize, span: Span) -> Result<(), Diagnostic> {
        if amount > self.get(limit) { Err(self.refusal(limit).at(span, "")) } else { Ok(()) }
    }

    /// The count that `digits`, which are decimal, stand for. Only one past 32 bits is refused
    /// here, since a bound such as `*16777215OCTET` costs nothing until its rule is opened.
    pub fn count(&self, digits: &str, span: Span) -> Result<u32, Diagnostic> {
        digits.parse().map_err(|_| self.refusal(Limit::Repetition).at(span, ""))
    }

    pub fn refusal(&self, limit: Limit) -> Diagnostic {
        let ((name, counts, _), setting) = (limit.facts(), self.get(limit));
        let help = match setting < limit.ceiling() {
            true => format!("raise the limit with `--limit {name}=N`"),
            false => format!("`--limit {name}={setting}` is the highest setting"),
        };
        Diagnostic::error(Code::Limit, format!("more than {setting} {counts}")).help(help)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_states_each_limit_as_it_is() {
        let page = include_str!("../../docs/diagnostics.md");
        let rows = page.lines().skip_while(|line| !line.starts_with("| name")).skip(2);
        let stated: Vec<_> = rows
            .take_while(|line| line.starts_with('|'))
            .map(|line| Vec::from_iter(line.split('|').map(str::trim)))
            .map(|cells| (cells[1].trim_matches('`'), cells[3], cells[2].replace(',', "")))
            .collect();
        let facts = Limit::ALL.map(Limit::facts);
        assert_eq!(stated, facts.map(|(name, counts, most)| (name, counts, most.to_string())));
        assert!(page.contains(&format!("`nesting` goes up to {}", Limit::Nesting.ceiling())));
    }
}
