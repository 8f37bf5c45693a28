//! Faults that one encoding has on its own.
