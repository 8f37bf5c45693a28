//! The canonical graph, its text (`triglot 1`) and its checksum.

use std::fmt::{self, Write};

use sha2::{Digest, Sha256};

use super::determinize::determinize;
use super::minimize::minimize;
use super::{Dfa, Exhausted, Nfa, State, Symbol};

/// A minimal automaton in canonical order. Two are equal exactly if they are isomorphic, which is
/// exactly if they have the same runs and ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Graph {
    /// The key of each symbol that a transition has, in UTF-8 byte order.
    keys: Vec<String>,
    dfa: Dfa,
}

impl Graph {
    /// `keys[s]` is the key of symbol `s` in `nfa`. Symbols with one key are one symbol.
    pub fn new(nfa: &Nfa, keys: &[String], budget: usize) -> Result<Self, Exhausted> {
        let mut sorted: Vec<&String> = keys.iter().collect();
        sorted.sort_unstable();
        sorted.dedup();
        let ranks: Vec<_> =
            keys.iter().map(|key| sorted.partition_point(|other| *other < key) as Symbol).collect();
        let mut dfa = minimize(&determinize(nfa, &ranks, budget)?, sorted.len());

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

    pub fn keys(&self) -> &[String] {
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

    /// Gives the canonical text a state at a time, so that a checksum need not hold all of it.
    fn each_piece(&self, mut take: impl FnMut(&str)) {
        take("triglot 1\n");
        let quoted: Vec<_> =
            self.keys.iter().map(|key| serde_json::Value::from(key.as_str()).to_string()).collect();
        let mut piece = String::new();
        for state in 0..self.dfa.states() as State {
            piece.clear();
            if self.dfa.may_end(state) {
                _ = writeln!(piece, "{state} end");
            }
            for &(symbol, to) in self.dfa.transitions(state) {
                _ = writeln!(piece, "{state} {} {to}", quoted[symbol as usize]);
            }
            take(&piece);
        }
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
