//! What the lines of a state diagram say.

use crate::base::{Span, Text};
use crate::models::drawing::Kind;

/// One mention of a state, or of `[*]`.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub id: &'a str,
    pub span: Span,
}

pub enum Statement<'a> {
    State(Mention<'a>, Kind),
    Description(Mention<'a>, Text),
    Arrow {
        from: Mention<'a>,
        to: Mention<'a>,
        label: Text,
        span: Span,
    },
    /// `state id {`. It is `concurrent` if `--` parts it into regions.
    Open {
        state: Mention<'a>,
        concurrent: bool,
    },
    Divider(Span),
    Close,
}
