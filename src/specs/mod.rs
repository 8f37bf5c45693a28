//! Turns sources into encodings, and groups the encodings that should agree.

mod encoding;
mod load;

pub use encoding::{Content, Encoding, EncodingId};
pub use load::{File, Include, Input, Project};
