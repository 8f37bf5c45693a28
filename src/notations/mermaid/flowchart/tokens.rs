//! The tokens of a flowchart, outside its labels.
//!
//! An id is a run of tokens, so a keyword can break one in the middle, as in `1end`. A link takes
//! the white space on both sides of it, line ends included.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::base::Diagnostic;
use crate::notations::mermaid::cursor::{Cursor, Directions};
use crate::notations::mermaid::words::{entity_code, is_word};

pub const DIRECTIONS: [&str; 5] = ["TB", "TD", "BT", "LR", "RL"];

pub const KEYWORDS: [&str; 15] = [
    "_blank",
    "_parent",
    "_self",
    "_top",
    "class",
    "classDef",
    "default",
    "end",
    "flowchart",
    "graph",
    "interpolate",
    "linkStyle",
    "style",
    "subgraph",
    "swimlane-beta",
];

/// These are keywords only before white space.
pub const SPACED_KEYWORDS: [&str; 3] = ["call", "click", "href"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Keyword(&'static str),
    /// A whole `direction` statement.
    Direction,
    Number,
    Name,
    /// A letter outside ASCII.
    Letter,
    /// One ASCII character that is a token by itself.
    Mark(u8),
    /// `:::`.
    Class,
    /// `@{`.
    Data,
    /// `name@`, before a link.
    LinkName,
    Link,
    /// The part of a link before a label that stands in it.
    LinkStart(Stroke),
    Blank,
    LineEnd,
    /// The end of the text.
    End,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stroke {
    Thin,
    Thick,
    Dotted,
}

impl Token {
    /// The error for this token, which stands at `cursor` in place of what is `wanted`.
    pub fn unexpected(self, cursor: Cursor, wanted: &str) -> Diagnostic {
        let error = cursor.expected(wanted);
        match self {
            Self::Keyword(word) => error
                .help(format!("`{word}` is a keyword: use it only as a label, as in `id[{word}]`")),
            Self::Direction => {
                error.help("Mermaid takes the rest of this line for a `direction` statement")
            }
            _ if cursor.sees("%%") => error.help("put a comment on a line of its own"),
            _ if entity_code(cursor.rest()).is_some() => {
                error.help("Mermaid takes `#…;` for an entity code: remove the `;`")
            }
            Self::Mark(b'-' | b'>' | b'<') => {
                error.help("a link is written `-->`, `---`, `-.->` or `==>`")
            }
            _ => error,
        }
    }

    pub fn is_in_id(self) -> bool {
        matches!(self, Self::Number | Self::Name | Self::Letter | Self::Keyword("default"))
            || matches!(self, Self::Mark(mark) if b"v-,:&#*".contains(&mark))
    }
}

/// A cursor at the start of `token`.
pub struct Tokens<'a> {
    pub cursor: Cursor<'a>,
    pub token: Token,
    end: usize,
    directions: Directions,
    /// The last run of white space that was searched for a link, so that none is searched twice.
    space: Range<usize>,
    /// Likewise for a link's name, as in `e1@-->`: where the last search ended, and the name if any.
    run: (usize, Option<usize>),
}

impl<'a> Tokens<'a> {
    pub fn new(cursor: Cursor<'a>) -> Self {
        let directions = Directions::find(cursor.text, &DIRECTIONS, |a, b| a == b);
        let mut tokens =
            Self { cursor, token: Token::End, end: 0, directions, space: 0..0, run: (0, None) };
        tokens.resume();
        tokens
    }

    /// Takes the token, and gives its text.
    pub fn bump(&mut self) -> &'a str {
        let text = self.cursor.take(self.end - self.cursor.at);
        self.resume();
        text
    }

    /// Takes the token and reads what follows with `read`, where other rules hold.
    pub fn bump_then<T>(
        &mut self,
        read: impl FnOnce(&mut Cursor<'a>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        self.cursor.at = self.end;
        self.scan(read)
    }

    /// Reads from the start of the token with `read`.
    pub fn scan<T>(
        &mut self,
        read: impl FnOnce(&mut Cursor<'a>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let start = self.cursor.at;
        let value = read(&mut self.cursor)?;
        if self.cursor.at > start || start == self.end {
            self.resume();
        }
        Ok(value)
    }

    pub fn text(&self) -> &'a str {
        &self.cursor.text[self.cursor.at..self.end]
    }

    pub fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.bump();
        }
        found
    }

    pub fn expect(&mut self, token: Token, wanted: &str) -> Result<&'a str, Diagnostic> {
        if self.token == token { Ok(self.bump()) } else { Err(self.expected(wanted)) }
    }

    /// Takes one or more tokens that `keep` accepts.
    pub fn run(
        &mut self,
        keep: impl Fn(Token) -> bool,
        wanted: &str,
    ) -> Result<&'a str, Diagnostic> {
        let start = self.cursor.at;
        while keep(self.token) {
            self.bump();
        }
        if self.cursor.at > start {
            Ok(self.cursor.text_since(start))
        } else {
            Err(self.expected(wanted))
        }
    }

    pub fn expected(&self, wanted: &str) -> Diagnostic {
        self.token.unexpected(self.cursor, wanted)
    }

    fn resume(&mut self) {
        let mut ahead = self.cursor;
        self.token = self.next(&mut ahead);
        self.end = ahead.at;
    }

    fn next(&mut self, cursor: &mut Cursor<'a>) -> Token {
        let Some(first) = cursor.rest().chars().next() else { return Token::End };
        if let Some(token) = keyword(cursor) {
            return token;
        }
        if let Some(end) = self.directions.statement_at(cursor.at).filter(|_| first != '"') {
            cursor.at = end;
            return Token::Direction;
        }
        if let Some(end) = self.link_name_end(cursor) {
            cursor.at = end;
            return Token::LinkName;
        }
        if !self.space.contains(&cursor.at) {
            self.space = cursor.at..{ *cursor }.spaced().at;
            let mut ahead = Cursor { at: self.space.end, ..*cursor };
            if let Some(token) = link(&mut ahead) {
                cursor.at = ahead.spaced().at;
                return token;
            }
        }
        if first.is_whitespace() {
            // Mermaid drops the blanks between a `}` and a line end.
            let after_brace = cursor.text[..cursor.at].ends_with('}');
            let blank = cursor.blanks() && !(after_brace && cursor.at_line_end());
            if !blank {
                cursor.eat("\n");
            }
            return if blank { Token::Blank } else { Token::LineEnd };
        }
        word(cursor, first)
    }

    fn link_name_end(&mut self, cursor: &Cursor) -> Option<usize> {
        if cursor.at >= self.run.0 {
            let run = { *cursor }
                .take_while(|c| !c.is_whitespace() && !b"\"[](){}|".map(char::from).contains(&c));
            let names = |&at: &usize| !cursor.text[at..].starts_with(['{', '"']);
            let marks = (0..run.len()).rev().filter(|&at| run.as_bytes()[at] == b'@');
            let end = marks.map(|at| cursor.at + at + 1).find(names);
            self.run = (cursor.at + run.len(), end);
        }
        self.run.1.filter(|&end| end > cursor.at + 1)
    }
}

