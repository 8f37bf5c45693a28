//! Regenerates one encoding from another.
