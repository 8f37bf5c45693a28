//! The stable name of each kind of diagnostic.

macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $variant:ident = $name:literal,)+) => {
        /// Programs and `allow` directives rely on these names, so none is ever removed.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code {
            $($(#[doc = $doc])+ $variant,)+
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

codes! {
    /// The text breaks the rules of its notation.
    Syntax = "syntax",
    /// The text is valid, but uses something whose meaning triglot cannot state.
    Unsupported = "unsupported",
    /// A grammar departs from its standard in a way that leaves its meaning clear.
    Nonstandard = "nonstandard",
    /// Mermaid accepts this line, but reads something other than what it seems to say.
    Misread = "misread",
    /// A stroke or word of a text diagram belongs to no box or arrow.
    Untraceable = "untraceable",
    /// A spot in a drawing can be read in more than one way.
    Ambiguous = "ambiguous",
    /// A text diagram has lost the blanks that held its columns together.
    Alignment = "alignment",
    /// Text near a drawing was taken for a title, legend or margin note, and means nothing.
    Aside = "aside",
    /// The input is past a limit.
    Limit = "limit",
    /// The output could not say everything that the input says.
    Lossy = "lossy",
    /// A text diagram could not be made as narrow as was asked.
    Width = "width",
    /// The diagram is larger than Mermaid will draw.
    MermaidSize = "mermaid-size",
    /// A file could not be read or written.
    Io = "io",
    /// The command was asked for something that it cannot do.
    Usage = "usage",
    /// A directive is unknown or malformed, or matches nothing in its block.
    Directive = "directive",
    /// One encoding allows a run that another does not.
    Mismatch = "mismatch",
    /// Two encodings allow the same runs, but those runs pass through differently named states.
    Names = "names",
    /// One twin has an arrow that another lacks.
    Unmatched = "unmatched",
    /// Two encodings quote one string, and spell it differently.
    Spelling = "spelling",
    /// No run reaches an arrow, so nothing verifies it.
    Unreachable = "unreachable",
    /// A spec holds no symbols, so there is nothing to compare.
    NoSymbols = "no-symbols",
    /// The encodings could be neither proved equivalent nor told apart.
    Undecided = "undecided",
    /// An encoding marks no end, so it is compared on its runs only.
    NoEnd = "no-end",
    /// Arrow labels were compared with nothing.
    UnverifiedLabels = "unverified-labels",
    /// A drawing took a labelled start or end from its twin.
    Borrowed = "borrowed",
    /// Only one twin shows a box name.
    Renamed = "renamed",
    /// A Mermaid box goes by its id, because another encoding uses that and not its label.
    NamedById = "named-by-id",
    /// A link has no head, so it runs in reading order.
    Headless = "headless",
    /// The start rule does not reach another rule that nothing uses.
    SecondStart = "second-start",
    /// A rule is defined twice.
    Duplicate = "duplicate",
    /// A checksum covers these rules by name only.
    Kept = "kept",
    /// A block could have joined a spec, and did not.
    Ungrouped = "ungrouped",
    /// A table of forbidden transitions lists an arrow that a twin draws.
    Forbidden = "forbidden",
    /// A spec lacks a notation that is required.
    Incomplete = "incomplete",
    /// A pin does not hold the spec's checksum.
    StalePin = "stale-pin",
    /// A pin is a placeholder, is mistyped, or has no spec.
    BadPin = "bad-pin",
    /// A diagram shows little of its grammar.
    Shallow = "shallow",
    /// `sync` would rewrite this block or pin.
    Stale = "stale",
    /// `sync` cannot rewrite this block.
    Unsynced = "unsynced",
    /// The meaning changed between two versions.
    Changed = "changed",
    /// A grammar uses a name that nothing defines.
    Undefined = "undefined",
    /// The text cannot be derived from the rule.
    NoMatch = "no-match",
    /// The spec does not allow an event of the log.
    NotAllowed = "not-allowed",
    /// A run of the log stops short of an end.
    Unfinished = "unfinished",
    /// No run of the log takes a transition.
    Uncovered = "uncovered",
}

impl Code {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// Whether an error with this code leaves the question open, rather than answering it.
    pub fn prevents_verdict(self) -> bool {
        matches!(
            self,
            Self::Syntax
                | Self::Unsupported
                | Self::Untraceable
                | Self::Ambiguous
                | Self::Alignment
                | Self::Limit
                | Self::Lossy
                | Self::Io
                | Self::Usage
                | Self::Directive
                | Self::Undecided
                | Self::Unsynced
        )
    }
}
