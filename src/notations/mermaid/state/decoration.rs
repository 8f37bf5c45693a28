//! The statements that only change how a state diagram looks.

use super::machine::{Mention, Statement};
use super::read::{Keyword, Reader};
use crate::base::Diagnostic;
use crate::models::drawing::Kind;
use crate::notations::mermaid::cursor::Cursor;
use crate::notations::mermaid::extras::Extra;
use crate::notations::mermaid::words::is_word;

impl Reader<'_, '_> {
    /// What follows `note`.
    pub fn note(&mut self, start: usize) -> Result<(), Diagnostic> {
        let cursor = &mut self.cursor;
        if cursor.eat("\"") {
            cursor.take_until("\"", cursor.at - 1)?;
            cursor.space();
            if !cursor.eat_any_case("as") {
                return Err(cursor.expected("`as`"));
            }
            cursor.take_line();
            self.keep(start, Extra::Setting(self.cursor.text_since(start)));
            return Ok(());
        }
        if !cursor.eat_word("left of") && !cursor.eat_word("right of") {
            let error = cursor.expected("`left of` or `right of`");
            return Err(error.help("write `note right of id: text`; `note` cannot be an id"));
        }
        cursor.space();
        let (before, id_start) = (cursor.text_since(start), cursor.at);
        let id = cursor.take_while(|c| !matches!(c, ':' | '-') && !c.is_whitespace());
        if id.is_empty() {
            return Err(cursor.expected("a state's id"));
        }
        let (state, id_end) = (Mention { id, span: cursor.since(id_start) }, cursor.at);
        let one_line = cursor.attempt(|it| {
            it.space();
            it.eat(":") && !it.take_text(b":;\n").is_empty()
        });
        if one_line && cursor.sees(":") {
            let help = "write `:` as `#58;`, or put the text between `note …` and `end note` lines";
            return Err(cursor.expected("the end of the note").help(help));
        }
        let mut closed = one_line;
        while !closed {
            cursor.take_line();
            if !cursor.space() {
                return Err(cursor.unclosed(start..id_end, "end note"));
            }
            closed = cursor.eat_word("end note");
        }
        self.keep(start, Extra::About { before, ids: id, after: self.cursor.text_since(id_end) });
        self.emit(Statement::State(state, Kind::Box))
    }

    /// A statement that only changes how the diagram looks.
    pub fn decoration(&mut self, keyword: Keyword, start: usize) -> Result<(), Diagnostic> {
        let after_keyword = self.cursor;
        let cursor = &mut self.cursor;
        cursor.blanks();
        let (before, ids_start) = (cursor.text_since(start), cursor.at);
        let mut ids = "";
        let quoted = |cursor: &mut Cursor| {
            cursor.blanks();
            cursor.eat("\"") && cursor.take_until("\"", start).is_ok()
        };
        let (well_formed, form) = match keyword {
            Keyword::Hide => (true, ""),
            Keyword::Scale => {
                let width = !cursor.take_while(|c| c.is_ascii_digit()).is_empty();
                (width && cursor.space() && cursor.eat_word("width"), "scale 350 width")
            }
            Keyword::ClassDef => {
                (!cursor.take_while(is_word).is_empty() && cursor.space(), "classDef name fill:red")
            }
            Keyword::Style => {
                ids = cursor.take_while(|c| is_word(c) || c == ',');
                (!ids.is_empty() && cursor.space(), "style id fill:red")
            }
            Keyword::Class => {
                let mut more = !cursor.take_while(is_word).is_empty();
                while more {
                    more = cursor
                        .attempt(|it| it.eat(",") && !it.spaced().take_while(is_word).is_empty());
                }
                ids = cursor.text_since(ids_start);
                (!ids.is_empty(), "class id name")
            }
            Keyword::Click => {
                ids = cursor.take_while(|c| !matches!(c, ':' | '-' | '{') && !c.is_whitespace());
                cursor.blanks();
                (
                    (cursor.eat_word("href") || quoted(cursor)) && quoted(cursor),
                    "click id href \"url\"",
                )
            }
            _ => return Err(self.reserved(start)),
        };
        if !well_formed {
            if after_keyword.rest().trim_start().starts_with(['-', ':']) {
                self.cursor = after_keyword;
                return Err(self.reserved(start));
            }
            return Err(cursor.expected(&format!("a statement like `{form}`")));
        }
        if matches!(keyword, Keyword::ClassDef | Keyword::Class | Keyword::Style) {
            cursor.take_line();
        } else if keyword == Keyword::Click {
            let mut ahead = *cursor;
            ahead.blanks();
            if !ahead.at_line_end() && !ahead.sees("%%") && !ahead.sees_hash_comment() {
                return Err(cursor.expected("the end of the line"));
            }
        }
        let extra = match ids {
            "" => Extra::Setting(cursor.text_since(start)),
            _ => Extra::About { before, ids, after: cursor.text_since(ids_start + ids.len()) },
        };
        self.keep(start, extra);
        Ok(())
    }
}
