//! The canonical graph, its text (`triglot 1`) and its checksum.

use std::fmt;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::determinize::determinize;
use super::minimize::{minimize, minimizes_to};
use super::{Dfa, Exhausted, Key, Nfa, State, Symbol};

/// The canonical text is handed on in pieces of about this many bytes.
const PIECE: usize = 1 << 14;

/// A minimal automaton in canonical order. Two are equal exactly if they are isomorphic, which is
/// exactly if they have the same runs and ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Graph {
    /// The key of each symbol that a transition has, in order.
    keys: Vec<Key>,
    dfa: Dfa,
}

impl Graph {
    /// `keys[s]` is the key of symbol `s` in `nfa`. Symbols with one key are one symbol.
    pub fn new(nfa: &Nfa, keys: &[Key], budget: usize) -> Result<Self, Exhausted> {
        Self::unminimized(nfa, keys, budget).map(Self::minimized)
    }

    /// As [`Self::new`], but quicker where the result is `expected`, which it then shares.
    pub fn expecting(
        expected: &Arc<Self>,
        nfa: &Nfa,
        keys: &[Key],
        budget: usize,
    ) -> Result<Arc<Self>, Exhausted> {
        let graph = Self::unminimized(nfa, keys, budget)?;
        let same = graph.keys == expected.keys && minimizes_to(&graph.dfa, &expected.dfa);
        Ok(if same { expected.clone() } else { Arc::new(graph.minimized()) })
    }

    fn unminimized(nfa: &Nfa, keys: &[Key], budget: usize) -> Result<Self, Exhausted> {
        let mut sorted: Vec<&Key> = keys.iter().collect();
        sorted.sort_unstable();
        sorted.dedup();
        let ranks: Vec<_> =
            keys.iter().map(|key| sorted.partition_point(|other| *other < key) as Symbol).collect();
        let mut dfa = determinize(nfa, &ranks, budget)?;

        let mut used = vec![false; sorted.len()];
        dfa.transitions.iter().for_each(|&(symbol, _)| used[symbol as usize] = true);
        let (mut keys, mut renamed) = (Vec::new(), Vec::new());
        for (key, used) in sorted.into_iter().zip(used) {
            renamed.push(keys.len() as Symbol);
            keys.extend(used.then(|| key.clone()));
        }
        dfa.transitions.iter_mut().for_each(|(symbol, _)| *symbol = renamed[*symbol as usize]);
        Ok(Self { keys, dfa })
    }

    fn minimized(self) -> Self {
        Self { dfa: minimize(self.dfa, self.keys.len()), keys: self.keys }
    }

    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    pub fn dfa(&self) -> &Dfa {
        &self.dfa
    }

    pub fn has_end(&self) -> bool {
        self.dfa.ends.contains(&true)
    }

    /// For a graph with no end: the same runs, each of which may end. It is still minimal, since
    /// ends told no states apart before and tell none apart now.
    pub fn ending_anywhere(&self) -> Self {
        let mut graph = self.clone();
        graph.dfa.ends.fill(true);
        graph
    }

    pub fn checksum(&self) -> Checksum {
        let mut hasher = Sha256::new();
        self.each_piece(|piece| hasher.update(piece));
        Checksum(hex::encode(hasher.finalize()))
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        self.each_piece(|piece| text.push_str(piece));
        text
    }

    /// Gives the canonical text in pieces, so that a checksum need not hold all of it.
    fn each_piece(&self, mut take: impl FnMut(&str)) {
        let quote = |key: &Key| format!(" {} ", serde_json::Value::from(key.text()));
        let quoted: Vec<_> = self.keys.iter().map(quote).collect();
        let (mut source, mut target) = (itoa::Buffer::new(), itoa::Buffer::new());
        let mut piece = "triglot 1\n".to_owned();
        for state in 0..self.dfa.states() as State {
            let source = source.format(state);
            if self.dfa.may_end(state) {
                piece.extend([source, " end\n"]);
            }
            for &(symbol, to) in self.dfa.transitions(state) {
                piece.extend([source, &quoted[symbol as usize], target.format(to), "\n"]);
            }
            if piece.len() >= PIECE {
                take(&piece);
                piece.clear();
            }
        }
        take(&piece);
    }
}

/// The SHA-256 of a canonical text. It is shown as its first 16 hex digits.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checksum(String);

impl Checksum {
    /// All 64 digits, in lower case.
    pub fn digits(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0[..16])
    }
}
