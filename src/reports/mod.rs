//! Turns results into text for people and for programs.

pub mod human;
pub mod parsed;
