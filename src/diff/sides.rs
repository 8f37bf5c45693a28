//! The indexes of the two versions, wherever something comes in twos.

pub const OLD: usize = 0;
pub const NEW: usize = 1;
