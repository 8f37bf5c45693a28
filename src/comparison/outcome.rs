//! What comparing one spec came to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use super::facet::Facet;
use super::pair::Differences;
use super::twins::Overlap;
use crate::automata::{Checksum, Graph, Key};
use crate::base::{Diagnostic, Span};
use crate::meaning::{Keying, Level, Machine, View};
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
    /// The pairs of encodings that differ.
    pub pairs: Vec<Pair>,
    /// Texts that only one of two grammars matches.
    pub texts: Vec<Vec<Key>>,
    /// Whether each facet that the encodings have was compared.
    pub facets: BTreeMap<Facet, bool>,
    /// Whether composite states had to be left as in UML.
    pub as_uml: bool,
    /// The arrows that `except` took out of the comparison.
    pub waived: Vec<[String; 2]>,
    /// Each table in code with a state that was taken for the start, and that state.
    pub starts: Vec<(EncodingId, String)>,
    /// The place of each pin that holds, and what it leaves out.
    pub held: Vec<(Span, Vec<String>)>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct Checked {
    pub id: EncodingId,
    /// `None` for a grammar.
    pub reading: Option<Reading>,
    pub view: Option<View>,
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
        let authority = self.encodings.iter().find(|checked| Some(checked.id) == self.authority)?;
        authority.checksum().filter(|_| self.verdict == Verdict::Equivalent)
    }

    /// The names of the facets that were compared, whatever came of it.
    pub fn compared(&self) -> Vec<&'static str> {
        self.facets.iter().filter(|(_, compared)| **compared).map(|(it, _)| it.name()).collect()
    }

    /// The names of the facets on which the encodings are proved to agree.
    pub fn verified(&self) -> Vec<&'static str> {
        if self.verdict == Verdict::Equivalent { self.compared() } else { Vec::new() }
    }

    /// The names of the facets that some encoding has, and that were compared with nothing.
    pub fn unverified(&self) -> Vec<&'static str> {
        self.facets.iter().filter(|(_, compared)| !**compared).map(|(it, _)| it.name()).collect()
    }

    /// The runs on which encodings differ, shortest first and then in key order.
    pub fn differences(&self) -> Vec<&[Key]> {
        let found = self.pairs.iter().map(|pair| &pair.differences);
        let runs = found.flat_map(|found| {
            let misplaced = found.misplaced.iter().map(|it| &it.keys);
            found.runs.iter().map(|run| &run.keys).chain(misplaced)
        });
        let mut runs = Vec::from_iter(runs.chain(&self.texts).map(Vec::as_slice));
        runs.sort_by_key(|&run| (run.len(), run));
        runs.dedup();
        runs
    }

    /// The arrows that one twin has and another lacks, as the keys of their states.
    pub fn unmatched(&self) -> BTreeSet<[&str; 2]> {
        let twins = self.pairs.iter().filter_map(|pair| pair.differences.arrows.as_ref());
        let unmatched = twins.filter(|arrows| arrows.differ).flat_map(|arrows| {
            let all = arrows.each(&arrows.unmatched).filter(|(_, it)| it.is_between_states());
            all.map(|(at, arrow)| arrows.sides[at].keys(arrow))
        });
        unmatched.collect()
    }
}

/// Two members, and what comparing them found.
#[derive(Debug)]
pub struct Pair {
    /// The authority first, if it is one of them.
    pub members: [usize; 2],
    pub overlap: Overlap,
    pub differences: Differences,
}
