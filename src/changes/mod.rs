//! What changed in meaning between two versions.
