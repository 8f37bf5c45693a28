//! The things that a verdict may or may not cover.

/// What two encodings can agree on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Facet {
    Arrows,
    States,
    Events,
    Guards,
    Actions,
}

impl Facet {
    pub fn name(self) -> &'static str {
        match self {
            Self::Arrows => "arrows",
            Self::States => "states",
            Self::Events => "events",
            Self::Guards => "guards",
            Self::Actions => "actions",
        }
    }
}
