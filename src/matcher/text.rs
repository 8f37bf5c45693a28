//! The text that is matched, and how a piece of one is shown.

use crate::models::characters::Characters;
use crate::models::grammar::{quote, range};

pub const CR: u32 = 0x0D;
pub const LF: u32 = 0x0A;

#[derive(Debug, Clone, Copy)]
pub enum Units<'a> {
    Chars(&'a str),
    Octets(&'a [u8]),
    /// A grammar may ask for numbers that are no characters.
    Codes(&'a [u32]),
}

#[derive(Debug, Clone, Copy)]
pub struct Text<'a> {
    pub units: Units<'a>,
    /// An LF with no CR before it may also be read as CR LF.
    pub lf: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Code(u32),
    /// A CR that may be read or passed over.
    MaybeCr,
}

impl<'a> Text<'a> {
    pub fn codes(codes: &'a [u32]) -> Self {
        Self { units: Units::Codes(codes), lf: false }
    }

    /// The offset of the end.
    pub(super) fn end(&self) -> usize {
        match self.units {
            Units::Chars(text) => text.len(),
            Units::Octets(octets) => octets.len(),
            Units::Codes(codes) => codes.len(),
        }
    }

    /// The code point at an offset, and the offset of the next.
    #[inline]
    pub(super) fn at(&self, offset: usize) -> Option<(u32, usize)> {
        match self.units {
            Units::Chars(text) => {
                text.get(offset..)?.chars().next().map(|c| (c.into(), offset + c.len_utf8()))
            }
            Units::Octets(octets) => octets.get(offset).map(|&octet| (octet.into(), offset + 1)),
            Units::Codes(codes) => codes.get(offset).map(|&code| (code, offset + 1)),
        }
    }

    /// What the matcher reads, and the offset of each.
    pub(super) fn each(self) -> impl Iterator<Item = (usize, Unit)> {
        let (mut offset, mut after_cr) = (0, false);
        std::iter::from_fn(move || {
            let (code, next) = self.at(offset)?;
            if self.lf && code == LF && !after_cr {
                after_cr = true;
                return Some((offset, Unit::MaybeCr));
            }
            after_cr = code == CR;
            Some((std::mem::replace(&mut offset, next), Unit::Code(code)))
        })
    }
}

/// One code point as ABNF writes it.
pub fn code_point(code: u32) -> String {
    match u8::try_from(code) {
        Ok(b'\t') => "HTAB".to_owned(),
        Ok(b'\n') => "LF".to_owned(),
        Ok(b'\r') => "CR".to_owned(),
        Ok(b' ') => "SP".to_owned(),
        Ok(b'"') => "DQUOTE".to_owned(),
        Ok(plain @ b'!'..=b'~') => quote(&char::from(plain).to_string(), false),
        _ => format!("%x{code:02X}"),
    }
}

/// A set of code points, in order and in few words.
pub fn code_points(set: &Characters) -> Vec<String> {
    let is_plain = |code| char::from_u32(code).is_some_and(|c| c.is_ascii_graphic() && c != '"');
    let words = |(first, last): (u32, u32)| match last - first {
        0..=2 => (first..=last).map(code_point).collect(),
        _ if is_plain(first) && is_plain(last) => {
            vec![format!("{}-{}", code_point(first), code_point(last))]
        }
        _ => vec![range(first, last)],
    };
    set.ranges().iter().copied().flat_map(words).collect()
}
