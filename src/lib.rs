//! Proves that the encodings of one machine agree, or shows the shortest run on which they differ.
#![allow(dead_code, unused_imports)]

mod base;
mod layout;
mod models;
mod notations;
