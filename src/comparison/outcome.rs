//! What comparing one spec came to.

use std::sync::Arc;

use crate::automata::{Checksum, Graph, Key};
use crate::base::Diagnostic;
use crate::documents::Pin;
use crate::meaning::{Keying, Level, Machine};
use crate::models::Reading;
use crate::project::EncodingId;

/// Whether the encodings of a spec agree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// They are proved to have the same runs.
    Equivalent,
    /// A difference was found.
    Different,
    /// None was found, but something could not be read or compared.
    Undecided,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Equivalent => "equivalent",
            Self::Different => "different",
            Self::Undecided => "undecided",
        }
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub name: String,
    pub verdict: Verdict,
    pub encodings: Vec<Checked>,
    /// `None` if no member could be compared.
    pub authority: Option<EncodingId>,
    /// The level at which the grammar was compared.
    pub level: Level,
    /// The names of the rules that count as one symbol each.
    pub kept: Vec<String>,
    /// Runs of keys, shortest first and then in key order.
    pub differences: Vec<Vec<Key>>,
    /// The arrows that one twin has and another lacks, as the keys of their boxes.
    pub unmatched: Vec<[String; 2]>,
    pub pins: Vec<Pin>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct Checked {
    pub id: EncodingId,
    /// `None` for a grammar.
    pub reading: Option<Reading>,
    /// `None` if the encoding could not be compared.
    pub canonical: Option<(Arc<Graph>, Checksum)>,
    /// What the graph was made from, which leads back to states and places in the source.
    pub machine: Option<(Arc<Machine>, Arc<Keying>)>,
    /// Whether it was found to differ from the authority.
    pub stale: bool,
}

impl Checked {
    pub fn checksum(&self) -> Option<&Checksum> {
        self.canonical.as_ref().map(|(_, checksum)| checksum)
    }
}

impl Outcome {
    /// The checksum that all encodings share, if they are equivalent.
    pub fn checksum(&self) -> Option<&Checksum> {
        self.encodings.first()?.checksum().filter(|_| self.verdict == Verdict::Equivalent)
    }
}

/// What the steps of a comparison find.
#[derive(Debug, Default)]
pub struct Findings {
    pub differences: Vec<Vec<Key>>,
    pub unmatched: Vec<[String; 2]>,
    /// The pairs of members that differ.
    pub differing: Vec<[usize; 2]>,
    pub diagnostics: Vec<Diagnostic>,
}
