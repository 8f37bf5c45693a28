//! Turns results into text for people and for programs.

pub mod human;
pub mod json;
pub mod parsed;
pub mod summary;
