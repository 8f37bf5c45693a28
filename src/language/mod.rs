//! The texts that a grammar matches.
