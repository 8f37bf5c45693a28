//! Turns sources into encodings, and groups the encodings that should agree.

mod affinity;
mod captions;
mod copies;
mod decoding;
mod encoding;
mod grouping;
mod hint;
mod lenders;
mod load;
mod parts;
mod passed_over;
mod reading;
mod search;
mod stray_rows;
mod subject;
mod tables;
#[cfg(test)]
mod tests;
mod title;

pub use affinity::are_twins;
pub use encoding::{Content, Encoding, EncodingId, Sketch};
pub use grouping::{Groups, Spec};
pub use load::{Input, Project};
pub use search::{Hit, Sift};
pub use subject::{Subject, Subjects};
pub use title::{stem, title};
