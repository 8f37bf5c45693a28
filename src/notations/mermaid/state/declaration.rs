//! The statements that begin with `state`: descriptions, composites, choices, forks and joins.

use super::machine::{Mention, Statement};
use super::misreads::NAME_IT;
use super::read::{Open, Reader};
use crate::base::{Code, Diagnostic, Limit};
use crate::models::drawing::Kind;
use crate::notations::mermaid::cursor::{Cursor, misread};
use crate::notations::mermaid::extras::Extra;
use crate::notations::mermaid::label::markdown_string;
use crate::notations::mermaid::words::{brief, is_word, starts_any_case};

const PSEUDO_STATES: [(&str, Kind); 6] = [
    ("<<fork>>", Kind::Fork),
    ("<<join>>", Kind::Join),
    ("<<choice>>", Kind::Choice),
    ("[[fork]]", Kind::Fork),
    ("[[join]]", Kind::Join),
    ("[[choice]]", Kind::Choice),
];

impl<'a> Reader<'a, '_> {
    /// What follows `state`.
    pub fn declaration(&mut self, start: usize) -> Result<(), Diagnostic> {
        if let Some((length, marker, kind)) = self.pseudo_state() {
            let id = self.cursor.take(length).trim();
            self.cursor.take(marker.len());
            let state = Mention { id, span: self.cursor.since(start) };
            if id.contains(char::is_whitespace) {
                let message = format!("Mermaid reads all of `{}` as the id", brief(id));
                self.warnings
                    .push(misread(message, state.span).help(format!("write `state id {marker}`")));
            }
            return self.emit(Statement::State(state, kind));
        }
        let mut ignored = Vec::new();
        loop {
            self.cursor.blanks();
            if self.cursor.at_line_end()
                || self.cursor.sees("%%")
                || self.cursor.sees_hash_comment()
            {
                break;
            }
            if self.cursor.sees("\"") {
                self.described(start)?;
                break;
            }
            if self.cursor.sees("{") || { self.cursor }.eat_spaced("as") {
                return Err(self.cursor.expected("a state's id").help(NAME_IT));
            }
            if ignored.is_empty() && names_composite_in_words(self.cursor) {
                let message = "the id of a composite state must be one word";
                self.cursor.take_line();
                return Err(Diagnostic::error(Code::Syntax, message)
                    .at(self.cursor.since(start), "")
                    .help(NAME_IT));
            }
            let word = self.cursor.at;
            let id = self.cursor.take_while(|c| c != '{' && !c.is_whitespace());
            let state = Mention { id, span: self.cursor.since(word) };
            if self.open_composite(state)? {
                break;
            }
            ignored.push(state);
        }
        match ignored[..] {
            [] => {}
            [state] => self.declared.push(state),
            [first, .., last] => self.warnings.push(
                misread(
                    "Mermaid draws nothing for these words after `state`",
                    first.span.to(last.span),
                )
                .help("describe a state as `id: text`, and do not use `state` as an id"),
            ),
        }
        Ok(())
    }

    /// If the rest of the line holds `<<fork>>` or the like: where, its spelling and its meaning.
    fn pseudo_state(&mut self) -> Option<(usize, &'static str, Kind)> {
        if self.cursor.at < self.searched {
            return None;
        }
        let line = { self.cursor }.take_line();
        let found = PSEUDO_STATES.iter().find_map(|&(marker, kind)| {
            let mut places = line.rmatch_indices(['<', '[']).map(|(at, _)| at);
            places.find(|&at| starts_any_case(&line[at..], marker)).map(|at| (at, marker, kind))
        });
        self.searched = self.cursor.at + line.len();
        found
    }

    /// `"text" as id`, and perhaps a `{`.
    fn described(&mut self, start: usize) -> Result<(), Diagnostic> {
        self.cursor.eat("\"");
        if self.cursor.sees("\"") {
            return Err(self
                .cursor
                .expected("a description")
                .help("for no text, write `\"#32;\"`"));
        }
        let written = self.cursor.take_until("\"", self.cursor.at - 1)?;
        let markdown = markdown_string(written);
        let text = self.cursor.body.shown(markdown.unwrap_or(written), markdown.is_some());
        self.cursor.blanks();
        if !self.cursor.attempt(|it| it.spaced().eat_spaced("as")) {
            return Err(self.cursor.expected("`as`").help(NAME_IT));
        }
        let line = { self.cursor }.take_while(|c| c != '\n' && c != '{');
        let name = self.cursor.take(line.find("%%").unwrap_or(line.len())).trim();
        let mut state = Mention { id: name, span: self.cursor.since(start) };
        if name.is_empty() {
            return Err(self.cursor.expected("a state's id"));
        }
        let mut more = None;
        if !self.sees_brace()
            && let Some((id, rest)) = name.split_once(':')
        {
            state.id = id.trim();
            more = rest.split(':').next().filter(|text| !text.is_empty());
            if let Some(class) = rest.strip_prefix("::") {
                self.keep(start, Extra::Class { id: state.id, class });
            }
        }
        if state.id.contains([' ', ';']) {
            let message = format!("Mermaid reads all of `{}` as the id", brief(state.id));
            self.warnings.push(misread(message, state.span).help(NAME_IT));
        }
        if !written.trim().is_empty() {
            self.emit(Statement::Description(state, text))?;
        }
        if let Some(more) = more {
            self.emit(Statement::Description(state, self.cursor.body.shown(more, false)))?;
        }
        if self.open_composite(state)? {
            Ok(())
        } else {
            self.emit(Statement::State(state, Kind::Box))
        }
    }

    /// Moves to the `{` after a state's id, if there is one. At top level it may be on the next line.
    fn sees_brace(&mut self) -> bool {
        let top = self.open.is_empty();
        self.cursor.attempt(|cursor| {
            cursor.blanks();
            if top && cursor.eat("\n") && !cursor.sees("\n") {
                cursor.space();
            }
            cursor.sees("{")
        })
    }

    fn open_composite(&mut self, state: Mention<'a>) -> Result<bool, Diagnostic> {
        if !self.sees_brace() {
            return Ok(false);
        }
        let (brace, statement) = (self.cursor.at, self.pending.len());
        self.cursor.eat("{");
        self.open.push(Open { id: state.id, brace, statement, last_divider: None, empty: true });
        self.limits.check(Limit::Nesting, self.open.len(), state.span)?;
        self.pending.push(Statement::Open { state, concurrent: false });
        Ok(true)
    }
}

/// Whether two words come next, with a `{` later on the line of the second.
fn names_composite_in_words(mut cursor: Cursor) -> bool {
    !cursor.take_while(is_word).is_empty()
        && cursor.space()
        && cursor.rest().starts_with(is_word)
        && cursor.rest().chars().find(|c| matches!(c, '{' | '\n')) == Some('{')
}
