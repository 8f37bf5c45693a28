//! A place in a diagram's body, and the syntax that several types of diagram share.

use std::ops::Range;

use super::body::Body;
use super::words::{brief, entity_code, is_word, starts_any_case};
use crate::base::{Code, Diagnostic, Span};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub body: &'a Body<'a>,
    pub text: &'a str,
    /// Always on a character boundary.
    pub at: usize,
}

/// A `mermaid id["Title"] { … }` block, which draws another diagram inside a box.
pub struct Embedded<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub span: Span,
}

impl<'a> Cursor<'a> {
    /// A cursor on the header.
    pub fn new(body: &'a Body<'a>) -> Self {
        Self { body, text: body.text(), at: body.start }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.peek(), None | Some(b'\n'))
    }

    pub fn sees(&self, text: &str) -> bool {
        // These texts are a few bytes long, and a call to compare them would cost more than a loop.
        let rest = &self.text.as_bytes()[self.at..];
        rest.len() >= text.len() && rest.iter().zip(text.bytes()).all(|(&a, b)| a == b)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.sees(text) && self.advance(text.len())
    }

    pub fn eat_any_case(&mut self, word: &str) -> bool {
        starts_any_case(self.rest(), word) && self.advance(word.len())
    }

    /// Takes `word`, in any case, unless it is the start of a longer word.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.attempt(|cursor| cursor.eat_any_case(word) && !cursor.rest().starts_with(is_word))
    }

    /// Takes `word`, in any case, and the white space that must follow it.
    pub fn eat_spaced(&mut self, word: &str) -> bool {
        self.attempt(|cursor| cursor.eat_any_case(word) && (cursor.space() || cursor.at_line_end()))
    }

    /// Keeps the progress of `step` only if it succeeds.
    pub fn attempt(&mut self, step: impl FnOnce(&mut Self) -> bool) -> bool {
        let start = self.at;
        let matched = step(self);
        if !matched {
            self.at = start;
        }
        matched
    }

    fn advance(&mut self, length: usize) -> bool {
        self.at += length;
        true
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    pub fn take_char(&mut self) -> &'a str {
        self.take(self.rest().chars().next().map_or(0, char::len_utf8))
    }

    pub fn take_while(&mut self, mut keep: impl FnMut(char) -> bool) -> &'a str {
        self.take(self.rest().find(|c| !keep(c)).unwrap_or(self.rest().len()))
    }

    /// Takes text up to one of the ASCII `stops`. An entity code such as `#59;` never stops it.
    pub fn take_text(&mut self, stops: &[u8]) -> &'a str {
        let rest = self.rest();
        let mut length = 0;
        while let Some(byte) = rest.as_bytes().get(length) {
            let code = if *byte == b'#' { entity_code(&rest[length..]) } else { None };
            match code {
                Some(code) => length += code.len(),
                None if stops.iter().any(|stop| stop == byte) => break,
                None => length += 1,
            }
        }
        self.take(length)
    }

    pub fn take_line(&mut self) -> &'a str {
        self.take(memchr::memchr(b'\n', self.rest().as_bytes()).unwrap_or(self.rest().len()))
    }

    /// Takes the text before `closer`, and `closer` too. `opener` is where the construct began.
    pub fn take_until(&mut self, closer: &str, opener: usize) -> Result<&'a str, Diagnostic> {
        let Some(length) = self.rest().find(closer) else {
            return Err(self.unclosed(opener..self.at, closer));
        };
        let inside = self.take(length);
        self.at += closer.len();
        Ok(inside)
    }

    /// Passes blanks within the line, and says if there were any.
    pub fn blanks(&mut self) -> bool {
        !self.take_while(|c| c != '\n' && c.is_whitespace()).is_empty()
    }

    /// Passes white space, line ends included, and says if there was any.
    pub fn space(&mut self) -> bool {
        !self.take_while(char::is_whitespace).is_empty()
    }

    /// The cursor, past any white space.
    pub fn spaced(&mut self) -> &mut Self {
        self.space();
        self
    }

    /// Whether a `#` comment begins here.
    pub fn sees_hash_comment(&self) -> bool {
        self.sees("#") && entity_code(self.rest()).is_none()
    }

    pub fn text_since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    pub fn since(&self, start: usize) -> Span {
        self.body.span(start..self.at)
    }

    /// Takes an `accTitle` or `accDescr` statement, if one is here.
    pub fn accessibility(&mut self) -> Result<bool, Diagnostic> {
        let start = self.at;
        let mut opens =
            |word, mark| self.attempt(|it| it.eat_any_case(word) && it.spaced().eat(mark));
        if opens("accTitle", ":") || opens("accDescr", ":") {
            self.space();
            self.take_line();
        } else if opens("accDescr", "{") {
            self.take_until("}", start)?;
        }
        Ok(self.at > start)
    }

    /// Takes an embedded diagram, if one is here.
    pub fn embedded(
        &mut self,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Embedded<'a>>, Diagnostic> {
        let before = || self.text[..self.at].trim_end_matches([' ', '\t']);
        if !self.sees("mermaid ") || !before().ends_with('\n') {
            return Ok(None);
        }
        let mut ahead = *self;
        let head = ahead.take_line()["mermaid ".len()..].trim();
        let Some(head) = head.strip_suffix('{').filter(|head| !head.is_empty()) else {
            return Ok(None);
        };
        let opener = self.at..ahead.at;
        let (id, title) = head.split_once('[').unwrap_or((head, ""));
        let title = title.trim_end().trim_end_matches(']').trim().trim_matches('"');
        let mut depth = 1;
        while depth > 0 {
            if !ahead.space() {
                return Err(self.unclosed(opener, "}"));
            }
            depth -= usize::from(ahead.eat("}"));
            if depth > 0 {
                let line = ahead.take_line();
                depth += usize::from(line.trim_end().ends_with('{'));
            }
        }
        *self = ahead;
        let span = self.body.span(opener);
        warnings.push(
            Diagnostic::warning(Code::Unsupported, "an embedded diagram is read as one box")
                .at(span, "what it holds is not compared"),
        );
        Ok(Some(Embedded { id: id.trim(), title, span }))
    }

    /// An error for whatever is here in place of `wanted`.
    pub fn expected(&self, wanted: &str) -> Diagnostic {
        let mut ahead = *self;
        ahead.blanks();
        let start = ahead.at;
        if ahead.take_while(|c| c.is_alphanumeric() || c == '_').is_empty() && !ahead.at_line_end()
        {
            ahead.take_char();
        }
        let found = match ahead.text_since(start) {
            "" if start > self.at => "a blank at the end of the line".to_owned(),
            "" => "the end of the line".to_owned(),
            text => format!("`{}`", brief(text)),
        };
        Diagnostic::error(Code::Syntax, format!("expected {wanted}, found {found}"))
            .at(ahead.since(start), "")
    }

    pub fn unclosed(&self, opener: Range<usize>, closer: &str) -> Diagnostic {
        let message = format!("`{}` is never closed", brief(&self.text[opener.clone()]));
        Diagnostic::error(Code::Syntax, message)
            .at(self.body.span(opener), "")
            .help(format!("close it with `{closer}`"))
    }
}