fn keyword(cursor: &mut Cursor) -> Option<Token> {
    let rest = cursor.rest();
    if cursor.eat("@{") {
        return Some(Token::Data);
    }
    if !rest.starts_with(|c: char| c.is_ascii_lowercase() || c == '_') {
        return None;
    }
    let before = |word: &&&str, follows: fn(char) -> bool| {
        cursor.sees(word) && follows(rest[word.len()..].chars().next().unwrap_or('\n'))
    };
    let word = (KEYWORDS.iter().find(|word| before(word, |c| !is_word(c))))
        .or_else(|| SPACED_KEYWORDS.iter().find(|word| before(word, char::is_whitespace)))?;
    cursor.take(word.len());
    if matches!(*word, "end" | "call" | "click") {
        cursor.space();
    }
    Some(Token::Keyword(word))
}

fn word(cursor: &mut Cursor, first: char) -> Token {
    if first.is_ascii_digit() {
        cursor.take_while(|c| c.is_ascii_digit());
        return Token::Number;
    }
    if cursor.eat(":::") {
        return Token::Class;
    }
    let rest = cursor.rest();
    let ends_name = |&(at, c): &(usize, char)| match c {
        '#' => entity_code(&rest[at..]).is_some(),
        '-' => rest[at + 1..].starts_with(['>', '-', '.']),
        _ => !is_word(c) && !"!\"$%&'*+.`?\\/".contains(c),
    };
    let alone =
        matches!(first, '#' | '&' | '*' | '"') || (first == 'v' && !rest[1..].starts_with(is_word));
    let length = if alone {
        0
    } else {
        rest.char_indices().find(ends_name).map_or(rest.len(), |(at, _)| at)
    };
    if length > 0 {
        cursor.take(length);
        return Token::Name;
    }
    cursor.take_char();
    match first {
        _ if entity_code(rest).is_some() => Token::Other,
        _ if first.is_ascii() => Token::Mark(first as u8),
        _ if is_letter(first) => Token::Letter,
        _ => Token::Other,
    }
}

/// Whether Mermaid takes a character outside ASCII for a letter.
pub fn is_letter(c: char) -> bool {
    let circled = ('\u{24b6}'..='\u{24e9}').contains(&c);
    c.is_alphabetic() && c <= '\u{ffff}' && !c.is_numeric() && !circled && !is_combining_mark(c)
}

fn link(cursor: &mut Cursor) -> Option<Token> {
    cursor.peek().filter(|byte| matches!(byte, b'-' | b'=' | b'.' | b'~' | b'x' | b'o' | b'<'))?;
    if cursor.sees("~~~") {
        cursor.take_while(|c| c == '~');
        return Some(Token::Link);
    }
    let strokes = [(Stroke::Thin, "--"), (Stroke::Thick, "=="), (Stroke::Dotted, "-.")];
    if strokes.iter().any(|&(stroke, _)| link_end(cursor, stroke)) {
        return Some(Token::Link);
    }
    eat_one_of(cursor, b"xo<");
    strokes.iter().find(|(_, start)| cursor.eat(start)).map(|&(stroke, _)| Token::LinkStart(stroke))
}

/// Takes a whole link of one stroke, which is also what ends a label that stands in a link.
pub fn link_end(cursor: &mut Cursor, stroke: Stroke) -> bool {
    cursor.attempt(|cursor| {
        eat_one_of(cursor, b"xo<");
        if stroke == Stroke::Dotted {
            cursor.eat("-");
            let whole = !cursor.take_while(|c| c == '.').is_empty() && cursor.eat("-");
            eat_one_of(cursor, b"xo>");
            return whole;
        }
        let line = if stroke == Stroke::Thin { '-' } else { '=' };
        let length = cursor.take_while(|c| c == line).len();
        length >= 2 && (eat_one_of(cursor, b"xo>") || length > 2)
    })
}

fn eat_one_of(cursor: &mut Cursor, marks: &[u8]) -> bool {
    let found = cursor.peek().is_some_and(|byte| marks.contains(&byte));
    cursor.at += usize::from(found);
    found
}
