//! The notations, and the names by which people call them.

/// The language that an encoding is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Notation {
    Abnf,
    Ebnf,
    /// A text diagram, with ASCII or Unicode strokes.
    Ascii,
    Mermaid,
    Table,
}

impl Notation {
    pub const ALL: [Self; 5] = [Self::Abnf, Self::Ebnf, Self::Ascii, Self::Mermaid, Self::Table];

    pub fn name(self) -> &'static str {
        match self {
            Self::Abnf => "abnf",
            Self::Ebnf => "ebnf",
            Self::Ascii => "ascii",
            Self::Mermaid => "mermaid",
            Self::Table => "table",
        }
    }

    /// What a message calls an encoding in this notation.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Abnf => "grammar",
            Self::Ebnf => "EBNF grammar",
            Self::Ascii => "text diagram",
            Self::Mermaid => "Mermaid diagram",
            Self::Table => "table",
        }
    }

    /// Whether authors give boxes ids beside their labels, as in `q[In stock?]`.
    pub fn has_ids(self) -> bool {
        self == Self::Mermaid
    }

    /// Whether every block in it is a grammar.
    pub fn is_grammar(self) -> bool {
        matches!(self, Self::Abnf | Self::Ebnf)
    }

    /// Whether a state may be drawn twice, to save a long line.
    pub fn repeats_states(self) -> bool {
        self == Self::Ascii
    }

    /// Whether authors often leave the start and the ends unmarked.
    pub fn omits_markers(self) -> bool {
        matches!(self, Self::Ascii | Self::Table)
    }

    /// The notation that a code block's tag or a file's extension names, in any case.
    pub fn tagged(tag: &str) -> Option<Self> {
        match tag.to_ascii_lowercase().as_str() {
            "abnf" | "abnf7230" | "abnf9110" => Some(Self::Abnf),
            "ebnf" => Some(Self::Ebnf),
            "ascii" | "ascii-art" | "aasvg" => Some(Self::Ascii),
            "mermaid" | "mmd" => Some(Self::Mermaid),
            _ => None,
        }
    }
}