/// The places where `direction` is followed by a direction. Mermaid takes the whole of such a line
/// for a direction statement, whatever else it says.
pub struct Directions {
    /// From the start of the line to the word, and the end of the statement.
    places: Vec<(Range<usize>, usize)>,
}

impl Directions {
    /// `codes` are the directions that count, and `same` compares words.
    pub fn find(text: &str, codes: &[&str], same: impl Fn(&[u8], &[u8]) -> bool) -> Self {
        const WORD: &[u8] = b"direction";
        let mut places = Vec::new();
        let (mut line, mut end) = (0, 0);
        // A search for one character is the fastest that there is.
        let letters = memchr::memchr2_iter(b'c', b'C', text.as_bytes());
        let words = letters.filter_map(|at| at.checked_sub("dire".len())).filter(|&at| {
            text.as_bytes().get(at..at + WORD.len()).is_some_and(|word| same(word, WORD))
        });
        for at in words {
            let after = &text[at + WORD.len()..];
            let code = after.trim_start();
            let is_code =
                |known: &&str| code.get(..2).is_some_and(|c| same(c.as_bytes(), known.as_bytes()));
            if code.len() == after.len() || !codes.iter().any(is_code) {
                continue;
            }
            if at >= end {
                line = text[..at].rfind('\n').map_or(0, |before| before + 1);
            }
            let code_at = text.len() - code.len();
            if code_at >= end {
                end = code_at + code.find('\n').unwrap_or(code.len());
            }
            places.push((line..at, end));
        }
        Self { places }
    }

    /// The end of the direction statement that begins at `at`, if one does.
    pub fn statement_at(&self, at: usize) -> Option<usize> {
        let next = self.places.partition_point(|(before, _)| before.end < at);
        self.places.get(next).filter(|(before, _)| before.start <= at).map(|&(_, end)| end)
    }
}

/// A warning if what Mermaid took for a direction statement says more than a direction.
pub fn swallowed_by_direction(statement: &str, span: Span) -> Option<Diagnostic> {
    let plain = statement.split("%%").next().unwrap_or_default().trim().trim_end_matches(';');
    let mut words = plain.split_whitespace();
    let only_direction = words.next().is_some_and(|word| word.eq_ignore_ascii_case("direction"))
        && words.count() == 1
        && !plain.contains([';', '\n']);
    (!only_direction).then(|| {
        misread("Mermaid reads this line as a `direction` statement, and draws none of it", span)
            .help("reword it, or write `direction` as `#100;irection` in a label")
    })
}

pub fn misread(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::warning(Code::Misread, message).at(span, "")
}
