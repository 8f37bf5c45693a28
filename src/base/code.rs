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
}
