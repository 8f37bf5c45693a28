//! The characters that a stretch of XML stands for, each with its place in the source.
//!
//! The XML parser gives decoded text without places, so content is decoded here instead.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::{Excerpt, SourceId};
use crate::documents::escapes;

pub const CDATA: (&str, &str) = ("<![CDATA[", "]]>");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Text,
    Cdata,
    Entity,
    Comment,
    Open,
    Close,
    /// A tag that closes itself.
    Empty,
    /// A declaration or processing instruction.
    Other,
}

/// Cuts a range of `text` into pieces. It accepts anything, and leaves faults to the parser.
pub fn pieces(text: &str, range: Range<usize>) -> impl Iterator<Item = (Piece, Range<usize>)> {
    let mut at = range.start;
    std::iter::from_fn(move || {
        let rest = text.get(at..range.end).filter(|rest| !rest.is_empty())?;
        let through = |closer: &str| rest.find(closer).map_or(rest.len(), |end| end + closer.len());
        let (piece, length) = if rest.starts_with(CDATA.0) {
            (Piece::Cdata, through(CDATA.1))
        } else if let Some(inside) = rest.strip_prefix("<!--") {
            (Piece::Comment, inside.find("-->").map_or(rest.len(), |end| end + "<!---->".len()))
        } else if rest.starts_with("<?") {
            (Piece::Other, through("?>"))
        } else if rest.starts_with('<') {
            tag(rest)
        } else if let Some(name) = rest.strip_prefix('&') {
            let end = name.find(|c: char| !c.is_alphanumeric() && !"#-_.:".contains(c));
            let end = end.filter(|&end| name[end..].starts_with(';'));
            end.map_or((Piece::Text, 1), |end| (Piece::Entity, end + 2))
        } else {
            (Piece::Text, rest.find(['<', '&']).unwrap_or(rest.len()))
        };
        at += length;
        Some((piece, at - length..at))
    })
}

fn tag(text: &str) -> (Piece, usize) {
    let mut quote = None;
    let end = text.find(|c| {
        match quote {
            Some(open) if open == c => quote = None,
            None if c == '"' || c == '\'' => quote = Some(c),
            _ => {}
        }
        // The declarations in a DOCTYPE's brackets are pieces of their own.
        quote.is_none() && (c == '>' || c == '[')
    });
    let tag = &text[..end.map_or(text.len(), |end| end + 1)];
    let piece = match tag.as_bytes() {
        [_, b'!', ..] => Piece::Other,
        [_, b'/', ..] => Piece::Close,
        [.., b'/', b'>'] => Piece::Empty,
        _ => Piece::Open,
    };
    (piece, tag.len())
}

/// The name of the element that a tag opens or closes.
pub fn name(tag: &str) -> &str {
    let name = tag.trim_start_matches(['<', '/']);
    name.split(|c: char| c.is_whitespace() || c == '/' || c == '>').next().unwrap_or("")
}

pub struct Decoder<'a> {
    source: SourceId,
    text: &'a str,
    entities: FxHashMap<&'a str, char>,
}

impl<'a> Decoder<'a> {
    /// Knows the standard entities, and those that `text` declares to be one character.
    pub fn new(source: SourceId, text: &'a str) -> Self {
        let mut decoder = Self { source, text, entities: FxHashMap::default() };
        let prolog = pieces(text, 0..text.len()).take_while(|(piece, _)| *piece != Piece::Open);
        for declaration in prolog.filter_map(|(_, range)| text[range].strip_prefix("<!ENTITY")) {
            let Some((name, value)) = declaration.trim().split_once(char::is_whitespace) else {
                continue;
            };
            let value = value.trim_end_matches('>').trim().trim_matches(['"', '\'']);
            let value = value.parse().ok().or_else(|| decoder.entity(value));
            decoder.entities.extend(value.map(|value| (name, value)));
        }
        decoder
    }

    /// The text in a range, and where the first entity stands that could not be decoded.
    pub fn content(&self, range: Range<usize>) -> (Excerpt, Option<Range<usize>>) {
        let mut content = Excerpt::at(self.source, range.start);
        let mut unknown = None;
        for (piece, range) in pieces(self.text, range) {
            if !self.push(&mut content, piece, range.clone()) {
                unknown.get_or_insert(range);
            }
        }
        (content, unknown)
    }

    /// The text of the whole document and of its comments, with each paragraph on its own lines.
    pub fn prose(&self) -> Excerpt {
        let mut prose = Excerpt::at(self.source, 0);
        for (piece, range) in pieces(self.text, 0..self.text.len()) {
            let text = &self.text[range.clone()];
            let is_tag = matches!(piece, Piece::Open | Piece::Close | Piece::Empty);
            if piece == Piece::Comment
                || is_tag && !matches!(name(text), "tt" | "strong" | "em" | "spanx")
            {
                prose.push("\n", range.start);
            }
            if piece == Piece::Comment {
                prose.push(text, range.start);
                prose.push("\n", range.end - 1);
            }
            self.push(&mut prose, piece, range);
        }
        prose
    }

    /// Adds what a piece stands for. Returns false for an entity that is not known.
    fn push(&self, excerpt: &mut Excerpt, piece: Piece, range: Range<usize>) -> bool {
        let text = &self.text[range.clone()];
        match piece {
            Piece::Text => excerpt.push(text, range.start),
            Piece::Cdata => {
                let inside = &text[CDATA.0.len()..];
                excerpt.push(
                    inside.strip_suffix(CDATA.1).unwrap_or(inside),
                    range.start + CDATA.0.len(),
                );
            }
            Piece::Entity => {
                let Some(c) = self.entity(text).filter(|c| c.len_utf8() <= text.len()) else {
                    excerpt.push(text, range.start);
                    return false;
                };
                excerpt.push(c.encode_utf8(&mut [0; 4]), range.start);
            }
            // A reference is shown as a citation, and two prose values may differ in nothing else.
            Piece::Empty if name(text) == "xref" => {
                if let Some((_, rest)) = text.split_once("target=\"") {
                    excerpt.push(rest.split('"').next().unwrap_or(""), range.end - rest.len());
                }
            }
            _ => {}
        }
        true
    }

    fn entity(&self, reference: &str) -> Option<char> {
        let name = reference.strip_prefix('&')?.strip_suffix(';')?;
        self.entities.get(name).copied().or_else(|| escapes::entity(name))
    }
}
